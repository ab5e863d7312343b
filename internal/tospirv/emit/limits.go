package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// checkStruct is given a struct whose members have been written.
func (e *valueWriter) checkStruct(t *ir.Type) {
	const longestPlain = spvbin.MaxInstWords - 2 // a longer one needs SPV_INTEL_long_composites, which lifts the limit
	if len(t.Fields) <= longestPlain {
		e.CheckLimit(build.MostMembers, len(t.Fields))
	}
	deepest := 0
	for _, field := range t.Fields {
		for field.Kind == ir.ArrayKind {
			field = field.Elem
		}
		deepest = max(deepest, *ir.ByID(&e.nesting, field.ID))
	}
	*ir.ByID(&e.nesting, t.ID) = deepest + 1
	e.CheckLimit(build.MostNesting, deepest+1)
}

// checkOperandCount is given an instruction call's opcode and the number of its arguments.
func (e *functionWriter) checkOperandCount(op spvbin.Op, count int) {
	switch op {
	case spvbin.OpExtInst:
		e.CheckLimit(build.MostArguments, count)
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain, spvbin.OpCompositeExtract:
		e.CheckLimit(build.MostIndices, count-1)
	case spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain, spvbin.OpCompositeInsert:
		e.CheckLimit(build.MostIndices, count-2)
	}
}
