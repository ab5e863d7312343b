package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// A SPIR-V initializer names only what comes before it. The pointer that closes a
// cycle starts as a marker, and the first kernel to find that there replaces it.
var InitializerCycles = Pass{
	name:    "initializer-cycles",
	doc:     "set the pointers that close a cycle of global variables when a kernel starts",
	enabled: emulatesForKernels,
	module:  breakCycles,
}

// unsetPointer is no address of a variable, and no value that programs keep in a pointer.
const unsetPointer = 0xa5c3e1f7

type cycleBreaker struct {
	*Context

	state []visitState // by constant ID
	late  []latePointer
}

type visitState uint8

const (
	unvisited visitState = iota
	visiting             // a variable whose initializer is being walked
	acyclic
)

// latePointer is a part of an initializer that is stored at run time.
type latePointer struct {
	variable *ir.Global
	offset   uint64
	value    *ir.Value
}

func breakCycles(c *Context) {
	holdsPointers := func(g *ir.Global) bool { return g.Init != nil && (len(g.Init.Args) > 0 || g.Init.IsGlobal()) }
	if !slices.ContainsFunc(c.Vars, holdsPointers) {
		return
	}
	k := cycleBreaker{Context: c, state: make([]visitState, c.NumConstants())}
	for _, g := range c.Vars {
		k.leadsBack(&g.Value)
	}
	if k.late == nil {
		return
	}
	c.Pos = k.late[0].variable.Pos
	b := c.define("llspv.close.cycles", c.FuncType(c.Void, nil, false))
	k.storeLate(b)
	b.Ret()
	c.runFirst(b.Func)
}

// leadsBack reports whether v names a variable that is being visited. It first visits those that v names.
func (k *cycleBreaker) leadsBack(v *ir.Value) bool {
	if k.state[v.ID] != unvisited {
		return k.state[v.ID] == visiting
	}
	g := v.Global()
	if v.Op == ir.GlobalVar && g.Init != nil {
		k.state[v.ID] = visiting
		g.Init = k.withoutCycles(g, g.Init, 0)
	} else if slices.Contains(mapped(v.Args, k.leadsBack), true) {
		k.Spend(len(v.Args)) // such a constant is walked again each time that it is named
		return true
	}
	k.state[v.ID] = acyclic
	return false
}

// withoutCycles leaves a cycle for the emitter to refuse where the memory cannot be written.
func (k *cycleBreaker) withoutCycles(g *ir.Global, v *ir.Value, offset uint64) *ir.Value {
	switch t := v.Type; {
	case !k.leadsBack(v) || g.Type.Space != ir.GlobalSpace:
		return v
	case v.Op == ir.ConstAggregate:
		return k.Aggregate(t, generate(len(v.Args), func(i int) *ir.Value {
			return k.withoutCycles(g, v.Args[i], offset+k.memberOffset(t, i))
		}))
	case !t.IsPointer():
		return v
	}
	g.Constant = false
	k.late = append(k.late, latePointer{g, offset, v})
	return k.marker(v.Type)
}

func (k *cycleBreaker) marker(t *ir.Type) *ir.Value {
	address := k.Number(k.IntType(k.Layout().PointerBits(t.Space)), unsetPointer)
	return k.Expr(ir.Value{Op: ir.IntToPtr, Type: t, Args: []*ir.Value{address}})
}

func (k *cycleBreaker) storeLate(b builder) {
	device, _ := b.Scope("device")
	for _, late := range k.late {
		g, t := late.variable, late.value.Type
		b.Pos = g.Pos
		swap := b.Inst(ir.CmpXchg, b.Struct(false, t, b.I1), b.offset(&g.Value, late.offset), k.marker(t), late.value)
		swap.Align = alignAt(max(g.Align, b.Layout().Align(g.Elem)), late.offset)
		swap.SetOrder(ir.OrderAcqRel)
		swap.SetFailOrder(ir.OrderAcquire)
		swap.SetScope(device)
	}
}
