package ir

// Field names a field of a debug node. What it holds depends on the node's kind; see [MDKind.Schema].
type Field uint8

// The fields.
const (
	FieldAlign Field = iota
	FieldAllocated
	FieldAnnotations
	FieldAPINotes
	FieldArg
	FieldAssociated
	FieldAtomGroup
	FieldAtomRank
	FieldAttributes
	FieldBaseType
	FieldBias
	FieldBitStride
	FieldCC
	FieldChecksum
	FieldChecksumKind
	FieldColumn
	FieldConfigMacros
	FieldContainingType
	FieldCoroSuspendIdx
	FieldCount
	FieldDataLocation
	FieldDataSize
	FieldDebugInfoForProfiling
	FieldDeclaration
	FieldDefaulted
	FieldDenominator
	FieldDialect
	FieldDirectory
	FieldDiscriminator
	FieldDWARFAddressSpace
	FieldDWOID
	FieldElements
	FieldEmissionKind
	FieldEncoding
	FieldEntity
	FieldEnumKind
	FieldEnums
	FieldExportSymbols
	FieldExpr
	FieldExtraData
	FieldFactor
	FieldFile
	FieldFilename
	FieldFlags
	FieldGetter
	FieldGlobals
	FieldHeader
	FieldIdentifier
	FieldImports
	FieldIncludePath
	FieldInlinedAt
	FieldIsArtificial
	FieldIsDecl
	FieldIsDefinition
	FieldIsImplicitCode
	FieldIsLocal
	FieldIsOptimized
	FieldIsUnsigned
	FieldKeyInstructions
	FieldKind
	FieldLanguage
	FieldLine
	FieldLinkageName
	FieldLowerBound
	FieldMacros
	FieldName
	FieldNameTableKind
	FieldNodes
	FieldNumExtraInhabitants
	FieldNumerator
	FieldOffset
	FieldOperands
	FieldProducer
	FieldPtrAuthAuthenticatesNullValues
	FieldPtrAuthExtraDiscriminator
	FieldPtrAuthIsAddressDiscriminated
	FieldPtrAuthIsaPointer
	FieldPtrAuthKey
	FieldRangesBaseAddress
	FieldRank
	FieldRetainedNodes
	FieldRetainedTypes
	FieldRuntimeLang
	FieldRuntimeVersion
	FieldScope
	FieldScopeLine
	FieldSDK
	FieldSetter
	FieldSize
	FieldSource
	FieldSourceLanguageName
	FieldSourceLanguageVersion
	FieldSpecification
	FieldSPFlags
	FieldSplitDebugFilename
	FieldSplitDebugInlining
	FieldStride
	FieldStringLength
	FieldStringLengthExpression
	FieldStringLocationExpression
	FieldSysRoot
	FieldTag
	FieldTargetFuncName
	FieldTemplateParams
	FieldThisAdjustment
	FieldThrownTypes
	FieldType
	FieldTypes
	FieldUnit
	FieldUpperBound
	FieldValue
	FieldVar
	FieldVirtualIndex
	FieldVTableHolder
	NumFields
)

var fieldNames = [NumFields]string{
	FieldAlign: "align", FieldAllocated: "allocated", FieldAnnotations: "annotations", FieldAPINotes: "apinotes",
	FieldArg: "arg", FieldAssociated: "associated", FieldAtomGroup: "atomGroup", FieldAtomRank: "atomRank",
	FieldAttributes: "attributes", FieldBaseType: "baseType", FieldBias: "bias", FieldBitStride: "bitStride",
	FieldCC:       "cc",
	FieldChecksum: "checksum", FieldChecksumKind: "checksumkind", FieldColumn: "column",
	FieldConfigMacros:   "configMacros",
	FieldContainingType: "containingType", FieldCoroSuspendIdx: "coroSuspendIdx", FieldCount: "count",
	FieldDataLocation: "dataLocation", FieldDataSize: "dataSize", FieldDebugInfoForProfiling: "debugInfoForProfiling",
	FieldDeclaration: "declaration", FieldDefaulted: "defaulted", FieldDenominator: "denominator",
	FieldDialect:   "dialect",
	FieldDirectory: "directory", FieldDiscriminator: "discriminator", FieldDWARFAddressSpace: "dwarfAddressSpace",
	FieldDWOID: "dwoId", FieldElements: "elements", FieldEmissionKind: "emissionKind", FieldEncoding: "encoding",
	FieldEntity: "entity", FieldEnumKind: "enumKind", FieldEnums: "enums", FieldExportSymbols: "exportSymbols",
	FieldExpr: "expr", FieldExtraData: "extraData", FieldFactor: "factor", FieldFile: "file", FieldFilename: "filename",
	FieldFlags: "flags", FieldGetter: "getter", FieldGlobals: "globals", FieldHeader: "header",
	FieldIdentifier: "identifier",
	FieldImports:    "imports", FieldIncludePath: "includePath", FieldInlinedAt: "inlinedAt",
	FieldIsArtificial: "isArtificial",
	FieldIsDecl:       "isDecl", FieldIsDefinition: "isDefinition", FieldIsImplicitCode: "isImplicitCode",
	FieldIsLocal:     "isLocal",
	FieldIsOptimized: "isOptimized", FieldIsUnsigned: "isUnsigned", FieldKeyInstructions: "keyInstructions",
	FieldKind:     "kind",
	FieldLanguage: "language", FieldLine: "line", FieldLinkageName: "linkageName", FieldLowerBound: "lowerBound",
	FieldMacros: "macros", FieldName: "name", FieldNameTableKind: "nameTableKind", FieldNodes: "nodes",
	FieldNumExtraInhabitants: "num_extra_inhabitants", FieldNumerator: "numerator", FieldOffset: "offset",
	FieldOperands: "operands", FieldProducer: "producer",
	FieldPtrAuthAuthenticatesNullValues: "ptrAuthAuthenticatesNullValues",
	FieldPtrAuthExtraDiscriminator:      "ptrAuthExtraDiscriminator",
	FieldPtrAuthIsAddressDiscriminated:  "ptrAuthIsAddressDiscriminated", FieldPtrAuthIsaPointer: "ptrAuthIsaPointer",
	FieldPtrAuthKey: "ptrAuthKey", FieldRangesBaseAddress: "rangesBaseAddress", FieldRank: "rank",
	FieldRetainedNodes: "retainedNodes", FieldRetainedTypes: "retainedTypes", FieldRuntimeLang: "runtimeLang",
	FieldRuntimeVersion: "runtimeVersion", FieldScope: "scope", FieldScopeLine: "scopeLine", FieldSDK: "sdk",
	FieldSetter: "setter", FieldSize: "size", FieldSource: "source", FieldSourceLanguageName: "sourceLanguageName",
	FieldSourceLanguageVersion: "sourceLanguageVersion", FieldSpecification: "specification", FieldSPFlags: "spFlags",
	FieldSplitDebugFilename: "splitDebugFilename", FieldSplitDebugInlining: "splitDebugInlining", FieldStride: "stride",
	FieldStringLength: "stringLength", FieldStringLengthExpression: "stringLengthExpression",
	FieldStringLocationExpression: "stringLocationExpression", FieldSysRoot: "sysroot", FieldTag: "tag",
	FieldTargetFuncName: "targetFuncName", FieldTemplateParams: "templateParams", FieldThisAdjustment: "thisAdjustment",
	FieldThrownTypes: "thrownTypes", FieldType: "type", FieldTypes: "types", FieldUnit: "unit",
	FieldUpperBound: "upperBound",
	FieldValue:      "value", FieldVar: "var", FieldVirtualIndex: "virtualIndex", FieldVTableHolder: "vtableHolder",
}

// String returns the field's label in text.
func (f Field) String() string { return fieldNames[f] }
