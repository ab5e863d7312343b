package validate

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// Accept refuses a module that is of a version after most, unless that is zero,
// or that declares an extension which is disabled or unknown.
func Accept(m *spvbin.Module, most spvbin.Version, disabled []spvbin.Extension) error {
	const versionOffset = 4
	if most != 0 && m.Version > most {
		return diag.New(diag.At(versionOffset), diagnostic.DisabledVersion,
			"the module is SPIR-V %s, and the latest allowed is %s", m.Version, most).
			With(diag.Facts{Found: uint64(m.Version), Most: uint64(most)}).
			Hint("allow it with --spirv-max-version=%s", m.Version)
	}
	for in := range m.Insts() {
		if in.Op == spvbin.OpFunction {
			break
		}
		if in.Op != spvbin.OpExtension {
			continue
		}
		pos := diag.At(in.Offset())
		name, _ := spvbin.String(in.Operands)
		extension, known := spvbin.LookupExtension(name)
		switch {
		case !known:
			return diag.New(pos, diagnostic.UnknownExtension, "the module declares %s, an unknown extension", name).
				With(diag.Facts{Subject: name}).
				Hint("have the producer leave it out")
		case slices.Contains(disabled, extension):
			return diag.New(pos, diagnostic.DisabledExtension, "the module declares %s, which is not allowed", name).
				With(diag.Facts{Subject: name, Needs: name}).
				Hint("enable it with --spirv-ext=+%s", name)
		}
	}
	return nil
}

// NoShaderInKernels refuses an instruction that is only for shaders, in a module with OpenCL's memory model.
func NoShaderInKernels(m *spvbin.Module) error {
	isKernel := false
	for in := range m.Insts() {
		if in.Op == spvbin.OpMemoryModel {
			isKernel = len(in.Operands) == 2 && spvbin.MemoryModel(in.Operands[1]) == spvbin.MemoryModelOpenCL
		}
		info := in.Op.Info()
		isForShaders := info != nil && len(info.Capabilities) == 1 && info.Capabilities[0] == spvbin.CapabilityShader
		if isKernel && isForShaders {
			const cause = "%s is for shaders, and this module has OpenCL's memory model"
			return diag.New(diag.At(in.Offset()), diagnostic.UnknownOpcode, cause, in.Op).
				With(diag.Facts{Found: uint64(in.Op)}).
				Hint("remove the instruction, or make the module a shader")
		}
	}
	return nil
}
