package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// adapt returns the instruction and operands for a builtin whose form depends on an extension.
func (e *functionWriter) adapt(in *ir.Value, op spvop.Op, operands []word) (spvop.Op, []word) {
	switch op.Opcode {
	case spvbin.OpAccessChain, spvbin.OpUntypedAccessChainKHR, spvbin.OpInBoundsAccessChain,
		spvbin.OpUntypedInBoundsAccessChainKHR:
		// This is how SYCL reaches an element of a cooperative matrix.
		base := in.CallArgs()[0].Type
		if !base.IsPointer() || !in.Type.IsPointer() {
			e.misused(in, op, "needs a pointer, and gives one")
		}
		if e.isUntyped(in.Type) {
			return spvop.Core(spvbin.OpUntypedAccessChainKHR), slices.Insert(operands, 0, e.typeID(base.Elem))
		}
		return spvop.Core(spvbin.OpAccessChain), operands
	case spvbin.OpSubgroupBlockReadINTEL, spvbin.OpSubgroupBlockWriteINTEL: // these know no untyped pointers
		t := in.CallArgs()[0].Type
		if t.IsPointer() && e.isUntyped(t) {
			typed, id := e.internType(spvbin.OpTypePointer, word(e.storageClass(t.Space)), e.typeID(t.Elem)), e.NewID()
			e.Define(&e.Code, spvbin.OpBitcast, typed, id, operands[:1])
			operands[0] = id
		}
	case spvbin.OpCooperativeMatrixLoadKHR, spvbin.OpCooperativeMatrixStoreKHR:
		operands[0] = e.unwrapped(in.CallArgs()[0].Type, operands[0])
		layoutAt := 1
		if op.Opcode == spvbin.OpCooperativeMatrixStoreKHR {
			layoutAt = 2
		}
		layout := in.CallArgs()[layoutAt]
		if layout.Op == ir.ConstInt {
			operands[layoutAt] = e.id(e.m.Number(e.m.I32, layout.Bits())) // it must have 32 bits
		}
	case spvbin.OpPredicatedLoadINTEL, spvbin.OpPredicatedStoreINTEL:
		// llvm-spirv takes the mask for an id, so one that says nothing is better left out.
		last := len(operands) - 1
		if last == 3 && operands[last] == 0 {
			operands = operands[:last]
		}
	case spvbin.OpMaskedGatherINTEL:
		operands[0] = e.pointersTo(in.Type, in.CallArgs()[0])
	case spvbin.OpMaskedScatterINTEL:
		operands[1] = e.pointersTo(in.CallArgs()[0].Type, in.CallArgs()[1])
	}
	return op, operands
}

// unwrapped turns a pointer to a class around one number, such as SYCL's half, into a pointer to that number.
func (e *functionWriter) unwrapped(t *ir.Type, pointer word) word {
	if !t.IsPointer() || e.isUntyped(t) {
		return pointer
	}
	inner := t.Elem
	for inner.Kind == ir.StructKind && len(inner.Fields) == 1 {
		inner = inner.Fields[0]
	}
	if inner == t.Elem {
		return pointer
	}
	return e.temporary(spvbin.OpBitcast, e.m.PointerTo(inner, t.Space), pointer)
}

// pointersTo returns a vector of pointers as one whose pointees are the components of data.
func (e *functionWriter) pointersTo(data *ir.Type, pointers *ir.Value) word {
	t := pointers.Type
	if t.IsVector() && t.Elem.IsPointer() {
		want := e.m.Like(t, e.m.PointerTo(data.Scalar(), t.Elem.Space))
		if e.typeID(want) != e.typeID(t) {
			addresses := e.temporary(spvbin.OpConvertPtrToU, e.m.Like(t, e.m.IntType(e.env.PointerBits)),
				e.id(pointers))
			return e.temporary(spvbin.OpConvertUToPtr, want, addresses)
		}
	}
	return e.id(pointers)
}
