package legalize

import (
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// What this pass cannot move is left for the emitter to refuse.
var allocaSpaces = Pass{
	Name: "alloca-spaces", Doc: "move allocas of other address spaces to the private one",
	enabled: func(env *target.Env) bool { return !env.Shader }, when: needsAllocaSpace, function: moveAllocas,
}

func moveAllocas(c *Context, f *ir.Func) (changed bool) {
	var all []*object
	for in := range f.Insts() {
		if in.Op == ir.Alloca && in.Type.Space != ir.PrivateSpace {
			all = append(all, &object{Value: in})
		}
	}
	followObjects(f, all, nil)
	for _, g := range groupsOf(all) {
		if g.fits(ir.PrivateSpace) {
			c.relocate(g, ir.PrivateSpace)
			changed = true
		}
	}
	return changed
}
