package legalize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var PointerComparisons = Pass{
	name: "pointer-comparisons",
	doc:  "compare pointers as integers where SPIR-V cannot compare them",
	when: &pointerOrdering,
	inst: compareAddresses,
}

var pointerOrdering = trigger{
	ops: []ir.Op{ir.ICmp},
	wants: func(c *Context, in *ir.Value) bool {
		return in.Args[0].Type.Scalar().IsPointer() && !c.comparesPointers(in)
	},
}

// comparesPointers reports whether OpPtrEqual or OpPtrNotEqual does the comparison.
func (c *Context) comparesPointers(in *ir.Value) bool {
	return in.Pred <= ir.NE && !in.Type.IsVector() && c.allowsVersion(spvbin.Version14)
}

func compareAddresses(b builder, in *ir.Value) *ir.Value {
	in.Args[0], in.Args[1] = b.addressOf(in.Args[0]), b.addressOf(in.Args[1])
	return in
}
