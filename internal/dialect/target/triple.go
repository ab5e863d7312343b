package target

import (
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const vectorAlignments = "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

// Layout returns the data layout of the SPIR target with pointers of this width.
func Layout(pointerBits int) string {
	if pointerBits == 32 {
		return "e-p:32:32" + vectorAlignments
	}
	return "e" + vectorAlignments
}

// archs gives the pointer width of each architecture that can be translated.
var archs = [...]struct {
	name string
	bits int
}{
	{"", 64}, {"spir", 32}, {"spir64", 64}, {"spirv32", 32}, {"spirv64", 64}, {"spirv", 64}, {"amdgcn", 64},
}

// Configure takes from m's triple the sort of module, the pointer width and any
// SPIR-V version that it pins. A module with no data layout gets its target's.
func (e *Env) Configure(m *ir.Module) error {
	e.Profile = Kernels
	if e.MaxVersion < spvbin.Version10 || e.MaxVersion > spvbin.Version16 || e.MaxVersion&0xff != 0 {
		return diag.Errorf(0, diag.BadOption, "%#x is not a SPIR-V version", uint32(e.MaxVersion)).
			Hint("choose one from 1.0 to 1.6")
	}
	arch, rest, _ := strings.Cut(m.Triple, "-")
	e.MinVersion = spvbin.Version10
	for version := spvbin.Version10; version <= spvbin.Version16 && strings.Contains(arch, "."); version += 1 << 8 {
		bare, ok := strings.CutSuffix(arch, version.String())
		if ok && strings.HasPrefix(arch, "spirv") {
			if version > e.MaxVersion {
				return diag.New(0, diagnostic.TripleVersion,
					"the triple %s asks for SPIR-V %s, and the latest allowed is %s", m.Triple, version, e.MaxVersion).
					With(diag.Facts{Subject: m.Triple, Found: uint64(version), Most: uint64(e.MaxVersion)}).
					Hint("pass --spirv-max-version=%s", version)
			}
			arch, e.MinVersion, e.MaxVersion = bare, version, version
			if bare != "spirv" { // as in spirv1.6 and spirv64v1.6
				arch = strings.TrimSuffix(bare, "v")
			}
		}
	}
	for _, known := range archs {
		if known.name == arch {
			e.PointerBits = known.bits
			if strings.HasPrefix(arch, "spirv") && strings.Contains(rest, "vulkan") {
				e.Profile = Shaders
				e.keepToVulkan(rest, vulkan.DeviceOf(m))
			} else if m.DataLayout == "" {
				m.DataLayout = Layout(e.PointerBits)
			}
			e.VectorCompute = e.Allows(spvbin.ExtINTELVectorCompute) && kernel.UsesVectorCompute(m)
			return nil
		}
	}
	return diag.New(0, diagnostic.UnknownTriple, "the module is for %s, a target that has no translation", m.Triple).
		With(diag.Facts{Subject: m.Triple}).
		Hint("compile for a spir, spirv or amdgcn target, or pass --mtriple=spir64 if the code suits it")
}
