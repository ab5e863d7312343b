package lossless_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/lossless"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/roundtrip"
	"github.com/llspv/llspv/spvbin"
)

var edits = flag.Int("edits", 25, "how many edits to make to a real module")

const samples = "../../testdata/lossless"

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func withNotes(t testing.TB, input []byte) *spvbin.Module {
	t.Helper()
	result, err := forward.Translate(t.Context(), input, forward.Options{Lossless: true})
	if err != nil {
		t.Fatal(err)
	}
	return result.Module
}

// back returns the IR as text for LLVM 22, and the warnings.
func back(t testing.TB, spirv []byte) (text, warnings string) {
	t.Helper()
	result, err := reverse.Translate(t.Context(), spirv, reverse.Options{Text: true, LLVMVersion: 22})
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range result.Warnings {
		warnings += w.Cause + "\n"
	}
	return string(result.IR), warnings
}

func requireIdentical(t *testing.T, original, spirv []byte) {
	t.Helper()
	report, err := roundtrip.Compare(t.Context(), original, spirv, roundtrip.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if report.Verdict != roundtrip.Identical {
		t.Errorf("the module is %s: %+v", report.Verdict, report.Functions)
	}
}

func eachSample(t *testing.T, test func(t *testing.T, path string, input []byte)) {
	t.Helper()
	paths, err := filepath.Glob(samples + "/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no samples", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readFile(t, path)) })
	}
}

// TestStoredModulesOpen keeps the promise on stored data.
func TestStoredModulesOpen(t *testing.T) {
	eachSample(t, func(t *testing.T, path string, input []byte) {
		requireIdentical(t, input, lossless.Stored(t, path, func() *spvbin.Module { return withNotes(t, input) }))
	})
}

func TestSamplesComeBack(t *testing.T) {
	eachSample(t, func(t *testing.T, _ string, input []byte) {
		spirv := withNotes(t, input).Binary()
		requireIdentical(t, input, spirv)
		judge.Run(t, spirv, "spirv-val", "-")
		requireIdentical(t, input, judge.Run(t, spirv, "spirv-opt", "--compact-ids", "-", "-o", "-"))
	})
}

func TestNotesOnlyAddStrings(t *testing.T) {
	eachSample(t, func(t *testing.T, _ string, input []byte) {
		plain, err := forward.Translate(t.Context(), input, forward.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var words []uint32
		noted := withNotes(t, input)
		for in := range noted.Insts() {
			if in.Op != spvbin.OpString || spvbin.ID(in.Operands[0]) < plain.Module.Bound {
				words = append(words, noted.Words[in.At:][:1+len(in.Operands)]...)
			}
		}
		if !slices.Equal(words, plain.Module.Words) {
			t.Error("without its notes, the module is not the plain one")
		}
	})
}

// nth returns an instruction with this opcode. n counts from 0.
func nth(t *testing.T, m *spvbin.Module, op spvbin.Op, n int) spvbin.Inst {
	t.Helper()
	for in := range m.Insts() {
		if in.Op == op {
			n--
			if n < 0 {
				return in
			}
		}
	}
	t.Fatalf("the module has too few of %s", op)
	return spvbin.Inst{}
}

func replaceOpcode(m *spvbin.Module, in spvbin.Inst, op spvbin.Op) {
	m.Words[in.At] = m.Words[in.At]&^0xffff | uint32(op)
}

func remove(m *spvbin.Module, in spvbin.Inst) {
	m.Words = slices.Delete(m.Words, in.At, in.At+1+len(in.Operands))
}

func missingLines(want, got string) []string {
	lines := strings.Split(got, "\n")
	return slices.DeleteFunc(strings.Split(want, "\n"), func(line string) bool { return slices.Contains(lines, line) })
}

func TestAnEditWins(t *testing.T) {
	input := readFile(t, samples+"/kernel.ll")
	const frozenLanes = 5 // each has a store in the helper, before the kernel's own
	// Any edit costs the claims, so each is measured against one that costs nothing else.
	patched := func() *spvbin.Module {
		m := withNotes(t, input)
		slices.Reverse(nth(t, m, spvbin.OpConstantComposite, 0).Operands[2:])
		return m
	}
	original, _ := back(t, patched().Binary())
	for _, test := range []struct {
		name  string
		edit  func(*testing.T, *spvbin.Module)
		shows string
		lost  int // lines of the original
	}{
		{"opcode", func(t *testing.T,
			m *spvbin.Module) {
			replaceOpcode(m, nth(t, m, spvbin.OpIMul, 0), spvbin.OpISub)
		},
			"%scaled = sub nsw i32 %i, 3", 1},
		{"operands", func(t *testing.T, m *spvbin.Module) { slices.Reverse(nth(t, m, spvbin.OpFSub, 0).Operands[2:]) },
			"float %big, %old", 1},
		{"phi", func(t *testing.T, m *spvbin.Module) {
			phi := nth(t, m, spvbin.OpPhi, 1)
			phi.Operands[4] = phi.Operands[1]
		}, "[ %i, %loop ]", 1},
		{"branch", func(t *testing.T, m *spvbin.Module) {
			slices.Reverse(nth(t, m, spvbin.OpBranchConditional, 1).Operands[1:3])
		}, "label %exit, label %loop", 3},
		{"helper", func(t *testing.T, m *spvbin.Module) {
			slices.Reverse(nth(t, m, spvbin.OpBranchConditional, 0).Operands[1:3])
		}, "define ", 7},
		{"builtin", func(t *testing.T, m *spvbin.Module) {
			nth(t, m, spvbin.OpExtInst, 0).Operands[3] = uint32(spvbin.CLFmin)
		}, "@_Z4fminff(float %old", 3},
		{"legalized", func(t *testing.T,
			m *spvbin.Module) {
			replaceOpcode(m, nth(t, m, spvbin.OpIAdd, 5), spvbin.OpISub)
		}, "sub i8", 3},
		{"removal", func(t *testing.T, m *spvbin.Module) { remove(m, nth(t, m, spvbin.OpStore, frozenLanes)) }, "", 1},
		{"insertion", func(t *testing.T, m *spvbin.Module) {
			sub := nth(t, m, spvbin.OpFSub, 0)
			negate := []uint32{4<<16 | uint32(spvbin.OpFNegate), sub.Operands[0], uint32(m.Bound), sub.Operands[2]}
			sub.Operands[2] = uint32(m.Bound)
			m.Words, m.Bound = slices.Insert(m.Words, sub.At, negate...), m.Bound+1
		}, "fneg float %old", 1},
		{"initializer", func(t *testing.T, m *spvbin.Module) {
			nth(t, m, spvbin.OpConstantComposite, 0).Operands[3] = nth(t, m, spvbin.OpConstantComposite, 0).Operands[2]
		}, "[i32 30, i32 30, i32 10]", 1},
		{"decoration", func(t *testing.T, m *spvbin.Module) {
			table := nth(t, m, spvbin.OpVariable, 0).Operands[1]
			for in := range m.Insts() {
				if in.Op == spvbin.OpDecorate && in.Operands[0] == table &&
					spvbin.Decoration(in.Operands[1]) == spvbin.DecorationAlignment {
					in.Operands[2] = 64
				}
			}
		}, "i32 10], align 64", 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := patched()
			test.edit(t, m)
			edited, warnings := back(t, m.Binary())
			lost := missingLines(original, edited)
			if len(lost) == 0 || len(lost) > test.lost || !strings.Contains(edited, test.shows) {
				t.Errorf("want %q and at most %d lines lost, got %q and\n%s%s", test.shows, test.lost, lost,
					warnings, edited)
			}
			judge.Run(t, []byte(edited), "llvm-as-22", "-disable-output")
		})
	}
}

// TestEachEditMatchesThePlainTranslation changes one opcode at a time. With or without the notes, the same number of each must come back.
func TestEachEditMatchesThePlainTranslation(t *testing.T) {
	swaps := map[spvbin.Op]spvbin.Op{spvbin.OpIAdd: spvbin.OpSRem, spvbin.OpFMul: spvbin.OpFRem,
		spvbin.OpBitwiseAnd: spvbin.OpSRem}
	eachSample(t, func(t *testing.T, _ string, input []byte) {
		m := withNotes(t, input)
		original, _ := back(t, m.Binary())
		for in := range m.Insts() {
			if swaps[in.Op] == 0 {
				continue
			}
			replaceOpcode(m, in, swaps[in.Op])
			edited, warnings := back(t, m.Binary())
			if strings.Count(edited, "rem ") != strings.Count(original, "rem ")+1 || warnings == "" {
				t.Errorf("the edit of %s at word %d gives\n%s%s", in.Op, in.At, warnings, edited)
			}
			replaceOpcode(m, in, in.Op)
		}
	})
}

var freezes = regexp.MustCompile(`= freeze (.*)`)

// TestEditsOfARealModule makes seeded edits of several kinds. With its notes, each function must be one
// for which the plain translation of the same edit can stand in, wherever that holds of the module as written.
func TestEditsOfARealModule(t *testing.T) {
	m := withNotes(t, judge.Bench(t, "darktable.bc"))
	verdicts := func() []roundtrip.Function {
		noted := m.Binary()
		plain := strings.ReplaceAll(string(noted), "llspv.1 ", "other.1 ")
		text, _ := back(t, noted)
		// A freeze that the notes add makes their code more defined than the plain code, which is no fault.
		thawed := freezes.ReplaceAllString(text, "= select i1 true, $1, $1")
		report, err := roundtrip.Compare(t.Context(), []byte(thawed), []byte(plain), roundtrip.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return report.Functions
	}
	before, written := verdicts(), m.Words
	sites := slices.DeleteFunc(slices.Collect(m.Insts()), func(in spvbin.Inst) bool {
		return !slices.Contains([]spvbin.Op{spvbin.OpFSub, spvbin.OpSLessThan, spvbin.OpStore, spvbin.OpImageWrite,
			spvbin.OpBranchConditional, spvbin.OpSelect}, in.Op)
	})
	random := rand.New(rand.NewPCG(1, 2))
	for range *edits {
		m.Words = slices.Clone(written)
		in, _ := m.InstAt(sites[random.IntN(len(sites))].At)
		switch in.Op {
		case spvbin.OpStore, spvbin.OpImageWrite:
			remove(m, in)
		case spvbin.OpBranchConditional:
			slices.Reverse(in.Operands[1:3])
		default:
			slices.Reverse(in.Operands[len(in.Operands)-2:])
		}
		for i, f := range verdicts() {
			if f.Verdict > max(before[i].Verdict, roundtrip.Equivalent) {
				t.Errorf("after an edit of %s at word %d, @%s is %s", in.Op, in.At, f.Name, f.Verdict)
			}
		}
		_, warnings := back(t, m.Binary())
		if !strings.HasPrefix(warnings, "the notes on the instructions that have changed") {
			t.Errorf("an edit of %s at word %d gives %q", in.Op, in.At, warnings)
		}
	}
}

func TestStaleNotesAreIgnored(t *testing.T) {
	spirv := withNotes(t, readFile(t, samples+"/kernel.ll")).Binary()
	other := filepath.Join(t.TempDir(), "other.spv")
	err := os.WriteFile(other, withNotes(t,
		[]byte("target triple = \"spir64\"\ndefine spir_func void @other() {\n ret void\n}")).Binary(), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	for name, change := range map[string]func(*testing.T) []byte{
		"linked": func(t *testing.T) []byte {
			return judge.Run(t, spirv, "spirv-link", "--create-library", "--use-highest-version", "-", other, "-o", "-")
		},
		"damaged": func(*testing.T) []byte {
			return []byte(strings.Replace(string(spirv), "llspv.1 0 ", "llspv.1 1 ", 1))
		},
		"later": func(*testing.T) []byte { return []byte(strings.ReplaceAll(string(spirv), "llspv.1 ", "llspv.9 ")) },
	} {
		t.Run(name, func(t *testing.T) {
			changed := change(t)
			text, warnings := back(t, changed)
			plain, _ := back(t, []byte(strings.ReplaceAll(string(changed), "llspv.", "other.")))
			if text != plain || !strings.Contains(warnings, "notes are ignored") {
				t.Errorf("got %s%s", warnings, text)
			}
		})
	}
}

// TestLinkedNamesWin edits the debug names of an import and of a kernel, which say nothing of what is linked or run.
func TestLinkedNamesWin(t *testing.T) {
	input := []byte("target triple = \"spir64\"\ndeclare spir_func void @one()\ndefine spir_kernel void @two() {\n call spir_func void @one()\n ret void\n}")
	m := withNotes(t, input)
	for in := range m.Insts() {
		if in.Op == spvbin.OpName {
			in.Operands[1]++
		}
	}
	requireIdentical(t, input, m.Binary())
}

func TestErrorsKeepTheirPlace(t *testing.T) {
	input := []byte("target triple = \"spir64\"\ndefine spir_func void @f() {\n  call void asm \"nop\", \"\"()\n  ret void\n}\n")
	_, err := forward.Translate(t.Context(), input, forward.Options{Lossless: true})
	if err == nil || !strings.HasPrefix(err.Error(), "3:3: ") {
		t.Errorf("got %v", err)
	}
}

func TestReleaseComesFromTheNotes(t *testing.T) {
	bitcode := judge.Run(t, readFile(t, samples+"/typed.ll"), "llvm-as-15", "-o", "-")
	result, err := reverse.Translate(t.Context(), withNotes(t, bitcode).Binary(), reverse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := irfile.Read(t.Context(), result.IR)
	if err != nil || m.Release != 15 || !m.Typed {
		t.Errorf("got %+v, %v", m, err)
	}
}

// BenchmarkNotes reports the size of a module with notes over that of one without.
func BenchmarkNotes(b *testing.B) {
	for _, name := range [...]string{"saxpy", "darktable", "hashcat", "libclc"} {
		b.Run(name, func(b *testing.B) {
			input := judge.Bench(b, name+".bc")
			plain, err := forward.Translate(b.Context(), input, forward.Options{})
			if err != nil {
				b.Fatal(err)
			}
			var spirv []byte
			b.ReportAllocs()
			for b.Loop() {
				spirv = withNotes(b, input).Binary()
				back(b, spirv)
			}
			b.ReportMetric(float64(len(spirv))/float64(len(plain.Module.Binary())), "x-size")
		})
	}
}
