package legalize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
)

// What this pass cannot move is left for the emitter to refuse.
var AllocaSpaces = Pass{
	name:     "alloca-spaces",
	doc:      "move allocas of other address spaces to the private one",
	enabled:  forKernels,
	when:     &allocaElsewhere,
	function: moveAllocas,
}

var allocaElsewhere = trigger{
	ops:   []ir.Op{ir.Alloca},
	wants: func(_ *Context, in *ir.Value) bool { return in.Type.Space != ir.PrivateSpace },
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
