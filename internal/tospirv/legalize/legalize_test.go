package legalize_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

func lowered(t *testing.T, source string, opts forward.Options) (*ir.Module, map[string][]string) {
	t.Helper()
	m, err := irfile.Read(t.Context(), []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	env := &target.Env{MaxVersion: spvbin.Version16, Extensions: opts.Extensions}
	err = env.Configure(m)
	if err != nil {
		t.Fatal(err)
	}
	return m, runPipeline(t, m, env)
}

func allowing(extensions ...spvbin.Extension) forward.Options {
	return forward.Options{Extensions: extensions}
}

// rewrites gives patterns that the SPIR-V of each module must match or, after a "!", must not.
var rewrites = []struct {
	name, source string
	opts         forward.Options
	want         []string
}{
	{"trap in a callee", `define internal void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %bad, label %good
bad:
  call void @fail() noreturn
  unreachable
good:
  ret i32 1
}`, forward.Options{}, []string{`OpFunctionCall %void %fail %trapped\w*\n.*OpLoad %uint %trapped`, "!warning"}},
	{"abort", `define i32 @f(i1 %c) {
entry:
  br i1 %c, label %bad, label %worse
bad:
  call void @llvm.trap()
  unreachable
worse:
  call void @llvm.ubsantrap(i8 3)
  ret i32 1
}`, allowing(spvbin.ExtKHRAbort), []string{"(?s)OpAbortKHR.*OpAbortKHR", "!OpUnreachable", "!warning"}},
	{"trap that changes the dominators", `define i32 @f(i1 %c) {
entry:
  br i1 %c, label %bad, label %late
bad:
  call void @llvm.trap()
  br label %join
join:
  %r = phi i32 [1, %bad], [2, %late]
  ret i32 %r
late:
  br label %join
}`, forward.Options{}, []string{"(?s)%late = OpLabel.*%join = OpLabel"}},
	{"large private table", `@table = internal constant [64 x i32] zeroinitializer
define i32 @f(i64 %i, i1 %c, ptr addrspace(1) %to) {
  %p = getelementptr i32, ptr @table, i64 %i
  %q = select i1 %c, ptr %p, ptr @table
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %to, ptr %p, i64 8, i1 false)
  %v = load i32, ptr %q
  ret i32 %v
}`, forward.Options{}, []string{`%table = OpVariable \S+ UniformConstant`}},
	{"private counter", `@n = global [100 x i32] zeroinitializer
define ptr addrspace(4) @f() {
  call void @llvm.memset.p0.i64(ptr @n, i8 0, i64 400, i1 false)
  atomicrmw add ptr @n, i32 1 monotonic
  ret ptr addrspace(4) addrspacecast (ptr @n to ptr addrspace(4))
}`, forward.Options{}, []string{`%n = OpVariable \S+ CrossWorkgroup`}},
	{"private format", `@format = private constant [3 x i8] c"%d\00"
declare i32 @printf(ptr, ...)
define void @f() {
  call i32 (ptr, ...) @printf(ptr @format, i32 1)
  ret void
}`, forward.Options{}, []string{`OpVariable \S+ UniformConstant`, "!%format"}},
	{"choice among private tables", `@small = private unnamed_addr constant [2 x i32] [i32 1, i32 2]
@large = private unnamed_addr constant [64 x i32] zeroinitializer
@one = private constant i32 1
@two = private constant i32 2
define i32 @f(i1 %c, i1 %d) {
  %table = select i1 %c, ptr @small, ptr @large
  %p = select i1 %d, ptr %table, ptr null
  %none = icmp eq ptr %p, null
  %q = select i1 %none, ptr @one, ptr @two
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %sum = add i32 %x, %y
  ret i32 %sum
}`, forward.Options{}, []string{`%small = OpVariable \S+ UniformConstant`, `%large = OpVariable \S+ UniformConstant`, "!%one", "!%two"}},
	{"kernel arguments", `%s = type {i32, i64}
define spir_kernel void @k(ptr addrspace(1) %out, <6 x float> %v, i128 %wide, i24 %narrow, ptr addrspace(2) byref(%s) %by) {
  %x = load i32, ptr addrspace(2) %by
  store i32 %x, ptr addrspace(1) %out
  store <6 x float> %v, ptr addrspace(1) %out
  store i128 %wide, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @caller(ptr addrspace(1) %out, ptr addrspace(2) %by) {
  call spir_kernel void @k(ptr addrspace(1) %out, <6 x float> zeroinitializer, i128 1, i24 2, ptr addrspace(2) byref(%s) %by)
  ret void
}`, forward.Options{}, []string{"%v FuncParamAttr ByVal", "%wide FuncParamAttr ByVal", "%by FuncParamAttr ByVal", "!%narrow FuncParamAttr", `OpTypeArray %float %u\w+_8`}},
	{"frozen shift and shuffle", `define <2 x i32> @f(i32 %x, i32 %n, <2 x i32> %v) {
  %far = shl nuw i32 %x, %n
  %lanes = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 poison, i32 3>
  %both = insertelement <2 x i32> %lanes, i32 %far, i32 1
  %r = freeze <2 x i32> %both
  ret <2 x i32> %r
}`, forward.Options{}, []string{`OpBitwiseAnd %uint \S+ %uint_31`, `OpVectorShuffle \S+ \S+ \S+ 0 3`, "Volatile", "!OpUndef", "!Wrap"}},
	{"lane of a built-in variable read in an odd type", `@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
define i32 @f() {
  %all = load <6 x i32>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4))
  %r = extractelement <6 x i32> %all, i32 5
  ret i32 %r
}`, forward.Options{}, []string{`OpCompositeExtract %ulong \S+ 2`, `!OpCompositeExtract %ulong \S+ 0`, "!AccessChain"}},
	{"directed conversion of an odd integer", `define float @f(i40 %x) strictfp {
  %r = call float @llvm.experimental.constrained.sitofp.f32.i40(i40 %x, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}`, forward.Options{}, []string{"FPRoundingMode RTP", "!warning"}},
	{"undef on its way to a library function", `define float @f(i1 %c, float %x, <5 x float> %v) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %one = phi float [%x, %set], [undef, %entry]
  %five = phi <5 x float> [%v, %set], [poison, %entry]
  %lanes = call <5 x float> @llvm.maxnum.v5f32(<5 x float> %five, <5 x float> <float 1.0, float 2.0, float poison, float 3.0, float 4.0>)
  %lane = extractelement <5 x float> %lanes, i32 4
  %r = call float @llvm.fmuladd.f32(float %one, float %lane, float %x)
  ret float %r
}`, forward.Options{}, []string{"OpPhi", "!OpUndef"}},
	{"variables of plain C", `%pair = type {i32, ptr}
@count = internal global i32 0
@all = internal constant [1 x ptr] [ptr @count]
define internal void @bump(ptr byval(%pair) %by, ptr %p) {
  store ptr %p, ptr %by
  ret void
}
define ptr @f(i64 %i) {
  %own = alloca %pair
  call void @llvm.lifetime.start.p0(i64 16, ptr %own)
  %at = getelementptr ptr, ptr @all, i64 %i
  %p = load ptr, ptr %at
  call void @bump(ptr byval(%pair) %own, ptr %p)
  ret ptr @count
}`, forward.Options{}, []string{`%count = OpVariable \S+ CrossWorkgroup`, `%by = OpFunctionParameter %_ptr_Function`, `OpLoad %_ptr_Generic`, "warning: .*generic.*@f"}},
	{"string of plain C", `@text = private addrspace(1) constant [2 x i8] c"a\00"
define i8 @f(i1 %c) {
  %own = alloca i8
  %p = select i1 %c, ptr %own, ptr addrspacecast (ptr addrspace(1) @text to ptr)
  %v = load i8, ptr %p
  ret i8 %v
}`, forward.Options{}, []string{`%p = OpSelect %_ptr_Generic`, "!warning"}},
	{"long vector", `define void @f(ptr %p) {
  %v = load <2100 x i8>, ptr %p
  %w = insertelement <2100 x i8> %v, i8 1, i32 0
  store volatile <2100 x i8> %w, ptr %p
  ret void
}`, forward.Options{}, []string{"OpStore %p %uchar_1 "}},
	{"private table passed on", `@table = private constant [64 x i32] zeroinitializer
declare void @use(ptr captures(none))
define void @f() {
  call void @use(ptr @table)
  ret void
}`, forward.Options{}, []string{`OpVariable \S+ Function`, "!%table"}},
	{"variables that name each other", `@a = internal addrspace(1) global {i32, ptr addrspace(1)} {i32 1, ptr addrspace(1) @b}
@b = internal addrspace(1) constant [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) @a]
define spir_kernel void @k() {
  ret void
}`, forward.Options{}, []string{"OpAtomicCompareExchange", "OpFunctionCall", "!warning", "!OpDecorate %b Constant"}},
	{"cycle that another module may read", `@a = internal addrspace(1) global ptr addrspace(1) @a
define ptr addrspace(1) @next() {
  %p = load ptr addrspace(1), ptr addrspace(1) @a
  ret ptr addrspace(1) %p
}
define spir_kernel void @k() {
  ret void
}`, forward.Options{}, []string{`%next = OpFunction[^\n]*\n.*OpLabel\n.*OpFunctionCall %void %llspv_close_cycles`, "!warning"}},
	{"cycle that another module may read first", `@a = addrspace(1) global ptr addrspace(1) @a
define spir_kernel void @k() {
  ret void
}`, forward.Options{}, []string{"warning: .*@a gets its value when the first kernel starts", `!"a" Export`}},
	{"cycle in a library", `@a = addrspace(1) global ptr addrspace(1) @a`,
		forward.Options{}, []string{"OpExecutionMode .* Initializer", `"a" Export`, "!warning"}},
	{"alias", `@g = addrspace(1) global i32 0
@h = internal alias i32, ptr addrspace(1) @g
@other = alias i32 (), ptr @f
define i32 @f() {
  %v = load i32, ptr addrspace(1) @h
  ret i32 %v
}`, forward.Options{}, []string{`OpLoad %uint %g`, `LinkageAttributes "other" Export`}},
	{"odd members and addresses in initializers", `%s = type {i8, i24, [0 x i64], <3 x i1>, <5 x float>}
@g = addrspace(1) global %s {i8 1, i24 -2, [0 x i64] zeroinitializer, <3 x i1> <i1 1, i1 0, i1 1>, <5 x float> splat (float 1.0)}
@p = addrspace(1) global ptr addrspace(1) getelementptr (%s, ptr addrspace(1) @g, i32 0, i32 4)
@bytes = addrspace(1) global [2 x b8] [b8 7, b8 9]`,
		forward.Options{}, []string{"OpConstant %uint 16777214", "OpConstant %uchar 5", "OpConstant %ulong 32",
			"OpConstant %uchar 9"}},
	{"typed pointers to odd types", `%s = type {i24*, <6 x float> addrspace(1)*}
@g = addrspace(1) global i24 3
define i24 @f(%s* %p, i128 addrspace(1)* %q) {
  %at = getelementptr %s, %s* %p, i32 0, i32 0
  %to = load i24*, i24** %at
  %v = load i24, i24 addrspace(1)* @g
  store i24 %v, i24* %to
  %cast = bitcast i128 addrspace(1)* %q to <5 x i8> addrspace(1)*
  store <5 x i8> zeroinitializer, <5 x i8> addrspace(1)* %cast
  ret i24 %v
}`, forward.Options{}, []string{"!OpTypeInt 24", "!OpTypeVector"}},
	{"native forms", `define i24 @f(i24 %x, ptr addrspace(1) %p, float %y, i32 %n) {
  %frozen = freeze i24 %x
  atomicrmw fadd ptr addrspace(1) %p, float %y syncscope("workgroup") acquire
  call i32 @llvm.bitreverse.i32(i32 %n)
  ret i24 %frozen
}`, allowing(spvbin.ExtINTELArbitraryPrecisionIntegers, spvbin.ExtEXTShaderAtomicFloatAdd, spvbin.ExtKHRBitInstructions, spvbin.ExtKHRPoisonFreeze),
		[]string{"OpTypeInt 24", "OpFreezeKHR", `OpAtomicFAddEXT %float \S+ %uint_2 %uint_2`, "OpBitReverse"}},
	{"long vectors", `define <5 x float> @f(<5 x float> %x) {
  %r = call <5 x float> @llvm.sqrt.v5f32(<5 x float> %x)
  ret <5 x float> %r
}`, allowing(spvbin.ExtEXTLongVector), []string{"OpTypeVector %float 5", "OpExtInst %float "}},
	{"orderings", `define void @f(ptr addrspace(1) %p) {
  fence syncscope("device") seq_cst
  cmpxchg ptr addrspace(1) %p, i32 5, i32 6 syncscope("subgroup") release acquire
  ret void
}`, forward.Options{}, []string{"OpMemoryBarrier %uint_1 %uint_2832", `OpAtomicCompareExchange %uint \S+ %uint_3 %uint_2824 %uint_2818 %uint_6 %uint_5`}},
	{"hints", `declare void @barrier() convergent
define i32 @f(i1 %c, ptr %p) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @barrier() ["convergencectrl"(token %token)]
  %stack = call ptr @llvm.stacksave.p0()
  call void @llvm.assume(i1 %c)
  call void @llvm.stackrestore.p0(ptr %stack)
  %size = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 false, i1 true)
  ret i32 %size
}`, forward.Options{}, []string{"OpReturnValue %uint_4294967295", "!llvm"}},
	{"repeated edges and a block before its dominator", `define i32 @f(i1 %c, i32 %x, float %y) {
entry:
  br label %second
end:
  %r = phi i32 [%sum, %second], [%sum, %second], [1, %twice], [1, %twice]
  ret i32 %r
twice:
  %always = fcmp true float %y, %y
  br i1 %always, label %end, label %end
second:
  %sum = add i32 %x, 1
  switch i32 %x, label %end [i32 1, label %end i32 2, label %twice]
}`, forward.Options{}, []string{`OpPhi %uint %sum %second %uint_1 %twice\n`, "(?s)%second = OpLabel.*%end = OpLabel"}},
	{"select of handles that are pointers", `%opencl.image2d_ro_t = type opaque
declare void @use(%opencl.image2d_ro_t addrspace(1)*)
define void @f(i1 %c, %opencl.image2d_ro_t addrspace(1)* %x, %opencl.image2d_ro_t addrspace(1)* %y) {
  %s = select i1 %c, %opencl.image2d_ro_t addrspace(1)* %x, %opencl.image2d_ro_t addrspace(1)* %y
  call void @use(%opencl.image2d_ro_t addrspace(1)* %s)
  ret void
}`, forward.Options{}, []string{"OpPhi", "!OpSelect "}},
	{"late alloca and aggregate select", `define i32 @f(i1 %c, {i32, i32} %x) {
entry:
  br label %next
next:
  %v = alloca {i32, i32}, i32 2
  %s = select i1 %c, {i32, i32} %x, {i32, i32} zeroinitializer
  store {i32, i32} %s, ptr %v
  ret i32 0
}`, forward.Options{MaxVersion: spvbin.Version10}, []string{`%entry = OpLabel\s+\S+ = OpVariable`, "OpPhi", "!OpSelect "}},
}

func TestRewrites(t *testing.T) {
	for _, test := range rewrites {
		t.Run(test.name, func(t *testing.T) {
			lowered(t, test.source, test.opts)
			result, err := forward.Translate(t.Context(), []byte(test.source), test.opts)
			if err != nil {
				t.Fatal(err)
			}
			text := fmt.Sprintf("%s%v", result.Module.Disassemble(), result.Warnings)
			for _, want := range test.want {
				pattern, absent := strings.CutPrefix(want, "!")
				if regexp.MustCompile(pattern).MatchString(text) == absent {
					t.Errorf("want %s in\n%s", want, text)
				}
			}
			judge.Run(t, result.Module.Binary(), "spirv-val", "-")
		})
	}
}

func TestRefusals(t *testing.T) {
	strict := forward.Options{NoLegalize: true}
	for _, test := range []struct {
		before, body, want string // the body's first line is at fault
		opts               forward.Options
	}{
		{"", "invoke void @f(ptr %p) to label %a unwind label %b\na:\nret void\nb:\nlandingpad i32 cleanup",
			"-fno-exceptions", forward.Options{}},
		{"", "va_arg ptr %p, i32", "va_arg has no SPIR-V form", strict},
		{"", "indirectbr ptr %p, [label %a]\na:", "indirectbr has no SPIR-V form", forward.Options{}},
		{"", `call void asm "nop", ""()`, "SPV_INTEL_inline_assembly", forward.Options{}},
		{"declare void @g(...)", "call void (...) @g(i32 1)", "only printf has variable arguments", strict},
		{"", "call fp128 @llvm.sqrt.f128(fp128 poison)", "fp128 has no SPIR-V form", forward.Options{}},
		{"", "sitofp i128 1 to x86_fp80", "x86_fp80 has no SPIR-V form", forward.Options{}},
		{`target datalayout = "p:7:32"`, "store <2 x ptr> zeroinitializer, ptr %p",
			"cannot be packed", forward.Options{}},
		{"declare i3 @_Z16__spirv_BitCounti(i3)", "call i3 @_Z16__spirv_BitCounti(i3 1)",
			"+SPV_INTEL_arbitrary_precision_integers", forward.Options{}},
		{"", "load <vscale x 4 x i32>, ptr %p", "scalable", forward.Options{}},
		{"", "load atomic i128, ptr %p seq_cst, align 16", "at most 64 bits", forward.Options{}},
		{"", "load atomic i32, ptr %p seq_cst, align 2", "alignment 2", forward.Options{}},
		{"", "call i64 @llvm.readcyclecounter()", "llvm.readcyclecounter has no translation", forward.Options{}},
		{"", "call float @llvm.sin.f32(float 1.0)", "--spirv-ext-inst", forward.Options{NoExtInsts: true}},
		{"", "load i8000000, ptr %p", "past the limit", forward.Options{}},
		{"", "call i8000000 @llvm.bitreverse.i8000000(i8000000 1)", "past the limit", forward.Options{}},
		{"", "mul i65536 -1, -3", "past the limit", forward.Options{}},
		{"", "load <100000000 x i8>, ptr %p", "past the limit", forward.Options{}},
		{"", "load [60000 x [60000 x i3]], ptr %p", "past the limit", forward.Options{}},
		{"", "load i24, ptr %p", "SPIR-V has no integers of 24 bits", strict},
		{"", "load <5 x i8>, ptr %p", "<5 x i8> needs the extension", strict},
		{"", "atomicrmw nand ptr %p, i32 1 seq_cst", "no instruction for atomicrmw nand", strict},
		{"", "atomicrmw fadd ptr %p, float 1.0 seq_cst", "SPV_EXT_shader_atomic_float_add", strict},
	} {
		source := test.before + "\ndefine void @f(ptr %p) personality ptr null {\n" + test.body + "\nret void\n}"
		_, err := forward.Translate(t.Context(), []byte(source), test.opts)
		var refusal *forward.Error
		if !errors.As(err, &refusal) || refusal.Line != 3 || refusal.Function != "f" ||
			!strings.Contains(err.Error(), test.want) {
			t.Errorf("%s\ngives %v\nwant %q at line 3 in @f", test.body, err, test.want)
		}
	}
}

func TestReportNamesOnlyWhatChanged(t *testing.T) {
	_, report := lowered(t, `define i32 @plain(i32 %x, ptr %p) {
  store i32 %x, ptr %p
  %v = alloca i32
  ret i32 %x
}
define float @direct(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}
define i24 @odd(i24 %x) {
  %r = call i24 @llvm.smax.i24(i24 %x, i24 1)
  ret i24 %r
}`, forward.Options{})
	want := map[string][]string{"plain": nil, "direct": {"intrinsics"},
		"odd": {"intrinsics", "intrinsic-expansions", "integers"}}
	for name, passes := range want {
		if !slices.Equal(report[name], passes) {
			t.Errorf("@%s was rewritten by %v, want %v", name, report[name], passes)
		}
	}
}

func TestDebugInformationSurvives(t *testing.T) {
	m, _ := lowered(t, `define i128 @f(i128 %x, <5 x i3> %v) !dbg !2 {
  %sum = add i128 %x, 1, !dbg !4
    #dbg_value(i128 %sum, !3, !DIExpression(), !4)
    #dbg_value(!DIArgList(<5 x i3> %v, i7 3), !3, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !4)
  %r = udiv i128 %sum, %x, !dbg !4
  ret i128 %r, !dbg !4
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!3 = !DILocalVariable(name: "sum", scope: !2, file: !1, type: !DIBasicType(name: "wide", size: 128, encoding: DW_ATE_unsigned))
!4 = !DILocation(line: 7, scope: !2)
!5 = !{i32 2, !"Debug Info Version", i32 3}`, forward.Options{})
	records := 0
	for in := range m.LookupFunc("f").Insts() {
		if in.Loc == nil {
			t.Errorf("%s has no location", in.Describe())
		}
		if in.Intrinsic().IsDebug() {
			records++
			if records == 1 && !in.Args[1].Metadata().Value().IsInst() {
				t.Error("the variable has lost its value")
			}
		}
	}
	if records != 2 {
		t.Errorf("%d debug records are left, want 2", records)
	}
	text, err := irfile.Write(t.Context(), m, irfile.Output{Release: 22, Text: true})
	if err != nil {
		t.Fatal(err)
	}
	kept := judge.Run(t, text, "opt-22", "-S", "-passes=verify")
	if strings.Count(string(kept), "#dbg_value") != 2 {
		t.Errorf("LLVM discards the debug information:\n%s", kept)
	}
}
