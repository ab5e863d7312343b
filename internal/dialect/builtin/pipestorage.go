package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// PipeStorageRecord names the struct of a packet's size, its alignment and the capacity. The address of a variable
// that holds one stands for OpConstantPipeStorage. It also names the attachment in which [Lower] keeps the numbers.
const PipeStorageRecord = "spirv.ConstantPipeStorage"

// PipeStorageOf returns the operands of the OpConstantPipeStorage that a constant stands for after [Lower], or nil.
func PipeStorageOf(m *ir.Module, c *ir.Value) *ir.Metadata {
	if c.Op != ir.GlobalVar || !c.Elem.Opaque {
		return nil
	}
	return m.AttachedNamed(c, PipeStorageRecord)
}

// lowerPipeStorage makes each such variable one of the opaque type, so that its address is a handle.
func lowerPipeStorage(m *ir.Module) {
	record := m.LookupStruct(PipeStorageRecord)
	if record == nil || !slices.Equal(record.Fields, []*ir.Type{m.I32, m.I32, m.I32}) {
		return
	}
	handle := Opaque{Opcode: spvbin.OpTypePipeStorage}.Pointer(m, true)
	for _, g := range m.Vars {
		if g.Elem != record || g.Init == nil || g.Type.Space != handle.Space {
			continue
		}
		numbers := make([]*ir.Metadata, len(record.Fields))
		for i := range numbers {
			numbers[i] = m.MDValue(m.Member(g.Init, uint64(i)))
		}
		m.Attach(&g.Value, m.AttachKind(PipeStorageRecord), m.Tuple(numbers...))
		g.Elem, g.Type, g.Init = handle.Elem, handle, nil
		g.Linkage, g.Comdat = ir.External, nil
	}
	seen := map[*ir.Value]bool{}
	for _, g := range m.Vars {
		hintPipeStorageFields(m, g.Init, seen)
	}
}

// hintPipeStorageFields gives the handle's type to each field that an initializer fills with a pipe storage.
func hintPipeStorageFields(m *ir.Module, c *ir.Value, seen map[*ir.Value]bool) {
	if c == nil || c.Op != ir.ConstAggregate || seen[c] {
		return
	}
	seen[c] = true
	for i, member := range c.Args {
		hintPipeStorageFields(m, member, seen)
		storage := member.StripCasts()
		if c.Type.Identified && PipeStorageOf(m, storage) != nil && member.Type.Space == storage.Type.Space {
			fields := slices.Clone(c.Type.Fields)
			fields[i] = storage.Type
			c.Type.SetBody(c.Type.Packed, fields)
		}
	}
}
