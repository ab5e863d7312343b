package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var arithmeticOps = [ir.NumOps]struct{ number, boolean spvbin.Op }{
	ir.FNeg: {number: spvbin.OpFNegate},
	ir.Add:  {spvbin.OpIAdd, spvbin.OpLogicalNotEqual},
	ir.Sub:  {spvbin.OpISub, spvbin.OpLogicalNotEqual},
	ir.Mul:  {spvbin.OpIMul, spvbin.OpLogicalAnd},
	ir.UDiv: {number: spvbin.OpUDiv},
	ir.SDiv: {number: spvbin.OpSDiv},
	ir.URem: {number: spvbin.OpUMod},
	ir.SRem: {number: spvbin.OpSRem},
	ir.FAdd: {number: spvbin.OpFAdd},
	ir.FSub: {number: spvbin.OpFSub},
	ir.FMul: {number: spvbin.OpFMul},
	ir.FDiv: {number: spvbin.OpFDiv},
	ir.FRem: {number: spvbin.OpFRem},
	ir.Shl:  {number: spvbin.OpShiftLeftLogical},
	ir.LShr: {number: spvbin.OpShiftRightLogical},
	ir.AShr: {number: spvbin.OpShiftRightArithmetic},
	ir.And:  {spvbin.OpBitwiseAnd, spvbin.OpLogicalAnd},
	ir.Or:   {spvbin.OpBitwiseOr, spvbin.OpLogicalOr},
	ir.Xor:  {spvbin.OpBitwiseXor, spvbin.OpLogicalNotEqual},
}

var comparisons = [...]struct{ number, boolean, pointer spvbin.Op }{
	ir.FOEQ: {number: spvbin.OpFOrdEqual},
	ir.FOGT: {number: spvbin.OpFOrdGreaterThan},
	ir.FOGE: {number: spvbin.OpFOrdGreaterThanEqual},
	ir.FOLT: {number: spvbin.OpFOrdLessThan},
	ir.FOLE: {number: spvbin.OpFOrdLessThanEqual},
	ir.FONE: {number: spvbin.OpFOrdNotEqual},
	ir.FORD: {number: spvbin.OpOrdered},
	ir.FUNO: {number: spvbin.OpUnordered},
	ir.FUEQ: {number: spvbin.OpFUnordEqual},
	ir.FUGT: {number: spvbin.OpFUnordGreaterThan},
	ir.FUGE: {number: spvbin.OpFUnordGreaterThanEqual},
	ir.FULT: {number: spvbin.OpFUnordLessThan},
	ir.FULE: {number: spvbin.OpFUnordLessThanEqual},
	ir.FUNE: {number: spvbin.OpFUnordNotEqual},
	ir.EQ:   {spvbin.OpIEqual, spvbin.OpLogicalEqual, spvbin.OpPtrEqual},
	ir.NE:   {spvbin.OpINotEqual, spvbin.OpLogicalNotEqual, spvbin.OpPtrNotEqual},
	ir.UGT:  {number: spvbin.OpUGreaterThan},
	ir.UGE:  {number: spvbin.OpUGreaterThanEqual},
	ir.ULT:  {number: spvbin.OpULessThan},
	ir.ULE:  {number: spvbin.OpULessThanEqual},
	ir.SGT:  {number: spvbin.OpSGreaterThan},
	ir.SGE:  {number: spvbin.OpSGreaterThanEqual},
	ir.SLT:  {number: spvbin.OpSLessThan},
	ir.SLE:  {number: spvbin.OpSLessThanEqual},
}

// operation returns the opcode of an instruction or constant expression that
// only computes a value, and appends its operands after the result.
func (e *valueWriter) operation(v *ir.Value, operands []word) (spvbin.Op, []word) {
	switch {
	case v.Op.IsBinary() || v.Op == ir.FNeg:
		return e.arithmetic(v), e.appendIDs(operands, v.Args)
	case v.Op.IsCast():
		return e.conversion(v), append(operands, e.id(v.Args[0]))
	}
	switch v.Op {
	case ir.ICmp, ir.FCmp:
		return e.comparison(v, operands)
	case ir.Select:
		return spvbin.OpSelect, e.selection(v, operands)
	case ir.GetElementPtr:
		return e.accessChain(v, operands)
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return e.compositeOperation(v, operands)
	default:
		e.refuseInstruction(v, "remove it from device code", "has no SPIR-V form")
		return 0, nil
	}
}

// sameAs returns the value that an instruction equals without computing anything, or nil.
func (e *functionWriter) sameAs(in *ir.Value) *ir.Value {
	switch {
	case in.Op.IsCast() && e.isNoOp(in), in.Op == ir.GetElementPtr && len(in.Args) == 1:
		return in.Args[0]
	case in.Op == ir.FCmp && in.Pred == ir.FFalse:
		return e.m.Zero(in.Type)
	case in.Op == ir.FCmp && in.Pred == ir.FTrue:
		return e.m.Int(in.Type, 1)
	case in.Op == ir.ExtractElement || in.Op == ir.InsertElement:
		lane, ok := in.Args[len(in.Args)-1].Uint()
		if ok && lane >= in.Args[0].Type.Len {
			return e.m.Poison(in.Type)
		}
	}
	return nil
}

func (e *valueWriter) arithmetic(v *ir.Value) spvbin.Op {
	if v.Type.Scalar().IsInt(1) {
		return e.unlessMissing(v, arithmeticOps[v.Op].boolean)
	}
	return arithmeticOps[v.Op].number
}

func (e *valueWriter) unlessMissing(v *ir.Value, op spvbin.Op) spvbin.Op {
	if op == spvbin.OpNop {
		e.refuseInstruction(v, "compute it in an instruction, on a wider type",
			"of "+v.Args[0].Type.String()+" has no SPIR-V form here")
	}
	return op
}

func (e *valueWriter) comparison(v *ir.Value, operands []word) (spvbin.Op, []word) {
	row, t := comparisons[v.Pred], v.Args[0].Type
	switch {
	case t.Scalar().IsInt(1):
		return e.unlessMissing(v, row.boolean), e.appendIDs(operands, v.Args)
	case !t.Scalar().IsPointer():
		return e.unlessMissing(v, row.number), e.appendIDs(operands, v.Args)
	case e.opaqueOp(t.Scalar()) != spvbin.OpNop:
		e.refuseInstruction(v, "compare something else", "of images, samplers or other handles has no SPIR-V form")
	case v.IsInst() && row.pointer != spvbin.OpNop && !t.IsVector() && e.UseVersion(spvbin.Version14):
		return row.pointer, e.appendIDs(operands, v.Args)
	}
	address := e.m.Like(t, e.m.IntType(e.env.PointerBits))
	for _, arg := range v.Args {
		if v.IsInst() {
			operands = append(operands, e.temporary(spvbin.OpConvertPtrToU, address, e.id(arg)))
		} else {
			operands = append(operands,
				e.id(e.m.Expr(ir.Value{Op: ir.PtrToInt, Type: address, Args: []*ir.Value{arg}})))
		}
	}
	return row.number, operands
}

// selection returns a select's operands. Before 1.4 the condition has as many lanes as the result, which is no aggregate.
func (e *valueWriter) selection(v *ir.Value, operands []word) []word {
	condition := e.id(v.Args[0])
	switch {
	case e.env.API == target.OpenCL && !v.Type.IsAggregate() && !e.hasNull(v.Type) &&
		e.opaqueOp(v.Type) != spvbin.OpTypePipe:
		e.refuseInstruction(v, "choose between them with a branch", "of images or samplers has no SPIR-V form")
	case v.Type.IsAggregate():
		e.NeedVersion(spvbin.Version14, "select of an aggregate")
	case v.Type.IsVector() && !v.Args[0].Type.IsVector() && !e.UseVersion(spvbin.Version14):
		lanes := e.m.Like(v.Type, e.m.I1)
		if v.IsInst() {
			condition = e.temporary(spvbin.OpCompositeConstruct, lanes,
				slices.Repeat([]word{condition}, lanes.Lanes())...)
		} else {
			condition = e.id(e.m.Splat(lanes, v.Args[0]))
		}
	}
	return e.appendIDs(append(operands, condition), v.Args[1:])
}
