package legalize

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var bitExpansions = []expansion{
	{"ctpop", func(b builder, k call) *ir.Value { return b.countOnes(k.args[0]) }},
	{"ctlz", func(b builder, k call) *ir.Value { return b.leadingZeros(k.args[0]) }},
	{"cttz", func(b builder, k call) *ir.Value { return b.trailingZeros(k.args[0]) }},
	{"fshl fshr", funnelShift},
	{"bswap", func(b builder, k call) *ir.Value { return b.emulate(k, swapBytes) }},
	{"bitreverse", reverseBits},
	{"clmul", multiplyCarryless},
	{"pdep pext", moveMaskedBits},
}

func (b builder) countOnes(x *ir.Value) *ir.Value {
	width := widthOf(x)
	word := b.ints(x.Type, min(max(ceilWidth(width), b.c.Env.LeastCounted), b.c.Env.MostCounted))
	count := b.Zero(word)
	for at := 0; at < width; at += word.Scalar().Bits {
		count = b.add(count, b.core(spvbin.OpBitCount, word, b.zext(b.lshr(x, at), word)))
	}
	return b.zext(count, x.Type)
}

func (b builder) leadingZeros(x *ir.Value) *ir.Value {
	if b.hasOpenCL(x) {
		return b.openCL(spvbin.CLClz, x)
	}
	for by := 1; by < widthOf(x); by *= 2 {
		x = b.or(x, b.lshr(x, by))
	}
	return b.countOnes(b.not(x))
}

func (b builder) trailingZeros(x *ir.Value) *ir.Value {
	if b.hasOpenCL(x) {
		return b.openCL(spvbin.CLCtz, x)
	}
	return b.countOnes(b.and(b.not(x), b.sub(x, b.like(x, 1))))
}

func funnelShift(b builder, k call) *ir.Value {
	left, inline := k.name == "fshl", !b.callsHelperFor(k)
	return b.emulate(k, func(b builder, args []*ir.Value) *ir.Value {
		kept, other, size := args[pick(left, 0, 1)], args[pick(left, 1, 0)], b.like(args[0], widthOf(args[0]))
		toward, away := pick(left, ir.Shl, ir.LShr), pick(left, ir.LShr, ir.Shl)
		if isBool(kept.Type) {
			return kept
		}
		by := b.op(ir.URem, args[2], size)
		// A shift by the whole width is undefined, so by 0 is a case of its own or the shift takes two steps.
		if inline || kept.Type.IsVector() {
			rest := b.sub(b.like(by, widthOf(by)-1), by)
			return b.or(b.op(toward, kept, by), b.op(away, b.op(away, other, b.like(by, 1)), rest))
		}
		same, shifted := b.Func.NewBlock("same"), b.Func.NewBlock("shifted")
		b.CondBr(b.isZero(by), same, shifted)
		b.Start(shifted)
		moved := b.op(toward, kept, by)
		filled := b.op(away, other, b.sub(size, by))
		b.Ret(b.or(moved, filled))
		b.Start(same)
		return kept
	})
}

func swapBytes(b builder, args []*ir.Value) *ir.Value {
	x := args[0]
	last := widthOf(x) - 8
	var bytes []*ir.Value // from the highest of the result
	for to := last; to >= 0; to -= 8 {
		bytes = append(bytes, b.op(pick(2*to > last, ir.Shl, ir.LShr), x, b.like(x, max(2*to-last, last-2*to))))
	}
	for i := 1; i < len(bytes)-1; i++ {
		bytes[i] = b.and(bytes[i], b.BigNumber(x.Type, new(big.Int).Lsh(big.NewInt(0xff), uint(last-8*i))))
	}
	return reduceTree(bytes, b.or)
}

// reduceTree combines neighbours until one value is left.
func reduceTree(values []*ir.Value, combine func(x, y *ir.Value) *ir.Value) *ir.Value {
	for len(values) > 1 {
		next := values[:0]
		for pair := range slices.Chunk(values, 2) {
			if len(pair) == 2 {
				pair[0] = combine(pair[0], pair[1])
			}
			next = append(next, pair[0])
		}
		values = next
	}
	return values[0]
}

func reverseBits(b builder, k call) *ir.Value {
	width := widthOf(k.args[0])
	if width == b.c.Env.ReversedWidth || isNativeWidth(width) && b.c.Env.Allows(spvbin.ExtKHRBitInstructions) {
		return b.core(spvbin.OpBitReverse, k.result, k.args[0])
	}
	return b.emulate(k, func(b builder, args []*ir.Value) *ir.Value {
		padded := ceilWidth(width)
		// llvm-spirv's reader fails on the conversions of such vectors.
		if (width == 2 || width == 4) && !b.c.isOdd(k.result) {
			padded = width
		}
		x := b.zext(args[0], b.ints(k.result, padded))
		for by := 1; by < padded; by *= 2 {
			pattern := new(big.Int)
			for i := range padded {
				pattern.SetBit(pattern, i, uint(1-i/by%2))
			}
			mask := b.BigNumber(x.Type, pattern)
			x = b.or(b.shl(b.and(x, mask), by), b.and(b.lshr(x, by), mask))
		}
		return b.zext(b.lshr(x, padded-width), k.result)
	})
}

// moveMaskedBits pairs the set bits of the mask, from the lowest, with the lowest bits of the other side.
func moveMaskedBits(b builder, k call) *ir.Value {
	return b.emulate(k, func(b builder, args []*ir.Value) *ir.Value {
		result, rest := b.Zero(k.result), args[1]
		for i := range widthOf(result) {
			lowest := b.and(rest, b.neg(rest))
			from, to := pick(k.name == "pext", lowest, b.bit(k.result, i)),
				pick(k.name == "pext", b.bit(k.result, i), lowest)
			result, rest = b.or(result, b.choose(b.isZero(b.and(args[0], from)), b.Zero(k.result), to)),
				b.xor(rest, lowest)
		}
		return result
	})
}

func multiplyCarryless(b builder, k call) *ir.Value {
	return b.emulate(k, func(b builder, args []*ir.Value) *ir.Value {
		product := b.Zero(k.result)
		for i := range widthOf(product) {
			term := b.choose(b.isZero(b.and(args[1], b.bit(k.result, i))), b.Zero(k.result), b.shl(args[0], i))
			product = b.xor(product, term)
		}
		return product
	})
}
