// The race detector needs more memory than these tests allow.

//go:build linux && !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

const (
	kernelTriple = "target triple = \"spir64\"\n"
	spirvHeader  = "119734787 65536 0 100000 0\n2 Capability Addresses\n2 Capability Kernel\n2 Capability Linkage\n3 MemoryModel 2 2\n4 TypeInt 1 32 0\n"
)

// repeated joins n lines, in which %[1]d counts up from first and %[2]d is one more.
func repeated(first, n int, format string) string {
	var out strings.Builder
	for i := first; i < first+n; i++ {
		fmt.Fprintf(&out, format+"\n", i, i+1)
	}
	return out.String()
}

func kernelWith(body string) string {
	return kernelTriple + "define spir_kernel void @k(ptr addrspace(1) %p, i1 %c) {\n" + body + "\nret void\n}\n"
}

func shaderWith(globals, body string) string {
	return "target triple = \"spirv-unknown-vulkan1.3-compute\"\n" + globals +
		"\ndefine void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\n" + body + "\n}\n"
}

type limitCase struct {
	name, flag, input string
	most              int // the number that the refusal and docs/reference/limits.md give
}

func limitCases() []limitCase {
	const deep = limit.Nesting + 10
	return []limitCase{
		{"brackets", "opt", "@g = external global " + strings.Repeat("[1 x ", 100*deep) + "i8" + strings.Repeat("]",
			100*deep), limit.Nesting},
		{"inline metadata", "opt", "!0 = " + strings.Repeat("!{", 100*deep) + strings.Repeat("}", 100*deep),
			limit.Nesting},
		{"named types", "opt", "%t0 = type { i8 }\n" + repeated(0, deep,
			"%%t%[2]d = type { %%t%[1]d }") + fmt.Sprintf("@g = external global %%t%d", deep), limit.Nesting},
		{"SPIR-V types", "-r", spirvHeader + repeated(1, deep,
			"3 TypeStruct %[2]d %[1]d") + fmt.Sprintf("4 TypePointer 90000 5 %d\n4 Variable 90000 90001 5", deep),
			limit.Nesting},
		{"id bound", "-r", strings.Replace(spirvHeader, "100000", "4000000000", 1), limit.IDBound},
		{"SPIR-V integer", "-r", spirvHeader + "4 TypeInt 2 100000 0\n4 TypePointer 3 5 2\n4 Variable 3 4 5",
			limit.IntBits},
		{"LLVM integer", "", kernelWith("%a = load i8000000, ptr addrspace(1) %p\n%b = mul i8000000 %a, %a\nstore i8000000 %b, ptr addrspace(1) %p"), limit.IntBits},
		{"digits", "opt", "@g = global i8000000 " + strings.Repeat("9", 2_000_000), limit.IntBits},
		{"splat", "opt", "@g = global <2000000000 x i8> splat (i8 1)", limit.Expansion},
		{"SPIR-V vector", "-r", spirvHeader + "4 TypeVector 2 1 4000000000\n4 TypePointer 3 5 2\n4 Variable 3 4 5",
			limit.Expansion},
		{"members", "", kernelWith("%a = load <4000000 x i32>, ptr addrspace(1) %p\n%b = add <4000000 x i32> %a, %a\nstore <4000000 x i32> %b, ptr addrspace(1) %p"), 1 << 16},
		{"added instructions", "", kernelWith("%v0 = load <6000 x i7>, ptr addrspace(1) %p\n" +
			repeated(0, 20000, "%%v%[2]d = sdiv <6000 x i7> %%v%[1]d, %%v0") + "store <6000 x i7> %v20000, ptr addrspace(1) %p"), limit.Expansion},
		{"words", "--no-legalize", kernelTriple + "@g = addrspace(1) global [70000 x i32] [" + strings.Repeat("i32 1, ",
			69999) + "i32 2]", 65535},
		{"type aliases", "opt", "%t0 = type [1 x i8]\n" + repeated(0, 40,
			"%%t%[2]d = type [1 x { %%t%[1]d, %%t%[1]d }]") + "@g = external global %t40", limit.Expansion},
		{"text of a type", "opt -S",
			"@g = external global { " + strings.Repeat("double, ", 550_000) + "i8 }", limit.Expansion},
		{"text of a module", "opt -S --llvm-version=14",
			kernelWith("%a = alloca { " + strings.Repeat("double, ", 100_000) + "i8 }\n" +
				repeated(0, 400, "%%v%[1]d.%[2]d = ptrtoint ptr %%a to i64")), 64 * limit.Expansion},
		{"shader's struct", "", shaderWith("@g = internal addrspace(3) global { "+strings.Repeat("i32, ",
			20000)+"i32 } undef",
			"store volatile i32 1, ptr addrspace(3) @g\nret void"), 16383},
		{"shader's nesting", "", shaderWith("@g = internal addrspace(3) global i1 undef",
			"br label %in0\n"+repeated(0, 1100,
				"in%[1]d:\n%%c%[1]d = load volatile i1, ptr addrspace(3) @g\nbr i1 %%c%[1]d, label %%in%[2]d, label %%out%[1]d\n"+
					"out%[2]d:\nstore volatile i1 true, ptr addrspace(3) @g\nbr label %%out%[1]d")+"in1100:\nbr label %out1100\nout0:\nret void"), 1023},
		{"attachments", "opt", kernelWith("fence acquire"+repeated(0, 200, ", !k%[1]d.%[2]d !0")) + "!0 = !{}",
			ir.MaxAttachments},
		{"attributes", "opt", "declare void @f() " + repeated(0, 2000, `"%[1]d"="%[2]d"`), ir.MaxAttrs},
		{"data layout", "opt", `target datalayout = "e` + strings.ReplaceAll(repeated(1, 2000,
			"-p%[1]d:64:64-i%[2]d0:64"), "\n", "") + `"`, ir.MaxLayoutEntries},
		{"sync scopes", "opt", kernelWith(repeated(0, 300, `fence syncscope("s%[1]d.%[2]d") acquire`)), 256},
	}
}

// refuseWithinCaps wants a refusal that names the limit, within 2 GiB and 20 seconds of processor time.
func refuseWithinCaps(t *testing.T, c limitCase, path string) {
	t.Helper()
	command := exec.Command("sh", "-c", `ulimit -d 2097152 && ulimit -t 20 && exec llspv $0 "$1" -o /dev/null`,
		c.flag, path)
	output, _ := command.CombinedOutput()
	said := string(output[:min(len(output), 2000)])
	if command.ProcessState.ExitCode() != 1 || !strings.Contains(said, " error: ") ||
		strings.Contains(said, "internal error") {
		t.Fatalf("got %v, want a refusal:\n%s", command.ProcessState, said)
	}
	var named int
	_, number, ok := strings.Cut(said, "limit of ")
	if ok {
		_, _ = fmt.Sscan(number, &named) // else it stays 0
	}
	grown := c.most >= limit.Expansion && named > c.most && named < c.most+c.most/8 // by the size of the input
	if !grown && !strings.Contains(said, fmt.Sprint(c.most)) {
		t.Errorf("the refusal does not name the limit %d:\n%s", c.most, said)
	}
	manual := strings.ReplaceAll(readFile(t, repository(t, "docs/reference/limits.md")), ",", "")
	if !strings.Contains(manual, fmt.Sprintf("| %d", c.most)) {
		t.Errorf("docs/reference/limits.md lacks the limit %d", c.most)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range limitCases() {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "input")
			writeFile(t, path, c.input)
			refuseWithinCaps(t, c, path)
		})
	}
	t.Run("size", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "sparse")
		writeFile(t, path, kernelTriple)
		check(t, os.Truncate(path, limit.InputBytes+1))
		refuseWithinCaps(t, limitCase{most: limit.InputBytes}, path)
	})
}
