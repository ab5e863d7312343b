package tollvm

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const firstWithStructuredGEP = 23

// view is what a pointer's IR value does not say of what it points to.
type view struct {
	layout   *layout // nil outside buffers
	volatile bool
	// part selects a column of a matrix that is stored by rows, or a lane of a vector
	// of i1. Neither has an address, so the pointer is to the whole.
	part *ir.Value
}

// with returns the view that an access with these memory operands has.
func (v view) with(operands []uint32) view {
	v.volatile = v.volatile || len(operands) > 0 && spvbin.MemoryAccess(operands[0])&spvbin.MemoryAccessVolatile != 0
	return v
}

// viewOf returns a pointer that an operand names.
func (t *translator) viewOf(id uint32) (*ir.Value, view) {
	pointer := t.value(id)
	if !pointer.Type.IsPointer() || pointer.Type.Elem == nil {
		t.invalid("needs a pointer, not %s", pointer.Type)
	}
	v, known := t.shader.views[id]
	if !known && vulkan.IsLaidOut(pointer.Type.Space) {
		if v.layout = t.layoutOf(layoutKey{id: t.expect(t.lookup(id).Operands[0], spvbin.OpTypePointer).Operands[2]}); t.holdsMatrix(v.layout) {
			t.unsupported("a variable pointer to a matrix in a buffer")
		}
	}
	return pointer, v
}

func (t *translator) holdsMatrix(l *layout) bool {
	return l.typ.Kind == ir.ArrayKind && (t.lookup(l.id).Op == spvbin.OpTypeMatrix || t.holdsMatrix(l.members[0]))
}

// shaderStatement translates the instructions with no result that differ from a kernel's, and reports whether in is one.
func (t *translator) shaderStatement(in spvbin.Inst) bool {
	switch words := in.Operands; in.Op {
	case spvbin.OpStore:
		t.shaderStore(words[0], t.valueOf(words[1]), words[2:])
	case spvbin.OpCopyMemory:
		pointee := t.typ(t.expect(t.lookup(words[1]).Operands[0], spvbin.OpTypePointer).Operands[2])
		written, read := words[2:], words[2:]
		if _, second := t.decodeAccess(written); len(second) > 0 {
			read = second
		}
		t.shaderStore(words[0], t.shaderLoad(t.valueType(pointee), words[1], read), written)
	case spvbin.OpLoopMerge:
		flow := t.flow()
		flow.loops = append(flow.loops, shaderLoop{header: t.b.Block, merge: t.block(words[0])})
		return false
	default:
		return false
	}
	return true
}

// shaderOperation translates the instructions with a result that differ from a kernel's, and returns nil for the others.
func (t *translator) shaderOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	if t.folding() {
		return nil
	}
	if spvop.IsConvergent(in.Op) {
		flow := t.flow()
		flow.grouped = append(flow.grouped, t.b.Block)
	}
	switch words := in.Operands[2:]; in.Op {
	case spvbin.OpLoad:
		return t.shaderLoad(t.valueType(typ), words[0], words[1:])
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain:
		return t.shaderChain(in, words[0], words[1:])
	case spvbin.OpCopyObject:
		if typ.IsPointer() {
			return t.shaderChain(in, words[0], nil)
		}
	case spvbin.OpPtrAccessChain, spvbin.OpPtrDiff:
		t.unsupported("%s in a shader", in.Op)
	case spvbin.OpArrayLength:
		pointer, v := t.viewOf(words[0])
		if v.layout == nil || uint64(words[1]) >= uint64(len(v.layout.fields)) {
			t.invalid("needs a member of a buffer")
		}
		return t.callBuiltin(spvop.Core(in.Op), typ, []*ir.Value{pointer, t.m.Int32(v.layout.fields[words[1]])})
	case spvbin.OpFAdd, spvbin.OpFSub, spvbin.OpFMul, spvbin.OpFDiv:
		return t.relaxed(in, t.simple(simpleOps[in.Op], typ, words))
	case spvbin.OpDot:
		return t.relaxed(in, t.raise(in, typ))
	case spvbin.OpExtInst:
		if t.setOf(in) == spvbin.SetGLSL && len(words) == 4 {
			return t.withSecondResult(spvbin.GLSLOp(words[1]), typ, words[2], words[3])
		}
	default:
	}
	return nil
}

// relaxed lets v be fused and regrouped, as Vulkan does unless the instruction or an execution mode says otherwise.
func (t *translator) relaxed(in spvbin.Inst, v *ir.Value) *ir.Value {
	e := t.entry(spvbin.ID(in.Operands[1]))
	exact := t.has(e, spvbin.DecorationNoContraction) || t.has(e, spvbin.DecorationFPFastMathMode) ||
		t.declares(spvbin.CapabilityFloatControls2)
	if !exact && v.Type.Scalar().IsFloat() {
		v.Flags |= ir.AllowContract | ir.Reassoc
	}
	return v
}

// withSecondResult translates Modf and Frexp, which store one, and returns nil for any other instruction.
func (t *translator) withSecondResult(op spvbin.GLSLOp, typ *ir.Type, x, pointer uint32) *ir.Value {
	second := typ
	switch op {
	case spvbin.GLSLModf:
		op = spvbin.GLSLModfStruct
	case spvbin.GLSLFrexp:
		op, second = spvbin.GLSLFrexpStruct, t.m.Like(typ, t.m.I32)
	default:
		return nil
	}
	both := t.callBuiltin(spvop.GLSL450(op), t.m.Struct(false, t.valueType(typ), second), []*ir.Value{t.valueOf(x)})
	t.shaderStore(pointer, t.b.Extract(both, 1), nil)
	return t.b.Extract(both, 0)
}

// chain adds an llvm.structured.gep or, for the releases that lack it, a getelementptr.
func (t *translator) chain(base *ir.Value, indices ...*ir.Value) *ir.Value {
	elem := base.Type.Elem
	if len(indices) == 0 {
		return base
	}
	if t.release >= firstWithStructuredGEP {
		call := vulkan.Chain(t.b, elem, base, indices...)
		if vulkan.IsDescriptorArray(base) {
			keepApart(call)
		}
		return call
	}
	all, reached := []*ir.Value{t.m.Int32(0)}, elem
	for _, index := range indices {
		reached, index = t.step(reached, index)
		all = append(all, index)
	}
	if vulkan.IsLaidOut(base.Type.Space) { // robust access may define an index past the end
		return t.b.GEP(0, elem, base, all...)
	}
	return t.b.GEP(ir.InBounds, elem, base, all...)
}

// keepApart marks a call that picks one of an array of resources. If an optimiser
// merged those of two branches, an index that all threads share would come to vary.
func keepApart(call *ir.Value) {
	call.Attrs = call.Attrs.Clone(0)
	call.Attrs.Fn = call.Attrs.Fn.With(ir.Attr{Kind: ir.AttrNoMerge})
}

func (t *translator) shaderChain(in spvbin.Inst, baseID uint32, ids []uint32) *ir.Value {
	base, v := t.viewOf(baseID)
	var path []*ir.Value
	reached := base.Type.Elem
	for _, id := range ids {
		index := t.value(id)
		if !index.Type.IsInteger() {
			t.invalid("has an index of type %s", index.Type)
		}
		switch l := v.layout; {
		case vulkan.IsDescriptorArray(base) && t.release < firstWithStructuredGEP: // a resource has no size to step by
			reached = reached.Elem
			pointer := t.m.PointerTo(reached, base.Type.Space)
			base = t.callBuiltin(spvop.Core(spvbin.OpAccessChain), pointer, []*ir.Value{base, index})
			keepApart(base.StripCasts())
			if base.Type = pointer; l != nil {
				v.layout = l.members[0]
			}
		case l != nil && l.byRows && v.part != nil:
			path = append(l.steps(t.m, path, index), v.part)
			v.layout, v.part = &layout{typ: l.members[0].typ.Elem}, nil
		case v.part == nil && (l != nil && l.byRows || l == nil && reached.IsVector() && reached.Elem.IsInt(1)):
			v.part = index
		case l == nil && v.part == nil:
			reached, _ = t.step(reached, index)
			path = append(path, index)
		case l != nil && l.typ.IsVector():
			path, v.layout = append(path, index), &layout{typ: l.typ.Elem}
		case l != nil && l.typ.Kind == ir.ArrayKind:
			path, v.layout = l.steps(t.m, path, index), l.members[0]
		case l != nil && index.Op == ir.ConstInt && index.Bits < uint64(len(l.fields)):
			path, v.layout = append(path, t.m.Int32(l.fields[index.Bits])), l.members[index.Bits]
		default:
			t.invalid("has an index that selects no member")
		}
	}
	result := t.chain(base, path...)
	t.shader.views[in.Operands[1]] = v
	// Uniform is also the class of an older storage buffer, so one pointer type may stand for two spaces.
	if e := t.entry(spvbin.ID(in.Operands[0])); e.typ.IsPointer() && vulkan.IsLaidOut(e.typ.Space) && vulkan.IsLaidOut(result.Type.Space) {
		e.typ = t.m.PointerTo(e.typ.Elem, result.Type.Space)
	}
	return result
}

// steps appends the indices that select an element of an array.
func (l *layout) steps(m *ir.Module, path []*ir.Value, index *ir.Value) []*ir.Value {
	if path = append(path, index); l.padded {
		return append(path, m.Int32(0))
	}
	return path
}

func (t *translator) shaderLoad(typ *ir.Type, id uint32, operands []uint32) *ir.Value {
	pointer, v := t.viewOf(id)
	switch {
	case v.layout != nil:
		return t.transfer(pointer, v.with(operands), typ, nil)
	case v.part != nil:
		return t.b.Inst(ir.ExtractElement, typ, t.loadWhole(pointer, operands), v.part)
	}
	return t.applyAccess(t.b.Load(typ, pointer, 0), typ, operands)
}

// loadWhole loads the vector that a lane with no address is in.
func (t *translator) loadWhole(pointer *ir.Value, operands []uint32) *ir.Value {
	whole := pointer.Type.Elem
	return t.applyAccess(t.b.Load(whole, pointer, 0), whole, operands)
}

func (t *translator) shaderStore(id uint32, value *ir.Value, operands []uint32) {
	pointer, v := t.viewOf(id)
	if v.layout != nil {
		t.transfer(pointer, v.with(operands), value.Type, value)
		return
	}
	if whole := pointer.Type.Elem; v.part != nil {
		if pointer.Type.Space == ir.LocalSpace { // LLVM would write the lanes of other threads too
			diag.Bail(t.problem(diag.Unsupported, "a store to one lane of a shared vector of bool has no translation to LLVM IR").
				Hint("store the whole vector, or make it an array of bool or a vector of uint"))
		}
		value = t.b.Inst(ir.InsertElement, whole, t.loadWhole(pointer, operands), value, v.part)
	}
	t.applyAccess(t.b.Store(value, pointer, 0), value.Type, operands)
}

// transfer loads a typ from a buffer or, given a value, stores that, one number or vector at a time.
func (t *translator) transfer(pointer *ir.Value, v view, typ *ir.Type, value *ir.Value) *ir.Value {
	l := v.layout
	if !l.typ.IsAggregate() {
		return t.transferNumbers(pointer, v, typ, value)
	}
	count := typ.NumMembers()
	if l.typ.Kind == ir.StructKind && count != uint64(len(l.fields)) || count == 0 || !l.byRows && (typ.Kind != l.typ.Kind || typ.Len != l.typ.Len) {
		t.invalid("has a value of type %s for memory of another", typ)
	}
	t.expand(4 * min(count, 1<<40))
	result := t.m.Poison(typ)
	for i := range int(count) {
		at, inner, member := pointer, view{layout: l, volatile: v.volatile}, (*ir.Value)(nil)
		switch {
		case l.byRows && v.part == nil:
			inner.part = t.m.Int32(i)
		case l.byRows:
			at, inner.layout = t.chain(pointer, append(l.steps(t.m, nil, t.m.Int32(i)), v.part)...), &layout{typ: l.members[0].typ.Elem}
		case l.typ.Kind == ir.ArrayKind:
			at, inner.layout = t.chain(pointer, l.steps(t.m, nil, t.m.Int32(i))...), l.members[0]
		default:
			at, inner.layout = t.chain(pointer, t.m.Int32(l.fields[i])), l.members[i]
		}
		if value != nil {
			member = t.b.Extract(value, i)
		}
		if member = t.transfer(at, inner, typ.Member(uint64(i)), member); value == nil {
			result = t.b.Insert(result, member, i)
		}
	}
	return result
}

func (t *translator) transferNumbers(pointer *ir.Value, v view, typ *ir.Type, value *ir.Value) (in *ir.Value) {
	if typ != v.layout.typ {
		t.invalid("has a value of type %s for memory that holds %s", typ, v.layout.typ)
	}
	if align := t.m.Layout().Align(typ.Scalar()); value == nil {
		in = t.b.Load(typ, pointer, align)
	} else {
		in = t.b.Store(value, pointer, align)
	}
	if v.volatile {
		in.Flags |= ir.Volatile
	}
	return in
}
