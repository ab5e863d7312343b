package debuginfo

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// dialect is a family of sets with the same layouts, or a mask of several.
type dialect uint8

const (
	openCL dialect = 1 << iota // and the legacy set
	shader100
	shader200

	nonSemantic = shader100 | shader200
)

// dialectOf returns 0 for a set that is not for debug information.
func dialectOf(set spvbin.Set) dialect {
	switch set {
	case spvbin.SetOpenCLDebug, spvbin.SetLegacyDebug:
		return openCL
	case spvbin.SetShaderDebug100:
		return shader100
	case spvbin.SetShaderDebug200:
		return shader200
	default:
		return 0
	}
}

// form says what an operand holds.
type form uint8

const (
	asText     form = iota + 1 // an OpString
	asNumber                   // a literal or, in a non-semantic set, a 32-bit constant
	asSize                     // a constant
	asSource                   // a DebugSource
	asScope                    // a lexical scope
	asType                     // a type, or DebugInfoNone
	asRequired                 // an instruction for which DebugInfoNone will not do
	asAny                      // an instruction, a string or a value
)

// slot is one operand, named by the field of metadata that it matches.
type slot struct {
	field    ir.Field
	form     form
	only     dialect // those that have it; 0 for all
	optional bool
}

func (s slot) in(d dialect) bool { return s.only == 0 || s.only&d != 0 }

// The operands that match no field.
const (
	fieldVersion = ir.NumFields + iota
	fieldDWARFVersion
	fieldTarget
	fieldDefinition
	fieldLineEnd
	fieldColumnEnd
)

type layout struct {
	kind  ir.MDKind // of the node that it stands for, if the fields go across as they are
	slots []slot
	list  form // of the operands after the slots; 0 if there are none
}

func layoutOf(op spvbin.DebugOp) *layout {
	if uint(op) >= uint(len(layouts)) {
		op = spvbin.DebugInfoNone
	}
	return &layouts[op]
}

var (
	nameSlot   = slot{field: ir.FieldName, form: asText}
	linkSlot   = slot{field: ir.FieldLinkageName, form: asText}
	baseSlot   = slot{field: ir.FieldBaseType, form: asType}
	typeSlot   = slot{field: ir.FieldType, form: asType}
	fileSlot   = slot{field: ir.FieldFile, form: asSource}
	lineSlot   = slot{field: ir.FieldLine, form: asNumber}
	columnSlot = slot{field: ir.FieldColumn, form: asNumber}
	scopeSlot  = slot{field: ir.FieldScope, form: asScope}
	sizeSlot   = slot{field: ir.FieldSize, form: asSize}
	offsetSlot = slot{field: ir.FieldOffset, form: asSize}
	flagsSlot  = slot{field: ir.FieldFlags, form: asNumber}
	tagSlot    = slot{field: ir.FieldTag, form: asNumber}
	ownerSlot  = slot{field: ir.FieldScope, form: asRequired, only: openCL}
	inlineSlot = slot{field: ir.FieldInlinedAt, form: asAny, optional: true}
	declSlot   = slot{field: ir.FieldDeclaration, form: asAny, optional: true}

	recordSlots = []slot{{field: ir.FieldVar, form: asRequired}, {field: ir.FieldValue, form: asAny},
		{field: ir.FieldExpr, form: asRequired}}
	moduleSlots = []slot{
		nameSlot, fileSlot, lineSlot, scopeSlot, {field: ir.FieldConfigMacros, form: asText},
		{field: ir.FieldIncludePath, form: asText},
		{field: ir.FieldAPINotes, form: asText}, {field: ir.FieldIsDecl, form: asNumber},
	}
)

// layouts has a slot for each operand that any set has. Notes list operands in this order, so a new slot goes last.
var layouts = [...]layout{
	spvbin.DebugCompilationUnit: {kind: ir.DICompileUnit, slots: []slot{
		{field: fieldVersion, form: asNumber}, {field: fieldDWARFVersion, form: asNumber}, fileSlot,
		{field: ir.FieldLanguage, form: asNumber},
		{field: ir.FieldProducer, form: asText, only: shader200, optional: true},
	}},
	spvbin.DebugTypeBasic: {kind: ir.DIBasicType, slots: []slot{
		nameSlot, sizeSlot, {field: ir.FieldEncoding, form: asNumber},
		{field: ir.FieldFlags, form: asNumber, only: nonSemantic},
	}},
	spvbin.DebugTypePointer: {kind: ir.DIDerivedType,
		slots: []slot{baseSlot, {field: ir.FieldDWARFAddressSpace, form: asNumber}, flagsSlot}},
	spvbin.DebugTypeQualifier: {kind: ir.DIDerivedType, slots: []slot{baseSlot, tagSlot}},
	spvbin.DebugTypeArray:     {kind: ir.DICompositeType, slots: []slot{baseSlot}, list: asAny},
	spvbin.DebugTypeVector: {kind: ir.DICompositeType,
		slots: []slot{baseSlot, {field: ir.FieldCount, form: asNumber}}},
	spvbin.DebugTypeMatrix: {kind: ir.DICompositeType,
		slots: []slot{baseSlot, {field: ir.FieldCount, form: asNumber}}, list: asAny},
	spvbin.DebugTypedef: {kind: ir.DIDerivedType,
		slots: []slot{nameSlot, baseSlot, fileSlot, lineSlot, columnSlot, scopeSlot}},
	spvbin.DebugTypeFunction: {kind: ir.DISubroutineType, slots: []slot{flagsSlot}, list: asType},
	spvbin.DebugTypeEnum: {kind: ir.DICompositeType, list: asAny, slots: []slot{
		nameSlot, baseSlot, fileSlot, lineSlot, columnSlot, scopeSlot, sizeSlot, flagsSlot,
	}},
	spvbin.DebugTypeComposite: {kind: ir.DICompositeType, list: asRequired, slots: []slot{
		nameSlot, tagSlot, fileSlot, lineSlot, columnSlot, scopeSlot, {field: ir.FieldIdentifier, form: asText},
		sizeSlot, flagsSlot,
	}},
	spvbin.DebugTypeMember: {kind: ir.DIDerivedType, slots: []slot{
		nameSlot, baseSlot, fileSlot, lineSlot, columnSlot, ownerSlot, offsetSlot, sizeSlot, flagsSlot,
		{field: ir.FieldExtraData, form: asAny, optional: true},
	}},
	spvbin.DebugTypeInheritance: {kind: ir.DIDerivedType, slots: []slot{
		ownerSlot, {field: ir.FieldBaseType, form: asRequired}, offsetSlot, sizeSlot, flagsSlot,
	}},
	spvbin.DebugTypePtrToMember: {kind: ir.DIDerivedType,
		slots: []slot{baseSlot, {field: ir.FieldExtraData, form: asType}}},
	spvbin.DebugTypeTemplate: {slots: []slot{{field: fieldTarget, form: asRequired}}, list: asRequired},
	spvbin.DebugTypeTemplateParameter: {kind: ir.DITemplateValueParameter, slots: []slot{
		nameSlot, typeSlot, {field: ir.FieldValue, form: asAny}, fileSlot, lineSlot, columnSlot,
	}},
	spvbin.DebugTypeTemplateTemplateParameter: {kind: ir.DITemplateValueParameter, slots: []slot{
		nameSlot, {field: ir.FieldValue, form: asText}, fileSlot, lineSlot, columnSlot,
	}},
	spvbin.DebugTypeTemplateParameterPack: {kind: ir.DITemplateValueParameter, list: asRequired, slots: []slot{
		nameSlot, fileSlot, lineSlot, columnSlot,
	}},
	spvbin.DebugGlobalVariable: {kind: ir.DIGlobalVariable, slots: []slot{
		nameSlot, typeSlot, fileSlot, lineSlot, columnSlot, scopeSlot, linkSlot, {field: ir.FieldVar, form: asAny},
		flagsSlot, declSlot,
	}},
	spvbin.DebugFunctionDeclaration: {kind: ir.DISubprogram, slots: []slot{
		nameSlot, {field: ir.FieldType, form: asRequired}, fileSlot, lineSlot, columnSlot, scopeSlot, linkSlot,
		flagsSlot,
	}},
	spvbin.DebugFunction: {kind: ir.DISubprogram, slots: []slot{
		nameSlot, {field: ir.FieldType, form: asRequired}, fileSlot, lineSlot, columnSlot, scopeSlot, linkSlot,
		flagsSlot,
		{field: ir.FieldScopeLine, form: asNumber}, {field: fieldDefinition, form: asAny, only: openCL}, declSlot,
		{field: ir.FieldTargetFuncName, form: asText, only: shader200, optional: true},
	}},
	spvbin.DebugLexicalBlock: {kind: ir.DILexicalBlock, slots: []slot{
		fileSlot, lineSlot, columnSlot, scopeSlot, {field: ir.FieldName, form: asText, optional: true},
		{field: ir.FieldExportSymbols, form: asAny, only: shader200, optional: true},
	}},
	spvbin.DebugLexicalBlockDiscriminator: {kind: ir.DILexicalBlockFile, slots: []slot{
		fileSlot, {field: ir.FieldDiscriminator, form: asNumber}, scopeSlot,
	}},
	spvbin.DebugScope: {slots: []slot{scopeSlot, inlineSlot}},
	spvbin.DebugInlinedAt: {kind: ir.DILocation, slots: []slot{
		lineSlot, {field: ir.FieldColumn, form: asNumber, only: shader200}, scopeSlot, inlineSlot,
	}},
	spvbin.DebugLocalVariable: {kind: ir.DILocalVariable, slots: []slot{
		nameSlot, typeSlot, fileSlot, lineSlot, columnSlot, scopeSlot, flagsSlot,
		{field: ir.FieldArg, form: asNumber, optional: true},
	}},
	spvbin.DebugDeclare:    {slots: recordSlots, list: asAny},
	spvbin.DebugValue:      {slots: recordSlots, list: asAny},
	spvbin.DebugOperation:  {list: asNumber},
	spvbin.DebugExpression: {list: asRequired},
	spvbin.DebugImportedEntity: {kind: ir.DIImportedEntity, slots: []slot{
		nameSlot, tagSlot, fileSlot, {field: ir.FieldEntity, form: asAny}, lineSlot, columnSlot, scopeSlot,
	}},
	spvbin.DebugSource: {slots: []slot{
		{field: ir.FieldFilename, form: asText},
		{field: ir.FieldChecksumKind, form: asNumber, only: shader200, optional: true},
		{field: ir.FieldChecksum, form: asText, only: shader200, optional: true},
		{field: ir.FieldSource, form: asText, optional: true},
	}},
	spvbin.DebugModuleINTEL: {kind: ir.DIModule, slots: moduleSlots},
	spvbin.DebugFunctionDefinition: {slots: []slot{{field: fieldTarget, form: asRequired},
		{field: fieldDefinition, form: asAny}}},
	spvbin.DebugSourceContinued: {slots: []slot{{field: ir.FieldSource, form: asText}}},
	spvbin.DebugLine: {slots: []slot{
		fileSlot, lineSlot, {field: fieldLineEnd, form: asNumber}, columnSlot, {field: fieldColumnEnd, form: asNumber},
	}},
	spvbin.DebugBuildIdentifier: {slots: []slot{{field: ir.FieldDWOID, form: asText}, flagsSlot}},
	spvbin.DebugStoragePath:     {slots: []slot{{field: ir.FieldSplitDebugFilename, form: asText}}},
	spvbin.DebugEntryPoint: {slots: []slot{
		{field: fieldTarget, form: asRequired}, {field: ir.FieldUnit, form: asRequired},
		{field: ir.FieldProducer, form: asText}, {field: ir.FieldFlags, form: asText},
	}},
	spvbin.DebugModule: {kind: ir.DIModule, slots: moduleSlots},
	spvbin.DebugTypeSubrange: {kind: ir.DISubrange, slots: []slot{
		{field: ir.FieldLowerBound, form: asAny}, {field: ir.FieldUpperBound, form: asAny},
		{field: ir.FieldCount, form: asAny},
		{field: ir.FieldStride, form: asAny, optional: true},
	}},
	spvbin.DebugTypeArrayDynamic: {kind: ir.DICompositeType, list: asAny, slots: []slot{
		baseSlot, {field: ir.FieldDataLocation, form: asAny}, {field: ir.FieldAssociated, form: asAny},
		{field: ir.FieldAllocated, form: asAny}, {field: ir.FieldRank, form: asAny},
	}},
	spvbin.DebugTypeString: {kind: ir.DIStringType, list: asAny, slots: []slot{
		nameSlot, baseSlot, {field: ir.FieldStringLocationExpression, form: asAny}, sizeSlot,
		{field: ir.FieldStringLength, form: asAny},
	}},
}
