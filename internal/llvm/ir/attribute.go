package ir

import (
	"cmp"
	"math/big"
	"slices"
)

// Attr is one attribute. The kind's [AttrForm] says which fields it uses.
type Attr struct {
	Kind     AttrKind
	Int      uint64
	Type     *Type
	Key, Val string
	Ranges   []Range
}

// Range is the half-open, wrapping interval [Low, High) of integers, as non-negative bit patterns.
type Range struct {
	Bits      int
	Low, High *big.Int
}

// AttrSet is the attributes of one place, sorted by kind and key; string
// attributes come last. Sets are shared, so With and Without copy.
type AttrSet []Attr

func compareAttrs(a, b Attr) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key))
}

// NewAttrSet sorts attrs in place and returns them as a set. Of two of one kind, the later wins.
func NewAttrSet(attrs ...Attr) AttrSet {
	slices.Reverse(attrs)
	slices.SortStableFunc(attrs, compareAttrs)
	return slices.CompactFunc(attrs, func(a, b Attr) bool { return compareAttrs(a, b) == 0 })
}

// Get returns the attribute of a kind, or nil.
func (s AttrSet) Get(kind AttrKind) *Attr {
	for i := range s {
		if s[i].Kind == kind {
			return &s[i]
		}
	}
	return nil
}

// Has reports whether the set has an attribute of a kind.
func (s AttrSet) Has(kind AttrKind) bool { return s.Get(kind) != nil }

// Lookup returns the value of a string attribute.
func (s AttrSet) Lookup(key string) (string, bool) {
	for i := len(s) - 1; i >= 0 && s[i].Kind == AttrString; i-- {
		if s[i].Key == key {
			return s[i].Val, true
		}
	}
	return "", false
}

// With returns the set with attrs added or replaced.
func (s AttrSet) With(attrs ...Attr) AttrSet { return NewAttrSet(slices.Concat(s, attrs)...) }

// Without returns the set less the attributes of these kinds.
func (s AttrSet) Without(kinds ...AttrKind) AttrSet {
	return slices.DeleteFunc(slices.Clone(s), func(a Attr) bool { return slices.Contains(kinds, a.Kind) })
}

// AttrList is the attributes of a function or a call. Lists are shared and never
// change once in use. The methods take nil, which has no attributes.
type AttrList struct {
	Fn, Ret AttrSet
	Params  []AttrSet // may be shorter than the parameters
}

// OfFunc returns the attributes of the function itself.
func (l *AttrList) OfFunc() AttrSet {
	if l == nil {
		return nil
	}
	return l.Fn
}

// OfResult returns the attributes of the result.
func (l *AttrList) OfResult() AttrSet {
	if l == nil {
		return nil
	}
	return l.Ret
}

// OfParam returns the attributes of parameter i.
func (l *AttrList) OfParam(i int) AttrSet {
	if l == nil || i >= len(l.Params) {
		return nil
	}
	return l.Params[i]
}

// Clone returns a list that the caller may change, with room for at least params parameters.
func (l *AttrList) Clone(params int) *AttrList {
	if l == nil {
		return &AttrList{Params: make([]AttrSet, params)}
	}
	c := &AttrList{Fn: l.Fn, Ret: l.Ret, Params: make([]AttrSet, max(params, len(l.Params)))}
	copy(c.Params, l.Params)
	return c
}

// Align returns the alignment that the set gives a pointer, or zero if it gives none.
func (s AttrSet) Align() Align {
	attr := s.Get(AttrAlign)
	if attr != nil {
		return AlignOf(attr.Int)
	}
	return 0
}

// The values of uwtable. With no argument it is asynchronous.
const (
	SyncUnwindTable  = 1
	AsyncUnwindTable = 2
)

// Access says whether memory is read, written or both.
type Access uint8

// The accesses.
const (
	NoAccess Access = iota
	ReadAccess
	WriteAccess
	ReadWriteAccess
)

// MemoryPlace is a sort of memory that the memory attribute speaks of.
type MemoryPlace uint8

// The places, numbered as in LLVM 22.
const (
	ArgMem MemoryPlace = iota
	InaccessibleMem
	ErrnoMem
	OtherMem
	TargetMem0
	TargetMem1
	NumMemoryPlaces
)

// Memory is the value of the memory attribute: an Access for each place. Zero is memory(none).
type Memory uint64

// Everywhere returns the same access for every place.
func Everywhere(access Access) Memory {
	var m Memory
	for place := range NumMemoryPlaces {
		m = m.With(place, access)
	}
	return m
}

// At returns the access for one place.
func (m Memory) At(place MemoryPlace) Access { return Access(m >> (2 * place) & 3) }

// With returns m with the access for one place changed.
func (m Memory) With(place MemoryPlace, access Access) Memory {
	return m&^(3<<(2*place)) | Memory(access)<<(2*place)
}

// Anywhere returns the union of the accesses of all places.
func (m Memory) Anywhere() Access {
	var access Access
	for place := range NumMemoryPlaces {
		access |= m.At(place)
	}
	return access
}

// Memory returns what a function with these attributes may do to memory.
func (s AttrSet) Memory() Memory {
	a := s.Get(AttrMemory)
	if a != nil {
		return Memory(a.Int)
	}
	return Everywhere(ReadWriteAccess)
}

// NoCapture reports whether the set has captures(none), which older releases spell nocapture.
func (s AttrSet) NoCapture() bool {
	a := s.Get(AttrCaptures)
	return a != nil && a.Int == 0
}
