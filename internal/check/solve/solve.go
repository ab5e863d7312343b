// Package solve proves that a term is true for all values of its inputs.
//
// Two programs that do the same have many equal values inside. So the solver first finds, for each
// term of the second, an equal one of the first ([Solver.Simplify]). Samples of the inputs suggest
// the pairs, and each is a small proof that stops at the terms which the two already share: by
// congruence, by algebra for products, or else bit by bit with a SAT solver.
//
// Its budget counts work, not time, so an answer is the same on every machine.
package solve

import (
	"context"
	"math/bits"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Budget is the work that is left, in units of about one gate. Several solvers may draw on one.
type Budget struct{ Left int }

// Solver proves things about the terms of one builder.
type Solver struct {
	*term.Builder

	ctx    context.Context
	budget *Budget
	facts  []facts // by term ID

	unindexed []*term.Term       // terms of the original that are not in index yet
	index     map[uint64][]slice // by the hash of their samples, the oldest first
	shapes    map[*term.Function]func(random uint64, sample int) uint64
	tried     map[[2]int32]bool // whether two terms were proved equal

	// DividesByHand says that the other program may do long division in a loop.
	DividesByHand bool

	// Model gives each input a value, so that the last goal that failed is false as far as the solver can see.
	// It is nil if no such values were found.
	Model func(input *term.Term) term.Word
}

// facts is what is known of one term.
type facts struct {
	original bool       // it is a value of the original, or a piece of one
	simplest *term.Term // what Simplify gave
	unfolded *term.Term // for a division, one step of it
	samples  *samples
	newest   int32 // see newestOriginal; 0 until it is asked for
	rank     int   // 0 until it is asked for
}

// New returns a solver. Its methods fail by [diag.Bail] when the context ends.
func New(ctx context.Context, b *term.Builder, budget *Budget) *Solver {
	return &Solver{
		Builder: b, ctx: ctx, budget: budget, index: map[uint64][]slice{}, tried: map[[2]int32]bool{},
		shapes: map[*term.Function]func(uint64, int) uint64{},
	}
}

// of returns the facts of a term. They move when a later term is asked for.
func (s *Solver) of(t *term.Term) *facts { return ir.ByID(&s.facts, t.ID) }

// Spend counts work, and reports whether the budget had room for it.
func (s *Solver) Spend(work int) bool {
	diag.Poll(s.ctx)
	s.budget.Left -= work
	return s.budget.Left > 0
}

// Adopt says that the terms that were made from an ID on are values of the original.
func (s *Solver) Adopt(from int) {
	for _, t := range s.Terms()[from:] {
		s.adopt(t)
	}
}

func (s *Solver) adopt(t *term.Term) {
	known := s.of(t)
	if !known.original && known.simplest == nil {
		known.original, known.simplest = true, t
		s.unindexed = append(s.unindexed, t)
	}
}

// effort is one attempt at a proof.
type effort struct {
	depth  int // how many levels below the shared terms it sees
	terms  int // how many terms it may look into
	rounds int // how long the SAT solver may search
}

// everything is a depth that hides nothing.
const everything = 1 << 20

// The attempts, in order: for a term that samples suggest is constant, for a pair that they suggest, and for a goal.
var (
	constantEfforts = [...]effort{{1, 40, 2}}
	pairEfforts     = [...]effort{{0, 1500, 100}, {1, 1500, 30}, {3, 1500, 10}}
	goalEfforts     = [...]effort{{0, 4000, 20}, {1, 4000, 20}, {3, 4000, 40}, {8, 8000, 100},
		{everything, 20000, 1000}}
)

// Prove reports whether a goal is true wherever some assumptions are. False may mean that the budget ran out.
func (s *Solver) Prove(goal *term.Term, assumed []*term.Term) bool {
	s.Model = nil
	if goal == s.True {
		return true
	}
	witnesses := s.Witnesses(s.Not(goal), assumed)
	if witnesses != 0 {
		s.Model = func(input *term.Term) term.Word { return s.samplesOf(input).at(bits.TrailingZeros64(witnesses)) }
		return false
	}
	goal = s.Simplify(goal)
	if goal.Op == term.And {
		return s.Prove(goal.Args[0], assumed) && s.Prove(goal.Args[1], assumed)
	}
	last := -1
	for _, e := range goalEfforts {
		if goal == s.True {
			return true
		}
		c := s.coneOfGoal(goal, assumed, e)
		if c.size() == last && e.depth != everything {
			continue
		}
		last = c.size()
		outcome, model := s.searchApart(c, goal, s.True, e.rounds)
		if outcome == impossible {
			return true
		}
		if outcome == possible && e.depth == everything {
			s.Model = model
		}
	}
	return false
}

// equate reports whether two terms of one width, whose samples agree, are proved equal.
func (s *Solver) equate(x, y *term.Term) bool {
	if x == y {
		return true
	}
	pair := [2]int32{min(x.ID, y.ID), max(x.ID, y.ID)}
	equal, known := s.tried[pair]
	if !known {
		equal = s.Spend(10) && (s.areCongruent(x, y) || s.areEqualInside(x, y))
		s.tried[pair] = equal
	}
	return equal
}

// areCongruent reports whether two terms do the same to equal operands.
func (s *Solver) areCongruent(x, y *term.Term) bool {
	if x.Op != y.Op || x.Func != y.Func || x.Low != y.Low || len(x.Args) != len(y.Args) || len(x.Args) == 0 {
		return false
	}
	others := y.Args
	if x.Commutes() && !s.lookAlike(x.Args[0], others[0]) {
		others = append([]*term.Term{others[1], others[0]}, others[2:]...)
	}
	for i, arg := range x.Args {
		if !s.lookAlike(arg, others[i]) {
			return false
		}
	}
	for i, arg := range x.Args {
		if !s.equate(arg, others[i]) {
			return false
		}
	}
	return true
}

func (s *Solver) areEqualInside(x, y *term.Term) bool {
	var cones []*cone
	for _, e := range pairEfforts {
		cones = append(cones, s.coneOfPair(x, y, e))
		c := cones[len(cones)-1]
		if c.isArithmetic && s.areEqualSums(c, x, y) {
			return true
		}
		if !cones[0].isArithmetic {
			break
		}
	}
	last := -1
	for i, e := range pairEfforts {
		if i == len(cones) {
			cones = append(cones, s.coneOfPair(x, y, e))
			if cones[i].isArithmetic && s.areEqualSums(cones[i], x, y) {
				return true
			}
		}
		if cones[i].size() == last {
			break
		}
		last = cones[i].size()
		outcome, _ := s.searchApart(cones[i], x, y, e.rounds)
		if outcome != possible {
			return outcome == impossible
		}
	}
	return false
}
