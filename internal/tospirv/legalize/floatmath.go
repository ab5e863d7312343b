package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// mathFunction is an intrinsic that is one extended instruction. Zero is no instruction in native.
type mathFunction struct {
	name       string
	cl, native spvbin.CLOp
}

var mathFunctions = [...]mathFunction{
	{"fabs", spvbin.CLFabs, 0},
	{"maxnum", spvbin.CLFmax, 0},
	{"minnum", spvbin.CLFmin, 0},
	{"fma", spvbin.CLFma, 0},
	{"sqrt", spvbin.CLSqrt, spvbin.CLNativeSqrt},
	{"copysign", spvbin.CLCopysign, 0},
	{"floor", spvbin.CLFloor, 0},
	{"ceil", spvbin.CLCeil, 0},
	{"trunc", spvbin.CLTrunc, 0},
	{"round", spvbin.CLRound, 0},
	{"rint", spvbin.CLRint, 0},
	{"nearbyint", spvbin.CLRint, 0},
	{"roundeven", spvbin.CLRint, 0},
	{"sin", spvbin.CLSin, spvbin.CLNativeSin},
	{"cos", spvbin.CLCos, spvbin.CLNativeCos},
	{"tan", spvbin.CLTan, spvbin.CLNativeTan},
	{"asin", spvbin.CLAsin, 0},
	{"acos", spvbin.CLAcos, 0},
	{"atan", spvbin.CLAtan, 0},
	{"atan2", spvbin.CLAtan2, 0},
	{"sinh", spvbin.CLSinh, 0},
	{"cosh", spvbin.CLCosh, 0},
	{"tanh", spvbin.CLTanh, 0},
	{"exp", spvbin.CLExp, spvbin.CLNativeExp},
	{"exp2", spvbin.CLExp2, spvbin.CLNativeExp2},
	{"exp10", spvbin.CLExp10, spvbin.CLNativeExp10},
	{"log", spvbin.CLLog, spvbin.CLNativeLog},
	{"log2", spvbin.CLLog2, spvbin.CLNativeLog2},
	{"log10", spvbin.CLLog10, spvbin.CLNativeLog10},
	{"pow", spvbin.CLPow, 0},
	{"powi", spvbin.CLPown, 0},
	{"ldexp", spvbin.CLLdexp, 0},
}

func findMathFunction(name string) *mathFunction {
	at := slices.IndexFunc(mathFunctions[:], func(row mathFunction) bool { return row.name == name })
	if at >= 0 {
		return &mathFunctions[at]
	}
	return nil
}

// floatExpansions has the intrinsics on floats that are more than a row of mathFunctions.
var floatExpansions = []expansion{
	{"fmuladd", multiplyAdd},
	{"powi ldexp", withExponent},
	{"frexp", splitExponent},
	{"modf", splitFraction},
	{"sincos sincospi", sineAndCosine},
	{"lround llround lrint llrint", roundToInteger},
	{"minimum maximum minimumnum maximumnum",
		func(b builder, k call) *ir.Value { return b.extremum(k.name, k.in.Flags, k.args[0], k.args[1]) }},
	{"canonicalize", func(b builder,
		k call) *ir.Value {
		return b.Binary(ir.FMul, k.args[0], b.powerOfTwoFloat(k.result, 0))
	}},
	{"is.fpclass", classify},
	{"fptosi.sat fptoui.sat", convertSaturating},
	{"fptrunc.round", func(b builder, k call) *ir.Value { return b.convertRounding(ir.FPTrunc, k) }},
	{"convert.to.fp16", func(b builder, k call) *ir.Value { return b.bitsOf(b.Cast(ir.FPTrunc, k.args[0], b.Half)) }},
	{"convert.from.fp16", func(b builder, k call) *ir.Value {
		return b.Cast(ir.FPExt, b.Cast(ir.BitCast, k.args[0], b.Half), k.result)
	}},
	{"arithmetic.fence", fenceArithmetic},
}

func floatExpander(name string) expander {
	expand := find(name, floatExpansions)
	if expand == nil && findMathFunction(name) != nil {
		return func(b builder, k call) *ir.Value { return b.math(k.name, k.in.Flags, k.args...) }
	}
	return expand
}

// math adds a function of mathFunctions.
func (b builder) math(name string, flags ir.Flags, args ...*ir.Value) *ir.Value {
	row, t := findMathFunction(name), args[0].Type
	switch {
	case name == "fma" && b.c.Env.Allows(spvbin.ExtKHRFma) && !b.lacksMath(t):
		return b.core(spvbin.OpFmaKHR, t, args...)
	case name == "copysign" && (!b.hasOpenCL(args[0]) || b.lacksMath(t)):
		x, y := b.bitsOf(args[0]), b.bitsOf(args[1])
		return b.Cast(ir.BitCast, b.or(b.and(x, b.lowBits(x.Type, widthOf(x)-1)),
			b.and(y, b.bit(y.Type, widthOf(y)-1))), t)
	case b.lacksMath(t):
		if name == "fma" {
			b.c.Refuse("enable it with --spirv-ext=+SPV_INTEL_bfloat16_arithmetic",
				"llvm.fma of bfloat would be rounded twice in float")
		}
		return b.Cast(ir.FPTrunc, b.math(name, flags, mapped(args, b.promote)...), t)
	case row.native != 0 && b.c.Env.Math == spvbin.SetOpenCL && flags.Has(ir.ApproxFunc) &&
		t.Scalar().Kind == ir.FloatKind:
		return b.openCL(row.native, args...)
	}
	return b.openCL(row.cl, args...)
}

func (b builder) resizeFloat(x *ir.Value, t *ir.Type) *ir.Value {
	return b.Cast(pick(t.Scalar().Bits < widthOf(x), ir.FPTrunc, ir.FPExt), x, t)
}

// lacksMath reports whether functions of t have to be computed in float.
func (b builder) lacksMath(t *ir.Type) bool {
	return t.Scalar().Kind == ir.BFloatKind && !b.c.Env.Allows(spvbin.ExtINTELBfloat16Arithmetic)
}

func (b builder) promote(x *ir.Value) *ir.Value {
	if b.lacksMath(x.Type) {
		return b.Cast(ir.FPExt, x, b.Like(x.Type, b.Float))
	}
	return x
}

func multiplyAdd(b builder, k call) *ir.Value {
	if !b.c.Env.NoExtInsts && !b.c.Env.KeepFMulAdd && !b.lacksMath(k.result) {
		return b.openCL(spvbin.CLMad, k.args...)
	}
	product := b.Binary(ir.FMul, k.args[0], k.args[1])
	sum := b.Binary(ir.FAdd, product, k.args[2])
	product.Flags, sum.Flags = k.in.Flags&ir.FastMath, k.in.Flags&ir.FastMath
	return sum
}

// withExponent gives powi and ldexp the 32-bit exponent in each lane that SPIR-V wants.
func withExponent(b builder, k call) *ir.Value {
	n := k.args[1]
	if n.Type.IsVector() {
		b.needSameShape(k, k.result, n.Type)
	}
	word := b.ints(n.Type, 32)
	if widthOf(n) > 32 {
		if k.name == "powi" {
			b.c.Refuse("use an exponent of 32 bits", "llvm.powi with an exponent of type %s has no SPIR-V form", n.Type)
		}
		n = b.clampSigned(n, 32)
	}
	n = b.sext(n, word)
	if !n.Type.IsVector() {
		n = b.splat(k.result, n)
	}
	return b.math(k.name, k.in.Flags, k.args[0], n)
}

// withSecondResult calls an instruction that stores a result of type t through its last operand.
func (b builder) withSecondResult(cl spvbin.CLOp, glsl spvbin.GLSLOp, x *ir.Value, t *ir.Type) (first,
	second *ir.Value) {
	if b.c.Env.Math == spvbin.SetGLSL {
		both := spvop.Emit(b.Builder, spvop.GLSL450(glsl), b.Struct(false, x.Type, t), x)
		return b.Extract(both, 0), b.Extract(both, 1)
	}
	variable := b.Alloca(t, b.Layout().Align(t))
	return b.openCL(cl, x, variable), b.Load(t, variable, variable.Align)
}

// needSameShape refuses an exponent that has other lanes than its number. LLVM's verifier lets that pass.
func (b builder) needSameShape(k call, number, exponent *ir.Type) {
	if b.Like(number, exponent.Scalar()) != exponent {
		b.c.Refuse("give both the same lanes",
			"llvm.%s of %s cannot have an exponent of type %s", k.name, number, exponent)
	}
}

func splitExponent(b builder, k call) *ir.Value {
	b.needSameShape(k, k.args[0].Type, k.result.Fields[1])
	fraction, exponent := b.withSecondResult(spvbin.CLFrexp, spvbin.GLSLFrexpStruct, b.promote(k.args[0]),
		b.ints(k.args[0].Type, 32))
	return b.construct(k.result, b.resizeFloat(fraction, k.args[0].Type), b.sext(exponent, k.result.Fields[1]))
}

func splitFraction(b builder, k call) *ir.Value {
	t, x := k.args[0].Type, b.promote(k.args[0])
	fraction, whole := b.withSecondResult(spvbin.CLModf, spvbin.GLSLModfStruct, x, x.Type)
	return b.construct(k.result, b.resizeFloat(fraction, t), b.resizeFloat(whole, t))
}

// construct is join in one instruction, where SPIR-V has the type.
func (b builder) construct(t *ir.Type, members ...*ir.Value) *ir.Value {
	if b.c.isOdd(t) {
		return b.join(t, members...)
	}
	return b.core(spvbin.OpCompositeConstruct, t, members...)
}

func sineAndCosine(b builder, k call) *ir.Value {
	if k.name == "sincos" {
		return b.join(k.result, b.math("sin", k.in.Flags, k.args[0]), b.math("cos", k.in.Flags, k.args[0]))
	}
	t, x := k.args[0].Type, b.promote(k.args[0])
	return b.join(k.result, b.resizeFloat(b.openCL(spvbin.CLSinpi, x), t),
		b.resizeFloat(b.openCL(spvbin.CLCospi, x), t))
}

// roundToInteger saturates, since a result that does not fit must still be some fixed number.
func roundToInteger(b builder, k call) *ir.Value {
	rounding := pick(k.name == "lround" || k.name == "llround", "round", "rint")
	return b.saturated(b.math(rounding, 0, k.args[0]), k.result, true)
}

// extremum is minimum, maximum, minimumnum or maximumnum, which all put -0 below +0.
func (b builder) extremum(name string, flags ir.Flags, x, y *ir.Value) *ir.Value {
	least, skipsNaN := name[:3] == "min", len(name) > len("minimum")
	if flags.Has(ir.NoNaNs) && flags.Has(ir.NoSignedZeros) {
		return b.math(name[:3]+"num", flags, x, y)
	}
	if skipsNaN {
		x = b.Select(b.Compare(ir.FUNO, x, x), y, x)
		y = b.Select(b.Compare(ir.FUNO, y, y), x, y)
	}
	result := b.Select(b.Compare(pick(least, ir.FOLT, ir.FOGT), x, y), x, y)
	if !flags.Has(ir.NoSignedZeros) {
		// Equal numbers differ at most in the sign of zero.
		merged := b.op(pick(least, ir.Or, ir.And), b.bitsOf(x), b.bitsOf(y))
		result = b.Select(b.Compare(ir.FOEQ, x, y), b.Cast(ir.BitCast, merged, x.Type), result)
	}
	if !flags.Has(ir.NoNaNs) {
		result = b.Select(b.Compare(ir.FUNO, x, y), b.Number(x.Type, b.c.formatOf(x.Type).QuietNaN()), result)
	}
	return result
}

func fenceArithmetic(b builder, k call) *ir.Value {
	if b.c.Env.Allows(spvbin.ExtEXTArithmeticFence) || b.c.Env.Allows(spvbin.ExtINTELArithmeticFence) {
		return b.core(spvbin.OpArithmeticFenceEXT, k.result, k.args[0])
	}
	x := k.args[0]
	if x.IsInst() { // what feeds the fence may no longer be merged with what follows it
		x.Flags &^= ir.Reassoc | ir.AllowContract
	}
	return k.args[0]
}
