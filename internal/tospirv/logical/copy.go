package logical

import (
	"math/bits"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// longestUnrolled is the most bytes that a copy between unlike types moves without a loop.
const longestUnrolled = 512

func isCopy(in *ir.Value) bool {
	switch in.Intrinsic() {
	case "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove", "llvm.memset", "llvm.memset.inline":
		return in.Op == ir.Call
	}
	return false
}

// piece is a part of a variable, at some bytes from the start of a copy.
type piece struct {
	t     *ir.Type
	bytes int64
}

// copier turns one llvm.memcpy, llvm.memmove or llvm.memset into loads and stores.
type copier struct {
	*rewriter

	b         builder
	to, from  *place // from is nil for llvm.memset
	fill      *ir.Value
	flags     ir.Flags
	mayCross  bool
	built     map[*ir.Value][]*ir.Value
	byteCount *ir.Value
	aligned   int64 // what the copy promises of its buffer addresses, up to a word
}

func (r *rewriter) copy(b builder, in *ir.Value) {
	args := in.CallArgs()
	alignOf := func(i int) int64 {
		attr := in.Attrs.OfParam(i).Get(ir.AttrAlign)
		if attr != nil {
			return int64(min(attr.Int, 4))
		}
		return 1
	}
	// spot passes on the spots that the pointer in an argument may be.
	spots := func(i int, use func(*place)) {
		b.visit(r.placeOf(args[i]), func(spot *place) *ir.Value {
			if own := *spot; !isNowhere(spot.root) {
				r.checkSpot(spot, 0)
				own.offset = b.aligned(spot.offset, alignOf(i))
				use(&own)
			}
			return nil
		})
	}
	c := copier{rewriter: r, b: b, byteCount: args[2], mayCross: in.Intrinsic() == "llvm.memmove",
		built: map[*ir.Value][]*ir.Value{}}
	c.aligned = 4
	for i := range 2 {
		if vulkan.IsAddress(args[i].Type) {
			c.aligned = min(c.aligned, alignOf(i))
		}
	}
	if !args[3].IsZero() {
		c.flags = ir.Volatile
	}
	spots(0, func(to *place) {
		c.to = to
		if !args[1].Type.IsPointer() {
			c.fill = args[1]
			c.run()
			return
		}
		spots(1, func(from *place) {
			c.from = from
			c.run()
		})
	})
}

func (c *copier) run() {
	length, known := c.byteCount.Uint()
	if !known || length > vulkan.LargestSize {
		c.loop()
		return
	}
	pieces, ok := c.piecesAt(c.to, int64(length))
	switch {
	case ok && (c.from != nil || c.fill.IsZero()) && (length <= longestUnrolled || c.isWhole(pieces, int64(length))):
	case length > longestUnrolled:
		c.loop()
		return
	default:
		unit := c.unit()
		pieces = pieces[:0]
		for at := int64(0); at < int64(length); at += unit {
			pieces = append(pieces, piece{c.IntType(int(8 * unit)), at})
		}
	}
	values := make([]*ir.Value, len(pieces)) // all are loaded first, since the two may overlap
	for i, p := range pieces {
		values[i] = c.read(offset{bytes: p.bytes}, p.t)
	}
	for i, p := range pieces {
		c.move(c.to, offset{bytes: p.bytes}, p.t, values[i])
	}
}

// isWhole reports whether the copy is one load and one store.
func (c *copier) isWhole(pieces []piece, length int64) bool {
	if len(pieces) != 1 || !movesWhole(pieces[0].t, c.to.root.Type.Space) {
		return false
	}
	if c.from == nil {
		return true
	}
	others, _ := c.piecesAt(c.from, length)
	return len(others) == 1 && others[0] == pieces[0] && movesWhole(pieces[0].t, c.from.root.Type.Space)
}

func (c *copier) move(spot *place, o offset, t *ir.Type, value *ir.Value) *ir.Value {
	var align ir.Align
	if vulkan.IsAddress(spot.root.Type) {
		align = ir.AlignOf(uint64(gcd(c.aligned, gcd(o.bytes, o.modulus()))))
	}
	return c.transfer(c.b, c.moved(spot, move{offset: o}), align, access{flags: c.flags, sweeps: true, built: c.built},
		t, value)
}

func (c *copier) read(o offset, t *ir.Type) *ir.Value {
	const everyByte = 0x01010101
	switch {
	case c.from != nil:
		return c.move(c.from, o, t, nil)
	case c.fill.IsZero():
		return c.Zero(t)
	case c.fill.Op == ir.ConstInt:
		return c.Number(t, c.fill.Bits()*everyByte)
	}
	return c.b.by(ir.Mul, c.b.Resize(ir.ZExt, c.fill, t), everyByte)
}

// unit returns the size of the widest integer that divides the copy and suits both sides.
func (c *copier) unit() int64 {
	unit := min(c.aligned, int64(1)<<factsOf(c.byteCount).zeros)
	for _, spot := range [...]*place{c.to, c.from} {
		if spot != nil {
			unit = gcd(gcd(unit, c.grain(c.typeAt(spot))), gcd(spot.bytes, spot.modulus()))
		}
	}
	return unit
}

func (c *copier) loop() {
	b, unit := c.b, c.unit()
	t := c.IntType(int(8 * unit))
	count := b.by(ir.LShr, b.word(c.byteCount), int64(bits.TrailingZeros64(uint64(unit))))
	var backward *ir.Value
	if c.mayCross && c.from.root == c.to.root {
		backward = b.Compare(ir.UGT, b.count(c.to.offset, 1), b.count(c.from.offset, 1))
	}
	known := facts{high: unbounded}
	length, ok := c.byteCount.Uint()
	if ok {
		known.high = int64(min(length, vulkan.LargestSize))/unit - 1
	}
	b.repeat(count, func(i *ir.Value) {
		if backward != nil {
			i = b.Select(backward, b.Binary(ir.Sub, b.by(ir.Sub, count, 1), i), i)
		}
		o := offset{terms: []term{{i, unit, known}}}
		c.move(c.to, o, t, c.read(o, t))
	})
}

// piecesAt returns the largest parts of a variable that make up length bytes from a spot, if they are known.
func (l *Legalizer) piecesAt(spot *place, length int64) (pieces []piece, ok bool) {
	if vulkan.IsAddress(spot.root.Type) {
		return nil, false
	}
	t, o := l.typeAt(spot), spot.offset
	for len(o.terms) > 0 {
		low, high := o.span()
		switch {
		case t.Kind == ir.StructKind && len(t.Fields) > 0:
			i := l.firstField(t, low)
			if len(t.Fields) > 1 && (low < l.offsetOf(t, i) || high+length > l.offsetOf(t, i)+l.extent(t.Fields[i])) {
				return nil, false
			}
			t, o = t.Fields[i], o.shifted(-l.offsetOf(t, i))
		case t.Kind == ir.ArrayKind && l.size(t.Elem) > 0:
			_, o = o.partition(l.size(t.Elem))
			low, high = o.span()
			if len(o.terms) == 0 {
				t = l.Array(t.Elem, 0)
				continue
			}
			t = t.Elem
			if low < 0 || high+length > l.size(t) {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	ok = !vulkan.IsHandle(t) || spot.coordinate == nil
	return pieces, ok && l.cover(t, -o.bytes, length, &pieces)
}

// cover adds the parts of a t, which starts at some bytes from the start of a copy, that the copy holds. It
// fails if a number is cut.
func (l *Legalizer) cover(t *ir.Type, start, length int64, pieces *[]piece) bool {
	const mostPieces = 4096
	extent := l.extent(t)
	switch {
	case vulkan.IsVacant(t) || extent == 0 || start >= length || start+extent <= 0:
		return true
	case start >= 0 && start+extent <= length:
		*pieces = append(*pieces, piece{t, start})
		return len(*pieces) <= mostPieces
	case t.Kind == ir.StructKind:
		for i := l.firstField(t, -start); i < len(t.Fields) && start+l.offsetOf(t, i) < length; i++ {
			if !l.cover(t.Fields[i], start+l.offsetOf(t, i), length, pieces) {
				return false
			}
		}
		return true
	case t.Kind != ir.ArrayKind && (!t.IsVector() || t.Elem.Bits%8 != 0) || l.size(t.Elem) == 0:
		return false
	}
	stride := l.size(t.Elem)
	for at := max(-start, 0) / stride * stride; at < extent && start+at < length; at += stride {
		if !l.cover(t.Elem, start+at, length, pieces) {
			return false
		}
	}
	return true
}
