package tollvm

import (
	"cmp"
	"iter"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderType returns the types that differ from a kernel's, and nil for the others.
func (t *translator) shaderType(op spvbin.Op, words []uint32) *ir.Type {
	const firstWithTargetTypes = 16
	switch op {
	case spvbin.OpTypePointer:
		space, ok := vulkan.SpaceOf(spvbin.StorageClass(words[0]))
		if spvbin.StorageClass(words[0]) == spvbin.StorageClassImage { // clang points to texels as into a buffer
			space, ok = vulkan.StorageSpace, true
		}
		if !ok {
			t.unsupported("the storage class %s in a compute shader", spvbin.StorageClass(words[0]))
		}
		if vulkan.IsLaidOut(space) {
			return t.m.PointerTo(t.layoutOf(layoutKey{id: words[1]}).typ, space)
		}
		return t.m.PointerTo(t.member(words[1]), space)
	case spvbin.OpTypeImage, spvbin.OpTypeSampler:
		if t.release < firstWithTargetTypes {
			diag.Bail(t.problem(diag.NeedsVersion, "a shader's images and samplers need the target types of LLVM %d", firstWithTargetTypes).
				Hint("pass --llvm-version=%d", firstWithTargetTypes))
		}
	case spvbin.OpTypeUntypedPointerKHR, spvbin.OpTypeAccelerationStructureKHR, spvbin.OpTypeRayQueryKHR, spvbin.OpTypeCooperativeMatrixKHR:
		t.unsupported("%s in a shader", op)
	default:
	}
	return nil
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
}

func (t *translator) memberDecorations(id uint32) iter.Seq[decoration] {
	return func(yield func(decoration) bool) {
		for l := range t.linksOf(t.entry(spvbin.ID(id))) {
			if l.member >= 0 && !yield(t.decode(l)) {
				return
			}
		}
	}
}

func (t *translator) layoutOf(key layoutKey) *layout {
	if l := t.shader.layouts[key]; l != nil {
		return l
	}
	e := t.defined(key.id)
	l := &layout{id: key.id}
	switch def := t.definition(e); def.Op {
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
		if l.byRows = key.rowMajor; l.byRows {
			vector, count = t.m.Vector(vector.Elem, int(min(count, limit.Expansion))), vector.Len
		}
		t.stride(l, &layout{typ: vector}, count, key.matrixStride)
	case spvbin.OpTypeInt, spvbin.OpTypeFloat, spvbin.OpTypeVector:
		l.typ = t.typ(key.id)
	default:
		t.unsupported("%s in a buffer", def.Op)
	}
	t.shader.layouts[key] = l
	return l
}

func (t *translator) layOutArray(l *layout, e *entry, def spvbin.Inst, key layoutKey) {
	var count uint64
	if def.Op == spvbin.OpTypeArray {
		count = t.integer(def.Operands[2])
	}
	var stride uint32
	if words, ok := t.decorated(e, spvbin.DecorationArrayStride); ok {
		stride = words[0]
	}
	key.id = def.Operands[1]
	t.stride(l, t.layoutOf(key), count, stride)
}

// stride makes l an array. Stride 0 is that of an array of blocks, which has none.
func (t *translator) stride(l, element *layout, count uint64, stride uint32) {
	typ, size := element.typ, t.m.Layout().Size(element.typ)
	if stride != 0 && uint64(stride) < size {
		t.unsupported("a stride of %d for elements of %d bytes", stride, size)
	}
	if l.padded = uint64(stride) > size; l.padded {
		typ = t.m.Struct(true, typ, vulkan.Padding(t.m, uint64(stride)-size))
	}
	l.typ, l.members = t.m.Array(typ, count), []*layout{element}
}

func (t *translator) layOutStruct(l *layout, e *entry, ids []uint32) {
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
		sorted[at] = members[i]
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
