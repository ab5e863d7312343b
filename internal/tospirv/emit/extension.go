package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// extensionTable lists the extensions that hook into the common code. Their hooks run in this order.
// Each is in a file of its own, whose name starts with ext_.
func extensionTable() []extension {
	return []extension{
		rawImages(),
		fpga(),
		registers(),
		functionPointers(),
		roundedDivision(),
		aliasing(),
		maxError(),
		smallFloats(),
		vectorCompute(),
		variableLengthArrays(),
		abort(),
		shaderClock(),
	}
}

// extension is what an extension adds to the common code. Any hook may be nil.
type extension struct {
	// only, unless it is 0, is the extension without which the hooks do not run.
	only spvbin.Extension

	// These translate calls. A declaration that has a writer is not imported.
	intrinsics  map[ir.Intrinsic]callWriter
	declaration func(f *ir.Func) callWriter // nil for a declaration that it does not know

	// These decorate what has just been written. An instruction comes only if it has metadata.
	function    func(e *functionWriter, id word, f *ir.Func)
	parameter   func(e *functionWriter, id word, f *ir.Func, i int)
	instruction func(e *functionWriter, id word, in *ir.Value)
	variable    func(e *valueWriter, id word, g *ir.Global)

	modes func(e *emitter, kernel *ir.Func) []mode
}

// callWriter translates a call that does not become an OpFunctionCall.
type callWriter func(e *functionWriter, call *ir.Value)

func writeNothing(*functionWriter, *ir.Value) {}

// activeExtensions returns the rows of the table that the options leave.
func activeExtensions(env *target.Env) []extension {
	return slices.DeleteFunc(extensionTable(), func(x extension) bool { return x.only != 0 && !env.Allows(x.only) })
}

// callWriterOf returns what translates calls to a declaration, or nil if they stay calls.
func (e *valueWriter) callWriterOf(f *ir.Func) callWriter {
	if f == nil || !f.IsDeclaration() {
		return nil
	}
	for i := range e.hooks {
		x := &e.hooks[i]
		write := x.intrinsics[f.Intrinsic]
		if write == nil && x.declaration != nil {
			write = x.declaration(f)
		}
		if write != nil {
			return write
		}
	}
	return coreIntrinsicWriter(f.Intrinsic)
}

func (e *functionWriter) extendFunction(id word, f *ir.Func) {
	for i := range e.hooks {
		hook := e.hooks[i].function
		if hook != nil {
			hook(e, id, f)
		}
	}
}

func (e *functionWriter) extendParameter(id word, f *ir.Func, index int) {
	for i := range e.hooks {
		hook := e.hooks[i].parameter
		if hook != nil {
			hook(e, id, f, index)
		}
	}
}

func (e *functionWriter) extendInstruction(id word, in *ir.Value) {
	for i := range e.hooks {
		hook := e.hooks[i].instruction
		if hook != nil {
			hook(e, id, in)
		}
	}
}

func (e *valueWriter) extendVariable(id word, g *ir.Global) {
	for i := range e.hooks {
		hook := e.hooks[i].variable
		if hook != nil {
			hook(e, id, g)
		}
	}
}

func (e *emitter) extensionModes(kernel *ir.Func) []mode {
	var modes []mode
	for i := range e.hooks {
		hook := e.hooks[i].modes
		if hook != nil {
			modes = append(modes, hook(e, kernel)...)
		}
	}
	return modes
}
