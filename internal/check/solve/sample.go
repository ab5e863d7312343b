package solve

import (
	"slices"

	"github.com/llspv/llspv/internal/check/term"
)

// sampleCount is how many values of the inputs each term is computed for.
const sampleCount = 64

// samples is the values of a term.
type samples struct {
	low  [sampleCount]uint64
	wide []term.Word // nil unless the term has over 64 bits
}

func (v *samples) at(i int) term.Word {
	if v.wide != nil {
		return v.wide[i]
	}
	return term.Uint(v.low[i])
}

// sampleWork is what the samples of one term cost.
const sampleWork = 8

func (s *Solver) samplesOf(t *term.Term) *samples {
	known := s.of(t).samples
	if known != nil {
		return known
	}
	operands := make([]*samples, len(t.Args))
	for i, arg := range t.Args {
		operands[i] = s.samplesOf(arg)
	}
	s.budget.Left -= sampleWork * (1 + t.Width/64)
	values := new(samples)
	if t.Width > 64 {
		values.wide = make([]term.Word, sampleCount)
	}
	var name uint64
	isInput := t.Op == term.Apply && t.Func.Compute == nil
	if isInput {
		name = term.HashText(t.Func.Name)
	}
	args := make([]term.Word, len(t.Args))
	for i := range sampleCount {
		for j, operand := range operands {
			args[j] = operand.at(i)
		}
		var value term.Word
		if isInput {
			value = drawInput(name, args, t.Width, i)
			shape := s.shapes[t.Func]
			if shape != nil && i%16 != 15 {
				value = term.Uint(shape(term.Mix(name, uint64(i)), i)).Slice(0, t.Width)
			}
		} else {
			value = t.Eval(args)
		}
		values.low[i] = value.Low()
		if values.wide != nil {
			values.wide[i] = value
		}
	}
	s.of(t).samples = values
	return values
}

// drawInput returns the value of an input in one sample. Some samples are mostly zeros or ones, so that values
// at the edges come up even in words that are put together from bytes. A truth value is seldom set, since
// most stand for poison.
func drawInput(name uint64, args []term.Word, width, sample int) term.Word {
	h := term.Mix(name, uint64(sample))
	for _, arg := range args {
		h = arg.Hash(h)
	}
	switch style, roll := sample%8, h>>56; {
	case width == 1 && style != 3, style == 1 && roll < 200, style == 5 && roll < 128:
		return term.Word{}
	case style == 2 && roll < 200, style == 5 && roll < 192:
		return term.Ones(width)
	case style == 5 && roll < 224:
		return term.Word{}.Above(width-1, term.Uint(1))
	case style == 6 && roll < 170:
		return term.Uint(h&3).Slice(0, width)
	}
	var value term.Word
	for at := 0; at < width; at += 64 {
		h = term.Mix(h, 1)
		value = value.Above(at, term.Uint(h).Slice(0, min(64, width-at)))
	}
	return value
}

// Shape says which values an input, and each other of its name, has in most samples. Samples tell little where
// they break the assumptions. Proofs do not depend on it.
func (s *Solver) Shape(input *term.Term, typical func(random uint64, sample int) uint64) {
	s.shapes[input.Func] = typical
}

// truths returns a bit for each sample in which a truth value holds.
func (s *Solver) truths(t *term.Term) uint64 {
	var mask uint64
	for i, bit := range &s.samplesOf(t).low {
		mask |= bit << i
	}
	return mask
}

// Witnesses returns a bit for each sample in which a condition and some assumptions are all true.
func (s *Solver) Witnesses(condition *term.Term, assumed []*term.Term) uint64 {
	mask := s.truths(condition)
	for _, assumption := range assumed {
		if mask == 0 {
			break
		}
		mask &= s.truths(assumption)
	}
	return mask
}

// Fingerprint returns a hash of a term's values in some samples.
func (s *Solver) Fingerprint(t *term.Term, samples uint64) uint64 {
	var hash uint64
	values := s.samplesOf(t)
	for i := range sampleCount {
		if samples>>i&1 == 1 {
			hash = values.at(i).Hash(hash)
		}
	}
	return hash
}

// lookAlike reports whether two terms agree in every sample.
func (s *Solver) lookAlike(x, y *term.Term) bool {
	if x.Width != y.Width {
		return false
	}
	first, second := s.samplesOf(x), s.samplesOf(y)
	return first.low == second.low && slices.EqualFunc(first.wide, second.wide, term.Word.Equal)
}

// slice is some bits of a term, or their complement.
type slice struct {
	of         *term.Term
	low, width int
	flipped    bool
}

// fingerprint returns a hash of the slice's samples as numbers, and says whether they are all the same.
func (s *Solver) fingerprint(part slice) (hash uint64, constant bool) {
	values := s.samplesOf(part.of)
	first := values.at(0).Slice(part.low, part.width)
	constant = true
	for i := range sampleCount {
		value := values.at(i).Slice(part.low, part.width)
		constant = constant && value.Equal(first)
		if part.flipped {
			value = term.Uint(value.Low() ^ 1)
		}
		hash = value.Hash(hash)
	}
	return hash, constant
}
