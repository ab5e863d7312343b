package forward

import (
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// vectorComputeMarks are the string attributes that SPV_INTEL_vector_compute has decorations for.
var vectorComputeMarks = [...]namedDecoration{
	{"VCFunction", spvbin.DecorationVectorComputeFunctionINTEL},
	{"VCStackCall", spvbin.DecorationStackCallINTEL},
	{"VCSIMTCall", spvbin.DecorationSIMTCallINTEL},
	{"VCCallable", spvbin.DecorationVectorComputeCallableFunctionINTEL},
	{"VCGlobalVariable", spvbin.DecorationVectorComputeVariableINTEL},
	{"VCByteOffset", spvbin.DecorationGlobalVariableOffsetINTEL},
	{"VCVolatile", spvbin.DecorationVolatile},
	{"VCArgumentIOKind", spvbin.DecorationFuncParamIOKindINTEL},
	{"VCSingleElementVector", spvbin.DecorationSingleElementVectorINTEL},
	{"VCMediaBlockIO", spvbin.DecorationMediaBlockIOINTEL},
}

func (e *emitter) hasVectorCompute() bool { return e.env.Allows(spvbin.ExtINTELVectorCompute) }

// hasPrivateVariables reports whether a global may be in the private address space.
func (e *emitter) hasPrivateVariables() bool { return e.hasVectorCompute() }

func (e *emitter) privateVariableType(g *ir.Global) (spvbin.StorageClass, word) {
	e.needCapability(spvbin.CapabilityVectorComputeINTEL)
	return spvbin.StorageClassPrivate, e.internType(spvbin.OpTypePointer, word(spvbin.StorageClassPrivate), e.typeID(g.Elem))
}

// usesVectorCompute reports whether anything in the module is marked for the extension.
func (e *emitter) usesVectorCompute() bool {
	for g := range e.m.Globals() {
		if slices.ContainsFunc(vectorComputeMarks[:], func(row namedDecoration) bool { _, ok := g.Attrs.OfFunc().Lookup(row.name); return ok }) {
			return true
		}
	}
	return false
}

func numberAttribute(attrs ir.AttrSet, name string) (word, bool) {
	text, ok := attrs.Lookup(name)
	n, _ := strconv.ParseUint(text, 10, 32)
	return word(n), ok
}

func (e *emitter) decorateVectorCompute(id word, attrs ir.AttrSet) {
	if !e.hasVectorCompute() {
		return
	}
	for _, row := range vectorComputeMarks {
		n, ok := numberAttribute(attrs, row.name)
		switch {
		case !ok:
		case len(spvbin.KindDecoration.Enumerant(word(row.decoration)).Operands) > 0,
			row.decoration == spvbin.DecorationSingleElementVectorINTEL && n != 0: // how many pointers lead to the vector
			e.decorate(id, row.decoration, n)
		default:
			e.decorate(id, row.decoration)
		}
	}
}

// floatControl is the value of "VCFloatControl".
type floatControl word

func (c floatControl) alternate() bool { return c&1 != 0 }

// rounding indexes nearest, positive, negative and zero.
func (c floatControl) rounding() int { return int(c >> 4 & 3) }

func (c floatControl) keepsDenormals(width word) bool {
	return c&map[word]floatControl{16: 1 << 10, 32: 1 << 7, 64: 1 << 6}[width] != 0
}

func choose[T ~uint32](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

var floatWidths = [...]word{16, 32, 64}

func (e *emitter) decorateVectorComputeFunction(id word, f *ir.Func) {
	e.decorateVectorCompute(id, f.Attrs.OfFunc())
	e.decorateVectorCompute(id, f.Attrs.OfResult())
	n, ok := numberAttribute(f.Attrs.OfFunc(), "VCFloatControl")
	if !ok || !e.hasVectorCompute() || isKernel(f) {
		return
	}
	control := floatControl(n)
	rounding := [...]spvbin.FPRoundingMode{spvbin.FPRoundingModeRTE, spvbin.FPRoundingModeRTP, spvbin.FPRoundingModeRTN, spvbin.FPRoundingModeRTZ}
	for _, width := range floatWidths {
		e.decorate(id, spvbin.DecorationFunctionDenormModeINTEL, width,
			word(choose(control.keepsDenormals(width), spvbin.FPDenormModePreserve, spvbin.FPDenormModeFlushToZero)))
		e.decorate(id, spvbin.DecorationFunctionRoundingModeINTEL, width, word(rounding[control.rounding()]))
		e.decorate(id, spvbin.DecorationFunctionFloatingPointModeINTEL, width,
			word(choose(control.alternate(), spvbin.FPOperationModeALT, spvbin.FPOperationModeIEEE)))
	}
}

func (e *emitter) vectorComputeModes(f *ir.Func) []mode {
	if !e.hasVectorCompute() {
		return nil
	}
	var modes []mode
	attrs := f.Attrs.OfFunc()
	if n, ok := numberAttribute(attrs, "VCFloatControl"); ok {
		control := floatControl(n)
		rounding := [...]spvbin.ExecutionMode{spvbin.ExecutionModeRoundingModeRTE, spvbin.ExecutionModeRoundingModeRTPINTEL,
			spvbin.ExecutionModeRoundingModeRTNINTEL, spvbin.ExecutionModeRoundingModeRTZ}
		for _, width := range floatWidths {
			for _, m := range [...]spvbin.ExecutionMode{
				rounding[control.rounding()],
				choose(control.alternate(), spvbin.ExecutionModeFloatingPointModeALTINTEL, spvbin.ExecutionModeFloatingPointModeIEEEINTEL),
				choose(control.keepsDenormals(width), spvbin.ExecutionModeDenormPreserve, spvbin.ExecutionModeDenormFlushToZero),
			} {
				modes = append(modes, mode{m, []word{width}})
			}
		}
	}
	if size, ok := numberAttribute(attrs, "VCSLMSize"); ok {
		modes = append(modes, mode{spvbin.ExecutionModeSharedLocalMemorySizeINTEL, []word{size}})
	}
	if count, ok := numberAttribute(attrs, "VCNamedBarrierCount"); ok {
		modes = append(modes, mode{spvbin.ExecutionModeNamedBarrierCountINTEL, []word{count}})
	}
	return modes
}
