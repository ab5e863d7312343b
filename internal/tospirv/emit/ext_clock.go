package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderClock has the hook of SPV_KHR_shader_clock. Its clocks may change
// their rate, so they can count cycles but cannot be llvm.readsteadycounter.
func shaderClock() extension {
	return extension{
		only:       spvbin.ExtKHRShaderClock,
		intrinsics: map[ir.Intrinsic]callWriter{"llvm.readcyclecounter": (*functionWriter).readCycles},
	}
}

func (e *functionWriter) readCycles(in *ir.Value) {
	scope := e.id(e.m.Int32(int(spvbin.ScopeSubgroup)))
	e.result(in, spvbin.OpReadClockKHR, scope)
}
