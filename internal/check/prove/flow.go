package prove

import (
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// flow is the order in which a function's blocks are run, so that paths meet before they go on.
type flow struct {
	*ir.Graph

	f       *ir.Func
	order   []step
	loops   []*loop     // outer ones first
	defined []*ir.Block // by value ID; nil for a parameter
	values  []*ir.Value // by ID
	live    map[*ir.Block][]*ir.Value
}

// step is a block, or a loop.
type step struct {
	block *ir.Block
	loop  *loop
}

// loop is blocks that can all reach each other. Each cycle that is in no inner loop goes through the first.
type loop struct {
	blocks []*ir.Block
	order  []step
}

// deepestLoops bounds the work of finding loops.
const deepestLoops = 32

func newFlow(f *ir.Func) *flow {
	n := f.NumValues()
	w := &flow{Graph: ir.NewGraph(f), f: f, defined: make([]*ir.Block, n), values: make([]*ir.Value, n)}
	for _, p := range f.Params {
		w.values[p.ID] = p
	}
	for _, b := range w.Order {
		for _, in := range b.Insts {
			w.defined[in.ID], w.values[in.ID] = b, in
		}
	}
	w.order = w.arrange(w.Order, 0)
	return w
}

// arrange orders blocks that are in reverse post-order. What can reach a block, and is not placed yet, is in its loop.
func (w *flow) arrange(blocks []*ir.Block, depth int) []step {
	if depth > deepestLoops {
		semantics.Stuck("its loops nest more than %d deep", deepestLoops)
	}
	left := map[*ir.Block]bool{}
	for _, b := range blocks {
		left[b] = true
	}
	var order []step
	for _, head := range blocks {
		if !left[head] {
			continue
		}
		left[head] = false
		members := []*ir.Block{head}
		for i := 0; i < len(members); i++ {
			for _, pred := range w.Preds(members[i]) {
				if left[pred] {
					members, left[pred] = append(members, pred), false
				}
			}
		}
		if len(members) == 1 && !slices.Contains(w.Preds(head), head) {
			order = append(order, step{block: head})
			continue
		}
		slices.SortFunc(members, func(x, y *ir.Block) int { return w.Rank(x) - w.Rank(y) })
		l := &loop{blocks: members}
		w.loops = append(w.loops, l)
		l.order = append([]step{{block: head}}, w.arrange(members[1:], depth+1)...)
		order = append(order, step{loop: l})
	}
	return order
}

// afterTest returns the block that follows a loop's first, if that one only decides whether to go on. Else it is nil.
func (l *loop) afterTest() *ir.Block {
	var inside []*ir.Block
	outside := 0
	for next := range l.blocks[0].Succs() {
		if slices.Contains(l.blocks, next) {
			inside = append(inside, next)
		} else {
			outside++
		}
	}
	if len(inside) != 1 || outside == 0 || inside[0] == l.blocks[0] {
		return nil
	}
	return inside[0]
}

// liveAt returns the values that are still needed once a block's phis have been set, by ID.
func (w *flow) liveAt(cut *ir.Block) []*ir.Value {
	known, found := w.live[cut]
	if found {
		return known
	}
	// A value is needed if a use can be reached without passing its definition, which dominates the cut. So only
	// the dominators of the cut can end a path, and a use counts if it is reached before any at or above its own.
	needed := make([]bool, len(w.values))
	for above := cut; ; above = w.Idom(above) {
		w.markUses(cut, above, needed)
		if above == w.Order[0] {
			break
		}
	}
	var live []*ir.Value
	for id, is := range needed {
		if is {
			live = append(live, w.values[id])
		}
	}
	if w.live == nil {
		w.live = map[*ir.Block][]*ir.Value{}
	}
	w.live[cut] = live
	return live
}

// markUses marks the values of one block that are used on a path from the cut which does not enter that block.
func (w *flow) markUses(cut, home *ir.Block, needed []bool) {
	mark := func(v *ir.Value) {
		if !v.IsLocal() || v.Op == ir.Label || home == cut && v.Op != ir.Phi {
			return
		}
		if w.defined[v.ID] == home || v.Op == ir.Param && home == w.Order[0] {
			needed[v.ID] = true
		}
	}
	seen := map[*ir.Block]bool{cut: true, home: true}
	for queue := []*ir.Block{cut}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for _, in := range b.Insts[len(b.Phis()):] {
			for _, arg := range in.Args {
				mark(arg)
			}
		}
		for next := range b.Succs() {
			for _, phi := range next.Phis() {
				for v, from := range phi.Incoming() {
					if from == b {
						mark(v)
					}
				}
			}
			if !seen[next] {
				queue, seen[next] = append(queue, next), true
			}
		}
	}
}
