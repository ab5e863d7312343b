package emit

import (
	"math"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// maxError has the hooks of SPV_INTEL_fp_max_error.
func maxError() extension {
	return extension{declaration: floatBuiltinWriter, instruction: (*functionWriter).decorateMaxError}
}

func floatBuiltinWriter(f *ir.Func) callWriter {
	_, ok := floatBuiltin(f)
	if !ok {
		return nil
	}
	return (*functionWriter).floatBuiltinCall
}

// floatBuiltin returns the instruction for one of the llvm.fpbuiltin intrinsics, which SYCL compilers write.
func floatBuiltin(f *ir.Func) (spvop.Op, bool) {
	name, ok := strings.CutPrefix(string(f.Intrinsic), "llvm.fpbuiltin.")
	if !ok {
		return spvop.Op{}, false
	}
	for _, op := range [...]spvbin.Op{spvbin.OpFAdd, spvbin.OpFSub, spvbin.OpFMul, spvbin.OpFDiv, spvbin.OpFRem} {
		if strings.EqualFold(op.Info().Name, name) {
			return spvop.Core(op), true
		}
	}
	info := spvbin.SetOpenCL.Lookup(name)
	if info != nil {
		return spvop.CL(spvbin.CLOp(info.Value)), true
	}
	return spvop.Op{}, false
}

func (e *functionWriter) floatBuiltinCall(in *ir.Value) {
	op, _ := floatBuiltin(in.Callee())
	var id word
	if op == spvop.CL(spvbin.CLSincos) && in.Type.IsVoid() {
		id = e.sinCos(in, op)
	} else {
		e.builtinCall(in, op)
		id = e.id(in)
	}
	ulps, ok := in.Attrs.OfFunc().Lookup(kernel.MaxError)
	if ok {
		e.Decorate(id, spvbin.DecorationFPMaxErrorDecorationINTEL, e.ulps(ulps))
	}
}

// sinCos translates the form that gives both results through pointers. OpenCL's returns the sine, whose id this returns.
func (e *functionWriter) sinCos(in *ir.Value, op spvop.Op) word {
	args := in.CallArgs()
	if len(args) != 3 || !args[0].Type.Scalar().IsFloat() || !args[1].Type.IsPointer() || !args[2].Type.IsPointer() {
		e.misused(in, op, "needs a number and two pointers")
	}
	x, sine, cosine := args[0], args[1], args[2]
	place := func(pointer *ir.Value) word {
		e.checkWritable(in, pointer)
		want := e.m.PointerTo(x.Type, pointer.Type.Space)
		if e.typeID(want) != e.typeID(pointer.Type) {
			return e.temporary(spvbin.OpBitcast, want, e.id(pointer))
		}
		return e.id(pointer)
	}
	id := e.temporary(spvbin.OpExtInst, x.Type, e.SetID(op.Set), op.ExtInst, e.id(x), place(cosine))
	e.Put(&e.Code, spvbin.OpStore, place(sine), id)
	return id
}

func (e *functionWriter) ulps(text string) word {
	ulps, err := strconv.ParseFloat(text, 32)
	if err != nil {
		e.malformed("the number for " + kernel.MaxError)
	}
	return math.Float32bits(float32(ulps))
}

// decorateMaxError keeps the error that any other instruction may have.
func (e *functionWriter) decorateMaxError(id word, in *ir.Value) {
	const decoration = spvbin.DecorationFPMaxErrorDecorationINTEL
	if !e.env.Allows(spvbin.ExtINTELFpMaxError) || e.IsDecorated(id, decoration, nil) {
		return
	}
	text := e.m.AttachedNamed(in, kernel.MaxError).At(0).Text()
	if text != "" {
		e.Decorate(id, decoration, e.ulps(text))
		return
	}
	ulps := in.Attached(ir.AttachFPMath).At(0)
	if ulps != nil && ulps.Value() != nil && ulps.Value().Type == e.m.Float {
		e.Decorate(id, decoration, word(ulps.Value().Bits()))
	}
}
