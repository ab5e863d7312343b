package term

import "slices"

// Extract returns width bits of x, from bit low up.
func (b *Builder) Extract(x *Term, low, width int) *Term {
	switch {
	case width == x.Width:
		return x
	case x.Op == Const:
		return b.Word(width, x.Value.Slice(low, width))
	case x.Op == Extract:
		return b.Extract(x.Args[0], x.Low+low, width)
	case x.Op == Not:
		return b.Not(b.Extract(x.Args[0], low, width))
	case x.IsChoice():
		return b.Ite(x.Args[0], b.Extract(x.Args[1], low, width), b.Extract(x.Args[2], low, width))
	case x.Op != Concat:
		return b.intern(Term{Op: Extract, Width: width, Low: low}, x)
	}
	var pieces []*Term
	at := 0
	for _, piece := range x.Args {
		from, to := max(low, at), min(low+width, at+piece.Width)
		if from < to {
			pieces = append(pieces, b.Extract(piece, from-at, to-from))
		}
		at += piece.Width
	}
	return b.Concat(pieces...)
}

// Bit returns one bit of x.
func (b *Builder) Bit(x *Term, i int) *Term { return b.Extract(x, i, 1) }

// Sign returns the top bit of x.
func (b *Builder) Sign(x *Term) *Term { return b.Bit(x, x.Width-1) }

// Concat joins one or more pieces, the lowest first.
func (b *Builder) Concat(pieces ...*Term) *Term {
	width := 0
	if allConstant(pieces) {
		var value Word
		for _, piece := range pieces {
			value = value.Above(width, piece.Value)
			width += piece.Width
		}
		return b.Word(width, value)
	}
	var joined []*Term
	for _, piece := range pieces {
		width += piece.Width
		if piece.Op != Concat {
			joined = b.appendPiece(joined, piece)
			continue
		}
		for _, inner := range piece.Args {
			joined = b.appendPiece(joined, inner)
		}
	}
	if len(joined) == 1 {
		return joined[0]
	}
	return b.node(Concat, width, joined...)
}

// appendPiece adds a piece above the others, as a part of the last one if they belong together.
func (b *Builder) appendPiece(pieces []*Term, high *Term) []*Term {
	if len(pieces) == 0 {
		return append(pieces, high)
	}
	last := len(pieces) - 1
	low := pieces[last]
	switch {
	case low.Op == Const && high.Op == Const:
		pieces[last] = b.Concat(low, high)
	case low.Op == Extract && high.Op == Extract && low.Args[0] == high.Args[0] && low.Low+low.Width == high.Low:
		pieces[last] = b.Extract(low.Args[0], low.Low, low.Width+high.Width)
	case low.IsChoice() && high.IsChoice() && low.Args[0] == high.Args[0]:
		pieces[last] = b.Ite(low.Args[0], b.Concat(low.Args[1], high.Args[1]), b.Concat(low.Args[2], high.Args[2]))
	case low.Op == Extract && high.Is(0) && low.Low+low.Width >= low.Args[0].Significant():
		// The zeros are the bits that follow, which is how they were split off.
		whole := low.Args[0]
		more := min(high.Width, whole.Width-low.Low-low.Width)
		pieces[last] = b.Extract(whole, low.Low, low.Width+more)
		if more < high.Width {
			pieces = append(pieces, b.Zero(high.Width-more))
		}
	default:
		pieces = append(pieces, high)
	}
	return pieces
}

// Resize returns x with zeros above it, or without its high bits.
func (b *Builder) Resize(x *Term, width int) *Term {
	if width <= x.Width {
		return b.Extract(x, 0, width)
	}
	return b.Concat(x, b.Zero(width-x.Width))
}

// SignResize returns x with copies of its sign above it, or without its high bits.
func (b *Builder) SignResize(x *Term, width int) *Term {
	if width <= x.Width {
		return b.Extract(x, 0, width)
	}
	return b.Concat(x, b.Spread(b.Sign(x), width-x.Width))
}

// Spread returns copies of a bit.
func (b *Builder) Spread(bit *Term, width int) *Term { return b.Ite(bit, b.Ones(width), b.Zero(width)) }

func (b *Builder) shift(op Op, x, by *Term) *Term {
	switch {
	case x.Is(0), by.Is(0):
		return x
	case by.Op != Const:
		return b.node(op, x.Width, x, by)
	case by.Max >= uint64(x.Width):
		return b.Zero(x.Width)
	}
	n := int(by.Max)
	if op == Shl {
		return b.Concat(b.Zero(n), b.Extract(x, 0, x.Width-n))
	}
	return b.Concat(b.Extract(x, n, x.Width-n), b.Zero(n))
}

// AShr shifts x right, with copies of its sign.
func (b *Builder) AShr(x, by *Term) *Term {
	if by.Op == Const {
		n := int(min(by.Max, uint64(x.Width-1)))
		return b.SignResize(b.Extract(x, n, x.Width-n), x.Width)
	}
	sign := b.Spread(b.Sign(x), x.Width)
	return b.Xor(b.Binary(LShr, b.Xor(x, sign), by), sign)
}

// mostRuns is how many runs of equal bits a constant may have, to be taken for a mask of fields.
const mostRuns = 5

// appendCuts adds the bits at which the pieces of t, and the runs of a constant that has few, start.
func appendCuts(cuts []int, t *Term, at int) []int {
	cuts = append(cuts, at)
	switch t.Op {
	case Concat:
		for _, piece := range t.Args {
			cuts = appendCuts(cuts, piece, at)
			at += piece.Width
		}
	case Const:
		before := len(cuts)
		for i := 1; i < t.Width && len(cuts)-before <= mostRuns; i++ {
			if t.Value.Bit(i) != t.Value.Bit(i-1) {
				cuts = append(cuts, at+i)
			}
		}
		if len(cuts)-before >= mostRuns {
			cuts = cuts[:before]
		}
	}
	return cuts
}

// byFields applies a bitwise operator field by field, if it needs computing in at most one stretch. Else it returns
// nil.
func (b *Builder) byFields(op Op, x, y *Term) *Term {
	cuts := append(appendCuts(appendCuts(nil, x, 0), y, 0), x.Width)
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	isPlain := func(i int) bool {
		zeroX, onesX := x.uniform(cuts[i], cuts[i+1])
		zeroY, onesY := y.uniform(cuts[i], cuts[i+1])
		return zeroX || zeroY || op != Xor && (onesX || onesY)
	}
	var fields [][2]int
	computed := 0
	for i := 0; i+1 < len(cuts); i++ {
		from := cuts[i]
		if !isPlain(i) {
			computed++
			for i+2 < len(cuts) && !isPlain(i+1) {
				i++
			}
		}
		fields = append(fields, [2]int{from, cuts[i+1] - from})
	}
	if computed > 1 || len(fields) == 1 {
		return nil
	}
	pieces := make([]*Term, len(fields))
	for i, field := range fields {
		pieces[i] = b.Binary(op, b.Extract(x, field[0], field[1]), b.Extract(y, field[0], field[1]))
	}
	return b.Concat(pieces...)
}

// uniform reports whether some bits, which lie in one piece of t, are written as all zeros or all ones.
func (t *Term) uniform(from, to int) (zeros, ones bool) {
	if t.Op == Concat {
		for _, piece := range t.Args {
			if from < piece.Width {
				return piece.uniform(from, to)
			}
			from, to = from-piece.Width, to-piece.Width
		}
	}
	if t.Op != Const {
		return false, false
	}
	field := t.Value.Slice(from, to-from)
	return field.Is(0), field.Equal(Ones(to - from))
}
