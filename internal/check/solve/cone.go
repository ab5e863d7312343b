package solve

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/check/term"
)

// cone is the terms that one proof looks into. It takes each term below them for any value up to its Max,
// so what it proves is true, but what it finds possible may not be.
type cone struct {
	*Solver
	effort

	open     map[*term.Term]bool
	seen     map[*term.Term]bool // those that are open, and those just below
	frontier []*term.Term        // those that were seen, and have not been considered for opening
	assumed  []*term.Term

	divisions    int  // how many steps of long division are open
	isArithmetic bool // it has a product, a quotient or a long sum
	sums         int
}

func (s *Solver) newCone(e effort) *cone {
	return &cone{Solver: s, effort: e, open: map[*term.Term]bool{}, seen: map[*term.Term]bool{}}
}

func (c *cone) size() int { return len(c.open) + len(c.assumed) }

// isWiring reports whether a term only moves or flips bits.
func isWiring(t *term.Term) bool {
	return t.Op == term.Concat || t.Op == term.Extract || t.Op == term.Not || t.IsChoice()
}

func isLogic(t *term.Term) bool {
	return t.Width == 1 && (t.Op >= term.Not && t.Op <= term.Xor || t.Op == term.Ite)
}

// isHard reports whether a term is a product that a SAT solver is slow to see through.
func isHard(t *term.Term) bool {
	if t.Op != term.Mul || t.Width <= 8 {
		return false
	}
	factor := t.Args[1]
	return !factor.IsConst() || factor.Max == term.Unbounded || bits.OnesCount64(factor.Max) > 4
}

// enter opens a term if the effort allows, and returns the terms that it is made of.
func (c *cone) enter(t *term.Term) []*term.Term {
	const mostDivisions, longSum = 3, 2
	c.seen[t] = true
	c.budget.Left--
	if t.Op == term.Add || t.Op == term.Sub {
		c.sums++
	}
	divides := t.Op == term.UDiv || t.Op == term.URem
	c.isArithmetic = c.isArithmetic || t.Op == term.Mul || divides && t.Args[1].IsConst() || c.sums > longSum
	switch {
	case c.open[t], len(t.Args) == 0, t.Op == term.Apply && c.depth != everything, len(c.open) >= c.terms:
		return nil
	case divides && c.divisions >= mostDivisions && c.depth != everything:
		return nil
	case divides:
		c.divisions++
		c.open[t] = true
		return append([]*term.Term{c.unfold(t)}, t.Args...)
	}
	c.open[t] = true
	return t.Args
}

// descend opens t and all below it, down to the terms at which stops says so. Those join the frontier.
func (c *cone) descend(roots []*term.Term, stops func(*term.Term) bool) {
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		switch t := queue[0]; {
		case c.seen[t]:
		case stops(t) && !isWiring(t):
			c.seen[t] = true
			c.frontier = append(c.frontier, t)
		default:
			queue = append(queue, c.enter(t)...)
		}
	}
}

// deepen opens as many more levels as the effort says.
func (c *cone) deepen() {
	for level := 0; level < c.depth && len(c.frontier) > 0; level++ {
		above := c.frontier
		c.frontier = nil
		for _, t := range above {
			c.descend(c.enter(t), func(*term.Term) bool { return true })
		}
	}
}

// coneOfPair opens the terms that only one of x and y depends on.
func (s *Solver) coneOfPair(x, y *term.Term, e effort) *cone {
	const fromX, fromY = 1, 2
	c := s.newCone(e)
	sides := map[*term.Term]uint8{x: fromX, y: fromY}
	byRank := func(p, q *term.Term) int { return cmp.Or(cmp.Compare(s.rank(p), s.rank(q)), cmp.Compare(p.ID, q.ID)) }
	pending := slices.SortedFunc(slices.Values([]*term.Term{x, y}), byRank)
	for len(pending) > 0 {
		t := pending[len(pending)-1] // all that use it have been seen
		pending = pending[:len(pending)-1]
		if sides[t] == fromX|fromY && !isWiring(t) {
			c.seen[t] = true
			c.frontier = append(c.frontier, t)
			continue
		}
		for _, part := range c.enter(t) {
			if sides[part] == 0 {
				at, _ := slices.BinarySearchFunc(pending, part, byRank)
				pending = slices.Insert(pending, at, part)
			}
			sides[part] |= sides[t]
		}
	}
	c.deepen()
	return c
}

// rank is above that of each operand. For a division it is also above that of its steps, which are made later.
func (s *Solver) rank(t *term.Term) int {
	known := s.of(t).rank
	if known != 0 {
		return known
	}
	rank := 0
	for _, arg := range t.Args {
		rank = max(rank, s.rank(arg))
	}
	const perStep = 16 // more than the levels of terms in one step
	switch t.Op {
	case term.URem:
		rank += perStep * (t.Args[0].Significant() + 1)
	case term.UDiv:
		rank += perStep * (t.Args[0].Significant() + 2)
	}
	s.of(t).rank = rank + 1
	return rank + 1
}

// coneOfGoal opens the logic of a goal and the terms that are not the original's, and takes up the
// assumptions that speak of the same things.
func (s *Solver) coneOfGoal(goal *term.Term, assumed []*term.Term, e effort) *cone {
	c := s.newCone(e)
	stops := func(t *term.Term) bool { return s.of(t).original && !isLogic(t) }
	c.descend([]*term.Term{goal}, stops)
	c.deepen()
	c.assumed = c.relevant(assumed)
	c.frontier = nil
	c.descend(c.assumed, stops)
	c.deepen()
	return c
}

// relevant returns the assumptions that share the most with the cone.
func (c *cone) relevant(assumed []*term.Term) []*term.Term {
	most := 16
	if c.depth == everything {
		most = 128
	}
	scores := map[*term.Term]int{}
	var chosen []*term.Term
	for _, assumption := range assumed {
		steps := 200
		scores[assumption] = c.overlap(assumption, min(c.depth, 3), &steps)
		c.budget.Left -= (200 - steps) / 8
		if scores[assumption] > 0 || c.depth == everything {
			chosen = append(chosen, assumption)
		}
	}
	slices.SortStableFunc(chosen, func(x, y *term.Term) int { return scores[y] - scores[x] })
	return chosen[:min(len(chosen), most)]
}

// overlap scores the terms near the top of t that the cone has seen. The nearer, the higher.
func (c *cone) overlap(t *term.Term, depth int, steps *int) int {
	*steps--
	switch {
	case t.IsConst(), *steps <= 0:
		return 0
	case c.seen[t]:
		return 1 << (2 * depth)
	case !isLogic(t) && !isWiring(t):
		depth--
	}
	score := 0
	for _, arg := range t.Args {
		if depth >= 0 {
			score += c.overlap(arg, depth, steps)
		}
	}
	return score
}
