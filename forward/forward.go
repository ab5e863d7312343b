// Package forward translates LLVM IR, as text or bitcode of any release, to SPIR-V.
//
// Its functions keep no state, and are safe to call from many goroutines.
package forward

import (
	"cmp"
	"context"
	"errors"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/debuginfo"
	"github.com/llspv/llspv/internal/dialect/pointee"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/emit"
	"github.com/llspv/llspv/internal/tospirv/legalize"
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
	source := diag.Source{Name: opts.Name, Data: input, Text: irfile.IsText(input)}
	defer addSourceLine(ctx, input, &err)
	defer source.Guard(&err)
	m, env := read(ctx, input, &opts)
	trace := emit.StartTrace(ctx, input, m, env)
	var out *spvbin.Module
	diag.Check(trace.Follow(&env.Warnings, func() {
		diag.Check(legalize.Run(ctx, m, env))
		if !env.Shader {
			wasTyped := m.Typed
			builtin.HintLinked(m)
			diag.Check(env.Stage("infer pointees", func() error { return pointee.Apply(m) }))
			if !wasTyped {
				diag.Check(legalize.HandleSelects(ctx, m, env))
			}
		}
		out = emit.Module(ctx, m, env, trace)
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
	source := diag.Source{Name: opts.Name, Data: input, Text: irfile.IsText(input)}
	defer addSourceLine(ctx, input, &err)
	defer source.Guard(&err)
	m, env := read(ctx, input, &opts.Options)
	diag.Check(legalize.Regularize(ctx, m, env))
	diag.Check(builtin.Spell(m))
	written, err := irfile.Write(ctx, m, irfile.Output{Release: ir.Release(opts.LLVMVersion), Text: opts.Text})
	diag.Check(err)
	return &Regularized{IR: written, Warnings: source.LocateWarnings(env.Warnings)}, nil
}

// read returns the module, and the settings that the options and its triple give.
func read(ctx context.Context, input []byte, opts *Options) (*ir.Module, *target.Env) {
	env := opts.env()
	var m *ir.Module
	diag.Check(env.Stage("read", func() (err error) {
		m, err = irfile.Read(ctx, input)
		return err
	}))
	m.Triple = cmp.Or(opts.Triple, m.Triple)
	diag.Check(env.Configure(m))
	return m, env
}

// addSourceLine, when deferred, adds the source line to an error. Passes have
// changed the module by then, so it reads the input again.
func addSourceLine(ctx context.Context, input []byte, err *error) {
	located, ok := errors.AsType[*Error](*err)
	if !ok || located.Offset < 0 || located.Kind == diag.Invalid || located.Kind == diag.Internal {
		return
	}
	if m, err := irfile.Read(ctx, input); err == nil {
		located.Cause += debuginfo.RemarkOnIR(m, diag.At(located.Offset))
	}
}
