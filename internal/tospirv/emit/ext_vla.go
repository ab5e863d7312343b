package emit

import (
	"cmp"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// variableLengthArray translates an alloca whose count, or whose running at all, is known only at run time.
func (e *emitter) variableLengthArray(in *ir.Value) {
	if !e.env.Allows(spvbin.ExtINTELVariableLengthArray) {
		e.refuse("enable it with --spirv-ext=+SPV_INTEL_variable_length_array", "InvalidInstruction: Can't translate llvm instruction:\n"+
			"%%%s = alloca %s, %s %%%s\nTranslation of dynamic alloca requires SPV_INTEL_variable_length_array extension.",
			cmp.Or(in.Name, "array"), in.Elem, in.Args[0].Type, cmp.Or(in.Args[0].Name, "count"))
	}
	if e.isUntyped(in.Type) {
		e.align(e.result(in, spvbin.OpUntypedVariableLengthArrayINTEL, e.typeID(in.Elem), e.id(in.Args[0])), in.Align)
	} else {
		e.align(e.result(in, spvbin.OpVariableLengthArrayINTEL, e.id(in.Args[0])), in.Align)
	}
}

// stackMark translates llvm.stacksave and llvm.stackrestore.
func (e *emitter) stackMark(in *ir.Value) {
	if in.Type.IsVoid() {
		e.put(&e.code, spvbin.OpRestoreMemoryINTEL, e.id(in.Args[1]))
	} else {
		e.result(in, spvbin.OpSaveMemoryINTEL)
	}
}
