package diag

import (
	"errors"
	"strings"
	"testing"
)

func TestPlaceCountsCharacters(t *testing.T) {
	const text = "\ufefffirst\r\n核é x"
	err := Source{Name: "k.ll", Data: []byte(text),
		Text: true}.Locate(Errorf(At(strings.Index(text, "x")), Invalid, "bad").In("f").Hint("mend it"))
	got, want := err.Error(), "k.ll:2:4: error: in @f: bad\n  hint: mend it"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWarningsAreFewAndSayThatThereWereMore(t *testing.T) {
	var all Warnings
	for i := range 10 * mostWarnings {
		all.Add(Errorf(0, Lossy, "warning %d", i/2))
	}
	if len(all) != mostWarnings+1 || all[1].Cause != "warning 1" ||
		!strings.Contains(all[mostWarnings].Cause, "more warnings") {
		t.Errorf("got %d warnings, the last being %q", len(all), all[len(all)-1].Cause)
	}
}

func TestGuardTurnsABugIntoAnError(t *testing.T) {
	err := func() (err error) {
		defer Source{Name: "k.ll"}.Guard(&err)
		panic("a bug")
	}()
	d, ok := errors.AsType[*Diagnostic](err)
	if !ok || d.Kind != Internal || d.File != "k.ll" {
		t.Errorf("got %v, want an internal error in k.ll", err)
	}
}
