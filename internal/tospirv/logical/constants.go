package logical

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// mostChoices is how many constants an operand may be chosen from, if its instruction is to be repeated for each.
const mostChoices = 16

// fixOperands repeats a read of an image for each value of an operand that must be a
// constant, and selects the result. An optimiser makes such operands when it merges two reads.
func fixOperands(b builder, in *ir.Value) *ir.Value {
	at, choices := b.varyingOperand(in)
	if choices == nil {
		return in
	}
	var result *ir.Value
	for _, choice := range choices {
		b.l.Spend(len(in.Args))
		own := b.Func.Clone(in)
		own.Args[at] = choice
		value := fixOperands(b, own)
		if value == own {
			b.Append(own)
		}
		if result != nil {
			value = b.Select(b.reduceTruth(b.Compare(ir.EQ, in.Args[at], choice), true), value, result)
		}
		result = value
	}
	return result
}

// varyingOperand finds, among a call's Args, one that must be a constant and is not, and the values it may have.
func (b builder) varyingOperand(in *ir.Value) (at int, choices []*ir.Value) {
	const component = 3
	op, maskAt := opOf(in), 3
	switch op {
	case spvbin.OpImageGather:
		if len(in.Args) > component && in.Args[component].IsLocal() && in.Args[component].Type == b.I32 {
			return component, []*ir.Value{b.Int32(0), b.Int32(1), b.Int32(2), b.Int32(3)}
		}
		maskAt++
	case spvbin.OpImageDrefGather, spvbin.OpImageSampleDrefExplicitLod, spvbin.OpImageSampleProjDrefExplicitLod,
		spvbin.OpImageSampleDrefImplicitLod, spvbin.OpImageSampleProjDrefImplicitLod:
		maskAt++
	case spvbin.OpImageSampleExplicitLod, spvbin.OpImageSampleProjExplicitLod, spvbin.OpImageFetch,
		spvbin.OpImageSampleImplicitLod, spvbin.OpImageSampleProjImplicitLod:
	default:
		return 0, nil
	}
	if len(in.Args) <= maskAt || in.Args[maskAt].Op != ir.ConstInt {
		return 0, nil
	}
	mask := spvbin.ImageOperands(in.Args[maskAt].Bits())
	at = maskAt + 1 + bits.OnesCount32(uint32(mask&(spvbin.ImageOperandsConstOffset-1)))
	if mask&spvbin.ImageOperandsGrad != 0 { // it has two operands
		at++
	}
	if mask&spvbin.ImageOperandsConstOffset == 0 || at >= len(in.Args) || in.Args[at].IsConstant() {
		return 0, nil
	}
	return at, choicesOf(in.Args[at])
}

// choicesOf returns the few constants that phis and selects choose an integer value from, or nil if it is not so made.
func choicesOf(v *ir.Value) []*ir.Value {
	if !v.Type.Scalar().IsInteger() {
		return nil
	}
	var choices []*ir.Value
	met := []*ir.Value{v}
	meet := func(v *ir.Value) {
		if !slices.Contains(met, v) && len(met) <= 2*mostChoices {
			met = append(met, v)
		}
	}
	for i := 0; i < len(met); i++ {
		switch v := met[i]; {
		case len(met) > 2*mostChoices:
			return nil
		case v.IsUndefined():
		case v.IsConstant():
			choices = append(choices, v)
		case v.Op == ir.Select && !v.Args[0].Type.IsVector():
			meet(v.Args[1])
			meet(v.Args[2])
		case v.Op == ir.Phi:
			for incoming := range v.Incoming() {
				meet(incoming)
			}
		default:
			return nil
		}
	}
	return choices
}
