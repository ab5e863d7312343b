package ir

import "math"

// TypeKind is the family of a type.
type TypeKind uint8

// The kinds. The floating-point ones are adjacent.
const (
	VoidKind TypeKind = iota
	LabelKind
	MetadataKind
	TokenKind
	X86MMXKind
	X86AMXKind
	HalfKind
	BFloatKind
	FloatKind
	DoubleKind
	X86FP80Kind
	FP128Kind
	PPCFP128Kind
	IntKind
	ByteKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FuncKind
	TargetKind
)

// AddrSpace is an LLVM address space.
type AddrSpace uint32

// The address spaces of the SPIR targets.
const (
	PrivateSpace AddrSpace = iota
	GlobalSpace
	ConstantSpace
	LocalSpace
	GenericSpace
	DeviceSpace
	HostSpace
	InputSpace
	OutputSpace
	CodeSpace
)

// MaxIntBits is the width of LLVM's widest integer.
const MaxIntBits = 1 << 23

// Type is an LLVM type. Types are interned in their module and never change,
// except for the name and body of an identified struct.
type Type struct {
	Kind       TypeKind
	Identified bool      // a struct with an identity, named or numbered
	Opaque     bool      // an identified struct with no body
	Packed     bool      // a struct with no padding
	Variadic   bool      // a function with "..."
	Scalable   bool      // a vector of vscale times Len lanes
	ID         int32     // dense in the module
	Bits       int       // width of an integer, byte or floating-point type
	Space      AddrSpace // of a pointer
	Len        uint64    // of a vector or array
	Elem       *Type     // a vector's or array's element, a function's result, or a pointer's hint (may be nil)
	Fields     []*Type   // a struct's members, a function's parameters, or a target type's type parameters
	Ints       []uint32  // a target type's integer parameters
	Name       string    // of an identified struct (empty if numbered) or a target type

	plain        *Type
	depth, parts uint32
}

// Extent returns how deeply t's spelling nests, and how many types it names inside
// t. Shared parts count each time, so a few types may have a vast extent.
func (t *Type) Extent() (depth, parts uint64) { return uint64(t.depth), uint64(t.parts) }

func (t *Type) addExtent(part *Type) {
	t.depth, t.parts = max(t.depth, part.depth+1), uint32(min(uint64(t.parts)+uint64(part.parts)+1, math.MaxUint32))
}

// Plain returns t without pointee hints. An identified struct is its own plain type.
func (t *Type) Plain() *Type { return t.plain }

// Same reports whether a and b are one type, pointee hints aside.
func Same(a, b *Type) bool { return a.plain == b.plain }

// Scalar returns a vector's element type, and any other type as it is.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// Lanes returns a vector's length, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == VectorKind {
		return int(t.Len)
	}
	return 1
}

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.Kind == VoidKind }

// IsInteger reports whether t is a scalar integer of any width.
func (t *Type) IsInteger() bool { return t.Kind == IntKind }

// IsInt reports whether t is the scalar integer of this width.
func (t *Type) IsInt(bits int) bool { return t.Kind == IntKind && t.Bits == bits }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.Kind >= HalfKind && t.Kind <= PPCFP128Kind }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.Kind == PointerKind }

// IsVector reports whether t is a vector.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// NumMembers returns how many members a struct, array or vector has, and 0 for other types.
func (t *Type) NumMembers() uint64 {
	if t.Kind == StructKind {
		return uint64(len(t.Fields))
	}
	return t.Len
}

// Member returns the type of member i of a struct, array or vector, or nil if t has no such member.
func (t *Type) Member(i uint64) *Type {
	switch {
	case i >= t.NumMembers():
		return nil
	case t.Kind == StructKind:
		return t.Fields[i]
	}
	return t.Elem
}

// Indexed returns the type that getelementptr indices, less the first, select
// in t. It returns nil if they do not fit t.
func (t *Type) Indexed(indices []*Value) *Type {
	for _, index := range indices {
		switch t.Kind {
		case ArrayKind, VectorKind:
			t = t.Elem
		case StructKind:
			field, ok := index.SplatUint()
			t = t.Member(field)
			if !ok || t == nil {
				return nil
			}
		default:
			return nil
		}
	}
	return t
}
