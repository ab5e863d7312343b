package ir

import (
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/limit"
)

type typeFacts struct {
	depth    int32 // how deeply it nests, from 1; 0 before it is measured and -1 meanwhile
	unsized  bool
	scalable bool
}

func (v *verifier) checkTypes() {
	types := v.m.Types()
	v.types = make([]typeFacts, len(types))
	for _, t := range types {
		v.checkTypeParts(t)
	}
	for _, t := range types {
		v.measure(t, 0)
	}
}

// isMember reports whether an array or a struct may hold a t.
func isMember(t *Type) bool { return t.Kind > TokenKind && t.Kind != FuncKind }

// isPointee reports whether memory may hold a t.
func isPointee(t *Type) bool { return t.Kind > TokenKind }

// isValueType reports whether an instruction's result or a constant may be a t.
func isValueType(t *Type) bool { return t.Kind >= TokenKind && t.Kind != FuncKind }

func (v *verifier) checkTypeParts(t *Type) {
	switch t.Kind {
	case IntKind, ByteKind:
		if t.Bits < 1 || t.Bits > MaxIntBits {
			v.fail("the width of %s is not between 1 and %d", t, MaxIntBits)
		}
	case VectorKind:
		if t.Len == 0 || t.Len > math.MaxUint32 {
			v.fail("the length of %s is not between 1 and %d", t, uint32(math.MaxUint32))
		}
		elem := t.Elem.Kind
		if (elem < HalfKind || elem > PointerKind) &&
			(elem != TargetKind || strings.HasPrefix(t.Elem.Name, "spirv.")) {
			v.fail("a vector cannot hold %s", t.Elem)
		}
	case ArrayKind:
		if !isMember(t.Elem) {
			v.fail("an array cannot hold %s", t.Elem)
		}
	case StructKind:
		for _, field := range t.Fields {
			if !isMember(field) {
				v.fail("the struct %s cannot hold %s", t, field)
			}
		}
	case FuncKind:
		if !t.Elem.IsVoid() && !isValueType(t.Elem) {
			v.fail("a function cannot return %s", t.Elem)
		}
		for _, param := range t.Fields {
			if param.IsVoid() || param.Kind == FuncKind {
				v.fail("a function cannot take %s", param)
			}
		}
	}
}

// measure finds whether t has a size, and that it neither holds itself nor nests past the limit.
func (v *verifier) measure(t *Type, above int) typeFacts {
	switch known := v.types[t.ID]; {
	case known.depth > 0:
		return known
	case known.depth < 0:
		v.fail("the type %s holds itself", t)
	}
	v.checkDepth(above, "a type")
	v.types[t.ID].depth = -1
	facts := typeFacts{unsized: !isMember(t) || t.Opaque, scalable: t.Scalable}
	add := func(part *Type) {
		inner := v.measure(part, above+1)
		facts.depth = max(facts.depth, inner.depth)
		if t.IsAggregate() {
			facts.unsized, facts.scalable = facts.unsized || inner.unsized, facts.scalable || inner.scalable
		}
	}
	if t.Elem != nil && !t.IsPointer() {
		add(t.Elem)
	}
	for _, field := range t.Fields {
		add(field)
	}
	facts.depth++
	v.checkDepth(int(facts.depth), "a type")
	v.types[t.ID] = facts
	return facts
}

func (v *verifier) checkDepth(depth int, what string) {
	if depth > limit.Nesting {
		v.checkLimit("the nesting of "+what, depth, limit.Nesting)
	}
}

func (v *verifier) checkLimit(what string, got, most int) {
	if got > most {
		v.bail(limit.Exceeded(0, what, uint64(got), uint64(most)))
	}
}

func (v *verifier) needSized(t *Type, what string) {
	if t == nil {
		v.fail("%s has no type", what)
	}
	if v.types[t.ID].unsized {
		v.fail("%s needs a type with a size, and %s has none", what, t)
	}
}

// sameShape reports whether a and b are both scalars, or vectors of one length.
func sameShape(a, b *Type) bool {
	if a.IsVector() {
		return b.IsVector() && a.Len == b.Len && a.Scalable == b.Scalable
	}
	return !b.IsVector()
}

// isBoolLike reports whether t is i1 in the shape of model.
func isBoolLike(t, model *Type) bool { return t.Scalar().IsInt(1) && sameShape(t, model) }

// holdsOnlyFloats reports whether t may have fast-math flags: floating-point
// numbers, arrays of them, or a literal struct whose members are one such type.
func holdsOnlyFloats(t *Type) bool {
	if t.Kind == StructKind && !t.Identified && len(t.Fields) > 0 {
		return t.Fields[0].Scalar().IsFloat() && !slices.ContainsFunc(t.Fields, func(field *Type) bool {
			return field != t.Fields[0]
		})
	}
	for t.Kind == ArrayKind {
		t = t.Elem
	}
	return t.Scalar().IsFloat()
}
