package text

import (
	"math"
	"math/big"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// floatFormat is the layout of a floating-point type, and the letter of its hexadecimal literals.
type floatFormat struct {
	exponentBits, fractionBits uint
	letter                     byte
	explicitOne                bool // the leading bit is stored, above the fraction
}

// A ppc_fp128 is a pair of doubles, and has the format of the first.
var floatFormats = [...]floatFormat{
	ir.HalfKind: {5, 10, 'H', false}, ir.BFloatKind: {8, 7, 'R', false},
	ir.FloatKind: {8, 23, 0, false}, ir.DoubleKind: {11, 52, 0, false},
	ir.X86FP80Kind: {15, 63, 'K', true}, ir.FP128Kind: {15, 112, 'L', false}, ir.PPCFP128Kind: {11, 52, 'M', false},
}

// floatBits is the bit pattern of a floating-point number.
type floatBits struct{ high, low uint64 }

func bitsOf(n *big.Int) floatBits {
	return floatBits{new(big.Int).Rsh(n, 64).Uint64(),
		new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()}
}

func (b floatBits) big() *big.Int {
	n := new(big.Int).SetUint64(b.high)
	return n.Or(n.Lsh(n, 64), new(big.Int).SetUint64(b.low))
}

func (f floatFormat) topExponent() int { return 1<<f.exponentBits - 1 }

// pack assembles a number from its sign, its biased exponent and its fraction.
func (f floatFormat) pack(negative bool, exponent int, fraction *big.Int) floatBits {
	head := int64(exponent)
	if negative {
		head |= 1 << f.exponentBits
	}
	if f.explicitOne {
		head = head<<1 | int64(min(exponent, 1))
	}
	n := big.NewInt(head)
	return bitsOf(n.Or(n.Lsh(n, f.fractionBits), fraction))
}

// round returns the nearest number to a magnitude, ties going to even. It
// reports whether that is exact, and whether it stays finite and, unless it was, off zero.
func (f floatFormat) round(negative bool, magnitude *big.Rat) (bits floatBits, exact, inRange bool) {
	if magnitude.Sign() == 0 {
		return f.pack(negative, 0, new(big.Int)), true, true
	}
	bias := f.topExponent() / 2
	roughly := new(big.Float).SetPrec(64).SetMode(big.ToZero).SetRat(magnitude)
	exponent := max(roughly.MantExp(nil)-1, 1-bias)
	above, below := new(big.Int).Set(magnitude.Num()), new(big.Int).Set(magnitude.Denom())
	shift := int(f.fractionBits) - exponent
	if shift >= 0 {
		above.Lsh(above, uint(shift))
	} else {
		below.Lsh(below, uint(-shift))
	}
	digits, rest := above.QuoRem(above, below, new(big.Int))
	half := rest.Lsh(rest, 1).Cmp(below)
	if half > 0 || half == 0 && digits.Bit(0) == 1 {
		digits.Add(digits, big.NewInt(1))
	}
	// What stands above the fraction is 0 for a subnormal, 1 as a rule, and 2 after a carry.
	lead := new(big.Int).Rsh(digits, f.fractionBits)
	biased := exponent + bias - 1 + int(lead.Int64())
	if biased >= f.topExponent() || digits.Sign() == 0 {
		return floatBits{}, false, false
	}
	return f.pack(negative, biased, digits.Sub(digits, lead.Lsh(lead, f.fractionBits))), rest.Sign() == 0, true
}

const (
	doubleFractionBits = 52
	doubleFractionMask = 1<<doubleFractionBits - 1
)

// fromDouble converts a double's bits, NaN payloads too, and reports whether nothing was lost.
func (f floatFormat) fromDouble(double uint64) (floatBits, bool) {
	value, negative := math.Float64frombits(double), double>>63 != 0
	switch {
	case f.fractionBits == doubleFractionBits:
		return floatBits{low: double}, true
	case math.IsNaN(value) || math.IsInf(value, 0):
		fraction := new(big.Int).SetUint64(double & doubleFractionMask)
		exact := fraction.Lsh(fraction, f.fractionBits).Sign() == 0 || fraction.TrailingZeroBits() >= doubleFractionBits
		return f.pack(negative, f.topExponent(), fraction.Rsh(fraction, doubleFractionBits)), exact
	case f == floatFormats[ir.FloatKind]:
		return floatBits{low: uint64(math.Float32bits(float32(value)))}, float64(float32(value)) == value
	}
	bits, exact, _ := f.round(negative, new(big.Rat).SetFloat64(math.Abs(value)))
	return bits, exact
}

// widenFloat returns the bits of the double that equals a float. Unlike a conversion, it keeps a NaN signalling.
func widenFloat(bits uint32) uint64 {
	const fractionBits, exponentMask = 23, 0xff << 23
	if bits&exponentMask != exponentMask {
		return math.Float64bits(float64(math.Float32frombits(bits)))
	}
	return uint64(bits>>31)<<63 | 0x7ff<<doubleFractionBits | uint64(bits&(1<<fractionBits-1))<<(doubleFractionBits-fractionBits)
}
