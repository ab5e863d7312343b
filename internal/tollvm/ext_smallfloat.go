package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/smallfloat"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

// formatOf returns the format of the numbers in a scalar, vector or cooperative matrix type, or 0.
func (t *translator) formatOf(def spvbin.Inst) smallfloat.Format {
	if def.Op == spvbin.OpTypeVector || def.Op == spvbin.OpTypeVectorIdEXT ||
		def.Op == spvbin.OpTypeCooperativeMatrixKHR {
		def = t.lookup(def.Operands[1])
	}
	return smallfloat.FormatOf(def.Op, def.Operands[1:])
}

// smallOperation translates a conversion to or from numbers of 8 or 4 bits, which
// LLVM holds in integers. It returns nil for any other instruction.
func (t *translator) smallOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	var c smallfloat.Conversion
	switch in.Op {
	case spvbin.OpBitcast, spvbin.OpFConvert, spvbin.OpConvertSToF, spvbin.OpConvertUToF, spvbin.OpConvertFToS,
		spvbin.OpConvertFToU:
	case spvbin.OpClampConvertFToFINTEL, spvbin.OpClampConvertFToSINTEL:
		c.Clamp = true
	case spvbin.OpStochasticRoundFToFINTEL:
		c.Stochastic = true
	case spvbin.OpClampStochasticRoundFToFINTEL, spvbin.OpClampStochasticRoundFToSINTEL:
		c.Clamp, c.Stochastic = true, true
	default:
		return nil
	}
	x := t.value(in.Operands[2])
	c.From, c.To = t.formatOf(t.typeDefinition(in.Operands[2])), t.formatOf(t.lookup(in.Operands[0]))
	hasFloat := c.From.IsSmallFloat() || c.To.IsSmallFloat()
	switch {
	case in.Op == spvbin.OpBitcast && hasFloat && ir.Same(x.Type, typ):
		return x
	case in.Op == spvbin.OpBitcast:
		return nil
	case hasFloat:
		return t.convertSmall(c, typ, in)
	case c.Op() == in.Op && t.declares(spvbin.CapabilityInt4TypeINTEL) &&
		!t.entry(spvbin.ID(in.Operands[1])).HasLinks():
		return t.convertSmall(c, typ, in)
	}
	return nil
}

func (t *translator) convertSmall(c smallfloat.Conversion, typ *ir.Type, in spvbin.Inst) *ir.Value {
	e := t.entry(spvbin.ID(in.Operands[1]))
	saturated := t.has(e, spvbin.DecorationSaturatedToLargestFloat8NormalConversionEXT)
	if saturated && c.Clamp {
		t.check(validate.WrongOperand(0, in.Op, "decoration", "none that saturates, since it clamps"))
	}
	args := t.builtinArguments(in.Op.Info(), in.Operands)
	widened := in.Op == spvbin.OpFConvert && c.To == 0 && typ.Scalar().IsFloat()
	result := typ
	if widened { // a half holds every small float exactly
		c.To, result = smallfloat.FP16, t.m.Like(typ, t.m.Half)
	}
	isOldClamp := c.Clamp && c.Saturates()
	rounding, rounds := t.decorated(e, spvbin.DecorationFPRoundingMode)
	c.Clamp = c.Clamp || saturated
	if c.Op() != in.Op && !(isOldClamp && c.Op() != spvbin.OpNop) || t.folding() ||
		t.has(e, spvbin.DecorationSaturatedConversion) ||
		rounds && spvbin.FPRoundingMode(rounding[0]) != spvbin.FPRoundingModeRTE {
		t.unsupported("this form of %s on numbers of 8 or 4 bits", in.Op)
	}
	v := t.raiser.CallNamed(t.b, c.Name(), result, args)
	if widened {
		return t.b.Inst(ir.FPExt, typ, v)
	}
	return v
}
