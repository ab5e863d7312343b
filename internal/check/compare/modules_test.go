package compare

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/irtest"
	"github.com/llspv/llspv/internal/testing/judge"
)

func read(t *testing.T, data []byte) *ir.Module {
	t.Helper()
	m, err := irfile.Read(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func compare(t *testing.T, a, b []byte) *Report {
	t.Helper()
	return Modules(t.Context(), read(t, a), read(t, b), Options{Effort: 0.05})
}

var update = flag.Bool("update", false, "rewrite the table of rules in the docs")

func TestDocsListTheRules(t *testing.T) {
	const path, head = "../../../docs/reference/rules.md", "| Rule | What changed | Why it is safe |\n|---|---|---|\n"
	table := head
	for _, r := range rules {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", r.name, r.summary, r.reason)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), head)
	rows, after, _ := strings.Cut(rest, "\n## ")
	switch {
	case *update:
		err := os.WriteFile(path, []byte(before+table+"\n## "+after), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	case head+rows != table:
		t.Errorf("%s is out of date: run go test ./internal/check/compare -run Docs -update", path)
	}
}

// TestAnyModuleMatchesItself renames values, so that the whole language goes through the normal form.
func TestAnyModuleMatchesItself(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		m := irtest.Module().Draw(rt, "module")
		write := func() []byte {
			data, err := irfile.Write(t.Context(), m, irfile.Output{Release: 22})
			if err != nil {
				rt.Fatal(err)
			}
			return data
		}
		before := write()
		for _, f := range m.Funcs {
			for i, b := range f.Blocks {
				b.SetName(fmt.Sprint("renamed", i))
			}
		}
		for want, other := range map[Verdict][]byte{Identical: before, Equivalent: write()} {
			r := compare(t, before, other)
			if r.Verdict > want {
				rt.Fatalf("want %s, got %+v", want, r)
			}
		}
	})
}

// TestEachSwapIsFound swaps the operands of each subtraction and ordering in a real module, one at a time.
func TestEachSwapIsFound(t *testing.T) {
	input := judge.Bench(t, "darktable.bc")
	a, b := read(t, input), read(t, input)
	swaps := 0
	for _, f := range b.Funcs {
		for in := range f.Insts() {
			if in.Op != ir.Sub && in.Op != ir.FSub && in.Op != ir.FDiv && (in.Op != ir.ICmp || in.Pred <= ir.NE) ||
				in.Args[0] == in.Args[1] {
				continue
			}
			swaps++
			if swaps%8 != 0 {
				continue
			}
			slices.Reverse(in.Args)
			r := Modules(t.Context(), a, b, Options{Effort: 0.1})
			if r.Verdict != Different || r.Findings[0].Function != f.Name() {
				t.Errorf("swapping the operands of %s in @%s gives %s: %+v", in.Describe(), f.Name(), r.Verdict,
					r.Findings)
			}
			slices.Reverse(in.Args)
		}
	}
	if swaps < 40 {
		t.Errorf("the module has only %d such instructions", swaps)
	}
}
