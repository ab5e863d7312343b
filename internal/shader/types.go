package shader

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// The names of a shader's target types.
const (
	SignedImageType  = "spirv.SignedImage"
	SampledImageType = "spirv.SampledImage"
	SamplerType      = "spirv.Sampler"

	bufferType  = "spirv.VulkanBuffer"
	layoutType  = "spirv.Layout"
	paddingType = "spirv.Padding"
	imageType   = "spirv.Image"
)

// largest bounds sizes and offsets, which SPIR-V holds in 32 bits.
const largest = 1<<32 - 1

// IsPadding reports whether t only takes up room: target("spirv.Padding", n) or,
// for the releases that lack that, a struct named spirv.Padding.N.
func IsPadding(t *ir.Type) bool {
	return t.Kind == ir.TargetKind && t.Name == paddingType || t.Identified && strings.HasPrefix(t.Name, paddingType+".")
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
	var barren map[*ir.Type]bool
	return !hasPart(t, func(part *ir.Type) bool { return !part.IsAggregate() }, &barren)
}

// holdsType reports whether t is or holds a want.
func holdsType(t, want *ir.Type) bool {
	var barren map[*ir.Type]bool
	return hasPart(t, func(part *ir.Type) bool { return part == want }, &barren)
}

// hasPart reports whether test selects t or a part of it, padding aside. It notes the structs that have none, since many may share one.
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
		fields, end = append(fields, member.Type), member.Offset+min(m.Layout().Size(member.Type), largest)
	}
	if size > end {
		fields = append(fields, Padding(m, size-end))
	}
	return fields, true
}

// isHandle reports whether t stands for a resource.
func isHandle(t *ir.Type) bool {
	return t.Kind == ir.TargetKind && !IsPadding(t) && t.Name != layoutType
}

// HasImage reports whether t is an image, by itself or with a sampler, that has all of OpTypeImage's operands.
func HasImage(t *ir.Type) bool {
	return t.Kind == ir.TargetKind && (t.Name == imageType || t.Name == SignedImageType || t.Name == SampledImageType) &&
		len(t.Fields) == 1 && len(t.Ints) > ImageFormat
}

func isImage(t *ir.Type) bool { return HasImage(t) && t.Name != SampledImageType }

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

// isReference reports whether t is a pointer or a handle, which memory cannot hold.
func isReference(t *ir.Type) bool { return t.Scalar().IsPointer() || isHandle(t) }

// holdsReference reports whether t is or holds a pointer or a handle.
func (l *Legalizer) holdsReference(t *ir.Type) bool {
	if !t.IsAggregate() {
		return isReference(t)
	}
	holds, known := l.holds[t]
	if !known {
		holds = t.Kind == ir.ArrayKind && l.holdsReference(t.Elem)
		for _, field := range t.Fields {
			holds = holds || l.holdsReference(field)
		}
		l.holds[t] = holds
	}
	return holds
}

func (l *Legalizer) checked(bytes uint64, t *ir.Type) int64 {
	if bytes > largest {
		l.Refuse("make it smaller", "%s is larger than a shader can address", t)
	}
	return int64(bytes)
}

func (l *Legalizer) size(t *ir.Type) int64 { return l.checked(l.Layout().Size(t), t) }

func (l *Legalizer) storeSize(t *ir.Type) int64 { return l.checked(l.Layout().StoreSize(t), t) }

func (l *Legalizer) offsetOf(t *ir.Type, i int) int64 {
	return l.checked(l.Layout().Offset(t, uint64(i)), t)
}

// isEndless reports whether t ends in an array whose length the host chooses.
func isEndless(t *ir.Type) bool {
	for t.Kind == ir.StructKind && len(t.Fields) > 0 {
		t = t.Fields[len(t.Fields)-1]
	}
	return t.Kind == ir.ArrayKind && t.Len == 0
}

// extent returns how many bytes from the start of a t hold its data.
func (l *Legalizer) extent(t *ir.Type) int64 {
	if isEndless(t) {
		return unbounded
	}
	return l.storeSize(t)
}

// grain returns the largest power of two that divides the size and the offset of each number in t.
func (l *Legalizer) grain(t *ir.Type) int64 {
	grain, known := l.grains[t]
	switch {
	case known:
		return grain
	case IsVacant(t):
		grain = 8
	case t.Kind == ir.StructKind:
		grain = 8
		for i, field := range t.Fields {
			if !IsVacant(field) {
				grain = gcd(gcd(grain, l.grain(field)), l.offsetOf(t, i))
			}
		}
	case t.Elem != nil && !t.IsPointer():
		grain = gcd(l.grain(t.Elem), l.size(t.Elem))
	default:
		grain = gcd(8, l.storeSize(t))
	}
	l.grains[t] = grain
	return grain
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
