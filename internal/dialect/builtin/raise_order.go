package builtin

import (
	"math"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// covers reports whether a builtin does all that the operand v asks for, where o is what its row has there.
func (x *raising) covers(o operand, v *ir.Value) bool {
	switch {
	case o.source == fromLiteral:
		return spvop.IsInt(v, uint64(o.value))
	case o.source == fromFixedScope: // wider scopes have lower numbers
		scope, known := v.Uint()
		return known && scope >= uint64(o.value) && scope <= uint64(spvbin.ScopeInvocation)
	case o.source == fromSemantics && o.arg == none:
		return x.possibleBits(v)&orderBits&^impliedOrders(spvbin.MemorySemantics(o.value)) == 0
	}
	return true
}

// impliedOrders returns an order and all the weaker ones.
func impliedOrders(order spvbin.MemorySemantics) uint32 {
	switch order {
	case sequential:
		return orderBits
	case acquireRelease:
		return uint32(acquire | release | acquireRelease)
	default:
		return uint32(order)
	}
}

// possibleBits returns the bits that memory semantics may have, which only a run may tell.
func (x *raising) possibleBits(semantics *ir.Value) uint32 {
	const deepest = 4 // as deep as lowering.semantics nests
	var bitsOf func(v *ir.Value, depth int) uint32
	bitsOf = func(v *ir.Value, depth int) uint32 {
		bits, known := v.Uint()
		if known {
			return uint32(bits)
		}
		switch {
		case depth == deepest:
		case v.Op == ir.Or:
			return bitsOf(v.Args[0], depth+1) | bitsOf(v.Args[1], depth+1)
		case v.Op == ir.And:
			return bitsOf(v.Args[0], depth+1) & bitsOf(v.Args[1], depth+1)
		case v.Op == ir.Shl && v.Args[1].Op == ir.ConstInt:
			return bitsOf(v.Args[0], depth+1) << v.Args[1].Bits()
		case x.keyOf(&orderToSPIRV, v) != nil:
			return orderBits
		}
		return math.MaxUint32
	}
	return bitsOf(semantics, 0)
}

// raiseFenced raises an atomic instruction. An atomic function of OpenCL C orders only the
// memory that its pointer is in, so fences around it order any other that the semantics name.
func (x *raising) raiseFenced() *ir.Value {
	pointer, scope, semantics := x.operands[0], x.operands[1], x.operands[2]
	if !pointer.Type.IsPointer() {
		return x.raise()
	}
	own, bits := uint32(memoryOf(pointer.Type.Space)), x.possibleBits(semantics)
	if bits&fenceBits&^own == 0 {
		return x.raise()
	}
	fence := func(half spvbin.MemorySemantics) {
		order := uint32(half)
		switch {
		case bits&uint32(sequential) != 0:
			order = uint32(sequential)
		case bits&uint32(half|acquireRelease) == 0:
			return
		}
		x.as(spvbin.OpMemoryBarrier, x.Void, scope, x.Int32(int(bits&fenceBits|own|order)))
	}
	opcode := x.op.Opcode
	if opcode != spvbin.OpAtomicLoad {
		fence(release)
	}
	result := x.raise()
	if opcode != spvbin.OpAtomicStore && opcode != spvbin.OpAtomicFlagClear {
		fence(acquire)
	}
	return result
}
