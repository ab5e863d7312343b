package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var Vectors = Pass{
	name: "vectors",
	doc:  "split the vectors that SPIR-V lacks into their lanes, and make empty arrays empty structs",
	module: func(c *Context) {
		retyping{
			trait: oddVector | emptyArray, split: splitVector, constant: constantLanes, operation: onLanes,
			remedy: ", or allow any length with --spirv-ext=+SPV_EXT_long_vector",
		}.run(c)
	},
}

func splitVector(c *Context, t *ir.Type) (*ir.Type, int) {
	switch {
	case t.IsVector():
		return t.Elem, c.checkMembers(t)
	case t.Kind == ir.ArrayKind && t.Len == 0:
		return c.Struct(false), 1
	}
	return nil, 0
}

// constantLanes makes undef zero, for the reason that defineOperands gives.
func constantLanes(c *Context, v *ir.Value) []*ir.Value {
	if !v.Type.IsVector() {
		return []*ir.Value{c.Undef(c.Struct(false))}
	}
	return generate(c.countMembers(v.Type), func(i int) *ir.Value { return c.defined(c.Member(v, uint64(i))) })
}

// lanesOf takes a vector of any type, and gives nil for a scalar.
func (s *splitter) lanesOf(v *ir.Value) []*ir.Value {
	switch {
	case s.changes(v.Type):
		return s.partsOf(v)
	case v.Type.IsVector():
		return s.members(v)
	}
	return nil
}

func onLanes(s *splitter, in *ir.Value) []*ir.Value {
	args := mapped(in.Args, s.lanesOf)
	if in.Op == ir.ExtractElement {
		lane, ok := in.Args[1].Uint()
		if ok && lane < uint64(len(args[0])) {
			return args[0][lane:][:1]
		}
		return []*ir.Value{s.laneAt(args[0], in.Args[1])}
	}
	vector := in.Args[0]
	if in.Op == ir.InsertElement && s.changes(in.Type) && vector.IsInst() &&
		vector.Op == ir.InsertElement && s.uses[vector.ID] == 1 {
		// A chain of these shares one list of lanes, or else it would take quadratic time.
		lane, ok := in.Args[2].Uint()
		if ok && lane < in.Type.Len {
			args[0][lane] = in.Args[1]
			return args[0]
		}
	}
	lanes := s.each(in.Type, func(i int) *ir.Value {
		switch in.Op {
		case ir.InsertElement:
			return s.choose(s.isLane(in.Args[2], i), in.Args[1], args[0][i])
		case ir.ShuffleVector:
			from, ok := args[2][i].Uint()
			if ok {
				return args[from/uint64(len(args[0]))][from%uint64(len(args[0]))]
			}
			return s.Zero(in.Type.Elem)
		default:
			lane := s.Func.Clone(in)
			lane.Type = in.Type.Elem
			lane.SetName("")
			for at, arg := range args {
				if arg != nil {
					lane.Args[at] = arg[i]
				}
			}
			return s.Append(lane)
		}
	})
	if s.changes(in.Type) {
		return lanes
	}
	return []*ir.Value{s.join(in.Type, lanes...)}
}
