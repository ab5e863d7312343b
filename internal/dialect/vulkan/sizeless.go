package vulkan

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// The target types whose size LLVM cannot know. The first two may have expressions in brackets after their names.
const (
	openArrayType   = "spirv.Array"
	cooperativeType = "spirv.CooperativeMatrixKHR"
	RayQueryType    = "spirv.RayQueryKHR"
)

// The attachments that give an expression for a length that a resource's type states as zero.
const (
	CountName  = "spirv.count"  // of an array of resources
	LengthName = "spirv.length" // of the array that ends a buffer
)

// OpenArray returns an array whose length the host may specialize.
func OpenArray(m *ir.Module, element *ir.Type, length *Expr) *ir.Type {
	return m.TargetType(openArrayType+"("+length.String()+")", []*ir.Type{element}, nil)
}

// CooperativeMatrix returns the type with a scope, rows, columns and a use.
func CooperativeMatrix(m *ir.Module, component *ir.Type, operands []*Expr) *ir.Type {
	if slices.ContainsFunc(operands, (*Expr).IsOpen) {
		return m.TargetType(cooperativeType+"("+FormatExprs(operands)+")", []*ir.Type{component}, nil)
	}
	ints := make([]uint32, len(operands))
	for i, x := range operands {
		ints[i] = uint32(x.Bits)
	}
	return m.TargetType(cooperativeType, []*ir.Type{component}, ints)
}

func isFamily(t *ir.Type, name string) bool {
	if t.Kind != ir.TargetKind || len(t.Fields) != 1 {
		return false
	}
	rest, ok := strings.CutPrefix(t.Name, name)
	return ok && (rest == "" || rest[0] == '(')
}

// IsOpenArray reports whether t is what [OpenArray] returns.
func IsOpenArray(t *ir.Type) bool { return isFamily(t, openArrayType) }

// IsCooperativeMatrix reports whether t is what [CooperativeMatrix] returns.
func IsCooperativeMatrix(t *ir.Type) bool { return isFamily(t, cooperativeType) }

// OperandsOf returns the numbers of an open array or a cooperative matrix, or nil if they cannot be read.
func OperandsOf(t *ir.Type) (operands []*Expr) {
	_, text, open := strings.Cut(t.Name, "(")
	if !open {
		for _, n := range t.Ints {
			operands = append(operands, Number(n))
		}
		return operands
	}
	operands, ok := ParseExprs(strings.TrimSuffix(text, ")"))
	if !ok {
		return nil
	}
	return operands
}

// IsSizeless reports whether t is a value whose size only the driver knows.
func IsSizeless(t *ir.Type) bool {
	return IsOpenArray(t) || IsCooperativeMatrix(t) || t.Kind == ir.TargetKind && t.Name == RayQueryType
}

// HoldsSizeless reports whether t is or holds such a value. Byte offsets mean nothing in it,
// so only a call to __spirv_AccessChain can select a part.
func HoldsSizeless(t *ir.Type) bool { return Holds(t, IsSizeless) }

// ElementOf returns the element of an array, open or not, and nil for any other type.
func ElementOf(t *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.ArrayKind:
		return t.Elem
	case IsOpenArray(t):
		return t.Fields[0]
	}
	return nil
}

// Select returns the part of a t that indices select, or nil if they do not fit.
func Select(t *ir.Type, indices ...*ir.Value) *ir.Type {
	for i := 0; t != nil && i < len(indices); i++ {
		switch {
		case !indices[i].Type.IsInteger():
			return nil
		case IsOpenArray(t) || IsCooperativeMatrix(t):
			t = t.Fields[0]
		default:
			t = t.Indexed(indices[i : i+1])
		}
	}
	return t
}
