package builtin

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A row's signature is written as "T(T,*const S)". Its words are:
//
//	T, S        the row's generic type, and T's scalar
//	I, U        signed and unsigned integers of T's width and lanes
//	X, Y, Z     any numbers: with T's sign, unsigned, and signed
//	int, uint4  a type of OpenCL C; intN has T's lanes
//	size        size_t
//	splat       an S that SPIR-V wants in every lane
//	truth       an int that is a bool in SPIR-V
//	mask        the same for a relational result: an int, or an I of 0 and -1
//	scope, order         memory_scope and memory_order
//	image, event, ...    a handle, named as in handles; AVC types without their prefix
//	*void, *const S      a pointer; also volatile, atomic, and generic if reverse must cast it
//	...         the rest of the arguments

// form says how a shape's type follows from the row's generic type.
type form uint8

const (
	fixedForm form = iota
	genericForm
	scalarForm
	signedForm
	unsignedForm
	freeForm
	freeUnsignedForm
	freeSignedForm
	sizeForm
	splatForm
	truthForm
	maskForm
	scopeForm
	orderForm
	imageForm
	handleForm
)

var formWords = [...]string{
	genericForm: "T", scalarForm: "S", signedForm: "I", unsignedForm: "U", freeForm: "X", freeUnsignedForm: "Y",
	freeSignedForm: "Z",
	sizeForm:       "size", splatForm: "splat", truthForm: "truth", maskForm: "mask", scopeForm: "scope",
	orderForm: "order",
	imageForm: "image",
}

// lanesOfGeneric in shape.lanes stands for as many as T has.
const lanesOfGeneric = -1

// shape is the type of one parameter or result. For a pointer, form describes the pointee.
type shape struct {
	form                                         form
	pointer, constant, volatile, atomic, generic bool
	lanes                                        int
	scalar                                       *scalar
	handle                                       *handle
}

type signature struct {
	result   shape
	params   []shape
	variadic bool
}

func parseSignature(text string) signature {
	result, params, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	sig := signature{result: parseShape(result)}
	params, sig.variadic = strings.CutSuffix(params, ",...")
	if params != "" {
		for word := range strings.SplitSeq(params, ",") {
			sig.params = append(sig.params, parseShape(word))
		}
	}
	return sig
}

func parseShape(word string) shape {
	var s shape
	word, s.pointer = strings.CutPrefix(word, "*")
	word, s.generic = strings.CutPrefix(word, "generic ")
	word, s.constant = strings.CutPrefix(word, "const ")
	word, s.volatile = strings.CutPrefix(word, "volatile ")
	word, s.atomic = strings.CutPrefix(word, "atomic ")
	for f, known := range formWords {
		if word == known {
			s.form = form(f)
			return s
		}
	}
	name := strings.TrimRight(word, "0123456789N")
	s.scalar = scalarNamed(name)
	if s.scalar == nil {
		s.form, s.handle = handleForm, findHandle(func(h *handle) bool {
			return strings.TrimPrefix(h.name, avcPrefix) == word
		})
	} else if word[len(name):] == "N" {
		s.lanes = lanesOfGeneric
	} else {
		s.lanes, _ = strconv.Atoi(word[len(name):])
	}
	return s
}

// binding is what a signature's words mean in one call.
type binding struct {
	m        *ir.Module
	generic  *ir.Type // nil if no operand shows it
	unsigned bool
}

// bind notes what t says of the generic type. A value says more than a pointer's hint.
func (b *binding) bind(s *shape, t *ir.Type) {
	switch {
	case s.form != genericForm:
	case !s.pointer:
		b.generic = t
	case b.generic == nil && t.IsPointer():
		b.generic = cmp.Or(t.Elem, b.m.I8)
	}
}

// typeOf returns the type that a shape stands for, or that it points to. It is nil if the shape leaves that open.
func (b *binding) typeOf(s *shape) *ir.Type {
	m, t := b.m, b.generic
	switch s.form {
	case sizeForm:
		return sizeType(m)
	case truthForm, scopeForm, orderForm:
		return m.I32
	case fixedForm:
		if s.lanes > 0 {
			return m.Vector(s.scalar.llvm(m), s.lanes)
		} else if s.lanes == 0 {
			return s.scalar.llvm(m)
		}
	case freeForm, freeUnsignedForm, freeSignedForm, imageForm, handleForm:
		return nil
	}
	switch {
	case t == nil || s.form == genericForm:
		return t
	case s.form == scalarForm || s.form == splatForm:
		return t.Scalar()
	case s.form == fixedForm:
		return m.Like(t, s.scalar.llvm(m))
	case s.form == maskForm && !t.IsVector():
		return m.I32
	}
	return m.Like(t, m.IntType(t.Scalar().Bits))
}

// fits reports whether a value of type t can be the parameter or result.
func (b *binding) fits(s *shape, t *ir.Type) bool {
	switch {
	case s.pointer:
		return t.IsPointer()
	case s.form == imageForm || s.form == handleForm:
		return s.fitsHandle(b.m, t)
	case s.form == sizeForm:
		return t.IsInt(32) || t.IsInt(64)
	case s.form >= freeForm && s.form <= freeSignedForm:
		return isNumeric(t)
	}
	return b.typeOf(s) == t
}

// fitsHandle takes a pointer that has no hint for any handle.
func (s *shape) fitsHandle(m *ir.Module, t *ir.Type) bool {
	o, ok := OpaqueOf(m, t)
	switch {
	case !ok:
		return t.IsPointer() || s.form == handleForm && s.handle.opcode == spvbin.OpTypeSampler && t.IsInt(32)
	case s.form == imageForm:
		_, named := o.openCLName()
		return o.Opcode == spvbin.OpTypeImage && named
	}
	return o.Opcode == s.handle.opcode && (len(o.Ints) == 0 || o.Ints[0] == s.handle.ints[0])
}

// isNumeric reports whether t is a number or a vector that OpenCL C has.
func isNumeric(t *ir.Type) bool {
	return t.Scalar().Bits > 1 && validLanes(t) && scalarOf(t.Scalar(), false) != nil
}

func sizeType(m *ir.Module) *ir.Type { return m.IntType(m.Layout().PointerBits(ir.PrivateSpace)) }

// isUnsigned reports whether the shape's integers are unsigned.
func (b *binding) isUnsigned(s *shape) bool {
	switch s.form {
	case fixedForm:
		return s.scalar.unsigned()
	case genericForm, scalarForm, splatForm, freeForm:
		return b.unsigned
	default:
		return s.form == unsignedForm || s.form == freeUnsignedForm || s.form == sizeForm
	}
}

// pointee returns what a pointer shape points to, or nil if it leaves that open.
func (b *binding) pointee(s *shape, handles func(Opaque) *ir.Type) *ir.Type {
	if s.form == handleForm {
		return handles(s.handle.opaque())
	}
	t := b.typeOf(s)
	if t != nil && !t.IsVoid() {
		return t
	}
	return nil
}

// mangled returns a parameter of type t as OpenCL C declares it.
func (b *binding) mangled(s *shape, t *ir.Type) mangle.Type {
	if s.pointer {
		pointee := *s
		pointee.pointer = false
		elem := b.mangled(&pointee, b.typeOf(s))
		if s.atomic {
			value := elem
			elem = mangle.Type{Kind: mangle.Atomic, Elem: &value}
		}
		return mangle.Type{Kind: mangle.Pointer, Const: s.constant, Volatile: s.volatile || s.atomic,
			Space: uint32(t.Space), Elem: &elem}
	}
	switch s.form {
	case scopeForm:
		return mangle.Type{Kind: mangle.Named, Name: "memory_scope"}
	case orderForm:
		return mangle.Type{Kind: mangle.Named, Name: "memory_order"}
	case handleForm:
		return mangle.Type{Kind: mangle.Named, Name: s.handle.symbol()}
	case imageForm:
		image, _ := OpaqueOf(b.m, t)
		name, _ := image.openCLName()
		return mangle.Type{Kind: mangle.Named, Name: "ocl_" + name}
	default:
		return mangledType(b.m, t, b.isUnsigned(s))
	}
}

// mangledType returns t as SPIR-V-friendly IR declares it.
func mangledType(m *ir.Module, t *ir.Type, unsigned bool) mangle.Type {
	o, ok := OpaqueOf(m, t)
	if ok {
		name := spvop.FriendlyPrefix + o.spelled(m, "_")
		if t.Name == "spirv.SignedImage" {
			name = strings.Replace(name, "Image", "SignedImage", 1)
		}
		return mangle.Type{Kind: mangle.Pointer, Space: uint32(o.space()),
			Elem: &mangle.Type{Kind: mangle.Named, Name: name}}
	}
	switch t.Kind {
	case ir.VectorKind:
		elem := mangledType(m, t.Elem, unsigned)
		return mangle.Type{Kind: mangle.Vector, Lanes: t.Lanes(), Elem: &elem}
	case ir.PointerKind, ir.ArrayKind:
		elem := mangle.Type{Kind: mangle.Char}
		if t.Elem != nil && t.Elem.Kind != ir.FuncKind {
			elem = mangledType(m, t.Elem, unsigned)
		} else if t.Elem != nil {
			elem.Kind = mangle.Int
		} else if unsigned {
			elem.Kind = mangle.UChar
		}
		return mangle.Type{Kind: mangle.Pointer, Space: uint32(t.Space), Elem: &elem}
	case ir.StructKind:
		if t.Name == "" {
			return mangle.Type{Kind: mangle.Named, Name: "structtype"}
		}
		return mangle.Type{Kind: mangle.Named, Name: strings.TrimPrefix(t.Name, "struct.")}
	default:
		s := scalarOf(t, unsigned)
		if s != nil {
			return mangle.Type{Kind: s.mangled}
		}
		return mangle.Type{Kind: mangle.Int} // an integer of another width
	}
}
