package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// flavor is all that differs between a module of kernels and a module of shaders.
// The emitter offers it each type and each instruction first; zero or false leaves that to the common code.
type flavor interface {
	writeModule() *spvbin.Module
	// findMerges settles the merge instructions of a function, before any of its blocks is written.
	findMerges(f *ir.Func)
	ownType(t *ir.Type) word
	ownInstruction(in *ir.Value) bool
}

// kernelWriter is the flavor of OpenCL, which the common code is written for.
type kernelWriter struct{ e *emitter }

func (k kernelWriter) writeModule() *spvbin.Module { return k.e.module() }
func (kernelWriter) ownType(*ir.Type) word         { return 0 }
func (kernelWriter) ownInstruction(*ir.Value) bool { return false }

func (k kernelWriter) findMerges(f *ir.Func) {
	k.e.numberBlocks(f)
	k.e.findLoopMerges(f)
}
