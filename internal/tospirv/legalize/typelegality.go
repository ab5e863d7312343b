package legalize

import (
	"math/bits"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// traits is a set of things that some pass has to deal with.
type traits uint16

const (
	known traits = 1 << iota // tells a cached empty set from no entry

	// Those of a type. An instruction has those of its result and its operands.
	oddVector
	wideInt
	narrowInt
	emptyArray
	holdsByte
	holdsBool

	// Those of an instruction. A function has those of its type and its instructions.
	compoundOperand // a constant with parts, or a function other than the callee
	shownExpression // see isShownExpression
	indirectCall

	// Those of a function as a whole.
	blocksOutOfOrder
	lateAlloca // one of a fixed size, past the entry block

	oddType = oddVector | wideInt | narrowInt | emptyArray | holdsByte
)

// typeFacts knows which types SPIR-V lacks, given the enabled extensions.
type typeFacts struct {
	anyWidth, int4 bool   // integers of any width, and of four bits
	anyLanes       bool   // vectors of any length
	pointerLanes   bool   // vectors of pointers
	runtimeArrays  bool   // see target.Profile
	longestVector  uint64 // likewise

	byType  []traits   // by type ID
	storage []*ir.Type // by type ID
}

func newTypeFacts(env *target.Env) typeFacts {
	return typeFacts{
		runtimeArrays: env.RuntimeArrays,
		longestVector: env.LongestVector,
		anyWidth: env.Allows(spvbin.ExtINTELArbitraryPrecisionIntegers) ||
			env.Allows(spvbin.ExtALTERAArbitraryPrecisionIntegers),
		int4:         env.Allows(spvbin.ExtINTELInt4),
		anyLanes:     env.Allows(spvbin.ExtEXTLongVector) || env.Allows(spvbin.ExtINTELVectorCompute),
		pointerLanes: env.Allows(spvbin.ExtINTELMaskedGatherScatter),
	}
}

// traitsOf returns what a value of type t holds that may need a pass. It does not look behind pointers.
func (f *typeFacts) traitsOf(t *ir.Type) traits {
	if int(t.ID) < len(f.byType) && f.byType[t.ID] != 0 {
		return f.byType[t.ID]
	}
	return f.findTraits(t)
}

func (f *typeFacts) findTraits(t *ir.Type) traits {
	found := known
	switch t.Kind {
	case ir.IntKind:
		found |= f.traitsOfWidth(t.Bits)
	case ir.ByteKind:
		found |= holdsByte
	case ir.VectorKind:
		found |= f.traitsOf(t.Elem) & (holdsBool | holdsByte)
		if t.Scalable || f.isOdd(t.Elem) || !f.hasLanes(t.Len) || t.Elem.IsPointer() && !f.pointerLanes {
			found |= oddVector
		}
	case ir.ArrayKind:
		found |= f.traitsOf(t.Elem)
		if t.Len == 0 && !f.runtimeArrays {
			found |= emptyArray
		}
	case ir.FuncKind:
		found |= f.traitsOf(t.Elem)
		fallthrough
	case ir.StructKind:
		for _, field := range t.Fields {
			found |= f.traitsOf(field)
		}
	}
	*ir.ByID(&f.byType, t.ID) = found
	return found
}

func (f *typeFacts) traitsOfWidth(width int) traits {
	switch {
	case width == 1:
		return holdsBool
	case isNativeWidth(width) || f.anyWidth || f.int4 && width == 4:
		return 0
	case width < 64:
		return narrowInt
	}
	return wideInt
}

func (f *typeFacts) hasLanes(n uint64) bool {
	return f.anyLanes || isOpenCLLength(n) && n <= f.longestVector
}

func isOpenCLLength(n uint64) bool { return n >= 2 && n <= 4 || n == 8 || n == 16 }

// isOdd reports whether t is or holds a type that SPIR-V lacks.
func (f *typeFacts) isOdd(t *ir.Type) bool { return f.traitsOf(t)&oddType != 0 }

// isOddInt reports whether t's lanes are integers that SPIR-V cannot compute with.
func (f *typeFacts) isOddInt(t *ir.Type) bool {
	return f.traitsOf(t.Scalar())&(narrowInt|wideInt|holdsBool) != 0 && t.Scalar().IsInteger()
}

func isNativeWidth(width int) bool { return width == 8 || width == 16 || width == 32 || width == 64 }

// ceilWidth returns the least power of two, from 8, that is at least width.
func ceilWidth(width int) int { return max(8, 1<<bits.Len(uint(width-1))) }

func isBool(t *ir.Type) bool { return t.Scalar().IsInt(1) }

func widthOf(v *ir.Value) int { return v.Type.Scalar().Bits }

func (c *Context) allowsVersion(v spvbin.Version) bool {
	return c.Env.MaxVersion == 0 || c.Env.MaxVersion >= v
}
