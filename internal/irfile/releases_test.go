package irfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/irtest"
	"github.com/llspv/llspv/internal/testing/judge"
)

func read(t testing.TB, input []byte) *ir.Module {
	t.Helper()
	m, err := irfile.Read(t.Context(), input)
	if err != nil {
		t.Fatal(diag.Source{Data: input, Text: irfile.IsText(input)}.Locate(err))
	}
	return m
}

func convert(t testing.TB, input []byte, out irfile.Output) []byte {
	t.Helper()
	output, err := irfile.Write(t.Context(), read(t, input), out)
	if err != nil {
		t.Fatalf("for LLVM %d: %v", out.Release, err)
	}
	return output
}

// judged lists the releases that are installed as judges.
var judged = []ir.Release{14, 15, 19, 22, 23}

// requireAccepted has a release verify what we write for it, as text and as bitcode, and keep its debug information.
func requireAccepted(t *testing.T, input []byte, target ir.Release) {
	t.Helper()
	hasDebugInfo := len(read(t, input).NamedOps("llvm.dbg.cu")) > 0
	for _, asText := range []bool{true, false} {
		output := convert(t, input, irfile.Output{Release: target, Text: asText})
		name, args := fmt.Sprint("opt-", target), []string{"-S", "-passes=verify"}
		if target == 23 { // only its clang is packaged, which verifies the IR that it reads
			name, args = "clang-23",
				[]string{"-cc1", "-x", "ir", "-w", "-emit-llvm", "-disable-llvm-passes", "-o", "-", "-"}
		}
		printed, err := judge.Try(t, output, name, args...)
		if err != nil {
			t.Errorf("text %t: %v", asText, err)
		} else if hasDebugInfo && !bytes.Contains(printed, []byte("!dbg")) {
			t.Errorf("text %t: %s discards the debug information", asText, name)
		}
	}
}

// expectation is a comment such as "; 14-20 has nocapture". The verb is has, lacks or refuses.
type expectation struct {
	first, last ir.Release
	verb, text  string
}

func expectations(source string) (oldest ir.Release, all []expectation) {
	for line := range strings.Lines(source) {
		var e expectation
		_, err := fmt.Sscanf(line, "; %d-%d %s", &e.first, &e.last, &e.verb)
		if err == nil {
			_, e.text, _ = strings.Cut(strings.TrimSpace(line), e.verb+" ")
			all = append(all, e)
		} else if _, err := fmt.Sscanf(line, "; oldest %d", &e.first); err == nil {
			oldest = e.first
		}
	}
	return oldest, all
}

// checkConversion reports whether the target holds the module.
func checkConversion(t *testing.T, source []byte, target ir.Release, all []expectation) bool {
	output, err := irfile.Write(t.Context(), read(t, source), irfile.Output{Release: target, Text: true})
	for _, e := range all {
		refusal, _ := errors.AsType[*diag.Error](err)
		switch {
		case target < e.first || target > e.last:
		case e.verb == "refuses":
			if refusal == nil || !strings.Contains(refusal.Cause, e.text) ||
				!strings.Contains(refusal.Remedy, "--llvm-version") {
				t.Errorf("LLVM %d: got %v, want a refusal with %q", target, err, e.text)
			}
			return false
		case err == nil && bytes.Contains(output, []byte(e.text)) != (e.verb == "has"):
			t.Errorf("LLVM %d: want output that %s %q, got\n%s", target, e.verb, e.text, output)
		}
	}
	if err != nil {
		t.Fatalf("LLVM %d: %v", target, err)
	}
	back := convert(t, convert(t, source, irfile.Output{Release: target}), irfile.Output{Text: true})
	if !bytes.Equal(back, output) {
		t.Errorf("LLVM %d: the text is\n%s\nbut the bitcode reads as\n%s", target, output, back)
	}
	return true
}

func TestConversions(t *testing.T) {
	for name, source := range irtest.Samples(t, "testdata/releases/*.ll") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			oldest, all := expectations(string(source))
			m := read(t, source)
			if got := release.Oldest(m); got != oldest {
				t.Errorf("the oldest release that holds it is %d, want %d", got, oldest)
			}
			got, err := irfile.Write(t.Context(), m, irfile.Output{Text: true})
			want := convert(t, source, irfile.Output{Release: oldest, Text: true})
			if err != nil || !bytes.Equal(got, want) {
				t.Errorf("with no release named: error %v, output\n%s", err, got)
			}
			var held [release.Last + 1]bool
			for target := release.First; target <= release.Last; target++ {
				held[target] = checkConversion(t, source, target, all)
			}
			for _, target := range judged {
				if held[target] {
					t.Run(fmt.Sprint("judged by ", target), func(t *testing.T) { requireAccepted(t, source, target) })
				}
			}
		})
	}
}

// samples gives, for each of our sources, how clang compiles it.
var samples = map[string][]string{
	"sample.cl":  {"--target=spir64", "-cl-std=CL2.0", "-Xclang", "-finclude-default-header", "-O2"},
	"sample.cpp": {"--target=x86_64-linux-gnu", "-std=c++11", "-fPIC", "-O1"},
}

func TestEachReleaseTakesWhatEachClangWrites(t *testing.T) {
	for _, producer := range judged {
		for name, flags := range samples {
			t.Run(fmt.Sprint(name, " by ", producer), func(t *testing.T) {
				t.Parallel()
				compile := func(form string) []byte {
					args := append([]string{form, "-emit-llvm", "-g", "-o", "-", filepath.Join("testdata", name)},
						flags...)
					return judge.Run(t, nil, fmt.Sprint("clang-", producer), args...)
				}
				bitcode, source := compile("-c"), compile("-S")
				got := read(t, bitcode).Release
				if got != producer {
					t.Errorf("the bitcode names release %d", got)
				}
				got = read(t, convert(t, bitcode, irfile.Output{})).Release
				if got != producer {
					t.Errorf("with no release named, the output is for %d", got)
				}
				got = release.Oldest(read(t, source))
				if got > producer {
					t.Errorf("its text is said to need release %d", got)
				}
				for i, target := range judged {
					requireAccepted(t, [][]byte{bitcode, source}[(i+int(producer))%2], target)
				}
			})
		}
	}
}

// The files in testdata/old are our samples as clang 9 and 13 compiled them, with the flags above.
func TestEachReleaseTakesWhatOldClangWrote(t *testing.T) {
	for name, input := range irtest.Samples(t, "testdata/old/*") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := read(t, convert(t, input, irfile.Output{}))
			if m.Release != release.First || !m.Typed {
				t.Errorf("with no release named, the output is for %d, typed %t", m.Release, m.Typed)
			}
			for _, target := range judged {
				requireAccepted(t, input, target)
			}
		})
	}
}

func TestUnknownReleaseIsRefused(t *testing.T) {
	for _, target := range []ir.Release{13, 24} {
		_, err := irfile.Write(t.Context(), ir.NewModule(), irfile.Output{Release: target})
		if err == nil || !strings.Contains(err.Error(), "14 to 23") {
			t.Errorf("LLVM %d: got %v", target, err)
		}
	}
}
