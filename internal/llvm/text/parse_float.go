package text

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func (p *parser) float(t *ir.Type) *ir.Value {
	bits := p.floatBits(t)
	if bits.high != 0 {
		return p.m.BigNumber(t, bits.big())
	}
	return p.m.Number(t, bits.low)
}

// floatBits reads a floating-point literal of type t.
func (p *parser) floatBits(t *ir.Type) floatBits {
	p.requireFit(t.IsFloat(), t)
	p.checkDigits()
	text := p.text
	var bits floatBits
	switch {
	case strings.HasPrefix(text, "f0x"):
		p.requireFit(len(text[3:])*4 == t.Bits, t)
		bits = p.hexBits(text[3:])
	case strings.HasPrefix(text, "0x") && !strings.ContainsAny(text, ".pP"):
		bits = p.legacyHex(t, text[2:])
	case len(text) > 1 && !isDigit(text[0]) && isLetter(text[1]):
		return p.nonFinite(floatFormats[t.Kind])
	default:
		bits = p.rounded(t)
	}
	p.next()
	return bits
}

func (p *parser) hexBits(digits string) floatBits {
	cut := max(len(digits)-16, 0)
	low, err := strconv.ParseUint(digits[cut:], 16, 64)
	var high uint64
	if cut > 0 && err == nil {
		high, err = strconv.ParseUint(digits[:cut], 16, 64)
	}
	if err != nil {
		p.unexpected("a floating-point number")
	}
	return floatBits{high, low}
}

// legacyHex reads the bits of a double, or those of another type after its letter.
func (p *parser) legacyHex(t *ir.Type, digits string) floatBits {
	format := floatFormats[t.Kind]
	if digits == "" || strings.IndexByte("HRKLM", digits[0]) < 0 {
		double := p.hexBits(digits)
		bits, exact := format.fromDouble(double.low)
		if !exact || double.high != 0 {
			p.fail(p.errorf("%s is not exactly a %v", p.spelling(), t).
				Hint("0x gives the bits of a double, whose value the type must hold with no rounding"))
		}
		return bits
	}
	p.requireFit(digits[0] == format.letter && len(digits[1:])*4 <= t.Bits, t)
	digits = digits[1:]
	switch {
	case t.Bits == 128 && len(digits) > 16: // the low half comes first
		return floatBits{p.hexBits(digits[16:]).low, p.hexBits(digits[:16]).low}
	case t.Bits == 128 && len(digits) < 16:
		return floatBits{high: p.hexBits(digits).low}
	}
	return p.hexBits(digits)
}

// nonFinite reads +inf, +qnan, +nan(0x1) or +snan(0x1), or the same with a minus.
func (p *parser) nonFinite(format floatFormat) floatBits {
	negative, word, quietBit := p.text[0] == '-', p.text[1:], int(format.fractionBits-1)
	if word != "inf" && word != "qnan" && word != "nan" && word != "snan" {
		p.unexpected("a floating-point number")
	}
	p.next()
	fraction := new(big.Int)
	if word == "nan" || word == "snan" {
		p.expect('(')
		digits, ok := strings.CutPrefix(p.text, "0x")
		if p.kind != floatToken || !ok {
			p.unexpected("a payload such as 0x1")
		}
		fraction = p.hexBits(digits).big()
		if fraction.BitLen() > quietBit {
			p.unexpected("a payload of at most " + strconv.Itoa(quietBit) + " bits")
		}
		p.next()
		p.expect(')')
	}
	if word == "nan" || word == "qnan" {
		fraction.SetBit(fraction, quietBit, 1)
	} else if word == "snan" && fraction.Sign() == 0 { // which would be infinity
		fraction.SetBit(fraction, quietBit-1, 1)
	}
	return format.pack(negative, format.topExponent(), fraction)
}

// rounded returns the nearest t to a decimal literal, or to a hexadecimal one such as 0x1.8p3.
func (p *parser) rounded(t *ir.Type) floatBits {
	if t.Kind == ir.FloatKind || t.Kind == ir.DoubleKind {
		value, err := strconv.ParseFloat(p.text, t.Bits)
		switch {
		case t.Kind == ir.DoubleKind && (err == nil || math.IsInf(value, 0)): // before LLVM 23 a double may overflow
			return floatBits{low: math.Float64bits(value)}
		case err == nil && (value != 0 || p.text == "0.000000e+00"):
			return floatBits{low: uint64(math.Float32bits(float32(value)))}
		}
	}
	// A rough reading comes first, because an exact one of 1e999999999 would not end.
	const widestExponent = 1 << 15
	rough, _, err := big.ParseFloat(p.text, 0, 64, big.ToNearestEven)
	if err != nil {
		p.unexpected("a floating-point number")
	}
	exact, format := new(big.Rat), floatFormats[t.Kind]
	inRange := !rough.IsInf() && max(rough.MantExp(nil), -rough.MantExp(nil)) < widestExponent
	var bits floatBits
	if inRange {
		_, inRange = exact.SetString(p.text)
	}
	if inRange {
		bits, _, inRange = format.round(rough.Signbit(), new(big.Rat).Abs(exact))
	}
	if !inRange {
		p.fail(p.errorf("%s is outside the range of %v", p.spelling(), t).Hint("use a wider type"))
	}
	if t.Kind == ir.PPCFP128Kind {
		rest, _ := exact.Sub(exact, new(big.Rat).SetFloat64(math.Float64frombits(bits.low))).Float64()
		bits.high = math.Float64bits(rest)
	}
	return bits
}
