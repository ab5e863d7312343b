package compare

import (
	"strings"
	"testing"
)

// pair is two modules in one text, in which «was|is» marks each place where they differ.
type pair string

func (p pair) modules() (a, b []byte) {
	text := string(p)
	if !strings.Contains(text, "target triple") {
		text = "target triple = \"spir64\"\n" + text
	}
	for {
		before, rest, found := strings.Cut(text, "«")
		a, b = append(a, before...), append(b, before...)
		if !found {
			return a, b
		}
		var change string
		change, text, _ = strings.Cut(rest, "»")
		was, is, _ := strings.Cut(change, "|")
		a, b = append(a, was...), append(b, is...)
	}
}

// lookalikes differ in meaning by a change that is close to what some rule excuses.
var lookalikes = map[string]pair{
	"rounded root":               root("float", ""),
	"nearly rounded root":        root("float", ", !fpmath !{float 1.0}"),
	"address without provenance": `define i64 @f(ptr %p) { %r = «ptrtoint|ptrtoaddr» ptr %p to i64  ret i64 %r }`,
	"product that may not fit": `define i8 @f(i8 %x, i8 %y) {
		%r = «mul i8 %x, %y|call i8 @llvm.smul.fix.i8(i8 %x, i8 %y, i32 0)»  ret i8 %r }`,
	"rounding that may not fit": `define i8 @f(float %x) { «%r = call i8 @llvm.lround.i8.f32(float %x)
		|%w = call float @llvm.round.f32(float %x)  %r = fptosi float %w to i8»  ret i8 %r }`,
	"shorter part of a vector": `define i1 @f(<4 x i8> %x) {
		%p = call <«4|2» x i8> @llvm.vector.extract(<4 x i8> %x, i64 0)
		%r = call i8 @llvm.vector.reduce.or(<«4|2» x i8> %p)  %z = icmp eq i8 %r, 0  ret i1 %z }`,
	"equal argument": `define ptr @f(ptr %p, ptr %q) { %c = icmp eq ptr %p, %q  br i1 %c, label %same, label %apart
		same: ret ptr «%q|%p»  apart: ret ptr null }`,
	"equal result": `declare ptr @g()
		define i8 @f(ptr %p) { %q = call ptr @g()  %c = icmp eq ptr %p, %q  br i1 %c, label %same, label %apart
		same: %v = load i8, ptr «%q|%p»  ret i8 %v  apart: ret i8 0 }`,
	"native function":       approximated("nnan", "_Z10native_expf"),
	"other native function": approximated("afn", "_Z10native_logf"),
	"return after a call": `declare void @g()
		define void @f() { call void @g()  «ret void|unreachable» }`,
	"inline function with an address": inlined("ret ptr @g"),
	"inline variable": `@v = «linkonce_odr|internal» unnamed_addr addrspace(1) global i32 0
		define i32 @f() { %r = load i32, ptr addrspace(1) @v  ret i32 %r }`,
	"size of a kernel":                   sized("spir_kernel"),
	"switch that came":                   `define void @f(i32 %x) { «br label %e|switch i32 %x, label %e []»  e: ret void }`,
	"exchanged specialization constants": specialized("%a = S(i32 1, i32 5)  %b = S(i32 0, i32 5)"),
	"merged scopes":                      scoped("!1"),
	"power by products":                  power("_Z4pownfi", "llvm.powi.f32.i32"),
	"undef from a variable":              doubled("i32 %y", "%a = alloca i32  %x = load i32, ptr %a"),
	"undef from a phi": doubled("i1 %c", `e: br i1 %c, label %t, label %j  t: br label %j
		j: %x = phi i32 [ undef, %e ], [ 1, %t ]`),
	"undef from a caller": doubled("i32 %x", "") + `
		define i32 @g() { %r = call i32 @f(i32 undef)  ret i32 %r }`,
	"undef in a maximum": `define i32 @f() { %a = alloca i32  %x = load i32, ptr %a
		«%r = call i32 @llvm.smax.i32(i32 %x, i32 5)|%c = icmp sgt i32 %x, 5  %r = select i1 %c, i32 %x, i32 5»  ret i32 %r }`,
	"pinned undef":  pinnedRarely("undef"),
	"pinned poison": pinnedRarely("poison"),
	"pointer width by triple": `target triple = "«spir|spir64»"
		define void @f(ptr %p) { store ptr %p, ptr %p, align 4  ret void }`,
	"pointer width of one space": `target datalayout = "e-p3:«32:32|64:64»"
		define void @f(ptr %p, ptr addrspace(3) %q) { store ptr addrspace(3) %q, ptr %p, align 4  ret void }`,
	"type behind a cycle": `%a = type { %b*, «i8|[9 x i8]» }
		%b = type { %a }
		declare void @first(%a*)
		define void @g(%a* %p) { ret void }
		define %b* @next(%b* %p) { %q = getelementptr %b, %b* %p, i32 1  ret %b* %q }`,
	"flag on other i1 arithmetic": `define i1 @f(i1 %a, i1 %b) { %r = «add|sub» nuw i1 %a, %b  ret i1 %r }`,
	"swapped i1 subtraction":      `define i1 @f(i1 %a, i1 %b) { %r = sub nuw i1 «%a, %b|%b, %a»  ret i1 %r }`,
	"offset that wraps": `define ptr @f(ptr %p) {
		%q = getelementptr inbounds i32, ptr %p, i64 «0|4611686018427387904»  ret ptr %q }`,
	"scalable slot": `define void @f() {
		%p = alloca <«vscale x |»4 x i32>, align 16  store <vscale x 4 x i32> zeroinitializer, ptr %p  ret void }`,
	"element size of a copy": `declare ptr @«_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event|_Z21async_work_group_copyPU3AS3cPU3AS1Kcm9ocl_event»(ptr addrspace(3), ptr addrspace(1), i64, ptr)
		define void @f(ptr addrspace(3) %l, ptr addrspace(1) %g) {
		call ptr @«_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event|_Z21async_work_group_copyPU3AS3cPU3AS1Kcm9ocl_event»(ptr addrspace(3) %l, ptr addrspace(1) %g, i64 8, ptr null)
		ret void }`,
	"name after a type's": `declare float @llvm.amdgcn.cvt.f32.«fp8|bf8»(i32, i32)
		define float @f(i32 %x) { %r = call float @llvm.amdgcn.cvt.f32.«fp8|bf8»(i32 %x, i32 0)  ret float %r }`,
	"claim on a conversion": `declare float @_Z13convert_floatd(double)
		define float @f(double %x) { %r = «fptrunc double %x to float|call nofpclass(nan) float @_Z13convert_floatd(double %x)»  ret float %r }`,
	"claim on a call that computes nothing": `declare i32 @llvm.expect.i32(i32, i32)
		define i32 @f(i32 %x) { %r = call «|range(i32 0, 2)» i32 @llvm.expect.i32(i32 %x, i32 0)  ret i32 %r }`,
	"flag on a call that computes nothing": `declare float @_Z13convert_floatf(float)
		define float @f(float %x) { %r = call «|nnan» float @_Z13convert_floatf(float %x)  ret float %r }`,
	"claim on max": `declare i32 @llvm.smax.i32(i32, i32)
		define i32 @f(i32 %x, i32 %y) { %c = icmp sgt i32 %x, %y
		%r = «select i1 %c, i32 %x, i32 %y|call range(i32 0, 2) i32 @llvm.smax.i32(i32 %x, i32 %y)»  ret i32 %r }`,
	"claim on a relation": `declare i32 @_Z6islessff(float, float)
		define i32 @f(float %x) { «%c = fcmp olt float %x, 1.0  %r = zext i1 %c to i32|%r = call range(i32 0, 1) i32 @_Z6islessff(float %x, float 1.0)»  ret i32 %r }`,
	"builtin that does not return": `declare float @_Z4fabsf(float)
		define float @f(float %x) { %r = call float @_Z4fabsf(float %x) «|noreturn»  ret float %r }`,
	"inexact product": `declare float @llvm.fmuladd.f32(float, float, float)
		define float @f(float %x) {
		«%r = call float @llvm.fmuladd.f32(float %x, float %x, float %x)|%p = fmul float %x, %x, !fpmath !{float 9.0}  %r = fadd float %p, %x»
		ret float %r }`,
	"misaligned source of a fill": `«|@zeros = internal constant [16 x i8] zeroinitializer, align 1»
		declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
		declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
		define void @f(ptr %p) { call void @llvm.«memset.p0.i64(ptr %p, i8 0|memcpy.p0.p0.i64(ptr %p, ptr align 16 @zeros», i64 16, i1 false)  ret void }`,
	"misaligned fill": `declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
		define void @f(ptr %p) {
		«call void @llvm.memset.p0.i64(ptr align 2 %p, i8 0, i64 8, i1 false)|store [8 x i8] zeroinitializer, ptr %p, align 4»  ret void }`,
	"shorter fill": `declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
		define void @f(ptr %p) { «call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)|store [7 x i8] zeroinitializer, ptr %p»  ret void }`,
	"scratch that is too short":    scratched("7", "", ""),
	"scratch that was overwritten": scratched("8", "store i8 1, ptr %s", ""),
	"test of more bits": `define i1 @f(i32 %x) {
		«%s = trunc i32 %x to i4|%s = trunc i32 %x to i8»  %r = icmp eq «i4|i8» %s, 0  ret i1 %r }`,
	"switch on more bits": switched("%w = trunc i32 %x to i8  %s = and i8 %w, 7"),
	"switch on a claim":   switched("%w = trunc nuw i32 %x to i8  %s = and i8 %w, 3"),
	"switch on a sign":    switched("%w = trunc i32 %x to i2  %s = sext i2 %w to i8"),
	"one of two starts": `declare void @llvm.lifetime.start.p0(i64, ptr)
		define i8 @f(i1 %c) { %p = alloca i8  br i1 %c, label %a, label %b
		a: call void @llvm.lifetime.start.p0(i64 1, ptr %p)  br label %z
		b: «call void @llvm.lifetime.start.p0(i64 1, ptr %p)|»  br label %z
		z: store i8 1, ptr %p  %v = load i8, ptr %p  ret i8 %v }`,
	"invariance that never ends": `declare ptr @llvm.invariant.start.p0(i64, ptr)
		declare void @llvm.invariant.end.p0(ptr, i64, ptr)
		define void @f(ptr %p) { %t = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
		«call void @llvm.invariant.end.p0(ptr %t, i64 1, ptr %p)|»  store i8 1, ptr %p  ret void }`,
	"scopes that outlast an iteration": `declare void @llvm.experimental.noalias.scope.decl(metadata)
		define void @f(ptr %p, ptr %q) { br label %loop
		loop: «call void @llvm.experimental.noalias.scope.decl(metadata !0)|»
		%v = load i1, ptr %p, !alias.scope !0  store i1 %v, ptr %q, !noalias !0  br i1 %v, label %loop, label %end
		end: ret void }
		!0 = !{!1}  !1 = distinct !{!1, !2}  !2 = distinct !{!2}`,
	"address of another block": `define i32 @f() { indirectbr ptr blockaddress(@f, «%1|%2»), [label %1, label %2]
		1: ret i32 1
		2: ret i32 2 }`,
	"blocks that move under their addresses": `@next = global ptr blockaddress(@f, %1)
		define i32 @f(ptr %p) { indirectbr ptr %p, [«label %1, label %2|label %2, label %1»]
		1: ret i32 «1|2»
		2: ret i32 «2|1» }`,
	"caller left with the old convention": `define «|spir_func» void @g() { ret void }
		define void @f() { call void @g()  ret void }`,
	"indirect caller left with the old convention": `@p = global ptr @g
		define «|spir_func» void @g() { ret void }
		define void @f(ptr %p) { call void %p()  ret void }`,
	"indirect call with a new convention": `@p = global ptr @g
		define void @g() { ret void }
		define void @f(ptr %p) { call «|spir_func» void %p()  ret void }`,
	"local kernel that went":     `«define internal spir_kernel void @k() { ret void }|»`,
	"local kernel's name":        `@p = global ptr @«k|j»  define internal spir_kernel void @«k|j»() { ret void }`,
	"wrapper's convention":       wrapped("", "internal spir_func", "i32 %x", ""),
	"wrapper's claim":            wrapped("spir_func", "internal spir_func", "i32 range(i32 0, 2) %x", ""),
	"wrapper's effects":          wrapped("spir_func", "internal spir_func", "i32 %x", "memory(none)"),
	"body that may be replaced":  wrapped("spir_func", "weak spir_func", "i32 %x", ""),
	"alignment of a copy":        `define i32 @f(ptr byval(i32) align «64|4» %p) { %v = load i32, ptr %p, align 64  ret i32 %v }`,
	"no alignment of a copy":     `define i32 @f(ptr byval(i32) «align 64|» %p) { %v = load i32, ptr %p, align 64  ret i32 %v }`,
	"float controls that went":   `define void @f() «"VCFloatControl"="48"|» { ret void }`,
	"wave size that went":        `define void @f() «"hlsl.wavesize"="32,0,0"|» { ret void }`,
	"sign of an input that went": `@v = external addrspace(7) global i32«, !spirv.shape !{!"signed"}|»  @use = global ptr addrspace(7) @v`,
	"another built-in variable":  `@v = external addrspace(1) global i32, !spirv.Decorations !{!{i32 11, i32 «36|41»}}  @use = global ptr addrspace(1) @v`,
	"decoration that went":       `@v = external addrspace(1) global i32«, !spirv.Decorations !{!{i32 21}}|»  @use = global ptr addrspace(1) @v`,
	"contraction that may start": `define spir_kernel void @k() { ret void }  «!spirv.ExecutionMode = !{!0}  !0 = !{ptr @k, i32 31}|»`,
	"size in a list of kernels": `define spir_kernel void @k() { ret void }
		!opencl.kernels = !{!0}  !0 = !{ptr @k, !{!"reqd_work_group_size", i32 «8|4», i32 1, i32 1}}`,
	"kernel by annotation": `define void @k() { ret void }  «!nvvm.annotations = !{!0}  !0 = !{ptr @k, !"kernel", i32 1}|»`,
	"call that is only named like a builtin": `declare void @_Z4stepP5State(ptr)
		define void @f(ptr %p) { «call void @_Z4stepP5State(ptr %p)|»  ret void }`,
	"builtin's name with another result": `declare void @_Z4fabsf(float)
		define void @f(float %x) { «call void @_Z4fabsf(float %x)|»  ret void }`,
	"side effect of an endless loop": `declare void @llvm.sideeffect()
		define void @f() mustprogress { br label %spin  spin: «call void @llvm.sideeffect()|»  br label %spin }`,
	"fmuladd in two ways": `declare float @llvm.fmuladd.f32(float, float, float)
		declare float @llvm.fma.f32(float, float, float)
		define float @f(float %x) { %r = call float @llvm.«fmuladd|fma».f32(float %x, float %x, float -1.0)
		«|%p = fmul float %x, %x  %s = fadd float %p, -1.0»  %d = fsub float %r, «%r|%s»  ret float %d }`,
	"noundef on a call that nothing uses": `declare i32 @_Z3clzi(i32)
		define void @f(i32 %x) { «|call i32 @_Z3clzi(i32 noundef %x)»  ret void }`,
	"noundef in place of an instruction": `declare float @_Z13convert_floati(i32)
		define float @f(i32 %x) {
		%r = «sitofp i32 %x to float|call float @_Z13convert_floati(i32 noundef %x)»  ret float %r }`,
	"noundef before its test": `declare i32 @_Z3clzi(i32 noundef)
		define i32 @f(i1 %c, i32 %x) { «|%r = call i32 @_Z3clzi(i32 %x)»  br i1 %c, label %a, label %z
		a: «%r = call i32 @_Z3clzi(i32 %x)|»  ret i32 %r  z: ret i32 0 }`,
	"two uses of undef": `declare i8 @llvm.umax.i8(i8, i8)
		define i8 @f() { «%r = call i8 @llvm.umax.i8(i8 undef, i8 5)|%c = icmp ugt i8 undef, 5
		%r = select i1 %c, i8 undef, i8 5»  ret i8 %r }`,
	"freeze of an argument":  `define i8 @f(i8 %x) { «%y = freeze i8 %x|»  ret i8 «%y|%x» }`,
	"freeze of an overflow":  `define i8 @f(i8 noundef %x) { %s = add nsw i8 %x, 1  «%y = freeze i8 %s|»  ret i8 «%y|%s» }`,
	"freeze of a long shift": `define i8 @f(i8 noundef %x) { %s = shl i8 1, %x  «%y = freeze i8 %s|»  ret i8 «%y|%s» }`,
	"path that is always undefined": `declare void @g(<2 x i8> noundef)
		define void @f() { call void @g(<2 x i8> <i8 «1|2», i8 undef>)  ret void }`,
	"volatile beside a freeze": `define i8 @f(ptr %p) { %x = load «|volatile» i8, ptr %p  %y = freeze i8 %x  ret i8 %y }`,
	"narrower scope":           `define void @f() { fence syncscope("«agent|workgroup»") seq_cst  ret void }`,
	"barrier for other memory": `declare void @_Z7barrierj(i32)
		define void @f() { call void @_Z7barrierj(i32 «1|2»)  ret void }`,
	"alignment by decoration": `@v = external addrspace(1) global i32, align 4«|, !spirv.Decorations !{!{i32 44, i32 64}}»
		@use = global ptr addrspace(1) @v`,
	"rounding that went": `define void @f() «"correctly-rounded-divide-sqrt-fp-math"="true"|» { ret void }`,
	"memory model":       `!spirv.MemoryModel = !{!0}  !0 = !{i32 2, i32 «2|3»}`,
}

// wrapped is a kernel, and then the same one as a wrapper around its body.
func wrapped(convention, body, argument, attributes string) pair {
	return pair(`@out = addrspace(1) global i32 0
		define spir_kernel void @k(i32 %x) {
		«|call ` + convention + ` void @body(` + argument + `) ` + attributes + `  ret void }  define ` + body + ` void @body(i32 %x) {»
		store i32 %x, ptr addrspace(1) @out  ret void }`)
}

// scratched is a memset, and then a copy from a variable that was filled.
func scratched(size, between, after string) pair {
	return pair(`declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
		declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
		define void @f(ptr %p) { %s = alloca [8 x i8]
		«call void @llvm.memset.p0.i64(ptr %p, i8 0|store [` + size + ` x i8] zeroinitializer, ptr %s  ` + between + `
		call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %s», i64 8, i1 false)  ` + after + `  ret void }`)
}

// switched is a switch on two bits, and then one on a byte.
func switched(selector string) pair {
	return pair(`define i32 @f(i32 %x) { «%s = trunc i32 %x to i2|` + selector + `»
		switch «i2|i8» %s, label %a [ «i2|i8» 2, label %b ]  a: ret i32 1  b: ret i32 2 }`)
}

// root is LLVM's square root, and then OpenCL's.
func root(t, attachment string) pair {
	return pair(strings.NewReplacer("T", t, "L", t[:1]).Replace(`declare T @_Z4sqrtL(T)
		define T @f(T %x) { %r = call T @«llvm.sqrt(T %x)` + attachment + `|_Z4sqrtL(T %x)»  ret T %r }`))
}

func inlined(use string) pair {
	return pair(`define «linkonce_odr|internal» ptr @g() { ret ptr null }
		define ptr @f() { ` + use + ` }`)
}

// specialized subtracts two specialization constants, which the other module gets by the given calls to S.
func specialized(calls string) pair {
	return pair(strings.ReplaceAll(`declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
		define i32 @f() { «%a = S(i32 0, i32 5)  %b = S(i32 1, i32 5)|`+calls+`»  %r = sub i32 %a, %b  ret i32 %r }`,
		"S(", "call i32 @_Z20__spirv_SpecConstantii("))
}

func sized(convention string) pair {
	return pair(`define ` + convention + ` void @f() «!reqd_work_group_size !{i32 1, i32 1, i32 1}|» { ret void }`)
}

// scoped has two alias scopes that lose their names. The other module's load is outside the one that is given.
func scoped(outside string) pair {
	return pair(`define i32 @f(ptr %p, ptr %q) { store i32 1, ptr %p, !alias.scope !{!1}
		%r = load i32, ptr %q, !noalias !{«!2|` + outside + `»}  ret i32 %r }
		!0 = distinct !{!0«, !"domain"|»}  !1 = distinct !{!1, !0«, !"one"|»}  !2 = distinct !{!2, !0«, !"two"|»}`)
}

func power(was, is string) pair {
	return pair(`declare float @_Z4pownfi(float, i32)
		define float @f(float %x, i32 %n) { %r = call float @«` + was + `|` + is + `»(float %x, i32 %n)  ret float %r }`)
}

func approximated(flag, builtin string) pair {
	return pair(`«|declare float @` + builtin + `(float)»
		define float @f(float %x) { %r = call «` + flag + ` float @llvm.exp.f32|float @` + builtin + `»(float %x)  ret float %r }`)
}

// doubled is a product that is even, and then a sum that need not be if %x is undef.
func doubled(params, before string) pair {
	return pair(`define i32 @f(` + params + `) { ` + before + `  %r = «mul i32 %x, 2|add i32 %x, %x»  ret i32 %r }`)
}

// pinnedRarely is zero, and then a volatile load of a value that is zero for all inputs but one, which no run finds.
func pinnedRarely(value string) pair {
	return pair(`define i32 @f(i32 noundef %x, i32 %y) { «%f = freeze i32 %y  %r = and i32 %f, 0|%a = alloca i32
		%h = mul i32 %x, 1640531527  %c = icmp eq i32 %h, 987654321  %v = select i1 %c, i32 ` + value + `, i32 0
		store i32 %v, ptr %a  %r = load volatile i32, ptr %a»  ret i32 %r }`)
}

// TestAlikesPass keeps the lookalikes honest: their harmless neighbours pass.
func TestAlikesPass(t *testing.T) {
	for name, modules := range map[string]pair{
		"address": `define i64 @f(ptr %p) { %r = «ptrtoaddr|ptrtoint» ptr %p to i64  ret i64 %r }`,
		"return after a trap": `declare void @llvm.trap()
			declare void @g()
			define void @f() { call void @g()  call void @llvm.trap()  «ret void|unreachable» }`,
		"inline function":   inlined("%r = call ptr @g()  ret ptr %r"),
		"size of no kernel": sized("spir_func"),
		"switch without cases": `declare void @g()
			define void @f() { call void @g()  «switch i32 0, label %e []|br label %e»  e: ret void }`,
		"reordered specialization constants":  specialized("%b = S(i32 1, i32 5)  %a = S(i32 0, i32 5)"),
		"scopes without names":                scoped("!2"),
		"native function":                     approximated("afn", "_Z10native_expf"),
		"probe":                               `define void @f() { «call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)|»  ret void }`,
		"loose root":                          root("float", ", !fpmath !{float 3.0}"),
		"root of a double":                    root("double", ""),
		"bounded power":                       power("llvm.powi.f32.i32", "_Z4pownfi"),
		"argument twice":                      doubled("i32 %x", ""),
		"pinned zero":                         pinnedRarely("0"),
		"wrapper":                             wrapped("spir_func", "internal spir_func", "i32 %x", ""),
		"scratch":                             scratched("8", "", ""),
		"scratch that escapes, and was undef": scratched("8", "", "store ptr %s, ptr %p"),
		"switch":                              switched("%w = trunc i32 %x to i8  %s = and i8 %w, 3"),
		"layout of the triple": `«|target datalayout = "e-p:32:32-i64:64"»  target triple = "spir"
			define ptr @f(ptr %p) { %q = getelementptr { ptr, i64 }, ptr %p, i32 1, i32 1  ret ptr %q }`,
		"image size": `declare «i32 @_Z15get_image_width14ocl_image2d_ro|<2 x i32> @_Z13get_image_dim14ocl_image2d_ro»(ptr)
			define i32 @f(ptr %p) { «%w = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr %p)|%d = call <2 x i32> @_Z13get_image_dim14ocl_image2d_ro(ptr %p)
			%w = extractelement <2 x i32> %d, i32 0»  ret i32 %w }`,
		"freeze": `define i8 @f(i8 noundef %x) { %s = add «nsw|» i8 %x, 1  «%y = freeze i8 %s|»  ret i8 «%y|%s» }`,
		"scope":  `define void @f() { fence syncscope("«agent|device»") seq_cst  ret void }`,
		"barrier": `declare void @_Z7barrierj(i32)
			define void @f() { call void @_Z7barrierj(i32 «1|3»)  ret void }`,
		"natural alignment of a copy": `define void @f(ptr byval(i32) «align 4|» %p) { ret void }`,
	} {
		t.Run(name, func(t *testing.T) {
			a, b := modules.modules()
			r := compare(t, a, b)
			if r.Verdict != Equivalent {
				t.Errorf("got %s: %+v", r.Verdict, r.Findings)
			}
		})
	}
}

func TestLookalikesDoNotPass(t *testing.T) {
	for name, modules := range lookalikes {
		t.Run(name, func(t *testing.T) {
			a, b := modules.modules()
			r := compare(t, a, b)
			if r.Verdict <= Equivalent {
				t.Errorf("got %s by %v", r.Verdict, r.Rules)
			}
		})
	}
}
