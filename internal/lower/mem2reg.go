package lower

import (
	"github.com/llspv/llspv/internal/cfg"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/target"
)

var promotion = Pass{
	Name: "mem2reg", Doc: "turn the allocas that are only loaded and stored into values",
	enabled:  func(env *target.Env) bool { return env.Mem2Reg },
	function: func(_ *Context, f *ir.Func) bool { return cfg.Promote(f, func(*ir.Value) bool { return true }) },
}
