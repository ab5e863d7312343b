// Package limit states the limits on input, which docs/reference/limits.md lists. Each is
// far above real use, and keeps a small hostile file from costing much.
package limit

import "github.com/llspv/llspv/internal/base/diag"

const (
	// InputBytes is the size of the largest input.
	InputBytes = 1 << 30
	// Nesting is how deep types, constants and inline metadata may nest.
	Nesting = 10_000
	// IDBound is the largest id bound of a SPIR-V module.
	IDBound = 1 << 26
	// Expansion is how many members or instructions one short construct, such as
	// a zero array or a long vector, may turn into.
	Expansion = 1 << 22
	// IntBits is the width of the widest integer that is translated.
	IntBits = 1 << 16
)

// Exceeded returns the refusal of an input in which what is got, past the limit most.
func Exceeded(pos diag.Pos, what string, got, most uint64) *diag.Error {
	return diag.Errorf(pos, diag.TooLarge, "%s is %d, past the limit of %d", what, got, most).
		Hint("split or simplify the module; docs/reference/limits.md lists the limits")
}
