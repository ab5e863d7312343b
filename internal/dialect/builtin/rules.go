package builtin

import "github.com/llspv/llspv/spvbin"

// rule gives the types of a run of instructions, which the grammar does not: what the result must
// be, and then each operand. Operands past the list are free. See checkUnruled for an instruction with no rule.
// The first rule that has an instruction counts, so exceptions come before the runs that hold them.
type rule[Number ~uint16 | ~uint32] struct {
	first, last Number // last is zero for one instruction
	wants       wants
	more        func(*checker) // checks what wants cannot say
}

type wants = []want

const (
	byGrammar = anything              // a literal, a scope or memory semantics
	aRange    = tAggregate | tPointer // the Khronos reader takes it by address
	aPoint    = tFloat | n1 | n2 | n3 | n4
	aShuffle  = tNumber | n2 | n4 | nMore
	halves    = pointsTo | tFloat | w16 | n1
)

// What several rules share.
var (
	onFloats         = wants{tFloat, asT | andOn}
	onIntegers       = wants{tInt, asT | andOn}
	onWords          = wants{tInt | w32, asT | andOn}
	testFloats       = wants{tBool | lanesAsT, tFloat | setsT, asT}
	updateFloat      = wants{tFloat | n1, pointsTo | asT | writable, byGrammar, byGrammar, asT}
	vote             = wants{aBool, byGrammar, aBool}
	exchange         = wants{tPlain, byGrammar, asT, anInt}
	reduceIntegers   = wants{tInt, byGrammar, byGrammar, asT}
	reduceFloats     = wants{tFloat, byGrammar, byGrammar, asT}
	reduceBools      = wants{tBool, byGrammar, byGrammar, asT}
	queryKernel      = wants{aWord, aFunction, pointsTo, aWord, aWord}
	withSecondResult = wants{tFloat, asT, pointsTo | asT | writable}
	withExponent     = wants{tFloat, asT, pointsTo | writable | tInt | w32 | lanesAsT}
	byWords          = wants{tFloat, asT, tInt | w32 | lanesAsT}
	measure          = wants{laneOfT, aPoint | setsT, asT}
	loadHalves       = wants{tFloat | nVector, aSize, halves}
)

var coreRules = [...]rule[spvbin.Op]{
	{spvbin.OpConstantSampler, 0, wants{aSampler}, nil},
	{spvbin.OpImageTexelPointer, 0, wants{tPointer | n1, pointsTo | anImage, tInt, anInt}, nil},
	{spvbin.OpLoad, 0, wants{anything, pointsTo | asT}, nil},
	{spvbin.OpStore, 0, wants{anything, pointsTo | asT | writable, setsT}, nil},
	{spvbin.OpCopyMemory, spvbin.OpCopyMemorySized, wants{anything, pointsTo | writable, pointsTo}, (*checker).copySize},
	{spvbin.OpAccessChain, spvbin.OpPtrAccessChain, wants{pointsTo, pointsTo, anInt | andOn}, (*checker).accessChain},
	{spvbin.OpArrayLength, 0, wants{aWord, pointsTo | tAggregate}, nil},
	{spvbin.OpGenericPtrMemSemantics, 0, wants{aWord, pointsTo | generic}, nil},
	{spvbin.OpInBoundsPtrAccessChain, 0, wants{pointsTo, pointsTo, anInt | andOn}, (*checker).accessChain},
	{spvbin.OpVectorExtractDynamic, 0, wants{laneOfT, tPlain | nVector | setsT, anInt}, nil},
	{spvbin.OpVectorInsertDynamic, 0, wants{tPlain | nVector, asT, laneOfT, anInt}, nil},
	{spvbin.OpVectorShuffle, 0, wants{tPlain | nVector, tPlain | nVector, tPlain | nVector}, (*checker).vectorShuffle},
	{spvbin.OpCompositeConstruct, 0, nil, (*checker).construct},
	{spvbin.OpCompositeExtract, 0, nil, (*checker).member},
	{spvbin.OpCompositeInsert, 0, wants{anything, anything, asT}, (*checker).member},
	{spvbin.OpCopyObject, 0, wants{anything, asT}, nil},
	{spvbin.OpTranspose, 0, nil, (*checker).needsMatrix},

	{spvbin.OpSampledImage, 0, wants{aSampledImage, anImage, aSampler}, (*checker).sampledImage},
	{spvbin.OpImageSampleImplicitLod, spvbin.OpImageSampleExplicitLod, wants{tNumber | n4, aSampledImage, tNumber | w32}, (*checker).texel},
	{spvbin.OpImageSampleDrefImplicitLod, spvbin.OpImageSampleDrefExplicitLod, wants{tNumber | n1, aSampledImage, tFloat | w32, aFloat}, (*checker).texel},
	{spvbin.OpImageSampleProjImplicitLod, spvbin.OpImageSampleProjExplicitLod, wants{tNumber | n4, aSampledImage, tFloat | w32 | nVector}, (*checker).texel},
	{spvbin.OpImageSampleProjDrefImplicitLod, spvbin.OpImageSampleProjDrefExplicitLod, wants{tNumber | n1, aSampledImage, tFloat | w32 | nVector, aFloat}, (*checker).texel},
	{spvbin.OpImageFetch, 0, wants{tNumber | n4, anImage, tInt | w32}, (*checker).texel},
	{spvbin.OpImageGather, 0, wants{tNumber | w32 | n4, aSampledImage, tFloat | w32, aWord}, (*checker).texel},
	{spvbin.OpImageDrefGather, 0, wants{tNumber | w32 | n4, aSampledImage, tFloat | w32, aFloat}, (*checker).texel},
	{spvbin.OpImageRead, 0, wants{tNumber, anImage, tInt | w32}, (*checker).texel},
	{spvbin.OpImageWrite, 0, wants{anything, anImage, tInt | w32, tNumber | setsT}, (*checker).texel},
	{spvbin.OpImage, 0, wants{anImage, aSampledImage}, (*checker).sampledImage},
	{spvbin.OpImageQueryFormat, spvbin.OpImageQueryOrder, wants{anInt, anImage}, nil},
	{spvbin.OpImageQuerySizeLod, spvbin.OpImageQuerySize, wants{tInt, anImage, aWord}, (*checker).imageQuery},
	{spvbin.OpImageQueryLod, 0, wants{tFloat | w32 | n2, aSampledImage, tFloat | w32}, (*checker).needsShader},
	{spvbin.OpImageQueryLevels, spvbin.OpImageQuerySamples, wants{anInt, anImage}, (*checker).imageQuery},

	{spvbin.OpConvertFToU, spvbin.OpConvertFToS, wants{tInt, tFloat | lanesAsT}, nil},
	{spvbin.OpConvertSToF, spvbin.OpConvertUToF, wants{tFloat, tInt | lanesAsT}, nil},
	{spvbin.OpUConvert, spvbin.OpSConvert, wants{tInt, tInt | lanesAsT}, (*checker).changesType},
	{spvbin.OpFConvert, 0, wants{tFloat, tFloat | lanesAsT}, (*checker).changesType},
	{spvbin.OpQuantizeToF16, 0, wants{tFloat | w32, asT}, nil},
	{spvbin.OpConvertPtrToU, 0, wants{tInt, tPointer | lanesAsT}, nil},
	{spvbin.OpSatConvertSToU, spvbin.OpSatConvertUToS, wants{tInt, tInt | lanesAsT}, nil},
	{spvbin.OpConvertUToPtr, 0, wants{tPointer, tInt | lanesAsT}, nil},
	{spvbin.OpPtrCastToGeneric, 0, wants{pointsTo | generic, pointsTo | specific}, nil},
	{spvbin.OpGenericCastToPtr, spvbin.OpGenericCastToPtrExplicit, wants{pointsTo | specific, pointsTo | generic}, (*checker).castClass},
	{spvbin.OpBitcast, 0, wants{tNumber | tPointer, tNumber | tPointer}, (*checker).bitcast},

	{spvbin.OpSNegate, 0, onIntegers, nil},
	{spvbin.OpFNegate, 0, onFloats, nil},
	{spvbin.OpIAdd, 0, onIntegers, nil},
	{spvbin.OpFAdd, 0, onFloats, nil},
	{spvbin.OpISub, 0, onIntegers, nil},
	{spvbin.OpFSub, 0, onFloats, nil},
	{spvbin.OpIMul, 0, onIntegers, nil},
	{spvbin.OpFMul, 0, onFloats, nil},
	{spvbin.OpUDiv, spvbin.OpSDiv, onIntegers, nil},
	{spvbin.OpFDiv, 0, onFloats, nil},
	{spvbin.OpUMod, spvbin.OpSMod, onIntegers, nil},
	{spvbin.OpFRem, spvbin.OpFMod, onFloats, nil},
	{spvbin.OpVectorTimesScalar, 0, wants{tFloat | nVector, asT, laneOfT}, nil},
	{spvbin.OpMatrixTimesScalar, spvbin.OpOuterProduct, nil, (*checker).needsMatrix},
	{spvbin.OpDot, 0, wants{laneOfT, tFloat | nVector | setsT, asT}, nil},
	{spvbin.OpIAddCarry, spvbin.OpSMulExtended, wants{tAggregate, tInt | setsT, asT}, (*checker).pair},
	{spvbin.OpAny, spvbin.OpAll, wants{aBool, tBool | nVector}, nil},
	{spvbin.OpIsNan, spvbin.OpUnordered, testFloats, nil},
	{spvbin.OpLogicalEqual, spvbin.OpLogicalNot, wants{tBool, asT | andOn}, nil},
	{spvbin.OpSelect, 0, wants{tPlain | tPointer | tAggregate, tBool, asT, asT}, (*checker).choice},
	{spvbin.OpIEqual, spvbin.OpSLessThanEqual, wants{tBool | lanesAsT, tInt | setsT, asT}, nil},
	{spvbin.OpFOrdEqual, spvbin.OpFUnordGreaterThanEqual, testFloats, nil},
	{spvbin.OpShiftRightLogical, spvbin.OpShiftLeftLogical, wants{tInt, asT, tInt | lanesAsT}, nil},
	{spvbin.OpBitwiseOr, spvbin.OpNot, onIntegers, nil},
	{spvbin.OpBitFieldInsert, 0, wants{tInt, asT, asT, anInt, anInt}, (*checker).bitField},
	{spvbin.OpBitFieldSExtract, spvbin.OpBitReverse, wants{tInt, asT, anInt, anInt}, (*checker).bitField},
	{spvbin.OpBitCount, 0, wants{tInt, tInt | lanesAsT}, (*checker).bitField},
	{spvbin.OpDPdx, spvbin.OpFwidthCoarse, wants{tFloat | w32, asT}, (*checker).needsShader},
	{spvbin.OpEmitVertex, spvbin.OpEndStreamPrimitive, wants{anything, anInt | isConst}, (*checker).needsShader},

	{spvbin.OpAtomicLoad, 0, wants{tNumber | n1, pointsTo | asT | writable}, nil},
	{spvbin.OpAtomicStore, 0, wants{anything, pointsTo | asT | writable, byGrammar, byGrammar, tNumber | n1 | setsT}, nil},
	{spvbin.OpAtomicExchange, 0, wants{tNumber | n1, pointsTo | asT | writable, byGrammar, byGrammar, asT}, nil},
	{spvbin.OpAtomicCompareExchange, spvbin.OpAtomicCompareExchangeWeak, wants{anInt, pointsTo | asT | writable, byGrammar, byGrammar, byGrammar, asT, asT}, nil},
	{spvbin.OpAtomicIIncrement, spvbin.OpAtomicXor, wants{anInt, pointsTo | asT | writable, byGrammar, byGrammar, asT}, nil},

	{spvbin.OpLifetimeStart, spvbin.OpLifetimeStop, wants{anything, pointsTo | private}, nil},
	{spvbin.OpGroupAsyncCopy, 0, wants{anEvent, byGrammar, pointsTo | tPlain, pointsTo, aSize, aSize, anEvent}, (*checker).asyncCopy},
	{spvbin.OpGroupWaitEvents, 0, wants{anything, byGrammar, aWord, pointsTo | anEvent}, nil},
	{spvbin.OpGroupAll, spvbin.OpGroupAny, vote, nil},
	{spvbin.OpGroupBroadcast, 0, wants{tPlain, byGrammar, asT, tInt | n1 | n2 | n3}, nil},
	{spvbin.OpGroupIAdd, 0, reduceIntegers, nil},
	{spvbin.OpGroupFAdd, spvbin.OpGroupFMin, reduceFloats, nil},
	{spvbin.OpGroupUMin, spvbin.OpGroupSMin, reduceIntegers, nil},
	{spvbin.OpGroupFMax, 0, reduceFloats, nil},
	{spvbin.OpGroupUMax, spvbin.OpGroupSMax, reduceIntegers, nil},

	{spvbin.OpReadPipe, spvbin.OpWritePipe, wants{aWord, aPipe, pointsTo | generic, aWord, aWord}, (*checker).pipeAccess},
	{spvbin.OpReservedReadPipe, spvbin.OpReservedWritePipe, wants{aWord, aPipe, aReservation, aWord, pointsTo | generic, aWord, aWord}, (*checker).pipeAccess},
	{spvbin.OpReserveReadPipePackets, spvbin.OpReserveWritePipePackets, wants{aReservation, aPipe, aWord | andOn}, (*checker).pipeAccess},
	{spvbin.OpCommitReadPipe, spvbin.OpCommitWritePipe, wants{anything, aPipe, aReservation, aWord, aWord}, (*checker).pipeAccess},
	{spvbin.OpIsValidReserveId, 0, wants{aBool, aReservation}, nil},
	{spvbin.OpGetNumPipePackets, spvbin.OpGetMaxPipePackets, wants{aWord, aPipe, aWord, aWord}, nil},
	{spvbin.OpGroupReserveReadPipePackets, spvbin.OpGroupReserveWritePipePackets, wants{aReservation, byGrammar, aPipe, aWord | andOn}, (*checker).pipeAccess},
	{spvbin.OpGroupCommitReadPipe, spvbin.OpGroupCommitWritePipe, wants{anything, byGrammar, aPipe, aReservation, aWord, aWord}, (*checker).pipeAccess},
	{spvbin.OpEnqueueMarker, 0, wants{aWord, aQueue, aWord, pointsTo | aDeviceEvent, pointsTo | aDeviceEvent}, nil},
	{spvbin.OpEnqueueKernel, 0, wants{aWord, aQueue, aWord, aRange, aWord, pointsTo, pointsTo, aFunction, pointsTo, aWord, aWord}, nil},
	{spvbin.OpGetKernelNDrangeSubGroupCount, spvbin.OpGetKernelNDrangeMaxSubGroupSize, wants{aWord, aRange, aFunction, pointsTo, aWord, aWord}, nil},
	{spvbin.OpGetKernelWorkGroupSize, spvbin.OpGetKernelPreferredWorkGroupSizeMultiple, queryKernel, nil},
	{spvbin.OpRetainEvent, spvbin.OpReleaseEvent, wants{anything, aDeviceEvent}, nil},
	{spvbin.OpCreateUserEvent, 0, wants{aDeviceEvent}, nil},
	{spvbin.OpIsValidEvent, 0, wants{aBool, aDeviceEvent}, nil},
	{spvbin.OpSetUserEventStatus, spvbin.OpCaptureEventProfilingInfo, wants{anything, aDeviceEvent, aWord, pointsTo | writable}, nil},
	{spvbin.OpGetDefaultQueue, 0, wants{aQueue}, nil},
	{spvbin.OpBuildNDRange, 0, wants{tAggregate, tInt | tAggregate | n1 | setsT, asT, asT}, nil},
	{spvbin.OpImageSparseSampleProjImplicitLod, spvbin.OpImageSparseSampleProjDrefExplicitLod, nil, (*checker).reserved},
	{spvbin.OpImageSparseTexelsResident, 0, wants{aBool, anInt}, nil},
	{spvbin.OpAtomicFlagTestAndSet, 0, wants{aBool, pointsTo | aWord | writable}, nil},
	{spvbin.OpAtomicFlagClear, 0, wants{anything, pointsTo | aWord | writable}, nil},
	{spvbin.OpSizeOf, 0, wants{aWord, pointsTo}, nil},
	{spvbin.OpConstantPipeStorage, 0, wants{aPipeStorage}, nil},
	{spvbin.OpCreatePipeFromPipeStorage, 0, wants{aPipe, aPipeStorage}, nil},
	{spvbin.OpGetKernelLocalSizeForSubgroupCount, 0, wants{aWord, aWord, aFunction, pointsTo, aWord, aWord}, nil},
	{spvbin.OpGetKernelMaxNumSubgroups, 0, queryKernel, nil},
	{spvbin.OpNamedBarrierInitialize, 0, wants{aNamedBarrier, aWord}, nil},
	{spvbin.OpMemoryNamedBarrier, 0, wants{anything, aNamedBarrier}, nil},

	{spvbin.OpGroupNonUniformElect, spvbin.OpGroupNonUniformAny, vote, nil},
	{spvbin.OpGroupNonUniformAllEqual, 0, wants{aBool, byGrammar, tPlain}, nil},
	{spvbin.OpGroupNonUniformBroadcast, spvbin.OpGroupNonUniformBroadcastFirst, exchange, nil},
	{spvbin.OpGroupNonUniformBallot, 0, wants{aBallot, byGrammar, aBool}, nil},
	{spvbin.OpGroupNonUniformInverseBallot, spvbin.OpGroupNonUniformBallotBitExtract, wants{aBool, byGrammar, aBallot, anInt}, nil},
	{spvbin.OpGroupNonUniformBallotBitCount, 0, wants{anInt, byGrammar, byGrammar, aBallot}, nil},
	{spvbin.OpGroupNonUniformBallotFindLSB, spvbin.OpGroupNonUniformBallotFindMSB, wants{anInt, byGrammar, aBallot}, nil},
	{spvbin.OpGroupNonUniformShuffle, spvbin.OpGroupNonUniformShuffleDown, exchange, nil},
	{spvbin.OpGroupNonUniformIAdd, 0, reduceIntegers, (*checker).cluster},
	{spvbin.OpGroupNonUniformFAdd, 0, reduceFloats, (*checker).cluster},
	{spvbin.OpGroupNonUniformIMul, 0, reduceIntegers, (*checker).cluster},
	{spvbin.OpGroupNonUniformFMul, 0, reduceFloats, (*checker).cluster},
	{spvbin.OpGroupNonUniformSMin, spvbin.OpGroupNonUniformUMin, reduceIntegers, (*checker).cluster},
	{spvbin.OpGroupNonUniformFMin, 0, reduceFloats, (*checker).cluster},
	{spvbin.OpGroupNonUniformSMax, spvbin.OpGroupNonUniformUMax, reduceIntegers, (*checker).cluster},
	{spvbin.OpGroupNonUniformFMax, 0, reduceFloats, (*checker).cluster},
	{spvbin.OpGroupNonUniformBitwiseAnd, spvbin.OpGroupNonUniformBitwiseXor, reduceIntegers, (*checker).cluster},
	{spvbin.OpGroupNonUniformLogicalAnd, spvbin.OpGroupNonUniformLogicalXor, reduceBools, (*checker).cluster},
	{spvbin.OpGroupNonUniformQuadBroadcast, 0, exchange, nil},
	{spvbin.OpGroupNonUniformQuadSwap, 0, wants{tPlain, byGrammar, asT, anInt | isConst}, nil},
	{spvbin.OpCopyLogical, 0, wants{tAggregate, tAggregate}, (*checker).copyLogical},
	{spvbin.OpPtrEqual, spvbin.OpPtrNotEqual, wants{aBool, pointsTo | setsT, asT}, nil},
	{spvbin.OpPtrDiff, 0, wants{anInt, pointsTo | setsT, asT}, nil},

	{spvbin.OpSubgroupBallotKHR, 0, wants{aBallot, aBool}, nil},
	{spvbin.OpSubgroupFirstInvocationKHR, 0, wants{tPlain, asT}, nil},
	{spvbin.OpFmaKHR, 0, onFloats, nil},
	{spvbin.OpSubgroupAllKHR, spvbin.OpSubgroupAllEqualKHR, wants{aBool, aBool}, nil},
	{spvbin.OpGroupNonUniformRotateKHR, 0, wants{tPlain, byGrammar, asT, anInt, anInt | isConst}, nil},
	{spvbin.OpSubgroupReadInvocationKHR, 0, wants{tPlain, asT, anInt}, nil},
	{spvbin.OpSDot, spvbin.OpSUDotAccSat, wants{anInt, tInt | setsT, asT}, (*checker).integerDot},
	{spvbin.OpUntypedPrefetchKHR, 0, wants{anything, pointsTo, anInt, aWord | isConst | andOn}, (*checker).prefetch},
	{spvbin.OpUntypedGroupAsyncCopyKHR, 0, wants{anEvent, aWord, pointsTo, pointsTo, aWord, aSize, aSize, anEvent}, (*checker).asyncCopy},
	{spvbin.OpCooperativeMatrixLoadKHR, 0, wants{aMatrix, pointsTo, anInt | isConst, anInt}, nil},
	{spvbin.OpCooperativeMatrixStoreKHR, 0, wants{anything, pointsTo | writable, aMatrix, anInt | isConst, anInt}, nil},
	{spvbin.OpCooperativeMatrixMulAddKHR, 0, wants{aMatrix, aMatrix, aMatrix, aMatrix}, (*checker).matrixProduct},
	{spvbin.OpCooperativeMatrixLengthKHR, 0, wants{aWord, aMatrix}, nil},
	{spvbin.OpCompositeConstructReplicateEXT, 0, nil, (*checker).replicate},
	{spvbin.OpGroupIAddNonUniformAMD, 0, reduceIntegers, nil},
	{spvbin.OpGroupFAddNonUniformAMD, spvbin.OpGroupFMinNonUniformAMD, reduceFloats, nil},
	{spvbin.OpGroupFMaxNonUniformAMD, 0, reduceFloats, nil},
	{spvbin.OpGroupUMinNonUniformAMD, spvbin.OpGroupSMaxNonUniformAMD, reduceIntegers, nil},
	{spvbin.OpGroupNonUniformQuadAllKHR, spvbin.OpGroupNonUniformQuadAnyKHR, wants{aBool, aBool}, nil},
	{spvbin.OpGroupNonUniformPartitionEXT, 0, wants{aBallot, tPlain}, nil},
	{spvbin.OpPoisonKHR, 0, wants{anything}, nil},
	{spvbin.OpFreezeKHR, 0, wants{anything, asT}, nil},
	{spvbin.OpArithmeticFenceEXT, 0, onFloats, nil},
	{spvbin.OpPredicatedLoadINTEL, 0, wants{tNumber, pointsTo, aBool, asT}, nil},
	{spvbin.OpPredicatedStoreINTEL, 0, wants{anything, pointsTo | writable, tNumber, aBool}, nil},
	{spvbin.OpReadClockKHR, 0, wants{tInt | w32 | w64 | n1 | n2}, (*checker).clock},
	{spvbin.OpSubgroupShuffleINTEL, 0, wants{tPlain, asT, anInt}, nil},
	{spvbin.OpSubgroupShuffleDownINTEL, spvbin.OpSubgroupShuffleUpINTEL, wants{tPlain, asT, asT, anInt}, nil},
	{spvbin.OpSubgroupShuffleXorINTEL, 0, wants{tPlain, asT, anInt}, nil},
	{spvbin.OpSubgroupBlockReadINTEL, 0, wants{tNumber, pointsTo | laneOfT}, nil},
	{spvbin.OpSubgroupBlockWriteINTEL, 0, wants{anything, pointsTo | laneOfT | writable, tNumber | setsT}, nil},
	{spvbin.OpSubgroupImageBlockReadINTEL, spvbin.OpSubgroupImageMediaBlockWriteINTEL, wants{anything, anImage, tInt, tNumber | andOn}, nil},
	{spvbin.OpUCountLeadingZerosINTEL, spvbin.OpUMul32x16INTEL, onIntegers, nil},
	{spvbin.OpAtomicFMinEXT, spvbin.OpAtomicFMaxEXT, updateFloat, nil},
	{spvbin.OpAssumeTrueKHR, 0, wants{anything, aBool}, nil},
	{spvbin.OpExpectKHR, 0, wants{tInt | tBool, asT, asT}, nil},
	{spvbin.OpAtomicFAddEXT, 0, updateFloat, nil},
	{spvbin.OpGroupIMulKHR, 0, reduceIntegers, nil},
	{spvbin.OpGroupFMulKHR, 0, reduceFloats, nil},
	{spvbin.OpGroupBitwiseAndKHR, spvbin.OpGroupBitwiseXorKHR, reduceIntegers, nil},
	{spvbin.OpGroupLogicalAndKHR, spvbin.OpGroupLogicalXorKHR, reduceBools, nil},
}

var openCLRules = [...]rule[spvbin.CLOp]{
	{spvbin.CLFract, 0, withSecondResult, nil},
	{spvbin.CLModf, 0, withSecondResult, nil},
	{spvbin.CLSincos, 0, withSecondResult, nil},
	{spvbin.CLFrexp, 0, withExponent, nil},
	{spvbin.CLLgammaR, 0, withExponent, nil},
	{spvbin.CLRemquo, 0, wants{tFloat, asT, asT, pointsTo | writable | tInt | w32 | lanesAsT}, nil},
	{spvbin.CLIlogb, 0, wants{tInt | w32, tFloat | lanesAsT}, nil},
	{spvbin.CLLdexp, 0, byWords, nil},
	{spvbin.CLPown, 0, byWords, nil},
	{spvbin.CLRootn, 0, byWords, nil},
	{spvbin.CLNan, 0, wants{tFloat, tInt | lanesAsT | widthAsT}, nil},
	{spvbin.CLAcos, spvbin.CLSign, onFloats, nil},
	{spvbin.CLCross, 0, wants{tFloat | n3 | n4, asT, asT}, nil},
	{spvbin.CLNormalize, 0, wants{aPoint, asT}, nil},
	{spvbin.CLFastNormalize, 0, wants{aPoint, asT}, nil},
	{spvbin.CLDistance, spvbin.CLFastLength, measure, nil},
	{spvbin.CLUUpsample, spvbin.CLSUpsample, wants{tInt | lanesAsT, tInt | setsT, asT}, (*checker).upsample},
	{spvbin.CLSAbs, spvbin.CLPopcount, onIntegers, nil},
	{spvbin.CLSMad24, spvbin.CLUMul24, onWords, nil},
	{spvbin.CLVloadn, 0, wants{tNumber | nVector, aSize, pointsTo | laneOfT}, (*checker).loadCount},
	{spvbin.CLVstoren, 0, wants{anything, tNumber | nVector | setsT, aSize, pointsTo | laneOfT | writable}, nil},
	{spvbin.CLVloadHalf, 0, wants{tFloat | n1, aSize, halves}, nil},
	{spvbin.CLVloadHalfn, 0, loadHalves, (*checker).loadCount},
	{spvbin.CLVloadaHalfn, 0, loadHalves, (*checker).loadCount},
	{spvbin.CLVstoreHalf, spvbin.CLVstoreHalfR, wants{anything, tFloat | w32 | w64 | n1, aSize, halves | writable}, nil},
	{spvbin.CLVstoreHalfn, spvbin.CLVstoreaHalfnR, wants{anything, tFloat | w32 | w64 | nVector, aSize, halves | writable}, nil},
	{spvbin.CLShuffle, 0, wants{aShuffle, aShuffle, tInt | lanesAsT | widthAsT}, (*checker).shuffle},
	{spvbin.CLShuffle2, 0, wants{aShuffle, aShuffle, aShuffle, tInt | lanesAsT | widthAsT}, (*checker).shuffle},
	{spvbin.CLPrintf, 0, wants{aWord, pointsTo}, nil},
	{spvbin.CLPrefetch, 0, wants{anything, pointsTo | tNumber, aSize}, (*checker).prefetch},
	{spvbin.CLBitselect, 0, wants{tNumber, asT | andOn}, nil},
	{spvbin.CLSelect, 0, wants{tNumber, asT, asT, tInt | lanesAsT | widthAsT}, nil},
	{spvbin.CLUAbs, spvbin.CLUMadHi, onIntegers, nil},
}

var glslRules = [...]rule[spvbin.GLSLOp]{
	{spvbin.GLSLSAbs, 0, onIntegers, nil},
	{spvbin.GLSLSSign, 0, onIntegers, nil},
	{spvbin.GLSLRadians, spvbin.GLSLLog2, wants{tFloat | w16 | w32, asT | andOn}, nil},
	{spvbin.GLSLDeterminant, spvbin.GLSLMatrixInverse, wants{anything, tAggregate | setsT}, (*checker).squareMatrix},
	{spvbin.GLSLModf, 0, withSecondResult, nil},
	{spvbin.GLSLModfStruct, 0, wants{tAggregate, tFloat | setsT}, (*checker).pair},
	{spvbin.GLSLUMin, spvbin.GLSLSMin, onIntegers, nil},
	{spvbin.GLSLUMax, spvbin.GLSLSMax, onIntegers, nil},
	{spvbin.GLSLUClamp, spvbin.GLSLSClamp, onIntegers, nil},
	{spvbin.GLSLIMix, 0, nil, (*checker).reserved},
	{spvbin.GLSLRound, spvbin.GLSLFma, onFloats, nil},
	{spvbin.GLSLFrexp, 0, withExponent, nil},
	{spvbin.GLSLFrexpStruct, 0, wants{tAggregate, tFloat | setsT}, (*checker).pair},
	{spvbin.GLSLLdexp, 0, wants{tFloat, asT, tInt | lanesAsT}, nil},
	{spvbin.GLSLPackSnorm4x8, spvbin.GLSLPackUnorm4x8, wants{aWord, tFloat | w32 | n4}, nil},
	{spvbin.GLSLPackSnorm2x16, spvbin.GLSLPackHalf2x16, wants{aWord, tFloat | w32 | n2}, nil},
	{spvbin.GLSLPackDouble2x32, 0, wants{tFloat | w64 | n1, tInt | w32 | n2}, nil},
	{spvbin.GLSLUnpackSnorm2x16, spvbin.GLSLUnpackHalf2x16, wants{tFloat | w32 | n2, aWord}, nil},
	{spvbin.GLSLUnpackSnorm4x8, spvbin.GLSLUnpackUnorm4x8, wants{tFloat | w32 | n4, aWord}, nil},
	{spvbin.GLSLUnpackDouble2x32, 0, wants{tInt | w32 | n2, tFloat | w64 | n1}, nil},
	{spvbin.GLSLLength, spvbin.GLSLDistance, measure, nil},
	{spvbin.GLSLCross, 0, wants{tFloat | n3, asT, asT}, nil},
	{spvbin.GLSLRefract, 0, wants{tFloat, asT, asT, tFloat | n1}, nil},
	{spvbin.GLSLFindILsb, spvbin.GLSLFindUMsb, onWords, nil},
	{spvbin.GLSLInterpolateAtCentroid, spvbin.GLSLInterpolateAtSample, wants{tFloat, pointsTo | asT, aWord}, (*checker).needsShader},
	{spvbin.GLSLInterpolateAtOffset, 0, wants{tFloat, pointsTo | asT, tFloat | n2}, (*checker).needsShader},
	{spvbin.GLSLNormalize, spvbin.GLSLNClamp, onFloats, nil},
}
