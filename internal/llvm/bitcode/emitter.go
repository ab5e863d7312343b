package bitcode

import (
	"encoding/binary"
	"math/big"
	"slices"
	"strings"
)

// emitter writes the blocks and records of a bitstream.
type emitter struct {
	out     []byte
	pending uint64 // the bits that do not fill a word yet
	count   uint64 // how many those are

	block  blockID
	nested []openBlock
	ops    []uint64 // of the record being built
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

// bits writes a number that fits a width of at most 32.
func (e *emitter) bits(n, width uint64) {
	e.pending |= n << (e.count & 63)
	if e.count += width; e.count >= 32 {
		e.out = binary.LittleEndian.AppendUint32(e.out, uint32(e.pending))
		e.pending, e.count = e.pending>>32, e.count-32
	}
}

func (e *emitter) vbr(n, width uint64) {
	for more := uint64(1) << ((width - 1) & 63); n >= more; n >>= (width - 1) & 63 {
		e.bits(n&(more-1)|more, width)
	}
	e.bits(n, width)
}

func (e *emitter) align() { e.bits(0, -e.count&31) }

func (e *emitter) enter(block blockID) {
	e.bits(enterBlock, idWidth(e.block))
	e.vbr(uint64(block), 8)
	e.vbr(idWidth(block), 4)
	e.align()
	e.bits(0, 32)
	e.nested, e.block = append(e.nested, openBlock{e.block, len(e.out)}), block
}

func (e *emitter) leave() {
	e.bits(endBlock, idWidth(e.block))
	e.align()
	open := e.nested[len(e.nested)-1]
	binary.LittleEndian.PutUint32(e.out[open.start-4:], uint32((len(e.out)-open.start)/4))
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

func (e *emitter) add(ops ...uint64) { e.ops = append(e.ops, ops...) }

func (e *emitter) add1(op uint64) { e.ops = append(e.ops, op) }

func (e *emitter) addText(text string) {
	for i := range len(text) {
		e.add1(uint64(text[i]))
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
	if len(ops) > 0 {
		e.add(ops...)
	}
	ops, e.ops = e.ops, e.ops[:0]
	for i, a := range ownAbbrevs[e.block] {
		if a[0].value == uint64(c) && a[1:].fits(ops) {
			e.bits(firstAbbrev+uint64(i), idWidth(e.block))
			e.abbreviated(a[1:], ops)
			return
		}
	}
	e.bits(unabbreviated, idWidth(e.block))
	e.vbr(uint64(c), 6)
	e.vbr(uint64(len(ops)), 6)
	e.scalars(abbrevOp{vbr, 6}, ops)
}

func (e *emitter) emitText(c code, text string) {
	e.addText(text)
	e.emit(c)
}

func (a abbrev) fits(ops []uint64) bool {
	for i, op := range a {
		if op.encoding == array {
			element := a[i+1]
			return element.encoding == vbr || !slices.ContainsFunc(ops[i:], func(n uint64) bool { return !element.holds(n) })
		}
		if i == len(ops) || !op.holds(ops[i]) {
			return false
		}
	}
	return len(a) == len(ops)
}

func (op abbrevOp) holds(n uint64) bool {
	switch op.encoding {
	case fixed:
		return n>>(op.value&63) == 0
	case literal:
		return n == op.value
	case char6:
		return n|0x20-'a' < 26 || n-'0' < 10 || n == '.' || n == '_'
	default:
		return true
	}
}

func (e *emitter) abbreviated(a abbrev, ops []uint64) {
	for i, op := range a {
		switch op.encoding {
		case fixed:
			e.bits(ops[i], op.value)
		case vbr:
			e.vbr(ops[i], op.value)
		case array:
			e.vbr(uint64(len(ops)-i), 6)
			e.scalars(a[i+1], ops[i:])
			return
		default:
		}
	}
}

func (e *emitter) scalars(op abbrevOp, list []uint64) {
	for _, n := range list {
		switch {
		case op.encoding == char6:
			e.bits(uint64(strings.IndexByte(char6Alphabet, byte(n))), 6)
		case op.encoding == fixed || n>>((op.value-1)&63) == 0:
			e.bits(n, op.value)
		default:
			e.vbr(n, op.value)
		}
	}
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
		if e.bits(uint64(op.encoding)<<1, 4); op.encoding == fixed || op.encoding == vbr {
			e.vbr(op.value, 5)
		}
	}
}

// emitBlob writes a record that ends in a blob. It may be called once in a block.
func (e *emitter) emitBlob(c code, data []byte, ops ...uint64) {
	a := append(abbrev{{literal, uint64(c)}}, slices.Repeat(abbrev{{vbr, 6}}, len(ops))...)
	e.define(append(a, abbrevOp{encoding: blob}))
	e.bits(firstAbbrev+uint64(len(ownAbbrevs[e.block])), idWidth(e.block))
	e.abbreviated(a[1:], ops)
	e.vbr(uint64(len(data)), 6)
	e.align()
	e.out = append(append(e.out, data...), "\x00\x00\x00"[:-len(data)&3]...)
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
