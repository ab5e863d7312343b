package llvm_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/judge"
	"github.com/llspv/llspv/internal/limit"
	"github.com/llspv/llspv/internal/llvm"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/irtest"
)

func disassembled(t *testing.T, release ir.Release, bitcode []byte) []byte {
	t.Helper()
	comments := regexp.MustCompile(`(?m)^;.*\n|^source_filename = "<stdin>"\n| +; preds = .*`) // predecessors come in the order of LLVM's use lists
	return comments.ReplaceAll(judge.Run(t, bitcode, fmt.Sprint("llvm-dis-", release)), nil)
}

func TestWholeLanguageSurvives(t *testing.T) {
	for name, source := range irtest.Samples(t, "testdata/language/*.ll") {
		t.Run(name, func(t *testing.T) {
			ours := convert(t, source, llvm.Output{Release: 22})
			theirs := judge.Run(t, source, "llvm-as-22")
			want := disassembled(t, 22, theirs)
			irtest.Same(t, want, disassembled(t, 22, ours))
			irtest.Same(t, want, disassembled(t, 22, judge.Run(t, convert(t, theirs, llvm.Output{Text: true}), "llvm-as-22")))
		})
	}
}

func TestLibraryForAnotherTargetSurvives(t *testing.T) {
	input, err := os.ReadFile(judge.File(t, filepath.Join("data", "libclc-22", "usr", "lib", "clc", "cayman-r600--.bc")))
	if err != nil {
		t.Fatal(err)
	}
	irtest.Same(t, disassembled(t, 22, input), disassembled(t, 22, convert(t, input, llvm.Output{})))
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for name, source := range irtest.Samples(t, "testdata/language/*.ll") {
		want := convert(t, source, llvm.Output{Text: true})
		for way, saved := range map[string][]byte{
			"CRLF":             bytes.ReplaceAll(source, []byte("\n"), []byte("\r\n")),
			"CR":               bytes.ReplaceAll(source, []byte("\n"), []byte("\r")),
			"tabs":             bytes.ReplaceAll(source, []byte(" = "), []byte("\t=\t")),
			"no last newline":  bytes.TrimSpace(source),
			"a last comment":   append(bytes.Clone(source), "; größe"...),
			"byte-order mark":  append([]byte("\ufeff"), source...),
			"spaces at a line": bytes.ReplaceAll(source, []byte("\n"), []byte("  \n ")),
		} {
			t.Run(name+"/"+way, func(t *testing.T) { irtest.Same(t, want, convert(t, saved, llvm.Output{Text: true})) })
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(open, inner, closing string) string {
		return strings.Repeat(open, limit.Nesting+1) + inner + strings.Repeat(closing, limit.Nesting+1)
	}
	for name, source := range map[string][]byte{
		"types":    []byte("@g = external global " + nested("[1 x ", "i8", "]")),
		"pointers": []byte("@g = external global " + nested("", "i8", "*")),
		"structs":  shape{parts: []string{"%t# = type { %t#+ }\n", "%t~ = type {}"}}.source(limit.Nesting + 1),
		"constant": []byte("@g = global i8 " + nested("add (i8 1, i8 ", "1", ")")),
		"metadata": []byte("!0 = " + nested("!{", "!{}", "}")),
		"aliases":  shape{parts: []string{"@a# = alias i8, ptr @a#+\n", "@a~ = global i8 0"}}.source(limit.Nesting + 1),
		"splat":    []byte("@g = global <4000000000 x i8> splat (i8 1)"),
		"digits":   []byte("@g = global i8 " + strings.Repeat("1", limit.IntBits+1)),
		"attached": shape{parts: []string{"define void @f() { ret void", ", !k# !{}", "}"}}.source(ir.MaxAttachments + 1),
		"attrs":    shape{parts: []string{"declare void @f()", ` "k#"`}}.source(ir.MaxAttrs + 1),
		"layout":   shape{parts: []string{`target datalayout = "e`, "-p#:32:32", `"`}}.source(ir.MaxLayoutEntries),
	} {
		_, err := llvm.Read(t.Context(), source)
		if refusal, _ := errors.AsType[*diag.Error](err); refusal == nil || !strings.Contains(refusal.Cause, "past the limit") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, source := range irtest.Samples(f, "testdata/*/*.ll") {
		f.Add(source)
	}
	f.Fuzz(irtest.ReadAndWrite)
}
