package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Opaque is a SPIR-V type that LLVM has no counterpart for, such as an image:
// its OpType* and that instruction's operands, types first. An integer stands
// for a literal or, where the grammar has an id, for a 32-bit constant.
type Opaque struct {
	Opcode spvbin.Op
	Types  []*ir.Type
	Ints   []uint32
}

// The places of OpTypeImage's operands in Opaque.Ints.
const (
	imageDim = iota
	imageDepth
	imageArrayed
	imageMultisampled
	imageSampled
	imageFormat
	imageAccess
	imageOperands
)

// OpaqueOf returns what t stands for, if it is a target("spirv.*") type or a
// pointer whose hint is an %opencl.* or %spirv.* struct.
func OpaqueOf(m *ir.Module, t *ir.Type) (Opaque, bool) {
	switch {
	case t.Kind == ir.TargetKind:
		name, ok := strings.CutPrefix(t.Name, "spirv.")
		if !ok {
			return Opaque{}, false
		}
		return spirvOpaque(m, name, t.Fields, t.Ints)
	case !t.IsPointer() || t.Elem == nil || !t.Elem.Opaque:
		return Opaque{}, false
	}
	family, name, _ := strings.Cut(t.Elem.Name, ".")
	switch family {
	case "opencl":
		name, _, _ = strings.Cut(name, ".") // LLVM numbers structs of one name
		return openCLOpaque(m, strings.TrimSuffix(name, "_t"))
	case "spirv":
		name, operands, _ := strings.Cut(name, ".")
		operands, _, _ = strings.Cut(operands, ".")
		return spelledOpaque(m, name, operands)
	}
	return Opaque{}, false
}

// wrapsImage reports whether the type's one operand is an image, whose own operands LLVM spells in its place.
func wrapsImage(opcode spvbin.Op) bool {
	return opcode == spvbin.OpTypeSampledImage || opcode == spvbin.OpTypeVmeImageINTEL
}

// typeNamed returns the OpType* of a name. Images are common enough to spare them the search.
func typeNamed(name string) (spvbin.Op, bool) {
	switch name {
	case "Image", "SignedImage":
		return spvbin.OpTypeImage, true
	case "Sampler":
		return spvbin.OpTypeSampler, true
	case "SampledImage":
		return spvbin.OpTypeSampledImage, true
	}
	return spvbin.LookupOp("Type" + name)
}

// spirvOpaque returns the type that LLVM spells with this name and these operands.
func spirvOpaque(m *ir.Module, name string, types []*ir.Type, ints []uint32) (Opaque, bool) {
	opcode, ok := typeNamed(name)
	if !ok || opcode < spvbin.OpTypeEvent && (opcode < spvbin.OpTypeImage || opcode > spvbin.OpTypeSampledImage) ||
		opcode == spvbin.OpTypeForwardPointer || opcode == spvbin.OpTypeUntypedPointerKHR {
		return Opaque{}, false
	}
	if wrapsImage(opcode) {
		_, ok := spirvOpaque(m, "Image", types, ints)
		if !ok {
			return Opaque{}, false
		}
		return Opaque{Opcode: opcode, Types: []*ir.Type{m.TargetType("spirv.Image", types, ints)}}, true
	}
	switch {
	case opcode == spvbin.OpTypeImage && (len(types) != 1 || len(ints) < imageAccess):
		return Opaque{}, false
	case opcode == spvbin.OpTypePipe && len(ints) == 0:
		ints = []uint32{uint32(spvbin.AccessQualifierReadOnly)}
	}
	return Opaque{opcode, types, ints}, spvop.Takes(opcode.Info(), len(types)+len(ints))
}

// spelledOpaque is spirvOpaque for operands that are spelled in a name, as in "_void_1_0".
func spelledOpaque(m *ir.Module, name, operands string) (Opaque, bool) {
	var types []*ir.Type
	var ints []uint32
	operands, ok := strings.CutPrefix(operands, "_")
	if ok {
		for word := range strings.SplitSeq(operands, "_") {
			n, err := strconv.ParseUint(word, 10, 32)
			if err == nil {
				ints = append(ints, uint32(n))
				continue
			}
			t := scalarNamed(word)
			if t != nil {
				types = append(types, t.llvm(m))
			} else {
				return Opaque{}, false
			}
		}
	}
	return spirvOpaque(m, name, types, ints)
}

// spelling returns the name and operands by which LLVM knows the type.
func (o Opaque) spelling(m *ir.Module) (name string, types []*ir.Type, ints []uint32) {
	if wrapsImage(o.Opcode) && len(o.Types) == 1 {
		image, _ := OpaqueOf(m, o.Types[0])
		o.Types, o.Ints = image.Types, image.Ints
	}
	return strings.TrimPrefix(spvop.FriendlyName(spvop.Core(o.Opcode)), "Type"), o.Types, o.Ints
}

// spelled returns the type's name and its operands, as in "Image._void_1_0", with separator between them.
func (o Opaque) spelled(m *ir.Module, separator string) string {
	name, types, ints := o.spelling(m)
	if len(types)+len(ints) > 0 {
		name += separator
	}
	for _, t := range types {
		// These names tell signed from unsigned only at 32 bits, and SPIR-V's integers are unsigned.
		name += "_" + typeName(t, t.IsInt(32))
	}
	for _, n := range ints {
		name += "_" + strconv.FormatUint(uint64(n), 10)
	}
	return name
}

// Target returns the type as target("spirv.*").
func (o Opaque) Target(m *ir.Module) *ir.Type {
	name, types, ints := o.spelling(m)
	return m.TargetType("spirv."+name, types, ints)
}

// Pointer returns the type as a pointer to an opaque struct: an %opencl.* if
// OpenCL C has the type and friendly is not set, and otherwise a %spirv.*.
func (o Opaque) Pointer(m *ir.Module, friendly bool) *ir.Type {
	return m.PointerTo(o.pointee(m, friendly), o.space())
}

func (o Opaque) pointee(m *ir.Module, friendly bool) *ir.Type {
	name := "spirv." + o.spelled(m, ".")
	openCL, ok := o.openCLName()
	if ok && !friendly {
		name = "opencl." + openCL + "_t"
	}
	t := m.LookupStruct(name)
	if t != nil && t.Opaque {
		return t
	}
	return m.NewStruct(name)
}

// space returns the address space of the pointer that stands for the type.
func (o Opaque) space() ir.AddrSpace {
	switch o.Opcode {
	case spvbin.OpTypeSampler:
		return ir.ConstantSpace
	case spvbin.OpTypeEvent, spvbin.OpTypeDeviceEvent, spvbin.OpTypeReserveId, spvbin.OpTypeQueue:
		return ir.PrivateSpace
	default:
		if isAVCType(o.Opcode) {
			return ir.PrivateSpace
		}
		return ir.GlobalSpace
	}
}

func isAVCType(opcode spvbin.Op) bool {
	return opcode >= spvbin.OpTypeAvcImePayloadINTEL && opcode <= spvbin.OpTypeAvcSicResultINTEL
}

// handle is an opaque type of OpenCL C other than an image.
type handle struct {
	name    string // as in %opencl.NAME_t
	mangled string
	opcode  spvbin.Op
	ints    []uint32
}

const avcPrefix = "intel_sub_group_avc_"

var handles = [...]handle{
	{"sampler", "ocl_sampler", spvbin.OpTypeSampler, nil},
	{"event", "ocl_event", spvbin.OpTypeEvent, nil},
	{"clk_event", "ocl_clkevent", spvbin.OpTypeDeviceEvent, nil},
	{"queue", "ocl_queue", spvbin.OpTypeQueue, nil},
	{"reserve_id", "ocl_reserveid", spvbin.OpTypeReserveId, nil},
	{"pipe_ro", "ocl_pipe", spvbin.OpTypePipe, []uint32{uint32(spvbin.AccessQualifierReadOnly)}},
	{"pipe_wo", "ocl_pipe", spvbin.OpTypePipe, []uint32{uint32(spvbin.AccessQualifierWriteOnly)}},
	{"pipe", "ocl_pipe", spvbin.OpTypePipe, []uint32{uint32(spvbin.AccessQualifierReadOnly)}},
	{name: avcPrefix + "mce_payload", opcode: spvbin.OpTypeAvcMcePayloadINTEL},
	{name: avcPrefix + "ime_payload", opcode: spvbin.OpTypeAvcImePayloadINTEL},
	{name: avcPrefix + "ref_payload", opcode: spvbin.OpTypeAvcRefPayloadINTEL},
	{name: avcPrefix + "sic_payload", opcode: spvbin.OpTypeAvcSicPayloadINTEL},
	{name: avcPrefix + "mce_result", opcode: spvbin.OpTypeAvcMceResultINTEL},
	{name: avcPrefix + "ime_result", opcode: spvbin.OpTypeAvcImeResultINTEL},
	{name: avcPrefix + "ref_result", opcode: spvbin.OpTypeAvcRefResultINTEL},
	{name: avcPrefix + "sic_result", opcode: spvbin.OpTypeAvcSicResultINTEL},
	{name: avcPrefix + "ime_result_single_reference_streamout",
		opcode: spvbin.OpTypeAvcImeResultSingleReferenceStreamoutINTEL},
	{name: avcPrefix + "ime_result_dual_reference_streamout",
		opcode: spvbin.OpTypeAvcImeResultDualReferenceStreamoutINTEL},
	{name: avcPrefix + "ime_single_reference_streamin", opcode: spvbin.OpTypeAvcImeSingleReferenceStreaminINTEL},
	{name: avcPrefix + "ime_dual_reference_streamin", opcode: spvbin.OpTypeAvcImeDualReferenceStreaminINTEL},
}

func (h *handle) opaque() Opaque { return Opaque{Opcode: h.opcode, Ints: h.ints} }

// symbol returns the type's name in a mangled symbol.
func (h *handle) symbol() string {
	if h.mangled == "" {
		return "ocl_" + h.name + "_t"
	}
	return h.mangled
}

func findHandle(match func(*handle) bool) *handle {
	for i := range handles {
		if match(&handles[i]) {
			return &handles[i]
		}
	}
	return nil
}

func (o Opaque) handle() *handle {
	return findHandle(func(h *handle) bool { return h.opcode == o.Opcode && slices.Equal(h.ints, o.Ints) })
}

// The words of an image type's name, indexed by the operands' values.
var (
	imageDims = [...]string{spvbin.Dim1D: "image1d", spvbin.Dim2D: "image2d", spvbin.Dim3D: "image3d",
		spvbin.DimBuffer: "image1d_buffer"}
	imageAccesses = [...]string{"_ro", "_wo", "_rw"}
	imageTraits   = [...]struct {
		word    string
		operand int
	}{{"_array", imageArrayed}, {"_msaa", imageMultisampled}, {"_depth", imageDepth}}
)

// openCLOpaque returns the type with this OpenCL C name, such as "image2d_ro" or "sampler".
func openCLOpaque(m *ir.Module, name string) (Opaque, bool) {
	if !strings.HasPrefix(name, "image") {
		h := findHandle(func(h *handle) bool { return h.name == name })
		if h != nil {
			return h.opaque(), true
		}
		return Opaque{}, false
	}
	ints := make([]uint32, imageOperands)
	for access, word := range imageAccesses {
		rest, ok := strings.CutSuffix(name, word)
		if ok {
			name, ints[imageAccess] = rest, uint32(access)
		}
	}
	for _, trait := range slices.Backward(imageTraits[:]) {
		rest, ok := strings.CutSuffix(name, trait.word)
		if ok {
			name, ints[trait.operand] = rest, 1
		}
	}
	dim := slices.Index(imageDims[:], name)
	ints[imageDim] = uint32(dim)
	return Opaque{spvbin.OpTypeImage, []*ir.Type{m.Void}, ints}, dim >= 0
}

// openCLName inverts openCLOpaque.
func (o Opaque) openCLName() (string, bool) {
	h := o.handle()
	if h != nil {
		return h.name, true
	}
	if o.Opcode != spvbin.OpTypeImage || len(o.Ints) != imageOperands ||
		o.Ints[imageDim] >= uint32(len(imageDims)) || o.Ints[imageAccess] >= uint32(len(imageAccesses)) {
		return "", false
	}
	name := imageDims[o.Ints[imageDim]]
	if name == "" {
		return "", false
	}
	for _, trait := range imageTraits {
		if o.Ints[trait.operand] == 1 {
			name += trait.word
		}
	}
	return name + imageAccesses[o.Ints[imageAccess]], true
}

// mangledOpaque returns the type with this name in a symbol, such as "ocl_event" or "__spirv_Image__void_1_0".
func mangledOpaque(m *ir.Module, name string) (Opaque, bool) {
	rest, ok := strings.CutPrefix(name, spvop.FriendlyPrefix)
	if ok {
		name, operands, _ := strings.Cut(rest, "_")
		return spelledOpaque(m, name, operands)
	}
	h := findHandle(func(h *handle) bool { return h.symbol() == name })
	if h != nil {
		return h.opaque(), true
	}
	rest, ok = strings.CutPrefix(name, "ocl_")
	if ok {
		return openCLOpaque(m, rest)
	}
	return Opaque{}, false
}
