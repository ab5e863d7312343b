package mangle

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func spell(types []*Type) string {
	var words []string
	for _, t := range types {
		words = append(words, t.String())
	}
	return strings.Join(words, " ")
}

// The symbols are clang's.
func TestSymbolsBothWays(t *testing.T) {
	for symbol, want := range map[string]string{
		"_Z12get_work_dimv":           "",
		"_Z5clampDv4_fS_S_":           "Dv4_f Dv4_f Dv4_f",
		"_Z5fractDv2_DhPS_":           "Dv2_Dh PDv2_Dh",
		"_Z10ndrange_2DPKmS0_S0_":     "PKm PKm PKm",
		"_Z6remquoDv2_fS_PU3AS1Dv2_i": "Dv2_f Dv2_f PU3AS1Dv2_i",
		"_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_":                           "9ocl_queue j PU3AS4K12ocl_clkevent PU3AS412ocl_clkevent",
		"_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_": "PU3AS4VU7_Atomici PU3AS4i i 12memory_order 12memory_order",
	} {
		sig, ok := Parse(symbol)
		spelled := spell(sig.Params)
		if !ok || spelled != want {
			t.Errorf("Parse(%s) = %q, %v; want %q", symbol, spelled, ok, want)
		}
		var params []Type
		for _, p := range sig.Params {
			params = append(params, *p)
		}
		name, _ := Base(symbol)
		got := Name(name, params)
		if got != symbol {
			t.Errorf("Name gives %s, want %s", got, symbol)
		}
	}
}

func TestTemplatesAndNamespaces(t *testing.T) {
	for symbol, want := range map[string]string{
		"_Z4readIDv4_j3boxDv2_iET_T0_T1_":     "Dv4_j 3box Dv2_i",
		"_Z4swapIfEvPT_S1_.7":                 "v Pf Pf",
		"_Z4pickIjLi3EET_N2ns5Scope4FlagES0_": "j 4Flag j",
	} {
		sig, ok := Parse(symbol)
		if !ok {
			t.Fatalf("cannot read %s", symbol)
		}
		got := spell(append([]*Type{sig.Result}, sig.Params...))
		if got != want {
			t.Errorf("Parse(%s) = %q, want %q", symbol, got, want)
		}
	}
}

func TestDamagedSymbols(t *testing.T) {
	for _, symbol := range []string{"", "max", "_Z", "_Z9max", "_Z3maxS_", "_Z3maxT_", "_Z3maxDv", "_Z1fI",
		"_Z1f" + strings.Repeat("P", 1000) + "i"} {
		_, ok := Parse(symbol)
		if ok {
			t.Errorf("Parse accepts %q", symbol)
		}
	}
	const alphabet = "PUKVrDv_0123STNIELXifjh"
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		symbol := []byte("_Z1f")
		for range random.IntN(16) {
			symbol = append(symbol, alphabet[random.IntN(len(alphabet))])
		}
		sig, ok := Parse(string(symbol))
		if !ok && sig.Params != nil {
			t.Fatalf("Parse(%s) fails but gives parameters", symbol)
		}
	}
}
