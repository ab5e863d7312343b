package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
)

var builtins = Pass{
	Name: "builtins", Doc: "turn calls to OpenCL C and SPIR-V builtins into instructions",
	module: func(c *Context) {
		diag.Check(builtin.Lower(c.Module, c.Env))
		clear(c.funcNeeds)
	},
}
