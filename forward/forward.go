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
			builtin.HintLinked(m)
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

// RegularizeOptions are those of a translation, and the form of the IR that Regularize writes.
type RegularizeOptions struct {
	Options

	// LLVMVersion is the release of LLVM to write for, 14 to 23; 0 means that of the input.
	LLVMVersion int
	// Text selects textual IR in place of bitcode.
	Text bool
}

// Regularized is IR of which all has a direct form in SPIR-V.
type Regularized struct {
	IR       []byte // text or bitcode
	Warnings []*Error
}

// Regularize returns the IR that Translate would turn into SPIR-V, and fails as Translate does.
func Regularize(ctx context.Context, input []byte, opts RegularizeOptions) (_ *Regularized, err error) {
	source := diag.Source{Name: opts.Name, Data: input, Text: llvm.IsText(input)}
	defer addSourceLine(ctx, input, &err)
	defer source.Guard(&err)
	m, env := read(ctx, input, &opts.Options)
	diag.Check(lower.Regularize(ctx, m, env))
	diag.Check(builtin.Spell(m))
	written, err := llvm.Write(ctx, m, llvm.Output{Release: ir.Release(opts.LLVMVersion), Text: opts.Text})
	diag.Check(err)
	return &Regularized{IR: written, Warnings: source.LocateWarnings(env.Warnings)}, nil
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
