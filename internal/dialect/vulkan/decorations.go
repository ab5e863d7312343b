package vulkan

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// DecorationsName is the attachment that lists decorations: each is its number, and then its operands.
const DecorationsName = "spirv.Decorations"

type decorations = []spvbin.Decoration

// decorationRows gives the variables that may have each decoration, by the traits of their storage class.
var decorationRows = [...]struct {
	on          Traits
	decorations decorations
}{
	{Bound, decorations{
		spvbin.DecorationDescriptorSet, spvbin.DecorationBinding, spvbin.DecorationInputAttachmentIndex,
		spvbin.DecorationNonWritable, spvbin.DecorationNonReadable,
	}},
	{Interface, decorations{
		spvbin.DecorationBuiltIn, spvbin.DecorationLocation, spvbin.DecorationComponent, spvbin.DecorationIndex,
		spvbin.DecorationFlat, spvbin.DecorationNoPerspective, spvbin.DecorationCentroid, spvbin.DecorationSample,
		spvbin.DecorationPatch, spvbin.DecorationInvariant, spvbin.DecorationPerPrimitiveEXT,
		spvbin.DecorationPerVertexKHR, spvbin.DecorationExplicitInterpAMD,
		spvbin.DecorationStream, spvbin.DecorationXfbBuffer, spvbin.DecorationXfbStride, spvbin.DecorationOffset,
		spvbin.DecorationPassthroughNV, spvbin.DecorationViewportRelativeNV, spvbin.DecorationOverrideCoverageNV,
		spvbin.DecorationSecondaryViewportRelativeNV, spvbin.DecorationPerViewNV,
	}},
	{Bound | Interface | LaidOut | Shared, decorations{
		spvbin.DecorationRestrict, spvbin.DecorationAliased, spvbin.DecorationCoherent, spvbin.DecorationVolatile,
	}},
}

// anywhere lists the decorations that any variable may have.
var anywhere = [...]spvbin.Decoration{spvbin.DecorationRelaxedPrecision, spvbin.DecorationUserSemantic}

// idle lists the decorations that say nothing once a variable is IR: reflection for tools,
// promises about addresses, which become numbers, and layouts where nothing sees them.
var idle = [...]spvbin.Decoration{
	spvbin.DecorationUserSemantic, spvbin.DecorationUserTypeGOOGLE, spvbin.DecorationCounterBuffer,
	spvbin.DecorationAliasedPointer, spvbin.DecorationRestrictPointer, spvbin.DecorationLinkageAttributes,
	spvbin.DecorationRowMajor, spvbin.DecorationColMajor, spvbin.DecorationMatrixStride,
	spvbin.DecorationNonUniform, spvbin.DecorationUniform, spvbin.DecorationUniformId, spvbin.DecorationNoContraction,
}

// Suits reports whether a variable in a space, or a member of it, may have a decoration.
func Suits(decoration spvbin.Decoration, space ir.AddrSpace) bool {
	for _, row := range decorationRows {
		if slices.Contains(row.decorations, decoration) {
			return Is(space, row.on)
		}
	}
	return slices.Contains(anywhere[:], decoration)
}

// IsIdle reports whether a variable loses nothing that a run could show without a decoration.
func IsIdle(decoration spvbin.Decoration) bool { return slices.Contains(idle[:], decoration) }

// Decoration returns the first operand, if any, of a decoration of v.
func Decoration(m *ir.Module, v *ir.Value, kind spvbin.Decoration) (operand uint32, ok bool) {
	return Listed(m.AttachedNamed(v, DecorationsName), kind)
}

// Has reports whether v has a decoration.
func Has(m *ir.Module, v *ir.Value, kind spvbin.Decoration) bool {
	_, ok := Decoration(m, v, kind)
	return ok
}

// Listed is [Decoration] for a list of them.
func Listed(list *ir.Metadata, kind spvbin.Decoration) (operand uint32, ok bool) {
	for _, node := range list.Operands() {
		n, isNumber := node.At(0).Uint()
		if isNumber && n == uint64(kind) {
			n, _ = node.At(1).Uint()
			return uint32(n), true
		}
	}
	return 0, false
}

// DecorationNode returns one entry of a list of decorations.
func DecorationNode(m *ir.Module, kind spvbin.Decoration, operands ...uint32) *ir.Metadata {
	ops := []*ir.Metadata{m.MDInt32(int(kind))}
	for _, operand := range operands {
		ops = append(ops, m.MDInt32(int(operand)))
	}
	return m.Tuple(ops...)
}

// Decorate adds a decoration to v, unless v has one of that kind.
func Decorate(m *ir.Module, v *ir.Value, kind spvbin.Decoration, operands ...uint32) {
	if Has(m, v, kind) {
		return
	}
	list := append(slices.Clip(m.AttachedNamed(v, DecorationsName).Operands()), DecorationNode(m, kind, operands...))
	m.Detach(v, m.AttachKind(DecorationsName))
	m.Attach(v, m.AttachKind(DecorationsName), m.Tuple(list...))
}
