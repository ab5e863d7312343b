package forward

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// structuredGEP translates llvm.structured.gep in a kernel.
func (e *emitter) structuredGEP(in *ir.Value) {
	stated := in.Attrs.OfParam(0).Get(ir.AttrElementType)
	if stated == nil || stated.Type.Indexed(in.CallArgs()[1:]) == nil {
		e.refuseInstruction(in, "give the pointer an elementtype that the indices fit", "selects nothing")
	}
	op, operands := spvbin.OpInBoundsAccessChain, e.args[:0]
	if e.untyped() {
		op, operands = spvbin.OpUntypedInBoundsAccessChainKHR, append(operands, e.typeID(stated.Type))
	}
	e.args = e.appendIDs(operands, in.CallArgs())
	e.result(in, op, e.args...)
}
