package legalize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var pointerComparisons = Pass{
	Name: "pointer-comparisons", Doc: "compare pointers as integers where SPIR-V cannot compare them",
	when: needsPointerComparison, inst: compareAddresses,
}

// comparesPointers reports whether OpPtrEqual or OpPtrNotEqual does the comparison.
func (c *Context) comparesPointers(in *ir.Value) bool {
	return in.Pred <= ir.NE && !in.Type.IsVector() && c.allowsVersion(spvbin.Version14)
}

func compareAddresses(b builder, in *ir.Value) *ir.Value {
	in.Args[0], in.Args[1] = b.addressOf(in.Args[0]), b.addressOf(in.Args[1])
	return in
}
