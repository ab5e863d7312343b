package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/llspv/llspv/diagnostic"
)

// conversion turns one input into one output.
type conversion struct {
	run      func(ctx context.Context, j *job) (content, error)
	suffix   string // of the default output name
	prints   bool   // the default output is standard output
	inPlace  bool   // the default output may be the input, since nothing is lost
	rewrites bool   // it gives the kind of module that it takes, so -o may name the input
}

// job is the work on one input.
type job struct {
	*settings

	name     string // of the input, in messages
	input    []byte
	stages   []stageTime
	messages strings.Builder // for standard error
}

type stageTime struct {
	name string
	took time.Duration
}

func convertFiles(ctx context.Context, s *settings, how conversion) error {
	if len(s.inputs) == 0 {
		if s.outputDir != "" || term.IsTerminal(int(os.Stdin.Fd())) {
			return badUsage("no input was given").Hint("name a file, or - for standard input; --help has examples")
		}
		s.inputs = []string{standardStream}
	}
	outputs, err := s.outputNames(how)
	if err != nil {
		return err
	}
	if s.outputDir != "" {
		err := os.MkdirAll(s.outputDir, 0o777)
		if err != nil {
			return fileError(s.outputDir, "cannot make the folder", err, "choose another with --output-dir")
		}
	}
	failures := 0
	inParallel(ctx, len(s.inputs), func(i int) (report func()) {
		j := &job{settings: s}
		err := j.convert(ctx, how, s.inputs[i], outputs[i])
		return func() {
			if j.messages.Len() > 0 {
				fmt.Fprint(os.Stderr, j.messages.String())
			}
			if err != nil {
				failures++
				fmt.Fprintln(os.Stderr, errorText(err))
			}
		}
	})
	switch {
	case failures == 0:
		return nil
	case len(s.inputs) > 1:
		return fmt.Errorf("%d of %d inputs failed", failures, len(s.inputs))
	}
	return exitStatus(1)
}

// outputNames returns where the result of each input goes. The defaults are llvm-spirv's.
func (s *settings) outputNames(how conversion) ([]string, error) {
	switch first := s.inputs[0]; {
	case s.outputDir != "" && (s.output != "" || slices.Contains(s.inputs, standardStream)):
		return nil, badUsage("--output-dir names each output after its input").Hint("give it files, and no -o")
	case s.outputDir == "" && len(s.inputs) > 1:
		return nil, badUsage("%d inputs were given: %s", len(s.inputs), strings.Join(s.inputs, ", ")).
			Hint("give one input, name the output with -o, or take many with --output-dir=DIR")
	case s.outputDir == "" && (s.output != "" || how.prints || first == standardStream):
		return []string{cmp.Or(s.output, standardStream)}, nil
	}
	outputs, sources := make([]string, len(s.inputs)), map[string]string{}
	for i, input := range s.inputs {
		outputs[i] = withoutSuffix(input) + how.suffix
		if s.outputDir != "" {
			outputs[i] = filepath.Join(s.outputDir, filepath.Base(outputs[i]))
		}
		other, ok := sources[outputs[i]]
		if ok {
			return nil, badUsage("%s and %s would both be written to %s", other, input, outputs[i]).
				Hint("rename one, or give them to separate runs")
		}
		sources[outputs[i]] = input
	}
	return outputs, spareOtherInputs(s.inputs, outputs)
}

// spareOtherInputs refuses a run in which the output of one input is another input.
func spareOtherInputs(inputs, outputs []string) error {
	if len(inputs) == 1 {
		return nil
	}
	files := newFileSet(inputs)
	for i, output := range outputs {
		other := files.find(output)
		if other != "" && !sameFile(other, inputs[i]) {
			return badUsage("the output for %s would replace the input %s", inputs[i], other).
				Hint("choose another folder with --output-dir")
		}
	}
	return nil
}

func (j *job) convert(ctx context.Context, how conversion, input, output string) (err error) {
	start := time.Now()
	j.name = displayName(input)
	defer guard(j.name, &err)
	if overwrites(j.variants.output, input) {
		return badUsage("the module for one device would replace the input").
			Hint("name another file with --fnvar-spv-out")
	}
	j.input, err = readInput(input)
	if err != nil {
		return err
	}
	if len(j.input) == 0 {
		return refuse(diagnostic.Invalid, diagnostic.EmptyInput, "the input is empty").
			Hint("check the step that should have written it")
	}
	result, err := how.run(ctx, j)
	if err != nil {
		return err
	}
	if !j.mayReplaceInput(how) && overwrites(output, input) {
		return badUsage("the output would replace the input").Hint("name another with -o")
	}
	err = writeContent(output, result)
	j.reportTimes(time.Since(start))
	return err
}

// mayReplaceInput reports whether the output is the same kind of module, and either loses nothing or is asked for.
func (j *job) mayReplaceInput(how conversion) bool {
	if j.Disassemble {
		return false // llspv does not read that text back
	}
	return how.inPlace || how.rewrites && j.output != "" || j.standsIn && j.isClangsPlaceholder()
}

// isClangsPlaceholder reports whether the input is bitcode in a file that is not named as IR. For HIP, clang 19
// links into the file that is to hold the SPIR-V, and gives llvm-spirv that one name for both.
func (j *job) isClangsPlaceholder() bool {
	extension := filepath.Ext(j.output)
	return j.output != "" && extension != ".bc" && extension != ".ll" && bytes.HasPrefix(j.input, []byte("BC\xc0\xde"))
}

func (j *job) warn(warnings []*diagnostic.Error) {
	for _, w := range warnings {
		fmt.Fprintln(&j.messages, describe(w))
	}
}

// trace returns the hook that adds up the time of each stage, or nil if no one asked for it.
func (j *job) trace() func(string, time.Duration) {
	if !j.timePasses {
		return nil
	}
	return func(name string, took time.Duration) {
		at := slices.IndexFunc(j.stages, func(s stageTime) bool { return s.name == name })
		if at < 0 {
			at, j.stages = len(j.stages), append(j.stages, stageTime{name: name})
		}
		j.stages[at].took += took
	}
}

func (j *job) reportTimes(total time.Duration) {
	if !j.timePasses {
		return
	}
	fmt.Fprintf(&j.messages, "%s: time of each stage\n", j.name)
	for _, stage := range append(j.stages, stageTime{"total", total}) {
		fmt.Fprintf(&j.messages, "%10.3f ms %5.1f%%  %s\n", stage.took.Seconds()*1000,
			100*stage.took.Seconds()/total.Seconds(), stage.name)
	}
}
