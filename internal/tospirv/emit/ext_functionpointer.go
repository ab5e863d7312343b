package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (e *emitter) needFunctionPointers(what string) {
	if !e.env.Allows(spvbin.ExtINTELFunctionPointers) {
		diag.Bail(e.env.NeedsExtension(e.pos, what, spvbin.ExtINTELFunctionPointers))
	}
	e.needCapability(spvbin.CapabilityFunctionPointersINTEL)
}

func (e *emitter) functionPointerType(t *ir.Type, class spvbin.StorageClass) word {
	e.needFunctionPointers("a pointer to a function")
	if e.env.FunctionPointerSpace {
		class = spvbin.StorageClassCodeSectionINTEL
	}
	return e.internType(spvbin.OpTypePointer, word(class), e.typeID(t.Elem))
}

// functionPointer writes a function's address.
func (e *emitter) functionPointer(f *ir.Func) word {
	e.needFunctionPointers("the address of @" + f.Name)
	if f.IsDeclaration() && !e.isImported(f) {
		e.refuse("wrap it in a function", "@%s becomes an instruction, so it has no address", f.Name)
	}
	return e.intern(&e.globals, spvbin.OpConstantFunctionPointerINTEL, e.typeID(f.Type), e.functionID(f))
}

func (e *emitter) indirectCall(in *ir.Value) {
	if callee := in.Args[0].StripCasts().Func(); callee != nil {
		e.needFunctionPointers("a call to @" + callee.Name + " with another type than its own")
	} else {
		e.needFunctionPointers("an indirect call")
	}
	e.args = e.appendArguments(append(e.args[:0], e.id(in.Args[0])), in)
	id := e.result(in, spvbin.OpFunctionPointerCallINTEL, e.args...)
	for i := range in.CallArgs() {
		for _, attribute := range slices.Backward(parameterAttributesOf(in.Attrs.OfParam(i), nil)) {
			e.hint(id, spvbin.DecorationArgumentAttributeINTEL, word(i), word(attribute))
		}
	}
}
