package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/dialect/pointee"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Pointees gives each pointer the pointee that SPIR-V needs, and adds a cast where two uses disagree.
var Pointees = Pass{name: "pointees", doc: "choose what each pointer points to", module: choosePointees}

func choosePointees(c *Context) {
	wasTyped := c.Typed
	builtin.HintLinked(c.Module)
	diag.Check(pointee.Apply(c.Module))
	c.Forget(nil)
	// Only now is it known that an opaque pointer is an image or a sampler, which no select takes.
	isHandle := func(t *ir.Type) bool { return t.IsPointer() && t.Elem != nil && t.Elem.Opaque }
	if !wasTyped && slices.ContainsFunc(c.Types(), isHandle) {
		Selects.Run(c.Driver)
	}
}
