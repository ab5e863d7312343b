package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// An integer becomes words, the lowest first: one of the next width that SPIR-V
// has, or several of 64 bits. The bits above its own are always clear.
var Integers = Pass{
	name: "integers",
	doc:  "compute integers of the widths that SPIR-V lacks in words that it has",
	module: func(c *Context) {
		retyping{
			trait: narrowInt | wideInt, split: splitInteger, constant: constantWords, operation: onWords,
			remedy:   ", or allow any width with --spirv-ext=+SPV_INTEL_arbitrary_precision_integers",
			received: func(s *splitter, t *ir.Type, words []*ir.Value) { s.clearAbove(words, t) },
		}.run(c)
	},
}

func splitInteger(c *Context, t *ir.Type) (*ir.Type, int) {
	if !t.IsInteger() {
		return nil, 0
	}
	c.checkWidth(t)
	return c.IntType(min(ceilWidth(t.Bits), 64)), (t.Bits + 63) / 64
}

func (c *Context) checkWidth(t *ir.Type) {
	bits := t.Scalar().Bits
	if bits > limit.IntBits {
		diag.Bail(limit.Exceeded(c.Pos, "the width of an integer", uint64(bits), limit.IntBits))
	}
}

// constantWords makes undef zero, since an undefined word may have any bit set.
func constantWords(c *Context, v *ir.Value) []*ir.Value {
	word, n := splitInteger(c, v.Type)
	rest := v.Big()
	return generate(n, func(int) *ir.Value {
		low := c.BigNumber(word, rest)
		rest.Rsh(rest, 64)
		return low
	})
}

// spareBits returns how many bits of the top word a value of type t does not use.
func spareBits(words []*ir.Value, t *ir.Type) int { return len(words)*widthOf(words[0]) - t.Bits }

// clearAbove changes words in place.
func (b builder) clearAbove(words []*ir.Value, t *ir.Type) []*ir.Value {
	top := words[len(words)-1]
	words[len(words)-1] = b.and(top, b.lowBits(top.Type, widthOf(top)-spareBits(words, t)))
	return words
}

// signedWords returns the words of v with its sign in the spare bits.
func (s *splitter) signedWords(v *ir.Value) []*ir.Value {
	words := slices.Clone(s.partsOf(v))
	top, spare := len(words)-1, spareBits(words, v.Type)
	words[top] = s.ashr(s.shl(words[top], spare), spare)
	return words
}

func onWords(s *splitter, in *ir.Value) []*ir.Value {
	switch in.Op {
	case ir.Trunc, ir.ZExt, ir.SExt:
		return s.resizeWords(in)
	case ir.Switch:
		return []*ir.Value{s.switchOnWords(in)}
	case ir.ICmp:
		words := pick(in.Pred.IsSigned(), s.signedWords, s.partsOf)
		return []*ir.Value{s.compareWords(in.Pred, words(in.Args[0]), words(in.Args[1]))}
	case ir.And, ir.Or, ir.Xor, ir.UDiv, ir.URem: // a division has only one word by now
		x, y := s.partsOf(in.Args[0]), s.partsOf(in.Args[1])
		return generate(len(x), func(i int) *ir.Value { return s.op(in.Op, x[i], y[i]) })
	case ir.SDiv, ir.SRem:
		return s.clearAbove([]*ir.Value{s.op(in.Op, s.signedWords(in.Args[0])[0], s.signedWords(in.Args[1])[0])},
			in.Type)
	case ir.Add, ir.Sub:
		return s.clearAbove(s.addWords(in.Op, s.partsOf(in.Args[0]), s.partsOf(in.Args[1])), in.Type)
	case ir.Mul:
		return s.clearAbove(s.multiplyWords(s.partsOf(in.Args[0]), s.partsOf(in.Args[1])), in.Type)
	case ir.Shl, ir.LShr, ir.AShr:
		x := pick(in.Op == ir.AShr, s.signedWords, s.partsOf)(in.Args[0])
		return s.clearAbove(s.shiftWords(in.Op, x, s.partsOf(in.Args[1])[0]), in.Type)
	default:
		s.c.Refuse("use an integer of 8, 16, 32 or 64 bits",
			"%s with an integer of this width has no SPIR-V form", in.Describe())
		return nil
	}
}

func (s *splitter) resizeWords(in *ir.Value) []*ir.Value {
	word, n := s.partsOfType(in.Type)
	signed := in.Op == ir.SExt
	from := pick(signed, s.signedWords, s.partsOf)(in.Args[0])
	words := make([]*ir.Value, n)
	for i := range words {
		switch {
		case i < len(from):
			words[i] = s.resize(pick(signed, ir.SExt, ir.ZExt), from[i], word)
		case i > len(from):
			words[i] = words[i-1]
		case signed:
			words[i] = s.ashr(words[i-1], 63)
		default:
			words[i] = s.Zero(word)
		}
	}
	if in.Op == ir.ZExt {
		return words
	}
	return s.clearAbove(words, in.Type)
}

// switchOnWords makes a switch on several words one on the number of the case that matches.
func (s *splitter) switchOnWords(in *ir.Value) *ir.Value {
	words := s.partsOf(in.Args[0])
	if len(words) == 1 {
		s.MapOperands(in, s.whole)
		return in
	}
	in.Args[0] = s.Int32(0)
	for i := 2; i < len(in.Args); i += 2 {
		matches := s.compareWords(ir.EQ, words, s.partsOf(in.Args[i]))
		in.Args[i] = s.Int32(i / 2)
		in.Args[0] = s.choose(matches, in.Args[i], in.Args[0])
	}
	return in
}

func (b builder) compareWords(pred ir.Pred, x, y []*ir.Value) *ir.Value {
	unsigned := pick(pred.IsSigned(), pred-ir.SGT+ir.UGT, pred)
	var result *ir.Value
	for i := range x {
		word := b.cmp(pick(i == len(x)-1, pred, unsigned), x[i], y[i])
		switch {
		case i == 0:
			result = word
		case pred == ir.EQ || pred == ir.NE:
			result = b.op(pick(pred == ir.EQ, ir.And, ir.Or), result, word)
		default:
			result = b.choose(b.cmp(ir.EQ, x[i], y[i]), result, word)
		}
	}
	return result
}

// carrying returns x plus or minus y and then z, and how often that wrapped.
func (b builder) carrying(op ir.Op, x, y, z *ir.Value) (value, carry *ir.Value) {
	operation := pick(op == ir.Add, "uadd", "usub")
	value, first := b.overflowing(operation, x, y)
	value, second := b.overflowing(operation, value, z)
	return value, b.add(b.zext(first, x.Type), b.zext(second, x.Type))
}

func (b builder) addWords(op ir.Op, x, y []*ir.Value) []*ir.Value {
	carry := b.Zero(x[0].Type)
	return generate(len(x), func(i int) (word *ir.Value) {
		word, carry = b.carrying(op, x[i], y[i], carry)
		return word
	})
}

func (b builder) multiplyWords(x, y []*ir.Value) []*ir.Value {
	zero := b.Zero(x[0].Type)
	b.c.Spend(8 * len(x) * len(y))
	product := slices.Repeat([]*ir.Value{zero}, len(x))
	for i := range x {
		carry := zero
		for j := range len(x) - i {
			product[i+j], carry = b.carrying(ir.Add, product[i+j], b.mul(x[i], y[j]), carry)
			if i+j < len(x)-1 {
				carry = b.add(carry, b.highProduct(ir.ZExt, x[i], y[j]))
			}
		}
	}
	return product
}

// shiftWords moves whole words, a power of two at a time, and then bits.
func (b builder) shiftWords(op ir.Op, x []*ir.Value, by *ir.Value) []*ir.Value {
	if len(x) == 1 {
		return []*ir.Value{b.op(op, x[0], by)}
	}
	fill, direction := b.Zero(by.Type), pick(op == ir.Shl, -1, 1)
	if op == ir.AShr {
		fill = b.ashr(x[len(x)-1], 63)
	}
	word := func(i int) *ir.Value {
		if i < 0 || i >= len(x) {
			return fill
		}
		return x[i]
	}
	for step := 1; step < len(x); step *= 2 {
		moves := b.isNonzero(b.and(by, b.like(by, 64*step)))
		x = generate(len(x), func(i int) *ir.Value { return b.choose(moves, word(i+direction*step), x[i]) })
	}
	bits := b.and(by, b.like(by, 63))
	if bits.IsZero() {
		return slices.Clone(x)
	}
	toward, away := pick(op == ir.Shl, ir.Shl, ir.LShr), pick(op == ir.Shl, ir.LShr, ir.Shl)
	first := b.like(by, pick(bits.Op == ir.ConstInt, 0, 1)) // two steps keep each shift below 64
	rest := b.sub(b.sub(b.like(by, 64), first), bits)
	return generate(len(x), func(i int) *ir.Value {
		return b.or(b.op(toward, x[i], bits), b.op(away, b.op(away, word(i+direction), first), rest))
	})
}
