package builtin

import (
	"math"
	"slices"
	"sync"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// row is one overload family of an OpenCL C builtin, and the instruction that it is.
// Forward takes the first row of a name that fits the declaration, and reverse
// the first row of an instruction that fits the operands.
type row struct {
	name     string
	sig      string // see signature.go
	on       class  // what T may be
	op       spvop.Op
	operands []operand // in SPIR-V's order; nil means the arguments as they are
	traits   trait

	// A builtin that is more than its operands has code. Each returns nil if the row does not fit after all.
	lower func(*lowering) *ir.Value
	raise func(*raising) *ir.Value
}

// class is a set of types. One with no shape or no width bits has all shapes or widths.
type class uint16

const (
	signed class = 1 << iota
	unsigned
	floats
	bits8
	bits16
	bits32
	bits64
	lanes1
	lanes2
	lanes3
	lanes4
	lanes8
	lanes16

	integers  = signed | unsigned
	numbers   = integers | floats
	anyWidth  = bits8 | bits16 | bits32 | bits64
	vectors   = lanes2 | lanes3 | lanes4 | lanes8 | lanes16
	anyLanes  = lanes1 | vectors
	geometric = floats | lanes1 | lanes2 | lanes3 | lanes4
)

// laneCounts are the lengths of OpenCL C's vectors, in the order of their classes.
var laneCounts = [...]int{1, 2, 3, 4, 8, 16}

func lanesClass(n int) class { return lanes1 << slices.Index(laneCounts[:], n) }

// has reports whether the class has t, whose sign is one of signs if it is an integer.
func (c class) has(t *ir.Type, signs class) bool {
	if t == nil || !isNumeric(t) {
		return false
	}
	width := bits8 << slices.Index([]int{8, 16, 32, 64}, t.Scalar().Bits)
	hasKind := t.Scalar().IsFloat() && c&floats != 0 || t.Scalar().IsInteger() && c&signs != 0
	return hasKind && (c&anyWidth == 0 || c&width != 0) && (c&anyLanes == 0 || c&lanesClass(t.Lanes()) != 0)
}

type trait uint8

const (
	alias           trait = 1 << iota // reverse never picks the row
	legacy                            // reverse picks it only for OpenCL C 1.2
	unmangled                         // the symbol is the name
	plainCall                         // reverse gives it C's calling convention, as drivers get it from llvm-spirv
	spelledUnsigned                   // reverse calls the unsigned overload, where the sign means nothing
)

// operand says where one operand of the instruction comes from.
type operand struct {
	source source
	arg    int    // the argument; for semantics, the memory_order or none
	flags  int    // for semantics: the cl_mem_fence_flags, or none to take the memory from the first argument
	value  uint32 // of a literal; for semantics, the order when no argument gives it
}

type source uint8

const (
	fromArgument   source = iota
	fromLiteral           // reverse needs the same value
	fromFixedScope        // reverse needs that scope or a narrower one
	fromSemantics
)

// none is the index of an argument that the builtin does not have.
const none = -1

func arg(i int) operand { return operand{arg: i} }

func literal[T ~uint32 | ~int](value T) operand {
	return operand{source: fromLiteral, value: uint32(value)}
}

// arguments returns the operands that are the first n arguments.
func arguments(n int) []operand {
	list := make([]operand, n)
	for i := range list {
		list[i] = arg(i)
	}
	return list
}

// families are the parts of the table. Each is built when a module first needs
// it, which for most is never.
var families [numFamilies]struct {
	once sync.Once
	rows []row
}

type family uint8

const (
	mathFamily family = iota
	barrierFamily
	vectorFamily
	imageFamily
	atomicFamily
	runtimeFamily
	groupFamily
	intelFamily
	numFamilies
)

func (f family) rows() []row {
	part := &families[f]
	part.once.Do(func() {
		part.rows = [...]func() []row{
			mathFamily: mathRows, barrierFamily: barrierRows, vectorFamily: vectorRows, imageFamily: imageRows,
			atomicFamily: atomicRows, runtimeFamily: runtimeRows, groupFamily: groupRows, intelFamily: intelRows,
		}[f]()
	})
	return part.rows
}

// opcodes gives the least and the greatest core opcode of some of a family's rows. With it, the search for an
// instruction builds only the families that may have it.
var opcodes = [...]struct {
	family      family
	first, last spvbin.Op
}{
	{mathFamily, spvbin.OpDot, spvbin.OpBitCount},
	{mathFamily, spvbin.OpSDot, spvbin.OpSUDotAccSat},
	{mathFamily, spvbin.OpExtInst, spvbin.OpExtInst},
	{barrierFamily, spvbin.OpControlBarrier, spvbin.OpMemoryBarrier},
	{vectorFamily, spvbin.OpExtInst, spvbin.OpExtInst},
	{imageFamily, spvbin.OpConstantSampler, spvbin.OpConstantSampler},
	{imageFamily, spvbin.OpSampledImage, spvbin.OpImageQuerySamples},
	{atomicFamily, spvbin.OpAtomicLoad, spvbin.OpAtomicXor},
	{atomicFamily, spvbin.OpAtomicFlagTestAndSet, spvbin.OpAtomicFlagClear},
	{atomicFamily, spvbin.OpAtomicFMinEXT, spvbin.OpAtomicFAddEXT},
	{runtimeFamily, spvbin.OpExtInst, spvbin.OpExtInst},
	{runtimeFamily, spvbin.OpGenericPtrMemSemantics, spvbin.OpGenericPtrMemSemantics},
	{runtimeFamily, spvbin.OpGenericCastToPtrExplicit, spvbin.OpGenericCastToPtrExplicit},
	{runtimeFamily, spvbin.OpGroupAsyncCopy, math.MaxUint16},
	{groupFamily, spvbin.OpGroupAll, math.MaxUint16},
	{intelFamily, spvbin.OpSubgroupShuffleINTEL, math.MaxUint16},
}

func (f family) mayHave(op spvbin.Op) bool {
	for _, span := range opcodes {
		if span.family == f && op >= span.first && op <= span.last {
			return true
		}
	}
	return false
}

// find returns the rows that match, from the first family that is worth a look and has any.
func find(isWorthLook func(family) bool, match func(*row) bool) []*row {
	var found []*row
	for f := family(0); f < numFamilies && found == nil; f++ {
		if !isWorthLook(f) {
			continue
		}
		rows := f.rows()
		for i := range rows {
			if match(&rows[i]) {
				found = append(found, &rows[i])
			}
		}
	}
	return found
}

func rowsNamed(name string) []*row {
	return find(func(family) bool { return true }, func(r *row) bool { return r.name == name })
}

func rowsOf(op spvop.Op) []*row {
	mayHave := func(f family) bool { return f.mayHave(op.Opcode) }
	return find(mayHave, func(r *row) bool { return r.op == op && r.traits&alias == 0 })
}
