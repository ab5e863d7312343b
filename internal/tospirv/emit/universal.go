package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// universalLimit is a size that the SPIR-V specification has every consumer take. A module past one is not valid.
type universalLimit struct {
	what string
	most int
}

var (
	mostParameters = universalLimit{"parameters of a function", 255}
	mostArguments  = universalLimit{"operands of an extended instruction", 255}
	mostMembers    = universalLimit{"members of a struct", 16383}
	mostNesting    = universalLimit{"levels of nested structs", 255}
	mostCases      = universalLimit{"cases of a switch", 16383}
	mostIndices    = universalLimit{"indices into an aggregate", 255}
	mostGlobals    = universalLimit{"global variables", 65535}
	mostLocals     = universalLimit{"local variables", 524287}
	mostCharacters = universalLimit{"characters of a name", 65535}
)

const mostIDs = 4194303

func (e *emitter) checkLimit(limit universalLimit, count int) {
	if count > limit.most {
		e.refusePast(limit, count)
	}
}

func (e *emitter) refusePast(limit universalLimit, count int) {
	diag.Bail(diag.Errorf(e.pos, diag.TooLarge, "SPIR-V promises only %d %s, and this needs %d", limit.most, limit.what, count).
		Hint("split it into smaller parts"))
}

// checkStruct is given a struct whose members have been written.
func (e *emitter) checkStruct(t *ir.Type) {
	const longestPlain = spvbin.MaxInstWords - 2 // a longer one needs SPV_INTEL_long_composites, which lifts the limit
	if len(t.Fields) <= longestPlain {
		e.checkLimit(mostMembers, len(t.Fields))
	}
	deepest := 0
	for _, field := range t.Fields {
		for field.Kind == ir.ArrayKind {
			field = field.Elem
		}
		deepest = max(deepest, *ir.ByID(&e.nesting, field.ID))
	}
	*ir.ByID(&e.nesting, t.ID) = deepest + 1
	e.checkLimit(mostNesting, deepest+1)
}

// checkOperandCount is given an instruction call's opcode and the number of its arguments.
func (e *emitter) checkOperandCount(op spvbin.Op, count int) {
	switch op {
	case spvbin.OpExtInst:
		e.checkLimit(mostArguments, count)
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain, spvbin.OpCompositeExtract:
		e.checkLimit(mostIndices, count-1)
	case spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain, spvbin.OpCompositeInsert:
		e.checkLimit(mostIndices, count-2)
	default:
	}
}
