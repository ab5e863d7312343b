package bitcode

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// emitter writes the blocks and records of a bitstream.
type emitter struct {
	buffer []byte // the stream so far, then room for more
	end    bitPlace

	block  blockID
	nested []openBlock
	ops    []uint64 // of the record being built
}

// bitPlace is the end of a stream. It is a value, so that a record is written from registers and can be taken back.
type bitPlace struct {
	at      int    // the byte that is not full yet
	pending uint64 // its bits
	count   uint64 // how many those are
}

// put writes a number that fits a width of at most 56. The buffer must have eight bytes of room.
func (p bitPlace) put(buffer []byte, n, width uint64) bitPlace {
	n, width = p.pending|n<<(p.count&63), p.count+width
	binary.LittleEndian.PutUint64(buffer[p.at:], n)
	return bitPlace{p.at + int(width>>3), n >> (width & 56), width & 7}
}

func (p bitPlace) putVBR(buffer []byte, n, width uint64) bitPlace {
	for more := uint64(1) << ((width - 1) & 63); n >= more; n >>= (width - 1) & 63 {
		p = p.put(buffer, n&(more-1)|more, width)
	}
	return p.put(buffer, n, width)
}

// shortNumbers bounds what spellVBR6 takes.
const shortNumbers = 1 << 20

// spellVBR6 encodes a number in chunks of six bits, with no branch.
func spellVBR6(n uint64) (spelled, width uint64) {
	last := uint64(bits.Len64(n|1)-1) * 13 >> 6 * 6 // where the last chunk starts; 13/64 stands for a fifth
	return n&31 | n<<1&(31<<6) | n<<2&(31<<12) | n<<3&(31<<18) | 0x20820&(1<<(last&63)-1), last + 6
}

func (p bitPlace) putVBR6s(buffer []byte, list []uint64) bitPlace {
	for _, n := range list {
		if n >= shortNumbers {
			p = p.putVBR(buffer, n, 6)
			continue
		}
		spelled, width := spellVBR6(n)
		p = p.put(buffer, spelled, width)
	}
	return p
}

// openBlock is a block whose length is not known yet.
type openBlock struct {
	outer blockID
	start int
}

// outside stands for the level above all blocks.
const outside = numBlockIDs

// idWidth returns the width of the abbreviation ids in a block.
func idWidth(block blockID) uint64 {
	if block == outside || block == blockInfo {
		return 2
	}
	return 4
}

// mostBytes is the room that any one number takes, in the chunks that the emitter uses.
const mostBytes = 12

// reserve makes room for n bytes, and for a record's header.
func (e *emitter) reserve(n int) {
	n += e.end.at + 4*mostBytes
	if n > len(e.buffer) {
		e.buffer = append(make([]byte, 0, n+len(e.buffer)), e.buffer...)[:n+len(e.buffer)]
	}
}

// written returns the stream, which must end on a word.
func (e *emitter) written() []byte { return e.buffer[:e.end.at] }

// raw adds bytes to a stream that ends on a word.
func (e *emitter) raw(data []byte) {
	e.reserve(len(data))
	e.end.at += copy(e.buffer[e.end.at:], data)
}

func (e *emitter) bits(n, width uint64) {
	e.reserve(0)
	e.end = e.end.put(e.buffer, n, width)
}

func (e *emitter) vbr(n, width uint64) {
	e.reserve(0)
	e.end = e.end.putVBR(e.buffer, n, width)
}

func (e *emitter) align() { e.bits(0, -(8*uint64(e.end.at)+e.end.count)&31) }

func (e *emitter) enter(block blockID) {
	e.bits(enterBlock, idWidth(e.block))
	e.vbr(uint64(block), 8)
	e.vbr(idWidth(block), 4)
	e.align()
	e.bits(0, 32)
	e.nested, e.block = append(e.nested, openBlock{e.block, e.end.at}), block
}

func (e *emitter) leave() {
	e.bits(endBlock, idWidth(e.block))
	e.align()
	open := e.nested[len(e.nested)-1]
	binary.LittleEndian.PutUint32(e.buffer[open.start-4:], uint32((e.end.at-open.start)/4))
	e.nested, e.block = e.nested[:len(e.nested)-1], open.outer
}

// within enters a block unless it is open, so that one without records is not written.
func (e *emitter) within(block blockID) {
	if e.block != block {
		e.enter(block)
	}
}

// close leaves a block if within entered it.
func (e *emitter) close(block blockID) {
	if e.block == block {
		e.leave()
	}
}

func (e *emitter) add(ops ...uint64) {
	for _, op := range ops { // quicker than a copy, for a few
		e.add1(op)
	}
}

func (e *emitter) add1(op uint64) { e.ops = append(e.ops, op) }

func (e *emitter) addText(text string) {
	start := len(e.ops)
	e.ops = slices.Grow(e.ops, len(text))[:start+len(text)]
	for i, chars := 0, e.ops[start:]; i < len(chars); i++ {
		chars[i] = uint64(text[i])
	}
}

// addWide adds the words of a non-negative number, and returns how many those are.
func (e *emitter) addWide(n *big.Int) uint64 {
	words := toWords(n, max((n.BitLen()+63)/64, 1))
	for _, word := range words {
		e.add1(rotate(word))
	}
	return uint64(len(words))
}

// toWords returns a number that fits count words, the lowest first.
func toWords(n *big.Int, count int) []uint64 {
	words := make([]uint64, 0, count)
	for chunk := range slices.Chunk(n.FillBytes(make([]byte, 8*count)), 8) {
		words = append(words, binary.BigEndian.Uint64(chunk))
	}
	slices.Reverse(words)
	return words
}

// emit writes the operands added so far and ops as one record, abbreviated if it can be.
func (e *emitter) emit(c code, ops ...uint64) {
	e.add(ops...)
	ops, e.ops = e.ops, e.ops[:0]
	e.reserve(mostBytes * len(ops))
	width := idWidth(e.block)
	for i, a := range ownAbbrevs[e.block] {
		if a[0].value != uint64(c) {
			continue
		}
		end, fits := e.end.put(e.buffer, firstAbbrev+uint64(i), width).putAbbreviated(e.buffer, a[1:], ops)
		if fits {
			e.end = end
			return
		}
	}
	e.end = e.end.put(e.buffer, unabbreviated, width).putVBR6s(e.buffer,
		[]uint64{uint64(c), uint64(len(ops))}).putVBR6s(e.buffer, ops)
}

func (e *emitter) emitText(c code, text string) {
	e.addText(text)
	e.emit(c)
}

// putAbbreviated writes operands, and reports whether they fit the abbreviation.
func (p bitPlace) putAbbreviated(buffer []byte, a abbrev, ops []uint64) (_ bitPlace, fits bool) {
	for i, op := range a {
		if op.encoding == array {
			return p.putVBR(buffer, uint64(len(ops)-i), 6).putArray(buffer, a[i+1], ops[i:])
		}
		if i >= len(ops) {
			return p, false
		}
		switch n := ops[i]; {
		case op == abbrevOp{vbr, 6} && n < shortNumbers:
			spelled, width := spellVBR6(n)
			p = p.put(buffer, spelled, width)
		case op.encoding == vbr:
			p = p.putVBR(buffer, n, op.value)
		case op.encoding == fixed && n>>(op.value&63) == 0:
			p = p.put(buffer, n, op.value)
		case op != abbrevOp{literal, n}:
			return p, false
		}
	}
	return p, len(a) == len(ops)
}

func (p bitPlace) putArray(buffer []byte, element abbrevOp, list []uint64) (_ bitPlace, fits bool) {
	if element == (abbrevOp{vbr, 6}) {
		return p.putVBR6s(buffer, list), true
	}
	for _, n := range list {
		if element.encoding == vbr {
			p = p.putVBR(buffer, n, element.value)
			continue
		}
		if element.encoding == char6 {
			n = char6Of(n)
		}
		if n>>(element.value&63) != 0 {
			return p, false
		}
		p = p.put(buffer, n, element.value)
	}
	return p, true
}

// char6Of returns a character's place in char6Alphabet, or 64 if it has none.
func char6Of(c uint64) uint64 {
	switch {
	case c-'a' < 26:
		return c - 'a'
	case c-'A' < 26:
		return c - 'A' + 26
	case c-'0' < 10:
		return c - '0' + 52
	case c == '.':
		return 62
	case c == '_':
		return 63
	}
	return 64
}

func (e *emitter) define(a abbrev) {
	e.bits(defineAbbrev, idWidth(e.block))
	e.vbr(uint64(len(a)), 5)
	for _, op := range a {
		if op.encoding == literal {
			e.bits(1, 1)
			e.vbr(op.value, 8)
			continue
		}
		e.bits(uint64(op.encoding)<<1, 4)
		if op.encoding == fixed || op.encoding == vbr {
			e.vbr(op.value, 5)
		}
	}
}

// emitBlob writes a record that ends in a blob. It may be called once in a block.
func (e *emitter) emitBlob(c code, data []byte, ops ...uint64) {
	a := append(abbrev{{literal, uint64(c)}}, slices.Repeat(abbrev{{vbr, 6}}, len(ops))...)
	e.define(append(a, abbrevOp{encoding: blob}))
	e.bits(firstAbbrev+uint64(len(ownAbbrevs[e.block])), idWidth(e.block))
	for _, n := range append(ops, uint64(len(data))) {
		e.vbr(n, 6)
	}
	e.align()
	e.raw(data)
	e.align()
}

func (e *emitter) writeBlockInfo() {
	e.enter(blockInfo)
	for block, list := range ownAbbrevs {
		if len(list) > 0 {
			e.emit(infoSetBlock, uint64(block))
		}
		for _, a := range list {
			e.define(a)
		}
	}
	e.leave()
}
