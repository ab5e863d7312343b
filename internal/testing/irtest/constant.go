package irtest

import (
	"math/big"

	"pgregory.net/rapid"

	"github.com/llspv/llspv/internal/llvm/ir"
)

func (g *generator) space() ir.AddrSpace { return ir.AddrSpace(g.upTo(4)) }

func (g *generator) intType() *ir.Type {
	return g.IntType(pick(g, 1, 3, 8, 16, 24, 32, 32, 64, 65, 128, 200))
}

func (g *generator) floatType() *ir.Type {
	return g.Primitive(pick(g, ir.HalfKind, ir.BFloatKind, ir.FloatKind, ir.FloatKind, ir.DoubleKind, ir.FP128Kind))
}

func (g *generator) pointerType() *ir.Type { return g.Pointer(g.space()) }

func (g *generator) scalarType() *ir.Type {
	return pick(g, g.intType, g.floatType, g.pointerType)()
}

func (g *generator) vectorOf(elem *ir.Type) *ir.Type { return g.Vector(elem, pick(g, 1, 2, 3, 4, 6)) }

// shaped returns elem or a vector of it.
func (g *generator) shaped(elem *ir.Type) *ir.Type {
	if g.maybe() {
		return g.vectorOf(elem)
	}
	return elem
}

func (g *generator) anyType(depth int) *ir.Type {
	if depth == 0 || g.upTo(2) < 2 {
		return g.shaped(g.scalarType())
	}
	return g.aggregateType(depth)
}

// aggregateType returns an array or a struct with at least one member.
func (g *generator) aggregateType(depth int) *ir.Type {
	if g.maybe() {
		return g.Array(g.anyType(depth-1), uint64(1+g.upTo(4)))
	}
	fields := make([]*ir.Type, 1+g.upTo(3))
	for i := range fields {
		fields[i] = g.anyType(depth - 1)
	}
	if g.maybe() {
		return g.Struct(g.maybe(), fields...)
	}
	t := g.NewStruct(g.name())
	t.SetBody(g.maybe(), fields)
	return t
}

func (g *generator) constant(t *ir.Type) *ir.Value {
	kind := g.upTo(9)
	switch {
	case kind == 7:
		return g.Zero(t)
	case kind == 8:
		return g.Undef(t)
	case kind == 9:
		return g.Poison(t)
	case t.IsPointer():
		return g.address(t)
	case t.NumMembers() == 0:
		return g.number(t)
	}
	members := make([]*ir.Value, t.NumMembers())
	for i := range members {
		members[i] = g.constant(t.Member(uint64(i)))
	}
	return g.Aggregate(t, members)
}

// number draws a bit pattern. With its high bits set, it is negative or a NaN with a payload.
func (g *generator) number(t *ir.Type) *ir.Value {
	n := new(big.Int).SetUint64(rapid.Uint64().Draw(g.t, "bits"))
	n.Lsh(n, uint(g.upTo(t.Bits-1)))
	if g.maybe() {
		n.Not(n)
	}
	return g.BigNumber(t, n)
}

// address returns null or an expression on a variable, in forms that LLVM does not fold.
func (g *generator) address(t *ir.Type) *ir.Value {
	if len(g.Vars) == 0 {
		return g.Zero(t)
	}
	address := &pick(g, g.Vars...).Value
	if g.maybe() {
		offset := g.Int(g.I64, int64(1+g.upTo(99)))
		address = g.Expr(ir.Value{Op: ir.GetElementPtr, Type: address.Type, Elem: g.I8,
			Args: []*ir.Value{address, offset}})
	}
	if address.Type != t {
		address = g.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: t, Args: []*ir.Value{address}})
	}
	return address
}
