package main

import "github.com/llspv/llspv/spvbin"

// state says how far an extension is translated in each direction.
type state struct{ forward, reverse string }

var (
	both     = state{"yes", "yes"}
	readOnly = state{"no", "yes"}
)

// fallback is what becomes of a module that would use an extension that is not enabled.
type fallback string

const (
	refused   fallback = "error"
	rewritten fallback = "rewritten"
	dropped   fallback = "hint dropped"
	warned    fallback = "dropped, with a warning"
	annotated fallback = "kept as `UserSemantic`"
	plain     fallback = "written without its capability"
	unused    fallback = ""
)

type row struct {
	ext     spvbin.Extension
	form    string
	state   state
	without fallback
}

const (
	calls       = "`__spirv_*` calls"
	decorations = "`!spirv.Decorations`"
	conversions = "`__builtin_spirv_Convert*` calls"
)

var rows = []row{
	{spvbin.ExtEXTArithmeticFence, "`llvm.arithmetic.fence`", both, rewritten},
	{spvbin.ExtEXTFloat8, conversions, both, refused},
	{spvbin.ExtEXTImageRaw10Raw12, "results of `get_image_channel_data_type`", both, "not declared"},
	{spvbin.ExtEXTLongVector, "vectors of any length", both, rewritten},
	{spvbin.ExtEXTOcpMicroscalingTypes, conversions, state{"E2M1 only", "E2M1 only"}, refused},
	{spvbin.ExtEXTOptnone, "`optnone`", both, dropped},
	{spvbin.ExtEXTRelaxedPrintfStringAddressSpace, "`printf` with a format outside constant memory", both, rewritten},
	{spvbin.ExtEXTReplicatedComposites, "splats", readOnly, unused},
	{spvbin.ExtEXTShaderAtomicFloat16Add, "`atomicrmw fadd` on `half`, atomic builtins", both, rewritten},
	{spvbin.ExtEXTShaderAtomicFloatAdd, "`atomicrmw fadd` and `fsub`, atomic builtins", both, rewritten},
	{spvbin.ExtEXTShaderAtomicFloatMinMax, "`atomicrmw fmin` and `fmax`, atomic builtins", both, rewritten},
	{spvbin.ExtKHRAbort, "`llvm.trap`", both, rewritten},
	{spvbin.ExtKHRBfloat16, "`bfloat`", both, refused},
	{spvbin.ExtKHRBitInstructions, "`llvm.bitreverse`, `bitfield_*`, `bit_reverse`", both, rewritten},
	{spvbin.ExtKHRCooperativeMatrix, "`target(\"spirv.CooperativeMatrixKHR\")`, " + calls, both, refused},
	{spvbin.ExtKHRExpectAssume, "`llvm.expect`, `llvm.assume`", both, dropped},
	{spvbin.ExtKHRFloatControls, "`!spirv.ExecutionMode`", both, "SPIR-V 1.4"},
	{spvbin.ExtKHRFloatControls2, "fast-math flags", state{"no", "flags, not defaults"}, unused},
	{spvbin.ExtKHRFma, "`llvm.fma`", both, "OpenCL's `fma`"},
	{spvbin.ExtKHRIntegerDotProduct, "`dot`, `dot_acc_sat`, " + calls, both, "SPIR-V 1.6"},
	{spvbin.ExtKHRLinkonceOdr, "`linkonce_odr`", both, "[a copy in each module](differences.md#linkage)"},
	{spvbin.ExtKHRNoIntegerWrapDecoration, "`nsw`, `nuw`", both, "SPIR-V 1.4"},
	{spvbin.ExtKHRNonSemanticInfo, "debug information, `--spirv-preserve-auxdata`", both, "SPIR-V 1.6"},
	{spvbin.ExtKHRPoisonFreeze, "`freeze`", both, rewritten},
	{spvbin.ExtKHRShaderClock, "`clock_read_*`, `llvm.readcyclecounter`", both, refused},
	{spvbin.ExtKHRSubgroupRotate, "`sub_group_rotate`, `sub_group_clustered_rotate`", both, refused},
	{spvbin.ExtKHRUniformGroupInstructions, "`work_group_*_mul`, `_and`, `_or`, `_xor`", both, refused},
	{spvbin.ExtKHRUntypedPointers, "`ptr`", both, "pointees are inferred"},

	{spvbin.ExtINTEL16bitAtomics, "atomics on `i16` and `bfloat`", both, "`i16`: " + plain + "; `bfloat`: " + refused},
	{spvbin.ExtINTEL2dBlockIo, calls, both, refused},
	{spvbin.ExtINTELArbitraryPrecisionFixedPoint, calls, both, refused},
	{spvbin.ExtINTELArbitraryPrecisionFloatingPoint, calls, both, refused},
	{spvbin.ExtINTELArbitraryPrecisionIntegers, "integers of any width", both, rewritten},
	{spvbin.ExtINTELBfloat16Arithmetic, "arithmetic on `bfloat`", both, refused},
	{spvbin.ExtINTELBfloat16Conversion, "`intel_convert_*bfloat16*`, " + calls, both, refused},
	{spvbin.ExtINTELBindlessImages, calls, both, refused},
	{spvbin.ExtINTELBlockingPipes, calls, both, refused},
	{spvbin.ExtINTELCacheControls, decorations + ", `!spirv.DecorationCacheControlINTEL`", both,
		"the first: " + refused + "; the second: " + dropped},
	{spvbin.ExtINTELComplexFloatMulDiv, calls, both, refused},
	{spvbin.ExtINTELDebugModule, "`!DIModule`", state{"as a stand-in", "yes"}, unused},
	{spvbin.ExtINTELDeviceBarrier, "barriers of device scope", both, plain},
	{spvbin.ExtINTELDeviceSideAvcMotionEstimation, "`intel_sub_group_avc_*`", both, refused},
	{spvbin.ExtINTELFloat4, conversions, both, refused},
	{spvbin.ExtINTELFloatControls2, "`!spirv.ExecutionMode`, `\"VCFloatControl\"`", both, refused},
	{spvbin.ExtINTELFpConversions, "`__builtin_spirv_Clamp*` and `StochasticRound*` calls", both, refused},
	{spvbin.ExtINTELFpFastMathMode, "`contract`, `reassoc`", both, dropped},
	{spvbin.ExtINTELFpMaxError, "`llvm.fpbuiltin.*`, `!fpmath`", both,
		"the first: " + refused + "; the second: " + dropped},
	{spvbin.ExtINTELFpgaArgumentInterfaces, "`!spirv.ParameterDecorations`", both, refused},
	{spvbin.ExtINTELFpgaBufferLocation, "`!kernel_arg_buffer_location`, annotations", both, dropped},
	{spvbin.ExtINTELFpgaClusterAttributes, "`!stall_enable`, `!stall_free`", both, dropped},
	{spvbin.ExtINTELFpgaDspControl, "`!prefer_dsp`", both, dropped},
	{spvbin.ExtINTELFpgaInvocationPipeliningAttributes,
		"`!initiation_interval`, `!max_concurrency`, `!pipeline_kernel`", both, dropped},
	{spvbin.ExtINTELFpgaLatencyControl, "annotations", both, annotated},
	{spvbin.ExtINTELFpgaLoopControls, "`!llvm.loop`", both, dropped},
	{spvbin.ExtINTELFpgaMemoryAccesses, "annotations", both, annotated},
	{spvbin.ExtINTELFpgaMemoryAttributes, "annotations", both, annotated},
	{spvbin.ExtINTELFpgaReg, "the annotation `__builtin_intel_fpga_reg`", both, dropped},
	{spvbin.ExtINTELFunctionPointers, "functions' addresses, indirect calls", both, rewritten},
	{spvbin.ExtINTELFunctionVariants, "one device's variant", state{"no", "with `--fnvar-spec-enable`"}, unused},
	{spvbin.ExtINTELGlobalVariableDecorations, decorations, both, refused},
	{spvbin.ExtINTELGlobalVariableFpgaDecorations, decorations, both, refused},
	{spvbin.ExtINTELGlobalVariableHostAccess, decorations, both, refused},
	{spvbin.ExtINTELHwThreadQueries, "`__spirv_BuiltIn*`", both, refused},
	{spvbin.ExtINTELInlineAssembly, "`asm`", both, refused},
	{spvbin.ExtINTELInt4, "`i4`, " + conversions, both, rewritten},
	{spvbin.ExtINTELIoPipes, "`!io_pipe_id`", both, refused},
	{spvbin.ExtINTELJointMatrix, "`target(\"spirv.JointMatrixINTEL\")`, " + calls, both, refused},
	{spvbin.ExtINTELKernelAttributes, "`!max_work_group_size`, `!ip_interface` and the like", both, warned},
	{spvbin.ExtINTELLongComposites, "structs and constants of over 65,532 members", both,
		"arrays: " + rewritten + "; structs: " + refused},
	{spvbin.ExtINTELLoopFuse, "`!loop_fuse`", both, dropped},
	{spvbin.ExtINTELMaskedGatherScatter, "`llvm.masked.gather` and `scatter`, vectors of pointers", both, rewritten},
	{spvbin.ExtINTELMaximumRegisters, "`!RegisterAllocMode`", both, annotated},
	{spvbin.ExtINTELMediaBlockIo, "`intel_sub_group_media_block_*`", both, refused},
	{spvbin.ExtINTELMemoryAccessAliasing, "`!alias.scope`, `!noalias`", both, dropped},
	{spvbin.ExtINTELPredicatedIo, calls, both, refused},
	{spvbin.ExtINTELRoundedDivideSqrt, "constrained `fdiv` and `sqrt`", state{"yes", "as " + calls}, refused},
	{spvbin.ExtINTELRuntimeAligned, "`!kernel_arg_runtime_aligned`", both, dropped},
	{spvbin.ExtINTELSigmoid, calls, both, refused},
	{spvbin.ExtINTELSplitBarrier, "`intel_work_group_barrier_*`, " + calls, both, refused},
	{spvbin.ExtINTELSubgroupBufferPrefetch, "`intel_sub_group_block_prefetch_*`, " + calls, both, refused},
	{spvbin.ExtINTELSubgroupMatrixMultiplyAccumulate, calls, both, refused},
	{spvbin.ExtINTELSubgroupMatrixMultiplyAccumulateFloat4, calls, both, refused},
	{spvbin.ExtINTELSubgroupMatrixMultiplyAccumulateFloat8, calls, both, refused},
	{spvbin.ExtINTELSubgroupRequirements, "`!intel_reqd_sub_group_size` of -1", both, "`SubgroupSize` of -1"},
	{spvbin.ExtINTELSubgroupScaledMatrixMultiplyAccumulate, calls, both, refused},
	{spvbin.ExtINTELSubgroups, "`intel_sub_group_*`", both, refused},
	{spvbin.ExtINTELTaskSequence, calls, both, refused},
	{spvbin.ExtINTELTensorFloat32Conversion, calls, both, refused},
	{spvbin.ExtINTELTernaryBitwiseFunction, calls, both, refused},
	{spvbin.ExtINTELTokenType, "`token`", both, refused},
	{spvbin.ExtINTELUnstructuredLoopControls, "`!llvm.loop` on a loop with no exit", both, dropped},
	{spvbin.ExtINTELUsmStorageClasses, "address spaces 5 and 6", both, "address space 1"},
	{spvbin.ExtINTELVariableLengthArray, "dynamic `alloca`, `llvm.stacksave`", both, refused},
	{spvbin.ExtINTELVectorCompute, "`\"VC*\"` attributes, vectors of any length, private globals", both,
		"hints dropped, with a warning; other attributes: error; the rest rewritten"},
}
