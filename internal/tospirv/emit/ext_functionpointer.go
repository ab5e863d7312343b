package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// functionPointers has the hook of SPV_INTEL_function_pointers. Types, constants and calls come here by themselves.
func functionPointers() extension {
	return extension{function: (*functionWriter).decorateReferenced}
}

func (e *functionWriter) decorateReferenced(id word, f *ir.Func) {
	_, isReferenced := f.Attrs.OfFunc().Lookup("referenced-indirectly")
	if isReferenced {
		e.Hint(id, spvbin.DecorationReferencedIndirectlyINTEL)
	}
}

func (e *valueWriter) needFunctionPointers(what string) {
	if !e.env.Allows(spvbin.ExtINTELFunctionPointers) {
		diag.Bail(e.env.NeedsExtension(e.Pos, what, spvbin.ExtINTELFunctionPointers))
	}
	e.NeedCapability(spvbin.CapabilityFunctionPointersINTEL)
}

func (e *valueWriter) functionPointerType(t *ir.Type, class spvbin.StorageClass) word {
	e.needFunctionPointers("a pointer to a function")
	if e.env.FunctionPointerSpace {
		class = spvbin.StorageClassCodeSectionINTEL
	}
	return e.internType(spvbin.OpTypePointer, word(class), e.typeID(t.Elem))
}

// functionPointer writes a function's address.
func (e *valueWriter) functionPointer(f *ir.Func) word {
	e.needFunctionPointers("the address of @" + f.Name())
	if f.IsDeclaration() && !e.isImported(f) {
		e.refuse("wrap it in a function", "@%s becomes an instruction, so it has no address", f.Name())
	}
	return e.Intern(&e.Globals, spvbin.OpConstantFunctionPointerINTEL, e.typeID(f.Type), e.functionID(f))
}

func (e *functionWriter) indirectCall(in *ir.Value) {
	callee := in.Args[0].StripCasts().Func()
	if callee != nil {
		e.needFunctionPointers("a call to @" + callee.Name() + " with another type than its own")
	} else {
		e.needFunctionPointers("an indirect call")
	}
	e.args = e.appendArguments(append(e.args[:0], e.id(in.Args[0])), in)
	id := e.result(in, spvbin.OpFunctionPointerCallINTEL, e.args...)
	for i := range in.CallArgs() {
		for _, attribute := range slices.Backward(parameterAttributesOf(in.Attrs.OfParam(i), nil)) {
			e.Hint(id, spvbin.DecorationArgumentAttributeINTEL, word(i), word(attribute))
		}
	}
}
