package emit

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

// checkOperands refuses a vendor's instruction whose operands break its extension's rules.
func (e *functionWriter) checkOperands(in *ir.Value, op spvbin.Op) {
	args := in.CallArgs()
	switch {
	case validate.HasUnaryRule(op):
		result := e.numbers(in.Type)
		err := validate.CheckUnary(e.Pos, op, result, e.numbers(args[0].Type))
		if err != nil {
			diag.Bail(err)
		}
		if result.Matrix {
			e.needMatrixConversion(op)
		}
	case op >= spvbin.OpArbitraryFloatSinCosPiINTEL && op <= spvbin.OpArbitraryFloatPowNINTEL:
		e.needArbitrary(op, spvbin.ExtINTELArbitraryPrecisionFloatingPoint)
	case op >= spvbin.OpFixedSqrtINTEL && op <= spvbin.OpFixedExpINTEL:
		e.needArbitrary(op, spvbin.ExtINTELArbitraryPrecisionFixedPoint)
	case op == spvbin.OpTaskSequenceCreateINTEL:
		e.checkTask(args)
	case op == spvbin.OpConvertHandleToImageINTEL:
		e.checkHandle(in, op, spvbin.OpTypeImage)
	case op == spvbin.OpConvertHandleToSamplerINTEL:
		e.checkHandle(in, op, spvbin.OpTypeSampler)
	case op == spvbin.OpConvertHandleToSampledImageINTEL:
		e.checkHandle(in, op, spvbin.OpTypeSampledImage)
	case op == spvbin.OpBitwiseFunctionINTEL:
		e.checkBitwise(in.Type, args)
	}
}

// needArbitrary refuses an instruction of arbitrary precision, unless its extension is enabled under either name.
func (e *functionWriter) needArbitrary(op spvbin.Op, ext spvbin.Extension) {
	alias, _ := spvbin.LookupExtension(strings.Replace(ext.String(), "INTEL", "ALTERA", 1))
	if !e.env.Allows(ext) && !e.env.Allows(alias) {
		diag.Bail(e.env.NeedsExtension(e.Pos, op.String(), ext))
	}
}

func (e *functionWriter) numbers(t *ir.Type) (n validate.Numbers) {
	matrix, ok := e.matrixOf(t)
	if ok {
		t, n.Matrix = matrix.Types[0], true
	} else if t.IsVector() {
		t, n.Lanes = t.Elem, t.Lanes()
	}
	if t.IsInteger() || t.IsFloat() {
		n.Float, n.Brain, n.Bits = t.IsFloat(), t.Kind == ir.BFloatKind, t.Bits
	}
	return n
}

// needOperand refuses an instruction, unless one of its parts is what it must be.
func (e *functionWriter) needOperand(holds bool, op spvbin.Op, part, mustBe string) {
	if !holds {
		diag.Bail(validate.WrongOperand(e.Pos, op, part, mustBe))
	}
}

// checkTask takes the function, the pipelining, the cluster mode and the two capacities.
func (e *functionWriter) checkTask(args []*ir.Value) {
	const op = spvbin.OpTaskSequenceCreateINTEL
	isUnsigned := func(v *ir.Value) bool { return v.Type.Bits < 32 || v.Signed() >= 0 }
	e.needOperand(args[0].StripCasts().Func() != nil, op, "Function", "a function")
	e.needOperand(args[1].Signed() >= -1, op, "Pipelined", "at least -1")
	e.needOperand(args[2].Signed() >= -1 && args[2].Signed() <= 1, op, "ClusterMode", "-1, 0 or 1")
	e.needOperand(isUnsigned(args[3]), op, "GetCapacity", "at least 0")
	e.needOperand(isUnsigned(args[4]), op, "AsyncCapacity", "at least 0")
}

// checkHandle checks an instruction of SPV_INTEL_bindless_images.
func (e *functionWriter) checkHandle(in *ir.Value, op, result spvbin.Op) {
	handle := in.CallArgs()[0].Type
	if !handle.IsInt(e.env.PointerBits) {
		mustBe := fmt.Sprintf("an i%d, as wide as a pointer", e.env.PointerBits)
		err := validate.WrongOperand(e.Pos, op, "handle", mustBe)
		err.Facts.Found, err.Facts.Most = uint64(handle.Bits), uint64(e.env.PointerBits)
		diag.Bail(err)
	}
	e.needOperand(e.opaqueOp(in.Type) == result, op, "result type", "an "+result.String())
}

func (e *functionWriter) checkBitwise(result *ir.Type, args []*ir.Value) {
	const op = spvbin.OpBitwiseFunctionINTEL
	e.needOperand(result.Scalar().IsInteger(), op, "result", "integers")
	for i, name := range [...]string{"operand A", "operand B", "operand C"} {
		e.needOperand(args[i].Type == result, op, name, "of the result's type")
	}
	e.needOperand(args[3].Op == ir.ConstInt && args[3].Type.IsInt(32), op, "LUTIndex", "a constant i32")
}
