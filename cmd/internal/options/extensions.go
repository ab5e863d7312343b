package options

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/spvbin"
)

// extensionEdit is one item of --spirv-ext.
type extensionEdit struct {
	allows    bool
	all       bool
	extension spvbin.Extension // unless all
}

// setExtensions reads a list such as "-all,+SPV_KHR_linkonce_odr".
func setExtensions(s *Settings, list string) error {
	for item := range strings.SplitSeq(list, ",") {
		if len(item) < 2 || item[0] != '+' && item[0] != '-' {
			return errors.New("expected format is: --spirv-ext=+EXT_NAME,-EXT_NAME")
		}
		name := item[1:]
		extension, isKnown := spvbin.LookupExtension(name)
		if !isKnown && name != "all" {
			return fmt.Errorf("Unknown extension '%s' was specified via --spirv-ext option", name)
		}
		s.extensionEdits = append(s.extensionEdits, extensionEdit{item[0] == '+', !isKnown, extension})
	}
	return nil
}

// applyExtensionEdits starts forward with no extension allowed, and reverse with all.
// On the way to SPIR-V, +all allows only what the chosen release can read.
func (s *Settings) applyExtensionEdits() {
	allowed, disabled := &s.Forward.Extensions, &s.Reverse.DisabledExtensions
	for _, edit := range s.extensionEdits {
		switch {
		case edit.all && edit.allows:
			*allowed = with(*allowed, forward.DriverExtensions(s.Forward.DriverLLVMVersion)...)
			*disabled = nil
		case edit.all:
			*allowed, *disabled = nil, spvbin.Extensions()
		case edit.allows:
			*allowed, *disabled = with(*allowed, edit.extension), without(*disabled, edit.extension)
		default:
			*allowed, *disabled = without(*allowed, edit.extension), with(*disabled, edit.extension)
		}
	}
}

func with(set []spvbin.Extension, more ...spvbin.Extension) []spvbin.Extension {
	set = append(set, more...)
	slices.Sort(set)
	return slices.Compact(set)
}

func without(set []spvbin.Extension, gone spvbin.Extension) []spvbin.Extension {
	return slices.DeleteFunc(set, func(ext spvbin.Extension) bool { return ext == gone })
}

// allowImpliedExtension allows non-semantic instructions if a flag asks for some, unless --spirv-ext forbids them.
func (s *Settings) allowImpliedExtension() {
	const ext = spvbin.ExtKHRNonSemanticInfo
	set := s.Forward.DebugInfo
	wanted := s.Forward.AuxData || set == forward.DebugInfoShader100 || set == forward.DebugInfoShader200
	if wanted && !slices.Contains(s.Reverse.DisabledExtensions, ext) {
		s.Forward.Extensions = append(s.Forward.Extensions, ext)
	}
}
