package irfile_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/irtest"
	"github.com/llspv/llspv/internal/testing/judge"
)

func TestWholeLanguageSurvives(t *testing.T) {
	for name, source := range irtest.Samples(t, "testdata/language/*.ll") {
		t.Run(name, func(t *testing.T) {
			ours := convert(t, source, irfile.Output{Release: 22})
			theirs := judge.Run(t, source, "llvm-as-22")
			want := irtest.Disassemble(t, theirs)
			irtest.Same(t, want, irtest.Disassemble(t, ours))
			irtest.Same(t, want, irtest.Disassemble(t,
				judge.Run(t, convert(t, theirs, irfile.Output{Text: true}), "llvm-as-22")))
		})
	}
}

func TestLibraryForAnotherTargetSurvives(t *testing.T) {
	input, err := os.ReadFile(judge.File(t,
		filepath.Join("data", "libclc-22", "usr", "lib", "clc", "cayman-r600--.bc")))
	if err != nil {
		t.Fatal(err)
	}
	irtest.Same(t, irtest.Disassemble(t, input), irtest.Disassemble(t, convert(t, input, irfile.Output{})))
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for name, source := range irtest.Samples(t, "testdata/language/*.ll") {
		want := convert(t, source, irfile.Output{Text: true})
		for way, saved := range map[string][]byte{
			"CRLF":             bytes.ReplaceAll(source, []byte("\n"), []byte("\r\n")),
			"CR":               bytes.ReplaceAll(source, []byte("\n"), []byte("\r")),
			"tabs":             bytes.ReplaceAll(source, []byte(" = "), []byte("\t=\t")),
			"no last newline":  bytes.TrimSpace(source),
			"a last comment":   append(bytes.Clone(source), "; größe"...),
			"byte-order mark":  append([]byte("\ufeff"), source...),
			"spaces at a line": bytes.ReplaceAll(source, []byte("\n"), []byte("  \n ")),
		} {
			t.Run(name+"/"+way, func(t *testing.T) {
				irtest.Same(t, want, convert(t, saved, irfile.Output{Text: true}))
			})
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
		"alias":    shape{parts: []string{"%t0 = type i8\n", "%t#+ = type [1 x { %t#, %t# }]\n"}}.source(64),
		"splat":    []byte("@g = global <4000000000 x i8> splat (i8 1)"),
		"digits":   []byte("@g = global i8 " + strings.Repeat("1", limit.IntBits+1)),
		"attached": shape{parts: []string{"define void @f() { ret void", ", !k# !{}",
			"}"}}.source(ir.MaxAttachments + 1),
		"attrs":  shape{parts: []string{"declare void @f()", ` "k#"`}}.source(ir.MaxAttrs + 1),
		"layout": shape{parts: []string{`target datalayout = "e`, "-p#:32:32", `"`}}.source(ir.MaxLayoutEntries),
	} {
		_, err := irfile.Read(t.Context(), source)
		refusal, _ := errors.AsType[*diag.Error](err)
		if refusal == nil || !strings.Contains(refusal.Cause, "past the limit") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestVastTypesInSmallBitcode(t *testing.T) {
	for cause, grow := range map[string]func(*ir.Module, *ir.Type) *ir.Type{
		"too many nested types": func(m *ir.Module, t *ir.Type) *ir.Type { return m.Struct(false, t, t) },
		"past the limit":        func(m *ir.Module, t *ir.Type) *ir.Type { return m.PointerTo(t, 0) },
	} {
		m := ir.NewModule()
		vast := m.I8
		for range limit.Nesting + 1 {
			vast = grow(m, vast)
		}
		m.Typed = true
		m.NewGlobal(ir.GlobalVar, "g", vast, 0)
		data, err := bitcode.Write(t.Context(), m, 14)
		if err != nil {
			t.Fatal(err)
		}
		_, err = irfile.Read(t.Context(), data)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %.200v, want %q", err, cause)
		}
	}
}

func TestEndedContextStopsEachStep(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	source := []byte("define void @f() { ret void }")
	for step, err := range map[string]error{
		"parse":  errorOf(irfile.Read(ctx, source)),
		"decode": errorOf(irfile.Read(ctx, convert(t, source, irfile.Output{}))),
		"print":  errorOf(irfile.Write(ctx, read(t, source), irfile.Output{Text: true})),
		"encode": errorOf(irfile.Write(ctx, read(t, source), irfile.Output{})),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", step, err)
		}
	}
}

func TestFirstErrorWinsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	source := shape{parts: []string{"define void @f#() { ret void }\n",
		"define void @g#() { %x = add i8 %x, 1 ret void }\n"}}.source(20_000)
	_, err := irfile.Read(t.Context(), source)
	if err == nil || !strings.Contains(err.Error(), "in @g0:") {
		t.Errorf("got %v", err)
	}
}

// The end of the input and an empty string are the tokens with no text, and may stand anywhere.
func TestEmptyTokensGetAnError(t *testing.T) {
	for _, pattern := range [...]string{"testdata/language/*.ll", "testdata/releases/*.ll"} {
		for _, source := range irtest.Samples(t, pattern) {
			for at, before := range source {
				if bytes.IndexByte([]byte(" ([{<=:"), before) >= 0 {
					irtest.ReadAndWrite(t, source[:at+1])
					irtest.ReadAndWrite(t, slices.Concat(source[:at+1], []byte(`"" `), source[at+1:]))
				}
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, source := range irtest.Samples(f, "testdata/*/*.ll") {
		f.Add(source)
	}
	f.Fuzz(irtest.ReadAndWrite)
}
