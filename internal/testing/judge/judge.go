// Package judge finds the outside programs and real inputs that tests check
// llspv against. Only tests import it.
//
// The tests pass with Go alone: one that lacks its judge is skipped. Where the
// CI variable is set, it fails instead.
package judge

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Dir returns the folder of installed judges and inputs: $LLSPV_TOOLS, or ~/.cache/llspv-tools.
func Dir() string {
	dir := os.Getenv("LLSPV_TOOLS")
	if dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir() // without a home, nothing is found there
	return filepath.Join(home, ".cache", "llspv-tools")
}

// Required reports whether a missing judge is a failure.
func Required() bool { return os.Getenv("CI") != "" }

// Lookup returns the path of a program in the bin folder of [Dir] or, failing that, on PATH.
func Lookup(name string) (string, error) {
	path, err := exec.LookPath(filepath.Join(Dir(), "bin", name))
	if err == nil {
		return path, nil
	}
	return exec.LookPath(name)
}

// Find returns the path of a program, or ends the test if it is missing.
func Find(t testing.TB, name string) string {
	t.Helper()
	path, err := Lookup(name)
	need(t, err)
	return path
}

// File returns the path of a file or folder under [Dir], or ends the test if it is missing.
func File(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Dir(), filepath.FromSlash(name))
	_, err := os.Stat(path)
	need(t, err)
	return path
}

// Bench returns the bytes of a module of the benchmark corpus, such as "libclc.bc".
func Bench(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Dir(), "corpus", "bench", name))
	need(t, err)
	return data
}

// Applications returns the bitcode of each real kernel.
func Applications(t testing.TB) [][]byte {
	t.Helper()
	folder := filepath.Join(Dir(), "corpus", "apps")
	files, err := os.ReadDir(folder)
	need(t, err)
	var all [][]byte
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(folder, file.Name()))
		need(t, err)
		all = append(all, data)
	}
	return all
}

// Try runs a program on input and returns its standard output. The error, if it fails, holds its standard error.
func Try(t testing.TB, input []byte, name string, args ...string) ([]byte, error) {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), Find(t, name), args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", name, err, &stderr)
	}
	return output, err
}

// Run is [Try] for a program that must succeed.
func Run(t testing.TB, input []byte, name string, args ...string) []byte {
	t.Helper()
	output, err := Try(t, input, name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func need(t testing.TB, err error) {
	t.Helper()
	switch {
	case err == nil:
	case Required():
		t.Fatalf("missing judge: %v", err)
	default:
		t.Skipf("missing judge: %v", err)
	}
}
