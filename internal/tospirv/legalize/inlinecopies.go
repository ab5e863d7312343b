package legalize

import (
	"github.com/llspv/llspv/internal/dialect/linkage"
	"github.com/llspv/llspv/spvbin"
)

var InlineCopies = Pass{
	name:   "inline-copies",
	doc:    "make inline functions and constants internal, so that modules that each have a copy link",
	module: func(c *Context) { linkage.SettleCopies(c.Module, c.Env.Allows(spvbin.ExtKHRLinkonceOdr)) },
}
