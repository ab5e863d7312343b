package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

func (e *shaderWriter) ownInstruction(in *ir.Value) bool {
	e.needSmallTypes(in)
	switch in.Op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem:
		e.keepGrouping(in, e.result(in, e.arithmetic(in), e.id(in.Args[0]), e.id(in.Args[1])))
	case ir.Load:
		e.shaderLoad(in)
	case ir.Store:
		e.shaderStore(in)
	case ir.IntToPtr: // only addresses are left
		e.address(in, spvbin.OpConvertUToPtr, e.id(in.Args[0]))
	case ir.PtrToInt:
		e.result(in, spvbin.OpConvertPtrToU, e.id(in.Args[0]))
	case ir.Unreachable:
		return e.endInvocation()
	case ir.Call:
		return e.shaderCall(in)
	default:
		return false
	}
	return true
}

// keepGrouping marks an operation that may not be regrouped. Vulkan has one mark
// against both that and fusing, so `contract` alone cannot lift it.
func (e *shaderWriter) keepGrouping(in *ir.Value, id word) {
	if !in.Flags.Has(ir.Reassoc) {
		e.Decorate(id, spvbin.DecorationNoContraction)
	}
}

// endInvocation ends the block with the instruction that its last call stands for, if that is a terminator.
func (e *shaderWriter) endInvocation() bool {
	for _, in := range slices.Backward(e.block.Insts) {
		op, _ := spvop.Resolve(in.Callee())
		if vulkan.Terminates(op.Opcode) {
			e.Put(&e.Code, op.Opcode, e.builtinOperands(in, op)...)
			return true
		}
	}
	return false
}

func (e *shaderWriter) shaderCall(in *ir.Value) bool {
	base, indices := chainOf(in)
	callee := in.Callee()
	op, isInstruction := spvop.Resolve(callee)
	switch {
	case ssa.IsControlIntrinsic(in): // the merge instructions say the same
	case base != nil:
		e.chain(in, base, indices)
	case vulkan.Terminates(op.Opcode): // see endInvocation
	case isInstruction:
		e.needScopes(op, in.CallArgs())
		e.combineAgain(in)
		e.hoistOperands(in, op)
		return e.shaderOperation(in, op)
	case callee != nil && callee.Name() == vulkan.DebugPrintf && callee.IsDeclaration():
		e.debugPrintf(in)
	default:
		return false
	}
	return true
}

func (e *shaderWriter) debugPrintf(in *ir.Value) {
	format, ok := in.Attrs.OfFunc().Lookup(vulkan.FormatAttribute)
	if !ok || !in.Type.IsVoid() {
		e.refuse("call it as docs/reference/vulkan.md shows",
			"a call to @%s needs a format, and has no result", vulkan.DebugPrintf)
	}
	if e.env.Allows(spvbin.ExtKHRNonSemanticInfo) || !e.UseVersion(spvbin.Version16) {
		e.NeedExtension(spvbin.ExtKHRNonSemanticInfo, "debugPrintfEXT")
	}
	const instruction = 1
	operands := []word{e.SetID(spvbin.SetDebugPrintf), instruction, e.StringID(format)}
	e.result(in, spvbin.OpExtInst, e.appendIDs(operands, in.CallArgs())...)
}

// shaderOperation writes the instructions whose SPIR-V types LLVM's do not tell.
func (e *shaderWriter) shaderOperation(in *ir.Value, op spvop.Op) bool {
	args := in.CallArgs()
	switch code := op.Opcode; {
	case len(args) == 0:
		return false
	case code == spvbin.OpSpecConstant:
		e.copy(in, e.specCall(in, op))
	case code == spvbin.OpArrayLength && len(args) == 2:
		e.result(in, code, e.id(args[0]), word(e.laidOutMember(args[0].Type.Elem, args[1].Bits())))
	case code == spvbin.OpBitcast && vulkan.IsAddress(in.Type): // any version with addresses allows two words
		e.address(in, code, e.builtinOperands(in, op)[0])
	case code == spvbin.OpBitcast && vulkan.IsAddress(args[0].Type):
		e.result(in, code, e.builtinOperands(in, op)...)
	case code == spvbin.OpDot:
		e.keepGrouping(in, e.result(in, code, e.builtinOperands(in, op)...))
	case code == spvbin.OpImageTexelPointer:
		typeID := e.pointerTo(spvbin.StorageClassImage, e.texelType(in.Type.Elem, e.isSigned(in)))
		e.typedResult(in, typeID, code, e.builtinOperands(in, op)...)
	case vulkan.IsHandle(in.Type):
		e.handle(in, op)
	case vulkan.IsCooperativeMatrix(in.Type):
		e.result(in, code, e.builtinOperands(in, op)...)
	case code == spvbin.OpCooperativeMatrixStoreKHR:
		e.Put(&e.Code, code, e.builtinOperands(in, op)...)
	case op == spvop.GLSL450(spvbin.GLSLDeterminant) || op == spvop.GLSL450(spvbin.GLSLMatrixInverse):
		e.matrixFunction(in, op)
	case givesMatrix(code):
		e.asMatrix(in, code, e.builtinOperands(in, op))
	case movesTexels(code) && vulkan.IsHandle(args[0].Type), spvop.IsAtomic(code) && e.isSigned(args[0]):
		e.texelOperation(in, op)
	case code >= spvbin.OpImageQuerySizeLod && code <= spvbin.OpImageQuerySamples:
		e.NeedCapability(spvbin.CapabilityImageQuery)
		return false
	default:
		return false
	}
	return true
}

func givesMatrix(op spvbin.Op) bool {
	return op == spvbin.OpRayQueryGetIntersectionObjectToWorldKHR ||
		op == spvbin.OpRayQueryGetIntersectionWorldToObjectKHR
}

// matrixFunction writes an instruction on a square matrix, which the IR holds as an array of columns.
func (e *shaderWriter) matrixFunction(in *ir.Value, op spvop.Op) {
	t := in.Args[1].Type
	if len(in.CallArgs()) != 1 || !isMatrix(t) || t.Len != t.Elem.Len {
		e.misused(in, op, "needs a square matrix")
	}
	matrix := e.NewID()
	e.Define(&e.Code, spvbin.OpCompositeConstruct, e.matrixType(t), matrix, e.columnsOf(e.id(in.Args[1]), t))
	operands := []word{e.SetID(op.Set), op.ExtInst, matrix}
	if in.Type == t {
		e.asMatrix(in, spvbin.OpExtInst, operands)
	} else {
		e.result(in, spvbin.OpExtInst, operands...)
	}
}

func isMatrix(t *ir.Type) bool {
	return t.Kind == ir.ArrayKind && t.Len >= 2 && t.Len <= 4 && t.Elem.IsVector() && t.Elem.Elem.IsFloat()
}

func (e *shaderWriter) matrixType(t *ir.Type) word {
	if !isMatrix(t) {
		e.refuse("use an array of 2 to 4 vectors of floats", "%s cannot be a matrix", t)
	}
	return e.internType(spvbin.OpTypeMatrix, e.typeID(t.Elem), word(t.Len))
}

// asMatrix writes an instruction that gives a matrix, and makes in the array of its columns.
func (e *shaderWriter) asMatrix(in *ir.Value, op spvbin.Op, operands []word) {
	matrix := e.NewID()
	e.Define(&e.Code, op, e.matrixType(in.Type), matrix, operands)
	e.result(in, spvbin.OpCompositeConstruct, e.columnsOf(matrix, in.Type)...)
}

func (e *shaderWriter) columnsOf(composite word, t *ir.Type) (columns []word) {
	for i := range word(t.Len) {
		columns = append(columns, e.temporary(spvbin.OpCompositeExtract, t.Elem, composite, i))
	}
	return columns
}
