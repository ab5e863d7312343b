package text

import "github.com/llspv/llspv/internal/llvm/ir"

// symbol is a name or, if the name is empty, a number.
type symbol struct {
	name   string
	number uint32
}

// symbol returns what the current token names.
func (p *parser) symbol() symbol {
	if p.kind == localNumber || p.kind == globalNumber || p.kind == labelNumber {
		return symbol{number: uint32(p.number)}
	}
	return symbol{name: p.text}
}

// counter hands out the numbers of unnamed values, which must rise but may leave gaps.
type counter uint64

// claim returns the symbol that the current token defines; one with no name gets the next number.
func (p *parser) claim(c *counter) symbol {
	switch {
	case p.kind == localNumber || p.kind == globalNumber || p.kind == labelNumber:
		if counter(p.number) < *c {
			p.fail(p.errorf("%s is out of order: the next free number is %d", p.spelling(), *c).
				Hint("unnamed parameters, blocks and values share one rising count; renumber this one or name it"))
		}
		*c = counter(p.number)
	case p.text != "":
		return symbol{name: p.text}
	}
	return c.take()
}

func (c *counter) take() symbol {
	*c++
	return symbol{number: uint32(*c - 1)}
}

// numbered maps numbers to things. It is a slice for the numbers that a file of
// this size can use up, and a map for the rest, so a large number costs nothing.
type numbered[T any] struct {
	bound  uint32
	dense  []*T
	used   []uint32
	sparse map[uint32]*T
}

func denseBound(src string) uint32 { return uint32(len(src)/8 + 64) }

func (n *numbered[T]) get(number uint32) *T {
	if int(number) < len(n.dense) {
		return n.dense[number]
	}
	return n.sparse[number]
}

func (n *numbered[T]) set(number uint32, thing *T) {
	if number >= n.bound {
		put(&n.sparse, number, thing)
		return
	}
	*ir.ByID(&n.dense, int32(number)), n.used = thing, append(n.used, number)
}

func (n *numbered[T]) clear() {
	for _, number := range n.used {
		n.dense[number] = nil
	}
	n.used, n.sparse = n.used[:0], nil
}

// put stores into a map, which it makes on first use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// emptied returns m with no entries. Clearing takes as long as the map once
// was large, so a large one is dropped.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > 1024 {
		return nil
	}
	clear(m)
	return m
}
