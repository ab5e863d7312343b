package tollvm

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The memory operands of the Vulkan memory model. Those that make something available or visible bring a scope.
const (
	scopedAccess   = spvbin.MemoryAccessMakePointerAvailable | spvbin.MemoryAccessMakePointerVisible
	coherentAccess = scopedAccess | spvbin.MemoryAccessNonPrivatePointer
)

// splitAccess parts one set of memory operands into those that LLVM has, the scopes of the others, and what follows.
func (t *shaderReader) splitAccess(words []uint32) (plain, scopes, rest []uint32) {
	if len(words) == 0 {
		return nil, nil, nil
	}
	mask := spvbin.MemoryAccess(words[0])
	first := 1 + bits.OnesCount32(uint32(mask&spvbin.MemoryAccessAligned))
	end := first + bits.OnesCount32(uint32(mask&scopedAccess))
	t.need(words, end)
	return slices.Concat([]uint32{uint32(mask &^ coherentAccess)}, words[1:first]), words[first:end], words[end:]
}

// accessThrough returns the pointer and the view of an access, and the memory operands that LLVM has.
// An optimiser keeps no mark on a load or a store, so the others make the whole buffer coherent.
func (t *shaderReader) accessThrough(id uint32, words []uint32) (*ir.Value, view, []uint32) {
	pointer, v := t.viewOf(id)
	plain, scopes, _ := t.splitAccess(words)
	a, _ := t.decodeAccess(plain)
	v.volatile, v.align = v.volatile || a.mask&spvbin.MemoryAccessVolatile != 0, a.align
	space := pointer.Type.Space
	inBuffer := space == vulkan.StorageSpace || space == vulkan.AddressSpace
	if !inBuffer || len(words) == 0 || spvbin.MemoryAccess(words[0])&coherentAccess == 0 {
		return pointer, v, plain
	}
	t.memory.Coherent = true
	t.allCoherent = t.allCoherent || v.buffer == nil && space == vulkan.StorageSpace
	if v.buffer != nil {
		vulkan.Decorate(t.m, &v.buffer.Value, spvbin.DecorationCoherent)
	}
	for _, scope := range scopes {
		switch spvbin.Scope(t.integer(scope)) {
		case spvbin.ScopeDevice, spvbin.ScopeCrossDevice:
			t.memory.Scope = spvbin.ScopeDevice
		}
	}
	return pointer, v, plain
}

func (t *shaderReader) shaderCopy(target, source uint32, words []uint32) {
	pointee := t.typ(t.pointerTypeOf(source).Operands[2])
	read := words
	_, _, second := t.splitAccess(words)
	if len(second) > 0 {
		read = second
	}
	t.shaderStore(target, t.shaderLoad(t.valueType(pointee), source, read), words)
}

func (t *shaderReader) shaderLoad(typ *ir.Type, id uint32, words []uint32) *ir.Value {
	pointer, v, operands := t.accessThrough(id, words)
	switch {
	case v.layout != nil:
		return t.transfer(pointer, v, typ, nil)
	case v.part != nil:
		return t.b.Inst(ir.ExtractElement, typ, t.load(pointer.Type.Elem, pointer, operands), v.part)
	}
	return t.load(typ, pointer, operands)
}

func (t *shaderReader) shaderStore(id uint32, value *ir.Value, words []uint32) {
	pointer, v, operands := t.accessThrough(id, words)
	if v.layout != nil {
		t.transfer(pointer, v, value.Type, value)
		return
	}
	if v.part != nil {
		if vulkan.Is(pointer.Type.Space, vulkan.Shared) { // LLVM would write the lanes of other threads too
			diag.Bail(t.problem(diag.Unsupported,
				"a store to one lane of a shared vector of bool has no translation to LLVM IR").
				Hint("store the whole vector, or make it an array of bool or a vector of uint"))
		}
		all := pointer.Type.Elem
		value = t.b.Inst(ir.InsertElement, all, t.load(all, pointer, operands), value, v.part)
	}
	store := t.store(pointer, value, operands)
	if v.volatile && store.Op == ir.Store {
		store.Flags |= ir.Volatile
	}
}

// needsCall reports whether LLVM would miss that an access to all of a typ overlaps those to its parts.
// It takes a target type to be as large as a pointer, which holds any component of a cooperative matrix.
func needsCall(typ *ir.Type) bool {
	return vulkan.HoldsSizeless(typ) && !vulkan.IsCooperativeMatrix(typ)
}

// load is for memory that has no explicit layout.
func (t *shaderReader) load(typ *ir.Type, pointer *ir.Value, operands []uint32) *ir.Value {
	if needsCall(typ) {
		return t.callBuiltin(spvop.Core(spvbin.OpLoad), typ, []*ir.Value{pointer})
	}
	return t.applyAccess(t.b.Load(typ, pointer, 0), typ, operands)
}

// store is for memory that has no explicit layout.
func (t *shaderReader) store(pointer, value *ir.Value, operands []uint32) *ir.Value {
	if needsCall(value.Type) {
		return t.callBuiltin(spvop.Core(spvbin.OpStore), t.m.Void, []*ir.Value{pointer, value})
	}
	return t.applyAccess(t.b.Store(value, pointer, 0), value.Type, operands)
}

// transfer loads a typ from a buffer or, given a value, stores that, one number or vector at a time.
func (t *shaderReader) transfer(pointer *ir.Value, v view, typ *ir.Type, value *ir.Value) *ir.Value {
	l := v.layout
	if !l.typ.IsAggregate() {
		return t.transferNumbers(pointer, v, typ, value)
	}
	if vulkan.IsOpenArray(typ) {
		t.unsupported("an access to all of a buffer's array whose length is a specialization constant")
	}
	count := typ.NumMembers()
	fits := l.byRows || typ.Kind == l.typ.Kind && typ.Len == l.typ.Len
	if l.typ.Kind == ir.StructKind {
		fits = fits && count == uint64(len(l.fields))
	} else {
		fits = fits && count > 0
	}
	if !fits {
		t.invalid("has a value of type %s for memory of another", typ)
	}
	t.expand(4 * min(count, 1<<40))
	result := t.m.Poison(typ)
	for i := range int(count) {
		inner := view{layout: l, volatile: v.volatile, part: v.part}
		at := t.chain(l.typ, pointer, t.pathInBuffer(&inner, []*ir.Value{t.m.Int32(i)})...)
		if value != nil {
			t.transfer(at, inner, typ.Member(uint64(i)), t.b.Extract(value, i))
		} else {
			result = t.b.Insert(result, t.transfer(at, inner, typ.Member(uint64(i)), nil), i)
		}
	}
	return result
}

func (t *shaderReader) transferNumbers(pointer *ir.Value, v view, typ *ir.Type, value *ir.Value) (in *ir.Value) {
	if !ir.Same(typ, v.layout.typ) {
		t.invalid("has a value of type %s for memory that holds %s", typ, v.layout.typ)
	}
	align := max(t.m.Layout().Align(typ.Scalar()), v.align)
	if value == nil {
		in = t.b.Load(typ, pointer, align)
	} else {
		in = t.b.Store(value, pointer, align)
	}
	if v.volatile {
		in.Flags |= ir.Volatile
	}
	return in
}
