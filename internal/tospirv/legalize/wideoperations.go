package legalize

import (
	"fmt"

	"github.com/llspv/llspv/internal/llvm/ir"
)

var WideOperations = Pass{
	name: "wide-operations",
	doc:  "divide integers wider than 64 bits, and convert them to and from floats, in helper functions",
	when: &wideOperation,
	inst: lowerWideOperation,
}

var wideOperation = trigger{
	ops:    []ir.Op{ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.UIToFP, ir.SIToFP, ir.FPToUI, ir.FPToSI},
	traits: wideInt,
}

func lowerWideOperation(b builder, in *ir.Value) *ir.Value {
	op, x := in.Op, in.Args[0]
	b.c.checkWidth(x.Type)
	b.c.checkWidth(in.Type)
	y := in.Args[len(in.Args)-1]
	if (op == ir.UDiv || op == ir.URem) && y.Op == ir.ConstInt && !y.IsZero() {
		n := y.Big().BitLen() - 1
		if y == b.bit(y.Type, n) {
			return pick(op == ir.UDiv, b.lshr(x, n), b.and(x, b.lowBits(x.Type, n)))
		}
	}
	name := fmt.Sprintf("llspv.%s.%s.%s", op, x.Type, in.Type)
	return b.callHelper(helper{name, in.Type, func(b builder, args []*ir.Value) *ir.Value {
		switch op {
		case ir.UIToFP, ir.SIToFP:
			return b.wideToFloat(args[0], in.Type, op == ir.SIToFP)
		case ir.FPToUI, ir.FPToSI:
			return b.floatToWide(args[0], in.Type)
		default:
			return b.divide(op, args[0], args[1])
		}
	}}, in.Args...)
}

// divide is long division, a bit at a time.
func (b builder) divide(op ir.Op, x, y *ir.Value) *ir.Value {
	if op == ir.SDiv || op == ir.SRem {
		negative := b.isNegative(pick(op == ir.SDiv, b.xor(x, y), x))
		unsigned := b.divide(pick(op == ir.SDiv, ir.UDiv, ir.URem), b.magnitude(x), b.magnitude(y))
		return b.negateIf(negative, unsigned)
	}
	// The quotient's bits enter at the bottom as the dividend's leave at the top.
	last := b.loop([]*ir.Value{x, b.Zero(x.Type), b.Int32(widthOf(x))},
		func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
			digits, rest, left := state[0], state[1], b.sub(state[2], b.Int32(1))
			grown := b.or(b.shl(rest, 1), b.lshr(digits, widthOf(x)-1))
			fits := b.or(b.isNegative(rest), b.cmp(ir.UGE, grown, y))
			return []*ir.Value{b.or(b.shl(digits, 1), b.zext(fits, x.Type)),
					b.choose(fits, b.sub(grown, y), grown), left},
				b.isNonzero(left)
		})
	return last[pick(op == ir.UDiv, 0, 1)]
}

// wideToFloat converts the highest 64 bits, the last of which stands for all below, so that it rounds once.
func (b builder) wideToFloat(x *ir.Value, t *ir.Type, signed bool) *ir.Value {
	if signed {
		negative := b.isNegative(x)
		magnitude := b.wideToFloat(b.negateIf(negative, x), t, false)
		return b.Select(negative, b.Inst(ir.FNeg, t, magnitude), magnitude)
	}
	format, high := b.c.formatOf(t), b.zext(b.lshr(x, 64), b.IntType(max(widthOf(x)-64, 64)))
	dropped := b.sub(b.Int32(widthOf(high)), b.zext(b.leadingZeros(high), b.I32))
	by := b.zext(dropped, x.Type)
	top := b.op(ir.LShr, x, by)
	inexact := b.cmp(ir.NE, b.op(ir.Shl, top, by), x)
	value := b.Cast(ir.UIToFP, b.or(b.zext(top, b.I64), b.zext(inexact, b.I64)), t)
	exponent := b.best(ir.ULT, b.add(dropped, b.Int32(format.Bias())), b.Int32(format.TopExponent()))
	scale := b.Cast(ir.BitCast, b.shl(b.zext(exponent, b.IntType(t.Bits)), format.Fraction), t)
	product := b.Binary(ir.FMul, value, scale)
	product.Flags = ir.AllowContract // it is exact, so it need not turn contraction off in the kernel
	return product
}

func (b builder) floatToWide(x *ir.Value, t *ir.Type) *ir.Value {
	format, bits := b.c.formatOf(x.Type), b.bitsOf(x)
	digits := b.or(b.and(bits, b.lowBits(bits.Type, format.Fraction)), b.bit(bits.Type, format.Fraction))
	exponent := b.zext(b.and(b.lshr(bits, format.Fraction), b.lowBits(bits.Type, format.Exponent)), b.I32)
	by := b.sub(exponent, b.Int32(format.Bias()+format.Fraction))
	small := b.op(ir.LShr, digits, b.zext(b.best(ir.ULT, b.neg(by), b.Int32(widthOf(bits)-1)), bits.Type))
	large := b.op(ir.Shl, b.zext(digits, t), b.zext(b.best(ir.ULT, by, b.Int32(t.Bits-1)), t))
	return b.negateIf(b.isNegative(bits), b.Select(b.isNegative(by), b.zext(small, t), large))
}
