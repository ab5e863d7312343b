package ir

import (
	"unsafe"

	"github.com/llspv/llspv/internal/base/grow"
)

// slabs is the memory of a module's many small parts.
type slabs struct {
	values    slab[Value]
	details   slab[details]
	operands  slab[*Value]
	blocks    slab[Block]
	funcs     slab[Func]
	attached  slab[Attachment]
	nodes     slab[Metadata]
	leaves    slab[leaf]
	nodeLists slab[*Metadata]
	numbers   slab[uint64]

	spare expansionLists
}

// slab hands out zeroed elements from chunks that grow with use, so a tiny
// module touches little memory and a large one allocates seldom.
type slab[T any] struct {
	chunk []T
	used  int
}

// The sizes of chunks in bytes. The largest is still in the cache when its last element is filled.
const (
	firstChunk = 1 << 10
	lastChunk  = 1 << 16
)

func (s *slab[T]) take(n int) []T {
	if n > len(s.chunk)-s.used {
		return s.takeFresh(n)
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

func (s *slab[T]) one() *T {
	if s.used == len(s.chunk) {
		return &s.takeFresh(1)[0]
	}
	s.used++
	return &s.chunk[s.used-1]
}

func (s *slab[T]) takeFresh(n int) []T {
	size := int(unsafe.Sizeof(s.chunk[0]))
	if n*size > lastChunk/4 {
		return make([]T, n)
	}
	s.chunk, s.used = make([]T, max(min(max(2*len(s.chunk), firstChunk/size), lastChunk/size), n)), n
	return s.chunk[:n:n]
}

// listStore builds lists, one after another, in a slab. A worker has one of its own.
type listStore[T any] struct {
	open []T // the list being built
	done slab[T]
	_    [64]byte // keeps the next worker's store off this one's cache line
}

func (s *listStore[T]) add(item T) { s.open = grow.Append(s.open, item) }

// finish returns the items added since its last call.
func (s *listStore[T]) finish() []T {
	list := s.done.take(len(s.open))
	copy(list, s.open)
	s.open = s.open[:0]
	return list
}

// Operands returns a zeroed list of n values from the module's slab. Appending to it copies.
func (m *Module) Operands(n int) []*Value { return m.slabs.operands.take(n) }

// CopyOperands is Operands, filled from args.
func (m *Module) CopyOperands(args []*Value) []*Value {
	list := m.slabs.operands.take(len(args))
	for i := range args { //nolint:staticcheck // For a few pointers, copy's call costs more than the loop.
		list[i] = args[i]
	}
	return list
}
