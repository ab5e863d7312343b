package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/llspv/llspv/cmd/internal/options"
	"github.com/llspv/llspv/cmd/internal/report"
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/roundtrip"
)

const comparisonStatuses = `The exit status is 0 for identical or equivalent, 1 for different, 2 for trouble, and 3 for
unproven with nothing different.

`

const diffExamples = comparisonStatuses + `Each file is LLVM IR or SPIR-V. Equivalent means that OTHER may stand in for ORIGINAL.

Examples:
  llspv diff kernel.bc kernel.spv               what a translation kept
  llspv diff before.ll after.ll --html=d.html   side by side
  llspv diff a.ll b.ll --counterexample=out     programs that show a difference
  llspv diff --exact old/ new/                  two folders, matched by file name`

const roundtripExamples = comparisonStatuses + `A folder stands for the .ll and .bc files under it.

Examples:
  llspv roundtrip kernel.bc                           there and back, then compare
  llspv roundtrip --lossless --exact kernel.bc        nothing may change
  llspv roundtrip kernels/ --junit=report.xml         in CI
  llspv roundtrip --translator llvm-spirv-19 k.ll     audit another translator`

func diffCommand() command {
	return command{
		name: "diff", inputs: "[flags] ORIGINAL OTHER", summary: "compare two modules, or two folders of them",
		details: func() string { return diffExamples }, trouble: 2,
		flags: [][]option{reportFlags(), shared(options.BudgetFlags(), options.ReverseFlags(), options.TwoWayFlags())},
		run: func(ctx context.Context, s *settings) error {
			pairs, err := pairsToCompare(s.inputs)
			if err != nil {
				return err
			}
			return compareAll(ctx, s, pairs, s.diff)
		},
	}
}

func roundtripCommand() command {
	return command{
		name: "roundtrip", inputs: "[flags] PATH...", summary: "translate to SPIR-V and back, and report what changed",
		details: func() string { return roundtripExamples }, trouble: 2,
		flags: [][]option{
			reportFlags(), shared(options.BudgetFlags()), roundtripFlags(), relayed(shared(options.RoundTripFlags())),
		},
		run: func(ctx context.Context, s *settings) error {
			modules, err := modulesToCheck(s.inputs)
			if err != nil {
				return err
			}
			if s.translator != "" {
				s.audited, err = s.findTranslator()
				if err != nil {
					return err
				}
			}
			return compareAll(ctx, s, modules, s.check)
		},
	}
}

func (s *settings) comparisonOptions(c comparison) roundtrip.Options {
	opts := roundtrip.Options{
		Name: displayName(c.original), OtherName: displayName(c.other), Forward: s.Forward, Reverse: s.Reverse,
		Listings: s.reports[htmlReport] != "" && c.isAlone || s.keep != "",
		Programs: s.counterexamples != "", Budget: s.Budget,
	}
	if c.isAlone { // else the bar counts modules
		opts.Progress = functionProgress()
	}
	return opts
}

// functionProgress returns a hook that draws a bar, on a terminal, until the last function is done.
func functionProgress() func(done, total int) {
	bar := progressBar{shown: term.IsTerminal(int(os.Stderr.Fd()))}
	return func(done, total int) {
		bar.erase()
		if done < total {
			bar.draw(done, total)
		}
	}
}

func (s *settings) diff(ctx context.Context, c comparison) (*roundtrip.Report, error) {
	original, errA := readInput(c.original)
	other, errB := readInput(c.other)
	err := cmp.Or(errA, errB)
	if err != nil {
		return nil, err
	}
	result, err := roundtrip.Compare(ctx, original, other, s.comparisonOptions(c))
	if err == nil && isSPIRV(other) {
		result.SPIRV = other
	}
	return result, err
}

func (s *settings) check(ctx context.Context, c comparison) (*roundtrip.Report, error) {
	input, err := readInput(c.original)
	if err != nil {
		return nil, err
	}
	opts, made := s.comparisonOptions(c), &roundtrip.Report{}
	if s.audited != nil {
		opts.Translator = func(ctx context.Context, bitcode []byte) (_, _ []byte, err error) {
			made.SPIRV, made.Regenerated, err = s.audited.thereAndBack(ctx, bitcode)
			return made.SPIRV, made.Regenerated, err
		}
	}
	result, err := roundtrip.Check(ctx, input, opts)
	switch {
	case s.keep == "":
		return result, err
	case err == nil:
		made = result
	case s.audited == nil: // if the way back failed, the SPIR-V shows why
		there, failure := forward.Translate(ctx, input, s.Forward)
		if failure == nil {
			made.SPIRV = there.Module.Binary()
		}
	}
	return result, cmp.Or(err, keep(filepath.Join(s.keep, c.keptAs), made))
}

// keep writes as much as a round trip made.
func keep(stem string, made *roundtrip.Report) error {
	if made.SPIRV == nil {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(stem), 0o777)
	if err != nil {
		return fileError(filepath.Dir(stem), "cannot make the folder", err, "choose another with --keep")
	}
	for _, file := range [...]struct {
		suffix string
		data   []byte
	}{{".spv", made.SPIRV}, {".regenerated.bc", made.Regenerated}, {".regenerated.ll", []byte(made.OtherText)}} {
		if len(file.data) > 0 {
			err := writeOutput(stem+file.suffix, file.data)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// compareAll makes the comparisons, writes the reports and returns the exit status.
func compareAll(ctx context.Context, s *settings, all []comparison,
	compare func(context.Context, comparison) (*roundtrip.Report, error)) error {
	showText, err := s.checkReports(all)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	run := &report.Run{Exact: s.exact}
	text := &report.Text{Colour: term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" &&
		os.Getenv("TERM") != "dumb"}
	show := func(part []byte) {
		if showText && ctx.Err() == nil {
			err := writeOutput(standardStream, part)
			if err != nil {
				stop(err)
			}
		}
	}
	inParallel(ctx, len(all), func(i int) func() {
		result := report.Result{Original: displayName(all[i].original), Other: displayName(all[i].other)}
		c, err := all[i], all[i].err
		c.isAlone = len(all) == 1
		if err == nil {
			result.Report, err = compare(ctx, c)
		}
		var notes []string
		if err == nil && s.counterexamples != "" {
			notes, err = writeCounterexamples(filepath.Join(s.counterexamples, c.keptAs), result.Report)
		}
		if err != nil {
			result.Report, result.Err = nil, asDiagnostic(err, result.Original)
		} else if s.reports[htmlReport] == "" || !c.isAlone && len(result.Findings) == 0 { // a large folder's listings would fill memory
			result.SPIRV, result.Regenerated, result.OriginalText, result.OtherText = nil, nil, "", ""
		}
		return func() {
			printMessages(result)
			for _, note := range notes {
				fmt.Fprintf(os.Stderr, "%s: %s\n", result.Original, note)
			}
			run.Results = append(run.Results, result)
			show(text.Module(result, len(all) == 1))
		}
	})
	if len(all) > 1 {
		show(text.Summary(run))
	}
	err = context.Cause(ctx)
	if err != nil {
		return err
	}
	return cmp.Or[error](s.writeReports(run), exitStatus(run.Status()))
}

func printMessages(result report.Result) {
	if result.Err != nil {
		fmt.Fprintln(os.Stderr, describe(result.Err))
		return
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, describe(warning))
	}
}

// asDiagnostic returns an error as a diagnostic that names a file.
func asDiagnostic(err error, file string) *diagnostic.Error {
	located, ok := errors.AsType[*diagnostic.Error](inFile(file, err))
	if !ok {
		located = &diagnostic.Error{
			Kind: diagnostic.Internal, Code: diagnostic.Bug, File: file, Offset: -1, Cause: err.Error(),
		}
	}
	return located
}
