package tollvm

import (
	"cmp"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// access is one set of memory operands.
type access struct {
	mask                spvbin.MemoryAccess
	align               ir.Align
	scopes, otherScopes uint32 // ids of alias scope lists
}

// decodeAccess returns the memory operands at the start of words, if any, and the words after them.
func (t *bodyReader) decodeAccess(words []uint32) (a access, rest []uint32) {
	if len(words) == 0 {
		return a, nil
	}
	a.mask, rest = spvbin.MemoryAccess(words[0]), words[1:]
	operand := func(bit spvbin.MemoryAccess) (word uint32) {
		if a.mask&bit != 0 {
			t.need(rest, 1)
			word, rest = rest[0], rest[1:]
		}
		return word
	}
	a.align = ir.AlignOf(uint64(operand(spvbin.MemoryAccessAligned)))
	const plain = spvbin.MemoryAccessVolatile | spvbin.MemoryAccessAligned | spvbin.MemoryAccessNontemporal |
		spvbin.MemoryAccessAliasScopeINTELMask | spvbin.MemoryAccessNoAliasINTELMask
	if a.mask&^plain != 0 {
		t.unsupported("the memory operand %s", a.mask&^plain)
	}
	a.scopes, a.otherScopes = operand(spvbin.MemoryAccessAliasScopeINTELMask),
		operand(spvbin.MemoryAccessNoAliasINTELMask)
	return a, rest
}

// applyAccess gives a load or a store of a type its memory operands.
func (t *translator) applyAccess(in *ir.Value, typ *ir.Type, words []uint32) *ir.Value {
	a, _ := t.decodeAccess(words)
	in.Align = a.align
	if in.Align == 0 {
		in.Align = t.impliedAlign(in.Args[len(in.Args)-1], typ)
	}
	if a.mask&spvbin.MemoryAccessVolatile != 0 {
		in.Flags |= ir.Volatile
	}
	if a.mask&spvbin.MemoryAccessNontemporal != 0 {
		t.m.Attach(in, ir.AttachNonTemporal, t.numbers(1))
	}
	t.attachScopes(in, a)
	return in
}

// impliedAlign returns the alignment of an access that states none: its type's, unless it lies in a packed struct.
func (t *bodyReader) impliedAlign(pointer *ir.Value, typ *ir.Type) ir.Align {
	const farthest = 8
	for range farthest {
		if pointer.Op != ir.GetElementPtr || t.flavor.isLogical() {
			break
		}
		reached := pointer.Elem
		for _, index := range pointer.Args[min(2, len(pointer.Args)):] {
			if reached.Packed {
				return ir.AlignOf(1)
			}
			reached, _ = t.step(reached, index)
		}
		pointer = pointer.Args[0]
	}
	return t.m.Layout().Align(typ)
}

func (t *translator) load(typ *ir.Type, words []uint32) *ir.Value {
	e := t.entry(spvbin.ID(words[0]))
	if e.value == nil {
		sampler, ok := t.heldSampler(t.definition(e))
		if ok {
			return t.callConstant(sampler)
		}
	}
	return t.applyAccess(t.b.Load(t.valueType(typ), t.value(words[0]), 0), typ, words[1:])
}

func (t *translator) store(words []uint32) {
	v := t.value(words[1])
	t.applyAccess(t.b.Store(v, t.value(words[0]), 0), v.Type, words[2:])
}

func (t *translator) localVariable(in spvbin.Inst) *ir.Value {
	v := t.decodeVariable(in)
	if v.class != spvbin.StorageClassFunction {
		t.invalid("is in a function, but has the storage class %s", v.class)
	}
	slot := t.b.Alloca(v.elem, t.variableAlign(in, v.elem))
	if v.initializer != 0 {
		initial := t.value(v.initializer)
		t.checkType(initial, v.elem)
		t.b.Store(initial, slot, min(slot.Align, t.m.Layout().Align(v.elem)))
	}
	t.annotateMembers(slot, in)
	return slot
}

func (t *bodyReader) variableAlign(def spvbin.Inst, elem *ir.Type) ir.Align {
	align := t.alignmentOf(t.entry(spvbin.ID(def.Operands[1])))
	if align != 0 {
		return align
	}
	return t.slotAlign(elem)
}

func (t *bodyReader) accessChain(op spvbin.Op, typ *ir.Type, words []uint32) *ir.Value {
	var elem *ir.Type
	if op >= spvbin.OpUntypedAccessChainKHR {
		elem, words = t.typ(words[0]), words[1:]
	}
	var room [8]*ir.Value
	args := append(room[:0], t.value(words[0]))
	if elem == nil {
		elem = t.pointee(t.typeOf(words[0]))
	}
	var flags ir.Flags
	switch op {
	case spvbin.OpInBoundsAccessChain, spvbin.OpUntypedInBoundsAccessChainKHR:
		flags = ir.InBounds
		fallthrough
	case spvbin.OpAccessChain, spvbin.OpUntypedAccessChainKHR:
		args = append(args, t.m.Int32(0))
	case spvbin.OpInBoundsPtrAccessChain, spvbin.OpUntypedInBoundsPtrAccessChainKHR:
		flags = ir.InBounds
	}
	reached := elem
	for _, id := range words[1:] {
		index := t.value(id)
		if len(args) > 1 {
			reached, index = t.step(reached, index)
		}
		args = append(args, index)
	}
	scalar := typ.Scalar()
	if scalar.IsPointer() && scalar.Elem == nil {
		typ = t.m.Like(typ, t.m.PointerTo(reached, scalar.Space))
	}
	in := t.b.Inst(ir.GetElementPtr, typ, args...)
	in.Elem, in.Flags = elem, flags
	return in
}

// step returns the member that an index selects, and the index as LLVM wants it.
func (t *bodyReader) step(composite *ir.Type, index *ir.Value) (*ir.Type, *ir.Value) {
	if composite.IsVector() && composite.Elem.Bits%8 != 0 && !t.flavor.isLogical() { // LLVM packs such lanes into bits
		t.unsupported("the address of a component of %s", composite)
	}
	if composite.Kind == ir.ArrayKind || composite.IsVector() {
		return composite.Elem, index
	}
	n, ok := index.SplatUint()
	member := composite.Member(n)
	if !ok || member == nil {
		t.invalid("has an index that selects no member of %s", composite)
	}
	if index.Type != t.m.I32 {
		index = t.m.Int32(int(n))
	}
	return member, index
}

// bytePointer returns a pointer as intrinsics take it.
func (t *bodyReader) bytePointer(pointer *ir.Value) *ir.Value {
	if !pointer.Type.IsPointer() {
		t.invalid("needs a pointer, not %s", pointer.Type)
	}
	if !t.typed {
		return pointer
	}
	return t.b.Cast(ir.BitCast, pointer, t.m.PointerTo(t.m.I8, pointer.Type.Space))
}

func (t *translator) copyMemory(in spvbin.Inst) {
	target, source, rest := t.value(in.Operands[0]), t.value(in.Operands[1]), in.Operands[2:]
	var size *ir.Value
	switch {
	case in.Op == spvbin.OpCopyMemorySized:
		size, rest = t.value(rest[0]), rest[1:]
	case t.typeDefinition(in.Operands[0]).Op == spvbin.OpTypePointer:
		size = t.m.Number(t.m.I64, t.m.Layout().Size(t.pointee(t.typeOf(in.Operands[0]))))
	default:
		size = t.m.Number(t.m.I64, t.m.Layout().Size(t.pointee(t.typeOf(in.Operands[1]))))
	}
	written, rest := t.decodeAccess(rest)
	read := written
	if len(rest) > 0 {
		read, _ = t.decodeAccess(rest)
	}
	target, source = t.bytePointer(target), t.bytePointer(source)
	volatile := t.m.Bool((written.mask|read.mask)&spvbin.MemoryAccessVolatile != 0)
	call := t.intrinsic("llvm.memcpy", t.m.Void, []*ir.Type{target.Type, source.Type, size.Type}, target, source, size,
		volatile)
	call.Attrs = alignedParameters(written.align, read.align)
	t.attachScopes(call, written)
}

func alignedParameters(aligns ...ir.Align) *ir.AttrList {
	list := &ir.AttrList{Params: make([]ir.AttrSet, len(aligns))}
	for i, align := range aligns {
		if align != 0 {
			list.Params[i] = ir.AttrSet{{Kind: ir.AttrAlign, Int: align.Bytes()}}
		}
	}
	return list
}

// lifetime drops a marker on less than a whole variable. It is only a hint, and LLVM's is about all of one.
func (t *bodyReader) lifetime(marker ir.Intrinsic, words []uint32) {
	pointer := t.value(words[0])
	slot := pointer.StripCasts()
	if slot.Op == ir.Alloca && (words[1] == 0 || uint64(words[1]) >= t.m.Layout().Size(slot.Elem)) {
		pointer = t.lifetimePointer(pointer)
		t.intrinsic(marker, t.m.Void, []*ir.Type{pointer.Type}, t.m.Int(t.m.I64, cmp.Or(int64(words[1]), -1)), pointer)
	}
}

// lifetimePointer is bytePointer, but reuses the cast that an earlier marker in the block made.
func (t *bodyReader) lifetimePointer(pointer *ir.Value) *ir.Value {
	last := t.marked
	if last.block == t.b.Block && last.pointer == pointer {
		return last.cast
	}
	t.marked = marked{t.b.Block, pointer, t.bytePointer(pointer)}
	return t.marked.cast
}

// marked is the operand of the latest lifetime marker.
type marked struct {
	block         *ir.Block
	pointer, cast *ir.Value
}

func (t *bodyReader) pointerDifference(typ *ir.Type, words []uint32) *ir.Value {
	x, y := t.value(words[0]), t.value(words[1])
	b, elem := t.b, cmp.Or(t.typeOf(words[0]).Elem, t.m.I8)
	if !x.Type.IsPointer() || !typ.IsInteger() {
		t.invalid("cannot turn %s into %s", x.Type, typ)
	}
	second := b.Expr(ir.Value{
		Op: ir.GetElementPtr, Type: b.PointerTo(elem, 0), Elem: elem,
		Args: []*ir.Value{b.Zero(b.PointerTo(elem, 0)), b.Int32(1)},
	})
	size := b.Expr(ir.Value{Op: ir.PtrToInt, Type: t.sizeType(), Args: []*ir.Value{second}})
	count := b.Binary(ir.SDiv, b.Binary(ir.Sub, b.Inst(ir.PtrToInt, size.Type, x),
		b.Inst(ir.PtrToInt, size.Type, y)), size)
	count.Flags = ir.Exact
	return b.Resize(ir.SExt, count, typ)
}

// sizeOf takes a pointer or, as some producers have it, a pointer's type.
func (t *bodyReader) sizeOf(typ *ir.Type, id uint32) *ir.Value {
	def := t.lookup(id)
	if def.Op.Info().HasType() {
		id = def.Operands[0]
	}
	if !typ.IsInteger() {
		t.invalid("cannot have type %s", typ)
	}
	return t.m.Number(typ, t.m.Layout().Size(t.pointee(t.typ(id))))
}
