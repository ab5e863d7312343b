package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// instruction translates one instruction of a function's body.
func (t *translator) instruction(in spvbin.Inst) {
	switch in.Op {
	case spvbin.OpLabel:
		t.startBlock(in.Operands[0])
		return
	case spvbin.OpNop, spvbin.OpLine, spvbin.OpNoLine, spvbin.OpName, spvbin.OpSelectionMerge,
		spvbin.OpCompositeConstructContinuedINTEL,
		spvbin.OpAliasDomainDeclINTEL, spvbin.OpAliasScopeDeclINTEL, spvbin.OpAliasScopeListDeclINTEL:
		return
	case spvbin.OpExtInst, spvbin.OpExtInstWithForwardRefsKHR:
		if !t.isSemantic(in) {
			return
		}
	}
	if t.b.Block == nil {
		t.invalid("is outside any block")
	}
	if !in.Op.Info().HasType() {
		t.statement(in)
		return
	}
	firstNew := t.fn.NumValues()
	v := t.operation(in)
	e := t.entry(spvbin.ID(in.Operands[1]))
	typ := t.typ(in.Operands[0])
	if !ir.Same(v.Type, typ) {
		t.invalid("gives %s, not %s", v.Type, typ)
	}
	if t.fn.NumValues() == firstNew+1 && int(v.ID) == firstNew && v.IsInst() && v.Args != nil && !t.verbatim {
		v = t.foldInstruction(e, v)
	}
	if v.IsInst() && int(v.ID) >= firstNew {
		if e.Name != 0 && !v.Type.IsVoid() {
			v.SetName(t.nameOf(e))
		}
		if e.HasLinks() {
			v = t.decorate(e, v)
		}
	}
	e.value = v
}

// statement translates an instruction that has no result.
func (t *translator) statement(in spvbin.Inst) {
	if t.flavor.ownStatement(in) {
		return
	}
	switch words := in.Operands; in.Op {
	case spvbin.OpStore:
		t.store(words)
	case spvbin.OpCopyMemory, spvbin.OpCopyMemorySized:
		t.copyMemory(in)
	case spvbin.OpLifetimeStart:
		t.lifetime("llvm.lifetime.start", words)
	case spvbin.OpLifetimeStop:
		t.lifetime("llvm.lifetime.end", words)
	case spvbin.OpBranch, spvbin.OpBranchConditional, spvbin.OpSwitch, spvbin.OpReturn, spvbin.OpReturnValue,
		spvbin.OpUnreachable, spvbin.OpAbortKHR:
		t.terminator(in)
	case spvbin.OpLoopMerge:
		t.loops = append(t.loops, loopControl{t.b.Block, in, words[2:]})
	case spvbin.OpLoopControlINTEL:
		t.need(words, 1)
		t.loops = append(t.loops, loopControl{t.b.Block, in, words})
	case spvbin.OpAssumeTrueKHR:
		t.intrinsic("llvm.assume", t.m.Void, nil, t.value(words[0]))
	case spvbin.OpRestoreMemoryINTEL:
		t.restoreStack(t.value(words[0]))
	case spvbin.OpMaskedScatterINTEL:
		t.scatter(words)
	default:
		t.raise(in, t.m.Void)
	}
}

// operation translates an instruction that has a result.
func (t *translator) operation(in spvbin.Inst) *ir.Value {
	typ, words := t.typ(in.Operands[0]), in.Operands[2:]
	if t.statesRounding {
		v := t.roundedOperation(typ, in)
		if v != nil {
			return v
		}
	}
	v := t.flavor.ownOperation(typ, in)
	if v != nil {
		return v
	}
	if t.smallNumbers {
		v := t.smallOperation(typ, in)
		if v != nil {
			return v
		}
	}
	if t.cooperative && t.involvesCooperative(in) {
		return t.raise(in, typ)
	}
	if in.Op == spvbin.OpConvertPtrToU && t.value(words[0]).Type.Kind == ir.TargetKind { // SYCL takes an image's index this way
		return t.raise(in, typ)
	}
	if int(in.Op) < len(simpleOps) && simpleOps[in.Op].op != 0 {
		return t.simple(simpleOps[in.Op], typ, words)
	}
	switch in.Op {
	case spvbin.OpLoad:
		return t.load(typ, words)
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR:
		return t.localVariable(in)
	case spvbin.OpAccessChain, spvbin.OpInBoundsAccessChain, spvbin.OpPtrAccessChain, spvbin.OpInBoundsPtrAccessChain,
		spvbin.OpUntypedAccessChainKHR, spvbin.OpUntypedInBoundsAccessChainKHR,
		spvbin.OpUntypedPtrAccessChainKHR, spvbin.OpUntypedInBoundsPtrAccessChainKHR:
		return t.accessChain(in.Op, typ, words)
	case spvbin.OpPhi:
		return t.phi(typ, in)
	case spvbin.OpSelect:
		return t.b.Inst(ir.Select, typ, t.value(words[0]), t.value(words[1]), t.value(words[2]))
	case spvbin.OpFunctionCall:
		return t.call(typ, words)
	case spvbin.OpExtInst, spvbin.OpExtInstWithForwardRefsKHR:
		return t.extInst(typ, in)
	case spvbin.OpCompositeExtract:
		return t.extract(t.value(words[0]), words[1:])
	case spvbin.OpCompositeInsert:
		return t.insert(t.value(words[1]), t.value(words[0]), words[2:])
	case spvbin.OpVectorShuffle:
		return t.shuffle(t.value(words[0]), t.value(words[1]), words[2:])
	case spvbin.OpBitcast:
		return t.bitcast(t.value(words[0]), typ)
	case spvbin.OpPtrCastToGeneric, spvbin.OpGenericCastToPtr, spvbin.OpPtrCastToCrossWorkgroupINTEL,
		spvbin.OpCrossWorkgroupCastToPtrINTEL:
		return t.castPointer(t.value(words[0]), typ)
	case spvbin.OpConvertFToU, spvbin.OpConvertFToS, spvbin.OpConvertSToF, spvbin.OpConvertUToF,
		spvbin.OpUConvert, spvbin.OpSConvert, spvbin.OpFConvert:
		return t.convert(typ, in)
	default:
		return t.rareOperation(typ, in)
	}
}
