package semantics

import (
	"strings"

	"github.com/llspv/llspv/internal/check/term"
)

// fixedProduct multiplies numbers with a binary point. LLVM may compute it ahead of a branch, so a product that
// does not fit is poison.
func (m *Machine) fixedProduct(c *call, signed bool, x []Lane) Lane {
	product := m.product(signed, x[0].Bits, x[1].Bits)
	scale := m.Uint(product.Width, c.number(2))
	floor := m.shiftRight(signed, product, scale)
	exact := m.Eq(m.Binary(term.Shl, floor, scale), product)
	bits, fits := m.fixedResult(c, signed, floor, exact, x)
	return m.poisonIf(m.derived(bits, x...), m.Not(fits))
}

// fixedQuotient divides numbers with a binary point.
func (m *Machine) fixedQuotient(c *call, signed bool, x []Lane) Lane {
	double := 2 * x[0].Bits.Width
	dividend := m.Binary(term.Shl, m.extend(signed, x[0].Bits, double), m.Uint(double, c.number(2)))
	divisor := m.extend(signed, m.Use(x[1], "divides by poison or undef"), double)
	m.World.UndefinedIf(m.IsZero(divisor), "divides by zero")

	truncated := m.quotient(signed, dividend, divisor)
	exact := m.Eq(m.Mul(truncated, divisor), dividend)
	negative := m.And(m.Bool(signed), m.Xor(m.Sign(dividend), m.Sign(divisor)))
	floor := m.Sub(truncated, m.Resize(m.And(negative, m.Not(exact)), double))
	bits, fits := m.fixedResult(c, signed, floor, exact, x)

	// A dividend that is poison or undef may overflow, and need not.
	overflows := m.Ite(m.IsUnusable(x[0]), m.Bool(m.Generous && !saturates(c)), m.Not(fits))
	m.World.UndefinedIf(overflows, "divides to a number that does not fit")
	return m.derived(bits, x[0])
}

func saturates(c *call) bool { return strings.HasSuffix(c.name, ".sat") }

// fixedResult narrows a result of twice the width, which was rounded down. The direction of rounding is open.
func (m *Machine) fixedResult(c *call, signed bool, floor, exact *term.Term, x []Lane) (bits, fits *term.Term) {
	width, rounded := x[0].Bits.Width, floor
	if m.Generous && exact != m.True {
		up := m.World.Choice(c.name+" rounds up", x[0].Bits, x[1].Bits, c.args[2][0].Bits)
		rounded = m.Add(floor, m.Resize(m.And(up, m.Not(exact)), floor.Width))
	}
	if saturates(c) {
		return m.saturate(rounded, signed, width, signed), m.True
	}
	return m.Resize(rounded, width), m.fits(signed, rounded, width)
}
