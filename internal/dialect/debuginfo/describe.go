package debuginfo

import (
	"cmp"
	"math"
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var opsByKind = [ir.NumMDKinds]spvbin.DebugOp{
	ir.DICompileUnit: spvbin.DebugCompilationUnit, ir.DIBasicType: spvbin.DebugTypeBasic,
	ir.DIFixedPointType: spvbin.DebugTypeBasic,
	ir.DISubroutineType: spvbin.DebugTypeFunction, ir.DISubrange: spvbin.DebugTypeSubrange,
	ir.DIGenericSubrange: spvbin.DebugTypeSubrange,
	ir.DILexicalBlock:    spvbin.DebugLexicalBlock, ir.DINamespace: spvbin.DebugLexicalBlock,
	ir.DILexicalBlockFile: spvbin.DebugLexicalBlockDiscriminator, ir.DIModule: spvbin.DebugModule,
	ir.DITemplateTypeParameter: spvbin.DebugTypeTemplateParameter, ir.DIGlobalVariable: spvbin.DebugGlobalVariable,
	ir.DILocalVariable: spvbin.DebugLocalVariable, ir.DIImportedEntity: spvbin.DebugImportedEntity,
	ir.DILocation: spvbin.DebugInlinedAt,
}

// opOf returns the instruction that stands for a node; DebugInfoNone if there is none.
func (w *Writer) opOf(md *ir.Metadata) spvbin.DebugOp {
	tag := md.Int(ir.FieldTag)
	switch {
	case md.Kind == ir.DIDerivedType:
		return derivedOp(tag)
	case md.Kind == ir.DICompositeType:
		return w.compositeOp(md, tag)
	case md.Kind == ir.DIStringType && w.dialect == shader200:
		return spvbin.DebugTypeString
	case md.Kind == ir.DISubprogram && md.Int(ir.FieldSPFlags)&spDefinition != 0:
		return spvbin.DebugFunction
	case md.Kind == ir.DISubprogram:
		return spvbin.DebugFunctionDeclaration
	case md.Kind != ir.DITemplateValueParameter:
		return opsByKind[md.Kind]
	case tag == tagTemplateTemplate:
		return spvbin.DebugTypeTemplateTemplateParameter
	case tag == tagParameterPack:
		return spvbin.DebugTypeTemplateParameterPack
	}
	return spvbin.DebugTypeTemplateParameter
}

// instOf returns the instruction for a node, or nil. It has its operands once [Writer.describeAll] has run.
func (w *Writer) instOf(md *ir.Metadata) *inst {
	if md == nil {
		return nil
	}
	in := w.insts[md.ID]
	if in != nil {
		return in
	}
	op := w.opOf(md)
	if op == spvbin.DebugInfoNone {
		w.loseNode(md)
		return nil
	}
	in = newInst(op)
	in.node, in.unit = md, w.unit
	if md.Ref(ir.FieldTemplateParams) != nil &&
		in.is(spvbin.DebugTypeComposite, spvbin.DebugFunction, spvbin.DebugFunctionDeclaration) {
		in.template = newInst(spvbin.DebugTypeTemplate, ref(in))
	}
	w.insts[md.ID], w.undescribed = in, append(w.undescribed, in)
	return in
}

func (w *Writer) loseNode(md *ir.Metadata) {
	switch md.Kind {
	case ir.DILabel:
		w.lose("labels")
	case ir.DICommonBlock:
		w.lose("common blocks")
	case ir.DIStringType:
		w.lose("string types")
	case ir.DIDerivedType, ir.DICompositeType, ir.DISubrangeType:
		w.lose("types of other sorts")
	case ir.DIFile: // as a scope, it says nothing
	default:
		w.lose(md.Kind.String() + " nodes")
	}
}

// instsOf returns the instructions for those nodes of a list that become one of ops.
func (w *Writer) instsOf(list *ir.Metadata, ops ...spvbin.DebugOp) []*inst {
	var found []*inst
	for _, md := range list.Operands() {
		in := w.instOf(md)
		if in.is(ops...) {
			found = append(found, in)
		}
	}
	return found
}

// describeAll works from a queue, so that no chain of nodes is too long.
func (w *Writer) describeAll() {
	outer := w.unit
	for i := 0; i < len(w.undescribed); i++ {
		in := w.undescribed[i]
		unit := in.node.Ref(ir.FieldUnit)
		if unit != nil && unit.Kind == ir.DICompileUnit {
			in.unit = w.instOf(unit)
		}
		w.unit = in.unit
		w.describeSlots(in, in.node)
		w.describe(in, in.node)
	}
	w.unit, w.undescribed = outer, w.undescribed[:0]
}

// unheld are the fields that no set has and that a debugger's user would miss.
var unheld = [...]struct {
	field ir.Field
	what  string
}{
	{ir.FieldMacros, "macros"}, {ir.FieldThrownTypes, "thrown types"}, {ir.FieldAnnotations, "annotations"},
}

// describeSlots fills in the operands that go across as they are.
func (w *Writer) describeSlots(in *inst, md *ir.Metadata) {
	for i, s := range layoutOf(in.op).slots {
		if s.field >= ir.NumFields {
			continue
		}
		field := md.Ref(s.field)
		switch {
		case s.optional && field == nil && md.Int(s.field) == 0:
		case s.form == asText:
			in.args[i] = text(field.Text())
		case s.field == ir.FieldFlags:
			in.args[i] = number(w.flags(md))
		case s.form == asNumber || s.form == asSize:
			in.args[i] = number(md.Int(s.field))
		case s.form == asSource:
			in.args[i] = ref(w.source(field, md.Int(ir.FieldLine), md.Int(ir.FieldColumn)))
		case s.form == asScope:
			in.args[i] = ref(w.scope(field))
		case s.form == asType:
			in.args[i] = ref(w.typeOf(field))
		}
	}
	for _, row := range unheld {
		field := md.Ref(row.field)
		if field != nil && (field.Kind != ir.MDTuple || len(field.Ops) > 0) {
			w.lose(row.what)
		}
	}
}

func (w *Writer) flags(md *ir.Metadata) uint64 {
	bits := md.Int(ir.FieldFlags)
	isMember := md.Kind == ir.DISubprogram ||
		md.Kind == ir.DIDerivedType && derivedOp(md.Int(ir.FieldTag)) == spvbin.DebugTypeMember
	owner := md.Ref(ir.FieldScope)
	if isMember && bits&llvmAccess == 0 && owner != nil && owner.Kind == ir.DICompositeType {
		// LLVM leaves out the access that the owner's keyword implies.
		bits |= llvmPrivate
		if owner.Int(ir.FieldTag) != tagClass {
			bits |= llvmPublic
		}
	}
	if w.dialect != shader200 { // in the other sets a member's size and offset show that it is one
		bits &^= llvmBitField
	}
	if bits&llvmVirtual != 0 && md.Int(ir.FieldTag) == tagInheritance {
		w.lose("the places of virtual base classes")
	}
	return flagBits.maskToSPIRV(bits) | subprogramBits.maskToSPIRV(md.Int(ir.FieldSPFlags)) |
		md.Int(ir.FieldIsLocal)*flagLocal | md.Int(ir.FieldIsDefinition)*flagDefinition
}

// scope returns the parent of what has this scope in LLVM.
func (w *Writer) scope(md *ir.Metadata) *inst {
	if md != nil && md.Kind == ir.DICommonBlock {
		w.loseNode(md)
		md = md.Ref(ir.FieldScope)
	}
	if md == nil || md.Kind == ir.DIFile {
		return w.unit
	}
	return cmp.Or(w.instOf(md), w.unit)
}

// describe fills in the operands that need more than the table.
func (w *Writer) describe(in *inst, md *ir.Metadata) {
	switch in.op {
	case spvbin.DebugCompilationUnit:
		w.describeUnit(in, md)
	case spvbin.DebugFunction, spvbin.DebugFunctionDeclaration:
		w.describeFunction(in, md)
	case spvbin.DebugLexicalBlock:
		if md.Kind == ir.DINamespace {
			in.set(ir.FieldName, text(md.TextOf(ir.FieldName))).set(ir.FieldExportSymbols,
				value(w.m.Bool(md.Int(ir.FieldExportSymbols) != 0)))
		}
	case spvbin.DebugInlinedAt:
		outer := w.instOf(md.Ref(ir.FieldInlinedAt))
		if outer.is(spvbin.DebugInlinedAt) {
			in.set(ir.FieldInlinedAt, ref(outer))
		}
	case spvbin.DebugGlobalVariable:
		member := w.instOf(md.Ref(ir.FieldDeclaration))
		if member.is(spvbin.DebugTypeMember) {
			in.set(ir.FieldDeclaration, ref(member))
		}
	case spvbin.DebugImportedEntity:
		tag, _ := importTags.toSPIRV(md.Int(ir.FieldTag))
		in.set(ir.FieldTag, number(tag)).set(ir.FieldEntity, ref(w.instOf(md.Ref(ir.FieldEntity))))
		if len(md.Ref(ir.FieldElements).Operands()) > 0 {
			w.lose("the renamings in imports")
		}
	default:
		w.describeType(in, md)
	}
	if in.template != nil {
		in.template.list = w.templateParameters(md.Ref(ir.FieldTemplateParams))
		in.follows = append(in.follows, in.template)
	}
}

func languageOf(unit *ir.Metadata) uint64 {
	name := unit.Int(ir.FieldSourceLanguageName)
	if name != 0 && name < uint64(len(languageNames)) {
		return uint64(languageNames[name])
	}
	return unit.Int(ir.FieldLanguage)
}

func (w *Writer) describeUnit(in *inst, md *ir.Metadata) {
	language, ok := languages200.toSPIRV(languageOf(md))
	if !ok || w.dialect != shader200 {
		language, _ = languages.toSPIRV(languageOf(md))
	}
	const version = 0x10000
	in.set(fieldVersion, number(version)).set(fieldDWARFVersion, number(moduleFlag(w.m, dwarfVersionFlag))).
		set(ir.FieldLanguage, number(language)).set(ir.FieldProducer, text(md.TextOf(ir.FieldProducer))).
		set(ir.FieldFile, ref(w.unitSource(md.Ref(ir.FieldFile))))
}

// buildOf returns the instructions that identify the build, which a module has once.
func buildOf(unit *ir.Metadata) []*inst {
	const possibleDuplicates = 1
	return []*inst{
		newInst(spvbin.DebugBuildIdentifier, text(strconv.FormatUint(unit.Int(ir.FieldDWOID), 10)),
			number(possibleDuplicates)),
		newInst(spvbin.DebugStoragePath, text(unit.TextOf(ir.FieldSplitDebugFilename))),
	}
}

func (w *Writer) describeFunction(in *inst, md *ir.Metadata) {
	signature := w.instOf(md.Ref(ir.FieldType))
	if !signature.is(spvbin.DebugTypeFunction) {
		signature = newInst(spvbin.DebugTypeFunction, number(0)).setList(none())
	}
	in.set(ir.FieldType, ref(signature))
	if in.op == spvbin.DebugFunctionDeclaration {
		return
	}
	declaration := w.instOf(md.Ref(ir.FieldDeclaration))
	if declaration.is(spvbin.DebugFunctionDeclaration) {
		in.set(ir.FieldDeclaration, ref(declaration))
	}
	if in.get(ir.FieldTargetFuncName).present() && w.dialect != shader200 {
		w.lose("the targets of trampolines")
	}
	f := in.get(fieldDefinition).value
	if w.dialect != openCL && (f != nil && f.CallConv() == ir.SPIRKernel || md.Int(ir.FieldSPFlags)&spMain != 0) {
		in.follows = append(in.follows, newInst(spvbin.DebugEntryPoint, ref(in), ref(in.unit),
			text(in.unit.node.TextOf(ir.FieldProducer)), text(in.unit.node.TextOf(ir.FieldFlags))))
	}
	for _, node := range md.Ref(ir.FieldRetainedNodes).Operands() {
		if node != nil && node.Kind == ir.DIGlobalVariableExpression {
			in.follows = append(in.follows, w.global(node, nil)...)
			continue
		}
		retained := w.instOf(node)
		if retained != nil {
			in.follows = append(in.follows, retained)
		}
	}
}

// global returns the instruction, if any, for a DIGlobalVariableExpression. g is the variable that it is attached to, or nil.
func (w *Writer) global(md *ir.Metadata, g *ir.Global) []*inst {
	in := w.instOf(md.Ref(ir.FieldVar))
	if !in.is(spvbin.DebugGlobalVariable) {
		return nil
	}
	var words []uint64
	expr := md.Ref(ir.FieldExpr)
	if expr != nil && expr.Kind == ir.DIExpression {
		words = expr.Ints
	}
	isPlain := len(words) == 0 || isSpaceMark(words)
	n, isConstant := constantIn(words)
	switch {
	case in.get(ir.FieldVar).kind != isAbsent:
	case g != nil && isPlain:
		in.set(ir.FieldVar, value(&g.Value))
	case g != nil:
		in.set(ir.FieldVar, none())
		w.lose("the places of global variables that were split or moved")
	case isConstant && n > math.MaxUint32: // no operation holds it
		in.set(ir.FieldVar, number(n))
	case !isPlain:
		in.set(ir.FieldVar, ref(w.expression(words)))
	}
	return []*inst{in}
}

// constant returns a constant with the same bits that needs no extension and no floating-point capability, or nil.
func (w *Writer) constant(c *ir.Value) *ir.Value {
	switch {
	case c == nil:
		return nil
	case c.Op == ir.ConstFloat && c.Type.Kind == ir.FloatKind:
		return c
	case c.Op == ir.ConstInt || c.Op == ir.ConstFloat:
		for _, t := range [...]*ir.Type{w.m.I1, w.m.I8, w.m.I16, w.m.I32, w.m.I64} {
			if c.Type.Bits <= t.Bits {
				return w.m.Number(t, c.Bits())
			}
		}
	case c.Op == ir.ConstZero && c.Type.IsPointer(), c.Op == ir.GlobalVar:
		return c
	case c.Op == ir.BitCast:
		return w.constant(c.Args[0])
	case isGenericAddress(c) && w.out.UseClass(spvbin.StorageClassGeneric):
		return c
	}
	return nil
}

// isGenericAddress reports whether c is the address of a variable, as a generic pointer.
func isGenericAddress(c *ir.Value) bool {
	if c.Op != ir.AddrSpaceCast || c.Type.Space != ir.GenericSpace {
		return false
	}
	variable := c.Args[0]
	if variable.Op == ir.BitCast {
		variable = variable.Args[0]
	}
	space := variable.Type.Space
	return variable.Op == ir.GlobalVar && (space == ir.GlobalSpace || space == ir.LocalSpace)
}
