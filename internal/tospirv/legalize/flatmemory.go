package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// C, compiled for a SPIR target, has one address space for variables of every kind, as AMDGPU has in its flat one.
// Only a generic pointer can point to them all.

// flattenPrivateSpace makes every pointer in address space 0 generic, so that its variables can go to global memory.
// Where it cannot, it leaves them for the emitter to refuse.
func (c *Context) flattenPrivateSpace() {
	if c.Env.NoLegalize || c.Env.Allows(spvbin.ExtINTELFunctionPointers) ||
		slices.ContainsFunc(c.Funcs, needsPrivatePointers) {
		return
	}
	signatures := mapped(c.Funcs, func(f *ir.Func) *ir.Type { return f.Elem })
	c.Typed = false
	c.mapPointers(func(t *ir.Type) *ir.Type {
		return c.Pointer(pick(t.Space == ir.PrivateSpace, ir.GenericSpace, t.Space))
	})
	c.placeGenericGlobals()
	c.EachFunc(c.flattenFunc)
	c.copyArguments(c.genericByVal)
	for i, f := range c.Funcs[:len(signatures)] {
		_, isBuiltin := spvop.Resolve(f)
		if !ir.Same(f.Elem, signatures[i]) && !f.Linkage.IsLocal() && !isBuiltin && f.Intrinsic == "" {
			c.At(&f.Value)
			c.Warn("give the variables an address space, or link the modules before translating",
				"pointers to variables in address space 0 had to become generic, and other modules must agree on that for @%s", f.Name())
		}
	}
}

// needsPrivatePointers reports whether f calls a builtin that can only give a private pointer.
func needsPrivatePointers(f *ir.Func) bool {
	return f.HasInst(func(in *ir.Value) bool {
		_, isBuiltin := spvop.Resolve(in.Callee())
		return isBuiltin && in.Type.IsPointer() && in.Type.Space == ir.PrivateSpace
	})
}

// placeGenericGlobals follows a mapping of pointers to generic ones, since no variable or function is in that space.
func (c *Context) placeGenericGlobals() {
	c.replaceConstants(func(v *ir.Value) *ir.Value {
		if v.Op == ir.GlobalVar && v.Type.Space == ir.GenericSpace {
			return c.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: v.Type, Args: []*ir.Value{v}})
		}
		return v
	})
	for g := range c.Globals() {
		if g.Op == ir.Function {
			g.Type = c.Pointer(ir.PrivateSpace)
		} else if g.Op == ir.GlobalVar && g.Type.Space == ir.GenericSpace {
			g.Type = c.Pointer(ir.GlobalSpace)
		}
	}
}

// withGenericPointers is the same for an instruction: an alloca stays private, and a cast may have nothing left to do.
func (b builder) withGenericPointers(in *ir.Value) *ir.Value {
	switch {
	case in.Op == ir.Alloca && in.Type.Space != ir.PrivateSpace:
		own := b.Append(b.Func.Clone(in))
		own.Type = b.Pointer(ir.PrivateSpace)
		return b.Cast(ir.AddrSpaceCast, own, in.Type)
	case (in.Op == ir.AddrSpaceCast || in.Op == ir.BitCast) && in.Type == in.Args[0].Type:
		return in.Args[0]
	case in.Intrinsic().IsLifetime():
		marked := len(in.CallArgs())
		in.Args[marked] = in.Args[marked].StripCasts()
		b.c.retypeCall(in)
	}
	return in
}

func (c *Context) flattenFunc(f *ir.Func) {
	c.expand(f, builder.withGenericPointers)
	unfoldConstants(c, f)
	c.Rewrote(f)
}

// genericByVal returns the byval arguments that are generic. SPIR-V wants them private.
func (c *Context) genericByVal(f *ir.Func) (copied []copiedArgument) {
	for i, t := range f.Elem.Fields {
		byVal := f.Attrs.OfParam(i).Get(ir.AttrByVal)
		if byVal != nil && t.Space == ir.GenericSpace {
			copied = append(copied,
				copiedArgument{i, byVal.Type, cmp.Or(f.Attrs.OfParam(i).Align(), c.Layout().Align(byVal.Type)), true})
		}
	}
	return copied
}
