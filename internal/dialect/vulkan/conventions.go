// Package vulkan holds the conventions by which LLVM IR describes a shader. It serves both directions.
package vulkan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The address spaces of a shader, beside ir.LocalSpace and ir.InputSpace.
const (
	FunctionSpace     ir.AddrSpace = 0
	HandleSpace       ir.AddrSpace = 2
	PrivateSpace      ir.AddrSpace = 10
	StorageSpace      ir.AddrSpace = 11
	UniformSpace      ir.AddrSpace = 12
	PushConstantSpace ir.AddrSpace = 13
)

// The names that IR uses.
const (
	StructuredGEP ir.Intrinsic = "llvm.structured.gep"

	StageAttribute   = "hlsl.shader"
	ThreadsAttribute = "hlsl.numthreads"
	DecorationsName  = "spirv.Decorations"
	// SignedName marks a global whose images hold signed integers, whatever its type says.
	SignedName     = "spirv.signed"
	nonUniformName = "spirv.nonuniform"

	// BoundedIndicesName is named metadata that promises that each index of a getelementptr stays in its array.
	BoundedIndicesName = "spirv.bounded.indices"
)

var classes = [...]struct {
	space ir.AddrSpace
	class spvbin.StorageClass
}{
	{FunctionSpace, spvbin.StorageClassFunction},
	{HandleSpace, spvbin.StorageClassUniformConstant},
	{ir.LocalSpace, spvbin.StorageClassWorkgroup},
	{ir.InputSpace, spvbin.StorageClassInput},
	{PrivateSpace, spvbin.StorageClassPrivate},
	{StorageSpace, spvbin.StorageClassStorageBuffer},
	{UniformSpace, spvbin.StorageClassUniform},
	{PushConstantSpace, spvbin.StorageClassPushConstant},
}

// ClassOf returns the storage class of an address space.
func ClassOf(space ir.AddrSpace) (spvbin.StorageClass, bool) {
	for _, row := range classes {
		if row.space == space {
			return row.class, true
		}
	}
	return 0, false
}

// SpaceOf returns the address space of a storage class.
func SpaceOf(class spvbin.StorageClass) (ir.AddrSpace, bool) {
	for _, row := range classes {
		if row.class == class {
			return row.space, true
		}
	}
	return 0, false
}

// IsLaidOut reports whether the host sees memory of this space, so that offsets are explicit.
func IsLaidOut(space ir.AddrSpace) bool { return space >= StorageSpace && space <= PushConstantSpace }

func IsReadOnly(space ir.AddrSpace) bool {
	return space == UniformSpace || space == PushConstantSpace || space == ir.InputSpace
}

// IsDescriptorArray reports whether v is a global that stands for several resources.
func IsDescriptorArray(v *ir.Value) bool {
	if v.Op != ir.GlobalVar || v.Elem.Kind != ir.ArrayKind {
		return false
	}
	space := v.Type.Space
	return space == HandleSpace && IsHandle(v.Elem.Elem) || (space == StorageSpace || space == UniformSpace) && v.Elem.Elem.Kind == ir.StructKind
}

// IsNonUniform reports whether v is an array of resources that threads may index differently.
func IsNonUniform(m *ir.Module, v *ir.Value) bool {
	return v.Op == ir.GlobalVar && m.AttachedNamed(v, nonUniformName) != nil
}

// MarkNonUniform makes [IsNonUniform] true of an array of resources.
func MarkNonUniform(m *ir.Module, array *ir.Value) {
	if !IsNonUniform(m, array) {
		m.Attach(array, m.AttachKind(nonUniformName), m.Tuple())
	}
}

// IsEntry reports whether f is an entry point.
func IsEntry(f *ir.Func) bool {
	_, staged := f.Attrs.OfFunc().Lookup(StageAttribute)
	return (staged || f.CallConv == ir.SPIRKernel) && !f.IsDeclaration()
}

// GroupSize returns the work-group size of an entry point, and fails by diag.Bail if it has none.
func GroupSize(f *ir.Func) (size [3]uint32) {
	text, _ := f.Attrs.OfFunc().Lookup(ThreadsAttribute)
	parts := strings.Split(text, ",")
	for i := range size {
		n, _ := f.Module.AttachedNamed(&f.Value, "reqd_work_group_size").At(i).Uint()
		if len(parts) == len(size) {
			n, _ = strconv.ParseUint(strings.TrimSpace(parts[i]), 10, 64)
		}
		if size[i] = uint32(n); n == 0 || n>>32 != 0 {
			diag.Bail(diag.Errorf(f.Pos, diag.Invalid, "the entry point has no valid work-group size").In(f.Name).
				Hint("give it [numthreads(x, y, z)], which is the attribute %q=\"x,y,z\"", ThreadsAttribute))
		}
	}
	return size
}

// Decoration returns the first operand, if any, of a decoration of v.
func Decoration(m *ir.Module, v *ir.Value, kind spvbin.Decoration) (operand uint32, ok bool) {
	for _, node := range m.AttachedNamed(v, DecorationsName).Operands() {
		if n, isNumber := node.At(0).Uint(); isNumber && n == uint64(kind) {
			n, _ = node.At(1).Uint()
			return uint32(n), true
		}
	}
	return 0, false
}

// Decorate adds a decoration to v.
func Decorate(m *ir.Module, v *ir.Value, kind spvbin.Decoration, operands ...uint32) {
	ops := []*ir.Metadata{m.MDInt32(int(kind))}
	for _, operand := range operands {
		ops = append(ops, m.MDInt32(int(operand)))
	}
	list := append(slices.Clip(m.AttachedNamed(v, DecorationsName).Operands()), m.Tuple(ops...))
	m.Detach(v, m.AttachKind(DecorationsName))
	m.Attach(v, m.AttachKind(DecorationsName), m.Tuple(list...))
}

// Chain adds an llvm.structured.gep into what base points to, which is an elem.
func Chain(b *ir.Builder, elem *ir.Type, base *ir.Value, indices ...*ir.Value) *ir.Value {
	plain := base.Type.Plain()
	callee := b.DeclareIntrinsic(StructuredGEP, b.FuncType(plain, []*ir.Type{plain}, true), plain)
	call := b.Call(callee, append([]*ir.Value{base}, indices...)...)
	call.Attrs = &ir.AttrList{Params: []ir.AttrSet{{{Kind: ir.AttrElementType, Type: elem}}}}
	call.Type = b.PointerTo(elem.Indexed(indices), plain.Space)
	return call
}

// ChainType returns the type that an llvm.structured.gep indexes, or nil if v is none or its indices do not fit.
func ChainType(v *ir.Value) *ir.Type {
	if v.Intrinsic() != StructuredGEP || len(v.CallArgs()) == 0 || !v.Args[1].Type.IsPointer() || !v.Type.IsPointer() {
		return nil
	}
	indices := v.CallArgs()[1:]
	stated := v.Attrs.OfParam(0).Get(ir.AttrElementType)
	if stated == nil || stated.Type.Indexed(indices) == nil || slices.ContainsFunc(indices, func(i *ir.Value) bool { return !i.Type.IsInteger() }) {
		return nil
	}
	return stated.Type
}
