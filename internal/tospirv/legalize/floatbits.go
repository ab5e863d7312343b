package legalize

import (
	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (c *Context) formatOf(t *ir.Type) ieee.Format {
	switch t.Scalar().Kind {
	case ir.HalfKind:
		return ieee.Half
	case ir.BFloatKind:
		return ieee.BFloat
	case ir.FloatKind:
		return ieee.Float
	case ir.DoubleKind:
	default:
		c.Refuse("use half, float or double", "the type %s has no SPIR-V form", t.Scalar())
	}
	return ieee.Double
}

// powerOfTwoFloat returns 2**n, or infinity if t cannot hold it.
func (b builder) powerOfTwoFloat(t *ir.Type, n int) *ir.Value {
	format := b.c.formatOf(t)
	return b.Number(t, uint64(min(n+format.Bias(), format.TopExponent()))<<format.Fraction)
}

// classify is llvm.is.fpclass. Where no instruction tells the classes, it tests bits, which a device that flushes subnormals leaves alone.
func classify(b builder, k call) *ir.Value {
	const signalling, quiet, infinite, normal, every = 1, 2, 1<<2 | 1<<9, 1<<3 | 1<<8, 1<<10 - 1
	x, classes, format := k.args[0], k.args[1].Bits()&every, b.c.formatOf(k.args[0].Type)
	direct := !b.lacksMath(x.Type)
	switch {
	case classes == 0 || classes == every:
		return b.Int(k.result, -int64(classes&1))
	case direct && classes == signalling|quiet:
		return b.core(spvbin.OpIsNan, k.result, x)
	case direct && classes == infinite:
		return b.core(spvbin.OpIsInf, k.result, x)
	case direct && classes == normal && b.c.Env.HasKernelOps():
		return b.core(spvbin.OpIsNormal, k.result, x)
	}
	bits, result := b.bitsOf(x), b.Zero(k.result)
	sign := format.Sign()
	magnitude := b.and(bits, b.Number(bits.Type, sign-1))
	// Each class is an interval of magnitudes. NaNs have one bit for both signs.
	for _, class := range [...]struct{ negative, positive, first, end uint64 }{
		{signalling, signalling, format.Infinity() + 1, format.QuietNaN()},
		{quiet, quiet, format.QuietNaN(), sign},
		{1 << 2, 1 << 9, format.Infinity(), format.Infinity() + 1},
		{1 << 3, 1 << 8, 1 << format.Fraction, format.Infinity()},
		{1 << 4, 1 << 7, 1, 1 << format.Fraction},
		{1 << 5, 1 << 6, 0, 1},
	} {
		negative, positive := classes&class.negative != 0, classes&class.positive != 0
		if negative || positive {
			first := b.Number(bits.Type, class.first|pick(positive, 0, sign))
			inside := b.cmp(ir.ULT, b.sub(pick(negative && positive, magnitude, bits), first),
				b.Number(bits.Type, class.end-class.first))
			result = b.or(result, inside)
		}
	}
	return result
}

func convertSaturating(b builder, k call) *ir.Value {
	return b.saturated(k.args[0], k.result, k.name == "fptosi.sat")
}

// saturated converts a float to the nearest integer of type t, toward zero. A NaN gives zero.
func (b builder) saturated(x *ir.Value, t *ir.Type, signed bool) *ir.Value {
	width := t.Scalar().Bits
	if widthOf(x) == 16 { // not every driver converts these with saturation
		x = b.Cast(ir.FPExt, x, b.Like(x.Type, b.Float))
	}
	if width > 64 || !b.c.Env.HasKernelOps() {
		return b.convertClamped(x, t, signed)
	}
	op := spvop.Op{Opcode: pick(signed, spvbin.OpConvertFToS, spvbin.OpConvertFToU), Saturated: true}
	if isNativeWidth(width) {
		return spvop.Emit(b.Builder, op, t, x)
	}
	long := spvop.Emit(b.Builder, op, b.ints(t, 64), x)
	if signed {
		return b.zext(b.clampSigned(long, width), t)
	}
	most := b.lowBits(long.Type, width)
	return b.zext(b.Select(b.Compare(ir.UGE, long, most), most, long), t)
}

// convertClamped converts only what is in range, since SPIR-V leaves the rest undefined.
func (b builder) convertClamped(x *ir.Value, t *ir.Type, signed bool) *ir.Value {
	valueBits := t.Scalar().Bits - pick(signed, 1, 0)
	end := b.powerOfTwoFloat(x.Type, valueBits)
	start, least := b.Zero(x.Type), b.Zero(t)
	if signed {
		start, least = b.Inst(ir.FNeg, x.Type, end), b.bit(t, valueBits)
	}
	inside := b.and(b.Compare(ir.FOGT, x, start), b.Compare(ir.FOLT, x, end))
	result := b.Cast(pick(signed, ir.FPToSI, ir.FPToUI), b.Select(inside, x, b.Zero(x.Type)), t)
	result = b.Select(b.Compare(ir.FOLE, x, start), least, result)
	return b.Select(b.Compare(ir.FOGE, x, end), b.lowBits(t, valueBits), result)
}
