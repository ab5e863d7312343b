package target

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// Accept refuses, in llvm-spirv's words, a module that is of a version after most, unless
// that is zero, or that declares an extension which is disabled or unknown.
func Accept(m *spvbin.Module, most spvbin.Version, disabled []spvbin.Extension) error {
	const versionOffset = 4
	if most != 0 && m.Version > most {
		return diag.Errorf(diag.At(versionOffset), diag.NeedsVersion, "Invalid SPIR-V module: incorrect SPIR-V version number %s (%d) - "+
			"it conflicts with maximum allowed version which is set to %s (%d)", m.Version, m.Version, most, most).
			Hint("allow it with --spirv-max-version=%s", m.Version)
	}
	for in := range m.Insts() {
		if in.Op == spvbin.OpFunction {
			break
		}
		if in.Op != spvbin.OpExtension {
			continue
		}
		name, _ := spvbin.String(in.Operands)
		switch extension, known := spvbin.LookupExtension(name); {
		case !known:
			return diag.Errorf(diag.At(in.Offset()), diag.Unsupported, "Invalid SPIR-V module: input SPIR-V module uses unknown extension '%s'", name).
				Hint("have the producer leave it out")
		case slices.Contains(disabled, extension):
			return diag.Errorf(diag.At(in.Offset()), diag.NeedsExtension,
				"Invalid SPIR-V module: input SPIR-V module uses extension '%s' which were disabled by --spirv-ext option", name).
				Hint("enable it with --spirv-ext=+%s", name)
		}
	}
	return nil
}
