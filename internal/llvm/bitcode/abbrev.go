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
