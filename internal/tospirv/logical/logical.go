// Package logical rewrites an LLVM module until it obeys Vulkan's logical
// addressing.
//
// The passes are methods of [Legalizer], and passes.go names them.
//
// After them, each resource is a global with its set and binding in
// !spirv.Decorations. Each pointer is a variable, a parameter, a chain
// from one, or a buffer's address that was just a number, and has its pointee as
// a hint. Each load and store has exactly that type. No pointer or handle is stored,
// selected, merged by a phi or passed to a call. docs/reference/vulkan.md says what is refused.
package logical

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/pass"
	"github.com/llspv/llspv/spvbin"
)

// Legalizer runs the passes over one module. They fail by diag.Bail.
type Legalizer struct {
	*pass.Driver

	holds    map[*ir.Type]bool // see holdsReference
	grains   map[*ir.Type]int64
	tails    map[*ir.Type]tail // see flatBlock
	builtIns map[spvbin.BuiltIn]*ir.Global
	bounded  bool // see hasBoundedIndices
	device   vulkan.Device
	memory   vulkan.Memory
	reshaped map[*ir.Value]bool // the buffers whose types Vulkan's layout rules have changed
}

// NewLegalizer returns a Legalizer for the driver's module.
func NewLegalizer(d *pass.Driver) *Legalizer {
	return &Legalizer{
		Driver: d, holds: map[*ir.Type]bool{}, grains: map[*ir.Type]int64{}, tails: map[*ir.Type]tail{},
		bounded: hasBoundedIndices(d.Module), device: vulkan.DeviceOf(d.Module), memory: vulkan.MemoryOf(d.Module),
		reshaped: map[*ir.Value]bool{},
	}
}

// expand is [pass.Driver.Expand] with this package's builder.
func (l *Legalizer) expand(f *ir.Func, rewrite func(builder, *ir.Value) *ir.Value) {
	l.Expand(f, func(b *ir.Builder, in *ir.Value) *ir.Value { return rewrite(builder{b, l}, in) })
}

// opOf returns the SPIR-V instruction that v calls, or OpNop.
func opOf(v *ir.Value) spvbin.Op {
	op, _ := spvop.Resolve(v.Callee())
	return op.Opcode
}
