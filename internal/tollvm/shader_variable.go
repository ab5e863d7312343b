package tollvm

import (
	"cmp"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (t *shaderReader) declareShaderVariable(e entry) {
	if t.at.Op != spvbin.OpVariable {
		t.unsupported("%s in a shader", t.at.Op)
	}
	words := t.at.Operands
	pointer, pointee := t.typ(words[0]), t.expect(words[0], spvbin.OpTypePointer).Operands[2]
	resource, space := t.resourceIn(pointee), pointer.Space
	resourceEntry := t.entry(spvbin.ID(resource.Operands[0]))
	if space == vulkan.UniformSpace && t.has(resourceEntry, spvbin.DecorationBufferBlock) {
		space = vulkan.StorageSpace
	}
	if space == ir.LocalSpace && t.has(resourceEntry, spvbin.DecorationBlock) {
		t.unsupported("a block with an explicit layout in the storage class Workgroup")
	}
	if space == vulkan.FunctionSpace || space == vulkan.AddressSpace {
		t.invalid("cannot have the storage class %s here", spvbin.StorageClass(words[2]))
	}
	name := cmp.Or(t.localName(e), t.localName(resourceEntry)) // GLSL lets a block have no instance name
	if name == "" || t.kernelNames[name] {
		name = "variable"
	}
	g := t.m.NewGlobal(ir.GlobalVar, name, t.valueType(pointer.Elem), space)
	g.Pos, e.value = t.pos(), &g.Value
	if space == vulkan.PrivateSpace || space == ir.LocalSpace {
		g.Linkage, g.Init, g.Align = ir.Internal, t.m.Undef(g.Elem), t.m.Layout().Align(g.Elem)
	}
	if len(words) > 3 {
		t.initialize(g, words[3])
	}
	t.decorateShaderVariable(e, g)
	switch {
	case vulkan.Is(space, vulkan.Interface):
		t.shapeOfType(pointee).Attach(t.m, &g.Value)
		t.views[words[1]] = view{volatile: space == ir.OutputSpace && t.hasStage(vulkan.Mesh)} // none may be read back
	case vulkan.Is(space, vulkan.Bound|vulkan.LaidOut):
		t.describeResource(g, pointee)
	}
	if vulkan.IsLaidOut(space) {
		t.views[words[1]] = view{layout: t.layoutOf(layoutKey{id: pointee}), buffer: g}
	}
	g.Constant = t.isUnchanging(g)
}

func (t *shaderReader) hasStage(stage vulkan.Stages) bool {
	for _, entry := range t.shaders {
		if entry.Stage.Bit == stage {
			return true
		}
	}
	return false
}

func (t *shaderReader) isUnchanging(g *ir.Global) bool {
	variable, builtIn := vulkan.Decoration(t.m, &g.Value, spvbin.DecorationBuiltIn)
	changes := builtIn && vulkan.MayChange(spvbin.BuiltIn(variable)) ||
		vulkan.Has(t.m, &g.Value, spvbin.DecorationVolatile)
	return vulkan.Is(g.Type.Space, vulkan.ReadOnly) && !changes
}

func (t *shaderReader) initialize(g *ir.Global, id uint32) {
	space := g.Type.Space
	if space != vulkan.PrivateSpace && space != ir.LocalSpace && space != ir.OutputSpace {
		t.invalid("cannot have an initializer in this storage class")
	}
	if space == ir.LocalSpace || !t.isComputed(id) {
		initial := t.constant(id)
		t.checkType(initial, g.Elem)
		if space != ir.OutputSpace || initial.IsZero() {
			g.Init = initial
			return
		}
	}
	t.started = append(t.started, startingValue{g, id})
}

// decorateShaderVariable keeps a variable's decorations.
func (t *shaderReader) decorateShaderVariable(e entry, g *ir.Global) {
	for d := range t.decorations(e) {
		switch {
		case vulkan.IsIdle(d.kind):
		case vulkan.Suits(d.kind, g.Type.Space):
			vulkan.Decorate(t.m, &g.Value, d.kind, d.words...)
		case g.Linkage != ir.Internal: // no other code sees one that is
			t.unsupported("the decoration %s on this variable", d.kind)
		}
	}
}

// shapeOfType returns what the IR's type for an interface variable does not say.
func (t *shaderReader) shapeOfType(id uint32) vulkan.Shape {
	shape, known := t.shapes[id]
	if known {
		return shape
	}
	def := t.lookup(id)
	switch def.Op {
	case spvbin.OpTypeInt:
		if def.Operands[2] != 0 {
			shape = vulkan.NewShape(t.m, vulkan.Signed)
		}
	case spvbin.OpTypeMatrix:
		shape = vulkan.NewShape(t.m, vulkan.Matrix)
	case spvbin.OpTypeVector, spvbin.OpTypeArray:
		shape = t.shapeOfType(def.Operands[1])
	case spvbin.OpTypeStruct:
		shape = t.shapeOfStruct(id, def.Operands[1:])
	}
	t.shapes[id] = shape
	return shape
}

func (t *shaderReader) shapeOfStruct(id uint32, memberTypes []uint32) vulkan.Shape {
	lists := make([][]*ir.Metadata, len(memberTypes))
	for d := range t.memberDecorations(id) {
		switch {
		case int(d.member) >= len(lists):
			t.invalid("has a decoration for member %d, which it lacks", d.member)
		case vulkan.IsIdle(d.kind):
		case vulkan.Suits(d.kind, ir.OutputSpace):
			lists[d.member] = append(lists[d.member], vulkan.DecorationNode(t.m, d.kind, d.words...))
		case !vulkan.Suits(d.kind, vulkan.StorageSpace): // a buffer may have the same struct
			t.unsupported("the decoration %s on a member of this variable", d.kind)
		}
	}
	members := make([]vulkan.ShapedMember, len(memberTypes))
	for i, memberType := range memberTypes {
		members[i].Shape = t.shapeOfType(memberType)
		if lists[i] != nil {
			members[i].Decorations = t.m.Tuple(lists[i]...)
		}
	}
	if t.has(t.entry(spvbin.ID(id)), spvbin.DecorationBlock) {
		return vulkan.NewShape(t.m, vulkan.Block, members...)
	}
	return vulkan.NewShape(t.m, vulkan.Struct, members...)
}

// describeResource says of a buffer or a handle what its type in the IR does not.
func (t *shaderReader) describeResource(g *ir.Global, pointee uint32) {
	resource := t.resourceIn(pointee)
	if g.Type.Space == vulkan.HandleSpace && !vulkan.IsHandle(g.Elem) && !vulkan.IsDescriptorArray(&g.Value) {
		t.invalid("in Vulkan holds one image, sampler or scene, or one array of them, and not %s", g.Elem)
	}
	if vulkan.IsDescriptorArray(&g.Value) {
		array := t.lookup(pointee)
		if array.Op == spvbin.OpTypeArray && t.isOpen(array.Operands[2]) {
			t.attach(&g.Value, vulkan.CountName, t.texts(t.exprOf(array.Operands[2], whole).String()))
		}
		// An optimiser may drop the mark of an instruction. Drivers forgive a module that lacks the exact capability.
		if t.declares(spvbin.CapabilityShaderNonUniform) || t.device.Has(vulkan.IndexingOf(&g.Value).NonUniform) {
			vulkan.MarkNonUniform(t.m, &g.Value)
		}
	}
	if resource.Op == spvbin.OpTypeSampledImage {
		resource = t.lookup(resource.Operands[1])
	}
	switch resource.Op {
	case spvbin.OpTypeImage:
		texel := t.lookup(resource.Operands[1])
		if texel.Op == spvbin.OpTypeInt && texel.Operands[2] != 0 {
			t.attach(&g.Value, vulkan.SignedName, t.m.Tuple())
		}
	case spvbin.OpTypeStruct:
		t.describeBuffer(g, resource)
	}
}

// memberPromises lists the decorations that a buffer takes from its members: if all promise it, or if any needs it.
var memberPromises = [...]struct {
	kind  spvbin.Decoration
	ofAll bool
}{
	{spvbin.DecorationNonWritable, true}, {spvbin.DecorationNonReadable, true}, {spvbin.DecorationRestrict, true},
	{spvbin.DecorationCoherent, false}, {spvbin.DecorationVolatile, false}, {spvbin.DecorationAliased, false},
}

func (t *shaderReader) describeBuffer(g *ir.Global, block spvbin.Inst) {
	if !vulkan.IsLaidOut(g.Type.Space) {
		return
	}
	length := t.layoutOf(layoutKey{id: block.Operands[0]}).length
	if length != nil {
		t.attach(&g.Value, vulkan.LengthName, t.texts(length.String()))
	}
	for _, row := range memberPromises {
		members := map[int32]bool{}
		for d := range t.memberDecorations(block.Operands[0]) {
			if d.kind == row.kind {
				members[d.member] = true
			}
		}
		holds := len(members) > 0 && (!row.ofAll || len(members) == len(block.Operands)-1)
		if holds && g.Type.Space == vulkan.StorageSpace {
			vulkan.Decorate(t.m, &g.Value, row.kind)
		}
	}
}

// markVolatileBuffers finds the buffers whose accesses must keep their order. LLVM takes two globals
// to be apart, so that includes those that are Aliased, and those that share a binding with one that is written.
func (t *shaderReader) markVolatileBuffers() {
	type binding struct{ set, number uint32 }
	type sharers struct{ all, writable int }
	bindingOf := func(v *ir.Value) (at binding) {
		at.set, _ = vulkan.Decoration(t.m, v, spvbin.DecorationDescriptorSet)
		at.number, _ = vulkan.Decoration(t.m, v, spvbin.DecorationBinding)
		return at
	}
	bound := map[binding]sharers{}
	for _, id := range t.variables {
		v := t.entry(id).value
		if v.Type.Space != vulkan.StorageSpace {
			continue
		}
		s := bound[bindingOf(v)]
		s.all++
		if !vulkan.Has(t.m, v, spvbin.DecorationNonWritable) {
			s.writable++
		}
		bound[bindingOf(v)] = s
	}
	for _, id := range t.variables {
		v := t.entry(id).value
		if !vulkan.IsLaidOut(v.Type.Space) {
			continue
		}
		s, own := bound[bindingOf(v)], t.views[uint32(id)]
		own.volatile = vulkan.Has(t.m, v, spvbin.DecorationVolatile) || vulkan.Has(t.m, v, spvbin.DecorationAliased) ||
			v.Type.Space == vulkan.StorageSpace && s.all > 1 && s.writable > 0
		t.views[uint32(id)] = own
	}
}
