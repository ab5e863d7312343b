package main

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/llspv/llspv/cmd/internal/options"
	"github.com/llspv/llspv/forward"
)

const optExamples = `With no passes, opt converts between text, bitcode and LLVM releases. Without -o, text
goes to standard output and bitcode to INPUT.opt.bc.

Examples:
  llspv opt -S kernel.bc                               print bitcode of any release
  llspv opt kernel.ll --llvm-version=14 -o old.bc      write it for another release
  llspv opt --passes=unify-exits,structurize -S k.ll   run passes

Passes:`

func optCommand() command {
	passes := option{name: "passes", value: "NAME,...", usage: "run these passes, in order",
		set: text(func(s *settings, value string) {
			s.passes = append(s.passes, passNames(value)...)
		})}
	return command{
		name: "opt", inputs: "[flags] INPUT", summary: "read LLVM IR, run named passes, and write LLVM IR",
		details: optDetails,
		flags:   [][]option{{passes}, outputFlags(), shared(options.TextFlags(), options.TargetFlags())}, trouble: 1,
		run: func(ctx context.Context, s *settings) error {
			how := conversion{run: optimize, suffix: s.irSuffix(), prints: s.Reverse.Text, rewrites: true}
			if s.outputDir == "" {
				how.suffix = ".opt" + how.suffix
			}
			return convertFiles(ctx, s, how)
		},
	}
}

func passNames(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

func optDetails() string {
	lines := []string{optExamples}
	for _, pass := range forward.Passes() {
		lines = append(lines, "  "+pass.Name+": "+pass.Summary)
	}
	return strings.Join(lines, "\n")
}

func optimize(ctx context.Context, j *job) (content, error) {
	for _, pass := range j.printAfter {
		if !slices.Contains(j.passes, pass) {
			return nil, badUsage("--print-after names %s, and --passes does not", pass).Hint("add it to --passes")
		}
	}
	for i, pass := range j.passes {
		if !slices.Contains(j.printAfter, pass) {
			continue
		}
		opts := j.regularizeOptions()
		opts.Text, opts.Trace = true, nil
		soFar, err := forward.RunPasses(ctx, j.input, j.passes[:i+1], opts)
		if err != nil {
			return nil, err
		}
		j.printIR(pass, soFar.IR)
	}
	result, err := forward.RunPasses(ctx, j.input, j.passes, j.regularizeOptions())
	if err != nil {
		return nil, err
	}
	j.warn(result.Warnings)
	return bytes.NewReader(result.IR), nil
}
