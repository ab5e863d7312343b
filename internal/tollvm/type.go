package tollvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// typeReader is the part of the translator that makes types, each on first use.
type typeReader struct {
	spirvReader

	m      *ir.Module
	opts   *Config
	raiser *builtin.Raiser // spells what LLVM lacks
	flavor flavor

	integerConstant func(id uint32) uint64 // gives a length
	emptyStructs    []spvbin.ID            // reached through a pointer, and still without a body
	inType          bool                   // a type is being translated
}

// typ returns the type that an operand names.
func (t *typeReader) typ(id uint32) *ir.Type {
	e := t.entry(spvbin.ID(id))
	if e.typeNumber != 0 {
		return t.typeIn(e)
	}
	return t.translateType(id)
}

// typeIn returns the type that an id has become, which it must have.
func (t *typeReader) typeIn(e entry) *ir.Type { return t.m.Types()[e.typeNumber-1] }

func (e entry) setType(typ *ir.Type) { e.typeNumber = typ.ID + 1 }

func (t *typeReader) translateType(id uint32) *ir.Type {
	outermost := !t.inType
	t.inType = true
	typ := t.part(id)
	if outermost {
		// A struct gets its body last, which ends cycles and keeps long chains of structs off the stack.
		for i := 0; i < len(t.emptyStructs); i++ {
			t.fillStruct(t.entry(t.emptyStructs[i]))
		}
		t.emptyStructs, t.inType = t.emptyStructs[:0], false
	}
	return typ
}

// part is typ within another type. A struct in the result may have no body yet.
func (t *typeReader) part(id uint32) *ir.Type {
	e := t.defined(id)
	if e.typeNumber != 0 {
		return t.typeIn(e)
	}
	op := t.definition(e).Op
	if !strings.HasPrefix(op.Info().Name, "Type") {
		t.invalid("needs a type, but %%%d is the result of %s", id, op)
	}
	def, use := t.enter(e)
	typ := t.newType(e, def.Op, def.Operands[1:])
	e.setType(typ)
	t.leave(e, use)
	return typ
}

// member is part for what an array or struct holds, which must come before it unless it is a pointer.
func (t *typeReader) member(id uint32) *ir.Type {
	typ := t.part(id)
	if !typ.IsPointer() && int(t.defined(id).Def) > t.at.At {
		t.invalid("holds %%%d, which is not defined before it", id)
	}
	if typ.Kind < ir.HalfKind || typ.Kind == ir.FuncKind {
		t.invalid("cannot hold %s", typ)
	}
	return typ
}

func (t *typeReader) newType(e entry, op spvbin.Op, words []uint32) *ir.Type {
	typ := t.flavor.ownType(op, words)
	if typ != nil {
		return typ
	}
	switch op {
	case spvbin.OpTypeVoid:
		return t.m.Void
	case spvbin.OpTypeBool:
		return t.m.I1
	case spvbin.OpTypeTokenINTEL:
		return t.m.Token
	case spvbin.OpTypeInt:
		return t.intType(words[0])
	case spvbin.OpTypeFloat:
		return t.floatType(words)
	case spvbin.OpTypeVector:
		return t.vectorType(words[0], uint64(words[1]))
	case spvbin.OpTypeVectorIdEXT:
		return t.vectorType(words[0], t.integerConstant(words[1]))
	case spvbin.OpTypeMatrix:
		return t.matrixType(words)
	case spvbin.OpTypeArray:
		return t.arrayType(t.member(words[0]), t.integerConstant(words[1]))
	case spvbin.OpTypeRuntimeArray:
		return t.m.Array(t.member(words[0]), 0)
	case spvbin.OpTypeStruct:
		t.emptyStructs = append(t.emptyStructs, spvbin.ID(t.at.Operands[0]))
		return t.m.NewStruct(t.structName(e))
	case spvbin.OpTypeOpaque:
		return t.namedOpaque(words)
	case spvbin.OpTypePointer:
		return t.pointerType(spvbin.StorageClass(words[0]), t.part(words[1]))
	case spvbin.OpTypeUntypedPointerKHR:
		return t.m.Pointer(t.addressSpace(spvbin.StorageClass(words[0])))
	case spvbin.OpTypeFunction:
		return t.functionType(words)
	default:
		return t.raiser.Type(t.opaque(op, words))
	}
}

func (t *typeReader) arrayType(elem *ir.Type, length uint64) *ir.Type {
	if target.IsAMDUnsized(length) && t.isForAMD() {
		length = 0
	}
	return t.m.Array(elem, length)
}

// structName returns a name that does not make a struct pass for a handle or for padding.
func (t *typeReader) structName(e entry) string {
	name := cmp.Or(t.nameOf(e), "structtype")
	if strings.HasPrefix(name, "opencl.") || strings.HasPrefix(name, "spirv.") {
		return "struct." + name
	}
	return name
}

func (t *typeReader) intType(bits uint32) *ir.Type {
	if bits == 0 {
		t.invalid("has no bits")
	}
	if bits > limit.IntBits {
		t.check(limit.Exceeded(0, "the width of an integer", uint64(bits), limit.IntBits))
	}
	return t.m.IntType(int(bits))
}

func (t *typeReader) floatType(words []uint32) *ir.Type {
	bits := words[0]
	encoded := len(words) > 1
	switch {
	case encoded && bits == 16 && spvbin.FPEncoding(words[1]) == spvbin.FPEncodingBFloat16KHR:
		return t.m.Primitive(ir.BFloatKind)
	case encoded && (bits == 4 || bits == 8): // LLVM has no such floats; only builtins look inside them
		return t.m.IntType(int(bits))
	case !encoded && bits == 16:
		return t.m.Half
	case !encoded && bits == 32:
		return t.m.Float
	case !encoded && bits == 64:
		return t.m.Double
	}
	t.unsupported("this floating-point type of %d bits", bits)
	return nil
}

func (t *typeReader) vectorType(component uint32, lanes uint64) *ir.Type {
	elem := t.part(component)
	if lanes == 0 || !elem.IsInteger() && !elem.IsFloat() && !elem.IsPointer() {
		t.invalid("cannot have %d components of type %s", lanes, elem)
	}
	if lanes > limit.Expansion {
		t.check(limit.Exceeded(0, "the length of a vector", lanes, limit.Expansion))
	}
	return t.m.Vector(elem, int(lanes))
}

// matrixType returns an array of the columns.
func (t *typeReader) matrixType(words []uint32) *ir.Type {
	matrix := t.m.Array(t.part(words[0]), uint64(words[1]))
	if !isMatrix(matrix) {
		t.invalid("needs columns that are vectors of floating-point numbers")
	}
	return matrix
}

func (t *typeReader) fillStruct(e entry) {
	def, use := t.enter(e)
	members := t.continued(def, 1, spvbin.OpTypeStructContinuedINTEL)
	fields := make([]*ir.Type, len(members))
	for i, id := range members {
		fields[i] = t.member(id)
	}
	t.typeIn(e).SetBody(t.has(e, spvbin.DecorationCPacked), fields)
	t.leave(e, use)
}

// continued returns the operands of in from first on, and those of the instructions that continue it.
func (t *spirvReader) continued(in spvbin.Inst, first int, continuation spvbin.Op) []uint32 {
	words := in.Operands[first:]
	for in = t.next(in); in.Op == continuation; in = t.next(in) {
		more := in.Operands
		if in.Op == spvbin.OpCompositeConstructContinuedINTEL {
			more = more[2:]
		}
		words = append(words, more...) // copies, since operands have no spare capacity
	}
	return words
}

func (t *typeReader) namedOpaque(words []uint32) *ir.Type {
	name, _ := t.text(words)
	return t.m.NewStruct(name)
}

func (t *typeReader) pointerType(class spvbin.StorageClass, pointee *ir.Type) *ir.Type {
	space := t.addressSpace(class)
	switch {
	case pointee.Kind == ir.FuncKind && class == spvbin.StorageClassFunction:
		space = t.codeSpace()
	case pointee.Kind < ir.HalfKind:
		pointee = t.m.I8
	}
	return t.m.PointerTo(pointee, space)
}

func (t *typeReader) addressSpace(class spvbin.StorageClass) ir.AddrSpace {
	space := slices.Index(kernel.StorageClasses[:], class)
	switch {
	case class == spvbin.StorageClassPrivate:
		return ir.PrivateSpace
	case class == spvbin.StorageClassCodeSectionINTEL:
		return t.codeSpace()
	case space < 0:
		t.unsupported("the storage class %s", class)
	}
	return ir.AddrSpace(space)
}

// codeSpace returns the address space of functions.
func (t *typeReader) codeSpace() ir.AddrSpace {
	if t.isForAMD() {
		return target.AMDCodeSpace
	}
	if t.opts.FunctionPointerSpace {
		return ir.CodeSpace
	}
	return 0
}

func (t *typeReader) functionType(words []uint32) *ir.Type {
	types := make([]*ir.Type, len(words))
	for i, id := range words {
		types[i] = t.part(id)
		if types[i].Kind == ir.FuncKind || i > 0 && types[i].IsVoid() {
			t.invalid("cannot take or return %s", types[i])
		}
	}
	return t.m.FuncType(types[0], types[1:], false)
}

// opaque decodes a type that LLVM has no structure for, such as an image.
func (t *typeReader) opaque(op spvbin.Op, words []uint32) builtin.Opaque {
	o := builtin.Opaque{Opcode: op}
	rest, ok := op.Info().Walk(t.at.Operands, 1, func(kind spvbin.Kind, operand []uint32) {
		switch {
		case kind == spvbin.KindIDResult:
		case kind.Category() != spvbin.CategoryID:
			o.Ints = append(o.Ints, operand[0])
		case len(o.Types)+len(o.Ints) == 0:
			o.Types = append(o.Types, t.part(operand[0]))
		default:
			o.Ints = append(o.Ints, uint32(t.integerConstant(operand[0])))
		}
	})
	if !ok || len(rest) > 0 {
		t.invalid("has the wrong operands")
	}
	switch op {
	case spvbin.OpTypeImage:
		if len(words) == 7 {
			o.Ints = append(o.Ints, uint32(spvbin.AccessQualifierReadOnly))
		}
		sampled := o.Types[0]
		if !sampled.IsVoid() && !sampled.IsInteger() && !sampled.IsFloat() {
			t.invalid("cannot have the sampled type %s", sampled)
		}
	case spvbin.OpTypeSampledImage, spvbin.OpTypeVmeImageINTEL:
		t.expect(words[0], spvbin.OpTypeImage)
	}
	return o
}

// pointee returns what a pointer, or each in a vector of them, points to.
func (t *typeReader) pointee(pointer *ir.Type) *ir.Type {
	pointer = pointer.Scalar()
	if !pointer.IsPointer() || pointer.Elem == nil {
		t.invalid("needs a typed pointer, not %s", pointer)
	}
	return pointer.Elem
}

// typeOf returns the type that the module states for a value that has been translated.
// Only that says what a pointer points to: the IR value may stand for several ids.
func (t *typeReader) typeOf(value uint32) *ir.Type { return t.typ(t.spv.Words[t.defined(value).Def]) }

// typeDefinition returns the instruction that defines the type of a value.
func (t *typeReader) typeDefinition(value uint32) spvbin.Inst {
	def := t.lookup(value)
	if !def.Op.Info().HasType() {
		t.invalid("needs a value, but %%%d is the result of %s", value, def.Op)
	}
	return t.lookup(def.Operands[0])
}

// checkLayouts refuses a kernel's type whose Offset or ArrayStride is not the one that its LLVM type has.
func (t *typeReader) checkLayouts() {
	for i := 0; t.statesLayout && i < len(t.translations); i++ {
		e := t.entry(spvbin.ID(i))
		if e.typeNumber == 0 {
			continue
		}
		typ := t.typeIn(e)
		for l := range t.linksOf(e) {
			d := t.decode(l)
			var natural uint64
			switch {
			case d.kind == spvbin.DecorationOffset && d.member >= 0 && int(d.member) < len(typ.Fields):
				natural = t.m.Layout().Offset(typ, uint64(d.member))
			case d.kind == spvbin.DecorationArrayStride && typ.Elem != nil:
				natural = t.m.Layout().Size(typ.Elem)
			default:
				continue
			}
			if natural != uint64(d.words[0]) {
				t.at = t.definition(e)
				t.unsupported("a kernel's type with the %s %d, where OpenCL has %d,", d.kind, d.words[0], natural)
			}
		}
	}
}
