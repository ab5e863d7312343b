package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
)

// A SPIR-V initializer names only what comes before it. The pointer that closes a
// cycle starts as a marker, and the first kernel to find that there replaces it.
var initializerCycles = Pass{
	Name: "initializer-cycles", Doc: "set the pointers that close a cycle of global variables when a kernel starts",
	enabled: func(env *target.Env) bool { return !env.Shader && !env.NoLegalize }, module: breakCycles,
}

// unsetPointer is no address of a variable, and no value that programs keep in a pointer.
const unsetPointer = 0xa5c3e1f7

type cycleBreaker struct {
	*Context

	state     []visitState // by constant ID
	late      []latePointer
	isLibrary bool // another module's kernel may call into this one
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
	isEntry := func(f *ir.Func) bool { return f.CallConv.IsKernel() && !f.IsDeclaration() }
	if !slices.ContainsFunc(c.Vars, holdsPointers) || !slices.ContainsFunc(c.Funcs, isEntry) {
		return
	}
	k := cycleBreaker{Context: c, state: make([]visitState, c.NumConstants())}
	k.isLibrary = slices.ContainsFunc(c.Funcs, func(f *ir.Func) bool { return !f.IsDeclaration() && !isEntry(f) && !f.Linkage.IsLocal() })
	for _, g := range c.Vars {
		k.leadsBack(&g.Value)
	}
	if k.late == nil {
		return
	}
	c.EachFunc(func(f *ir.Func) {
		if first := f.Blocks[0].Insts; isEntry(f) {
			at := first[slices.IndexFunc(first, func(in *ir.Value) bool { return in.Op != ir.Alloca })]
			c.expand(f, func(b builder, in *ir.Value) *ir.Value {
				if in == at {
					b.callHelper(helper{"llspv.close.cycles", b.Void, k.storeLate})
				}
				return in
			})
			c.rewrote(f)
		}
	})
}

// leadsBack reports whether v names a variable that is being visited. It first visits those that v names.
func (k *cycleBreaker) leadsBack(v *ir.Value) bool {
	if k.state[v.ID] != unvisited {
		return k.state[v.ID] == visiting
	}
	if g := v.Global(); v.Op == ir.GlobalVar && g.Init != nil {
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
		return k.Aggregate(t, generate(len(v.Args), func(i int) *ir.Value { return k.withoutCycles(g, v.Args[i], offset+k.memberOffset(t, i)) }))
	case !t.IsPointer():
		return v
	}
	if g.Constant = false; !g.Linkage.IsLocal() || k.isLibrary {
		k.Env.Warn(diag.Errorf(g.Pos, diag.Lossy, "the initializer of @%s leads back to it, so it is complete only once a kernel of this module has run", g.Name).
			Hint("if no other module reads it, give it and the functions that are not kernels internal linkage"))
	}
	k.late = append(k.late, latePointer{g, offset, v})
	return k.marker(v.Type)
}

func (k *cycleBreaker) marker(t *ir.Type) *ir.Value {
	address := k.Number(k.IntType(k.Layout().PointerBits(t.Space)), unsetPointer)
	return k.Expr(ir.Value{Op: ir.IntToPtr, Type: t, Args: []*ir.Value{address}})
}

func (k *cycleBreaker) storeLate(b builder, _ []*ir.Value) *ir.Value {
	device, _ := b.Scope("device")
	for _, late := range k.late {
		g, t := late.variable, late.value.Type
		b.Pos = g.Pos
		swap := b.Inst(ir.CmpXchg, b.Struct(false, t, b.I1), b.offset(&g.Value, late.offset), k.marker(t), late.value)
		swap.Align = alignAt(max(g.Align, b.Layout().Align(g.Elem)), late.offset)
		swap.Order, swap.FailOrder, swap.Scope = ir.OrderAcqRel, ir.OrderAcquire, device
	}
	return nil
}
