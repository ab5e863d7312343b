package text

import (
	"context"
	"errors"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Print writes a module that has been converted for target.
func Print(context.Context, *ir.Module, ir.Release) ([]byte, error) {
	return nil, errors.New("writing LLVM IR as text is not written yet")
}
