package legalize_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
)

// resultOf takes a module there and back, and returns what its @answer prints on the host.
func resultOf(t *testing.T, source string) string {
	t.Helper()
	there, err := forward.Translate(t.Context(), []byte(source), forward.Options{})
	if err != nil || len(there.Warnings) > 0 {
		t.Fatalf("forward gave %v, %v", there, err)
	}
	judge.Run(t, there.Module.Binary(), "spirv-val", "-")
	back, err := reverse.Translate(t.Context(), there.Module.Binary(), reverse.Options{Text: true, LLVMVersion: 22})
	if err != nil {
		t.Fatal(err)
	}
	const show = `
@format = constant [3 x i8] c"%d\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %n = call i32 @answer()
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret i32 0
}`
	onHost := regexp.MustCompile(`(?m)spir_func |^target .*`).ReplaceAllString(string(back.IR), "")
	return string(judge.Run(t, []byte(onHost+show), "lli-22", "-O0"))
}

func TestALongSwitchIsSplit(t *testing.T) {
	var cases, edges strings.Builder
	for i := range 40000 {
		fmt.Fprintf(&cases, "i32 %d, label %%%s ", i, []string{"end", "odd"}[i%2])
		if i%2 == 0 {
			edges.WriteString("[ 1, %entry ], ")
		}
	}
	source := `define internal spir_func i32 @kind(i32 %x) {
entry:
  switch i32 %x, label %other [` + cases.String() + `]
odd:
  br label %end
other:
  %three = phi i32 [ 300, %entry ]
  br label %end
end:
  %r = phi i32 ` + edges.String() + `[ 20, %odd ], [ %three, %other ]
  ret i32 %r
}
define spir_func i32 @answer() {
  %a = call spir_func i32 @kind(i32 39998)
  %b = call spir_func i32 @kind(i32 16383)
  %c = call spir_func i32 @kind(i32 40000)
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}`
	got := resultOf(t, source)
	if got != "321" {
		t.Errorf("got %s, want 321", got)
	}
}

func TestALongArrayKeepsItsBytes(t *testing.T) {
	const length = 70000
	var elements []string
	for i := range length {
		elements = append(elements, fmt.Sprint("i32 ", 3*i))
	}
	source := `%holder = type { i8, [70000 x i32], i32 }
@table = addrspace(1) constant %holder { i8 1, [70000 x i32] [` + strings.Join(elements, ", ") + `], i32 1000000 }
define spir_func i32 @answer() {
  %first = load i32, ptr addrspace(1) getelementptr (%holder, ptr addrspace(1) @table, i32 0, i32 1, i32 32769)
  %last = load i32, ptr addrspace(1) getelementptr (%holder, ptr addrspace(1) @table, i32 0, i32 1, i32 69999)
  %after = load i32, ptr addrspace(1) getelementptr (%holder, ptr addrspace(1) @table, i32 0, i32 2)
  %sum = add i32 %first, %last
  %r = add i32 %sum, %after
  ret i32 %r
}`
	got, want := resultOf(t, source), fmt.Sprint(3*32769+3*69999+1000000)
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
