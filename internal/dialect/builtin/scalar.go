package builtin

import (
	"strconv"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// scalar is a scalar type of OpenCL C.
type scalar struct {
	name    string
	kind    ir.TypeKind
	bits    int
	mangled mangle.Kind
}

var scalars = [...]scalar{
	{"int", ir.IntKind, 32, mangle.Int}, {"uint", ir.IntKind, 32, mangle.UInt},
	{"float", ir.FloatKind, 32, mangle.Float}, {"double", ir.DoubleKind, 64, mangle.Double},
	{"char", ir.IntKind, 8, mangle.Char}, {"uchar", ir.IntKind, 8, mangle.UChar},
	{"short", ir.IntKind, 16, mangle.Short}, {"ushort", ir.IntKind, 16, mangle.UShort},
	{"long", ir.IntKind, 64, mangle.Long}, {"ulong", ir.IntKind, 64, mangle.ULong},
	{"half", ir.HalfKind, 16, mangle.Half}, {"bfloat16", ir.BFloatKind, 16, mangle.BFloat},
	{"bool", ir.IntKind, 1, mangle.Bool}, {"void", ir.VoidKind, 0, mangle.Void},
}

func findScalar(match func(*scalar) bool) *scalar {
	for i := range scalars {
		if match(&scalars[i]) {
			return &scalars[i]
		}
	}
	return nil
}

func scalarNamed(name string) *scalar {
	return findScalar(func(s *scalar) bool { return s.name == name })
}

// scalarOf returns t in OpenCL C, or nil if it has no such type.
func scalarOf(t *ir.Type, unsigned bool) *scalar {
	return findScalar(func(s *scalar) bool {
		return s.is(t) && (s.unsigned() == unsigned || t.Bits == 1 || !t.IsInteger())
	})
}

func (s *scalar) is(t *ir.Type) bool { return s.kind == t.Kind && s.bits == t.Bits }

func (s *scalar) unsigned() bool { return s.name[0] == 'u' }

func (s *scalar) llvm(m *ir.Module) *ir.Type {
	if s.kind == ir.IntKind {
		return m.IntType(s.bits)
	}
	return m.Primitive(s.kind)
}

// typeName spells a number or a vector of them, such as "uint4".
func typeName(t *ir.Type, unsigned bool) string {
	name := "i" + strconv.Itoa(t.Scalar().Bits)
	s := scalarOf(t.Scalar(), unsigned)
	if s != nil {
		name = s.name
	}
	return name + lanesWord(t)
}

func lanesWord(t *ir.Type) string {
	if t.IsVector() {
		return strconv.Itoa(t.Lanes())
	}
	return ""
}

// validLanes reports whether t is a scalar or a vector of a length that OpenCL C has.
func validLanes(t *ir.Type) bool {
	switch t.Len {
	case 2, 3, 4, 8, 16:
		return t.IsVector() && !t.Scalable
	default:
		return !t.IsVector()
	}
}
