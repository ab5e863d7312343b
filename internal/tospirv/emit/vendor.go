package emit

import (
	"math"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// This file gathers the marks that vendor extensions put on functions, parameters, variables and instructions.

// vendorState is what the emitter keeps of those marks. Each map is made on first use.
type vendorState struct {
	annotations    map[annotationTopic][]word // the operands that each topic has
	aliasIDs       map[aliasKey]word
	repeatedScopes map[*ir.Metadata]bool
}

func (e *emitter) decorateVendorFunction(id word, f *ir.Func) {
	e.needRawImages(f)
	if f.Meta != nil {
		e.decorateFPGAFunction(id, f)
		e.registerHint(id, f)
	}
	if _, ok := f.Attrs.OfFunc().Lookup("referenced-indirectly"); ok {
		e.hint(id, spvbin.DecorationReferencedIndirectlyINTEL)
	}
	e.decorateVectorComputeFunction(id, f)
}

func (e *emitter) decorateVendorParameter(id word, f *ir.Func, i int) {
	if len(e.env.Extensions) == 0 {
		return
	}
	if f.Elem.Fields[i].IsPointer() {
		if location, ok := e.m.AttachedNamed(&f.Value, "kernel_arg_buffer_location").At(i).Uint(); ok && word(location) != math.MaxUint32 {
			e.hintOnce(id, spvbin.DecorationBufferLocationINTEL, word(location))
		}
		const aligned = word(spvbin.FunctionParameterAttributeRuntimeAlignedINTEL)
		if set, _ := e.m.AttachedNamed(&f.Value, "kernel_arg_runtime_aligned").At(i).Uint(); set != 0 && e.allowed(spvbin.KindFunctionParameterAttribute, aligned) {
			e.hintOnce(id, spvbin.DecorationFuncParamAttr, aligned)
		}
	}
	e.decorateVectorCompute(id, f.Attrs.OfParam(i))
}

func (e *emitter) decorateVendorVariable(id word, g *ir.Global) {
	if pipe, ok := e.m.AttachedNamed(&g.Value, "io_pipe_id").At(0).Uint(); ok {
		e.decorateOnce(id, spvbin.DecorationIOPipeStorageINTEL, []word{word(pipe)}) // no hint: it says where the data goes
	}
	e.decorateVectorCompute(id, g.Attrs.OfFunc())
}

func (e *emitter) decorateVendorInstruction(id word, in *ir.Value) {
	if isDivideOrSqrt(in) && e.isDecorated(id, spvbin.DecorationFPRoundingMode, nil) {
		e.needCapability(spvbin.CapabilityRoundedDivideSqrtINTEL)
	}
	if len(e.env.Extensions) == 0 {
		return
	}
	if in.Op == ir.Call {
		e.decorateAliasing(id, in)
	}
	e.decorateMaxError(id, in)
}

// vendorHandler returns what translates calls to a declaration that stands for a vendor's instructions, or nil.
func vendorHandler(f *ir.Func) func(*emitter, *ir.Value) {
	if f == nil || !f.IsDeclaration() {
		return nil
	}
	if _, ok := floatBuiltin(f); ok {
		return (*emitter).floatBuiltinCall
	}
	if _, ok := smallConversion(f); ok {
		return (*emitter).convertSmall
	}
	return nil
}

// subgroupMode turns a required size of -1 into the device's primary size, where SPV_INTEL_subgroup_requirements can say so.
func (e *emitter) subgroupMode(m mode) mode {
	const primary = 0
	if m.mode == spvbin.ExecutionModeSubgroupSize && m.operands[0] == math.MaxUint32 && e.env.Allows(spvbin.ExtINTELSubgroupRequirements) {
		return mode{spvbin.ExecutionModeNamedSubgroupSizeINTEL, []word{primary}}
	}
	return m
}

func (e *emitter) vendorModes(f *ir.Func) []mode {
	return slices.Concat(e.interfaceMode(f), e.registerMode(f), e.vectorComputeModes(f))
}

const registerAllocation = "RegisterAllocMode"

// registerHint says how many threads share a unit's registers, where SPV_INTEL_maximum_registers cannot.
func (e *emitter) registerHint(id word, f *ir.Func) {
	threads := [...]int{0, 8, 4}
	setting, ok := e.m.AttachedNamed(&f.Value, registerAllocation).At(0).Uint()
	if ok && setting < uint64(len(threads)) && !e.env.Allows(spvbin.ExtINTELMaximumRegisters) {
		e.hint(id, spvbin.DecorationUserSemantic, spvbin.AppendString(nil, "num-thread-per-eu "+strconv.Itoa(threads[setting]))...)
	}
}

func (e *emitter) registerMode(f *ir.Func) []mode {
	if !e.env.Allows(spvbin.ExtINTELMaximumRegisters) {
		return nil
	}
	setting := e.m.AttachedNamed(&f.Value, registerAllocation).At(0)
	if count, ok := setting.Uint(); ok {
		return []mode{{spvbin.ExecutionModeMaximumRegistersINTEL, []word{word(count)}}}
	}
	if count, ok := setting.At(0).Uint(); ok {
		return []mode{{spvbin.ExecutionModeMaximumRegistersIdINTEL, []word{e.id(e.m.Int32(int(count)))}}}
	}
	if setting.Text() == "AutoINTEL" {
		return []mode{{spvbin.ExecutionModeNamedMaximumRegistersINTEL, []word{word(spvbin.NamedMaximumNumberOfRegistersAutoINTEL)}}}
	}
	return nil
}

// hasEarlyReaders reports whether the caller has said that the driver reads SPIR-V with llvm-spirv 15 or earlier.
func (e *emitter) hasEarlyReaders() bool {
	const last = 15
	return e.env.DriverRelease != 0 && e.env.DriverRelease <= last
}
