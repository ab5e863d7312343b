package logical

import (
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Vulkan promises less of floats than LLVM does. These functions close the gap, or refuse.

// fusedMultiplyAdd lets an llvm.fma be split if its flags allow that, and refuses one that must be fused and cannot be.
func fusedMultiplyAdd(b builder, in *ir.Value) *ir.Value {
	switch {
	case in.Intrinsic() != "llvm.fma":
	case in.Flags.Has(ir.ApproxFunc | ir.Reassoc):
		loose := b.CallIntrinsic("llvm.fmuladd", in.Type, []*ir.Type{in.Type}, in.CallArgs()...)
		loose.Flags = in.Flags
		return loose
	case !b.l.Env.Allows(spvbin.ExtKHRFma):
		b.l.Refuse("enable it with --spirv-ext=+SPV_KHR_fma, or call llvm.fmuladd",
			"llvm.fma must be fused, which in Vulkan needs SPV_KHR_fma")
	}
	return in
}

// keepSpecialFloats gives NaNs, infinities and signed zeros their meaning where flags do not waive it. SPIR-V
// and HLSL leave them to the device, so a module that came from one of those is as it should be.
func (l *Legalizer) keepSpecialFloats() {
	if l.device.IsKnown() {
		return
	}
	var widths []int
	l.EachFunc(func(f *ir.Func) {
		waived, _ := f.Attrs.OfFunc().Lookup("no-signed-zeros-fp-math")
		if waived == "true" {
			return
		}
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			t := strictType(in)
			if t == nil {
				return in
			}
			if !slices.Contains(widths, t.Bits) {
				widths = append(widths, t.Bits)
			}
			return b.withSpecialCases(in)
		})
	})
	slices.Sort(widths)
	for _, entry := range vulkan.Entries(l.Module) {
		for _, width := range widths {
			if !entry.HasMode(spvbin.ExecutionModeFPFastMathDefault) {
				entry.AddMode(spvbin.ExecutionModeSignedZeroInfNanPreserve, uint32(width))
			}
		}
	}
}

// strictType returns the type of float that an instruction computes with, unless its flags waive the special values.
func strictType(in *ir.Value) *ir.Type {
	const waivers = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros
	var operand *ir.Value
	name := string(in.Intrinsic())
	switch {
	case in.Op.IsBinary() || in.Op == ir.FCmp || in.Op == ir.FNeg || in.Op == ir.FPExt || in.Op == ir.FPTrunc:
		operand = in.Args[0]
	case name != "" && !strings.HasPrefix(name, "llvm.spv.") && len(in.CallArgs()) > 0:
		operand = in.Args[1]
	}
	if operand == nil || in.Flags&waivers == waivers || !isPlain(operand.Type.Scalar()) ||
		!operand.Type.Scalar().IsFloat() {
		return nil
	}
	return operand.Type.Scalar()
}

// special stands for a result at a special operand.
type special uint8

const (
	itself special = iota
	notANumber
	zero
	one
	minusOne
	infinity
	minusInfinity
	halfPi
	minusHalfPi
)

func (s special) value(b builder, x *ir.Value) *ir.Value {
	if s == itself {
		return x
	}
	return b.float(x.Type, [...]float64{
		notANumber: math.NaN(), zero: 0, one: 1, minusOne: -1, infinity: math.Inf(1), minusInfinity: math.Inf(-1),
		halfPi: math.Pi / 2, minusHalfPi: -math.Pi / 2,
	}[s])
}

// specialCases gives the results that GLSL.std.450 leaves open, even under SignedZeroInfNanPreserve.
var specialCases = [...]struct {
	names                               string
	atZero, atInfinity, atMinusInfinity special
	unsigned, withinOne                 bool // its domain; outside that it gives NaN
}{
	{names: "floor ceil trunc round rint nearbyint roundeven sinh"},
	{names: "sqrt", unsigned: true},
	{names: "log log2 log10", atZero: minusInfinity, unsigned: true},
	{names: "exp exp2 exp10", atZero: one, atMinusInfinity: zero},
	{names: "sin tan", atInfinity: notANumber, atMinusInfinity: notANumber},
	{names: "cos", atZero: one, atInfinity: notANumber, atMinusInfinity: notANumber},
	{names: "asin", withinOne: true},
	{names: "acos", atZero: halfPi, withinOne: true},
	{names: "atan", atInfinity: halfPi, atMinusInfinity: minusHalfPi},
	{names: "cosh", atZero: one, atMinusInfinity: infinity},
	{names: "tanh", atInfinity: one, atMinusInfinity: minusOne},
}

// withSpecialCases returns an instruction's result, with what LLVM defines for special operands chosen around it.
func (b builder) withSpecialCases(in *ir.Value) *ir.Value {
	name := strings.TrimPrefix(string(in.Intrinsic()), "llvm.")
	if name == "" {
		return in
	}
	x, y := in.Args[1], in.CallArgs()[len(in.CallArgs())-1]
	isNaN := func(v *ir.Value) *ir.Value { return b.Compare(ir.FUNO, v, v) }
	switch name {
	case "minnum":
		return b.Select(b.Binary(ir.Or, b.Compare(ir.FOLT, x, y), isNaN(y)), x, y)
	case "maxnum":
		return b.Select(b.Binary(ir.Or, b.Compare(ir.FOGT, x, y), isNaN(y)), x, y)
	case "fabs":
		return b.withSign(x, b.Zero(x.Type))
	case "pow":
		return b.specialPower(b.Append(b.Func.Clone(in)), x, y)
	case "atan2":
		return b.specialAngle(in, x, y)
	}
	for _, row := range specialCases {
		if !slices.Contains(strings.Fields(row.names), name) {
			continue
		}
		result := b.Append(b.Func.Clone(in))
		when := func(pred ir.Pred, bound float64, then special) {
			result = b.Select(b.Compare(pred, x, b.float(x.Type, bound)), then.value(b, x), result)
		}
		when(ir.FOEQ, math.Inf(1), row.atInfinity)
		when(ir.FOEQ, math.Inf(-1), row.atMinusInfinity)
		when(ir.FOEQ, 0, row.atZero)
		if row.unsigned {
			when(ir.FOLT, 0, notANumber)
		}
		if row.withinOne {
			when(ir.FOLT, -1, notANumber)
			when(ir.FOGT, 1, notANumber)
		}
		return b.Select(isNaN(x), x, result)
	}
	return in
}

func (b builder) withSign(magnitude, sign *ir.Value) *ir.Value {
	return b.CallIntrinsic("llvm.copysign", sign.Type, []*ir.Type{sign.Type}, magnitude, sign)
}

func (b builder) equals(x *ir.Value, n float64) *ir.Value {
	return b.Compare(ir.FOEQ, x, b.float(x.Type, n))
}

func (b builder) isInfinite(x *ir.Value) *ir.Value {
	return b.Binary(ir.Or, b.equals(x, math.Inf(1)), b.equals(x, math.Inf(-1)))
}

// specialPower corrects a power that is right if x and y are finite, x is not zero, and the result is real.
func (b builder) specialPower(usual, x, y *ir.Value) *ir.Value {
	t := x.Type
	one, size := b.float(t, 1), b.withSign(x, b.Zero(t))
	fraction := func(v *ir.Value) *ir.Value { return b.glsl(spvbin.GLSLFract, t, v) }
	unreal := b.Binary(ir.And, b.Compare(ir.FOLT, x, b.Zero(t)), b.Compare(ir.FONE, fraction(y), b.Zero(t)))
	result := b.Select(unreal, notANumber.value(b, x), usual)

	shrinks := b.Binary(ir.Xor, b.Compare(ir.FOGT, size, one), b.Compare(ir.FOGT, y, b.Zero(t)))
	limit := b.Select(b.equals(size, 1), one, b.Select(shrinks, b.Zero(t), infinity.value(b, x)))
	isOdd := b.Select(b.isInfinite(y), b.Zero(shrinks.Type),
		b.equals(fraction(b.Binary(ir.FMul, y, b.float(t, 0.5))), 0.5))
	atLimit := b.Binary(ir.Or, b.equals(x, 0), b.Binary(ir.Or, b.isInfinite(x), b.isInfinite(y)))
	result = b.Select(atLimit, b.Select(isOdd, b.withSign(limit, x), limit), result)

	result = b.Select(b.Compare(ir.FUNO, x, y), notANumber.value(b, x), result)
	return b.Select(b.Binary(ir.Or, b.equals(y, 0), b.equals(x, 1)), one, result)
}

// specialAngle is atan2 of a point. One that is infinitely far has the angle of one that is near.
func (b builder) specialAngle(in, y, x *ir.Value) *ir.Value {
	t := x.Type
	isFar := b.Binary(ir.Or, b.isInfinite(x), b.isInfinite(y))
	near := func(v *ir.Value) *ir.Value {
		return b.Select(isFar, b.withSign(b.Select(b.isInfinite(v), b.float(t, 1), b.Zero(t)), v), v)
	}
	own := b.Func.Clone(in)
	own.Args[1], own.Args[2] = near(y), near(x)
	usual := b.Append(own)
	isLeft := b.equals(b.withSign(b.float(t, 1), x), -1)
	onAxis := b.withSign(b.Select(isLeft, b.float(t, math.Pi), b.Zero(t)), y)
	result := b.Select(b.equals(own.Args[1], 0), onAxis, usual)
	return b.Select(b.Compare(ir.FUNO, x, y), notANumber.value(b, x), result)
}
