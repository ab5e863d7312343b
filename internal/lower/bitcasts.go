package lower

import "github.com/llspv/llspv/internal/llvm/ir"

var bitcasts = Pass{
	Name: "bitcasts", Doc: "regroup the bits by shifts where a bitcast has i1 or a type that SPIR-V lacks",
	when: needsBitcast, inst: lowerBitcast,
}

// lowerBitcast takes the first lane as the lowest bits, as every device does.
func lowerBitcast(b builder, in *ir.Value) *ir.Value {
	x, lane := in.Args[0], in.Type.Scalar()
	var value func(int) *ir.Value
	switch {
	case ir.Same(x.Type, in.Type):
		return x
	case x.Type.Lanes() == in.Type.Lanes():
		value = func(i int) *ir.Value { return b.Cast(ir.BitCast, b.lane(x, i), lane) }
	default:
		value = b.regroup(x, lane)
	}
	if !in.Type.IsVector() {
		return value(0)
	}
	return b.build(in.Type, value)
}

// regroup returns what gives each lane of another type from the bits of x.
func (b builder) regroup(x *ir.Value, lane *ir.Type) func(int) *ir.Value {
	for _, t := range [...]*ir.Type{x.Type.Scalar(), lane} {
		if b.c.checkWidth(t); t.IsFloat() {
			b.c.formatOf(t) // refuses those that have no integer of their size
		}
	}
	pieces := []*ir.Value{x}
	if x.Type.IsVector() {
		pieces = b.members(x)
	}
	pieces = mapped(pieces, b.bitsOf)
	from, to, t := widthOf(x), lane.Bits, b.IntType(lane.Bits)
	return func(i int) *ir.Value {
		start, bits := i*to, b.Zero(t)
		for at := start / from; at*from < start+to; at++ {
			piece := b.zext(b.lshr(pieces[at], max(start-at*from, 0)), t)
			bits = b.or(bits, b.shl(piece, max(at*from-start, 0)))
		}
		return b.Cast(ir.BitCast, bits, lane)
	}
}
