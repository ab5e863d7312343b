package emit

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// variableLengthArrays has the hooks of SPV_INTEL_variable_length_array.
func variableLengthArrays() extension {
	return extension{
		only: spvbin.ExtINTELVariableLengthArray,
		intrinsics: map[ir.Intrinsic]callWriter{
			"llvm.stacksave":    (*functionWriter).stackMark,
			"llvm.stackrestore": (*functionWriter).stackMark,
		},
	}
}

// variableLengthArray translates an alloca whose count, or whose running at all, is known only at run time.
func (e *functionWriter) variableLengthArray(in *ir.Value) {
	if !e.env.Allows(spvbin.ExtINTELVariableLengthArray) {
		e.refuseDynamicStack("alloca")
	}
	if e.isUntyped(in.Type) {
		e.align(e.result(in, spvbin.OpUntypedVariableLengthArrayINTEL, e.typeID(in.Elem), e.id(in.Args[0])), in.Align)
	} else {
		e.align(e.result(in, spvbin.OpVariableLengthArrayINTEL, e.id(in.Args[0])), in.Align)
	}
}

// refuseDynamicStack refuses an instruction or an intrinsic that makes the stack's size vary.
func (e *functionWriter) refuseDynamicStack(what string) {
	const ext = spvbin.ExtINTELVariableLengthArray
	err := diag.New(e.Pos, diagnostic.DynamicAlloca, "this %s changes the stack at run time, which needs %s", what, ext)
	diag.Bail(err.With(diag.Facts{Subject: what, Needs: ext.String()}).Hint("enable it with --spirv-ext=+%s", ext))
}

// stackMark translates llvm.stacksave and llvm.stackrestore.
func (e *functionWriter) stackMark(in *ir.Value) {
	if in.Type.IsVoid() {
		e.Put(&e.Code, spvbin.OpRestoreMemoryINTEL, e.id(in.Args[1]))
	} else {
		e.result(in, spvbin.OpSaveMemoryINTEL)
	}
}
