package structurize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// uniteLabels gives all the threads that enter a case with a convergent call one value of the
// selector. SPIR-V keeps together only the threads whose values are equal.
func (n *net) uniteLabels(at *node) {
	end := at.block.Terminator()
	selector, fallback := end.Args[0], end.Args[1]
	cases := slices.Collect(slices.Chunk(end.Args[2:], 2))
	labels, taken := map[*ir.Value]int{}, map[*ir.Value]bool{}
	for _, c := range cases {
		labels[c[1]]++
		taken[c[0]] = true
	}
	labels[fallback] += valuesLeft(selector, taken)
	splits := func(arm *node) bool { return arm.convergent && labels[&arm.block.Value] > 1 }
	if !slices.ContainsFunc(at.arms, splits) {
		return
	}
	b := ssa.Reopen(n.f, at.block)
	// The targets are numbered from 1, and the default is 0.
	key, keys := b.Int32(0), map[*ir.Value]*ir.Value{fallback: b.Int32(0)}
	args := []*ir.Value{nil, fallback}
	for _, c := range cases {
		value, target := c[0], c[1]
		if keys[target] == nil {
			keys[target] = b.Int32(len(keys))
			args = append(args, keys[target], target)
		}
		if target != fallback {
			key = b.Select(b.Compare(ir.EQ, selector, value), keys[target], key)
		}
	}
	args[0], end.Args = key, args
	b.Append(end)
	n.f.Module.Detach(end, ir.AttachProf) // its weights are for the old cases
	n.changed = true
}

// valuesLeft returns how many values of a selector go to the default, or 2 if that may be more.
func valuesLeft(selector *ir.Value, taken map[*ir.Value]bool) int {
	for selector.Op == ir.Select && taken[selector.Args[1]] {
		selector = selector.Args[2]
	}
	if selector.Op == ir.ConstInt {
		return 1
	}
	return 2
}
