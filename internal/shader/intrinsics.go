package shader

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/cfg"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// call is a call to one of the llvm.spv.* intrinsics, with vectors of one lane as scalars.
type call struct {
	name   string // after the prefix
	result *ir.Type
	args   []*ir.Value
}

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

// inputs lists the intrinsics that read a built-in variable. Those with an operand read one of three lanes.
var inputs = [...]struct {
	name     string
	variable spvbin.BuiltIn
}{
	{"thread.id", spvbin.BuiltInGlobalInvocationId},
	{"group.id", spvbin.BuiltInWorkgroupId},
	{"thread.id.in.group", spvbin.BuiltInLocalInvocationId},
	{"num.workgroups", spvbin.BuiltInNumWorkgroups},
	{"flattened.thread.id.in.group", spvbin.BuiltInLocalInvocationIndex},
	{"subgroup.size", spvbin.BuiltInSubgroupSize},
	{"subgroup.max.size", spvbin.BuiltInSubgroupSize},
	{"wave.get.lane.count", spvbin.BuiltInSubgroupSize},
	{"num.subgroups", spvbin.BuiltInNumSubgroups},
	{"subgroup.id", spvbin.BuiltInSubgroupId},
	{"subgroup.local.invocation.id", spvbin.BuiltInSubgroupLocalInvocationId},
}

// fits reports whether the call has a signature. F is floating-point numbers, I integers, N either and B truth
// values, all as many as in the first; f is one floating-point number, w one i32, b one i1, v void, and * anything.
func (c call) fits(signature string) bool {
	types := []*ir.Type{c.result}
	for _, arg := range c.args {
		types = append(types, arg.Type)
	}
	if len(types) != len(signature) {
		return false
	}
	var first *ir.Type
	for i, t := range types {
		letter, scalar := signature[i], t.Scalar()
		if strings.IndexByte("FIN", letter) >= 0 {
			if first == nil {
				first = t
			}
			if t != first || !isPlain(t) {
				return false
			}
		}
		switch {
		case letter == 'F' && !scalar.IsFloat(), letter == 'I' && !scalar.IsInteger(), letter == 'B' && !scalar.IsInt(1),
			letter == 'f' && !t.IsFloat(), letter == 'w' && !t.IsInt(32), letter == 'b' && !t.IsInt(1), letter == 'v' && !t.IsVoid():
			return false
		}
	}
	return true
}

// intrinsicName returns what follows "llvm.spv." in the name of an intrinsic, or "".
func intrinsicName(in *ir.Value) string {
	switch callee := in.Callee(); {
	case in.Op != ir.Call || callee == nil || !callee.IsDeclaration():
		return ""
	case callee.Name == "__hlsl_wave_get_lane_index":
		return "subgroup.local.invocation.id"
	case callee.Intrinsic == "llvm.spv.dot4add": // its last word looks like a type
		return strings.TrimPrefix(callee.Name, "llvm.spv.")
	case callee.Intrinsic == "llvm.matrix.multiply" || callee.Intrinsic == "llvm.matrix.transpose":
		return strings.TrimPrefix(string(callee.Intrinsic), "llvm.")
	case callee.Intrinsic != getPointer && strings.HasPrefix(string(callee.Intrinsic), "llvm.spv."):
		return strings.TrimPrefix(string(callee.Intrinsic), "llvm.spv.")
	}
	return ""
}

// Intrinsics turns the intrinsics that clang writes for HLSL into SPIR-V's instructions.
func (l *Legalizer) Intrinsics() {
	l.readVariables()
	nonUniform := false
	l.EachFunc(func(f *ir.Func) {
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			if _, ok := Decoration(l.Module, in, spvbin.DecorationNonUniform); ok {
				nonUniform = true
			}
			c := call{name: intrinsicName(in), result: in.Type}
			if c.name == "" {
				return in
			}
			nonUniform = nonUniform || c.name == "resource.nonuniformindex"
			return b.intrinsic(in, c)
		})
	})
	for _, g := range l.Vars {
		if nonUniform && IsDescriptorArray(&g.Value) {
			MarkNonUniform(l.Module, &g.Value)
		}
	}
}

// readVariables finds the built-in variables, also those that SPIR-V-friendly IR
// declares by name, and leaves one of each, since an entry point may use no more.
func (l *Legalizer) readVariables() {
	l.builtIns = map[spvbin.BuiltIn]*ir.Global{}
	repeats := map[*ir.Value]*ir.Value{}
	for _, g := range l.Vars {
		if _, decorated := Decoration(l.Module, &g.Value, spvbin.DecorationBuiltIn); !decorated {
			if variable, ok := builtin.VariableOf(g); ok {
				Decorate(l.Module, &g.Value, spvbin.DecorationBuiltIn, uint32(variable))
				g.Type = l.Pointer(ir.InputSpace)
			}
		}
		switch n, ok := Decoration(l.Module, &g.Value, spvbin.DecorationBuiltIn); {
		case !ok:
		case l.builtIns[spvbin.BuiltIn(n)] == nil:
			l.builtIns[spvbin.BuiltIn(n)] = g
		default:
			repeats[&g.Value] = &l.builtIns[spvbin.BuiltIn(n)].Value
		}
	}
	if len(repeats) > 0 {
		l.ReplaceConstants(func(c *ir.Value) *ir.Value { return cmp.Or(repeats[c], c) })
	}
}

func (b builder) intrinsic(in *ir.Value, c call) *ir.Value {
	single := func(t *ir.Type) bool { return t.IsVector() && t.Len == 1 && !strings.HasPrefix(c.name, "matrix.") }
	for _, arg := range in.CallArgs() {
		if single(arg.Type) {
			arg = b.member(arg, 0)
		}
		c.args = append(c.args, arg)
	}
	if single(c.result) {
		c.result = c.result.Elem
	}
	first := len(b.Block.Insts)
	var result *ir.Value
	for _, family := range [...]func(builder, call) *ir.Value{
		builder.input, builder.direct, builder.arithmetic, builder.matrix, builder.synchronize, builder.wave, builder.image,
	} {
		if result = family(b, c); result != nil {
			break
		}
	}
	if result == nil {
		b.l.Refuse("docs/vulkan.md lists the intrinsics that a compute shader may call", "%s, called as %s, has no translation", in.Describe(), in.Elem)
	}
	for _, made := range b.Block.Insts[first:] {
		if IsConvergent(opOf(made)) {
			cfg.SetControlToken(made, cfg.ControlToken(in))
		}
	}
	if single(in.Type) {
		return b.Insert(b.Poison(in.Type), result, 0)
	}
	return result
}

func (b builder) input(c call) *ir.Value {
	if c.name == "workgroup.size" && c.fits("Iw") {
		return b.groupSize(c)
	}
	for _, row := range inputs {
		if row.name != c.name {
			continue
		}
		t := b.I32
		if row.variable <= spvbin.BuiltInGlobalInvocationId {
			t = b.Vector(t, 3)
		}
		if !c.result.IsInteger() || !c.fits("Iw"[:1+t.Lanes()/3]) {
			return nil
		}
		v := b.Load(t, &b.l.builtIn(row.variable, t).Value, 0)
		if t.IsVector() {
			v = b.Inst(ir.ExtractElement, b.I32, v, c.args[0])
		}
		return b.Resize(ir.ZExt, v, c.result)
	}
	return nil
}

// builtIn returns the global for a built-in variable.
func (l *Legalizer) builtIn(variable spvbin.BuiltIn, t *ir.Type) *ir.Global {
	if l.builtIns[variable] == nil {
		g := l.NewGlobal(ir.GlobalVar, spvbin.KindBuiltIn.Format(uint32(variable)), t, ir.InputSpace)
		g.Constant, l.builtIns[variable] = true, g
		Decorate(l.Module, &g.Value, spvbin.DecorationBuiltIn, uint32(variable))
	}
	return l.builtIns[variable]
}

func (b builder) groupSize(c call) *ir.Value {
	entries := []*ir.Func{b.Func}
	if !IsEntry(b.Func) {
		entries = slices.DeleteFunc(slices.Clone(b.Funcs), func(f *ir.Func) bool { return !IsEntry(f) })
	}
	if len(entries) == 0 || slices.ContainsFunc(entries, func(f *ir.Func) bool { return GroupSize(f) != GroupSize(entries[0]) }) {
		b.l.Refuse("pass the size from the entry point", "the work-group size is a constant in Vulkan, and this function has no one such")
	}
	var lanes []*ir.Value
	for _, n := range GroupSize(entries[0]) {
		lanes = append(lanes, b.Number(c.result, uint64(n)))
	}
	return b.Inst(ir.ExtractElement, c.result, b.Aggregate(b.Vector(c.result, len(lanes)), lanes), c.args[0])
}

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
	case c.name == "resource.nonuniformindex" && c.fits("ww"), c.name == "pushconstant.getpointer" && c.fits("**") && c.args[0].Type.IsPointer():
		return c.args[0]
	case (c.name == "all" || c.name == "any") && c.fits("b*") && (isPlain(c.args[0].Type) || c.fits("bB")):
		return b.reduceTruth(b.isSet(c.args[0]), c.name == "all")
	}
	return nil
}

func (b builder) isSet(x *ir.Value) *ir.Value {
	switch scalar := x.Type.Scalar(); {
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

func (b builder) arithmetic(c call) *ir.Value {
	words := len(c.args) == 1 && c.result == b.ints(c.args[0].Type, 32)
	switch x := append(c.args, nil)[0]; {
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
	return b.Binary(ir.Add, c.args[0], b.sum(ir.Add, 4, func(i int) *ir.Value { return b.Binary(ir.Mul, byteOf(c.args[1], i), byteOf(c.args[2], i)) }))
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
	size := func(i int) int { return int(min(c.args[i].Bits, math.MaxInt16)) }
	holds := func(t *ir.Type, i, j int) bool {
		return t.IsVector() && t.Elem == c.result.Scalar() && t.Lanes() == size(i)*size(j)
	}
	switch {
	case c.name == "matrix.transpose" && c.fits("**ww") && holds(c.args[0].Type, 1, 2) && holds(c.result, 1, 2):
		return b.lanes(c.result, func(i int) *ir.Value { return b.member(c.args[0], i%size(2)*size(1)+i/size(2)) })
	case c.name != "matrix.multiply" || !c.fits("***www") || !holds(c.args[0].Type, 2, 3) || !holds(c.args[1].Type, 3, 4) || !holds(c.result, 2, 4):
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
