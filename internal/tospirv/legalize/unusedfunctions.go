package legalize

import (
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// UnusedFunctions spares a driver the capabilities that only dead code needs.
var UnusedFunctions = Pass{
	name:   "unused-functions",
	doc:    "remove the internal functions that nothing outside them can reach",
	module: removeUnusedFunctions,
}

func removeUnusedFunctions(c *Context) {
	reached := make([]bool, c.NumConstants())
	var work []*ir.Value
	reach := func(values ...*ir.Value) {
		for _, v := range values {
			if v != nil && v.IsConstant() && !reached[v.ID] {
				reached[v.ID] = true
				work = append(work, v)
			}
		}
	}
	for g := range c.Globals() {
		if !isRemovable(g) {
			reach(&g.Value)
		}
	}
	for md := range c.Nodes() { // metadata may give a function a mode or a decoration
		reach(md.Value)
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		reach(v.Args...)
		if v.IsGlobal() {
			reach(v.Global().Init)
		}
		f := v.Func()
		if f == nil {
			continue
		}
		reach(f.Prefix, f.Prologue, f.Personality)
		for in := range f.Insts() {
			reach(in.Args...)
		}
	}
	c.RemoveGlobals(func(g *ir.Global) bool { return !reached[g.ID] })
}

// isRemovable reports whether g is a function that only this module can name. An entry point is named by the host.
func isRemovable(g *ir.Global) bool {
	f := g.Func()
	return f != nil && f.Linkage.IsLocal() && f.Comdat == nil && (f.CallConv == ir.SPIRFunc || f.CallConv == 0) &&
		!vulkan.IsEntry(f)
}
