// Package prove shows that one function may stand in for another on every input.
//
// Both are run on unknowns, all paths at once, with the meanings of package semantics. Wherever the
// original is defined, the other must be defined too, perform the same effects or stronger ones, leave
// the same memory and return the same value. Package solve proves each of those.
//
// A loop is either cut, and holds by induction over a relation between the values of both sides
// that is found on the way, or is unrolled until no path is left in it.
package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/solve"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Task is two functions of one type, and what is known of the functions that they call.
type Task struct {
	Original, Other semantics.Side

	// Settled reports whether a function of either module and its counterpart are known to be equivalent, and
	// are too large to look into. Calls of them are effects that must match.
	Settled func(*ir.Func) bool
	// Promises reports whether the original makes each promise that a function of the other module makes.
	Promises func(*ir.Func) bool
	// Progress says that the other module has loops that must end unless they have effects.
	Progress bool
	// Pins says that the other's volatile loads stand for the original's freezes: they are plain loads that
	// give the bits which are there, and never poison.
	Pins bool
	// MayBeUndef, if not nil, reports whether the module may pass undef for a parameter of the original.
	MayBeUndef func(param *ir.Value) bool
}

// Result is the outcome of a proof.
type Result struct {
	Proved bool
	Reason string // what stopped it, as a sentence about the function
	Failed bool   // it understood both functions and paired their effects, but could not finish
	Lead   *Lead  // if not nil, an input that may show a difference
}

// Lead is values for which a step of the proof failed.
type Lead struct {
	Args   [][]term.Word    // the lanes of each argument
	Poison int              // if not 0, the argument that is poison, counted from 1
	Bytes  []map[int64]byte // for each argument, what it points to
}

// OutOfBudget is the Reason of a proof that more work might finish.
const OutOfBudget = "the budget ran out"

// Function tries each way to treat loops, with a share of the budget. It fails by diag.Bail when the context ends.
func Function(ctx context.Context, task Task, budget int) Result {
	var common *survey
	reason := semantics.Try(func() { common = newSurvey(task) })
	if reason != "" {
		return Result{Reason: reason}
	}
	var result Result
	strategies := common.strategies()
	for i, how := range strategies {
		share := budget
		if i < len(strategies)-1 {
			share = budget * 2 / 3
		}
		p := &plan{ctx: ctx, survey: common, strategy: how, budget: &solve.Budget{Left: share}}
		attempt := p.carryOut()
		if attempt.Proved {
			return attempt
		}
		budget -= share - max(p.budget.Left, 0)
		result.Failed = result.Failed || attempt.Failed && i == 0
		result.Reason, result.Lead = cmp.Or(result.Reason, attempt.Reason), cmp.Or(attempt.Lead, result.Lead)
	}
	return result
}

// plan is what one attempt has learned so far. Each round starts again with it.
type plan struct {
	*survey

	ctx      context.Context
	strategy strategy
	budget   *solve.Budget

	// isDraft says that samples stand in for proofs. Most of the relations are found so, at little cost.
	isDraft bool

	escaped   map[*ir.Value]bool         // the allocas and byval parameters that others may reach
	relations map[[2]*ir.Block]*relation // by the pair of cuts
}

// again is the panic that ends a round when the plan has changed.
type again struct{}

func (p *plan) carryOut() Result {
	p.escaped, p.relations = map[*ir.Value]bool{}, map[[2]*ir.Block]*relation{}
	p.isDraft = p.hasLoops
	for {
		r, done := newRound(p), false
		reason := semantics.Try(func() {
			defer func() {
				caught := recover()
				if caught != nil && caught != (again{}) {
					panic(caught)
				}
			}()
			r.run()
			done = true
		})
		switch {
		case done && !p.isDraft:
			return Result{Proved: true}
		case p.budget.Left <= 0:
			return Result{Reason: OutOfBudget, Failed: true}
		case !done && reason == "":
			p.isDraft = p.hasLoops
		case p.isDraft && !r.isUnbounded:
			p.isDraft = false
		case reason != "":
			return Result{Reason: reason, Failed: !r.lacksEffect && r.isProving || r.isUnbounded, Lead: r.lead()}
		}
	}
}

// round is one run of both functions under a plan.
type round struct {
	*plan
	*solve.Solver

	a, b *machine

	args        []semantics.Value
	objects     map[string]*object // the known objects that both sides have, by name
	numbered    []*object          // all known objects, by their number less one
	facts       []*term.Term       // hold of every run
	joints      []*joint           // in the order reached
	arrivals    []arrival
	obligations []obligation
	givenPoison map[*term.Term]bool // the unknowns that say whether an argument or a byte of the first memory is poison
	tight       map[string]bool     // the functions that the original calls in their more accurate spelling
	isUnbounded bool                // a loop could not be unrolled
	isProving   bool                // both sides have been run
	lacksEffect bool                // an effect of the original that does happen has no partner
	inStep      bool                // in this segment, each event of the other side has had the place of its partner
}

// obligation is something to prove.
type obligation struct {
	goal    *term.Term
	assumed []*term.Term
	failure string // the Reason, if it is not proved
}

func newRound(p *plan) *round {
	r := &round{plan: p, Solver: solve.New(p.ctx, term.NewBuilder(), p.budget), objects: map[string]*object{}}
	r.givenPoison, r.tight = map[*term.Term]bool{}, map[string]bool{}
	r.DividesByHand = p.otherHasMoreLoops
	r.a, r.b = newMachine(r, p.Original, true), newMachine(r, p.Other, false)
	return r
}

func (r *round) run() {
	r.Spend(500)
	r.args = r.arguments()
	r.segment(nil)
	for i := 0; i < len(r.joints); i++ {
		r.segment(r.joints[i])
	}
	r.isProving = true
	r.checkRelations()
	if !r.isDraft {
		r.checkExposures()
		r.discharge()
	}
}

func (r *round) discharge() {
	for _, o := range r.obligations {
		if !r.holds(o.goal, o.assumed) {
			semantics.Stuck("%s", o.failure)
		}
	}
}

// holds proves a goal from some assumptions and the facts.
func (r *round) holds(goal *term.Term, assumed []*term.Term) bool {
	if r.isDraft {
		return r.Witnesses(r.Not(goal), assumed) == 0
	}
	return goal == r.True || r.Prove(goal, slices.Concat(assumed, r.facts))
}

func (r *round) require(goal *term.Term, assumed []*term.Term, failure string) {
	if goal != r.True {
		r.obligations = append(r.obligations, obligation{goal, assumed, failure})
	}
}

// arguments returns unknowns for the parameters. Any may be poison, unless the host gives it.
func (r *round) arguments() []semantics.Value {
	var args []semantics.Value
	for i, p := range r.Original.Func.Params {
		args = append(args, r.a.supplied(fmt.Sprint("argument ", i), p.Type, !r.fromHost))
		if r.MayBeUndef != nil && r.MayBeUndef(p) {
			for lane := range args[i] {
				args[i][lane].Undef = r.Input(fmt.Sprint("argument ", i, " undef ", lane), 1)
			}
		}
		if p.Type.IsPointer() {
			r.Shape(args[i][0].Bits, typicalAddress)
		}
	}
	return args
}

// typicalAddress is well aligned or, in some samples, near the other arguments.
func typicalAddress(random uint64, sample int) uint64 {
	if sample%4 == 0 {
		return 4096 + random%48*4
	}
	return random >> 34 &^ 127
}

// lead reads the input for which the last obligation failed.
func (r *round) lead() *Lead {
	if r.Model == nil {
		return nil
	}
	lead := &Lead{}
	pointers := map[*term.Term]int{}
	for i, arg := range r.args {
		var lanes []term.Word
		for _, x := range arg {
			lanes, pointers[x.Bits] = append(lanes, r.Model(x.Bits)), i
			if !x.Poison.IsConst() && r.Model(x.Poison).Is(1) {
				lead.Poison = 1 + i
			}
		}
		lead.Args, lead.Bytes = append(lead.Args, lanes), append(lead.Bytes, map[int64]byte{})
	}
	for _, t := range r.Terms() {
		if t.Op != term.Apply || t.Func.Name != firstMemory {
			continue
		}
		base, offset := r.SplitOffset(t.Args[0])
		i, found := pointers[base]
		if found {
			lead.Bytes[i][offset.Value.Signed(offset.Width).Int64()] = byte(r.Model(t).Low())
		}
	}
	return lead
}
