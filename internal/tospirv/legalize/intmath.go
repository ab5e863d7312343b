package legalize

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// integerExpansions take any width, and use OpenCL.std for those that it has.
var integerExpansions = []expansion{
	{"smax smin umax umin", func(b builder, k call) *ir.Value { return b.best(winner(k.name), k.args[0], k.args[1]) }},
	{"abs", absolute},
	{"scmp ucmp", compareThreeWays},
	{"uadd.with.overflow usub.with.overflow sadd.with.overflow ssub.with.overflow", withOverflow},
	{"umul.with.overflow smul.with.overflow", withOverflow},
	{"uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat", saturate},
	{"smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat", fixedPoint},
	{"masked.sdiv masked.udiv masked.srem masked.urem", divideMasked},
	{"ptrmask", maskPointer},
}

// winner returns the comparison by which smax, smin, umax or umin picks its first operand.
func winner(name string) ir.Pred {
	if name[0] == 's' {
		return pick(name == "smax", ir.SGT, ir.SLT)
	}
	return pick(name == "umax", ir.UGT, ir.ULT)
}

func (b builder) best(pred ir.Pred, x, y *ir.Value) *ir.Value {
	return b.choose(b.cmp(pred, x, y), x, y)
}

// clampSigned limits x to what a signed integer of this width holds.
func (b builder) clampSigned(x *ir.Value, width int) *ir.Value {
	most := powerOfTwo(width - 1)
	high, low := b.lowBits(x.Type, width-1), b.BigNumber(x.Type, most.Neg(most))
	above, below := b.Compare(ir.SGE, x, high), b.Compare(ir.SLE, x, low)
	return b.Select(below, low, b.Select(above, high, x))
}

func absolute(b builder, k call) *ir.Value {
	x := k.args[0]
	if b.hasOpenCL(x) {
		return b.openCL(spvbin.CLSAbs, x)
	}
	return b.magnitude(x)
}

func (b builder) magnitude(x *ir.Value) *ir.Value { return b.negateIf(b.isNegative(x), x) }

func (b builder) negateIf(cond, x *ir.Value) *ir.Value { return b.choose(cond, b.neg(x), x) }

func compareThreeWays(b builder, k call) *ir.Value {
	signed := k.name == "scmp"
	atMost := b.Compare(pick(signed, ir.SLE, ir.ULE), k.args[0], k.args[1])
	less := b.Compare(pick(signed, ir.SLT, ir.ULT), k.args[0], k.args[1])
	return b.Select(atMost, b.Select(less, b.Int(k.result, -1), b.Zero(k.result)), b.Int(k.result, 1))
}

// withOverflow avoids OpIAddCarry and OpISubBorrow, which drivers built on LLVM 19 and before cannot link.
func withOverflow(b builder, k call) *ir.Value {
	compute := func(b builder, args []*ir.Value) *ir.Value {
		value, overflow := b.overflowing(k.name[:4], args[0], args[1])
		return b.join(k.result, value, overflow)
	}
	if k.name[:4] == "sadd" {
		return b.emulate(k, compute)
	}
	return compute(b, k.args)
}

// overflowing returns the wrapped result of an operation such as "sadd", and whether it wrapped.
func (b builder) overflowing(operation string, x, y *ir.Value) (value, overflow *ir.Value) {
	switch operation {
	case "uadd":
		value = b.add(x, y)
		return value, b.cmp(ir.ULT, value, x)
	case "usub":
		return b.sub(x, y), b.cmp(ir.ULT, x, y)
	case "sadd":
		value = b.add(x, y)
		return value, b.isNegative(b.and(b.xor(value, x), b.xor(value, y)))
	case "ssub":
		value = b.sub(x, y)
		return value, b.isNegative(b.and(b.xor(x, y), b.xor(value, x)))
	case "umul":
		return b.mul(x, y), b.isNonzero(b.highProduct(ir.ZExt, x, y))
	case "smul":
		value = b.mul(x, y)
		return value, b.cmp(ir.NE, b.highProduct(ir.SExt, x, y), b.ashr(value, widthOf(x)-1))
	}
	value = b.op(ir.Shl, x, y)
	return value, b.cmp(ir.NE, b.op(pick(operation == "sshl", ir.AShr, ir.LShr), value, y), x)
}

// highProduct returns the upper half of the product of x and y, widened with extend.
func (b builder) highProduct(extend ir.Op, x, y *ir.Value) *ir.Value {
	width := widthOf(x)
	switch {
	case x.IsZero() || y.IsZero():
		return b.Zero(x.Type)
	case b.hasOpenCL(x):
		return b.openCL(pick(extend == ir.SExt, spvbin.CLSMulHi, spvbin.CLUMulHi), x, y)
	case isNativeWidth(width):
		return b.Extract(b.core(pick(extend == ir.SExt, spvbin.OpSMulExtended, spvbin.OpUMulExtended),
			b.Struct(false, x.Type, x.Type), x, y), 1)
	default:
		double := b.ints(x.Type, 2*width)
		return b.zext(b.lshr(b.mul(b.resize(extend, x, double), b.resize(extend, y, double)), width), x.Type)
	}
}

func saturate(b builder, k call) *ir.Value {
	operation, x, y := k.name[:4], k.args[0], k.args[1]
	signed := operation[0] == 's'
	switch {
	case b.hasOpenCL(x) && operation[1:] == "add":
		return b.openCL(pick(signed, spvbin.CLSAddSat, spvbin.CLUAddSat), x, y)
	case b.hasOpenCL(x) && operation[1:] == "sub":
		return b.openCL(pick(signed, spvbin.CLSSubSat, spvbin.CLUSubSat), x, y)
	}
	value, overflow := b.overflowing(operation, x, y)
	bound := b.like(x, pick(operation == "usub", 0, -1))
	top := widthOf(x) - 1
	if signed { // a signed result overflows on the side of its first operand
		bound = b.xor(b.ashr(x, top), b.lowBits(x.Type, top))
	}
	return b.choose(overflow, bound, value)
}

// fixedPoint rounds down, as LLVM's own code generator does.
func fixedPoint(b builder, k call) *ir.Value {
	signed, width := k.name[0] == 's', widthOf(k.args[0])
	scale, extend, double := int(min(k.args[2].Bits(), uint64(width))), pick(signed, ir.SExt, ir.ZExt),
		b.ints(k.result, 2*width)
	x, y := b.resize(extend, k.args[0], double), b.resize(extend, k.args[1], double)
	var exact *ir.Value
	switch {
	case k.name[1:4] == "mul":
		exact = b.op(pick(signed, ir.AShr, ir.LShr), b.mul(x, y), b.like(x, scale))
	case signed:
		exact = b.divideDown(b.shl(x, scale), y)
	default:
		exact = b.op(ir.UDiv, b.shl(x, scale), y)
	}
	saturates := strings.HasSuffix(k.name, ".sat")
	if saturates && signed {
		exact = b.clampSigned(exact, width)
	} else if saturates {
		exact = b.best(ir.ULT, exact, b.lowBits(double, width))
	}
	return b.zext(exact, k.result)
}

// divideDown rounds a signed quotient down. It divides the magnitudes, since sdiv of poison by -1 is undefined.
func (b builder) divideDown(x, y *ir.Value) *ir.Value {
	negative := b.isNegative(b.xor(x, y))
	truncated := b.negateIf(negative, b.op(ir.UDiv, b.magnitude(x), b.magnitude(y)))
	roundedUp := b.and(b.cmp(ir.NE, b.mul(truncated, y), x), negative)
	return b.add(truncated, b.sext(roundedUp, x.Type))
}

func divideMasked(b builder, k call) *ir.Value {
	op := ir.UDiv
	for op.String() != k.name[len("masked."):] {
		op++
	}
	return b.Binary(op, k.args[0], b.choose(k.args[2], k.args[1], b.Int(k.result, 1)))
}

// maskPointer moves the pointer by an offset, so that it keeps its object.
func maskPointer(b builder, k call) *ir.Value {
	address := b.Cast(ir.PtrToInt, k.args[0], k.args[1].Type)
	offset := b.sub(b.and(address, k.args[1]), address)
	return b.GEP(0, b.I8, k.args[0], offset)
}
