package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var VectorAddresses = Pass{
	name: "vector-addresses",
	doc:  "compute a vector of pointers lane by lane, since an access chain gives only one",
	when: &vectorAddress,
	inst: addressEachLane,
}

var vectorAddress = trigger{
	ops:   []ir.Op{ir.GetElementPtr},
	wants: func(c *Context, in *ir.Value) bool { return in.Type.IsVector() && c.pointerLanes },
}

func addressEachLane(b builder, in *ir.Value) *ir.Value {
	if in.Type.Scalable {
		return in // the next pass refuses it
	}
	return b.build(in.Type, func(i int) *ir.Value {
		args := mapped(in.Args, func(arg *ir.Value) *ir.Value { return b.lane(arg, i) })
		return b.GEP(in.Flags, in.Elem, args[0], args[1:]...)
	})
}
