package legalize

import (
	"math/bits"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var Accesses = Pass{
	name: "accesses",
	doc:  "load and store the types that SPIR-V lacks piece by piece",
	when: &oddAccess,
	inst: lowerAccess,
}

var oddAccess = trigger{
	ops: []ir.Op{ir.Load, ir.Store}, traits: oddType | holdsBool,
	wants: func(c *Context, in *ir.Value) bool {
		if in.Op == ir.Load {
			return c.accessedAsBytes(in.Type, in.Args[0])
		}
		return c.accessedAsBytes(in.Args[0].Type, in.Args[1])
	},
}

// access is a builder for the pieces of one load or store.
type access struct {
	builder

	in, pointer *ir.Value
}

func lowerAccess(b builder, in *ir.Value) *ir.Value {
	size := b.Layout().Size(pick(in.Op == ir.Load, in.Type, in.Args[0].Type))
	if size > maxMembers {
		diag.Bail(limit.Exceeded(in.Pos, "the size of a value that has to be accessed piece by piece", size,
			maxMembers))
	}
	if in.Op == ir.Load {
		return b.Cast(ir.BitCast, access{b, in, in.Args[0]}.load(b.c.loadedType(in), 0), in.Type)
	}
	access{b, in, in.Args[1]}.store(in.Args[0], 0)
	return nil
}

// loadedType returns the type of the vector variable that a load covers, since a built-in
// variable can be read in no other, or else the load's own.
func (c *Context) loadedType(load *ir.Value) *ir.Type {
	isNumbers := func(t *ir.Type) bool { return t.IsVector() && !t.Scalable && !t.Elem.IsPointer() && !isBool(t) }
	g := load.Args[0].StripCasts()
	if g.Op == ir.GlobalVar && isNumbers(g.Elem) && isNumbers(load.Type) && !c.isOdd(g.Elem) &&
		c.Layout().Bits(g.Elem) == c.Layout().Bits(load.Type) {
		return g.Elem
	}
	return load.Type
}

func (a access) isWhole(t *ir.Type) bool { return !a.c.storedAsBytes(t, a.pointer.Type.Space) }

func (a access) finish(piece *ir.Value) *ir.Value {
	piece.Flags = a.in.Flags & ir.Volatile
	for kind, node := range a.in.Attachments() {
		if kind == ir.AttachNonTemporal || kind == ir.AttachAliasScope || kind == ir.AttachNoAlias ||
			kind == ir.AttachAccessGroup {
			a.Attach(piece, kind, node)
		}
	}
	return piece
}

// eachPiece covers the bytes of an integer with the widest ones that SPIR-V has, and touches none beyond them.
func (a access) eachPiece(t *ir.Type, visit func(piece *ir.Type, offset uint64)) {
	a.c.checkWidth(t)
	for offset, size := uint64(0), a.Layout().StoreSize(t); offset < size; {
		bytes := uint64(1) << (bits.Len64(min(size-offset, 8)) - 1)
		visit(a.IntType(int(8*bytes)), offset)
		offset += bytes
	}
}

func (a access) packed(t *ir.Type) *ir.Type {
	a.c.checkMembers(t)
	return a.IntType(int(min(a.Layout().Bits(t), ir.MaxIntBits)))
}

func (a access) load(t *ir.Type, at uint64) *ir.Value {
	switch {
	case a.isWhole(t):
		return a.finish(a.Load(t, a.offset(a.pointer, at), alignAt(a.in.Align, at)))
	case t.IsAggregate() || a.c.hasPlainLanes(t):
		return a.build(t, func(i int) *ir.Value { return a.load(t.Member(uint64(i)), at+a.c.memberOffset(t, i)) })
	case t.IsVector():
		return a.Cast(ir.BitCast, a.load(a.packed(t), at), t)
	}
	value := a.Zero(t)
	a.eachPiece(t, func(piece *ir.Type, offset uint64) {
		value = a.or(value, a.shl(a.zext(a.load(piece, at+offset), t), int(8*offset)))
	})
	return value
}

func (a access) store(value *ir.Value, at uint64) {
	switch t := value.Type; {
	case a.isWhole(t):
		a.finish(a.Store(value, a.offset(a.pointer, at), alignAt(a.in.Align, at)))
	case t.IsAggregate() || a.c.hasPlainLanes(t):
		for i, member := range a.members(value) {
			a.store(member, at+a.c.memberOffset(t, i))
		}
	case t.IsVector():
		a.store(a.Cast(ir.BitCast, value, a.packed(t)), at)
	default:
		a.eachPiece(t, func(piece *ir.Type, offset uint64) {
			a.store(a.zext(a.lshr(value, int(8*offset)), piece), at+offset)
		})
	}
}
