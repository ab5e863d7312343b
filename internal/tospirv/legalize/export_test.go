package legalize

import (
	"testing"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// RegularizeVerifying is Regularize with the verifier after each pass. It also checks that no work is left, and that each instruction has a place.
func RegularizeVerifying(t *testing.T, m *ir.Module, env *target.Env) (Report, error) {
	t.Helper()
	c := newContext(t.Context(), m, env)
	c.report = Report{}
	c.afterPass = func() {
		if err := ir.Verify(m); err != nil {
			t.Fatalf("after %s: %v", c.pass.Name, err)
		}
	}
	if err := c.run(passesFor(env)); err != nil {
		return nil, err
	}
	for _, f := range m.Funcs {
		if left := c.scan(f) &^ (needsPhiEdges | needsBlockOrder | needsTrap); left != 0 {
			t.Errorf("@%s still needs %#b", f.Name, left)
		}
		for in := range f.Insts() {
			if in.Pos == 0 {
				t.Errorf("%s in @%s has no place", in.Describe(), f.Name)
			}
		}
	}
	return c.report, nil
}
