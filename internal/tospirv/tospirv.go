// Package tospirv translates LLVM IR to SPIR-V: it reads a module, runs the passes
// that passes.go lists for its target, and has package emit write the result.
//
// The functions fail by [diag.Bail], and leave their warnings in the [target.Env].
package tospirv

import (
	"cmp"
	"context"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/emit"
	"github.com/llspv/llspv/internal/tospirv/legalize"
	"github.com/llspv/llspv/internal/tospirv/pass"
	"github.com/llspv/llspv/spvbin"
)

// Translate turns text or bitcode into SPIR-V.
func Translate(ctx context.Context, input []byte, env *target.Env) (out *spvbin.Module) {
	m := read(ctx, input, env)
	diag.Check(env.Configure(m))
	tracer := emit.StartTrace(ctx, input, m, env)
	diag.Check(tracer.Follow(&env.Warnings, func() {
		namingSymbols(m, func() {
			d := pass.NewDriver(ctx, m, env, Pipeline(env))
			d.Run()
			out = emit.Module(ctx, emit.Input{Module: m, Env: env, Constructs: d.Constructs, Tracer: tracer})
		})
	}))
	if target.IsAMDTriple(m.Triple) {
		out.Generator |= target.AMDGeneratorVersion
	}
	return out
}

// Legalize runs the pipeline as far as the last run of the pass that is named, and returns IR that can be written.
// With no name, it stops only before the choice of pointees, which IR with opaque pointers cannot show.
func Legalize(ctx context.Context, input []byte, env *target.Env, last string) *ir.Module {
	m := read(ctx, input, env)
	diag.Check(env.Configure(m))
	passes := Pipeline(env)
	if last == "" {
		passes = slices.DeleteFunc(passes, func(p pass.Pass) bool { return p == &legalize.Pointees })
	} else {
		passes = endingWith(passes, passNamed(last))
	}
	return rewrite(ctx, m, env, passes)
}

// RunPasses runs the passes with these names, in the order given and whatever the settings, and returns IR that can be written.
func RunPasses(ctx context.Context, input []byte, env *target.Env, names []string) *ir.Module {
	var passes []pass.Pass
	for _, name := range names {
		passes = append(passes, passNamed(name))
	}
	m := read(ctx, input, env)
	if passes == nil {
		return m
	}
	// Passes also run on IR for other targets, whose triple Configure refuses; it then changes nothing that they need.
	layout := m.DataLayout
	_ = env.Configure(m)
	m.DataLayout = layout
	rewrite(ctx, m, env, passes)
	diag.Check(env.Stage("verify", func() error { return ir.Verify(m) }))
	return m
}

func read(ctx context.Context, input []byte, env *target.Env) (m *ir.Module) {
	diag.Check(env.Stage("read", func() (err error) {
		m, err = irfile.Read(ctx, input)
		return err
	}))
	m.Triple = cmp.Or(env.Triple, m.Triple)
	return m
}

// rewrite runs passes, and then spells the instruction calls that they made as __spirv_* calls.
func rewrite(ctx context.Context, m *ir.Module, env *target.Env, passes []pass.Pass) *ir.Module {
	wasTyped := m.Typed
	namingSymbols(m, pass.NewDriver(ctx, m, env, passes).Run)
	m.Typed = m.Typed && wasTyped // the choice of pointees does not change what the IR is written for
	diag.Check(builtin.Spell(m, env.API))
	return m
}

// Pipeline returns the passes that a translation with these settings runs.
func Pipeline(env *target.Env) []pass.Pass {
	passes := kernelPasses
	if env.Logical {
		passes = shaderPasses
	}
	return slices.DeleteFunc(slices.Clone(passes), func(p pass.Pass) bool { return !p.Enabled(env) })
}

func endingWith(passes []pass.Pass, last pass.Pass) []pass.Pass {
	for i, p := range slices.Backward(passes) {
		if p == last {
			return passes[:i+1]
		}
	}
	name, _ := last.Describe()
	diag.Bail(diag.Errorf(0, diag.BadOption, "the pass %s does not run on this module with these options", name).
		Hint("--time-passes lists those that do"))
	return nil
}

func passNamed(name string) pass.Pass {
	for _, p := range Passes() {
		own, _ := p.Describe()
		if own == name {
			return p
		}
	}
	diag.Bail(diag.Errorf(0, diag.BadOption, "there is no pass named %q", name).
		Hint("llspv opt --help lists the passes"))
	return nil
}
