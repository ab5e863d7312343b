package debuginfo

import (
	"math"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

func derivedOp(tag uint64) spvbin.DebugOp {
	switch tag {
	case tagPointer, tagReference, tagRValueReference:
		return spvbin.DebugTypePointer
	case tagConst, tagVolatile, tagRestrict, tagAtomic:
		return spvbin.DebugTypeQualifier
	case tagTypedef, tagTemplateAlias:
		return spvbin.DebugTypedef
	case tagMember, tagVariable:
		return spvbin.DebugTypeMember
	case tagInheritance:
		return spvbin.DebugTypeInheritance
	case tagPointerToMember:
		return spvbin.DebugTypePtrToMember
	}
	return spvbin.DebugInfoNone
}

var dynamicFields = [...]ir.Field{ir.FieldDataLocation, ir.FieldAssociated, ir.FieldAllocated, ir.FieldRank}

func (w *Writer) compositeOp(md *ir.Metadata, tag uint64) spvbin.DebugOp {
	switch tag {
	case tagClass, tagStructure, tagUnion:
		return spvbin.DebugTypeComposite
	case tagEnumeration:
		return spvbin.DebugTypeEnum
	case tagArray:
	default:
		return spvbin.DebugInfoNone
	}
	count, _ := md.Ref(ir.FieldElements).At(0).Bound(ir.FieldCount)
	if md.Int(ir.FieldFlags)&llvmVector != 0 && count > 0 && count <= math.MaxUint32 {
		return spvbin.DebugTypeVector
	}
	for _, field := range dynamicFields {
		if md.Ref(field) != nil && w.dialect == shader200 {
			return spvbin.DebugTypeArrayDynamic
		} else if md.Ref(field) != nil {
			w.lose("the descriptors of dynamic arrays")
		}
	}
	return spvbin.DebugTypeArray
}

func (in *inst) isType() bool {
	return in != nil && in.op >= spvbin.DebugTypeBasic && in.op <= spvbin.DebugTypeComposite ||
		in.is(spvbin.DebugTypePtrToMember, spvbin.DebugTypeArrayDynamic, spvbin.DebugTypeString, spvbin.DebugTypeMatrix)
}

// typeOf returns the instruction that uses of a type name, or nil. One that the sets lack gives way to its base.
func (w *Writer) typeOf(md *ir.Metadata) *inst {
	for range limit.Nesting {
		in := w.instOf(md)
		switch {
		case in == nil && md != nil:
			md = md.Ref(ir.FieldBaseType)
		case !in.isType():
			return nil
		case in.template != nil:
			return in.template
		default:
			return in
		}
	}
	return nil
}

func (w *Writer) describeType(in *inst, md *ir.Metadata) {
	tag := md.Int(ir.FieldTag)
	switch in.op {
	case spvbin.DebugTypeBasic:
		w.describeBasic(in, md)
	case spvbin.DebugTypePointer:
		class, ok := addressSpaces.toSPIRV(md.Int(ir.FieldDWARFAddressSpace))
		if !ok || w.dialect == openCL && !w.out.UseClass(spvbin.StorageClass(class)) {
			class = noClass
		}
		reference, _ := referenceTags.toSPIRV(tag)
		in.set(ir.FieldDWARFAddressSpace, number(class)).set(ir.FieldFlags, number(in.get(ir.FieldFlags).n|reference))
	case spvbin.DebugTypeQualifier:
		qualifier, _ := qualifierTags.toSPIRV(tag)
		in.set(ir.FieldTag, number(qualifier))
	case spvbin.DebugTypeVector:
		in.set(ir.FieldCount, number(md.Ref(ir.FieldElements).At(0).Int(ir.FieldCount)))
	case spvbin.DebugTypeArray, spvbin.DebugTypeArrayDynamic:
		w.describeArray(in, md)
	case spvbin.DebugTypeSubrange:
		w.describeSubrange(in, md)
	case spvbin.DebugTypeString:
		in.set(ir.FieldStringLength, w.bound(md.Ref(ir.FieldStringLength)))
		if md.Ref(ir.FieldStringLength) == nil {
			in.set(ir.FieldStringLength, w.bound(md.Ref(ir.FieldStringLengthExpression)))
		}
		in.set(ir.FieldStringLocationExpression, w.bound(md.Ref(ir.FieldStringLocationExpression)))
	case spvbin.DebugTypeFunction:
		types := md.Ref(ir.FieldTypes)
		for i := range max(len(types.Operands()), 1) {
			in.list = append(in.list, ref(w.typeOf(types.At(i))))
		}
	case spvbin.DebugTypeEnum:
		w.describeEnum(in, md)
	case spvbin.DebugTypeComposite:
		w.describeComposite(in, md)
	case spvbin.DebugTypeMember:
		in.set(ir.FieldScope, ref(w.instOf(md.Ref(ir.FieldScope))))
		extra := md.Ref(ir.FieldExtraData)
		if extra != nil && md.Int(ir.FieldFlags)&llvmStatic != 0 && w.constant(extra.Value()) != nil {
			in.set(ir.FieldExtraData, value(w.constant(extra.Value())))
		}
	case spvbin.DebugTypeInheritance:
		in.set(ir.FieldScope, ref(w.instOf(md.Ref(ir.FieldScope)))).set(ir.FieldBaseType,
			ref(w.instOf(md.Ref(ir.FieldBaseType))))
	case spvbin.DebugTypeTemplateParameter:
		if md.Kind == ir.DITemplateTypeParameter {
			in.set(ir.FieldValue, none())
		} else {
			c := w.templateValue(md.Ref(ir.FieldValue))
			if c != nil {
				in.set(ir.FieldValue, value(c))
			}
		}
	case spvbin.DebugTypeTemplateParameterPack:
		in.list = w.templateParameters(md.Ref(ir.FieldValue))
	}
}

func (w *Writer) describeBasic(in *inst, md *ir.Metadata) {
	encoding, ok := encodings.toSPIRV(md.Int(ir.FieldEncoding))
	if !ok && md.Int(ir.FieldEncoding) != 0 || encoding == encodingComplex && w.dialect != shader200 {
		encoding = 0
		w.lose("the encodings of complex and other rare types")
	}
	in.set(ir.FieldEncoding, number(encoding))
	if w.dialect == shader200 {
		in.set(ir.FieldFlags, none())
	}
}

// bound returns a constant, or the variable or expression that computes one.
func (w *Writer) bound(md *ir.Metadata) operand {
	switch {
	case md == nil:
		return none()
	case md.Value() != nil && md.Value().Op == ir.ConstInt:
		return value(w.m.Int(w.m.I64, md.Value().Signed()))
	case md.Kind == ir.DIExpression:
		return ref(w.expression(md.Ints))
	case md.Kind == ir.DILocalVariable || md.Kind == ir.DIGlobalVariable:
		return ref(w.instOf(md))
	}
	return none()
}

// countsFromOne reports whether an array of the current unit starts at 1 unless it says otherwise.
func (w *Writer) countsFromOne() bool { return isFortran(languageOf(w.unit.node)) }

// describeArray gives each dimension as its count or, if that does not say it all, as a subrange.
func (w *Writer) describeArray(in *inst, md *ir.Metadata) {
	for _, field := range dynamicFields {
		in.set(field, w.bound(md.Ref(field)))
	}
	for _, dimension := range md.Ref(ir.FieldElements).Operands() {
		count, _ := dimension.Bound(ir.FieldCount)
		lower, isConstant := dimension.Bound(ir.FieldLowerBound)
		fromZero := isConstant && lower == 0 || dimension.Ref(ir.FieldLowerBound) == nil && !w.countsFromOne()
		if w.dialect != shader200 && count > 0 && fromZero && dimension.Ref(ir.FieldStride) == nil {
			in.list = append(in.list, number(uint64(count)))
			continue
		}
		subrange := w.instOf(dimension)
		if subrange.is(spvbin.DebugTypeSubrange) {
			in.list = append(in.list, ref(subrange))
		} else {
			in.list = append(in.list, ref(newInst(spvbin.DebugTypeSubrange)))
		}
	}
}

func (w *Writer) describeSubrange(in *inst, md *ir.Metadata) {
	for i, s := range layoutOf(in.op).slots {
		if md.Ref(s.field) != nil {
			in.args[i] = w.bound(md.Ref(s.field))
		}
	}
	if md.Ref(ir.FieldLowerBound) == nil && w.dialect != shader200 && w.countsFromOne() { // the set does not keep the language
		in.set(ir.FieldLowerBound, number(1))
	}
}

func (w *Writer) describeEnum(in *inst, md *ir.Metadata) {
	for _, enumerator := range md.Ref(ir.FieldElements).Operands() {
		if enumerator == nil || enumerator.Kind != ir.DIEnumerator {
			continue
		}
		if enumerator.Ref(ir.FieldValue) != nil {
			w.lose("enumerators of more than 64 bits")
			continue
		}
		in.list = append(in.list, number(enumerator.Int(ir.FieldValue)), text(enumerator.TextOf(ir.FieldName)))
	}
}

// describeComposite lists the data members. Methods name their class as parent, which is all that the sets allow.
func (w *Writer) describeComposite(in *inst, md *ir.Metadata) {
	tag, _ := compositeTags.toSPIRV(md.Int(ir.FieldTag))
	in.set(ir.FieldTag, number(tag))
	for _, element := range md.Ref(ir.FieldElements).Operands() {
		member := w.instOf(element)
		switch {
		case member.is(spvbin.DebugTypeMember, spvbin.DebugTypeInheritance):
			in.list, member.owner = append(in.list, ref(member)), in
		case member != nil:
			in.follows = append(in.follows, member)
		}
	}
}

func (w *Writer) templateParameters(list *ir.Metadata) (parameters []operand) {
	for _, in := range w.instsOf(list, spvbin.DebugTypeTemplateParameter, spvbin.DebugTypeTemplateTemplateParameter,
		spvbin.DebugTypeTemplateParameterPack) {
		parameters = append(parameters, ref(in))
	}
	return parameters
}

func (w *Writer) templateValue(md *ir.Metadata) *ir.Value {
	if md == nil || md.Value() == nil {
		return nil
	}
	c := md.Value().StripCasts()
	if c.IsGlobal() && c.Name() != "" {
		return c
	}
	c = w.constant(md.Value())
	if c == nil {
		w.lose("the values of some template parameters")
	}
	return c
}
