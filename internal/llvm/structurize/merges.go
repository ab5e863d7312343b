package structurize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// closeConstructs finds or makes the merge block of each construct, inner ones first.
func (n *net) closeConstructs(order []*node) {
	for _, at := range slices.Backward(order) {
		if at.isSwitch() {
			n.closeSwitch(at)
		} else {
			n.closeBranch(at)
		}
		l := at.heads()
		if l != nil {
			if at.merge != nil {
				n.splitHeader(at)
			}
			at.pending = n.follow(at, &l.merge, l.breaks, l.after, l.around)
		}
	}
}

// isArm reports whether the edge's target is placed inside the construct that its source heads.
func (e *edge) isArm() bool {
	return e.to.position > e.from.position && e.to.idom == e.from && e.to.follows == nil && !e.to.isLatch() &&
		(e.from.isSwitch() && e.to.position <= e.from.end || !e.from.isSwitch() && e.to.ways == 1)
}

func (n *net) closeBranch(at *node) {
	var edges edgeList
	for _, e := range at.out {
		if e.isArm() {
			edges.join(e.to.pending)
		} else if e.to.position > at.position {
			n.route(e, at.scope, &edges)
		}
	}
	if len(at.joins) == 0 {
		if len(at.arms) < 2 { // one way leads to the merge or continue target of a construct around
			at.pending = edges
			return
		}
		small, large := at.arms[0], at.arms[1]
		if small.size > large.size {
			small, large = large, small
		}
		if small.pending.head == nil {
			at.merge, at.pending = large, large.pending
			return
		}
		if large.pending.head == nil {
			at.merge, at.pending = small, small.pending
			return
		}
	}
	at.pending = n.follow(at, &at.merge, edges, at.joins, at.scope)
}

func (n *net) closeSwitch(at *node) {
	inside := scope{loop: at.scope.loop, switchAt: at}
	for _, e := range at.out {
		if e.isArm() {
			continue // what is pending in it runs into the next case, as it is
		}
		l := inside.loop
		if l != nil && e.to.position >= l.latch.position {
			e = n.split(e) // a case must be a block of its own
		}
		n.route(e, inside, nil)
	}
	at.pending = n.follow(at, &at.merge, at.breaks, at.joins, at.scope)
}

// route sends an edge out of the furthest construct that it may leave at once,
// or else adds it to pending. It reports whether the edge needed a guard of its own.
func (n *net) route(e *edge, s scope, pending *edgeList) (guarded bool) {
	if s.loop != nil && e.to == s.loop.latch {
		if e.selector == nil {
			return false
		}
		e, guarded = n.funnel("flow.guard", []*edge{e}), true
		n.peel(e)
	}
	switch {
	case s.loop != nil && e.to.position > s.loop.latch.position:
		s.loop.breaks.add(e)
	case s.switchAt != nil && e.to.position > s.switchAt.end:
		s.switchAt.breaks.add(e)
	default:
		pending.add(e)
	}
	return guarded
}

// follow sets the merge block for the edges that leave header's construct, and
// leads from there to each of joins. It returns the edges that go further.
func (n *net) follow(header *node, merge **node, edges edgeList, joins []*node, s scope) (pending edgeList) {
	for {
		if len(joins) == 1 && edges.allLeadTo(joins[0]) {
			*merge = joins[0]
			return joins[0].pending
		}
		if edges.head == nil {
			end, b := n.addNode("flow.unreachable", header)
			b.Inst(ir.Unreachable, b.Void)
			*merge, n.unreachable = end, append(n.unreachable, end.block)
			return pending
		}
		rest := n.funnel("flow.merge", edges.slice())
		guard := rest.from
		*merge = guard
		if len(joins) == 0 {
			n.route(rest, s, &pending)
			return pending
		}
		join := joins[0]
		n.peel(rest)
		edges, joins = join.pending, joins[1:]
		if len(joins) == 0 {
			if n.route(rest, s, &edges) {
				guard.merge = join
			}
			return edges
		}
		edges.add(rest)
		merge = &guard.merge
	}
}

// splitHeader moves a loop header's selection into a block of its own, since a block heads one construct.
func (n *net) splitHeader(header *node) {
	n.changed = true
	body, b := n.addNode("flow.body", header)
	b.Append(header.block.Terminator())
	body.out, body.merge, header.out, header.merge = header.out, header.merge, nil, nil
	for _, e := range body.out {
		e.from = body
	}
	ssa.Reopen(n.f, header.block).Br(body.block)
	connect(header, body, nil)
}
