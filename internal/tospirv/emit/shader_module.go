package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderState is what only the translation of a shader needs.
type shaderState struct {
	laidOut map[laidOutType]word
}

// shaderModule writes a module that the passes of package shader have prepared.
func (e *emitter) shaderModule() *spvbin.Module {
	e.shader.laidOut = map[laidOutType]word{}
	e.needCapability(spvbin.CapabilityShader)
	if e.m.Asm != "" {
		e.refuse("remove it", "module-level assembly has no SPIR-V form")
	}
	var entries []*ir.Func
	for _, f := range e.m.Funcs {
		if vulkan.IsEntry(f) {
			entries = append(entries, f)
		}
	}
	for _, g := range e.m.Vars {
		e.pos = g.Pos
		e.constants[g.ID] = e.shaderVariable(g)
	}
	for _, f := range e.m.Funcs {
		if e.pos = f.Pos; f.IsDeclaration() && e.isImported(f) && f.Intrinsic == "" {
			if len(entries) > 0 && !strings.Contains(e.m.Triple, "-library") {
				e.refuse("define it, or compile for a -library triple", "@%s is not defined, and Vulkan cannot link it", f.Name)
			}
			e.function(f)
		}
	}
	e.definitions()
	modes := e.declaredModes()
	for _, f := range entries {
		e.shaderEntry(f, modes[f])
	}
	e.pos = 0
	return e.assemble(spvbin.AddressingModelLogical, spvbin.MemoryModelGLSL450)
}

func (e *emitter) shaderEntry(f *ir.Func, modes []mode) {
	defer diag.Within(f.Name, &e.pos)
	if e.pos = f.Pos; len(f.Params) > 0 || !f.Result().IsVoid() {
		e.refuse("pass data in buffers", "a shader's entry point cannot have the type %s", f.Elem)
	}
	id, size := e.functionID(f), vulkan.GroupSize(f)
	e.putMode(id, mode{spvbin.ExecutionModeLocalSize, size[:]})
	maximal := mode{mode: spvbin.ExecutionModeMaximallyReconvergesKHR}
	if asked, _ := f.Attrs.OfFunc().Lookup("enable-maximal-reconvergence"); asked == "true" &&
		!slices.ContainsFunc(modes, func(m mode) bool { return m.mode == maximal.mode }) {
		e.putMode(id, maximal)
	}
	for _, m := range modes {
		if m.mode != spvbin.ExecutionModeLocalSize {
			e.putMode(id, m)
		}
	}
	variables := e.reach(f)
	pushes := func(g *ir.Global) bool { return g.Type.Space == vulkan.PushConstantSpace }
	if first := slices.IndexFunc(variables, pushes); first >= 0 && slices.ContainsFunc(variables[first+1:], pushes) {
		e.refuse("put them in one struct", "an entry point can use only one block of push constants")
	}
	e.entryPoint(spvbin.ExecutionModelGLCompute, id, f)
}

func (e *emitter) shaderVariable(g *ir.Global) word {
	var pointee word
	switch space := g.Type.Space; {
	case vulkan.IsDescriptorArray(&g.Value):
		pointee = e.arrayOf(e.resourceType(g, g.Elem.Elem), g.Elem.Len)
		if g.Elem.Len == 0 {
			e.needCapability(spvbin.CapabilityRuntimeDescriptorArray)
		}
	case space == vulkan.HandleSpace || vulkan.IsLaidOut(space):
		pointee = e.resourceType(g, g.Elem)
	default:
		pointee = e.typeID(g.Elem)
	}
	class := e.shaderClass(g.Type.Space)
	operands := []word{word(class)}
	switch {
	case g.Init == nil || g.Init.IsUndefined():
	case class == spvbin.StorageClassPrivate:
		operands = append(operands, e.id(g.Init))
	case class == spvbin.StorageClassWorkgroup: // it is zero, which Vulkan takes only in this form
		operands = append(operands, e.intern(&e.globals, spvbin.OpConstantNull, pointee))
	}
	typeID, id := e.pointerTo(class, pointee), e.newID()
	e.name(id, g.Name)
	e.define(&e.globals, spvbin.OpVariable, typeID, id, operands)
	e.checkDecorations(g)
	e.decoratedFrom = len(e.decorations)
	e.decorateFrom(id, e.m.AttachedNamed(&g.Value, vulkan.DecorationsName))
	if variable, ok := vulkan.Decoration(e.m, &g.Value, spvbin.DecorationBuiltIn); ok {
		e.checkBuiltIn(g, spvbin.BuiltIn(variable))
	}
	return id
}

// checkDecorations refuses a decoration that a compute shader's variable cannot have in its storage class.
func (e *emitter) checkDecorations(g *ir.Global) {
	space := g.Type.Space
	for _, node := range e.m.AttachedNamed(&g.Value, vulkan.DecorationsName).Operands() {
		decoration, fits := spvbin.Decoration(e.literal(node.At(0))), false
		switch decoration {
		case spvbin.DecorationDescriptorSet, spvbin.DecorationBinding, spvbin.DecorationNonWritable, spvbin.DecorationNonReadable:
			fits = space == vulkan.HandleSpace || space == vulkan.StorageSpace || space == vulkan.UniformSpace
		case spvbin.DecorationBuiltIn:
			fits = space == ir.InputSpace
		case spvbin.DecorationRestrict, spvbin.DecorationAliased, spvbin.DecorationCoherent, spvbin.DecorationVolatile,
			spvbin.DecorationRelaxedPrecision, spvbin.DecorationUserSemantic:
			fits = true
		default:
		}
		if !fits {
			e.refuse("remove it", "@%s cannot have the decoration %s in a compute shader", g.Name, decoration)
		}
	}
}

// checkBuiltIn refuses a variable that a compute shader lacks, or whose type is not Vulkan's.
func (e *emitter) checkBuiltIn(g *ir.Global, variable spvbin.BuiltIn) {
	var want *ir.Type
	switch variable {
	case spvbin.BuiltInNumWorkgroups, spvbin.BuiltInWorkgroupId, spvbin.BuiltInLocalInvocationId, spvbin.BuiltInGlobalInvocationId:
		want = e.m.Vector(e.m.I32, 3)
	case spvbin.BuiltInLocalInvocationIndex, spvbin.BuiltInDeviceIndex, spvbin.BuiltInSubgroupSize, spvbin.BuiltInNumSubgroups,
		spvbin.BuiltInSubgroupId, spvbin.BuiltInSubgroupLocalInvocationId:
		want = e.m.I32
	case spvbin.BuiltInSubgroupEqMask, spvbin.BuiltInSubgroupGeMask, spvbin.BuiltInSubgroupGtMask, spvbin.BuiltInSubgroupLeMask, spvbin.BuiltInSubgroupLtMask:
		want = e.m.Vector(e.m.I32, 4)
	default:
	}
	if g.Elem != want {
		e.refuse("use Vulkan's variables, whose integers have 32 bits", "a compute shader has no built-in variable %s of type %s", variable, g.Elem)
	}
}
