// Package ieee converts between float64 and the bits of the binary floating-point formats that are no wider.
package ieee

import "math"

// Format is the widths of the fields that follow a number's sign.
type Format struct{ Exponent, Fraction int }

// The formats.
var (
	Half   = Format{5, 10}
	BFloat = Format{8, 7}
	Float  = Format{8, 23}
	Double = Format{11, 52}
)

// Bias returns what the exponent's field holds for 1.0.
func (f Format) Bias() int { return 1<<(f.Exponent-1) - 1 }

// TopExponent returns what the exponent's field holds for infinities and NaNs.
func (f Format) TopExponent() int { return 1<<f.Exponent - 1 }

// Infinity returns the bits of the positive infinity.
func (f Format) Infinity() uint64 { return uint64(f.TopExponent()) << f.Fraction }

// QuietNaN returns the bits of the positive quiet NaN with no payload.
func (f Format) QuietNaN() uint64 { return f.Infinity() | 1<<(f.Fraction-1) }

// Sign returns the sign bit.
func (f Format) Sign() uint64 { return 1 << (f.Exponent + f.Fraction) }

// Value returns the number that bits stand for. A NaN loses its payload.
func (f Format) Value(bits uint64) float64 {
	exponent, fraction := int(bits>>f.Fraction)&f.TopExponent(), bits&(1<<f.Fraction-1)
	var magnitude float64
	switch {
	case exponent == f.TopExponent() && fraction != 0:
		magnitude = math.NaN()
	case exponent == f.TopExponent():
		magnitude = math.Inf(1)
	default:
		fraction |= uint64(min(exponent, 1)) << f.Fraction
		magnitude = math.Ldexp(float64(fraction), max(exponent, 1)-f.Bias()-f.Fraction)
	}
	if bits&f.Sign() != 0 {
		return -magnitude
	}
	return magnitude
}

// Round returns the bits of the number nearest to x, ties to even. Every NaN gives QuietNaN.
func (f Format) Round(x float64) uint64 {
	sign := math.Float64bits(x) >> 63 * f.Sign()
	switch {
	case math.IsNaN(x):
		return f.QuietNaN()
	case math.IsInf(x, 0):
		return sign | f.Infinity()
	}
	exponent := max(math.Ilogb(x), 1-f.Bias())
	// The leading one of a normal number, and any carry from rounding, add themselves to the exponent.
	units := uint64(math.RoundToEven(math.Ldexp(math.Abs(x), f.Fraction-exponent)))
	return sign | min(uint64(exponent+f.Bias()-1)<<f.Fraction+units, f.Infinity())
}
