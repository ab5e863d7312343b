package main

import (
	"context"
	"fmt"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

// needSPIRV refuses an input that is not SPIR-V.
func needSPIRV(input []byte) error {
	if isSPIRV(input) {
		return nil
	}
	if what, hint := irfile.Identify(input); what != "" {
		return diag.New(0, diagnostic.NotSPIRV, "the input is %s, not SPIR-V", what).Hint("%s", hint)
	}
	return diag.New(0, diagnostic.NotSPIRV, "the input is not SPIR-V").Hint("give SPIR-V as a binary, or as the text that -spirv-text writes")
}

func isSPIRV(data []byte) bool { return spvbin.IsBinary(data) || spvbin.IsText(data) }

// decode returns the input as a SPIR-V module, or bails out.
func (j *job) decode() *spvbin.Module {
	diag.Check(needSPIRV(j.input))
	m, err := spvbin.Decode(j.input)
	diag.Check(err)
	return m
}

// reformat serves -to-text and -to-binary. Like llvm-spirv, it refuses a module
// whose version or extensions the flags rule out, or that it cannot know to be sound.
func reformat(_ context.Context, j *job) ([]byte, error) {
	m := j.decode()
	diag.Check(validate.Accept(m, j.reverse.MaxVersion, j.reverse.DisabledExtensions))
	isKernel := false
	for in := range m.Insts() {
		switch info := in.Op.Info(); {
		case in.Op == spvbin.OpMemoryModel:
			isKernel = len(in.Operands) == 2 && spvbin.MemoryModel(in.Operands[1]) == spvbin.MemoryModelOpenCL
		case isKernel && info != nil && len(info.Capabilities) == 1 && info.Capabilities[0] == spvbin.CapabilityShader:
			return nil, diag.New(0, diagnostic.UnknownOpcode, "%s is for shaders, and this module has OpenCL's memory model", in.Op).With(diag.Facts{Found: uint64(in.Op)}).Hint("remove the instruction, or make the module a shader")
		}
	}
	diag.Check(kernel.CheckModule(m))
	return j.encode(m), nil
}

func firstString(words []uint32) string {
	s, _ := spvbin.String(words)
	return s
}

// describeModule serves --spirv-print-report, in llvm-spirv's words.
func describeModule(_ context.Context, j *job) ([]byte, error) {
	m := j.decode()
	var capabilities, extensions, sets []string
	addressing, memory := "none", "none"
	for in := range m.Insts() {
		switch ops := in.Operands; {
		case in.Op == spvbin.OpCapability && len(ops) == 1:
			name := spvbin.KindCapability.TextName(ops[0])
			if name == "" {
				name = spvbin.KindCapability.Format(ops[0])
			}
			capabilities = append(capabilities, name)
		case in.Op == spvbin.OpExtension:
			extensions = append(extensions, firstString(ops))
		case in.Op == spvbin.OpExtInstImport && len(ops) > 1:
			sets = append(sets, firstString(ops[1:]))
		case in.Op == spvbin.OpMemoryModel && len(ops) == 2:
			addressing, memory = spvbin.KindAddressingModel.Format(ops[0]), spvbin.KindMemoryModel.Format(ops[1])
		}
	}
	out := fmt.Appendf(nil, "SPIR-V module report:\n Version: %s\n Memory model: %s\n Addressing model: %s\n", m.Version, memory, addressing)
	list := func(plural, singular string, names []string) {
		out = fmt.Appendf(out, " Number of %s: %d\n", plural, len(names))
		for _, name := range names {
			out = fmt.Appendf(out, "  %s: %s\n", singular, name)
		}
	}
	list("capabilities", "Capability", capabilities)
	list("extensions", "Extension", extensions)
	list("extended instruction sets", "Extended Instruction Set", sets)
	return out, nil
}
