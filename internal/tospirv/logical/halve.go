package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A long is an integer of 64 bits, or a vector of them. These functions compute with its halves.

func isLong(v *ir.Value) bool { return v.Type.Scalar().IsInt(64) }

func isNotLong(v *ir.Value) bool { return !isLong(v) }

func holdsLong(t *ir.Type) bool {
	if t.Kind == ir.FuncKind {
		return holdsLong(t.Elem) || slices.ContainsFunc(t.Fields, holdsLong)
	}
	return vulkan.Holds(t, func(part *ir.Type) bool { return part.IsInt(64) })
}

// indicesOf returns the operands of an instruction that select a lane or an element.
func indicesOf(in *ir.Value) []*ir.Value {
	switch {
	case in.Op == ir.ExtractElement || in.Op == ir.InsertElement:
		return in.Args[len(in.Args)-1:]
	case in.Intrinsic() == vulkan.StructuredGEP || opOf(in) == spvbin.OpAccessChain:
		return in.CallArgs()[1:]
	}
	return nil
}

func hasLongIndex(in *ir.Value) bool { return slices.ContainsFunc(indicesOf(in), isLong) }

func shortenIndices(b builder, in *ir.Value) *ir.Value {
	indices := indicesOf(in)
	for i, index := range indices {
		if isLong(index) {
			indices[i] = b.word(index)
		}
	}
	return in
}

// staysLong reports whether an instruction does something with a long that halveLongs cannot.
func staysLong(in *ir.Value) bool {
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.ICmp, ir.ZExt, ir.SExt, ir.Trunc,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.IntToPtr, ir.PtrToInt:
		return false
	case ir.Phi, ir.Select:
		return in.Type.IsAggregate() && holdsLong(in.Type)
	case ir.BitCast:
		return isLong(in) && in.Type.IsVector() || isLong(in.Args[0]) && in.Args[0].Type.IsVector()
	default:
		return holdsLong(in.Type) ||
			slices.ContainsFunc(in.Args, func(arg *ir.Value) bool { return holdsLong(arg.Type) })
	}
}

type halves struct{ low, high *ir.Value }

// halver rewrites one function. Each long stays as a stand-in for its halves, until nothing needs it.
type halver struct {
	builder

	parts map[*ir.Value]halves // of longs, and of the pairs of words that are made of them
	pairs map[halves]*ir.Value // that halves were taken from
}

func (l *Legalizer) halveLongs(f *ir.Func) {
	touches := func(in *ir.Value) bool { return isLong(in) || slices.ContainsFunc(in.Args, isLong) }
	if !f.HasInst(touches) {
		return
	}
	h := &halver{parts: map[*ir.Value]halves{}, pairs: map[halves]*ir.Value{}}
	var phis []*ir.Value
	l.expand(f, func(b builder, in *ir.Value) *ir.Value {
		h.builder = b
		switch {
		case in.Op == ir.Phi && isLong(in):
			t := b.Like(in.Type, b.I32)
			h.parts[in], phis = halves{b.Phi(t), b.Phi(t)}, append(phis, in)
		case isLong(in):
			h.parts[in] = h.produce(in)
		case touches(in):
			return h.consume(in)
		}
		return in
	})
	for _, phi := range phis {
		for value, from := range phi.Incoming() {
			h.parts[phi].low.AddIncoming(h.of(value).low, from)
			h.parts[phi].high.AddIncoming(h.of(value).high, from)
		}
	}
	l.sweep(f, nil)
}

func (h *halver) of(v *ir.Value) halves {
	t := h.Like(v.Type, h.I32)
	switch {
	case h.parts[v].low != nil:
		return h.parts[v]
	case !v.IsConstant() || v.IsUndefined(): // only code that cannot run uses a value before it is defined
		return halves{h.Undef(t), h.Undef(t)}
	case !t.IsVector():
		return halves{h.Number(t, v.Bits()), h.Number(t, v.Bits()>>32)}
	}
	var lows, highs []*ir.Value
	for i := range t.Len {
		lane := h.of(h.Member(v, i))
		lows, highs = append(lows, lane.low), append(highs, lane.high)
	}
	return halves{h.Aggregate(t, lows), h.Aggregate(t, highs)}
}

// produce returns the halves of an instruction's result.
func (h *halver) produce(in *ir.Value) halves {
	t, first := h.Like(in.Type, h.I32), in.Args[0]
	switch in.Op {
	case ir.ZExt:
		return halves{h.Resize(ir.ZExt, first, t), h.Zero(t)}
	case ir.SExt:
		low := h.Resize(ir.SExt, first, t)
		return halves{low, h.by(ir.AShr, low, 31)}
	case ir.BitCast, ir.PtrToInt:
		pair := h.Vector(h.I32, 2)
		if in.Op == ir.PtrToInt {
			first = h.op(spvbin.OpBitcast, pair, first)
		}
		return h.split(h.bitcast(first, pair))
	case ir.Add, ir.Sub:
		return h.sum(in.Op, h.of(first), h.of(in.Args[1]))
	case ir.Mul:
		x, y := h.of(first), h.of(in.Args[1])
		product := h.op(spvbin.OpUMulExtended, h.Struct(false, t, t), x.low, y.low)
		crossed := h.Binary(ir.Add, h.Binary(ir.Mul, x.low, y.high), h.Binary(ir.Mul, x.high, y.low))
		return halves{h.Extract(product, 0), h.Binary(ir.Add, h.Extract(product, 1), crossed)}
	case ir.Shl, ir.LShr, ir.AShr:
		return h.shift(in.Op, h.of(first), h.of(in.Args[1]).low)
	default:
		return h.each(in, t)
	}
}

// each repeats an instruction that treats all bits alike, for both halves.
func (h *halver) each(in *ir.Value, t *ir.Type) halves {
	low, high := h.Func.Clone(in), h.Func.Clone(in)
	low.Type, high.Type = t, t
	for i, arg := range in.Args {
		if isLong(arg) {
			low.Args[i], high.Args[i] = h.of(arg).low, h.of(arg).high
		}
	}
	return halves{h.Append(low), h.Append(high)}
}

func (h *halver) sum(op ir.Op, x, y halves) halves {
	low := h.Binary(op, x.low, y.low)
	carries := h.Compare(ir.ULT, low, x.low)
	if op == ir.Sub {
		carries = h.Compare(ir.ULT, x.low, y.low)
	}
	carry := h.Select(carries, h.Int(low.Type, 1), h.Zero(low.Type))
	return halves{low, h.Binary(op, h.Binary(op, x.high, y.high), carry)}
}

// shift moves bits out of one half, which is near, into the other.
func (h *halver) shift(op ir.Op, x halves, amount *ir.Value) halves {
	near, far, onward, back := x.high, x.low, ir.LShr, ir.Shl
	if op == ir.Shl {
		near, far, onward, back = x.low, x.high, ir.Shl, ir.LShr
	}
	fill := h.Zero(near.Type)
	if op == ir.AShr {
		fill = h.by(ir.AShr, near, 31)
	}
	within := h.by(ir.And, amount, 31)
	moved := h.Binary(op, near, within)
	crossing := h.Binary(back, h.by(back, near, 1), h.by(ir.Xor, within, 31)) // in two steps, since 32 is too far
	isShort := h.Compare(ir.ULT, amount, h.Int(amount.Type, 32))
	near = h.Select(isShort, moved, fill)
	far = h.Select(isShort, h.Binary(ir.Or, h.Binary(onward, far, within), crossing), moved)
	if op == ir.Shl {
		return halves{near, far}
	}
	return halves{far, near}
}

// consume rewrites an instruction that takes longs and gives something else.
func (h *halver) consume(in *ir.Value) *ir.Value {
	x := h.of(in.Args[0])
	switch in.Op {
	case ir.Trunc:
		return h.Resize(ir.ZExt, x.low, in.Type)
	case ir.ICmp:
		y, unsigned := h.of(in.Args[1]), in.Pred
		if in.Pred >= ir.SGT {
			unsigned -= ir.SGT - ir.UGT
		}
		tie := h.Compare(ir.EQ, x.high, y.high)
		return h.Select(tie, h.Compare(unsigned, x.low, y.low), h.Compare(in.Pred, x.high, y.high))
	}
	words := h.joined(x)
	if in.Op == ir.IntToPtr {
		return h.op(spvbin.OpBitcast, in.Type, words)
	}
	return h.bitcast(words, in.Type)
}

func (h *halver) split(pair *ir.Value) halves {
	x, isJoined := h.parts[pair]
	if !isJoined {
		x = halves{h.member(pair, 0), h.member(pair, 1)}
		h.pairs[x] = pair
	}
	return x
}

func (h *halver) joined(x halves) *ir.Value {
	pair := h.pairs[x]
	if pair == nil {
		pair = h.Insert(h.Insert(h.Poison(h.Vector(h.I32, 2)), x.low, 0), x.high, 1)
		h.parts[pair] = x
	}
	return pair
}
