// Package pointee chooses a pointee type for every pointer.
package pointee

import (
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Apply makes m exactly typed.
func Apply(m *ir.Module) error {
	if m.Typed {
		return nil
	}
	return diag.Errorf(0, diag.Internal, "pointee inference is not written yet")
}
