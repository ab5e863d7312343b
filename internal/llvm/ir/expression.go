package ir

// ExpressionOperands returns how many numbers follow an operation in a DIExpression.
func ExpressionOperands(op uint64) int {
	const constu, consts, plusUconst, breg0, breg31, regx, bregx, derefSize = 0x10, 0x11, 0x23, 0x70, 0x8f, 0x90, 0x92, 0x94
	const fragment, convert, tagOffset, entryValue, arg, extractSigned, extractUnsigned = 0x1000, 0x1001, 0x1002, 0x1003, 0x1005, 0x1006, 0x1007
	switch op {
	case bregx, fragment, convert, extractSigned, extractUnsigned:
		return 2
	case constu, consts, plusUconst, regx, derefSize, tagOffset, entryValue, arg:
		return 1
	}
	if op >= breg0 && op <= breg31 {
		return 1
	}
	return 0
}
