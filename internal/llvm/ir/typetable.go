package ir

import (
	"slices"
	"strconv"
)

type typeTable struct {
	all     []*Type
	literal internTable[Type]
	named   map[string]*Type
	store   slab[Type]
	lists   slab[*Type]
}

var primitiveBits = [...]int{
	HalfKind: 16, BFloatKind: 16, FloatKind: 32, DoubleKind: 64, X86FP80Kind: 80, FP128Kind: 128, PPCFP128Kind: 128,
	X86MMXKind: 64, X86AMXKind: 8192,
}

func (m *Module) initTypes() {
	m.types.named = map[string]*Type{}
	for kind, bits := range primitiveBits {
		m.newType(Type{Kind: TypeKind(kind), Bits: bits})
	}
	m.Void, m.Label = m.Primitive(VoidKind), m.Primitive(LabelKind)
	m.Metadata, m.Token = m.Primitive(MetadataKind), m.Primitive(TokenKind)
	m.Half, m.Float, m.Double = m.Primitive(HalfKind), m.Primitive(FloatKind), m.Primitive(DoubleKind)
	m.I1, m.I8, m.I16, m.I32, m.I64 = m.IntType(1), m.IntType(8), m.IntType(16), m.IntType(32), m.IntType(64)
}

func (m *Module) newType(shape Type) *Type {
	t := m.types.store.one()
	*t = shape
	t.ID, t.plain = int32(len(m.types.all)), t
	m.types.all = append(m.types.all, t)
	return t
}

// measure returns whichever of its length, width and address space a type has.
func (t *Type) measure() uint64 { return t.Len + uint64(t.Bits) + uint64(t.Space) }

func (t *Type) isMarked() bool { return t.Packed || t.Variadic || t.Scalable }

func (m *Module) hashType(kind TypeKind, elem *Type, measure uint64) hash {
	key := uint64(kind)
	if elem != nil {
		key |= uint64(elem.ID+1) << 8
	}
	return m.hasher.start.add(key).add(measure)
}

// simpleType is a quicker internType for the commonest types, which have no list and no mark.
func (m *Module) simpleType(kind TypeKind, elem *Type, measure uint64) *Type {
	t := m.types.literal.find(m.hashType(kind, elem, measure), func(t *Type) bool {
		return t.Kind == kind && t.Elem == elem && t.measure() == measure && !t.Scalable
	})
	if t != nil {
		return t
	}
	shape := Type{Kind: kind, Elem: elem}
	switch kind {
	case PointerKind:
		shape.Space = AddrSpace(measure)
	case VectorKind, ArrayKind:
		shape.Len = measure
	default:
		shape.Bits = int(measure)
	}
	return m.internType(shape)
}

// internType returns the one type that has shape's kind, size and parts.
func (m *Module) internType(shape Type) *Type {
	sum := m.hasher.addText(m.hashType(shape.Kind, shape.Elem, shape.measure()), shape.Name)
	for _, field := range shape.Fields {
		sum = sum.add(uint64(field.ID))
	}
	for _, n := range shape.Ints {
		sum = sum.add(uint64(n) << 32)
	}
	t := m.types.literal.find(sum, func(t *Type) bool {
		return t.Kind == shape.Kind && t.Elem == shape.Elem && t.measure() == shape.measure() &&
			t.isMarked() == shape.isMarked() &&
			slices.Equal(t.Fields, shape.Fields) && slices.Equal(t.Ints, shape.Ints) && t.Name == shape.Name
	})
	if t != nil {
		return t
	}
	if m.shared != nil {
		t := inWhole(m, func(whole *Module) *Type { return whole.internType(shape) })
		m.types.literal.add(sum, t)
		return t
	}
	t = m.newType(Type{
		Kind: shape.Kind, Packed: shape.Packed, Variadic: shape.Variadic, Scalable: shape.Scalable,
		Bits: shape.Bits, Space: shape.Space, Len: shape.Len, Elem: shape.Elem,
		Fields: m.types.lists.take(len(shape.Fields)), Ints: slices.Clone(shape.Ints), Name: shape.Name,
	})
	if t.Elem != nil {
		t.addExtent(t.Elem)
	}
	for i, field := range shape.Fields {
		t.Fields[i] = field
		t.addExtent(field)
	}
	m.types.literal.add(sum, t)
	if t.Kind != PointerKind {
		t.plain = m.MapParts(t, (*Type).Plain)
	} else if t.Elem != nil {
		t.plain = m.Pointer(t.Space)
	}
	return t
}

// MapParts returns the literal type that is t with each direct part, a
// pointer's hint included, passed through change. An identified struct stays as it is.
func (m *Module) MapParts(t *Type, change func(*Type) *Type) *Type {
	if t.Identified {
		return t
	}
	shape, copied := *t, false
	if t.Elem != nil {
		shape.Elem = change(t.Elem)
	}
	for i, field := range t.Fields {
		changed := change(field)
		if changed != field {
			if !copied {
				shape.Fields, copied = slices.Clone(t.Fields), true
			}
			shape.Fields[i] = changed
		}
	}
	if !copied && shape.Elem == t.Elem {
		return t
	}
	return m.internType(shape)
}

// Types returns every type made so far, used or not, indexed by ID.
func (m *Module) Types() []*Type { return m.types.all }

// Primitive returns the type of a kind up to PPCFP128Kind, which have no parameters.
func (m *Module) Primitive(kind TypeKind) *Type { return m.types.all[kind] }

// IntType returns the integer type of this width.
func (m *Module) IntType(bits int) *Type { return m.simpleType(IntKind, nil, uint64(bits)) }

// ByteType returns the byte type of this width.
func (m *Module) ByteType(bits int) *Type { return m.simpleType(ByteKind, nil, uint64(bits)) }

// Pointer returns the pointer type with no hint.
func (m *Module) Pointer(space AddrSpace) *Type { return m.PointerTo(nil, space) }

// PointerTo returns the pointer type with pointee as its hint.
func (m *Module) PointerTo(pointee *Type, space AddrSpace) *Type {
	return m.simpleType(PointerKind, pointee, uint64(space))
}

// Vector returns <lanes x elem>.
func (m *Module) Vector(elem *Type, lanes int) *Type {
	return m.simpleType(VectorKind, elem, uint64(lanes))
}

// ScalableVector returns <vscale x lanes x elem>.
func (m *Module) ScalableVector(elem *Type, lanes int) *Type {
	return m.internType(Type{Kind: VectorKind, Elem: elem, Len: uint64(lanes), Scalable: true})
}

// Like returns scalar in the shape of t: a vector of t's length if t is one.
func (m *Module) Like(t, scalar *Type) *Type {
	switch {
	case t.Kind != VectorKind:
		return scalar
	case t.Scalable:
		return m.ScalableVector(scalar, int(t.Len))
	}
	return m.simpleType(VectorKind, scalar, t.Len)
}

// Array returns [n x elem].
func (m *Module) Array(elem *Type, n uint64) *Type {
	return m.simpleType(ArrayKind, elem, n)
}

// Struct returns a literal struct type.
func (m *Module) Struct(packed bool, fields ...*Type) *Type {
	return m.internType(Type{Kind: StructKind, Fields: fields, Packed: packed})
}

// FuncType returns a function type.
func (m *Module) FuncType(result *Type, params []*Type, variadic bool) *Type {
	return m.internType(Type{Kind: FuncKind, Elem: result, Fields: params, Variadic: variadic})
}

// TargetType returns target("name", types..., ints...).
func (m *Module) TargetType(name string, types []*Type, ints []uint32) *Type {
	return m.internType(Type{Kind: TargetKind, Name: name, Fields: types, Ints: ints})
}

// NewStruct returns a new identified struct with no body. A name in use gets a numeric suffix.
func (m *Module) NewStruct(name string) *Type {
	t := m.newType(Type{Kind: StructKind, Identified: true, Opaque: true})
	m.Structs = append(m.Structs, t)
	m.NameStruct(t, name)
	return t
}

// NameStruct renames an identified struct. A name in use gets a numeric suffix.
func (m *Module) NameStruct(t *Type, name string) {
	delete(m.types.named, t.Name)
	for t.Name = name; m.types.named[t.Name] != nil; m.renames++ {
		t.Name = name + "." + strconv.Itoa(m.renames)
	}
	if name != "" {
		m.types.named[t.Name] = t
	}
}

// LookupStruct returns the identified struct with this name, or nil.
func (m *Module) LookupStruct(name string) *Type { return m.types.named[name] }

// SetBody gives an identified struct its members. It keeps the slice.
func (t *Type) SetBody(packed bool, fields []*Type) {
	t.Opaque, t.Packed, t.Fields = false, packed, fields
}
