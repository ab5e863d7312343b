package solve

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// polynomial gives the coefficient of each product of atoms. None is zero, and it never changes.
type polynomial map[monomial]*big.Int

// monomial has a character for each factor, in order: the atom's number. The empty one is 1.
type monomial string

func number(n *big.Int) polynomial { return polynomial{}.plus(polynomial{"": big.NewInt(1)}, n) }

func power(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// plus returns p + q*times.
func (p polynomial) plus(q polynomial, times *big.Int) polynomial {
	sum := make(polynomial, len(p)+len(q))
	maps.Copy(sum, p)
	for m, coefficient := range q {
		sum.accumulate(m, new(big.Int).Mul(coefficient, times))
	}
	return sum
}

func (p polynomial) add(q polynomial) polynomial { return p.plus(q, big.NewInt(1)) }

func (p polynomial) sub(q polynomial) polynomial { return p.plus(q, big.NewInt(-1)) }

// accumulate adds to a polynomial that is being made. It keeps n.
func (p polynomial) accumulate(m monomial, n *big.Int) {
	old := p[m]
	if old != nil {
		n.Add(n, old)
	}
	p[m] = n
	if n.Sign() == 0 {
		delete(p, m)
	}
}

// split returns p as quotient*d + rest, where each coefficient of rest is as near to zero as it can be.
func (p polynomial) split(d *big.Int) (quotient, rest polynomial) {
	quotient, rest = polynomial{}, polynomial{}
	half := new(big.Int).Rsh(d, 1)
	for m, coefficient := range p {
		q, r := new(big.Int).DivMod(coefficient, d, new(big.Int))
		if r.Cmp(half) > 0 && m != "" {
			q.Add(q, big.NewInt(1))
			r.Sub(r, d)
		}
		quotient.accumulate(m, q)
		rest.accumulate(m, r)
	}
	return quotient, rest
}

func (p polynomial) monomials() []monomial { return slices.Sorted(maps.Keys(p)) }

func (p polynomial) String() string {
	var spelled strings.Builder
	for _, m := range p.monomials() {
		fmt.Fprintf(&spelled, "%s%v ", p[m].Text(32), []rune(m))
	}
	return spelled.String()
}
