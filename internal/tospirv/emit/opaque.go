package emit

import (
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// opaqueType writes an image, sampler, pipe or other type that the grammar
// describes. Its operands that are ids take the types first, and then integers as constants.
func (e *valueWriter) opaqueType(t builtin.Opaque) word {
	e.needMatrix(t)
	e.checkImage(t)
	info := t.Opcode.Info()
	var operands []word
	types, ints := t.Types, t.Ints
	for _, operand := range info.Operands[1:] {
		isID := operand.Kind.Category() == spvbin.CategoryID
		switch {
		case isID && len(types) > 0:
			operands, types = append(operands, e.typeID(types[0])), types[1:]
		case len(ints) == 0:
			if operand.Count == spvbin.One {
				e.refuse("give the type all its parameters", "the type for %s has too few parameters", t.Opcode)
			}
		case isID:
			operands, ints = append(operands, e.id(e.m.Int32(int(ints[0])))), ints[1:]
		default:
			if operand.Kind.Category() == spvbin.CategoryValueEnum {
				e.NeedEnum(operand.Kind, ints[0])
			}
			operands, ints = append(operands, ints[0]), ints[1:]
		}
	}
	if len(types)+len(ints) > 0 {
		e.refuse("remove the extra parameters", "the type for %s has too many parameters", t.Opcode)
	}
	if t.Opcode == spvbin.OpTypeImage && e.env.API == target.OpenCL {
		e.needKernelImage(operands)
	}
	return e.internType(t.Opcode, operands...)
}

func (e *valueWriter) checkImage(t builtin.Opaque) {
	if t.Opcode != spvbin.OpTypeImage {
		return
	}
	const hint = "use the values that the SPIR-V specification gives OpTypeImage"
	sampled := t.Types[0]
	if !sampled.IsVoid() && !sampled.IsFloat() && (!sampled.IsInteger() || sampled.IsInt(1)) {
		e.refuse(hint, "an image cannot have the sampled type %s", sampled)
	}
	for i, operand := range [...]struct {
		name string
		most uint32
	}{{"Depth", 2}, {"Arrayed", 1}, {"MS", 1}, {"Sampled", 2}} {
		value := t.Ints[1+i]
		if value > operand.most {
			e.refuse(hint, "an image cannot have %d as its %s operand", value, operand.name)
		}
	}
}

func (e *valueWriter) needKernelImage(operands []word) {
	const access = 7 // after the sampled type, Dim, Depth, Arrayed, MS, Sampled and Image Format
	e.NeedCapability(spvbin.CapabilityImageBasic)
	if len(operands) > access && spvbin.AccessQualifier(operands[access]) == spvbin.AccessQualifierReadWrite {
		e.NeedCapability(spvbin.CapabilityImageReadWrite)
	}
}

// opaqueOp returns the opcode of a type that SPIR-V holds as a handle, or OpNop for any other type.
func (e *valueWriter) opaqueOp(t *ir.Type) spvbin.Op {
	if t.Kind != ir.TargetKind && (t.Kind != ir.PointerKind || !t.Elem.Opaque) {
		return spvbin.OpNop
	}
	opaque, _ := builtin.OpaqueOf(e.m, t)
	return opaque.Opcode
}
