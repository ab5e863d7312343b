package tollvm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderLayout aligns a vector of three as its lanes, so that a member can follow it as closely as in a buffer.
const shaderLayout = "e-i64:64-v24:8-v48:16-v96:32-v192:64-n8:16:32:64-G10"

// shaderState is what only the translation of a shader needs.
type shaderState struct {
	layouts   map[layoutKey]*layout
	views     map[uint32]view // by the id of a pointer
	flows     map[*ir.Func]*shaderFlow
	groupSize []uint32 // from the constant that is built in as WorkgroupSize
}

// isShader reports whether the module is for Vulkan, and not for OpenCL.
func (t *translator) isShader() bool {
	isKernel := func(in spvbin.Inst) bool { return spvbin.ExecutionModel(in.Operands[0]) == spvbin.ExecutionModelKernel }
	return spvbin.MemoryModel(t.memoryModel.Operands[1]) != spvbin.MemoryModelOpenCL && !t.declares(spvbin.CapabilityKernel) &&
		!slices.ContainsFunc(t.entryPoints, isKernel)
}

func (t *translator) translateShader() {
	t.shader = &shaderState{layouts: map[layoutKey]*layout{}, views: map[uint32]view{}, flows: map[*ir.Func]*shaderFlow{}}
	t.raiser = builtin.NewRaiser(t.m, builtin.Style{
		Env: builtin.SPVIR, Typed: t.typed, Globals: true, Shader: true, Defines: t.defines,
	})
	t.findShaders()
	t.setShaderTarget()
	t.readShaderConstants()
	for _, id := range t.variables {
		t.at = t.definition(t.entry(id))
		t.declareShaderVariable(t.entry(id))
	}
	t.markVolatileBuffers()
	t.declareFunctions()
	for _, fn := range t.translated {
		if t.at = fn.def; fn.Func != nil {
			t.describeShaderFunction(fn)
		}
	}
	t.startDebug()
	for _, fn := range t.translated {
		t.translateBody(fn)
	}
	t.at = spvbin.Inst{}
	diag.Check(t.raiser.Finish())
	t.finishDebug()
	t.markShaderConvergence()
}

func (t *translator) findShaders() {
	t.translated, t.kernelNames = t.functions, map[string]bool{}
	for _, t.at = range t.entryPoints {
		fn := t.entryFunction(spvbin.ExecutionModelGLCompute)
		if fn.isEntry {
			t.unsupported("a second entry point for one function of a shader")
		}
		fn.kernel, _ = t.text(t.at.Operands[2:])
		fn.isEntry, t.kernelNames[fn.kernel] = true, true
	}
}

func (t *translator) setShaderTarget() {
	t.at = t.memoryModel
	if model := spvbin.AddressingModel(t.at.Operands[0]); model != spvbin.AddressingModelLogical {
		t.unsupported("a shader with the addressing model %s", model)
	}
	if model := spvbin.MemoryModel(t.at.Operands[1]); model > spvbin.MemoryModelGLSL450 {
		t.unsupported("a shader with the memory model %s", model)
	}
	t.m.Triple, t.m.DataLayout = "spirv-unknown-vulkan1.3-compute", shaderLayout
	if len(t.entryPoints) == 0 || t.declares(spvbin.CapabilityLinkage) {
		t.m.Triple = "spirv-unknown-vulkan1.3-library"
	}
	t.m.Triple = cmp.Or(t.opts.Triple, t.m.Triple)
	t.m.AddNamed(vulkan.BoundedIndicesName)
}

// readShaderConstants finds the work-group size, and warns of the constants that the host can no longer specialize.
func (t *translator) readShaderConstants() {
	for in := range t.spv.Insts() {
		if in.Op == spvbin.OpFunction {
			return
		}
		if t.at = in; in.Op != spvbin.OpDecorate || len(in.Operands) < 3 {
			continue
		}
		switch words := in.Operands; spvbin.Decoration(words[1]) {
		case spvbin.DecorationSpecId:
			if _, given := t.opts.SpecValues[words[2]]; !given {
				t.warnings.Add(t.problem(diag.Lossy, "specialization constants took their default values").Hint("choose others with --spec-const"))
			}
		case spvbin.DecorationBuiltIn:
			if spvbin.BuiltIn(words[2]) != spvbin.BuiltInWorkgroupSize {
				continue
			}
			size := t.constant(words[0])
			t.checkType(size, t.m.Vector(t.m.I32, 3))
			t.shader.groupSize = nil
			for i := range uint64(3) {
				if lane := t.m.Member(size, i); lane != nil {
					t.shader.groupSize = append(t.shader.groupSize, uint32(lane.Bits))
				}
			}
		default:
		}
	}
}

// describeShaderFunction gives an entry point the attributes that clang would.
func (t *translator) describeShaderFunction(fn *function) {
	if fn.Intrinsic == "" {
		fn.Attrs = convergent(fn.Attrs)
	}
	if !fn.isEntry {
		return
	}
	size := t.shader.groupSize
	if size == nil {
		for _, op := range t.m.AttachedNamed(&fn.Value, "reqd_work_group_size").Operands() {
			n, _ := op.Uint()
			size = append(size, uint32(n))
		}
	}
	if len(size) != 3 || slices.Contains(size, 0) {
		t.invalid("is an entry point with no work-group size")
	}
	fn.CallConv, fn.Meta = ir.CCall, nil
	fn.Attrs = fn.Attrs.Clone(0)
	fn.Attrs.Fn = fn.Attrs.Fn.With(stringAttribute(vulkan.StageAttribute, "compute"),
		stringAttribute(vulkan.ThreadsAttribute, fmt.Sprintf("%d,%d,%d", size[0], size[1], size[2])))
}

func (t *translator) declareShaderVariable(e *entry) {
	if t.at.Op != spvbin.OpVariable {
		t.unsupported("%s in a shader", t.at.Op)
	}
	words := t.at.Operands
	pointer, pointee := t.typ(words[0]), t.expect(words[0], spvbin.OpTypePointer).Operands[2]
	resource, space := t.resourceIn(pointee), pointer.Space
	if space == vulkan.UniformSpace && t.has(t.entry(spvbin.ID(resource.Operands[0])), spvbin.DecorationBufferBlock) {
		space = vulkan.StorageSpace
	}
	if space == vulkan.FunctionSpace || space == ir.LocalSpace && t.has(t.entry(spvbin.ID(resource.Operands[0])), spvbin.DecorationBlock) {
		t.unsupported("this variable in the storage class %s", spvbin.StorageClass(words[2]))
	}
	name := t.localName(e)
	if name == "" {
		name = t.localName(t.entry(spvbin.ID(resource.Operands[0]))) // GLSL lets a block have no instance name
	}
	if name == "" || t.kernelNames[name] {
		name = "variable"
	}
	g := t.m.NewGlobal(ir.GlobalVar, name, t.valueType(pointer.Elem), space)
	g.Pos, g.Constant, e.value = t.pos(), space == ir.InputSpace, &g.Value
	if space == vulkan.PrivateSpace || space == ir.LocalSpace {
		if g.Linkage, g.Init, g.Align = ir.Internal, t.m.Undef(g.Elem), t.m.Layout().Align(g.Elem); len(words) > 3 {
			g.Init = t.constant(words[3])
			t.checkType(g.Init, g.Elem)
		}
	}
	t.decorateShaderVariable(e, g, resource)
	if vulkan.IsLaidOut(space) {
		t.shader.views[words[1]] = view{layout: t.layoutOf(layoutKey{id: pointee})}
	}
}

// markVolatileBuffers finds the buffers whose accesses must keep their order. LLVM takes two globals
// to be apart, so that includes those that are Aliased, and those that share a binding with one that is written.
func (t *translator) markVolatileBuffers() {
	type binding struct{ set, number uint32 }
	type sharers struct{ all, writable int }
	has := func(v *ir.Value, kind spvbin.Decoration) bool {
		_, ok := vulkan.Decoration(t.m, v, kind)
		return ok
	}
	bindingOf := func(v *ir.Value) (at binding) {
		at.set, _ = vulkan.Decoration(t.m, v, spvbin.DecorationDescriptorSet)
		at.number, _ = vulkan.Decoration(t.m, v, spvbin.DecorationBinding)
		return at
	}
	bound := map[binding]sharers{}
	for _, id := range t.variables {
		if v := t.entry(id).value; v.Type.Space == vulkan.StorageSpace {
			s := bound[bindingOf(v)]
			if s.all++; !has(v, spvbin.DecorationNonWritable) {
				s.writable++
			}
			bound[bindingOf(v)] = s
		}
	}
	for _, id := range t.variables {
		if v := t.entry(id).value; vulkan.IsLaidOut(v.Type.Space) {
			s, own := bound[bindingOf(v)], t.shader.views[uint32(id)]
			own.volatile = has(v, spvbin.DecorationVolatile) || has(v, spvbin.DecorationAliased) ||
				v.Type.Space == vulkan.StorageSpace && s.all > 1 && s.writable > 0
			t.shader.views[uint32(id)] = own
		}
	}
}

// resourceIn returns the definition of a type or, if that is an array, of its element.
func (t *translator) resourceIn(id uint32) spvbin.Inst {
	def := t.lookup(id)
	if def.Op == spvbin.OpTypeArray || def.Op == spvbin.OpTypeRuntimeArray {
		return t.lookup(def.Operands[1])
	}
	return def
}

// decorateShaderVariable keeps a variable's decorations. It gives a block what any member needs, and what all promise.
func (t *translator) decorateShaderVariable(e *entry, g *ir.Global, resource spvbin.Inst) {
	for _, kind := range [...]spvbin.Decoration{spvbin.DecorationDescriptorSet, spvbin.DecorationBinding, spvbin.DecorationBuiltIn} {
		if words, ok := t.decorated(e, kind); ok {
			vulkan.Decorate(t.m, &g.Value, kind, words[0])
		}
	}
	for _, kind := range [...]spvbin.Decoration{
		spvbin.DecorationNonWritable, spvbin.DecorationNonReadable, spvbin.DecorationRestrict,
		spvbin.DecorationCoherent, spvbin.DecorationVolatile, spvbin.DecorationAliased,
	} {
		members, needed := map[int32]bool{}, 1
		if resource.Op == spvbin.OpTypeStruct && g.Type.Space == vulkan.StorageSpace {
			for d := range t.memberDecorations(resource.Operands[0]) {
				if d.kind == kind {
					members[d.member] = true
				}
			}
			if kind == spvbin.DecorationNonWritable || kind == spvbin.DecorationNonReadable || kind == spvbin.DecorationRestrict {
				needed = max(len(resource.Operands)-1, 1)
			}
		}
		if (t.has(e, kind) || len(members) >= needed) && g.Init == nil {
			vulkan.Decorate(t.m, &g.Value, kind)
		}
	}
	if vulkan.IsDescriptorArray(&g.Value) && t.declares(spvbin.CapabilityShaderNonUniform) { // an optimiser may drop an instruction's mark
		vulkan.MarkNonUniform(t.m, &g.Value)
	}
	if resource.Op == spvbin.OpTypeSampledImage {
		resource = t.lookup(resource.Operands[1])
	}
	if resource.Op == spvbin.OpTypeImage {
		if texel := t.lookup(resource.Operands[1]); texel.Op == spvbin.OpTypeInt && texel.Operands[2] != 0 {
			t.attach(&g.Value, vulkan.SignedName, t.m.Tuple())
		}
	}
}
