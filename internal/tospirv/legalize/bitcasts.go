package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var Bitcasts = Pass{
	name:     "bitcasts",
	doc:      "regroup the bits by shifts where a bitcast has i1 or a type that SPIR-V lacks",
	when:     &oddBitcast,
	function: lowerBitcasts,
}

var oddBitcast = trigger{ops: []ir.Op{ir.BitCast}, traits: oddType | holdsBool}

// lowerBitcasts computes a lane of a bitcast where it is picked, and keeps only the lanes that are used.
func lowerBitcasts(c *Context, f *ir.Func) bool {
	firstNew := f.NumValues()
	regrouped := make([]*ir.Value, firstNew) // by the ID of an extractelement: the bitcast that it picks from
	for in := range f.Insts() {
		if in.Op != ir.ExtractElement || in.Args[1].Op != ir.ConstInt || isTrivial(in) {
			continue
		}
		cast := in.Args[0]
		if cast.Op == ir.BitCast && c.isOdd(cast.Type) &&
			cast.Type.Lanes() != cast.Args[0].Type.Lanes() {
			regrouped[in.ID] = cast
		}
	}
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch cast := regrouped[in.ID]; {
		case cast != nil:
			return b.regroup(cast.Args[0], in.Type)(int(in.Args[1].Bits()))
		case c.firesOn(&oddBitcast, in):
			return lowerBitcast(b, in)
		}
		return in
	})
	removeUnused(f, firstNew)
	return true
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
		b.c.checkWidth(t)
		if t.IsFloat() {
			b.c.formatOf(t) // refuses those that have no integer of their size
		}
	}
	b.c.checkMembers(x.Type)
	var last *ir.Value // the bits of lane lastAt of x, which the next lane of the result may share
	lastAt := -1
	from, to, t := widthOf(x), lane.Bits, b.IntType(lane.Bits)
	return func(i int) *ir.Value {
		start, bits := i*to, b.Zero(t)
		for at := start / from; at*from < start+to; at++ {
			if at != lastAt {
				last, lastAt = b.bitsOf(b.lane(x, at)), at
			}
			piece := b.zext(b.lshr(last, max(start-at*from, 0)), t)
			bits = b.or(bits, b.shl(piece, max(at*from-start, 0)))
		}
		return b.Cast(ir.BitCast, bits, lane)
	}
}
