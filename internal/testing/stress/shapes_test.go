package stress

import (
	"bytes"
	"fmt"
)

// shape is a module that is large in one way.
type shape struct {
	name  string
	size  int
	write func(out *module, n int)
}

var shapes = []shape{
	{"functions", 100_000, manyFunctions},
	{"kernels", 10_000, manyKernels},
	{"globals", 100_000, manyGlobals},
	{"instructions", 300_000, longBlock},
	{"blocks", 100_000, manyBlocks},
	{"loops", 30_000, manyLoops},
	{"exits", 30_000, manyExits},
	{"nesting", 10_000, nestedLoops},
	{"legalization", 20_000, muchToLegalize},
	{"builtins", 30_000, manyBuiltinCalls},
	{"variables", 30_000, manyVariables},
	{"switch", 10_000, wideSwitch},
	{"constants", 1_000_000, largeTable},
	{"types", 9_000, typeChain},
	{"pointers", 100_000, pointerChain},
	{"metadata", 100_000, metadataChain},
	{"debug", 30_000, deepInlining},
}

type module struct{ bytes.Buffer }

func (m *module) line(format string, args ...any) { fmt.Fprintf(m, format+"\n", args...) }

// text returns the module at a fraction of its full size.
func (s shape) text(divisor int) []byte {
	var m module
	m.line(`target triple = "spir64"`)
	s.write(&m, s.size/divisor)
	return m.Bytes()
}

// Each function calls the one before.
func manyFunctions(m *module, n int) {
	m.line("declare spir_func i32 @f0(i32)")
	for i := 1; i <= n; i++ {
		m.line("define spir_func i32 @f%d(i32 %%x) {\n %%y = add i32 %%x, %[1]d\n %%z = call spir_func i32 @f%d(i32 %%y)\n ret i32 %%z\n}", i, i-1)
	}
}

// The kernels share a chain of helpers, so following each one's calls anew would be quadratic.
func manyKernels(m *module, n int) {
	manyFunctions(m, n)
	for i := range n {
		m.line("define spir_kernel void @k%d(ptr addrspace(1) %%p) {\n %%v = call spir_func i32 @f%d(i32 %[1]d)", i, n)
		m.line(" store i32 %%v, ptr addrspace(1) %%p, align 4\n ret void\n}")
	}
}

func manyGlobals(m *module, n int) {
	for i := range n {
		m.line("@g%d = addrspace(1) global i32 %[1]d, align 4", i)
	}
	m.line("define spir_kernel void @k(i32 %%x) {")
	for i := range n {
		m.line(" store i32 %%x, ptr addrspace(1) @g%d, align 4", i)
	}
	m.line(" ret void\n}")
}

func longBlock(m *module, n int) {
	m.line("define spir_func i32 @f(i32 %%v0, i32 %%x) {")
	for i := range n {
		m.line(" %%v%d = %s i32 %%v%d, %%x", i+1, [...]string{"add", "mul", "xor"}[i%3], i)
	}
	m.line(" ret i32 %%v%d\n}", n)
}

func manyBlocks(m *module, n int) {
	m.line("define spir_func i32 @f(i32 %%v0) {\n br label %%b0\nb0:")
	for i := range n / 2 {
		m.line(" %%c%d = icmp slt i32 %%v%[1]d, %[1]d\n br i1 %%c%[1]d, label %%t%[1]d, label %%b%d", i, i+1)
		m.line("t%d:\n %%w%[1]d = mul i32 %%v%[1]d, 3\n br label %%b%d", i, i+1)
		m.line("b%d:\n %%v%[1]d = phi i32 [%%v%d, %%b%[2]d], [%%w%[2]d, %%t%[2]d]", i+1, i)
	}
	m.line(" ret i32 %%v%d\n}", n/2)
}

// Each loop can be entered at either of its two blocks.
func manyLoops(m *module, n int) {
	m.line("define spir_func void @f(ptr addrspace(1) %%p) {\n br label %%s0")
	for i := range n {
		for _, block := range [...][3]string{{"s", "a", "b"}, {"a", "b", "e"}, {"b", "a", "e"}} {
			m.line("%s%d:\n %%x%[1]s%[2]d = load volatile i32, ptr addrspace(1) %%p, align 4\n %%c%[1]s%[2]d = icmp eq i32 %%x%[1]s%[2]d, 0", block[0], i)
			m.line(" br i1 %%c%s%d, label %%%s%[2]d, label %%%[4]s%[2]d", block[0], i, block[1], block[2])
		}
		m.line("e%d:\n br label %%s%d", i, i+1)
	}
	m.line("s%d:\n ret void\n}", n)
}

// Each block dominates the next, and all may leave for one phi.
func manyExits(m *module, n int) {
	m.line("define spir_func i32 @f(i32 %%x) {")
	for i := range n {
		m.line("b%d:\n %%c%[1]d = icmp eq i32 %%x, %[1]d\n br i1 %%c%[1]d, label %%end, label %%b%d", i, i+1)
	}
	m.line("b%d:\n br label %%end", n)
	endInPhi(m, n)
}

func wideSwitch(m *module, n int) {
	m.line("define spir_func i32 @f(i32 %%x) {\n switch i32 %%x, label %%b%d [", n)
	for i := range n {
		m.line("  i32 %d, label %%b%[1]d", i)
	}
	m.line(" ]")
	for i := range n + 1 {
		m.line("b%d:\n br label %%end", i)
	}
	endInPhi(m, n)
}

func endInPhi(m *module, n int) {
	m.line("end:\n %%r = phi i32")
	for i := range n {
		m.line("  [%d, %%b%d],", 7*i, i)
	}
	m.line("  [%%x, %%b%d]\n ret i32 %%r\n}", n)
}

// The table has rows, since one instruction of core SPIR-V holds at most 65,535 words.
func largeTable(m *module, n int) {
	const row = 100
	m.line("@table = addrspace(2) constant [%d x [%d x i32]] [", n/row, row)
	for i := range n {
		if i%row == 0 {
			fmt.Fprintf(m, "[%d x i32] [", row)
		}
		fmt.Fprintf(m, "i32 %d", i)
		switch {
		case i == n-1:
			m.line("]]")
		case i%row == row-1:
			m.line("],")
		default:
			m.WriteString(", ")
		}
	}
}

func typeChain(m *module, n int) {
	m.line("%%t0 = type { i32 }")
	for i := range n {
		m.line("%%t%d = type { i32, %%t%d }", i+1, i)
	}
	m.line("define spir_func ptr addrspace(1) @f(ptr addrspace(1) %%p%d) {", n)
	for i := n; i > 0; i-- {
		m.line(" %%p%d = getelementptr inbounds %%t%d, ptr addrspace(1) %%p%[2]d, i64 0, i32 1", i-1, i)
	}
	m.line(" ret ptr addrspace(1) %%p0\n}")
}

// Only the last use says what all the pointers point to.
func pointerChain(m *module, n int) {
	m.line("define spir_func float @f(ptr addrspace(1) %%p0, ptr addrspace(1) %%q, i1 %%c) {")
	for i := range n {
		m.line(" %%p%d = select i1 %%c, ptr addrspace(1) %%p%d, ptr addrspace(1) %%q", i+1, i)
	}
	m.line(" %%v = load float, ptr addrspace(1) %%p%d, align 4\n ret float %%v\n}", n)
}

func metadataChain(m *module, n int) {
	m.line("define spir_func void @f() !chain !0 {\n ret void\n}\n!named = !{!0}")
	for i := range n {
		m.line("!%d = !{i32 %[1]d, !%d}", i, i+1)
	}
	m.line("!%d = !{}", n)
}

func nestedLoops(m *module, n int) {
	m.line("define spir_func void @f(i32 %%x) {\nhead-1:\n br label %%head0")
	for i := range n {
		m.line("head%d:\n %%i%[1]d = phi i32 [0, %%head%d], [%%next%[1]d, %%latch%[1]d]", i, i-1)
		m.line(" br label %%head%d", i+1)
	}
	m.line("head%d:\n br label %%latch%d", n, n-1)
	for i := n - 1; i >= 0; i-- {
		m.line("latch%d:\n %%next%[1]d = add i32 %%i%[1]d, 1\n %%c%[1]d = icmp slt i32 %%next%[1]d, %%x", i)
		m.line(" br i1 %%c%d, label %%head%[1]d, label %%latch%d", i, i-1)
	}
	m.line("latch-1:\n ret void\n}")
}

func muchToLegalize(m *module, n int) {
	m.line("define spir_func void @f(ptr addrspace(1) %%p, i64 %%n) {")
	for i := range n {
		m.line(" %%a%d = load i24, ptr addrspace(1) %%p, align 4\n %%b%[1]d = call i24 @llvm.sadd.sat.i24(i24 %%a%[1]d, i24 %[1]d)", i)
		m.line(" %%c%d = sext i24 %%b%[1]d to i96\n %%d%[1]d = bitcast i96 %%c%[1]d to <6 x i16>\n store <6 x i16> %%d%[1]d, ptr addrspace(1) %%p, align 4", i)
		m.line(" call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %%p, ptr addrspace(1) %%p, i64 %%n, i1 false)")
	}
	m.line(" ret void\n}\ndeclare i24 @llvm.sadd.sat.i24(i24, i24)")
	m.line("declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)")
}

func manyBuiltinCalls(m *module, n int) {
	m.line("define spir_kernel void @k(ptr addrspace(1) %%p) {")
	for i := range n {
		m.line(" %%i%d = call spir_func i64 @_Z13get_global_idj(i32 0)\n %%j%[1]d = trunc i64 %%i%[1]d to i32", i)
		m.line(" %%k%d = call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %%p, i32 %%j%[1]d)\n call spir_func void @_Z7barrierj(i32 1)", i)
	}
	m.line(" ret void\n}\ndeclare spir_func i64 @_Z13get_global_idj(i32)\ndeclare spir_func void @_Z7barrierj(i32)")
	m.line("declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)")
}

// Each block has a variable, of a type of its own.
func manyVariables(m *module, n int) {
	for i := range n {
		m.line("%%s%d = type { i32, [%d x i8] }", i, i+1)
	}
	m.line("define spir_func void @f(i32 %%x) {")
	for i := range n {
		m.line(" %%v%d = alloca %%s%[1]d, align 4\n store volatile i32 %%x, ptr %%v%[1]d, align 4\n br label %%b%[1]d\nb%[1]d:", i)
	}
	m.line(" ret void\n}")
}

// Each instruction has a variable, and is inlined into the one before.
func deepInlining(m *module, n int) {
	m.line("define spir_func i32 @f(i32 %%v0) !dbg !10 {")
	for i := range n {
		m.line(" %%v%d = mul i32 %%v%d, 3, !dbg !%d\n #dbg_value(i32 %%v%[1]d, !%[4]d, !DIExpression(), !%[3]d)", i+1,
			i, 3*i+11, 3*i+12)
	}
	m.line(" ret i32 %%v%d\n}\n!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}", n)
	m.line("!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)")
	m.line(`!1 = !DIFile(filename: "f.cl", directory: "/")` + "\n" + `!2 = !{i32 2, !"Debug Info Version", i32 3}`)
	m.line(`!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)` + "\n!4 = !DISubroutineType(types: !{!3, !3})")
	inlinedAt := "null"
	for i := range n {
		m.line(`!%d = distinct !DISubprogram(name: "f%d", file: !1, line: %[2]d, type: !4, spFlags: DISPFlagDefinition, unit: !0)`, 3*i+10, i+1)
		m.line("!%d = !DILocation(line: %d, scope: !%d, inlinedAt: %s)", 3*i+11, i+1, 3*i+10, inlinedAt)
		m.line(`!%d = !DILocalVariable(name: "v", scope: !%d, file: !1, line: %d, type: !3)`, 3*i+12, 3*i+10, i+1)
		inlinedAt = fmt.Sprint("!", 3*i+11)
	}
}
