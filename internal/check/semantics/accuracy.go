package semantics

import (
	"math"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Accuracy tells apart the two spellings of a function where one may err more than the other.
type Accuracy struct {
	Function string // "" for any other call
	IsTight  bool
}

// AccuracyOf says which spelling a call has. LLVM rounds a square root correctly, where OpenCL may be some ulps off.
// OpenCL bounds the error of pown, where llvm.powi may round at each of its multiplications.
func AccuracyOf(m *ir.Module, call *ir.Value) Accuracy {
	callee := call.Callee()
	if callee == nil || !callee.IsDeclaration() || !call.Type.Scalar().IsFloat() {
		return Accuracy{}
	}
	switch callee.Intrinsic {
	case "llvm.sqrt":
		return Accuracy{"sqrt", !call.Flags.Has(ir.ApproxFunc) && allowedUlps(m, call) < rootUlps(call.Type)}
	case "llvm.powi":
		return Accuracy{"pown", false}
	}
	builtin, _ := opencl.Lookup(callee)
	if builtin.Name == "sqrt" || builtin.Name == "pown" {
		return Accuracy{builtin.Name, builtin.Name == "pown"}
	}
	return Accuracy{}
}

// IsLooserThan reports whether a call that has accuracy a may err more than one of the same function that has b.
func (a Accuracy) IsLooserThan(b Accuracy) bool {
	return a.Function == b.Function && b.IsTight && !a.IsTight
}

// rootUlps returns how far OpenCL's full profile lets a square root be off.
func rootUlps(t *ir.Type) float32 {
	switch t.Scalar().Bits {
	case 16:
		return 1.5
	case 32:
		return 3
	}
	return 0
}

func allowedUlps(m *ir.Module, in *ir.Value) float32 {
	ulps := m.AttachedNamed(in, "fpmath").At(0)
	if ulps == nil || ulps.Value() == nil {
		return 0
	}
	return math.Float32frombits(uint32(ulps.Value().Bits()))
}
