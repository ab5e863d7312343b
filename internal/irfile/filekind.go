package irfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/bitcode"
)

// sniffBytes is how much of a file is searched for signs of what it is.
const sniffBytes = 1 << 16

const (
	forwardHint = "translate it to SPIR-V with llspv INPUT, without -r, or print it with llspv opt -S INPUT"
	reverseHint = "translate it to LLVM IR with llspv -r INPUT"
	compileHint = "have the compiler write IR instead, as in clang -c -emit-llvm --target=spir64 kernel.cl -o kernel.bc"
	recodeHint  = "convert it with iconv -f UTF-16 -t UTF-8 INPUT -o kernel.ll"
	offloadHint = "take the device's IR out of it, or compile with --offload-device-only -emit-llvm"
)

// fileKind is a kind of file that people pass by mistake.
type fileKind struct {
	sign       string // the first bytes, or a pattern that a line of text matches
	what, hint string
}

var binaryKinds = [...]fileKind{
	{"\x03\x02\x23\x07", "a SPIR-V module", reverseHint},
	{"\x07\x23\x02\x03", "a SPIR-V module", reverseHint},
	{"\x7fELF", "an ELF object file or program", compileHint},
	{"\xcf\xfa\xed\xfe", "a Mach-O object file or program", compileHint},
	{"\xce\xfa\xed\xfe", "a Mach-O object file or program", compileHint},
	{"\xca\xfe\xba\xbe", "a universal Mach-O file", compileHint},
	{"\x64\x86", "a COFF object file", compileHint},
	{"\x64\xaa", "a COFF object file", compileHint},
	{"\x4c\x01", "a COFF object file", compileHint},
	{"MZ", "a Windows program or library", compileHint},
	{"\x00asm", "a WebAssembly module", compileHint},
	{"DXBC", "a DirectX shader", "compile the HLSL with clang --target=spirv-unknown-vulkan-compute -x hlsl -c -emit-llvm"},
	{"!<arch>\n", "an archive", "join its bitcode into one module with llvm-link INPUT -o all.bc"},
	{"!<thin>\n", "an archive", "join its bitcode into one module with llvm-link INPUT -o all.bc"},
	{"__CLANG_OFFLOAD_BUNDLE__", "a clang offload bundle", offloadHint},
	{"CCOB", "a compressed clang offload bundle", offloadHint},
	{"\x10\xff\x10\xad", "a clang offload package", offloadHint},
	{"CPCH", "a precompiled header", compileHint},
	{"\x1f\x8b", "compressed with gzip", "unpack it first, as in gzip -dc INPUT | llspv - -o kernel.spv"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it first, as in zstd -dc INPUT | llspv - -o kernel.spv"},
	{"\xfd7zXZ", "compressed with xz", "unpack it first, as in xz -dc INPUT | llspv - -o kernel.spv"},
	{"PK\x03\x04", "a zip archive", "unpack it first with unzip INPUT"},
	{"\xff\xfe\x00\x00", "UTF-32 text", "convert it with iconv -f UTF-32 -t UTF-8 INPUT -o kernel.ll"},
	{"\x00\x00\xfe\xff", "UTF-32 text", "convert it with iconv -f UTF-32 -t UTF-8 INPUT -o kernel.ll"},
	{"\xff\xfe", "UTF-16 text", recodeHint},
	{"\xfe\xff", "UTF-16 text", recodeHint},
}

// textKinds starts with LLVM IR, since a file with a line that only IR has is IR with a mistake in it.
var textKinds = [...]fileKind{
	{`(define|declare) [^\n]*@|target (triple|datalayout) *=|source_filename *=|[@!][-\w.$]+ = |%[-\w.$]+ = type `,
		"LLVM IR", forwardHint},
	{`119734787 `, "SPIR-V in llvm-spirv's text form", "translate it to LLVM IR with llspv -r -spirv-text INPUT"},
	{`OpCapability |OpMemoryModel `, "SPIR-V assembly",
		"assemble it with spirv-as INPUT -o kernel.spv, then use llspv -r kernel.spv"},
	{`# *version \d`, "GLSL source",
		"compile it with glslangValidator -V INPUT -o shader.spv; llspv -r shader.spv then gives LLVM IR"},
	{`\[numthreads`, "HLSL source",
		"compile it with clang --target=spirv-unknown-vulkan-compute -x hlsl -c -emit-llvm INPUT -o shader.bc"},
	{`[^\n]*\b(__)?kernel\s+(void|__attribute__)|# *pragma +OPENCL`, "OpenCL C source",
		"compile it with clang -x cl -c -emit-llvm --target=spir64 INPUT -o kernel.bc, and translate kernel.bc"},
	{`# *(include|define|if|pragma)|(void|int|float|static|typedef|template|struct|namespace)\b[^\n]*[({;]`,
		"C or C++ source", compileHint},
}

// IsText reports whether data is no binary format, so that a place in it is a line and a column.
func IsText(data []byte) bool {
	return !bitcode.Is(data) && binaryKindOf(data) == nil
}

// Identify says what a file that was given as SPIR-V is instead, and what to do with it. It returns "" if it cannot tell.
func Identify(data []byte) (what, hint string) {
	if bitcode.Is(data) {
		return "LLVM bitcode", forwardHint
	}
	kind := binaryKindOf(data)
	if kind == nil {
		kind = textKindOf(data)
	}
	if kind == nil || kind.sign == "" { // such as SPIR-V with a damaged first word
		return "", ""
	}
	return kind.what, kind.hint
}

func textKindOf(data []byte) *fileKind {
	head := bytes.TrimPrefix(data[:min(len(data), sniffBytes)], []byte("\ufeff"))
	if bytes.Contains(head, []byte("\ndefine ")) { // spares most IR the cost of a pattern
		return &textKinds[0]
	}
	for i := range textKinds {
		if regexp.MustCompile(`(?m)^[ \t]*(` + textKinds[i].sign + `)`).Match(head) {
			return &textKinds[i]
		}
	}
	return nil
}

func binaryKindOf(data []byte) *fileKind {
	head := string(data[:min(len(data), 32)])
	at := slices.IndexFunc(binaryKinds[:], func(k fileKind) bool { return strings.HasPrefix(head, k.sign) })
	if at >= 0 {
		return &binaryKinds[at]
	}
	zeros := strings.Count(head, "\x00")
	switch {
	case zeros == 0:
		return nil
	case len(head) >= 4 && (head[0] == 0) != (head[1] == 0) && zeros == len(head)/2 &&
		!strings.Contains(head, "\x00\x00"):
		return &fileKind{what: "UTF-16 text", hint: recodeHint}
	}
	return &fileKind{what: "binary data of an unknown kind",
		hint: "give a .ll or .bc file; bitcode starts with the bytes 42 43 c0 de"}
}

func (k *fileKind) refusal() error {
	return diag.New(0, diagnostic.NotIR, "the input is %s, not LLVM IR", k.what).Hint("%s", k.hint)
}

// refuseBinary returns an error unless data, which is not bitcode, could be text.
func refuseBinary(data []byte) error {
	if len(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))) == 0 {
		return diag.New(0, diagnostic.EmptyInput,
			"the input is empty").Hint("check that the command that made it succeeded")
	}
	kind := binaryKindOf(data)
	if kind != nil {
		return kind.refusal()
	}
	return nil
}

// refuseText returns an error if data, which did not parse, is in another language that it knows.
func refuseText(data []byte) error {
	kind := textKindOf(data)
	if kind != nil && kind != &textKinds[0] {
		return kind.refusal()
	}
	return nil
}
