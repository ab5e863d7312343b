package tollvm

import (
	"slices"

	"github.com/llspv/llspv/spvbin"
)

// withLiteralMask returns an instruction's operands as the grammar has them. For the memory operands
// of a predicated load or store, llvm-spirv writes the ids of constants in place of the numbers.
func (t *bodyReader) withLiteralMask(in spvbin.Inst) []uint32 {
	const khronosTranslator = 6
	if in.Op != spvbin.OpPredicatedLoadINTEL && in.Op != spvbin.OpPredicatedStoreINTEL ||
		t.spv.Generator>>16 != khronosTranslator {
		return in.Operands
	}
	words := slices.Clone(in.Operands)
	for i := len(in.Op.Info().Operands) - 1; i < len(words); i++ {
		id := spvbin.ID(words[i])
		if id >= t.spv.Bound || t.entry(id).Def == 0 || t.lookup(words[i]).Op != spvbin.OpConstant {
			return in.Operands // a release that follows the extension
		}
		words[i] = uint32(t.integer(words[i]))
	}
	return words
}
