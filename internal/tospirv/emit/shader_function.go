package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

// shaderMerges finds the merge instruction of each header.
func (e *emitter) shaderMerges(f *ir.Func) {
	const deepest = 1023
	constructs := e.constructs[f]
	e.merges = make(map[*ir.Block]loopMerge, len(constructs))
	for _, c := range constructs {
		if c.Depth > deepest {
			diag.Bail(limit.Exceeded(c.Header.Terminator().Pos, "the nesting of a shader's control flow", uint64(c.Depth), deepest))
		}
		merge := loopMerge{spvbin.OpSelectionMerge, []word{e.id(&c.Merge.Value)}}
		if c.Continue == nil {
			merge.operands = append(merge.operands, word(e.selectionControl(c.Header.Terminator())))
		} else {
			merge.op, merge.operands = spvbin.OpLoopMerge, append(merge.operands, e.id(&c.Continue.Value), word(shaderLoopControl(c.Continue.Terminator())))
		}
		e.merges[c.Header] = merge
	}
}

func (e *emitter) selectionControl(branch *ir.Value) spvbin.SelectionControl {
	const hintBranch, hintFlatten = 1, 2
	switch hint, _ := e.m.AttachedNamed(branch, "hlsl.controlflow.hint").At(1).Uint(); hint {
	case hintBranch:
		return spvbin.SelectionControlDontFlatten
	case hintFlatten:
		return spvbin.SelectionControlFlatten
	}
	return 0
}

func shaderLoopControl(latch *ir.Value) spvbin.LoopControl {
	for _, property := range latch.Attached(ir.AttachLoop).Operands() {
		switch property.At(0).Text() {
		case "llvm.loop.unroll.disable":
			return spvbin.LoopControlDontUnroll
		case "llvm.loop.unroll.enable", "llvm.loop.unroll.full":
			return spvbin.LoopControlUnroll
		}
	}
	return 0
}

// shaderInstruction writes the instructions that differ from a kernel's, and reports whether in is one.
func (e *emitter) shaderInstruction(in *ir.Value) bool {
	switch {
	case in.Op == ir.FAdd || in.Op == ir.FSub || in.Op == ir.FMul || in.Op == ir.FDiv || in.Op == ir.FRem:
		e.keepGrouping(in, e.result(in, e.arithmetic(in), e.id(in.Args[0]), e.id(in.Args[1])))
	case in.Op == ir.Load && in.Type.Kind == ir.TargetKind:
		e.typedResult(in, e.handleType(in.Type, e.isSigned(in)), spvbin.OpLoad, e.id(in.Args[0]))
	case in.Op != ir.Call:
		return false
	case ssa.IsControlIntrinsic(in): // the merge instructions say the same
	case in.Intrinsic() == vulkan.StructuredGEP:
		e.shaderChain(in)
	default:
		op, ok := spvop.Resolve(in.Callee())
		return ok && e.shaderOperation(in, op)
	}
	return true
}

// keepGrouping marks an operation that may not be regrouped. Vulkan has one mark
// against both that and fusing, so `contract` alone cannot lift it.
func (e *emitter) keepGrouping(in *ir.Value, id word) {
	if !in.Flags.Has(ir.Reassoc) {
		e.decorate(id, spvbin.DecorationNoContraction)
	}
}

// typedResult is result with a type that in's own does not give. It marks what comes of an index that may vary among threads.
func (e *emitter) typedResult(in *ir.Value, typeID word, op spvbin.Op, operands ...word) {
	e.define(&e.code, op, typeID, e.id(in), operands)
	if slices.ContainsFunc(in.Args, e.isNonUniform) || e.isNonUniform(in) {
		e.decorate(e.id(in), spvbin.DecorationNonUniform)
	}
}

func (e *emitter) isNonUniform(v *ir.Value) bool {
	if v.Op == ir.Load {
		v = v.Args[0]
	}
	if v.Intrinsic() != vulkan.StructuredGEP || len(v.Args) < 3 {
		return false
	}
	return !v.Args[2].IsConstant() && vulkan.IsNonUniform(e.m, v.Args[1]) || e.isNonUniform(v.Args[1])
}

func (e *emitter) shaderChain(in *ir.Value) {
	base, indices := in.Args[1], in.CallArgs()[1:]
	if len(indices) == 0 {
		e.copy(in, e.id(base))
		return
	}
	op, space, t := spvbin.OpInBoundsAccessChain, base.Type.Space, base.Type.Elem
	operands := []word{e.id(base)}
	for _, index := range indices {
		next := t.Indexed([]*ir.Value{index})
		if t.Kind == ir.StructKind && vulkan.IsLaidOut(space) {
			index = e.m.Int32(e.laidOutMember(t, index.Bits))
		}
		operands, t = append(operands, e.id(index)), next
	}
	if vulkan.IsLaidOut(space) {
		op = spvbin.OpAccessChain // an index past a buffer's end may be defined, by robust access
	}
	if !vulkan.IsDescriptorArray(base) || len(indices) > 1 {
		e.typedResult(in, e.typeID(in.Type), op, operands...)
	} else {
		e.typedResult(in, e.pointerTo(e.shaderClass(space), e.resourceType(base.Global(), t)), spvbin.OpAccessChain, operands...)
	}
	if vulkan.IsDescriptorArray(base) && !indices[0].IsConstant() {
		e.needIndexing(base, e.isNonUniform(in))
	}
}

// needIndexing declares what an index into an array of resources needs if it is not a constant.
func (e *emitter) needIndexing(array *ir.Value, nonUniform bool) {
	choices := [...]spvbin.Capability{spvbin.CapabilitySampledImageArrayDynamicIndexing, spvbin.CapabilitySampledImageArrayNonUniformIndexing}
	t := array.Elem.Elem
	switch texels, storage := vulkan.HasImage(t) && spvbin.Dim(t.Ints[vulkan.ImageDim]) == spvbin.DimBuffer, vulkan.IsStorageImage(t); {
	case array.Type.Space == vulkan.StorageSpace:
		choices = [...]spvbin.Capability{spvbin.CapabilityStorageBufferArrayDynamicIndexing, spvbin.CapabilityStorageBufferArrayNonUniformIndexing}
	case array.Type.Space == vulkan.UniformSpace:
		choices = [...]spvbin.Capability{spvbin.CapabilityUniformBufferArrayDynamicIndexing, spvbin.CapabilityUniformBufferArrayNonUniformIndexing}
	case texels && storage:
		choices = [...]spvbin.Capability{spvbin.CapabilityStorageTexelBufferArrayDynamicIndexing, spvbin.CapabilityStorageTexelBufferArrayNonUniformIndexing}
	case texels:
		choices = [...]spvbin.Capability{spvbin.CapabilityUniformTexelBufferArrayDynamicIndexing, spvbin.CapabilityUniformTexelBufferArrayNonUniformIndexing}
	case storage:
		choices = [...]spvbin.Capability{spvbin.CapabilityStorageImageArrayDynamicIndexing, spvbin.CapabilityStorageImageArrayNonUniformIndexing}
	}
	if e.needCapability(choices[0]); nonUniform {
		e.needCapability(choices[1])
	}
}

// shaderOperation writes the instructions whose SPIR-V types LLVM's do not tell.
func (e *emitter) shaderOperation(in *ir.Value, op spvop.Op) bool {
	args := in.CallArgs()
	switch code := op.Opcode; {
	case len(args) == 0:
		return false
	case code == spvbin.OpArrayLength && len(args) == 2:
		e.result(in, code, e.id(args[0]), word(e.laidOutMember(args[0].Type.Elem, args[1].Bits)))
	case code == spvbin.OpDot:
		e.keepGrouping(in, e.result(in, code, e.builtinOperands(in, op)...))
	case code == spvbin.OpImageTexelPointer:
		e.typedResult(in, e.pointerTo(spvbin.StorageClassImage, e.texelType(in.Type.Elem, e.isSigned(in))), code, e.builtinOperands(in, op)...)
	case in.Type.Kind == ir.TargetKind:
		e.typedResult(in, e.handleType(in.Type, e.isSigned(in)), code, e.builtinOperands(in, op)...)
	case op == spvop.GLSL450(spvbin.GLSLDeterminant) || op == spvop.GLSL450(spvbin.GLSLMatrixInverse):
		e.matrixFunction(in, op)
	case code >= spvbin.OpImageSampleImplicitLod && code <= spvbin.OpImageWrite && args[0].Type.Kind == ir.TargetKind,
		args[0].Type.IsPointer() && e.isSigned(args[0]):
		e.texelOperation(in, op)
	case code >= spvbin.OpImageQuerySizeLod && code <= spvbin.OpImageQuerySamples:
		e.needCapability(spvbin.CapabilityImageQuery)
		return false
	default:
		return false
	}
	return true
}

// matrixFunction writes an instruction on a square matrix, which the IR holds as an array of columns.
func (e *emitter) matrixFunction(in *ir.Value, op spvop.Op) {
	t := in.Args[1].Type
	if len(in.CallArgs()) != 1 || t.Kind != ir.ArrayKind || !t.Elem.IsVector() || !t.Elem.Elem.IsFloat() || t.Len != t.Elem.Len {
		e.misused(in, op, "needs a square matrix")
	}
	columnsOf := func(composite word) (columns []word) {
		for i := range word(t.Len) {
			columns = append(columns, e.temporary(spvbin.OpCompositeExtract, t.Elem, composite, i))
		}
		return columns
	}
	matrixType, matrix := e.internType(spvbin.OpTypeMatrix, e.typeID(t.Elem), word(t.Len)), e.newID()
	e.define(&e.code, spvbin.OpCompositeConstruct, matrixType, matrix, columnsOf(e.id(in.Args[1])))
	operands := []word{e.setID(op.Set), op.ExtInst, matrix}
	if in.Type != t {
		e.result(in, spvbin.OpExtInst, operands...)
		return
	}
	inverse := e.newID()
	e.define(&e.code, spvbin.OpExtInst, matrixType, inverse, operands)
	e.result(in, spvbin.OpCompositeConstruct, columnsOf(inverse)...)
}
