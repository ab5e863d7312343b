package forward

import (
	"fmt"
	"strings"
	"testing"
)

func TestWarnsOnlyPastAUniversalLimit(t *testing.T) {
	list := func(item string, n int) string { return strings.TrimSuffix(strings.Repeat(item+", ", n), ", ") }
	for limit, module := range map[universalLimit]func(n int) string{
		mostParameters: func(n int) string { return "define void @f(" + list("i32", n) + ") { ret void }" },
		mostMembers:    func(n int) string { return "@g = addrspace(1) global {" + list("i32", n) + "} zeroinitializer" },
		mostCases: func(n int) string {
			var cases strings.Builder
			for i := range n {
				fmt.Fprintf(&cases, "i32 %d, label %%end ", i)
			}
			return "define void @f(i32 %x) { switch i32 %x, label %end [" + cases.String() + "] end: ret void }"
		},
		mostIndices: func(n int) string {
			nested := strings.Repeat("[1 x ", n) + "i32" + strings.Repeat("]", n)
			return "define ptr @f(ptr %p) { %q = getelementptr " + nested + ", ptr %p, " + list("i32 0", 1+n) + " ret ptr %q }"
		},
	} {
		for past := range 2 {
			result, err := Translate(t.Context(), []byte(module(limit.most+past)), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Warnings) != past || past > 0 && !strings.Contains(result.Warnings[0].Cause, limit.what) {
				t.Errorf("%d %s gave the warnings %v", limit.most+past, limit.what, result.Warnings)
			}
		}
	}
}
