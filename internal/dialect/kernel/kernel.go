// Package kernel holds what both directions know beyond the grammar: which of LLVM
// IR's flags, attributes, attachments, annotations, address spaces and functions
// stand for which decorations, modes, storage classes and instructions, and the
// rules for vendors' operands. It keeps no state and changes no module.
package kernel

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Mark is one decoration and its name in the IR.
type Mark struct {
	Name       string
	Decoration spvbin.Decoration
}

// NameOf returns what a table calls a decoration, or "".
func NameOf(table []Mark, decoration spvbin.Decoration) string {
	for _, row := range table {
		if row.Decoration == decoration {
			return row.Name
		}
	}
	return ""
}

// MaxError is the attribute of a call, or the attachment of another instruction,
// that says in text how many ULPs of error it may have.
const MaxError = "fpbuiltin-max-error"

// RegisterText is the annotation that stands for OpFPGARegINTEL.
const RegisterText = "__builtin_intel_fpga_reg"

// Memory lists the {name:values} of annotations that describe memory on an FPGA.
var Memory = []Mark{
	{"register", spvbin.DecorationRegisterINTEL},
	{"memory", spvbin.DecorationMemoryINTEL},
	{"numbanks", spvbin.DecorationNumbanksINTEL},
	{"bankwidth", spvbin.DecorationBankwidthINTEL},
	{"private_copies", spvbin.DecorationMaxPrivateCopiesINTEL},
	{"max_replicates", spvbin.DecorationMaxReplicatesINTEL},
	{"simple_dual_port", spvbin.DecorationSimpleDualPortINTEL},
	{"true_dual_port", spvbin.DecorationTrueDualPortINTEL},
	{"merge", spvbin.DecorationMergeINTEL},
	{"bank_bits", spvbin.DecorationBankBitsINTEL},
	{"force_pow2_depth", spvbin.DecorationForcePow2DepthINTEL},
	{"stride_size", spvbin.DecorationStridesizeINTEL},
	{"word_size", spvbin.DecorationWordsizeINTEL},
	{"sycl-buffer-location", spvbin.DecorationBufferLocationINTEL},
	{"sycl-latency-anchor-id", spvbin.DecorationLatencyControlLabelINTEL},
	{"sycl-latency-constraint", spvbin.DecorationLatencyControlConstraintINTEL},
}

// Accesses lists the decorations of SPV_INTEL_fpga_memory_accesses, by their bit in an annotation's {params:mask}.
var Accesses = []spvbin.Decoration{
	spvbin.DecorationBurstCoalesceINTEL, spvbin.DecorationCacheSizeINTEL,
	spvbin.DecorationDontStaticallyCoalesceINTEL, spvbin.DecorationPrefetchINTEL,
}

// Function lists the attachments that tune a function for an FPGA. One whose decoration has no operand holds a 1.
var Function = []Mark{
	{"stall_enable", spvbin.DecorationStallEnableINTEL},
	{"stall_free", spvbin.DecorationStallFreeINTEL},
	{"loop_fuse", spvbin.DecorationFuseLoopsInFunctionINTEL},
	{"prefer_dsp", spvbin.DecorationMathOpDSPModeINTEL},
	{"initiation_interval", spvbin.DecorationInitiationIntervalINTEL},
	{"max_concurrency", spvbin.DecorationMaxConcurrencyINTEL},
	{"pipeline_kernel", spvbin.DecorationPipelineEnableINTEL},
}

// VectorCompute lists the string attributes of SPV_INTEL_vector_compute.
var VectorCompute = []Mark{
	{VectorFunction, spvbin.DecorationVectorComputeFunctionINTEL},
	{"VCStackCall", spvbin.DecorationStackCallINTEL},
	{"VCSIMTCall", spvbin.DecorationSIMTCallINTEL},
	{"VCCallable", spvbin.DecorationVectorComputeCallableFunctionINTEL},
	{"VCGlobalVariable", spvbin.DecorationVectorComputeVariableINTEL},
	{"VCByteOffset", spvbin.DecorationGlobalVariableOffsetINTEL},
	{"VCVolatile", spvbin.DecorationVolatile},
	{"VCArgumentIOKind", spvbin.DecorationFuncParamIOKindINTEL},
	{"VCSingleElementVector", spvbin.DecorationSingleElementVectorINTEL},
	{"VCMediaBlockIO", spvbin.DecorationMediaBlockIOINTEL},
}

// UsesVectorCompute reports whether a function or variable has one of those attributes.
func UsesVectorCompute(m *ir.Module) bool {
	for g := range m.Globals() {
		if slices.ContainsFunc(VectorCompute,
			func(row Mark) bool { _, ok := g.Attrs.OfFunc().Lookup(row.Name); return ok }) {
			return true
		}
	}
	return false
}

// The attributes of a function that do more than stand for one decoration.
const (
	VectorFunction    = "VCFunction"
	FloatControl      = "VCFloatControl" // the modes for floating point, as one number
	SharedMemorySize  = "VCSLMSize"
	NamedBarrierCount = "VCNamedBarrierCount"
)

// The parts of FloatControl.
const (
	AlternateFloats = 1 // the ALT mode, in place of IEEE's
	RoundingShift   = 4 // where the two bits of the rounding mode are
)

// Roundings lists the rounding modes by their number in "VCFloatControl".
var Roundings = [4]struct {
	Mode     spvbin.FPRoundingMode
	OfKernel spvbin.ExecutionMode
}{
	{spvbin.FPRoundingModeRTE, spvbin.ExecutionModeRoundingModeRTE},
	{spvbin.FPRoundingModeRTP, spvbin.ExecutionModeRoundingModeRTPINTEL},
	{spvbin.FPRoundingModeRTN, spvbin.ExecutionModeRoundingModeRTNINTEL},
	{spvbin.FPRoundingModeRTZ, spvbin.ExecutionModeRoundingModeRTZ},
}

// Denormals returns the bit of "VCFloatControl" that keeps denormal numbers of a width.
func Denormals(width uint32) uint32 {
	switch width {
	case 16:
		return 1 << 10
	case 32:
		return 1 << 7
	case 64:
		return 1 << 6
	}
	return 0
}
