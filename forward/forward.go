// Package forward translates LLVM IR, as text or bitcode of any release, to SPIR-V.
//
// Its functions keep no state, and are safe to call from many goroutines.
package forward

import (
	"context"
	"errors"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/debuginfo"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/tospirv"
	"github.com/llspv/llspv/spvbin"
)

// Error is an error or a warning. Packages forward, reverse, roundtrip and spvbin share it, and
// [diagnostic.Error] declares it. Its fields are:
//
//	Kind, Code                  the sort of problem, and which one it is
//	Warning                     whether there is a result all the same
//	File, Line, Column, Offset  the place in the input
//	Function                    the function that holds the place
//	Cause, Hint                 what is wrong, and the way out
//	Facts                       parts of the cause, as data
type Error = diagnostic.Error

// MaxInputBytes returns the size of the largest input that any function of llspv takes.
func MaxInputBytes() int64 { return limit.InputBytes }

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
	env := opts.env()
	module := tospirv.Translate(ctx, input, env)
	return &Result{Module: module, Warnings: source.LocateWarnings(env.Warnings)}, nil
}

// addSourceLine, when deferred, adds the source line to an error. Passes have
// changed the module by then, so it reads the input again.
func addSourceLine(ctx context.Context, input []byte, err *error) {
	located, ok := errors.AsType[*Error](*err)
	if !ok || located.Offset < 0 || located.Kind == diag.Invalid || located.Kind == diag.Internal {
		return
	}
	m, readErr := irfile.Read(ctx, input)
	if readErr == nil {
		located.Cause += debuginfo.RemarkOnIR(m, diag.At(located.Offset))
	}
}
