package solve

import (
	"slices"

	"github.com/llspv/llspv/internal/check/term"
)

// Simplify returns a term that equals t, and is made of the original's terms wherever those were proved to fit.
func (s *Solver) Simplify(t *term.Term) *term.Term {
	known := s.of(t).simplest
	if known != nil {
		return known
	}
	s.of(t).simplest = t // in case rebuilding leads back here
	args := make([]*term.Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = s.Simplify(arg)
	}
	simplest := s.Rebuild(t, args)
	if simplest != t {
		simplest = s.Simplify(simplest)
	} else if s.isWorthMatching(t) && s.Spend(1) {
		simplest = s.match(t)
	}
	s.of(t).simplest = simplest
	return simplest
}

// isWorthMatching passes over inputs, and over terms that only pick bits of one that has had its turn.
func (s *Solver) isWorthMatching(t *term.Term) bool {
	switch {
	case len(t.Args) == 0, t.Op == term.Not, isZeroExtension(t):
		return false
	case t.Op == term.Extract:
		return !s.of(t.Args[0]).original
	}
	return true
}

func isZeroExtension(t *term.Term) bool {
	return t.Op == term.Concat && len(t.Args) == 2 && t.Args[1].Is(0)
}

// match returns a constant or a slice of the original's that is proved to equal t, or else t.
func (s *Solver) match(t *term.Term) *term.Term {
	hash, constant := s.fingerprint(slice{of: t, width: t.Width})
	if constant {
		value := s.Word(t.Width, s.samplesOf(t).at(0))
		if s.isConstant(t, value) {
			return value
		}
		return t
	}
	s.fillIndex()
	for _, part := range s.nearest(s.index[hash], t) {
		other := s.Extract(part.of, part.low, part.width)
		if part.flipped {
			other = s.Not(other)
		}
		width := max(t.Width, other.Width)
		// A byte of memory is a long chain of choices that the samples never take. Those must match link by link.
		isSeldomTaken := t.Op == term.Ite && t.Width == 8 && t.Args[2].Op != term.Const && s.isRare(t.Args[0])
		if isSeldomTaken && !s.areCongruent(t, other) {
			continue
		}
		if isSeldomTaken || s.equate(s.Resize(t, width), s.Resize(other, width)) {
			other = s.Resize(other, t.Width)
			s.settle(other)
			return other
		}
	}
	return t
}

// nearest returns the few slices that are likeliest to equal t. The original made that one soon after the
// values that t is made of.
func (s *Solver) nearest(alike []slice, t *term.Term) []slice {
	const mostTried = 3
	if t.Op == term.Ite && s.isRare(t.Args[0]) { // it looks like its one arm, but a choice is likelier to equal it
		choices := slices.DeleteFunc(slices.Clone(alike), func(part slice) bool { return part.of.Op != term.Ite })
		if len(choices) > 0 {
			alike = choices
		}
	}
	newest := s.newestOriginal(t)
	later, _ := slices.BinarySearchFunc(alike, newest, func(part slice, id int32) int { return int(part.of.ID - id) })
	chosen := slices.Clone(alike[later:min(later+mostTried-1, len(alike))])
	at := slices.IndexFunc(alike, func(part slice) bool { return part.of.Op == term.URem })
	if at >= 0 {
		chosen = slices.Insert(chosen, 0, alike[at]) // it has a bound, which the step that computes it lacks
	}
	for i := later - 1; i >= 0 && len(chosen) < mostTried; i-- {
		chosen = append(chosen, alike[i])
	}
	return chosen
}

// newestOriginal returns the greatest ID among the original's terms that t is made of.
func (s *Solver) newestOriginal(t *term.Term) int32 {
	known := *s.of(t)
	switch {
	case t.IsConst():
		return 0
	case known.original && !isWiring(t):
		return t.ID
	case known.newest != 0:
		return known.newest
	}
	newest := int32(1)
	for _, arg := range t.Args {
		newest = max(newest, s.newestOriginal(arg))
	}
	s.of(t).newest = newest
	return newest
}

// isRare reports whether a truth value is the same in every sample.
func (s *Solver) isRare(condition *term.Term) bool {
	truths := s.truths(condition)
	return truths == 0 || ^truths == 0
}

// settle keeps the pieces of a slice as they are.
func (s *Solver) settle(t *term.Term) {
	known := s.of(t)
	if known.simplest == nil {
		known.original, known.simplest = true, t
		for _, arg := range t.Args {
			s.settle(arg)
		}
	}
}

func (s *Solver) isConstant(t, value *term.Term) bool {
	if t.Op == term.Eq && value == s.True && !t.Args[1].IsConst() {
		return s.equate(t.Args[0], t.Args[1])
	}
	for _, e := range constantEfforts {
		outcome, _ := s.searchApart(s.coneOfGoal(t, nil, e), t, value, e.rounds)
		if outcome == impossible {
			return true
		}
	}
	return false
}

// limbBits is the size of the pieces in which programs hold wide numbers.
const limbBits = 64

func (s *Solver) fillIndex() {
	for i := 0; i < len(s.unindexed) && s.budget.Left > 0; i++ {
		t := s.unindexed[i]
		if t.Op == term.Const || isZeroExtension(t) && t.Args[0].Width <= limbBits || t.Op == term.Not && t.Width == 1 {
			continue
		}
		s.enter(slice{of: t, width: t.Width})
		if t.Width == 1 {
			s.enter(slice{of: t, width: 1, flipped: true})
		}
		for low := 0; low < t.Width && t.Width > limbBits; low += limbBits {
			s.enter(slice{of: t, low: low, width: min(limbBits, t.Width-low)})
		}
		if s.DividesByHand && (t.Op == term.UDiv || t.Op == term.URem) { // its steps may be values of the other's
			from := len(s.Terms())
			s.unfold(t)
			s.Adopt(from)
		}
	}
	s.unindexed = nil
}

func (s *Solver) enter(part slice) {
	hash, constant := s.fingerprint(part)
	if !constant {
		s.index[hash] = append(s.index[hash], part)
	}
}

// unfold returns a remainder as the last step of long division, and a quotient as a bit from each step.
func (s *Solver) unfold(t *term.Term) *term.Term {
	known := s.of(t).unfolded
	if known != nil {
		return known
	}
	x, y := t.Args[0], t.Args[1]
	step := func(shift int) (fits, rest *term.Term) {
		before := s.Binary(term.URem, s.Binary(term.LShr, x, s.Uint(x.Width, uint64(shift+1))), y)
		grown, divisor := s.Concat(s.Bit(x, shift), before), s.Resize(y, y.Width+1)
		fits = s.Ule(divisor, grown)
		grown = s.Resize(grown, y.Width)
		return fits, s.Ite(fits, s.Sub(grown, y), grown)
	}
	var unfolded *term.Term
	switch {
	case t.Width == 1 && t.Op == term.URem:
		unfolded = s.And(x, s.Not(y))
	case t.Width == 1:
		unfolded = s.Or(x, s.Not(y))
	case t.Op == term.URem:
		_, unfolded = step(0)
	default:
		bits := make([]*term.Term, t.Width)
		for shift := t.Width - 1; shift >= 0; shift-- {
			bits[shift], _ = step(shift)
		}
		unfolded = s.Concat(bits...)
	}
	s.of(t).unfolded = unfolded
	return unfolded
}
