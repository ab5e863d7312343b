package compare

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// thaw is a freeze of the original, and the value that has taken its place.
type thaw struct{ freeze, value *node }

// matchThawed matches a freeze that went with the value that stands for it.
func (m *matcher) matchThawed(o obligation) {
	if m.thawed[thaw{o.a, o.b}] {
		return
	}
	if m.thawed == nil {
		m.thawed = map[thaw]bool{}
	}
	m.thawed[thaw{o.a, o.b}] = true
	m.thaws = append(m.thaws, thaw{o.a, o.b})
	m.require(o.a.args[0], o.b, o.userA, o.userB)
}

// judgeThaws runs once all pairs are known. A freeze may go if its operand is never poison, or if one
// value that is never poison stands for it at each use.
func (m *matcher) judgeThaws() {
	if len(m.thaws) == 0 {
		return
	}
	riskyA := m.ga.risky(func(*node) bool { return false })
	riskyB := m.gb.risky(func(n *node) bool {
		partner := m.partnerOf(n)
		return partner != nil && !partner.mayBePoison(riskyA)
	})
	standIns := map[*node]int{}
	for _, t := range m.thaws {
		standIns[t.freeze]++
	}
	for _, t := range m.thaws {
		if !t.freeze.args[0].mayBePoison(riskyA) || standIns[t.freeze] == 1 && !t.value.mayBePoison(riskyB) {
			m.use(ruleFreeze)
		} else {
			m.at(t.freeze.src, nil).doubt(Instruction, "freeze went, and its operand could be poison")
		}
	}
}

// mayBePoison reports whether a value could be poison or undef, given the nodes of its function that could.
func (n *node) mayBePoison(risky map[*node]bool) bool {
	if n.block == nil || n.role == constant {
		return n.role != address && (n.role != constant || n.holdsUndefined())
	}
	return risky[n]
}

// risky returns the nodes that could be poison or undef, but for those that are known to be safe.
func (g *graph) risky(known func(*node) bool) map[*node]bool {
	risky, users := map[*node]bool{}, map[*node][]*node{}
	var work []*node
	mark := func(n *node) {
		if !risky[n] && !known(n) {
			risky[n] = true
			work = append(work, n)
		}
	}
	for _, n := range g.nodes {
		if g.promisesValue(n) {
			continue
		}
		if g.makesPoison(n) {
			mark(n)
		}
		for _, arg := range n.args {
			users[arg] = append(users[arg], n)
			if arg.mayBePoison(nil) {
				mark(n)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		for _, user := range users[work[i]] {
			mark(user)
		}
	}
	return risky
}

// promisesValue reports whether the program is undefined, or cannot go on, with poison for n.
func (g *graph) promisesValue(n *node) bool {
	in := n.src
	switch {
	case n.op == ir.Freeze, n.role == slot:
		return true
	case n.role == param:
		return g.f.Attrs.OfParam(int(n.key)).Has(ir.AttrNoUndef)
	case !n.whole:
		return false
	case n.op == ir.Load:
		isPinned := g.standsIn && n.flags.Has(ir.Volatile)
		isConstant := in.Args[0].Type.Space == ir.ConstantSpace && g.constantsAreBits()
		return isPinned || isConstant || g.m.AttachedNamed(in, "noundef") != nil
	case in.Op != ir.Call:
		return false
	case saysNoUndef(in, onResult),
		in.Callee() != nil && strings.HasPrefix(g.meaningOf(in.Callee()).name, "read_image"):
		return true
	}
	for at := range in.CallArgs() {
		if !saysNoUndef(in, at) {
			return false
		}
	}
	return !g.makesPoison(n)
}

// makesPoison reports whether n could be poison or undef though no operand is.
func (g *graph) makesPoison(n *node) bool {
	const harmless = ir.Tail | ir.NoTail | ir.FastMath&^(ir.NoNaNs|ir.NoInfs)
	if n.flags&^harmless != 0 {
		return true
	}
	switch n.op {
	case ir.Shl, ir.LShr, ir.AShr:
		return !n.args[1].isBelow(uint64(n.shape.bits))
	case ir.ExtractElement, ir.InsertElement:
		return n.key == 0
	case ir.ShuffleVector:
		return g.constant(n.src.Args[2]).holdsUndefined()
	case ir.Call:
		return g.callMakesPoison(n)
	case ir.FPToSI, ir.FPToUI:
		return true
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.Phi, ir.Select, ir.GetElementPtr, ir.ExtractValue, ir.InsertValue, opSplat:
		return false
	}
	return !n.op.IsBinary() && !n.op.IsCast()
}

func (g *graph) callMakesPoison(n *node) bool {
	callee := n.src.Callee()
	if callee == nil {
		return n.role != pure // a select that is spelled as max or min is pure
	}
	if claimsOfValues(n.src, len(n.src.CallArgs())) || g.m.AttachedNamed(n.src, "range") != nil {
		return true
	}
	known := g.meaningOf(callee)
	if known.family == computed {
		return strings.HasSuffix(known.name, "shl.sat") || strings.HasSuffix(known.name, "cttz.elts")
	}
	return n.role != pure
}

// isBelow reports whether each lane of n is plainly less than a limit.
func (n *node) isBelow(limit uint64) bool {
	if n.op == ir.And {
		return n.args[0].isBelow(limit) || n.args[1].isBelow(limit)
	}
	if n.op == ir.ConstAggregate {
		return !slices.ContainsFunc(n.args, func(lane *node) bool { return !lane.isBelow(limit) })
	}
	return n.isNumber() && n.key < limit
}

func (n *node) holdsUndefined() bool {
	return n.op == ir.Poison || n.op == ir.Undef || slices.ContainsFunc(n.args, (*node).holdsUndefined)
}

// feedsFreeze reports whether a freeze depends on a value, through operands, arguments and results.
func (s *side) feedsFreeze(v *ir.Value) bool {
	if s.frozen != nil {
		return s.frozen[v]
	}
	s.frozen = map[*ir.Value]bool{}
	passed := map[*ir.Value][]*ir.Value{} // to each parameter, and from each function
	var work []*ir.Value
	for _, f := range s.m.Funcs {
		for in := range f.Insts() {
			callee := in.Callee()
			switch {
			case in.Op == ir.Freeze:
				work = append(work, in)
			case in.Op == ir.Ret:
				passed[&f.Value] = append(passed[&f.Value], in.Args...)
			case callee != nil && !callee.IsDeclaration() && len(in.CallArgs()) >= len(callee.Params):
				for i, p := range callee.Params {
					passed[p] = append(passed[p], in.CallArgs()[i])
				}
			}
		}
	}
	for i := 0; i < len(work); i++ {
		fed := work[i]
		if s.frozen[fed] {
			continue
		}
		s.frozen[fed] = true
		work = append(work, passed[fed]...)
		if fed.IsInst() && fed.Op != ir.Load {
			work = append(work, fed.Args...)
		}
	}
	return s.frozen[v]
}

// mayBePinned reports whether f, with all that it calls, feeds a freeze and has no volatile access of its own.
func (s *side) mayBePinned(f *ir.Func) bool {
	reach := semantics.Reach(f, func(*ir.Func) bool { return true })
	has := func(wanted func(*ir.Value) bool) bool {
		return slices.ContainsFunc(reach, func(f *ir.Func) bool { return f.HasInst(wanted) })
	}
	return has(s.feedsFreeze) && !has(func(in *ir.Value) bool { return in.Flags.Has(ir.Volatile) })
}

func (s *side) hasFreeze() bool {
	s.feedsFreeze(nil)
	return len(s.frozen) > 0
}
