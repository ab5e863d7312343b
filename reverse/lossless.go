package reverse

import (
	"cmp"
	"context"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/release"
	"github.com/llspv/llspv/internal/notes"
	"github.com/llspv/llspv/spvbin"
)

// restore returns the IR that a module's lossless notes describe, or nil if it has none that can be used.
func restore(ctx context.Context, spv *spvbin.Module, opts *Options, warnings *diag.Warnings) *ir.Module {
	if !notes.Present(spv) {
		return nil
	}
	if len(opts.SpecValues) > 0 {
		warnings.Add(diag.Errorf(0, diag.Lossy, "the lossless notes are ignored, because specialization changes the code").
			Hint("to get the original IR, leave out --spec-const"))
		return nil
	}
	m, err := notes.Restore(ctx, spv, func(into *ir.Module) (func(spvbin.ID) *ir.Value, error) {
		like := *opts
		like.LLVMVersion, like.OpaquePointers = int(release.Last), true
		if into.Typed {
			like.LLVMVersion, like.OpaquePointers = int(release.First), false
		}
		t := newTranslatorInto(ctx, spv, &like, into)
		t.verbatim = true
		return func(id spvbin.ID) *ir.Value { return t.entry(id).value }, t.translate()
	}, warnings)
	if diag.Check(err); m != nil {
		m.Triple = cmp.Or(opts.Triple, m.Triple)
	}
	return m
}
