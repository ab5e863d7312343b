package lower

import (
	"github.com/llspv/llspv/internal/cfg"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// standalonePasses are in neither list, and run only by name.
var standalonePasses = []*Pass{&unifyExits, &structurize, &genericArithmetic}

var unifyExits = Pass{
	Name: "unify-exits", Doc: "leave each function one exit",
	function: func(c *Context, f *ir.Func) bool {
		if isAMDGPU(c.Module) {
			return cfg.UnifyExits(f, "llvm.amdgcn.unreachable")
		}
		return cfg.UnifyExits(f, "")
	},
}

var structurize = Pass{
	Name: "structurize", Doc: "turn any control flow into the nested selections and loops that Vulkan demands",
	function: func(_ *Context, f *ir.Func) bool {
		blocks := len(f.Blocks)
		_, changed, err := cfg.Structurize(f, nil)
		diag.Check(err)
		return changed || len(f.Blocks) != blocks
	},
}
