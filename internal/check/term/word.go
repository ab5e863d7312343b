package term

import (
	"math/big"
	"math/bits"
)

// Word is an unsigned number of any size. The zero Word is 0.
type Word struct {
	low  uint64
	wide *big.Int // the whole number, if and only if it does not fit low; never changed
}

// Uint returns a number as a word.
func Uint(n uint64) Word { return Word{low: n} }

// FromBig returns n modulo 2^width. It does not keep or change n.
func FromBig(n *big.Int, width int) Word {
	if n.Sign() < 0 || n.BitLen() > width {
		return own(new(big.Int).And(n, Ones(width).Big()))
	}
	return own(new(big.Int).Set(n))
}

// own wraps a non-negative number that nothing else holds.
func own(n *big.Int) Word {
	if n.IsUint64() {
		return Word{low: n.Uint64()}
	}
	var low uint64
	for i, digit := range n.Bits()[:64/bits.UintSize] {
		low |= uint64(digit) << (i * bits.UintSize)
	}
	return Word{low: low, wide: n}
}

// Ones returns 2^width - 1.
func Ones(width int) Word {
	if width <= 64 {
		return Word{low: mask(width)}
	}
	n := new(big.Int).Lsh(big.NewInt(1), uint(width))
	return Word{low: mask(64), wide: n.Sub(n, big.NewInt(1))}
}

func mask(width int) uint64 { return ^uint64(0) >> (64 - min(width, 64)) }

// Low returns the lowest 64 bits.
func (w Word) Low() uint64 { return w.low }

// Big returns the number, which the caller must not change.
func (w Word) Big() *big.Int {
	if w.wide != nil {
		return w.wide
	}
	return new(big.Int).SetUint64(w.low)
}

// Signed returns, as a new number, what the word means in two's complement of a width.
func (w Word) Signed(width int) *big.Int {
	n := new(big.Int).Set(w.Big())
	if w.Bit(width - 1) {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return n
}

// Is reports whether the word is this number.
func (w Word) Is(n uint64) bool { return w.wide == nil && w.low == n }

// Equal reports whether two words are the same number.
func (w Word) Equal(other Word) bool {
	if w.wide == nil || other.wide == nil {
		return w == other
	}
	return w.wide.Cmp(other.wide) == 0
}

// Less reports whether w is the smaller number.
func (w Word) Less(other Word) bool {
	if w.wide == nil && other.wide == nil {
		return w.low < other.low
	}
	return w.Big().Cmp(other.Big()) < 0
}

// Bit reports whether a bit is set.
func (w Word) Bit(i int) bool {
	if w.wide != nil {
		return w.wide.Bit(i) == 1
	}
	return w.low>>i&1 == 1
}

// Len returns how many bits the number needs.
func (w Word) Len() int {
	if w.wide != nil {
		return w.wide.BitLen()
	}
	return bits.Len64(w.low)
}

// Slice returns width bits, from bit low up.
func (w Word) Slice(low, width int) Word {
	if w.wide == nil || low+width <= 64 {
		return Word{low: w.low >> low & mask(width)}
	}
	return FromBig(new(big.Int).Rsh(w.wide, uint(low)), width)
}

// Above returns w with high placed from a bit up. Those bits of w must be clear.
func (w Word) Above(at int, high Word) Word {
	switch {
	case high.Is(0):
		return w
	case at+high.Len() <= 64:
		return Word{low: w.low | high.low<<at}
	}
	n := new(big.Int).Lsh(high.Big(), uint(at))
	return own(n.Or(n, w.Big()))
}

// Hash mixes the number into a hash.
func (w Word) Hash(h uint64) uint64 {
	h = Mix(h, w.low)
	for at := 64; at < w.Len(); at += 64 {
		h = Mix(h, w.Slice(at, 64).low)
	}
	return h
}

// Mix returns a hash of two numbers.
func Mix(h, n uint64) uint64 {
	h = (h ^ h>>31 + n + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// HashText returns a hash of a name that is the same in every run.
func HashText(text string) uint64 {
	var h uint64
	for i := range len(text) {
		h = Mix(h, uint64(text[i]))
	}
	return h
}

func truth(b bool) Word {
	if b {
		return Word{low: 1}
	}
	return Word{}
}

// compute applies an operator of two operands of a width. A quotient by zero has every bit set,
// and a remainder by zero is the dividend, as long division gives them.
func compute(op Op, width int, x, y Word) Word {
	switch {
	case op == Eq:
		return truth(x.Equal(y))
	case op == Ult:
		return truth(x.Less(y))
	case op == UDiv && y.Is(0):
		return Ones(width)
	case op == URem && y.Is(0):
		return x
	case (op == Shl || op == LShr) && !y.Less(Uint(uint64(width))):
		return Word{}
	case width <= 64:
		return Word{low: computeNarrow(op, x.low, y.low) & mask(width)}
	}
	return FromBig(computeWide(op, x.Big(), y.Big()), width)
}

func computeNarrow(op Op, x, y uint64) uint64 {
	switch op {
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case UDiv:
		return x / y
	case URem:
		return x % y
	case Shl:
		return x << y
	}
	return x >> y
}

func computeWide(op Op, x, y *big.Int) *big.Int {
	n := new(big.Int)
	switch op {
	case And:
		return n.And(x, y)
	case Or:
		return n.Or(x, y)
	case Xor:
		return n.Xor(x, y)
	case Add:
		return n.Add(x, y)
	case Sub:
		return n.Sub(x, y)
	case Mul:
		return n.Mul(x, y)
	case UDiv:
		return n.Quo(x, y)
	case URem:
		return n.Rem(x, y)
	case Shl:
		return n.Lsh(x, uint(y.Uint64()))
	}
	return n.Rsh(x, uint(y.Uint64()))
}
