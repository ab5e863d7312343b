package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// checkTypes refuses a __spirv_* call whose types its instruction cannot have. The
// grammar does not give types, so this knows OpenCL.std and the commonest of the rest.
func (c *lowering) checkTypes(operands []*ir.Value) {
	if info := c.op.Info(); !takes(info, len(operands)) || len(operands) == 0 {
		return // the emitter counts operands
	}
	if c.op.Set == spvbin.SetOpenCL && !c.fitsOverload(operands) || !c.fitsCore(operands) {
		diag.Bail(diag.Errorf(c.Pos, diag.Invalid, "%s cannot be called as %s", c.op, c.call.Elem).
			Hint("give it the types that the SPIR-V specification lists"))
	}
}

// fitsOverload takes a type that only an extension has, such as a vector of five, by its kind alone.
func (c *lowering) fitsOverload(operands []*ir.Value) bool {
	isExotic := func(t *ir.Type) bool { return t.Scalar().Bits > 1 && !isNumeric(t) }
	if isExotic(c.result) || slices.ContainsFunc(operands, func(v *ir.Value) bool { return isExotic(v.Type) }) {
		return c.overloads[0].sig[0] != 'T' || c.overloads[0].on.hasKind(c.result, integers)
	}
	x := raising{Builder: c.Builder, binding: binding{m: c.Module}, result: c.result, operands: operands}
	for i := range c.overloads {
		if x.matches(&c.overloads[i]) || c.op == CL(spvbin.CLPrefetch) && operands[0].Type.IsPointer() {
			return true
		}
	}
	return false
}

func (c *lowering) fitsCore(operands []*ir.Value) bool {
	result, first := c.result, operands[0].Type
	all := func(t *ir.Type) bool {
		return !slices.ContainsFunc(operands, func(v *ir.Value) bool { return v.Type != t })
	}
	switch opcode := c.op.Opcode; {
	case first.Kind == ir.TargetKind && opcode != spvbin.OpSampledImage: // such as a matrix
		return true
	case opcode >= spvbin.OpIsNan && opcode <= spvbin.OpUnordered, opcode >= spvbin.OpFOrdEqual && opcode <= spvbin.OpFUnordGreaterThanEqual:
		return first.Scalar().IsFloat() && all(first) && result.Scalar().IsInteger() && result.Lanes() == first.Lanes()
	case opcode >= spvbin.OpConvertFToU && opcode <= spvbin.OpFConvert:
		fromFloat := opcode <= spvbin.OpConvertFToS || opcode == spvbin.OpFConvert
		toFloat := opcode == spvbin.OpConvertSToF || opcode == spvbin.OpConvertUToF || opcode == spvbin.OpFConvert
		return isNumber(first, fromFloat) && isNumber(result, toFloat) && result.Lanes() == first.Lanes()
	case opcode >= spvbin.OpIAddCarry && opcode <= spvbin.OpSMulExtended:
		return first.Scalar().IsInteger() && all(first) && slices.Equal(result.Fields, []*ir.Type{first, first})
	case opcode == spvbin.OpSampledImage:
		o, _ := OpaqueOf(c.Module, result)
		return o.Opcode == spvbin.OpTypeSampledImage || isUnhinted(result)
	case opcode == spvbin.OpImageSampleExplicitLod:
		return result.Scalar().Bits > 1
	case opcode == spvbin.OpGroupAsyncCopy:
		return operands[1].Type.IsPointer() && operands[2].Type.IsPointer() && operands[1].Type.Space != operands[2].Type.Space
	case isAtomic(opcode), opcode == spvbin.OpLoad, opcode == spvbin.OpStore:
		return first.IsPointer()
	}
	return true
}

func isNumber(t *ir.Type, isFloat bool) bool {
	if isFloat {
		return t.Scalar().IsFloat()
	}
	return t.Scalar().IsInteger()
}
