package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

// matrixOf returns the cooperative matrix, or the joint matrix that came before it, that t stands for.
func (e *functionWriter) matrixOf(t *ir.Type) (builtin.Opaque, bool) {
	o, _ := builtin.OpaqueOf(e.m, t)
	return o, len(o.Types) == 1 && (o.Opcode == spvbin.OpTypeCooperativeMatrixKHR ||
		o.Opcode == spvbin.OpTypeJointMatrixINTEL)
}

// needMatrix checks a type that may be a cooperative matrix, and records what its components need.
func (e *valueWriter) needMatrix(t builtin.Opaque) {
	const scope, use = 0, 3
	if t.Opcode != spvbin.OpTypeCooperativeMatrixKHR {
		return
	}
	switch {
	case len(t.Types) != 1 || !t.Types[0].IsInteger() && !t.Types[0].IsFloat() || len(t.Ints) <= use:
		diag.Bail(validate.Misuse(e.Pos, t.Opcode,
			"it takes a type of number, a scope, the rows, the columns and a use"))
	case spvbin.Scope(t.Ints[scope]) > spvbin.ScopeInvocation:
		diag.Bail(validate.WrongOperand(e.Pos, t.Opcode, "scope", "a scope that a matrix can have"))
	case spvbin.CooperativeMatrixUse(t.Ints[use]) > spvbin.CooperativeMatrixUseMatrixAccumulatorKHR:
		diag.Bail(validate.WrongOperand(e.Pos, t.Opcode, "use", "MatrixA, MatrixB or Accumulator"))
	case t.Types[0].Kind == ir.BFloatKind:
		e.NeedCapability(spvbin.CapabilityBFloat16CooperativeMatrixKHR)
	case t.Types[0].IsInt(4) && e.env.Allows(spvbin.ExtINTELInt4):
		e.NeedCapability(spvbin.CapabilityInt4CooperativeMatrixINTEL)
	}
}

// needMatrixConversion records what converting a whole matrix to or from bfloat16 or TF32 needs.
func (e *functionWriter) needMatrixConversion(op spvbin.Op) {
	if !e.env.Allows(spvbin.ExtINTELJointMatrix) {
		err := e.env.NeedsExtension(e.Pos, op.String()+" of a cooperative matrix", spvbin.ExtINTELJointMatrix)
		err.Facts.Subject, err.Facts.Part = op.Info().Name, "matrix"
		diag.Bail(err)
	}
	switch op {
	case spvbin.OpRoundFToTF32INTEL:
		e.NeedCapability(spvbin.CapabilityCooperativeMatrixTF32ComponentTypeINTEL)
	case spvbin.OpConvertFToBF16INTEL, spvbin.OpConvertBF16ToFINTEL:
		e.NeedCapability(spvbin.CapabilityCooperativeMatrixBFloat16ComponentTypeINTEL)
	default:
		diag.Bail(validate.WrongOperand(e.Pos, op, "input", "no cooperative matrix"))
	}
}

// needSubgroupMatrix records what a sub-group's multiplication of matrices needs for the formats that its last operand names.
func (e *functionWriter) needSubgroupMatrix(op spvbin.Op, args []*ir.Value) {
	const (
		float8 = spvbin.MatrixMultiplyAccumulateOperandsMatrixAPackedFloat8E4M3INTEL | spvbin.MatrixMultiplyAccumulateOperandsMatrixBPackedFloat8E4M3INTEL |
			spvbin.MatrixMultiplyAccumulateOperandsMatrixAPackedFloat8E5M2INTEL | spvbin.MatrixMultiplyAccumulateOperandsMatrixBPackedFloat8E5M2INTEL
		float4 = spvbin.MatrixMultiplyAccumulateOperandsMatrixAPackedFloat4E2M1INTEL | spvbin.MatrixMultiplyAccumulateOperandsMatrixBPackedFloat4E2M1INTEL
	)
	e.NeedCapabilityFor(spvbin.CapabilitySubgroupMatrixMultiplyAccumulateINTEL, "", op.String())
	const typeAndResult = 2
	if typeAndResult+len(args) < len(op.Info().Operands) {
		return
	}
	formats := spvbin.MatrixMultiplyAccumulateOperands(args[len(args)-1].Bits())
	if formats&float8 != 0 {
		e.NeedExtension(spvbin.ExtINTELSubgroupMatrixMultiplyAccumulateFloat8, op.String()+" with FP8 operand flags")
	}
	if formats&float4 != 0 {
		e.NeedExtension(spvbin.ExtINTELSubgroupMatrixMultiplyAccumulateFloat4, op.String()+" with FP4 operand flags")
	}
}
