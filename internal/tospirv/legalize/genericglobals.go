package legalize

import (
	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The generic address space is only a view of the others, so no variable can be there.
var GenericGlobals = Pass{
	name:    "generic-globals",
	doc:     "move global variables from the generic address space to global memory",
	enabled: emulatesForKernels,
	module:  moveGenericGlobals,
}

func moveGenericGlobals(c *Context) {
	moves := map[*ir.Value]bool{}
	for _, g := range c.Vars {
		_, isBuiltin := builtin.VariableOf(g)
		if g.Type.Space == ir.GenericSpace && !isBuiltin && !isCompilerData(g) {
			moves[&g.Value] = true
		}
	}
	if len(moves) == 0 {
		return
	}
	c.replaceConstants(func(v *ir.Value) *ir.Value {
		if !moves[v] {
			return v
		}
		return c.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: v.Type, Args: []*ir.Value{v}})
	})
	for _, g := range c.Vars {
		switch {
		case !moves[&g.Value]:
		case g.Type.Elem == nil:
			g.Type = c.Pointer(ir.GlobalSpace)
		default:
			g.Type = c.PointerTo(g.Type.Elem, ir.GlobalSpace)
		}
	}
}
