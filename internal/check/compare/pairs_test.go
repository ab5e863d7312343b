package compare

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/llspv/llspv/internal/testing/judge"
)

// TestKnownPairs also has lli run both sides of each counterexample that it can show.
func TestKnownPairs(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/pairs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	target := []byte("target triple = \"spir64\"\n")
	var shown []*Counterexample
	for files := range slices.Chunk(archive.Files, 2) {
		t.Run(strings.TrimSuffix(files[0].Name, ".a.ll"), func(t *testing.T) {
			want := Different
			if bytes.HasPrefix(files[0].Data, []byte("; TRUTH: same")) {
				want = Equivalent
			}
			a, b := read(t, slices.Concat(target, files[0].Data)), read(t, slices.Concat(target, files[1].Data))
			r := Modules(t.Context(), a, b, Options{Programs: true})
			if r.Verdict != want {
				t.Errorf("got %s: %+v", r.Verdict, r.Functions)
			}
			c := r.Functions[0].Counterexample
			if c != nil && c.NoPrograms == "" {
				shown = append(shown, c)
			}
		})
	}
	t.Run("lli", func(t *testing.T) {
		for _, c := range shown {
			if bytes.Equal(judge.Run(t, c.OriginalProgram, "lli-22"), judge.Run(t, c.OtherProgram, "lli-22")) {
				t.Errorf("these print the same:\n%s\n%s", c.OriginalProgram, c.OtherProgram)
			}
		}
		if len(shown) < 10 {
			t.Errorf("only %d counterexamples have programs", len(shown))
		}
	})
}

// rewrites take the prover through what matching cannot follow. In each, ¿right¿wrong¿ marks two spellings.
var rewrites = map[string]pair{
	"signature of a local function": `«define internal i24 @g(i24 %x) { %y = mul i24 %x, 3  ret i24 %y }
		define i32 @f(i32 %x) { %n = trunc i32 %x to i24  %y = call i24 @g(i24 %n)  %r = zext i24 %y to i32  ret i32 %r }
		|define internal i32 @g(i32 %x) { %y = mul i32 %x, 3  ret i32 %y }
		define i32 @f(i32 %x) { %y = call i32 @g(i32 %x)  %r = and i32 %y, ¿16777215¿33554431¿  ret i32 %r }»`,
	"table in other types": `@t = internal constant «[2 x i16] [i16 258, i16 772]|[4 x i8] c"\02\01\04\0¿3¿5¿"», align 2
		define i16 @f(i1 %c) { %i = zext i1 %c to i64  %p = getelementptr i16, ptr @t, i64 %i  %v = load i16, ptr %p  ret i16 %v }`,
	"variable that became a phi": `define i32 @f(i32 %n) { entry: «%v = alloca i32  store i32 1, ptr %v|»  br label %loop
		loop: %i = phi i32 [ 0, %entry ], [ %j, %loop ]  %h = «load i32, ptr %v|phi i32 [ 1, %entry ], [ %g, %loop ]»
		%g = mul i32 %h, «33|¿33¿35¿»  «store i32 %g, ptr %v|»  %j = add i32 %i, 1  %c = icmp ult i32 %j, %n  br i1 %c, label %loop, label %end
		end: ret i32 %g }`,
	"product in limbs": `declare i64 @_Z6mul_himm(i64, i64)
		define i64 @f(i64 %x, i64 %y, i64 %z) {
		«%a = zext i64 %x to i128  %l = zext i64 %y to i128  %h = zext i64 %z to i128  %s = shl i128 %h, 64  %b = or i128 %s, %l
		%p = mul i128 %a, %b  %t = lshr i128 %p, 64  %r = trunc i128 %t to i64
		|%c = call i64 @_Z6mul_himm(i64 %x, i64 %¿y¿z¿)  %m = mul i64 %z, %x  %r = add i64 %m, %c»  ret i64 %r }`,
	"atomic as a builtin": `declare i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
		define i32 @f(ptr addrspace(1) %p) { %r = «atomicrmw add ptr addrspace(1) %p, i32 2 syncscope("device") monotonic
		|call i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %p, i32 ¿2¿3¿)»  ret i32 %r }`,
	"variable that escapes": `declare void @g(ptr)
		define i8 @f(i16 %x) { %v = alloca i16
		«store i16 %x, ptr %v|%b = bitcast i16 %x to <2 x i8>  store <2 x i8> %b, ptr %v»  call void @g(ptr %v)
		%r = load i8, ptr %v  «|¿¿call void @g(ptr %v)¿»  ret i8 %r }`,
	"shader's buffer": `target triple = "spirv-unknown-vulkan1.3-compute"
		«declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
		declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
		declare i32 @llvm.spv.thread.id.i32(i32)
		|@out = external addrspace(11) global { [0 x i32] }, !spirv.Decorations !{!{i32 34, i32 0}, !{i32 33, i32 ¿2¿1¿}}
		@id = external addrspace(7) constant <3 x i32>, !spirv.Decorations !{!{i32 11, i32 28}}»
		define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
		«%i = call i32 @llvm.spv.thread.id.i32(i32 1)
		%h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
		%p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %i)
		|%v = load <3 x i32>, ptr addrspace(7) @id  %i = extractelement <3 x i32> %v, i32 1
		%p = getelementptr i32, ptr addrspace(11) @out, i32 %i»
		store i32 7, ptr addrspace(11) %p  ret void }`,
}

func TestRewritesAreDecided(t *testing.T) {
	for name, text := range rewrites {
		t.Run(name, func(t *testing.T) {
			parts := strings.Split(string(text), "¿")
			for i, want := range []Verdict{Equivalent, Different} {
				a, b := pair(parts[0] + parts[1+i] + parts[3]).modules()
				r := compare(t, a, b)
				if r.Verdict != want {
					t.Errorf("got %s, want %s: %+v\n%+v", r.Verdict, want, r.Functions, r.Findings)
				}
			}
		})
	}
}
