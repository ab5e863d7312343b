package semantics

import (
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Sort is the kind of an effect.
type Sort uint8

// The sorts.
const (
	Atomic   Sort = iota // an atomic access, or a fence
	Volatile             // a volatile access
	Barrier
	External // a call of the user's function in another module
	Opaque   // a call of a builtin or an intrinsic that has no definition here, or through a pointer
	Trap
	Progress // llvm.sideeffect
)

// Effect is something that other work-items or other modules may see, or have a part in.
type Effect struct {
	Sort   Sort
	Name   string    // with Args, all that must stay the same; empty for a call of Callee
	Callee *ir.Func  // if it is the user's
	Args   Value     // for an access, its address comes first
	Result *ir.Type  // nil if it has none
	Source *ir.Value // the instruction

	// These may get stronger.
	Order, FailOrder ir.Ordering
	Scope            opencl.Scope
	Fences           uint64 // the sorts of memory that it orders, as OpenCL's flags

	// Alone does what the effect does if no other work-item runs. It is nil if that is not known.
	Alone func() Value
}

// The flags for sorts of memory.
const (
	LocalFence  = 1
	GlobalFence = 2
	imageFence  = 4
	allFences   = 7
)

// Covers reports whether e orders all that a weaker effect does.
func (e *Effect) Covers(weaker *Effect) bool {
	covers := func(is, was ir.Ordering) bool {
		return is >= was && (was != ir.OrderAcquire || is != ir.OrderRelease)
	}
	return covers(e.Order, weaker.Order) && covers(e.FailOrder, weaker.FailOrder) &&
		e.Scope >= weaker.Scope && weaker.Fences&^e.Fences == 0
}

// effectOf returns an effect with the modifiers of an atomic or volatile instruction.
func (m *Machine) effectOf(in *ir.Value, name string) *Effect {
	e := &Effect{Name: name, Source: in, Order: in.Order(), FailOrder: in.FailOrder()}
	if in.Flags.Has(ir.Volatile) {
		e.Sort = Volatile
	}
	if in.Order() != ir.NotAtomic {
		scope := m.Module.ScopeNames()[in.Scope()]
		e.Scope = opencl.ScopeNamed(scope)
		if e.Scope == opencl.UnknownScope {
			Stuck("it has the scope %q", scope)
		}
	}
	return e
}

func (m *Machine) atomicInstruction(in *ir.Value, args []Value) Value {
	switch in.Op {
	case ir.Fence:
		e := m.effectOf(in, "fence")
		e.Fences, e.Alone = LocalFence|GlobalFence, func() Value { return nil }
		return m.World.Perform(e)
	case ir.AtomicRMW:
		return m.atomic(m.effectOf(in, in.RMW().String()), in.Type, args[0][0], in.Align, args[1])
	}
	old := m.exchange(m.effectOf(in, "cmpxchg"), in.Flags.Has(ir.Weak), in.Args[1].Type, args[0][0], in.Align, args[1],
		args[2])
	return Value{old, m.derived(m.Eq(old.Bits, args[1][0].Bits), old, args[1][0])}
}

// exchange compares and swaps, and returns the old value. A weak one is taken never to fail without cause.
func (m *Machine) exchange(e *Effect, weak bool, t *ir.Type, p Lane, align ir.Align, expected, value Value) Lane {
	if weak && m.Generous && !m.Concrete {
		Stuck("a weak compare-and-swap may fail at any time")
	}
	return m.atomic(e, t, p, align, expected, value)[0]
}

// atomic performs an access whose name is load, store, cmpxchg or an operation of atomicrmw.
func (m *Machine) atomic(e *Effect, t *ir.Type, p Lane, align ir.Align, operands ...Value) Value {
	m.reach(m.True, p, m.sizeOf(t, p), align, e.Name != "load")
	name := e.Name
	e.Args = Value{p}
	for _, operand := range operands {
		e.Args = append(e.Args, operand...)
	}
	if name != "store" {
		e.Result = t
	}
	e.Name += " of " + m.sizeOf(t, p).Value.Big().String() + " bytes"
	e.Alone = func() Value {
		if name == "store" {
			m.write(m.True, t, operands[0], p)
			return nil
		}
		old := m.read(t, p)
		if name != "load" {
			m.write(m.True, t, m.updated(name, t, old, operands), p)
		}
		return old
	}
	return m.World.Perform(e)
}

// updated returns what an atomic operation leaves in memory.
func (m *Machine) updated(name string, t *ir.Type, old Value, operands []Value) Value {
	if name == "xchg" {
		return operands[0]
	}
	return m.eachLane(len(old), append([]Value{old}, operands...), func(x []Lane) Lane {
		switch {
		case name == "cmpxchg":
			equal := m.Use(m.derived(m.Eq(x[0].Bits, x[1].Bits), x[0], x[1]), "compares poison or undef atomically")
			return m.Choose(equal, x[2], x[0])
		case t.Scalar().IsFloat():
			if strings.HasPrefix(name, "fm") && name != "fmin" && name != "fmax" {
				return m.floatFunction(&ir.Value{Type: t}, name[1:], x)
			}
			return m.floatFunction(&ir.Value{Type: t}, name, x)
		}
		return m.derived(m.updatedInteger(name, x[0].Bits, x[1].Bits), x...)
	})
}

func (m *Machine) updatedInteger(name string, old, x *term.Term) *term.Term {
	switch name {
	case "umin", "umax":
		return m.binaryFunction(name[1:], false, old, x)
	case "usub_sat":
		return m.binaryFunction("sub_sat", false, old, x)
	case "usub_cond":
		return m.Ite(m.Ult(old, x), old, m.Sub(old, x))
	case "uinc_wrap":
		return m.Ite(m.Ult(old, x), m.Plus(old, 1), m.Zero(x.Width))
	case "udec_wrap":
		return m.Ite(m.Or(m.IsZero(old), m.Ult(x, old)), x, m.Add(old, m.Ones(x.Width)))
	}
	return m.binaryFunction(name, true, old, x)
}

// synchronize is barrier and the fences of OpenCL C. It returns false if their flags are not constants.
func (m *Machine) synchronize(c *call) bool {
	for _, arg := range c.args {
		if !arg[0].Bits.IsConst() {
			return false
		}
	}
	e := &Effect{Name: "fence", Source: c.in, Order: ir.OrderAcqRel, Scope: opencl.WorkGroup}
	e.Fences, e.Alone = c.number(0)&allFences, func() Value { return nil }
	switch c.name {
	case "barrier":
		e.Sort, e.Name = Barrier, "barrier"
		if len(c.args) > 1 {
			e.Scope = opencl.ScopeNumbered(c.number(1))
		}
	case "read_mem_fence":
		e.Order = ir.OrderAcquire
	case "write_mem_fence":
		e.Order = ir.OrderRelease
	case "atomic_work_item_fence":
		e.Order, e.Scope = orderNumbered(c.number(1)), opencl.ScopeNumbered(c.number(2))
	}
	m.World.Perform(e)
	return true
}

// orderNumbered returns the ordering that a value of memory_order stands for.
func orderNumbered(n uint64) ir.Ordering {
	orders := [...]ir.Ordering{ir.OrderMonotonic, ir.OrderAcquire, ir.OrderAcquire, ir.OrderRelease, ir.OrderAcqRel}
	if n < uint64(len(orders)) {
		return orders[n]
	}
	return ir.OrderSeqCst
}

// atomicBuiltin performs one of OpenCL C's atomic functions.
func (m *Machine) atomicBuiltin(c *call, builtin opencl.Builtin) Value {
	name, _ := strings.CutSuffix(strings.TrimPrefix(c.name, "atomic_"), "_explicit")
	name, fetches := strings.CutPrefix(name, "fetch_")
	compares := strings.HasPrefix(name, "compare_exchange")
	operands := 1
	switch {
	case name == "load", name == "inc", name == "dec":
		operands = 0
	case name == "cmpxchg", compares:
		operands = 2
	}

	// The functions of OpenCL C 1.2 are relaxed. The later ones name their orders and then their scope.
	e := &Effect{Name: name, Source: c.in, Order: ir.OrderMonotonic, Scope: opencl.Device}
	orders := []*ir.Ordering{&e.Order}
	if compares || name == "cmpxchg" {
		orders = append(orders, &e.FailOrder)
	}
	for i, order := range orders {
		*order = ir.OrderMonotonic
		if fetches || compares || name == "load" || name == "store" || name == "exchange" {
			*order = ir.OrderSeqCst
		}
		at := 1 + operands + i
		if at < len(c.args) {
			*order = orderNumbered(c.number(at))
		}
	}
	at := 1 + operands + len(orders)
	if at < len(c.args) {
		e.Scope = opencl.ScopeNumbered(c.number(at))
	}
	if c.types[0].Space == ir.LocalSpace && e.Scope >= opencl.WorkGroup && e.Order == ir.OrderMonotonic {
		e.Scope = opencl.AllDevices // no more than the work-group can reach that memory
	}

	t := c.in.Type
	if name == "store" || compares {
		t = c.types[operands]
	}
	p, align, values := c.args[0][0], ir.AlignOf(m.Layout.StoreSize(t)), c.args[1:1+operands]
	switch {
	case compares:
		e.Name = "cmpxchg"
		expected := m.Load(t, c.args[1][0], align)
		old := m.exchange(e, strings.HasSuffix(name, "weak"), t, p, align, expected, c.args[2])
		same := m.derived(m.Eq(old.Bits, expected[0].Bits), old, expected[0])
		m.Store(t, Value{old}, c.args[1][0], align)
		same.Bits = m.Resize(same.Bits, m.Width(c.in.Type))
		return Value{same}
	case operands == 0 && name != "load":
		e.Name, values = "add", []Value{{m.Defined(m.Uint(m.Width(t), 1))}}
		if name == "dec" {
			e.Name = "sub"
		}
	case name == "exchange":
		e.Name = "xchg"
	case t.IsFloat() && fetches:
		e.Name = "f" + name
	case builtin.SignMatters && builtin.Params[0].IsUnsigned():
		e.Name = "u" + name
	}
	return m.atomic(e, t, p, align, values...)
}
