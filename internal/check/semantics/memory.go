package semantics

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

func (m *Machine) needLittleEndian() {
	if m.Layout.BigEndian {
		Stuck("its target is big-endian")
	}
}

// Offset returns a pointer some bytes past p.
func (m *Machine) Offset(p Lane, bytes uint64) Lane {
	p.Bits = m.Plus(p.Bits, bytes)
	return p
}

// IsAligned returns the truth of an address being a multiple of an alignment.
func (m *Machine) IsAligned(address *term.Term, align uint64) *term.Term {
	if align <= 1 {
		return m.True
	}
	return m.IsZero(m.LowBits(address, min(bits.TrailingZeros64(align), address.Width)))
}

// reach checks all that an access needs, if when holds.
func (m *Machine) reach(when *term.Term, p Lane, size *term.Term, align ir.Align, writes bool) {
	m.World.UndefinedIf(m.And(when, m.IsUnusable(p)), "accesses memory through poison or undef")
	m.World.UndefinedIf(m.And(when, m.Not(m.IsAligned(p.Bits, align.Bytes()))), "makes a misaligned access")
	m.World.Access(when, p, size, writes)
}

func (m *Machine) sizeOf(t *ir.Type, p Lane) *term.Term {
	countLanes(t)
	if m.Layout.StoreSize(t) > mostBytes {
		Stuck("it accesses more than %d bytes at once", mostBytes)
	}
	return m.Uint(p.Bits.Width, m.Layout.StoreSize(t))
}

// read returns the value at an address that has been checked.
func (m *Machine) read(t *ir.Type, p Lane) Value {
	return m.decode(nil, t, m.World.Read(p, int(m.Layout.StoreSize(t))))
}

func (m *Machine) write(when *term.Term, t *ir.Type, value Value, p Lane) {
	bytes := slices.Repeat([]Lane{m.Undefined(8)}, int(m.Layout.StoreSize(t)))
	m.encode(bytes, t, value)
	m.World.Write(when, p, bytes)
}

// Load checks an address, and returns the value there.
func (m *Machine) Load(t *ir.Type, p Lane, align ir.Align) Value {
	m.reach(m.True, p, m.sizeOf(t, p), align, false)
	return m.read(t, p)
}

// Store checks an address, and puts a value there.
func (m *Machine) Store(t *ir.Type, value Value, p Lane, align ir.Align) {
	m.reach(m.True, p, m.sizeOf(t, p), align, true)
	m.write(m.True, t, value, p)
}

func (m *Machine) load(in *ir.Value, p Lane) Value {
	if in.Order() != ir.NotAtomic || in.Flags.Has(ir.Volatile) {
		return m.annotated(in, m.atomic(m.effectOf(in, "load"), in.Type, p, in.Align))
	}
	return m.annotated(in, m.Load(in.Type, p, in.Align))
}

func (m *Machine) store(in *ir.Value, value Value, p Lane) {
	if in.Order() != ir.NotAtomic || in.Flags.Has(ir.Volatile) {
		m.atomic(m.effectOf(in, "store"), in.Args[0].Type, p, in.Align, value)
		return
	}
	m.Store(in.Args[0].Type, value, p, in.Align)
}

// isPacked reports whether a vector's lanes share bytes, so that it is in memory as one integer.
func (m *Machine) isPacked(t *ir.Type) bool { return t.IsVector() && m.Width(t.Elem)%8 != 0 }

// memberOffset returns where a member of an aggregate, or a lane of whole bytes, starts.
func (m *Machine) memberOffset(t *ir.Type, i uint64) uint64 {
	if t.IsVector() {
		return i * m.Layout.StoreSize(t.Elem)
	}
	return m.Layout.Offset(t, i)
}

// encode lays out the first lanes of a value as a type, and returns the others. It leaves padding as it is.
func (m *Machine) encode(bytes []Lane, t *ir.Type, value Value) (rest Value) {
	m.needLittleEndian()
	switch {
	case m.isPacked(t):
		m.split(bytes, m.Join(value[:t.Len]))
		return value[t.Len:]
	case t.IsAggregate() || t.IsVector():
		for i := range min(t.NumMembers(), mostLanes) {
			value = m.encode(bytes[m.memberOffset(t, i):], t.Member(i), value)
		}
		return value
	}
	m.split(bytes, m.Observed(value[0]))
	return value[1:]
}

func (m *Machine) split(bytes []Lane, x Lane) {
	width := x.Bits.Width
	whole := m.Resize(x.Bits, (width+7)&^7)
	for i := range whole.Width / 8 {
		bytes[i] = x
		bytes[i].Bits = m.Extract(whole, 8*i, 8)
	}
	if m.Concrete && m.Generous {
		bytes[whole.Width/8-1].Padding = uint8(whole.Width - width)
	}
}

// decode appends the lanes of a value of a type that lies in bytes.
func (m *Machine) decode(value Value, t *ir.Type, bytes []Lane) Value {
	m.needLittleEndian()
	switch {
	case m.isPacked(t):
		width := m.Width(t.Elem)
		whole := m.gather(bytes, width*t.Lanes())
		for i := range t.Lanes() {
			lane := whole
			lane.Bits = m.Extract(whole.Bits, i*width, width)
			value = append(value, lane)
		}
		return value
	case t.IsAggregate() || t.IsVector():
		for i := range min(t.NumMembers(), mostLanes) {
			value = m.decode(value, t.Member(i), bytes[m.memberOffset(t, i):])
		}
		return value
	}
	x := m.gather(bytes, m.Width(t))
	if t.IsPointer() {
		x.Object = m.provenance(bytes[0].Object, x.Bits, t.Space)
	} else if bytes[0].Object != nil {
		m.World.Expose(Lane{Bits: x.Bits, Object: bytes[0].Object}, ir.PrivateSpace)
	}
	return append(value, x)
}

// provenance returns the object of a pointer that was loaded, given that of its first byte.
func (m *Machine) provenance(stored, address *term.Term, space ir.AddrSpace) *term.Term {
	switch {
	case stored == nil || stored.Is(0):
		return m.World.ObjectAt(address, space)
	case stored.Op == term.Ite:
		return m.Ite(m.IsZero(stored), m.World.ObjectAt(address, space), stored)
	}
	return stored
}

// gather reads a number. One that does not fill its last byte has a value only if it was stored so.
func (m *Machine) gather(bytes []Lane, width int) Lane {
	bytes = bytes[:(width+7)/8]
	x := m.Join(bytes)
	if m.Concrete && m.Generous {
		spare, last := x.Bits.Width-width, len(bytes)-1
		padded := slices.ContainsFunc(bytes[:last], func(b Lane) bool { return b.Padding != 0 })
		if padded || int(bytes[last].Padding) > spare || m.fits(false, x.Bits, width) == m.False {
			x.Undef = m.True
		}
	}
	x.Bits = m.Resize(x.Bits, width)
	return x
}

// elementPointer is getelementptr.
func (m *Machine) elementPointer(in *ir.Value, p Lane, indices []Lane) Lane {
	space := in.Type.Scalar().Space
	if m.Layout.IndexBits(space) != m.Layout.PointerBits(space) {
		Stuck("its pointers are wider than their offsets")
	}
	result := m.derived(p.Bits, append(indices[:len(indices):len(indices)], p)...)
	result.Object = p.Object
	t, broken, sum := in.Elem, m.False, m.Zero(p.Bits.Width)
	for i, index := range indices {
		var step, overflow *term.Term
		if i > 0 && t.Kind == ir.StructKind {
			field := index.Bits.Value.Low()
			step, overflow, t = m.Uint(sum.Width, m.Layout.Offset(t, field)), m.False, t.Fields[field]
		} else {
			if i > 0 {
				t = t.Elem
			}
			step, overflow = m.scale(in.Flags, index.Bits, t, sum.Width)
		}
		broken = m.Any(broken, overflow, m.strays(in.Flags, result, sum, step))
		result.Bits, sum = m.Add(result.Bits, step), m.Add(sum, step)
	}
	if in.Flags.Has(ir.InBounds | ir.NUSW | ir.NUW) {
		result = m.poisonIf(result, broken)
	}
	return result
}

// scale returns an index times the size of a type, and the truth of that overflowing as the flags forbid.
func (m *Machine) scale(flags ir.Flags, index *term.Term, t *ir.Type, width int) (step, overflow *term.Term) {
	if t.Scalable {
		Stuck("it indexes %s", t)
	}
	stride := m.Layout.Size(t)
	count := m.SignResize(index, width)
	most := func(limit term.Word) *term.Term {
		return m.Word(width, term.FromBig(new(big.Int).Quo(limit.Big(), term.Uint(max(stride, 1)).Big()), width))
	}
	overflow = m.False
	short, _ := m.Shrink(index, true)
	if flags.Has(ir.InBounds|ir.NUSW) && short.Width+bits.Len64(stride) >= width {
		limit := m.Ite(m.Sign(count), most(m.Power(width, width-1).Value), most(term.Ones(width-1)))
		overflow = m.Or(m.Not(m.fits(true, index, width)), m.Ult(limit, m.Abs(count)))
	}
	if flags.Has(ir.NUW) {
		overflow = m.Any(overflow, m.Not(m.fits(false, index, width)), m.Ult(most(term.Ones(width)), count))
	}
	return m.Mul(count, m.Uint(width, stride)), overflow
}

// strays returns the truth of a step from p breaking a promise of the flags. The earlier steps add up to sum.
func (m *Machine) strays(flags ir.Flags, p Lane, sum, step *term.Term) *term.Term {
	switch {
	case step.Is(0) || !flags.Has(ir.InBounds|ir.NUSW|ir.NUW):
		return m.False
	case flags.Has(ir.InBounds): // no object wraps around, or fills half of the addresses
		outside := m.And(m.Not(m.World.InBounds(p, step)), m.Not(m.IsZero(step)))
		return m.Or(outside, m.And(m.Bool(flags.Has(ir.NUW)), m.Sign(step)))
	}
	carries := m.overflows(term.Add, false, p.Bits, step)
	broken := m.And(m.Bool(flags.Has(ir.NUW)), carries)
	if flags.Has(ir.NUSW) {
		broken = m.Any(broken, m.Xor(carries, m.Sign(step)), m.overflows(term.Add, true, sum, step))
	}
	return broken
}
