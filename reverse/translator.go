package reverse

import (
	"context"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

type translator struct {
	m        *ir.Module
	release  ir.Release
	warnings diag.Warnings
}

func newTranslator(_ context.Context, _ *spvbin.Module, opts *Options) *translator {
	return &translator{release: opts.release()}
}

func (t *translator) translate() error {
	return diag.Errorf(0, diag.Internal, "reverse translation is not written yet")
}
