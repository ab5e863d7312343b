package emit

import (
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A device may let buffers hold numbers of 8 and 16 bits, and yet not compute with them.
// Then a shader can only load them, store them and convert them.

// smallSet has a bit for each row of smallTypes.
type smallSet uint8

var smallTypes = [...]struct {
	kind       ir.TypeKind
	bits       int
	arithmetic spvbin.Capability
}{
	{ir.IntKind, 8, spvbin.CapabilityInt8},
	{ir.IntKind, 16, spvbin.CapabilityInt16},
	{ir.HalfKind, 16, spvbin.CapabilityFloat16},
}

// smallIn returns the small types that a value of t holds.
func (e *shaderWriter) smallIn(t *ir.Type) (set smallSet) {
	if t.Bits > 0 {
		for i, row := range smallTypes {
			if row.kind == t.Kind && row.bits == t.Bits {
				return 1 << i
			}
		}
		return 0
	}
	set, known := e.small[t]
	if known || t.IsPointer() || vulkan.IsPadding(t) {
		return set
	}
	if t.Elem != nil {
		set = e.smallIn(t.Elem)
	}
	for _, field := range t.Fields {
		set |= e.smallIn(field)
	}
	e.small[t] = set
	return set
}

// needToCompute declares the arithmetic of the small types in t.
func (e *shaderWriter) needToCompute(t *ir.Type) { e.needToHold(t, vulkan.FunctionSpace) }

// needToHold declares what memory in a space needs for the small types in t.
func (e *shaderWriter) needToHold(t *ir.Type, space ir.AddrSpace) {
	set := e.smallIn(t)
	if set == 0 {
		return
	}
	class, _ := vulkan.ClassOf(space)
	for i, row := range smallTypes {
		switch storage := class.Small[row.bits/16]; {
		case set&(1<<i) == 0:
		case storage != 0:
			e.NeedCapability(storage)
		default:
			e.NeedCapability(row.arithmetic)
		}
	}
}

// needSmallTypes declares what an instruction needs for its operands and its result.
func (e *shaderWriter) needSmallTypes(in *ir.Value) {
	moves := false
	switch in.Op {
	case ir.Load:
		moves = true
		e.needToHold(in.Type, in.Args[0].Type.Space)
	case ir.Store:
		moves = true
		e.needToHold(in.Args[0].Type, in.Args[1].Type.Space)
	case ir.Trunc, ir.ZExt, ir.SExt, ir.FPTrunc, ir.FPExt:
		moves = true
	case ir.Alloca:
		e.needToCompute(in.Elem)
	default:
		e.needToCompute(in.Type)
	}
	for _, arg := range in.Args {
		if !moves || arg.IsConstant() {
			e.needToCompute(arg.Type)
		}
	}
}

// settleSmallTypes declares the arithmetic of a type that nothing else lets the module have.
func (e *shaderWriter) settleSmallTypes() {
	for i, row := range smallTypes {
		if e.declared&(1<<i) != 0 && !e.HasAny(vulkan.StorageOf(row.bits)) {
			e.NeedCapability(row.arithmetic)
		}
	}
}
