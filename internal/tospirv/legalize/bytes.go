package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var ByteTypes = Pass{
	name: "byte-types",
	doc:  "hold the values of LLVM's byte types in integers",
	module: func(c *Context) {
		retyping{trait: holdsByte, split: splitByte, constant: byteConstant, operation: onBytes}.run(c)
	},
}

func splitByte(c *Context, t *ir.Type) (*ir.Type, int) {
	if t.Scalar().Kind != ir.ByteKind {
		return nil, 0
	}
	return c.Like(t, c.IntType(t.Scalar().Bits)), 1
}

func byteConstant(c *Context, v *ir.Value) []*ir.Value {
	t, _ := splitByte(c, v.Type)
	if v.Op != ir.ConstAggregate {
		return []*ir.Value{c.BigNumber(t, v.Big())}
	}
	return []*ir.Value{c.Aggregate(t,
		mapped(v.Args, func(lane *ir.Value) *ir.Value { return c.BigNumber(t.Elem, lane.Big()) }))}
}

func onBytes(s *splitter, in *ir.Value) []*ir.Value {
	if in.Op != ir.BitCast {
		return []*ir.Value{s.onWholes(in)}
	}
	x, t := s.whole(in.Args[0]), s.wholeType(in.Type)
	lane := t.Scalar()
	switch {
	case x.Type.Scalar().IsPointer():
		x = s.addressOf(x)
	case lane.IsPointer():
		return []*ir.Value{s.Cast(ir.IntToPtr, s.Cast(ir.BitCast, x, s.ints(t, s.Layout().PointerBits(lane.Space))), t)}
	}
	return []*ir.Value{s.Cast(ir.BitCast, x, t)}
}
