package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// needs is the version, capabilities and extensions that the module has needed so far.
type needs struct {
	version      spvbin.Version
	usualVersion spvbin.Version // the latest that is worth using for a hint, or for a shorter form
	capabilities []spvbin.Capability
	extensions   []spvbin.Extension
	seenOps      [512]bool // the core opcodes whose needs are recorded
}

func (e *emitter) needOp(op spvbin.Op) {
	e.need(op.Info(), "Op")
	if int(op) < len(e.seenOps) {
		e.seenOps[op] = true
	}
}

// needEnum records what an enumerant, or each one in a mask, needs.
func (e *emitter) needEnum(kind spvbin.Kind, value word) {
	for info := range kind.Enumerants(value) {
		if info == nil {
			diag.Bail(diag.Errorf(e.pos, diag.Invalid, "%d is not a SPIR-V %s", value, kind).Hint("use a value from the SPIR-V specification"))
		}
		e.need(info, kind.String())
	}
}

// need records what the grammar says that info needs, or refuses the module.
func (e *emitter) need(info *spvbin.Info, sort string) {
	if info.Version == spvbin.Version10 && len(info.Capabilities) == 0 {
		return
	}
	if sort != "Op" {
		sort = "the " + sort + " "
	}
	if len(info.Capabilities) > 0 && !e.hasAny(info.Capabilities) {
		e.needCapabilityFor(e.chooseCapability(info.Capabilities), sort, info.Name)
	}
	if info.Version <= e.usualVersion || !slices.ContainsFunc(info.Capabilities, e.hasByExtension) {
		e.needAvailable(info, sort, info.Name)
	}
}

// hasByExtension reports whether a capability and its extension are declared. The grammar
// names no extension for some of what a later version has taken into its core.
func (e *emitter) hasByExtension(c spvbin.Capability) bool {
	return slices.Contains(e.capabilities, c) && slices.ContainsFunc(capabilityInfo(c).Extensions, e.declares)
}

func (e *emitter) hasAny(capabilities []spvbin.Capability) bool {
	return slices.ContainsFunc(capabilities, func(c spvbin.Capability) bool { return slices.Contains(e.capabilities, c) })
}

// chooseCapability prefers one that suits the sort of module, and then one that the options allow.
func (e *emitter) chooseCapability(choices []spvbin.Capability) spvbin.Capability {
	best, bestScore := choices[0], 0
	for _, c := range choices {
		score := 0
		if !implies(c, e.env.Foreign) {
			score += 4
		}
		if e.available(capabilityInfo(c)) {
			score += 2
		}
		if !strings.HasSuffix(capabilityInfo(c).Name, "NV") {
			score++
		}
		if score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}

func capabilityInfo(c spvbin.Capability) *spvbin.Info {
	return spvbin.KindCapability.Enumerant(word(c))
}

func implies(c, other spvbin.Capability) bool {
	return c == other || slices.ContainsFunc(capabilityInfo(c).Capabilities, func(c spvbin.Capability) bool { return implies(c, other) })
}

// needCapability declares a capability, with those that it implies.
func (e *emitter) needCapability(c spvbin.Capability) {
	e.needCapabilityFor(c, "the capability ", capabilityInfo(c).Name)
}

func (e *emitter) needCapabilityFor(c spvbin.Capability, sort, name string) {
	if slices.Contains(e.capabilities, c) {
		return
	}
	e.capabilities = append(e.capabilities, c)
	info := capabilityInfo(c)
	e.needAvailable(info, sort, name)
	for _, implied := range info.Capabilities {
		// Every shader has Matrix, and a sub-group size is no reason to ask a driver for DeviceEnqueue.
		if implied != spvbin.CapabilityMatrix && c != spvbin.CapabilitySubgroupDispatch {
			e.needCapabilityFor(implied, sort, name)
		}
	}
}

// available reports whether the options allow a version or an extension that has info.
func (e *emitter) available(info *spvbin.Info) bool {
	if info.Version == 0 && len(info.Extensions) == 0 {
		return true // its capability decides
	}
	return info.Version != 0 && info.Version <= e.env.MaxVersion || slices.ContainsFunc(info.Extensions, e.env.Allows)
}

// allowed reports whether an enumerant can be used, for hints that are dropped when it cannot.
func (e *emitter) allowed(kind spvbin.Kind, value word) bool {
	info := kind.Enumerant(value)
	return info != nil && e.available(info) && (len(info.Capabilities) == 0 || e.hasAny(info.Capabilities) ||
		e.suits(e.chooseCapability(info.Capabilities)))
}

func (e *emitter) suits(c spvbin.Capability) bool {
	return e.available(capabilityInfo(c)) && (!e.env.Logical || !implies(c, e.env.Foreign) && c != spvbin.CapabilityAddresses)
}

// needAvailable takes the core version that has info if that is allowed, and else one of its extensions.
func (e *emitter) needAvailable(info *spvbin.Info, sort, name string) {
	choices := withoutForerunner(info.Extensions)
	switch at := slices.IndexFunc(choices, e.env.Allows); {
	case (info.Version == 0 || info.Version > e.usualVersion) && slices.ContainsFunc(info.Extensions, e.declares):
	case info.Version != 0 && info.Version <= e.env.MaxVersion:
		e.version = max(e.version, info.Version)
	case at >= 0:
		if !slices.ContainsFunc(info.Extensions, e.declares) {
			e.needExtension(choices[at], "")
		}
	case len(info.Extensions) > 0:
		diag.Bail(e.env.NeedsExtension(e.pos, sort+name, choices[0]))
	case info.Version != 0:
		e.needVersion(info.Version, sort+name)
	}
}

// withoutForerunner leaves out NVIDIA's extension where one for all vendors has taken its place.
func withoutForerunner(choices []spvbin.Extension) []spvbin.Extension {
	if len(choices) > 1 && strings.HasPrefix(choices[0].String(), "SPV_NV_") {
		return choices[1:]
	}
	return choices
}

func (e *emitter) declares(ext spvbin.Extension) bool { return slices.Contains(e.extensions, ext) }

// needExtension declares an extension, or refuses what needs it.
func (e *emitter) needExtension(ext spvbin.Extension, what string) {
	if !e.env.Allows(ext) {
		diag.Bail(e.env.NeedsExtension(e.pos, what, ext))
	}
	if !slices.Contains(e.extensions, ext) {
		e.extensions = append(e.extensions, ext)
	}
}

// needVersion raises the module's version, or refuses what needs it.
func (e *emitter) needVersion(version spvbin.Version, what string) {
	if version > e.env.MaxVersion {
		diag.Bail(e.env.NeedsVersion(e.pos, what, version))
	}
	e.version = max(e.version, version)
}

// useVersion raises the module's version if the options allow it, and reports whether they do.
func (e *emitter) useVersion(version spvbin.Version) bool {
	if version > max(e.usualVersion, e.version) {
		return false
	}
	e.version = max(e.version, version)
	return true
}

// hintModes are the execution modes that only tune the code, or promise something of how it is launched.
var hintModes = [...]spvbin.ExecutionMode{
	spvbin.ExecutionModeLocalSizeHint, spvbin.ExecutionModeLocalSizeHintId, spvbin.ExecutionModeVecTypeHint,
	spvbin.ExecutionModeMaxWorkgroupSizeINTEL, spvbin.ExecutionModeMaxWorkDimINTEL, spvbin.ExecutionModeNoGlobalOffsetINTEL,
	spvbin.ExecutionModeNumSIMDWorkitemsINTEL, spvbin.ExecutionModeSchedulerTargetFmaxMhzINTEL,
	spvbin.ExecutionModeStreamingInterfaceINTEL, spvbin.ExecutionModeRegisterMapInterfaceINTEL,
	spvbin.ExecutionModeMaximumRegistersINTEL, spvbin.ExecutionModeMaximumRegistersIdINTEL,
	spvbin.ExecutionModeNamedMaximumRegistersINTEL,
}

// dropOrRefuse deals with an enumerant that the options do not allow. If a run could not
// show the loss, it warns, and says which flag would keep it. Otherwise it refuses the module.
func (e *emitter) dropOrRefuse(pos diag.Pos, kind spvbin.Kind, value word) {
	if kind == spvbin.KindExecutionMode && !slices.Contains(hintModes[:], spvbin.ExecutionMode(value)) {
		e.pos = pos
		e.needEnum(kind, value)
		e.refuse("remove it from the metadata", "the %s %s is not for a module of this target", kind, kind.Format(value))
	}
	info := kind.Enumerant(value)
	needed := info
	if e.available(info) && len(info.Capabilities) > 0 {
		needed = capabilityInfo(e.chooseCapability(info.Capabilities))
	}
	warning := lossy(pos, "the %s %s was left out", kind, info.Name)
	if len(needed.Extensions) > 0 {
		e.env.Warn(warning.Hint("keep it with --spirv-ext=+%s", needed.Extensions[0]))
	} else {
		e.env.Warn(warning.Hint("keep it with --spirv-max-version=%s", needed.Version))
	}
}
