package legalize

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var Allocas = Pass{
	name:     "allocas",
	doc:      "move allocas of a fixed size to the start of the entry block",
	when:     &allocaPastEntry,
	function: hoistAllocas,
}

// This comes before any pass that adds allocas of its own, which need no memory for each turn.
var LoopAllocas = Pass{
	name:     "loop-allocas",
	doc:      "refuse an alloca in a loop that may still be in use when the next turn makes another",
	when:     &allocaPastEntry,
	function: checkLoopAllocas,
}

var allocaPastEntry = trigger{traits: lateAlloca}

func isStaticAlloca(in *ir.Value) bool { return in.Op == ir.Alloca && in.Args[0].Op == ir.ConstInt }

func hoistAllocas(_ *Context, f *ir.Func) bool {
	var hoisted []*ir.Value
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *ir.Value) bool {
			if isStaticAlloca(in) {
				hoisted = append(hoisted, in)
			}
			return isStaticAlloca(in)
		})
	}
	f.Blocks[0].Insts = append(hoisted, f.Blocks[0].Insts...)
	return true
}

// allocaChecker tells whether one variable can stand for all the memory that an alloca makes.
type allocaChecker struct {
	*Context

	graph   *ir.Graph
	uses    useLists
	blockOf []*ir.Block // by the ID of an instruction
	place   []int       // by the ID of an instruction: its index in its block
}

func checkLoopAllocas(c *Context, f *ir.Func) bool {
	k := allocaChecker{c, ir.NewGraph(f), usesIn(f), make([]*ir.Block, f.NumValues()), make([]int, f.NumValues())}
	loops := false
	for _, b := range f.Blocks {
		for i, in := range b.Insts {
			k.blockOf[in.ID], k.place[in.ID] = b, i
		}
		for next := range b.Succs() {
			loops = loops || k.graph.Reachable(b) && k.graph.Rank(next) <= k.graph.Rank(b)
		}
	}
	if !loops {
		return false
	}
	for _, b := range k.graph.Order[1:] {
		for _, in := range b.Insts {
			if isStaticAlloca(in) && k.mayOutliveTurn(in) && k.comesAgainAlive(in) {
				c.At(in)
				c.RefuseAs(diagnostic.LoopAlloca,
					"allocate an array before the loop, or end the alloca's life in each turn with llvm.lifetime.end",
					"an alloca in a loop may still be in use when the next turn makes another, and SPIR-V has one variable for all")
			}
		}
	}
	return false
}

// mayOutliveTurn reports whether the address may be in memory, or in a phi, when the alloca next runs.
func (k allocaChecker) mayOutliveTurn(alloca *ir.Value) bool {
	for u := range k.uses.ofAddress(alloca) {
		k.Spend(1)
		if u.keepsAddress() || u.in.Op == ir.Phi && k.graph.Dominates(k.blockOf[u.in.ID], k.blockOf[alloca.ID]) {
			return true
		}
	}
	return false
}

// comesAgainAlive reports whether a path leads from the alloca back to it without ending its life.
func (k allocaChecker) comesAgainAlive(alloca *ir.Value) bool {
	home := k.blockOf[alloca.ID]
	ends := func(in *ir.Value) bool { return k.endsLife(in, alloca) }
	if slices.ContainsFunc(home.Insts[k.place[alloca.ID]:], ends) {
		return false
	}
	seen := map[*ir.Block]bool{}
	for work := slices.Collect(home.Succs()); len(work) > 0; work = work[1:] {
		b := work[0]
		if b == home {
			return true
		}
		k.Spend(1)
		if !seen[b] && !slices.ContainsFunc(b.Insts, ends) {
			work = slices.AppendSeq(work, b.Succs())
		}
		seen[b] = true
	}
	return false
}

func (k allocaChecker) endsLife(in, alloca *ir.Value) bool {
	switch in.Intrinsic() {
	case "llvm.lifetime.end":
		args := in.CallArgs()
		return args[len(args)-1].StripCasts() == alloca
	case "llvm.stackrestore":
		saved := in.Args[1]
		if saved.Op == ir.Load { // as at -O0
			saved = k.onlyValueIn(saved.Args[0])
		}
		return saved != nil && saved.Op == ir.Call && saved.Intrinsic() == "llvm.stacksave" && k.precedes(saved, alloca)
	}
	return false
}

// onlyValueIn returns the one value that is ever stored in a variable, or nil.
func (k allocaChecker) onlyValueIn(slot *ir.Value) *ir.Value {
	if slot.Op != ir.Alloca {
		return nil
	}
	var value *ir.Value
	for _, u := range k.uses[slot.ID] {
		switch {
		case u.in.Op == ir.Store && u.operand == 1 && value == nil:
			value = u.in.Args[0]
		case u.in.Op != ir.Load:
			return nil
		}
	}
	return value
}

// precedes reports whether every path to the second instruction passes the first.
func (k allocaChecker) precedes(first, second *ir.Value) bool {
	a, b := k.blockOf[first.ID], k.blockOf[second.ID]
	if a == b {
		return k.place[first.ID] < k.place[second.ID]
	}
	return k.graph.Dominates(a, b)
}
