package release_test

import (
	"testing"

	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The samples in ../testdata/releases test Convert, and have each release judge what it makes.

func TestOldest(t *testing.T) {
	const variable, function = "@g = global i8 0\n", "declare void @f(i8)\n"
	for source, want := range map[string]ir.Release{
		variable + function + "define void @h() { call void @f(i8 0) ret void }":        14,
		variable + "@h = global [1 x i64] [i64 ptrtoint (ptr @g to i64)]":               15,
		variable + "!a = !{!0} !0 = !{ptr @g}":                                          15,
		function + "define void @h() { call void @f(i32 0) ret void }":                  15,
		"define void @h() { %p = call ptr @llvm.stacksave() ret void }":                 15,
		"define void @h() { %p = call ptr @llvm.stacksave.p0() ret void }":              18,
		`declare void @f(target("spirv.Event"))`:                                        16,
		"define i8 @h(i8 %x) { %y = or disjoint i8 %x, 1 ret i8 %y }":                   18,
		"declare void @f() memory(errnomem: write)":                                     21,
		"declare void @f(ptr captures(address))":                                        21,
		"define void @h(ptr %p) { call void @llvm.lifetime.start.p0(ptr %p) ret void }": 22,
		"@g = global b8 0": 23,
	} {
		m, err := irfile.Read(t.Context(), []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		got := release.Oldest(m)
		if got != want {
			t.Errorf("got %d, want %d for\n%s", got, want, source)
		}
	}
}
