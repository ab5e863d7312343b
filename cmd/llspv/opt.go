package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/legalize"
	"github.com/llspv/llspv/spvbin"
)

const optExamples = `With no passes, opt converts between text, bitcode and LLVM releases. Without -o, text
goes to standard output and bitcode to INPUT.opt.bc.

Examples:
  llspv opt -S kernel.bc                               print bitcode of any release
  llspv opt kernel.ll --llvm-version=14 -o old.bc      write it for another release
  llspv opt --passes=unify-exits,structurize -S k.ll   run passes

Passes:`

func optCommand() command {
	passes := option{name: "passes", value: "NAME,...", usage: "run these passes, in order", set: text(func(s *settings, value string) {
		s.passes = append(s.passes, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	})}
	return command{
		name: "opt", inputs: "[flags] INPUT", summary: "read LLVM IR, run named passes, and write LLVM IR", details: optDetails,
		flags: [][]option{{passes}, outputFlags(), targetFlags()}, trouble: 1,
		run: func(ctx context.Context, s *settings) error {
			how := conversion{run: optimize, suffix: s.irSuffix(), prints: s.reverse.Text, rewrites: true}
			if s.outputDir == "" {
				how.suffix = ".opt" + how.suffix
			}
			return convertFiles(ctx, s, how)
		},
	}
}

func optDetails() string {
	lines := []string{optExamples}
	for _, pass := range legalize.Passes() {
		lines = append(lines, "  "+pass.Name+": "+pass.Doc)
	}
	return strings.Join(lines, "\n")
}

func optimize(ctx context.Context, j *job) (output []byte, err error) {
	source := diag.Source{Name: j.name, Data: j.input, Text: irfile.IsText(j.input)}
	defer source.Guard(&err)
	env := &target.Env{
		MaxVersion: cmp.Or(j.forward.MaxVersion, spvbin.Version16), Extensions: j.forward.Extensions,
		NoLegalize: j.forward.NoLegalize, Trace: j.trace(),
	}
	var m *ir.Module
	diag.Check(env.Stage("read", func() (err error) {
		m, err = irfile.Read(ctx, j.input)
		return err
	}))
	m.Triple = cmp.Or(j.forward.Triple, m.Triple)
	if len(j.passes) > 0 {
		// Passes also run on IR for other targets, whose triple Configure refuses; it then changes nothing that they need.
		layout := m.DataLayout
		_ = env.Configure(m)
		m.DataLayout = layout
		diag.Check(legalize.RunNamed(ctx, m, env, j.passes))
		diag.Check(env.Stage("verify", func() error { return ir.Verify(m) }))
	}
	j.warn(source.LocateWarnings(env.Warnings))
	err = env.Stage("write", func() (err error) {
		output, err = irfile.Write(ctx, m, irfile.Output{Release: ir.Release(j.reverse.LLVMVersion), Text: j.reverse.Text})
		return err
	})
	return output, err
}
