package legalize

import (
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

var Promotion = Pass{
	name:     "mem2reg",
	doc:      "turn the allocas that are only loaded and stored into values",
	enabled:  func(env *target.Env) bool { return env.Mem2Reg },
	function: func(_ *Context, f *ir.Func) bool { return ssa.Promote(f, func(*ir.Value) bool { return true }) },
}
