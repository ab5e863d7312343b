package semantics

import (
	"math/bits"

	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// This file has the floating-point operations that are defined bit by bit, so that a proof can see into them.

func formatOf(t *ir.Type) ieee.Format {
	switch t.Scalar().Kind {
	case ir.HalfKind:
		return ieee.Half
	case ir.BFloatKind:
		return ieee.BFloat
	case ir.FloatKind:
		return ieee.Float
	case ir.DoubleKind:
	default:
		Stuck("it computes with values of type %s", t)
	}
	return ieee.Double
}

func widthOf(f ieee.Format) int { return 1 + f.Exponent + f.Fraction }

func (m *Machine) magnitude(x *term.Term) *term.Term { return m.Resize(x, x.Width-1) }

func (m *Machine) isNaN(f ieee.Format, x *term.Term) *term.Term {
	return m.Ult(m.Uint(x.Width-1, f.Infinity()), m.magnitude(x))
}

func (m *Machine) isInfinite(f ieee.Format, x *term.Term) *term.Term {
	return m.Eq(m.Uint(x.Width-1, f.Infinity()), m.magnitude(x))
}

// The classes of llvm.is.fpclass that the builtins test.
const (
	nanClasses      = 0b00_0000_0011
	infiniteClasses = 0b10_0000_0100
	normalClasses   = 0b01_0000_1000
	finiteClasses   = 0b01_1111_1000
)

// isInClasses returns the truth of x being in one of the classes that a mask of llvm.is.fpclass names.
func (m *Machine) isInClasses(f ieee.Format, x *term.Term, classes uint64) *term.Term {
	nan, infinite, zero := m.isNaN(f, x), m.isInfinite(f, x), m.IsZero(m.magnitude(x))
	tiny := m.IsZero(m.Extract(x, f.Fraction, f.Exponent))
	normal, subnormal := m.Not(m.Any(nan, infinite, tiny)), m.And(tiny, m.Not(zero))
	wanted := func(bit int) *term.Term { return m.Bool(classes>>bit&1 == 1) }
	truth := m.And(nan, m.Ite(m.Bit(x, f.Fraction-1), wanted(1), wanted(0)))
	for i, class := range [...]*term.Term{infinite, normal, subnormal, zero} {
		truth = m.Or(truth, m.And(class, m.Ite(m.Sign(x), wanted(2+i), wanted(9-i))))
	}
	return truth
}

// precedes orders numbers that are no NaN, with -0 before +0.
func (m *Machine) precedes(x, y *term.Term) *term.Term {
	sameSign := m.Ite(m.Sign(x), m.Ult(y, x), m.Ult(x, y))
	return m.Ite(m.Xor(m.Sign(x), m.Sign(y)), m.Sign(x), sameSign)
}

func (m *Machine) bothZero(x, y *term.Term) *term.Term {
	return m.And(m.IsZero(m.magnitude(x)), m.IsZero(m.magnitude(y)))
}

// compareFloats reads a predicate as a set of outcomes, with a bit each for equal, greater, less and unordered.
func (m *Machine) compareFloats(f ieee.Format, pred ir.Pred, x, y *term.Term) *term.Term {
	if pred >= ir.FUNO {
		return m.Not(m.compareFloats(f, ir.FTrue-pred, x, y))
	}
	ordered := m.Not(m.Or(m.isNaN(f, x), m.isNaN(f, y)))
	equal := m.Or(m.Eq(x, y), m.bothZero(x, y))
	less := func(x, y *term.Term) *term.Term { return m.And(m.precedes(x, y), m.Not(m.bothZero(x, y))) }
	truth := m.Bool(pred == ir.FORD)
	switch pred {
	case ir.FOEQ:
		truth = equal
	case ir.FONE:
		truth = m.Not(equal)
	case ir.FOLT:
		truth = less(x, y)
	case ir.FOGT:
		truth = less(y, x)
	case ir.FOGE:
		truth = m.Not(less(x, y))
	case ir.FOLE:
		truth = m.Not(less(y, x))
	}
	return m.And(ordered, truth)
}

// integerToFloat rounds an integer by one of OpenCL's modes.
func (m *Machine) integerToFloat(f ieee.Format, signed bool, rounding string, x *term.Term) *term.Term {
	x, signed = m.Shrink(x, signed)
	negative := m.And(m.Bool(signed), m.Sign(x))
	digits := m.NegIf(negative, x)

	// Shift the leading one to the top, of enough bits for the fraction and two more.
	width := max(x.Width, f.Fraction+3)
	digits = m.Binary(term.Shl, m.Resize(digits, width), m.Uint(width, uint64(width-x.Width)))
	exponent := m.Uint(countBits, uint64(x.Width-1+f.Bias()))
	for step := 1 << bits.Len(uint(x.Width-1)) >> 1; step > 0; step >>= 1 {
		empty := m.IsZero(m.Extract(digits, width-step, step))
		digits = m.Ite(empty, m.Binary(term.Shl, digits, m.Uint(width, uint64(step))), digits)
		exponent = m.Ite(empty, m.Sub(exponent, m.Uint(countBits, uint64(step))), exponent)
	}

	dropped := width - 1 - f.Fraction
	half, sticky := m.Bit(digits, dropped-1), m.Not(m.IsZero(m.Resize(digits, dropped-1)))
	away := m.Ite(negative, m.Bool(rounding == "rtn"), m.Bool(rounding == "rtp"))
	up := m.And(away, m.Or(half, sticky))
	if rounding == "rte" {
		away, up = m.True, m.And(half, m.Or(sticky, m.Bit(digits, dropped)))
	}
	size := m.Concat(m.Extract(digits, dropped, f.Fraction), exponent)
	size = m.Add(size, m.Resize(up, size.Width)) // a carry goes on into the exponent
	infinity := m.Uint(size.Width, f.Infinity())
	size = m.Ite(m.Ult(size, infinity), size, m.Ite(away, infinity, m.Uint(size.Width, f.Infinity()-1)))
	return m.Ite(m.IsZero(x), m.Zero(widthOf(f)), m.Concat(m.Resize(size, widthOf(f)-1), negative))
}

// floatToInteger rounds toward zero, and says whether the result fits.
func (m *Machine) floatToInteger(f ieee.Format, signed bool, width int, x *term.Term) (result, fits *term.Term) {
	field := m.Extract(x, f.Fraction, f.Exponent)
	exponent := m.Sub(m.Resize(field, countBits), m.Uint(countBits, uint64(f.Bias())))
	digits := m.Resize(m.Concat(m.Resize(x, f.Fraction), m.True), max(f.Fraction+width, countBits))
	size := m.Extract(m.Binary(term.Shl, digits, m.Resize(exponent, digits.Width)), f.Fraction, width)
	belowOne := m.Sign(exponent)
	size = m.Ite(belowOne, m.Zero(width), size)

	finite := m.Not(m.Eq(field, m.Ones(f.Exponent)))
	fits = m.And(finite, m.Or(belowOne, m.isBelow(exponent, width)))
	negative := m.Sign(x)
	if signed {
		fits = m.And(fits, m.Or(m.Not(m.Sign(size)), m.And(negative, m.Eq(size, m.Power(width, width-1)))))
	} else {
		fits = m.And(fits, m.Or(m.Not(negative), belowOne))
	}
	return m.NegIf(negative, size), fits
}

// saturatedInteger is floatToInteger with the nearest integer for what does not fit, and zero for NaN.
func (m *Machine) saturatedInteger(f ieee.Format, signed bool, width int, x *term.Term) *term.Term {
	result, fits := m.floatToInteger(f, signed, width, x)
	return m.Ite(fits, result, m.Ite(m.isNaN(f, x), m.Zero(width), m.limit(signed, width, m.Sign(x))))
}

// extreme is minimum, minimumnum or minnum, or one of their opposites.
func (m *Machine) extreme(f ieee.Format, name string, x, y *term.Term) *term.Term {
	takesX := m.precedes(x, y)
	if name[:3] == "max" {
		takesX = m.precedes(y, x)
	}
	tied := m.And(m.bothZero(x, y), m.Not(m.Eq(x, y)))
	if name[3:] == "num" && tied != m.False {
		takesX = m.Ite(tied, m.World.Choice(name, x, y), takesX)
	}
	nanX, nanY := m.isNaN(f, x), m.isNaN(f, y)
	payload := m.Apply("payload", x.Width, func([]term.Word) term.Word { return term.Word{} }, x, y)
	if name[3:] != "num" && !m.Concrete {
		payload = m.Ite(m.World.Choice(KeepsPayload), payload, m.Zero(x.Width))
	}
	nan := m.Or(payload, m.Uint(x.Width, f.QuietNaN()))
	if name[3:] == "imum" {
		return m.Ite(m.Or(nanX, nanY), nan, m.Ite(takesX, x, y))
	}
	return m.Ite(nanX, m.Ite(nanY, nan, y), m.Ite(m.Or(nanY, takesX), x, y))
}
