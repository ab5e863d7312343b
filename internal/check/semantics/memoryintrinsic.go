package semantics

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// blockIntrinsic copies or sets memory.
func (m *Machine) blockIntrinsic(c *call) Value {
	c.need(4)
	to, source := c.args[0][0], c.args[1][0]
	size := m.Use(c.args[2][0], "gives poison or undef as a length")
	m.World.UndefinedIf(m.Not(m.fits(false, size, to.Bits.Width)), "accesses memory out of bounds")
	some := m.Not(m.IsZero(size))
	m.reach(some, to, m.Resize(size, to.Bits.Width), c.in.Attrs.OfParam(0).Align(), true)
	work := func() Value {
		m.World.Fill(to, source, m.Resize(size, to.Bits.Width))
		return nil
	}
	if !strings.HasPrefix(c.name, "memset") {
		m.reach(some, source, m.Resize(size, source.Bits.Width), c.in.Attrs.OfParam(1).Align(), false)
		if c.name != "memmove" {
			m.World.UndefinedIf(m.overlap(to, source, size), "copies between ranges that overlap")
		}
		work = func() Value {
			m.World.Copy(to, source, m.Resize(size, to.Bits.Width))
			return nil
		}
	}
	if c.number(3) == 0 {
		return work()
	}
	return m.World.Perform(&Effect{Sort: Volatile, Name: c.name, Args: slices.Concat(c.args...), Source: c.in,
		Alone: work})
}

// overlap returns the truth of two ranges of one object sharing some bytes but not all.
func (m *Machine) overlap(p, q Lane, size *term.Term) *term.Term {
	same := m.Eq(p.Object, q.Object)
	if p.Bits.Width != q.Bits.Width || same == m.False {
		return m.False
	}
	size = m.Resize(size, p.Bits.Width)
	near := m.Or(m.Ult(m.Sub(p.Bits, q.Bits), size), m.Ult(m.Sub(q.Bits, p.Bits), size))
	return m.All(same, near, m.Not(m.Eq(p.Bits, q.Bits)))
}

// maskedAccess reads or writes the lanes whose mask is set.
func (m *Machine) maskedAccess(c *call) Value {
	loads := !c.in.Type.IsVoid()
	at, last := 1, len(c.args)-1 // the places of the address and of the last argument
	if loads {
		at = 0
	}
	align := c.in.Attrs.OfParam(at).Align()
	if len(c.args) == 4 { // before LLVM 22 the alignment is an argument
		align = ir.AlignOf(c.number(at + 1))
	} else {
		c.need(3)
	}
	values, mask, t := c.args[0], c.args[last], c.types[0]
	if loads {
		values, mask, t = c.args[last], c.args[last-1], c.in.Type
	}
	if m.isPacked(t) {
		Stuck("it masks an access of %s", t)
	}
	result := make(Value, len(values))
	for i, x := range values {
		active := m.Use(mask[i], "masks an access with poison or undef")
		p, laneAlign := c.args[at][0], align
		if c.types[at].IsVector() {
			p = c.args[at][i]
		} else {
			m.World.UndefinedIf(m.And(active, m.Not(m.IsAligned(p.Bits, align.Bytes()))), "makes a misaligned access")
			p, laneAlign = m.Offset(p, m.memberOffset(t, uint64(i))), 0
		}
		result[i] = x
		if active == m.False {
			continue
		}
		m.reach(active, p, m.sizeOf(t.Elem, p), laneAlign, !loads)
		if loads {
			result[i] = m.Choose(active, m.read(t.Elem, p)[0], x)
		} else {
			m.write(active, t.Elem, Value{x}, p)
		}
	}
	if !loads {
		return nil
	}
	return result
}

// expandingLoad reads neighbours in memory into the lanes whose mask is set.
func (m *Machine) expandingLoad(c *call) Value {
	c.need(3)
	result := slices.Clone(c.args[2])
	m.eachPacked(c, 0, c.in.Type, false, func(i int, active *term.Term, p Lane) {
		result[i] = m.Choose(active, m.read(c.in.Type.Elem, p)[0], result[i])
	})
	return result
}

// compressingStore writes the lanes whose mask is set to neighbours in memory.
func (m *Machine) compressingStore(c *call) {
	c.need(3)
	m.eachPacked(c, 1, c.types[0], true, func(i int, active *term.Term, p Lane) {
		m.write(active, c.types[0].Elem, c.args[0][i:i+1], p)
	})
}

// eachPacked checks and visits the address of each lane of a t that may be active. The first address is the
// argument numbered at, and the mask follows that.
func (m *Machine) eachPacked(c *call, at int, t *ir.Type, writes bool, visit func(i int, active *term.Term, p Lane)) {
	if m.isPacked(t) {
		Stuck("it masks an access of %s", t)
	}
	p := c.args[at][0]
	aligned := m.IsAligned(p.Bits, c.in.Attrs.OfParam(at).Align().Bytes())
	size := m.sizeOf(t.Elem, p)
	for i, lane := range c.args[at+1] {
		active := m.Use(lane, "masks an access with poison or undef")
		if active == m.False {
			continue
		}
		m.World.UndefinedIf(m.And(active, m.Not(aligned)), "makes a misaligned access")
		m.reach(active, p, size, 0, writes)
		visit(i, active, p)
		p.Bits = m.Add(p.Bits, m.Ite(active, size, m.Zero(size.Width)))
	}
}
