package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// runFirst has the module call setup before anything can see its variables. Most drivers run no Initializer
// kernel, so every way into the module calls it, and setup must do its work only once.
func (c *Context) runFirst(setup *ir.Func) {
	inSetup, isKnown := reachedFrom(setup)
	refs := c.findReferences()
	var entries []*ir.Func
	for _, f := range c.Funcs {
		isExported := !f.Linkage.IsLocal() && isKnown && !inSetup[f] && seesVariables(f)
		if f.IsDeclaration() || !f.CallConv().IsKernel() && !isExported {
			continue
		}
		if inSetup[f] {
			c.At(&f.Value)
			c.Refuse("move what it needs to a function that is no kernel",
				"a constructor calls the kernel @%s, which has to wait for it", f.Name())
		}
		entries = append(entries, f)
	}
	for _, f := range withCallers(slices.Clone(entries), refs) {
		f.Attrs = withAnyEffect(f.Attrs)
		for _, site := range refs.calls[f.ID] {
			site.call.Attrs = withAnyEffect(site.call.Attrs)
		}
	}
	for _, f := range entries {
		c.Within(f, func(f *ir.Func) { c.atStart(f, func(b builder) { b.Call(setup) }) })
	}
	c.protectExports(setup, inSetup)
}

// protectExports deals with the variables that another module could read before setup has run. A library leaves
// that to an Initializer kernel. A module with kernels does not, since some drivers fail on a module that has one.
func (c *Context) protectExports(setup *ir.Func, inSetup map[*ir.Func]bool) {
	exposed := c.exposedVariables(inSetup)
	if exposed == nil {
		return
	}
	isOwnKernel := func(f *ir.Func) bool { return f.CallConv().IsKernel() && !f.IsDeclaration() }
	if c.structors(constructorList) != nil {
		return // its kernels call setup, like all others
	}
	if !slices.ContainsFunc(c.Funcs, isOwnKernel) {
		c.addStructor(constructorList, setup.Name()+"."+c.signature(), setup)
		return
	}
	for _, g := range exposed {
		c.At(&g.Value)
		c.Warn("link the modules with llvm-link first, or give the variable internal linkage",
			"@%s gets its value when the first kernel starts, so it is not exported", g.Name())
		g.Linkage, g.Visibility, g.Comdat = ir.Internal, ir.DefaultVisibility, nil
	}
}

// exposedVariables returns the exported variables that some functions may write, or that lead to such a one.
func (c *Context) exposedVariables(funcs map[*ir.Func]bool) []*ir.Global {
	named := map[*ir.Value]bool{}
	var name func(v *ir.Value)
	name = func(v *ir.Value) {
		if v.IsConstant() && !named[v] {
			named[v] = true
			for _, part := range partsOf(v) {
				name(part)
			}
		}
	}
	for f := range funcs {
		for in := range f.Insts() {
			for _, arg := range in.Args {
				name(arg)
			}
		}
	}
	leads := map[*ir.Value]bool{}
	var leadsToWritten func(v *ir.Value) bool
	leadsToWritten = func(v *ir.Value) bool {
		_, asked := leads[v]
		if !asked {
			leads[v] = named[v] && v.Op == ir.GlobalVar && !v.Global().Constant
			leads[v] = leads[v] || slices.ContainsFunc(partsOf(v), leadsToWritten)
		}
		return leads[v]
	}
	var exposed []*ir.Global
	for _, g := range c.Vars {
		if g.Init != nil && !g.Linkage.IsLocal() && !isCompilerData(g) && leadsToWritten(&g.Value) {
			exposed = append(exposed, g)
		}
	}
	return exposed
}

// partsOf returns the operands of a constant, or the initializer of a variable.
func partsOf(v *ir.Value) []*ir.Value {
	if v.Op == ir.GlobalVar && v.Global().Init != nil {
		return []*ir.Value{v.Global().Init}
	}
	return v.Args
}

// seesVariables reports whether f's attributes let it touch memory that it was not given.
func seesVariables(f *ir.Func) bool {
	return f.Attrs.OfFunc().Memory().With(ir.ArgMem, 0).Anywhere() != 0
}

// reachedFrom returns the functions that a call of f may run, and whether those are all.
func reachedFrom(f *ir.Func) (reached map[*ir.Func]bool, isKnown bool) {
	reached, isKnown = map[*ir.Func]bool{f: true}, true
	for work := []*ir.Func{f}; len(work) > 0; work = work[1:] {
		for in := range work[0].Insts() {
			callee := directCallee(in)
			isKnown = isKnown && (callee != nil || in.Op != ir.Call)
			if callee != nil && !reached[callee] {
				reached[callee] = true
				work = append(work, callee)
			}
		}
	}
	return reached, isKnown
}

// addStructor adds a kernel that makes some calls to one of the lists that a driver runs.
func (c *Context) addStructor(list, name string, callees ...*ir.Func) {
	b := c.define(name, c.FuncType(c.Void, nil, false))
	b.Func.SetCallConv(ir.SPIRKernel)
	for _, callee := range callees {
		b.Call(callee)
	}
	b.Ret()
	c.setStructors(list, append(c.structors(list), structor{kernel.DefaultPriority, b.Func}))
}

// The lists of functions that run when a module is loaded and unloaded.
const (
	constructorList = "llvm.global_ctors"
	destructorList  = "llvm.global_dtors"
)

// structor is an entry of such a list.
type structor struct {
	priority uint64
	function *ir.Func
}

// structors returns the entries of a list, in the order written.
func (c *Context) structors(name string) []structor {
	list := c.Lookup(name)
	if list == nil || list.Init == nil {
		return nil
	}
	c.At(&list.Value)
	var entries []structor
	for _, entry := range list.Init.Args {
		if len(entry.Args) < 2 || isNullOrUndefined(entry.Args[1]) {
			continue
		}
		f := entry.Args[1].StripCasts().Func()
		if f == nil || len(f.Params) > 0 {
			c.Refuse("list functions that take no arguments", "@%s lists something that cannot be called", name)
		}
		entries = append(entries, structor{entry.Args[0].Bits(), f})
	}
	return entries
}

// setStructors replaces a list. An empty one is left out.
func (c *Context) setStructors(name string, entries []structor) {
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Name() == name })
	if len(entries) == 0 {
		return
	}
	pointer := c.Pointer(ir.PrivateSpace)
	entryType := c.Struct(false, c.I32, entries[0].function.Type.Plain(), pointer)
	list := c.NewGlobal(ir.GlobalVar, name, c.Array(entryType, uint64(len(entries))), 0)
	list.Linkage, list.Pos = ir.Appending, c.Pos
	list.Init = c.Aggregate(list.Elem, mapped(entries, func(s structor) *ir.Value {
		return c.Aggregate(entryType, []*ir.Value{c.Number(c.I32, s.priority), &s.function.Value, c.Zero(pointer)})
	}))
}
