package legalize

import (
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// define adds an internal function, and returns a builder at its start.
func (c *Context) define(name string, signature *ir.Type) builder {
	f := c.NewFunc(name, signature, 0)
	f.Linkage = ir.Internal
	f.SetCallConv(ir.SPIRFunc)
	f.Pos = c.Pos
	return c.startBody(f)
}

// startBody gives a declaration its entry block.
func (c *Context) startBody(f *ir.Func) builder {
	b := builder{ir.NewBuilder(f), c}
	b.Pos = f.Pos
	b.Start(f.NewBlock("entry"))
	return b
}

// atStart runs add with a builder at the start of f, after the allocas there.
func (c *Context) atStart(f *ir.Func, add func(builder)) {
	entry := f.Blocks[0].Insts
	first := entry[slices.IndexFunc(entry, func(in *ir.Value) bool { return in.Op != ir.Alloca })]
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if in == first {
			add(b)
		}
		return in
	})
	c.Rewrote(f)
}

// callAsDeclared adds a call with the attributes, such as byval, that say how the callee takes its arguments.
func (b builder) callAsDeclared(callee *ir.Func, args []*ir.Value) *ir.Value {
	call := b.Call(callee, args...)
	if callee.Attrs != nil {
		call.Attrs = &ir.AttrList{Ret: callee.Attrs.Ret, Params: callee.Attrs.Params}
	}
	return call
}

// ret returns a value, or nothing if it is nil or void.
func (b builder) ret(value *ir.Value) {
	if value == nil || value.Type.IsVoid() {
		b.Ret()
	} else {
		b.Ret(value)
	}
}

// withoutFuncAttrs returns the attributes of a function or a call, less some that speak of it as a whole.
func withoutFuncAttrs(list *ir.AttrList, kinds ...ir.AttrKind) *ir.AttrList {
	if !slices.ContainsFunc(kinds, list.OfFunc().Has) {
		return list
	}
	return &ir.AttrList{Fn: list.Fn.Without(kinds...), Ret: list.Ret, Params: list.Params}
}

// withAnyEffect takes back what the attributes of a function or a call promise of its effects on memory.
func withAnyEffect(list *ir.AttrList) *ir.AttrList {
	return withoutFuncAttrs(list, ir.AttrMemory, ir.AttrSpeculatable, ir.AttrNoSync)
}

// signature returns a word that tells this module from those it may be linked with, for names that must not clash.
func (c *Context) signature() string {
	if c.moduleSignature != "" {
		return c.moduleSignature
	}
	hash := fnv.New32a()
	for g := range c.Globals() {
		hash.Write([]byte(g.Name() + "\x00"))
	}
	c.moduleSignature = strconv.FormatUint(uint64(hash.Sum32()), 16)
	return c.moduleSignature
}
