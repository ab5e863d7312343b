package legalize

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/pass"
)

// PassesWanting returns the names of the driver's passes whose triggers fire in f, but for those that may leave what they want.
func PassesWanting(d *pass.Driver, f *ir.Func) (names []string) {
	c := contextOf(d)
	c.Forget(f)
	for _, p := range d.Passes {
		own, isOwn := p.(*Pass)
		if isOwn && own.when != nil && own != &BlockOrder && own != &Traps && c.firesIn(own.when)(f) {
			names = append(names, own.name)
		}
	}
	if c.firesIn(&trigger{traits: oddType})(f) {
		names = append(names, "a type that SPIR-V lacks")
	}
	return names
}
