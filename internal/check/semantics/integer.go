package semantics

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/check/term"
)

// isBelow returns the truth of x < n, for an n that x may be too narrow for.
func (m *Machine) isBelow(x *term.Term, n int) *term.Term {
	if bits.Len(uint(n)) > x.Width {
		return m.True
	}
	return m.Ult(x, m.Uint(x.Width, uint64(n)))
}

// isNumber returns the truth of x = n, likewise.
func (m *Machine) isNumber(x *term.Term, n int) *term.Term {
	if bits.Len(uint(n)) > x.Width {
		return m.False
	}
	return m.Eq(x, m.Uint(x.Width, uint64(n)))
}

func (m *Machine) extend(signed bool, x *term.Term, width int) *term.Term {
	if signed {
		return m.SignResize(x, width)
	}
	return m.Resize(x, width)
}

// fits returns the truth of x keeping its value in fewer bits.
func (m *Machine) fits(signed bool, x *term.Term, width int) *term.Term {
	if width >= x.Width {
		return m.True
	}
	high := m.Extract(x, width, x.Width-width)
	if signed {
		return m.Eq(high, m.Spread(m.Bit(x, width-1), high.Width))
	}
	return m.IsZero(high)
}

func (m *Machine) shiftRight(signed bool, x, by *term.Term) *term.Term {
	if signed {
		return m.AShr(x, by)
	}
	return m.Binary(term.LShr, x, by)
}

func (m *Machine) quotient(signed bool, x, y *term.Term) *term.Term {
	if !signed {
		return m.Binary(term.UDiv, x, y)
	}
	return m.NegIf(m.Xor(m.Sign(x), m.Sign(y)), m.Binary(term.UDiv, m.Abs(x), m.Abs(y)))
}

func (m *Machine) remainder(signed bool, x, y *term.Term) *term.Term {
	if !signed {
		return m.Binary(term.URem, x, y)
	}
	return m.NegIf(m.Sign(x), m.Binary(term.URem, m.Abs(x), m.Abs(y)))
}

// product returns all the bits of x times y.
func (m *Machine) product(signed bool, x, y *term.Term) *term.Term {
	return m.Mul(m.extend(signed, x, 2*x.Width), m.extend(signed, y, 2*x.Width))
}

// overflows returns the truth of a sum, a difference or a product not fitting its operands' width.
func (m *Machine) overflows(op term.Op, signed bool, x, y *term.Term) *term.Term {
	if op == term.Mul {
		return m.Not(m.fits(signed, m.product(signed, x, y), x.Width))
	}
	result := m.Binary(op, x, y)
	switch {
	case !signed && op == term.Add:
		return m.Ult(result, x)
	case !signed:
		return m.Ult(x, y)
	}
	mixed := m.Xor(m.Sign(x), m.Sign(y))
	if op == term.Add {
		mixed = m.Not(mixed)
	}
	return m.And(mixed, m.Xor(m.Sign(x), m.Sign(result)))
}

// limit returns the greatest number of a width or, if least holds, the least.
func (m *Machine) limit(signed bool, width int, least *term.Term) *term.Term {
	if signed {
		return m.Ite(least, m.Power(width, width-1), m.Not(m.Power(width, width-1)))
	}
	return m.Ite(least, m.Zero(width), m.Ones(width))
}

// saturate returns the number of a width that is nearest to x.
func (m *Machine) saturate(x *term.Term, fromSigned bool, width int, toSigned bool) *term.Term {
	x = m.extend(fromSigned, x, max(x.Width, width)+1)
	return m.Ite(m.fits(toSigned, x, width), m.Resize(x, width), m.limit(toSigned, width, m.Sign(x)))
}

// countBits is wide enough for any count of bits.
const countBits = 16

// zerosBefore counts the clear bits of x up to the first set one, from the top or from the bottom.
func (m *Machine) zerosBefore(x *term.Term, fromTop bool) *term.Term {
	count := m.Uint(countBits, uint64(x.Width))
	for n := x.Width - 1; n >= 0; n-- {
		at := n
		if fromTop {
			at = x.Width - 1 - n
		}
		count = m.Ite(m.Bit(x, at), m.Uint(countBits, uint64(n)), count)
	}
	return m.Resize(count, x.Width)
}

// reversed returns x with its pieces of a width in the opposite order.
func (m *Machine) reversed(x *term.Term, width int) *term.Term {
	var pieces []*term.Term
	for at := 0; at < x.Width; at += width {
		pieces = append(pieces, m.Extract(x, at, width))
	}
	slices.Reverse(pieces)
	return m.Concat(pieces...)
}

// funnel shifts high and low as one number, and returns the half that the other is shifted into.
func (m *Machine) funnel(left bool, high, low, by *term.Term) *term.Term {
	width := high.Width
	if width == 1 {
		return m.Ite(m.Bool(left), high, low)
	}
	by = m.Resize(m.remainder(false, by, m.Uint(width, uint64(width))), 2*width)
	if left {
		return m.Extract(m.Binary(term.Shl, m.Concat(low, high), by), width, width)
	}
	return m.Resize(m.Binary(term.LShr, m.Concat(low, high), by), width)
}

// integerFunction applies a function that has no poison of its own, by its name in OpenCL C or else in LLVM.
// It returns nil for another name, or for the wrong operands.
func (m *Machine) integerFunction(name string, signed bool, args []*term.Term) *term.Term {
	if slices.ContainsFunc(args, func(x *term.Term) bool { return x.Width != args[0].Width }) {
		return nil
	}
	switch len(args) {
	case 1:
		return m.unaryFunction(name, signed, args[0])
	case 2:
		return m.binaryFunction(name, signed, args[0], args[1])
	case 3:
		return m.ternaryFunction(name, signed, args[0], args[1], args[2])
	}
	return nil
}

func (m *Machine) unaryFunction(name string, signed bool, x *term.Term) *term.Term {
	switch name {
	case "abs":
		return m.NegIf(m.And(m.Bool(signed), m.Sign(x)), x)
	case "clz", "ctlz":
		return m.zerosBefore(x, true)
	case "ctz", "cttz":
		return m.zerosBefore(x, false)
	case "popcount", "ctpop":
		count := m.Zero(countBits)
		for i := range x.Width {
			count = m.Add(count, m.Resize(m.Bit(x, i), countBits))
		}
		return m.Resize(count, x.Width)
	case "bitreverse":
		return m.reversed(x, 1)
	case "bswap":
		return m.reversed(x, 8)
	}
	return nil
}

func (m *Machine) binaryFunction(name string, signed bool, x, y *term.Term) *term.Term {
	width := x.Width
	switch name {
	case "add":
		return m.Add(x, y)
	case "sub":
		return m.Sub(x, y)
	case "mul":
		return m.Mul(x, y)
	case "and":
		return m.And(x, y)
	case "nand":
		return m.Not(m.And(x, y))
	case "or":
		return m.Or(x, y)
	case "xor":
		return m.Xor(x, y)
	case "xchg":
		return y
	case "min":
		return m.Ite(m.Less(signed, x, y), x, y)
	case "max":
		return m.Ite(m.Less(signed, y, x), x, y)
	case "add_sat", "add.sat":
		bound := m.limit(signed, width, m.And(m.Bool(signed), m.Sign(x)))
		return m.Ite(m.overflows(term.Add, signed, x, y), bound, m.Add(x, y))
	case "sub_sat", "sub.sat":
		bound := m.limit(signed, width, m.Or(m.Bool(!signed), m.Sign(x)))
		return m.Ite(m.overflows(term.Sub, signed, x, y), bound, m.Sub(x, y))
	case "abs_diff":
		return m.NegIf(m.Less(signed, x, y), m.Sub(x, y))
	case "hadd", "rhadd":
		sum := m.Add(m.extend(signed, x, width+1), m.extend(signed, y, width+1))
		return m.Extract(m.Add(sum, m.Resize(m.Bool(name == "rhadd"), width+1)), 1, width)
	case "mul_hi":
		return m.Extract(m.product(signed, x, y), width, width)
	case "mul24":
		return m.multiply24(signed, x, y)
	case "clmul":
		product := m.Zero(width)
		for i := range width {
			shifted := m.Binary(term.Shl, x, m.Uint(width, uint64(i)))
			product = m.Xor(product, m.Ite(m.Bit(y, i), shifted, m.Zero(width)))
		}
		return product
	case "rotate":
		return m.funnel(true, x, x, y)
	case "upsample":
		return m.Concat(y, x)
	}
	return nil
}

// multiply24 leaves the product of wider operands to the device.
func (m *Machine) multiply24(signed bool, x, y *term.Term) *term.Term {
	inRange := m.And(m.fits(signed, x, 24), m.fits(signed, y, 24))
	if inRange == m.True {
		return m.Mul(x, y)
	}
	return m.Ite(inRange, m.Mul(x, y), m.World.Unknown("mul24", x.Width, m.Bool(signed), x, y))
}

func (m *Machine) ternaryFunction(name string, signed bool, x, y, z *term.Term) *term.Term {
	switch name {
	case "fshl", "fshr":
		return m.funnel(name == "fshl", x, y, z)
	case "bitselect":
		return m.Or(m.And(x, m.Not(z)), m.And(y, z))
	case "clamp":
		return m.binaryFunction("min", signed, m.binaryFunction("max", signed, x, y), z)
	case "mad24":
		return m.Add(m.multiply24(signed, x, y), z)
	case "mad_hi":
		return m.Add(m.binaryFunction("mul_hi", signed, x, y), z)
	case "mad_sat":
		return m.saturate(m.Add(m.product(signed, x, y), m.extend(signed, z, 2*z.Width)), signed, z.Width, signed)
	}
	return nil
}
