package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// shaderWriter is the flavor of Vulkan. It writes a module that the passes of package logical have prepared.
type shaderWriter struct {
	*emitter

	device vulkan.Device
	memory vulkan.Memory
	// oldBuffers says that a storage buffer is a BufferBlock in the Uniform class, as Vulkan 1.0 has it.
	oldBuffers bool
	forLinker  bool // see vulkan.IsForLinker

	pointees      map[pointee]word
	specIDs       map[specKey]word
	small         map[*ir.Type]smallSet   // see smallIn
	declared      smallSet                // the small types that the module has
	combined      map[*ir.Value]*ir.Block // where each OpSampledImage was last written
	blockPointers map[*ir.Type]word       // see blockPointer
}

func newShaderWriter(e *emitter) *shaderWriter {
	return &shaderWriter{
		emitter: e, device: vulkan.DeviceOf(e.m), memory: vulkan.MemoryOf(e.m),
		pointees: map[pointee]word{}, specIDs: map[specKey]word{}, small: map[*ir.Type]smallSet{},
		combined: map[*ir.Value]*ir.Block{}, blockPointers: map[*ir.Type]word{},
	}
}

func (e *shaderWriter) writeModule() *spvbin.Module {
	if e.m.Asm != "" {
		e.refuse("remove it", "module-level assembly has no SPIR-V form")
	}
	e.lateTypes = true // any type may need a specialization constant
	entries := vulkan.Entries(e.m)
	e.forLinker = vulkan.IsForLinker(e.m)
	e.needDevice(entries)
	for _, g := range e.m.Vars {
		e.Pos = g.Pos
		e.constants[g.ID] = e.shaderVariable(g)
	}
	e.imported(vulkan.IsLibrary(e.m))
	e.definitions()
	modes := e.declaredModes()
	shared := e.sharedGroupSize(entries)
	for _, entry := range entries {
		e.shaderEntry(entry, modes[entry.Func], shared)
	}
	e.Pos = 0
	e.keepSpecConstants()
	e.settleSmallTypes()
	return e.finish()
}

// needDevice starts with what the module's source asked of the device, and what its stages need.
// The grammar offers a choice of capabilities for many things, and takes one that is there already.
func (e *shaderWriter) needDevice(entries []*vulkan.Entry) {
	if e.device.IsKnown() {
		e.UseVersion(min(e.device.Version, e.env.MaxVersion))
		e.UsualVersion = e.Version
	}
	for _, extension := range e.device.Extensions {
		if e.env.Allows(extension) {
			e.NeedExtension(extension, "")
		}
	}
	e.oldBuffers = e.device.IsKnown() && e.Version < spvbin.Version13 && !e.memory.Vulkan &&
		!slices.Contains(e.Extensions, spvbin.ExtKHRStorageBufferStorageClass)
	e.NeedCapability(spvbin.CapabilityShader)
	for _, capability := range e.device.Capabilities {
		e.checkSort(spvbin.KindCapability, build.CapabilityInfo(capability))
		e.NeedCapability(capability)
	}
	for _, entry := range entries {
		e.Pos = entry.Func.Pos
		e.NeedEnum(spvbin.KindExecutionModel, word(entry.Stage.Model))
		e.NeedVersion(entry.Stage.Version, "the "+entry.Stage.Name+" stage")
	}
}

// imported writes the functions that the module only declares.
func (e *shaderWriter) imported(isLibrary bool) {
	for _, f := range e.m.Funcs {
		if !f.IsDeclaration() || !e.isImported(f) || f.Intrinsic != "" || f.Name() == vulkan.DebugPrintf {
			continue
		}
		e.Pos = f.Pos
		if !isLibrary {
			e.refuse("define it, or compile for a -library triple",
				"@%s is not defined, and Vulkan cannot link it", f.Name())
		}
		e.function(f)
	}
}

func (e *shaderWriter) finish() *spvbin.Module {
	addressing, memory := spvbin.AddressingModelLogical, spvbin.MemoryModelGLSL450
	if slices.Contains(e.Capabilities, spvbin.CapabilityPhysicalStorageBufferAddresses) {
		addressing = spvbin.AddressingModelPhysicalStorageBuffer64
	}
	if e.memory.Vulkan {
		memory = spvbin.MemoryModelVulkan
	}
	out := e.assemble(addressing, memory)
	if e.oldBuffers && out.Version > spvbin.Version13 {
		e.refuse("raise the version in !spirv.device",
			"the module needs SPIR-V %s, and came from %s", out.Version, e.device.Version)
	}
	return out
}

// sharedGroupSize gives all entry points their work-group size by one built-in constant, if they have the same
// and it is open, and reports whether it did. The other way, the mode LocalSizeId, is an optional feature.
func (e *shaderWriter) sharedGroupSize(entries []*vulkan.Entry) bool {
	var size []*vulkan.Expr
	for _, entry := range entries {
		switch {
		case size == nil:
			size = entry.GroupSize
		case entry.GroupSize != nil && vulkan.FormatExprs(size) != vulkan.FormatExprs(entry.GroupSize):
			return false
		}
	}
	if !slices.ContainsFunc(size, (*vulkan.Expr).IsOpen) {
		return false
	}
	id := e.Intern(&e.Globals, spvbin.OpSpecConstantComposite, e.typeID(e.m.Vector(e.m.I32, 3)), e.exprIDs(size)...)
	e.Decorate(id, spvbin.DecorationBuiltIn, word(spvbin.BuiltInWorkgroupSize))
	return true
}

func (e *shaderWriter) shaderEntry(entry *vulkan.Entry, modes []mode, sizeIsShared bool) {
	f := entry.Func
	defer diag.Within(f.Name(), &e.Pos)
	e.Pos = f.Pos
	id := e.functionID(f)
	switch size := entry.GroupSize; {
	case size == nil:
	case sizeIsShared || !slices.ContainsFunc(size, (*vulkan.Expr).IsOpen):
		usual := []word{word(max(size[0].Bits, 1)), word(max(size[1].Bits, 1)), word(max(size[2].Bits, 1))}
		e.putMode(id, mode{spvbin.ExecutionModeLocalSize, usual})
	default:
		e.putMode(id, mode{spvbin.ExecutionModeLocalSizeId, e.exprIDs(size)})
	}
	for i, m := range modes {
		if m.mode != spvbin.ExecutionModeLocalSize && !slices.ContainsFunc(modes[:i], m.repeats) {
			e.putMode(id, m)
		}
	}
	e.f = f
	for _, g := range entry.Interface {
		e.usage.note(e.f, &g.Value)
	}
	e.f = nil
	e.checkSingles(e.reach(f))
	e.entryPoint(entry.Stage.Model, id, f)
	e.entries[len(e.entries)-1].name = entry.Name
}

// checkSingles refuses two variables in a class of which an entry point may use one.
func (e *shaderWriter) checkSingles(variables []*ir.Global) {
	for _, single := range [...]struct {
		space ir.AddrSpace
		what  string
	}{
		{vulkan.PushConstantSpace, "block of push constants"},
		{vulkan.TaskPayloadSpace, "task payload"},
		{vulkan.ShaderRecordSpace, "shader record"},
	} {
		isOne := func(g *ir.Global) bool { return g.Type.Space == single.space }
		first := slices.IndexFunc(variables, isOne)
		if first >= 0 && slices.ContainsFunc(variables[first+1:], isOne) {
			e.refuse("put them in one struct", "an entry point can use only one %s", single.what)
		}
	}
}

func (e *shaderWriter) shaderVariable(g *ir.Global) word {
	class := e.shaderClass(g.Type.Space)
	held := e.pointeeType(e.pointeeOf(&g.Value))
	operands := []word{word(class)}
	switch {
	case g.Init == nil || g.Init.IsUndefined():
	case class == spvbin.StorageClassPrivate:
		operands = append(operands, e.id(g.Init))
	default: // it is zero, which Vulkan takes only in this form
		operands = append(operands, e.Intern(&e.Globals, spvbin.OpConstantNull, held))
	}
	e.needToHold(g.Elem, g.Type.Space)
	typeID, id := e.pointerTo(class, held), e.NewID()
	e.Name(id, g.Name())
	e.Define(&e.Globals, spvbin.OpVariable, typeID, id, operands)
	e.StartDecorations()
	e.decorateFrom(id, e.variableDecorations(g))
	return id
}

// variableDecorations returns those that a variable has in SPIR-V. In the Vulkan memory model,
// each access says for itself that it is coherent or volatile.
func (e *shaderWriter) variableDecorations(g *ir.Global) *ir.Metadata {
	var kept []*ir.Metadata
	for _, node := range e.m.AttachedNamed(&g.Value, vulkan.DecorationsName).Operands() {
		decoration := spvbin.Decoration(e.literal(node.At(0)))
		onAccesses := e.memory.Vulkan &&
			(decoration == spvbin.DecorationCoherent || decoration == spvbin.DecorationVolatile)
		switch {
		case !vulkan.Suits(decoration, g.Type.Space):
			e.refuse("remove it", "@%s cannot have the decoration %s in its storage class", g.Name(), decoration)
		case onAccesses && g.Type.Space == vulkan.HandleSpace:
			e.refuse("use image operands, and no fence",
				"in the Vulkan memory model the image @%s cannot be %s", g.Name(), decoration)
		case !onAccesses:
			kept = append(kept, node)
		}
	}
	return e.m.Tuple(kept...)
}
