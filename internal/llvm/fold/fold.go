// Package fold computes instructions whose operands are constant numbers, for
// the translators. The checker has its own arithmetic, so that it can find a
// mistake made here.
package fold

import (
	"cmp"
	"math"
	"math/big"

	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Scalar computes an instruction whose operands are numbers. It returns nil for any other.
func Scalar(m *ir.Module, in *ir.Value) *ir.Value {
	args := in.Args
	if in.Op == ir.Call {
		args = in.CallArgs()
	}
	x, y := args[0], args[len(args)-1]
	switch {
	case len(args) > 2 || x.Type != y.Type || !in.Type.IsInteger() && !in.Type.IsFloat():
		return nil
	case x.Op == ir.Poison || y.Op == ir.Poison:
		return m.Poison(in.Type)
	}
	if x.Op == ir.Undef { // any one value will do
		x = m.Zero(x.Type)
	}
	if y.Op == ir.Undef {
		y = m.Zero(y.Type)
	}
	switch {
	case x.Op == ir.ConstInt && y.Op == ir.ConstInt:
		return foldIntegers(m, in, x, y)
	case x.Op == ir.ConstFloat && y.Op == ir.ConstFloat:
		return foldFloats(m, in, floatValue(x), floatValue(y))
	}
	return nil
}

func signed(c *ir.Value) *big.Int {
	n := c.Big()
	if n.Bit(c.Type.Bits-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(c.Type.Bits)))
	}
	return n
}

func foldIntegers(m *ir.Module, in, first, second *ir.Value) *ir.Value {
	x, y := first.Big(), second.Big()
	if in.Op == ir.SDiv || in.Op == ir.SRem || in.Op == ir.AShr || in.Op == ir.SExt || in.Op == ir.SIToFP ||
		in.Pred.IsSigned() {
		x, y = signed(first), signed(second)
	}
	switch isShift := in.Op >= ir.Shl && in.Op <= ir.AShr; {
	case in.Type.IsFloat() != (in.Op == ir.UIToFP || in.Op == ir.SIToFP):
		return nil
	case isShift && second.Big().Cmp(big.NewInt(int64(first.Type.Bits))) >= 0,
		in.Op >= ir.UDiv && in.Op <= ir.SRem && y.Sign() == 0:
		return m.Poison(in.Type)
	}
	switch in.Op {
	case ir.Add:
		x.Add(x, y)
	case ir.Sub:
		x.Sub(x, y)
	case ir.Mul:
		x.Mul(x, y)
	case ir.UDiv, ir.SDiv:
		x.Quo(x, y)
	case ir.URem, ir.SRem:
		x.Rem(x, y)
	case ir.Shl:
		x.Lsh(x, uint(second.Bits()))
	case ir.LShr, ir.AShr:
		x.Rsh(x, uint(second.Bits()))
	case ir.And:
		x.And(x, y)
	case ir.Or:
		x.Or(x, y)
	case ir.Xor:
		x.Xor(x, y)
	case ir.ICmp:
		return m.Bool(integerOutcomes[in.Pred-ir.EQ]&outcome(x.Cmp(y)) != 0)
	case ir.UIToFP, ir.SIToFP:
		rounded, _ := new(big.Float).SetPrec(uint(floatFormats[in.Type.Kind].Fraction + 1)).SetInt(x).Float64()
		return floatConstant(m, in.Type, rounded)
	case ir.Trunc, ir.ZExt, ir.SExt:
	default:
		return nil
	}
	return m.BigNumber(in.Type, x)
}

// An fcmp predicate is the set of the outcomes for which it holds. These are the sets of the icmp predicates.
var integerOutcomes = [...]ir.Pred{ir.FOEQ, ir.FONE, ir.FOGT, ir.FOGE, ir.FOLT, ir.FOLE, ir.FOGT, ir.FOGE, ir.FOLT,
	ir.FOLE}

func outcome(order int) ir.Pred { return [...]ir.Pred{ir.FOLT, ir.FOEQ, ir.FOGT}[order+1] }

// foldFloats computes in double precision, which is enough for one more rounding to give the exact narrower result.
func foldFloats(m *ir.Module, in *ir.Value, x, y float64) *ir.Value {
	if in.Type.IsInteger() != (in.Op == ir.FCmp || in.Op == ir.FPToSI || in.Op == ir.FPToUI) {
		return nil
	}
	switch in.Op {
	case ir.FNeg:
		x = -x
	case ir.FAdd:
		x += y
	case ir.FSub:
		x -= y
	case ir.FMul:
		x *= y
	case ir.FDiv:
		x /= y
	case ir.FRem:
		x = math.Mod(x, y)
	case ir.Call: // the only one that an operation turns into
		x = math.Copysign(x, y)
	case ir.FCmp:
		if math.IsNaN(x) || math.IsNaN(y) {
			return m.Bool(in.Pred&ir.FUNO != 0)
		}
		return m.Bool(in.Pred&outcome(cmp.Compare(x, y)) != 0)
	case ir.FPToSI, ir.FPToUI:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return m.Poison(in.Type)
		}
		n, _ := big.NewFloat(x).Int(nil)
		return m.BigNumber(in.Type, n)
	case ir.FPExt, ir.FPTrunc:
	default:
		return nil
	}
	return floatConstant(m, in.Type, x)
}

var floatFormats = [...]ieee.Format{ir.HalfKind: ieee.Half, ir.BFloatKind: ieee.BFloat, ir.FloatKind: ieee.Float,
	ir.DoubleKind: ieee.Double}

func floatValue(c *ir.Value) float64 { return floatFormats[c.Type.Kind].Value(c.Bits()) }

func floatConstant(m *ir.Module, t *ir.Type, x float64) *ir.Value {
	return m.Number(t, floatFormats[t.Kind].Round(x))
}
