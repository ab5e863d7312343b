package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/internal/llvm/structurize"
)

// standalonePasses are in neither list, and run only by name.
var standalonePasses = []*Pass{&unifyExits, &structuring, &genericArithmetic}

var unifyExits = Pass{
	Name: "unify-exits", Doc: "leave each function one exit",
	function: func(c *Context, f *ir.Func) bool {
		if isAMDGPU(c.Module) {
			return ssa.UnifyExits(f, "llvm.amdgcn.unreachable")
		}
		return ssa.UnifyExits(f, "")
	},
}

var structuring = Pass{
	Name: "structurize", Doc: "turn any control flow into the nested selections and loops that Vulkan demands",
	function: func(_ *Context, f *ir.Func) bool {
		blocks := len(f.Blocks)
		_, changed, err := structurize.Structurize(f, nil)
		diag.Check(err)
		return changed || len(f.Blocks) != blocks
	},
}
