package tollvm

import (
	"cmp"
	"context"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/lossless"
	"github.com/llspv/llspv/spvbin"
)

// restore returns the IR that a module's lossless notes describe, or nil if it has none that can be used.
func restore(ctx context.Context, spv *spvbin.Module, opts *Config, warnings *diag.Warnings) *ir.Module {
	if !lossless.Present(spv) {
		return nil
	}
	if len(opts.SpecValues) > 0 || opts.SpecDefaults {
		const cause = "the lossless notes are ignored, because specialization changes the code"
		warnings.Add(diag.New(0, diagnostic.StaleNotes, cause).
			Hint("to get the original IR, leave out --spec-const"))
		return nil
	}
	m, err := lossless.Restore(ctx, spv, func(into *ir.Module) (func(spvbin.ID) *ir.Value, error) {
		like := *opts
		like.HandlePointers = false
		like.Release, like.OpaquePointers = release.Last, true
		if into.Typed {
			like.Release, like.OpaquePointers = release.First, false
		}
		t := newTranslatorInto(ctx, spv, &like, into)
		t.verbatim = true
		return func(id spvbin.ID) *ir.Value { return t.entry(id).value }, t.translate()
	}, warnings)
	diag.Check(err)
	if m != nil {
		m.Triple = cmp.Or(opts.Triple, m.Triple)
	}
	return m
}
