package bitcode

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
)

const (
	// window is how many bits a peek is sure to give.
	window = 57

	maxAbbrevOps = 256
	maxLiterals  = 32 // keeps a record of a few bits from standing for many operands
	maxWidth     = 32
)

// cursor reads the blocks and records of a bitstream. Reads past the end give
// zeros, and reads past a record's end too; each is noticed once per record.
type cursor struct {
	data []byte // the stream; a shorter one is padded to eight bytes
	base int    // where the stream starts in the file
	bit  uint64

	scope
	shared [numBlockIDs][]abbrev // from the block-info block

	// The entry that was read last.
	start     uint64
	inner     blockID
	code      code
	ops       []uint64
	taken     int // how many of ops have been asked for
	blob      []byte
	blobStart uint64

	producer string
	chars    strings.Builder
}

// scope is the state of the block being read.
type scope struct {
	width   uint64
	end     uint64
	abbrevs []abbrev
}

func (c *cursor) open(stream []byte, base int) {
	c.data, c.base = stream, base
	if len(stream) < 8 {
		c.data = append(slices.Clone(stream), make([]byte, 8)...)
	}
	c.scope, c.ops = scope{width: 2, end: 8 * uint64(len(stream))}, make([]uint64, 0, maxAbbrevOps)
}

func (c *cursor) pos() diag.Pos { return diag.At(c.base + int(c.start>>3)) }

// fail reports damage at the current entry.
func (c *cursor) fail(format string, args ...any) {
	if c.taken > len(c.ops) {
		format, args = "a record with code %d has too few operands", []any{c.code}
	}
	diag.Bail(diag.New(c.pos(), diagnostic.DamagedBitcode, "damaged bitcode: "+format, args...).
		Hint("make the file again, and check that it was copied whole and as binary"))
}

// unknown reports something that no release we know writes.
func (c *cursor) unknown(format string, args ...any) {
	if c.taken > len(c.ops) {
		c.fail("a record is too short")
	}
	producer := "an unnamed producer"
	if c.producer != "" {
		producer = fmt.Sprintf("%.80q", c.producer)
	}
	diag.Bail(diag.New(c.pos(), diagnostic.UnknownBitcode,
		"bitcode from %s has an unknown %s", producer, fmt.Sprintf(format, args...)).
		Hint("llspv knows the bitcode of LLVM %d to %d: use a newer llspv or one of those compilers, or make the file again if it is damaged",
			oldestRead, newest))
}

func (c *cursor) peek(bit uint64) uint64 {
	at := min(bit>>3, uint64(len(c.data)-8))
	return binary.LittleEndian.Uint64(c.data[at:at+8]) >> (bit - 8*at)
}

func (c *cursor) fixed(width uint64) uint64 {
	n := c.peek(c.bit) & (1<<(width&63) - 1)
	c.bit += width
	return n
}

func (c *cursor) vbr(width uint64) uint64 {
	more := uint64(1) << ((width - 1) & 63)
	var n, ahead, have uint64
	for shift := uint64(0); shift < 64; shift += width - 1 {
		if have < width {
			ahead, have = c.peek(c.bit), window
		}
		n |= ahead & (more - 1) << shift
		c.bit += width
		if ahead&more == 0 {
			return n
		}
		ahead, have = ahead>>(width&63), have-width
	}
	c.fail("a number has more than 64 bits")
	return 0
}

func (c *cursor) align() { c.bit = (c.bit + 31) &^ 31 }

// bitsLeft returns how much of the block is unread.
func (c *cursor) bitsLeft() uint64 { return c.end - min(c.bit, c.end) }

// entry is what the cursor has reached.
type entry uint8

const (
	atEnd    entry = iota
	atBlock        // the caller enters or skips the block c.inner
	atRecord       // c.code and c.ops hold it
	atAbbrev       // its definition comes next
)

func (c *cursor) rawEntry() entry {
	c.start, c.taken = c.bit, 0
	id, reached := c.fixed(c.width), atRecord
	switch id {
	case endBlock:
		c.align()
		if c.bit != c.end {
			c.fail("a block does not end where its length says")
		}
		return atEnd
	case enterBlock:
		c.inner, reached = blockID(c.vbr(8)), atBlock
	case defineAbbrev:
		reached = atAbbrev
	case unabbreviated:
		c.unabbreviated()
	default:
		if id-firstAbbrev >= uint64(len(c.abbrevs)) {
			c.fail("abbreviation %d is not defined", id)
		}
		c.abbreviated(c.abbrevs[id-firstAbbrev])
	}
	if c.bit > c.end {
		c.fail("a record runs past the end of its block")
	}
	return reached
}

// advance moves to the next record or block, or to the end of this one.
func (c *cursor) advance() entry {
	for {
		reached := c.rawEntry()
		if reached != atAbbrev {
			return reached
		}
		c.abbrevs = append(c.abbrevs, c.readAbbrev())
	}
}

// records enters a block that holds no other, and calls read for each record.
func (c *cursor) records(read func()) {
	outer := c.enter()
	for reached := c.advance(); reached != atEnd; reached = c.advance() {
		if reached == atBlock {
			c.unknown("block %d", c.inner)
		}
		read()
		c.finish()
	}
	c.scope = outer
}

// enter starts the block just reached, and returns the scope to restore at its end.
func (c *cursor) enter() scope {
	outer, width := c.scope, c.vbr(4)
	c.align()
	length := 32 * c.fixed(32)
	if c.bit > c.end || length > c.bitsLeft() {
		c.fail("block %d is cut off: it should have %d bytes, and %d are left", c.inner, length/8, c.bitsLeft()/8)
	}
	if width < 2 || width > maxWidth {
		c.fail("block %d has abbreviation ids of %d bits", c.inner, width)
	}
	c.scope = scope{width: width, end: c.bit + length}
	if c.inner < numBlockIDs {
		c.abbrevs = slices.Clip(c.shared[c.inner])
	}
	return outer
}

func (c *cursor) skip() {
	outer := c.enter()
	c.bit, c.scope = c.end, outer
}

func (c *cursor) readBlockInfo() {
	outer, target := c.enter(), numBlockIDs
	for reached := c.rawEntry(); reached != atEnd; reached = c.rawEntry() {
		switch {
		case reached == atBlock:
			c.skip()
		case reached == atAbbrev:
			a := c.readAbbrev()
			if target < numBlockIDs {
				if len(c.shared[target]) == maxAbbrevOps {
					c.fail("block %d has more than %d shared abbreviations", target, maxAbbrevOps)
				}
				c.shared[target] = append(c.shared[target], a)
			}
		case c.code == infoSetBlock:
			target = blockID(c.optional())
		}
	}
	c.scope = outer
}

func (c *cursor) readAbbrev() abbrev {
	n := c.vbr(5)
	if n == 0 || n > maxAbbrevOps {
		c.fail("an abbreviation has %d operands", n)
	}
	a, literals := make(abbrev, n), uint64(0)
	for i := range a {
		a[i] = c.readAbbrevOp()
		literals += bit(a[i].encoding == literal)
	}
	if literals > maxLiterals {
		c.fail("an abbreviation has %d literals", literals)
	}
	for i, op := range a {
		rest := a[i+1:]
		if op.encoding == blob && (i == 0 || len(rest) != 0) ||
			op.encoding == array &&
				(i == 0 || len(rest) != 1 || rest[0].encoding == literal || rest[0].encoding == blob) {
			c.fail("an abbreviation has a misplaced array or blob")
		}
	}
	return a
}

func (c *cursor) readAbbrevOp() abbrevOp {
	if c.fixed(1) == 1 {
		return abbrevOp{literal, c.vbr(8)}
	}
	op := abbrevOp{encoding: encoding(c.fixed(3))}
	switch op.encoding {
	case fixed, vbr:
		op.value = c.vbr(5)
		if op.value == 0 {
			op.encoding = literal
		} else if op.value > maxWidth || op.encoding == vbr && op.value == 1 {
			c.fail("an abbreviation has an operand of %d bits", op.value)
		}
	case char6:
		op.value = 6
	case array, blob:
	default:
		c.fail("an abbreviation has encoding %d", op.encoding)
	}
	return op
}

// shortVBR6 decodes a number in chunks of six bits, the commonest kind, with no
// branch. The result is right if it took at most shortBits.
func shortVBR6(ahead uint64) (n, took uint64) {
	const stops = 0x820820820820820
	took = uint64(bits.TrailingZeros64(^ahead&stops|1<<62)) + 1
	ahead &= 1<<(took&63) - 1
	return ahead&31 | ahead>>1&(31<<5) | ahead>>2&(31<<10) | ahead>>3&(31<<15), took
}

const shortBits = 24

func (c *cursor) unabbreviated() {
	ahead := c.peek(c.bit)
	n, took := shortVBR6(ahead)
	count := ahead >> (took & 63) & 63
	if took > shortBits || count >= 32 {
		c.code, c.ops = code(c.vbr(6)), c.ops[:0]
		c.vbr6s(c.grow(6))
		return
	}
	c.code, c.ops, c.bit = code(n), c.ops[:count], c.bit+took+6
	c.vbr6s(c.ops)
}

func (c *cursor) abbreviated(a abbrev) {
	if a[0].encoding == literal {
		c.code = code(a[0].value)
	} else {
		c.code = code(c.scalar(a[0]))
	}
	a = a[1:]
	c.ops = c.ops[:len(a)]
	ops, bit := c.ops, c.bit
	for i, op := range a {
		ahead := c.peek(bit)
		if op.encoding == fixed {
			ops[i], bit = ahead&(1<<(op.value&63)-1), bit+op.value
			continue
		}
		n, took := shortVBR6(ahead)
		if op == (abbrevOp{vbr, 6}) && took <= shortBits {
			ops[i], bit = n, bit+took
			continue
		}
		c.bit = bit
		switch op.encoding {
		case array:
			c.ops = ops[:i]
			c.array(a[i+1])
			return
		case blob:
			c.ops = ops[:i]
			c.readBlob()
			return
		default:
			ops[i] = c.scalar(op)
			bit = c.bit
		}
	}
	c.bit = bit
}

func (c *cursor) scalar(op abbrevOp) uint64 {
	switch op.encoding {
	case literal:
		return op.value
	case vbr:
		return c.vbr(op.value)
	case char6:
		return uint64(char6Alphabet[c.fixed(6)])
	default:
		return c.fixed(op.value)
	}
}

// grow reads a count, and adds that many operands of at least width bits to the record.
func (c *cursor) grow(width uint64) []uint64 {
	n := c.vbr(6)
	high, need := bits.Mul64(n, width)
	if high != 0 || need > c.bitsLeft() {
		c.fail("a record of %d operands does not fit its block", n)
	}
	old := len(c.ops)
	if int(n) > cap(c.ops)-old {
		c.ops = slices.Grow(c.ops, int(n))
	}
	c.ops = c.ops[:old+int(n)]
	return c.ops[old:]
}

func (c *cursor) array(element abbrevOp) {
	list := c.grow(element.value)
	switch {
	case element == abbrevOp{vbr, 6}:
		c.vbr6s(list)
	case element.encoding == fixed:
		for i := range list {
			list[i] = c.fixed(element.value)
		}
	default:
		for i := range list {
			list[i] = c.scalar(element)
		}
	}
}

func (c *cursor) vbr6s(list []uint64) {
	bit := c.bit
	for i := range list {
		n, took := shortVBR6(c.peek(bit))
		if took > shortBits {
			c.bit = bit
			n = c.vbr(6)
			took = c.bit - bit
		}
		list[i], bit = n, bit+took
	}
	c.bit = bit
}

func (c *cursor) readBlob() {
	n := c.vbr(6)
	c.align()
	if c.bit > c.end || n > c.bitsLeft()/8 {
		c.fail("a blob of %d bytes does not fit its block", n)
	}
	c.blob, c.blobStart = c.data[c.bit/8:][:n], c.bit
	c.bit += 8 * n
	c.align()
}
