package forward_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
)

// operations returns a module whose @main shows the result of each ordinary instruction on edge values.
func operations() string {
	var functions, calls strings.Builder
	count := 0
	add := func(operand, result, body string, values []string) {
		count++
		show := "%bits = bitcast " + result + " %r to i64"
		switch result {
		case "float":
			show = "%wide = fpext float %r to double\n%bits = bitcast double %wide to i64"
		case "i1", "i8", "i32":
			show = "%bits = zext " + result + " %r to i64"
		}
		fmt.Fprintf(&functions, "define spir_func void @f%d(%s %%x, %[2]s %%y) {\n%%r = %s\n%s\ncall spir_func void @show(i32 %[1]d, i64 %%bits)\nret void\n}\n",
			count, operand, body, show)
		for _, x := range values {
			for _, y := range values {
				fmt.Fprintf(&calls, "call spir_func void @f%d(%s %s, %[2]s %[4]s)\n", count, operand, x, y)
			}
		}
	}
	each := func(ops, format, operand, result, values string) {
		for op := range strings.FieldsSeq(ops) {
			add(operand, result, fmt.Sprintf(format, op, operand), strings.Fields(values))
		}
	}
	const binary = "%s %s %%x, %%y"
	for _, typ := range []string{"i8", "i64"} {
		each("add sub mul and or xor udiv sdiv urem srem", binary, typ, typ, "-7 3 127")
		each("shl lshr ashr", "%s %s -100, %%y", typ, typ, "0 7")
		each("eq ne ugt uge ult ule sgt sge slt sle", "icmp "+binary, typ, "i1", "-1 2")
		each("sitofp uitofp", "%s %s %%x to double", typ, "double", "-3 5")
	}
	each("and or xor", binary, "i1", "i1", "false true")
	each("eq ne", "icmp "+binary, "i1", "i1", "false true")
	each("zext sext", "%s %s %%x to i32", "i8", "i32", "-3 5")
	each("zext sext", "%s %s %%x to i32", "i1", "i32", "false true")
	each("trunc", "%s %s %%x to i8", "i64", "i8", "-3 261")
	each("fadd fsub fmul fdiv frem", binary, "float", "float", "-7.5 2.0")
	each("fneg", "%s %s %%x", "double", "double", "0.0 -2.0")
	each("fptrunc", "%s %s %%x to float", "double", "float", "0.1 -1.0e300")
	each("fptosi", "%s %s %%x to i32", "double", "i32", "-2.5 2.5")
	each("fptoui", "%s %s %%x to i32", "double", "i32", "4.0e9 2.5")
	each("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une", "fcmp "+binary, "double", "i1",
		"-1.0 2.0 0x7FF8000000000000")
	return "target triple = \"spir64\"\ndeclare spir_func void @show(i32, i64)\n" + functions.String() +
		"define spir_func i32 @main() {\n" + calls.String() + "ret i32 0\n}\n"
}

var deviceOnly = regexp.MustCompile(`(?m)spir_func |^target .*|^declare .*@show.*`)

// run executes a module on the host, and returns what it shows.
func run(t *testing.T, module string) string {
	t.Helper()
	const show = `
@format = constant [9 x i8] c"%d %llx\0A\00"
declare i32 @printf(ptr, ...)
define void @show(i32 %operation, i64 %bits) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %operation, i64 %bits)
  ret void
}`
	return string(judge.Run(t, []byte(deviceOnly.ReplaceAllString(module, "")+show), "lli-19", "-O0"))
}

// A mistake made both ways cancels out, so llvm-spirv stands in for each direction in turn.
func TestEachDirectionComputesTheSame(t *testing.T) {
	source := operations()
	want := run(t, source)
	if strings.Count(want, "\n") != strings.Count(source, "call spir_func void @f") {
		t.Fatalf("the original shows\n%s", want)
	}
	ours := translate(t, source, forward.Options{}).Module.Binary()
	read := judge.Run(t, peerReads(t, ours), "llvm-dis-19")
	got := run(t, string(read))
	if got != want {
		t.Errorf("forward: got\n%s\nwant\n%s", got, want)
	}
	got = run(t, translateBack(t, peerWrites(t, source), reverse.Options{}))
	if got != want {
		t.Errorf("reverse: got\n%s\nwant\n%s", got, want)
	}
}
