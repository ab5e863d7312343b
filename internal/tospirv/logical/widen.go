package logical

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// widener computes in 32 bits what the IR does in 8 or 16. Afterwards a small number comes only from a load or from
// a truncation, and goes only to a store or an extension. A device that can merely hold such numbers allows that.
type widener struct {
	*Legalizer

	lacked []*ir.Type
	exact  map[*ir.Value]bool // the truncations of floats that lose nothing
}

func (w *widener) isSmall(v *ir.Value) bool { return slices.Contains(w.lacked, v.Type.Scalar()) }

func (w *widener) touches(in *ir.Value) bool {
	return w.isSmall(in) || slices.ContainsFunc(in.Args, w.isSmall)
}

func (w *widener) wideType(t *ir.Type) *ir.Type {
	if t.Scalar().IsFloat() {
		return w.Like(t, w.Float)
	}
	return w.Like(t, w.I32)
}

func (w *widener) function(f *ir.Func) {
	if !f.HasInst(w.touches) {
		return
	}
	var phis []*ir.Value
	for _, block := range f.Blocks {
		var cuts []*ir.Value
		for i, phi := range block.Phis() {
			if w.isSmall(phi) {
				wide := f.NewValue(ir.Phi, w.wideType(phi.Type), phi.Args...)
				phi.Rewrite(truncation(phi.Type), wide)
				block.Insts[i], w.exact[phi] = wide, true
				phis, cuts = append(phis, wide), append(cuts, phi)
			}
		}
		block.Insts = slices.Insert(block.Insts, len(block.Phis()), cuts...)
	}
	w.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if in.Op == ir.Phi || !w.touches(in) {
			return in
		}
		return w.rewrite(b, in)
	})
	for _, phi := range phis {
		w.convertPhi(f, phi, w.loose)
	}
	w.sweep(f, func(in *ir.Value) bool { return !w.isSmall(in) })
	for in := range f.Insts() {
		if w.isSmall(in) {
			in.SetName("") // spirv-val counts OpName as a use that needs the arithmetic
		}
	}
}

func truncation(t *ir.Type) ir.Op {
	if t.Scalar().IsFloat() {
		return ir.FPTrunc
	}
	return ir.Trunc
}

// loose returns a small value in 32 bits. The high bits of an integer may be anything.
func (w *widener) loose(b builder, v *ir.Value) *ir.Value {
	t := w.wideType(v.Type)
	switch {
	case !w.isSmall(v):
		return v
	case v.IsUndefined():
		return b.Undef(t)
	case v.IsConstant() && !v.IsConstExpr():
		return w.wideConstant(v, t)
	case (v.Op == ir.Trunc || w.exact[v]) && v.Args[0].Type == t:
		return v.Args[0]
	case t.Scalar().IsFloat():
		return b.Inst(ir.FPExt, t, v)
	}
	return b.Inst(ir.ZExt, t, v)
}

func (w *widener) wideConstant(c *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case t.IsVector():
		lanes := make([]*ir.Value, t.Lanes())
		for i := range lanes {
			lanes[i] = w.wideConstant(w.Member(c, uint64(i)), t.Elem)
		}
		return w.Aggregate(t, lanes)
	case t.IsFloat():
		return w.Number(t, ieee.Float.Round(ieee.Half.Value(c.Bits())))
	}
	return w.Number(t, c.Bits())
}

// extended returns a small value in 32 bits, with the same value.
func (w *widener) extended(b builder, v *ir.Value, signed bool) *ir.Value {
	x, spare := w.loose(b, v), int64(32-v.Type.Scalar().Bits)
	switch {
	case !w.isSmall(v) || v.Type.Scalar().IsFloat():
		return x
	case signed:
		return b.by(ir.AShr, b.by(ir.Shl, x, spare), spare)
	case v.Op == ir.Trunc:
		return b.by(ir.And, x, math.MaxUint32>>spare)
	}
	return x
}

// cut returns a value of 32 bits as one of type t, which may be that.
func (w *widener) cut(b builder, x *ir.Value, t *ir.Type) *ir.Value {
	return b.Cast(truncation(t), x, t)
}

func (w *widener) rewrite(b builder, in *ir.Value) *ir.Value {
	switch {
	case in.Op == ir.BitCast:
		return w.fromWords(b, w.toWords(b, in.Args[0]), in.Type)
	case in.Op.IsCast():
		return w.convert(b, in)
	case in.Op == ir.Store && in.Args[0].IsConstant():
		in.Args[0] = w.cut(b, w.loose(b, in.Args[0]), in.Args[0].Type)
	case in.Op == ir.Switch:
		for i := 0; i < len(in.Args); i += 2 {
			in.Args[i] = w.extended(b, in.Args[i], false)
		}
	case in.Op.IsBinary(), in.Op == ir.ICmp, in.Op == ir.FCmp, in.Op == ir.FNeg, in.Op == ir.Select,
		in.Op == ir.ExtractElement, in.Op == ir.InsertElement, in.Op == ir.ShuffleVector:
		return w.compute(b, in)
	}
	return in
}

// compute repeats an instruction on 32 bits. A float has enough for the sum, the product
// or the quotient of two halves to round as it would have.
func (w *widener) compute(b builder, in *ir.Value) *ir.Value {
	own := b.Func.Clone(in)
	own.Flags &^= ir.NSW | ir.NUW | ir.Disjoint
	for i, arg := range in.Args {
		isIndex := i == len(in.Args)-1 && (in.Op == ir.ExtractElement || in.Op == ir.InsertElement)
		switch {
		case in.Op == ir.SDiv, in.Op == ir.AShr && i == 0, in.Op == ir.ICmp && in.Pred >= ir.SGT:
			own.Args[i] = w.extended(b, arg, true)
		case in.Op == ir.UDiv, in.Op == ir.URem, in.Op == ir.LShr, in.Op == ir.AShr, in.Op == ir.ICmp,
			in.Op == ir.Shl && i == 1, isIndex:
			own.Args[i] = w.extended(b, arg, false)
		default:
			own.Args[i] = w.loose(b, arg)
		}
	}
	if !w.isSmall(in) {
		return b.Append(own)
	}
	own.Type = w.wideType(in.Type)
	result := w.cut(b, b.Append(own), in.Type)
	w.exact[result] = !in.Op.IsBinary()
	return result
}

func (w *widener) convert(b builder, in *ir.Value) *ir.Value {
	from := in.Args[0]
	wide := w.wideType(in.Type)
	switch in.Op {
	case ir.FPTrunc:
		return in
	case ir.Trunc, ir.ZExt, ir.SExt:
		if from.Type == wide {
			return in
		}
		extend := ir.ZExt
		if in.Op == ir.SExt {
			extend = ir.SExt
		}
		x := w.extended(b, from, in.Op == ir.SExt)
		return b.Resize(extend, b.Resize(extend, x, wide), in.Type)
	case ir.FPExt:
		return b.Cast(ir.FPExt, w.loose(b, from), in.Type)
	default:
		x := w.extended(b, from, in.Op == ir.SIToFP)
		if !w.isSmall(in) {
			return b.Inst(in.Op, in.Type, x)
		}
		return w.cut(b, b.Inst(in.Op, wide, x), in.Type)
	}
}

// toWords returns the bits of a value, lowest first.
func (w *widener) toWords(b builder, x *ir.Value) (words []*ir.Value) {
	width := x.Type.Scalar().Bits
	if width >= 32 {
		all := b.bitcast(x, w.wordsType(x.Type))
		for i := range all.Type.Lanes() {
			words = append(words, b.lane(all, i))
		}
		return words
	}
	wide := w.extended(b, x, false)
	for i := range x.Type.Lanes() {
		lane := b.lane(wide, i)
		if lane.Type.IsFloat() {
			pair := b.Insert(b.Zero(b.Vector(b.Float, 2)), b.Cast(ir.FPExt, lane, b.Float), 0)
			lane = b.glsl(spvbin.GLSLPackHalf2x16, b.I32, pair)
		}
		lane = b.by(ir.Shl, b.Resize(ir.ZExt, lane, b.I32), int64(i*width%32))
		if i*width%32 == 0 {
			words = append(words, lane)
		} else {
			words[len(words)-1] = b.Binary(ir.Or, words[len(words)-1], lane)
		}
	}
	return words
}

func (w *widener) wordsType(t *ir.Type) *ir.Type {
	count := t.Scalar().Bits * t.Lanes() / 32
	if count > 1 {
		return w.Vector(w.I32, count)
	}
	return w.I32
}

func (w *widener) fromWords(b builder, words []*ir.Value, t *ir.Type) *ir.Value {
	width := t.Scalar().Bits
	if width >= 32 {
		return b.bitcast(b.lanes(w.wordsType(t), func(i int) *ir.Value { return words[i] }), t)
	}
	wide := b.lanes(w.wideType(t), func(i int) *ir.Value {
		lane := b.by(ir.LShr, words[i*width/32], int64(i*width%32))
		if t.Scalar().IsFloat() {
			return b.Extract(b.glsl(spvbin.GLSLUnpackHalf2x16, b.Vector(b.Float, 2), lane), 0)
		}
		return lane
	})
	result := w.cut(b, wide, t)
	w.exact[result] = true
	return result
}
