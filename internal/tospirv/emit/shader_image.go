package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isSigned reports whether v leads to signed integers: the texels of an image, or a part of an interface variable.
func (e *shaderWriter) isSigned(v *ir.Value) bool {
	switch {
	case v.Type.IsPointer() && vulkan.Is(v.Type.Space, vulkan.Interface):
		return e.pointeeOf(v).shape.Form() == vulkan.Signed
	case v.Op == ir.GlobalVar:
		return e.m.AttachedNamed(v, vulkan.SignedName) != nil || vulkan.Innermost(v.Elem).Name == vulkan.SignedImageType
	case vulkan.IsAddress(v.Type):
		return false
	case v.Op == ir.Load:
		return e.isSigned(v.Args[0])
	}
	return v.Op == ir.Call && len(v.Args) > 1 && e.isSigned(v.Args[1])
}

// texelType returns t, or the same with signed integers.
func (e *shaderWriter) texelType(t *ir.Type, signed bool) word {
	id := e.typeID(t)
	if !signed || !t.Scalar().IsInteger() || t.Scalar().IsInt(1) {
		return id
	}
	id = e.internType(spvbin.OpTypeInt, word(t.Scalar().Bits), 1)
	if t.IsVector() {
		return e.internType(spvbin.OpTypeVector, id, word(t.Len))
	}
	return id
}

func (e *shaderWriter) handleType(t *ir.Type, signed bool) word {
	switch t.Name {
	case vulkan.SamplerType:
		return e.internType(spvbin.OpTypeSampler)
	case vulkan.AccelerationStructureType:
		return e.internType(spvbin.OpTypeAccelerationStructureKHR)
	case vulkan.RayQueryType:
		return e.internType(spvbin.OpTypeRayQueryKHR)
	}
	e.checkImage(t, signed)
	e.needImage(t)
	operands := append([]word{e.texelType(t.Fields[0], signed)}, t.Ints[:vulkan.ImageFormat+1]...)
	id := e.internType(spvbin.OpTypeImage, operands...)
	if t.Name == vulkan.SampledImageType {
		return e.internType(spvbin.OpTypeSampledImage, id)
	}
	return id
}

func (e *shaderWriter) checkImage(t *ir.Type, signed bool) {
	if !vulkan.HasImage(t) {
		e.refuse("use buffers, images and samplers", "the type %s has no form in a shader", t)
	}
	ints, texel := t.Ints, t.Fields[0]
	dim, storage := spvbin.Dim(ints[vulkan.ImageDim]), vulkan.IsStorageImage(t) && t.Name != vulkan.SampledImageType
	inRange := ints[vulkan.ImageDepth] <= 2 && ints[vulkan.ImageArrayed]|ints[vulkan.ImageMultisampled] <= 1
	hasDim := dim <= spvbin.DimBuffer && dim != spvbin.DimRect || dim == spvbin.DimSubpassData && storage
	hasTexel := texel == e.m.I32 || texel == e.m.I64 || texel == e.m.Float
	if !inRange || !hasDim || !hasTexel || ints[vulkan.ImageSampled] != 1 && !storage {
		e.refuse("use a sampled or a storage image of 32-bit numbers", "the type %s has no form in a shader", t)
	}
	format := spvbin.ImageFormat(ints[vulkan.ImageFormat])
	name := format.String()
	integers := strings.HasSuffix(name, "i")
	if format != spvbin.ImageFormatUnknown &&
		(integers != texel.IsInteger() || integers && signed == strings.HasSuffix(name, "ui")) {
		e.refuse("give the image the type of its format", "the texels of %s do not have the format %s", t, name)
	}
}

func (e *shaderWriter) needImage(t *ir.Type) {
	dim, storage := spvbin.Dim(t.Ints[vulkan.ImageDim]), vulkan.IsStorageImage(t)
	arrayed := t.Ints[vulkan.ImageArrayed] != 0
	multisampled := t.Ints[vulkan.ImageMultisampled] != 0 && dim != spvbin.DimSubpassData
	for _, row := range [...]struct {
		when                 bool
		ofSampled, ofStorage spvbin.Capability
	}{
		{dim == spvbin.Dim1D, spvbin.CapabilitySampled1D, spvbin.CapabilityImage1D},
		{dim == spvbin.DimBuffer, spvbin.CapabilitySampledBuffer, spvbin.CapabilityImageBuffer},
		{dim == spvbin.DimCube && arrayed, spvbin.CapabilitySampledCubeArray, spvbin.CapabilityImageCubeArray},
		{dim == spvbin.DimSubpassData, spvbin.CapabilityShader, spvbin.CapabilityInputAttachment},
		{multisampled, spvbin.CapabilityShader, spvbin.CapabilityStorageImageMultisample},
		{multisampled && arrayed, spvbin.CapabilityShader, spvbin.CapabilityImageMSArray},
		{t.Fields[0].IsInt(64), spvbin.CapabilityInt64ImageEXT, spvbin.CapabilityInt64ImageEXT},
	} {
		if row.when && storage {
			e.NeedCapability(row.ofStorage)
		} else if row.when {
			e.NeedCapability(row.ofSampled)
		}
	}
	e.NeedEnum(spvbin.KindImageFormat, t.Ints[vulkan.ImageFormat])
}

// handle writes an instruction that gives an image or the like.
func (e *shaderWriter) handle(in *ir.Value, op spvop.Op) {
	e.typedResult(in, e.handleType(in.Type, e.isSigned(in)), op.Opcode, e.builtinOperands(in, op)...)
	if op.Opcode == spvbin.OpSampledImage {
		e.combined[in] = e.block
	}
}

// combineAgain repeats an OpSampledImage that an instruction uses, if it is in another block. SPIR-V forbids that.
func (e *shaderWriter) combineAgain(in *ir.Value) {
	for _, arg := range in.CallArgs() {
		block := e.combined[arg]
		if block != nil && block != e.block {
			e.locals[arg.ID] = 0
			e.handle(arg, spvop.Core(spvbin.OpSampledImage))
		}
	}
}

func movesTexels(op spvbin.Op) bool {
	return op >= spvbin.OpImageSampleImplicitLod && op <= spvbin.OpImageWrite ||
		op >= spvbin.OpImageSparseSampleImplicitLod && op <= spvbin.OpImageSparseDrefGather ||
		op == spvbin.OpImageSparseRead
}

// needFormat declares what a storage image needs if its type states no format.
func (e *shaderWriter) needFormat(image *ir.Type, op spvbin.Op) {
	if !vulkan.HasImage(image) || spvbin.ImageFormat(image.Ints[vulkan.ImageFormat]) != spvbin.ImageFormatUnknown {
		return
	}
	switch {
	case spvbin.Dim(image.Ints[vulkan.ImageDim]) == spvbin.DimSubpassData:
	case op == spvbin.OpImageRead || op == spvbin.OpImageSparseRead:
		e.NeedCapability(spvbin.CapabilityStorageImageReadWithoutFormat)
	case op == spvbin.OpImageWrite:
		e.NeedCapability(spvbin.CapabilityStorageImageWriteWithoutFormat)
	}
}

// texelOperation reads, writes or updates a texel, which is signed if its image is.
func (e *shaderWriter) texelOperation(in *ir.Value, op spvop.Op) {
	args := in.CallArgs()
	signed := e.isSigned(args[0])
	e.needFormat(args[0].Type, op.Opcode)
	operands := slices.Clone(e.builtinOperands(in, op))
	first := len(operands) // the operands from here on are texels, but for a write's options
	switch {
	case op.Opcode == spvbin.OpImageWrite:
		first, args = 2, args[:3]
	case op.Opcode == spvbin.OpAtomicCompareExchange:
		first = 4
	case args[0].Type.IsPointer():
		first = 3
	}
	if args[0].Type.IsPointer() {
		e.needForTypes(in, op)
	}
	for i := first; signed && i < len(args); i++ {
		typeID, id := e.texelType(args[i].Type, true), e.NewID()
		e.Define(&e.Code, spvbin.OpBitcast, typeID, id, operands[i:i+1])
		operands[i] = id
	}
	switch {
	case in.Type.IsVoid():
		e.Put(&e.Code, op.Opcode, operands...)
	case !signed:
		e.result(in, op.Opcode, operands...)
	case in.Type.Kind == ir.StructKind:
		e.signedSparse(in, op.Opcode, operands)
	default:
		typeID, id := e.texelType(in.Type, true), e.NewID()
		e.Define(&e.Code, op.Opcode, typeID, id, operands)
		e.result(in, spvbin.OpBitcast, id)
	}
}

// signedSparse writes an instruction that gives a code of residency and a signed texel.
func (e *shaderWriter) signedSparse(in *ir.Value, op spvbin.Op, operands []word) {
	codeType, texelType := in.Type.Fields[0], in.Type.Fields[1]
	signedType := e.texelType(texelType, true)
	pairType := e.internType(spvbin.OpTypeStruct, e.typeID(codeType), signedType)
	pair, texel := e.NewID(), e.NewID()
	e.Define(&e.Code, op, pairType, pair, operands)
	e.Define(&e.Code, spvbin.OpCompositeExtract, signedType, texel, []word{pair, 1})
	code := e.temporary(spvbin.OpCompositeExtract, codeType, pair, 0)
	e.result(in, spvbin.OpCompositeConstruct, code, e.temporary(spvbin.OpBitcast, texelType, texel))
}
