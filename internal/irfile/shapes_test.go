package irfile_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/irfile"
)

// shape is an odd module that grows with n: each part that has a # in it is repeated
// n times. There # stands for the count from 0, and #+ for the next; ~ stands for n.
type shape struct {
	name  string
	parts []string
}

var shapes = []shape{
	{"functions", []string{"define void @f#(ptr %p) {\n call void @f#+(ptr %p)\n ret void\n}\n",
		"declare void @f~(ptr)\n"}},
	{"blocks", []string{
		"define void @f(i1 %c, ptr %p0) {\n br label %b0\n",
		"b#:\n %p#+ = getelementptr i32, ptr %p#, i32 1\n br i1 %c, label %b#+, label %b0\n", "b~:\n ret void\n}\n",
	}},
	{"switch and phi", []string{
		"define ptr @f(i32 %x, ptr %p) {\nentry:\n switch i32 %x, label %end [\n", " i32 #, label %b#\n", "]\n",
		"b#:\n %a# = alloca [# x i8]\n br label %end\n", "end:\n %r = phi ptr [ %p, %entry ]", ", [ %a#, %b# ]",
		"\n ret ptr %r\n}\n",
	}},
	{"constants", []string{"%T = type { i8", ", { i32, ptr } ;#\n", "}\n@t = global %T { i8 0",
		", { i32, ptr } { i32 #, ptr @t }", "}\n"}},
	{"globals", []string{"@g# = global ptr @g#+\n", "@g~ = global i32 0\n"}},
	{"types", []string{"%t# = type { %t#+*, i32 }\n", "%t~ = type opaque\n@g = external global %t0\n"}},
	{"metadata", []string{"!n = !{!0}\n", "!# = !{!#+, i32 #}\n", "!~ = !{}\n"}},
	{"named metadata", []string{"!n# = !{!0}\n", "!0 = !{}\n"}},
	{"attachments", []string{"@g = global i8 0", ", !k# !0", "\n!0 = !{}\n"}},
	{"attributes", []string{"declare void @g()\ndefine void @h() {\n", ` call void @g() "k#"` + "\n",
		" ret void\n}\n"}},
	{"parameters", []string{"define void @f(ptr %p", ", ptr noalias %p#", ") {\n", " store ptr %p, ptr %p#\n",
		" ret void\n}\n"}},
	{"loads of loads", []string{"define void @f(ptr %p0) {\n", " %p#+ = load ptr, ptr %p#\n", " ret void\n}\n"}},
	{"comdats and sections", []string{"$c# = comdat any\n@g# = global i8 0, section \"s#\", comdat($c#)\n"}},
	{"aliases", []string{"@g = global i8 0\n", "@a# = alias i8, ptr @g\n"}},
	{"intrinsics", []string{"define void @f() {\n", " call i#+ @llvm.ctpop.i#+(i#+ 0)\n", " ret void\n}\n"}},
	{"address spaces", []string{"define void @f() {\n", " store ptr addrspace(#) null, ptr null\n", " ret void\n}\n"}},
	{"locations", []string{
		"define void @f() !dbg !0 {\n", " fence seq_cst, !dbg !DILocation(line: #, scope: !0)\n",
		" ret void\n}\n!0 = distinct !DISubprogram(name: \"f\")\n",
	}},
}

func (s shape) source(n int) []byte {
	var text []byte
	for _, part := range s.parts {
		pieces := strings.Split(strings.ReplaceAll(part, "~", strconv.Itoa(n)), "#")
		for i := 0; i == 0 || i < n && len(pieces) > 1; i++ {
			text = append(text, pieces[0]...)
			for _, piece := range pieces[1:] {
				rest := strings.TrimPrefix(piece, "+")
				text = append(strconv.AppendInt(text, int64(i+len(piece)-len(rest)), 10), rest...)
			}
		}
	}
	return text
}

// everyWay takes text through both readers and both writers, and through pointee inference.
func everyWay(t testing.TB, source []byte) {
	convert(t, convert(t, source, irfile.Output{Release: 22}), irfile.Output{Release: 14, Text: true})
}

func TestMemoryGrowsWithTheInput(t *testing.T) {
	allocated := func(source []byte) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		everyWay(t, source)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, s := range shapes {
		small, large := allocated(s.source(500)), allocated(s.source(5000))
		if large > 15*small {
			t.Errorf("%s: ten times the size takes %d times the memory", s.name, large/small)
		}
	}
}

// BenchmarkShape shows growth: the larger of each pair should take about ten times as long.
func BenchmarkShape(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for source := s.source(n); b.Loop(); {
					everyWay(b, source)
				}
			})
		}
	}
}
