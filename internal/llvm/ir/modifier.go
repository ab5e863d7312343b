package ir

import (
	"math/bits"
	"strconv"
)

// Flags are the one-word modifiers of an instruction or constant expression.
type Flags uint32

// The flags.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	InBounds // implies NUSW, which is then not set
	NUSW
	Volatile
	Weak
	InAlloca
	SwiftError
	Cleanup   // of a landingpad
	HasUnwind // of a catchswitch that does not unwind to the caller
	Tail
	MustTail
	NoTail
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	Elementwise // of an atomicrmw on a vector: each lane is atomic by itself
	ConstExpr   // the value is a constant expression, not an instruction

	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc
)

// Has reports whether any of the wanted flags is set.
func (f Flags) Has(wanted Flags) bool { return f&wanted != 0 }

// Align is an alignment, held as 1 + log2 as bitcode does. Zero means not given.
type Align uint8

// AlignOf returns the largest alignment that divides bytes, or none for 0.
func AlignOf(bytes uint64) Align {
	if bytes == 0 {
		return 0
	}
	return Align(bits.TrailingZeros64(bytes) + 1)
}

// Bytes returns the alignment in bytes, or 0 if not given.
func (a Align) Bytes() uint64 {
	if a == 0 {
		return 0
	}
	return 1 << (a - 1)
}

// Pred is a comparison's predicate, numbered as in bitcode.
type Pred uint8

// The fcmp predicates.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

// The icmp predicates.
const (
	EQ Pred = iota + 32
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (p Pred) String() string { return enumName(predNames[:], p) }

// IsSigned reports whether p orders integers by their signed value.
func (p Pred) IsSigned() bool { return p >= SGT }

// Ordering is an atomic ordering, numbered as in bitcode.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	OrderUnordered
	OrderMonotonic
	OrderAcquire
	OrderRelease
	OrderAcqRel
	OrderSeqCst
)

var orderingNames = [...]string{"notatomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return enumName(orderingNames[:], o) }

// RMWOp is the operation of an atomicrmw, numbered as in bitcode.
type RMWOp uint8

// The operations.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
	RMWFMaximumNum
	RMWFMinimumNum
	NumRMWOps
)

var rmwNames = [NumRMWOps]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum",
}

func (op RMWOp) String() string { return enumName(rmwNames[:], op) }

// IsFloat reports whether op works on floating-point numbers.
func (op RMWOp) IsFloat() bool {
	return op >= RMWFAdd && op <= RMWFMin || op >= RMWFMaximum && op < NumRMWOps
}

// CallConv is a calling convention, by LLVM's number.
type CallConv uint16

// The conventions that mean something to the translator.
const (
	CCall        CallConv = 0
	FastCall     CallConv = 8
	PTXKernel    CallConv = 71
	SPIRFunc     CallConv = 75
	SPIRKernel   CallConv = 76
	AMDGPUKernel CallConv = 91
)

// IsKernel reports whether c is the convention of a kernel on any device.
func (c CallConv) IsKernel() bool { return c == SPIRKernel || c == AMDGPUKernel || c == PTXKernel }

func enumName[E ~uint8](names []string, e E) string {
	if int(e) < len(names) && names[e] != "" {
		return names[e]
	}
	return "#" + strconv.Itoa(int(e))
}
