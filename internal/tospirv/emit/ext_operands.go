package emit

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// checkOperands refuses a vendor's instruction whose operands break its extension's rules.
func (e *emitter) checkOperands(in *ir.Value, op spvbin.Op) {
	problem := ""
	switch args := in.CallArgs(); {
	case kernel.HasUnaryRule(op):
		result := e.numbers(in.Type)
		if err := kernel.CheckUnary(e.pos, op, result, e.numbers(args[0].Type)); err != nil {
			diag.Bail(err)
		}
		if result.Matrix {
			e.needMatrixConversion(op)
		}
	case op >= spvbin.OpArbitraryFloatSinCosPiINTEL && op <= spvbin.OpArbitraryFloatPowNINTEL:
		e.needArbitrary(spvbin.ExtINTELArbitraryPrecisionFloatingPoint, "Floating")
	case op >= spvbin.OpFixedSqrtINTEL && op <= spvbin.OpFixedExpINTEL:
		e.needArbitrary(spvbin.ExtINTELArbitraryPrecisionFixedPoint, "Fixed")
	case op == spvbin.OpTaskSequenceCreateINTEL:
		problem = taskProblem(args)
	case op == spvbin.OpConvertHandleToImageINTEL:
		problem = e.handleProblem(in, spvbin.OpTypeImage)
	case op == spvbin.OpConvertHandleToSamplerINTEL:
		problem = e.handleProblem(in, spvbin.OpTypeSampler)
	case op == spvbin.OpConvertHandleToSampledImageINTEL:
		problem = e.handleProblem(in, spvbin.OpTypeSampledImage)
	case op == spvbin.OpBitwiseFunctionINTEL:
		problem = bitwiseProblem(in.Type, args)
	}
	if problem != "" {
		diag.Bail(kernel.Misuse(e.pos, op, problem))
	}
}

// needArbitrary refuses arithmetic of arbitrary precision in llvm-spirv's words.
func (e *emitter) needArbitrary(ext spvbin.Extension, point string) {
	alias, _ := spvbin.LookupExtension(strings.Replace(ext.String(), "INTEL", "ALTERA", 1))
	if !e.env.Allows(ext) && !e.env.Allows(alias) {
		diag.Bail(diag.Errorf(e.pos, diag.NeedsExtension, "InvalidInstruction: Can't translate llvm instruction:\n"+
			"%s point instructions can't be translated correctly without enabled %s extension!", point, ext).Hint("enable it with --spirv-ext=+%s", ext))
	}
}

func (e *emitter) numbers(t *ir.Type) (n kernel.Numbers) {
	if matrix, ok := e.matrixOf(t); ok {
		t, n.Matrix = matrix.Types[0], true
	} else if t.IsVector() {
		t, n.Lanes = t.Elem, t.Lanes()
	}
	if t.IsInteger() || t.IsFloat() {
		n.Float, n.Brain, n.Bits = t.IsFloat(), t.Kind == ir.BFloatKind, t.Bits
	}
	return n
}

// taskProblem takes the function, the pipelining, the cluster mode and the two capacities.
func taskProblem(args []*ir.Value) string {
	switch {
	case args[0].StripCasts().Func() == nil:
		return "First argument is expected to be a function."
	case args[1].Signed() < -1:
		return "Pipeline must be a 32 bit integer with the value bigger or equal to -1."
	case args[2].Signed() < -1 || args[2].Signed() > 1:
		return "ClusterMode valid values are -1, 0, 1."
	case args[3].Type.Bits >= 32 && args[3].Signed() < 0:
		return "GetCapacity must be an unsigned 32-bit integer."
	case args[4].Type.Bits >= 32 && args[4].Signed() < 0:
		return "AsyncCapacity must be an unsigned 32-bit integer."
	}
	return ""
}

// handleProblem checks an instruction of SPV_INTEL_bindless_images.
func (e *emitter) handleProblem(in *ir.Value, result spvbin.Op) string {
	if handle := in.CallArgs()[0].Type; !handle.IsInt(e.env.PointerBits) {
		return fmt.Sprintf("Parameter value must be a 32-bit scalar in case of Physical32 addressing model "+
			"or a 64-bit scalar in case of Physical64 addressing model\nType size: %d\nAddressing model: Physical%d", handle.Bits, e.env.PointerBits)
	}
	if e.opaqueOp(in.Type) != result {
		return "Incorrect return type of the instruction must be image/sampler/sampled image"
	}
	return ""
}

func bitwiseProblem(result *ir.Type, args []*ir.Value) string {
	if !result.Scalar().IsInteger() {
		return "Result type must be an integer scalar or vector."
	}
	for i, name := range [...]string{"A", "B", "C"} {
		if args[i].Type != result {
			return name + " must be the same as the result type."
		}
	}
	if args[3].Op != ir.ConstInt || !args[3].Type.IsInt(32) {
		return "LUTIndex must be a constant 32-bit integer."
	}
	return ""
}
