package emit

import (
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// vectorCompute has the hooks of SPV_INTEL_vector_compute. Without the extension they refuse or warn.
func vectorCompute() extension {
	return extension{
		function: (*functionWriter).decorateVectorComputeFunction,
		parameter: func(e *functionWriter, id word, f *ir.Func, i int) {
			e.decorateVectorCompute(id, f.Attrs.OfParam(i))
		},
		variable: func(e *valueWriter, id word, g *ir.Global) { e.decorateVectorCompute(id, g.Attrs.OfFunc()) },
		modes:    (*emitter).vectorComputeModes,
	}
}

func (e *valueWriter) hasVectorCompute() bool { return e.env.Allows(spvbin.ExtINTELVectorCompute) }

func (e *valueWriter) privateVariableType(g *ir.Global) (spvbin.StorageClass, word) {
	e.NeedCapability(spvbin.CapabilityVectorComputeINTEL)
	return spvbin.StorageClassPrivate,
		e.internType(spvbin.OpTypePointer, word(spvbin.StorageClassPrivate), e.typeID(g.Elem))
}

// numberAttribute returns the value of a string attribute, which is 0 if it has none.
func (e *valueWriter) numberAttribute(attrs ir.AttrSet, name string) (word, bool) {
	text, ok := attrs.Lookup(name)
	if text == "" {
		return 0, ok
	}
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		e.malformed("the number for " + name)
	}
	return word(n), ok
}

func (e *valueWriter) decorateVectorCompute(id word, attrs ir.AttrSet) {
	if !e.hasVectorCompute() {
		return
	}
	for _, row := range kernel.VectorCompute {
		text, ok := attrs.Lookup(row.Name)
		if !ok {
			continue
		}
		var operands []word
		countsPointers := row.Decoration == spvbin.DecorationSingleElementVectorINTEL && text != "" && text != "0" // that lead to the vector
		if countsPointers || hasOperands(row.Decoration) {
			n, _ := e.numberAttribute(attrs, row.Name)
			operands = []word{n}
		}
		e.DecorateOnce(id, row.Decoration, operands)
	}
}

// floatControl is the value of "VCFloatControl".
type floatControl word

func (c floatControl) alternate() bool { return c&kernel.AlternateFloats != 0 }

// rounding indexes kernel.Roundings.
func (c floatControl) rounding() int { return int(c >> kernel.RoundingShift & 3) }

func (c floatControl) keepsDenormals(width word) bool {
	return word(c)&kernel.Denormals(width) != 0
}

func choose[T ~uint32](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

var floatWidths = [...]word{16, 32, 64}

func (e *functionWriter) decorateVectorComputeFunction(id word, f *ir.Func) {
	if !e.hasVectorCompute() {
		for _, name := range [...]string{kernel.FloatControl, kernel.SharedMemorySize, kernel.NamedBarrierCount} {
			n, given := e.numberAttribute(f.Attrs.OfFunc(), name)
			if n != 0 || given && name == kernel.FloatControl {
				diag.Bail(e.env.NeedsExtension(f.Pos, "the attribute "+name, spvbin.ExtINTELVectorCompute))
			}
		}
		_, given := f.Attrs.OfFunc().Lookup(kernel.VectorFunction)
		if given {
			e.env.Warn(lossy(f.Pos, "the attributes for vector computing, such as %q, were left out",
				kernel.VectorFunction).
				Hint("keep them with --spirv-ext=+%s", spvbin.ExtINTELVectorCompute))
		}
		return
	}
	e.decorateVectorCompute(id, f.Attrs.OfFunc())
	e.decorateVectorCompute(id, f.Attrs.OfResult())
	n, ok := e.numberAttribute(f.Attrs.OfFunc(), kernel.FloatControl)
	if !ok || isKernel(f) {
		return
	}
	control := floatControl(n)
	for _, width := range floatWidths {
		e.Decorate(id, spvbin.DecorationFunctionDenormModeINTEL, width,
			word(choose(control.keepsDenormals(width), spvbin.FPDenormModePreserve, spvbin.FPDenormModeFlushToZero)))
		e.Decorate(id, spvbin.DecorationFunctionRoundingModeINTEL, width,
			word(kernel.Roundings[control.rounding()].Mode))
		e.Decorate(id, spvbin.DecorationFunctionFloatingPointModeINTEL, width,
			word(choose(control.alternate(), spvbin.FPOperationModeALT, spvbin.FPOperationModeIEEE)))
	}
}

func (e *emitter) vectorComputeModes(f *ir.Func) []mode {
	if !e.hasVectorCompute() {
		return nil
	}
	var modes []mode
	attrs := f.Attrs.OfFunc()
	n, ok := e.numberAttribute(attrs, kernel.FloatControl)
	if ok {
		control := floatControl(n)
		for _, width := range floatWidths {
			for _, m := range [...]spvbin.ExecutionMode{
				kernel.Roundings[control.rounding()].OfKernel,
				choose(control.alternate(), spvbin.ExecutionModeFloatingPointModeALTINTEL,
					spvbin.ExecutionModeFloatingPointModeIEEEINTEL),
				choose(control.keepsDenormals(width), spvbin.ExecutionModeDenormPreserve,
					spvbin.ExecutionModeDenormFlushToZero),
			} {
				modes = append(modes, mode{m, []word{width}})
			}
		}
	}
	size, ok := e.numberAttribute(attrs, kernel.SharedMemorySize)
	if ok {
		modes = append(modes, mode{spvbin.ExecutionModeSharedLocalMemorySizeINTEL, []word{size}})
	}
	count, ok := e.numberAttribute(attrs, kernel.NamedBarrierCount)
	if ok {
		modes = append(modes, mode{spvbin.ExecutionModeNamedBarrierCountINTEL, []word{count}})
	}
	return modes
}
