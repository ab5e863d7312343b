package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv/build"
	"github.com/llspv/llspv/spvbin"
)

// hintModes are the execution modes that only tune the code, or promise something of how it is launched.
var hintModes = [...]spvbin.ExecutionMode{
	spvbin.ExecutionModeLocalSizeHint, spvbin.ExecutionModeLocalSizeHintId, spvbin.ExecutionModeVecTypeHint,
	spvbin.ExecutionModeMaxWorkgroupSizeINTEL, spvbin.ExecutionModeMaxWorkDimINTEL,
	spvbin.ExecutionModeNoGlobalOffsetINTEL,
	spvbin.ExecutionModeNumSIMDWorkitemsINTEL, spvbin.ExecutionModeSchedulerTargetFmaxMhzINTEL,
	spvbin.ExecutionModeStreamingInterfaceINTEL, spvbin.ExecutionModeRegisterMapInterfaceINTEL,
	spvbin.ExecutionModeMaximumRegistersINTEL, spvbin.ExecutionModeMaximumRegistersIdINTEL,
	spvbin.ExecutionModeNamedMaximumRegistersINTEL,
}

// dropOrRefuse deals with an enumerant that the options do not allow. If a run could not
// show the loss, it warns, and says which flag would keep it. Otherwise it refuses the module.
func (e *functionWriter) dropOrRefuse(pos diag.Pos, kind spvbin.Kind, value word) {
	if kind == spvbin.KindExecutionMode && !slices.Contains(hintModes[:], spvbin.ExecutionMode(value)) {
		e.Pos = pos
		e.NeedEnum(kind, value)
		e.refuse("remove it from the metadata",
			"the %s %s is not for a module of this target", kind, kind.Format(value))
	}
	info := kind.Enumerant(value)
	needed := info
	if e.Available(info) && len(info.Capabilities) > 0 {
		needed = build.CapabilityInfo(e.ChooseCapability(info.Capabilities))
	}
	warning := lossy(pos, "the %s %s was left out", kind, info.Name)
	if len(needed.Extensions) > 0 {
		e.env.Warn(warning.Hint("keep it with --spirv-ext=+%s", needed.Extensions[0]))
	} else {
		e.env.Warn(warning.Hint("keep it with --spirv-max-version=%s", needed.Version))
	}
}
