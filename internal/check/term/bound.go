package term

import "math/bits"

// upperBound returns the Max of a new term, from those of its operands.
func upperBound(t *Term) uint64 {
	most := mask(t.Width)
	switch t.Op {
	case Const:
		if t.Value.wide == nil {
			return t.Value.low
		}
	case And:
		return min(t.Args[0].Max, t.Args[1].Max)
	case Or, Xor:
		return mask(bits.Len64(t.Args[0].Max | t.Args[1].Max))
	case Add:
		sum, carry := bits.Add64(t.Args[0].Max, t.Args[1].Max, 0)
		if carry == 0 {
			return min(sum, most)
		}
	case Sub:
		x := t.Args[0]
		if x.Op == Const && t.Args[1].Max <= x.Max {
			return x.Max
		}
	case Mul:
		high, product := bits.Mul64(t.Args[0].Max, t.Args[1].Max)
		if high == 0 {
			return min(product, most)
		}
	case UDiv:
		x, y := t.Args[0], t.Args[1]
		if y.Op == Const && y.Max != 0 && x.Max != Unbounded {
			return x.Max / y.Max
		}
	case URem:
		x, y := t.Args[0], t.Args[1]
		if y.Op == Const && y.Max != 0 && y.Max != Unbounded {
			return min(x.Max, y.Max-1)
		}
		return t.Args[0].Max
	case LShr:
		return t.Args[0].Max
	case Ite:
		return max(t.Args[1].Max, t.Args[2].Max)
	case Extract:
		x := t.Args[0]
		if x.Max != Unbounded {
			return min(x.Max>>t.Low, most)
		}
	case Concat:
		return boundOfPieces(t.Args)
	}
	return most
}

func boundOfPieces(pieces []*Term) uint64 {
	var bound uint64
	at := 0
	for _, piece := range pieces {
		if piece.Max != 0 && (piece.Max == Unbounded || at+bits.Len64(piece.Max) > 64) {
			return Unbounded
		}
		bound |= piece.Max << at
		at += piece.Width
	}
	return bound
}

// Significant returns how many of t's low bits may be set.
func (t *Term) Significant() int {
	switch {
	case t.Op == Const:
		return t.Value.Len()
	case t.Max != Unbounded:
		return bits.Len64(t.Max)
	case t.Op == Concat:
		top := t.Args[len(t.Args)-1]
		return t.Width - top.Width + top.Significant()
	}
	return t.Width
}

// IsChoice reports whether t is one of two constants.
func (t *Term) IsChoice() bool { return t.Op == Ite && t.Args[1].Op == Const && t.Args[2].Op == Const }

// spelled returns how many of t's bits are not written as leading zeros.
func (t *Term) spelled() int {
	switch {
	case t.Op == Const:
		return t.Value.Len()
	case t.Op == Concat && t.Args[len(t.Args)-1].Is(0):
		return t.Width - t.Args[len(t.Args)-1].Width
	}
	return t.Width
}

// signedWidth returns how many of t's bits are not written as copies of its sign.
func (b *Builder) signedWidth(t *Term) int {
	if t.Op == Const && t.Value.Bit(t.Width-1) {
		return b.Not(t).spelled() + 1
	}
	if t.Op == Concat {
		top := t.Args[len(t.Args)-1]
		width := t.Width - top.Width
		if top == b.Spread(b.Bit(t, width-1), top.Width) {
			return width
		}
	}
	return min(t.spelled()+1, t.Width)
}

// Shrink returns the same number without the bits that are written as an extension of the others.
func (b *Builder) Shrink(t *Term, signed bool) (_ *Term, stillSigned bool) {
	if !signed || t.spelled() < t.Width {
		return b.Resize(t, max(t.spelled(), 1)), false
	}
	return b.Resize(t, b.signedWidth(t)), true
}
