package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	samplerInitializer = "__translate_sampler_initializer"

	extendBits = spvbin.ImageOperandsSignExtend | spvbin.ImageOperandsZeroExtend

	// OpenCL C numbers channel orders and types from these, and SPIR-V from zero.
	firstChannelOrder = 0x10b0
	firstChannelType  = 0x10d0
)

// texels are the types that images are read and written as, by the letters that end a function's name.
var texels = [...]struct {
	letters string
	on      class
	extend  spvbin.ImageOperands
}{
	{"f", floats | bits32, 0},
	{"h", floats | bits16, 0},
	{"i", signed | bits32, spvbin.ImageOperandsSignExtend},
	{"ui", unsigned | bits32, spvbin.ImageOperandsZeroExtend},
}

func imageRows() []row {
	var rows []row
	for _, texel := range texels {
		add := func(verb, sig string, opcode spvbin.Op, lower func(*lowering, spvbin.ImageOperands) *ir.Value) {
			rows = append(rows, row{
				name: verb + "_image" + texel.letters, sig: sig, on: numbers, op: spvop.Core(opcode),
				traits: texelTraits(texel.on),
				lower:  func(c *lowering) *ir.Value { return lower(c, texel.extend) },
				raise:  func(x *raising) *ir.Value { return x.accessImage(texel.on) },
			})
		}
		for _, sig := range [...]string{"T(image,sampler,Z)", "T(image,sampler,Z,float)", "T(image,sampler,Z,Z,Z)"} {
			add("read", sig, spvbin.OpImageSampleExplicitLod, (*lowering).sampleImage)
		}
		add("read", "T(image,Z)", spvbin.OpImageRead, (*lowering).readImage)
		add("read", "T(image,Z,int)", spvbin.OpImageRead, (*lowering).readImage)
		add("write", "void(image,Z,T)", spvbin.OpImageWrite, (*lowering).writeImage)
		add("write", "void(image,Z,int,T)", spvbin.OpImageWrite, (*lowering).writeImage)
	}
	size := func(name, sig string, opcode spvbin.Op) row {
		return row{name: "get_image_" + name, sig: sig, op: spvop.Core(opcode), lower: (*lowering).imageSize,
			raise: (*raising).imageSize}
	}
	channel := func(name string, opcode spvbin.Op, first int) row {
		return row{
			name: "get_image_channel_" + name, sig: "int(image)", op: spvop.Core(opcode),
			lower: func(c *lowering) *ir.Value { return c.Binary(ir.Add, c.byOperands(), c.Int32(first)) },
			raise: func(x *raising) *ir.Value { return x.then(x.byOperands(), ir.Sub, first) },
		}
	}
	return append(rows,
		size("width", "int(image)", spvbin.OpImageQuerySizeLod), size("dim", "Z(image)", spvbin.OpImageQuerySize),
		size("height", "int(image)", 0).with(alias), size("depth", "int(image)", 0).with(alias),
		size("array_size", "size(image)", 0).with(alias),
		channel("order", spvbin.OpImageQueryOrder, firstChannelOrder),
		channel("data_type", spvbin.OpImageQueryFormat, firstChannelType),
		row{name: "get_image_num_mip_levels", sig: "int(image)", op: spvop.Core(spvbin.OpImageQueryLevels)},
		row{name: "get_image_num_samples", sig: "int(image)", op: spvop.Core(spvbin.OpImageQuerySamples)},
		row{
			name: samplerInitializer, sig: "sampler(int)", op: spvop.Core(spvbin.OpConstantSampler),
			traits: unmangled | plainCall,
			lower:  func(c *lowering) *ir.Value { return c.constantSampler(c.args[0], c.result) },
			raise:  (*raising).constantSampler,
		},
		row{sig: "void()", op: spvop.Core(spvbin.OpImage), raise: func(x *raising) *ir.Value {
			parts := x.operandsOf(x.operands[0], spvbin.OpSampledImage)
			if parts != nil {
				return parts[0]
			}
			return nil
		}},
	)
}

func texelTraits(on class) trait {
	if on&unsigned != 0 {
		return spelledUnsigned
	}
	return 0
}

// then applies an operator and a constant to what a row gave, if it gave anything.
func (x *raising) then(v *ir.Value, op ir.Op, n int) *ir.Value {
	if v == nil {
		return nil
	}
	return x.Binary(op, v, x.Int32(n))
}

func isImage(m *ir.Module, t *ir.Type) bool {
	o, _ := OpaqueOf(m, t)
	return o.Opcode == spvbin.OpTypeImage
}

// image returns the type of an argument that is an image.
func (c *lowering) image(i int) Opaque {
	o, ok := OpaqueOf(c.Module, c.params[i])
	if !ok {
		c.refuse("declare it with its mangled name",
			"the type of the image that @%s takes is not known", c.call.Callee().Name())
	}
	return o
}

// wrap joins an image and a sampler, by OpSampledImage or OpVmeImageINTEL.
func (c *lowering) wrap(opcode, typeOpcode spvbin.Op, image int, sampler *ir.Value) *ir.Value {
	c.image(image)
	wrapped := Opaque{Opcode: typeOpcode, Types: []*ir.Type{c.params[image]}}
	return c.emit(spvop.Core(opcode), wrapped.Target(c.Module), c.args[image], sampler)
}

// withImageOperands appends the mask and its operands. The sign of a texel is kept where the version can say it.
func (c *lowering) withImageOperands(operands []*ir.Value, mask spvbin.ImageOperands, rest ...*ir.Value) []*ir.Value {
	if c.lowerer.env.MaxVersion < spvbin.Version14 {
		mask &^= extendBits
	}
	if mask == 0 {
		return operands
	}
	return append(append(operands, c.Int32(int(mask))), rest...)
}

// withFriendlySign adds the sign that the name of a __spirv_* function gives its texel.
func (c *lowering) withFriendlySign(operands []*ir.Value) []*ir.Value {
	at, texel, isUnsigned := imageMaskAt(c.op.Opcode), c.result,
		strings.HasPrefix(c.postfix, "Ru") || c.returned != nil && c.returned.IsUnsigned()
	if len(operands) < at || c.lowerer.env.API == target.Vulkan {
		return operands
	}
	if c.op.Opcode == spvbin.OpImageWrite {
		texel, isUnsigned = operands[2].Type, c.symbol != nil && c.symbol[2].IsUnsigned()
	}
	mask, rest := spvbin.ImageOperands(0), []*ir.Value(nil)
	if len(operands) > at {
		mask, rest = spvbin.ImageOperands(operands[at].Bits()), slices.Clone(operands[at+1:])
	}
	switch {
	case !texel.Scalar().IsInteger() || mask&extendBits != 0 || len(operands) > at && operands[at].Op != ir.ConstInt:
		return operands
	case isUnsigned:
		mask |= spvbin.ImageOperandsZeroExtend
	case c.op.Opcode == spvbin.OpImageWrite || c.postfix != "" || c.symbol != nil:
		mask |= spvbin.ImageOperandsSignExtend
	}
	return c.withImageOperands(operands[:at], mask, rest...)
}

func imageMaskAt(opcode spvbin.Op) int {
	if opcode == spvbin.OpImageWrite {
		return 3
	}
	return 2
}

func (x *raising) imageOperands() spvbin.ImageOperands {
	at := imageMaskAt(x.op.Opcode)
	if at < len(x.operands) {
		return spvbin.ImageOperands(x.operands[at].Bits())
	}
	return 0
}

func (c *lowering) sampleImage(extend spvbin.ImageOperands) *ir.Value {
	mask, rest := spvbin.ImageOperandsLod, c.args[3:]
	if len(rest) == 0 {
		rest = []*ir.Value{c.Zero(c.Float)}
	} else if len(rest) == 2 {
		mask, rest = spvbin.ImageOperandsGrad, slices.Clone(rest)
		for i, v := range rest {
			if v.Type.Lanes() == 4 { // OpenCL C pads the gradients of a 3D image, and SPIR-V does not
				rest[i] = c.Shuffle(v, c.Undef(v.Type), []int{0, 1, 2})
			}
		}
	}
	sampled := c.wrap(spvbin.OpSampledImage, spvbin.OpTypeSampledImage, 0, c.argument(1))
	operands := c.withImageOperands([]*ir.Value{sampled, c.args[2]}, mask|extend, rest...)
	if c.result.IsVector() {
		return c.finish(c.op, operands...)
	}
	return c.Extract(c.emit(c.op, c.Vector(c.result, 4), operands...), 0) // sampling gives four lanes, also of a depth image
}

func (c *lowering) readImage(mask spvbin.ImageOperands) *ir.Value {
	if len(c.args) > 2 && c.image(0).Ints[imageMultisampled] == 1 {
		mask |= spvbin.ImageOperandsSample
	} else if len(c.args) > 2 {
		mask |= spvbin.ImageOperandsLod
	}
	return c.finish(c.op, c.withImageOperands(slices.Clone(c.args[:2]), mask, c.args[2:]...)...)
}

func (c *lowering) writeImage(mask spvbin.ImageOperands) *ir.Value {
	last := len(c.args) - 1
	if last > 2 {
		mask |= spvbin.ImageOperandsLod
	}
	return c.finish(c.op, c.withImageOperands([]*ir.Value{c.args[0], c.args[1], c.args[last]}, mask,
		c.args[2:last]...)...)
}

// accessImage raises a read or a write, by the row for its texel.
func (x *raising) accessImage(on class) *ir.Value {
	at, all := imageMaskAt(x.op.Opcode), x.imageOperands()
	mask, rest := all&^(extendBits|spvbin.ImageOperandsNontemporal), x.operands[min(at+1, len(x.operands)):]
	if mask != 0 && len(rest) == 0 {
		return nil
	}
	texel, args := x.result, slices.Clone(x.operands[:2])
	switch x.op.Opcode {
	case spvbin.OpImageSampleExplicitLod:
		parts := x.operandsOf(args[0], spvbin.OpSampledImage)
		if parts == nil || mask != spvbin.ImageOperandsLod && mask != spvbin.ImageOperandsGrad {
			return nil
		}
		args = append(slices.Clone(parts), args[1])
		if mask == spvbin.ImageOperandsGrad || !rest[0].IsZero() {
			args = append(args, rest...)
		}
	case spvbin.OpImageRead:
		if mask == spvbin.ImageOperandsSample {
			args = append(args, rest...)
		} else if mask != 0 && (mask != spvbin.ImageOperandsLod || !rest[0].IsZero()) {
			return nil
		}
	default:
		if mask != 0 && mask != spvbin.ImageOperandsLod {
			return nil
		}
		texel = x.operands[2].Type
		if mask != 0 {
			args = append(args, rest...)
		}
		args = append(args, x.operands[2])
	}
	sign := signed
	if all&spvbin.ImageOperandsZeroExtend != 0 {
		sign = unsigned
	}
	if !on.has(texel, sign) {
		return nil
	}
	return x.callForTexel(args, texel)
}

// callForTexel calls the row in hand. A depth image has one lane in OpenCL C, and any other has four.
func (x *raising) callForTexel(args []*ir.Value, texel *ir.Type) *ir.Value {
	image, _ := OpaqueOf(x.m, args[0].Type)
	if image.Opcode != spvbin.OpTypeImage || !isNumeric(texel) {
		return nil
	}
	for i, v := range args {
		if v.Type.Lanes() == 3 { // a coordinate or a gradient
			args[i] = x.withLanes(v, x.Vector(v.Type.Elem, 4))
		}
	}
	declared := texel.Scalar()
	if image.Ints[imageDepth] != 1 {
		declared = x.Vector(declared, 4)
	}
	result := declared
	if x.result.IsVoid() {
		result, args[len(args)-1] = x.result, x.withLanes(args[len(args)-1], declared)
	}
	if !x.takes(x.tried, result, args) {
		return nil
	}
	v := x.callRow(x.tried, result, args)
	if v == nil || result.IsVoid() {
		return v
	}
	return x.withLanes(v, texel)
}

// withLanes returns the first lanes of v as a t. Those that v lacks are zero.
func (x *raising) withLanes(v *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case !t.IsVector():
		return x.Extract(v, 0)
	case !v.Type.IsVector():
		return x.Insert(x.Zero(t), v, 0)
	}
	lanes := make([]int, t.Lanes())
	for i := range lanes {
		lanes[i] = min(i, v.Type.Lanes())
	}
	return x.Shuffle(v, x.Zero(v.Type), lanes)
}

// extent returns how many of an image's coordinates are not the layer.
func (o Opaque) extent() int {
	switch spvbin.Dim(o.Ints[imageDim]) {
	case spvbin.Dim1D, spvbin.DimBuffer:
		return 1
	case spvbin.Dim3D:
		return 3
	default:
		return 2
	}
}

// sizeLanes returns how many numbers a query for the size gives.
func (o Opaque) sizeLanes() int { return o.extent() + int(min(o.Ints[imageArrayed], 1)) }

func (c *lowering) imageSize() *ir.Value {
	image, t := c.image(0), c.result.Scalar()
	lane := slices.Index([]string{"get_image_width", "get_image_height", "get_image_depth"}, c.row.name)
	if c.row.name == "get_image_array_size" {
		lane = image.extent()
	}
	if lane >= image.sizeLanes() || lane < 0 && (image.extent() == 1 || !c.result.IsVector()) {
		return nil
	}
	if image.sizeLanes() > 1 {
		t = c.Vector(t, image.sizeLanes())
	}
	var size *ir.Value
	if spvbin.Dim(image.Ints[imageDim]) == spvbin.DimBuffer || image.Ints[imageMultisampled] == 1 {
		size = c.emit(spvop.Core(spvbin.OpImageQuerySize), t, c.args[0])
	} else {
		size = c.emit(spvop.Core(spvbin.OpImageQuerySizeLod), t, c.args[0], c.Int32(0))
	}
	switch {
	case ir.Same(t, c.result):
		return size
	case lane >= 0:
		return c.Extract(size, lane)
	}
	return c.Shuffle(size, c.Zero(t), []int{0, 1, 2, 3}[:min(4, c.result.Lanes())])
}

func (x *raising) imageSize() *ir.Value {
	handle, t := x.operands[0], x.result
	image, _ := OpaqueOf(x.m, handle.Type)
	if image.Opcode != spvbin.OpTypeImage || t.Lanes() != image.sizeLanes() || !t.Scalar().IsInteger() ||
		len(x.operands) > 1 && !x.operands[1].IsZero() {
		return nil
	}
	name, declared := "get_image_width", x.I32
	if image.extent() > 1 {
		name, declared = "get_image_dim", x.Vector(x.I32, 2*(image.extent()-1))
	}
	size := x.callNamed(name, declared, handle)
	if size == nil {
		return nil
	}
	size = x.withLanes(x.Resize(ir.ZExt, size, x.Like(declared, t.Scalar())), t)
	if image.sizeLanes() == image.extent() {
		return size
	}
	layers := x.callNamed("get_image_array_size", sizeType(x.m), handle)
	if layers == nil {
		return nil
	}
	return x.Insert(size, resize(x.Builder, layers, t.Scalar()), image.extent())
}
