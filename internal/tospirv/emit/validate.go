package emit

import (
	"errors"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

// validate refuses a module with a decoration or a mode that cannot be.
func (e *emitter) validate(m *spvbin.Module) {
	x, err := index.New(e.ctx, m)
	malformed, isMalformed := errors.AsType[*diag.Error](err)
	if isMalformed {
		err = diag.Errorf(0, diag.Internal, "the SPIR-V that was made is malformed: %s", malformed.Cause).
			Hint("this is a bug in llspv; please report it with the input")
	}
	diag.Check(err)
	fault := validate.Annotations(x)
	if fault == nil {
		return
	}
	hint := "correct or remove it in !spirv.ExecutionMode"
	for _, entry := range e.entries {
		if entry.id == fault.Operands[0] {
			e.Pos = entry.function.Pos
		}
	}
	pos, isDecoration := e.PlaceOfDecoration(fault.At)
	if isDecoration {
		hint = "correct or remove it in !spirv.Decorations, or in the name of the function that is called"
		e.Pos = pos
	}
	diag.Bail(diag.Errorf(e.Pos, diag.Invalid, "%s", fault.Problem).Hint("%s", hint))
}

// checkSort refuses what metadata asks for if only the other sort of module can have it.
// Its capability would make a kernel a shader too, or a shader a kernel.
func (e *valueWriter) checkSort(kind spvbin.Kind, info *spvbin.Info) {
	choices := info.Capabilities
	if kind == spvbin.KindCapability {
		choices = []spvbin.Capability{spvbin.Capability(info.Value)}
	}
	suits := func(c spvbin.Capability) bool {
		return !build.Implies(c, e.env.Foreign) && (!e.env.Logical || !build.Implies(c, spvbin.CapabilityAddresses))
	}
	if len(choices) > 0 && !slices.ContainsFunc(choices, suits) {
		e.refuse("remove it from the metadata, or use another target triple",
			"the %s %s is not for a module of this target", kind, info.Name)
	}
}

// checkCompanions refuses a capability that demands what the emitter does not write.
func (e *emitter) checkCompanions(memory spvbin.MemoryModel) {
	const hint = "remove what asks for it from the metadata"
	for _, c := range e.Capabilities {
		switch {
		case c == spvbin.CapabilityBindlessTextureNV:
			e.refuse(hint, "the capability %s needs an addressing mode for images, which IR cannot give", c)
		case c == spvbin.CapabilityCooperativeMatrixKHR && e.env.API == target.Vulkan &&
			memory != spvbin.MemoryModelVulkan:
			e.refuse("use vectors",
				"a shader's cooperative matrices need Vulkan's memory model, which the module lacks")
		case c == spvbin.CapabilityVulkanMemoryModel &&
			(e.env.API == target.OpenCL || memory != spvbin.MemoryModelVulkan):
			e.refuse(hint, "the capability %s needs a shader with that memory model", c)
		}
	}
}
