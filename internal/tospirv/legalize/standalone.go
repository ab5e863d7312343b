package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/internal/llvm/structurize"
)

var UnifyExits = Pass{
	name: "unify-exits",
	doc:  "leave each function one exit",
	function: func(c *Context, f *ir.Func) bool {
		if isAMDGPU(c.Module) {
			return ssa.UnifyExits(f, "llvm.amdgcn.unreachable")
		}
		return ssa.UnifyExits(f, "")
	},
}

var Structurize = Pass{
	name: "structurize",
	doc:  "turn any control flow into the nested selections and loops that Vulkan demands",
	function: func(c *Context, f *ir.Func) bool {
		// No phi may carry a shader's pointer or handle, so those are computed again where they are needed.
		var recompute func(*ir.Value) bool
		if c.Env.Logical {
			recompute = func(v *ir.Value) bool { return vulkan.IsReference(v.Type) }
		}
		blocks := len(f.Blocks)
		constructs, changed, err := structurize.Structurize(f, recompute)
		diag.Check(err)
		c.Constructs[f] = constructs
		return changed || len(f.Blocks) != blocks
	},
}
