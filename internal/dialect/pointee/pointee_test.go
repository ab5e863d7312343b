package pointee_test

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/dialect/pointee"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

func read(t testing.TB, source string) *ir.Module {
	t.Helper()
	m, err := irfile.Read(t.Context(), []byte(source))
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return m
}

// typed runs apply and returns the module as the text of LLVM 14.
func typed(t testing.TB, m *ir.Module, apply func(*ir.Module) error) string {
	t.Helper()
	err := apply(m)
	if err != nil {
		t.Fatal(err)
	}
	err = ir.Verify(m)
	if err != nil {
		t.Fatal(err)
	}
	printed, err := text.Print(t.Context(), m, 14)
	if err != nil {
		t.Fatal(err)
	}
	return string(printed)
}

func requireLines(t *testing.T, got string, want ...string) {
	t.Helper()
	rest := got
	for _, line := range want {
		var found bool
		_, rest, found = strings.Cut(rest, line)
		if !found {
			t.Fatalf("%q is missing or out of order in\n%s", line, got)
		}
	}
}

var cases = []struct {
	name, source string
	forLLVM      bool
	casts        int
	want         []string
}{
	{name: "first use wins", casts: 1, source: `
define i64 @f(ptr %p, ptr %unused) {
  store i32 0, ptr %p
  %v = load i64, ptr %p
  ret i64 %v
}`, want: []string{"@f(i32* %p, i8* %unused)", "bitcast i32* %p to i64*"}},

	{name: "through calls and results", casts: 2, source: `
define void @f() {
  %i = alloca i32
  %x = alloca float
  %a = call ptr @same(ptr %i)
  %b = call ptr @same(ptr %x)
  store float 0.0, ptr %b
  ret void
}
define internal ptr @same(ptr %p) { ret ptr %p }`,
		want: []string{"bitcast float* %x to i32*", "define internal float* @same(i32* %p)",
			"bitcast i32* %p to float*"}},

	{name: "pointers to pointers", source: `
define float @f(ptr addrspace(1) %table, ptr %out) {
  %row = load ptr addrspace(3), ptr addrspace(1) %table
  %any = addrspacecast ptr addrspace(3) %row to ptr addrspace(4)
  %v = load float, ptr addrspace(4) %any
  store ptr addrspace(4) %any, ptr %out
  store ptr addrspace(4) null, ptr %out
  ret float %v
}`, want: []string{"(float addrspace(3)* addrspace(1)* %table, float addrspace(4)** %out)", "store float addrspace(4)* null"}},

	{name: "a phi's cast goes on its edge, once", casts: 1, source: `
define internal ptr @f(i32 %n) {
entry:
  %i = alloca i32
  %x = alloca float
  switch i32 %n, label %other [ i32 0, label %join  i32 1, label %join ]
other:
  br label %join
join:
  %p = phi ptr [ %i, %other ], [ %x, %entry ], [ %x, %entry ]
  ret ptr %p
}`, want: []string{"%0 = bitcast float* %x to i32*\n  switch", "phi i32* [ %i, %other ], [ %0, %entry ], [ %0, %entry ]"}},

	{name: "an invoke's result is cast on a new edge", casts: 1, source: `
declare i32 @personality(...)
define internal ptr @make() {
  %x = alloca float
  ret ptr %x
}
define void @f(i1 %c) personality ptr @personality {
entry:
  %i = alloca i32
  br i1 %c, label %join, label %try
try:
  %r = invoke ptr @make() to label %join unwind label %pad
join:
  %p = phi ptr [ %i, %entry ], [ %r, %try ]
  %n = phi i32 [ 0, %entry ], [ 1, %try ]
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %e
}`, want: []string{"[ 1, %0 ]", "landingpad { i8*, i32 }", "bitcast float* %r to i32*\n  br label %join"}},

	{name: "select and compare", casts: 2, source: `
define i1 @f(i1 %c, ptr %p) {
  %i = alloca i32
  %x = alloca float
  %s = select i1 %c, ptr %i, ptr %x
  %z = icmp eq ptr null, %x
  %q = icmp eq ptr %p, %s
  %r = icmp eq ptr %s, %x
  ret i1 %r
}`, want: []string{"i32* %p", "select i1 %c, i32* %i", "icmp eq float* null, %x"}},

	{name: "a pointer stored in itself", casts: 1, source: `
define void @f() {
  %p = alloca ptr
  store ptr %p, ptr %p
  ret void
}`, want: []string{"alloca i8*,", "bitcast i8** %p to i8***"}},

	{name: "a walk along a list", casts: 1, source: `
define void @f(ptr %head) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %p
  br label %loop
}`, want: []string{"%next = load i8*"}},

	{name: "members of structs point to bytes", casts: 3, source: `
%S = type { ptr addrspace(1), i32 }
define void @f(ptr byval(%S) %s, ptr sret({ ptr, i8 }) %out) {
  %m = getelementptr %S, ptr %s, i32 0, i32 0
  %p = load ptr addrspace(1), ptr %m
  %v = load i32, ptr addrspace(1) %p
  %x = alloca float
  %pair = insertvalue { ptr, i8 } undef, ptr %x, 0
  store { ptr, i8 } %pair, ptr %out
  %back = extractvalue { ptr, i8 } %pair, 0
  store i16 0, ptr %back
  ret void
}`, forLLVM: true, want: []string{"%S = type { i8 addrspace(1)*, i32 }", "%S* byval(%S) %s, { i8*, i8 }* sret({ i8*, i8 }) %out"}},

	{name: "vectors of pointers", casts: 1, source: `
define i32 @f(ptr %base, <2 x i64> %at, ptr %other) {
  %v = getelementptr float, ptr %base, <2 x i64> %at
  %w = insertelement <2 x ptr> %v, ptr %other, i32 0
  %s = shufflevector <2 x ptr> %w, <2 x ptr> undef, <4 x i32> zeroinitializer
  %p = extractelement <4 x ptr> %s, i32 3
  %r = load i32, ptr %p
  ret i32 %r
}`, want: []string{"float* %other", "<2 x float*> undef", "extractelement <4 x float*>"}},

	{name: "arrays that disagree go through memory", casts: 1, source: `
define internal [2 x ptr] @f(i1 %c) {
  %i = alloca i32
  %x = alloca float
  %a = insertvalue [2 x ptr] undef, ptr %i, 0
  %b = insertvalue [2 x ptr] undef, ptr %x, 1
  %s = select i1 %c, [2 x ptr] %a, [2 x ptr] %b
  ret [2 x ptr] %s
}`, want: []string{"define internal [2 x i32*] @f", "alloca [2 x float*]", "load [2 x i32*]"}},

	{name: "modules agree on linked variables and results", casts: 2, source: `
@i = internal global i32 0
@one = global ptr @i
define ptr @f() { ret ptr @i }`, want: []string{"@one = global i8* bitcast", "define i8* @f"}},

	{name: "initializers", casts: 4, source: `
@i = global i32 0
@x = global [4 x float] zeroinitializer
@one = internal global ptr @i
@late = internal global ptr null
@table = internal global [3 x ptr] [ptr @i, ptr @x, ptr null]
@pair = global { ptr, i64 } { ptr @i, i64 ptrtoint (ptr getelementptr (i8, ptr @x, i64 4) to i64) }
@self = internal global ptr @self
define void @f() {
  store ptr @x, ptr @late
  ret void
}
!named = !{!0}
!0 = !{ptr @i, ptr null}`, want: []string{
		"@one = internal global i32* @i", "@late = internal global [4 x float]* null",
		"[i32* @i, i32* bitcast ([4 x float]* @x to i32*), i32* null]",
		"{ i8* bitcast (i32* @i to i8*)", "!{i32* @i, i8* null}"}},

	{name: "indirect calls", casts: 1, source: `
define void @takes(ptr %p) {
  store i16 0, ptr %p
  ret void
}
define void @f(ptr %fn, ptr %arg, ptr %data) {
  %slot = alloca ptr
  store ptr @takes, ptr %slot
  %g = load ptr, ptr %slot
  call void %g(ptr %arg)
  %r = call ptr %fn(ptr %arg, ptr %fn)
  store i64 0, ptr %data
  ret void
}`, want: []string{"i16* %arg, i64* %data", "alloca void (i16*)*"}},

	{name: "a call of another type", casts: 1, forLLVM: true, source: `
declare void @g(i32)
define void @f() {
  %x = alloca float
  call void @g(ptr %x)
  ret void
}`, want: []string{"call void bitcast (void (i32)* @g to void (float*)*)(float* %x)"}},

	{name: "an intrinsic's bytes are no evidence", casts: 1, forLLVM: true, source: `
declare void @llvm.memset.p0i8.i64(ptr, i8, i64, i1)
define void @f(ptr %p) {
  call void @llvm.memset.p0i8.i64(ptr %p, i8 0, i64 4, i1 false)
  store float 1.0, ptr %p
  call void asm "", "=*m"(ptr elementtype(float) %p)
  ret void
}`, want: []string{"@f(float* %p)", "bitcast float* %p to i8*"}},

	{name: "the lists that the linker joins", casts: 1, forLLVM: true, source: `
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
@llvm.used = appending global [1 x ptr] [ptr @f], section "llvm.metadata"
@alias = alias void (), ptr @f
define void @f() { ret void }`, want: []string{"{ i32, void ()*, i8* }", "[1 x i8*]", "alias void (), void ()* @f"}},

	{name: "SPIR-V's addrspacecast keeps its pointee", casts: 1, source: `
define float addrspace(4)* @f(i32* %p) {
  %g = addrspacecast i32* %p to float addrspace(4)*
  ret float addrspace(4)* %g
}`, want: []string{"addrspacecast float* %1 to float addrspace(4)*"}},

	{name: "LLVM's need not", forLLVM: true, source: `
define float addrspace(4)* @f(i32* %p) {
  %g = addrspacecast i32* %p to float addrspace(4)*
  ret float addrspace(4)* %g
}`, want: []string{"addrspacecast i32* %p to float addrspace(4)*"}},
}

func TestApply(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			apply := pointee.Apply
			if c.forLLVM {
				apply = pointee.ApplyForLLVM
			}
			m := read(t, c.source)
			got := typed(t, m, apply)
			requireLines(t, got, c.want...)
			casts := strings.Count(got, "bitcast")
			if casts != c.casts {
				t.Errorf("%d casts, want %d:\n%s", casts, c.casts, got)
			}
			again := typed(t, m, apply)
			if again != got {
				t.Errorf("a second run changed\n%s\nto\n%s", got, again)
			}
			judge.Run(t, []byte(got), "llvm-as-14", "-disable-output")
		})
	}
}

func TestHandlesSpreadFirst(t *testing.T) {
	m := read(t, `
%Box = type { ptr addrspace(1) }
declare void @sink(ptr addrspace(1))
define void @helper(ptr addrspace(1) %image, ptr %box) {
  %member = getelementptr %Box, ptr %box, i32 0, i32 0
  store ptr addrspace(1) %image, ptr %member
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %kept = load ptr addrspace(1), ptr %slot
  call void @sink(ptr addrspace(1) %kept)
  ret void
}
define void @kernel(ptr addrspace(1) %image, ptr %box) {
  call void @helper(ptr addrspace(1) %image, ptr %box)
  ret void
}`)
	m.LookupFunc("kernel").Params[0].Type = m.PointerTo(m.NewStruct("opencl.image2d_ro_t"), ir.GlobalSpace)
	const image = "%opencl.image2d_ro_t addrspace(1)*"
	got := typed(t, m, pointee.Apply)
	requireLines(t, got, "@sink("+image+")", "@helper("+image, "%member to "+image+"*", "alloca "+image)
	if strings.Contains(got, "bitcast "+image+" ") {
		t.Errorf("an image is cast:\n%s", got)
	}
}

func TestCallsWithTheirOwnType(t *testing.T) {
	m := read(t, `
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @llvm.structured.gep.p0(ptr, ...)
define void @f(ptr %counter, ptr %any, ptr %from, ptr %table) {
  %x = alloca float
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %from, i64 4, i1 false)
  %cell = call ptr (ptr, ...) @llvm.structured.gep.p0(ptr elementtype([4 x i16]) %table, i32 1)
  store i64 0, ptr %any
  ret void
}`)
	f := m.LookupFunc("f")
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		if in.Op == ir.Ret {
			for _, pointer := range []*ir.Value{f.Params[0], f.Params[1]} {
				spvop.Emit(b, spvop.Core(spvbin.OpAtomicIIncrement), m.I32, pointer, m.Int32(1), m.Int32(0))
				spvop.Emit(b, spvop.CL(spvbin.CLPrefetch), m.Void, pointer, m.Int32(1))
			}
		}
		return in
	})
	err := pointee.Apply(m)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []*ir.Type{m.I32, m.I64, m.Float, m.Array(m.I16, 4)} {
		got := f.Params[i].Type.Elem
		if got != want {
			t.Errorf("%%%s points to %s, want %s", f.Params[i].Name(), got, want)
		}
	}
	casts := 0
	for in := range f.Insts() {
		if in.Op == ir.BitCast {
			casts++
		}
		if in.Name() == "cell" && in.Type.Elem != m.I16 {
			t.Errorf("%%cell points to %s", in.Type.Elem)
		}
		for i := 0; in.Op == ir.Call && i < len(in.Elem.Fields); i++ {
			if in.Callee() == nil || in.Elem.Fields[i] != in.Args[1+i].Type {
				t.Errorf("argument %d of %s is not exactly of its parameter's type", i, in.Describe())
			}
		}
	}
	if casts != 1 {
		t.Errorf("%d casts, want only that of the i64 pointer for the atomic", casts)
	}
}
