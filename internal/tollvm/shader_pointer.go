package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const firstWithStructuredGEP = 23

// view is what a pointer's IR value does not say of what it points to.
type view struct {
	layout   *layout    // nil outside buffers
	buffer   *ir.Global // the one that it points into, if that is known
	volatile bool
	align    ir.Align // what one access promises; zero if nothing
	// part selects a column of a matrix that is stored by rows, or a lane of a vector
	// of i1. Neither has an address, so the pointer is to the whole.
	part *ir.Value
}

// viewOf returns a pointer that an operand names.
func (t *shaderReader) viewOf(id uint32) (*ir.Value, view) {
	pointer := t.value(id)
	if !pointer.Type.IsPointer() || pointer.Type.Elem == nil && !vulkan.IsAddress(pointer.Type) {
		t.invalid("needs a pointer, not %s", pointer.Type)
	}
	v, known := t.views[id]
	if !known && (vulkan.IsLaidOut(pointer.Type.Space) || vulkan.IsAddress(pointer.Type)) {
		v.layout = t.layoutOf(layoutKey{id: t.pointerTypeOf(id).Operands[2]})
		v.volatile = t.volatileAddresses && vulkan.IsAddress(pointer.Type)
		if t.holdsMatrix(v.layout) {
			t.unsupported("a variable pointer to a matrix in a buffer")
		}
	}
	return pointer, v
}

func (t *shaderReader) pointerTypeOf(id uint32) spvbin.Inst {
	return t.expect(t.lookup(id).Operands[0], spvbin.OpTypePointer)
}

func (t *shaderReader) holdsMatrix(l *layout) bool {
	return l.typ.Kind == ir.ArrayKind && (t.lookup(l.id).Op == spvbin.OpTypeMatrix || t.holdsMatrix(l.members[0]))
}

// memoryOperation returns nil for an instruction that has nothing to do with pointers.
func (t *shaderReader) memoryOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	switch words := in.Operands[2:]; in.Op {
	case spvbin.OpLoad:
		return t.shaderLoad(t.valueType(typ), words[0], words[1:])
	case spvbin.OpVariable:
		return t.shaderLocal(in)
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain:
		base, v := t.viewOf(words[0])
		return t.shaderChain(in, base, v, words[1:])
	case spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain:
		base, v := t.viewOf(words[0])
		return t.shaderChain(in, t.stepped(base, words[0], t.value(words[1])), v, words[2:])
	case spvbin.OpCopyObject:
		if typ.IsPointer() {
			base, v := t.viewOf(words[0])
			return t.shaderChain(in, base, v, nil)
		}
	case spvbin.OpBitcast:
		return t.castAddress(t.value(words[0]), typ)
	case spvbin.OpPtrDiff:
		t.unsupported("%s in a shader", in.Op)
	case spvbin.OpArrayLength:
		pointer, v := t.viewOf(words[0])
		if v.layout == nil || uint64(words[1]) >= uint64(len(v.layout.fields)) {
			t.invalid("needs a member of a buffer")
		}
		return t.callBuiltin(spvop.Core(in.Op), typ, []*ir.Value{pointer, t.m.Int32(v.layout.fields[words[1]])})
	}
	return nil
}

// shaderLocal returns nil for a variable that is as a kernel's.
func (t *shaderReader) shaderLocal(in spvbin.Inst) *ir.Value {
	if len(in.Operands) < 4 || !vulkan.HoldsSizeless(t.pointee(t.typ(in.Operands[0]))) {
		return nil
	}
	initial := t.valueOf(in.Operands[3])
	slot := t.localVariable(spvbin.Inst{Op: in.Op, Operands: in.Operands[:3], At: in.At})
	t.checkType(initial, slot.Elem)
	t.store(slot, initial, nil)
	return slot
}

// castAddress returns nil unless a bitcast is from or to a buffer's address.
func (t *shaderReader) castAddress(x *ir.Value, typ *ir.Type) *ir.Value {
	from, to := vulkan.IsAddress(x.Type), vulkan.IsAddress(typ)
	switch {
	case from && to:
		return x
	case from:
		return t.b.Cast(ir.BitCast, t.b.Inst(ir.PtrToInt, t.m.I64, x), typ)
	case to:
		return t.b.Inst(ir.IntToPtr, typ, t.b.Cast(ir.BitCast, x, t.m.I64))
	}
	return nil
}

// stepped moves a pointer by some of what it points to.
func (t *shaderReader) stepped(base *ir.Value, id uint32, count *ir.Value) *ir.Value {
	words, hasStride := t.decorated(t.entry(spvbin.ID(t.pointerTypeOf(id).Operands[0])), spvbin.DecorationArrayStride)
	element := base.Type.Elem
	switch {
	case !count.Type.IsInteger():
		t.invalid("has an index of type %s", count.Type)
	case t.views[id].part != nil || element != nil && vulkan.HoldsSizeless(element):
		t.unsupported("%s on this pointer", t.at.Op)
	case hasStride && base.Type.Space != ir.LocalSpace && !t.typed:
		element = t.m.Array(t.m.I8, uint64(words[0]))
	case element == nil || base.Type.Space != ir.LocalSpace:
		t.unsupported("%s with no stride, or among typed pointers,", t.at.Op)
	}
	moved := t.b.GEP(0, element, base, count)
	moved.Type = base.Type
	return moved
}

// chain adds an llvm.structured.gep or, for the releases that lack it, a getelementptr. Base points to an elem.
func (t *shaderReader) chain(elem *ir.Type, base *ir.Value, indices ...*ir.Value) *ir.Value {
	if len(indices) == 0 {
		return base
	}
	if t.release >= firstWithStructuredGEP && !vulkan.IsAddress(base.Type) {
		call := vulkan.Chain(t.b, elem, base, indices...)
		if isResourceArray(base) {
			keepApart(call)
		}
		return call
	}
	all, reached := []*ir.Value{t.m.Int32(0)}, elem
	for _, index := range indices {
		reached, index = t.step(reached, index)
		all = append(all, index)
	}
	// Robust access may define an index past the end.
	if vulkan.IsLaidOut(base.Type.Space) || vulkan.IsAddress(base.Type) {
		return t.b.GEP(0, elem, base, all...)
	}
	return t.b.GEP(ir.InBounds, elem, base, all...)
}

// isResourceArray reports whether base is an array of resources, or a parameter that stands for one.
func isResourceArray(base *ir.Value) bool {
	elem := base.Type.Elem
	return vulkan.IsDescriptorArray(base) ||
		base.Type.Space == vulkan.HandleSpace && elem != nil && elem.Kind == ir.ArrayKind
}

// keepApart marks a call that picks one of an array of resources. If an optimiser
// merged those of two branches, an index that all threads share would come to vary.
func keepApart(call *ir.Value) {
	call.Attrs = call.Attrs.Clone(0)
	call.Attrs.Fn = call.Attrs.Fn.With(ir.Attr{Kind: ir.AttrNoMerge})
}

// sealedChain adds a call to __spirv_AccessChain, which no optimiser turns into an offset in bytes.
func (t *shaderReader) sealedChain(base *ir.Value, indices ...*ir.Value) *ir.Value {
	reached := vulkan.Select(base.Type.Elem, indices...)
	if reached == nil {
		t.invalid("has an index that selects no member")
	}
	pointer := t.m.PointerTo(reached, base.Type.Space)
	call := t.callBuiltin(spvop.Core(spvbin.OpAccessChain), pointer, append([]*ir.Value{base}, indices...))
	keepApart(call.StripCasts())
	call.Type = pointer
	return call
}

// needsSeal reports whether a chain cannot be an offset: what it indexes has no size, or is an interface
// variable. There an offset that may fall in several members would bring in built-ins that the shader does not use.
func needsSeal(base *ir.Value, indices []*ir.Value) bool {
	elem := base.Type.Elem
	if base.Op == ir.GlobalVar && vulkan.Is(base.Type.Space, vulkan.Interface) && elem.IsAggregate() {
		return vulkan.Innermost(elem).Kind == ir.StructKind || slices.ContainsFunc(indices, (*ir.Value).IsLocal)
	}
	return vulkan.HoldsSizeless(elem)
}

func (t *shaderReader) shaderChain(in spvbin.Inst, base *ir.Value, v view, ids []uint32) *ir.Value {
	indices := t.operands(nil, ids)[1:]
	for _, index := range indices {
		if !index.Type.IsInteger() {
			t.invalid("has an index of type %s", index.Type)
		}
	}
	// A resource has no size to step by.
	if len(indices) > 0 && isResourceArray(base) && t.release < firstWithStructuredGEP {
		base, indices = t.sealedChain(base, indices[0]), indices[1:]
		if v.layout != nil {
			v.layout = v.layout.members[0]
		}
	}
	var result *ir.Value
	if v.layout != nil {
		elem := v.layout.typ
		result = t.chain(elem, base, t.pathInBuffer(&v, indices)...)
	} else {
		result = t.plainChain(base, &v, indices)
	}
	t.views[in.Operands[1]] = v
	// Uniform is also the class of an older storage buffer, so one pointer type may stand for two spaces.
	e := t.entry(spvbin.ID(in.Operands[0]))
	stated := t.typ(in.Operands[0])
	if stated.IsPointer() && vulkan.IsLaidOut(stated.Space) && vulkan.IsLaidOut(result.Type.Space) {
		e.setType(t.m.PointerTo(stated.Elem, result.Type.Space))
	}
	return result
}

// plainChain selects a part of memory that has no explicit layout.
func (t *shaderReader) plainChain(base *ir.Value, v *view, indices []*ir.Value) *ir.Value {
	if len(indices) == 0 {
		return base
	}
	if v.part != nil {
		t.invalid("has an index that selects no member")
	}
	last := len(indices) - 1
	holder := vulkan.Select(base.Type.Elem, indices[:last]...)
	if holder != nil && holder.IsVector() && holder.Elem.IsInt(1) {
		v.part, indices = indices[last], indices[:last]
	}
	switch {
	case len(indices) > 0 && needsSeal(base, indices):
		return t.sealedChain(base, indices...)
	case vulkan.Select(base.Type.Elem, indices...) == nil:
		t.invalid("has an index that selects no member")
	}
	return t.chain(base.Type.Elem, base, indices...)
}

// pathInBuffer returns the indices that the IR's type needs, and moves the view along them.
func (t *shaderReader) pathInBuffer(v *view, indices []*ir.Value) (path []*ir.Value) {
	for _, index := range indices {
		switch l := v.layout; {
		case l.byRows && v.part != nil:
			path = append(l.steps(t.m, path, index), v.part)
			v.layout, v.part = &layout{typ: l.members[0].typ.Elem}, nil
		case l.byRows:
			v.part = index
		case l.typ.IsVector():
			path, v.layout = append(path, index), &layout{typ: l.typ.Elem}
		case l.typ.Kind == ir.ArrayKind:
			path, v.layout = l.steps(t.m, path, index), l.members[0]
		case index.Op == ir.ConstInt && index.Bits() < uint64(len(l.fields)):
			path, v.layout = append(path, t.m.Int32(l.fields[index.Bits()])), l.members[index.Bits()]
		default:
			t.invalid("has an index that selects no member")
		}
	}
	return path
}

// steps appends the indices that select an element of an array.
func (l *layout) steps(m *ir.Module, path []*ir.Value, index *ir.Value) []*ir.Value {
	path = append(path, index)
	if l.padded {
		return append(path, m.Int32(0))
	}
	return path
}
