package structurize

import (
	"cmp"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// longExit is how many loops in a row make the code after an exit too deep to stay inside the loop.
const longExit = 4

// placement is where a node stands in the nest of constructs.
type placement struct {
	idom        *node
	rank, level int // in reverse post-order, and in the dominator tree
	ways        int // how many edges enter it, back edges aside

	// These sum up the blocks that it dominates.
	size, reach int // reach is the least level that an edge from them goes to
	loopsBelow  int
	convergent  bool

	follows     *loop   // the loop that it comes after, if it is not placed at its dominator
	arms, joins []*node // placed inside its selection, and after it
	fallsTo     *node   // the case that this case runs into

	position, end int // its number in the nest's pre-order, and the last among its arms
	scope         scope
	pending       edgeList // edges from what is placed at it to the merge of the selection around
	breaks        edgeList // edges to the merge of its switch
}

// scope is the constructs that a branch can leave directly.
type scope struct {
	loop     *loop
	switchAt *node // nil if there is a loop in between
}

func (at *node) isSwitch() bool { return at.block.Terminator().Op == ir.Switch }

// isOpen reports whether an edge leaves the blocks that at dominates.
func (at *node) isOpen() bool { return at.reach <= at.level }

func (at *node) isLatch() bool { return at.loop != nil && at.loop.latch == at && at.loop.header != at }

// home is the innermost loop that holds at and its dominator.
func (at *node) home() *loop {
	l := at.heads()
	if l != nil {
		return l.outer
	}
	return at.loop
}

// place builds the nest, and returns the nodes in its pre-order.
func (n *net) place() []*node {
	order := n.measure()
	for _, at := range order[1:] {
		l := at.idom.loop
		if l != at.home() && !at.isLatch() {
			l.exits = append(l.exits, at)
		}
	}
	for _, at := range slices.Backward(order) {
		l := at.heads()
		if l != nil {
			l.chooseFollowers()
		}
	}
	for _, at := range order[1:] {
		switch {
		case at.isLatch():
		case at.follows != nil:
			at.follows.after = append(at.follows.after, at)
		case at.ways > 1:
			at.idom.joins = append(at.idom.joins, at)
		default:
			at.idom.arms = append(at.idom.arms, at)
		}
	}
	for _, at := range slices.Backward(order) {
		if at.isSwitch() {
			n.arrangeCases(at)
			n.uniteLabels(at)
		}
	}
	return number(order[0], order[:0])
}

// measure finds dominators and sums up their subtrees. It returns the nodes in reverse post-order.
func (n *net) measure() []*node {
	g := ir.NewGraph(n.f)
	order := make([]*node, len(g.Order))
	for i, b := range g.Order {
		at := n.nodes[g.Index(b)]
		order[i], at.rank, at.reach, at.in = at, i, math.MaxInt, at.in[:0]
		if i > 0 {
			at.idom = n.nodes[g.Index(g.Idom(b))]
			at.level = at.idom.level + 1
		}
	}
	for _, at := range slices.Backward(order) {
		for _, e := range at.out {
			if e.to.rank <= at.rank {
				at.reach = min(at.reach, e.to.level+1)
				continue
			}
			e.to.in, e.to.ways = append(e.to.in, e), e.to.ways+1
			at.reach = min(at.reach, e.to.level)
		}
		at.size++
		if at.heads() != nil {
			at.loopsBelow++
		}
		up := at.idom
		if up != nil {
			up.size, up.reach = up.size+at.size, min(up.reach, at.reach)
			up.loopsBelow, up.convergent = max(up.loopsBelow, at.loopsBelow), up.convergent || at.convergent
		}
	}
	return order
}

// chooseFollowers decides which exits come after the loop. The others stay in
// it, as the code before a break or a return does, and need no guard.
func (l *loop) chooseFollowers() {
	slices.SortFunc(l.exits, func(a, b *node) int { return cmp.Compare(a.rank, b.rank) })
	must := func(at *node) bool {
		return at.convergent || at.idom == l.latch || at.ways > 1 && !l.joinsInnerExits(at) || at.loopsBelow >= longExit
	}
	var chosen *node
	if !slices.ContainsFunc(l.exits, must) {
		chosen = mainBranch(l.exits)
	}
	moved := false
	for _, at := range l.exits {
		if must(at) || at == chosen || moved && at.ways > 1 {
			at.follows, moved = l, true
			if at.home() != l.outer {
				l.outer.exits = append(l.outer.exits, at)
			}
		}
	}
	l.exits = nil
}

// joinsInnerExits reports whether every way into at comes from one loop inside l, at once or through a block
// of its own.
func (l *loop) joinsInnerExits(at *node) bool {
	inner := at.idom.loop
	return inner != l && !slices.ContainsFunc(at.in, func(e *edge) bool {
		return !inner.holds(e.from.loop) && (e.from.ways > 1 || l.holds(e.from.loop) || !inner.holds(e.from.idom.loop))
	})
}

// mainBranch returns the one branch that goes on while the others end the
// function, the largest if all end it, or nil if several go on.
func mainBranch(branches []*node) (main *node) {
	for _, at := range branches {
		switch {
		case main != nil && main.isOpen():
			if at.isOpen() {
				return nil
			}
		case main == nil || at.isOpen() || at.size >= main.size:
			main = at
		}
	}
	return main
}

// number gives each node its position and scope, and appends the nodes in that order.
func number(entry *node, order []*node) []*node {
	type step struct {
		at       *node
		scope    scope
		armsDone bool
	}
	stack := []step{{at: entry}}
	push := func(s scope, nodes ...*node) {
		for _, at := range slices.Backward(nodes) {
			stack = append(stack, step{at: at, scope: s})
		}
	}
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		at, s := top.at, top.scope
		stack = stack[:len(stack)-1]
		if top.armsDone {
			at.end = len(order) - 1
			continue
		}
		l := at.heads()
		if l != nil {
			push(s, l.after...)
			l.around, s = s, (scope{loop: l})
			if l.latch != at {
				push(s, l.latch)
			}
		}
		at.position, at.scope, order = len(order), s, append(order, at)
		push(s, at.joins...)
		if at.isSwitch() {
			stack, s.switchAt = append(stack, step{at: at, armsDone: true}), at
		}
		push(s, at.arms...)
	}
	return order
}
