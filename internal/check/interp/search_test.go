package interp

import (
	"testing"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/irfile"
)

func sideOf(t *testing.T, module string) semantics.Side {
	t.Helper()
	m, err := irfile.Read(t.Context(), []byte(module))
	if err != nil {
		t.Fatal(err)
	}
	return semantics.Side{Module: m, Func: m.Funcs[0]}
}

// TestSearchMeetsTies drops the last bit of a large number, which matters only where the rest is a tie.
func TestSearchMeetsTies(t *testing.T) {
	converting := func(mask string) semantics.Side {
		return sideOf(t, `define double @f(i128 %x) {
			%kept = and i128 %x, `+mask+`  %r = uitofp i128 %kept to double
			%small = icmp ult i128 %x, u0x1000000000000000000000000
			%s = select i1 %small, double 0.0, double %r  ret double %s }`)
	}
	pair := NewPair(t.Context(), converting("-1"), converting("-2"))
	if !pair.Search(2000, 1_000_000) {
		t.Errorf("the two agreed on %d inputs", pair.Agreed)
	}
}

// TestSearchGetsPastGuards hides a difference behind guards that a fresh input seldom passes all at once.
func TestSearchGetsPastGuards(t *testing.T) {
	guarded := func(extend string) semantics.Side {
		return sideOf(t, `define i64 @f(i32 %a, i32 %b, i32 %c, i32 %i) {
			%x = icmp eq i32 %a, -3  br i1 %x, label %second, label %out
			second: %y = icmp eq i32 %b, 4  br i1 %y, label %third, label %out
			third: %z = icmp eq i32 %c, -1  br i1 %z, label %in, label %out
			in: %r = `+extend+` i32 %i to i64  ret i64 %r
			out: ret i64 0 }`)
	}
	pair := NewPair(t.Context(), guarded("sext"), guarded("zext"))
	if !pair.Search(2000, 1_000_000) {
		t.Errorf("the two agreed on %d inputs", pair.Agreed)
	}
}
