package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// argument returns the id for operand i of a load or store, or for argument i of a call.
//
// SPV_INTEL_cache_controls decorates a pointer, but !spirv.DecorationCacheControlINTEL
// speaks of one access. Such an access gets a pointer of its own, at offset zero.
func (e *functionWriter) argument(in *ir.Value, i int) word {
	pointer := in.Args[i]
	if in.Op == ir.Call {
		pointer = in.Args[i+1]
	}
	id := e.id(pointer)
	if in.Meta() == nil || !pointer.Type.IsPointer() || !e.env.Allows(spvbin.ExtINTELCacheControls) {
		return id
	}
	own := id
	for _, node := range e.m.AttachedNamed(in, "spirv.DecorationCacheControlINTEL").Operands() {
		last := len(node.Operands()) - 1 // the decoration and its operands, then which operand it is for
		if last < 1 || e.literal(node.At(last)) != word(i) {
			continue
		}
		if own == id {
			own = e.zeroOffset(pointer)
		}
		decoration := e.literal(node.At(0))
		e.DecorateOnce(own, spvbin.Decoration(decoration),
			e.enumerantOperands(spvbin.KindDecoration, decoration, node.Ops[1:last]))
	}
	return own
}

func (e *functionWriter) zeroOffset(pointer *ir.Value) word {
	op, operands := e.accessChain(&ir.Value{Elem: pointer.Type.Elem, Args: []*ir.Value{pointer, e.m.Int32(0)}}, nil)
	return e.temporary(op, pointer.Type, operands...)
}
