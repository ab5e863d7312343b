package legalize

import (
	"bytes"
	"encoding/binary"
	"maps"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// cells is the memory of a global or an alloca while a constructor is evaluated.
type cells struct {
	global    *ir.Global              // nil for an alloca
	bytes     []byte                  // nil until a global is first read or written; zero under an address
	addresses map[int64]storedAddress // by offset
	isWritten bool
}

// storedAddress is a pointer in memory. Its bytes are not known, so it can only be read whole.
type storedAddress struct {
	datum

	t *ir.Type
}

// widestAddress bounds the size of a stored address.
const widestAddress = 8

func (e *evaluator) cellsOf(g *ir.Global) *cells {
	if e.variables[g] == nil {
		e.variables[g] = &cells{global: g}
	}
	return e.variables[g]
}

func (e *evaluator) newCells(size, count uint64) *cells {
	object := &cells{addresses: map[int64]storedAddress{}}
	if e.require(size < 1<<32 && count < 1<<32) && e.spendSteps(size*count/8) {
		object.bytes = make([]byte, size*count)
	}
	return object
}

// open returns the bytes at an address. It fails for memory that is not the module's own to know.
func (e *evaluator) open(at datum, size uint64) []byte {
	object := at.object
	if !e.require(object != nil) || !e.spendSteps(size/8) {
		return nil
	}
	g := object.global
	if g != nil && object.bytes == nil &&
		e.require(g.Op == ir.GlobalVar && !isReplaceable(g) && g.Type.Space != ir.LocalSpace) {
		*object = *e.newCells(e.Layout().Size(g.Elem), 1)
		object.global = g
		if !e.failed {
			e.store(datum{object: object}, g.Elem, e.valueOf(nil, g.Init))
		}
		object.isWritten = false
		e.touched = append(e.touched, object)
	}
	if !e.require(at.offset >= 0 && uint64(at.offset)+size <= uint64(len(object.bytes))) {
		return nil
	}
	return object.bytes[at.offset:][:size]
}

// addressesIn returns the offsets, from at, of the addresses in some bytes. None may lie across their ends.
func (e *evaluator) addressesIn(at datum, size uint64) []int64 {
	var offsets []int64
	for offset := int64(1 - widestAddress); offset < int64(size) && len(at.object.addresses) > 0; offset++ {
		stored, found := at.object.addresses[at.offset+offset]
		if !found {
			continue
		}
		end := offset + int64(e.Layout().Size(stored.t))
		if end > 0 && e.require(offset >= 0 && end <= int64(size)) {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

// overwrite is open for bytes that are about to be written.
func (e *evaluator) overwrite(at datum, size uint64) []byte {
	memory := e.open(at, size)
	if e.failed {
		return nil
	}
	for _, offset := range e.addressesIn(at, size) {
		delete(at.object.addresses, at.offset+offset)
	}
	at.object.isWritten = true
	return memory
}

func (e *evaluator) fill(at datum, value byte, size uint64) {
	memory := e.overwrite(at, size)
	for i := range memory {
		memory[i] = value
	}
}

func (e *evaluator) copy(to, from datum, size uint64) {
	source := bytes.Clone(e.open(from, size))
	if e.failed {
		return
	}
	addresses := map[int64]storedAddress{}
	for _, offset := range e.addressesIn(from, size) {
		addresses[to.offset+offset] = from.object.addresses[from.offset+offset]
	}
	copy(e.overwrite(to, size), source)
	if !e.failed {
		maps.Copy(to.object.addresses, addresses)
	}
}

// memberAt returns the address of member i of a t. It fails for a vector whose lanes are not whole bytes.
func (e *evaluator) memberAt(at datum, t *ir.Type, i int) datum {
	e.require(!t.IsVector() || t.Elem.IsDataElement() && !t.Scalable)
	at.offset += int64(e.memberOffset(t, i))
	return at
}

func (e *evaluator) store(at datum, t *ir.Type, value datum) {
	size := e.Layout().StoreSize(t)
	c := value.constant
	switch {
	case !e.spendSteps(1):
	case t.IsPointer() && e.require(size <= widestAddress):
		e.fill(at, 0, size)
		if !e.failed && value != (datum{}) {
			at.object.addresses[at.offset] = storedAddress{value, t}
		}
	case !e.require(c != nil && isPlainData(t)):
	case c.IsZero() || c.IsUndefined():
		e.fill(at, 0, size)
	case c.Op == ir.ConstData:
		copy(e.overwrite(at, size), c.Data())
	case c.Op == ir.ConstAggregate:
		for i, member := range c.Args {
			e.store(e.memberAt(at, t, i), member.Type, e.valueOf(nil, member))
		}
	case e.require(t.Bits <= 64):
		copy(e.overwrite(at, size), binary.LittleEndian.AppendUint64(nil, c.Bits()))
	}
}

func (e *evaluator) load(at datum, t *ir.Type) datum {
	size := e.Layout().StoreSize(t)
	memory := e.open(at, size)
	if !e.spendSteps(1) {
		return datum{}
	}
	if t.IsAggregate() || t.IsVector() {
		return datum{constant: e.loadMembers(at, t)}
	}
	stored, isAddress := at.object.addresses[at.offset]
	if isAddress && e.require(t.IsPointer() && t.Space == stored.t.Space) {
		return stored.datum
	}
	if !e.require(size <= 8 && isPlainData(t) && e.addressesIn(at, size) == nil) {
		return datum{}
	}
	var word [8]byte
	copy(word[:], memory)
	bits := binary.LittleEndian.Uint64(word[:])
	if t.IsPointer() {
		return datum{offset: int64(bits)}
	}
	return datum{constant: e.Number(t, bits)}
}

func (e *evaluator) loadMembers(at datum, t *ir.Type) *ir.Value {
	size := e.Layout().Size(t)
	if t.Kind == ir.ArrayKind && t.Elem.IsDataElement() && e.require(e.addressesIn(at, size) == nil) {
		return e.Data(t, string(e.open(at, size)))
	}
	var members []*ir.Value
	for i := 0; uint64(i) < t.NumMembers() && !e.failed; i++ {
		member := t.Member(uint64(i))
		members = append(members, e.constantOf(e.load(e.memberAt(at, t, i), member), member))
	}
	if e.failed {
		return nil
	}
	return e.Aggregate(t, members)
}

// constantOf returns a value as a constant of type t. The address of an alloca is none.
func (e *evaluator) constantOf(value datum, t *ir.Type) *ir.Value {
	switch {
	case e.failed || !t.IsPointer():
		return value.constant
	case value == datum{}:
		return e.Zero(t)
	case value.object == nil:
		address := e.Int(e.IntType(e.Layout().PointerBits(t.Space)), value.offset)
		return e.Expr(ir.Value{Op: ir.IntToPtr, Type: t, Args: []*ir.Value{address}})
	case !e.require(value.object.global != nil && value.object.global.Type.Space != ir.LocalSpace):
		return nil
	}
	address := &value.object.global.Value
	if value.offset != 0 {
		offset := e.Int(e.IntType(e.Layout().IndexBits(address.Type.Space)), value.offset)
		address = e.Expr(ir.Value{Op: ir.GetElementPtr, Type: address.Type.Plain(), Elem: e.I8,
			Args: []*ir.Value{address, offset}})
	}
	if address.Type == t {
		return address
	}
	op := pick(address.Type.Space == t.Space, ir.BitCast, ir.AddrSpaceCast)
	return e.Expr(ir.Value{Op: op, Type: t, Args: []*ir.Value{address}})
}

// initializerOf returns what a variable now holds. It fails if that has bytes
// which no constant of the variable's type has, such as data in a union's padding.
func (e *evaluator) initializerOf(object *cells) *ir.Value {
	if !object.isWritten || !e.require(!object.global.Constant) {
		return nil
	}
	t := object.global.Elem
	value := e.load(datum{object: object}, t)
	again := e.newCells(e.Layout().Size(t), 1)
	e.store(datum{object: again}, t, value)
	e.require(bytes.Equal(again.bytes, object.bytes) && len(again.addresses) == len(object.addresses))
	return e.constantOf(value, t)
}
