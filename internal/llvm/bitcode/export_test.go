package bitcode

import (
	"bytes"
	"encoding/binary"
)

// A listing is a bitstream as varints, so that a fuzzer's change to one byte is a
// change to one operand, where in bitcode it would garble all that follows.
const (
	listedEnd   = iota
	listedBlock // then its id
	listedBlob  // then the blob's length and bytes, and a record
	listedCode  // plus a record's code; then a count and the operands
)

// List returns the listing of sound bitcode.
func List(data []byte) []byte {
	var c cursor
	var listing []byte
	var list func()
	list = func() {
		for c.bitsLeft() > 0 {
			c.blob = nil
			reached := c.advance()
			switch {
			case reached == atEnd:
				listing = append(listing, listedEnd)
				return
			case reached == atBlock && c.inner == blockInfo:
				c.readBlockInfo()
			case reached == atBlock:
				listing = append(listing, listedBlock, byte(c.inner))
				outer := c.enter()
				list()
				c.scope = outer
			default:
				if len(c.blob) > 0 {
					listing = append(binary.AppendUvarint(append(listing, listedBlob), uint64(len(c.blob))), c.blob...)
				}
				for _, n := range append([]uint64{listedCode + uint64(c.code), uint64(len(c.ops))}, c.ops...) {
					listing = binary.AppendUvarint(listing, n)
				}
			}
		}
	}
	c.open(data, 0)
	c.bit = 8 * uint64(len(magic))
	list()
	return listing
}

// Assemble returns the bitcode of any listing.
func Assemble(listing []byte) []byte {
	e, rest := emitter{block: outside}, bytes.NewBuffer(listing)
	next := func() uint64 {
		n, _ := binary.ReadUvarint(rest) // 0 at the end
		return n
	}
	record := func(tag uint64) (code, []uint64) {
		ops := make([]uint64, min(next(), uint64(rest.Len())))
		for i := range ops {
			ops[i] = next()
		}
		return code(tag - listedCode), ops
	}
	e.raw([]byte(magic))
	e.writeBlockInfo()
	for rest.Len() > 0 || len(e.nested) > 0 {
		tag := next()
		switch {
		case tag == listedBlock:
			e.enter(1 + blockID(next()-1)%(numBlockIDs-1))
		case len(e.nested) == 0:
		case tag == listedEnd:
			e.leave()
		case tag == listedBlob:
			data := rest.Next(int(next() % (1 << 30)))
			c, ops := record(next())
			e.emitBlob(c, data, ops...)
		default:
			c, ops := record(tag)
			e.emit(c, ops...)
		}
	}
	return e.written()
}
