package tollvm

import "github.com/llspv/llspv/spvbin"

// isCooperative reports whether a type is a cooperative matrix, on which only builtins work.
func (t *constantReader) isCooperative(typeID uint32) bool {
	return t.lookup(typeID).Op == spvbin.OpTypeCooperativeMatrixKHR
}

// involvesCooperative reports whether an ordinary instruction computes with such a matrix, or reaches into one.
func (t *translator) involvesCooperative(in spvbin.Inst) bool {
	switch words := in.Operands; in.Op {
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain:
		pointer := t.typeDefinition(words[2])
		return pointer.Op == spvbin.OpTypePointer && t.isCooperative(pointer.Operands[2]) && len(words) > 3
	case spvbin.OpUntypedAccessChainKHR, spvbin.OpUntypedInBoundsAccessChainKHR:
		return t.isCooperative(words[2]) && len(words) > 4
	case spvbin.OpCompositeExtract, spvbin.OpVectorExtractDynamic:
		return t.typeDefinition(words[2]).Op == spvbin.OpTypeCooperativeMatrixKHR
	case spvbin.OpCompositeConstruct, spvbin.OpCompositeConstructReplicateEXT, spvbin.OpCompositeInsert,
		spvbin.OpVectorInsertDynamic:
		return t.isCooperative(words[0])
	default:
		return in.Op >= spvbin.OpConvertFToU && in.Op <= spvbin.OpMatrixTimesScalar && t.isCooperative(words[0])
	}
}
