package solve

import (
	"slices"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// circuit is a formula for the SAT solver, made of gates. Equal gates are made once.
type circuit struct {
	gates   map[gate]z.Lit
	clauses []z.Lit // each ends in z.LitNull
	wires   z.Var
}

// gate is an exclusive or if its third input is z.LitNull, and else a choice by its first.
type gate [3]z.Lit

// The constants are the first wire.
const (
	yes z.Lit = 2
	no  z.Lit = 3
)

func newCircuit() *circuit {
	c := &circuit{gates: map[gate]z.Lit{}}
	c.assert(c.wire())
	return c
}

func (c *circuit) wire() z.Lit {
	c.wires++
	return c.wires.Pos()
}

// assert adds a clause.
func (c *circuit) assert(some ...z.Lit) {
	for _, lit := range some {
		if lit != no {
			c.clauses = append(c.clauses, lit)
		}
	}
	n := len(c.clauses)
	if n == 0 || c.clauses[n-1] == z.LitNull {
		c.clauses = append(c.clauses, no)
	}
	c.clauses = append(c.clauses, z.LitNull)
}

func (c *circuit) output(g gate) (out z.Lit, isNew bool) {
	out, known := c.gates[g]
	if !known {
		out = c.wire()
		c.gates[g] = out
	}
	return out, !known
}

func (c *circuit) and(x, y z.Lit) z.Lit {
	x, y = min(x, y), max(x, y)
	switch {
	case x == no, x == y.Not():
		return no
	case x == yes, x == y:
		return y
	}
	out, isNew := c.output(gate{x, y, no})
	if isNew {
		c.assert(out.Not(), x)
		c.assert(out.Not(), y)
		c.assert(out, x.Not(), y.Not())
	}
	return out
}

func (c *circuit) or(x, y z.Lit) z.Lit { return c.and(x.Not(), y.Not()).Not() }

func (c *circuit) xor(x, y z.Lit) z.Lit {
	x, y = min(x, y), max(x, y)
	switch {
	case !x.IsPos():
		return c.xor(x.Not(), y).Not()
	case !y.IsPos():
		return c.xor(x, y.Not()).Not()
	case x == y:
		return no
	case x == yes:
		return y.Not()
	}
	out, isNew := c.output(gate{x, y})
	if isNew {
		c.assert(out.Not(), x, y)
		c.assert(out.Not(), x.Not(), y.Not())
		c.assert(out, x.Not(), y)
		c.assert(out, x, y.Not())
	}
	return out
}

func (c *circuit) choose(condition, x, y z.Lit) z.Lit {
	switch {
	case !condition.IsPos():
		return c.choose(condition.Not(), y, x)
	case condition == yes, x == y:
		return x
	case x == yes, x == condition:
		return c.or(condition, y)
	case x == no, x == condition.Not():
		return c.and(condition.Not(), y)
	case y == yes, y == condition.Not():
		return c.or(condition.Not(), x)
	case y == no, y == condition:
		return c.and(condition, x)
	case x == y.Not():
		return c.xor(condition, y)
	case !x.IsPos():
		return c.choose(condition, x.Not(), y.Not()).Not()
	}
	out, isNew := c.output(gate{condition, x, y})
	if isNew {
		c.assert(condition.Not(), x.Not(), out)
		c.assert(condition.Not(), x, out.Not())
		c.assert(condition, y.Not(), out)
		c.assert(condition, y, out.Not())
		c.assert(x.Not(), y.Not(), out)
		c.assert(x, y, out.Not())
	}
	return out
}

// majority is the carry out of three bits.
func (c *circuit) majority(x, y, carry z.Lit) z.Lit {
	x, y = min(x, y), max(x, y)
	if !x.IsPos() { // one form for a sum and for its complement
		return c.choose(c.xor(x, y), carry.Not(), x.Not()).Not()
	}
	return c.choose(c.xor(x, y), carry, x)
}

// outcome is what a search for values that meet a condition came to.
type outcome uint8

const (
	undecided outcome = iota
	possible
	impossible
)

// roundWork is what a round of the SAT solver costs.
const roundWork = 12_000

// solve seeks values for which one of some wires is set. It takes them in order, since each that is ruled out
// helps with the next. It returns the rounds that it took, and for what is possible the value of each wire.
func (c *circuit) solve(wanted []z.Lit, mostRounds int) (_ outcome, rounds int, value func(z.Lit) bool) {
	if !slices.ContainsFunc(wanted, func(lit z.Lit) bool { return lit != no }) {
		return impossible, 0, nil
	}
	solver := gini.NewVc(int(c.wires)+2, len(c.clauses)/3)
	for _, lit := range c.clauses {
		solver.Add(lit)
	}
	for _, lit := range wanted {
		for answer := 0; lit != no && answer >= 0; {
			// gini has no limit but a deadline, which it looks at after each 20,000 propagations.
			// With one that has passed by then, a round is the same work on every machine.
			solver.Assume(lit)
			answer = solver.Try(time.Nanosecond)
			switch {
			case answer > 0:
				return possible, rounds, func(lit z.Lit) bool {
					return lit.Var() <= solver.MaxVar() && solver.Value(lit)
				}
			case answer < 0:
				solver.Add(lit.Not())
				solver.Add(z.LitNull)
			case rounds == mostRounds:
				return undecided, rounds, nil
			default:
				rounds++
			}
		}
	}
	return impossible, rounds, nil
}
