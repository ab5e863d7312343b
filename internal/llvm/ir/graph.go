package ir

import (
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
)

// Graph is a snapshot of a function's control flow: predecessors, reverse
// post-order and dominators. A change to any edge outdates it.
type Graph struct {
	// Order holds the reachable blocks in reverse post-order, so each follows its dominators.
	Order []*Block

	index []int32 // by value ID: the block's place in nodes
	nodes []graphNode
}

type graphNode struct {
	preds        []*Block
	idom         *Block
	order        int32 // place in Order, or -1 if unreachable
	pre          int32 // number in the depth-first search, from 1
	first, count int32 // the interval of the block's subtree in the dominator tree
}

// NewGraph analyses a defined function whose blocks all have terminators, in near-linear time.
func NewGraph(f *Func) *Graph {
	g := &Graph{}
	g.analyse(f)
	return g
}

// analyse makes g the graph of f, in the memory that it has.
func (g *Graph) analyse(f *Func) {
	g.index, g.nodes = grow.Zeroed(g.index, f.NumValues()), grow.Zeroed(g.nodes, len(f.Blocks))
	for i, b := range f.Blocks {
		g.index[b.ID], g.nodes[i].order = int32(i), -1
	}
	g.findPreds(f)
	g.findDominators(g.search(f))
}

func (g *Graph) node(b *Block) *graphNode { return &g.nodes[g.index[b.ID]] }

// Index returns the place of b in the function's Blocks.
func (g *Graph) Index(b *Block) int { return int(g.index[b.ID]) }

// Preds returns the source of each edge into b, in layout order, unreachable ones too.
func (g *Graph) Preds(b *Block) []*Block { return g.node(b).preds }

// Rank returns the place of b in Order, or -1 if it is unreachable.
func (g *Graph) Rank(b *Block) int { return int(g.node(b).order) }

// Reachable reports whether a path leads from the entry to b.
func (g *Graph) Reachable(b *Block) bool { return g.node(b).order >= 0 }

// Idom returns b's immediate dominator, or nil for the entry and for unreachable blocks.
func (g *Graph) Idom(b *Block) *Block { return g.node(b).idom }

// Dominates reports whether every path to b goes through a. That holds if b is a, or is unreachable.
func (g *Graph) Dominates(a, b *Block) bool {
	above, below := g.node(a), g.node(b)
	return below.order < 0 || above.first <= below.first && below.first < above.first+above.count
}

func (g *Graph) findPreds(f *Func) {
	counts, total := make([]int32, len(f.Blocks)), 0
	for _, b := range f.Blocks {
		for s := range b.Succs() {
			counts[g.index[s.ID]]++
			total++
		}
	}
	store := make([]*Block, total)
	for i, n := range counts {
		g.nodes[i].preds, store = store[:0:n], store[n:]
	}
	for _, b := range f.Blocks {
		for s := range b.Succs() {
			g.node(s).preds = append(g.node(s).preds, b)
		}
	}
}

// searchNode is a block in the depth-first tree, with the state of Lengauer and Tarjan's algorithm.
type searchNode struct {
	block                                             *Block
	parent, semi, best, ancestor, idom, bucket, later int32
}

// search fills Order and returns the depth-first tree; element 0 is a sentinel.
// It takes the last successor first, so that Order tends to follow the source.
func (g *Graph) search(f *Func) []searchNode {
	type frame struct{ node, left int32 }
	tree := make([]searchNode, 1, len(f.Blocks)+1)
	var stack []frame
	visit := func(b *Block, parent int32) {
		n := int32(len(tree))
		g.node(b).pre = n
		tree = append(tree, searchNode{block: b, parent: parent, semi: n, best: n})
		stack = append(stack, frame{n, int32(len(b.Terminator().Args))})
	}
	g.Order = slices.Grow(g.Order[:0], len(f.Blocks))
	for visit(f.Blocks[0], 0); len(stack) > 0; {
		top := &stack[len(stack)-1]
		b := tree[top.node].block
		top.left--
		if top.left < 0 {
			g.Order, stack = append(g.Order, b), stack[:len(stack)-1]
			continue
		}
		next := b.Terminator().Args[top.left].Block()
		if next != nil && g.node(next).pre == 0 {
			visit(next, top.node)
		}
	}
	slices.Reverse(g.Order)
	for i, b := range g.Order {
		g.node(b).order = int32(i)
	}
	return tree
}

func (g *Graph) findDominators(tree []searchNode) {
	var path []int32
	lowest := func(v int32) int32 { // the ancestor with the least semidominator, compressing the path
		for path = path[:0]; tree[tree[v].ancestor].ancestor != 0; v = tree[v].ancestor {
			path = append(path, v)
		}
		for _, below := range slices.Backward(path) {
			if tree[tree[v].best].semi < tree[tree[below].best].semi {
				tree[below].best = tree[v].best
			}
			tree[below].ancestor, v = tree[v].ancestor, below
		}
		return tree[v].best
	}
	for w := int32(len(tree) - 1); w > 1; w-- {
		n := &tree[w]
		for _, pred := range g.Preds(n.block) {
			v := g.node(pred).pre
			if v != 0 {
				n.semi = min(n.semi, tree[lowest(v)].semi)
			}
		}
		n.later, tree[n.semi].bucket, n.ancestor = tree[n.semi].bucket, w, n.parent
		for v := tree[n.parent].bucket; v != 0; v = tree[v].later {
			tree[v].idom = lowest(v)
			if tree[tree[v].idom].semi >= tree[v].semi {
				tree[v].idom = n.parent
			}
		}
		tree[n.parent].bucket = 0
	}
	for w := 2; w < len(tree); w++ {
		n := &tree[w]
		if n.idom != n.semi {
			n.idom = tree[n.idom].idom
		}
		g.node(n.block).idom = tree[n.idom].block
	}
	g.numberSubtrees()
}

// numberSubtrees gives each block an interval that holds those of the blocks it dominates.
func (g *Graph) numberSubtrees() {
	for _, b := range slices.Backward(g.Order) {
		n := g.node(b)
		n.count++
		if n.idom != nil {
			g.node(n.idom).count += n.count
		}
	}
	used := make([]int32, len(g.Order))
	for _, b := range g.Order[1:] {
		n := g.node(b)
		above := g.node(n.idom)
		n.first = above.first + 1 + used[above.order]
		used[above.order] += n.count
	}
}
