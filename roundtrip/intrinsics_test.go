package roundtrip

import (
	"fmt"
	"strings"
	"testing"
)

// expanded are calls that make %r, of the type result. The legalizer and the checker each define them alone.
var expanded = []struct{ result, call string }{
	{"i8", "llvm.sdiv.fix(i8 %x, i8 %y, i32 3)"},
	{"i8", "llvm.udiv.fix(i8 %x, i8 %y, i32 8)"},
	{"i8", "llvm.sdiv.fix.sat(i8 %x, i8 %y, i32 7)"},
	{"i8", "llvm.udiv.fix.sat(i8 %x, i8 %y, i32 0)"},
	{"i8", "llvm.smul.fix(i8 %x, i8 %y, i32 3)"},
	{"i8", "llvm.umul.fix.sat(i8 %x, i8 %y, i32 8)"},
	{"i8", "llvm.clmul(i8 %x, i8 %y)"},
	{"i32", "llvm.lround(float %f)"},
	{"i64", "llvm.llrint(float %f)"},
	{"<4 x i8>", "llvm.stepvector()"},
	{"<4 x i8>", "llvm.vector.splice.left(<4 x i8> %a, <4 x i8> %b, i32 3)"},
	{"<4 x i8>", "llvm.vector.splice.right(<4 x i8> %a, <4 x i8> %b, i32 4)"},
	{"<2 x i8>", "llvm.vector.extract(<4 x i8> %a, i64 2)"},
	{"<8 x i8>", "llvm.vector.insert(<8 x i8> %c, <4 x i8> %a, i64 4)"},
	{"<16 x i8>", "llvm.vector.interleave4(<4 x i8> %a, <4 x i8> %b, <4 x i8> %b, <4 x i8> %a)"},
	{"{<4 x i8>, <4 x i8>}", "llvm.vector.deinterleave2(<8 x i8> %c)"},
	{"<8 x i8>", "llvm.matrix.transpose(<8 x i8> %c, i32 2, i32 4)"},
	{"<2 x i8>", "llvm.matrix.multiply(<8 x i8> %c, <4 x i8> %a, i32 2, i32 4, i32 1)"},
	{"<4 x i1>", "llvm.get.active.lane.mask(i8 %x, i8 %y)"},
	{"i8", "llvm.experimental.vector.extract.last.active(<4 x i8> %a, <4 x i1> %m, i8 %x)"},
	{"<4 x i8>", "llvm.experimental.vector.compress(<4 x i8> %a, <4 x i1> %m, <4 x i8> %b)"},
	{"<4 x i8>", "llvm.masked.expandload(ptr %p, <4 x i1> %m, <4 x i8> %b)"},
	{"void", "llvm.masked.compressstore(<4 x i8> %a, ptr %p, <4 x i1> %m)"},
}

func TestExpansionsAreProved(t *testing.T) {
	const params = "i8 %x, i8 %y, float %f, <4 x i8> %a, <4 x i8> %b, <8 x i8> %c, <4 x i1> %m, ptr %p"
	for _, row := range expanded {
		body := fmt.Sprintf("%%r = call %s @%s  ret %[1]s %%r", row.result, row.call)
		if row.result == "void" {
			body = "call void @" + row.call + "  ret void"
		}
		module := fmt.Sprintf("target triple = \"spir64\"\ndefine spir_func %s @f(%s) { %s }", row.result, params, body)
		name, _, _ := strings.Cut(row.call, "(")
		t.Run(name, func(t *testing.T) {
			r, err := Check(t.Context(), []byte(module), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if r.Verdict != Equivalent {
				t.Errorf("got %s: %+v", r.Verdict, r.Functions)
			}
		})
	}
}
