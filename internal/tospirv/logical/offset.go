package logical

import (
	"math"
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// unbounded is past every offset, and small enough for sums of many not to overflow.
const (
	unboundedBits = 40
	unbounded     = 1 << unboundedBits
)

// offset is a number of bytes: a constant and a sum of terms. Code computes it modulo 2^32.
type offset struct {
	bytes int64
	terms []term
}

// term is an integer, taken as signed, times a positive scale.
type term struct {
	index *ir.Value
	scale int64
	facts
}

func (t term) step() int64 { return t.scale << t.zeros }

func clamp(n int64) int64 { return min(max(n, -unbounded), unbounded) }

// times multiplies two numbers, and saturates.
func times(a, b int64) int64 {
	product := float64(a) * float64(b)
	if product > unbounded {
		return unbounded
	} else if product < -unbounded {
		return -unbounded
	}
	return a * b
}

func (o offset) isZero() bool { return o.bytes == 0 && len(o.terms) == 0 }

func (o offset) shifted(bytes int64) offset { return offset{clamp(o.bytes + bytes), o.terms} }

func (o offset) plus(other offset) offset {
	return offset{clamp(o.bytes + other.bytes), append(slices.Clip(o.terms), other.terms...)}
}

// span returns the least and the greatest value.
func (o offset) span() (low, high int64) {
	low, high = o.bytes, o.bytes
	for _, t := range o.terms {
		low, high = low+times(t.low, t.scale), high+times(t.high, t.scale)
	}
	return low, high
}

// modulus returns a number that divides the sum of the terms; 0 if there are none.
func (o offset) modulus() (n int64) {
	for _, t := range o.terms {
		n = gcd(n, t.step())
	}
	return n
}

// partition returns the whole strides in o, and the rest, whose constant is within one stride.
func (o offset) partition(stride int64) (whole, rest offset) {
	rest.bytes = remainder(o.bytes, stride)
	whole.bytes = o.bytes - rest.bytes
	for _, t := range o.terms {
		if t.step()%stride == 0 {
			whole.terms = append(whole.terms, t)
		} else {
			rest.terms = append(rest.terms, t)
		}
	}
	return whole, rest
}

// scaled returns index times scale. The index is known to be from low to high.
func scaled(index *ir.Value, scale, low, high int64) offset {
	if index.Op == ir.ConstInt || index.IsUndefined() || scale == 0 {
		return offset{bytes: times(index.Signed(), scale)}
	}
	known := factsOf(index)
	known.low, known.high = max(known.low, low), min(known.high, high)
	return offset{terms: []term{{index, scale, known}}}
}

// word returns an index as an i32.
func (b builder) word(index *ir.Value) *ir.Value {
	switch {
	case index.Op == ir.ConstInt:
		return b.Int(b.I32, index.Signed())
	case index.Op == ir.ZExt || index.Op == ir.SExt:
		return b.Resize(index.Op, index.Args[0], b.I32)
	}
	return b.Resize(ir.SExt, index, b.I32)
}

// count returns o divided by unit, which divides its constant and its modulus.
func (b builder) count(o offset, unit int64) *ir.Value {
	if len(o.terms) == 0 {
		return b.Int(b.I32, o.bytes/unit)
	}
	// Where offsets wrap around, terms may be right only in sum, so that is what loses its low bits.
	termUnit := unit
	if len(o.terms) > 1 && b.Layout().IndexBits(ir.PrivateSpace) <= 32 {
		for _, t := range o.terms {
			termUnit = gcd(termUnit, t.scale)
		}
	}
	b.l.Spend(len(o.terms))
	sum := b.sum(ir.Add, len(o.terms), func(i int) *ir.Value { return b.countTerm(o.terms[i], termUnit) })
	return b.by(ir.Add, b.by(ir.AShr, sum, log2(unit/termUnit)), o.bytes/unit)
}

// countTerm returns t divided by unit, modulo 2^32.
func (b builder) countTerm(t term, unit int64) *ir.Value {
	common := gcd(unit, t.scale)
	places, shift, most := log2(unit/common), ir.AShr, int64(math.MaxInt32)
	if t.low >= 0 {
		shift, most = ir.LShr, math.MaxUint32
	}
	index := t.index
	fits := t.low >= math.MinInt32 && t.high <= most
	if places > 0 && isLong(index) && !fits { // another term may take back its high bits
		index, places = b.by(shift, index, places), 0
	}
	return b.by(ir.Mul, b.by(shift, b.word(index), places), t.scale/common)
}

// log2 takes a power of two.
func log2(n int64) int64 { return int64(bits.TrailingZeros64(uint64(n))) }

// divide returns which element of an array holds the byte at o, and where in the element that is.
func (b builder) divide(o offset, stride int64) (index *ir.Value, rest offset) {
	whole, rest := o.partition(stride)
	low, high := rest.span()
	if low >= 0 && high < stride {
		return b.count(whole, stride), rest
	}
	least, _ := whole.span()
	if low < 0 || least < 0 && high > math.MaxInt32 { // only the sum is known to be a place in the array
		whole, rest = offset{}, o
	}
	unit := gcd(stride, rest.modulus())
	inUnit := remainder(rest.bytes, unit)
	units, each := b.count(rest.shifted(-inUnit), unit), stride/unit
	index = b.by(ir.UDiv, units, each)
	if !whole.isZero() {
		index = b.Binary(ir.Add, b.count(whole, stride), index)
	}
	return index, offset{inUnit, []term{{b.Binary(ir.URem, units, b.Int(b.I32, each)), unit, facts{high: each - 1}}}}
}

// aligned returns o in a form that shows it to be a multiple of align, as an access promises.
func (b builder) aligned(o offset, align int64) offset {
	if align <= 1 || o.modulus()%align == 0 {
		return o
	}
	low, high := o.span()
	units := b.by(ir.LShr, b.count(o, 1), log2(align))
	return offset{terms: []term{{units, align, facts{low: max(low, 0) / align, high: clamp(high) / align}}}}
}

// narrowed returns o in a form that shows it to be from 0 to most, as a branch has found.
func (b builder) narrowed(o offset, most int64) offset {
	step := o.modulus()
	low, high := o.span()
	if step == 0 || low >= 0 && high <= most || most > vulkan.LargestSize {
		return o
	}
	first := remainder(o.bytes, step)
	if first+step > most {
		return offset{bytes: first}
	}
	return offset{first, []term{{b.count(o.shifted(-first), step), step, facts{high: (most - first) / step}}}}
}

// remainder is never negative.
func remainder(n, divisor int64) int64 { return (n%divisor + divisor) % divisor }
