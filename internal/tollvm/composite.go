package tollvm

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// path follows literal indexes into a composite. It returns the operands of
// the extractvalue or insertvalue that passes its structs and arrays, the type
// that those reach, and the lane that is then selected in a vector, or -1.
func (t *bodyReader) path(typ *ir.Type, indexes []uint32) (steps []*ir.Value, reached *ir.Type, lane int) {
	for i, index := range indexes {
		member := typ.Member(uint64(index))
		if member == nil || typ.IsVector() && i < len(indexes)-1 {
			t.invalid("asks for member %d of %s, which has no such member", index, typ)
		}
		if typ.IsVector() {
			return steps, typ, int(index)
		}
		steps, typ = append(steps, t.m.Int32(int(index))), member
	}
	return steps, typ, -1
}

func (t *bodyReader) extractValue(composite *ir.Value, steps []*ir.Value, reached *ir.Type) *ir.Value {
	if len(steps) == 0 {
		return composite
	}
	return t.b.Inst(ir.ExtractValue, reached, slices.Insert(steps, 0, composite)...)
}

func (t *bodyReader) extract(composite *ir.Value, indexes []uint32) *ir.Value {
	steps, reached, lane := t.path(composite.Type, indexes)
	member := t.extractValue(composite, steps, reached)
	if lane >= 0 {
		return t.b.Extract(member, lane)
	}
	return member
}

func (t *bodyReader) insert(composite, member *ir.Value, indexes []uint32) *ir.Value {
	steps, reached, lane := t.path(composite.Type, indexes)
	if lane >= 0 {
		member = t.b.Insert(t.extractValue(composite, slices.Clip(steps), reached), member, lane)
	}
	t.checkType(member, reached)
	if len(steps) == 0 {
		return member
	}
	return t.b.Inst(ir.InsertValue, composite.Type, slices.Insert(steps, 0, composite, member)...)
}

// shuffle first widens the shorter vector, since LLVM's operands are of one type.
func (t *bodyReader) shuffle(x, y *ir.Value, components []uint32) *ir.Value {
	if !x.Type.IsVector() || !y.Type.IsVector() || len(components) == 0 {
		t.invalid("needs two vectors and a component")
	}
	first, second := x.Type.Lanes(), y.Type.Lanes()
	width := max(first, second)
	lanes := make([]int, 0, 16)
	for _, component := range components {
		lane := int(component)
		switch {
		case component == math.MaxUint32:
			lane = -1
		case uint64(component) >= uint64(first+second):
			t.invalid("selects component %d of %d", component, first+second)
		case lane >= first:
			lane += width - first
		}
		lanes = append(lanes, lane)
	}
	return t.b.Shuffle(t.widen(x, width), t.widen(y, width), lanes)
}

func (t *bodyReader) widen(vector *ir.Value, width int) *ir.Value {
	if vector.Type.Lanes() == width {
		return vector
	}
	t.expand(uint64(width))
	lanes := slices.Repeat([]int{-1}, width)
	for i := range vector.Type.Lanes() {
		lanes[i] = i
	}
	return t.b.Shuffle(vector, t.m.Poison(vector.Type), lanes)
}

// splat returns a vector with a scalar in each lane, spelled as LLVM's own builder does.
func (t *bodyReader) splat(scalar *ir.Value, typ *ir.Type) *ir.Value {
	if !typ.IsVector() {
		t.invalid("needs a vector, not %s", typ)
	}
	const firstWithLongIndex = 16
	index := t.m.Zero(t.m.I64)
	if t.release < firstWithLongIndex {
		index = t.m.Int32(0)
	}
	first := named(".splatinsert", t.b.Inst(ir.InsertElement, typ, t.m.Poison(typ), scalar, index))
	return t.b.Inst(ir.ShuffleVector, typ, first, t.m.Poison(typ), t.m.Zero(t.m.Like(typ, t.m.I32)))
}

// construct builds a composite. A vector's constituents may be vectors.
func (t *bodyReader) construct(typ *ir.Type, constituents []uint32) *ir.Value {
	members := make([]*ir.Value, 0, len(constituents))
	for _, id := range constituents {
		v := t.value(id)
		if typ.IsVector() && v.Type.IsVector() {
			members = t.appendLanes(members, v)
		} else {
			members = append(members, v)
		}
	}
	t.checkMembers(typ, members)
	switch {
	case !slices.ContainsFunc(members, (*ir.Value).IsLocal):
		return t.m.Aggregate(typ, members)
	case typ.IsVector() || isMatrix(typ):
		return t.assemble(typ, members)
	}
	slot, layout := t.temporary(typ), t.m.Layout()
	for i, member := range members {
		address := named("gep", t.b.GEP(ir.InBounds, typ, slot, t.m.Int32(0), t.m.Int32(i)))
		t.b.Store(member, address, min(layout.Align(member.Type),
			ir.AlignOf(layout.Offset(typ, uint64(i))|slot.Align.Bytes())))
	}
	return t.b.Load(typ, slot, layout.Align(typ))
}

func (t *bodyReader) appendLanes(members []*ir.Value, vector *ir.Value) []*ir.Value {
	t.expand(vector.Type.Len)
	for i := range vector.Type.Lanes() {
		lane := t.m.Member(vector, uint64(i))
		if lane != nil {
			members = append(members, lane)
		} else {
			members = append(members, t.b.Extract(vector, i))
		}
	}
	return members
}

// blank returns what a composite starts as before all its members are inserted, as the release's own tools spell it.
func (t *bodyReader) blank(typ *ir.Type) *ir.Value {
	const firstWithPoison = 20
	if t.release < firstWithPoison {
		return t.m.Undef(typ)
	}
	return t.m.Poison(typ)
}

func (t *bodyReader) assemble(typ *ir.Type, members []*ir.Value) *ir.Value {
	composite := t.blank(typ)
	for i, member := range members {
		composite = t.b.Insert(composite, member, i)
	}
	return composite
}

// copyObject passes a number through memory, since its copy is no constant and LLVM has no plain copy.
func (t *bodyReader) copyObject(v *ir.Value) *ir.Value {
	if v.Op == ir.ConstInt || v.Op == ir.ConstFloat {
		return t.reinterpret(v, v.Type)
	}
	return v
}

func (t *bodyReader) reinterpret(v *ir.Value, typ *ir.Type) *ir.Value {
	slot := t.temporary(v.Type)
	t.b.Store(v, slot, slot.Align)
	if t.typed {
		return t.b.Load(typ, t.b.Cast(ir.BitCast, slot, t.m.PointerTo(typ, 0)), slot.Align)
	}
	return t.b.Load(typ, slot, slot.Align)
}

// copyLogical gives a composite another type with the same members.
func (t *bodyReader) copyLogical(v *ir.Value, typ *ir.Type) *ir.Value {
	switch {
	case ir.Same(v.Type, typ):
		return v
	case !typ.IsAggregate() || v.Type.Kind != typ.Kind || v.Type.NumMembers() != typ.NumMembers():
		t.invalid("cannot turn %s into %s", v.Type, typ)
	case v.Type.Packed == typ.Packed && typ.Kind == ir.StructKind && slices.Equal(v.Type.Fields, typ.Fields):
		return t.reinterpret(v, typ)
	}
	t.expand(typ.NumMembers())
	members := make([]*ir.Value, typ.NumMembers())
	for i := range members {
		members[i] = t.copyLogical(t.b.Extract(v, i), typ.Member(uint64(i)))
	}
	return t.assemble(typ, members)
}
