// Package forward translates LLVM IR, as text or bitcode of any release, to SPIR-V.
//
// Its functions keep no state, and are safe to call from many goroutines.
package forward

import (
	"cmp"
	"context"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/lower"
	"github.com/llspv/llspv/internal/pointee"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/spvbin"
)

// Error is an error or a warning. It gives the place, the cause and the way out.
type Error = diag.Diagnostic

// Result is a translated module.
type Result struct {
	Module   *spvbin.Module
	Warnings []*Error
}

// Translate turns an LLVM module into SPIR-V. It fails with an [*Error], or
// with the context's error soon after the context ends.
func Translate(ctx context.Context, input []byte, opts Options) (_ *Result, err error) {
	source := diag.Source{Name: opts.Name, Data: input, Text: llvm.IsText(input)}
	defer addSourceLine(ctx, input, &err)
	defer source.Guard(&err)
	m, env := read(ctx, input, &opts)
	trace := startTrace(ctx, input, m, &opts)
	var out *spvbin.Module
	diag.Check(trace.follow(&env.Warnings, func() {
		diag.Check(lower.Run(ctx, m, env))
		if !env.Shader {
			wasTyped := m.Typed
			diag.Check(env.Stage("infer pointees", func() error { return pointee.Apply(m) }))
			if !wasTyped {
				diag.Check(lower.HandleSelects(ctx, m, env))
			}
		}
		e := newEmitter(ctx, m, env, &opts)
		e.tracer = trace
		diag.Check(env.Stage("emit", func() error {
			out = e.module()
			return nil
		}))
		if trace != nil {
			diag.Check(env.Stage("add notes", func() error { return e.addNotes(out) }))
		}
	}))
	return &Result{Module: out, Warnings: source.LocateWarnings(env.Warnings)}, nil
}

// Regularize returns, as bitcode for an LLVM release, the IR that Translate
// would turn into SPIR-V. Release 0 stands for that of the input.
func Regularize(ctx context.Context, input []byte, llvmVersion int, opts Options) (_ []byte, warnings []*Error, err error) {
	source := diag.Source{Name: opts.Name, Data: input, Text: llvm.IsText(input)}
	defer addSourceLine(ctx, input, &err)
	defer source.Guard(&err)
	m, env := read(ctx, input, &opts)
	_, err = lower.Regularize(ctx, m, env)
	diag.Check(err)
	diag.Check(builtin.Spell(m))
	bitcode, err := llvm.Write(ctx, m, llvm.Output{Release: ir.Release(llvmVersion)})
	return bitcode, source.LocateWarnings(env.Warnings), err
}

// read returns the module, and the settings that the options and its triple give.
func read(ctx context.Context, input []byte, opts *Options) (*ir.Module, *target.Env) {
	env := &target.Env{
		MaxVersion: cmp.Or(opts.MaxVersion, spvbin.Version16), Extensions: opts.Extensions,
		NoLegalize: opts.NoLegalize, Mem2Reg: opts.Mem2Reg, KeepFMulAdd: opts.KeepFMulAdd, NoExtInsts: opts.NoExtInsts,
		PassIntrinsics: opts.AllowIntrinsics, Trace: opts.Trace,
	}
	var m *ir.Module
	diag.Check(env.Stage("read", func() (err error) {
		m, err = llvm.Read(ctx, input)
		return err
	}))
	m.Triple = cmp.Or(opts.Triple, m.Triple)
	diag.Check(env.Configure(m))
	return m, env
}
