package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// asmCall translates inline assembly with SPV_INTEL_inline_assembly.
func (e *functionWriter) asmCall(in *ir.Value) {
	e.NeedExtension(spvbin.ExtINTELInlineAssembly, "inline assembly")
	asm := in.Args[0].Asm()
	target := e.Intern(&e.Assembly, spvbin.OpAsmTargetINTEL, 0, spvbin.AppendString(nil, e.m.Triple)...)
	operands := spvbin.AppendString(spvbin.AppendString([]word{e.typeID(in.Elem), target}, build.UntilNUL(asm.Text)),
		build.UntilNUL(asm.Constraints))
	typeID, id := e.typeID(in.Type), e.NewID()
	e.Define(&e.Assembly, spvbin.OpAsmINTEL, typeID, id, operands)
	if asm.SideEffect {
		e.Decorate(id, spvbin.DecorationSideEffectsINTEL)
	}
	e.args = e.appendArguments(append(e.args[:0], id), in)
	e.result(in, spvbin.OpAsmCallINTEL, e.args...)
}
