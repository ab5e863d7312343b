package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// UnusedFunctions spares a driver the capabilities that only dead code needs.
var UnusedFunctions = Pass{
	name:    "unused-functions",
	doc:     "remove the internal functions that nothing outside them can reach",
	enabled: func(env *target.Env) bool { return !env.Lossless },
	module:  removeUnusedFunctions,
}

func removeUnusedFunctions(c *Context) {
	if !slices.ContainsFunc(c.Funcs, isRemovable) {
		return
	}
	// The walk that serves all passes has listed the calls, and in most modules those lead to every function.
	if !c.hasUnreached(c.reachFromOutside(c.eachLocalCallee)) {
		return
	}
	reach := c.reachFromOutside((*ir.Func).EachUse)
	for md := range c.Nodes() { // metadata may give a function a mode or a decoration
		reach.Add(md.Value())
	}
	if c.hasUnreached(reach) {
		c.RemoveGlobals(func(g *ir.Global) bool { return !reach.Has(&g.Value) })
	}
}

// reachFromOutside returns the globals that stay whether they are used or not, and what they lead to.
func (c *Context) reachFromOutside(usesOf func(*ir.Func, func(*ir.Value))) *ir.Reach {
	reach := c.NewReach(usesOf)
	for g := range c.Globals() {
		_, isBuiltin := builtin.VariableOf(g) // it may need a capability too
		if !isBuiltin && !isRemovable(g.Func()) {
			reach.Add(&g.Value)
		}
	}
	return reach
}

func (c *Context) eachLocalCallee(f *ir.Func, note func(*ir.Value)) {
	for _, callee := range c.findingsOf(f).localCallees {
		note(callee)
	}
}

func (c *Context) hasUnreached(reach *ir.Reach) bool {
	return slices.ContainsFunc(c.Funcs, func(f *ir.Func) bool { return !reach.Has(&f.Value) })
}

// isRemovable reports whether f is a function that only this module can name. The host names an entry point,
// and may ask for the address of a function that is referenced indirectly.
func isRemovable(f *ir.Func) bool {
	if f == nil || !f.Linkage.IsLocal() || f.Comdat != nil || vulkan.IsEntry(f) {
		return false
	}
	_, isIndirect := f.Attrs.OfFunc().Lookup("referenced-indirectly")
	return !isIndirect && (f.CallConv() == ir.SPIRFunc || f.CallConv() == 0)
}
