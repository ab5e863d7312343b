package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// isSigned reports whether the texels of the image that v holds, or leads to, are signed integers.
func (e *emitter) isSigned(v *ir.Value) bool {
	switch {
	case v.Op == ir.GlobalVar:
		return e.m.AttachedNamed(v, vulkan.SignedName) != nil || v.Elem.Name == vulkan.SignedImageType ||
			v.Elem.Kind == ir.ArrayKind && v.Elem.Elem.Name == vulkan.SignedImageType
	case v.Op == ir.Load:
		return e.isSigned(v.Args[0])
	}
	return v.Op == ir.Call && len(v.Args) > 1 && e.isSigned(v.Args[1])
}

// texelType returns t, or the same with signed integers.
func (e *emitter) texelType(t *ir.Type, signed bool) word {
	id := e.typeID(t)
	if !signed || !t.Scalar().IsInteger() {
		return id
	}
	if id = e.internType(spvbin.OpTypeInt, word(t.Scalar().Bits), 1); t.IsVector() {
		return e.internType(spvbin.OpTypeVector, id, word(t.Len))
	}
	return id
}

func (e *emitter) handleType(t *ir.Type, signed bool) word {
	if t.Name == vulkan.SamplerType {
		return e.internType(spvbin.OpTypeSampler)
	}
	if !vulkan.HasImage(t) {
		e.refuse("use buffers, images and samplers", "the type %s has no form in a compute shader", t)
	}
	ints, texel := t.Ints[:vulkan.ImageFormat+1], t.Fields[0]
	dim, storage, arrayed := spvbin.Dim(ints[vulkan.ImageDim]), vulkan.IsStorageImage(t), ints[vulkan.ImageArrayed] != 0
	inRange := ints[vulkan.ImageDepth] <= 2 && ints[vulkan.ImageArrayed]|ints[vulkan.ImageMultisampled] <= 1
	if !inRange || ints[vulkan.ImageSampled] != 1 && (!storage || t.Name == vulkan.SampledImageType) ||
		dim > spvbin.DimBuffer || dim == spvbin.DimRect || texel != e.m.I32 && texel != e.m.Float {
		e.refuse("use a sampled or a storage image of 32-bit numbers", "the type %s has no form in a compute shader", t)
	}
	if format := spvbin.ImageFormat(ints[vulkan.ImageFormat]); format != spvbin.ImageFormatUnknown {
		name := format.String()
		if integers := strings.HasSuffix(name, "i"); integers != texel.IsInteger() || integers && signed == strings.HasSuffix(name, "ui") {
			e.refuse("give the image the type of its format", "the texels of %s do not have the format %s", t, name)
		}
	}
	either := func(when bool, ofSampled, ofStorage spvbin.Capability) {
		if when && storage {
			e.needCapability(ofStorage)
		} else if when {
			e.needCapability(ofSampled)
		}
	}
	multisampled := ints[vulkan.ImageMultisampled] != 0
	either(dim == spvbin.Dim1D, spvbin.CapabilitySampled1D, spvbin.CapabilityImage1D)
	either(dim == spvbin.DimBuffer, spvbin.CapabilitySampledBuffer, spvbin.CapabilityImageBuffer)
	either(dim == spvbin.DimCube && arrayed, spvbin.CapabilitySampledCubeArray, spvbin.CapabilityImageCubeArray)
	either(multisampled, spvbin.CapabilityShader, spvbin.CapabilityStorageImageMultisample)
	either(multisampled && arrayed, spvbin.CapabilityShader, spvbin.CapabilityImageMSArray)
	e.needEnum(spvbin.KindImageFormat, ints[vulkan.ImageFormat])
	id := e.internType(spvbin.OpTypeImage, append([]word{e.texelType(texel, signed)}, ints...)...)
	if t.Name == vulkan.SampledImageType {
		return e.internType(spvbin.OpTypeSampledImage, id)
	}
	return id
}

// texelOperation reads, writes or updates a texel, which is signed if its image is.
func (e *emitter) texelOperation(in *ir.Value, op spvop.Op) {
	args, signed := in.CallArgs(), e.isSigned(in)
	if image := args[0].Type; vulkan.HasImage(image) && spvbin.ImageFormat(image.Ints[vulkan.ImageFormat]) == spvbin.ImageFormatUnknown {
		switch op.Opcode {
		case spvbin.OpImageRead:
			e.needCapability(spvbin.CapabilityStorageImageReadWithoutFormat)
		case spvbin.OpImageWrite:
			e.needCapability(spvbin.CapabilityStorageImageWriteWithoutFormat)
		default:
		}
	}
	operands := slices.Clone(e.builtinOperands(in, op))
	if vulkan.HasImage(args[0].Type) && args[1].Type.Lanes() < vulkan.Dimensions(args[0].Type) {
		e.misused(in, op, "has too few coordinates for its image")
	}
	first := len(operands) // the operands from here on are texels, but for a write's options
	switch {
	case op.Opcode == spvbin.OpImageWrite:
		first, args = 2, args[:3]
	case op.Opcode == spvbin.OpAtomicCompareExchange:
		first = 4
	case args[0].Type.IsPointer():
		first = 3
	}
	for i := first; signed && i < len(args); i++ {
		typeID, id := e.texelType(args[i].Type, true), e.newID()
		e.define(&e.code, spvbin.OpBitcast, typeID, id, operands[i:i+1])
		operands[i] = id
	}
	switch {
	case in.Type.IsVoid():
		e.put(&e.code, op.Opcode, operands...)
	case signed:
		typeID, id := e.texelType(in.Type, true), e.newID()
		e.define(&e.code, op.Opcode, typeID, id, operands)
		e.result(in, spvbin.OpBitcast, id)
	default:
		e.result(in, op.Opcode, operands...)
	}
}
