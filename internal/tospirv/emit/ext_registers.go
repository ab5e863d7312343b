package emit

import (
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const registerAllocation = "RegisterAllocMode"

// registers has the hooks of SPV_INTEL_maximum_registers, and of the annotation that drivers read without it.
func registers() extension {
	return extension{function: (*functionWriter).registerHint, modes: (*emitter).registerMode}
}

// registerHint says how many threads share a unit's registers, where SPV_INTEL_maximum_registers cannot.
func (e *functionWriter) registerHint(id word, f *ir.Func) {
	threads := [...]int{0, 8, 4}
	setting, ok := e.m.AttachedNamed(&f.Value, registerAllocation).At(0).Uint()
	if ok && setting < uint64(len(threads)) && !e.env.Allows(spvbin.ExtINTELMaximumRegisters) {
		e.Hint(id, spvbin.DecorationUserSemantic,
			spvbin.AppendString(nil, "num-thread-per-eu "+strconv.Itoa(threads[setting]))...)
	}
}

func (e *emitter) registerMode(f *ir.Func) []mode {
	if !e.env.Allows(spvbin.ExtINTELMaximumRegisters) {
		return nil
	}
	setting := e.m.AttachedNamed(&f.Value, registerAllocation).At(0)
	count, ok := setting.Uint()
	if ok {
		return []mode{{spvbin.ExecutionModeMaximumRegistersINTEL, []word{word(count)}}}
	}
	count, ok = setting.At(0).Uint()
	if ok {
		return []mode{{spvbin.ExecutionModeMaximumRegistersIdINTEL, []word{e.id(e.m.Int32(int(count)))}}}
	}
	if setting.Text() == "AutoINTEL" {
		return []mode{{spvbin.ExecutionModeNamedMaximumRegistersINTEL,
			[]word{word(spvbin.NamedMaximumNumberOfRegistersAutoINTEL)}}}
	}
	return nil
}
