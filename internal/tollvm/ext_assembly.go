package tollvm

import (
	"cmp"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var assemblyOperations = []operationRow{
	{spvbin.OpAsmCallINTEL, func(t *translator, _ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.callAsm(in.Operands[2:])
	}},
}

// inlineAsm takes the operands of an OpAsmINTEL: the function type, the target, the text and the constraints.
func (t *constantReader) inlineAsm(e entry, words []uint32) *ir.Value {
	t.expect(words[0], spvbin.OpTypeFunction)
	text, rest := t.text(words[2:])
	constraints, _ := t.text(rest)
	return t.m.NewAsm(t.typ(words[0]),
		ir.Asm{Text: text, Constraints: constraints, SideEffect: t.has(e, spvbin.DecorationSideEffectsINTEL)})
}

func (t *translator) callAsm(words []uint32) *ir.Value {
	t.expect(words[0], spvbin.OpAsmINTEL)
	asm := t.constant(words[0])
	call := t.callWith(asm.Elem, ir.CCall, t.operands(asm, words[1:]))
	ids, at := words[1:], 0
	for constraint := range asm.Asm().Entries() {
		if !constraint.IsArgument() || at == len(ids) {
			continue
		}
		if constraint.IsIndirect() { // LLVM wants to know what lies at the address
			if call.Attrs == nil {
				call.Attrs = call.Attrs.Clone(len(ids))
			}
			call.Attrs.Params[at] = call.Attrs.Params[at].With(ir.Attr{Kind: ir.AttrElementType,
				Type: cmp.Or(t.typeOf(ids[at]).Elem, t.m.I8)})
		}
		at++
	}
	return call
}
