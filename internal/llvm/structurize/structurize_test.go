package structurize_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/internal/llvm/structurize"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
)

var count = flag.Int("graphs", 1000, "how many random graphs each property test takes")

// eachBatch runs test on seeded graphs, some at a time, and on a module that holds them.
func eachBatch(t *testing.T, test func(t *testing.T, graphs []graph, m *ir.Module)) {
	const batch = 50
	for seed := 0; seed*batch < *count; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			r, graphs := rand.New(rand.NewPCG(uint64(seed), 0)), make([]graph, batch)
			for i := range graphs {
				graphs[i] = randomGraph(r)
			}
			test(t, graphs, module(t, graphs...))
		})
	}
}

func checkAll(t *testing.T, m *ir.Module, graphs []graph) {
	t.Helper()
	err := ir.Verify(m)
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for i, g := range graphs {
		compared += check(t, m.LookupFunc(fmt.Sprint("f", i)), g)
	}
	if compared < 8*len(graphs) {
		t.Fatalf("only %d runs ended", compared)
	}
}

func tally(f *ir.Func, ops ...ir.Op) (n int) {
	for in := range f.Insts() {
		for _, op := range ops {
			if in.Op == op {
				n++
			}
		}
	}
	return n
}

func thereAndBack(t *testing.T, source []byte) (binary, back []byte) {
	t.Helper()
	there, err := forward.Translate(t.Context(), source, forward.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := reverse.Translate(t.Context(), there.Module.Binary(), reverse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return there.Module.Binary(), result.IR
}

func TestRandomGraphsThroughSPIRV(t *testing.T) {
	eachBatch(t, func(t *testing.T, graphs []graph, m *ir.Module) {
		source, err := irfile.Write(t.Context(), m, irfile.Output{Release: 22})
		if err != nil {
			t.Fatal(err)
		}
		first, back := thereAndBack(t, source)
		checkAll(t, read(t, back), graphs)
		judge.Run(t, first, "spirv-val", "-")
		second, again := thereAndBack(t, back) // this time with convergence tokens
		checkAll(t, read(t, again), graphs)
		judge.Run(t, second, "spirv-val", "-")
	})
}

func TestStructurize(t *testing.T) {
	eachBatch(t, func(t *testing.T, graphs []graph, m *ir.Module) {
		for _, f := range m.Funcs[1:] {
			calls, edges := tally(f, ir.Call), 0
			for _, b := range f.Blocks {
				edges += len(b.Terminator().Args) + 1
			}
			_, _, err := structurize.Structurize(f, nil)
			if err != nil {
				t.Fatal(err)
			}
			if tally(f, ir.Call) != calls || len(f.Blocks) > 2*edges {
				t.Errorf("@%s has %d calls and %d blocks, from %d calls and %d edges", f.Name(), tally(f, ir.Call),
					len(f.Blocks), calls, edges)
			}
		}
		checkAll(t, m, graphs)
	})
}

func TestUnifyExits(t *testing.T) {
	eachBatch(t, func(t *testing.T, graphs []graph, m *ir.Module) {
		for _, f := range m.Funcs[1:] {
			ssa.UnifyExits(f, "")
			if tally(f, ir.Ret, ir.Unreachable) > 1 {
				t.Errorf("@%s has %d exits", f.Name(), tally(f, ir.Ret, ir.Unreachable))
			}
		}
		checkAll(t, m, graphs)
	})
}

func graphOf(successors ...[]int) graph {
	g := make(graph, len(successors))
	for i := range g {
		g[i] = step{to: i % variables, from: (i + 1) % variables, successors: successors[i]}
	}
	return g
}

func TestStructuredFlowStays(t *testing.T) {
	for name, g := range map[string]graph{
		"if":                   graphOf([]int{1, 2}, []int{2}, nil),
		"if and else":          graphOf([]int{1, 2}, []int{3}, []int{3}, nil),
		"early return":         graphOf([]int{1, 2}, nil, nil),
		"while":                graphOf([]int{1}, []int{2, 3}, []int{1}, nil),
		"do":                   graphOf([]int{1}, []int{1, 2}, nil),
		"break and continue":   graphOf([]int{1}, []int{2, 6}, []int{6, 3}, []int{5, 4}, []int{5}, []int{1}, nil),
		"nested loops":         graphOf([]int{1}, []int{2, 6}, []int{3, 4}, []int{2}, []int{5}, []int{1}, nil),
		"switch that falls on": graphOf([]int{4, 1, 2, 3}, []int{2}, []int{4}, []int{4}, nil),
	} {
		f := module(t, g).Funcs[1]
		constructs, changed, err := structurize.Structurize(f, nil)
		if changed || err != nil || len(constructs) == 0 {
			t.Errorf("%s: %d constructs, changed %t, error %v", name, len(constructs), changed, err)
		}
	}
}

// TestDeepNest has more loops inside each other than Structurize keeps apart, and than Promote finds exact
// frontiers for.
func TestDeepNest(t *testing.T) {
	const depth = 400
	successors := make([][]int, 2*depth+2)
	for i := range 2*depth + 1 {
		successors[i] = []int{i + 1}
		if i > depth {
			successors[i] = append(slices.Repeat(successors[i], 399), 2*depth+1-i)
		}
	}
	g := graphOf(successors...)
	m := module(t, g)
	_, _, err := structurize.Structurize(m.Funcs[1], nil)
	if err != nil {
		t.Fatal(err)
	}
	checkAll(t, m, []graph{g})
}

// TestLongLives has a value of each loop live across all the loops inside it.
func TestLongLives(t *testing.T) {
	const depth = 600
	var w strings.Builder
	w.WriteString(header + "define i32 @f(i32 %sum0) {\nbr label %head1\n")
	for i := 1; i <= depth; i++ {
		fmt.Fprintf(&w, "head%[1]d:\n%%own%[1]d = add i32 %%sum0, %[1]d\nbr label %%head%d\n", i, i+1)
	}
	for i := 1; i <= depth; i++ {
		fmt.Fprintf(&w, "head%d:\n%%sum%[2]d = add i32 %%sum%d, %%own%d\n%%again%[2]d = icmp eq i32 %%sum%[2]d, 0\n"+
			"br i1 %%again%[2]d, label %%head%[4]d, label %%head%d\n", depth+i, i, i-1, depth+1-i, depth+i+1)
	}
	fmt.Fprintf(&w, "head%d:\nret i32 %%sum%d\n}\n", 2*depth+1, depth)
	binary, back := thereAndBack(t, []byte(w.String()))
	got, _ := interpret(t, read(t, back).LookupFunc("f"), 1)
	if got != 1+depth+depth*(depth+1)/2 {
		t.Errorf("the sum is %d", got)
	}
	if len(binary) > 2000*depth {
		t.Errorf("the SPIR-V has %d bytes", len(binary))
	}
	judge.Run(t, binary, "spirv-val", "-")
}

func BenchmarkStructurize(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 0))
	shapes := []struct {
		name       string
		successors func(i, n int) []int
	}{
		{"chain", func(i, n int) []int { return []int{i + 1, min(i+2, n-1)} }},
		{"exits", func(i, n int) []int { return []int{i + 1, n - 1} }},
		{"loops", func(i, _ int) []int { return []int{i + 1, max(i-i%4, 1)} }},
		{"nest", func(i, n int) []int { return []int{i + 1, max(min(i+1, n-1-i), 1)} }},
		{"tangle", func(i, n int) []int { return []int{i + 1, 1 + r.IntN(n-1)} }},
		{"switch", func(i, n int) (next []int) {
			for target := 1; i == 0 && target < n; target++ {
				next = append(next, target)
			}
			return append(next, min(i+1+i%2*n, n-1))
		}},
	}
	for _, shape := range shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				successors := make([][]int, n)
				for i := range n - 1 {
					successors[i] = shape.successors(i, n)
				}
				b.ReportAllocs()
				for range b.N {
					b.StopTimer()
					f := module(b, graphOf(successors...)).Funcs[1]
					b.StartTimer()
					_, _, err := structurize.Structurize(f, nil)
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// TestDeepWave checks that loops are not made one around a convergent call.
func TestDeepWave(t *testing.T) {
	for depth, wantsRefusal := range map[int]bool{64: false, 65: true} {
		var w strings.Builder
		w.WriteString("declare void @wave() convergent\ndefine void @f(i1 %again) {\nbr label %head1\n")
		for i := 1; i <= depth; i++ {
			fmt.Fprintf(&w, "head%d:\nbr label %%head%d\n", i, i+1)
		}
		for i := 1; i <= depth; i++ {
			fmt.Fprintf(&w, "head%d:\ncall void @wave()\nbr i1 %%again, label %%head%d, label %%head%d\n", depth+i,
				depth+1-i, depth+i+1)
		}
		fmt.Fprintf(&w, "head%d:\nret void\n}\n", 2*depth+1)
		m, err := irfile.Read(t.Context(), []byte(w.String()))
		if err != nil {
			t.Fatal(err)
		}
		_, _, err = structurize.Structurize(m.Funcs[1], nil)
		if (err != nil) != wantsRefusal {
			t.Errorf("%d loops gave the error %v", depth, err)
		}
	}
}
