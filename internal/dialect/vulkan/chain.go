package vulkan

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// StructuredGEP selects a part of a variable by its type, and not by bytes.
const StructuredGEP ir.Intrinsic = "llvm.structured.gep"

// Chain adds an llvm.structured.gep into what base points to, which is an elem.
func Chain(b *ir.Builder, elem *ir.Type, base *ir.Value, indices ...*ir.Value) *ir.Value {
	plain := base.Type.Plain()
	callee := b.DeclareIntrinsic(StructuredGEP, b.FuncType(plain, []*ir.Type{plain}, true), plain)
	call := b.Call(callee, append([]*ir.Value{base}, indices...)...)
	call.Attrs = &ir.AttrList{Params: []ir.AttrSet{{{Kind: ir.AttrElementType, Type: elem}}}}
	call.Type = b.PointerTo(elem.Indexed(indices), plain.Space)
	return call
}

// ChainType returns the type that an llvm.structured.gep indexes, or nil if v is none or its indices do not fit.
func ChainType(v *ir.Value) *ir.Type {
	if v.Intrinsic() != StructuredGEP || len(v.CallArgs()) == 0 || !v.Args[1].Type.IsPointer() || !v.Type.IsPointer() {
		return nil
	}
	indices := v.CallArgs()[1:]
	stated := v.Attrs.OfParam(0).Get(ir.AttrElementType)
	if stated == nil || stated.Type.Indexed(indices) == nil ||
		slices.ContainsFunc(indices, func(i *ir.Value) bool { return !i.Type.IsInteger() }) {
		return nil
	}
	return stated.Type
}
