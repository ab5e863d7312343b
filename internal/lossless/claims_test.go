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
	arguments := []string{"range(i32 0, 1003)"}
	results := []string{"range(i32 0, 1002)", "nneg", "call void @llvm.assume"}
	loads := []string{"!range"}
	effects := []string{"memory(none)"} // no edit of arithmetic can make it false
	for _, test := range []struct {
		name       string
		constant   uint32
		gone, kept []string
	}{
		{"callee", 1001, results, slices.Concat(arguments, loads, effects)},
		{"caller", 1002, slices.Concat(arguments, results), slices.Concat(loads, effects)},
		{"initializer", 1003, loads, slices.Concat(arguments, results, effects)},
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

const flowTags = `
!0 = !{!"root"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
`

// Each case turns the module's first addition into a subtraction.
var flowCases = []struct {
	name, source string
	gone, kept   []string
}{
	{"a loop becomes endless", `
define spir_func i32 @count(i32 %n) mustprogress willreturn memory(none) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !7
exit:
  ret i32 %i
}
define spir_func void @caller() mustprogress willreturn {
  %unused = call spir_func i32 @count(i32 9) willreturn
  ret void
}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}`,
		[]string{"mustprogress", "willreturn"}, []string{"memory(none)"}},
	{"a sum that no branch reads", `
define spir_func i32 @sum(i32 %n) mustprogress willreturn {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %half, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, %left
  %half = lshr i32 %left, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}`, nil, []string{"mustprogress", "willreturn"}},
	{"an access moves to another type", `
define spir_kernel void @k(ptr addrspace(1) %p, i64 %i) {
  store float 1.0, ptr addrspace(1) %p, align 4, !tbaa !5
  %j = add i64 %i, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i64 %j
  store i32 7, ptr addrspace(1) %q, align 4, !tbaa !4
  store i8 8, ptr addrspace(1) %q, align 1, !tbaa !6
  ret void
}`, []string{`"int"`}, []string{"%p, align 4, !tbaa", "%q, align 1, !tbaa"}},
	{"an access moves among its own type", `
define spir_kernel void @k(ptr addrspace(1) %p, i64 %i) {
  store i32 1, ptr addrspace(1) %p, align 4, !tbaa !4
  %j = add i64 %i, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i64 %j
  store i32 7, ptr addrspace(1) %q, align 4, !tbaa !4
  ret void
}`, nil, []string{"%q, align 4, !tbaa"}},
	{"a branch now leads to a store", `
define spir_func void @f(ptr addrspace(1) noalias readonly %p, ptr addrspace(1) readonly %q, i32 %x) memory(read) {
entry:
  %y = add i32 %x, 1
  %odd = icmp eq i32 %y, 0
  br i1 %odd, label %then, label %exit
then:
  %v = load i32, ptr addrspace(1) %q
  store i32 %v, ptr addrspace(1) %p, !tbaa !4
  br label %exit
exit:
  ret void
}`, []string{"memory(", "tbaa"}, []string{"readonly %q"}},
	{"a load finds memory that nothing wrote", `
declare spir_func float @_Z4fabsf(float noundef)
declare spir_func float @_Z3cosf(float noundef)
define spir_func noundef float @f(i64 noundef %i, float noundef %x) {
  %a = alloca [4 x float]
  store float %x, ptr %a
  %j = add i64 %i, 1
  %q = getelementptr float, ptr %a, i64 %j
  %v = load float, ptr %q, !noundef !{}
  %r = call spir_func float @_Z4fabsf(float noundef %v)
  %n = sitofp i64 %j to float
  %c = call spir_func float @_Z3cosf(float noundef %n)
  ret float %r
}`, []string{"fabsf(float noundef %v", "!noundef"},
		[]string{"freeze float %v", "fabsf(float noundef)", "cosf(float noundef %n", "noundef %x"}},
	{"a result comes from memory that nothing wrote", `
define spir_func noundef float @f(i64 noundef %i, float noundef %x) {
  %a = alloca [4 x float]
  store float %x, ptr %a
  %j = add i64 %i, 1
  %q = getelementptr float, ptr %a, i64 %j
  %v = load float, ptr %q
  ret float %v
}`, []string{"noundef float @f"}, nil},
	{"a callee reaches its own frame, or its caller's", `
define internal spir_func i32 @own(i32 %i) {
  %a = alloca [4 x i32]
  %q = getelementptr i32, ptr %a, i32 %i
  store i32 1, ptr %q
  ret i32 0
}
define internal spir_func i32 @given(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  store i32 1, ptr %q
  ret i32 0
}
define spir_func void @f(i32 %x, ptr %p) {
  %a = alloca i32
  %y = add i32 %x, 1
  %first = tail call spir_func i32 @own(i32 %y)
  %large = icmp sgt i32 %y, 8
  %chosen = select i1 %large, ptr %a, ptr %p
  %second = tail call spir_func i32 @given(ptr %chosen, i32 0)
  ret void
}`, []string{"%second = tail"}, []string{"%first = tail"}},
	{"a choice between values that were defined", `
declare spir_func float @_Z4fabsf(float noundef) memory(none)
declare spir_func float @_Z3cosf(float noundef) memory(none)
define spir_func float @f(i32 noundef %i, ptr %p, ptr %q) {
  %known = load float, ptr %p
  %unknown = load float, ptr %q
  %square = fmul float %known, %known
  %size = call spir_func float @_Z4fabsf(float noundef %square)
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, 0
  %safe = select i1 %c, float %known, float 1.0
  %risky = select i1 %c, float %unknown, float 1.0
  %a = call spir_func float @_Z4fabsf(float noundef %safe)
  %b = call spir_func float @_Z3cosf(float noundef %risky)
  ret float %b
}`, []string{"noundef %risky"}, []string{"freeze float %risky", "noundef %safe"}},
	{"a shift goes too far", `
define internal spir_func i32 @id(i32 noundef %shifted) {
  ret i32 %shifted
}
define spir_func i32 @f(i32 noundef %x) {
  %by = add i32 %x, 1
  %v = shl i32 1, %by
  %r = call spir_func i32 @id(i32 noundef %v)
  ret i32 %r
}`, []string{"noundef %v"}, []string{"freeze i32 %v", "noundef %shifted", "noundef %x"}},
	{"through a variable to another kernel", `
@state = addrspace(1) global i32 0
define spir_kernel void @writer(i32 %x) {
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) @state
  ret void
}
define spir_kernel void @reader(ptr addrspace(1) %p) {
  %own = load i32, ptr addrspace(1) @state, align 4, !range !{i32 1, i32 9}
  %given = load i32, ptr addrspace(1) %p, align 4, !range !{i32 2, i32 9}
  ret void
}`, []string{"!{i32 1, i32 9}"}, []string{"!{i32 2, i32 9}"}},
	{"through memory to a caller, but not back in time", `
define internal spir_func void @set(ptr %p, i32 %x) {
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}
define spir_kernel void @k(i32 %x) {
  %a = alloca i32
  store i32 3, ptr %a
  %early = load i32, ptr %a, !range !{i32 2, i32 9}
  call spir_func void @set(ptr %a, i32 %x)
  %late = load i32, ptr %a, !range !{i32 1, i32 9}
  ret void
}`, []string{"!{i32 1, i32 9}"}, []string{"!{i32 2, i32 9}"}},
	{"to another work-item", `
define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %seen = load atomic i32, ptr addrspace(1) %p acquire, align 4, !range !{i32 1, i32 9}
  %y = add i32 %x, 1
  store atomic i32 %y, ptr addrspace(1) %p release, align 4
  ret void
}`, []string{"!range"}, nil},
	{"past a callee that no longer stops", `
declare spir_func void @check(i32)
define spir_func i64 @f(i32 %x) {
  %y = add i32 %x, 1
  call spir_func void @check(i32 %y)
  %wide = zext nneg i32 %x to i64
  ret i64 %wide
}`, []string{"nneg"}, nil},
}

func TestClaimsFollowTheFlowFromAnEdit(t *testing.T) {
	for _, test := range flowCases {
		t.Run(test.name, func(t *testing.T) {
			m := withNotes(t, []byte(`target triple = "spir64-unknown-unknown"`+test.source+flowTags))
			whole, _ := back(t, m.Binary())
			replaceOpcode(m, nth(t, m, spvbin.OpIAdd, 0), spvbin.OpISub)
			text, warnings := back(t, m.Binary())
			if !strings.HasPrefix(warnings, "the notes on the instructions that have changed") {
				t.Fatal(warnings)
			}
			for _, claim := range test.gone {
				if !strings.Contains(whole, claim) || strings.Contains(text, claim) {
					t.Errorf("%s has not gone from\n%s", claim, text)
				}
			}
			for _, claim := range test.kept {
				if !strings.Contains(text, claim) {
					t.Errorf("%s is not in\n%s", claim, text)
				}
			}
			judge.Run(t, []byte(text), "llvm-as-22", "-disable-output")
		})
	}
}
