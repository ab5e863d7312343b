package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// The caller puts the variable arguments in a buffer and passes its address last, as LLVM's GPU back ends do.
// A va_list is a pointer to the next argument.
var Variadics = Pass{
	name:    "variadics",
	doc:     "pass variable arguments in a buffer",
	enabled: emulatesForKernels,
	when:    &variableArguments,
	module:  lowerVariadics,
}

var variableArguments = trigger{
	ops: []ir.Op{ir.Call, ir.VAArg},
	wants: func(_ *Context, in *ir.Value) bool {
		return in.Op == ir.VAArg || isVariadicCall(in) || isListIntrinsic(in.Intrinsic())
	},
	wantsSignature: func(_ *Context, f *ir.Func) bool { return f.Elem.Variadic && !f.IsDeclaration() },
}

// firstToReadInPlace is the first clang that reads a va_list itself, and so expects a struct in the buffer.
// An older one asks va_arg for a pointer to the struct.
const firstToReadInPlace = 23

// argumentBuffers is the convention of one module.
type argumentBuffers struct {
	*Context

	cursor  *ir.Type // the pointer in a va_list
	inPlace bool     // a byval argument is in the buffer itself, and not a pointer to it

	forAMDGPU bool // every argument is aligned to four bytes

	hasBuffer map[*ir.Func]bool
}

func lowerVariadics(c *Context) {
	var users []*ir.Func
	c.forEachWanted(&variableArguments, func(f *ir.Func) { users = append(users, f) })
	if users == nil {
		return
	}
	a := &argumentBuffers{Context: c, cursor: c.Pointer(ir.PrivateSpace), hasBuffer: map[*ir.Func]bool{}}
	a.forAMDGPU = slices.ContainsFunc(c.Named, func(n *ir.NamedMetadata) bool { return n.Name == fromAMDGPU })
	a.findConvention(users)
	refs := c.findReferences()
	for _, f := range c.Funcs {
		isUsed := !f.IsDeclaration() || refs.calls[f.ID] != nil || refs.asValue[f.ID]
		if f.Elem.Variadic && isUsed && !isInstruction(f) && !f.CallConv().IsKernel() {
			f.Elem = c.FuncType(f.Result(), f.Elem.Fields, false)
			f.Attrs = withAnyEffect(f.Attrs)
			f.AddParam(c.Pointer(ir.PrivateSpace)).SetName("varargs")
			a.hasBuffer[f] = true
		}
	}
	for _, f := range users {
		c.Within(f, a.rewrite)
	}
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && isListIntrinsic(g.Func().Intrinsic) })
}

func isListIntrinsic(i ir.Intrinsic) bool {
	return i == "llvm.va_start" || i == "llvm.va_copy" || i == "llvm.va_end"
}

// isVariadicCall reports whether in passes variable arguments to a function that stays one.
func isVariadicCall(in *ir.Value) bool {
	callee := directCallee(in)
	return in.Op == ir.Call && in.Elem.Variadic && in.Args[0].Op != ir.InlineAsm &&
		(callee == nil || !isInstruction(callee))
}

// findConvention learns from the code that reads the arguments how it expects them.
func (a *argumentBuffers) findConvention(users []*ir.Func) {
	starts, asksForArguments := false, false
	for _, f := range users {
		for in := range f.Insts() {
			asksForArguments = asksForArguments || in.Op == ir.VAArg
			if in.Intrinsic() != "llvm.va_start" {
				continue
			}
			starts = true
			list := in.Args[1].StripCasts()
			holder := in.Args[1].Type
			if list.Op == ir.Alloca && list.Elem.IsPointer() {
				holder = list.Elem
			}
			if holder.Space == ir.GenericSpace {
				a.cursor = a.Pointer(ir.GenericSpace)
			}
		}
	}
	a.inPlace = (a.Release >= firstToReadInPlace || starts || a.forAMDGPU) && !asksForArguments
}

// slotAlign returns the alignment in the buffer of an argument of type t.
func (a *argumentBuffers) slotAlign(t *ir.Type) ir.Align {
	if a.forAMDGPU {
		return ir.AlignOf(4)
	}
	return a.Layout().Align(t)
}

func (a *argumentBuffers) rewrite(f *ir.Func) {
	cursorAlign := a.Layout().Align(a.cursor)
	a.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch {
		case in.Op == ir.VAArg:
			return a.nextArgument(b, in.Args[0], in.Type)
		case in.Intrinsic() == "llvm.va_start":
			b.Store(b.Cast(ir.AddrSpaceCast, a.ownBuffer(f), a.cursor), in.Args[1], cursorAlign)
		case in.Intrinsic() == "llvm.va_copy":
			b.Store(b.Load(a.cursor, in.Args[2], cursorAlign), in.Args[1], cursorAlign)
		case in.Intrinsic() == "llvm.va_end":
		case isVariadicCall(in):
			return a.callWithBuffer(b, in)
		default:
			return in
		}
		return nil
	})
	a.Rewrote(f)
}

// ownBuffer returns the parameter that holds f's variable arguments.
func (a *argumentBuffers) ownBuffer(f *ir.Func) *ir.Value {
	if !a.hasBuffer[f] {
		a.Refuse("give the function variable arguments, and do not make it a kernel",
			"@%s has no variable arguments to read", f.Name())
	}
	return f.Params[len(f.Params)-1]
}

func (a *argumentBuffers) nextArgument(b builder, list *ir.Value, t *ir.Type) *ir.Value {
	cursorAlign, align := a.Layout().Align(a.cursor), a.slotAlign(t)
	cursor := b.Load(a.cursor, list, cursorAlign)
	address := b.addressOf(cursor)
	padding := b.and(b.neg(address), b.Number(address.Type, align.Bytes()-1))
	slot := b.GEP(0, b.I8, cursor, padding)
	b.Store(b.offset(slot, a.Layout().Size(t)), list, cursorAlign)
	return b.Load(t, slot, align)
}

func (a *argumentBuffers) callWithBuffer(b builder, in *ir.Value) *ir.Value {
	fixed := len(in.Elem.Fields)
	var buffer *ir.Value
	if in.Flags.Has(ir.MustTail) { // a thunk passes its own on
		buffer = a.ownBuffer(b.Func)
	} else {
		buffer = a.fillBuffer(b, in, fixed)
	}
	call := b.Inst(ir.Call, in.Type, slices.Concat(in.Args[:1+fixed], []*ir.Value{buffer})...)
	call.Elem = b.FuncType(in.Type, append(slices.Clip(in.Elem.Fields), buffer.Type.Plain()), false)
	call.SetCallConv(in.CallConv())
	call.Attrs = withAnyEffect(in.Attrs).Clone(fixed)
	call.Attrs.Params = call.Attrs.Params[:fixed]
	return call
}

// fillBuffer stores a call's arguments, from the one at index first on, in a new buffer.
func (a *argumentBuffers) fillBuffer(b builder, call *ir.Value, first int) *ir.Value {
	buffer := b.Alloca(b.I8, ir.AlignOf(8))
	buffer.Type = b.Pointer(ir.PrivateSpace)
	size := uint64(0)
	for i := first; i < len(call.CallArgs()); i++ {
		value, attrs := call.CallArgs()[i], call.Attrs.OfParam(i)
		byVal := cmp.Or(attrs.Get(ir.AttrByVal), attrs.Get(ir.AttrByRef))
		if byVal != nil {
			value = b.Load(byVal.Type, value, cmp.Or(attrs.Align(), ir.AlignOf(1)))
		}
		if byVal != nil && !a.inPlace {
			copied := b.Alloca(byVal.Type, max(attrs.Align(), a.Layout().Align(byVal.Type)))
			b.Store(value, copied, copied.Align)
			value = b.Cast(ir.AddrSpaceCast, copied, b.PointerTo(copied.Type.Elem, call.CallArgs()[i].Type.Space))
		}
		align := a.slotAlign(value.Type)
		size += -size & (align.Bytes() - 1)
		b.Store(value, b.offset(buffer, size), align)
		size += a.Layout().Size(value.Type)
		buffer.Align = max(buffer.Align, align)
	}
	buffer.Elem = b.Array(b.I8, max(size, 1))
	return buffer
}
