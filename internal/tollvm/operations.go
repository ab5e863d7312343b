package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// operationRow says how to translate an instruction that has a result. The commonest have no row: see operation.
type operationRow struct {
	op        spvbin.Op
	translate operationFunc
}

// operationFunc gives the value of in, whose result has the type typ.
type operationFunc func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value

// operationTables lists the rows of the core and of each extension. The rows lead back to rareOperation, and Go
// forbids such a cycle among variables, so that function finds them through the translator.
var operationTables = [...][]operationRow{
	coreOperations, assemblyOperations, fpgaOperations, maskedOperations, stackOperations,
}

// rareOperation translates an instruction by its row. One that has none becomes a call to a builtin.
func (t *translator) rareOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	for _, table := range t.operationTables {
		for _, row := range table {
			if row.op == in.Op {
				return row.translate(t, typ, in)
			}
		}
	}
	return t.raise(in, typ)
}

// coreOperations also has the extensions that are one instruction of LLVM's, or one intrinsic.
var coreOperations = []operationRow{
	{spvbin.OpUndef, undefined},
	{spvbin.OpPoisonKHR, undefined},
	{spvbin.OpSNegate, asCompound},
	{spvbin.OpNot, asCompound},
	{spvbin.OpLogicalNot, asCompound},
	{spvbin.OpSMod, asCompound},
	{spvbin.OpFMod, asCompound},
	{spvbin.OpVectorTimesScalar, asCompound},
	{spvbin.OpTranspose, onMatrices},
	{spvbin.OpMatrixTimesScalar, onMatrices},
	{spvbin.OpVectorTimesMatrix, onMatrices},
	{spvbin.OpMatrixTimesVector, onMatrices},
	{spvbin.OpMatrixTimesMatrix, onMatrices},
	{spvbin.OpOuterProduct, onMatrices},
	{spvbin.OpFunctionPointerCallINTEL, (*translator).indirectCall},
	{spvbin.OpVectorExtractDynamic, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.b.Inst(ir.ExtractElement, typ, t.value(in.Operands[2]), t.value(in.Operands[3]))
	}},
	{spvbin.OpVectorInsertDynamic, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		words := in.Operands[2:]
		return t.b.Inst(ir.InsertElement, typ, t.value(words[0]), t.value(words[1]), t.value(words[2]))
	}},
	{spvbin.OpCompositeConstruct, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.construct(typ, t.continued(in, 2, spvbin.OpCompositeConstructContinuedINTEL))
	}},
	{spvbin.OpCompositeConstructReplicateEXT, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.construct(typ, t.replicate(typ, in.Operands[2]))
	}},
	{spvbin.OpCopyObject, func(t *translator, _ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.copyObject(t.value(in.Operands[2]))
	}},
	{spvbin.OpCopyLogical, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.copyLogical(t.value(in.Operands[2]), typ)
	}},
	{spvbin.OpQuantizeToF16, func(t *translator, _ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.quantize(t.value(in.Operands[2]))
	}},
	{spvbin.OpPtrDiff, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.pointerDifference(typ, in.Operands[2:])
	}},
	{spvbin.OpSizeOf, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.sizeOf(typ, in.Operands[2])
	}},
	{spvbin.OpBitReverse, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.overloaded("llvm.bitreverse", typ, in.Operands[2:3])
	}},
	{spvbin.OpFmaKHR, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.overloaded("llvm.fma", typ, in.Operands[2:5])
	}},
	{spvbin.OpExpectKHR, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.overloaded("llvm.expect", typ, in.Operands[2:4])
	}},
	{spvbin.OpArithmeticFenceEXT, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.overloaded("llvm.arithmetic.fence", typ, in.Operands[2:3])
	}},
	{spvbin.OpFreezeKHR, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.b.Inst(ir.Freeze, typ, t.value(in.Operands[2]))
	}},
}

func undefined(t *translator, _ *ir.Type, in spvbin.Inst) *ir.Value {
	return t.newConstant(entry{}, in)
}

func asCompound(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
	return t.compound(in.Op, typ, in.Operands[2:])
}

func onMatrices(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
	return t.matrixOperation(in.Op, typ, in.Operands[2:])
}
