package emit

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

type typeState struct {
	typeIDs     []word     // by type ID
	marks       []typeMark // by type ID
	nesting     []int      // by the ID of a struct: how many levels of structs it is
	openStructs int
	deferred    []*ir.Type // pointers that are declared forward and not yet defined
	lateTypes   bool       // a type has used a constant of the globals section, so later ones go there too
}

type typeMark uint8

const (
	markOpen typeMark = 1 << iota // the struct's members are being translated
	markSeen                      // reachesCycle has been here
	markAcyclic
	markNullable // hasNull has said yes
	markTyped    // pointers to it stay typed among untyped ones
)

func (e *valueWriter) typeSection() *build.Section {
	if e.lateTypes {
		return &e.Globals
	}
	return &e.Types
}

func (e *valueWriter) internType(op spvbin.Op, operands ...word) word {
	return e.Intern(e.typeSection(), op, 0, operands...)
}

// typeID returns the id of a type, which it writes on first use.
func (e *valueWriter) typeID(t *ir.Type) word {
	if int(t.ID) < len(e.typeIDs) && e.typeIDs[t.ID] != 0 {
		return e.typeIDs[t.ID]
	}
	id := e.newType(t)
	*ir.ByID(&e.typeIDs, t.ID) = id
	for e.openStructs == 0 && len(e.deferred) > 0 {
		pointer := e.deferred[0]
		e.deferred = e.deferred[1:]
		e.openStructs++ // keeps this loop the only one that drains the list
		pointee := e.typeID(pointer.Elem)
		e.openStructs--
		e.Put(e.typeSection(), spvbin.OpTypePointer, e.typeIDs[pointer.ID], word(e.storageClass(pointer.Space)),
			pointee)
	}
	return id
}

func (e *valueWriter) newType(t *ir.Type) word {
	id := e.flavor.ownType(t)
	if id != 0 {
		return id
	}
	opaque, ok := builtin.OpaqueOf(e.m, t)
	if ok {
		return e.opaqueType(opaque)
	}
	switch t.Kind {
	case ir.VoidKind:
		return e.internType(spvbin.OpTypeVoid)
	case ir.IntKind:
		return e.intType(t.Bits)
	case ir.HalfKind, ir.FloatKind, ir.DoubleKind:
		e.needWidth(floatCapabilities, t.Bits)
		return e.internType(spvbin.OpTypeFloat, word(t.Bits))
	case ir.BFloatKind:
		e.NeedExtension(spvbin.ExtKHRBfloat16, "bfloat type")
		e.NeedCapability(spvbin.CapabilityBFloat16TypeKHR)
		return e.internType(spvbin.OpTypeFloat, 16, word(spvbin.FPEncodingBFloat16KHR))
	case ir.PointerKind:
		return e.pointerType(t)
	case ir.VectorKind:
		return e.vectorType(t)
	case ir.ArrayKind:
		length := e.id(e.m.Number(e.m.IntType(e.env.PointerBits), e.arrayLength(t)))
		return e.internType(spvbin.OpTypeArray, e.typeID(t.Elem), length)
	case ir.StructKind:
		return e.structType(t)
	case ir.FuncKind:
		return e.functionType(t)
	case ir.TokenKind:
		if !e.env.Allows(spvbin.ExtINTELTokenType) {
			diag.Bail(diag.New(e.Pos, diagnostic.TokenType, "SPIR-V has no token type").
				Hint("enable it with --spirv-ext=+SPV_INTEL_token_type"))
		}
		return e.internType(spvbin.OpTypeTokenINTEL)
	default:
		e.refuse("use a type that the device has", "the type %s has no SPIR-V form", t)
		return 0
	}
}

func (e *valueWriter) arrayLength(t *ir.Type) uint64 {
	if t.Len == 0 || t.Len>>(e.env.PointerBits-1) != 0 {
		e.refuse("give the array a length that the device can address", "the type %s has no SPIR-V form", t)
	}
	return t.Len
}

// widthCapability is the capability that numbers of a width need.
type widthCapability struct {
	bits       int
	capability spvbin.Capability
}

var (
	intCapabilities = []widthCapability{{8, spvbin.CapabilityInt8}, {16, spvbin.CapabilityInt16},
		{64, spvbin.CapabilityInt64}}
	floatCapabilities = []widthCapability{{16, spvbin.CapabilityFloat16Buffer}, {64, spvbin.CapabilityFloat64}}
)

func (e *valueWriter) needWidth(table []widthCapability, bits int) bool {
	at := slices.IndexFunc(table, func(row widthCapability) bool { return row.bits == bits })
	if at >= 0 {
		e.NeedCapability(table[at].capability)
	}
	return at >= 0
}

func (e *valueWriter) intType(bits int) word {
	switch {
	case bits == 1:
		return e.internType(spvbin.OpTypeBool)
	case bits == 32 || e.needWidth(intCapabilities, bits):
	case bits == 4 && e.env.Allows(spvbin.ExtINTELInt4):
		e.NeedCapability(spvbin.CapabilityInt4TypeINTEL)
	case e.Allowed(spvbin.KindCapability, word(spvbin.CapabilityArbitraryPrecisionIntegersINTEL)):
		e.NeedCapability(spvbin.CapabilityArbitraryPrecisionIntegersINTEL)
	default:
		diag.Bail(target.NeedsIntegerWidth(e.Pos, bits))
	}
	return e.Intern(&e.IntTypes, spvbin.OpTypeInt, 0, word(bits), 0)
}

func (e *valueWriter) vectorType(t *ir.Type) word {
	if t.Scalable {
		e.refuse("use a vector of fixed length", "the type %s has no SPIR-V form", t)
	}
	if t.Elem.IsPointer() {
		e.NeedExtension(spvbin.ExtINTELMaskedGatherScatter, "vector of pointers")
		e.NeedCapability(spvbin.CapabilityMaskedGatherScatterINTEL)
	}
	switch {
	case t.Len >= 2 && t.Len <= 4:
	case t.Len == 8 || t.Len == 16:
		e.NeedCapability(spvbin.CapabilityVector16)
	case e.env.Allows(spvbin.ExtINTELVectorCompute) && (!e.env.Allows(spvbin.ExtEXTLongVector) || e.env.VectorCompute):
		e.NeedCapability(spvbin.CapabilityVectorAnyINTEL)
	default:
		e.needLongVector(t)
	}
	return e.internType(spvbin.OpTypeVector, e.typeID(t.Elem), word(t.Len))
}

func (e *valueWriter) functionType(t *ir.Type) word {
	if t.Variadic {
		diag.Bail(diag.New(e.Pos, diagnostic.VariadicFunction, "in SPIR-V only printf has variable arguments").
			Hint("pass the arguments in a struct or an array"))
	}
	e.CheckLimit(build.MostParameters, len(t.Fields))
	operands := append(make([]word, 0, 1+len(t.Fields)), e.typeID(t.Elem))
	for _, param := range t.Fields {
		operands = append(operands, e.typeID(param))
	}
	return e.internType(spvbin.OpTypeFunction, operands...)
}

func (e *valueWriter) structType(t *ir.Type) word {
	if t.Opaque { // SPIR-V knows it by its name alone, so all that have none are one type
		return e.internType(spvbin.OpTypeOpaque, spvbin.AppendString(nil, build.UntilNUL(t.Name))...)
	}
	if *ir.ByID(&e.marks, t.ID)&markOpen != 0 {
		e.refuse("point to the struct itself",
			"%s refers to itself through a pointer to something that is not a struct", t)
	}
	id := e.NewID()
	e.Name(id, t.Name)
	e.marks[t.ID] |= markOpen
	e.openStructs++
	members := make([]word, len(t.Fields))
	for i, field := range t.Fields {
		members[i] = e.typeID(field)
	}
	e.openStructs--
	e.marks[t.ID] &^= markOpen
	e.checkStruct(t)
	e.defineLong(e.typeSection(), spvbin.OpTypeStruct, 0, id, members)
	if t.Packed {
		e.Decorate(id, spvbin.DecorationCPacked)
	}
	return id
}

func (e *valueWriter) pointerType(t *ir.Type) word {
	class := e.storageClass(t.Space)
	switch {
	case class == spvbin.StorageClassCrossWorkgroup && t.Space != ir.GlobalSpace:
		return e.typeID(e.m.PointerTo(t.Elem, ir.GlobalSpace))
	case t.Elem.Kind == ir.FuncKind:
		return e.functionPointerType(t, class)
	case e.isUntyped(t):
		if t.Elem.Bits != 0 || t.Elem.Kind == ir.StructKind && e.openStructs == 0 {
			e.typeID(t.Elem) // llvm-spirv declares the pointee first all the same
		}
		return e.untypedPointerType(class)
	case e.openStructs > 0 && t.Elem.Kind == ir.StructKind && *ir.ByID(&e.typeIDs, t.Elem.ID) == 0 &&
		e.reachesCycle(t.Elem):
		id := e.NewID()
		e.Put(&e.ForwardPointers, spvbin.OpTypeForwardPointer, id, word(class))
		e.deferred = append(e.deferred, t)
		return id
	}
	pointee := e.typeID(t.Elem)
	id := *ir.ByID(&e.typeIDs, t.ID)
	if id != 0 {
		return id // the pointee refers back to this pointer, and declared it forward
	}
	return e.internType(spvbin.OpTypePointer, word(class), pointee)
}

// reachesCycle reports whether some struct that t leads to leads back to itself.
func (e *valueWriter) reachesCycle(t *ir.Type) bool {
	mark := *ir.ByID(&e.marks, t.ID)
	if mark&markSeen != 0 {
		return mark&markAcyclic == 0
	}
	e.marks[t.ID] |= markSeen
	if t.Elem != nil && e.reachesCycle(t.Elem) || slices.ContainsFunc(t.Fields, e.reachesCycle) {
		return true
	}
	e.marks[t.ID] |= markAcyclic
	return false
}

func (e *valueWriter) storageClass(space ir.AddrSpace) spvbin.StorageClass {
	if int(space) >= len(kernel.StorageClasses) || space == ir.OutputSpace && e.env.API == target.OpenCL {
		e.refuse("use the address spaces of the SPIR target, 0 to 4",
			"address space %d has no SPIR-V storage class", space)
	}
	class := kernel.StorageClasses[space]
	if space == ir.CodeSpace && !e.env.FunctionPointerSpace {
		return spvbin.StorageClassFunction
	}
	if (space == ir.DeviceSpace || space == ir.HostSpace) && !e.Allowed(spvbin.KindStorageClass, word(class)) {
		return spvbin.StorageClassCrossWorkgroup // both are parts of global memory
	}
	e.NeedEnum(spvbin.KindStorageClass, word(class))
	return class
}
