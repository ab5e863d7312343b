package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

var BlockOrder = Pass{
	name:     "block-order",
	doc:      "put each block after those that dominate it",
	when:     &blockBeforeDominator,
	function: orderBlocks,
}

var blockBeforeDominator = trigger{traits: blocksOutOfOrder}

// orderBlocks moves as little as it can. Afterwards every value is defined
// before its uses, phis aside, and the other passes rely on that.
func orderBlocks(_ *Context, f *ir.Func) bool {
	g := ir.NewGraph(f)
	order, placed := make([]*ir.Block, 0, len(f.Blocks)), make([]bool, f.NumValues())
	for _, b := range f.Blocks {
		start := len(order)
		for ; b != nil && !placed[b.ID]; b = g.Idom(b) {
			placed[b.ID], order = true, append(order, b)
		}
		slices.Reverse(order[start:])
	}
	changed := !slices.Equal(order, f.Blocks)
	f.Blocks = order
	if len(g.Order) < len(order) && usesLaterValue(f) {
		return ssa.RemoveUnreachable(f)
	}
	return changed
}

// usesLaterValue finds what only unreachable code may do.
func usesLaterValue(f *ir.Func) bool {
	defined := make([]bool, f.NumValues())
	for in := range f.Insts() {
		if in.Op != ir.Phi && slices.ContainsFunc(in.Args,
			func(arg *ir.Value) bool { return arg.IsInst() && !defined[arg.ID] }) {
			return true
		}
		defined[in.ID] = true
	}
	return false
}
