package irfile_test

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/irfile"
)

func TestWrongKindOfFile(t *testing.T) {
	for _, c := range []struct {
		input, what, command string
		text                 bool
	}{
		{"", "is empty", "succeeded", true},
		{"\ufeff \r\n", "is empty", "succeeded", true},
		{"\x03\x02\x23\x07\x00\x00\x01\x00", "SPIR-V module", "llspv -r", false},
		{"\x07\x23\x02\x03\x00\x01\x00\x00", "SPIR-V module", "llspv -r", false},
		{"119734787 65536 393230 9 0\n2 Capability Addresses\n", "text form", "-r -spirv-text", true},
		{"; SPIR-V\n   OpCapability Kernel\n", "SPIR-V assembly", "spirv-as", true},
		{"\x7fELF\x02\x01\x01\x00", "ELF object", "-emit-llvm", false},
		{"!<arch>\n/   ", "an archive", "llvm-link", false},
		{"\x1f\x8b\x08\x00", "gzip", "gzip -dc", false},
		{"\xff\xfe;\x00 \x00", "UTF-16", "iconv", false},
		{";\x00 \x00M\x00o\x00", "UTF-16", "iconv", false},
		{"\x01\x00\x00\x00\x09\x00", "binary data", ".bc", false},
		{"// Adds.\n#include \"a.h\"\n__kernel void\nadd(global int *p) {}\n", "OpenCL C", "clang -x cl", true},
		{"#version 450\nvoid main() {}\n", "GLSL", "glslangValidator", true},
		{"[numthreads(1,1,1)]\nvoid main() {}\n", "HLSL", "-x hlsl", true},
		{"int main(void) { return 0; }\n", "C or C++", "-emit-llvm", true},
	} {
		_, err := irfile.Read(t.Context(), []byte(c.input))
		if err == nil || !strings.Contains(err.Error(), c.what) || !strings.Contains(err.Error(), c.command) {
			t.Errorf("%q: got %v, want %q and %q", c.input, err, c.what, c.command)
		}
		if irfile.IsText([]byte(c.input)) != c.text {
			t.Errorf("%q: IsText is %t", c.input, !c.text)
		}
	}
}

func TestMistakeInIRIsNotTakenForSource(t *testing.T) {
	_, err := irfile.Read(t.Context(),
		[]byte("; kernel void k() {}\ndefine spir_kernel void @k() {\n  retrun void\n}\n"))
	if err == nil || !strings.Contains(err.Error(), "retrun") {
		t.Errorf("got %v, want the parser's error", err)
	}
}
