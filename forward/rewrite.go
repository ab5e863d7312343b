package forward

import (
	"context"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv"
)

// RegularizeOptions are those of a translation, and the form of the IR that [Regularize] and [RunPasses] write.
type RegularizeOptions struct {
	Options

	// LLVMVersion is the release of LLVM to write for, 14 to 23; 0 means that of the input.
	LLVMVersion int
	// Text selects textual IR in place of bitcode.
	Text bool
	// StopAfter, unless empty, names the last pass that Regularize runs.
	StopAfter string
}

// Regularized is IR that passes have rewritten.
type Regularized struct {
	IR       []byte // text or bitcode
	Warnings []*Error
}

// Regularize returns the IR that Translate would turn into SPIR-V, and fails as Translate does.
func Regularize(ctx context.Context, input []byte, opts RegularizeOptions) (*Regularized, error) {
	return opts.rewrite(ctx, input, func(env *target.Env) *ir.Module {
		return tospirv.Legalize(ctx, input, env, opts.StopAfter)
	})
}

// RunPasses runs the passes that are named, in that order, on IR for any target. With
// none, it only converts between text, bitcode and releases. It fails as Translate does.
func RunPasses(ctx context.Context, input []byte, passes []string, opts RegularizeOptions) (*Regularized, error) {
	return opts.rewrite(ctx, input, func(env *target.Env) *ir.Module {
		return tospirv.RunPasses(ctx, input, env, passes)
	})
}

// Pass describes one rewrite of the IR.
type Pass struct {
	Name    string
	Summary string // one line
}

// Passes lists those that [RunPasses] knows.
func Passes() []Pass {
	var list []Pass
	for _, p := range tospirv.Passes() {
		name, summary := p.Describe()
		list = append(list, Pass{name, summary})
	}
	return list
}

func (o *RegularizeOptions) rewrite(ctx context.Context, input []byte,
	run func(*target.Env) *ir.Module) (_ *Regularized, err error) {
	source := diag.Source{Name: o.Name, Data: input, Text: irfile.IsText(input)}
	defer addSourceLine(ctx, input, &err)
	defer source.Guard(&err)
	env := o.env()
	m := run(env)
	result := &Regularized{Warnings: source.LocateWarnings(env.Warnings)}
	diag.Check(env.Stage("write", func() (err error) {
		result.IR, err = irfile.Write(ctx, m, irfile.Output{Release: ir.Release(o.LLVMVersion), Text: o.Text})
		return err
	}))
	return result, nil
}
