package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// structuredGEP translates llvm.structured.gep in a kernel.
func (e *functionWriter) structuredGEP(in *ir.Value) {
	stated := in.Attrs.OfParam(0).Get(ir.AttrElementType)
	if stated == nil || stated.Type.Indexed(in.CallArgs()[1:]) == nil {
		e.refuseInstruction(in, "give the pointer an elementtype that the indices fit", "selects nothing")
	}
	base := in.Args[1].Type
	if !e.isUntyped(base) && !e.isUntyped(in.Type) {
		e.args = e.appendIDs(e.args[:0], in.CallArgs())
		e.result(in, spvbin.OpInBoundsAccessChain, e.args...)
		return
	}
	operands := e.appendIDs([]word{e.typeID(stated.Type)}, in.CallArgs())
	if e.isUntyped(in.Type) {
		e.result(in, spvbin.OpUntypedInBoundsAccessChainKHR, operands...)
		return
	}
	typeID, chain := e.untypedPointerType(e.storageClass(base.Space)), e.NewID()
	e.Define(&e.Code, spvbin.OpUntypedInBoundsAccessChainKHR, typeID, chain, operands)
	e.result(in, spvbin.OpBitcast, chain)
}
