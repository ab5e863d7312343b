// Package structurize turns any control flow into the nested constructs that Vulkan demands.
// It copies no instruction that has an effect, and keeps debug locations and SSA form.
package structurize

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// Construct is a selection, a switch or a loop, as SPIR-V declares it.
type Construct struct {
	Header, Merge *ir.Block
	Continue      *ir.Block // nil unless it is a loop; the one block that branches back to Header
	Depth         int       // how many constructs hold Header, this one included
}

// Structurize rewrites f so that its flow obeys SPIR-V's rules, and returns its
// constructs, outer ones first. It reports whether it had to change any edge.
//
// Each block is placed under its immediate dominator. An edge that SPIR-V does
// not allow from there sets a selector and leaves by the nearest merge block,
// where a guard tests the selector. A construct that nothing leaves gets an
// unreachable merge block; other unreachable blocks go.
//
// Where a definition no longer dominates a use, a phi carries it, unless
// recompute, which may be nil, says to repeat the instruction at the use.
func Structurize(f *ir.Func, recompute func(*ir.Value) bool) (constructs []Construct, changed bool, err error) {
	for _, b := range f.Blocks {
		end := b.Terminator()
		if end.Op > ir.Switch && end.Op != ir.Unreachable {
			return nil, false, diag.New(end.Pos, diagnostic.NoSPIRVForm, "%s has no structured form", end.Describe()).
				In(f.Name()).Hint("compile without exceptions, computed gotos and asm goto")
		}
	}
	if len(f.Blocks) == 1 {
		return nil, false, nil
	}
	ssa.RemoveUnreachable(f)
	firstNew := f.NumValues()
	n := newNet(f)
	n.findLoops()
	refusal := n.checkFlattened()
	if refusal != nil {
		return nil, false, refusal.In(f.Name())
	}
	n.writeBranches()
	n.closeConstructs(n.place())
	order, constructs := n.structuredOrder()
	if !n.changed {
		f.Blocks = append(f.Blocks, n.unreachable...)
		return constructs, false, nil
	}
	n.writeBranches()
	n.writePhis()
	f.Blocks = order
	ssa.PrunePhis(f, firstNew)
	ssa.RepairDominance(f, recompute)
	return constructs, true, nil
}

// structuredOrder lists the blocks so that each construct's are together, before its merge block.
func (n *net) structuredOrder() (order []*ir.Block, constructs []Construct) {
	type frame struct {
		at   *node
		next []*node
	}
	seen := make([]bool, len(n.nodes))
	var stack []frame
	visit := func(at *node) {
		seen[at.id] = true
		next := make([]*node, 0, len(at.out)+2)
		for _, e := range at.out {
			next = append(next, e.to)
		}
		l := at.heads()
		if l != nil {
			next = append(next, l.latch, l.merge)
		} else if at.merge != nil {
			next = append(next, at.merge)
		}
		stack = append(stack, frame{at, next})
	}
	var finished []*node
	for visit(n.nodes[0]); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.next) == 0 {
			finished, stack = append(finished, top.at), stack[:len(stack)-1]
			continue
		}
		next := top.next[len(top.next)-1]
		top.next = top.next[:len(top.next)-1]
		if !seen[next.id] {
			visit(next)
		}
	}
	var open []*ir.Block // the merge blocks still to come
	for _, at := range slices.Backward(finished) {
		order = append(order, at.block)
		if len(open) > 0 && open[len(open)-1] == at.block {
			open = open[:len(open)-1]
		}
		c := Construct{Header: at.block, Depth: len(open) + 1}
		l := at.heads()
		if l != nil {
			c.Merge, c.Continue = l.merge.block, l.latch.block
		} else if at.merge != nil {
			c.Merge = at.merge.block
		} else {
			continue
		}
		constructs, open = append(constructs, c), append(open, c.Merge)
	}
	return order, constructs
}
