package spvbin_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

// everyForm has each operand that the text forms spell in a way of its own.
const everyForm = `119734787 65792 393230 40 0
2 Capability Addresses
2 Capability Linkage
2 Capability Kernel
2 Capability Int64
2 Capability Int8
2 Capability Float16
2 Capability Float64
2 Capability ArbitraryPrecisionIntegersINTEL
11 Extension "SPV_INTEL_arbitrary_precision_integers"
5 ExtInstImport 1 "OpenCL.std"
3 MemoryModel 2 2
3 Source 0 0
5 Name 20 "a \"b\" \ ;
c"
3 Name 21 "x"
3 Name 23 "x"
5 Decorate 20 LinkageAttributes "f" Export
4 Decorate 21 FuncParamAttr 1
4 TypeInt 2 64 0
4 TypeInt 3 8 0
5 Constant 2 10 4294967291 4294967295
3 TypeFloat 4 32
3 TypeFloat 5 16
3 TypeFloat 6 64
4 TypeVector 7 4 2
4 TypePointer 8 5 7
4 TypeFunction 9 4 2
4 Constant 4 11 1036831949
4 Constant 4 12 4290772993
4 Constant 4 13 3
4 Constant 5 14 49472
5 Constant 6 15 0 2146435072
5 Constant 6 16 2576980378 1069128089
5 ConstantComposite 7 17 11 12
5 Function 4 20 5 9
3 FunctionParameter 2 21
2 Label 22
6 ExtInst 4 23 1 sqrt 11
6 Switch 21 24 4294967295 4294967295 24
2 Label 24
2 ReturnValue 23
1 FunctionEnd
`

func mustDecode(t testing.TB, data []byte) *spvbin.Module {
	t.Helper()
	m, err := spvbin.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// significant drops the blank lines and the blanks at the ends of lines.
func significant(text []byte) string {
	var kept strings.Builder
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			kept.WriteString(string(line) + "\n")
		}
	}
	return kept.String()
}

func TestTextIsWrittenAsItWasRead(t *testing.T) {
	got := significant(mustDecode(t, []byte(everyForm)).Text())
	if got != everyForm {
		t.Errorf("got\n%s", got)
	}
}

// llvmSPIRV converts a module with llvm-spirv, which needs a file to seek in.
func llvmSPIRV(t *testing.T, flag string, input []byte) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	err := os.WriteFile(path, input, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return judge.Run(t, nil, "llvm-spirv-19", flag, path, "-o", "-")
}

func TestTextIsThatOfLLVMSPIRV(t *testing.T) {
	for _, binary := range [][]byte{
		llvmSPIRV(t, "-to-binary", []byte(strings.Replace(everyForm, "Name 20", "Name 22", 1))),
		judge.Bench(t, "saxpy.spv"), judge.Bench(t, "darktable.spv"),
	} {
		m, theirs := mustDecode(t, binary), llvmSPIRV(t, "-to-text", binary)
		if significant(m.Text()) != significant(theirs) {
			t.Errorf("got\n%.3000s\nwant\n%.3000s", m.Text(), theirs)
		}
		if !bytes.Equal(mustDecode(t, theirs).Binary(), binary) {
			t.Errorf("reading gave other words for\n%.3000s", theirs)
		}
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const plain = "119734787 65536 0 3 0\n2 Capability Kernel\n4 TypeInt 1 32 0\n4 Constant 1 2 4294967295\n3 Name 2 \"é\"\n"
	want := mustDecode(t, []byte(plain)).Binary()
	for name, variant := range map[string]string{
		"CRLF":              strings.ReplaceAll(plain, "\n", "\r\n"),
		"tabs":              strings.ReplaceAll(plain, " ", "\t"),
		"byte-order mark":   "\ufeff" + plain,
		"no last newline":   strings.TrimSpace(plain),
		"comments":          "; title\n\n" + strings.ReplaceAll(plain, "\n", "; \"why\n"),
		"negative number":   strings.Replace(plain, "4294967295", "-1", 1),
		"stale bound":       strings.Replace(plain, " 0 3 0", " 0 1 0", 1),
		"numbers for names": strings.Replace(plain, "Capability Kernel", "17 6", 1),
		"lengths that are plain": strings.NewReplacer("4 TypeInt", "3 TypeInt", "3 Name",
			"9 Name").Replace(plain) + "0 Nop\n",
	} {
		if !bytes.Equal(mustDecode(t, []byte(variant)).Binary(), want) {
			t.Errorf("%s gave other words", name)
		}
	}
}

func TestTextErrorsAreLocated(t *testing.T) {
	for line, want := range map[string]string{
		"2 Capabilty Kernel":        `2:3: error: "Capabilty" is not the name of an instruction`,
		"2 Capability Colonel":      `2:14: error: "Colonel" is not a name that OpCapability takes here`,
		"6 ExtInst 1 2 3 sqrt 4":    `2:17: error: "sqrt" is not a name`,
		`3 Name 1 "cut`:             "2:10: error: this string does not end",
		"4 Constant 1 2 4294967296": "2:16: error: expected a number of 32 bits",
		"5 Constant 1 2 7":          "2:1: error: OpConstant claims 5 words, and its line has 4",
		"Return":                    "2:1: error: expected an instruction's length",
	} {
		_, err := spvbin.Decode([]byte("119734787 65536 0 9 0\n" + line))
		located, ok := errors.AsType[*spvbin.Error](err)
		if !ok || !strings.HasPrefix(located.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestAnyWordsSurviveText(t *testing.T) {
	ops := []spvbin.Op{
		spvbin.OpName, spvbin.OpDecorate, spvbin.OpCapability, spvbin.OpExtInst, spvbin.OpEntryPoint, spvbin.OpConstant,
		spvbin.OpSwitch,
		spvbin.OpTypeInt, spvbin.OpTypeFloat, spvbin.OpSpecConstantOp, spvbin.OpLoad, spvbin.OpTypePointer, 65000,
	}
	rapid.Check(t, func(t *rapid.T) {
		m := &spvbin.Module{Version: spvbin.Version14, Bound: 99}
		for range rapid.IntRange(1, 8).Draw(t, "instructions") {
			operands := rapid.SliceOfN(rapid.Uint32Range(0, 64), 0, 4).Draw(t, "numbers")
			if rapid.Bool().Draw(t, "has string") {
				operands = spvbin.AppendString(operands,
					rapid.StringOfN(rapid.RuneFrom([]rune("a\\\"; \né")), 0, 6, -1).Draw(t, "string"))
			}
			m.Words = append(append(m.Words, uint32(len(operands)+1)<<16|uint32(rapid.SampledFrom(ops).Draw(t, "op"))),
				operands...)
		}
		back, err := spvbin.Decode(m.Text())
		if err != nil || !slices.Equal(back.Words, m.Words) {
			t.Fatalf("%v in\n%s", err, m.Text())
		}
		lines := bytes.Count(m.Disassemble(), []byte("\n"))
		if lines < len(slices.Collect(m.Insts())) {
			t.Fatalf("the disassembly lacks instructions:\n%s", m.Disassemble())
		}
	})
}

func TestDisassembly(t *testing.T) {
	m := mustDecode(t, []byte(everyForm+"3 65000 1 2\n"))
	for _, line := range []string{
		"%ulong_18446744073709551611 = OpConstant %ulong 18446744073709551611",
		"%_ptr_CrossWorkgroup_v2float = OpTypePointer CrossWorkgroup %v2float",
		"OpConstant %float 0.100000001", "OpConstant %float -0x1.800002p+128", "OpConstant %float 0x1.8p-148",
		"OpConstant %half -0x1.5p+1", "OpConstant %double 0x1p+1024",
		"OpFunction %float Inline|Pure %9", "%x_0 = OpExtInst %float %1 sqrt %float_0_100000001",
		"OpSwitch %x %24 18446744073709551615 %24", "!261608 !1 !2",
	} {
		if !bytes.Contains(m.Disassemble(), []byte(line+"\n")) {
			t.Errorf("no line ends in %q in\n%s", line, m.Disassemble())
		}
	}
}

func TestDisassemblyIsThatOfSPIRVDis(t *testing.T) {
	const shader = "#version 450\nlayout(binding=0) buffer B { mat4 m; ivec2 a[]; } b;\n" +
		"void main() { b.a[gl_GlobalInvocationID.x] = ivec2(-3, b.m[1].y > -0.5 ? 1 : gl_WorkGroupID.y); }"
	compiled := t.TempDir() + "/shader.spv"
	judge.Run(t, []byte(shader), "glslangValidator", "--stdin", "-S", "comp", "-V", "-g0", "-o", compiled)
	for _, binary := range [][]byte{
		mustDecode(t, []byte(everyForm)).Binary(), judge.Run(t, nil, "spirv-opt", compiled, "-o", "-"),
		judge.Bench(t, "darktable.spv"),
	} {
		got, want := mustDecode(t, binary).Disassemble(),
			judge.Run(t, binary, "spirv-dis", "--no-header", "--no-indent", "-")
		if !bytes.Equal(got, want) {
			t.Errorf("got\n%.4000s\nwant\n%.4000s", got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte(everyForm))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := spvbin.Decode(data)
		if err != nil {
			if strings.Contains(err.Error(), "error: internal error") {
				t.Fatal(err)
			}
			return
		}
		m.Disassemble()
		text := m.Text()
		if !bytes.Equal(mustDecode(t, text).Text(), text) {
			t.Errorf("this text changes when it is read and written:\n%s", text)
		}
	})
}

func BenchmarkText(b *testing.B) {
	m := mustDecode(b, judge.Bench(b, "libclc.spv"))
	text := m.Text()
	for _, stage := range []struct {
		name string
		run  func()
	}{{"write", func() { m.Text() }}, {"read", func() { mustDecode(b, text) }},
		{"disassemble", func() { m.Disassemble() }}} {
		b.Run(stage.name, func(b *testing.B) {
			for b.ReportAllocs(); b.Loop(); {
				stage.run()
			}
		})
	}
}
