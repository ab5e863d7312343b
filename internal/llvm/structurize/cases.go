package structurize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// arrangeCases keeps the cases that others run into inside the switch, where
// SPIR-V allows that, and picks a merge block if the cases never meet.
func (n *net) arrangeCases(at *node) {
	if len(at.joins) == 0 && len(at.arms) == len(at.out) {
		main := mainBranch(at.arms)
		if main != nil {
			at.arms, at.joins = slices.DeleteFunc(at.arms, func(arm *node) bool { return arm == main }), []*node{main}
		}
	}
	if len(at.joins) < 2 {
		return
	}
	merge := len(at.joins) - 1
	sources, others := make([]*node, len(at.joins)), 0
	for i, join := range at.joins {
		sources[i] = caseBefore(at, join)
		if sources[i] == nil {
			merge, others = i, others+1
			if others > 1 {
				return
			}
		}
	}
	n.stamp++
	at.joins[merge].mark = n.stamp
	for i, source := range sources {
		if i == merge {
			continue
		}
		// Threads that run into a case need not meet those that jump there, as they do at a merge block.
		if source.mark == n.stamp || at.joins[i].convergent {
			return
		}
		source.mark = n.stamp
	}
	for i, source := range sources {
		if i != merge {
			source.fallsTo = at.joins[i]
		}
	}
	var cases []*node
	for _, first := range at.arms {
		for ; first != nil; first = first.fallsTo {
			cases = append(cases, first)
		}
	}
	at.arms, at.joins = cases, at.joins[merge:merge+1]
	n.sortCases(at)
}

// caseBefore returns the case of a switch whose last block is the only other
// way into the case join, or nil.
func caseBefore(switchAt, join *node) *node {
	if join.ways != 2 {
		return nil
	}
	at := join.in[0].from
	if at == switchAt {
		at = join.in[1].from
	} else if join.in[1].from != switchAt {
		return nil
	}
	if len(at.out) != 1 || at.heads() != nil {
		return nil
	}
	for at.follows != nil || at.idom != switchAt {
		up, last := at.idom, at.idom.joins
		switch {
		case at.follows != nil:
			up, last = at.follows.header, at.follows.after
		case at.isLatch() || up.heads() != nil || up.isSwitch() && len(last) == 0:
			return nil
		}
		if len(last) > 0 && last[len(last)-1] != at {
			return nil
		}
		at = up
	}
	return at
}

// sortCases lists each case just before the one that it runs into.
func (n *net) sortCases(at *node) {
	place := make(map[*ir.Value]int, len(at.arms))
	for i, arm := range at.arms {
		place[&arm.block.Value] = i
	}
	place[&at.joins[0].block.Value] = len(at.arms)
	end := at.block.Terminator()
	cases := slices.Collect(slices.Chunk(slices.Clone(end.Args[2:]), 2))
	key := func(c []*ir.Value) int {
		i, ok := place[c[1]]
		if ok {
			return i
		}
		return len(at.arms)
	}
	if inRunningOrder(at, cases) {
		return
	}
	slices.SortStableFunc(cases, func(a, b []*ir.Value) int { return cmp.Compare(key(a), key(b)) })
	copy(end.Args[2:], slices.Concat(cases...))
	n.f.Module.Detach(end, ir.AttachProf) // its weights are in the old order
}

// inRunningOrder reports whether the cases of a switch are listed as SPIR-V wants them already.
func inRunningOrder(at *node, cases [][]*ir.Value) bool {
	first, last, count := map[*ir.Value]int{}, map[*ir.Value]int{}, map[*ir.Value]int{}
	for i, c := range cases {
		count[c[1]]++
		if count[c[1]] == 1 {
			first[c[1]] = i
		}
		last[c[1]] = i
	}
	for _, arm := range at.arms {
		next, label := arm.fallsTo, &arm.block.Value
		if next != nil && count[&next.block.Value] == 0 { // the default has no place in the list
			next = next.fallsTo
		}
		if next != nil && count[label] > 0 && first[&next.block.Value] != first[label]+count[label] {
			return false
		}
		if count[label] > 0 && last[label]-first[label] >= count[label] {
			return false
		}
	}
	return true
}
