package term

import "slices"

// Add returns the sum, modulo 2^width as all arithmetic is.
func (b *Builder) Add(x, y *Term) *Term { return b.Binary(Add, x, y) }

// Sub returns the difference.
func (b *Builder) Sub(x, y *Term) *Term { return b.Binary(Sub, x, y) }

// Mul returns the product.
func (b *Builder) Mul(x, y *Term) *Term { return b.Binary(Mul, x, y) }

// Neg returns 0 - x.
func (b *Builder) Neg(x *Term) *Term { return b.Sub(b.Zero(x.Width), x) }

// Plus adds a number.
func (b *Builder) Plus(x *Term, n uint64) *Term { return b.Add(x, b.Uint(x.Width, n)) }

// NegIf returns -x if the condition holds, and else x.
func (b *Builder) NegIf(condition, x *Term) *Term { return b.Ite(condition, b.Neg(x), x) }

// Abs returns the magnitude of a signed number.
func (b *Builder) Abs(x *Term) *Term { return b.NegIf(b.Sign(x), x) }

func (t *Term) isSum() bool { return t.Op == Add || t.Op == Sub }

// SplitOffset returns x as a term plus a constant. The term is nil if x is a constant.
// Sums keep their constant on top, so that addresses with one base can be compared.
func (b *Builder) SplitOffset(x *Term) (rest, offset *Term) {
	switch {
	case x.Op == Const:
		return nil, x
	case x.Op == Add && x.Args[1].Op == Const:
		return x.Args[0], x.Args[1]
	}
	return x, b.Zero(x.Width)
}

func (b *Builder) add(x, y *Term) *Term {
	if x.Width == 1 {
		return b.Xor(x, y)
	}
	x, y = ordered(x, y)
	x, offsetX := b.SplitOffset(x)
	y, offsetY := b.SplitOffset(y)
	offset := b.Add(offsetX, offsetY)
	if y != nil {
		x = b.combine(Add, x, y)
		if x.Op == Const || x.Op == Add && x.Args[1].Op == Const {
			return b.Add(x, offset)
		}
	}
	if offset.Is(0) {
		return x
	}
	return b.node(Add, x.Width, x, offset)
}

func (b *Builder) sub(x, y *Term) *Term {
	if x.Width == 1 {
		return b.Xor(x, y)
	}
	restX, offsetX := b.SplitOffset(x)
	restY, offsetY := b.SplitOffset(y)
	switch {
	case restY == nil:
		return b.Add(x, b.Neg(y))
	case restX == nil && !restY.isSum() && restY == y:
		return b.node(Sub, x.Width, x, y) // in this form it keeps a bound
	case restX == nil:
		restX = b.Zero(x.Width)
	}
	return b.Add(b.combine(Sub, restX, restY), b.Sub(offsetX, offsetY))
}

// mostSummands bounds the search for terms that cancel.
const mostSummands = 10

// summand is a term that is added or, if negative, subtracted.
type summand struct {
	*Term

	negative bool
}

func appendSummands(list []summand, t *Term, negative bool, depth int) []summand {
	if !t.isSum() || depth == 0 || len(list) >= mostSummands {
		return append(list, summand{t, negative})
	}
	list = appendSummands(list, t.Args[0], negative, depth-1)
	return appendSummands(list, t.Args[1], negative != (t.Op == Sub), depth-1)
}

// combine adds or subtracts two terms. It regroups them only if something cancels.
func (b *Builder) combine(op Op, x, y *Term) *Term {
	if x == y && op == Sub {
		return b.Zero(x.Width)
	}
	const depth = 4
	var left []summand
	cancels := false
	for _, s := range appendSummands(appendSummands(nil, x, false, depth), y, op == Sub, depth) {
		at := slices.Index(left, summand{s.Term, !s.negative})
		if at >= 0 && s.Op != Const {
			left, cancels = slices.Delete(left, at, at+1), true
		} else {
			left = append(left, s)
		}
	}
	if !cancels {
		if op == Add {
			x, y = ordered(x, y)
		}
		return b.node(op, x.Width, x, y)
	}
	added, subtracted := b.Zero(x.Width), b.Zero(x.Width)
	for _, s := range left {
		if s.negative {
			subtracted = b.Add(subtracted, s.Term)
		} else {
			added = b.Add(added, s.Term)
		}
	}
	return b.Sub(added, subtracted)
}

// IteOfSums is Ite that keeps a summand of both outside the choice, as the base of two addresses.
func (b *Builder) IteOfSums(condition, x, y *Term) *Term {
	const depth = 4
	others := appendSummands(nil, y, false, depth)
	for _, s := range appendSummands(nil, x, false, depth) {
		if !s.negative && s.Op != Const && slices.Contains(others, s) {
			return b.Add(s.Term, b.Ite(condition, b.Sub(x, s.Term), b.Sub(y, s.Term)))
		}
	}
	return b.Ite(condition, x, y)
}

// exponent returns n if t is the constant 2^n.
func exponent(t *Term) (n int, ok bool) {
	n = t.Value.Len() - 1
	return n, t.Op == Const && n >= 0 && t.Value.Equal(Word{}.Above(n, Uint(1)))
}

func (b *Builder) mul(x, y *Term) *Term {
	x, y = ordered(x, y)
	n, isPower := exponent(y)
	switch {
	case x.Width == 1:
		return b.And(x, y)
	case y.Is(0):
		return y
	case isPower:
		return b.Binary(Shl, x, b.Uint(x.Width, uint64(n)))
	case y.IsOnes():
		return b.Neg(x)
	case x.IsChoice() && y.Op == Const:
		return b.Ite(x.Args[0], b.Mul(x.Args[1], y), b.Mul(x.Args[2], y))
	}
	// A product that cannot overflow is made in as few bits as it needs.
	width := x.spelled() + y.spelled()
	if width < x.Width {
		return b.Resize(b.Mul(b.Resize(x, width), b.Resize(y, width)), x.Width)
	}
	width = b.signedWidth(x) + b.signedWidth(y)
	if width < x.Width {
		return b.SignResize(b.Mul(b.Resize(x, width), b.Resize(y, width)), x.Width)
	}
	return b.node(Mul, x.Width, x, y)
}

// divide works in as few bits as the operands have.
func (b *Builder) divide(op Op, x, y *Term) *Term {
	n, isPower := exponent(y)
	width := max(x.spelled(), y.spelled(), 1)
	switch {
	case isPower && op == UDiv:
		return b.Binary(LShr, x, b.Uint(x.Width, uint64(n)))
	case isPower:
		return b.And(x, b.Word(x.Width, Ones(n)))
	case op == URem && (x.Is(0) || y.Op == Const && x.Max < y.Max):
		return x
	case width == x.Width:
		return b.node(op, x.Width, x, y)
	}
	narrow := b.Resize(b.Binary(op, b.Resize(x, width), b.Resize(y, width)), x.Width)
	if op == UDiv {
		return b.Ite(b.IsZero(y), b.Ones(x.Width), narrow)
	}
	return narrow
}

// LowBits returns the low bits of x, worked out from those of its summands and factors.
func (b *Builder) LowBits(x *Term, width int) *Term {
	var low func(x *Term, depth int) *Term
	low = func(x *Term, depth int) *Term {
		if depth == 0 || !x.isSum() && x.Op != Mul {
			return b.Resize(x, width)
		}
		return b.Binary(x.Op, low(x.Args[0], depth-1), low(x.Args[1], depth-1))
	}
	return low(x, 6)
}
