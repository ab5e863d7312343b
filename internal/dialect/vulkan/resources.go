package vulkan

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	// SignedName marks a global whose images hold signed integers, whatever its type says.
	SignedName     = "spirv.signed"
	nonUniformName = "spirv.nonuniform"
)

// IsDescriptorArray reports whether v is a global that stands for several resources.
func IsDescriptorArray(v *ir.Value) bool {
	if v.Op != ir.GlobalVar || v.Elem.Kind != ir.ArrayKind {
		return false
	}
	switch v.Type.Space {
	case HandleSpace:
		return IsHandle(v.Elem.Elem)
	case StorageSpace, UniformSpace:
		return v.Elem.Elem.Kind == ir.StructKind
	}
	return false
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

// Indexing is what an index into an array of resources needs if it is not a constant, and if threads differ in it.
type Indexing struct{ Dynamic, NonUniform spvbin.Capability }

// IndexingOf returns what an array of resources needs. Acceleration structures need no more than any shader has.
func IndexingOf(array *ir.Value) Indexing {
	t := array.Elem.Elem
	hasDim := func(dim spvbin.Dim) bool { return HasImage(t) && spvbin.Dim(t.Ints[ImageDim]) == dim }
	switch {
	case array.Type.Space == StorageSpace:
		return Indexing{
			spvbin.CapabilityStorageBufferArrayDynamicIndexing, spvbin.CapabilityStorageBufferArrayNonUniformIndexing,
		}
	case array.Type.Space == UniformSpace:
		return Indexing{
			spvbin.CapabilityUniformBufferArrayDynamicIndexing, spvbin.CapabilityUniformBufferArrayNonUniformIndexing,
		}
	case t.Name == AccelerationStructureType:
		return Indexing{spvbin.CapabilityShader, spvbin.CapabilityShaderNonUniform}
	case hasDim(spvbin.DimSubpassData):
		return Indexing{
			spvbin.CapabilityInputAttachmentArrayDynamicIndexing,
			spvbin.CapabilityInputAttachmentArrayNonUniformIndexing,
		}
	case hasDim(spvbin.DimBuffer) && IsStorageImage(t):
		return Indexing{
			spvbin.CapabilityStorageTexelBufferArrayDynamicIndexing,
			spvbin.CapabilityStorageTexelBufferArrayNonUniformIndexing,
		}
	case hasDim(spvbin.DimBuffer):
		return Indexing{
			spvbin.CapabilityUniformTexelBufferArrayDynamicIndexing,
			spvbin.CapabilityUniformTexelBufferArrayNonUniformIndexing,
		}
	case IsStorageImage(t):
		return Indexing{
			spvbin.CapabilityStorageImageArrayDynamicIndexing, spvbin.CapabilityStorageImageArrayNonUniformIndexing,
		}
	}
	return Indexing{spvbin.CapabilitySampledImageArrayDynamicIndexing,
		spvbin.CapabilitySampledImageArrayNonUniformIndexing}
}
