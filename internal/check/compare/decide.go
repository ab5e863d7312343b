package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/interp"
	"github.com/llspv/llspv/internal/check/prove"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// decision is what running and proving showed of a function whose structure did not match.
type decision struct {
	proof          prove.Result
	agreed         int    // on how many inputs
	cannotRun      string // why a run could not end, if one could not
	counterexample *interp.Counterexample
}

// The work on one function, before the effort multiplies it. A few runs come first, since they find most faults.
const (
	firstTrials, firstSteps = 16, 200_000
	proofBudget             = 12_000_000
	laterTrials, laterSteps = 400, 3_500_000
	shrinkingSteps          = 2_000_000
)

// decideOpen runs and proves what has findings, and then the callers of the local symbols that still have some.
func (c *comparison) decideOpen() {
	open := c.symbolsWhere(func(s *symbol) bool {
		return c.isComparable(s) && slices.ContainsFunc(s.result.findings, isOfBody)
	})
	if !slices.ContainsFunc(c.a.symbols, (*symbol).hasFindings) {
		return
	}
	c.findUsers()
	c.decideAll(open)
	c.decideAll(c.callersOfOpen())
	for _, s := range c.symbolsWhere(func(s *symbol) bool { return s.decision != nil }) {
		s.apply()
	}
	excused := c.symbolsWhere(func(s *symbol) bool { return s.hasFindings() && c.isExcused(s, map[*symbol]bool{}) })
	for _, s := range excused {
		s.result.findings, s.decision = nil, nil
		s.result.use(ruleInlined)
	}
}

func isOfBody(f finding) bool { return f.ofBody }

func (s *symbol) hasFindings() bool { return s != nil && s.result != nil && len(s.result.findings) > 0 }

// symbolsWhere returns some symbols of the original, in its order.
func (c *comparison) symbolsWhere(wanted func(*symbol) bool) []*symbol {
	var symbols []*symbol
	for g := range c.a.m.Globals() {
		s := c.a.symbols[g.ID]
		if wanted(s) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// isComparable reports whether a symbol and its partner are definitions that take and give the same.
func (c *comparison) isComparable(s *symbol) bool {
	return s.result != nil && s.partner != nil && s.Op == ir.Function && s.partner.Op == ir.Function &&
		!c.retargeted() &&
		!s.IsDeclaration() && !s.partner.IsDeclaration() && c.a.shapeOf(s.Elem) == c.b.shapeOf(s.partner.Elem)
}

// findUsers notes which functions use each symbol of the original, and whether anything else could.
func (c *comparison) findUsers() {
	if c.knowsUsers {
		return
	}
	c.knowsUsers = true
	for g := range c.a.m.Globals() {
		user, seen := c.a.symbols[g.ID], map[*ir.Value]bool{}
		var visit func(v *ir.Value, isCalled bool)
		visit = func(v *ir.Value, isCalled bool) {
			if v == nil || !v.IsConstant() {
				return
			}
			if v.IsGlobal() {
				s := c.a.symbols[v.ID]
				s.isTaken = s.isTaken || g.Op != ir.Function || v.Op == ir.Function && !isCalled
				if !seen[v] {
					s.users, user.uses = append(s.users, user), append(user.uses, s)
				}
			} else if !seen[v] {
				for _, arg := range v.Args {
					visit(arg, false)
				}
			}
			if v.IsGlobal() || len(v.Args) > 0 {
				seen[v] = true
			}
		}
		visit(g.Init, false)
		f := g.Func()
		if f != nil {
			visit(f.Personality, false)
			for in := range f.Insts() {
				for i, arg := range in.Args {
					visit(arg, i == 0 && in.Op == ir.Call)
				}
			}
		}
	}
}

// isSeenThrough reports whether a proof of a symbol's users covers all that the symbol can be seen to do.
func (s *symbol) isSeenThrough() bool {
	isConstant := s.Op == ir.GlobalVar && s.Constant && !semantics.IsReplaceable(s.Global)
	return s.isAnonymous() && !s.isTaken && len(s.users) > 0 && (s.Op == ir.Function || isConstant) &&
		(s.partner == nil || s.partner.isAnonymous())
}

// callersOfOpen returns the functions through which alone the local symbols that are still open are used.
func (c *comparison) callersOfOpen() []*symbol {
	queue := c.symbolsWhere(func(s *symbol) bool { return s.hasFindings() && !s.isProved() && s.isSeenThrough() })
	seen := map[*symbol]bool{}
	var callers []*symbol
	for i := 0; i < len(queue); i++ {
		for _, user := range queue[i].users {
			switch {
			case seen[user] || user.decision != nil:
			case c.isComparable(user):
				callers = append(callers, user)
			case user.isSeenThrough():
				queue = append(queue, user)
			}
			seen[user] = true
		}
	}
	return callers
}

func (s *symbol) isProved() bool { return s.decision != nil && s.decision.proof.Proved }

func (c *comparison) isExcused(s *symbol, seen map[*symbol]bool) bool {
	if seen[s] {
		return true
	}
	seen[s] = true
	return s.isSeenThrough() && !slices.ContainsFunc(s.users, func(user *symbol) bool {
		return !user.isProved() && !c.isExcused(user, seen)
	})
}

// decideAll works on functions in parallel. Meanwhile nothing changes but each one's decision.
func (c *comparison) decideAll(symbols []*symbol) {
	symbols = slices.DeleteFunc(symbols, func(s *symbol) bool { return c.skip[s.Name()] })
	for _, s := range symbols {
		c.compareUses(s, map[*symbol]bool{})
	}
	c.drainQueue()
	settled := c.findSettled()
	progress := len(symbols) > 0 && c.b.claimsProgress()
	pins := make([]bool, len(symbols))
	for i, s := range symbols {
		pins[i] = c.a.mayBePinned(s.Func()) && !c.b.hasFreeze()
	}
	decisions := make([]*decision, len(symbols))
	c.inParallel(len(symbols), func(i int) {
		decisions[i] = c.decide(prove.Task{
			Original: c.sideOf(c.a, symbols[i].Func()), Other: c.sideOf(c.b, symbols[i].partner.body),
			Settled:  func(f *ir.Func) bool { return settled[f] },
			Promises: c.keepsPromises, Progress: progress, Pins: pins[i],
			MayBeUndef: func(param *ir.Value) bool { return c.a.mayBeUndef()[param] },
		})
	})
	for i, s := range symbols {
		s.decision = decisions[i]
	}
}

// compareUses has all that a function uses compared, as the match of its structure would have.
func (c *comparison) compareUses(s *symbol, seen map[*symbol]bool) {
	for _, used := range s.uses {
		if used.partner != nil && !seen[used] &&
			(used.Op != ir.Function || c.a.meaningOf(used.Func()).family == ordinary) {
			c.enqueue(used)
		}
		if !seen[used] {
			seen[used] = true
			c.compareUses(used, seen)
		}
	}
}

// findSettled returns the functions of both modules that a proof of their callers need not look into.
func (c *comparison) findSettled() map[*ir.Func]bool {
	const largestInlined = 300
	open := c.symbolsWhere(func(s *symbol) bool { return s.hasFindings() && s.isAnonymous() })
	reachesOpen := map[*symbol]bool{}
	for i := 0; i < len(open); i++ {
		if !reachesOpen[open[i]] {
			reachesOpen[open[i]] = true
			open = append(open, open[i].users...)
		}
	}
	settled := map[*ir.Func]bool{}
	for _, s := range c.symbolsWhere(c.isComparable) {
		f := s.Func()
		if !reachesOpen[s] && !s.hasFindings() && (f.NumValues() > largestInlined || hasLoop(f)) {
			settled[f], settled[s.partner.Func()] = true, true
		}
	}
	return settled
}

func hasLoop(f *ir.Func) bool {
	flow := ir.NewGraph(f)
	return slices.ContainsFunc(flow.Order, func(b *ir.Block) bool {
		return slices.ContainsFunc(flow.Preds(b), func(pred *ir.Block) bool { return flow.Rank(pred) >= flow.Rank(b) })
	})
}

// keepsPromises reports whether a function of the other module was found to claim no more than its partner.
func (c *comparison) keepsPromises(f *ir.Func) bool {
	a := c.b.symbols[f.ID].partner
	return a != nil && a.result != nil && !slices.ContainsFunc(a.result.findings, func(f finding) bool {
		return f.gainsClaim && !f.ofBody
	})
}

// sideOf returns a function as the interpreter and the prover take it.
func (c *comparison) sideOf(s *side, f *ir.Func) semantics.Side {
	return semantics.Side{Module: s.m, Func: f, DataLayout: s.dataLayout, Key: func(g *ir.Global) string {
		a := s.symbols[g.ID]
		switch {
		case a.partner == nil:
			return ""
		case s.standsIn:
			a = a.partner
		}
		if a.Op == ir.GlobalVar && a.Constant && a.isAnonymous() && a.hasFindings() { // each side reads its own
			return ""
		}
		return cmp.Or(a.Name(), fmt.Sprint("unnamed ", a.ID))
	}}
}

func (c *comparison) decide(task prove.Task) *decision {
	d, runs := &decision{}, interp.NewPair(c.ctx, task.Original, task.Other)
	differs := runs.Search(firstTrials, c.budget(firstSteps))
	if !differs {
		d.proof = prove.Function(c.ctx, task, c.budget(proofBudget))
		if d.proof.Proved {
			return d
		}
	}
	if lead := d.proof.Lead; lead != nil {
		runs.Try(c.budget(laterSteps), func(in *interp.Input) { follow(lead, in) })
	}
	if runs.Search(c.budget(laterTrials), c.budget(laterSteps)) {
		d.counterexample = runs.Counterexample(c.budget(shrinkingSteps))
	}
	d.agreed, d.cannotRun = runs.Agreed, runs.Stuck
	return d
}

// follow makes an input of the values for which a proof failed.
func follow(lead *prove.Lead, in *interp.Input) {
	in.Args, in.Poison = lead.Args, lead.Poison
	for param, bytes := range lead.Bytes {
		for offset, value := range bytes {
			in.Bytes[interp.Place{Object: interp.BufferKey(param), Offset: offset}] = value
		}
	}
}

// apply settles a function's findings by its decision.
func (s *symbol) apply() {
	d, o := s.decision, s.result
	switch {
	case d.counterexample != nil:
		if !slices.ContainsFunc(o.findings, func(f finding) bool { return f.ofBody && f.verdict == Different }) {
			o.at(&s.Value, &s.partner.Value).differ(Behaviour, "an input shows that it does something else")
		}
	case d.proof.Proved && slices.ContainsFunc(o.findings, isOfBody):
		o.findings = slices.DeleteFunc(o.findings, func(f finding) bool { return f.ofBody && !f.beyondProof })
		o.use(ruleProof)
	case s.mayBeRewritten():
		for i, f := range o.findings {
			if f.ofBody && !f.beyondProof && !f.beyondRuns {
				o.findings[i].verdict = min(f.verdict, Unproven)
			}
		}
	}
}

// mayBeRewritten reports whether what looks like a difference could be a part of a right rewrite: the prover
// understood both functions, and runs find nothing. It is none if it is all that changed, and the prover has
// values for which it fails, with no loop that it might have misjudged.
func (s *symbol) mayBeRewritten() bool {
	const enoughInputs = 10
	d := s.decision
	findings := s.result.findings
	isAlone := !slices.ContainsFunc(findings, func(f finding) bool { return f.a != findings[0].a })
	isPlain := isAlone && d.proof.Lead != nil && !hasLoop(s.Func())
	return d.proof.Failed && d.agreed >= enoughInputs && d.cannotRun == "" && !isPlain
}

// budget returns an amount of work times the effort.
func (c *comparison) budget(work int) int { return int(float64(work) * c.effort) }
