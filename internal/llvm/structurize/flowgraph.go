package structurize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// net is a function's flow in a form whose edges are cheap to move: an edge
// holds what it gives to phis, and terminators are brought up to date in one sweep.
type net struct {
	f           *ir.Func
	nodes       []*node // the entry first
	loops       []*loop // outer ones first
	unreachable []*ir.Block
	changed     bool

	bySlot []gathered // scratch
	stamp  int
}

type node struct {
	id      int
	block   *ir.Block
	in, out []*edge // one edge for each pair of nodes; in is not kept up after loops are found
	phis    []carried
	picks   *ir.Value // a guard's phi of selectors
	loop    *loop     // the innermost that holds it
	merge   *node     // if it heads a selection
	mark    int       // scratch, compared with net.stamp

	search
	placement
}

// heads returns the loop whose header at is, or nil.
func (at *node) heads() *loop {
	if at.loop != nil && at.loop.header == at {
		return at.loop
	}
	return nil
}

// A slot carries one value on its way to a phi. The phis of different blocks
// share slots, so a guard needs no more phis than the block that has most.
type slot int

// entrySlot says by which block control enters an irreducible loop.
const entrySlot slot = 0

type carried struct {
	slot  slot
	value *ir.Value
}

type edge struct {
	from, to *node
	label    *ir.Block // what from's terminator still names
	values   []carried

	// An edge out of a guard may stand for several. Then selector holds the id of
	// the real target, and to is the first of targets in the placement.
	selector *ir.Value
	targets  *targetHeap
	last     *node

	next *edge // in an edgeList
}

func newNet(f *ir.Func) *net {
	n := &net{f: f, nodes: make([]*node, len(f.Blocks))}
	store, byID := make([]node, len(f.Blocks)), make([]*node, f.NumValues())
	for i, b := range f.Blocks {
		store[i].id, store[i].block = i, b
		n.nodes[i], byID[b.ID] = &store[i], &store[i]
	}
	for _, from := range n.nodes {
		n.stamp++
		for b := range from.block.Succs() {
			to := byID[b.ID]
			if to.mark != n.stamp {
				to.mark = n.stamp
				to.in = append(to.in, connect(from, to, nil))
			}
		}
		end := from.block.Terminator()
		if len(from.out) == 1 && end.Op != ir.Br {
			hints := end.Attached(ir.AttachLoop)
			end.Rewrite(ir.Br, &from.out[0].label.Value)
			n.addLoopHints(end, hints)
			n.changed = true
		}
	}
	n.readPhis(byID)
	return n
}

func connect(from, to *node, values []carried) *edge {
	e := &edge{from: from, to: to, label: to.block, values: values}
	from.out = append(from.out, e)
	return e
}

func (n *net) readPhis(byID []*node) {
	type pool struct {
		slots      []slot
		used, user int
	}
	pools, slots := map[*ir.Type]*pool{}, entrySlot+1
	edgeFrom := make([]*edge, len(n.nodes))
	for _, at := range n.nodes {
		for _, e := range at.in {
			edgeFrom[e.from.id] = e
		}
		for _, phi := range at.block.Phis() {
			p := pools[phi.Type]
			if p == nil {
				p = &pool{}
				pools[phi.Type] = p
			}
			if p.user != at.id {
				p.user, p.used = at.id, 0
			}
			p.used++
			if p.used > len(p.slots) {
				p.slots, slots = append(p.slots, slots), slots+1
			}
			s := p.slots[p.used-1]
			at.phis = append(at.phis, carried{s, phi})
			for value, from := range phi.Incoming() {
				e := edgeFrom[byID[from.ID].id]
				if len(e.values) < len(at.phis) {
					e.values = append(e.values, carried{s, value})
				}
			}
		}
	}
	n.bySlot = make([]gathered, slots)
}

// addNode returns an empty node, and a builder for it that has the location of like's terminator.
func (n *net) addNode(name string, like *node) (*node, *ir.Builder) {
	at := &node{id: len(n.nodes), block: n.f.NewBlock(name)}
	n.nodes = append(n.nodes, at)
	b := ssa.BuilderAt(n.f, like.block.Terminator())
	b.Block = at.block
	return at, b
}

func (n *net) addLoopHints(to *ir.Value, hints *ir.Metadata) {
	if hints != nil && to.Attached(ir.AttachLoop) == nil {
		n.f.Module.Attach(to, ir.AttachLoop, hints)
	}
}

// writeBranches brings the terminators and the function's list of blocks up to date.
func (n *net) writeBranches() {
	if !n.changed {
		return
	}
	n.f.Blocks = n.f.Blocks[:0]
	now := make([]*ir.Block, n.f.NumValues())
	for _, at := range n.nodes {
		n.f.Blocks = append(n.f.Blocks, at.block)
		for _, e := range at.out {
			now[e.label.ID], e.label = e.to.block, e.to.block
		}
		args := at.block.Terminator().Args
		for i, arg := range args {
			if arg.Op == ir.Label {
				args[i] = &now[arg.ID].Value
			}
		}
	}
}

// writePhis fills every phi from the edges, after writeBranches.
func (n *net) writePhis() {
	for _, at := range n.nodes {
		for _, phi := range at.block.Phis() {
			phi.Args = nil
		}
	}
	edgeTo := make([]*edge, n.f.NumValues())
	for _, from := range n.nodes {
		for _, e := range from.out {
			edgeTo[e.label.ID] = e
		}
		for b := range from.block.Succs() {
			n.feed(edgeTo[b.ID])
		}
	}
}

func (n *net) feed(e *edge) {
	n.stamp++
	for _, c := range e.values {
		n.bySlot[c.slot] = gathered{stamp: n.stamp, value: c.value}
	}
	for _, phi := range e.to.phis {
		value := n.bySlot[phi.slot].value
		if n.bySlot[phi.slot].stamp != n.stamp {
			value = n.f.Module.Poison(phi.value.Type)
		}
		phi.value.AddIncoming(value, e.from.block)
	}
	if e.to.picks != nil {
		e.to.picks.AddIncoming(e.selector, e.from.block)
	}
}
