package forward_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
)

// repeated formats each of 1 to n. In format, argument 1 is that number and argument 2 the one before.
func repeated(n int, format string) string {
	var s strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&s, format, i, i-1)
	}
	return s.String()
}

var oddShapes = [...]struct {
	name   string
	size   int
	source func(n int) string
}{
	{"functions", 100_000, func(n int) string {
		return "declare spir_func void @f0()\n" + repeated(n,
			"define spir_func void @f%d() {\ncall spir_func void @f%d()\nret void\n}\n")
	}},
	{"kernels", 20_000, func(n int) string {
		return "@g = addrspace(1) global i32 0\ndefine spir_func void @f0() {\nstore i32 1, ptr addrspace(1) @g\nret void\n}\n" +
			repeated(n, "define spir_func void @f%d() {\ncall spir_func void @f%d()\nret void\n}\n"+
				"define spir_kernel void @k%[1]d() {\ncall spir_func void @f%[1]d()\nret void\n}\n")
	}},
	{"blocks", 100_000, func(n int) string {
		return "define spir_func void @f(i1 %c) {\nbr label %b0\n" + repeated(n,
			"b%[2]d:\nbr i1 %%c, label %%b%[1]d, label %%b0\n") +
			fmt.Sprintf("b%d:\nret void\n}\n", n)
	}},
	{"cases", 10_000, func(n int) string {
		return "define spir_func i32 @f(i32 %x) {\nb0:\nswitch i32 %x, label %end [\n" + repeated(n,
			"i32 %[2]d, label %%b%[1]d\n") + "]\n" +
			repeated(n, "b%[1]d:\nbr label %%end\n") + "end:\n%y = phi i32 " + repeated(n,
			"[%[2]d, %%b%[1]d], ") + "[0, %b0]\nret i32 %y\n}\n"
	}},
	{"constants", 1_000_000, func(n int) string {
		var s strings.Builder
		for row := range n / 1000 {
			fmt.Fprintf(&s, "@t%d = addrspace(2) constant [1001 x i32] [%si32 0]\n", row,
				repeated(1000, fmt.Sprintf("i32 %d%%03[2]d, ", row+1)))
		}
		return s.String()
	}},
	{"variables", 60_000, func(n int) string {
		return "@g0 = addrspace(1) global i32 0\n" + repeated(n,
			"@g%d = addrspace(1) global {i32, ptr addrspace(1)} {i32 1, ptr addrspace(1) @g%d}\n")
	}},
	{"types", 250, func(n int) string {
		return "%t0 = type {i32}\n" + repeated(n,
			"%%t%d = type {i8, %%t%d}\n") + fmt.Sprintf("@g = addrspace(1) global %%t%d zeroinitializer\n", n)
	}},
}

// BenchmarkGrowth shows each odd shape at two sizes. The larger should cost about ten times the smaller.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range oddShapes {
		for _, n := range []int{shape.size / 10, shape.size} {
			b.Run(fmt.Sprintf("%s/forward/%d", shape.name, n), func(b *testing.B) {
				source := shape.source(n)
				b.ReportAllocs()
				for b.Loop() {
					translate(b, source, forward.Options{})
				}
			})
			b.Run(fmt.Sprintf("%s/reverse/%d", shape.name, n), func(b *testing.B) {
				spirv := translate(b, shape.source(n), forward.Options{}).Module.Binary()
				b.ReportAllocs()
				for b.Loop() {
					_, err := reverse.Translate(b.Context(), spirv, reverse.Options{})
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
