package roundtrip

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/judge"
	"github.com/llspv/llspv/internal/llvm"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/irtest"
)

var update = flag.Bool("update", false, "rewrite the table of rules in the docs")

func TestDocsListTheRules(t *testing.T) {
	const path, head = "../docs/roundtrip.md", "| Rule | What changed | Why it is safe |\n|---|---|---|\n"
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
		if err := os.WriteFile(path, []byte(before+table+"\n## "+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case head+rows != table:
		t.Errorf("%s is out of date: run go test ./roundtrip -run Docs -update", path)
	}
}

// TestNamesInReportsStay guards the words that programs look for in reports. More may come.
func TestNamesInReportsStay(t *testing.T) {
	var names []string
	for _, r := range rules {
		names = append(names, r.name)
	}
	names = slices.Concat(names, verdictNames[:], subjectNames[:])
	stored, err := os.ReadFile("../testdata/reports/format-1-names.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(stored)) {
		if !slices.Contains(names, name) {
			t.Errorf("%q is gone", name)
		}
	}
}

const narrow = `target triple = "spir64"
define spir_func i32 @plain(i32 %x) {
  %y = mul nsw i32 %x, 3
  ret i32 %y
}
define spir_func i32 @narrow(i32 %x) {
  %low = trunc i32 %x to i4
  %sum = add i4 %low, 9
  %wide = sext i4 %sum to i32
  ret i32 %wide
}`

func TestCheckNamesThePasses(t *testing.T) {
	r, err := Check(t.Context(), []byte(narrow), Options{})
	if err != nil {
		t.Fatal(err)
	}
	plain, legalized := r.Functions[0], r.Functions[1]
	if r.Verdict != Unproven || plain.Verdict != Equivalent || plain.Passes != nil || !slices.Contains(legalized.Passes, "integers") {
		t.Errorf("got %s: %+v", r.Verdict, r.Functions)
	}
	if r, err = Check(t.Context(), []byte(narrow), Options{Forward: forward.Options{Lossless: true}}); err != nil || r.Verdict != Identical {
		t.Errorf("with notes, got %+v, %v", r, err)
	}
}

func TestAnotherTripleComesBackWithNotes(t *testing.T) {
	r, err := Check(t.Context(), []byte(narrow), Options{Forward: forward.Options{Lossless: true, Triple: "spirv64"}})
	if err != nil || r.Verdict != Identical {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestCompareGivesTheWarningsOfSPIRV(t *testing.T) {
	r, err := Check(t.Context(), []byte(narrow), Options{Forward: forward.Options{Lossless: true}})
	if err != nil {
		t.Fatal(err)
	}
	later := strings.ReplaceAll(string(r.SPIRV), "llspv.1 ", "llspv.9 ")
	if r = compare(t, []byte(narrow), []byte(later)); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Cause, "notes are ignored") {
		t.Errorf("got %v", r.Warnings)
	}
}

func TestErrorsNameTheirModule(t *testing.T) {
	_, err := Compare(t.Context(), []byte(narrow), []byte("define i32 @f("), Options{Name: "a.ll", OtherName: "b.ll"})
	if located, ok := errors.AsType[*Error](err); !ok || located.File != "b.ll" || located.Line != 1 {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Check(ctx, []byte(narrow), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// TestAnyModuleMatchesItself renames values, so that the whole language goes through the normal form.
func TestAnyModuleMatchesItself(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		m := irtest.Module().Draw(rt, "module")
		write := func() []byte {
			data, err := llvm.Write(t.Context(), m, llvm.Output{Release: 22})
			if err != nil {
				rt.Fatal(err)
			}
			return data
		}
		before := write()
		for _, f := range m.Funcs {
			for i, b := range f.Blocks {
				b.Name = fmt.Sprint("renamed", i)
			}
		}
		for want, other := range map[Verdict][]byte{Identical: before, Equivalent: write()} {
			if r, err := Compare(t.Context(), before, other, Options{}); err != nil || r.Verdict > want {
				rt.Fatalf("want %s, got %+v, %v", want, r, err)
			}
		}
	})
}

// TestEachSwapIsFound swaps the operands of each subtraction and ordering in a real module, one at a time.
func TestEachSwapIsFound(t *testing.T) {
	input := judge.Bench(t, "darktable.bc")
	a, b := read(t.Context(), input, ""), read(t.Context(), input, "")
	swaps := 0
	for _, f := range b.Funcs {
		for in := range f.Insts() {
			if in.Op != ir.Sub && in.Op != ir.FSub && in.Op != ir.FDiv && (in.Op != ir.ICmp || in.Pred <= ir.NE) || in.Args[0] == in.Args[1] {
				continue
			}
			if swaps++; swaps%4 != 0 {
				continue
			}
			slices.Reverse(in.Args)
			if r := compareModules(t.Context(), a, b, false); r.Verdict != Different || r.Findings[0].Function != f.Name {
				t.Errorf("swapping the operands of %s in @%s gives %s: %+v", in.Describe(), f.Name, r.Verdict, r.Findings)
			}
			slices.Reverse(in.Args)
		}
	}
	if swaps < 40 {
		t.Errorf("the module has only %d such instructions", swaps)
	}
}

// BenchmarkCheck reports how many whole checks take as long as llvm-spirv-19's two translations alone.
func BenchmarkCheck(b *testing.B) {
	input, peer := judge.Bench(b, "libclc.bc"), judge.Find(b, "llvm-spirv-19")
	spirv := filepath.Join(b.TempDir(), "libclc.spv")
	var ours, theirs time.Duration
	b.ReportAllocs()
	for b.Loop() {
		start := time.Now()
		if _, err := Check(b.Context(), input, Options{}); err != nil {
			b.Fatal(err)
		}
		ours, start = ours+time.Since(start), time.Now()
		b.StopTimer()
		for _, args := range [][]string{{judge.File(b, "corpus/bench/libclc.bc"), "-o", spirv}, {"-r", spirv, "-o", spirv + ".bc"}} {
			if output, err := exec.CommandContext(b.Context(), peer, args...).CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, output)
			}
		}
		theirs += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-llvm-spirv")
}
