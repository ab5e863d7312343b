package pointee

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// linkKernel makes a kernel that links modules take pointers to i8, since a caller's declaration tells nothing more.
// The body gets its inferred types back by casts, and each such parameter keeps that pointee in Elem for the entry point.
func (p *pass) linkKernel(f *ir.Func) {
	if f.CallConv() != ir.SPIRKernel || !f.IsDeclaration() && !linkage.IsCallableKernel(f) {
		return
	}
	var casts []*ir.Value
	for i, old := range f.Params {
		t := old.Type
		if !t.IsPointer() || t.Elem == p.m.I8 || isHandleStruct(t.Elem) || statedPointee(f.Attrs.OfParam(i)) != nil {
			continue
		}
		param := f.NewValue(ir.Param, p.withPointee(t, p.m.I8))
		param.SetBits(old.Bits())
		param.SetName(old.Name())
		param.Pos, param.Elem = old.Pos, t.Elem
		f.Params[i] = param
		*old = ir.Value{Op: ir.BitCast, ID: old.ID, Type: t, Args: []*ir.Value{param}}
		casts = append(casts, old)
	}
	f.Elem = p.signatureOf(f.Result(), f.Params, f.Elem.Variadic)
	f.Type = p.withPointee(f.Type, f.Elem)
	if !f.IsDeclaration() {
		f.Blocks[0].Insts = slices.Concat(casts, f.Blocks[0].Insts)
	}
}
