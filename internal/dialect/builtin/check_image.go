package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The values of an image's Sampled operand, where it is known.
const (
	withSampler    = 1
	withoutSampler = 2
)

// image returns the image that a type is or holds, if that is known yet.
func (c *checker) image(t *ir.Type) (Opaque, bool) {
	if t.Name == "spirv.SampledImage" {
		return spirvOpaque(c.m, "Image", t.Fields, t.Ints)
	}
	o, _ := OpaqueOf(c.m, t)
	if wrapsImage(o.Opcode) {
		o, _ = OpaqueOf(c.m, o.Types[0])
	}
	return o, o.Opcode == spvbin.OpTypeImage
}

// sampledImage checks the instructions that join an image with a sampler, and part them.
func (c *checker) sampledImage() {
	from, knowsFrom := c.image(c.args[0].Type)
	to, knowsTo := c.image(c.result)
	if knowsFrom && knowsTo {
		isSame := slices.Equal(from.Types, to.Types) && from.Ints[imageDim] == to.Ints[imageDim] &&
			slices.Equal(from.Ints[imageArrayed:], to.Ints[imageArrayed:])
		c.require(isSame && (c.op.Opcode == spvbin.OpSampledImage || from.Ints[imageDepth] == to.Ints[imageDepth]),
			"the operand and the result must have one type of image")
		c.require(from.Ints[imageSampled] != withoutSampler, "a storage image takes no sampler")
	}
}

func (o Opaque) hasLevels() bool {
	return o.Ints[imageMultisampled] == 0 && spvbin.Dim(o.Ints[imageDim]) <= spvbin.DimCube
}

func (c *checker) imageQuery() {
	image, known := c.image(c.args[0].Type)
	if !known {
		return
	}
	switch opcode := c.op.Opcode; {
	case opcode == spvbin.OpImageQuerySamples:
		c.require(image.Ints[imageMultisampled] == 1, "the image must be multisampled")
	case opcode == spvbin.OpImageQuerySize:
		c.require(!image.hasLevels() || image.Ints[imageSampled] != withSampler,
			"the image has levels, so it needs OpImageQuerySizeLod")
	default:
		c.require(image.hasLevels() && (c.env.API == target.OpenCL || image.Ints[imageSampled] == withSampler),
			"the image has no levels")
	}
	if c.op.Opcode <= spvbin.OpImageQuerySize && c.result.Lanes() != image.sizeLanes() {
		c.fail("its result must have %d lanes for this image", image.sizeLanes())
	}
}

// texel checks an instruction that samples, reads or writes.
func (c *checker) texel() {
	opcode := c.op.Opcode
	samples := opcode < spvbin.OpImageFetch
	if vulkan.NeedsDerivatives(opcode) {
		c.needsShader()
	}
	image, known := c.image(c.args[0].Type)
	if !known {
		return
	}
	sampled := image.Types[0]
	if (!sampled.IsVoid() || compares(opcode)) && sampled != c.t.Scalar() {
		c.fail("its texels must be of %s, as the image's are", sampled)
	}
	accesses := opcode == spvbin.OpImageRead || opcode == spvbin.OpImageWrite
	axes := image.extent()
	coordinates := image.sizeLanes()
	isCube := spvbin.Dim(image.Ints[imageDim]) == spvbin.DimCube
	switch {
	case isCube && opcode == spvbin.OpImageFetch:
		c.fail("a cube has no texel to fetch")
	case isCube && accesses:
		coordinates = 3
	case isCube:
		axes, coordinates = axes+1, coordinates+1
	case samples && opcode >= spvbin.OpImageSampleProjImplicitLod:
		coordinates++
	}
	if c.args[1].Type.Lanes() < coordinates {
		c.fail("operand 2 must have %d coordinates for this image", coordinates)
	}
	if c.env.API == target.Vulkan {
		c.require(!samples || c.args[1].Type.Scalar().IsFloat(), "a shader samples at coordinates that are floats")
		c.require(opcode != spvbin.OpImageRead || c.t.Lanes() == 4, "a shader reads four lanes")
	}
	c.require(!accesses || image.Ints[imageSampled] != withSampler, "the image is not a storage image")
	c.require(opcode != spvbin.OpImageFetch || image.Ints[imageSampled] == withSampler,
		"the image is not one for sampling")
	c.imageOperands(image, axes, samples)
}

func (c *checker) imageOperands(image Opaque, axes int, samples bool) {
	at := slices.IndexFunc(spvop.Inputs(c.op.Info()), func(o spvbin.Operand) bool {
		return o.Kind == spvbin.KindImageOperands
	})
	var mask spvbin.ImageOperands
	if at < len(c.args) {
		if c.args[at].Op != ir.ConstInt {
			return
		}
		mask = spvbin.ImageOperands(c.args[at].Bits())
	}
	const lod, grad = spvbin.ImageOperandsLod, spvbin.ImageOperandsGrad
	implicit := vulkan.NeedsDerivatives(c.op.Opcode)
	c.require(implicit || mask&spvbin.ImageOperandsBias == 0, "a bias needs derivatives")
	c.require(!implicit || mask&(lod|grad) == 0, "it finds the level itself")
	c.require(!samples || implicit || mask&(lod|grad) == lod || mask&(lod|grad) == grad,
		"it needs either the Lod or the Grad operand")
	c.require(samples || mask&grad == 0, "only sampling has the Grad operand")
	gathers := c.op.Opcode == spvbin.OpImageGather || c.op.Opcode == spvbin.OpImageDrefGather
	c.require(mask&lod == 0 || samples || c.op.Opcode == spvbin.OpImageFetch || !gathers && c.env.API == target.OpenCL,
		"it cannot pick a level")
	c.require(mask&lod == 0 || image.hasLevels(), "the image has no levels")
	c.require((mask&spvbin.ImageOperandsSample != 0) == (image.Ints[imageMultisampled] == 1),
		"a multisampled image, and no other, has the Sample operand")
	level, perAxis := aWord, n1<<(axes-1)
	if samples {
		level = aFloat
	}
	for _, operand := range [...]struct {
		bit  spvbin.ImageOperands
		want want
	}{
		{spvbin.ImageOperandsBias, aFloat},
		{lod, level}, {grad, tFloat | w32 | perAxis}, {grad, tFloat | w32 | perAxis},
		{spvbin.ImageOperandsConstOffset, tInt | w32 | perAxis | isConst},
		{spvbin.ImageOperandsOffset, tInt | w32 | perAxis}, {spvbin.ImageOperandsConstOffsets, tAggregate | isConst},
		{spvbin.ImageOperandsSample, aWord},
		{spvbin.ImageOperandsMinLod, aFloat},
	} {
		if mask&operand.bit != 0 {
			at++
			if at < len(c.args) {
				c.operand(at, operand.want)
			}
		}
	}
}

// withoutResidency returns the plain form of an instruction on a sparse image, and any other as it is.
func withoutResidency(opcode spvbin.Op) spvbin.Op {
	switch {
	case opcode == spvbin.OpImageSparseRead:
		return spvbin.OpImageRead
	case opcode >= spvbin.OpImageSparseSampleImplicitLod && opcode <= spvbin.OpImageSparseSampleDrefExplicitLod,
		opcode >= spvbin.OpImageSparseFetch && opcode <= spvbin.OpImageSparseDrefGather:
		return opcode - spvbin.OpImageSparseSampleImplicitLod + spvbin.OpImageSampleImplicitLod
	}
	return opcode
}

// compares reports whether the instruction compares a depth with a reference.
func compares(opcode spvbin.Op) bool { return strings.Contains(opcode.Info().Name, "Dref") }
