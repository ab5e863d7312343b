package logical

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// texelType returns the four components that every read of an image gives.
func (b builder) texelType(image *ir.Type) *ir.Type {
	if !isPlain(image.Fields[0]) || image.Fields[0].IsVector() {
		b.l.Refuse("give the image a type of number", "%s has no texels that a shader can use", image)
	}
	return b.Vector(image.Fields[0], 4)
}

func hasLevels(image *ir.Type) bool {
	return !vulkan.IsStorageImage(image) && image.Ints[vulkan.ImageMultisampled] == 0 &&
		spvbin.Dim(image.Ints[vulkan.ImageDim]) <= spvbin.DimCube
}

// readTexel reads an image without a sampler. The level counts only if the image has levels.
func (b builder) readTexel(image, coordinate, level *ir.Value) *ir.Value {
	t := b.texelType(image.Type)
	switch {
	case vulkan.IsStorageImage(image.Type):
		return b.op(spvbin.OpImageRead, t, image, coordinate)
	case hasLevels(image.Type):
		return b.op(spvbin.OpImageFetch, t, image, coordinate, b.Int32(int(spvbin.ImageOperandsLod)), level)
	}
	return b.op(spvbin.OpImageFetch, t, image, coordinate)
}

// texel makes an access through a pointer to a texel, which may be to some of its components.
func (a *access) texel(want *ir.Type, value *ir.Value) *ir.Value {
	l, spot := a.l, a.spot
	path, held := a.start(spot)
	if spot.coordinate == nil || !vulkan.IsImage(held) {
		l.Refuse(tracingHint, "%s is not memory that holds %s", spot.root.Describe(), want)
	}
	pointer, t := a.pointer(spot.root, path), a.texelType(held)
	size := l.size(t.Elem)
	if a.exact != nil && want == t.Elem && spot.isZero() {
		return a.exact(a.op(spvbin.OpImageTexelPointer, a.PointerTo(want, vulkan.StorageSpace), pointer,
			spot.coordinate, cmp.Or(spot.sample, a.Int32(0))))
	}
	if a.exact != nil || !isPlain(want) || l.storeSize(want)%size != 0 || l.storeSize(want) > 4*size ||
		gcd(spot.bytes, spot.modulus())%size != 0 {
		l.Refuse("access whole components", "this access to %s in a texel of %s has no logical form", want, t.Elem)
	}
	image, part := a.Load(held, pointer, 0), t.Elem
	lanes := int(l.storeSize(want) / size)
	if lanes > 1 {
		part = a.Vector(t.Elem, lanes)
	}
	lane := func(i int) *ir.Value { return a.count(spot.shifted(int64(i)*size), size) }
	if value == nil {
		texel := a.readTexel(image, spot.coordinate, a.Int32(0))
		if part == t && spot.isZero() {
			return a.bitcast(texel, want)
		}
		return a.bitcast(a.lanes(part,
			func(i int) *ir.Value { return a.Inst(ir.ExtractElement, t.Elem, texel, lane(i)) }), want)
	}
	value = a.bitcast(value, part)
	texel := a.resized(value, t)
	format := spvbin.ImageFormat(held.Ints[vulkan.ImageFormat])
	if !spot.isZero() || part.Lanes() < components(format) {
		texel = a.readTexel(image, spot.coordinate, a.Int32(0))
		for i := range part.Lanes() {
			texel = a.Inst(ir.InsertElement, t, texel, a.lane(value, i), lane(i))
		}
	}
	a.writeTexel(image, spot.coordinate, texel)
	return nil
}

// components returns how many components a format has; 4 if it is unknown.
func components(format spvbin.ImageFormat) int {
	name := format.String()
	switch {
	case strings.HasPrefix(name, "Rgb") || strings.HasPrefix(name, "R11") || format == spvbin.ImageFormatUnknown:
		return 4
	case strings.HasPrefix(name, "Rg"):
		return 2
	}
	return 1
}

func (b builder) writeTexel(image, coordinate, texel *ir.Value) *ir.Value {
	if !vulkan.IsStorageImage(image.Type) {
		b.l.Refuse("use a writable resource", "%s cannot be written", image.Type)
	}
	return b.op(spvbin.OpImageWrite, b.Void, image, coordinate, texel)
}

// image translates the intrinsics on images.
func (b builder) image(c call) *ir.Value {
	name, ok := strings.CutPrefix(c.name, "resource.")
	if !ok || len(c.args) == 0 || !vulkan.IsImage(c.args[0].Type) {
		return nil
	}
	image, args := c.args[0], c.args[1:]
	t := b.texelType(image.Type)
	if name == "store.typedbuffer" && c.fits("v*wN") && args[1].Type.Scalar() == t.Elem {
		return b.writeTexel(image, args[0], b.resized(args[1], t))
	}
	dimensions, ok := strings.CutPrefix(name, "getdimensions.")
	if ok && isPlain(c.result) && c.result.Scalar().IsInt(32) {
		return b.dimensions(c, dimensions)
	}
	switch {
	case strings.HasPrefix(name, "calculate.lod") && c.fits("f**F") && args[0].Type.Name == vulkan.SamplerType:
		levels := b.op(spvbin.OpImageQueryLod, b.Vector(c.result, 2), b.combined(image, args[0]), args[1])
		if name == "calculate.lod.unclamped" {
			return b.Extract(levels, 1)
		}
		return b.Extract(levels, 0)
	case !isPlain(c.result) || c.result.Scalar() != t.Elem:
	case name == "load.typedbuffer" && c.fits("**w"):
		return b.resized(b.readTexel(image, args[0], b.Int32(0)), c.result)
	case name == "load.level" && c.fits("**Iw*") && args[2].Type.Scalar() == args[0].Type.Scalar():
		moved := b.Binary(ir.Add, args[0], b.resized(args[2], args[0].Type)) // the offset has no layer
		return b.resized(b.readTexel(image, moved, args[1]), c.result)
	case len(args) > 0 && args[0].Type.Name == vulkan.SamplerType:
		texel := b.sample(name, image, args[0], args[1:])
		if texel != nil {
			return b.resized(texel, c.result)
		}
	}
	return nil
}

// samplings gives each way to sample its instruction, and how many of its operands after the coordinate are
// the instruction's own.
var samplings = [...]struct {
	name       string
	op         spvbin.Op
	own, added int
	operands   spvbin.ImageOperands // for the added ones
}{
	{"sample", spvbin.OpImageSampleImplicitLod, 0, 0, 0},
	{"samplebias", spvbin.OpImageSampleImplicitLod, 0, 1, spvbin.ImageOperandsBias},
	{"samplecmp", spvbin.OpImageSampleDrefImplicitLod, 1, 0, 0},
	{"samplelevel", spvbin.OpImageSampleExplicitLod, 0, 1, spvbin.ImageOperandsLod},
	{"samplegrad", spvbin.OpImageSampleExplicitLod, 0, 2, spvbin.ImageOperandsGrad},
	{"samplecmplevelzero", spvbin.OpImageSampleDrefExplicitLod, 1, 0, spvbin.ImageOperandsLod},
	{"gather", spvbin.OpImageGather, 1, 0, 0},
	{"gather.cmp", spvbin.OpImageDrefGather, 1, 0, 0},
}

func (b builder) combined(image, sampler *ir.Value) *ir.Value {
	t := b.TargetType(vulkan.SampledImageType, image.Type.Fields, image.Type.Ints)
	return b.op(spvbin.OpSampledImage, t, image, sampler)
}

// sample takes the coordinate first, and the offset last but for the least level of detail, if it has one.
func (b builder) sample(name string, image, sampler *ir.Value, args []*ir.Value) *ir.Value {
	var least *ir.Value
	name, clamps := strings.CutSuffix(name, ".clamp")
	if clamps && len(args) > 0 {
		least, args = args[len(args)-1], args[:len(args)-1]
	}
	for _, row := range samplings {
		if row.name != name || len(args) != 2+row.own+row.added {
			continue
		}
		t, mask, offset := b.texelType(image.Type), row.operands, args[len(args)-1]
		added := slices.Clone(args[1+row.own : len(args)-1])
		gathers := strings.HasPrefix(name, "gather")
		if row.own == 1 && !gathers {
			t = t.Elem
		}
		if row.op == spvbin.OpImageSampleDrefExplicitLod {
			added = append(added, b.Zero(b.Float))
		}
		switch {
		case offset.IsZero():
		case offset.IsConstant(), !gathers && choicesOf(offset) != nil:
			mask, added = mask|spvbin.ImageOperandsConstOffset, append(added, offset)
		case gathers:
			mask, added = mask|spvbin.ImageOperandsOffset, append(added, offset)
		default:
			b.l.Refuse("add it to the coordinate", "Vulkan samples only with a constant offset")
		}
		if least != nil {
			mask, added = mask|spvbin.ImageOperandsMinLod, append(added, least)
		}
		operands := append([]*ir.Value{b.combined(image, sampler)}, args[:1+row.own]...)
		if mask != 0 {
			operands = append(append(operands, b.Int32(int(mask))), added...)
		}
		return b.op(row.op, t, operands...)
	}
	return nil
}

// dimensions gives an image's size and then, if asked, how many levels or samples it has.
func (b builder) dimensions(c call, kind string) *ir.Value {
	image, level := c.args[0], b.Int32(0)
	if len(c.args) > 1 {
		level = c.args[1]
	}
	t, lanes := b.I32, vulkan.Dimensions(image.Type)
	if lanes > 1 {
		t = b.Vector(t, lanes)
	}
	var size *ir.Value
	if hasLevels(image.Type) {
		size = b.op(spvbin.OpImageQuerySizeLod, t, image, level)
	} else {
		size = b.op(spvbin.OpImageQuerySize, t, image)
	}
	return b.lanes(c.result, func(i int) *ir.Value {
		last := i == c.result.Lanes()-1
		switch {
		case last && strings.HasPrefix(kind, "levels."):
			return b.op(spvbin.OpImageQueryLevels, b.I32, image)
		case last && strings.HasPrefix(kind, "ms."):
			return b.op(spvbin.OpImageQuerySamples, b.I32, image)
		case i >= lanes:
			return b.Int32(1)
		}
		return b.lane(size, i)
	})
}
