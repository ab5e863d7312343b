package tollvm

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderLayout aligns a vector of three as its lanes, so that a member can follow it as closely as in a buffer.
// Its indices and its native integers have 32 bits, or LLVM's optimiser would bring in others.
const shaderLayout = "e-p:64:64:64:32-p5349:64:64-i64:64-v24:8-v48:16-v96:32-v192:64-n32-G10"

// shaderReader is the flavor of Vulkan.
type shaderReader struct {
	*translator
	specialization

	device  vulkan.Device
	memory  vulkan.Memory
	shaders map[*function]*shaderEntry
	sizes   map[*ir.Func][]*vulkan.Expr // the work-group sizes that execution modes give
	started []startingValue

	layouts map[layoutKey]*layout
	shapes  map[uint32]vulkan.Shape // by the id of a type
	views   map[uint32]view         // by the id of a pointer
	flows   map[*ir.Func]*shaderFlow

	groupSize         []*vulkan.Expr // from the constant that is built in as WorkgroupSize; it overrides sizes
	invariant         bool           // some output must be the same as another shader's
	allCoherent       bool           // a coherent access is to a buffer that is not known
	volatileAddresses bool           // some member that an address leads to is Volatile
}

func newShaderReader(t *translator) *shaderReader {
	t.raiser = builtin.NewRaiser(t.m, builtin.Style{
		Env: builtin.SPVIR, Typed: t.typed, Globals: true, Shader: true, Defines: t.defines,
	})
	return &shaderReader{
		translator:     t,
		specialization: specialization{open: map[uint32]bool{}, exprs: map[exprKey]*vulkan.Expr{}},
		shaders:        map[*function]*shaderEntry{},
		sizes:          map[*ir.Func][]*vulkan.Expr{},
		layouts:        map[layoutKey]*layout{},
		shapes:         map[uint32]vulkan.Shape{},
		views:          map[uint32]view{},
		flows:          map[*ir.Func]*shaderFlow{},
	}
}

func (*shaderReader) isLogical() bool { return true }

func (t *shaderReader) translateModule() {
	t.findShaders()
	t.setShaderTarget()
	t.readDevice()
	t.readAnnotations()
	for _, id := range t.variables {
		t.at = t.definition(t.entry(id))
		t.declareShaderVariable(t.entry(id))
	}
	t.markVolatileBuffers()
	t.declareFunctions()
	for _, fn := range t.translated {
		t.at = fn.def
		t.describeShaderFunction(fn)
	}
	t.startDebug()
	for _, fn := range t.translated {
		t.translateShaderBody(fn)
	}
	t.at = spvbin.Inst{}
	diag.Check(t.raiser.Finish())
	t.finishDebug()
	t.markShaderConvergence()
	t.keepInterfaces()
	t.recordMemory()
}

func (t *shaderReader) setShaderTarget() {
	t.at = t.memoryModel
	addressing, memory := spvbin.AddressingModel(t.at.Operands[0]), spvbin.MemoryModel(t.at.Operands[1])
	if addressing != spvbin.AddressingModelLogical && addressing != spvbin.AddressingModelPhysicalStorageBuffer64 {
		t.unsupported("a shader with the addressing model %s", addressing)
	}
	if memory > spvbin.MemoryModelVulkan {
		t.unsupported("a shader with the memory model %s", memory)
	}
	t.memory = vulkan.Memory{Vulkan: memory == spvbin.MemoryModelVulkan, Scope: spvbin.ScopeQueueFamily}
	t.m.Triple = cmp.Or(t.opts.Triple, "spirv-unknown-vulkan1.3-"+t.environment())
	t.m.DataLayout = shaderLayout
	t.m.AddNamed(vulkan.BoundedIndicesName)
}

// environment returns the last part of the triple: the stage of all entry points, if they have one.
func (t *shaderReader) environment() string {
	var stages vulkan.Stages
	for _, entry := range t.shaders {
		stages |= entry.Stage.Bit
	}
	if stages == 0 || stages&(stages-1) != 0 || t.declares(spvbin.CapabilityLinkage) {
		return "library"
	}
	return stages.String()
}

// The capabilities and the extensions whose uses do not reach the IR, so that the way forward need not ask for them.
var (
	spentCapabilities = [...]spvbin.Capability{
		spvbin.CapabilityMatrix, spvbin.CapabilityLinkage, spvbin.CapabilityVariablePointers,
		spvbin.CapabilityVariablePointersStorageBuffer, spvbin.CapabilityFloatControls2,
		spvbin.CapabilityReplicatedCompositesEXT,
	}
	spentExtensions = [...]spvbin.Extension{
		spvbin.ExtKHRVariablePointers, spvbin.ExtKHRFloatControls2, spvbin.ExtEXTReplicatedComposites,
		spvbin.ExtGOOGLEDecorateString, spvbin.ExtGOOGLEHlslFunctionality1, spvbin.ExtGOOGLEUserType,
	}
)

func (t *shaderReader) readDevice() {
	t.device.Version = t.spv.Version
	for _, capability := range t.capabilities {
		known := spvbin.KindCapability.Enumerant(uint32(capability)) != nil
		if known && !slices.Contains(spentCapabilities[:], capability) {
			t.device.Capabilities = append(t.device.Capabilities, capability)
		}
	}
	for _, t.at = range t.extensions {
		name, _ := t.text(t.at.Operands)
		extension, known := spvbin.LookupExtension(name)
		if known && t.at.Op == spvbin.OpExtension && !slices.Contains(spentExtensions[:], extension) {
			t.device.Extensions = append(t.device.Extensions, extension)
		}
	}
	t.device.Record(t.m)
}

// readAnnotations looks at the decorations that bear on the whole module.
func (t *shaderReader) readAnnotations() {
	for in := range t.spv.Insts() {
		t.at = in
		switch in.Op {
		case spvbin.OpFunction:
			return
		case spvbin.OpDecorate:
			t.readAnnotation(in.Operands[0], spvbin.Decoration(in.Operands[1]), in.Operands[2:])
		case spvbin.OpMemberDecorate:
			t.invariant = t.invariant || spvbin.Decoration(in.Operands[2]) == spvbin.DecorationInvariant
		case spvbin.OpTypePointer:
			if spvbin.StorageClass(in.Operands[1]) == spvbin.StorageClassPhysicalStorageBuffer {
				t.readAddressed(in.Operands[2])
			}
		}
	}
}

func (t *shaderReader) readAnnotation(id uint32, kind spvbin.Decoration, words []uint32) {
	switch {
	case kind == spvbin.DecorationInvariant:
		t.invariant = true
	case kind == spvbin.DecorationSpecId && t.isOpen(id):
		t.m.AddNamed(vulkan.SpecConstantsName, t.m.Tuple(t.m.MDInt32(int(words[0])), t.m.MDValue(t.defaultOf(id))))
	case kind == spvbin.DecorationBuiltIn && spvbin.BuiltIn(words[0]) == spvbin.BuiltInWorkgroupSize:
		t.groupSize = []*vulkan.Expr{t.exprOf(id, 0), t.exprOf(id, 1), t.exprOf(id, 2)}
	}
}

// readAddressed notes what the members of a type ask of the accesses through an address. An optimiser
// keeps no mark on a pointer, so what one member asks holds for all addresses.
func (t *shaderReader) readAddressed(pointee uint32) {
	for d := range t.memberDecorations(pointee) {
		t.expand(1)
		t.memory.Coherent = t.memory.Coherent || d.kind == spvbin.DecorationCoherent
		t.volatileAddresses = t.volatileAddresses || d.kind == spvbin.DecorationVolatile
	}
}

func (t *shaderReader) recordMemory() {
	for _, g := range t.m.Vars {
		if t.allCoherent && g.Type.Space == vulkan.StorageSpace {
			vulkan.Decorate(t.m, &g.Value, spvbin.DecorationCoherent)
		}
	}
	t.memory.Record(t.m)
}

// needRelease ends the translation unless the IR is for a release that has what a construct becomes.
func (t *shaderReader) needRelease(first ir.Release, what string) {
	if t.release < first {
		diag.Bail(t.problem(diag.NeedsVersion, "%s of LLVM %d", what, first).Hint("pass --llvm-version=%d", first))
	}
}
