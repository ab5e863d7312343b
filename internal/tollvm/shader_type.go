package tollvm

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const firstWithTargetTypes = 16

func (t *shaderReader) ownType(op spvbin.Op, words []uint32) *ir.Type {
	switch op {
	case spvbin.OpTypeVoid, spvbin.OpTypeBool, spvbin.OpTypeInt, spvbin.OpTypeVector, spvbin.OpTypeMatrix,
		spvbin.OpTypeRuntimeArray, spvbin.OpTypeStruct, spvbin.OpTypeFunction:
	case spvbin.OpTypeFloat:
		if len(words) > 1 && words[0] != 16 {
			t.unsupported("a shader's float of %d bits", words[0])
		}
	case spvbin.OpTypePointer:
		return t.shaderPointer(spvbin.StorageClass(words[0]), words[1])
	case spvbin.OpTypeArray:
		if t.isOpen(words[1]) {
			t.needRelease(firstWithTargetTypes,
				"an array whose length is a specialization constant needs the target types")
			return vulkan.OpenArray(t.m, t.member(words[0]), t.exprOf(words[1], whole))
		}
	case spvbin.OpTypeCooperativeMatrixKHR:
		t.needRelease(firstWithTargetTypes, "a shader's cooperative matrices need the target types")
		var operands []*vulkan.Expr
		for _, id := range words[1:] {
			operands = append(operands, t.exprOf(id, whole))
		}
		return vulkan.CooperativeMatrix(t.m, t.member(words[0]), operands)
	case spvbin.OpTypeImage, spvbin.OpTypeSampler, spvbin.OpTypeSampledImage:
		t.needRelease(firstWithTargetTypes, "a shader's images and samplers need the target types")
	case spvbin.OpTypeAccelerationStructureKHR, spvbin.OpTypeRayQueryKHR:
		t.needRelease(firstWithTargetTypes, "ray tracing needs the target types")
	default:
		t.unsupported("%s in a shader", op)
	}
	return nil
}

func (t *shaderReader) shaderPointer(class spvbin.StorageClass, pointee uint32) *ir.Type {
	const firstWithoutTypedPointers = 16
	space, known := vulkan.SpaceOf(class)
	switch {
	case class == spvbin.StorageClassImage: // clang points to texels as into a buffer
		return t.m.PointerTo(t.member(pointee), vulkan.StorageSpace)
	case !known:
		t.unsupported("the storage class %s in a shader", class)
	case space == vulkan.AddressSpace: // a struct may hold its own address, so a view gives the pointee
		if t.typed {
			t.needRelease(firstWithoutTypedPointers, "a buffer's address needs the opaque pointers")
		}
		return t.m.Pointer(space)
	case vulkan.IsLaidOut(space):
		return t.m.PointerTo(t.layoutOf(layoutKey{id: pointee}).typ, space)
	case space == vulkan.HandleSpace && t.lookup(pointee).Op == spvbin.OpTypeArray:
		array := t.lookup(pointee).Operands
		if t.isOpen(array[2]) {
			return t.m.PointerTo(t.m.Array(t.member(array[1]), 0), space)
		}
	}
	return t.m.PointerTo(t.member(pointee), space)
}

// layoutKey is a type, with what the struct that holds it says of its matrices.
type layoutKey struct {
	id, matrixStride uint32
	rowMajor         bool
}

// layout is a type as a buffer holds it. In the IR, padding makes its offsets and strides.
type layout struct {
	typ     *ir.Type
	id      uint32    // the SPIR-V type; 0 for a row of a matrix
	members []*layout // of a struct; else one, for all elements
	fields  []int     // which field each member of a struct is
	padded  bool      // each element is the first field of a struct
	byRows  bool      // the elements are the rows of a matrix

	length *vulkan.Expr // of the array that ends it, if that is open. In typ that has length zero.
}

func (t *shaderReader) layoutOf(key layoutKey) *layout {
	l := t.layouts[key]
	if l != nil {
		return l
	}
	e := t.defined(key.id)
	l = &layout{id: key.id}
	def := t.definition(e)
	switch def.Op {
	case spvbin.OpTypeStruct, spvbin.OpTypeArray, spvbin.OpTypeRuntimeArray:
		_, use := t.enter(e)
		if def.Op == spvbin.OpTypeStruct {
			t.layOutStruct(l, e, def.Operands[1:])
		} else {
			t.layOutArray(l, e, def, key)
		}
		t.leave(e, use)
	case spvbin.OpTypeMatrix:
		matrix := t.typ(key.id)
		vector, count := matrix.Elem, matrix.Len
		l.byRows = key.rowMajor
		if l.byRows {
			vector, count = t.m.Vector(vector.Elem, int(min(count, limit.Expansion))), vector.Len
		}
		t.stride(l, &layout{typ: vector}, count, key.matrixStride)
	case spvbin.OpTypeInt, spvbin.OpTypeFloat, spvbin.OpTypeVector:
		l.typ = t.typ(key.id)
	case spvbin.OpTypePointer:
		if spvbin.StorageClass(def.Operands[1]) != spvbin.StorageClassPhysicalStorageBuffer {
			t.unsupported("a pointer to a variable in a buffer")
		}
		l.typ = t.typ(key.id)
	default:
		t.unsupported("%s in a buffer", def.Op)
	}
	t.layouts[key] = l
	return l
}

func (t *shaderReader) layOutArray(l *layout, e entry, def spvbin.Inst, key layoutKey) {
	var count uint64
	switch {
	case def.Op != spvbin.OpTypeArray:
	case t.isOpen(def.Operands[2]):
		l.length = t.exprOf(def.Operands[2], whole)
	default:
		count = t.integer(def.Operands[2])
	}
	var stride uint32
	words, ok := t.decorated(e, spvbin.DecorationArrayStride)
	if ok {
		stride = words[0]
	}
	key.id = def.Operands[1]
	element := t.layoutOf(key)
	if element.length != nil && stride != 0 {
		element = t.closed(element, uint64(stride))
	}
	t.stride(l, element, count, stride)
}

// closed gives the open array that ends a type as many elements as fit in some bytes. No valid specialization has more.
func (t *shaderReader) closed(open *layout, room uint64) *layout {
	l, size := *open, t.m.Layout().Size
	l.length = nil
	if open.typ.Kind == ir.ArrayKind {
		l.typ = t.m.Array(open.typ.Elem, max(room/max(size(open.typ.Elem), 1), 1))
		return &l
	}
	fields := slices.Clone(open.typ.Fields)
	last := slices.Index(open.fields, len(fields)-1)
	l.members = slices.Clone(open.members)
	l.members[last] = t.closed(open.members[last], room-min(room, t.m.Layout().Offset(open.typ, uint64(len(fields)-1))))
	fields[len(fields)-1] = l.members[last].typ
	l.typ = t.m.NewStruct(open.typ.Name)
	l.typ.SetBody(true, fields)
	return &l
}

// stride makes l an array. Stride 0 is that of an array of blocks, which has none.
func (t *shaderReader) stride(l, element *layout, count uint64, stride uint32) {
	typ, size := element.typ, t.m.Layout().Size(element.typ)
	if stride != 0 && uint64(stride) < size {
		t.unsupported("a stride of %d for elements of %d bytes", stride, size)
	}
	l.padded = uint64(stride) > size
	if l.padded {
		typ = t.m.Struct(true, typ, vulkan.Padding(t.m, uint64(stride)-size))
	}
	l.typ, l.members = t.m.Array(typ, count), []*layout{element}
}

func (t *shaderReader) layOutStruct(l *layout, e entry, ids []uint32) {
	keys, members, order := make([]layoutKey, len(ids)), make([]vulkan.Member, len(ids)), make([]int, len(ids))
	for d := range t.memberDecorations(l.id) {
		switch {
		case int(d.member) >= len(ids):
			t.invalid("has a decoration for member %d, which it lacks", d.member)
		case d.kind == spvbin.DecorationOffset:
			members[d.member].Offset = uint64(d.words[0])
		case d.kind == spvbin.DecorationMatrixStride:
			keys[d.member].matrixStride = d.words[0]
		case d.kind == spvbin.DecorationRowMajor:
			keys[d.member].rowMajor = true
		}
	}
	l.members, l.fields = make([]*layout, len(ids)), make([]int, len(ids))
	for i, id := range ids {
		keys[i].id, order[i] = id, i
		l.members[i] = t.layoutOf(keys[i])
		members[i].Type = l.members[i].typ
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(members[i].Offset, members[j].Offset) })
	sorted := make([]vulkan.Member, len(ids))
	for at, i := range order {
		if l.members[i].length != nil && at < len(order)-1 {
			l.members[i] = t.closed(l.members[i], members[order[at+1]].Offset-members[i].Offset)
			members[i].Type = l.members[i].typ
		}
		sorted[at], l.length = members[i], l.members[i].length
	}
	fields, ok := vulkan.PaddedFields(t.m, sorted, 0)
	if !ok {
		t.unsupported("a struct with a member inside another, or inside its padding,")
	}
	for field, typ := range fields {
		if len(order) > 0 && typ == members[order[0]].Type {
			l.fields[order[0]], order = field, order[1:]
		}
	}
	l.typ = t.m.NewStruct("block." + cmp.Or(t.nameOf(e), "struct"))
	l.typ.SetBody(true, fields)
}
