package target

import "github.com/llspv/llspv/spvbin"

// API is the client that runs a module. Its specification has rules of its own for operands and scopes.
type API uint8

// The clients.
const (
	OpenCL API = iota + 1
	Vulkan
)

// Profile is what the SPIR-V of one sort of target has and lacks. A pass asks for the fact that it depends on.
type Profile struct {
	API API

	// Base is the capability that every module has, and Foreign the one that would make it a module of the other sort.
	Base, Foreign spvbin.Capability

	Logical       bool // pointers are no numbers, have no alignment, and cannot be stored, chosen or passed
	Structured    bool // control flow must nest, and convergence tokens say how
	RuntimeArrays bool // an array of length 0 has the length of its buffer
	Structors     bool // a module may have kernels that run when it is loaded and unloaded

	Math          spvbin.Set // the extended instructions
	LongestVector uint64     // in lanes, without an extension

	// An integer whose bits are counted has from LeastCounted to MostCounted of them.
	LeastCounted, MostCounted int
	ReversedWidth             int // of the integers whose bits can be reversed without an extension; 0 for none

	WidestScope          spvbin.Scope
	NarrowestAtomicScope spvbin.Scope // a fence may have any
}

// The profiles.
var (
	Kernels = Profile{
		API:                  OpenCL,
		Base:                 spvbin.CapabilityKernel,
		Foreign:              spvbin.CapabilityShader,
		Structors:            true,
		Math:                 spvbin.SetOpenCL,
		LongestVector:        16,
		LeastCounted:         8,
		MostCounted:          64,
		WidestScope:          spvbin.ScopeCrossDevice,
		NarrowestAtomicScope: spvbin.ScopeWorkgroup,
	}
	Shaders = Profile{
		API:                  Vulkan,
		Base:                 spvbin.CapabilityShader,
		Foreign:              spvbin.CapabilityKernel,
		Logical:              true,
		Structured:           true,
		RuntimeArrays:        true,
		Math:                 spvbin.SetGLSL,
		LongestVector:        4,
		LeastCounted:         32,
		MostCounted:          32,
		ReversedWidth:        32,
		WidestScope:          spvbin.ScopeDevice,
		NarrowestAtomicScope: spvbin.ScopeInvocation,
	}
)

// HasKernelOps reports whether the instructions and decorations that need the Kernel capability can be used.
func (p *Profile) HasKernelOps() bool { return p.Base == spvbin.CapabilityKernel }
