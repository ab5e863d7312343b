package target

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/spvbin"
)

// keepToVulkan narrows the version and the extensions to those that the triple's Vulkan takes.
// A module that came from SPIR-V may use the extensions that it had there.
func (e *Env) keepToVulkan(triple string, device vulkan.Device) {
	for _, row := range [...]struct {
		vulkan string
		most   spvbin.Version
	}{{"vulkan1.0", spvbin.Version10}, {"vulkan1.1", spvbin.Version13}, {"vulkan1.2", spvbin.Version15}} {
		if strings.Contains(triple, row.vulkan) {
			e.MaxVersion = max(min(e.MaxVersion, row.most), e.MinVersion)
		}
	}
	e.Extensions = slices.DeleteFunc(slices.Concat(e.Extensions, device.Extensions), isOnlyForKernels)
	if e.MaxVersion < spvbin.Version13 { // there is no buffer without it
		e.Extensions = append(e.Extensions, spvbin.ExtKHRStorageBufferStorageClass)
	}
	if e.MaxVersion < spvbin.Version14 { // nor a float that keeps its NaNs
		e.Extensions = append(e.Extensions, spvbin.ExtKHRFloatControls)
	}
}

// isOnlyForKernels reports whether Vulkan lacks an extension, or the passes for shaders do not know its types.
func isOnlyForKernels(ext spvbin.Extension) bool {
	switch ext {
	case spvbin.ExtINTELShaderIntegerFunctions2:
		return false
	case spvbin.ExtEXTArithmeticFence, spvbin.ExtEXTLongVector, spvbin.ExtEXTOptnone, spvbin.ExtKHRBitInstructions,
		spvbin.ExtKHRPoisonFreeze, spvbin.ExtKHRUniformGroupInstructions, spvbin.ExtKHRUntypedPointers:
		return true
	default:
		return strings.HasPrefix(ext.String(), "SPV_INTEL_") || strings.HasPrefix(ext.String(), "SPV_ALTERA_")
	}
}
