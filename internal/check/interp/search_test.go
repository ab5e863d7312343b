package interp

import (
	"testing"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/irfile"
)

// TestSearchMeetsTies drops the last bit of a large number, which matters only where the rest is a tie.
func TestSearchMeetsTies(t *testing.T) {
	converting := func(mask string) semantics.Side {
		m, err := irfile.Read(t.Context(), []byte(`define double @f(i128 %x) {
			%kept = and i128 %x, `+mask+`  %r = uitofp i128 %kept to double
			%small = icmp ult i128 %x, u0x1000000000000000000000000
			%s = select i1 %small, double 0.0, double %r  ret double %s }`))
		if err != nil {
			t.Fatal(err)
		}
		return semantics.Side{Module: m, Func: m.Funcs[0]}
	}
	pair := NewPair(t.Context(), converting("-1"), converting("-2"))
	if !pair.Search(400, 1_000_000) {
		t.Errorf("the two agreed on %d inputs", pair.Agreed)
	}
}
