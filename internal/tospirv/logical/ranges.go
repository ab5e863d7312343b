package logical

import (
	"math/bits"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// facts is what is known of an integer, taken as signed.
type facts struct {
	low, high int64
	zeros     int // trailing zero bits
}

// factsOf bounds an index or a length by the few instructions that lead to it.
func factsOf(v *ir.Value) facts {
	const depth = 6
	return lookBack(v, depth)
}

func lookBack(v *ir.Value, depth int) facts {
	const mostZeros = 8
	anything := facts{low: -unbounded, high: unbounded}
	if v.Type.Bits <= unboundedBits {
		anything = facts{low: -1 << (v.Type.Bits - 1), high: 1<<(v.Type.Bits-1) - 1}
	}
	if v.Op == ir.ConstInt && v.Type.Bits <= 64 && v.Signed() > -unbounded && v.Signed() < unbounded {
		return facts{v.Signed(), v.Signed(), min(bits.TrailingZeros64(v.Bits()), mostZeros)}
	}
	if depth == 0 || !v.IsInst() {
		return anything
	}
	known := derive(v, anything, func(i int) facts { return lookBack(v.Args[i], depth-1) })
	if known.low < max(anything.low, 1-unbounded) || known.high > min(anything.high, unbounded-1) {
		known.low, known.high = anything.low, anything.high // it may wrap
	}
	known.zeros = min(known.zeros, mostZeros)
	return known
}

// or returns what holds of a number that is one of two.
func (x facts) or(y facts) facts {
	return facts{min(x.low, y.low), max(x.high, y.high), min(x.zeros, y.zeros)}
}

func (x facts) times(y facts) facts {
	a, b, c, d := times(x.low, y.low), times(x.low, y.high), times(x.high, y.low), times(x.high, y.high)
	return facts{min(a, b, c, d), max(a, b, c, d), x.zeros + y.zeros}
}

// derive returns what follows for v from its operands, if it does not wrap.
func derive(v *ir.Value, anything facts, operand func(int) facts) facts {
	switch v.Intrinsic() {
	case "llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax":
		return operand(1).or(operand(2))
	}
	switch {
	case v.Op == ir.SExt || v.Op == ir.Trunc:
		return operand(0)
	case v.Op == ir.ZExt:
		x := operand(0)
		if x.low < 0 {
			x.low, x.high = 0, 1<<min(v.Args[0].Type.Bits, unboundedBits+1)-1
		}
		return x
	case v.Op == ir.Select:
		return operand(1).or(operand(2))
	case v.Op == ir.Phi && len(v.Args) == 4:
		return operand(0).or(operand(2))
	case v.Op.IsBinary():
		return deriveBinary(v, anything, operand(0), operand(1))
	}
	return anything
}

func deriveBinary(v *ir.Value, anything, x, y facts) facts {
	constant := y.low == y.high && y.low > 0
	switch {
	case v.Op == ir.Add, v.Op == ir.Or && v.Flags.Has(ir.Disjoint):
		return facts{x.low + y.low, x.high + y.high, min(x.zeros, y.zeros)}
	case v.Op == ir.Sub:
		return facts{x.low - y.high, x.high - y.low, min(x.zeros, y.zeros)}
	case v.Op == ir.Mul:
		return x.times(y)
	case v.Op == ir.Shl && constant && y.low < 32:
		return x.times(facts{1 << y.low, 1 << y.low, int(y.low)})
	case v.Op == ir.And && y.low >= 0:
		return facts{0, y.high, max(x.zeros, y.zeros)}
	case v.Op == ir.URem && constant:
		return facts{0, y.low - 1, 0}
	case v.Op == ir.LShr && constant && x.low >= 0:
		return facts{0, x.high >> y.low, 0}
	case v.Op == ir.Shl:
		anything.zeros = x.zeros
	case v.Op == ir.And:
		anything.zeros = max(x.zeros, y.zeros)
	case v.Op == ir.Or || v.Op == ir.Xor:
		anything.zeros = min(x.zeros, y.zeros)
	}
	return anything
}
