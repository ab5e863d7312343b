package compare

import (
	"slices"
	"strings"
	"testing"
)

// original is the module that each case changes.
const original = `target datalayout = "e-i64:64-v96:128"
target triple = "spir64-unknown-unknown"

%pair = type { i32, float }

@table = internal addrspace(2) constant [2 x i32] [i32 1, i32 2], align 4
@shared = dso_local addrspace(1) global i32 undef, align 4

declare spir_func i64 @_Z13get_global_idj(i32) convergent
declare spir_func void @_Z7barrierj(i32) convergent
declare spir_func float @_Z4fmaxff(float, float)
declare spir_func float @_Z4fminff(float, float)
declare spir_func float @_Z3minff(float, float)
declare spir_func float @_Z3madfff(float, float, float)
declare spir_func i32 @_Z3maxii(i32, i32)
declare spir_func i32 @_Z3maxjj(i32, i32)
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
declare spir_func i32 @_Z8atom_addPU3AS1Vjj(ptr addrspace(1), i32)
declare spir_func float @_Z13convert_floati(i32)
declare spir_func float @_Z17convert_float_rtzi(i32)
declare spir_func i32 @_Z5isnanf(float)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare float @llvm.fmuladd.f32(float, float, float)
declare void @llvm.assume(i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)

define internal spir_func i32 @twice(i32 noundef %x) nounwind {
  %y = add nsw i32 %x, %x
  ret i32 %y
}

define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n, float %f) convergent !reqd_work_group_size !0 {
entry:
  %slot = alloca %pair, align 4
  %spare = alloca %pair, align 4
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 8, i1 false)
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %small = icmp slt i32 %n, 100
  call void @llvm.assume(i1 %small)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ 7, %entry ], [ %total, %join ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %left, label %right
left:
  %l = call spir_func i32 @twice(i32 %sum)
  br label %join
right:
  %r = sub i32 %sum, %i
  br label %join
join:
  %total = phi i32 [ %l, %left ], [ %r, %right ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %member = getelementptr inbounds %pair, ptr %slot, i64 0, i32 1
  %old = load float, ptr %member, align 4, !tbaa !1
  %big = call float @llvm.maxnum.f32(float %old, float %f)
  %real = call spir_func float @_Z13convert_floati(i32 %total)
  %fused = call float @llvm.fmuladd.f32(float %big, float %real, float %f)
  %least = call spir_func float @_Z3minff(float %fused, float %f)
  %bits = bitcast float %least to i32
  %most = call spir_func i32 @_Z3maxii(i32 %bits, i32 %n)
  %lanes = insertelement <2 x i32> poison, i32 %most, i64 0
  %both = shufflevector <2 x i32> %lanes, <2 x i32> poison, <2 x i32> zeroinitializer
  %flag = zext i1 %small to i32
  %nan = call spir_func i32 @_Z5isnanf(float %f)
  %at = getelementptr inbounds <2 x i32>, ptr addrspace(1) %out, i64 %id
  store <2 x i32> %both, ptr addrspace(1) %at, align 8
  call spir_func void @_Z7barrierj(i32 1)
  store atomic i32 %flag, ptr addrspace(1) @shared release, align 4
  %was = call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %out, i32 %nan)
  %entry0 = load i32, ptr addrspace(2) @table, align 4
  store i32 %entry0, ptr %spare, align 4
  switch i32 %was, label %done [ i32 1, label %one
                                 i32 2, label %two ]
one:
  store i32 1, ptr addrspace(1) %out, align 4
  br label %done
two:
  unreachable
done:
  ret void
}

!llvm.ident = !{!3}
!0 = !{i32 8, i32 1, i32 1}
!1 = !{!2, !2, i64 0}
!2 = !{!"float"}
!3 = !{!"clang"}
`

// change is a list of texts, each followed by what takes its place.
type change []string

func (c change) apply(t *testing.T) []byte {
	t.Helper()
	text := original
	for pair := range slices.Chunk(c, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the module has no %q", pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return []byte(text)
}

// safeChanges has a case for each rule. back is the verdict in the other direction.
var safeChanges = []struct {
	rule   rule
	back   Verdict
	change change
}{
	{ruleRenaming, Equivalent, change{"%sum", "%acc", "right", "east", "@twice", "@double", "%pair", "%couple",
		"@table", "@0"}},
	{ruleOrdering, Equivalent, change{"[ %l, %left ], [ %r, %right ]", "[ %r, %right ], [ %l, %left ]"}},
	{ruleOrdering, Equivalent, change{"i32 1, label %one", "i32 2, label %two", "i32 2, label %two ]",
		"i32 1, label %one ]"}},
	{ruleOrdering, Equivalent, change{"two:\n  unreachable\n", "", "\none:\n", "\ntwo:\n  unreachable\none:\n"}},
	{ruleOrdering, Equivalent, change{"  %i = phi i32 [ 0, %entry ], [ %next, %join ]\n", "", "  %odd =",
		"  %i = phi i32 [ 0, %entry ], [ %next, %join ]\n  %odd ="}},
	{ruleDeadCode, Equivalent, change{"done:\n", "never:\n  br label %done\ndone:\n"}},
	{ruleUnusedDeclaration, Equivalent, change{"declare spir_func float @_Z4fminff(float, float)\n", ""}},
	{rulePointerCast, Equivalent, change{"  store i32 %entry0, ptr %spare",
		"  %same = getelementptr %pair, ptr %spare, i32 0, i32 0\n  store i32 %entry0, ptr %same"}},
	{ruleAddress, Equivalent, change{"inbounds %pair, ptr %slot, i64 0, i32 1", "inbounds i8, ptr %slot, i32 4"}},
	{ruleBool, Equivalent, change{"zext i1 %small to i32", "select i1 %small, i32 1, i32 0"}},
	{ruleBool, Equivalent, change{"%odd = trunc i32 %i to i1", "%low = and i32 %i, 1\n  %odd = icmp ne i32 %low, 0"}},
	{ruleBool, Equivalent, change{"%nan = call spir_func i32 @_Z5isnanf(float %f)",
		"%raw = call spir_func i32 @_Z5isnanf(float %f)\n  %is = trunc i32 %raw to i1\n  %nan = select i1 %is, i32 1, i32 0"}},
	{ruleOrdering, Equivalent, change{"shufflevector <2 x i32> %lanes, <2 x i32> poison, <2 x i32> zeroinitializer",
		"insertelement <2 x i32> %lanes, i32 %most, i32 1"}},
	{ruleLanes, Equivalent, change{"i32 %bits, i32 %n)", "i32 %lane, i32 %n)", "  %most =",
		"  %v = insertelement <2 x i32> undef, i32 %bits, i32 1\n  %lane = extractelement <2 x i32> %v, i64 1\n  %most ="}},
	{ruleWidth, Equivalent, change{"switch i32 %was", "%wide = zext i32 %was to i64\n  switch i64 %wide",
		"i32 1, label", "i64 1, label", "i32 2, label", "i64 2, label"}},
	{ruleCommuted, Equivalent, change{"add i32 %i, 1", "add i32 1, %i"}},
	{ruleUndefined, Different, change{"global i32 undef", "global i32 0"}},
	{ruleUndefined, Different, change{"unreachable", "ret void"}},
	{ruleFlags, Different, change{"add nsw", "add"}},
	{ruleFlags, Different, change{"getelementptr inbounds <2", "getelementptr nusw <2"}},
	{ruleAlignment, Different, change{"%at, align 8", "%at, align 4"}},
	{ruleAlignment, Different, change{"%slot = alloca %pair, align 4", "%slot = alloca %pair, align 16"}},
	{ruleAtomicOrder, Different, change{"release", "seq_cst"}},
	{ruleBuiltinName, Equivalent, change{"i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %out",
		"i32 @_Z8atom_addPU3AS1Vjj(ptr addrspace(1) %out"}},
	{ruleIntrinsic, Equivalent, change{"call float @llvm.maxnum.f32", "call spir_func float @_Z4fmaxff"}},
	{ruleIntrinsic, Equivalent, change{"%most = call spir_func i32 @_Z3maxii(i32 %bits, i32 %n)",
		"%gt = icmp sgt i32 %bits, %n\n  %most = select i1 %gt, i32 %bits, i32 %n"}},
	{ruleFlags, Different, change{"call spir_func float @_Z3minff", "call spir_func float @_Z4fminff"}},
	{ruleFMulAdd, Different, change{"call float @llvm.fmuladd.f32", "call float @llvm.fma.f32",
		"declare void @llvm.assume", "declare float @llvm.fma.f32(float, float, float)\ndeclare void @llvm.assume"}},
	{ruleFMulAdd, Equivalent, change{"call float @llvm.fmuladd.f32", "call spir_func float @_Z3madfff"}},
	{ruleFMulAdd, Unproven, change{"%fused = call float @llvm.fmuladd.f32(float %big, float %real, float %f)",
		"%p = fmul float %big, %real\n  %fused = fadd float %p, %f"}},
	{ruleConversion, Equivalent, change{"call spir_func float @_Z13convert_floati(i32 %total)",
		"sitofp i32 %total to float"}},
	{ruleMemset, Equivalent, change{"call void @llvm.memset.p0.i64(ptr %slot, i8 0,",
		"call void @llvm.memcpy.p0.p2.i64(ptr %slot, ptr addrspace(2) @zeros,",
		"@shared =", "@zeros = internal addrspace(2) constant [8 x i8] zeroinitializer\n@shared ="}},
	{ruleMemset, Equivalent, change{"call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 8, i1 false)",
		"store [8 x i8] zeroinitializer, ptr %slot, align 1"}},
	{ruleMarker, Unproven, change{"  call void @llvm.assume(i1 %small)\n", ""}},
	{ruleClaim, Different, change{" noalias", ""}},
	{ruleClaim, Different, change{", !tbaa !1", ""}},
	{ruleConstraint, Different, change{"%x) nounwind", "%x) nounwind convergent"}},
	{ruleHint, Different, change{"dso_local ", ""}},
	{ruleHint, Equivalent, change{"%x) nounwind", "%x) nounwind noinline"}},
	{ruleDescription, Equivalent, change{"!llvm.ident = !{!3}\n", ""}},
	{ruleLocalLinkage, Equivalent, change{"@table = internal", "@table = private"}},
	{ruleProof, Equivalent, change{"%r = sub i32 %sum, %i", "%minus = mul i32 %i, -1\n  %r = add i32 %sum, %minus"}},
	{ruleTarget, Equivalent, change{"spir64-unknown-unknown", "spirv64"}},
	{ruleWrapper, Unproven, change{"define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n, float %f) convergent !reqd_work_group_size !0 {",
		"define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n, float %f) convergent !reqd_work_group_size !0 {\n" +
			"  call spir_func void @body(ptr addrspace(1) %out, i32 %n, float %f)\n  ret void\n}\n" +
			"define internal spir_func void @body(ptr addrspace(1) %out, i32 %n, float %f) convergent {"}},
}

func usesRule(r *Report, wanted rule) bool {
	return slices.ContainsFunc(r.Rules, func(use RuleUse) bool { return use.Name == rules[wanted].name })
}

func TestSafeChanges(t *testing.T) {
	for _, test := range safeChanges {
		t.Run(rules[test.rule].name, func(t *testing.T) {
			changed := test.change.apply(t)
			r := compare(t, []byte(original), changed)
			if r.Verdict != Equivalent || !usesRule(r, test.rule) {
				t.Errorf("%q is %s by %v: %+v", test.change, r.Verdict, r.Rules, r.Findings)
			}
			r = compare(t, changed, []byte(original))
			if r.Verdict != test.back {
				t.Errorf("undoing %q is %s, want %s: %+v", test.change, r.Verdict, test.back, r.Findings)
			}
		})
	}
}

func TestUnsafeChanges(t *testing.T) {
	for _, test := range []struct {
		verdict Verdict
		subject Subject
		line    string // is in the excerpt of the first finding
		change  change
	}{
		{Different, Phi, "%total = phi", change{"[ %l, %left ], [ %r, %right ]", "[ %l, %left ], [ %sum, %right ]"}},
		{Different, Phi, "%sum = phi", change{"[ 7, %entry ]", "[ 8, %entry ]"}},
		{Different, Instruction, "%r = sub", change{"sub i32 %sum, %i", "sub i32 %i, %sum"}},
		{Different, Bitcast, "%bits = bitcast", change{"bitcast float", "fptosi float"}},
		{Different, ControlFlow, "br i1 %odd", change{"label %left, label %right", "label %right, label %left"}},
		{Different, ControlFlow, "i32 2, label %two", change{"i32 2, label", "i32 3, label"}},
		{Different, Instruction, "%more = icmp", change{"icmp ult", "icmp slt"}},
		{Different, Instruction, "store i32 1,", change{"  store i32 1, ptr addrspace(1) %out, align 4\n", ""}},
		{Different, Instruction, "@_Z7barrierj(i32 1)", change{"  call spir_func void @_Z7barrierj(i32 1)\n", ""}},
		{Different, Instruction, "%id = call", change{"idj(i32 0)", "idj(i32 1)"}},
		{Different, Instruction, "%most = call",
			change{"call spir_func i32 @_Z3maxii", "call spir_func i32 @_Z3maxjj"}},
		{Different, Instruction, "%big = call",
			change{"call float @llvm.maxnum.f32", "call spir_func float @_Z4fminff"}},
		{Different, Instruction, "%old = load", change{"load float", "load volatile float"}},
		{Different, Instruction, "%member = getelementptr",
			change{"%pair = type { i32, float }", "%pair = type { i16, float }", "v96:128", "v96:128-f32:16-i16:16",
				"{ i16, float }", "{ i16, float, i16 }"}},
		{Different, Instruction, "store i32 %entry0", change{"%entry0, ptr %spare", "%entry0, ptr %slot"}},
		{Different, Instruction, "%l = call", change{"call spir_func i32 @twice", "call i32 @twice"}},
		{Different, Linkage, "@twice", change{"define internal", "define"}},
		{Different, Linkage, "@k", change{"@k(", "@other("}},
		{Different, Linkage, "@shared", change{"= dso_local", "= weak dso_local"}},
		{Different, Global, "@table", change{"[i32 1, i32 2]", "[i32 1, i32 3]"}},
		{Different, Attribute, "@k", change{"%f) convergent", "%f)"}},
		{Different, Attribute, "@_Z7barrierj",
			change{"@_Z7barrierj(i32) convergent", "@_Z7barrierj(i32) convergent memory(none)"}},
		{Different, Metadata, "@k", change{"i32 8, i32 1", "i32 4, i32 1"}},
		{Different, Signature, "@k", change{"define spir_kernel", "define spir_func"}},
		{Different, Target, "", change{`"e-i64`, `"e-p:32:32-i64`}},
		{Unproven, Instruction, "%big = call", change{"call float @llvm.maxnum.f32", "call float @llvm.maximum.f32"}},
		{Unproven, Instruction, "%real = call",
			change{"call spir_func float @_Z13convert_floati", "call spir_func float @_Z17convert_float_rtzi"}},
		{Unproven, ControlFlow, "switch",
			change{"  br label %done\n", "  br label %between\nbetween:\n  br label %done\n", "label %done [",
				"label %between ["}},
	} {
		t.Run(test.change[len(test.change)-1], func(t *testing.T) {
			r := compare(t, []byte(original), test.change.apply(t))
			if r.Verdict != test.verdict || !slices.ContainsFunc(r.Findings, func(f Finding) bool {
				return f.Verdict == test.verdict && f.Subject == test.subject &&
					(strings.Contains(f.Original.Text, test.line) || test.subject == ControlFlow)
			}) {
				t.Errorf("got %s, want %s at %q: %+v", r.Verdict, test.verdict, test.line, r.Findings)
			}
		})
	}
}

func TestIdentical(t *testing.T) {
	r := compare(t, []byte(original), []byte(strings.ReplaceAll(original, "\n", " ; a comment\r\n")))
	if r.Verdict != Identical || len(r.Rules) != 0 || r.Counts.Phis != (Tally{Kept: 3}) ||
		r.Counts.Bitcasts != (Tally{Kept: 1}) {
		t.Errorf("got %+v", r)
	}
}

func TestUnnamedLeftoversArePaired(t *testing.T) {
	module := []byte("@0 = private global ptr @1\n@1 = private global i8 1\n@2 = private global i16 2\n")
	r := compare(t, module, module)
	if r.Verdict != Identical {
		t.Errorf("got %s by %v", r.Verdict, r.Rules)
	}
}

func TestFindingNamesItsPlace(t *testing.T) {
	r := compare(t, []byte(original), change{"[ 7, %entry ]", "[ 8, %entry ]"}.apply(t))
	f := r.Findings[0]
	if f.Function != "k" || f.Block != "loop" || !strings.Contains(f.Other.Text, "[ 8, %entry ]") ||
		strings.SplitAfter(r.OtherText, "\n")[f.Other.Line-1] != f.Other.Text {
		t.Errorf("got %+v", f)
	}
	if r.Counts.Phis != (Tally{Kept: 2, Changed: 1}) || r.Functions[0].Verdict != Identical ||
		r.Functions[1].Verdict != Different {
		t.Errorf("got %+v and %+v", r.Counts, r.Functions)
	}
}

func TestUnnamedFunctionGoesByItsNumber(t *testing.T) {
	a, b := pair(`@0 = global ptr @1  @use = global ptr @0  define i8 @1() { ret i8 «1|2» }`).modules()
	r := compare(t, a, b)
	if r.Functions[0].Name != "1" || r.Findings[0].Function != "1" ||
		!strings.Contains(r.OriginalText, "define i8 @1()") {
		t.Errorf("got %+v and %+v", r.Functions, r.Findings)
	}
}

func TestNamesDoNotMoveExcerpts(t *testing.T) {
	a, b := pair(`define i8 @f(i8 %x, ptr %p) { %"call void @llvm.dbg." = add i8 %x, 1  store i8 «1|2», ptr %p  ret i8 0 }`).modules()
	r := compare(t, a, b)
	if !strings.Contains(r.Findings[0].Other.Text, "store i8 2") {
		t.Errorf("got %+v", r.Findings)
	}
}

func TestWhatOtherProducersDrop(t *testing.T) {
	before := "@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer\ndefine void @f(ptr readnone %p) {\n ret void\n}"
	r := compare(t, []byte(before), []byte("define void @f(ptr readonly %p) {\n ret void\n}"))
	if r.Verdict != Equivalent {
		t.Errorf("got %s: %+v", r.Verdict, r.Findings)
	}
}

func TestCallingConvention(t *testing.T) {
	plain := change{"internal spir_func", "internal", "call spir_func i32 @twice", "call i32 @twice"}.apply(t)
	r := compare(t, plain, []byte(original))
	if r.Verdict != Equivalent || !usesRule(r, ruleConvention) {
		t.Errorf("got %s by %v: %+v", r.Verdict, r.Rules, r.Findings)
	}
}

func TestOnlyAWholeShaderMayHideItsSymbols(t *testing.T) {
	for kind, want := range map[string]Verdict{"compute": Equivalent, "mesh": Equivalent, "library": Different} {
		triple := `target triple = "spirv-unknown-vulkan1.3-` + kind + "\"\n"
		before := triple + "@tile = external addrspace(3) global i32\ndefine void @helper() {\n ret void\n}"
		r := compare(t, []byte(before), []byte(triple+"@tile = internal addrspace(3) global i32 undef"))
		if r.Verdict != want {
			t.Errorf("%s: got %s: %+v", kind, r.Verdict, r.Findings)
		}
	}
}

func TestOnlyAVaryingHasNoAlignment(t *testing.T) {
	const before = `target triple = "spirv-unknown-vulkan1.3-pixel"
@in = external thread_local addrspace(7) externally_initialized constant <4 x float>, align 4
define <4 x float> @main() "hlsl.shader"="pixel" {
  %v = load <4 x float>, ptr addrspace(7) @in, align 4
  ret <4 x float> %v
}`
	plain := strings.NewReplacer("thread_local ", "", "externally_initialized ", "", "align 4", "align 16")
	for space, want := range map[string]Verdict{"(7)": Equivalent, "(5349)": Different} {
		before := strings.ReplaceAll(before, "(7)", space)
		r := compare(t, []byte(before), []byte(plain.Replace(before)))
		if r.Verdict != want {
			t.Errorf("%s: got %s: %+v", space, r.Verdict, r.Findings)
		}
	}
}

func TestAShaderNeedNotKeepItsHandles(t *testing.T) {
	const start = `target triple = "spirv-unknown-vulkan1.3-vertex"
define void @main(target("spirv.Sampler") %s) "hlsl.shader"="vertex" {
`
	const before = start + `store target("spirv.Sampler") %s, ptr @kept
  ret void
}
@kept = internal global target("spirv.Sampler") poison`
	r := compare(t, []byte(before), []byte(start+"ret void\n}"))
	if r.Verdict == Different {
		t.Errorf("got %s: %+v", r.Verdict, r.Findings)
	}
}

func TestABuffersAddressMayBeKeptAsAnInteger(t *testing.T) {
	const before = `target triple = "spirv-unknown-vulkan1.3-compute"
define void @f(ptr %slot, ptr %out) {
  %address = load ptr addrspace(5349), ptr %slot
  store ptr addrspace(5349) %address, ptr %out
  ret void
}`
	after := strings.ReplaceAll(before, "ptr addrspace(5349)", "i64")
	r := compare(t, []byte(before), []byte(after))
	if r.Verdict == Different {
		t.Errorf("got %s: %+v", r.Verdict, r.Findings)
	}
}

func TestLostDebugInfoIsAHint(t *testing.T) {
	described := change{"%x) nounwind {", "%x) nounwind !dbg !6 {", "%x, %x", "%x, %x, !dbg !7", "!llvm.ident", `!llvm.dbg.cu = !{!4}
!4 = distinct !DICompileUnit(language: DW_LANG_C99, file: !5, emissionKind: FullDebug)
!5 = !DIFile(filename: "k.cl", directory: "")
!6 = distinct !DISubprogram(name: "twice", file: !5, line: 1, spFlags: DISPFlagDefinition, unit: !4)
!7 = !DILocation(line: 2, scope: !6)
!8 = !{i32 2, !"Debug Info Version", i32 3}
!llvm.module.flags = !{!8}
!llvm.ident`}.apply(t)
	r := compare(t, described, []byte(original))
	if r.Verdict != Equivalent || !usesRule(r, ruleDebugInfo) || r.Counts.Metadata.Lost != 4 {
		t.Errorf("got %s by %v with %+v", r.Verdict, r.Rules, r.Counts.Metadata)
	}
}
