// Package llvm reads and writes LLVM IR of any release, as text or as bitcode.
package llvm

import (
	"context"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Output says what Write makes.
type Output struct {
	Release ir.Release
	Text    bool
}

// IsText reports whether data is not a binary format.
func IsText(data []byte) bool { return len(data) < 2 || string(data[:2]) != "BC" }

// Read reads a module.
func Read(context.Context, []byte) (*ir.Module, error) {
	return nil, diag.Errorf(0, diag.Internal, "reading is not written yet")
}

// Write writes a module.
func Write(context.Context, *ir.Module, Output) ([]byte, error) {
	return nil, diag.Errorf(0, diag.Internal, "writing is not written yet")
}
