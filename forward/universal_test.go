package forward_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
)

func TestRefusesOnlyPastAUniversalLimit(t *testing.T) {
	type universalLimit struct {
		what string
		most int
	}
	list := func(item string, n int) string { return strings.TrimSuffix(strings.Repeat(item+", ", n), ", ") }
	for limit, module := range map[universalLimit]func(n int) string{
		{"parameters of a function", 255}: func(n int) string {
			return "define void @f(" + list("i32", n) + ") { ret void }"
		},
		{"members of a struct", 16383}: func(n int) string {
			return "@g = addrspace(1) global {" + list("i32", n) + "} zeroinitializer"
		},
		{"levels of nested structs", 255}: func(n int) string {
			return "@g = addrspace(1) global " + strings.Repeat("{", n) + "i32" + strings.Repeat("}",
				n) + " zeroinitializer"
		},
		{"characters of a name", 65535}: func(n int) string {
			return "@" + strings.Repeat("g", n) + " = addrspace(1) global i32 0"
		},
		{"operands of an extended instruction", 255}: func(n int) string {
			return "declare i32 @printf(ptr addrspace(2), ...) define void @f(ptr addrspace(2) %p) { " +
				"call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %p, " + list("i32 1", n-1) + ") ret void }"
		},
		{"global variables", 65535}: func(n int) string {
			var globals strings.Builder
			for i := range n {
				fmt.Fprintf(&globals, "@%d = internal addrspace(1) global i32 0\n", i)
			}
			return globals.String()
		},
		{"indices into an aggregate", 255}: func(n int) string {
			nested := strings.Repeat("[1 x ", n) + "i32" + strings.Repeat("]", n)
			return "define ptr @f(ptr %p) { %q = getelementptr " + nested + ", ptr %p, " + list("i32 0",
				1+n) + " ret ptr %q }"
		},
	} {
		result, err := forward.Translate(t.Context(), []byte(module(limit.most)), forward.Options{})
		if err != nil || len(result.Warnings) > 0 {
			t.Errorf("%d %s gave %v", limit.most, limit.what, err)
		}
		_, err = forward.Translate(t.Context(), []byte(module(limit.most+1)), forward.Options{})
		if err == nil || !strings.Contains(err.Error(), limit.what) {
			t.Errorf("%d %s gave %v", limit.most+1, limit.what, err)
		}
	}
}
