package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var Constructors = Pass{
	name: "constructors",
	doc:  "evaluate global constructors, or run them once before the first kernel",
	module: func(c *Context) {
		if !c.Env.Structors {
			c.checkShaderStructors()
			return
		}
		c.lowerConstructors()
		c.orderDestructors()
	},
}

// byPriority sorts a list into the order in which constructors run.
func byPriority(entries []structor) []structor {
	slices.SortStableFunc(entries, func(a, b structor) int { return cmp.Compare(a.priority, b.priority) })
	return entries
}

// needsNoOrdering reports whether a driver can run a list as it is: it holds kernels that may run in any order.
func needsNoOrdering(entries []structor) bool {
	return !slices.ContainsFunc(entries, func(s structor) bool {
		return !s.function.CallConv().IsKernel() || s.function.IsDeclaration() || s.priority != entries[0].priority
	})
}

// staysVariable reports whether a list can reach the driver as it is, as a table of pointers to functions.
func (c *Context) staysVariable(list string) bool {
	return c.Lookup(list).Type.Space != ir.PrivateSpace && c.Env.Allows(spvbin.ExtINTELFunctionPointers)
}

func (c *Context) lowerConstructors() {
	waiting := byPriority(c.structors(constructorList))
	if waiting == nil || c.Env.NoLegalize && (needsNoOrdering(waiting) || c.staysVariable(constructorList)) {
		return
	}
	c.hollowKernels(waiting)
	evaluated := map[*ir.Global]bool{}
	for len(waiting) > 0 && c.evaluate(waiting[0].function) {
		evaluated[&waiting[0].function.Global] = true
		waiting = waiting[1:]
	}
	c.setStructors(constructorList, nil)
	c.removeUnused(evaluated)
	if len(waiting) == 0 {
		return
	}
	c.runFirst(c.defineOnce(waiting))
}

// hollowKernels moves the body of each kernel in a list to a function, which takes its place there.
// The empty kernel stays, since a host may start it by name.
func (c *Context) hollowKernels(entries []structor) {
	refs := c.findReferences()
	bodies := map[*ir.Func]*ir.Func{}
	for i, s := range entries {
		kernel := s.function
		if !kernel.CallConv().IsKernel() || kernel.IsDeclaration() {
			continue
		}
		if bodies[kernel] == nil {
			body := kernel.MoveBody(kernel.Name() + ".body")
			body.SetCallConv(ir.SPIRFunc)
			for _, site := range refs.calls[kernel.ID] {
				site.call.Args[0] = &body.Value
				site.call.SetCallConv(body.CallConv())
			}
			c.startBody(kernel).Ret()
			c.Rewrote(kernel)
			bodies[kernel] = body
		}
		entries[i].function = bodies[kernel]
	}
}

// The states of a module whose constructors run on the device.
const (
	notConstructed = iota
	beingConstructed
	constructed
)

// defineOnce adds the function that runs the constructors in the first work-item to call it, while others wait.
// The first does its work inside the loop in which they wait, since work-items in lockstep leave a loop together.
func (c *Context) defineOnce(entries []structor) *ir.Func {
	state := c.NewGlobal(ir.GlobalVar, "llspv.constructed", c.I32, ir.GlobalSpace)
	state.Init, state.Linkage, state.Align, state.Pos = c.Int32(notConstructed), ir.Internal, flagAlign, c.Pos
	device, _ := c.Scope("device")
	b := c.define("llspv.construct", c.FuncType(c.Void, nil, false))
	isPending := func() *ir.Value {
		now := b.Load(b.I32, &state.Value, flagAlign)
		now.SetOrder(ir.OrderAcquire)
		now.SetScope(device)
		return b.cmp(ir.NE, now, b.Int32(constructed))
	}
	construct := func() *ir.Value {
		for _, s := range entries {
			b.Call(s.function)
		}
		done := b.Store(b.Int32(constructed), &state.Value, flagAlign)
		done.SetOrder(ir.OrderRelease)
		done.SetScope(device)
		return nil
	}
	turn := func([]*ir.Value) ([]*ir.Value, *ir.Value) {
		claim := b.Inst(ir.CmpXchg, b.Struct(false, b.I32, b.I1), &state.Value, b.Int32(notConstructed),
			b.Int32(beingConstructed))
		claim.Align = flagAlign
		claim.SetOrder(ir.OrderMonotonic)
		claim.SetFailOrder(ir.OrderMonotonic)
		claim.SetScope(device)
		b.branch(b.Extract(claim, 1), construct, nil)
		return nil, isPending()
	}
	b.branch(isPending(), func() *ir.Value {
		b.loop(nil, turn)
		return nil
	}, nil)
	b.Ret()
	return b.Func
}

// orderDestructors leaves the driver one Finalizer kernel, unless it can run the list as it is.
func (c *Context) orderDestructors() {
	entries := byPriority(c.structors(destructorList))
	if needsNoOrdering(entries) || c.Env.NoLegalize && c.staysVariable(destructorList) {
		return
	}
	slices.Reverse(entries)
	c.setStructors(destructorList, nil)
	c.addStructor(destructorList, "llspv.destroy."+c.signature(),
		mapped(entries, func(s structor) *ir.Func { return s.function })...)
}

// checkShaderStructors refuses what nothing would run. Vulkan has no such lists, so clang has each entry point make the calls.
func (c *Context) checkShaderStructors() {
	entries := slices.Concat(c.structors(constructorList), c.structors(destructorList))
	for _, f := range c.Funcs {
		if entries == nil || !c.isShaderEntry(f) {
			continue
		}
		reached, _ := reachedFrom(f)
		for _, s := range entries {
			if !reached[s.function] {
				c.Refuse("call it from the entry point",
					"Vulkan runs no constructors or destructors, and @%s does not call @%s", f.Name(),
					s.function.Name())
			}
		}
	}
}
