package bitcode

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// constantBlock is the state of a block of constants. A constant may use a
// later one, but is interned by its operands, so those with operands wait for the block's end.
type constantBlock struct {
	current   *ir.Type
	waiting   []waitingConstant // in order of id
	waitingOp []uint64          // their operands
	missing   []uint64          // the operands that the constant being built still waits for
	parts     []*ir.Value
	bytes     []byte
}

type waitingConstant struct {
	id, start uint64
	code      code
	t         *ir.Type
	from, to  int
	begun     bool
}

// blockKey is a block as a blockaddress names it.
type blockKey struct {
	f     *ir.Func
	index uint64
}

func (r *reader) readConstants() {
	r.current, r.waiting, r.waitingOp = r.m.I32, r.waiting[:0], r.waitingOp[:0]
	r.records(r.readConstant)
	buffer := r.ops
	var stack []*waitingConstant
	for i := range r.waiting {
		for stack = append(stack, &r.waiting[i]); len(stack) > 0; {
			c := stack[len(stack)-1]
			if r.values[c.id] != nil || r.build(c) {
				stack = stack[:len(stack)-1]
				continue
			}
			if c.begun {
				r.fail("constant %d is part of itself", c.id)
			}
			c.begun = true
			for _, id := range r.missing {
				at, _ := slices.BinarySearchFunc(r.waiting, id, func(c waitingConstant, id uint64) int {
					return int(c.id) - int(id)
				})
				stack = append(stack, &r.waiting[at])
			}
		}
	}
	r.ops, r.taken = buffer, 0
}

func (r *reader) readConstant() {
	var c *ir.Value
	switch t := r.current; r.code {
	case constType:
		r.current = r.typ()
		kind := r.current.Kind
		if kind == ir.VoidKind || kind == ir.LabelKind || kind == ir.MetadataKind ||
			kind == ir.FuncKind {
			r.fail("a constant has a type without constants")
		}
		return
	case constNull:
		c = r.m.Zero(t)
	case constUndef:
		c = r.m.Undef(t)
	case constPoison:
		c = r.m.Poison(t)
	case constInt, constByte:
		c = r.splat(r.m.Number(r.integerType(), unrotate(r.next())))
	case constWideInt, constWideByte:
		c = r.splat(r.m.BigNumber(r.integerType(), r.wide(uint64(r.left()))))
	case constFloat:
		c = r.splat(r.readFloat(t.Scalar()))
	case constString, constCString, constData:
		c = r.readData(t)
	case constAsm, constAsmBefore14, constAsmBefore13:
		c = r.readAsm(t)
	default:
		from := len(r.waitingOp)
		r.waitingOp = append(r.waitingOp, r.rest()...)
		r.waiting = append(r.waiting, waitingConstant{
			id: uint64(len(r.values)), start: r.start, code: r.code, t: t, from: from, to: len(r.waitingOp),
		})
	}
	r.values = append(r.values, c)
}

func (r *reader) integerType() *ir.Type {
	t := r.current.Scalar()
	if t.Kind != ir.IntKind && t.Kind != ir.ByteKind {
		r.fail("an integer constant has another type")
	}
	return t
}

func (r *reader) splat(c *ir.Value) *ir.Value {
	if !r.current.IsVector() {
		return c
	}
	r.spend(r.current.Len, "vector lanes")
	return r.m.Splat(r.current, c)
}

func (r *reader) readFloat(t *ir.Type) *ir.Value {
	switch {
	case !t.IsFloat():
		r.fail("a floating-point constant has another type")
	case t.Kind == ir.X86FP80Kind:
		high, low := r.next(), r.next()
		return r.m.BigNumber(t, fromWords(high<<16|low&0xffff, high>>48))
	case t.Bits > 64:
		return r.m.BigNumber(t, fromWords(r.next(), r.next()))
	}
	return r.m.Number(t, r.next())
}

func (r *reader) readData(t *ir.Type) *ir.Value {
	if r.code == constCString {
		r.ops = append(r.ops, 0)
	}
	elements := r.rest()
	if t.Kind != ir.ArrayKind && !t.IsVector() || t.Scalable || !t.Elem.IsDataElement() ||
		t.Len != uint64(len(elements)) {
		r.fail("%d numbers do not fit their constant's type", len(elements))
	}
	if t.IsVector() {
		r.parts = r.parts[:0]
		for _, n := range elements {
			r.parts = append(r.parts, r.m.Number(t.Elem, n))
		}
		return r.m.Aggregate(t, r.parts)
	}
	size := t.Elem.Bits / 8
	data := slices.Grow(r.bytes[:0], size*len(elements)+8)
	for _, n := range elements {
		data = binary.LittleEndian.AppendUint64(data, n)[:len(data)+size]
	}
	r.bytes = data
	return r.m.Data(t, string(data))
}

func (r *reader) readAsm(pointer *ir.Type) *ir.Value {
	var signature *ir.Type
	if r.code == constAsm {
		signature = r.signature()
	} else {
		signature = r.pointee(pointer)
	}
	if signature.Kind != ir.FuncKind {
		r.fail("inline assembly has no function type")
	}
	flags := r.upTo(r.next(), 15, "flag of inline assembly")
	return r.m.NewAsm(signature, ir.Asm{
		SideEffect: flags&1 != 0, AlignStack: flags&2 != 0, IntelSyntax: flags&4 != 0, Unwind: flags&8 != 0,
		Text: r.text(r.take(r.next())), Constraints: r.text(r.take(r.next())),
	})
}

// build makes a waiting constant, or else lists the operands that it waits for.
func (r *reader) build(c *waitingConstant) bool {
	r.start, r.code, r.ops, r.taken = c.start, c.code, r.waitingOp[c.from:c.to], 0
	r.parts, r.missing = r.parts[:0], r.missing[:0]
	shape := ir.Value{Type: c.t}
	mark := r.readShape(&shape)
	r.finish()
	if len(r.missing) > 0 {
		return false
	}
	shape.Args = r.parts
	r.values[c.id] = r.intern(&shape)
	if mark != nil {
		r.values[c.id] = r.m.WithInRange(r.values[c.id], *mark)
	}
	return true
}

func (r *reader) intern(shape *ir.Value) *ir.Value {
	switch t := shape.Type; shape.Op {
	case ir.ConstAggregate:
		if !t.IsAggregate() && !t.IsVector() || t.Scalable || t.Opaque || t.NumMembers() != uint64(len(shape.Args)) {
			r.fail("%d members do not fit their constant's type", len(shape.Args))
		}
		for i, member := range shape.Args {
			if member.Type != t.Member(uint64(i)) {
				r.fail("member %d of a constant has the wrong type", i)
			}
		}
		return r.m.Aggregate(t, shape.Args)
	case ir.BlockAddress:
		shape.Args = append(shape.Args, &r.addressedBlock(shape.Args[0].Func(), shape.Bits()).Value)
		shape.SetBits(0)
	case ir.ShuffleVector:
		lane := splatLane(shape)
		if lane != nil {
			return r.m.Splat(t, lane)
		}
	case ir.GetElementPtr:
		if r.gepType(shape.Elem, shape.Args) != t {
			r.fail("a getelementptr constant has the wrong type")
		}
	}
	return r.m.Expr(*shape)
}

// splatLane returns the lane of a shuffle that spells a scalable splat, or nil.
func splatLane(shuffle *ir.Value) *ir.Value {
	t, first := shuffle.Type, shuffle.Args[0]
	if t.Scalable && first.Type == t && shuffle.Args[1].Op == ir.Poison && shuffle.Args[2].IsZero() &&
		first.Op == ir.InsertElement &&
		first.Args[0].Op == ir.Poison && first.Args[1].Type == t.Elem && first.Args[2].IsZero() {
		return first.Args[1]
	}
	return nil
}

// part takes the id of a constant's operand.
func (r *reader) part() {
	id := r.next()
	c := pick(&r.cursor, r.values, id, "constant")
	if c == nil {
		r.missing = append(r.missing, id)
	} else if !c.IsConstant() {
		r.fail("a constant uses a value of a function")
	}
	r.parts = append(r.parts, c)
}

func (r *reader) readParts(operands string) {
	for _, operand := range []byte(operands) {
		if operand == 't' {
			r.typ()
		} else {
			r.part()
		}
	}
}

func (r *reader) readShape(c *ir.Value) *ir.InRange {
	switch r.code {
	case constAggregate:
		for c.Op = ir.ConstAggregate; r.more(); {
			r.part()
		}
	case constUnary:
		c.Op = r.unaryOp(r.next())
		r.part()
	case constBinary:
		c.Op = r.binaryOp(r.next(), c.Type)
		r.readParts("vv")
		c.Flags = r.flags(c.Op, r.optional())
	case constCast:
		c.Op = r.castOp(r.next())
		r.readParts("tv")
	case constCompare:
		r.readParts("tvv")
		c.Op, c.Pred = r.comparison(r.next())
	case constBlockAddress:
		r.readParts("tv")
		c.Op = ir.BlockAddress
		c.SetBits(r.next())
	case constPlainGEP, constInBoundsGEP, constIndexRangeGEP, constRangeGEP, constGEP:
		return r.readGEPShape(c)
	default:
		if r.code >= code(len(shapes)) || shapes[r.code].operands == "" {
			r.unknown("constant record %d", r.code)
		}
		c.Op = shapes[r.code].op
		r.readParts(shapes[r.code].operands)
	}
	return nil
}

func (r *reader) readGEPShape(c *ir.Value) (mark *ir.InRange) {
	c.Op, c.Elem = ir.GetElementPtr, r.typ()
	switch r.code {
	case constInBoundsGEP:
		c.Flags = ir.InBounds
	case constIndexRangeGEP:
		packed := r.next()
		if packed>>1 >= uint64(max(r.left()/2-1, 0)) {
			r.fail("inrange marks an index that is not there")
		}
		c.Flags, mark = flagIf(packed&1, ir.InBounds), &ir.InRange{Index: int(packed>>1) + 1}
	case constGEP, constRangeGEP:
		c.Flags = r.flags(c.Op, r.next())
		if r.code == constRangeGEP {
			bounds := r.interval(int(r.upTo(uint64(r.intWidth(r.next())), 64, "width of inrange")))
			mark = &ir.InRange{Start: signExtend(bounds.Low, bounds.Bits), End: signExtend(bounds.High, bounds.Bits)}
		}
	}
	for r.readParts("tv"); r.more(); {
		r.readParts("tv")
	}
	return mark
}

func signExtend(n *big.Int, width int) int64 {
	return int64(n.Uint64()) << (64 - width) >> (64 - width)
}

func (r *reader) gepType(elem *ir.Type, args []*ir.Value) *ir.Type {
	if !args[0].Type.Scalar().IsPointer() {
		r.fail("the base of a getelementptr is no pointer")
	}
	t := r.m.GEPType(elem, args)
	if t == nil {
		r.fail("the indices of a getelementptr do not fit its type")
	}
	return t
}

func (r *reader) addressedBlock(f *ir.Func, index uint64) *ir.Block {
	if f == nil {
		r.fail("a blockaddress names no function")
	}
	if len(f.Blocks) > 0 || r.f != nil {
		return pick(&r.cursor, f.Blocks, index, "block")
	}
	key := blockKey{f, index}
	if r.earlyBlocks[key] == nil {
		if r.earlyBlocks == nil {
			r.earlyBlocks = map[blockKey]*ir.Block{}
		}
		r.earlyBlocks[key] = f.NewBlock("")
	}
	return r.earlyBlocks[key]
}
