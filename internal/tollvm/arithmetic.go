package tollvm

import (
	"cmp"
	"math"
	"strconv"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// simpleOp is the one LLVM instruction that an opcode is, with the same operands.
type simpleOp struct {
	op   ir.Op
	pred ir.Pred
}

var simpleOps = [...]simpleOp{
	spvbin.OpFNegate: {op: ir.FNeg},
	spvbin.OpIAdd:    {op: ir.Add}, spvbin.OpFAdd: {op: ir.FAdd},
	spvbin.OpISub: {op: ir.Sub}, spvbin.OpFSub: {op: ir.FSub},
	spvbin.OpIMul: {op: ir.Mul}, spvbin.OpFMul: {op: ir.FMul},
	spvbin.OpUDiv: {op: ir.UDiv}, spvbin.OpSDiv: {op: ir.SDiv}, spvbin.OpFDiv: {op: ir.FDiv},
	spvbin.OpUMod: {op: ir.URem}, spvbin.OpSRem: {op: ir.SRem}, spvbin.OpFRem: {op: ir.FRem},

	spvbin.OpShiftLeftLogical: {op: ir.Shl}, spvbin.OpShiftRightLogical: {op: ir.LShr},
	spvbin.OpShiftRightArithmetic: {op: ir.AShr},
	spvbin.OpBitwiseAnd:           {op: ir.And}, spvbin.OpBitwiseOr: {op: ir.Or}, spvbin.OpBitwiseXor: {op: ir.Xor},
	spvbin.OpLogicalAnd: {op: ir.And}, spvbin.OpLogicalOr: {op: ir.Or},

	spvbin.OpLogicalEqual: {ir.ICmp, ir.EQ}, spvbin.OpLogicalNotEqual: {ir.ICmp, ir.NE},
	spvbin.OpIEqual: {ir.ICmp, ir.EQ}, spvbin.OpINotEqual: {ir.ICmp, ir.NE},
	spvbin.OpPtrEqual: {ir.ICmp, ir.EQ}, spvbin.OpPtrNotEqual: {ir.ICmp, ir.NE},
	spvbin.OpUGreaterThan: {ir.ICmp, ir.UGT}, spvbin.OpSGreaterThan: {ir.ICmp, ir.SGT},
	spvbin.OpUGreaterThanEqual: {ir.ICmp, ir.UGE}, spvbin.OpSGreaterThanEqual: {ir.ICmp, ir.SGE},
	spvbin.OpULessThan: {ir.ICmp, ir.ULT}, spvbin.OpSLessThan: {ir.ICmp, ir.SLT},
	spvbin.OpULessThanEqual: {ir.ICmp, ir.ULE}, spvbin.OpSLessThanEqual: {ir.ICmp, ir.SLE},

	spvbin.OpOrdered: {ir.FCmp, ir.FORD}, spvbin.OpUnordered: {ir.FCmp, ir.FUNO},
	spvbin.OpLessOrGreater: {ir.FCmp, ir.FONE},
	spvbin.OpFOrdEqual:     {ir.FCmp, ir.FOEQ}, spvbin.OpFUnordEqual: {ir.FCmp, ir.FUEQ},
	spvbin.OpFOrdNotEqual: {ir.FCmp, ir.FONE}, spvbin.OpFUnordNotEqual: {ir.FCmp, ir.FUNE},
	spvbin.OpFOrdLessThan: {ir.FCmp, ir.FOLT}, spvbin.OpFUnordLessThan: {ir.FCmp, ir.FULT},
	spvbin.OpFOrdGreaterThan: {ir.FCmp, ir.FOGT}, spvbin.OpFUnordGreaterThan: {ir.FCmp, ir.FUGT},
	spvbin.OpFOrdLessThanEqual: {ir.FCmp, ir.FOLE}, spvbin.OpFUnordLessThanEqual: {ir.FCmp, ir.FULE},
	spvbin.OpFOrdGreaterThanEqual: {ir.FCmp, ir.FOGE}, spvbin.OpFUnordGreaterThanEqual: {ir.FCmp, ir.FUGE},

	spvbin.OpConvertPtrToU: {op: ir.PtrToInt}, spvbin.OpConvertUToPtr: {op: ir.IntToPtr},
}

func (t *bodyReader) simple(s simpleOp, typ *ir.Type, words []uint32) *ir.Value {
	x := t.value(words[0])
	if s.op == ir.FNeg || s.op.IsCast() {
		return t.b.Inst(s.op, typ, x)
	}
	y := t.value(words[1])
	if y.Type != x.Type {
		if s.op >= ir.Shl && s.op <= ir.AShr {
			y = t.shiftAmount(y, x.Type)
		}
		t.checkType(y, x.Type)
	}
	in := t.b.Inst(s.op, typ, x, y)
	in.Pred = s.pred
	return in
}

// shiftAmount gives an amount the width of what is shifted, as LLVM demands.
// Truncation changes only amounts for which the result is undefined.
func (t *bodyReader) shiftAmount(amount *ir.Value, typ *ir.Type) *ir.Value {
	n, ok := amount.SplatUint()
	if ok && typ.Scalar().IsInteger() {
		t.expand(typ.Len)
		return t.m.Number(typ, n)
	}
	return t.b.Resize(ir.ZExt, amount, typ)
}

// compound translates arithmetic that LLVM spells with a constant, or in several steps.
func (t *bodyReader) compound(op spvbin.Op, typ *ir.Type, words []uint32) *ir.Value {
	x, wantsFloat := t.value(words[0]), op == spvbin.OpFMod || op == spvbin.OpVectorTimesScalar
	scalar := typ.Scalar()
	if scalar.IsFloat() != wantsFloat || scalar.IsInteger() == wantsFloat {
		t.invalid("cannot have type %s", typ)
	}
	t.checkType(x, typ)
	switch op {
	case spvbin.OpSNegate:
		return t.b.Binary(ir.Sub, t.m.Zero(typ), x)
	case spvbin.OpSMod:
		return t.signedModulo(x, t.value(words[1]))
	case spvbin.OpFMod:
		return t.floatModulo(x, t.value(words[1]))
	case spvbin.OpVectorTimesScalar:
		return t.b.Binary(ir.FMul, x, t.splat(t.value(words[1]), typ))
	default:
		t.expand(typ.Len)
		return t.b.Binary(ir.Xor, x, t.m.Int(typ, -1))
	}
}

func named(name string, in *ir.Value) *ir.Value {
	in.SetName(name)
	return in
}

// signedModulo gives the remainder the divisor's sign.
func (t *bodyReader) signedModulo(x, y *ir.Value) *ir.Value {
	b, zero := t.b, t.m.Zero(x.Type)
	remainder := named("srem.res", b.Binary(ir.SRem, x, y))
	signsDiffer := named("cmpsign.res", b.Compare(ir.SLT, named("xor.res", b.Binary(ir.Xor, x, y)), zero))
	inexact := named("cmpsrem.res", b.Compare(ir.NE, remainder, zero))
	moved := named("add.res", b.Binary(ir.Add, remainder, y))
	moved.Flags = ir.NSW // it is selected only if the signs differ
	return b.Select(named("cmp.res", b.Binary(ir.And, signsDiffer, inexact)), moved, remainder)
}

// floatModulo is signedModulo for floating-point numbers; a zero gets the divisor's sign too.
func (t *bodyReader) floatModulo(x, y *ir.Value) *ir.Value {
	b := t.b
	remainder := named("frem.res", b.Binary(ir.FRem, x, y))
	withSign := named("copysign.res", t.intrinsic("llvm.copysign", x.Type, []*ir.Type{x.Type}, remainder, y))
	moved := named("fadd.res", b.Binary(ir.FAdd, remainder, y))
	return b.Select(named("cmp.res", b.Compare(ir.FONE, remainder, withSign)), moved, withSign)
}

// wrapFlag returns nsw or nuw if the instruction can have it.
func wrapFlag(in *ir.Value, flag ir.Flags) ir.Flags {
	if in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Mul || in.Op == ir.Shl {
		return flag
	}
	return 0
}

// fastMathFlags returns the flags for a mode, if the instruction can have any.
func fastMathFlags(in *ir.Value, mode spvbin.FPFastMathMode) ir.Flags {
	mayHave := in.Op == ir.FNeg || in.Op.IsBinary() || in.Op == ir.Call || in.Op == ir.Phi || in.Op == ir.Select
	if in.Op != ir.FCmp && (!mayHave || !in.Type.Scalar().IsFloat()) {
		return 0
	}
	return kernel.FastMathFlags(mode)
}

// limitError records how many ULPs of error an operation may have.
func (t *bodyReader) limitError(in *ir.Value, bits uint32) {
	ulps := strconv.FormatFloat(float64(math.Float32frombits(bits)), 'f', 6, 32)
	callee := in.Callee()
	if callee != nil {
		in.Attrs = cmp.Or(in.Attrs, callee.Attrs).Clone(0)
		in.Attrs.Fn = in.Attrs.Fn.With(stringAttribute(kernel.MaxError, ulps))
	} else {
		t.attach(in, kernel.MaxError, t.texts(ulps))
	}
}
