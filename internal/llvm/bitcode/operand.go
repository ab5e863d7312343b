package bitcode

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// next takes an operand that the record must have.
func (c *cursor) next() uint64 {
	at := c.taken
	c.taken++
	if uint(at) < uint(len(c.ops)) {
		return c.ops[at]
	}
	return 0
}

func (c *cursor) more() bool { return c.taken < len(c.ops) }

// left returns how many operands have not been taken.
func (c *cursor) left() int { return max(len(c.ops)-c.taken, 0) }

// optional takes an operand that older releases leave out, or returns 0.
func (c *cursor) optional() uint64 {
	if c.more() {
		return c.next()
	}
	return 0
}

// take takes n operands. The list is good until the next record.
func (c *cursor) take(n uint64) []uint64 {
	if c.taken > len(c.ops) || n > uint64(c.left()) {
		c.fail("a record with code %d lacks the %d operands that it counts", c.code, n)
	}
	c.taken += int(n)
	return c.ops[c.taken-int(n) : c.taken]
}

func (c *cursor) rest() []uint64 { return c.take(uint64(c.left())) }

// finish checks that the record had all it should, and nothing that was not understood.
func (c *cursor) finish() {
	if c.taken != len(c.ops) {
		c.checkRest()
	}
}

// checkRest lets zeros pass, which is how a new field says that it is absent.
func (c *cursor) checkRest() {
	for _, n := range c.rest() {
		if n != 0 {
			c.unknown("operand at the end of a record with code %d", c.code)
		}
	}
}

// expect checks the code of a record in a block that has one kind.
func (c *cursor) expect(want code) {
	if c.code != want {
		c.unknown("record %d in block %d", c.code, c.inner)
	}
}

// upTo returns an operand that is one of a known series.
func (c *cursor) upTo(n, last uint64, what string) uint64 {
	if n > last {
		c.unknown("%s (%d)", what, n)
	}
	return n
}

func enum[E ~uint8](c *cursor, n uint64, last E, what string) E {
	return E(c.upTo(n, uint64(last), what))
}

// pick returns the element of a table that an operand selects.
func pick[T any](c *cursor, table []T, index uint64, what string) T {
	if index >= uint64(len(table)) {
		c.undefined(what, index)
	}
	return table[index]
}

func (c *cursor) undefined(what string, id uint64) { c.fail("%s %d is not defined", what, id) }

// pickOptional is pick for an operand that counts from 1, with 0 for none.
func pickOptional[T any](c *cursor, table []T, number uint64, what string) (element T) {
	if number == 0 {
		return element
	}
	return pick(c, table, number-1, what)
}

// text makes a string of characters. Strings share chunks, since most are short names.
func (c *cursor) text(chars []uint64) string {
	if c.chars.Cap()-c.chars.Len() < len(chars) {
		size := min(max(2*c.chars.Cap(), 1<<10), 1<<16)
		c.chars.Reset()
		c.chars.Grow(max(size, len(chars)))
	}
	start := c.chars.Len()
	for _, char := range chars {
		c.chars.WriteByte(byte(char))
	}
	return c.chars.String()[start:]
}

// takeBlob returns a copy of the record's blob, once.
func (c *cursor) takeBlob() string {
	text := string(c.blob)
	c.blob = nil
	return text
}

func (c *cursor) restText() string { return c.text(c.rest()) }

// name checks the name of a value or a type.
func (c *cursor) name(text string) string {
	if strings.IndexByte(text, 0) >= 0 {
		c.fail("the name %.80q holds a zero byte", text)
	}
	return text
}

// terminatedText takes characters up to and with a zero.
func (c *cursor) terminatedText() string {
	n := slices.Index(c.ops[len(c.ops)-c.left():], 0)
	if n < 0 {
		c.fail("a string has no end")
	}
	return c.text(c.take(uint64(n) + 1)[:n])
}

// wide takes a number of n signed words, the lowest first.
func (c *cursor) wide(n uint64) *big.Int {
	words := c.take(n)
	for i, word := range words {
		words[i] = unrotate(word)
	}
	return fromWords(words...)
}

func fromWords(words ...uint64) *big.Int {
	digits := make([]big.Word, 0, len(words)*64/bits.UintSize)
	for _, word := range words {
		for shift := 0; shift < 64; shift += bits.UintSize {
			digits = append(digits, big.Word(word>>shift))
		}
	}
	return new(big.Int).SetBits(digits)
}

func (c *cursor) intWidth(n uint64) int {
	if n == 0 || n > ir.MaxIntBits {
		c.fail("an integer has %d bits", n)
	}
	return int(n)
}

// interval takes the bounds of a range of integers.
func (c *cursor) interval(width int) ir.Range {
	if width > 64 {
		words := c.next()
		return ir.Range{Bits: width, Low: c.wide(words & (1<<32 - 1)), High: c.wide(words >> 32)}
	}
	mask := ^uint64(0) >> (64 - width)
	return ir.Range{Bits: width, Low: fromWords(unrotate(c.next()) & mask), High: fromWords(unrotate(c.next()) & mask)}
}

func (c *cursor) alignment(n uint64) ir.Align {
	const largest = 33 // 4 GiB
	if n > largest {
		c.fail("an alignment is 2 to the power of %d", n-1)
	}
	return ir.Align(n)
}

func (c *cursor) space(n uint64) ir.AddrSpace {
	if n >= 1<<24 {
		c.fail("address space %d has more than 24 bits", n)
	}
	return ir.AddrSpace(n)
}

// flags decodes the flags operand of an instruction or expression.
func (c *cursor) flags(op ir.Op, n uint64) (flags ir.Flags) {
	if n == 0 {
		return 0
	}
	table := flagBits[op]
	if bits.Len64(n) > len(table) {
		c.unknown("flag of %s (%#x)", op, n)
	}
	for ; n != 0; n &= n - 1 {
		flags |= table[bits.TrailingZeros64(n)]
	}
	if flags.Has(ir.InBounds) {
		flags &^= ir.NUSW
	}
	return flags
}

func flagIf(n uint64, flag ir.Flags) ir.Flags {
	if n != 0 {
		return flag
	}
	return 0
}

func (c *cursor) binaryOp(n uint64, t *ir.Type) ir.Op {
	ops := &binaryOps[c.upTo(n, uint64(len(binaryOps)-1), "binary operator")]
	if !t.Scalar().IsFloat() {
		return ops[0]
	}
	if ops[1] == ir.Placeholder {
		c.fail("%s has floating-point operands", ops[0])
	}
	return ops[1]
}

func (c *cursor) castOp(n uint64) ir.Op { return castOps[c.upTo(n, uint64(len(castOps)-1), "cast")] }

func (c *cursor) unaryOp(n uint64) ir.Op {
	c.upTo(n, 0, "unary operator")
	return ir.FNeg
}

func (c *cursor) comparison(n uint64) (ir.Op, ir.Pred) {
	if n >= uint64(ir.EQ) {
		return ir.ICmp, enum(c, n, ir.SLE, "predicate")
	}
	return ir.FCmp, enum(c, n, ir.FTrue, "predicate")
}
