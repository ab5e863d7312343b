package pointee_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/dialect/pointee"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/testing/judge"
)

// snippets each define the pointer $r from the pointers $a and $b. $T is any type and $f any function.
var snippets = []string{
	"$r = alloca $T",
	"$r = load ptr, ptr $a",
	"$r = getelementptr $T, ptr $a, i32 1",
	"$r = getelementptr [2 x ptr], ptr $a, i32 0, i32 1",
	"$r = select i1 %c, ptr $a, ptr $b",
	"$r = call ptr $f(ptr $a, ptr $b, i1 %c)",
	"$r = call ptr $a(ptr $b)",
	"store ptr $a, ptr $b\n$r = freeze ptr $a",
	"$r.v = load $T, ptr $a\nstore $T $r.v, ptr $b\n$r = bitcast ptr $a to ptr",
	"$r.c = icmp eq ptr $a, $b\n$r = inttoptr i1 $r.c to ptr",
	"$r.g = addrspacecast ptr $a to ptr addrspace(4)\n$r = load ptr, ptr addrspace(4) $r.g",
	"$r.x = cmpxchg ptr $a, ptr $b, ptr null seq_cst seq_cst\n$r = extractvalue { ptr, i1 } $r.x, 0",
	"$r.l = load [2 x ptr], ptr $a\n$r.i = insertvalue [2 x ptr] $r.l, ptr $b, 0\n$r = extractvalue [2 x ptr] $r.i, 1",
	"$r.l = load <2 x ptr>, ptr $a\n$r.i = insertelement <2 x ptr> $r.l, ptr $b, i32 0\n$r = extractelement <2 x ptr> $r.i, i32 1",
	"br label $r.1\n$n.1:\nbr label $r.2\n$n.2:\n$r = phi ptr [ $a, $r.1 ], [ $r.l, $r.2 ]\n$r.l = load ptr, ptr $r\nbr i1 %c, label $r.2, label $r.3\n$n.3:",
}

// tangle writes a group of functions and variables whose pointers are used at cross purposes.
func tangle(s *strings.Builder, random *rand.Rand, group int) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	name := func(kind string) string { return fmt.Sprint("@", kind, group, ".", random.IntN(2)) }
	constant := func() string {
		return pick("null", "undef", name("f"), name("g"), "getelementptr (ptr, ptr "+name("g")+", i32 1)")
	}
	for i := range 2 {
		fmt.Fprintf(s, "@g%d.%d = global [2 x ptr] [ptr %s, ptr %s]\n", group, i, constant(), constant())
		fmt.Fprintf(s, "define ptr @f%d.%d(ptr %%a, ptr %%b, i1 %%c) {\n", group, i)
		pointers := []string{"%a", "%b", constant()}
		for n := range 1 + random.IntN(12) {
			result := fmt.Sprintf("%%v%d", n)
			fmt.Fprintln(s, strings.NewReplacer("$r", result, "$n", result[1:], "$a", pick(pointers...), "$b",
				pick(pointers...), "$f", name("f"),
				"$T", pick("i8", "float", "ptr", "[2 x ptr]", "<2 x ptr>", "{ ptr, i1 }",
					"%Node")).Replace(pick(snippets...)))
			pointers = append(pointers, result)
		}
		fmt.Fprintf(s, "ret ptr %s\n}\n", pick(pointers...))
	}
}

func TestTanglesComeOutExactlyTyped(t *testing.T) {
	var source strings.Builder
	source.WriteString("%Node = type { ptr, i32 }\n")
	random := rand.New(rand.NewPCG(1, 2))
	for group := range 500 {
		tangle(&source, random, group)
	}
	forSPIRV, forLLVM := typed(t, read(t, source.String()), pointee.Apply),
		typed(t, read(t, source.String()), pointee.ApplyForLLVM)
	again := typed(t, read(t, forLLVM), pointee.ApplyForLLVM)
	if again != forLLVM {
		t.Error("exactly typed input changed")
	}
	judge.Run(t, []byte(forSPIRV), "llvm-as-14", "-disable-output")
	judge.Run(t, []byte(forLLVM), "llvm-as-14", "-disable-output")
}

// chain is a function that follows n pointers, each loaded through the last.
func chain(n int) string {
	var s strings.Builder
	s.WriteString("define ptr @f(ptr %p0) {\n")
	for i := range n {
		fmt.Fprintf(&s, "%%p%d = load ptr, ptr %%p%d\n", i+1, i)
	}
	fmt.Fprintf(&s, "ret ptr %%p%d\n}\n", n)
	return s.String()
}

func TestLongChainKeepsTypesShallow(t *testing.T) {
	got := typed(t, read(t, chain(20_000)), pointee.Apply)
	if strings.Contains(got, strings.Repeat("*", 16)) {
		t.Error("pointer types nest without bound")
	}
}

func benchmarkApply(b *testing.B, input []byte) {
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		m, err := irfile.Read(b.Context(), input)
		if err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
		err = pointee.Apply(m)
		if err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkApply(b *testing.B) {
	b.Run("libclc", func(b *testing.B) { benchmarkApply(b, judge.Bench(b, "libclc.bc")) })
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("chain", n), func(b *testing.B) { benchmarkApply(b, []byte(chain(n))) })
	}
}
