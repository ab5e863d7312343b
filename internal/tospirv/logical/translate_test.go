package logical_test

import (
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

func translate(t *testing.T, module []byte) *spvbin.Module {
	t.Helper()
	result, err := forward.Translate(t.Context(), module, forward.Options{Name: "shader.ll"})
	if err != nil {
		t.Fatal(err)
	}
	return result.Module
}

// toSPIRV translates a module, and has spirv-val check it for an environment.
func toSPIRV(t *testing.T, module []byte, environment string) []byte {
	t.Helper()
	binary := translate(t, module).Binary()
	judge.Run(t, binary, "spirv-val", "--target-env", environment, "-")
	return binary
}

// toIR translates a module to text for a release.
func toIR(t *testing.T, module []byte, release int) []byte {
	t.Helper()
	result, err := reverse.Translate(t.Context(), module,
		reverse.Options{Name: "shader.spv", LLVMVersion: release, Text: true})
	if err != nil {
		t.Fatal(err)
	}
	return result.IR
}
