package irtest

import (
	"bytes"
	"errors"
	"hash/crc32"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/diff"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/testing/judge"
)

// Reporter is a test or a property.
type Reporter interface {
	Fatalf(format string, args ...any)
	Helper()
}

// Same fails with the lines in which two modules, as text, differ.
func Same(t Reporter, want, got []byte) {
	t.Helper()
	if !bytes.Equal(want, got) {
		var hunks strings.Builder
		err := diff.Text("want", "got", want, got, &hunks)
		t.Fatalf("the modules differ (%v):\n%s", err, &hunks)
	}
}

// Disassemble returns what llvm-dis-22 prints, less the lists of predecessors, whose order is that of LLVM's use lists.
func Disassemble(t testing.TB, bitcode []byte) []byte {
	t.Helper()
	var kept []byte
	for line := range bytes.Lines(judge.Run(t, bitcode, "llvm-dis-22")) {
		code, _, _ := bytes.Cut(line, []byte("; preds = "))
		if !bytes.Contains(code, []byte("<stdin>")) && line[0] != ';' {
			kept = append(append(kept, bytes.TrimSpace(code)...), '\n')
		}
	}
	return kept
}

// Samples yields the name and the bytes of each file that matches a pattern. There must be some.
func Samples(t testing.TB, pattern string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		paths, err := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatal("no file matches", pattern, err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !yield(filepath.Base(path), data) {
				return
			}
		}
	}
}

// ReadAndWrite checks what holds for any input: each step succeeds or gives a
// cause and a remedy, and whatever is written can be read. The input also chooses what is written.
func ReadAndWrite(t *testing.T, input []byte) {
	refused := func(err error) bool {
		e, _ := errors.AsType[*diag.Error](err)
		if err != nil && (e == nil || e.Remedy == "") {
			t.Fatalf("a refusal gives no remedy: %v", err)
		}
		return err != nil
	}
	m, err := irfile.Read(t.Context(), input)
	if refused(err) {
		return
	}
	outputs := [...]irfile.Output{{}, {Release: 14}, {Release: 14, Text: true}, {Release: 18, Text: true},
		{Release: 23}, {Release: 23, Text: true}}
	out := outputs[crc32.ChecksumIEEE(input)%uint32(len(outputs))]
	output, err := irfile.Write(t.Context(), m, out)
	if refused(err) {
		return
	}
	_, err = irfile.Read(t.Context(), output)
	e, _ := errors.AsType[*diag.Error](err)
	if refused(err) && e.Kind != diag.TooLarge {
		t.Fatalf("the output for %+v cannot be read: %v\n%.100q", out, err, output[max(int(e.Pos)-50, 0):])
	}
}
