package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// chainOf returns the base and the indices of an llvm.structured.gep or a call to __spirv_AccessChain, or nil.
func chainOf(v *ir.Value) (base *ir.Value, indices []*ir.Value) {
	op, _ := spvop.Resolve(v.Callee())
	if v.Intrinsic() != vulkan.StructuredGEP && op.Opcode != spvbin.OpAccessChain {
		return nil, nil
	}
	return v.Args[1], v.CallArgs()[1:]
}

// variableOf returns what the chains to a pointer start from.
func variableOf(pointer *ir.Value) *ir.Value {
	for {
		base, _ := chainOf(pointer)
		if base == nil {
			return pointer
		}
		pointer = base
	}
}

func (e *shaderWriter) chain(in, base *ir.Value, indices []*ir.Value) {
	if len(indices) == 0 {
		e.copy(in, e.id(base))
		return
	}
	p, operands := e.pointeeOf(base), []word{e.id(base)}
	op := spvbin.OpInBoundsAccessChain
	if vulkan.Is(p.space, vulkan.LaidOut|vulkan.Bound|vulkan.Interface) {
		op = spvbin.OpAccessChain // an index past a buffer's end may be defined, by robust access
	}
	for _, index := range indices {
		next := p.part(index)
		if p.t.Kind == ir.StructKind {
			index = e.memberIndex(p, index)
		}
		operands, p = append(operands, e.id(index)), next
	}
	e.typedResult(in, e.pointerTo(e.shaderClass(p.space), e.pointeeType(p)), op, operands...)
	if vulkan.IsDescriptorArray(base) && !indices[0].IsConstant() && !e.device.IsKnown() {
		e.NeedCapability(vulkan.IndexingOf(base).Dynamic)
	}
	if vulkan.IsDescriptorArray(base) && e.isNonUniform(in) && !e.device.Has(spvbin.CapabilityShaderNonUniform) {
		e.NeedCapability(vulkan.IndexingOf(base).NonUniform)
	}
}

// memberIndex returns the index that SPIR-V has for a member. A built-in one needs its capability only if it is used.
func (e *shaderWriter) memberIndex(p pointee, index *ir.Value) *ir.Value {
	if vulkan.IsLaidOut(p.space) {
		return e.m.Int32(e.laidOutMember(p.t, index.Bits()))
	}
	variable, builtIn := vulkan.Listed(p.shape.Member(int(index.Bits())).Decorations, spvbin.DecorationBuiltIn)
	if builtIn {
		e.NeedEnum(spvbin.KindBuiltIn, variable)
	}
	return index
}

// typedResult is result with a type that in's own does not give. It marks what comes of an index that may
// vary among threads.
func (e *shaderWriter) typedResult(in *ir.Value, typeID word, op spvbin.Op, operands ...word) {
	e.Define(&e.Code, op, typeID, e.id(in), operands)
	if slices.ContainsFunc(in.Args, e.isNonUniform) || e.isNonUniform(in) {
		e.Decorate(e.id(in), spvbin.DecorationNonUniform)
	}
}

func (e *shaderWriter) isNonUniform(v *ir.Value) bool {
	if v.Op == ir.Load && vulkan.IsHandle(v.Type) {
		v = v.Args[0]
	}
	base, indices := chainOf(v)
	if len(indices) == 0 {
		return false
	}
	return !indices[0].IsConstant() && vulkan.IsNonUniform(e.m, base) || e.isNonUniform(base)
}

func (e *shaderWriter) shaderLoad(in *ir.Value) {
	pointer := in.Args[0]
	if vulkan.IsHandle(in.Type) {
		e.typedResult(in, e.handleType(in.Type, e.isSigned(in)), spvbin.OpLoad, e.id(pointer))
		return
	}
	operands := e.withAccess([]word{e.id(pointer)}, in, pointer, spvbin.MemoryAccessMakePointerVisible)
	held := e.heldType(pointer, in.Type)
	if held == e.typeID(in.Type) {
		e.result(in, spvbin.OpLoad, operands...)
		return
	}
	signed := e.NewID()
	e.Define(&e.Code, spvbin.OpLoad, held, signed, operands)
	e.needToCompute(in.Type)
	e.result(in, spvbin.OpBitcast, signed)
}

func (e *shaderWriter) shaderStore(in *ir.Value) {
	value, pointer := in.Args[0], in.Args[1]
	e.checkWritable(in, pointer)
	id := e.id(value)
	held := e.heldType(pointer, value.Type)
	if held != e.typeID(value.Type) {
		signed := e.NewID()
		e.needToCompute(value.Type)
		e.Define(&e.Code, spvbin.OpBitcast, held, signed, []word{id})
		id = signed
	}
	operands := []word{e.id(pointer), id}
	e.Put(&e.Code, spvbin.OpStore, e.withAccess(operands, in, pointer, spvbin.MemoryAccessMakePointerAvailable)...)
}

// heldType returns the type that memory has for a t. That of an interface variable may be signed.
func (e *shaderWriter) heldType(pointer *ir.Value, t *ir.Type) word {
	if vulkan.Is(pointer.Type.Space, vulkan.Interface) {
		return e.pointeeType(e.pointeeOf(pointer))
	}
	return e.typeID(t)
}

// address writes the instruction that makes a buffer's address of a number. It goes by way of a block for two reasons:
// in the older memory model only a member can be coherent, and a bitcast to a pointer to a small type asks for the
// arithmetic of that type.
func (e *shaderWriter) address(in *ir.Value, op spvbin.Op, number word) {
	t := in.Type.Elem
	if t == nil || !e.needsCoherentMembers() && (op != spvbin.OpBitcast || e.smallIn(t) == 0) {
		e.result(in, op, number)
		return
	}
	block := e.NewID()
	e.Define(&e.Code, op, e.blockPointer(t), block, []word{number})
	e.result(in, spvbin.OpAccessChain, block, e.id(e.m.Int32(0)))
}

func (e *shaderWriter) needsCoherentMembers() bool { return e.memory.Coherent && !e.memory.Vulkan }

// blockPointer returns the type of the address of a block whose one member is a t. It is declared forward, as glslang
// does, since spirv-val then does not look at what it points to.
func (e *shaderWriter) blockPointer(t *ir.Type) word {
	const class = word(spvbin.StorageClassPhysicalStorageBuffer)
	if e.blockPointers[t] != 0 {
		return e.blockPointers[t]
	}
	block := e.structOf("", []word{e.typeID(t)})
	e.Decorate(block, spvbin.DecorationBlock)
	e.Put(&e.Decorations, spvbin.OpMemberDecorate, block, 0, word(spvbin.DecorationOffset), 0)
	if e.needsCoherentMembers() {
		e.Put(&e.Decorations, spvbin.OpMemberDecorate, block, 0, word(spvbin.DecorationCoherent))
	}
	pointer := e.NewID()
	e.Put(&e.ForwardPointers, spvbin.OpTypeForwardPointer, pointer, class)
	e.Put(e.typeSection(), spvbin.OpTypePointer, pointer, class, block)
	e.blockPointers[t] = pointer
	return pointer
}

// withAccess appends the memory operands of a load or a store. A driver needs an alignment only at an address,
// and with one Mesa 22 misses that accesses to a vector and to its lanes overlap. A library keeps all for its users.
func (e *shaderWriter) withAccess(operands []word, in, pointer *ir.Value, publish spvbin.MemoryAccess) []word {
	if in.Order() != ir.NotAtomic {
		e.refuseInstruction(in, "use a type that atomic operations take", "of this type cannot be atomic")
	}
	var mask spvbin.MemoryAccess
	var extra []word
	if in.Flags.Has(ir.Volatile) && pointer.Type.Space != ir.OutputSpace {
		mask |= spvbin.MemoryAccessVolatile
	}
	if vulkan.IsAddress(pointer.Type) || e.forLinker && in.Align != 0 {
		mask, extra = mask|spvbin.MemoryAccessAligned, append(extra, alignment(in.Align))
	}
	scope, ok := e.coherenceOf(pointer)
	if ok {
		mask, extra = mask|publish|spvbin.MemoryAccessNonPrivatePointer, append(extra, e.scopeID(scope))
	}
	if mask == 0 {
		return operands
	}
	return slices.Concat(operands, []word{word(mask)}, extra)
}

// coherenceOf returns the threads that must see an access, if the Vulkan memory model needs to be told.
func (e *shaderWriter) coherenceOf(pointer *ir.Value) (spvbin.Scope, bool) {
	switch space := pointer.Type.Space; {
	case !e.memory.Vulkan:
	case space == ir.LocalSpace:
		return spvbin.ScopeWorkgroup, true
	case space == vulkan.AddressSpace:
		return e.memory.Scope, e.memory.Coherent
	case space == vulkan.StorageSpace:
		return e.memory.Scope, vulkan.Has(e.m, variableOf(pointer), spvbin.DecorationCoherent)
	}
	return 0, false
}

func (e *shaderWriter) scopeID(scope spvbin.Scope) word {
	e.needScope(scope)
	return e.id(e.m.Int32(int(scope)))
}

func (e *shaderWriter) needScope(scope spvbin.Scope) {
	if e.memory.Vulkan && scope == spvbin.ScopeDevice {
		e.NeedCapability(spvbin.CapabilityVulkanMemoryModelDeviceScope)
	}
}

// needScopes declares what the scopes among an instruction's first operands need.
func (e *shaderWriter) needScopes(op spvop.Op, args []*ir.Value) {
	info := op.Info()
	operands := info.Operands
	if info.HasType() {
		operands = operands[2:]
	}
	for i, operand := range operands[:min(len(operands), len(args))] {
		if operand.Kind == spvbin.KindIDScope && args[i].Op == ir.ConstInt {
			e.needScope(spvbin.Scope(args[i].Bits()))
		}
	}
}
