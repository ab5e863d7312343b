package lossless_test

import (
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
	calls := []string{"range(i32 0, 1002)", "range(i32 0, 1003)", "memory(none)", "nneg", "call void @llvm.assume"}
	loads := []string{"!range"}
	for _, test := range []struct {
		name       string
		constant   uint32
		gone, kept []string
	}{
		{"callee", 1001, calls, loads},
		{"caller", 1002, calls, loads},
		{"initializer", 1003, loads, calls},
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
