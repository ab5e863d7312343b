package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// flavor is all that differs between a module of kernels and a module of shaders. The translator
// offers it each type, instruction and mode first; nil or false leaves that to the common code.
type flavor interface {
	translateModule()
	// isLogical reports whether pointers only select parts of variables, whose layout nothing can see.
	isLogical() bool

	ownType(op spvbin.Op, words []uint32) *ir.Type
	// ownValue returns a constant of the module that is no constant in IR, as the current function computes it.
	ownValue(id uint32) *ir.Value
	// checkConstant ends the translation if an id is one that ownValue would compute.
	checkConstant(id uint32)
	ownStatement(in spvbin.Inst) bool
	ownOperation(typ *ir.Type, in spvbin.Inst) *ir.Value
	ownMode(f *ir.Func, d decoration) bool
}

// kernelReader is the flavor of OpenCL, which the common code is written for.
type kernelReader struct{ t *translator }

func (k kernelReader) translateModule()                           { k.t.translateKernels() }
func (kernelReader) isLogical() bool                              { return false }
func (kernelReader) ownType(spvbin.Op, []uint32) *ir.Type         { return nil }
func (kernelReader) ownValue(uint32) *ir.Value                    { return nil }
func (kernelReader) checkConstant(uint32)                         {}
func (kernelReader) ownStatement(spvbin.Inst) bool                { return false }
func (kernelReader) ownOperation(*ir.Type, spvbin.Inst) *ir.Value { return nil }
func (kernelReader) ownMode(*ir.Func, decoration) bool            { return false }

// chooseFlavor needs the index.
func (t *translator) chooseFlavor() flavor {
	isForOpenCL := spvbin.MemoryModel(t.memoryModel.Operands[1]) == spvbin.MemoryModelOpenCL ||
		t.declares(spvbin.CapabilityKernel)
	for _, in := range t.entryPoints {
		isForOpenCL = isForOpenCL || spvbin.ExecutionModel(in.Operands[0]) == spvbin.ExecutionModelKernel
	}
	if isForOpenCL {
		return kernelReader{t}
	}
	return newShaderReader(t)
}
