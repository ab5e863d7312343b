package emit

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The capabilities of floating-point atomics, for half, float, double and bfloat.
var (
	floatAdds = [...]spvbin.Capability{
		spvbin.CapabilityAtomicFloat16AddEXT, spvbin.CapabilityAtomicFloat32AddEXT,
		spvbin.CapabilityAtomicFloat64AddEXT,
		spvbin.CapabilityAtomicBFloat16AddINTEL,
	}
	floatMinMaxes = [...]spvbin.Capability{
		spvbin.CapabilityAtomicFloat16MinMaxEXT, spvbin.CapabilityAtomicFloat32MinMaxEXT,
		spvbin.CapabilityAtomicFloat64MinMaxEXT,
		spvbin.CapabilityAtomicBFloat16MinMaxINTEL,
	}
)

// needForTypes records the needs that the grammar cannot state, because they depend on an operand.
func (e *functionWriter) needForTypes(in *ir.Value, op spvop.Op) {
	args := in.CallArgs()
	switch code := op.Opcode; {
	case op.Rounding != 0 && isDivideOrSqrt(in):
		e.NeedCapability(spvbin.CapabilityRoundedDivideSqrtINTEL)
	case code >= spvbin.OpAtomicLoad && code <= spvbin.OpAtomicXor:
		e.needAtomic(in, code)
	case code == spvbin.OpAtomicFAddEXT || code == spvbin.OpAtomicFMinEXT || code == spvbin.OpAtomicFMaxEXT:
		e.needFloatAtomic(in, code)
	case code >= spvbin.OpSDot && code <= spvbin.OpSUDotAccSat:
		e.NeedCapability(dotInputCapability(args[0].Type))
	case code == spvbin.OpDot && in.Type.Kind == ir.BFloatKind:
		e.NeedCapability(spvbin.CapabilityBFloat16DotProductKHR)
	case code >= spvbin.OpGroupNonUniformIAdd && code <= spvbin.OpGroupNonUniformLogicalXor:
		if spvbin.GroupOperation(args[1].Bits()) == spvbin.GroupOperationClusteredReduce {
			e.NeedCapability(spvbin.CapabilityGroupNonUniformClustered)
		} else {
			e.NeedCapability(spvbin.CapabilityGroupNonUniformArithmetic)
		}
	case code == spvbin.OpImageRead || code == spvbin.OpImageWrite || code == spvbin.OpImageSampleExplicitLod:
		e.needMipmap(code, args)
	case op.Set == spvbin.SetOpenCL && spvbin.CLOp(op.ExtInst) == spvbin.CLPrintf:
		e.needPrintfFormat(args[0])
	case code == spvbin.OpControlBarrier && e.env.Allows(spvbin.ExtINTELDeviceBarrier):
		scope, known := args[0].Uint()
		if !known || spvbin.Scope(scope) == spvbin.ScopeDevice {
			e.NeedCapability(spvbin.CapabilityDeviceBarrierINTEL)
		}
	case code == spvbin.OpSubgroupMatrixMultiplyAccumulateINTEL ||
		code == spvbin.OpSubgroupScaledMatrixMultiplyAccumulateINTEL:
		e.needSubgroupMatrix(code, args)
	case code >= spvbin.OpSubgroupShuffleINTEL:
		e.checkOperands(in, code)
	}
}

func isDivideOrSqrt(in *ir.Value) bool {
	op, _ := spvop.Resolve(in.Callee())
	op.Rounding = 0
	return in.Op == ir.FDiv || op == spvop.Core(spvbin.OpFDiv) || op == spvop.CL(spvbin.CLSqrt)
}

func (e *functionWriter) needAtomic(in *ir.Value, op spvbin.Op) {
	t := in.Type
	args := in.CallArgs()
	if op == spvbin.OpAtomicStore {
		t = args[len(args)-1].Type
	}
	switch {
	case t.IsInt(64):
		e.NeedCapability(spvbin.CapabilityInt64Atomics)
	case t.Bits != 16 || !e.env.Allows(spvbin.ExtINTEL16bitAtomics):
	case t.Kind == ir.BFloatKind:
		e.NeedCapability(spvbin.CapabilityAtomicBFloat16LoadStoreINTEL)
	case t.IsInteger() && op <= spvbin.OpAtomicCompareExchangeWeak:
		e.NeedCapability(spvbin.CapabilityAtomicInt16CompareExchangeINTEL)
	case t.IsInteger():
		e.NeedCapability(spvbin.CapabilityInt16AtomicsINTEL)
	}
}

func (e *functionWriter) needFloatAtomic(in *ir.Value, op spvbin.Op) {
	format := slices.Index([]ir.TypeKind{ir.HalfKind, ir.FloatKind, ir.DoubleKind, ir.BFloatKind}, in.Type.Kind)
	if format < 0 {
		e.refuseInstruction(in, "use half, float or double", "on "+in.Type.String()+" has no SPIR-V form")
	}
	capabilities, base := floatMinMaxes, spvbin.ExtEXTShaderAtomicFloatMinMax
	if op == spvbin.OpAtomicFAddEXT {
		capabilities, base = floatAdds, spvbin.ExtEXTShaderAtomicFloatAdd
	}
	e.NeedCapabilityFor(capabilities[format], "", op.String())
	// The extensions for half and bfloat build on the one that defines the instruction.
	if !e.env.Allows(base) {
		e.env.Extensions = append(slices.Clip(e.env.Extensions), base)
	}
	e.NeedExtension(base, "")
}

// needArithmetic records that an instruction computes with bfloat, which SPV_KHR_bfloat16 can only move and convert.
func (e *functionWriter) needArithmetic(in *ir.Value, op spvbin.Op) {
	if in.Type.Scalar().Kind != ir.BFloatKind &&
		(len(in.Args) == 0 || in.Args[len(in.Args)-1].Type.Scalar().Kind != ir.BFloatKind) {
		return
	}
	inner, _ := spvop.Resolve(in.Callee())
	if op == spvbin.OpExtInst && inner != spvop.CL(spvbin.CLVloadn) && inner != spvop.CL(spvbin.CLNan) ||
		op >= spvbin.OpFNegate && op <= spvbin.OpVectorTimesScalar ||
		op >= spvbin.OpIsNan && op <= spvbin.OpUnordered ||
		op >= spvbin.OpFOrdEqual && op <= spvbin.OpFUnordGreaterThanEqual || op == spvbin.OpFmaKHR {
		e.typeID(e.m.Primitive(ir.BFloatKind))
		e.NeedCapabilityFor(spvbin.CapabilityBFloat16ArithmeticINTEL, "", "arithmetic on bfloat")
	}
}

func dotInputCapability(t *ir.Type) spvbin.Capability {
	switch {
	case !t.IsVector():
		return spvbin.CapabilityDotProductInput4x8BitPacked
	case t.Len == 4 && t.Elem.IsInt(8):
		return spvbin.CapabilityDotProductInput4x8Bit
	}
	return spvbin.CapabilityDotProductInputAll
}

// needMipmap declares ImageMipmap for a kernel that picks a level other than the first.
func (e *functionWriter) needMipmap(op spvbin.Op, args []*ir.Value) {
	mask := 2
	if op == spvbin.OpImageWrite {
		mask = 3
	}
	if e.env.API == target.Vulkan || len(args) < mask+2 {
		return
	}
	operands := spvbin.ImageOperands(args[mask].Bits())
	if operands&spvbin.ImageOperandsGrad != 0 || operands&spvbin.ImageOperandsLod != 0 && !args[mask+1].IsZero() {
		e.NeedCapability(spvbin.CapabilityImageMipmap)
	}
}

func (e *functionWriter) needPrintfFormat(format *ir.Value) {
	const ext = spvbin.ExtEXTRelaxedPrintfStringAddressSpace
	if format.Type.Space == ir.ConstantSpace {
		return
	}
	if !e.env.Allows(ext) {
		err := e.env.NeedsExtension(e.Pos, "a format of printf outside constant memory", ext)
		if err.Kind == diag.NeedsExtension {
			err.Code = diagnostic.PrintfAddressSpace
		}
		diag.Bail(err)
	}
	e.NeedExtension(ext, "")
}

// needLongVector allows a vector of any length by SPV_EXT_long_vector.
func (e *valueWriter) needLongVector(t *ir.Type) {
	if !e.env.Allows(spvbin.ExtEXTLongVector) {
		diag.Bail(e.env.NeedsLongVector(e.Pos, t))
	}
	e.NeedCapability(spvbin.CapabilityLongVectorEXT)
}
