package prove

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
)

// write is an entry in the history of a memory. All paths add to one history, each under its own guard.
// In a private variable an address is an offset.
type write struct {
	guard *guard
	when  *term.Term // a condition of its own

	object  *term.Term // in the outside memory
	address *term.Term // nil if an event may have changed any byte
	value   semantics.Lane

	base, offset *term.Term // the address as a term, or nil, plus a constant

	size  *term.Term                             // nil for one byte
	bytes func(offset *term.Term) semantics.Lane // what a range, or the memory after an event, holds
}

// firstMemory names the outside memory at the start of the function.
const firstMemory = "memory"

// unknownMemory returns a memory that may hold anything.
func (m *machine) unknownMemory(name string, clean bool) func(*term.Term) semantics.Lane {
	return func(address *term.Term) semantics.Lane {
		x := m.Defined(m.Input(name, 8, address))
		if !clean {
			x.Poison = m.Input("poison in "+name, 1, address)
			m.round.givenPoison[x.Poison] = true
		}
		return x
	}
}

// areApart reports whether two objects of the outside memory are known to be two.
func areApart(x, y *term.Term) bool { return x != y && x != nil && x.IsConst() && y.IsConst() }

// lookUp returns a byte after a history, for the runs under a guard. What nothing wrote comes from first.
func (m *machine) lookUp(history []write, g *guard, object, address *term.Term,
	first func(*term.Term) semantics.Lane) semantics.Lane {
	type candidate struct {
		when  *term.Term
		value semantics.Lane
	}
	var candidates []candidate
	var hidden []*term.Term // the addresses that a later write is sure to have covered
	var fixed uint64        // how many of those are constants
	var result *semantics.Lane
	base, offset := m.SplitOffset(address)
	m.spend(len(history) / 16)
	for i := len(history) - 1; i >= 0 && result == nil; i-- {
		w := &history[i]
		if w.address != nil && (w.address.Width != address.Width || areApart(w.object, object)) {
			continue
		}
		hits, value := m.True, w.value
		switch {
		case w.address == nil:
			value = w.bytes(address)
		case w.size != nil:
			hits = m.Ult(m.Sub(address, w.address), w.size)
			if hits != m.False {
				value = w.bytes(m.Sub(address, w.address))
			}
		case w.base == base:
			hits = m.Bool(w.offset == offset)
		case slices.Contains(hidden, w.address):
			continue
		default:
			m.spend(2)
			hits = m.Eq(address, w.address)
		}
		if hits == m.False {
			continue
		}
		when := w.when
		if !g.implies(w.guard) {
			when = m.And(w.guard.whole, when)
		}
		if when == m.True && w.size == nil && hits != m.True {
			hidden = append(hidden, w.address)
			if w.base == nil && m.Sub(w.offset, offset).Max <= base.Max {
				fixed++
			}
		}
		if m.And(when, hits) == m.True || fixed > 0 && fixed-1 == base.Max { // no other address is possible
			result = &value
		} else {
			candidates = append(candidates, candidate{m.And(when, hits), value})
		}
	}
	if result == nil {
		result = new(first(address))
	}
	for _, c := range slices.Backward(candidates) {
		*result = m.Choose(c.when, c.value, *result)
	}
	return *result
}

// viewOf returns a way to read a target's memory as it is now, by the offset from the target.
func (m *machine) viewOf(t target, g *guard) func(offset *term.Term) semantics.Lane {
	history, object, start := m.outside, t.object, t.address
	first := m.unknownMemory(m.first, m.firstClean)
	switch o := t.known; {
	case o != nil && o.isPrivate:
		history, object, start = o.writes, nil, m.Sub(t.address, o.start)
		first = func(*term.Term) semantics.Lane { return m.Undefined(8) }
	case o != nil && o.constant[m.index()] != nil:
		history, start = nil, m.Sub(t.address, o.start)
		first = func(offset *term.Term) semantics.Lane { return m.constantByte(o, offset) }
	}
	return func(offset *term.Term) semantics.Lane {
		return m.lookUp(history, g, object, m.Add(start, m.Resize(offset, start.Width)), first)
	}
}

// longestTable is how many bytes of a constant an unknown offset chooses among one by one.
const longestTable = 1024

func (m *machine) constantByte(o *object, offset *term.Term) semantics.Lane {
	side := m.index()
	if o.contents[side] == nil {
		o.contents[side] = m.Initial(o.constant[side])
		m.spend(len(o.contents[side]))
	}
	bytes := o.contents[side]
	switch {
	case offset.IsConst() && offset.Max < uint64(len(bytes)):
		return bytes[offset.Max]
	case offset.IsConst() || len(bytes) == 0:
		return m.Poisoned(8)
	case len(bytes) > longestTable:
		return m.tableByte(bytes, offset)
	}
	base, low := m.SplitOffset(offset)
	first, last := uint64(0), uint64(len(bytes)-1)
	if offset.Max <= last && base.Max <= last {
		first, last = min(low.Max, offset.Max), offset.Max
	}
	result := bytes[last]
	for at := last; at > first; at-- {
		result = m.Choose(m.Eq(offset, m.Uint(offset.Width, at-1)), bytes[at-1], result)
	}
	return result
}

// tableByte reads a long table of numbers as a function that is named for its contents.
func (m *machine) tableByte(bytes []semantics.Lane, offset *term.Term) semantics.Lane {
	contents := make([]byte, len(bytes))
	for i, x := range bytes {
		if !x.Bits.IsConst() || m.Generous && m.IsUnusable(x) != m.False {
			semantics.Stuck("it indexes a long table that holds more than numbers")
		}
		contents[i] = byte(x.Bits.Max)
	}
	m.spend(len(bytes) / 16)
	return m.Defined(m.Input(fmt.Sprintf("table %x", sha256.Sum256(contents)), 8, offset))
}

// reader returns a way to read the memory at a pointer as it is now.
func (m *machine) reader(p semantics.Lane) func(offset *term.Term) semantics.Lane {
	targets := m.targets(p)
	views := make([]func(*term.Term) semantics.Lane, len(targets))
	for i, t := range targets {
		views[i] = m.viewOf(t, m.guard)
	}
	return func(offset *term.Term) semantics.Lane {
		result := views[0](offset)
		for i := 1; i < len(views); i++ {
			result = m.Choose(targets[i].when, views[i](offset), result)
		}
		return result
	}
}

// Read returns the bytes at p.
func (m *machine) Read(p semantics.Lane, size int) []semantics.Lane {
	read, bytes := m.reader(p), make([]semantics.Lane, size)
	for i := range bytes {
		bytes[i] = read(m.Uint(p.Bits.Width, uint64(i)))
	}
	return bytes
}

// record adds a write at an offset from a target.
func (m *machine) record(t target, offset uint64, w write) {
	w.guard, w.when, w.address = m.guard, m.simplified(m.And(w.when, t.when)), m.Plus(t.address, offset)
	if w.when == m.False {
		return
	}
	history := &m.outside
	if t.known != nil && t.known.isPrivate {
		history, w.address = &t.known.writes, m.Sub(w.address, t.known.start)
	} else {
		if w.size == nil {
			m.publish(w.value)
		}
		w.object, w.value.Object = t.object, nil
	}
	w.base, w.offset = m.SplitOffset(w.address)
	*history = append(*history, w)
	m.spend(1)
}

// Write sets the bytes at p.
func (m *machine) Write(when *term.Term, p semantics.Lane, bytes []semantics.Lane) {
	for _, t := range m.targets(p) {
		for i, value := range bytes {
			m.record(t, uint64(i), write{when: when, value: value})
		}
	}
}

// These are the most bytes of a range that are written one by one: if its size is a constant, and if it is not.
const (
	longestFixed    = 1024
	longestVariable = 64
)

// writeRange writes size bytes, which a function of their offset gives.
func (m *machine) writeRange(when *term.Term, to semantics.Lane, size *term.Term,
	bytes func(*term.Term) semantics.Lane) {
	for _, t := range m.targets(to) {
		if size.Max > longestFixed || !size.IsConst() && size.Max > longestVariable {
			m.record(t, 0, write{when: when, size: size, bytes: bytes})
			continue
		}
		for i := range size.Max {
			offset := m.Uint(size.Width, i)
			m.record(t, i, write{when: m.And(when, m.Ult(offset, size)), value: bytes(offset)})
		}
	}
}

// Copy is llvm.memmove.
func (m *machine) Copy(to, from semantics.Lane, size *term.Term) {
	for _, t := range m.targets(from) { // a range that is not spelled out must not carry a variable's address away
		if t.known != nil && size.Max > longestVariable {
			for _, w := range t.known.writes {
				m.publish(w.value)
			}
		}
	}
	m.writeRange(m.True, to, size, m.reader(from))
}

// Fill is llvm.memset.
func (m *machine) Fill(to, value semantics.Lane, size *term.Term) { m.fill(m.True, to, value, size) }

func (m *machine) fill(when *term.Term, to, value semantics.Lane, size *term.Term) {
	m.writeRange(when, to, size, func(*term.Term) semantics.Lane { return value })
}
