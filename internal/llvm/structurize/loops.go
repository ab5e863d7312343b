package structurize

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// flatDepth is the nesting at which a loop and all those in it become one. It
// keeps the time linear, and the result within SPIR-V's limit on nesting.
const flatDepth = 64

type loop struct {
	header, latch, merge *node
	outer                *loop
	depth                int
	convergent           bool // it holds a convergent call
	flattened            bool // it stands for several, since they lie too deep

	exits  []*node // the blocks outside it whose dominators are inside
	after  []*node // those that follow its merge block
	around scope
	breaks edgeList
}

// holds reports whether inner is l or lies in it. A nil loop is the whole function.
func (l *loop) holds(inner *loop) bool {
	for inner != nil && inner != l {
		inner = inner.outer
	}
	return inner == l
}

// search is a node's state in Tarjan's search for strong components.
type search struct {
	number, low, nextEdge int
	waiting               bool // its component is not complete
	onPath, retreatedTo   bool
}

// findLoops finds the loops, and gives each one header and one latch.
func (n *net) findLoops() {
	type job struct {
		nodes []*node
		in    *loop
	}
	for jobs := []job{{nodes: n.nodes}}; len(jobs) > 0; jobs = jobs[1:] {
		for _, cycle := range cycles(jobs[0].nodes, jobs[0].in) {
			jobs = append(jobs, job{cycle, n.addLoop(cycle, jobs[0].in)})
		}
		jobs[0] = job{}
	}
	n.followTokens()
	for _, at := range n.nodes {
		at.convergent = slices.ContainsFunc(at.block.Insts, ssa.IsConvergent)
		for l := at.loop; at.convergent && l != nil && !l.convergent; l = l.outer {
			l.convergent = true
		}
	}
	for _, l := range n.loops {
		n.findLatch(l)
	}
}

// checkFlattened refuses to make one loop of several if that changes which threads meet at a convergent call.
func (n *net) checkFlattened() *diag.Error {
	for _, at := range n.nodes {
		if at.convergent && at.loop != nil && at.loop.flattened {
			call := at.block.Insts[slices.IndexFunc(at.block.Insts, ssa.IsConvergent)]
			return diag.Errorf(call.Pos, diag.Unsupported, "a convergent call is in loops nested more than %d deep",
				flatDepth).
				Hint("move the inner loops into a function of their own")
		}
	}
	return nil
}

// cycles returns the strong components that have a cycle among the nodes of a loop, less its header.
func cycles(nodes []*node, in *loop) (found [][]*node) {
	for _, at := range nodes {
		at.search = search{}
	}
	var path, waiting []*node
	count := 0
	enter := func(at *node) {
		count++
		at.search = search{number: count, low: count, waiting: true, onPath: true}
		path, waiting = append(path, at), append(waiting, at)
	}
	inside := func(at *node) bool { return at.loop == in && at.heads() == nil }
	for _, root := range nodes {
		if root.number == 0 && inside(root) {
			enter(root)
		}
		for len(path) > 0 {
			at := path[len(path)-1]
			if at.nextEdge < len(at.out) {
				to := at.out[at.nextEdge].to
				at.nextEdge++
				if inside(to) && to.number == 0 {
					enter(to)
				} else if inside(to) && to.waiting {
					at.low, to.retreatedTo = min(at.low, to.number), to.retreatedTo || to.onPath
				}
				continue
			}
			path, at.onPath = path[:len(path)-1], false
			if at.low < at.number {
				path[len(path)-1].low = min(path[len(path)-1].low, at.low)
				continue
			}
			start := len(waiting)
			for at.waiting {
				start--
				waiting[start].waiting = false
			}
			if at.retreatedTo {
				found = append(found, slices.Clone(waiting[start:]))
			}
			waiting = waiting[:start]
		}
	}
	return found
}

func (n *net) addLoop(cycle []*node, outer *loop) *loop {
	l := &loop{outer: outer, depth: 1}
	if outer != nil {
		l.depth += outer.depth
	}
	n.loops = append(n.loops, l)
	for _, at := range cycle {
		at.loop = l
	}
	var entries []*node
	for _, at := range cycle {
		if l.depth >= flatDepth && at.retreatedTo ||
			slices.ContainsFunc(at.in, func(e *edge) bool { return e.from.loop != l }) {
			entries = append(entries, at)
		}
	}
	l.header = entries[0]
	if len(entries) > 1 {
		l.flattened = l.depth >= flatDepth
		l.header = n.dispatch(l, entries)
	}
	return l
}

// dispatch gives a loop with several entries a header that branches to the one that was meant.
func (n *net) dispatch(l *loop, entries []*node) *node {
	header, b := n.addNode("flow.dispatch", entries[0].in[0].from)
	header.loop = l
	var edges []*edge
	for i, entry := range entries {
		for _, e := range entry.in {
			e.values = append(slices.Clip(e.values), carried{entrySlot, b.Int32(i)})
			edges = append(edges, e)
		}
	}
	values := n.gather(edges, header, b)
	for _, middle := range n.nodes[header.id+1:] {
		middle.loop = l.outer
		if middle.in[0].from.loop == l {
			middle.loop = l
		}
	}
	at := slices.IndexFunc(values, func(c carried) bool { return c.slot == entrySlot })
	args := []*ir.Value{values[at].value, &entries[0].block.Value}
	values = slices.Delete(values, at, at+1)
	for i, entry := range entries {
		entry.in = []*edge{connect(header, entry, values)}
		if i > 0 {
			args = append(args, b.Int32(i), &entry.block.Value)
		}
	}
	if len(entries) == 2 {
		b.CondBr(b.Compare(ir.EQ, args[0], b.Int32(0)), entries[0].block, entries[1].block)
	} else {
		b.Inst(ir.Switch, b.Void, args...)
	}
	return header
}

// followTokens widens each loop to the blocks that use its convergence token.
// Threads that break in different iterations must not meet before those.
func (n *net) followTokens() {
	var loopOf []*loop
	for _, l := range n.loops {
		for _, in := range l.header.block.Insts {
			if in.Type.Kind == ir.TokenKind {
				if loopOf == nil {
					loopOf = make([]*loop, n.f.NumValues())
				}
				loopOf[in.ID] = l
			}
		}
	}
	if loopOf == nil {
		return
	}
	for _, at := range n.nodes {
		for _, in := range at.block.Insts {
			token := ssa.ControlToken(in)
			if token != nil && token.IsInst() && loopOf[token.ID] != nil {
				loopOf[token.ID].widen(at)
			}
		}
	}
}

// widen adds a block that the header dominates, and all on the way to it.
func (l *loop) widen(to *node) {
	for work := []*node{to}; len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if l.holds(at.loop) {
			continue
		}
		if at.loop.holds(l) {
			at.loop = l
		} else {
			sibling := at.loop
			for !sibling.outer.holds(l) {
				sibling = sibling.outer
			}
			sibling.outer, at = l, sibling.header
		}
		for _, e := range at.in {
			work = append(work, e.from)
		}
	}
}

// findLatch finds or makes the block that can be the loop's continue target.
func (n *net) findLatch(l *loop) {
	back := slices.DeleteFunc(slices.Clone(l.header.in), func(e *edge) bool { return !l.holds(e.from.loop) })
	for len(back) > 1 || !l.canContinueAt(back[0].from) {
		out := n.funnel("flow.continue", back)
		out.from.loop = l
		for _, e := range back {
			end := e.from.block.Terminator()
			if e.from.loop == l {
				n.addLoopHints(out.from.block.Terminator(), end.Attached(ir.AttachLoop))
				n.f.Module.Detach(end, ir.AttachLoop)
			}
		}
		back = []*edge{out}
	}
	l.latch = back[0].from
}

func (l *loop) canContinueAt(at *node) bool {
	// SPIR-V promises that threads meet again at a merge block, but not at a continue target.
	joinsThreads := l.convergent && at != l.header && len(at.in) > 1
	staysInside := func(e *edge) bool { return e.to != l.header && l.holds(e.to.loop) }
	return at.loop == l && at.block.Terminator().Op != ir.Switch && !joinsThreads &&
		!slices.ContainsFunc(at.out, staysInside)
}
