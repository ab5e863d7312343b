package forward

import (
	"math"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/marks"
	"github.com/llspv/llspv/spvbin"
)

// floatBuiltin returns the instruction for one of the llvm.fpbuiltin intrinsics, which SYCL compilers write.
func floatBuiltin(f *ir.Func) (builtin.Op, bool) {
	name, ok := strings.CutPrefix(string(f.Intrinsic), "llvm.fpbuiltin.")
	if !ok {
		return builtin.Op{}, false
	}
	for _, op := range [...]spvbin.Op{spvbin.OpFAdd, spvbin.OpFSub, spvbin.OpFMul, spvbin.OpFDiv, spvbin.OpFRem} {
		if strings.EqualFold(op.Info().Name, name) {
			return builtin.Core(op), true
		}
	}
	// sincos gives both results through pointers, and OpenCL's returns one.
	if info := spvbin.SetOpenCL.Lookup(name); info != nil && (name != "sincos" || !f.Result().IsVoid()) {
		return builtin.CL(spvbin.CLOp(info.Value)), true
	}
	return builtin.Op{}, false
}

func (e *emitter) floatBuiltinCall(in *ir.Value) {
	op, _ := floatBuiltin(in.Callee())
	e.builtinCall(in, op)
	if ulps, ok := in.Attrs.OfFunc().Lookup(marks.MaxError); ok {
		e.decorate(e.id(in), spvbin.DecorationFPMaxErrorDecorationINTEL, e.ulps(ulps))
	}
}

func (e *emitter) ulps(text string) word {
	ulps, err := strconv.ParseFloat(text, 32)
	if err != nil {
		e.malformed("the number for " + marks.MaxError)
	}
	return math.Float32bits(float32(ulps))
}

// decorateMaxError keeps the error that any other instruction may have.
func (e *emitter) decorateMaxError(id word, in *ir.Value) {
	const decoration = spvbin.DecorationFPMaxErrorDecorationINTEL
	if !e.env.Allows(spvbin.ExtINTELFpMaxError) || e.isDecorated(id, decoration, nil) {
		return
	}
	if text := e.m.AttachedNamed(in, marks.MaxError).At(0).Text(); text != "" {
		e.decorate(id, decoration, e.ulps(text))
	} else if ulps := in.Attached(ir.AttachFPMath).At(0); ulps != nil && ulps.Value != nil && ulps.Value.Type == e.m.Float {
		e.decorate(id, decoration, word(ulps.Value.Bits))
	}
}
