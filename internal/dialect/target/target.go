// Package target says what a translation may use and accept, and how it should choose.
package target

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Env is the settings of one forward translation, and its warnings.
type Env struct {
	Trace

	// Rewrote, unless nil, is told of each function that a pass changes.
	Rewrote    func(function, pass string)
	VerifyEach bool // verify the IR after each pass

	Triple                 string // unless empty, it overrides the module's
	MinVersion, MaxVersion spvbin.Version
	PointerBits            int                // 32 or 64
	Extensions             []spvbin.Extension // those that may be used
	Shader                 bool               // logical SPIR-V for Vulkan, not a kernel
	VectorCompute          bool               // the module is marked for SPV_INTEL_vector_compute, which is enabled

	NoLegalize     bool     // refuse what llvm-spirv cannot emulate
	Mem2Reg        bool     // promote allocas to values first
	KeepFMulAdd    bool     // llvm.fmuladd becomes a multiply and an add, not mad
	NoExtInsts     bool     // intrinsics may not become OpenCL.std instructions
	PassIntrinsics []string // intrinsics with one of these prefixes stay calls if nothing translates them

	Lossless             bool        // add notes from which the same IR can be rebuilt
	Contraction          Contraction // which kernels forbid fusing
	FunctionPointerSpace bool        // pointers to functions are in the CodeSectionINTEL storage class
	DebugSet             spvbin.Set  // the instruction set of debug information
	ExtraDIExpressions   bool        // allow DWARF operations that the set does not list
	AuxData              bool        // keep attributes and metadata in NonSemantic.AuxData
	KernelArgTypeStrings bool        // keep kernel_arg_type and kernel_arg_type_qual in OpStrings

	Warnings diag.Warnings
}

// Contraction says when a driver may fuse floating-point operations.
type Contraction uint8

// The modes.
const (
	ContractAsMarked Contraction = iota // where the IR allows it in all that a kernel runs
	NeverContract
	AlwaysContract
)

// Allows reports whether the extension may be used.
func (e *Env) Allows(ext spvbin.Extension) bool { return slices.Contains(e.Extensions, ext) }

// Passes reports whether an intrinsic that nothing translates may stay a call.
func (e *Env) Passes(name string) bool {
	return slices.ContainsFunc(e.PassIntrinsics, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Warn records a warning.
func (e *Env) Warn(w *diag.Error) { e.Warnings.Add(w) }

// NeedsExtension returns the refusal of what, which ext would allow. It has
// llvm-spirv's phrases, since scripts match them.
func (e *Env) NeedsExtension(pos diag.Pos, what string, ext spvbin.Extension) *diag.Error {
	if e.Shader && isOnlyForKernels(ext) {
		return diag.Errorf(pos, diag.Unsupported, "%s needs %s, which is only for kernels", what, ext).Hint("write the shader without it")
	}
	return diag.Errorf(pos, diag.NeedsExtension, "RequiresExtension: Feature requires the following SPIR-V extension:\n %s\n"+
		"NOTE: LLVM module contains %s, translation of which requires this extension", ext, what).
		Hint("enable it with --spirv-ext=+%s", ext)
}

// NeedsLongVector returns the refusal of a vector type whose length either of two extensions would allow.
func (e *Env) NeedsLongVector(pos diag.Pos, t *ir.Type) *diag.Error {
	err := e.NeedsExtension(pos, "the type "+t.String(), spvbin.ExtEXTLongVector)
	err.Cause = strings.Replace(err.Cause, "\nNOTE", " or "+spvbin.ExtINTELVectorCompute.String()+"\nNOTE", 1)
	return err
}

// NeedsVersion returns the refusal of what, which a version above MaxVersion would allow.
func (e *Env) NeedsVersion(pos diag.Pos, what string, version spvbin.Version) *diag.Error {
	return diag.Errorf(pos, diag.NeedsVersion, "RequiresVersion: Cannot fulfill SPIR-V version restriction:\n"+
		"SPIR-V version was restricted to at most %s (%d) but a construct from the input requires SPIR-V version %s (%d) or above: %s",
		e.MaxVersion, e.MaxVersion, version, version, what).Hint("allow it with --spirv-max-version=%s", version)
}
