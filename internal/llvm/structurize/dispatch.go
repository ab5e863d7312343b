package structurize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// gathered is what the edges seen so far hold in one slot.
type gathered struct {
	stamp, count int
	value        *ir.Value
	differs      bool
}

// gather leads edges into the new node that b builds, and returns the values that they bring, as seen there.
func (n *net) gather(edges []*edge, into *node, b *ir.Builder) []carried {
	n.changed = true
	n.stamp++
	var values []carried
	for _, e := range edges {
		if e.from.mark == n.stamp { // a phi cannot tell two edges from one block apart
			e = n.split(e)
		}
		e.from.mark, e.to = n.stamp, into
		into.in = append(into.in, e)
		for _, c := range e.values {
			g := &n.bySlot[c.slot]
			if g.stamp != n.stamp {
				*g = gathered{stamp: n.stamp, value: c.value}
				values = append(values, c)
			}
			g.count++
			g.differs = g.differs || g.value != c.value
		}
	}
	for i, c := range values {
		g := n.bySlot[c.slot]
		if g.differs || g.count < len(edges) && !c.value.IsConstant() {
			values[i].value = b.Phi(c.value.Type)
			into.phis = append(into.phis, values[i])
		}
	}
	return values[:len(values):len(values)]
}

// split puts an empty block on an edge, and returns the half that leaves it.
func (n *net) split(e *edge) *edge {
	n.changed = true
	middle, b := n.addNode("flow.edge", e.from)
	b.Br(e.to.block)
	rest := *e
	rest.from, rest.label = middle, e.to.block
	middle.in, middle.out = []*edge{e}, []*edge{&rest}
	*e = edge{from: e.from, to: middle, label: e.label}
	return &rest
}

// funnel leads edges through one new node, and returns the edge out of it, which stands for them all.
func (n *net) funnel(name string, edges []*edge) *edge {
	guard, b := n.addNode(name, edges[0].from)
	first, last := edges[0].to, edges[0].to
	for _, e := range edges {
		if e.to.position < first.position {
			first = e.to
		}
		end := e.lastTarget()
		if end.position > last.position {
			last = end
		}
	}
	out := connect(guard, first, nil)
	if first != last {
		for _, e := range edges {
			if e.selector == nil {
				e.selector, e.targets = b.Int32(e.to.id), &targetHeap{target: e.to}
			}
			out.targets = out.targets.meld(e.targets)
		}
		out.selector, out.last = edges[0].selector, last
		if len(edges) > 1 {
			guard.picks = b.Phi(b.I32)
			out.selector = guard.picks
		}
	}
	out.values = n.gather(edges, guard, b)
	b.Br(first.block)
	return out
}

func (e *edge) lastTarget() *node {
	if e.selector != nil {
		return e.last
	}
	return e.to
}

// peel makes the guard that e leaves branch to e's first target if the selector names it. E stands for the rest.
func (n *net) peel(e *edge) {
	first, selector := e.to, e.selector
	for e.targets.target == first {
		e.targets = e.targets.left.meld(e.targets.right)
	}
	e.to = e.targets.target
	if e.to == e.last {
		e.selector, e.targets = nil, nil
	}
	e.label = e.to.block
	b := ssa.Reopen(n.f, e.from.block)
	b.CondBr(b.Compare(ir.EQ, selector, b.Int32(first.id)), first.block, e.label)
	e.from.out = nil
	connect(e.from, first, e.values)
	e.from.out = append(e.from.out, e)
}

// targetHeap is a skew heap of nodes, least position first.
type targetHeap struct {
	target      *node
	left, right *targetHeap
}

func (h *targetHeap) meld(other *targetHeap) *targetHeap {
	var root *targetHeap
	link := &root
	for h != nil && other != nil {
		if other.target.position < h.target.position {
			h, other = other, h
		}
		*link, link = h, &h.left
		h, h.right = h.right, h.left
	}
	*link = h
	if h == nil {
		*link = other
	}
	return root
}

// edgeList joins in constant time. An edge is in one list at most.
type edgeList struct{ head, tail *edge }

func (l *edgeList) add(e *edge) {
	e.next = nil
	l.join(edgeList{e, e})
}

func (l *edgeList) join(other edgeList) {
	switch {
	case other.head == nil:
	case l.head == nil:
		*l = other
	default:
		l.tail.next, l.tail = other.head, other.tail
	}
}

func (l edgeList) slice() (edges []*edge) {
	for e := l.head; e != nil; e = e.next {
		edges = append(edges, e)
	}
	return edges
}

func (l edgeList) allLeadTo(target *node) bool {
	for e := l.head; e != nil; e = e.next {
		if e.to != target || e.selector != nil {
			return false
		}
	}
	return true
}
