package emit

import (
	"math/bits"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// operandReader hands out a builtin call's arguments as the operands that the grammar asks for.
type operandReader struct {
	*functionWriter
	call  *ir.Value
	op    spvop.Op
	rest  []*ir.Value
	words []word

	hasAccess bool // a MemoryAccess mask has been read
}

func (r *operandReader) read(operands []spvbin.Operand) {
	for _, operand := range operands {
		switch {
		case operand.Kind == spvbin.KindIDResultType || operand.Kind == spvbin.KindIDResult:
		case operand.Count == spvbin.Many:
			for len(r.rest) > 0 {
				r.readOne(operand.Kind)
			}
		case len(r.rest) > 0:
			r.readOne(operand.Kind)
		case operand.Count == spvbin.One:
			r.misused(r.call, r.op, "has too few operands")
		}
	}
}

func (r *operandReader) readOne(kind spvbin.Kind) {
	arg, index := r.rest[0], len(r.call.CallArgs())-len(r.rest)
	r.rest = r.rest[1:]
	category := kind.Category()
	if kind == spvbin.KindIDScope || kind == spvbin.KindIDMemorySemantics {
		r.checkSynchronization(kind, arg, index)
	}
	if category == spvbin.CategoryID {
		f := arg.StripCasts().Func()
		if f != nil && spvop.TakesFunction(r.op.Opcode) {
			r.words = append(r.words, r.functionID(f))
		} else if r.followsUnknownOrder(index) {
			r.words = append(r.words, r.temporary(spvbin.OpCopyObject, arg.Type, r.id(arg)))
		} else {
			r.words = append(r.words, r.argument(r.call, index))
		}
		return
	}
	if arg.Op != ir.ConstInt && (arg.Op != ir.ConstFloat || category != spvbin.CategoryLiteral) ||
		category == spvbin.CategoryComposite || kind == spvbin.KindLiteralString {
		r.misused(r.call, r.op, "needs a constant for its "+kind.String()+" operand")
	}
	value := word(arg.Bits())
	if kind == spvbin.KindGroupOperation && spvbin.GroupOperation(value) == spvbin.GroupOperationClusteredReduce &&
		(r.op.Opcode < spvbin.OpGroupNonUniformIAdd || r.op.Opcode > spvbin.OpGroupNonUniformLogicalXor) {
		r.misused(r.call, r.op, "cannot reduce clusters")
	}
	if kind == spvbin.KindMemoryAccess {
		value = word(r.access(spvbin.MemoryAccess(value)))
	}
	r.words = append(r.words, value)
	if category != spvbin.CategoryLiteral {
		r.NeedEnum(kind, value)
		for enumerant := range kind.Enumerants(value) {
			r.read(enumerant.Operands)
		}
	}
}

// followsUnknownOrder reports whether an operand is a constant order on failure, where that on success is not one.
// Validators take an unknown order for the weakest, and so need both or neither to be constants.
func (r *operandReader) followsUnknownOrder(index int) bool {
	args := r.call.CallArgs()
	return r.isOnFailure(index) && args[index].Op == ir.ConstInt && !args[index].IsZero() &&
		args[index-1].Op != ir.ConstInt
}

func (r *operandReader) isOnFailure(index int) bool {
	const onFailure = 3
	code := r.op.Opcode
	return index == onFailure && (code == spvbin.OpAtomicCompareExchange || code == spvbin.OpAtomicCompareExchangeWeak)
}

// access checks a mask whose own operands come next. It leaves out an alignment of zero, which claims nothing.
func (r *operandReader) access(mask spvbin.MemoryAccess) spvbin.MemoryAccess {
	switch {
	case mask&spvbin.MemoryAccessAligned == 0 || len(r.rest) == 0:
	case r.rest[0].IsZero():
		mask, r.rest = mask&^spvbin.MemoryAccessAligned, r.rest[1:]
	case bits.OnesCount64(r.rest[0].Bits()) != 1:
		r.misused(r.call, r.op, "needs an alignment that is a power of two")
	}
	if r.hasAccess {
		r.NeedVersion(spvbin.Version14, r.op.String()+" with a mask for each pointer")
	}
	r.hasAccess = true
	return mask
}

// checkSynchronization checks a scope or memory semantics, which is operand index.
func (r *operandReader) checkSynchronization(kind spvbin.Kind, arg *ir.Value, index int) {
	problem := ""
	value, known := arg.Uint()
	switch {
	case !arg.Type.IsInt(32):
		problem = "needs an i32 for each scope and memory semantics"
	case !known && r.env.API == target.Vulkan:
		problem = "needs a constant for each scope and memory semantics in a shader"
	case known && kind == spvbin.KindIDScope:
		problem = r.scopeProblem(spvbin.Scope(value), index)
	case known:
		problem = r.orderProblem(spvbin.MemorySemantics(value), index)
	}
	if problem != "" {
		r.misused(r.call, r.op, problem)
	}
}

func (r *operandReader) scopeProblem(scope spvbin.Scope, index int) string {
	switch code := r.op.Opcode; {
	case spvbin.KindScope.Enumerant(word(scope)) == nil:
		return "has a scope that SPIR-V lacks"
	case scope == spvbin.ScopeSubgroup:
	case code >= spvbin.OpGroupNonUniformElect && code <= spvbin.OpGroupNonUniformQuadSwap:
		return "needs the Subgroup scope"
	case code == spvbin.OpGroupNonUniformRotateKHR && (r.env.API == target.Vulkan || scope != spvbin.ScopeWorkgroup):
		return "needs the Subgroup scope, or in a kernel the Workgroup scope"
	case code == spvbin.OpReadClockKHR && scope != spvbin.ScopeDevice &&
		(r.env.API == target.Vulkan || scope != spvbin.ScopeWorkgroup):
		return "has a scope that no clock has"
	case code == spvbin.OpControlBarrier && index == 0 && r.env.API == target.Vulkan && scope != spvbin.ScopeWorkgroup:
		return "can only wait for a workgroup or a subgroup"
	}
	return ""
}

func (r *operandReader) orderProblem(semantics spvbin.MemorySemantics, index int) string {
	const (
		acquire, release = spvbin.MemorySemanticsAcquire, spvbin.MemorySemanticsRelease
		both, sequential = spvbin.MemorySemanticsAcquireRelease, spvbin.MemorySemanticsSequentiallyConsistent
	)
	code, order := r.op.Opcode, semantics&(acquire|release|both|sequential)
	fails := r.isOnFailure(index)
	switch {
	case order&(order-1) != 0:
		return "has more than one memory order"
	case order&(release|both) != 0 && (code == spvbin.OpAtomicLoad || fails):
		return "cannot release where it only reads"
	case order&(acquire|both) != 0 && (code == spvbin.OpAtomicStore || code == spvbin.OpAtomicFlagClear):
		return "cannot acquire, since it only writes"
	case fails && order != 0:
		success, known := r.call.CallArgs()[index-1].Uint()
		if known && spvbin.MemorySemantics(success)&(order|sequential) == 0 &&
			(order == sequential || spvbin.MemorySemantics(success)&both == 0) {
			return "cannot have a stronger memory order on failure than on success"
		}
	}
	return ""
}
