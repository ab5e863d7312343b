package solve

import (
	"slices"

	"github.com/go-air/gini/z"

	"github.com/llspv/llspv/internal/check/term"
)

// blaster turns the terms of a cone into a circuit.
type blaster struct {
	*circuit

	cone   *cone
	bits   map[*term.Term][]z.Lit // the lowest first
	inputs []*term.Term           // the Apply terms, in the order met
}

// mostWires is the size from which a circuit takes what is left of its cone for unknown.
const mostWires = 100_000

// searchApart seeks values for which two terms differ, and the cone's assumptions hold.
// If that is possible, it also returns a way to read them.
func (s *Solver) searchApart(c *cone, x, y *term.Term, rounds int) (outcome, func(*term.Term) term.Word) {
	if !s.Spend(50) {
		return undecided, nil
	}
	b := &blaster{circuit: newCircuit(), cone: c, bits: map[*term.Term][]z.Lit{}}
	wanted := b.zip(b.blast(x), b.blast(y), b.xor)
	for _, assumption := range c.assumed {
		b.assert(b.blast(assumption)[0])
	}
	b.relateInputs()
	found, rounds, value := b.solve(wanted, min(rounds, s.budget.Left/roundWork))
	s.Spend(int(b.wires)*(2+len(wanted)/4) + rounds*roundWork)
	return found, func(input *term.Term) (word term.Word) {
		for i, lit := range b.bits[input] {
			if value(lit) {
				word = word.Above(i, term.Uint(1))
			}
		}
		return word
	}
}

// relateInputs says that a function gives equal results for equal operands, for as many pairs as is cheap.
func (b *blaster) relateInputs() {
	const mostPairs, mostTried = 100, 10_000
	pairs, tried := 0, 0
	for i, x := range b.inputs {
		for _, y := range b.inputs[:i] {
			if x.Func != y.Func || x.Width != y.Width || !b.cone.open[x] || !b.cone.open[y] {
				continue
			}
			tried++
			if pairs == mostPairs || tried == mostTried {
				return
			}
			sameWidths := slices.EqualFunc(x.Args, y.Args, func(p, q *term.Term) bool { return p.Width == q.Width })
			apart := !sameWidths || slices.ContainsFunc(pairsOf(x.Args, y.Args), func(p [2]*term.Term) bool {
				return b.cone.Eq(p[0], p[1]) == b.cone.False
			})
			if apart {
				continue
			}
			pairs++
			same := yes
			for j, arg := range x.Args {
				same = b.and(same, b.equal(b.blast(arg), b.blast(y.Args[j])))
			}
			b.assert(same.Not(), b.equal(b.bits[x], b.bits[y]))
		}
	}
}

func pairsOf(xs, ys []*term.Term) [][2]*term.Term {
	pairs := make([][2]*term.Term, len(xs))
	for i := range xs {
		pairs[i] = [2]*term.Term{xs[i], ys[i]}
	}
	return pairs
}

func (b *blaster) blast(t *term.Term) []z.Lit {
	bits, known := b.bits[t]
	if known {
		return bits
	}
	hidden := !b.cone.open[t] || b.wires > mostWires || isHard(t) && (b.cone.depth != everything || t.Width > 64)
	switch {
	case t.IsConst():
		bits = constantBits(t.Value, t.Width)
	case t.Op == term.Apply:
		bits = b.unknown(t)
		b.inputs = append(b.inputs, t)
	case hidden:
		bits = b.unknown(t)
	case t.Op == term.UDiv, t.Op == term.URem:
		bits = b.bounded(t, b.blast(b.cone.unfold(t)))
	default:
		bits = b.operation(t)
	}
	b.bits[t] = bits
	return bits
}

func constantBits(value term.Word, width int) []z.Lit {
	bits := slices.Repeat([]z.Lit{no}, width)
	for i := range bits {
		if value.Bit(i) {
			bits[i] = yes
		}
	}
	return bits
}

// unknown returns new wires for a term.
func (b *blaster) unknown(t *term.Term) []z.Lit {
	bits := slices.Repeat([]z.Lit{no}, t.Width)
	for i := range t.Significant() {
		bits[i] = b.wire()
	}
	return b.bounded(t, bits)
}

// bounded tells the solver what is known of a term's size.
func (b *blaster) bounded(t *term.Term, bits []z.Lit) []z.Lit {
	if t.Max != term.Unbounded {
		b.assert(b.less(constantBits(term.Uint(t.Max), t.Width), bits).Not())
	}
	return bits
}

func (b *blaster) operation(t *term.Term) []z.Lit {
	args := make([][]z.Lit, len(t.Args))
	for i, arg := range t.Args {
		args[i] = b.blast(arg)
	}
	switch t.Op {
	case term.Not:
		return flipped(args[0])
	case term.And:
		return b.zip(args[0], args[1], b.and)
	case term.Or:
		return b.zip(args[0], args[1], b.or)
	case term.Xor:
		return b.zip(args[0], args[1], b.xor)
	case term.Add:
		return b.add(args[0], args[1], no)
	case term.Sub:
		return b.add(args[0], flipped(args[1]), yes)
	case term.Mul:
		return b.multiply(args[0], args[1])
	case term.Shl, term.LShr:
		return b.shift(args[0], args[1], t.Op == term.Shl)
	case term.Eq:
		return []z.Lit{b.equal(args[0], args[1])}
	case term.Ult:
		return []z.Lit{b.less(args[0], args[1])}
	case term.Ite:
		return b.zip(args[1], args[2], func(x, y z.Lit) z.Lit { return b.choose(args[0][0], x, y) })
	case term.Extract:
		return args[0][t.Low : t.Low+t.Width]
	}
	return slices.Concat(args...)
}

func flipped(x []z.Lit) []z.Lit {
	bits := make([]z.Lit, len(x))
	for i, bit := range x {
		bits[i] = bit.Not()
	}
	return bits
}

func (b *blaster) zip(x, y []z.Lit, gate func(x, y z.Lit) z.Lit) []z.Lit {
	bits := make([]z.Lit, len(x))
	for i := range bits {
		bits[i] = gate(x[i], y[i])
	}
	return bits
}

func (b *blaster) add(x, y []z.Lit, carry z.Lit) []z.Lit {
	return b.zip(x, y, func(x, y z.Lit) z.Lit {
		sum := b.xor(b.xor(x, y), carry)
		carry = b.majority(x, y, carry)
		return sum
	})
}

func (b *blaster) multiply(x, y []z.Lit) []z.Lit {
	product := slices.Repeat([]z.Lit{no}, len(x))
	for i, bit := range y {
		row := make([]z.Lit, len(x)-i)
		for j := range row {
			row[j] = b.and(x[j], bit)
		}
		copy(product[i:], b.add(product[i:], row, no))
	}
	return product
}

func (b *blaster) shift(x, by []z.Lit, left bool) []z.Lit {
	tooFar := no
	for i, bit := range by {
		if i >= 30 || 1<<i >= len(x) {
			tooFar = b.or(tooFar, bit)
			continue
		}
		moved := slices.Repeat([]z.Lit{no}, len(x))
		if left {
			copy(moved[1<<i:], x)
		} else {
			copy(moved, x[1<<i:])
		}
		x = b.zip(moved, x, func(moved, kept z.Lit) z.Lit { return b.choose(bit, moved, kept) })
	}
	return b.zip(x, x, func(bit, _ z.Lit) z.Lit { return b.and(bit, tooFar.Not()) })
}

func (b *blaster) equal(x, y []z.Lit) z.Lit {
	same := yes
	for i := range x {
		same = b.and(same, b.xor(x[i], y[i]).Not())
	}
	return same
}

// less is the borrow of x - y, with the gates of that difference.
func (b *blaster) less(x, y []z.Lit) z.Lit {
	carry := yes
	for i := range x {
		carry = b.majority(x[i], y[i].Not(), carry)
	}
	return carry.Not()
}
