package solve

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/check/term"
)

// algebra writes terms as polynomials over the integers. Its atoms are the terms that it does not look into,
// and quotients of polynomials by constants, rounded down. A carry, the high half of a product and a slice are
// all such quotients, and those of a product that is made in limbs cancel until they are that of the whole.
type algebra struct {
	cone *cone

	atoms     []atom
	quotients map[string]rune // the atoms that are quotients, by their spelling
	exacts    map[*term.Term]polynomial
	residues  map[*term.Term]polynomial
}

type atom struct {
	least, most *big.Int

	dividend polynomial // nil unless it is a quotient
	divisor  *big.Int
}

// These bound one proof. Past lastCharacter, the numbers of atoms would not all be characters.
const (
	mostMonomials = 600
	mostAtoms     = 5000
	lastCharacter = 0xd7ff
)

// areEqualSums reports whether two terms are the same polynomial, as far as their width can tell.
func (s *Solver) areEqualSums(c *cone, x, y *term.Term) bool {
	a := &algebra{
		cone: c, quotients: map[string]rune{},
		exacts: map[*term.Term]polynomial{}, residues: map[*term.Term]polynomial{},
	}
	_, rest := a.residue(x).sub(a.residue(y)).split(power(x.Width))
	return len(rest) == 0 && len(a.atoms) <= lastCharacter
}

func (a *algebra) newAtom(made atom) polynomial {
	a.atoms = append(a.atoms, made)
	return polynomial{monomial(rune(len(a.atoms) - 1)): big.NewInt(1)}
}

// isOpen reports whether the algebra still looks into a term.
func (a *algebra) isOpen(t *term.Term) bool {
	return a.cone.open[t] && len(a.atoms) < mostAtoms && a.cone.budget.Left > 0
}

// exact returns the value of a term.
func (a *algebra) exact(t *term.Term) polynomial {
	p, known := a.exacts[t]
	if !known {
		p = a.newExact(t)
		a.exacts[t] = p
		a.cone.budget.Left -= len(p)
	}
	return p
}

func (a *algebra) newExact(t *term.Term) polynomial {
	if t.IsConst() {
		return number(t.Value.Big())
	}
	var p polynomial
	if a.isOpen(t) {
		p = a.expand(t)
	}
	if p != nil && len(p) <= mostMonomials {
		return p
	}
	most := term.Ones(t.Significant()).Big()
	if t.Max != term.Unbounded {
		most = term.Uint(t.Max).Big()
	}
	return a.newAtom(atom{least: new(big.Int), most: most})
}

// expand returns the value of a term from those of its operands, or nil if no polynomial gives it.
func (a *algebra) expand(t *term.Term) polynomial {
	x, y := t.Args[0], t.Args[len(t.Args)-1]
	switch {
	case t.Op == term.Concat:
		sum, at := polynomial{}, 0
		for _, piece := range t.Args {
			sum = sum.plus(a.exact(piece), power(at))
			at += piece.Width
		}
		return sum
	case t.Op == term.Not:
		return number(term.Ones(t.Width).Big()).sub(a.exact(x))
	case t.Op == term.Ult:
		return polynomial{}.sub(a.floor(a.exact(x).sub(a.exact(y)), power(x.Width)))
	case t.Op == term.Ite && (t.Args[1].IsConst() || y.IsConst()):
		return a.exact(y).add(a.times(a.exact(x), a.exact(t.Args[1]).sub(a.exact(y))))
	case t.Op == term.UDiv && y.IsConst() && !y.Is(0):
		return a.floor(a.exact(x), y.Value.Big())
	case t.Op == term.URem && y.IsConst() && !y.Is(0):
		return a.modulo(a.exact(x), y.Value.Big())
	case t.Op == term.Add && t.Max < term.Ones(min(t.Width, 64)).Low(): // it cannot overflow
		return a.exact(x).add(a.exact(y))
	case t.Op == term.Mul && x.Significant()+y.Significant() <= t.Width:
		return a.times(a.exact(x), a.exact(y))
	case t.Op == term.Extract && t.Low+t.Width >= x.Significant():
		return a.floor(a.exact(x), power(t.Low))
	case t.Op == term.Or && t.Width == 1 && a.cone.areExclusive(x, y): // as two carries are
		return a.exact(x).add(a.exact(y))
	case t.Op == term.Add, t.Op == term.Sub, t.Op == term.Mul, t.Op == term.Extract:
		return a.modulo(a.residue(t), power(t.Width))
	}
	return nil
}

// areExclusive reports whether two truth values are proved never to hold together.
func (s *Solver) areExclusive(x, y *term.Term) bool {
	both := s.And(x, y)
	return s.truths(both) == 0 && s.isConstant(both, s.False)
}

// residue returns a polynomial that equals a term modulo 2^width.
func (a *algebra) residue(t *term.Term) polynomial {
	p, known := a.residues[t]
	if known {
		return p
	}
	isRing := t.Op == term.Add || t.Op == term.Sub || t.Op == term.Mul || t.Op == term.Extract
	switch {
	case !isRing || !a.cone.open[t]:
		p = a.exact(t)
	case t.Op == term.Add:
		p = a.residue(t.Args[0]).add(a.residue(t.Args[1]))
	case t.Op == term.Sub:
		p = a.residue(t.Args[0]).sub(a.residue(t.Args[1]))
	case t.Op == term.Mul:
		p = a.times(a.residue(t.Args[0]), a.residue(t.Args[1]))
	default:
		p = a.floor(a.residue(t.Args[0]), power(t.Low))
	}
	_, p = p.split(power(t.Width))
	a.residues[t] = p
	a.cone.budget.Left -= len(p)
	return p
}

// times returns a product. One that would be vast is an atom of its own.
func (a *algebra) times(p, q polynomial) polynomial {
	if len(p)*len(q) > mostMonomials {
		return a.product(p, q)
	}
	product := polynomial{}
	for m, x := range p {
		for n, y := range q {
			factors := []rune(m + n)
			slices.Sort(factors)
			factors = slices.CompactFunc(factors, func(f, g rune) bool { return f == g && a.isBit(f) })
			product.accumulate(monomial(factors), new(big.Int).Mul(x, y))
		}
	}
	return product
}

// product returns an atom of which only the size is known.
func (a *algebra) product(p, q polynomial) polynomial {
	leastP, mostP := a.bounds(p)
	leastQ, mostQ := a.bounds(q)
	least, most := timesRange(leastP, mostP, leastQ, mostQ)
	return a.newAtom(atom{least: least, most: most})
}

func (a *algebra) isBit(factor rune) bool {
	return a.atoms[factor].least.Sign() >= 0 && a.atoms[factor].most.BitLen() <= 1
}

func timesRange(leastX, mostX, leastY, mostY *big.Int) (least, most *big.Int) {
	corners := []*big.Int{
		new(big.Int).Mul(leastX, leastY), new(big.Int).Mul(leastX, mostY),
		new(big.Int).Mul(mostX, leastY), new(big.Int).Mul(mostX, mostY),
	}
	return slices.MinFunc(corners, (*big.Int).Cmp), slices.MaxFunc(corners, (*big.Int).Cmp)
}

func (a *algebra) bounds(p polynomial) (least, most *big.Int) {
	least, most = new(big.Int), new(big.Int)
	for m, coefficient := range p {
		low, high := coefficient, coefficient
		for _, factor := range m {
			low, high = timesRange(low, high, a.atoms[factor].least, a.atoms[factor].most)
		}
		least.Add(least, low)
		most.Add(most, high)
	}
	a.cone.budget.Left -= 2 * len(p)
	return least, most
}

func (a *algebra) modulo(p polynomial, d *big.Int) polynomial {
	return p.plus(a.floor(p, d), new(big.Int).Neg(d))
}

// floor returns p/d rounded down, for a positive d, in a form that equal quotients tend to share.
func (a *algebra) floor(p polynomial, d *big.Int) polynomial {
	whole, rest := p.split(d)
	least, most := a.bounds(rest)
	least.Div(least, d)
	most.Div(most, d)
	if least.Cmp(most) == 0 {
		return whole.add(number(least))
	}
	simpler := a.simplerFloor(rest, d)
	if simpler != nil {
		return whole.add(simpler)
	}
	key := rest.String() + d.Text(32)
	_, known := a.quotients[key]
	if !known {
		a.quotients[key] = rune(len(a.atoms))
		a.newAtom(atom{least, most, rest, d})
	}
	return whole.add(polynomial{monomial(a.quotients[key]): big.NewInt(1)})
}

// simplerFloor applies the identities of quotients. It returns nil if none fits.
func (a *algebra) simplerFloor(p polynomial, d *big.Int) polynomial {
	one := big.NewInt(1)

	// (g*x + c) / (g*d) = (x + c/g) / d
	common := new(big.Int).Set(d)
	for m, coefficient := range p {
		if m != "" {
			common.GCD(nil, nil, common, coefficient)
		}
	}
	if common.Cmp(one) > 0 {
		reduced, _ := p.split(common)
		return a.floor(reduced, new(big.Int).Quo(d, common))
	}

	// (q/e + x) / d = (q + e*x) / (e*d), and -(q/e) = (e - 1 - q) / e
	for _, m := range slices.Backward(p.monomials()) {
		factors := []rune(m)
		if len(factors) != 1 || a.atoms[factors[0]].dividend == nil || p[m].CmpAbs(one) != 0 {
			continue
		}
		inner := a.atoms[factors[0]]
		q := inner.dividend
		if p[m].Sign() < 0 {
			q = number(new(big.Int).Sub(inner.divisor, one)).sub(q)
		}
		others := p.sub(polynomial{m: p[m]})
		return a.floor(q.plus(others, inner.divisor), new(big.Int).Mul(inner.divisor, d))
	}

	// m*x / d = x / e, if m is d/e rounded up and x is too small for the excess to show
	for m, coefficient := range p {
		if len(p) > 1 || coefficient.Cmp(one) <= 0 {
			break
		}
		x := polynomial{m: one}
		least, most := a.bounds(x)
		e := new(big.Int).Quo(d, coefficient)
		e.Add(e, one)
		excess := new(big.Int).Sub(new(big.Int).Mul(coefficient, e), d)
		if least.Sign() >= 0 && excess.Mul(excess, most).Cmp(d) < 0 {
			return a.floor(x, e)
		}
	}
	return nil
}
