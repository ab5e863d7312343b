package ir

// slab hands out zeroed elements from chunks that grow with use, so a tiny
// module touches little memory and a large one allocates seldom.
type slab[T any] struct {
	free  []T
	chunk int
}

const (
	firstChunk = 32
	lastChunk  = 4096
)

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		if n > lastChunk/4 {
			return make([]T, n)
		}
		s.chunk = min(max(2*s.chunk, firstChunk), lastChunk)
		s.free = make([]T, max(s.chunk, n))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

// Operands returns a zeroed list of n values from the module's slab. Appending to it copies.
func (m *Module) Operands(n int) []*Value { return m.operands.take(n) }

func (m *Module) copyOperands(args []*Value) []*Value {
	list := m.operands.take(len(args))
	copy(list, args)
	return list
}
