package forward

import (
	"cmp"
	"time"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Options are the settings of a translation. The zero value gives llvm-spirv's
// defaults, except that llspv legalizes what llvm-spirv would refuse.
type Options struct {
	// Name is the input's name in errors and warnings.
	Name string
	// Triple, if not empty, overrides the module's target triple.
	Triple string

	// MaxVersion is the latest SPIR-V version that may be used; 0 means any.
	// The result has the earliest version that holds the module.
	MaxVersion spvbin.Version
	// Extensions are those that may be used.
	Extensions []spvbin.Extension
	// DriverLLVMVersion is the release of LLVM whose llvm-spirv the driver reads SPIR-V with; 0 means a recent one.
	// For 15 and earlier, the module avoids what those crash on, and has annotations where they look for them.
	DriverLLVMVersion int
	// NoLegalize refuses what would need an extension or an emulation that llvm-spirv lacks.
	NoLegalize bool
	// Lossless adds notes from which package reverse rebuilds the same IR.
	Lossless bool

	// FPContract says which kernels get the ContractionOff execution mode.
	FPContract FPContract
	// KeepFMulAdd makes llvm.fmuladd a multiply and an add in place of OpenCL's mad.
	KeepFMulAdd bool
	// NoExtInsts keeps intrinsics from becoming OpenCL.std instructions.
	NoExtInsts bool
	// AllowIntrinsics are name prefixes. An intrinsic that has one, and no
	// translation, becomes a call to an imported function. "" matches all.
	AllowIntrinsics []string
	// Mem2Reg promotes allocas to values first.
	Mem2Reg bool
	// FunctionPointerSpace puts function pointers in the CodeSectionINTEL storage class.
	FunctionPointerSpace bool

	// DebugInfo is the instruction set that debug information is written in.
	DebugInfo DebugInfo
	// ExtraDIExpressions allows DWARF operations that the debug instruction set does not list.
	ExtraDIExpressions bool
	// AuxData keeps attributes and metadata in the NonSemantic.AuxData set.
	AuxData bool
	// KernelArgTypeStrings keeps kernel_arg_type and kernel_arg_type_qual in OpStrings.
	KernelArgTypeStrings bool

	// VerifyEach verifies the IR after each pass. A failure is of kind Internal, and names the pass.
	VerifyEach bool
	// Rewrote, if not nil, is told of each function that a pass changes, in order and maybe more than once.
	Rewrote func(function, pass string)
	// Trace, if not nil, is told how long each stage took.
	Trace func(stage string, took time.Duration)
}

// FPContract says when a driver may fuse floating-point operations.
type FPContract uint8

// The modes.
const (
	FPContractOn   FPContract = iota // where the IR allows it in all that a kernel runs
	FPContractOff                    // never
	FPContractFast                   // always
)

// DebugInfo is an instruction set for debug information.
type DebugInfo uint8

// The sets.
const (
	DebugInfoOpenCL100 DebugInfo = iota // OpenCL.DebugInfo.100
	DebugInfoLegacy                     // SPIRV.debug
	DebugInfoShader100                  // NonSemantic.Shader.DebugInfo.100
	DebugInfoShader200                  // NonSemantic.Shader.DebugInfo.200
)

var debugSets = [...]spvbin.Set{
	DebugInfoOpenCL100: spvbin.SetOpenCLDebug, DebugInfoLegacy: spvbin.SetLegacyDebug,
	DebugInfoShader100: spvbin.SetShaderDebug100, DebugInfoShader200: spvbin.SetShaderDebug200,
}

var contractions = [...]target.Contraction{
	FPContractOn: target.ContractAsMarked, FPContractOff: target.NeverContract, FPContractFast: target.AlwaysContract,
}

// env returns the options as the translator has them.
func (o *Options) env() *target.Env {
	if int(o.DebugInfo) >= len(debugSets) {
		diag.Bail(diag.Errorf(0, diag.BadOption, "there is no debug instruction set %d", o.DebugInfo).
			Hint("choose one of the DebugInfo constants"))
	}
	if int(o.FPContract) >= len(contractions) {
		diag.Bail(diag.Errorf(0, diag.BadOption, "there is no mode of contraction %d", o.FPContract).
			Hint("choose one of the FPContract constants"))
	}
	if o.DriverLLVMVersion < 0 || o.DriverLLVMVersion > int(release.Last) {
		diag.Bail(diag.Errorf(0, diag.BadOption, "LLVM %d is not a known release", o.DriverLLVMVersion).
			Hint("choose one up to %d, or 0 for a recent one", release.Last))
	}
	return &target.Env{
		Trace:                o.Trace,
		Rewrote:              o.Rewrote,
		VerifyEach:           o.VerifyEach,
		Triple:               o.Triple,
		MaxVersion:           cmp.Or(o.MaxVersion, spvbin.Version16),
		Extensions:           o.Extensions,
		DriverRelease:        ir.Release(o.DriverLLVMVersion),
		NoLegalize:           o.NoLegalize,
		Mem2Reg:              o.Mem2Reg,
		KeepFMulAdd:          o.KeepFMulAdd,
		NoExtInsts:           o.NoExtInsts,
		PassIntrinsics:       o.AllowIntrinsics,
		Lossless:             o.Lossless,
		Contraction:          contractions[o.FPContract],
		FunctionPointerSpace: o.FunctionPointerSpace,
		DebugSet:             debugSets[o.DebugInfo],
		ExtraDIExpressions:   o.ExtraDIExpressions,
		AuxData:              o.AuxData,
		KernelArgTypeStrings: o.KernelArgTypeStrings,
	}
}
