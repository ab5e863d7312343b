package pointee

import (
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// term is a type that may hold unknown pointees. A negative term is the
// complement of the ID of a type with none; a positive one indexes a node.
type term int32

const noTerm term = 0

func exact(t *ir.Type) term { return ^term(t.ID) }

func (t term) isExact() bool { return t < 0 }

// maxDepth bounds how deep inferred types nest. A walk down a linked list would
// otherwise make one level of pointer for each step.
const maxDepth = 12

// node is an unknown pointee, or a pointer, vector, array or function type with one inside.
type node struct {
	shape  term // the plain type; none for an unknown
	solved term
	parent term  // what it was unified with, if anything
	first  int32 // where its parts start: the pointee, element or result, then any parameters
	rank   uint8
	depth  uint8 // of solved
	busy   bool  // it is being resolved
}

// equation asks that two terms be equal.
type equation struct {
	a, b        term
	handlesOnly bool
}

// solver unifies terms, with a union-find forest that can undo a failed attempt.
type solver struct {
	types

	nodes       []node
	parts       []term
	hasHandles  bool
	equations   []equation // kept only if there are handles; otherwise each is solved as it comes
	linked      []term     // the nodes that the current attempt gave a parent
	handlesOnly bool
}

func newSolver(m *ir.Module) solver {
	return solver{types: types{m: m}, nodes: make([]node, 1, 64),
		hasHandles: slices.ContainsFunc(m.Structs, isHandleStruct)}
}

func (s *solver) newNode(shape *ir.Type, parts ...term) term {
	n := node{first: int32(len(s.parts))}
	if shape != nil {
		n.shape = exact(shape)
	}
	s.nodes = grow.Append(s.nodes, n)
	for _, part := range parts {
		s.parts = grow.Append(s.parts, part)
	}
	return term(len(s.nodes) - 1)
}

// fresh returns a term for t with a new unknown for each missing hint. Those inside structs and function types are i8.
func (s *solver) fresh(t *ir.Type) term {
	facts := s.of(t)
	switch {
	case !facts.open:
		return exact(t)
	case !facts.carrier:
		return exact(s.fill(t))
	case t.Elem == nil:
		return s.newNode(t, s.newNode(nil))
	}
	return s.newNode(t.Plain(), s.fresh(t.Elem))
}

// function returns the term of a function type from its result and parameters.
func (s *solver) function(shape *ir.Type, parts []term) term {
	for i, part := range parts {
		if !part.isExact() || part != exact(typePart(shape, i)) {
			return s.newNode(shape.Plain(), parts...)
		}
	}
	return exact(shape)
}

// pointing returns the term of a pointer, or vector of them, like t but with this pointee.
func (s *solver) pointing(t *ir.Type, pointee term) term {
	switch {
	case pointee.isExact():
		return exact(s.withPointee(t, s.typeOf(pointee)))
	case t.IsVector():
		return s.newNode(t.Plain(), s.pointing(t.Elem, pointee))
	}
	return s.newNode(t.Plain(), pointee)
}

// shape returns a term's plain type, or nil for an unknown.
func (s *solver) shape(t term) *ir.Type {
	if t.isExact() {
		return s.typeOf(t).Plain()
	}
	shape := s.nodes[t].shape
	if shape != noTerm {
		return s.typeOf(shape)
	}
	return nil
}

func typePart(t *ir.Type, i int) *ir.Type {
	if i == 0 {
		return t.Elem
	}
	return t.Fields[i-1]
}

// part returns a term's pointee, element or result for 0, and a parameter from 1 on.
func (s *solver) part(t term, i int) term {
	if t.isExact() {
		return exact(typePart(s.typeOf(t), i))
	}
	return s.parts[int(s.nodes[t].first)+i]
}

// pointee returns what a pointer, or each in a vector of them, points to.
func (s *solver) pointee(t term) term {
	if s.shape(t).IsVector() {
		t = s.part(t, 0)
	}
	return s.part(t, 0)
}

// indexed returns the member of t that the indices select.
func (s *solver) indexed(t term, indices []*ir.Value) term {
	for ; len(indices) > 0 && !t.isExact(); indices = indices[1:] {
		t = s.part(t, 0)
	}
	if len(indices) == 0 {
		return t
	}
	return exact(s.typeOf(t).Indexed(indices))
}

func (s *solver) equal(a, b term) {
	switch {
	case a == b || a.isExact() && b.isExact():
	case s.hasHandles:
		s.equations = grow.Append(s.equations, equation{a: a, b: b})
	default:
		s.attempt(equation{a: a, b: b})
	}
}

// shareHandle asks that a and b be equal only if they lead to an image or the like.
func (s *solver) shareHandle(a, b term) {
	if s.hasHandles {
		s.equations = grow.Append(s.equations, equation{a: a, b: b, handlesOnly: true})
	}
}

func (s *solver) solve() {
	if s.hasHandles {
		s.spreadHandles()
	}
	for _, e := range s.equations {
		if !e.handlesOnly {
			s.attempt(e)
		}
	}
}

// spreadHandles solves with all other evidence ignored, and keeps only where the handles went.
func (s *solver) spreadHandles() {
	s.handlesOnly = true
	for _, e := range s.equations {
		s.attempt(e)
	}
	s.handlesOnly = false
	for i := range s.nodes {
		root := s.find(term(i))
		if root.isExact() {
			s.nodes[i].parent = root
		}
	}
	for i := range s.nodes {
		n := &s.nodes[i]
		n.rank = 0
		if n.shape != noTerm || !n.parent.isExact() {
			n.parent = noTerm
		}
	}
}

func (s *solver) attempt(e equation) {
	s.linked = s.linked[:0]
	if !s.unify(e.a, e.b, 0) {
		for _, t := range s.linked {
			s.nodes[t].parent = noTerm
		}
	}
}

func (s *solver) find(t term) term {
	for !t.isExact() && s.nodes[t].parent != noTerm {
		t = s.nodes[t].parent
	}
	return t
}

// unify has no occurs check. It links two nodes before their parts, so a cycle
// ends the recursion, and resolve cuts the cycle later.
func (s *solver) unify(a, b term, depth int) bool {
	a, b = s.find(a), s.find(b)
	if a == b || depth > 2*maxDepth {
		return true
	}
	if s.outranks(a, b) {
		a, b = b, a
	}
	if a.isExact() {
		return false
	}
	shape := s.shape(a)
	if shape != nil && shape != s.shape(b) ||
		shape == nil && s.handlesOnly && b.isExact() && !s.of(s.typeOf(b)).handle {
		return false
	}
	s.nodes[a].parent, s.linked = b, append(s.linked, a)
	if !b.isExact() && s.nodes[b].rank == s.nodes[a].rank {
		s.nodes[b].rank++
	}
	for i := 0; shape != nil && i <= len(shape.Fields); i++ {
		if !s.unify(s.part(a, i), s.part(b, i), depth+1) {
			return false
		}
	}
	return true
}

// outranks reports whether a should be the parent of b: it says more, or has the taller tree.
func (s *solver) outranks(a, b term) bool {
	if a.isExact() || b.isExact() {
		return a.isExact()
	}
	x, y := &s.nodes[a], &s.nodes[b]
	if (x.shape == noTerm) != (y.shape == noTerm) {
		return y.shape == noTerm
	}
	return x.rank > y.rank
}

// resolve returns the type that the solution gives a term.
func (s *solver) resolve(t term) *ir.Type {
	if t.isExact() {
		return s.typeOf(t)
	}
	solved, _ := s.resolveWithin(t, maxDepth)
	return solved
}

// resolveWithin also returns the type's depth. It returns nil for an unknown, a cycle, or a type deeper than room.
func (s *solver) resolveWithin(t term, room uint8) (*ir.Type, uint8) {
	t = s.find(t)
	if t.isExact() {
		return s.typeOf(t), 0
	}
	n := &s.nodes[t]
	if n.shape == noTerm || n.busy || max(n.depth, 1) > room {
		return nil, 0
	}
	if n.solved != noTerm {
		return s.typeOf(n.solved), n.depth
	}
	n.busy, n.depth = true, 1
	next := 0
	resolveNext := func(shape *ir.Type) *ir.Type {
		part, depth := s.resolveWithin(s.part(t, next), room-1)
		next++
		if part == nil {
			return s.fill(shape)
		}
		n.depth = max(n.depth, depth+1)
		return part
	}
	solved := s.typeOf(n.shape)
	if solved.IsPointer() {
		solved = s.withPointee(solved, resolveNext(s.m.I8))
	} else {
		solved = s.m.MapParts(solved, resolveNext)
	}
	n.busy, n.solved = false, exact(solved)
	return solved, n.depth
}
