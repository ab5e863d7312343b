package structurize_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

const (
	variables = 3
	mostSteps = 2000
	header    = "target triple = \"spirv-unknown-vulkan1.3-library\"\ndeclare void @llvm.spv.group.memory.barrier.with.group.sync() convergent\n"
)

// step is a block that mixes one variable into another, and branches on the result. With no successor it returns that.
type step struct {
	to, from   int
	successors []int
	barrier    bool
	dead       bool // it ends in unreachable
}

// graph is a function of one number, whose first step is its entry.
type graph []step

func randomGraph(r *rand.Rand) graph {
	g := make(graph, 2+r.IntN(30))
	backward, near, barriers := r.Float64()*0.4, r.IntN(2) == 0, r.IntN(3) == 0
	for i := range g {
		g[i] = step{to: r.IntN(variables), from: r.IntN(variables), barrier: barriers && r.IntN(4) == 0}
		ways := []int{0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 4, 6}[r.IntN(13)]
		if i == len(g)-1 {
			ways = 0
		}
		g[i].dead = ways == 0 && r.IntN(6) == 0
		for range ways {
			ahead := len(g) - 1 - i
			if near {
				ahead = min(ahead, 4)
			}
			next := i + 1 + r.IntN(ahead)
			if i > 0 && r.Float64() < backward {
				next = 1 + r.IntN(i)
			}
			g[i].successors = append(g[i].successors, next)
		}
	}
	return g
}

// run returns what the function does with x, and false if that is undefined or takes long.
func (g graph) run(x uint32) (result uint32, barriers int, ok bool) {
	state := [variables]uint32{x, x, x}
	for at, steps := 0, 0; steps < mostSteps; steps++ {
		s := g[at]
		state[s.to] = state[s.to]*2654435761 + state[s.from] + uint32(at)
		if s.barrier {
			barriers++
		}
		if len(s.successors) == 0 {
			return state[s.to], barriers, !s.dead
		}
		at = s.successors[int(state[s.to]>>16)%len(s.successors)]
	}
	return 0, 0, false
}

func (g graph) write(w *strings.Builder, name string) {
	fmt.Fprintf(w, "define spir_func i32 @%s(i32 %%x) convergent {\n", name)
	for v := range variables {
		fmt.Fprintf(w, "%%v%d = alloca i32\nstore i32 %%x, ptr %%v%[1]d\n", v)
	}
	w.WriteString("br label %b0\n")
	for i, s := range g {
		fmt.Fprintf(w, "b%[1]d:\n%%t%[1]d = load i32, ptr %%v%[2]d\n%%f%[1]d = load i32, ptr %%v%[3]d\n%%m%[1]d = mul i32 %%t%[1]d, 2654435761\n"+
			"%%a%[1]d = add i32 %%m%[1]d, %%f%[1]d\n%%r%[1]d = add i32 %%a%[1]d, %[1]d\nstore i32 %%r%[1]d, ptr %%v%[2]d\n"+
			"%%h%[1]d = lshr i32 %%r%[1]d, 16\n%%w%[1]d = urem i32 %%h%[1]d, %[4]d\n", i, s.to, s.from,
			max(len(s.successors), 1))
		if s.barrier {
			w.WriteString("call void @llvm.spv.group.memory.barrier.with.group.sync()\n")
		}
		switch next := s.successors; {
		case s.dead:
			w.WriteString("unreachable\n")
		case len(next) == 0:
			fmt.Fprintf(w, "ret i32 %%r%d\n", i)
		case len(next) == 1:
			fmt.Fprintf(w, "br label %%b%d\n", next[0])
		case len(next) == 2:
			fmt.Fprintf(w, "%%c%[1]d = icmp eq i32 %%w%[1]d, 0\nbr i1 %%c%[1]d, label %%b%d, label %%b%d\n", i, next[0],
				next[1])
		default:
			fmt.Fprintf(w, "switch i32 %%w%d, label %%b%d [", i, next[0])
			for value, target := range next[1:] {
				fmt.Fprintf(w, " i32 %d, label %%b%d", value+1, target)
			}
			w.WriteString(" ]\n")
		}
	}
	w.WriteString("}\n")
}

func read(t testing.TB, source []byte) *ir.Module {
	t.Helper()
	m, err := irfile.Read(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// module returns the graphs as functions f0, f1 and so on, in SSA form.
func module(t testing.TB, graphs ...graph) *ir.Module {
	t.Helper()
	var w strings.Builder
	w.WriteString(header)
	for i, g := range graphs {
		g.write(&w, fmt.Sprint("f", i))
	}
	m := read(t, []byte(w.String()))
	for _, f := range m.Funcs[1:] {
		ssa.Promote(f, func(*ir.Value) bool { return true })
	}
	return m
}

// interpret runs a function that has only the instructions of a graph and of the passes. Every call is a barrier.
func interpret(t *testing.T, f *ir.Func, x uint32) (result uint32, barriers int) {
	t.Helper()
	values := make([]uint32, f.NumValues())
	values[f.Params[0].ID] = x
	get := func(v *ir.Value) uint32 {
		if v.IsLocal() {
			return values[v.ID]
		}
		return uint32(v.Bits())
	}
	var from *ir.Block
	for at, steps := f.Blocks[0], 0; steps < 20*mostSteps; steps++ {
		incoming := make([]uint32, len(at.Phis()))
		for i, phi := range at.Phis() {
			for value, block := range phi.Incoming() {
				if block == from {
					incoming[i] = get(value)
				}
			}
		}
		from = at
		for i, in := range at.Insts {
			switch args := in.Args; {
			case in.Op == ir.Phi:
				values[in.ID] = incoming[i]
			case in.Op == ir.Call && in.Type.IsVoid():
				barriers++
			case in.Op == ir.Call: // it makes a convergence token
			case in.Op == ir.Alloca: // its own entry holds its contents
			case in.Op == ir.Load:
				values[in.ID] = get(args[0])
			case in.Op == ir.Store:
				values[args[1].ID] = get(args[0])
			case in.Op == ir.Ret:
				return get(args[0]), barriers
			case in.Op == ir.Br:
				at = args[0].Block()
			case in.Op == ir.CondBr:
				at = args[2-get(args[0])].Block()
			case in.Op == ir.Switch:
				at = args[1].Block()
				for c := 2; c < len(args); c += 2 {
					if get(args[c]) == get(args[0]) {
						at = args[c+1].Block()
					}
				}
			case in.Op == ir.Select:
				values[in.ID] = get(args[2-get(args[0])])
			case len(args) == 2:
				values[in.ID] = compute(t, in, get(args[0]), get(args[1]))
			default:
				t.Fatalf("@%s(%d) reaches %s", f.Name(), x, in.Op)
			}
		}
	}
	t.Fatalf("@%s(%d) does not end", f.Name(), x)
	return 0, 0
}

func compute(t *testing.T, in *ir.Value, x, y uint32) uint32 {
	switch {
	case in.Op == ir.Add:
		return x + y
	case in.Op == ir.Mul:
		return x * y
	case in.Op == ir.LShr:
		return x >> y
	case in.Op == ir.URem:
		return x % y
	case in.Op != ir.ICmp || in.Pred != ir.EQ:
		t.Fatalf("cannot run %s", in.Describe())
	case x == y:
		return 1
	}
	return 0
}

// check compares a function with its graph, and returns for how many inputs it could.
func check(t *testing.T, f *ir.Func, g graph) (compared int) {
	t.Helper()
	for x := range uint32(24) {
		want, wantBarriers, ok := g.run(x)
		if ok {
			got, barriers := interpret(t, f, x)
			if got != want || barriers != wantBarriers {
				t.Fatalf("@%s(%d) gives %d after %d barriers, want %d after %d", f.Name(), x, got, barriers, want,
					wantBarriers)
			}
			compared++
		}
	}
	return compared
}
