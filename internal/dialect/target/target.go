// Package target says what a translation may use and accept, and how it should choose.
package target

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Env is the settings of one forward translation, and its warnings.
type Env struct {
	Trace
	Profile // set by Configure

	// Rewrote, unless nil, is told of each function that a pass changes.
	Rewrote    func(function, pass string)
	VerifyEach bool // verify the IR after each pass

	Triple                 string // unless empty, it overrides the module's
	MinVersion, MaxVersion spvbin.Version
	PointerBits            int                // 32 or 64
	Extensions             []spvbin.Extension // those that may be used
	VectorCompute          bool               // the module is marked for SPV_INTEL_vector_compute, which is enabled

	NoLegalize     bool     // refuse what llvm-spirv cannot emulate
	Mem2Reg        bool     // promote allocas to values first
	KeepFMulAdd    bool     // llvm.fmuladd becomes a multiply and an add, not mad
	NoExtInsts     bool     // intrinsics may not become OpenCL.std instructions
	PassIntrinsics []string // intrinsics with one of these prefixes stay calls if nothing translates them

	DriverRelease        ir.Release  // of the llvm-spirv that will read the module; 0 if not known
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

// NeedsExtension returns the refusal of what, which ext would allow.
func (e *Env) NeedsExtension(pos diag.Pos, what string, ext spvbin.Extension) *diag.Error {
	if e.API == Vulkan && isOnlyForKernels(ext) {
		return diag.Errorf(pos, diag.Unsupported, "%s needs %s, which is only for kernels", what, ext).
			Hint("write the shader without it")
	}
	return diag.New(pos, diagnostic.ExtensionOff, "%s needs the extension %s", what, ext).
		With(diag.Facts{Subject: what, Needs: ext.String()}).
		Hint("enable it with --spirv-ext=+%s", ext)
}

// NeedsLongVector returns the refusal of a vector type whose length either of two extensions would allow.
func (e *Env) NeedsLongVector(pos diag.Pos, t *ir.Type) *diag.Error {
	err := e.NeedsExtension(pos, "the type "+t.String(), spvbin.ExtEXTLongVector)
	if err.Kind == diag.NeedsExtension {
		err.Code = diagnostic.VectorLength
		err.Cause += " or " + spvbin.ExtINTELVectorCompute.String()
		err.Facts.Found = uint64(t.Lanes())
	}
	return err
}

// NeedsIntegerWidth returns the refusal of an integer type whose width SPIR-V lacks.
func NeedsIntegerWidth(pos diag.Pos, bits int) *diag.Error {
	const ext = spvbin.ExtINTELArbitraryPrecisionIntegers
	return diag.New(pos, diagnostic.IntegerWidth, "SPIR-V has no integers of %d bits", bits).
		With(diag.Facts{Needs: ext.String(), Found: uint64(bits)}).
		Hint("enable them with --spirv-ext=+%s", ext)
}

// NeedsVersion returns the refusal of what, which a version above MaxVersion would allow.
func (e *Env) NeedsVersion(pos diag.Pos, what string, version spvbin.Version) *diag.Error {
	err := diag.New(pos, diagnostic.LaterVersion, "%s needs SPIR-V %s, and the latest allowed is %s",
		what, version, e.MaxVersion)
	return err.With(diag.Facts{Subject: what, Found: uint64(version), Most: uint64(e.MaxVersion)}).
		Hint("allow it with --spirv-max-version=%s", version)
}
