package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
)

var Builtins = Pass{
	name: "builtins",
	doc:  "turn calls to OpenCL C and SPIR-V builtins into instructions",
	module: func(c *Context) {
		diag.Check(builtin.Lower(c.Module, c.Env))
		c.Forget(nil)
	},
}
