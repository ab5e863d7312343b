package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// asmCall translates inline assembly with SPV_INTEL_inline_assembly.
func (e *emitter) asmCall(in *ir.Value) {
	e.needExtension(spvbin.ExtINTELInlineAssembly, "inline assembly")
	asm := in.Args[0].Asm()
	target := e.intern(&e.assembly, spvbin.OpAsmTargetINTEL, 0, spvbin.AppendString(nil, e.m.Triple)...)
	operands := spvbin.AppendString(spvbin.AppendString([]word{e.typeID(in.Elem), target}, untilNUL(asm.Text)), untilNUL(asm.Constraints))
	typeID, id := e.typeID(in.Type), e.newID()
	e.define(&e.assembly, spvbin.OpAsmINTEL, typeID, id, operands)
	if asm.SideEffect {
		e.decorate(id, spvbin.DecorationSideEffectsINTEL)
	}
	e.args = e.appendArguments(append(e.args[:0], id), in)
	e.result(in, spvbin.OpAsmCallINTEL, e.args...)
}
