package main

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/llspv/llspv/diagnostic"
)

func roundtripFlags() []option {
	return []option{
		{name: "keep", value: "DIR", usage: "leave the SPIR-V and the regenerated IR in DIR",
			set: text(func(s *settings, value string) { s.keep = value })},
		{
			name: "translator", value: "CMD", usage: "audit another translator, such as llvm-spirv-19",
			set: text(func(s *settings, value string) { s.translator = value }),
		},
	}
}

// relayed returns flags that also note themselves down, to be given to another translator. Those
// with a variable are not: that program either inherits the variable or does not know the flag.
func relayed(tables ...[]option) []option {
	all := slices.Concat(tables...)
	for i, o := range all {
		if o.env == "" {
			all[i].set = func(s *settings, value string) error {
				s.relayed = append(s.relayed, strings.TrimSuffix("--"+o.name+"="+value, "="))
				return o.set(s, value)
			}
		}
	}
	return all
}

// translator is a program that takes llvm-spirv's arguments, with its flags. No shell sees them.
type translator []string

// findTranslator reads --translator, and takes the LLVM release from the program's name unless one was chosen.
func (s *settings) findTranslator() (translator, error) {
	words := strings.Fields(s.translator)
	_, err := exec.LookPath(s.translator)
	if err == nil || len(words) == 0 { // its path may have spaces
		words = []string{s.translator}
	}
	_, err = exec.LookPath(words[0])
	if err != nil {
		return nil, fileError(words[0], "cannot run the translator", err,
			"give --translator a program on PATH, or its path")
	}
	s.Reverse.LLVMVersion = cmp.Or(s.Reverse.LLVMVersion, releaseInName(words[0]))
	return append(words, s.relayed...), nil
}

func (t translator) thereAndBack(ctx context.Context, bitcode []byte) (spirv, regenerated []byte, err error) {
	untidy.RLock()
	defer untidy.RUnlock()
	scratch, err := os.MkdirTemp("", "llspv")
	if err != nil {
		return nil, nil, fileError(os.TempDir(), "cannot make a temporary folder", err,
			"set TMPDIR to a folder that may be written")
	}
	defer os.RemoveAll(scratch)
	original, middle := filepath.Join(scratch, "original.bc"), filepath.Join(scratch, "translated.spv")
	err = os.WriteFile(original, bitcode, 0o666)
	if err != nil {
		return nil, nil, fileError(original, "cannot write the translator's input", err,
			"set TMPDIR to a folder that has room")
	}
	spirv, err = t.run(ctx, "to SPIR-V", middle, original)
	if err != nil {
		return nil, nil, err
	}
	regenerated, err = t.run(ctx, "back to LLVM IR", filepath.Join(scratch, "regenerated.bc"), "-r", middle)
	return spirv, regenerated, err
}

// run returns what the translator wrote to output.
func (t translator) run(ctx context.Context, direction, output string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, t[0], slices.Concat(t[1:], args, []string{"-o", output})...)
	command.WaitDelay = time.Second // after an interrupt, its own children may still hold the pipe
	said, err := command.CombinedOutput()
	var data []byte
	if err == nil {
		data, err = os.ReadFile(output)
	}
	if err == nil {
		return data, nil
	}
	const shownLines = 4 // a crash goes on with a long trace
	lines := bytes.SplitAfterN(said, []byte("\n"), shownLines+1)
	said = bytes.TrimSpace(bytes.Join(lines[:min(len(lines), shownLines)], nil))
	return nil, refuse(diagnostic.Unsupported, diagnostic.TranslatorFailed,
		"%s failed on the way %s (%v): %s", t[0], direction, err, said).
		Hint("if it reads only one LLVM release, name that with --llvm-version; translation flags such as --spirv-ext are passed on")
}
