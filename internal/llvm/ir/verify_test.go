package ir_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/internal/testing/judge"
)

// inFunction puts statements, apart by ";", in a function with a parameter of each common type.
func inFunction(statements string) string {
	return "define void @f(i1 %c, i32 %n, float %x, ptr %p, <2 x i32> %v) {\nentry:\n" + strings.ReplaceAll(statements,
		";", "\n") + "\n}\n"
}

func inBlock(statements string) string { return inFunction(statements + ";ret void") }

const personality = "declare i32 @catch(...)\ndeclare i32 @g()\ndefine i32 @f() personality ptr @catch {\nentry:\n"

var invalidModules = []struct{ source, cause string }{
	{inBlock("%a = add i32 %b, 1;%b = add i32 %n, 1"), "%b is used where it may not be defined"},
	{inBlock("%a = add i32 %a, 1"), "%a is used where it may not be defined"},
	{inBlock("br i1 %c, label %t, label %j;t:;%a = add i32 %n, 1;br label %j;j:;%b = add i32 %a, 1"),
		"does not dominate"},
	{inBlock("br label %j;dead:;%a = add i32 %n, 1;br label %j;j:;%b = add i32 %a, 1"), "does not dominate"},
	{inBlock("br i1 %c, label %t, label %j;t:;%a = add i32 %n, 1;br label %j;j:;%b = phi i32 [%a, %t], [%a, %entry]"),
		"does not dominate"},
	{inBlock("br i1 %c, label %j, label %j;j:;%b = phi i32 [0, %entry]"), "1 incoming values, but 2 edges"},
	{inBlock("br i1 %c, label %j, label %j;j:;%b = phi i32 [0, %entry], [1, %entry]"),
		"two different values for %entry"},
	{inBlock("br label %j;j:;%b = phi i32 [0, %j]"), "an edge from %j that does not exist"},
	{inBlock("br label %j;j:;%a = add i32 %n, 1;%b = phi i32 [0, %entry]"), "only phis may come before a phi"},
	{inFunction("br label %entry"), "leads to the entry block"},
	{inBlock("switch i32 %n, label %j [i32 -1, label %j i32 4294967295, label %j];j:"), "the case -1 twice"},
	{inBlock("%a = call i32 @llvm.fake.use(i32 %n)"), "@llvm.fake.use cannot have type"},
	{inBlock("%a = call <1 x i32> @llvm.vector.extract.v1i32.v2i32(<2 x i32> %v, i64 2)"), "do not fit the types"},
	{inBlock("%a = call <2 x i32> @llvm.matrix.transpose.v2i32(<2 x i32> %v, i32 2, i32 2)"), "do not fit the types"},
	{inBlock("%a = call <3 x i32> @llvm.vector.interleave2.v3i32(<2 x i32> %v, <2 x i32> %v)"), "do not fit the types"},
	{inBlock("%a = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 3, <2 x i1> zeroinitializer, <2 x i32> %v)"),
		"do not fit the types"},
	{inBlock("call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, i32 6, <2 x i1> zeroinitializer)"),
		"do not fit the types"},
	{inBlock("%a = call i32 @llvm.smul.fix.i32(i32 %n, i32 %n, i32 32)"), "do not fit the types"},
	{inBlock("%a = call float @llvm.experimental.constrained.pow.f32(float %x)"), "cannot have type"},
	{"declare void @llvm.trap()\n@g = global ptr @llvm.trap", "it has no address"},
	{"declare void @llvm.trap()\n" + inBlock("store i64 ptrtoint (ptr @llvm.trap to i64), ptr %p"),
		"it has no address"},
	{"declare i8 @f(ptr sret(i8))", "only if it returns void"},
	{"declare void @f(i8, i8, ptr sret(i8))", "one of its first two parameters"},
	{"declare i8 @f(i8 returned, i8 returned)", "returned on two parameters"},
	{"declare void @f(i8 range(i8 1, 1))", "a value that it cannot have"},
	{"declare void @f(ptr initializes((4, 8), (0, 2)))", "a value that it cannot have"},
	{inBlock("%a = fadd i32 %n, %n"), "fadd needs floating-point numbers"},
	{inBlock("%a = xor float %x, %x"), "xor needs integers"},
	{inBlock("%a = zext i32 %n to i32"), "zext cannot turn i32 into i32"},
	{inBlock("%a = bitcast ptr %p to i64"), "bitcast cannot turn ptr into i64"},
	{inBlock("%a = bitcast <2 x i32> %v to float"), "bitcast cannot turn"},
	{inBlock("%a = addrspacecast ptr %p to ptr"), "addrspacecast cannot turn"},
	{inBlock("%a = sitofp <2 x i32> %v to float"), "sitofp cannot turn"},
	{inBlock("%a = icmp eq float %x, %x"), "needs integers or pointers"},
	{inBlock("%a = select i32 %n, i32 1, i32 2"), "needs a condition of i1"},
	{inBlock("%a = select fast i1 %c, i32 1, i32 2"), "a flag that does not apply"},
	{inBlock("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 4>"), "selects lane 4 of 4"},
	{inBlock("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v"), "a constant vector of i32"},
	{inBlock("%a = insertvalue {i32} poison, float %x, 0"), "needs an operand of type i32"},
	{inBlock("%a = getelementptr {i32}, ptr %p, i32 0, i64 0"), "cannot index { i32 } with 0 of type i64"},
	{inBlock("%a = getelementptr i32, ptr %p, float %x"), "needs integer indices"},
	{"%o = type opaque\n" + inBlock("%a = alloca [2 x %o]"), "has none"},
	{inBlock("%a = load atomic i32, ptr %p release, align 4"), "cannot have the ordering release"},
	{inBlock("store atomic i24 0, ptr %p monotonic, align 4"), "not a power of two bytes"},
	{inBlock("%a = atomicrmw add ptr %p, float %x monotonic"), "atomicrmw add cannot access float"},
	{inBlock("%a = cmpxchg ptr %p, i32 0, i32 1 acquire acq_rel"), "cannot have the ordering acq_rel"},
	{inBlock("fence monotonic"), "cannot have the ordering monotonic"},
	{inBlock("%a = load i32, ptr %p, !range !{i8 0, i8 1}"), "the bounds in !range"},
	{inBlock("musttail call void @f(i1 %c, i32 %n, float %x, ptr %p, <2 x i32> %v);fence acquire"), "followed by ret"},
	{"declare i32 @llvm.ctlz.i32(i32, i1)\n" + inBlock("call i32 @llvm.ctlz.i32(i32 %n, i1 %c)"),
		"argument 2 of @llvm.ctlz.i32 must be a number"},
	{"declare i32 @llvm.fabs.i32(i32)\n" + inBlock("call i32 @llvm.fabs.i32(i32 %n)"), "cannot have type i32 (i32)"},
	{"declare i8 @llvm.bswap.i8(i8)\n" + inBlock("call i8 @llvm.bswap.i8(i8 1)"), "cannot have type i8 (i8)"},
	{"declare {i32, i8} @llvm.sadd.with.overflow.i32(i32, i32)\n" + inBlock("call {i32, i8} @llvm.sadd.with.overflow.i32(i32 1, i32 1)"), "cannot have type"},
	{"declare void @llvm.trap()\n" + inBlock("store ptr @llvm.trap, ptr %p"), "it has no address"},
	{"define void @llvm.mine() { ret void }", "cannot be defined"},
	{"declare void @g(metadata)", "not an intrinsic"},
	{"declare spir_kernel i32 @k()", "must return void"},
	{"declare void @g(float zeroext)", "zeroext on type float"},
	{"declare void @g(i32 noalias)", "noalias on type i32"},
	{"declare void @g(i8 zeroext signext)", "both signext and zeroext"},
	{"declare void @g() nonnull", "in a place where it does not apply"},
	{"define void @g() optnone { ret void }", "needs noinline"},
	{inBlock("call void %p() optnone"), "needs noinline"},
	{"declare void @g(i32 align 4)", "align on type i32"},
	{"declare void @g(<2 x i8> zeroext)", "zeroext on type <2 x i8>"},
	{"declare void @g(ptr byval(i8) nest)", "both byval and nest"},
	{"declare i64 @g(i32 returned)", "returned on type i32, but returns i64"},
	{"declare void @g(i32 immarg)", "only for intrinsics"},
	{"declare spir_kernel void @k(ptr sret(i8))", "cannot have sret"},
	{"@llvm.used = global [1 x ptr] [ptr @llvm.used]", "LLVM reserves @llvm.used"},
	{"@llvm.global_ctors = appending global [1 x i8] [i8 1]", "LLVM reserves @llvm.global_ctors"},
	{inBlock("%a = select nnan i1 %c, {float, i32} poison, {float, i32} poison"), "a flag that does not apply"},
	{inBlock(`store target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) zeroinitializer, ptr %p`),
		"an image has no null value"},
	{`@g = external global <2 x target("spirv.Event")>`, "a vector cannot hold"},
	{inBlock(`call void asm "", "r,r"(i32 1)`), "0 results and 2 arguments"},
	{inBlock(`%a = call i32 asm "", "r,=r"(i32 1)`), "out of order"},
	{inBlock(`call void asm "", "*m"(ptr %p)`), "needs an elementtype"},
	{inBlock("%a = load i32, ptr %p, !range !{i32 0, i32 4, i32 4, i32 8}"), "a gap after each"},
	{inBlock("%a = add i32 %n, 1, !range !{i32 0, i32 4}"), "for loads and calls"},
	{inBlock("%a = fdiv float %x, %x, !fpmath !{float 0.0}"), "one positive float"},
	{inBlock(`%a = load i32, ptr %p, !noalias !{!{!"s", !{}}}`), "a list of scopes"},
	{"!llvm.module.flags = !{!0, !0}\n!0 = !{i32 1, !\"a\", i32 1}", `the flag "a" twice`},
	{"!a = !{!0}\n!0 = !DILocation(line: 1, scope: null)", "needs a scope"},
	{"!a = !{!0}\n!0 = !DISubprogram(spFlags: DISPFlagDefinition)", "must be distinct"},
	{"@a = common global i32 1", "must start as zero"},
	{"@a = appending global i32 1", "must be an array"},
	{"declare internal void @g()", "only declared"},
	{"@a = alias i32, ptr @b\n@b = alias i32, ptr getelementptr (i8, ptr @a, i32 1)", "part of a cycle"},
	{"@v = external global i32\n@a = alias i32, ptr @v", "which is not defined"},
	{"%a = type { [1 x %b] }\n%b = type { %a }\n@v = external global %a", "holds itself"},
	{personality + "%r = invoke i32 @g() to label %a unwind label %b\na:\nret i32 0\nb:\nlandingpad i32 cleanup\nret i32 %r\n}", "does not dominate"},
	{personality + "%r = invoke i32 @g() to label %a unwind label %a\na:\nret i32 0\n}",
		"does not start with an exception pad"},
}

var validModules = []string{
	inBlock("ret void;dead:;%a = add i32 %b, 1;%b = add i32 %b, %a"),
	inBlock("br label %late;early:;%b = add i32 %a, 1;ret void;late:;%a = add i32 %n, 1;br label %early;none:"),
	inBlock("br label %loop;loop:;%i = phi i32 [0, %entry], [%j, %loop], [%j, %loop];%j = add i32 %i, 1;" +
		"switch i32 %j, label %loop [i32 1, label %loop i32 2, label %out];out:"),
	inBlock("%a = getelementptr {i8, [2 x i8]}, ptr %p, <2 x i32> %v, i32 1, i64 7;%b = bitcast ptr %p to <1 x ptr>"),
	inBlock("%a = select nnan i1 %c, [2 x float] poison, [2 x float] poison;%b = atomicrmw fadd ptr %p, <2 x half> zeroinitializer monotonic"),
	inBlock(`%a = call {i32, i8} asm "", "=r,=*m,=&r,{ax},0,~{memory}"(ptr elementtype(i8) %p, i32 1, i32 2)`),
	inBlock(`%a = load i8, ptr %p, !range !{i8 -2, i8 0, i8 3, i8 -100}, !noalias !{!{!"s", !{!"d"}}}`),
	"declare i32 @g(i32)\n" + inBlock("call float @g(ptr %p)"),
	"%list = type { ptr, [0 x i32] }\n@a = alias i8, ptr getelementptr (i8, ptr @v, i32 1)\n@v = global %list { ptr @a, [0 x i32] undef }",
	personality + "%r = invoke i32 @g() to label %a unwind label %b\na:\n%s = phi i32 [%r, %entry], [0, %b]\nret i32 %s\nb:\nlandingpad i32 cleanup\nbr label %a\n}",
}

func verifyText(t *testing.T, source string) error {
	t.Helper()
	m, err := text.Parse(t.Context(), []byte(source))
	if err != nil {
		t.Fatalf("the parser refused it first: %v\n%s", err, source)
	}
	return ir.Verify(m)
}

func TestVerifyRejects(t *testing.T) {
	for _, c := range invalidModules {
		t.Run(c.cause, func(t *testing.T) {
			err := verifyText(t, c.source)
			if err == nil || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("got %v for\n%s", err, c.source)
			}
			_, err = judge.Try(t, []byte(c.source), "llvm-as-22")
			if err == nil {
				t.Errorf("LLVM accepts\n%s", c.source)
			}
		})
	}
}

func TestVerifyAccepts(t *testing.T) {
	for i, source := range validModules {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			err := verifyText(t, source)
			if err != nil {
				t.Errorf("%v in\n%s", err, source)
			}
			judge.Run(t, []byte(source), "llvm-as-22")
		})
	}
}

func TestVerifyLocatesTheUse(t *testing.T) {
	source := inBlock("  %a = add i32 %n, 1;  %b = add i32 %b, %a")
	located, ok := errors.AsType[*diag.Diagnostic](diag.Source{Data: []byte(source),
		Text: true}.Locate(verifyText(t, source)))
	if !ok || located.Line != 4 || located.Function != "f" || located.Kind != diag.Invalid || located.Hint == "" {
		t.Errorf("got %+v", located)
	}
}

// Damaged bitcode and faulty passes can make modules that the text parser would not.
func TestVerifyRejectsBrokenStructure(t *testing.T) {
	for cause, damage := range map[string]func(m *ir.Module, b *ir.Block){
		"an operand of add is missing":    func(_ *ir.Module, b *ir.Block) { b.Insts[0].Args[1] = nil },
		"add cannot have 1 operands":      func(_ *ir.Module, b *ir.Block) { b.Insts[0].Args = b.Insts[0].Args[:1] },
		"does not end in a terminator":    func(_ *ir.Module, b *ir.Block) { b.Insts = b.Insts[:1] },
		"has no instructions":             func(_ *ir.Module, b *ir.Block) { b.Insts = nil },
		"is defined twice":                func(_ *ir.Module, b *ir.Block) { b.Insts[1] = b.Insts[0] },
		"is not defined in this function": func(_ *ir.Module, b *ir.Block) { b.Insts = b.Insts[1:] },
		"cannot be an operand of add":     func(_ *ir.Module, b *ir.Block) { b.Insts[0].Args[0] = &b.Value },
		"needs an operand of type i32":    func(m *ir.Module, b *ir.Block) { b.Insts[0].Args[0] = m.Zero(m.I64) },
		"@g is used, but is not in the":   func(m *ir.Module, _ *ir.Block) { m.Vars = nil },
		"a vector cannot hold void":       func(m *ir.Module, _ *ir.Block) { m.Vector(m.Void, 2) },
		"the function returns void": func(m *ir.Module, b *ir.Block) {
			b.Terminator().Args = []*ir.Value{m.Int32(0)}
		},
		"visibility must be the default": func(m *ir.Module, _ *ir.Block) {
			m.Vars[0].Linkage, m.Vars[0].Visibility = ir.Internal, ir.Hidden
		},
		"data layout entry": func(m *ir.Module, _ *ir.Block) { m.DataLayout = "e-i32:33" },
		"does not fit its type": func(m *ir.Module, _ *ir.Block) {
			m.Vars[0].Init = m.Aggregate(m.Vars[0].Elem, []*ir.Value{m.Int32(1), m.Int32(2)})
		},
		"past the limit": func(m *ir.Module, _ *ir.Block) {
			for t, i := m.I8, 0; i <= limit.Nesting; i++ {
				t = m.Array(t, 1)
			}
		},
	} {
		m, err := text.Parse(t.Context(),
			[]byte("@g = global {i32} {i32 1}\n"+inBlock("%a = add i32 %n, 1;store i32 %a, ptr @g")))
		if err != nil {
			t.Fatal(err)
		}
		damage(m, m.Funcs[0].Blocks[0])
		err = ir.Verify(m)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
