package semantics

import (
	"slices"

	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// These keep the work on one value in bounds.
const (
	mostLanes = 1 << 12
	mostBits  = 1 << 12
)

// LaneTypes returns the type of each lane of a value.
func LaneTypes(t *ir.Type) []*ir.Type {
	return appendLaneTypes(make([]*ir.Type, 0, countLanes(t)), t)
}

func appendLaneTypes(types []*ir.Type, t *ir.Type) []*ir.Type {
	switch {
	case countLanes(t) == 0:
		return types
	case !t.IsAggregate() && !t.IsVector():
		return append(types, t)
	}
	for i := range t.NumMembers() {
		types = appendLaneTypes(types, t.Member(i))
	}
	return types
}

func countLanes(t *ir.Type) int {
	count := 0
	switch {
	case t.Scalable, t.Opaque:
		Stuck("it has a value of type %s", t)
	case t.Kind <= ir.TokenKind:
	case t.Kind == ir.StructKind:
		_, parts := t.Extent()
		if parts > mostLanes {
			Stuck("it has a value of more than %d parts", mostLanes)
		}
		for _, field := range t.Fields {
			count += countLanes(field)
		}
	case t.Kind == ir.ArrayKind, t.Kind == ir.VectorKind:
		count = int(min(t.Len, mostLanes+1)) * countLanes(t.Elem)
	default:
		count = 1
	}
	if count > mostLanes {
		Stuck("it has a value of more than %d parts", mostLanes)
	}
	return count
}

// Width returns the number of bits in a lane of a scalar type. A handle is a number as wide as a pointer.
func (m *Machine) Width(t *ir.Type) int {
	switch {
	case t.IsPointer():
		return m.Layout.PointerBits(t.Space)
	case t.Kind == ir.TargetKind && m.Layout.Bits(t) == uint64(m.Layout.PointerBits(ir.PrivateSpace)) &&
		t.Name != "spirv.Padding":
		return m.Layout.PointerBits(ir.PrivateSpace)
	case t.Bits == 0 || t.Bits > mostBits || t.Kind == ir.ByteKind:
		Stuck("it has a value of type %s", t)
	}
	return t.Bits
}

// Make returns a value of a type, whose lanes are what lane gives for their place and width.
func (m *Machine) Make(t *ir.Type, lane func(i, width int) Lane) Value {
	types := LaneTypes(t)
	value := make(Value, len(types))
	for i, scalar := range types {
		value[i] = lane(i, m.Width(scalar))
		if scalar.IsPointer() && value[i].Object == nil {
			value[i].Object = m.World.ObjectAt(value[i].Bits, scalar.Space)
		}
	}
	return value
}

// Constant returns the value of a constant, or of a global's address.
func (m *Machine) Constant(c *ir.Value) Value {
	if c.Op == ir.MetadataValue {
		return nil
	}
	known := *ir.ByID(&m.constants, c.ID)
	if known != nil {
		return known
	}
	value := m.newConstant(c)
	m.constants[c.ID] = value
	return value
}

// Forget drops the constants that are known, some of which hold the addresses of one run.
func (m *Machine) Forget() { clear(m.constants) }

func (m *Machine) newConstant(c *ir.Value) Value {
	switch {
	case c.Op == ir.GlobalVar, c.Op == ir.Function:
		return Value{m.addressOf(c.Global())}
	case c.Op == ir.Alias && !IsReplaceable(c.Global()):
		return m.Constant(c.Global().Init)
	case c.Op == ir.ConstInt, c.Op == ir.ConstFloat:
		width := m.Width(c.Type)
		return Value{m.Defined(m.Word(width, term.FromBig(c.Big(), width)))}
	case c.Op == ir.ConstZero:
		return m.Make(c.Type, func(_, width int) Lane { return m.Defined(m.Zero(width)) })
	case c.Op == ir.Undef:
		return m.Make(c.Type, func(_, width int) Lane { return m.Undefined(width) })
	case c.Op == ir.Poison:
		return m.Make(c.Type, func(_, width int) Lane { return m.Poisoned(width) })
	case c.Op == ir.ConstData:
		return m.Make(c.Type, func(i, width int) Lane { return m.Defined(m.Uint(width, c.DataBits(i))) })
	case c.Op != ir.ConstAggregate && (!c.IsConstExpr() || c.InRange() != nil):
		Stuck("it uses the constant %s", c.Describe())
	}
	countLanes(c.Type)
	args := make([]Value, len(c.Args))
	for i, arg := range c.Args {
		args[i] = m.Constant(arg)
	}
	if c.Op == ir.ConstAggregate {
		return slices.Concat(args...)
	}
	return m.Execute(c, args)
}

// IsReplaceable reports whether a linker or the host may give a global other contents than its module does.
func IsReplaceable(g *ir.Global) bool {
	switch g.Linkage {
	case ir.External, ir.Internal, ir.Private, ir.LinkOnceODR, ir.WeakODR, ir.AvailableExternally:
		return g.IsDeclaration() || g.ExternallyInitialized
	}
	return true
}

// mostBytes is the size of the largest variable whose initializer is laid out.
const mostBytes = 1 << 20

// Initial returns the bytes that a variable starts with.
func (m *Machine) Initial(g *ir.Global) []Lane {
	size := m.Layout.Size(g.Elem)
	if size > mostBytes {
		Stuck("@%s has more than %d bytes", g.Name(), mostBytes)
	}
	bytes := slices.Repeat([]Lane{m.Undefined(8)}, int(size))
	m.layOut(bytes, g.Init)
	return bytes
}

// layOut writes a constant of any size.
func (m *Machine) layOut(bytes []Lane, c *ir.Value) {
	fill := func(value Lane) {
		for i := range m.Layout.StoreSize(c.Type) {
			bytes[i] = value
		}
	}
	switch {
	case c.Op == ir.Undef:
	case c.Op == ir.Poison:
		fill(m.Poisoned(8))
	case c.Op == ir.ConstZero:
		fill(m.Defined(m.Zero(8)))
	case c.Op == ir.ConstData && c.Type.IsAggregate() && uint64(len(c.Data())) == m.Layout.Size(c.Type):
		for i, b := range []byte(c.Data()) {
			bytes[i] = m.Defined(m.Uint(8, uint64(b)))
		}
	case c.Op == ir.ConstAggregate && c.Type.IsAggregate():
		for i, member := range c.Args {
			m.layOut(bytes[m.Layout.Offset(c.Type, uint64(i)):], member)
		}
	default:
		m.encode(bytes, c.Type, m.Constant(c))
	}
}

// Reach returns f, and the functions that it may call by name through those that wanted selects.
func Reach(f *ir.Func, wanted func(*ir.Func) bool) []*ir.Func {
	reached, seen := []*ir.Func{f}, map[*ir.Func]bool{f: true}
	for i := 0; i < len(reached); i++ {
		for in := range reached[i].Insts() {
			callee := in.Callee()
			if callee != nil && !seen[callee] && wanted(callee) {
				reached, seen[callee] = append(reached, callee), true
			}
		}
	}
	return reached
}

// Operands returns the values of an instruction's Args, given those of its function's local values by ID.
// It reuses the list that it is given.
func (m *Machine) Operands(list []Value, in *ir.Value, locals []Value) []Value {
	list = list[:0]
	for i, arg := range in.Args {
		isNamed := i == 0 && in.Op == ir.Call && (arg.Op == ir.Function || arg.Op == ir.InlineAsm)
		if arg.Op == ir.Label || isNamed || m.readsPlace(in) != "" {
			list = append(list, nil)
		} else {
			list = append(list, m.Operand(arg, locals))
		}
	}
	return list
}

// Operand returns the value of one operand, likewise.
func (m *Machine) Operand(v *ir.Value, locals []Value) Value {
	if v.IsLocal() {
		return locals[v.ID]
	}
	return m.Constant(v)
}

// Incoming returns the value that a phi takes on an edge, likewise.
func (m *Machine) Incoming(phi *ir.Value, from *ir.Block, locals []Value) Value {
	for v, source := range phi.Incoming() {
		if source != from {
			continue
		}
		value := m.Operand(v, locals)
		if !phi.Flags.Has(ir.FastMath) {
			return value
		}
		return m.eachLane(len(value), []Value{value}, func(x []Lane) Lane { return m.flagged(phi, x[0]) })
	}
	panic("a verified phi has a value for each edge")
}
