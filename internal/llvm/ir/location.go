package ir

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
)

// Location is the fields of a DILocation. Nearly every instruction with debug information has its own, so they
// have a quicker way than the schema's.
type Location struct {
	Scope, InlinedAt *Metadata
	AtomGroup        uint64
	Line             uint32
	Column           uint16
	AtomRank         uint8
	IsImplicitCode   bool
}

// The slots that the schema gives those fields, in Ops and then in Ints.
const (
	scopeSlot, inlinedAtSlot, numLocationOps                                     = 0, 1, 2
	lineSlot, columnSlot, implicitSlot, atomGroupSlot, rankSlot, numLocationInts = 0, 1, 2, 3, 4, 5
)

// NewLocation returns a DILocation. It may share its Ops with the one before, so only [Metadata.SetRef] may change them.
// Its Ints end after the column if the rest are zero.
func (m *Module) NewLocation(at Location) *Metadata {
	md := m.newNode(DILocation)
	last := m.nodes.lastScopes
	if last == nil || last[scopeSlot] != at.Scope || last[inlinedAtSlot] != at.InlinedAt {
		m.nodes.lastScopes = m.NodeList(numLocationOps)
		m.nodes.lastScopes[scopeSlot], m.nodes.lastScopes[inlinedAtSlot] = at.Scope, at.InlinedAt
	}
	md.Ops = m.nodes.lastScopes
	ints := [numLocationInts]uint64{
		lineSlot: uint64(at.Line), columnSlot: uint64(at.Column), atomGroupSlot: at.AtomGroup,
		rankSlot: uint64(at.AtomRank),
	}
	if at.IsImplicitCode {
		ints[implicitSlot] = 1
	}
	if at.IsImplicitCode || at.AtomGroup != 0 || at.AtomRank != 0 {
		md.Ints = m.slabs.numbers.take(numLocationInts)
	} else {
		md.Ints = m.slabs.numbers.take(columnSlot + 1)
	}
	copy(md.Ints, ints[:])
	return md
}

// Location returns the fields of a DILocation. For nil and for other metadata, they are all zero.
func (md *Metadata) Location() Location {
	if md == nil || md.Kind != DILocation {
		return Location{}
	}
	ops, ints := md.Ops[:numLocationOps], md.Ints
	at := Location{
		Scope: ops[scopeSlot], InlinedAt: ops[inlinedAtSlot],
		Line: uint32(ints[lineSlot]), Column: uint16(ints[columnSlot]),
	}
	if len(ints) == numLocationInts {
		at.IsImplicitCode, at.AtomGroup, at.AtomRank = ints[implicitSlot] != 0, ints[atomGroupSlot],
			uint8(ints[rankSlot])
	}
	return at
}

// LocationSet gives equal locations one node. It is a hash set with open addressing, small enough to stay in the cache.
type LocationSet struct {
	nodes []*Metadata
	slots []uint32 // 0, or one more than an index in nodes; their number is a power of two
}

// Reset empties the set, and makes room for about so many locations.
func (s *LocationSet) Reset(locations int) {
	s.nodes = slices.Grow(s.nodes[:0], locations)
	s.slots = grow.Zeroed(s.slots, max(2<<bits.Len(uint(locations)), leastSlots))
}

// Get returns the set's node for a location, whose Scope is not nil, and reports whether it had to make it.
func (s *LocationSet) Get(m *Module, at Location) (md *Metadata, isNew bool) {
	if 2*len(s.nodes) >= len(s.slots) {
		s.slots = make([]uint32, max(2*len(s.slots), leastSlots))
		for i, old := range s.nodes {
			*s.slotFor(m, old.Location()) = uint32(i + 1)
		}
	}
	slot := s.slotFor(m, at)
	isNew = *slot == 0
	if isNew {
		s.nodes = grow.Append(s.nodes, m.NewLocation(at))
		*slot = uint32(len(s.nodes))
	}
	return s.nodes[*slot-1], isNew
}

// slotFor returns the slot that has a location, or else the free one that it belongs in.
func (s *LocationSet) slotFor(m *Module, at Location) *uint32 {
	scopes := uint64(at.Scope.ID)
	if at.InlinedAt != nil {
		scopes |= uint64(at.InlinedAt.ID) << 32
	}
	numbers := uint64(at.Line)<<32 | uint64(at.Column)<<8 | uint64(at.AtomRank)
	sum := m.hasher.start.add(scopes).add(numbers).add(at.AtomGroup)
	for place := int(sum >> 1); ; place++ {
		slot := &s.slots[place&(len(s.slots)-1)]
		if *slot == 0 || s.nodes[*slot-1].Location() == at {
			return slot
		}
	}
}
