package target

import (
	"math"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// What clang calls amdgcnspirv is a flavor of SPIR-V that AMD's runtime reads back into IR for its own compiler.
// The facts are those of ROCm's SPIRV-LLVM-Translator and of LLVM's SPIR-V backend.
const (
	AMDTriple = "spirv64-amd-amdhsa"

	// AMDGeneratorVersion, in the low half of the generator word, is how the runtime recognises the flavor.
	AMDGeneratorVersion = math.MaxUint16

	// AMDUnsizedLength stands for the length 0, which marks shared memory that gets its size at the launch.
	AMDUnsizedLength = math.MaxUint32

	// AMDCodeSpace is the address space of every function.
	AMDCodeSpace = ir.GenericSpace
)

// IsAMDTriple reports whether a module with this triple is for AMD's runtime.
func IsAMDTriple(triple string) bool {
	arch, rest, _ := strings.Cut(triple, "-")
	return strings.HasPrefix(arch, "spirv64") && strings.HasPrefix(rest, "amd-amdhsa")
}

// IsAMDGenerator reports whether a SPIR-V module with this generator word is for AMD's runtime.
func IsAMDGenerator(word uint32) bool { return uint16(word) == AMDGeneratorVersion }

// IsAMDUnsized reports whether an array's length stands for 0. LLVM's backend has a second number for that.
func IsAMDUnsized(length uint64) bool { return length == AMDUnsizedLength || length == math.MaxUint64 }

// AMDLayout returns the data layout that a release of clang has for AMDTriple.
func AMDLayout(release ir.Release) string {
	const firstWithNativeWidths = 20
	if release < firstWithNativeWidths {
		return Layout(64) + "-G1-P4-A0"
	}
	return Layout(64) + "-n32:64-S32-G1-P4-A0"
}

// EmbeddedSection returns the section of a variable in which clang embeds its input or its command line, or "".
// AMD's runtime finds the two by name, and compiles with the options that it reads there.
func EmbeddedSection(name string) string {
	switch name {
	case "llvm.embedded.module":
		return ".llvmbc"
	case "llvm.cmdline":
		return ".llvmcmd"
	}
	return ""
}
