package debuginfo

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// typeOf returns the type that an operand names, or nil.
func (r *Reader) typeOf(o operand) *ir.Metadata {
	in := untemplated(o.inst)
	if in.isType() {
		return r.build(in)
	}
	return nil
}

func (r *Reader) bitsOf(o operand) uint64 {
	if r.typeOf(o) == nil {
		return 0
	}
	return untemplated(o.inst).bits
}

func (r *Reader) unknownType() *ir.Metadata {
	if r.unknown == nil {
		r.unknown = r.m.NewDebugNode(ir.DIBasicType)
		r.unknown.SetInt(ir.FieldTag, tagUnspecified)
		r.m.SetText(r.unknown, ir.FieldName, "SPIRV unknown type")
	}
	return r.unknown
}

func (r *Reader) requireType(md *ir.Metadata, field ir.Field) {
	if md.Ref(field) == nil {
		md.SetRef(field, r.unknownType())
	}
}

func setTag(md *ir.Metadata, tags pairs, code uint64) bool {
	tag, ok := tags.toLLVM(code)
	md.SetInt(ir.FieldTag, tag)
	return ok
}

func (r *Reader) rebuildType(in *inst, md *ir.Metadata) *ir.Metadata {
	switch in.op {
	case spvbin.DebugTypeBasic:
		encoding, ok := encodings.toLLVM(in.get(ir.FieldEncoding).n)
		md.SetInt(ir.FieldFlags, 0)
		md.SetInt(ir.FieldEncoding, encoding)
		if !ok {
			md.SetInt(ir.FieldTag, tagUnspecified)
			md.SetInt(ir.FieldSize, 0)
		}
	case spvbin.DebugTypePointer:
		r.rebuildPointer(in, md)
	case spvbin.DebugTypeQualifier:
		if !setTag(md, qualifierTags, in.get(ir.FieldTag).n) {
			return nil
		}
	case spvbin.DebugTypedef:
		md.SetInt(ir.FieldTag, tagTypedef)
	case spvbin.DebugTypePtrToMember:
		md.SetInt(ir.FieldTag, tagPointerToMember)
		r.requireType(md, ir.FieldBaseType)
		r.requireType(md, ir.FieldExtraData)
	case spvbin.DebugTypeMember, spvbin.DebugTypeInheritance:
		r.rebuildMember(in, md)
	case spvbin.DebugTypeArray, spvbin.DebugTypeArrayDynamic, spvbin.DebugTypeVector, spvbin.DebugTypeMatrix:
		r.rebuildArray(in, md)
	case spvbin.DebugTypeSubrange:
		r.rebuildSubrange(in, md)
	case spvbin.DebugTypeString:
		r.rebuildString(in, md)
	case spvbin.DebugTypeFunction:
		types := make([]*ir.Metadata, len(in.list))
		for i, o := range in.list {
			types[i] = r.typeOf(o)
			if types[i] == nil && i > 0 && i < len(types)-1 { // the last may stand for "..."
				types[i] = r.unknownType()
			}
		}
		md.SetRef(ir.FieldTypes, r.m.Tuple(types...))
	case spvbin.DebugTypeEnum:
		r.rebuildEnum(in, md)
	case spvbin.DebugTypeComposite:
		if !setTag(md, compositeTags, in.get(ir.FieldTag).n) {
			return nil
		}
		r.unfinished = append(r.unfinished, in)
	default:
		return r.rebuildTemplateParameter(in, md)
	}
	in.bits = md.Int(ir.FieldSize)
	if in.bits == 0 && md.Kind == ir.DIDerivedType && md.Ref(ir.FieldBaseType) != nil {
		in.bits = r.bitsOf(in.get(ir.FieldBaseType))
	}
	return md
}

func (r *Reader) rebuildPointer(in *inst, md *ir.Metadata) {
	flags := withOneReference(in.get(ir.FieldFlags).n)
	reference := flags & (flagLValue | flagRValue)
	setTag(md, referenceTags, reference)
	md.SetInt(ir.FieldFlags, flagBits.maskToLLVM(flags&^reference))
	space, ok := addressSpaces.toLLVM(in.get(ir.FieldDWARFAddressSpace).n)
	md.SetInt(ir.FieldDWARFAddressSpace, space)
	if !ok {
		md.SetInt(ir.FieldDWARFAddressSpace, ir.Absent)
	}
	if reference == 0 {
		md.SetInt(ir.FieldSize, uint64(r.m.Layout().PointerBits(0)))
	}
}

func (r *Reader) rebuildMember(in *inst, md *ir.Metadata) {
	if in.op == spvbin.DebugTypeInheritance {
		md.SetInt(ir.FieldTag, tagInheritance)
		md.SetRef(ir.FieldBaseType, r.typeOf(in.get(ir.FieldBaseType)))
		md.SetRef(ir.FieldExtraData, r.m.MDInt32(0))
	} else {
		md.SetInt(ir.FieldTag, tagMember)
		r.markBitField(in, md)
	}
	r.requireType(md, ir.FieldBaseType)
	if md.Int(ir.FieldFlags)&llvmStatic == 0 || in.op == spvbin.DebugTypeInheritance {
		return
	}
	if r.dwarfVersion >= 5 {
		md.SetInt(ir.FieldTag, tagVariable)
	}
	md.SetRef(ir.FieldExtraData, r.constantOf(in.get(ir.FieldExtraData)))
}

// markBitField flags a member that is narrower than its type, or starts inside a byte. Only one set has the flag.
func (r *Reader) markBitField(in *inst, md *ir.Metadata) {
	size, offset := in.get(ir.FieldSize).n, in.get(ir.FieldOffset).n
	if size != 0 && (size < r.bitsOf(in.get(ir.FieldBaseType)) || offset%8 != 0) {
		md.SetInt(ir.FieldFlags, md.Int(ir.FieldFlags)|llvmBitField)
	}
}

func (r *Reader) constantOf(o operand) *ir.Metadata {
	if o.value == nil || !o.value.IsConstant() {
		return nil
	}
	return r.m.MDValue(o.value)
}

// dimensions returns the subranges of an array. llvm-spirv lists the counts, and then as many lower bounds.
func (r *Reader) dimensions(in *inst) []*inst {
	const khronosTranslator = 6
	counts, lowers := in.list, []operand(nil)
	if in.is(spvbin.DebugTypeVector, spvbin.DebugTypeMatrix) {
		counts = []operand{in.get(ir.FieldCount)}
	}
	isNoCount := func(o operand) bool { n, ok := o.integer(); return o.kind == isNone || ok && n == 0 }
	half := len(counts) / 2
	if half > 0 && len(counts)%2 == 0 && !in.restored && !counts[0].inst.is(spvbin.DebugTypeSubrange) &&
		(r.spv.Generator>>16 == khronosTranslator || slices.ContainsFunc(counts[half:], isNoCount)) {
		counts, lowers = counts[:half], counts[half:]
	}
	subranges := make([]*inst, len(counts))
	for i, count := range counts {
		subranges[i] = count.inst
		switch {
		case count.inst.is(spvbin.DebugTypeSubrange):
		case lowers == nil || !lowers[i].present():
			subranges[i] = newInst(spvbin.DebugTypeSubrange, number(0), none(), count)
		case count.inst != nil: // there, a computed count is an upper bound
			subranges[i] = newInst(spvbin.DebugTypeSubrange, lowers[i], count, none())
		default:
			subranges[i] = newInst(spvbin.DebugTypeSubrange, lowers[i], none(), count)
		}
	}
	return subranges
}

func (r *Reader) rebuildArray(in *inst, md *ir.Metadata) {
	md.SetInt(ir.FieldTag, tagArray)
	size := uint64(0)
	if md.Ref(ir.FieldBaseType) != nil {
		size = r.bitsOf(in.get(ir.FieldBaseType))
	}
	r.requireType(md, ir.FieldBaseType)
	var subranges []*ir.Metadata
	for _, subrange := range r.dimensions(in) {
		if r.build(subrange) == nil {
			subrange = newInst(spvbin.DebugTypeSubrange)
			subrange.node = r.m.NewDebugNode(ir.DISubrange)
			r.rebuildSubrange(subrange, subrange.node)
		}
		subranges = append(subranges, subrange.node)
		count := constantCount(subrange)
		if in.op == spvbin.DebugTypeVector && count > 0 { // three elements take the room of four
			count = 1 << bits.Len64(uint64(count-1))
		}
		if count >= 0 || !subrange.get(ir.FieldUpperBound).present() {
			size *= uint64(max(count, 0))
		}
	}
	md.SetInt(ir.FieldSize, size)
	md.SetRef(ir.FieldElements, r.m.Tuple(subranges...))
	if in.op == spvbin.DebugTypeVector {
		md.SetInt(ir.FieldFlags, llvmVector)
	}
	for _, field := range dynamicFields[:3] {
		md.SetRef(field, r.computed(in.get(field)))
	}
	rank := r.bound(in.get(ir.FieldRank))
	if rank != nil && (rank.Kind == ir.MDValue || rank.Kind == ir.DIExpression) {
		md.SetRef(ir.FieldRank, rank)
	}
}

// rebuildSubrange gives a subrange a count or an upper bound: LLVM takes no more, and earlier releases no less.
func (r *Reader) rebuildSubrange(in *inst, md *ir.Metadata) {
	for i, s := range layoutOf(in.op).slots {
		md.SetRef(s.field, r.bound(in.args[i]))
	}
	count, _ := md.Bound(ir.FieldCount)
	if md.Ref(ir.FieldUpperBound) != nil {
		md.SetRef(ir.FieldCount, nil)
	} else if md.Ref(ir.FieldCount) == nil || count < -1 {
		r.m.SetBound(md, ir.FieldCount, -1)
	}
}

func (r *Reader) rebuildString(in *inst, md *ir.Metadata) {
	md.SetRef(ir.FieldStringLocationExpression, r.expression(in.get(ir.FieldStringLocationExpression).inst))
	length := r.computed(in.get(ir.FieldStringLength))
	if length != nil && length.Kind == ir.DIExpression {
		md.SetRef(ir.FieldStringLengthExpression, length)
	} else {
		md.SetRef(ir.FieldStringLength, length)
	}
}

func (r *Reader) rebuildEnum(in *inst, md *ir.Metadata) {
	md.SetInt(ir.FieldTag, tagEnumeration)
	base := md.Ref(ir.FieldBaseType)
	for steps := 0; base.Ref(ir.FieldBaseType) != nil && steps < limit.Nesting; steps++ {
		base = base.Ref(ir.FieldBaseType)
	}
	const boolean, unsigned, unsignedChar = 2, 7, 8
	isUnsigned := slices.Contains([]uint64{boolean, unsigned, unsignedChar}, base.Int(ir.FieldEncoding))
	width := base.Int(ir.FieldSize)
	enumerators := r.m.Tuple()
	for i := 0; i+1 < len(in.list); i += 2 {
		n, _ := in.list[i].integer()
		enumerator := r.m.NewDebugNode(ir.DIEnumerator)
		spare := 64 - width
		if width > 0 && width < 64 && isUnsigned {
			n = int64(uint64(n) << spare >> spare)
		} else if width > 0 && width < 64 && uint64(n)>>width == 0 {
			n = n << spare >> spare
		}
		if isUnsigned {
			enumerator.SetInt(ir.FieldIsUnsigned, 1)
		}
		enumerator.SetInt(ir.FieldValue, uint64(n))
		r.m.SetText(enumerator, ir.FieldName, in.list[i+1].text)
		enumerators.Ops = append(enumerators.Ops, enumerator)
	}
	if in.get(ir.FieldFlags).n&flagForward != 0 {
		return
	}
	md.SetRef(ir.FieldElements, enumerators)
	if in.function == nil || r.release < firstToRetainAll {
		r.appendTo(in.unit.node, ir.FieldEnums, md)
	}
}

// finishComposite lists the members, and then the methods that only name the composite as their parent.
func (r *Reader) finishComposite(in *inst) {
	elements := r.m.Tuple()
	for _, o := range in.list {
		member := r.buildAs(o, spvbin.DebugTypeMember, spvbin.DebugTypeInheritance, spvbin.DebugFunctionDeclaration)
		if member != nil {
			elements.Ops = append(elements.Ops, member)
		}
	}
	for _, method := range in.follows {
		if method.owner == nil && in.get(ir.FieldFlags).n&flagForward == 0 && r.build(method) != nil {
			elements.Ops = append(elements.Ops, method.node)
		}
	}
	in.node.SetRef(ir.FieldElements, elements)
}

// templateParameters returns the list of a template or of a pack, which may be nil.
func (r *Reader) templateParameters(in *inst) *ir.Metadata {
	parameters := r.m.Tuple()
	if in == nil {
		return parameters
	}
	for _, o := range in.list {
		md := r.buildAs(o, spvbin.DebugTypeTemplateParameter, spvbin.DebugTypeTemplateTemplateParameter,
			spvbin.DebugTypeTemplateParameterPack)
		if md != nil {
			parameters.Ops = append(parameters.Ops, md)
		}
	}
	return parameters
}

func (r *Reader) rebuildTemplateParameter(in *inst, md *ir.Metadata) *ir.Metadata {
	given := r.constantOf(in.get(ir.FieldValue))
	switch {
	case in.op == spvbin.DebugTypeTemplateTemplateParameter:
		md.SetInt(ir.FieldTag, tagTemplateTemplate)
	case in.op == spvbin.DebugTypeTemplateParameterPack:
		md.SetInt(ir.FieldTag, tagParameterPack)
		md.SetRef(ir.FieldValue, r.templateParameters(in))
	case in.get(ir.FieldValue).kind != isNone:
		md.SetRef(ir.FieldValue, given)
	default:
		return r.newNode(ir.DITemplateTypeParameter, in)
	}
	return md
}
