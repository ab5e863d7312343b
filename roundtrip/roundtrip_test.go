package roundtrip

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/check/compare"
	"github.com/llspv/llspv/internal/testing/judge"
)

// TestNamesInReportsStay guards the words that programs look for in reports. More may come.
func TestNamesInReportsStay(t *testing.T) {
	names := slices.Concat(compare.RuleNames(), compare.VerdictNames[:], compare.SubjectNames[:])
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
	// The other has a loop, of any length, in place of one call.
	const moves = `target triple = "spir64"
		define spir_func i32 @plain(i32 %x) { ret i32 %x }
		define spir_func void @move(ptr %p, ptr %q, i64 %n) {
		call void @llvm.memmove(ptr %p, ptr %q, i64 %n, i1 false)  ret void }`
	r, err := Check(t.Context(), []byte(moves), Options{})
	if err != nil {
		t.Fatal(err)
	}
	plain, legalized := r.Functions[0], r.Functions[1]
	if r.Verdict != Unproven || plain.Verdict != Equivalent || plain.Passes != nil ||
		!slices.Contains(legalized.Passes, "intrinsics") ||
		!strings.Contains(legalized.Reason, "no small bound") || legalized.Agreed < 10 {
		t.Errorf("got %s: %+v", r.Verdict, r.Functions)
	}
	r, err = Check(t.Context(), []byte(narrow), Options{Forward: forward.Options{Lossless: true}})
	if err != nil ||
		r.Verdict != Identical {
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
	r, err = Compare(t.Context(), []byte(narrow), []byte(later), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Cause, "notes are ignored") {
		t.Errorf("got %v", r.Warnings)
	}
}

func TestErrorsNameTheirModule(t *testing.T) {
	_, err := Compare(t.Context(), []byte(narrow), []byte("define i32 @f("), Options{Name: "a.ll", OtherName: "b.ll"})
	located, ok := errors.AsType[*Error](err)
	if !ok || located.File != "b.ll" || located.Line != 1 {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Check(ctx, []byte(narrow), Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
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
		_, err := Check(b.Context(), input, Options{})
		if err != nil {
			b.Fatal(err)
		}
		ours, start = ours+time.Since(start), time.Now()
		b.StopTimer()
		for _, args := range [][]string{{judge.File(b, "corpus/bench/libclc.bc"), "-o", spirv},
			{"-r", spirv, "-o", spirv + ".bc"}} {
			output, err := exec.CommandContext(b.Context(), peer, args...).CombinedOutput()
			if err != nil {
				b.Fatalf("%v\n%s", err, output)
			}
		}
		theirs += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-llvm-spirv")
}

// BenchmarkApplications checks the round trip of each module of the application corpus.
func BenchmarkApplications(b *testing.B) {
	files, _ := filepath.Glob(filepath.Join(judge.File(b, "corpus/apps"), "*.bc"))
	proved := 0
	for b.Loop() {
		proved = 0
		for _, file := range files {
			input, err := os.ReadFile(file)
			if err != nil {
				b.Fatal(err)
			}
			report, err := Check(b.Context(), input, Options{Name: file})
			if err != nil {
				b.Fatal(err)
			}
			if report.Verdict <= Equivalent {
				proved++
			}
		}
	}
	b.ReportMetric(float64(proved), "equivalent")
}
