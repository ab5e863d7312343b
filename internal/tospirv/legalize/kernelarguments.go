package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// The host sets an argument's bytes. A byval pointer takes them as they are, whatever their type.
var KernelArguments = Pass{
	name:    "kernel-arguments",
	doc:     "pass a kernel's byref arguments, and those of types that SPIR-V lacks, byval",
	enabled: forKernels,
	module:  func(c *Context) { c.copyArguments(c.copiedByHost) },
}

// copiedArgument is an argument that becomes byval.
type copiedArgument struct {
	index int
	t     *ir.Type
	align ir.Align
	byRef bool // it was a pointer already
}

// copyArguments makes the chosen arguments of each function private and byval, in its calls too.
func (c *Context) copyArguments(choose func(*ir.Func) []copiedArgument) {
	var byCallee [][]copiedArgument
	for _, f := range c.Funcs {
		copied := choose(f)
		if copied != nil {
			*ir.ByID(&byCallee, f.ID) = copied
			c.Within(f, func(f *ir.Func) { c.receiveCopies(f, copied) })
		}
	}
	if byCallee == nil {
		return
	}
	c.EachFunc(func(f *ir.Func) {
		c.expand(f, func(b builder, in *ir.Value) *ir.Value {
			callee := in.Callee()
			if callee != nil && *ir.ByID(&byCallee, callee.ID) != nil && len(in.CallArgs()) == len(callee.Params) {
				b.passCopies(in, byCallee[callee.ID])
				c.Rewrote(f)
			}
			return in
		})
	})
}

func (c *Context) copiedByHost(f *ir.Func) (copied []copiedArgument) {
	if !f.CallConv().IsKernel() {
		return nil
	}
	for i, t := range f.Elem.Fields {
		attrs := f.Attrs.OfParam(i)
		byRef := attrs.Get(ir.AttrByRef)
		switch {
		case byRef != nil:
			copied = append(copied,
				copiedArgument{i, byRef.Type, cmp.Or(attrs.Align(), c.Layout().Align(byRef.Type)), true})
		case c.isOdd(t) && (!t.IsInteger() || t.Bits > 64): // a narrow integer grows to the size that it has in memory
			copied = append(copied, copiedArgument{i, c.Struct(false, t), c.Layout().Align(t), false})
		}
	}
	return copied
}

// withCopies returns a kernel's type and attributes, or those of a call to it, with these arguments byval.
func (c *Context) withCopies(signature *ir.Type, list *ir.AttrList, copied []copiedArgument) (*ir.Type, *ir.AttrList) {
	params := slices.Clone(signature.Fields)
	list = list.Clone(len(params))
	for _, arg := range copied {
		params[arg.index] = c.Pointer(ir.PrivateSpace)
		list.Params[arg.index] = ir.AttrSet{}.With(ir.Attr{Kind: ir.AttrByVal, Type: arg.t}).
			With(ir.Attr{Kind: ir.AttrAlign, Int: arg.align.Bytes()})
	}
	return c.FuncType(signature.Elem, params, signature.Variadic), list
}

func (c *Context) receiveCopies(f *ir.Func, copied []copiedArgument) {
	f.Elem, f.Attrs = c.withCopies(f.Elem, f.Attrs, copied)
	var byRef []*object
	var prologue []*ir.Value
	var replaced ir.Replacements
	for _, arg := range copied {
		switch old := f.Params[arg.index]; {
		case !arg.byRef || old.Type.Space == ir.GenericSpace:
			in := f.NewValue(pick(arg.byRef, ir.AddrSpaceCast, ir.Load), old.Type, replaceParam(f, old))
			in.Align, in.Pos, prologue = pick(arg.byRef, 0, arg.align), f.Pos, append(prologue, in)
			replaced.Set(old, in)
		case old.Type.Space != ir.PrivateSpace:
			byRef = append(byRef, &object{Value: old})
		}
	}
	if !f.IsDeclaration() {
		f.Blocks[0].Insts = append(prologue, f.Blocks[0].Insts...)
	}
	f.Replace(&replaced)
	followObjects(f, byRef, nil)
	if !group(byRef).fits(ir.PrivateSpace) {
		c.Refuse("copy the argument to a local variable first",
			"SPIR-V has a kernel's byref argument in private memory, but a use needs it where it was")
	}
	c.relocate(byRef, ir.PrivateSpace)
	c.Rewrote(f)
}

// replaceParam gives f a new parameter in place of old, of the type that f's own now says.
func replaceParam(f *ir.Func, old *ir.Value) *ir.Value {
	param := f.NewValue(ir.Param, f.Elem.Fields[old.Bits()])
	param.SetBits(old.Bits())
	param.SetName(old.Name())
	param.Pos, f.Params[old.Bits()] = old.Pos, param
	return param
}

func (b builder) passCopies(call *ir.Value, copied []copiedArgument) {
	call.Elem, call.Attrs = b.c.withCopies(call.Elem, call.Attrs, copied)
	for _, arg := range copied {
		value, slot := call.CallArgs()[arg.index], b.Alloca(arg.t, arg.align)
		call.CallArgs()[arg.index] = slot
		if arg.byRef && value.Type.IsPointer() {
			value = b.Load(arg.t, value, arg.align)
		}
		b.Store(value, slot, arg.align)
	}
}
