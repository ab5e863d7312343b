package logical

import (
	"math"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// sameOperands lists the intrinsics that are one instruction with the same operands.
// The signature has a letter for the result and for each operand; see call.fits.
var sameOperands = [...]struct {
	name, signature string
	op              spvbin.Op
	glsl            spvbin.GLSLOp
}{
	{name: "cross", signature: "FFF", glsl: spvbin.GLSLCross},
	{name: "degrees", signature: "FF", glsl: spvbin.GLSLDegrees},
	{name: "radians", signature: "FF", glsl: spvbin.GLSLRadians},
	{name: "distance", signature: "fFF", glsl: spvbin.GLSLDistance},
	{name: "length", signature: "fF", glsl: spvbin.GLSLLength},
	{name: "faceforward", signature: "FFFF", glsl: spvbin.GLSLFaceForward},
	{name: "frac", signature: "FF", glsl: spvbin.GLSLFract},
	{name: "lerp", signature: "FFFF", glsl: spvbin.GLSLFMix},
	{name: "normalize", signature: "FF", glsl: spvbin.GLSLNormalize},
	{name: "reflect", signature: "FFF", glsl: spvbin.GLSLReflect},
	{name: "refract", signature: "FFFf", glsl: spvbin.GLSLRefract},
	{name: "rsqrt", signature: "FF", glsl: spvbin.GLSLInverseSqrt},
	{name: "smoothstep", signature: "FFFF", glsl: spvbin.GLSLSmoothStep},
	{name: "step", signature: "FFF", glsl: spvbin.GLSLStep},
	{name: "nclamp", signature: "FFFF", glsl: spvbin.GLSLNClamp},
	{name: "sclamp", signature: "IIII", glsl: spvbin.GLSLSClamp},
	{name: "uclamp", signature: "IIII", glsl: spvbin.GLSLUClamp},
	{name: "packhalf2x16", signature: "wF", glsl: spvbin.GLSLPackHalf2x16},
	{name: "unpackhalf2x16", signature: "Fw", glsl: spvbin.GLSLUnpackHalf2x16},
	{name: "isinf", signature: "BF", op: spvbin.OpIsInf},
	{name: "isnan", signature: "BF", op: spvbin.OpIsNan},
}

// direct translates the intrinsics that need at most one instruction.
func (b builder) direct(c call) *ir.Value {
	for _, row := range sameOperands {
		switch {
		case row.name != c.name || !c.fits(row.signature):
		case row.op != spvbin.OpNop:
			return b.op(row.op, c.result, c.args...)
		default:
			return b.glsl(row.glsl, c.result, c.args...)
		}
	}
	switch {
	case c.name == "resource.nonuniformindex" && c.fits("ww"),
		c.name == "pushconstant.getpointer" && c.fits("**") && c.args[0].Type.IsPointer():
		return c.args[0]
	case (c.name == "all" || c.name == "any") && c.fits("b*") && (isPlain(c.args[0].Type) || c.fits("bB")):
		return b.reduceTruth(b.isSet(c.args[0]), c.name == "all")
	}
	return nil
}

func (b builder) isSet(x *ir.Value) *ir.Value {
	scalar := x.Type.Scalar()
	switch {
	case scalar.IsInt(1):
		return x
	case scalar.IsFloat():
		return b.Compare(ir.FUNE, x, b.Zero(x.Type))
	}
	return b.Compare(ir.NE, x, b.Zero(x.Type))
}

func (b builder) reduceTruth(x *ir.Value, all bool) *ir.Value {
	switch {
	case !x.Type.IsVector():
		return x
	case all:
		return b.op(spvbin.OpAll, b.I1, x)
	}
	return b.op(spvbin.OpAny, b.I1, x)
}

// arithmetic translates the functions of numbers that need several.
func (b builder) arithmetic(c call) *ir.Value {
	if len(c.args) == 0 {
		return nil
	}
	x := c.args[0]
	words := c.result == b.Like(x.Type, b.I32)
	switch {
	case c.name == "saturate" && c.fits("FF"):
		return b.glsl(spvbin.GLSLNClamp, c.result, x, b.Zero(c.result), b.float(c.result, 1))
	case c.name == "sign" && words && c.fits("*F"):
		return b.Inst(ir.FPToSI, c.result, b.glsl(spvbin.GLSLFSign, x.Type, x))
	case c.name == "sign" && words && c.fits("*I"):
		return b.Resize(ir.SExt, b.glsl(spvbin.GLSLSSign, x.Type, x), c.result)
	case c.name == "isfinite" && c.fits("BF"):
		return b.by(ir.Xor, b.Binary(ir.Or, b.op(spvbin.OpIsInf, c.result, x), b.op(spvbin.OpIsNan, c.result, x)), -1)
	case c.name == "isnormal" && c.fits("BF"):
		const normal = 1<<3 | 1<<8
		return b.CallIntrinsic("llvm.is.fpclass", c.result, []*ir.Type{x.Type}, x, b.Int32(normal))
	case c.name == "fdot" && c.fits("fFF") && x.Type.IsVector():
		return b.op(spvbin.OpDot, c.result, c.args...)
	case c.name == "fdot" && c.fits("FFF"):
		return b.Binary(ir.FMul, x, c.args[1])
	case (c.name == "sdot" || c.name == "udot") && c.fits("*II") && c.result == x.Type.Scalar():
		products := b.Binary(ir.Mul, x, c.args[1])
		return b.sum(ir.Add, x.Type.Lanes(), func(i int) *ir.Value { return b.lane(products, i) })
	case (c.name == "dot4add.i8packed" || c.name == "dot4add.u8packed") && c.fits("wwww"):
		return b.packedDot(c)
	case strings.HasPrefix(c.name, "firstbit") && words && c.fits("*I"):
		return b.firstBit(c.name, x, c.result)
	}
	return nil
}

func (b builder) sum(add ir.Op, n int, value func(int) *ir.Value) *ir.Value {
	total := value(0)
	for i := 1; i < n; i++ {
		total = b.Binary(add, total, value(i))
	}
	return total
}

func (b builder) packedDot(c call) *ir.Value {
	extend := ir.LShr
	if c.name == "dot4add.i8packed" {
		extend = ir.AShr
	}
	byteOf := func(x *ir.Value, i int) *ir.Value { return b.by(extend, b.by(ir.Shl, x, int64(8*i)), 24) }
	return b.Binary(ir.Add, c.args[0], b.sum(ir.Add, 4, func(i int) *ir.Value {
		return b.Binary(ir.Mul, byteOf(c.args[1], i), byteOf(c.args[2], i))
	}))
}

// firstBit gives the place of a bit, or -1. GLSL.std.450 searches only 32 bits.
func (b builder) firstBit(name string, x *ir.Value, t *ir.Type) *ir.Value {
	width, search := x.Type.Scalar().Bits, spvbin.GLSLFindUMsb
	switch name {
	case "firstbitlow":
		search = spvbin.GLSLFindILsb
	case "firstbitshigh":
		x = b.Binary(ir.Xor, x, b.by(ir.AShr, x, int64(width-1)))
	case "firstbituhigh":
	default:
		return nil
	}
	low := b.Resize(ir.ZExt, x, t)
	if width <= 32 {
		return b.glsl(search, t, low)
	}
	high := b.Inst(ir.Trunc, t, b.by(ir.LShr, x, 32))
	inHigh := b.isSet(high)
	if search == spvbin.GLSLFindILsb {
		inHigh = b.Compare(ir.EQ, low, b.Zero(t))
	}
	return b.Select(inHigh, b.by(ir.Or, b.glsl(search, t, high), 32), b.glsl(search, t, low))
}

// matrix expands the intrinsics on matrices, which are vectors of their columns.
func (b builder) matrix(c call) *ir.Value {
	size := func(i int) int { return int(min(c.args[i].Bits(), math.MaxInt16)) }
	holds := func(t *ir.Type, i, j int) bool {
		return t.IsVector() && t.Elem == c.result.Scalar() && t.Lanes() == size(i)*size(j)
	}
	switch {
	case c.name == "matrix.transpose" && c.fits("**ww") && holds(c.args[0].Type, 1, 2) && holds(c.result, 1, 2):
		return b.lanes(c.result, func(i int) *ir.Value { return b.member(c.args[0], i%size(2)*size(1)+i/size(2)) })
	case c.name != "matrix.multiply" || !c.fits("***www") || !holds(c.args[0].Type, 2, 3) ||
		!holds(c.args[1].Type, 3, 4) || !holds(c.result, 2, 4):
		return nil
	}
	add, multiply, rows, inner := ir.FAdd, ir.FMul, size(2), size(3)
	if c.result.Elem.IsInteger() {
		add, multiply = ir.Add, ir.Mul
	}
	return b.lanes(c.result, func(i int) *ir.Value {
		b.l.Spend(inner)
		return b.sum(add, inner, func(k int) *ir.Value {
			return b.Binary(multiply, b.member(c.args[0], k*rows+i%rows), b.member(c.args[1], i/rows*inner+k))
		})
	})
}
