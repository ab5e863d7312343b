package bitcode

import (
	"context"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Write returns m as the bitcode of the target release.
func Write(ctx context.Context, m *ir.Module, target ir.Release) ([]byte, error) {
	return nil, diag.Errorf(0, diag.Unsupported, "the bitcode writer is not written yet").Hint("use -S")
}
