package compare

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// role says how a node finds its counterpart.
type role uint8

const (
	pure     role = iota // through a use: only its operands give it a value, wherever it stands
	constant             // likewise, and it names no global
	anchor               // by its place among the effects of its block
	merge                // a phi: through a use, in the matching block
	slot                 // a fixed alloca: through a use, one for one
	param
	address // of a global
)

// node is a value in normal form. Spellings that the rules hold equal give equal nodes.
type node struct {
	op       ir.Op
	role     role
	optional bool // an anchor that may go if nothing uses it
	marker   bool // an optional anchor that only informs the optimiser
	copied   bool // a fill of a variable, which the next effect copies
	flags    ir.Flags
	shape    *shape
	key      uint64 // all else that must be equal: a predicate, a builtin's name, a constant's bits
	args     []*node
	src      *ir.Value // what it came from; for a part of a normal form, the whole
	block    *block    // nil outside a function
	from     []*block  // where each argument of a phi comes from
	whole    bool      // it stands for src, modifiers and all

	hash    uint64 // of what it computes; equal hashes prove nothing
	partner *node  // in the current attempt
	attempt int32
}

// alike reports whether two nodes do the same with their operands.
func (n *node) alike(other *node) bool {
	return n.op == other.op && n.shape == other.shape && n.key == other.key && n.role == other.role &&
		(len(n.args) == len(other.args) || n.role == merge)
}

// block is a reachable basic block.
type block struct {
	src     *ir.Block
	anchors []*node // the terminator is last
	succs   []*block
	demands []demand

	partner  *block
	number   uint64 // the same as its partner's
	incoming *node  // scratch, for matching phis
}

// graph is a function in normal form.
type graph struct {
	*side

	f      *ir.Func
	blocks []*block    // in layout order
	nodes  []*node     // each follows its operands, but for phis
	order  []*ir.Value // its parameters and instructions, likewise
	rules  ruleCounts

	phis, bitcasts, records int
	copiesFills             bool
	needed                  map[ir.Intrinsic]bool // see needs

	values  []*node  // by value ID
	labels  []*block // by value ID
	current *block
	in      *ir.Value
}

func newGraph(s *side, f *ir.Func) *graph {
	g := &graph{side: s, f: f, values: make([]*node, f.NumValues()), labels: make([]*block, f.NumValues())}
	flow := ir.NewGraph(f)
	store := make([]block, 0, len(flow.Order))
	for _, b := range f.Blocks {
		if flow.Reachable(b) {
			store = append(store, block{src: b})
			g.labels[b.ID] = &store[len(store)-1]
			g.blocks = append(g.blocks, g.labels[b.ID])
		} else {
			g.rules[ruleDeadCode]++
		}
	}
	g.current = g.blocks[0]
	for i, p := range f.Params {
		g.in = p
		g.values[p.ID] = g.add(node{op: ir.Param, role: param, shape: g.shapeOf(p.Type), key: uint64(i)})
	}
	g.order = slices.Clone(f.Params)
	for _, b := range flow.Order {
		g.order = append(g.order, b.Insts...)
		g.current = g.labels[b.ID]
		for _, in := range b.Insts {
			g.values[in.ID] = g.instruction(in)
		}
	}
	for _, b := range g.blocks {
		g.completePhis(b)
	}
	if g.copiesFills {
		g.dropScratchFills()
	}
	return g
}

// add returns a new node of the instruction or constant that is being read.
func (g *graph) add(n node, args ...*node) *node {
	added := g.newNode()
	*added = n
	added.src, added.block = g.in, g.current
	if len(args) > 0 {
		added.args = g.copyArgs(args)
	}
	if g.current == nil || n.role == constant {
		added.hash = added.digest()
	} else {
		g.nodes = append(g.nodes, added)
	}
	if n.role == anchor {
		g.current.anchors = append(g.current.anchors, added)
	}
	return added
}

// direct returns the node that does to args just what the current instruction does.
func (g *graph) direct(r role, key uint64, args ...*node) *node {
	in := g.in
	return g.add(node{op: in.Op, role: r, shape: g.shapeOf(in.Type), key: key, flags: in.Flags &^ ir.ConstExpr,
		whole: true}, args...)
}

func (g *graph) operand(v *ir.Value) *node {
	if v.IsLocal() {
		return g.values[v.ID]
	}
	return g.constant(v)
}

// operands returns a list that the next call overwrites.
func (g *graph) operands(values []*ir.Value) []*node {
	g.scratch = g.scratch[:0]
	for _, v := range values {
		if v.Op != ir.Label {
			n := g.operand(v)
			g.scratch = append(g.scratch, n)
		}
	}
	return g.scratch
}

func (g *graph) instruction(in *ir.Value) *node {
	g.in = in
	switch {
	case in.Op == ir.Phi:
		g.phis++
		return g.direct(merge, 0)
	case in.Op.IsTerminator():
		return g.terminator(in)
	case in.Op == ir.Call:
		n := g.call(in)
		if n != nil && (n.role != anchor || n.src != in) {
			g.noteDemands(in, n)
		}
		return n
	case in.Op == ir.Alloca:
		return g.alloca(in)
	case in.Op == ir.BitCast:
		g.bitcasts++
	}
	return g.operation(in, g.operands(in.Args))
}

func (g *graph) alloca(in *ir.Value) *node {
	size, scalable := g.layout.Size(in.Elem), g.shapeOf(in.Elem).scalable
	count, ok := in.Args[0].Uint()
	if ok && g.current == g.blocks[0] && size>>32|count>>32 == 0 && !scalable {
		return g.direct(slot, size*count)
	}
	return g.direct(anchor, size<<1|bit(scalable), g.operand(in.Args[0]))
}

func (g *graph) terminator(in *ir.Value) *node {
	b := g.current
	if in.Op == ir.Switch {
		return g.sortedSwitch(in)
	}
	for succ := range b.src.Succs() {
		b.succs = append(b.succs, g.labels[succ.ID])
	}
	if in.Op == ir.CondBr && b.succs[0] == b.succs[1] {
		b.succs = b.succs[:1]
	}
	if in.Op.IsCall() {
		return g.direct(anchor, g.callKey(in), g.operands(in.Args)...)
	}
	return g.direct(anchor, 0, g.operands(in.Args)...)
}

func (g *graph) sortedSwitch(in *ir.Value) *node {
	var cases []int
	for i := 2; i < len(in.Args); i += 2 {
		cases = append(cases, i)
	}
	slices.SortStableFunc(cases, func(i, j int) int { return cmp.Compare(in.Args[i].Bits(), in.Args[j].Bits()) })
	b, args := g.current, []*node{g.operand(in.Args[0])}
	b.succs = append(b.succs, g.labels[in.Args[1].ID])
	for _, i := range cases {
		args, b.succs = append(args, g.constant(in.Args[i])), append(b.succs, g.labels[in.Args[i+1].ID])
	}
	return g.direct(anchor, 0, args...)
}

func (g *graph) completePhis(b *block) {
	for _, in := range b.src.Phis() {
		phi := g.values[in.ID]
		for value, source := range in.Incoming() {
			from := g.labels[source.ID]
			if from != nil {
				phi.args, phi.from = append(phi.args, g.operand(value)), append(phi.from, from)
			}
		}
	}
}

// digest returns a hash of what the node computes, from those of its operands.
func (n *node) digest() uint64 {
	op := n.op
	if op == ir.Freeze { // it often goes
		return n.args[0].hash
	}
	if op == ir.Poison {
		op = ir.Undef
	}
	h := mix(mix(uint64(op), n.shape.id), n.key)
	if n.commutes() {
		return mix(h, n.args[0].hash+n.args[1].hash)
	}
	for _, arg := range n.args {
		h = mix(h, arg.hash)
	}
	return h
}

func mix(h, n uint64) uint64 {
	h = (h ^ n ^ h<<23) * 0x9e3779b97f4a7c15
	return h ^ h>>29 + 1
}

func (n *node) commutes() bool {
	switch n.op {
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FMul:
		return true
	case ir.ICmp:
		return ir.Pred(n.key) == ir.EQ || ir.Pred(n.key) == ir.NE
	default:
		return false
	}
}

// rehash readies the graph for an attempt, once its blocks have partners. A phi
// or an alloca is known by its type and block and, if byPlace, by its place among its kind.
func (g *graph) rehash(byPlace bool) {
	seen := map[uint64]uint64{}
	for _, n := range g.nodes {
		switch n.role {
		case merge, slot:
			n.hash = mix(mix(n.block.number, n.shape.id), n.key)
			if byPlace {
				seen[n.hash]++
				n.hash = mix(n.hash, seen[n.hash])
			}
		default:
			n.hash = n.digest()
		}
	}
}
