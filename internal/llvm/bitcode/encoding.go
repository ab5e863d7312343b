package bitcode

import "github.com/llspv/llspv/internal/llvm/ir"

// The tables here serve the reader and the writer alike.

var primitiveCodes = [...]code{
	ir.VoidKind: 2, ir.LabelKind: 5, ir.MetadataKind: 16, ir.TokenKind: 22, ir.X86MMXKind: 17, ir.X86AMXKind: 24,
	ir.HalfKind: 10, ir.BFloatKind: 23, ir.FloatKind: 3, ir.DoubleKind: 4,
	ir.X86FP80Kind: 13, ir.FP128Kind: 14, ir.PPCFP128Kind: 15,
}

var linkageCodes = [ir.NumLinkages]uint64{
	ir.External: 0, ir.Appending: 2, ir.Internal: 3, ir.ExternWeak: 7, ir.Common: 8, ir.Private: 9,
	ir.AvailableExternally: 12, ir.WeakAny: 16, ir.WeakODR: 17, ir.LinkOnce: 18, ir.LinkOnceODR: 19,
}

// binaryOps gives, for each opcode, the operator on integers and the one on floats.
var binaryOps = [...][2]ir.Op{
	{ir.Add, ir.FAdd}, {ir.Sub, ir.FSub}, {ir.Mul, ir.FMul}, {ir.UDiv}, {ir.SDiv, ir.FDiv}, {ir.URem},
	{ir.SRem, ir.FRem},
	{ir.Shl}, {ir.LShr}, {ir.AShr}, {ir.And}, {ir.Or}, {ir.Xor},
}

var castOps = [...]ir.Op{
	ir.Trunc, ir.ZExt, ir.SExt, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt,
	ir.PtrToInt, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast, ir.PtrToAddr,
}

// The flags operand of each instruction, from its lowest bit. FastMath is a
// bit of old releases, which stood for all of those flags.
var (
	floatCastBits = [...]ir.Flags{
		ir.NonNeg,
		ir.FastMath, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.AllowContract, ir.ApproxFunc,
		ir.Reassoc,
	}
	fastMathBits = floatCastBits[1:]
	wrapBits     = []ir.Flags{ir.NUW, ir.NSW}
	exactBits    = []ir.Flags{ir.Exact}

	flagBits = [ir.NumOps][]ir.Flags{
		ir.Add: wrapBits, ir.Sub: wrapBits, ir.Mul: wrapBits, ir.Shl: wrapBits, ir.Trunc: wrapBits,
		ir.UDiv: exactBits, ir.SDiv: exactBits, ir.LShr: exactBits, ir.AShr: exactBits,
		ir.Or: {ir.Disjoint}, ir.ZExt: {ir.NonNeg}, ir.ICmp: {ir.SameSign}, ir.UIToFP: floatCastBits[:],
		ir.GetElementPtr: {ir.InBounds, ir.NUSW, ir.NUW},
		ir.FNeg:          fastMathBits, ir.FAdd: fastMathBits, ir.FSub: fastMathBits, ir.FMul: fastMathBits,
		ir.FDiv: fastMathBits,
		ir.FRem: fastMathBits, ir.FCmp: fastMathBits, ir.FPTrunc: fastMathBits, ir.FPExt: fastMathBits,
		ir.SIToFP: fastMathBits,
		ir.Phi:    fastMathBits, ir.Select: fastMathBits, ir.Call: fastMathBits,
	}
)

// constantShape spells a record's operands: v for a value, and t for the type of the value that follows.
type constantShape struct {
	op       ir.Op
	operands string
}

// shapes describes the constant records that hold nothing else.
var shapes = [...]constantShape{
	constSelect:        {ir.Select, "vvv"},
	constExtract:       {ir.ExtractElement, "tvtv"},
	constInsert:        {ir.InsertElement, "vvtv"},
	constShuffle:       {ir.ShuffleVector, "vvv"},
	constResizeShuffle: {ir.ShuffleVector, "tvvv"},
	constDSOLocal:      {ir.DSOLocalEquivalent, "tv"},
	constNoCFI:         {ir.NoCFI, "tv"},
	constPtrAuth:       {ir.PtrAuth, "vvvv"},
	constPtrAuthSymbol: {ir.PtrAuth, "vvvvv"},
}

// debugRecord says which call a debug record stands for.
type debugRecord struct {
	code      code
	intrinsic ir.Intrinsic
	args      []uint8 // after the location, which of the call's arguments each operand is
}

var debugRecords = [...]debugRecord{
	{debugValue, ir.DbgValue, []uint8{1, 2, 0}},
	{debugDeclare, ir.DbgDeclare, []uint8{1, 2, 0}},
	{debugAssign, ir.DbgAssign, []uint8{1, 2, 0, 3, 5, 4}},
	{debugSimpleValue, ir.DbgValue, []uint8{1, 2, 0}},
	{debugLabel, ir.DbgLabel, []uint8{0}},
	{debugDeclareValue, ir.DbgDeclareValue, []uint8{1, 2, 0}},
}

// memoryVersionShift places the version of the memory attribute's encoding in its top byte.
const memoryVersionShift = 56

// wholeObject is what dead_on_return holds without an argument, from LLVM 23.
const wholeObject = 1<<64 - 1

// unrotate decodes a signed number, whose sign is its lowest bit.
func unrotate(n uint64) uint64 {
	switch {
	case n&1 == 0:
		return n >> 1
	case n == 1:
		return 1 << 63
	}
	return -(n >> 1)
}

func rotate(n uint64) uint64 {
	if int64(n) >= 0 {
		return n << 1
	}
	return -n<<1 | 1
}
