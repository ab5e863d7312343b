package prove

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// object is a variable or a function. A pointer's Object is the number of one, or else an unknown with the
// top bit set, which stands for any memory outside.
type object struct {
	number *term.Term
	start  *term.Term
	size   *term.Term // nil if it is not known
	align  ir.Align

	source   *ir.Value // for a variable of the stack, its alloca or byval parameter
	readOnly bool

	// A variable that only its side can reach has memory of its own. All other objects share the outside memory.
	isPrivate bool
	writes    []write
	alive     *term.Term

	constant [2]*ir.Global // for the original and for the other, if it is a constant whose contents are known
	contents [2][]semantics.Lane
}

func (m *machine) newObject(name string, width int, size uint64, align ir.Align) *object {
	r := m.round
	zeros := min(bits.TrailingZeros64(max(align.Bytes(), 1)), width-1)
	o := &object{start: m.Input("address of "+name, width-zeros), size: m.Uint(width, size), align: align,
		alive: m.True}
	r.Shape(o.start, func(random uint64, _ int) uint64 { return random>>(66-width+zeros) | 1 })
	if zeros > 0 {
		o.start = m.Concat(m.Zero(zeros), o.start)
	}
	r.numbered = append(r.numbered, o)
	o.number = m.Uint(semantics.ObjectBits, uint64(len(r.numbered)))
	r.facts = append(r.facts, m.Not(m.IsZero(o.start)), m.Ule(o.start, m.Not(o.size)))
	return o
}

func (m *machine) pointerTo(o *object) semantics.Lane {
	p := m.Defined(o.start)
	p.Object = o.number
	return p
}

// allocate makes a variable of the stack. Those that escape are paired in the order in which they are made.
func (m *machine) allocate(source *ir.Value, size uint64, align ir.Align) semantics.Lane {
	width := m.Width(source.Type)
	if !m.round.escaped[source] {
		o := m.newObject(fmt.Sprint("variable ", len(m.round.numbered)), width, size, align)
		o.source, o.isPrivate = source, true
		o.alive = m.Bool(m.isOriginal || !m.round.hasLifetime(m.side.Func, source))
		m.variables = append(m.variables, o)
		return m.pointerTo(o)
	}
	m.shared++
	name := fmt.Sprint(m.name, " variable ", m.shared, " of ", size, " bytes")
	o := m.round.objects[name]
	if o == nil {
		o = m.newObject(name, width, size, align)
		o.source, m.round.objects[name] = source, o
	}
	if align < o.align {
		semantics.Stuck("a variable whose address escapes is less aligned")
	}
	m.Fill(m.pointerTo(o), m.Undefined(8), o.size)
	return m.pointerTo(o)
}

// hasLifetime reports whether a variable is dead until a marker starts its life.
func (s *survey) hasLifetime(root *ir.Func, variable *ir.Value) bool {
	if s.marked == nil {
		s.marked = map[*ir.Value]bool{}
		for _, f := range s.inlined(root) {
			for in := range f.Insts() {
				if in.Intrinsic() == ir.LifetimeStart {
					s.marked[in.Args[len(in.Args)-1].StripCasts()] = true
				}
			}
		}
	}
	return s.marked[variable]
}

// SetAlive also forgets what a variable held. The original may live on, which only makes it more defined.
func (m *machine) SetAlive(p semantics.Lane, alive bool) {
	for _, t := range m.targets(p) {
		if t.known == nil || t.known.source == nil {
			continue
		}
		start := m.pointerTo(t.known)
		switch {
		case alive:
			m.fill(t.when, start, m.Undefined(8), t.known.size)
		case !t.known.isPrivate:
			m.fill(t.when, start, m.Poisoned(8), t.known.size)
		}
		if t.known.isPrivate && !m.isOriginal {
			t.known.alive = m.Ite(m.And(m.guard.whole, t.when), m.Bool(alive), t.known.alive)
		}
	}
}

// Address gives a global the same unknown address as its counterpart.
func (m *machine) Address(g *ir.Global) semantics.Lane {
	o := m.globals[g]
	if o != nil {
		return m.pointerTo(o)
	}
	name := m.side.Key(g)
	isConstant := g.Op == ir.GlobalVar && g.Constant && !semantics.IsReplaceable(g)
	switch {
	case name == "" && !isConstant:
		semantics.Stuck("@%s has no counterpart", g.Name())
	case name == "":
		name = fmt.Sprint("own ", m.isOriginal, g.ID)
	default:
		name = "@" + name
	}
	var size uint64
	if g.Op == ir.GlobalVar && !g.Elem.Opaque {
		size = m.Layout.Size(g.Elem)
	}
	o = m.round.objects[name]
	if o == nil {
		align := g.Align
		if align == 0 && size > 0 {
			align = m.Layout.Align(g.Elem)
		}
		o = m.newObject(name, m.Width(g.Type), size, align)
		o.readOnly, m.round.objects[name] = g.Constant, o
		if size == 0 {
			o.size = nil
		}
	}
	if o.start.Width != m.Width(g.Type) || o.size != nil && !o.size.Is(size) {
		semantics.Stuck("@%s has another size", g.Name())
	}
	if isConstant {
		o.constant[m.index()] = g
	}
	m.globals[g] = o
	return m.pointerTo(o)
}

// Buffer is like an argument: it may be the same as another.
func (m *machine) Buffer(name string, width int) semantics.Lane {
	const zeros = 4
	high := m.Input("buffer "+name, width-zeros)
	m.round.Shape(high, func(random uint64, sample int) uint64 { return typicalAddress(random, sample) >> zeros })
	p := m.Defined(m.Concat(m.Zero(zeros), high))
	p.Object = m.ObjectAt(p.Bits, ir.GlobalSpace)
	return p
}

// index is 0 for the original and 1 for the other.
func (m *machine) index() int {
	if m.isOriginal {
		return 0
	}
	return 1
}

// target is an object that a pointer may be in.
type target struct {
	when    *term.Term
	object  *term.Term
	known   *object // nil for null, and for an unknown object
	address *term.Term
}

// mostTargets bounds the objects that one pointer may be in.
const mostTargets = 32

func (m *machine) targets(p semantics.Lane) []target {
	var all []target
	var visit func(when, object, address *term.Term)
	visit = func(when, object, address *term.Term) {
		switch {
		case when == m.False:
		case len(all) == mostTargets:
			semantics.Stuck("a pointer may be in more than %d objects", mostTargets)
		case object.Op == term.Ite:
			condition := object.Args[0]
			visit(m.And(when, condition), object.Args[1], m.given(address, condition, 1))
			visit(m.And(when, m.Not(condition)), object.Args[2], m.given(address, condition, 2))
		case object.IsConst() && !object.Is(0):
			all = append(all, target{when, object, m.round.numbered[object.Max-1], address})
		default:
			all = append(all, target{when, object, nil, address})
		}
	}
	visit(m.True, p.Object, p.Bits)
	return all
}

// given returns an address as it is for one arm of the choices by a condition.
func (m *machine) given(address, condition *term.Term, arm int) *term.Term {
	switch {
	case address.Op == term.Ite && address.Args[0] == condition:
		return address.Args[arm]
	case address.Op == term.Add:
		x, y := address.Args[0], address.Args[1]
		if x.ID < condition.ID && y.ID < condition.ID {
			return address
		}
		m.spend(1)
		return m.Add(m.given(x, condition, arm), m.given(y, condition, arm))
	}
	return address
}

// bounds returns the offset of a target in its object, and the size of that.
func (m *machine) bounds(t target) (offset, size *term.Term) {
	width := t.address.Width
	switch {
	case t.object.Is(0):
		return t.address, m.Zero(width)
	case t.known != nil && t.known.size != nil:
		return m.Sub(t.address, t.known.start), t.known.size
	}
	before := len(m.Terms())
	start, size := m.Input("start", width, t.object), m.Resize(m.Input("size", width-1, t.object), width)
	if len(m.Terms()) > before {
		m.round.facts = append(m.round.facts, m.Ule(start, m.Not(size)))
		m.round.Shape(start, func(uint64, int) uint64 { return 0 })
		m.round.Shape(size.Args[0], func(uint64, int) uint64 { return math.MaxUint64 })
	}
	return m.Sub(t.address, start), size
}

// stretch is bytes that a side has accessed, and so may access again if it is still defined.
type stretch struct {
	when            *term.Term
	object, address *term.Term
	size            uint64
	writes          bool
	events          int // how many were recorded before it
}

// isValid reports whether some bytes are plainly within a stretch that this side or the original has accessed.
func (m *machine) isValid(t target, size uint64, writes bool) bool {
	covers := func(s stretch) bool {
		if s.object != t.object || s.events != len(m.events) || size > s.size || writes && !s.writes ||
			s.address.Width != t.address.Width || !m.guard.includes(s.when) {
			return false
		}
		m.spend(1)
		return m.Sub(t.address, s.address).Max <= s.size-size
	}
	return slices.ContainsFunc(m.valid, covers) ||
		!m.isOriginal && m.round.inStep && slices.ContainsFunc(m.round.a.valid, covers)
}

// InBounds compares offsets with the object's size. No object fills half of the addresses.
func (m *machine) InBounds(p semantics.Lane, step *term.Term) *term.Term {
	inside := m.False
	for _, t := range m.targets(p) {
		moved := t
		moved.address = m.Add(t.address, step)
		within := func(t target) *term.Term {
			if t.known == nil && m.isValid(t, 0, false) {
				return m.True
			}
			return m.Ule(m.bounds(t))
		}
		inside = m.Or(inside, m.All(t.when, within(t), within(moved)))
	}
	return inside
}

// Access records the faults of an access.
func (m *machine) Access(when *term.Term, p semantics.Lane, size *term.Term, writes bool) {
	for _, t := range m.targets(p) {
		when := m.And(when, t.when)
		if t.known == nil && m.isValid(t, size.Max, writes) {
			continue
		}
		offset, room := m.bounds(t)
		m.UndefinedIf(m.And(when, m.Or(m.Ult(room, offset), m.Ult(m.Sub(room, offset), size))),
			"accesses memory out of bounds")
		switch {
		case t.known != nil:
			m.UndefinedIf(m.And(when, m.Bool(writes && t.known.readOnly)), "writes to a constant")
			m.UndefinedIf(m.And(when, m.Not(t.known.alive)), "uses a variable whose life is over")
		case writes:
			m.UndefinedIf(m.And(when, m.Input("read-only", 1, t.object)), "writes to a constant")
		}
		if t.known == nil && size.IsConst() {
			m.valid = append(m.valid, stretch{m.And(m.guard.whole, when), t.object, t.address, size.Max, writes,
				len(m.events)})
		}
	}
}

// exposure is a pointer that was turned into a number.
type exposure struct {
	object *term.Term
	space  ir.AddrSpace
}

// Expose remembers the object, for a number that is turned back as it is.
func (m *machine) Expose(p semantics.Lane, space ir.AddrSpace) {
	m.exposed[p.Bits] = exposure{p.Object, space}
	if !slices.Contains(m.spaces, space) {
		m.spaces = append(m.spaces, space)
	}
	for _, t := range m.targets(p) {
		if t.known != nil && t.known.isPrivate {
			m.revealed = append(m.revealed, t.known)
		}
	}
}

// ObjectAt takes any other number for an address outside, where the variables that were exposed must then be.
func (m *machine) ObjectAt(address *term.Term, space ir.AddrSpace) *term.Term {
	if address.Is(0) {
		return m.NoObject()
	}
	known, found := m.exposed[address]
	if found && known.space == space {
		return known.object
	}
	m.letEscape(m.revealed...)
	return m.Concat(m.Input("object", semantics.ObjectBits-1, address, m.Uint(32, uint64(space))), m.True)
}

// checkExposures makes up for a pointer having one number in all address spaces, which it has not on every device.
func (r *round) checkExposures() {
	for _, space := range r.a.spaces {
		if len(r.b.spaces) > 0 && !slices.Contains(r.b.spaces, space) {
			semantics.Stuck("the two take the numbers of pointers in other address spaces")
		}
	}
}

// letEscape starts the round again, if need be, with some variables in the outside memory.
func (m *machine) letEscape(variables ...*object) {
	for _, o := range variables {
		m.round.escaped[o.source] = true
	}
	if len(variables) > 0 {
		panic(again{})
	}
}

// publish says that others may see some lanes, and so follow the pointers among them.
func (m *machine) publish(lanes ...semantics.Lane) {
	var variables []*object
	for _, x := range lanes {
		if x.Object == nil {
			continue
		}
		for _, t := range m.targets(x) {
			if t.known != nil && t.known.isPrivate {
				variables = append(variables, t.known)
			}
		}
	}
	m.letEscape(variables...)
}
