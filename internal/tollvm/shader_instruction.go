package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (t *shaderReader) ownStatement(in spvbin.Inst) bool {
	words := in.Operands
	switch {
	case in.Op == spvbin.OpStore:
		t.shaderStore(words[0], t.valueOf(words[1]), words[2:])
	case in.Op == spvbin.OpCopyMemory:
		t.shaderCopy(words[0], words[1], words[2:])
	case in.Op == spvbin.OpLoopMerge:
		flow := t.flow()
		flow.loops = append(flow.loops, shaderLoop{header: t.b.Block, merge: t.block(words[0])})
		return false
	case vulkan.Terminates(in.Op):
		t.raise(in, t.m.Void)
		t.b.Inst(ir.Unreachable, t.m.Void)
		t.b.Block = nil
	default:
		t.checkOwner(in.Op)
		return t.stagedIntrinsic(in.Op, t.m.Void, words) != nil
	}
	return true
}

// checkOwner refuses an instruction that only NVIDIA has, unless it needs nothing but numbers.
func (t *shaderReader) checkOwner(op spvbin.Op) {
	if op == spvbin.OpIgnoreIntersectionNV || op == spvbin.OpTerminateRayNV || op == spvbin.OpTraceNV ||
		op == spvbin.OpExecuteCallableNV || op == spvbin.OpCooperativeMatrixPerElementOpNV {
		t.unsupported("%s", op)
	}
}

func (t *shaderReader) ownOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	if t.folding() {
		return nil
	}
	t.checkOwner(in.Op)
	if spvop.IsConvergent(in.Op) {
		flow := t.flow()
		flow.grouped = append(flow.grouped, t.b.Block)
	}
	v := t.memoryOperation(typ, in)
	if v != nil {
		return v
	}
	v = t.compositeOperation(typ, in)
	if v != nil {
		return v
	}
	if vulkan.IsCooperativeMatrix(typ) && t.involvesCooperative(in) {
		return nil
	}
	switch words := in.Operands[2:]; in.Op {
	case spvbin.OpFAdd, spvbin.OpFSub, spvbin.OpFMul, spvbin.OpFDiv:
		return t.relaxed(in, words, func() *ir.Value { return t.simple(simpleOps[in.Op], typ, words) })
	case spvbin.OpVectorTimesScalar:
		return t.relaxed(in, words, func() *ir.Value { return t.compound(in.Op, typ, words) })
	case spvbin.OpMatrixTimesScalar, spvbin.OpVectorTimesMatrix, spvbin.OpMatrixTimesVector, spvbin.OpMatrixTimesMatrix,
		spvbin.OpOuterProduct:
		return t.relaxed(in, words, func() *ir.Value { return t.matrixOperation(in.Op, typ, words) })
	case spvbin.OpDot:
		return t.relaxed(in, words, func() *ir.Value { return t.raise(in, typ) })
	case spvbin.OpQuantizeToF16: // LLVM's way would need the device to have half
		return t.raise(in, typ)
	case spvbin.OpExtInst:
		return t.shaderExtInst(typ, in)
	default:
		return t.stagedIntrinsic(in.Op, typ, words)
	}
}

func (t *shaderReader) shaderExtInst(typ *ir.Type, in spvbin.Inst) *ir.Value {
	set, words := t.setOf(in), in.Operands[3:]
	switch {
	case set == spvbin.SetDebugPrintf:
		return t.debugPrintf(words[1:])
	case set == spvbin.SetGLSL && len(words) == 3:
		return t.withSecondResult(spvbin.GLSLOp(words[0]), typ, words[1], words[2])
	}
	return nil
}

// compositeOperation builds aggregates without memory, and calls what LLVM cannot do to a type with no size.
func (t *shaderReader) compositeOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	switch words := in.Operands[2:]; in.Op {
	case spvbin.OpCompositeConstruct:
		if typ.IsAggregate() {
			members := t.operands(nil, words)[1:]
			t.checkMembers(typ, members)
			if slices.ContainsFunc(members, (*ir.Value).IsLocal) {
				return t.assemble(typ, members)
			}
		}
	case spvbin.OpCompositeConstructReplicateEXT:
		if vulkan.IsCooperativeMatrix(typ) {
			return t.callBuiltin(spvop.Core(spvbin.OpCompositeConstruct), typ, t.operands(nil, words[:1])[1:])
		}
		if typ.IsAggregate() && t.value(words[0]).IsLocal() {
			members := t.operands(nil, t.replicate(typ, words[0]))[1:]
			t.checkMembers(typ, members)
			return t.assemble(typ, members)
		}
	case spvbin.OpCompositeExtract:
		if entersSizeless(t.value(words[0]).Type, words[1:]) {
			return t.raise(in, typ)
		}
		return t.extract(t.value(words[0]), words[1:])
	case spvbin.OpCompositeInsert:
		if entersSizeless(typ, words[2:]) {
			return t.raise(in, typ)
		}
		return t.insert(t.value(words[1]), t.value(words[0]), words[2:])
	case spvbin.OpCopyLogical:
		if typ.IsAggregate() && typ.NumMembers() == t.value(words[0]).Type.NumMembers() {
			return t.copyMembers(t.value(words[0]), typ)
		}
	default:
		return nil
	}
	if vulkan.IsOpenArray(typ) {
		t.unsupported("%s of an array whose length is a specialization constant", in.Op)
	}
	return nil
}

func entersSizeless(typ *ir.Type, indices []uint32) bool {
	for i := 0; typ != nil && i < len(indices); i++ {
		if vulkan.IsSizeless(typ) {
			return true
		}
		typ = typ.Member(uint64(indices[i]))
	}
	return false
}

func (t *shaderReader) copyMembers(v *ir.Value, typ *ir.Type) *ir.Value {
	if ir.Same(v.Type, typ) || !typ.IsAggregate() || v.Type.NumMembers() != typ.NumMembers() {
		return t.copyLogical(v, typ)
	}
	t.expand(typ.NumMembers())
	members := make([]*ir.Value, typ.NumMembers())
	for i := range members {
		members[i] = t.copyMembers(t.b.Extract(v, i), typ.Member(uint64(i)))
	}
	return t.assemble(typ, members)
}

// relaxed lets the arithmetic that translate adds be fused and regrouped, as Vulkan does unless the instruction
// or an execution mode says otherwise. Two shaders with an Invariant output must also be optimised alike.
func (t *shaderReader) relaxed(in spvbin.Inst, operands []uint32, translate func() *ir.Value) *ir.Value {
	for _, id := range operands {
		t.value(id)
	}
	first := len(t.b.Block.Insts)
	v := translate()
	e := t.entry(spvbin.ID(in.Operands[1]))
	exact := t.has(e, spvbin.DecorationNoContraction) || t.has(e, spvbin.DecorationFPFastMathMode) ||
		t.declares(spvbin.CapabilityFloatControls2) || t.invariant
	for _, made := range t.b.Block.Insts[first:] {
		if !exact && (made.Op.IsBinary() || made.Op == ir.Call) && made.Type.Scalar().IsFloat() {
			made.Flags |= ir.AllowContract | ir.Reassoc
		}
	}
	return v
}

// stagedIntrinsic returns nil unless the release has an intrinsic for the instruction.
// LLVM's own attributes would let a derivative sink into a branch, so the call is convergent.
func (t *shaderReader) stagedIntrinsic(op spvbin.Op, typ *ir.Type, words []uint32) *ir.Value {
	const firstWithAll = 22
	for _, row := range vulkan.StagedIntrinsics {
		switch {
		case row.Op != op || t.release < firstWithAll:
		case typ.IsVoid():
			return t.intrinsic(row.Name, typ, nil)
		default:
			call := t.overloaded(row.Name, typ, words[:1])
			call.Attrs = convergent(call.Attrs)
			return call
		}
	}
	return nil
}

func (t *shaderReader) debugPrintf(words []uint32) *ir.Value {
	t.need(words, 1)
	signature := t.m.FuncType(t.m.Void, nil, true)
	callee := t.m.LookupFunc(vulkan.DebugPrintf)
	if callee == nil {
		callee = t.m.NewFunc(vulkan.DebugPrintf, signature, 0)
	}
	if !callee.IsDeclaration() || callee.Elem != signature || t.defines(callee) {
		t.unsupported("a function named %s", vulkan.DebugPrintf)
	}
	call := t.callWith(signature, callee.CallConv(), t.operands(&callee.Value, words[1:]))
	format := stringAttribute(vulkan.FormatAttribute, t.stringOf(words[0]))
	call.Attrs = &ir.AttrList{Fn: ir.NewAttrSet(ir.Attr{Kind: ir.AttrNoMerge}, ir.Attr{Kind: ir.AttrNoUnwind}, format)}
	return call
}

// withSecondResult translates Modf and Frexp, which store one, and returns nil for any other instruction.
func (t *shaderReader) withSecondResult(op spvbin.GLSLOp, typ *ir.Type, x, pointer uint32) *ir.Value {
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
