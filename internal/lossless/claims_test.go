package lossless_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

const claiming = `target triple = "spir64-unknown-unknown"
@limit = internal addrspace(2) constant i32 1003
define internal spir_func range(i32 0, 1002) i32 @callee(i32 range(i32 0, 1003) %x) memory(none) {
  %low = and i32 %x, 1001
  ret i32 %low
}
define spir_func i64 @caller(i32 %x) {
  %few = urem i32 %x, 1002
  %low = call spir_func range(i32 0, 1002) i32 @callee(i32 %few)
  %small = icmp ult i32 %low, 2000
  call void @llvm.assume(i1 %small)
  %wide = zext nneg i32 %low to i64
  ret i64 %wide
}
define spir_func i32 @reader() {
  %n = load i32, ptr addrspace(2) @limit, !range !{i32 0, i32 1004}
  ret i32 %n
}
define spir_func range(i32 0, 8) i32 @apart(i32 %x) {
  %low = and i32 %x, 7
  ret i32 %low
}
`

func TestAnEditTakesTheClaimsThatRestOnIt(t *testing.T) {
	calls := []string{"range(i32 0, 1002)", "range(i32 0, 1003)", "nneg", "call void @llvm.assume"}
	loads := []string{"!range"}
	effects := []string{"memory(none)"} // no edit of arithmetic can make it false
	for _, test := range []struct {
		name       string
		constant   uint32
		gone, kept []string
	}{
		{"callee", 1001, calls, slices.Concat(loads, effects)},
		{"caller", 1002, slices.Concat(calls, effects), loads},
		{"initializer", 1003, loads, slices.Concat(calls, effects)},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := withNotes(t, []byte(claiming))
			for in := range m.Insts() {
				if in.Op == spvbin.OpConstant && in.Operands[2] == test.constant {
					in.Operands[2] = 1 << 31
				}
			}
			text, _ := back(t, m.Binary())
			for _, claim := range test.gone {
				if strings.Contains(text, claim) {
					t.Errorf("%s is still in\n%s", claim, text)
				}
			}
			for _, claim := range append([]string{"range(i32 0, 8)"}, test.kept...) {
				if !strings.Contains(text, claim) {
					t.Errorf("%s is not in\n%s", claim, text)
				}
			}
			judge.Run(t, []byte(text), "llvm-as-22", "-disable-output")
		})
	}
}

func TestAnEditOfArithmeticTakesOnlyTheClaimsDownstream(t *testing.T) {
	const source = `target triple = "spir64-unknown-unknown"
define spir_func range(i64 0, 300) i64 @f(i8 %x, ptr addrspace(1) %p) {
entry:
  %small = zext i8 %x to i32
  %before = uitofp nneg i32 %small to float
  store float %before, ptr addrspace(1) %p, !tbaa !0
  %sum = add i32 %small, 9
  %user = zext nneg i32 %sum to i64
  %half = lshr i32 %sum, 1
  %evident = zext nneg i32 %half to i64
  %large = icmp sgt i32 %sum, 8
  br i1 %large, label %guarded, label %exit
guarded:
  %branched = or disjoint i8 %x, 1
  store i8 %branched, ptr addrspace(1) %p
  br label %exit
exit:
  ret i64 %user
}
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
`
	m := withNotes(t, []byte(source))
	replaceOpcode(m, nth(t, m, spvbin.OpIAdd, 0), spvbin.OpISub)
	text, _ := back(t, m.Binary())
	for _, want := range []string{
		"spir_func i64 @f", "%sum = sub i32", "%user = zext i32", "%branched = or i8",
		"%before = uitofp nneg", "%evident = zext nneg", "!tbaa",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s is not in\n%s", want, text)
		}
	}
}
