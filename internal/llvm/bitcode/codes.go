package bitcode

// The numbers of the bitcode format, as LLVM's BitCodeFormat document and
// llvm-bcanalyzer give them. Forms that no release since 5 writes are left out.

const (
	magic        = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"

	// moduleVersion has relative operands, and the names of globals in a string table.
	moduleVersion = 2
)

// The abbreviation ids that every block has.
const (
	endBlock = iota
	enterBlock
	defineAbbrev
	unabbreviated
	firstAbbrev
)

type blockID uint64

const (
	blockInfo       blockID = 0
	blockModule     blockID = 8
	blockAttrLists  blockID = 9
	blockAttrGroups blockID = 10
	blockConstants  blockID = 11
	blockFunction   blockID = 12
	blockIdentity   blockID = 13
	blockNames      blockID = 14
	blockMetadata   blockID = 15
	blockAttached   blockID = 16
	blockTypes      blockID = 17
	blockUseLists   blockID = 18
	blockSummary    blockID = 20
	blockBundleTags blockID = 21
	blockKinds      blockID = 22
	blockStrings    blockID = 23
	blockLTOSummary blockID = 24
	blockScopes     blockID = 26
	numBlockIDs     blockID = 27
)

// code says what a record is, within its block.
type code uint64

// The records of the small blocks.
const (
	infoSetBlock     code = 1
	identityProducer code = 1
	identityEpoch    code = 2
	attrList         code = 2
	attrGroup        code = 3
	nameOfValue      code = 1
	nameOfBlock      code = 2
	soleRecord       code = 1 // of the string table, the bundle tags and the sync scopes
)

const (
	moduleFormat      code = 1
	moduleTriple      code = 2
	moduleLayout      code = 3
	moduleAsm         code = 4
	moduleSection     code = 5
	moduleVar         code = 7
	moduleFunc        code = 8
	moduleGC          code = 11
	moduleComdat      code = 12
	moduleNamesOffset code = 13
	moduleAlias       code = 14
	moduleSource      code = 16
	moduleHash        code = 17
	moduleIFunc       code = 18
	moduleAsmProperty code = 19
	moduleGUIDs       code = 20
)

const (
	typeCount        code = 1
	typeOpaque       code = 6
	typeInt          code = 7
	typeTypedPointer code = 8
	typeArray        code = 11
	typeVector       code = 12
	typeLiteral      code = 18
	typeName         code = 19
	typeStruct       code = 20
	typeFunc         code = 21
	typePointer      code = 25
	typeTarget       code = 26
	typeByte         code = 27
)

// How an attribute is held in its group.
const (
	attrFlag      = 0
	attrInt       = 1
	attrKey       = 3
	attrKeyValue  = 4
	attrNoType    = 5
	attrType      = 6
	attrRange     = 7
	attrRangeList = 8

	// functionSlot is the place of a function's own attributes; 0 is the result, and parameters follow.
	functionSlot = 1<<32 - 1
)

const (
	constType          code = 1
	constNull          code = 2
	constUndef         code = 3
	constInt           code = 4
	constWideInt       code = 5
	constFloat         code = 6
	constAggregate     code = 7
	constString        code = 8
	constCString       code = 9
	constBinary        code = 10
	constCast          code = 11
	constPlainGEP      code = 12
	constSelect        code = 13
	constExtract       code = 14
	constInsert        code = 15
	constShuffle       code = 16
	constCompare       code = 17
	constResizeShuffle code = 19
	constInBoundsGEP   code = 20
	constBlockAddress  code = 21
	constData          code = 22
	constAsmBefore13   code = 23
	constIndexRangeGEP code = 24
	constUnary         code = 25
	constPoison        code = 26
	constDSOLocal      code = 27
	constAsmBefore14   code = 28
	constNoCFI         code = 29
	constAsm           code = 30
	constRangeGEP      code = 31
	constGEP           code = 32
	constPtrAuth       code = 33
	constPtrAuthSymbol code = 34
	constByte          code = 35
	constWideByte      code = 36
)

const (
	mdValue        code = 2
	mdTuple        code = 3
	mdName         code = 4
	mdDistinct     code = 5
	mdKind         code = 6
	mdNamed        code = 10
	mdAttachment   code = 11
	mdExpression   code = 29
	mdStrings      code = 35
	mdGlobalAttach code = 36
	mdIndexOffset  code = 38
	mdIndex        code = 39
	mdArgList      code = 46

	// expressionVersion is that of every DIExpression since LLVM 5.
	expressionVersion = 3
)

const (
	funcBlocks        code = 1
	instBinary        code = 2
	instCast          code = 3
	instExtract       code = 6
	instInsert        code = 7
	instShuffle       code = 8
	instRet           code = 10
	instBr            code = 11
	instSwitch        code = 12
	instInvoke        code = 13
	instUnreachable   code = 15
	instPhi           code = 16
	instAlloca        code = 19
	instLoad          code = 20
	instVAArg         code = 23
	instExtractValue  code = 26
	instInsertValue   code = 27
	instCompare       code = 28
	instSelect        code = 29
	instIndirectBr    code = 31
	funcSameLoc       code = 33
	instCall          code = 34
	funcLoc           code = 35
	instFence         code = 36
	instRMWBefore13   code = 38
	instResume        code = 39
	instAtomicLoad    code = 41
	instGEP           code = 43
	instStore         code = 44
	instAtomicStore   code = 45
	instCmpXchg       code = 46
	instLandingPad    code = 47
	instCleanupRet    code = 48
	instCatchRet      code = 49
	instCatchPad      code = 50
	instCleanupPad    code = 51
	instCatchSwitch   code = 52
	funcBundle        code = 55
	instUnary         code = 56
	instCallBr        code = 57
	instFreeze        code = 58
	instRMW           code = 59
	funcAddressUsers  code = 60
	debugValue        code = 61
	debugDeclare      code = 62
	debugAssign       code = 63
	debugSimpleValue  code = 64
	debugLabel        code = 65
	debugDeclareValue code = 66
)

// Bits of operands that pack several things.
const (
	varConstant = 1 << 0
	varHasType  = 1 << 1

	callTail     = 1 << 0
	callMustTail = 1 << 14
	callHasType  = 1 << 15
	callNoTail   = 1 << 16
	callHasFlags = 1 << 17
	callConvMask = 1<<10 - 1 // from bit 1 of a call or callbr, and bit 0 of an invoke

	invokeHasType = 1 << 13

	allocaInAlloca   = 1 << 5
	allocaHasType    = 1 << 6
	allocaSwiftError = 1 << 7

	rmwElementwise = 1 << 5

	// bundleMetadata comes before a bundle operand that is metadata.
	bundleMetadata = 1 << 31
)
