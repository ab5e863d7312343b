package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// debugLayout is the record of one kind of debug node. Its first operand has
// the distinct bit and a few others; the fields follow, and new ones join at the end.
type debugLayout struct {
	code    code
	version uint64     // bits of the first operand that every release since 9 sets
	sizeRef uint64     // the bit that says that sizes and offsets are metadata, as from LLVM 21
	flag    []ir.Field // the field, if any, that bit 1 holds
	fields  []ir.Field

	// A field that joined in the middle is missing from records of up to shortLen operands.
	inserted ir.Field
	shortLen int
}

// Operands that are not exactly one field.
const (
	unusedOperand = ir.NumFields + iota
	ptrAuthOperand
	languageOperand
	localScopeOperand // a location's scope, which is never null and so counts from 0
)

const (
	// namedLanguage marks a compile unit's language as a DW_LNAME.
	namedLanguage = 1 << 63
	// noEnumKind is an absent enumKind.
	noEnumKind = 1<<32 - 1
	// wideEnumerator marks the form of an enumerator since LLVM 11.
	wideEnumerator = 1 << 2
	// signedFixed is DW_ATE_signed_fixed.
	signedFixed = 0x0d
)

var ptrAuthFields = [...]struct {
	field        ir.Field
	shift, width uint8
}{
	{ir.FieldPtrAuthKey, 0, 4}, {ir.FieldPtrAuthIsAddressDiscriminated, 4, 1},
	{ir.FieldPtrAuthExtraDiscriminator, 5, 16},
	{ir.FieldPtrAuthIsaPointer, 21, 1}, {ir.FieldPtrAuthAuthenticatesNullValues, 22, 1},
}

var boundFields = []ir.Field{ir.FieldCount, ir.FieldLowerBound, ir.FieldUpperBound, ir.FieldStride}

var debugLayouts = [ir.NumMDKinds]debugLayout{
	ir.DILocation: {code: 7, fields: []ir.Field{
		ir.FieldLine, ir.FieldColumn, localScopeOperand, ir.FieldInlinedAt, ir.FieldIsImplicitCode, ir.FieldAtomGroup,
		ir.FieldAtomRank,
	}},
	ir.GenericDINode:     {code: 12, fields: []ir.Field{ir.FieldTag, unusedOperand, ir.FieldHeader, ir.FieldOperands}},
	ir.DISubrange:        {code: 13, version: 2 << 1, fields: boundFields},
	ir.DIGenericSubrange: {code: 45, fields: boundFields},
	ir.DIEnumerator:      {code: 14, version: wideEnumerator, flag: []ir.Field{ir.FieldIsUnsigned}}, // the rest takes code
	ir.DISubrangeType: {code: 48, sizeRef: 2, fields: []ir.Field{
		ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldScope, ir.FieldSize, ir.FieldAlign, ir.FieldFlags,
		ir.FieldBaseType,
		ir.FieldLowerBound, ir.FieldUpperBound, ir.FieldStride, ir.FieldBias,
	}},
	ir.DIBasicType: {code: 15, sizeRef: 2, fields: []ir.Field{
		ir.FieldTag, ir.FieldName, ir.FieldSize, ir.FieldAlign, ir.FieldEncoding, ir.FieldFlags,
		ir.FieldNumExtraInhabitants, ir.FieldDataSize, ir.FieldFile, ir.FieldLine, ir.FieldScope,
	}},
	ir.DIFixedPointType: {code: 49, sizeRef: 2, fields: []ir.Field{
		ir.FieldTag, ir.FieldName, ir.FieldSize, ir.FieldAlign, ir.FieldEncoding, ir.FieldFlags,
		ir.FieldKind, ir.FieldFactor, ir.FieldNumerator, ir.FieldDenominator, ir.FieldFile, ir.FieldLine, ir.FieldScope,
	}},
	ir.DIStringType: {code: 41, sizeRef: 2, inserted: ir.FieldStringLocationExpression, shortLen: 8, fields: []ir.Field{
		ir.FieldTag, ir.FieldName, ir.FieldStringLength, ir.FieldStringLengthExpression,
		ir.FieldStringLocationExpression,
		ir.FieldSize, ir.FieldAlign, ir.FieldEncoding,
	}},
	ir.DIDerivedType: {code: 17, sizeRef: 2, fields: []ir.Field{
		ir.FieldTag, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldScope, ir.FieldBaseType, ir.FieldSize,
		ir.FieldAlign,
		ir.FieldOffset, ir.FieldFlags, ir.FieldExtraData, ir.FieldDWARFAddressSpace, ir.FieldAnnotations,
		ptrAuthOperand,
	}},
	ir.DICompositeType: {code: 18, version: 2, sizeRef: 4, fields: []ir.Field{
		ir.FieldTag, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldScope, ir.FieldBaseType, ir.FieldSize,
		ir.FieldAlign,
		ir.FieldOffset, ir.FieldFlags, ir.FieldElements, ir.FieldRuntimeLang, ir.FieldVTableHolder,
		ir.FieldTemplateParams,
		ir.FieldIdentifier, ir.FieldDiscriminator, ir.FieldDataLocation, ir.FieldAssociated, ir.FieldAllocated,
		ir.FieldRank,
		ir.FieldAnnotations, ir.FieldNumExtraInhabitants, ir.FieldSpecification, ir.FieldEnumKind, ir.FieldBitStride,
	}},
	ir.DISubroutineType: {code: 19, version: 2, fields: []ir.Field{ir.FieldFlags, ir.FieldTypes, ir.FieldCC}},
	ir.DIFile: {code: 16, fields: []ir.Field{
		ir.FieldFilename, ir.FieldDirectory, ir.FieldChecksumKind, ir.FieldChecksum, ir.FieldSource,
	}},
	ir.DICompileUnit: {code: 20, fields: []ir.Field{
		languageOperand, ir.FieldFile, ir.FieldProducer, ir.FieldIsOptimized, ir.FieldFlags, ir.FieldRuntimeVersion,
		ir.FieldSplitDebugFilename, ir.FieldEmissionKind, ir.FieldEnums, ir.FieldRetainedTypes, unusedOperand,
		ir.FieldGlobals,
		ir.FieldImports, ir.FieldDWOID, ir.FieldMacros, ir.FieldSplitDebugInlining, ir.FieldDebugInfoForProfiling,
		ir.FieldNameTableKind, ir.FieldRangesBaseAddress, ir.FieldSysRoot, ir.FieldSDK, ir.FieldSourceLanguageVersion,
		ir.FieldDialect,
	}},
	ir.DISubprogram: {code: 21, version: 2 | 4, fields: []ir.Field{
		ir.FieldScope, ir.FieldName, ir.FieldLinkageName, ir.FieldFile, ir.FieldLine, ir.FieldType, ir.FieldScopeLine,
		ir.FieldContainingType, ir.FieldSPFlags, ir.FieldVirtualIndex, ir.FieldFlags, ir.FieldUnit,
		ir.FieldTemplateParams,
		ir.FieldDeclaration, ir.FieldRetainedNodes, ir.FieldThisAdjustment, ir.FieldThrownTypes, ir.FieldAnnotations,
		ir.FieldTargetFuncName, ir.FieldKeyInstructions,
	}},
	ir.DILexicalBlock:     {code: 22, fields: []ir.Field{ir.FieldScope, ir.FieldFile, ir.FieldLine, ir.FieldColumn}},
	ir.DILexicalBlockFile: {code: 23, fields: []ir.Field{ir.FieldScope, ir.FieldFile, ir.FieldDiscriminator}},
	ir.DINamespace: {code: 24, flag: []ir.Field{ir.FieldExportSymbols},
		fields: []ir.Field{ir.FieldScope, ir.FieldName}},
	ir.DIModule: {code: 32, inserted: ir.FieldFile, shortLen: 7, fields: []ir.Field{
		ir.FieldFile, ir.FieldScope, ir.FieldName, ir.FieldConfigMacros, ir.FieldIncludePath, ir.FieldAPINotes,
		ir.FieldLine, ir.FieldIsDecl,
	}},
	ir.DICommonBlock: {code: 44, fields: []ir.Field{ir.FieldScope, ir.FieldDeclaration, ir.FieldName, ir.FieldFile,
		ir.FieldLine}},

	ir.DITemplateTypeParameter: {code: 25, fields: []ir.Field{ir.FieldName, ir.FieldType, ir.FieldDefaulted}},
	ir.DITemplateValueParameter: {code: 26, inserted: ir.FieldDefaulted, shortLen: 5, fields: []ir.Field{
		ir.FieldTag, ir.FieldName, ir.FieldType, ir.FieldDefaulted, ir.FieldValue,
	}},
	ir.DIGlobalVariable: {code: 27, version: 2 << 1, fields: []ir.Field{
		ir.FieldScope, ir.FieldName, ir.FieldLinkageName, ir.FieldFile, ir.FieldLine, ir.FieldType, ir.FieldIsLocal,
		ir.FieldIsDefinition, ir.FieldDeclaration, ir.FieldTemplateParams, ir.FieldAlign, ir.FieldAnnotations,
	}},
	ir.DIGlobalVariableExpression: {code: 37, fields: []ir.Field{ir.FieldVar, ir.FieldExpr}},
	ir.DILocalVariable: {code: 28, version: 2, fields: []ir.Field{
		ir.FieldScope, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldType, ir.FieldArg, ir.FieldFlags,
		ir.FieldAlign,
		ir.FieldAnnotations,
	}},
	ir.DILabel: {code: 40, flag: []ir.Field{ir.FieldIsArtificial}, fields: []ir.Field{
		ir.FieldScope, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldColumn, ir.FieldCoroSuspendIdx,
	}},
	ir.DIObjCProperty: {code: 30, fields: []ir.Field{
		ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldSetter, ir.FieldGetter, ir.FieldAttributes, ir.FieldType,
	}},
	ir.DIImportedEntity: {code: 31, fields: []ir.Field{
		ir.FieldTag, ir.FieldScope, ir.FieldEntity, ir.FieldLine, ir.FieldName, ir.FieldFile, ir.FieldElements,
	}},
	ir.DIMacro:     {code: 33, fields: []ir.Field{ir.FieldType, ir.FieldLine, ir.FieldName, ir.FieldValue}},
	ir.DIMacroFile: {code: 34, fields: []ir.Field{ir.FieldType, ir.FieldLine, ir.FieldFile, ir.FieldNodes}},
	ir.DIAssignID:  {code: 47},
}
