package vulkan

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The names of a shader's target types.
const (
	SignedImageType  = "spirv.SignedImage"
	SampledImageType = "spirv.SampledImage"
	SamplerType      = "spirv.Sampler"

	AccelerationStructureType = "spirv.AccelerationStructureKHR"

	BufferType  = "spirv.VulkanBuffer"
	LayoutType  = "spirv.Layout"
	paddingType = "spirv.Padding"
	imageType   = "spirv.Image"
)

// LargestSize bounds sizes and offsets, which SPIR-V holds in 32 bits.
const LargestSize = 1<<32 - 1

// IsPadding reports whether t only takes up room: target("spirv.Padding", n) or,
// for the releases that lack that, a struct named spirv.Padding.N.
func IsPadding(t *ir.Type) bool {
	return t.Kind == ir.TargetKind && t.Name == paddingType ||
		t.Identified && strings.HasPrefix(t.Name, paddingType+".")
}

// Padding returns padding that every release can hold.
func Padding(m *ir.Module, bytes uint64) *ir.Type {
	name := paddingType + "." + strconv.FormatUint(bytes, 10)
	t := m.LookupStruct(name)
	if t == nil || t.Opaque || m.Layout().Size(t) != bytes {
		t = m.NewStruct(name)
		t.SetBody(false, []*ir.Type{m.Array(m.I8, bytes)})
	}
	return t
}

// IsVacant reports whether t holds no data, so that a laid-out struct has no member for it.
func IsVacant(t *ir.Type) bool {
	return !Holds(t, func(part *ir.Type) bool { return !part.IsAggregate() })
}

// HoldsType reports whether t is or holds a want.
func HoldsType(t, want *ir.Type) bool {
	return Holds(t, func(part *ir.Type) bool { return part == want })
}

// Holds reports whether test selects t or a part of it, padding aside.
func Holds(t *ir.Type, test func(*ir.Type) bool) bool {
	var barren map[*ir.Type]bool
	return hasPart(t, test, &barren)
}

// hasPart notes the structs that have none, since many may share one.
func hasPart(t *ir.Type, test func(*ir.Type) bool, barren *map[*ir.Type]bool) bool {
	switch {
	case IsPadding(t) || (*barren)[t]:
		return false
	case test(t):
		return true
	case t.Kind != ir.StructKind:
		return (t.Kind == ir.ArrayKind || t.IsVector()) && hasPart(t.Elem, test, barren)
	}
	for _, field := range t.Fields {
		if hasPart(field, test, barren) {
			return true
		}
	}
	if *barren == nil {
		*barren = map[*ir.Type]bool{}
	}
	(*barren)[t] = true
	return false
}

// Member is a member of a struct with explicit offsets.
type Member struct {
	Type   *ir.Type
	Offset uint64
}

// PaddedFields returns the fields of a packed struct of at least this size that has
// the members, which ascend, at their offsets. It fails if two overlap.
func PaddedFields(m *ir.Module, members []Member, size uint64) (fields []*ir.Type, ok bool) {
	var end uint64
	for _, member := range members {
		if member.Offset < end {
			return nil, false
		}
		if member.Offset > end {
			fields = append(fields, Padding(m, member.Offset-end))
		}
		fields, end = append(fields, member.Type), member.Offset+min(m.Layout().Size(member.Type), LargestSize)
	}
	if size > end {
		fields = append(fields, Padding(m, size-end))
	}
	return fields, true
}

// IsHandle reports whether t stands for a resource.
func IsHandle(t *ir.Type) bool {
	return t.Kind == ir.TargetKind && !IsPadding(t) && t.Name != LayoutType && !IsSizeless(t)
}

// HasImage reports whether t is an image, by itself or with a sampler, that has all of OpTypeImage's operands.
func HasImage(t *ir.Type) bool {
	return t.Kind == ir.TargetKind &&
		(t.Name == imageType || t.Name == SignedImageType || t.Name == SampledImageType) &&
		len(t.Fields) == 1 && len(t.Ints) > ImageFormat
}

// IsImage reports whether t is an image with no sampler.
func IsImage(t *ir.Type) bool { return HasImage(t) && t.Name != SampledImageType }

// IsStorageImage reports whether t is an image that is used without a sampler.
func IsStorageImage(t *ir.Type) bool { return HasImage(t) && t.Ints[ImageSampled] == 2 }

// The places of OpTypeImage's operands among a type's integers.
const (
	ImageDim = iota
	ImageDepth
	ImageArrayed
	ImageMultisampled
	ImageSampled
	ImageFormat
)

// IsReference reports whether t is a pointer or a handle, which memory cannot hold.
func IsReference(t *ir.Type) bool { return t.Scalar().IsPointer() && !IsAddress(t) || IsHandle(t) }

// IsEndless reports whether t ends in an array whose length the host chooses.
func IsEndless(t *ir.Type) bool {
	for t.Kind == ir.StructKind && len(t.Fields) > 0 {
		t = t.Fields[len(t.Fields)-1]
	}
	return t.Kind == ir.ArrayKind && t.Len == 0
}

// Dimensions returns how many numbers give the size of an image.
func Dimensions(image *ir.Type) int {
	layers := int(image.Ints[ImageArrayed] & 1)
	switch spvbin.Dim(image.Ints[ImageDim]) {
	case spvbin.Dim1D, spvbin.DimBuffer:
		return 1 + layers
	case spvbin.Dim3D:
		return 3 + layers
	default:
		return 2 + layers
	}
}
