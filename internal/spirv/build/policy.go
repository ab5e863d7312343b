package build

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// Policy is what a module may ask of its consumer.
type Policy struct {
	Options

	MinVersion, MaxVersion spvbin.Version

	// Foreign is the capability that would make the module one of another sort, such as Shader for kernels.
	Foreign spvbin.Capability
	Logical bool // the module may not have the Addresses capability
}

// Options knows which extensions the user allowed, and how to tell them that more is needed.
type Options interface {
	Allows(ext spvbin.Extension) bool
	NeedsExtension(pos diag.Pos, what string, ext spvbin.Extension) *diag.Error
	NeedsVersion(pos diag.Pos, what string, version spvbin.Version) *diag.Error
}
