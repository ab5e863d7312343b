package tollvm

import (
	"strconv"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// vectorComputeAttribute returns the attribute for a decoration that only SPV_INTEL_vector_compute has, or "".
func vectorComputeAttribute(kind spvbin.Decoration) string {
	if kind < spvbin.DecorationSIMTCallINTEL {
		return ""
	}
	return kernel.NameOf(kernel.VectorCompute, kind)
}

func vectorComputeValue(d decoration) ir.Attr {
	name := kernel.NameOf(kernel.VectorCompute, d.kind)
	switch {
	case len(d.words) > 0:
		return numberAttribute(name, d.words[0])
	case d.kind == spvbin.DecorationSingleElementVectorINTEL: // how many pointers lead to the vector
		return numberAttribute(name, 0)
	}
	return stringAttribute(name, "")
}

func numberAttribute(key string, n uint32) ir.Attr {
	return stringAttribute(key, strconv.FormatUint(uint64(n), 10))
}

// vectorComputeAttributes returns the attributes of a variable or a function.
func (t *translator) vectorComputeAttributes(e entry) (attrs []ir.Attr) {
	isFunction := t.definition(e).Op == spvbin.OpFunction
	control, controlled := uint32(0), false
	for d := range t.decorations(e) {
		switch d.kind {
		case spvbin.DecorationFunctionRoundingModeINTEL:
			for number, rounding := range kernel.Roundings {
				if d.words[1] == uint32(rounding.Mode) {
					control |= uint32(number) << kernel.RoundingShift
				}
			}
		case spvbin.DecorationFunctionDenormModeINTEL:
			if spvbin.FPDenormMode(d.words[1]) == spvbin.FPDenormModePreserve {
				control |= kernel.Denormals(d.words[0])
			}
		case spvbin.DecorationFunctionFloatingPointModeINTEL:
			if spvbin.FPOperationMode(d.words[1]) == spvbin.FPOperationModeALT {
				control |= kernel.AlternateFloats
			}
		default:
			isResults := isFunction && d.kind == spvbin.DecorationSingleElementVectorINTEL
			if vectorComputeAttribute(d.kind) != "" && !isResults ||
				d.kind == spvbin.DecorationVolatile && t.has(e, spvbin.DecorationVectorComputeVariableINTEL) {
				attrs = append(attrs, vectorComputeValue(d))
			}
			continue
		}
		controlled = true
	}
	if controlled {
		attrs = append(attrs, numberAttribute(kernel.FloatControl, control))
	}
	return attrs
}

// applyVectorComputeMode reports whether an attribute now holds an execution mode.
func (t *translator) applyVectorComputeMode(f *ir.Func, mode spvbin.ExecutionMode, words []uint32) bool {
	attrs := f.Attrs.OfFunc()
	bits, isControl := floatControlBits(mode, words)
	var attr ir.Attr
	_, isVectorCompute := attrs.Lookup(kernel.VectorFunction)
	switch {
	case mode == spvbin.ExecutionModeSharedLocalMemorySizeINTEL:
		attr = numberAttribute(kernel.SharedMemorySize, words[0])
	case mode == spvbin.ExecutionModeNamedBarrierCountINTEL:
		attr = numberAttribute(kernel.NamedBarrierCount, words[0])
	case isControl && isVectorCompute:
		text, _ := attrs.Lookup(kernel.FloatControl)
		control, _ := strconv.ParseUint(text, 10, 32)
		attr = numberAttribute(kernel.FloatControl, uint32(control)|bits)
	default:
		return false
	}
	f.Attrs = f.Attrs.Clone(0)
	f.Attrs.Fn = attrs.With(attr)
	return true
}

func floatControlBits(mode spvbin.ExecutionMode, words []uint32) (uint32, bool) {
	for number, rounding := range kernel.Roundings {
		if mode == rounding.OfKernel {
			return uint32(number) << kernel.RoundingShift, true
		}
	}
	switch mode {
	case spvbin.ExecutionModeDenormPreserve:
		return kernel.Denormals(words[0]), true
	case spvbin.ExecutionModeFloatingPointModeALTINTEL:
		return kernel.AlternateFloats, true
	default:
		return 0, mode == spvbin.ExecutionModeDenormFlushToZero ||
			mode == spvbin.ExecutionModeFloatingPointModeIEEEINTEL
	}
}
