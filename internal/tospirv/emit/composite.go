package emit

import (
	"math"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// undefinedLane is the component of OpVectorShuffle that selects nothing.
const undefinedLane = math.MaxUint32

func (e *valueWriter) compositeOperation(v *ir.Value, operands []word) (spvbin.Op, []word) {
	switch args := v.Args; {
	case v.Op == ir.ShuffleVector:
		operands = e.appendIDs(operands, args[:2])
		for i := range v.Type.Len {
			lane, ok := e.m.Member(args[2], i).Uint()
			if !ok {
				lane = undefinedLane
			}
			operands = append(operands, word(lane))
		}
		return spvbin.OpVectorShuffle, operands
	case v.Op == ir.ExtractElement && args[1].Op != ir.ConstInt:
		return spvbin.OpVectorExtractDynamic, e.appendIDs(operands, args)
	case v.Op == ir.InsertElement && args[2].Op != ir.ConstInt:
		return spvbin.OpVectorInsertDynamic, e.appendIDs(operands, args)
	case v.Op == ir.ExtractElement || v.Op == ir.ExtractValue:
		return spvbin.OpCompositeExtract, e.appendIndices(append(operands, e.id(args[0])), args[1:])
	default:
		return spvbin.OpCompositeInsert, e.appendIndices(append(operands, e.id(args[1]), e.id(args[0])), args[2:])
	}
}

func (e *valueWriter) appendIndices(operands []word, indices []*ir.Value) []word {
	e.CheckLimit(build.MostIndices, len(indices))
	for _, index := range indices {
		operands = append(operands, word(index.Bits()))
	}
	return operands
}
