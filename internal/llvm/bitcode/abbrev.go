package bitcode

// encoding says how an abbreviation holds one operand. All but literal are numbered as in the file.
type encoding uint8

const (
	literal encoding = iota
	fixed
	vbr
	array
	char6
	blob
)

// abbrevOp is one operand of an abbreviation. Its value is the literal, or the width in bits.
type abbrevOp struct {
	encoding encoding
	value    uint64
}

// abbrev is the layout of a record, its code first. An array is followed by its element, which is last.
type abbrev []abbrevOp

const char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// ownAbbrevs lists what the writer uses in each block, the commonest first. A
// record takes the first that fits it. A block has room for twelve.
var ownAbbrevs = [numBlockIDs][]abbrev{
	blockFunction: {
		{{literal, uint64(instLoad)}, {vbr, 6}, {vbr, 6}, {fixed, 4}, {literal, 0}},
		{{literal, uint64(instStore)}, {vbr, 6}, {vbr, 6}, {fixed, 4}, {literal, 0}},
		{{literal, uint64(instGEP)}, {fixed, 3}, {vbr, 6}, {array, 0}, {vbr, 6}},
		{{literal, uint64(instCall)}, {vbr, 6}, {fixed, 18}, {array, 0}, {vbr, 6}},
		{{literal, uint64(instBinary)}, {vbr, 6}, {vbr, 6}, {fixed, 4}},
		{{literal, uint64(instCast)}, {vbr, 6}, {vbr, 6}, {fixed, 4}},
		{{literal, uint64(instBinary)}, {vbr, 6}, {vbr, 6}, {fixed, 4}, {vbr, 4}},
		{{literal, uint64(instCompare)}, {vbr, 6}, {vbr, 6}, {fixed, 6}},
		{{literal, uint64(instExtract)}, {vbr, 6}, {vbr, 6}},
		{{literal, uint64(instInsert)}, {vbr, 6}, {vbr, 6}, {vbr, 6}},
		{{literal, uint64(instBr)}, {vbr, 6}},
		{{literal, uint64(funcLoc)}, {vbr, 8}, {vbr, 6}, {vbr, 8}, {vbr, 6}, {literal, 0}},
	},
	blockConstants: {
		{{literal, uint64(constType)}, {vbr, 6}},
		{{literal, uint64(constInt)}, {vbr, 8}},
		{{literal, uint64(constNull)}},
		{{literal, uint64(constFloat)}, {fixed, 32}},
		{{literal, uint64(constString)}, {array, 0}, {fixed, 8}},
		{{literal, uint64(constData)}, {array, 0}, {vbr, 8}},
	},
	blockNames: {
		{{literal, uint64(nameOfValue)}, {vbr, 8}, {array, 0}, {char6, 6}},
		{{literal, uint64(nameOfBlock)}, {vbr, 8}, {array, 0}, {char6, 6}},
		{{literal, uint64(nameOfValue)}, {vbr, 8}, {array, 0}, {fixed, 8}},
		{{literal, uint64(nameOfBlock)}, {vbr, 8}, {array, 0}, {fixed, 8}},
	},
	blockTypes:    {{{literal, uint64(typeName)}, {array, 0}, {fixed, 8}}},
	blockMetadata: {{{literal, uint64(mdName)}, {array, 0}, {fixed, 8}}},
	blockKinds:    {{{literal, uint64(mdKind)}, {vbr, 6}, {array, 0}, {fixed, 8}}},
}
