package bitcode

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// typeReader reads the type table.
type typeReader struct {
	*reader

	nextName      string              // of the next struct or target type
	early         map[uint64]*ir.Type // structs that were used before their records
	parts         []*ir.Type
	typed, opaque bool
}

func (r *reader) typ() *ir.Type {
	id := r.next()
	if id >= uint64(len(r.types)) {
		r.undefined("type", id)
	}
	return r.types[id]
}

func (r *reader) signature() *ir.Type {
	t := r.typ()
	if t.Kind != ir.FuncKind {
		r.fail("a function or call has a type that is no function type")
	}
	return t
}

// pointee returns what a typed pointer points to, for old records that leave it unsaid.
func (r *reader) pointee(t *ir.Type) *ir.Type {
	t = t.Scalar()
	if !t.IsPointer() || t.Elem == nil {
		r.fail("a record needs a typed pointer, and has none")
	}
	return t.Elem
}

func (r *reader) readTypes() {
	if len(r.types) > 0 || len(r.values) > 0 {
		r.fail("a type table comes after another, or after a value")
	}
	t := typeReader{reader: r}
	r.records(t.readRecord)
	if len(t.early) > 0 {
		r.fail("the type table uses %d types that it does not define", len(t.early))
	}
	r.m.Typed = !t.opaque && (t.typed || r.m.Release != 0 && r.m.Release < ir.OpaquePointersSince)
}

func (r *typeReader) readRecord() {
	switch r.code {
	case typeCount:
		r.types = slices.Grow(r.types, int(min(r.next(), r.bitsLeft()/8)))
	case typeName:
		r.nextName = r.name(r.restText())
	default:
		t := r.readType()
		if r.early[uint64(len(r.types))] != nil {
			r.fail("type %d is used before its record, and is no named struct", len(r.types))
		}
		depth, parts := t.Extent()
		if depth > limit.Nesting {
			diag.Bail(limit.Exceeded(r.pos(), "the nesting of a type", depth, limit.Nesting))
		}
		r.spend(parts-depth, "nested types")
		r.types = append(r.types, t)
	}
}

func (r *typeReader) readType() *ir.Type {
	switch r.code {
	case typeInt:
		return r.m.IntType(r.intWidth(r.next()))
	case typeByte:
		return r.m.ByteType(r.intWidth(r.next()))
	case typePointer:
		r.opaque = true
		return r.m.Pointer(r.space(r.next()))
	case typeTypedPointer:
		r.typed = true
		pointee := r.part(r.next())
		if pointee.Kind <= ir.TokenKind {
			r.fail("a pointer points to %s", pointee)
		}
		return r.m.PointerTo(pointee, r.space(r.optional()))
	case typeArray:
		n := r.next()
		return r.m.Array(r.member(r.next()), n)
	case typeVector:
		return r.readVector()
	case typeLiteral:
		return r.m.Struct(r.next() != 0, r.list(r.rest(), r.member)...)
	case typeFunc:
		variadic, result := r.next() != 0, r.part(r.next())
		return r.m.FuncType(result, r.list(r.rest(), r.param), variadic)
	case typeOpaque:
		r.rest()
		return r.identified()
	case typeStruct:
		packed, fields := r.next() != 0, slices.Clone(r.list(r.rest(), r.member))
		t := r.identified()
		t.SetBody(packed, fields)
		return t
	case typeTarget:
		return r.readTarget()
	}
	kind := slices.Index(primitiveCodes[:], r.code)
	if kind < 0 {
		r.unknown("type record %d", r.code)
	}
	return r.m.Primitive(ir.TypeKind(kind))
}

// part returns a type that another is made of.
func (r *typeReader) part(id uint64) *ir.Type {
	if id < uint64(len(r.types)) {
		return r.types[id]
	}
	if r.early == nil {
		r.early = map[uint64]*ir.Type{}
	}
	if r.early[id] == nil {
		r.early[id] = r.m.NewStruct("")
	}
	return r.early[id]
}

func (r *typeReader) param(id uint64) *ir.Type {
	t := r.part(id)
	if t.IsVoid() || t.Kind == ir.FuncKind {
		r.fail("type %d has no values, so it is no parameter or member", id)
	}
	return t
}

func (r *typeReader) member(id uint64) *ir.Type {
	t := r.param(id)
	if t.Kind == ir.LabelKind || t.Kind == ir.MetadataKind {
		r.fail("an aggregate holds a %s", t)
	}
	return t
}

func (r *typeReader) list(ids []uint64, get func(uint64) *ir.Type) []*ir.Type {
	r.parts = r.parts[:0]
	for _, id := range ids {
		r.parts = append(r.parts, get(id))
	}
	return r.parts
}

func (r *typeReader) identified() *ir.Type {
	id := uint64(len(r.types))
	t := r.part(id)
	delete(r.early, id)
	r.m.NameStruct(t, r.nextName)
	r.nextName = ""
	return t
}

func (r *typeReader) readVector() *ir.Type {
	lanes, elem := r.next(), r.member(r.next())
	if lanes == 0 || lanes > math.MaxInt32 || elem.IsVector() || elem.IsAggregate() {
		r.fail("a vector has %d lanes, or lanes that are not scalars", lanes)
	}
	scalable := r.optional()
	if scalable != 0 {
		return r.m.ScalableVector(elem, int(lanes))
	}
	return r.m.Vector(elem, int(lanes))
}

func (r *typeReader) readTarget() *ir.Type {
	name, types := r.nextName, r.list(r.take(r.next()), r.part)
	r.nextName = ""
	var ints []uint32
	for _, n := range r.rest() {
		if n > math.MaxUint32 {
			r.fail("a target type has the parameter %d", n)
		}
		ints = append(ints, uint32(n))
	}
	return r.m.TargetType(name, types, ints)
}
