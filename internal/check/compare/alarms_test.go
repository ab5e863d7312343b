package compare

import "testing"

// rightRewrites are beyond the prover, and each is close to what a run would take for a difference.
var rightRewrites = map[string]pair{
	"call that no longer says that it is pure": `declare i32 @g()
		define i32 @f() { %r = call i32 @g() «memory(none)|»  «|fence seq_cst»  ret i32 %r }`,
	"volatile atomic as a loop": `define void @f(ptr %p) { e: «%r = atomicrmw volatile xchg ptr %p, i32 0 monotonic
		|%first = load atomic i32, ptr %p monotonic, align 4  br label %l
		l: %old = phi i32 [ %first, %e ], [ %seen, %l ]  %x = cmpxchg ptr %p, i32 %old, i32 0 monotonic monotonic
		%seen = extractvalue { i32, i1 } %x, 0  %done = extractvalue { i32, i1 } %x, 1  br i1 %done, label %end, label %l
		end:»  ret void }`,
	"atomic on the word of a byte": `@b = addrspace(1) global i8 0, align 4
		«|declare i32 @_Z9atomic_orPU3AS1Vii(ptr addrspace(1), i32)»
		define void @f() { %r = «atomicrmw or ptr addrspace(1) @b, i8 1 syncscope("device") monotonic
		|call i32 @_Z9atomic_orPU3AS1Vii(ptr addrspace(1) @b, i32 1)»  ret void }`,
	"imported array of no length": `@a = external global [«0|1» x i8]
		define i8 @f() { %p = getelementptr i8, ptr @a, i64 5  %v = load i8, ptr %p  «|fence seq_cst»  ret i8 %v }`,
	"undefined variable that is zero": `@v = internal global i32 «undef|0»
		define i32 @f() { %v = load i32, ptr @v  «|fence seq_cst»  ret i32 %v }`,
	"poison through volatile memory": `define i32 @f(i32 %x) { «%r = freeze i32 %x
		|%a = alloca i32  store volatile i32 %x, ptr %a  %r = load volatile i32, ptr %a  fence seq_cst»  ret i32 %r }`,
	"zeros of either sign": `define <2 x float> @f() {
		«%r = fadd nsz <2 x float> zeroinitializer, zeroinitializer  ret <2 x float> %r
		|ret <2 x float> <float 0.0, float -0.0>» }`,
}

func TestRightRewritesHaveNoCounterexample(t *testing.T) {
	for name, modules := range rightRewrites {
		t.Run(name, func(t *testing.T) {
			a, b := modules.modules()
			f := compare(t, a, b).Functions[0]
			if f.Counterexample != nil {
				t.Errorf("got %+v", f.Counterexample)
			}
			if f.Verdict > Equivalent && f.Agreed == 0 && f.CannotRun == "" {
				t.Errorf("nothing was run: %+v", f)
			}
		})
	}
}
