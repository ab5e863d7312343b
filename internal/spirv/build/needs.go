package build

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// Needs is the version, capabilities and extensions that the module has needed so far.
type Needs struct {
	Version      spvbin.Version
	UsualVersion spvbin.Version      // the latest that is worth using for a hint, or for a shorter form
	Capabilities []spvbin.Capability // with those that they imply
	Extensions   []spvbin.Extension
	seenOps      [512]bool // the core opcodes whose needs are recorded
}

// NeedOp records what an opcode needs.
func (b *Builder) NeedOp(op spvbin.Op) {
	b.Need(op.Info(), "Op")
	if int(op) < len(b.seenOps) {
		b.seenOps[op] = true
	}
}

// NeedEnum records what an enumerant, or each one in a mask, needs.
func (b *Builder) NeedEnum(kind spvbin.Kind, value word) {
	for info := range kind.Enumerants(value) {
		if info == nil {
			diag.Bail(diag.Errorf(b.Pos, diag.Invalid, "%d is not a SPIR-V %s", value, kind).
				Hint("use a value from the SPIR-V specification"))
		}
		b.Need(info, kind.String())
	}
}

// Need records what the grammar says that info needs, or refuses the module.
func (b *Builder) Need(info *spvbin.Info, sort string) {
	if info.Version == spvbin.Version10 && len(info.Capabilities) == 0 {
		return
	}
	if sort != "Op" {
		sort = "the " + sort + " "
	}
	if len(info.Capabilities) > 0 && !b.HasAny(info.Capabilities) {
		b.NeedCapabilityFor(b.ChooseCapability(info.Capabilities), sort, info.Name)
	}
	if info.Version <= b.UsualVersion || !slices.ContainsFunc(info.Capabilities, b.hasByExtension) {
		b.needAvailable(info, sort, info.Name)
	}
}

// hasByExtension reports whether a capability and its extension are declared. The grammar
// names no extension for some of what a later version has taken into its core.
func (b *Builder) hasByExtension(c spvbin.Capability) bool {
	return slices.Contains(b.Capabilities, c) && slices.ContainsFunc(CapabilityInfo(c).Extensions, b.declares)
}

// HasAny reports whether one of the capabilities is declared.
func (b *Builder) HasAny(capabilities []spvbin.Capability) bool {
	return slices.ContainsFunc(capabilities, func(c spvbin.Capability) bool {
		return slices.Contains(b.Capabilities, c)
	})
}

// ChooseCapability prefers one that suits the sort of module, and then one that the options allow.
func (b *Builder) ChooseCapability(choices []spvbin.Capability) spvbin.Capability {
	best, bestScore := choices[0], 0
	for _, c := range choices {
		score := 0
		if !Implies(c, b.policy.Foreign) {
			score += 4
		}
		if b.Available(CapabilityInfo(c)) {
			score += 2
		}
		if !strings.HasSuffix(CapabilityInfo(c).Name, "NV") {
			score++
		}
		if score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}

// CapabilityInfo returns what the grammar says of a capability.
func CapabilityInfo(c spvbin.Capability) *spvbin.Info {
	return spvbin.KindCapability.Enumerant(word(c))
}

// Implies reports whether declaring c declares other too.
func Implies(c, other spvbin.Capability) bool {
	return c == other || slices.ContainsFunc(CapabilityInfo(c).Capabilities, func(c spvbin.Capability) bool {
		return Implies(c, other)
	})
}

// NeedCapability declares a capability, with those that it implies.
func (b *Builder) NeedCapability(c spvbin.Capability) {
	b.NeedCapabilityFor(c, "the capability ", CapabilityInfo(c).Name)
}

// NeedCapabilityFor is NeedCapability with the sort and the name of what a refusal blames.
func (b *Builder) NeedCapabilityFor(c spvbin.Capability, sort, name string) {
	if slices.Contains(b.Capabilities, c) {
		return
	}
	b.Capabilities = append(b.Capabilities, c)
	info := CapabilityInfo(c)
	b.needAvailable(info, sort, name)
	for _, implied := range info.Capabilities {
		// Every shader has Matrix, and a sub-group size is no reason to ask a driver for DeviceEnqueue.
		isIdle := implied == spvbin.CapabilityMatrix || c == spvbin.CapabilitySubgroupDispatch
		if !isIdle && !b.isOtherChoice(info, CapabilityInfo(implied)) {
			b.NeedCapabilityFor(implied, sort, name)
		}
	}
}

// isOtherChoice reports whether a capability that several extensions have implies one of theirs that was not chosen.
// Culling of primitives, for example, needs ray queries or ray tracing, and not both.
func (b *Builder) isOtherChoice(info, implied *spvbin.Info) bool {
	isChoice := func(ext spvbin.Extension) bool { return slices.Contains(info.Extensions, ext) }
	return len(info.Capabilities) > 1 && len(info.Extensions) > 1 &&
		slices.ContainsFunc(implied.Extensions, isChoice) &&
		!slices.ContainsFunc(implied.Extensions, b.declares)
}

// Available reports whether the options allow a version or an extension that has info.
func (b *Builder) Available(info *spvbin.Info) bool {
	if info.Version == 0 && len(info.Extensions) == 0 {
		return true // its capability decides
	}
	return info.Version != 0 && info.Version <= b.policy.MaxVersion ||
		slices.ContainsFunc(info.Extensions, b.policy.Allows)
}

// Allowed reports whether an enumerant can be used, for hints that are dropped when it cannot.
func (b *Builder) Allowed(kind spvbin.Kind, value word) bool {
	info := kind.Enumerant(value)
	return info != nil && b.Available(info) && (len(info.Capabilities) == 0 || b.HasAny(info.Capabilities) ||
		b.suits(b.ChooseCapability(info.Capabilities)))
}

// suits reports whether the options allow a capability, and a module of this sort may have it.
func (b *Builder) suits(c spvbin.Capability) bool {
	return b.Available(CapabilityInfo(c)) &&
		(!b.policy.Logical || !Implies(c, b.policy.Foreign) && c != spvbin.CapabilityAddresses)
}

// needAvailable takes the core version that has info if that is allowed, and else one of its extensions.
func (b *Builder) needAvailable(info *spvbin.Info, sort, name string) {
	choices := withoutForerunner(info.Extensions)
	at := slices.IndexFunc(choices, b.policy.Allows)
	switch {
	case (info.Version == 0 || info.Version > b.UsualVersion) && slices.ContainsFunc(info.Extensions, b.declares):
	case info.Version != 0 && info.Version <= b.policy.MaxVersion:
		b.Version = max(b.Version, info.Version)
	case at >= 0:
		if !slices.ContainsFunc(info.Extensions, b.declares) {
			b.NeedExtension(choices[at], "")
		}
	case len(info.Extensions) > 0:
		diag.Bail(b.policy.NeedsExtension(b.Pos, sort+name, choices[0]))
	case info.Version != 0:
		b.NeedVersion(info.Version, sort+name)
	}
}

// withoutForerunner leaves out NVIDIA's extension where one for all vendors has taken its place.
func withoutForerunner(choices []spvbin.Extension) []spvbin.Extension {
	if len(choices) > 1 && strings.HasPrefix(choices[0].String(), "SPV_NV_") {
		return choices[1:]
	}
	return choices
}

// declares reports whether the module has needed an extension so far.
func (b *Builder) declares(ext spvbin.Extension) bool { return slices.Contains(b.Extensions, ext) }

// NeedExtension declares an extension, or refuses what needs it.
func (b *Builder) NeedExtension(ext spvbin.Extension, what string) {
	if !b.policy.Allows(ext) {
		diag.Bail(b.policy.NeedsExtension(b.Pos, what, ext))
	}
	if !slices.Contains(b.Extensions, ext) {
		b.Extensions = append(b.Extensions, ext)
	}
}

// NeedVersion raises the module's version, or refuses what needs it.
func (b *Builder) NeedVersion(version spvbin.Version, what string) {
	if version > b.policy.MaxVersion {
		diag.Bail(b.policy.NeedsVersion(b.Pos, what, version))
	}
	b.Version = max(b.Version, version)
}

// UseVersion raises the module's version if the options allow it, and reports whether they do.
func (b *Builder) UseVersion(version spvbin.Version) bool {
	if version > max(b.UsualVersion, b.Version) {
		return false
	}
	b.Version = max(b.Version, version)
	return true
}

// HasWritten reports whether the module has an instruction with this core opcode.
func (b *Builder) HasWritten(op spvbin.Op) bool { return b.seenOps[op] }
