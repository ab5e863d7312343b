package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderType writes the types that differ from a kernel's, and returns 0 for the others.
func (e *emitter) shaderType(t *ir.Type) word {
	switch {
	case vulkan.IsPadding(t): // only in a value or a private variable, where nothing sees offsets
		return e.typeID(e.m.I32)
	case t.Kind == ir.HalfKind:
		e.needCapability(spvbin.CapabilityFloat16)
		return e.internType(spvbin.OpTypeFloat, 16)
	case t.IsPointer() && t.Elem != nil && vulkan.IsLaidOut(t.Space):
		return e.pointerTo(e.shaderClass(t.Space), e.laidOutType(laidOutType{t: t.Elem, space: t.Space}))
	case t.IsPointer() && t.Elem != nil && t.Elem.Kind != ir.FuncKind:
		return e.pointerTo(e.shaderClass(t.Space), e.typeID(t.Elem))
	case t.Kind == ir.ArrayKind && t.Len > 0:
		element := e.typeID(t.Elem)
		return e.internType(spvbin.OpTypeArray, element, e.shaderLength(t.Len))
	case t.Kind == ir.StructKind && !t.Opaque:
		members := make([]word, len(t.Fields))
		for i, field := range t.Fields {
			members[i] = e.typeID(field)
		}
		return e.structOf(t.Name, members)
	case t.Kind == ir.TargetKind:
		return e.handleType(t, false)
	case t.IsPointer() || t.IsVector() && (t.Len > 4 || t.Elem.IsPointer()) || t.Opaque:
		e.refuse("a shader's functions can take and return numbers, vectors of up to 4, arrays and structs", "the type %s has no logical form", t)
	}
	return 0
}

func (e *emitter) shaderClass(space ir.AddrSpace) spvbin.StorageClass {
	class, ok := vulkan.ClassOf(space)
	if !ok {
		e.refuse("docs/vulkan.md lists the address spaces", "address space %d has no storage class in a shader", space)
	}
	e.needEnum(spvbin.KindStorageClass, word(class))
	return class
}

func (e *emitter) pointerTo(class spvbin.StorageClass, pointee word) word {
	return e.internType(spvbin.OpTypePointer, word(class), pointee)
}

func (e *emitter) shaderLength(n uint64) word {
	if n>>31 != 0 {
		e.refuse("make it shorter", "an array of %d elements is longer than a shader can index", n)
	}
	return e.id(e.m.Int32(int(n)))
}

// arrayOf writes an array type that no other shares, since it may get a stride. Length 0 is the host's choice.
func (e *emitter) arrayOf(element word, n uint64) word {
	op, operands := spvbin.OpTypeRuntimeArray, []word{element}
	if n > 0 {
		op, operands = spvbin.OpTypeArray, append(operands, e.shaderLength(n))
	}
	id := e.newID()
	e.define(e.typeSection(), op, 0, id, operands)
	return id
}

func (e *emitter) structOf(name string, members []word) word {
	const mostMembers = 16383
	if len(members) > mostMembers {
		diag.Bail(limit.Exceeded(e.pos, "the number of members in a shader's struct", uint64(len(members)), mostMembers))
	}
	id := e.newID()
	e.name(id, name)
	e.define(e.typeSection(), spvbin.OpTypeStruct, 0, id, members)
	return id
}

// resourceType returns the type of one buffer or handle in a global.
func (e *emitter) resourceType(g *ir.Global, t *ir.Type) word {
	if g.Type.Space == vulkan.HandleSpace {
		return e.handleType(t, e.isSigned(&g.Value))
	}
	return e.laidOutType(laidOutType{t, g.Type.Space, true})
}

// laidOutType is a type in memory that the host sees. Vulkan allows its offsets and strides nowhere else.
type laidOutType struct {
	t     *ir.Type
	space ir.AddrSpace
	block bool
}

// storageCapabilities gives what each space needs for numbers of 8 and of 16 bits.
var storageCapabilities = [...][2]spvbin.Capability{
	0: {spvbin.CapabilityStorageBuffer8BitAccess, spvbin.CapabilityStorageBuffer16BitAccess},
	vulkan.UniformSpace - vulkan.StorageSpace:      {spvbin.CapabilityUniformAndStorageBuffer8BitAccess, spvbin.CapabilityUniformAndStorageBuffer16BitAccess},
	vulkan.PushConstantSpace - vulkan.StorageSpace: {spvbin.CapabilityStoragePushConstant8, spvbin.CapabilityStoragePushConstant16},
}

func (e *emitter) laidOutType(key laidOutType) word {
	t, layout := key.t, e.m.Layout()
	if !t.IsAggregate() {
		if bits := t.Scalar().Bits; bits == 8 || bits == 16 {
			e.needCapability(storageCapabilities[key.space-vulkan.StorageSpace][bits/16])
		}
		return e.typeID(t)
	}
	id := e.shader.laidOut[key]
	switch {
	case id != 0:
		return id
	case t.Kind == ir.ArrayKind:
		id = e.arrayOf(e.laidOutType(laidOutType{t: t.Elem, space: key.space}), t.Len)
		e.decorate(id, spvbin.DecorationArrayStride, word(layout.Size(t.Elem)))
	default:
		var members, offsets []word
		for i, field := range t.Fields {
			if !vulkan.IsVacant(field) {
				members, offsets = append(members, e.laidOutType(laidOutType{t: field, space: key.space})), append(offsets, word(layout.Offset(t, uint64(i))))
			}
		}
		if id = e.structOf(t.Name, members); key.block {
			e.decorate(id, spvbin.DecorationBlock)
		}
		for i, offset := range offsets {
			e.put(&e.decorations, spvbin.OpMemberDecorate, id, word(i), word(spvbin.DecorationOffset), offset)
		}
	}
	e.shader.laidOut[key] = id
	return id
}

// laidOutMember returns the number that a field has once padding is left out.
func (e *emitter) laidOutMember(t *ir.Type, field uint64) (member int) {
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
