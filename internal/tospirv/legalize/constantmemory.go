package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// SPIR-V's generic space leaves constant memory out, but C++ front ends cast to it all the same.
// A host passes the same buffers for constant memory as for global memory, so that can take its place.
var ConstantMemory = Pass{
	name:    "constant-memory",
	doc:     "move constant memory that is cast to another address space to global memory",
	enabled: emulatesForKernels,
	when:    &constantCast,
	module:  lowerConstantCasts,
}

var constantCast = trigger{
	ops:   []ir.Op{ir.AddrSpaceCast},
	wants: func(_ *Context, in *ir.Value) bool { return crossesConstantSpace(in) },
}

// crossesConstantSpace reports whether v casts a pointer other than null to or from constant memory.
func crossesConstantSpace(v *ir.Value) bool {
	if v.Op != ir.AddrSpaceCast || isNullOrUndefined(v.Args[0]) {
		return false
	}
	return v.Type.Scalar().Space == ir.ConstantSpace || v.Args[0].Type.Scalar().Space == ir.ConstantSpace
}

func lowerConstantCasts(c *Context) {
	if !c.castsConstantMemory() {
		return
	}
	c.moveCastVariables()
	if !c.castsConstantMemory() {
		return
	}
	// Some pointer may lead to any constant memory, so all of it moves. A sampler only looks like such a pointer.
	c.mapPointers(func(t *ir.Type) *ir.Type {
		_, isHandle := builtin.OpaqueOf(c.Module, t)
		if t.Space != ir.ConstantSpace || isHandle {
			return nil
		}
		return c.Pointer(ir.GlobalSpace)
	})
	c.Typed = false
	c.EachFunc(func(f *ir.Func) {
		c.expand(f, builder.withGenericPointers)
		c.Rewrote(f)
	})
	c.retypeMemoryIntrinsics()
	if PrintfStrings.Enabled(c.Env) {
		lowerPrintf(c)
		c.forEachWanted(&expressionOperand, func(f *ir.Func) { unfoldConstants(c, f) })
		c.Forget(nil)
	}
}

func (c *Context) castsConstantMemory() bool {
	seen := map[*ir.Value]bool{}
	var holdsCast func(*ir.Value) bool
	holdsCast = func(v *ir.Value) bool {
		if len(v.Args) == 0 || seen[v] {
			return false
		}
		seen[v] = true
		return crossesConstantSpace(v) || slices.ContainsFunc(v.Args, holdsCast)
	}
	inInitializer := func(g *ir.Global) bool { return g.Init != nil && !isCompilerData(g) && holdsCast(g.Init) }
	return slices.ContainsFunc(c.Funcs, c.firesIn(&constantCast)) || slices.ContainsFunc(c.Vars, inInitializer)
}

// moveCastVariables moves the internal variables whose own address is cast, if nothing else needs them where they are.
func (c *Context) moveCastVariables() {
	var all []*object
	byID := make([]*object, c.NumConstants())
	for _, g := range c.Vars {
		if g.Type.Space == ir.ConstantSpace && g.Linkage.IsLocal() {
			byID[g.ID] = &object{Value: &g.Value}
			all = append(all, byID[g.ID])
		}
	}
	c.pinInitializers(byID)
	c.EachFunc(func(f *ir.Func) { followObjects(f, nil, byID) })
	isCast := func(o *object) bool { return slices.ContainsFunc(o.adaptive, crossesConstantSpace) }
	isPrinted := func(o *object) bool { return o.printed }
	for _, g := range groupsOf(all) {
		if g.has(isCast) && !g.has(isPrinted) && g.fits(ir.GlobalSpace) {
			c.relocate(g, ir.GlobalSpace)
		}
	}
}

// retypeMemoryIntrinsics names each copy and fill for the address spaces that it now has.
func (c *Context) retypeMemoryIntrinsics() {
	for _, f := range slices.Clip(c.Funcs) {
		for in := range f.Insts() {
			if isBlockIntrinsic(in.Intrinsic()) {
				c.retypeCall(in)
			}
		}
	}
}
