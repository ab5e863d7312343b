package ir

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

// NewLocation returns a DILocation.
func (m *Module) NewLocation(at Location) *Metadata {
	md := m.newNode(DILocation)
	md.Ops = m.NodeList(numLocationOps)
	md.Ops[scopeSlot], md.Ops[inlinedAtSlot] = at.Scope, at.InlinedAt
	md.Ints = m.slabs.numbers.take(numLocationInts)
	md.Ints[lineSlot], md.Ints[columnSlot] = uint64(at.Line), uint64(at.Column)
	md.Ints[atomGroupSlot], md.Ints[rankSlot] = at.AtomGroup, uint64(at.AtomRank)
	if at.IsImplicitCode {
		md.Ints[implicitSlot] = 1
	}
	return md
}

// Location returns the fields of a DILocation. For nil and for other metadata, they are all zero.
func (md *Metadata) Location() Location {
	if md == nil || md.Kind != DILocation {
		return Location{}
	}
	ops, ints := md.Ops[:numLocationOps], md.Ints[:numLocationInts]
	return Location{
		Scope: ops[scopeSlot], InlinedAt: ops[inlinedAtSlot],
		Line: uint32(ints[lineSlot]), Column: uint16(ints[columnSlot]), IsImplicitCode: ints[implicitSlot] != 0,
		AtomGroup: ints[atomGroupSlot], AtomRank: uint8(ints[rankSlot]),
	}
}

// LocationSet gives equal locations one node.
type LocationSet struct{ table internTable[Metadata] }

// Get returns the set's node for a location, whose Scope is not nil, and reports whether it had to make it.
func (s *LocationSet) Get(m *Module, at Location) (md *Metadata, isNew bool) {
	nodes := uint64(at.Scope.ID)
	if at.InlinedAt != nil {
		nodes |= uint64(at.InlinedAt.ID) << 32
	}
	numbers := uint64(at.Line)<<32 | uint64(at.Column)<<8 | uint64(at.AtomRank)
	sum := m.hasher.start.add(nodes).add(numbers).add(at.AtomGroup)
	md = s.table.find(sum, func(md *Metadata) bool { return md.Location() == at })
	if md != nil {
		return md, false
	}
	md = m.NewLocation(at)
	s.table.add(sum, md)
	return md, true
}

// Reset empties the set, and makes room for about so many locations.
func (s *LocationSet) Reset(locations int) { s.table.reset(locations) }
