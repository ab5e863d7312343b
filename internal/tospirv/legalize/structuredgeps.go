package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var OddStructuredGEPs = Pass{
	name: "odd-structured-geps",
	doc:  "turn llvm.structured.gep on types that SPIR-V lacks into getelementptr",
	module: func(c *Context) {
		if !slices.ContainsFunc(c.Funcs, func(f *ir.Func) bool { return f.Intrinsic == vulkan.StructuredGEP }) {
			return
		}
		for _, f := range c.Funcs {
			before := f.NumValues()
			c.expand(f, plainGEP)
			if f.NumValues() != before {
				c.Rewrote(f)
			}
		}
	},
}

func plainGEP(b builder, in *ir.Value) *ir.Value {
	elem := vulkan.ChainType(in)
	if elem == nil || b.c.traitsOf(elem) == known {
		return in
	}
	indices, t := []*ir.Value{b.Int32(0)}, elem
	for _, index := range in.CallArgs()[1:] {
		if t.Kind == ir.StructKind {
			index = b.Int32(int(index.Bits()))
		}
		indices, t = append(indices, index), t.Indexed([]*ir.Value{index})
	}
	return b.GEP(ir.InBounds, elem, in.Args[1], indices...)
}
