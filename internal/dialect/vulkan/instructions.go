package vulkan

import (
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// DebugPrintf is the variadic function that stands for that instruction. Each call has its format as an attribute.
const (
	DebugPrintf     = "spirv.debug.printf"
	FormatAttribute = "spirv.format"
)

// stagedInstructions lists the instructions that only some stages have, beside those that need derivatives.
var stagedInstructions = [...]struct {
	op         spvbin.Op
	stages     Stages
	terminates bool // it ends the invocation, and so its block
}{
	{spvbin.OpKill, Fragment, true},
	{spvbin.OpTerminateInvocation, Fragment, true},
	{spvbin.OpDemoteToHelperInvocation, Fragment, false},
	{spvbin.OpIsHelperInvocationEXT, Fragment, false},
	{spvbin.OpBeginInvocationInterlockEXT, Fragment, false},
	{spvbin.OpEndInvocationInterlockEXT, Fragment, false},
	{spvbin.OpEmitVertex, Geometry, false},
	{spvbin.OpEndPrimitive, Geometry, false},
	{spvbin.OpEmitStreamVertex, Geometry, false},
	{spvbin.OpEndStreamPrimitive, Geometry, false},
	{spvbin.OpEmitMeshTasksEXT, Task, true},
	{spvbin.OpSetMeshOutputsEXT, Mesh, false},
	{spvbin.OpTraceRayKHR, tracers, false},
	{spvbin.OpExecuteCallableKHR, tracers | Callable, false},
	{spvbin.OpReportIntersectionKHR, Intersection, false},
	{spvbin.OpIgnoreIntersectionKHR, AnyHit, true},
	{spvbin.OpTerminateRayKHR, AnyHit, true},
}

// StagesWithInstruction returns the stages that may use an instruction.
// Those with work-groups need an execution mode too, for derivatives.
func StagesWithInstruction(op spvbin.Op) Stages {
	for _, row := range stagedInstructions {
		if row.op == op {
			return row.stages
		}
	}
	if NeedsDerivatives(op) {
		return Fragment | Grouped
	}
	return AllStages
}

// Terminates reports whether an instruction ends its invocation. In IR it is a call before an unreachable.
func Terminates(op spvbin.Op) bool {
	for _, row := range stagedInstructions {
		if row.op == op {
			return row.terminates
		}
	}
	return false
}

// NeedsDerivatives reports whether an instruction reads the values of the other threads of its quad.
func NeedsDerivatives(op spvbin.Op) bool {
	if op >= spvbin.OpDPdx && op <= spvbin.OpFwidthCoarse || op == spvbin.OpImageQueryLod {
		return true
	}
	info := op.Info()
	return info != nil && strings.HasSuffix(info.Name, "ImplicitLod")
}

// JoinsThreads reports whether an instruction that is no group operation still depends on which threads run
// it together.
func JoinsThreads(op spvbin.Op) bool {
	switch op {
	case spvbin.OpEmitMeshTasksEXT, spvbin.OpSetMeshOutputsEXT, spvbin.OpBeginInvocationInterlockEXT,
		spvbin.OpEndInvocationInterlockEXT, spvbin.OpCooperativeMatrixLoadKHR, spvbin.OpCooperativeMatrixStoreKHR,
		spvbin.OpCooperativeMatrixMulAddKHR:
		return true
	default:
		return NeedsDerivatives(op)
	}
}

// StagedIntrinsics lists the llvm.spv.* intrinsics that are one instruction of a fragment shader, in both directions.
// LLVM 22 is the first with all of them.
var StagedIntrinsics = [...]struct {
	Name ir.Intrinsic
	Op   spvbin.Op
}{
	{"llvm.spv.discard", spvbin.OpDemoteToHelperInvocation},
	{"llvm.spv.ddx", spvbin.OpDPdx},
	{"llvm.spv.ddy", spvbin.OpDPdy},
	{"llvm.spv.fwidth", spvbin.OpFwidth},
	{"llvm.spv.ddx.fine", spvbin.OpDPdxFine},
	{"llvm.spv.ddy.fine", spvbin.OpDPdyFine},
	{"llvm.spv.ddx.coarse", spvbin.OpDPdxCoarse},
	{"llvm.spv.ddy.coarse", spvbin.OpDPdyCoarse},
}
