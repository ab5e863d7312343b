package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var vectorAddresses = Pass{
	Name: "vector-addresses", Doc: "compute a vector of pointers lane by lane, since an access chain gives only one",
	when: needsVectorAddress, inst: addressEachLane,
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
