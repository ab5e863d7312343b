package legalize_test

import (
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv"
	"github.com/llspv/llspv/internal/tospirv/legalize"
	"github.com/llspv/llspv/internal/tospirv/pass"
)

// runPipeline legalizes a kernel with the verifier after each pass, and returns the passes that rewrote each function.
// It also checks that no work is left, and that each instruction has a place.
func runPipeline(t *testing.T, m *ir.Module, env *target.Env) map[string][]string {
	t.Helper()
	report := map[string][]string{}
	env.VerifyEach = true
	env.Rewrote = func(function, pass string) {
		report[function] = slices.Compact(append(report[function], pass))
	}
	passes := slices.DeleteFunc(tospirv.Pipeline(env), func(p pass.Pass) bool { return p == &legalize.Pointees })
	d := pass.NewDriver(t.Context(), m, env, passes)
	d.Run()
	for _, f := range m.Funcs {
		left := legalize.PassesWanting(d, f)
		if left != nil {
			t.Errorf("@%s still has work for %v", f.Name(), left)
		}
		for in := range f.Insts() {
			if in.Pos == 0 {
				t.Errorf("%s in @%s has no place", in.Describe(), f.Name())
			}
		}
	}
	return report
}
