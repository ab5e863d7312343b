package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func (e *shaderWriter) ownType(t *ir.Type) word {
	switch {
	case vulkan.IsPadding(t): // only in a value or a private variable, where nothing sees offsets
		return e.typeID(e.m.I32)
	case t.Kind == ir.HalfKind:
		e.declared |= e.smallIn(t)
		return e.internType(spvbin.OpTypeFloat, 16)
	case t.IsInt(8) || t.IsInt(16):
		e.declared |= e.smallIn(t)
		return e.Intern(&e.IntTypes, spvbin.OpTypeInt, 0, word(t.Bits), 0)
	case vulkan.IsAddress(t) && t.Elem == nil:
		return e.typeID(e.m.PointerTo(e.m.I32, t.Space))
	case t.IsPointer() && t.Elem != nil && t.Elem.Kind != ir.FuncKind:
		return e.pointerTo(e.shaderClass(t.Space), e.pointeeType(pointee{t: t.Elem, space: t.Space}))
	case t.Kind == ir.ArrayKind && t.Len > 0, vulkan.IsOpenArray(t):
		return e.internType(spvbin.OpTypeArray, e.typeID(vulkan.ElementOf(t)), e.lengthOf(t))
	case t.Kind == ir.StructKind && !t.Opaque:
		members := make([]word, len(t.Fields))
		for i, field := range t.Fields {
			members[i] = e.typeID(field)
		}
		return e.structOf(t.Name, members)
	case vulkan.IsCooperativeMatrix(t):
		return e.cooperativeType(t)
	case t.Kind == ir.TargetKind:
		return e.handleType(t, false)
	case t.IsPointer() || t.IsVector() && (t.Len > 4 || t.Elem.IsPointer()) || t.Opaque:
		e.refuse("a shader's functions can take and return numbers, vectors of up to 4, arrays and structs",
			"the type %s has no logical form", t)
	}
	return 0
}

func (e *shaderWriter) cooperativeType(t *ir.Type) word {
	operands, component := vulkan.OperandsOf(t), t.Fields[0]
	if len(operands) != 4 || !component.IsFloat() && (!component.IsInteger() || component.IsInt(1)) {
		e.refuse("give it a type of number, a scope, rows, columns and a use", "the type %s has no logical form", t)
	}
	ids := append([]word{e.typeID(component)}, e.exprIDs(operands)...)
	return e.internType(spvbin.OpTypeCooperativeMatrixKHR, ids...)
}

func (e *shaderWriter) shaderClass(space ir.AddrSpace) spvbin.StorageClass {
	row, ok := vulkan.ClassOf(space)
	if !ok {
		e.refuse("docs/reference/vulkan.md lists the address spaces",
			"address space %d has no storage class in a shader", space)
	}
	if space == vulkan.StorageSpace && e.oldBuffers {
		return spvbin.StorageClassUniform
	}
	e.NeedEnum(spvbin.KindStorageClass, word(row.Class))
	return row.Class
}

func (e *shaderWriter) pointerTo(class spvbin.StorageClass, pointee word) word {
	return e.internType(spvbin.OpTypePointer, word(class), pointee)
}

// lengthOf returns the id of the length of an array, open or not.
func (e *shaderWriter) lengthOf(t *ir.Type) word {
	if t.Kind == ir.ArrayKind {
		if t.Len == 0 || t.Len>>31 != 0 {
			e.refuse("give it another length", "a shader cannot index an array of %d elements", t.Len)
		}
		return e.id(e.m.Int32(int(t.Len)))
	}
	operands := vulkan.OperandsOf(t)
	if len(operands) != 1 {
		e.refuse("give it one expression, as docs/reference/vulkan.md shows", "the type %s has no length", t)
	}
	return e.checkedLength(operands[0])
}

// boundArray writes an array type that no other shares, since it may get a stride.
// If t has no length, an expression may give one; otherwise that is the host's choice.
func (e *shaderWriter) boundArray(element word, t *ir.Type, length string) word {
	op, operands := spvbin.OpTypeArray, []word{element}
	switch {
	case t.Len > 0:
		operands = append(operands, e.lengthOf(t))
	case length != "":
		operands = append(operands, e.lengthID(length))
	default:
		op = spvbin.OpTypeRuntimeArray
	}
	id := e.NewID()
	e.Define(e.typeSection(), op, 0, id, operands)
	return id
}

func (e *shaderWriter) structOf(name string, members []word) word {
	const mostMembers = 16383
	if len(members) > mostMembers {
		diag.Bail(limit.Exceeded(e.Pos, "the number of members in a shader's struct", uint64(len(members)),
			mostMembers))
	}
	id := e.NewID()
	e.Name(id, name)
	e.Define(e.typeSection(), spvbin.OpTypeStruct, 0, id, members)
	return id
}

// pointee is what a pointer points to. Its type in SPIR-V also depends on the variable that it is in.
type pointee struct {
	t        *ir.Type
	space    ir.AddrSpace
	shape    vulkan.Shape // in an interface variable
	length   string       // of the array that ends t, in a buffer; see vulkan.LengthName
	resource *ir.Global   // if t is a whole buffer or handle, or an array of them
}

// pointeeOf follows the chains from a variable to a pointer.
func (e *shaderWriter) pointeeOf(pointer *ir.Value) pointee {
	base, indices := chainOf(pointer)
	if base != nil {
		p := e.pointeeOf(base)
		for _, index := range indices {
			p = p.part(index)
		}
		return p
	}
	p := pointee{t: pointer.Type.Elem, space: pointer.Type.Space}
	if pointer.Op == ir.GlobalVar && vulkan.Is(p.space, vulkan.Interface) {
		p.shape = vulkan.ShapeOf(e.m, pointer)
	}
	if pointer.Op == ir.GlobalVar && vulkan.Is(p.space, vulkan.Bound|vulkan.LaidOut) {
		p.resource, p.length = pointer.Global(), e.m.AttachedNamed(pointer, vulkan.LengthName).At(0).Text()
	}
	return p
}

func (p pointee) isArrayOfResources() bool {
	return p.resource != nil && p.t == p.resource.Elem && vulkan.IsDescriptorArray(&p.resource.Value)
}

func (p pointee) part(index *ir.Value) pointee {
	if p.t.Kind == ir.StructKind {
		return p.member(int(index.Bits()))
	}
	next := pointee{t: vulkan.Select(p.t, index), space: p.space, shape: p.shape}
	if p.isArrayOfResources() {
		next.resource, next.length = p.resource, p.length
	}
	return next
}

func (p pointee) member(i int) pointee {
	next := pointee{t: p.t.Fields[i], space: p.space, shape: p.shape.Member(i).Shape}
	if i == len(p.t.Fields)-1 {
		next.length = p.length
	}
	return next
}

func (p pointee) element() pointee {
	return pointee{t: vulkan.ElementOf(p.t), space: p.space, shape: p.shape}
}

func (e *shaderWriter) pointeeType(p pointee) word {
	if p.resource == nil && p.shape == (vulkan.Shape{}) && (!vulkan.IsLaidOut(p.space) || !p.t.IsAggregate()) {
		return e.typeID(p.t)
	}
	if e.pointees[p] == 0 {
		e.pointees[p] = e.newPointeeType(p)
	}
	return e.pointees[p]
}

func (e *shaderWriter) newPointeeType(p pointee) word {
	switch {
	case p.isArrayOfResources():
		count := e.m.AttachedNamed(&p.resource.Value, vulkan.CountName).At(0).Text()
		if p.t.Len == 0 && count == "" {
			e.NeedCapability(spvbin.CapabilityRuntimeDescriptorArray)
		}
		return e.boundArray(e.pointeeType(p.part(e.m.Int32(0))), p.t, count)
	case p.space == vulkan.HandleSpace:
		return e.handleType(p.t, e.isSigned(&p.resource.Value))
	case !vulkan.IsLaidOut(p.space):
		return e.shapedType(p)
	case p.t.Kind == ir.ArrayKind:
		id := e.boundArray(e.pointeeType(p.element()), p.t, p.length)
		e.Decorate(id, spvbin.DecorationArrayStride, word(e.m.Layout().Size(p.t.Elem)))
		return id
	}
	return e.laidOutStruct(p)
}

// laidOutStruct writes a struct in memory that the host sees. Vulkan allows its offsets nowhere else.
func (e *shaderWriter) laidOutStruct(p pointee) word {
	var members, offsets []word
	for i, field := range p.t.Fields {
		if !vulkan.IsVacant(field) {
			members = append(members, e.pointeeType(p.member(i)))
			offsets = append(offsets, word(e.m.Layout().Offset(p.t, uint64(i))))
		}
	}
	id := e.structOf(p.t.Name, members)
	switch {
	case p.resource == nil:
	case p.space == vulkan.StorageSpace && e.oldBuffers:
		e.Decorate(id, spvbin.DecorationBufferBlock)
	default:
		e.Decorate(id, spvbin.DecorationBlock)
	}
	for i, offset := range offsets {
		e.Put(&e.Decorations, spvbin.OpMemberDecorate, id, word(i), word(spvbin.DecorationOffset), offset)
	}
	return id
}

// laidOutMember returns the number that a field has once padding is left out.
func (e *shaderWriter) laidOutMember(t *ir.Type, field uint64) (member int) {
	if vulkan.IsVacant(t.Fields[field]) {
		e.refuse("access only the members that hold data", "the padding in %s has no address", t)
	}
	for _, before := range t.Fields[:field] {
		if !vulkan.IsVacant(before) {
			member++
		}
	}
	return member
}

// shapedType writes the type of an interface variable, or of a part of one.
func (e *shaderWriter) shapedType(p pointee) word {
	t, form := p.t, p.shape.Form()
	switch {
	case t.Kind == ir.StructKind:
		return e.shapedStruct(p)
	case form == vulkan.Matrix && t.Kind == ir.ArrayKind && t.Elem.IsVector():
		return e.matrixType(t)
	case vulkan.ElementOf(t) != nil:
		return e.internType(spvbin.OpTypeArray, e.pointeeType(p.element()), e.lengthOf(t))
	}
	return e.texelType(t, form == vulkan.Signed)
}

func (e *shaderWriter) shapedStruct(p pointee) word {
	members := make([]word, len(p.t.Fields))
	for i := range members {
		members[i] = e.pointeeType(p.member(i))
	}
	id := e.structOf(p.t.Name, members)
	if p.shape.Form() == vulkan.Block {
		e.Decorate(id, spvbin.DecorationBlock)
	}
	for i := range members {
		for _, node := range p.shape.Member(i).Decorations.Operands() {
			decoration := e.literal(node.At(0))
			if !vulkan.Suits(spvbin.Decoration(decoration), p.space) {
				e.malformed("a decoration of an interface")
			}
			e.NeedEnum(spvbin.KindDecoration, decoration)
			operands := e.enumerantOperands(spvbin.KindDecoration, decoration, node.Ops[1:])
			e.Put(&e.Decorations, spvbin.OpMemberDecorate, append([]word{id, word(i), decoration}, operands...)...)
		}
	}
	return id
}
