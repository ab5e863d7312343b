package ieee

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAgreesWithTheHardware(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := math.Ldexp(random.NormFloat64(), random.IntN(340)-170) // past both ends of float's range
		narrow := float32(x)
		bits := uint64(math.Float32bits(narrow))
		if Float.Round(x) != bits || Float.Value(bits) != float64(narrow) || Double.Round(x) != math.Float64bits(x) {
			t.Fatalf("%x rounds to %#x and %#x, and %#x is %x", x, Float.Round(x), Double.Round(x), bits,
				Float.Value(bits))
		}
	}
}

func TestHalves(t *testing.T) {
	for x, want := range map[float64]uint64{
		1: 0x3c00, -2: 0xc000, 65504: 0x7bff, 65519: 0x7bff, 65520: 0x7c00, math.Inf(-1): 0xfc00, math.NaN(): 0x7e00,
		0x1p-24: 1, 0x1p-25: 0, 0x3p-25: 2, -0x1p-30: 0x8000, 0x1.002p0: 0x3c00, 0x1.006p0: 0x3c02,
	} {
		got := Half.Round(x)
		if got != want {
			t.Errorf("%x rounds to %#x, want %#x", x, got, want)
		}
	}
	for _, f := range []Format{Half, BFloat} {
		for bits := range uint64(1 << 16) {
			x := f.Value(bits)
			if !math.IsNaN(x) && f.Round(x) != bits {
				t.Fatalf("%#x of %v is %x, which rounds to %#x", bits, f, x, f.Round(x))
			}
		}
	}
}
