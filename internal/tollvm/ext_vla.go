package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var stackOperations = []operationRow{
	{spvbin.OpVariableLengthArrayINTEL, (*translator).variableLengthArray},
	{spvbin.OpUntypedVariableLengthArrayINTEL, (*translator).variableLengthArray},
	{spvbin.OpSaveMemoryINTEL, (*translator).saveStack},
}

func (t *translator) variableLengthArray(typ *ir.Type, in spvbin.Inst) *ir.Value {
	var elem *ir.Type
	words := in.Operands[2:]
	if in.Op == spvbin.OpUntypedVariableLengthArrayINTEL {
		elem, words = t.typ(words[0]), words[1:]
	} else {
		elem = t.pointee(typ)
	}
	length := t.value(words[0])
	slot := t.b.Alloca(elem, t.variableAlign(in, elem))
	slot.Args[0] = length
	return slot
}

func (t *translator) saveStack(typ *ir.Type, _ spvbin.Inst) *ir.Value {
	state := t.intrinsic("llvm.stacksave", t.m.PointerTo(t.m.I8, 0), []*ir.Type{t.m.PointerTo(t.m.I8, 0)})
	if !ir.Same(state.Type, typ) {
		return t.castPointer(state, typ)
	}
	return state
}

func (t *translator) restoreStack(state *ir.Value) {
	state = t.bytePointer(state)
	t.intrinsic("llvm.stackrestore", t.m.Void, []*ir.Type{state.Type}, state)
}
