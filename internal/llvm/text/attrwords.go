package text

import "github.com/llspv/llspv/internal/llvm/ir"

// maskWord names some bits. In a list, a word for several bits comes before those for its parts.
type maskWord struct {
	word string
	mask uint64
}

var (
	floatClassWords = [...]maskWord{
		{"all", 0x3ff}, {"nan", 0x3}, {"snan", 0x1}, {"qnan", 0x2}, {"inf", 0x204}, {"ninf", 0x4}, {"pinf", 0x200},
		{"zero", 0x60}, {"nzero", 0x20}, {"pzero", 0x40}, {"sub", 0x90}, {"nsub", 0x10}, {"psub", 0x80},
		{"norm", 0x108}, {"nnorm", 0x8}, {"pnorm", 0x100},
	}
	captureWords = [...]maskWord{
		{"address", 0x3}, {"address_is_null", 0x1}, {"provenance", 0xc}, {"read_provenance", 0x4}, {"none", 0},
	}
	allocKindWords = [...]maskWord{
		{"alloc", 1}, {"realloc", 2}, {"free", 4}, {"uninitialized", 8}, {"zeroed", 16}, {"aligned", 32},
	}

	accessWords = [...]string{"none", "read", "write", "readwrite"}
	placeWords  = [ir.NumMemoryPlaces]string{
		ir.ArgMem: "argmem", ir.InaccessibleMem: "inaccessiblemem", ir.ErrnoMem: "errnomem",
		ir.TargetMem0: "target_mem0", ir.TargetMem1: "target_mem1",
	}
	denormalWords    = [...]string{"ieee", "preservesign", "positivezero", "dynamic"}
	unwindTableWords = [...]string{ir.SyncUnwindTable: "sync", ir.AsyncUnwindTable: "async"}
)

// noCountArgument is the low half of an allocsize that has one argument.
const noCountArgument = 1<<32 - 1

func lookupMask(words []maskWord, word string) (uint64, bool) {
	for _, w := range words {
		if w.word == word {
			return w.mask, true
		}
	}
	return 0, false
}

// attrOrder is the order in which LLVM writes attributes. Strings come last.
var attrOrder = [ir.NumAttrKinds - 1]ir.AttrKind{
	ir.AttrAllocAlign, ir.AttrAllocPtr, ir.AttrAlwaysInline, ir.AttrArgMemOnly, ir.AttrBuiltin, ir.AttrCold,
	ir.AttrConvergent, ir.AttrCoroOnlyDestroyWhenComplete, ir.AttrCoroElideSafe, ir.AttrDeadOnReturn,
	ir.AttrDeadOnUnwind,
	ir.AttrDisableSanitizerInstrumentation, ir.AttrFlatten, ir.AttrFnRetThunkExtern, ir.AttrHot, ir.AttrHybridPatchable,
	ir.AttrImmArg, ir.AttrInReg, ir.AttrInaccessibleMemOnly, ir.AttrInaccessibleMemOrArgMemOnly, ir.AttrInlineHint,
	ir.AttrJumpTable, ir.AttrMinSize, ir.AttrMustProgress, ir.AttrNaked, ir.AttrNest, ir.AttrNoAlias, ir.AttrNoBuiltin,
	ir.AttrNoCallback, ir.AttrNoCapture, ir.AttrNoCFCheck, ir.AttrNoCreateUndefOrPoison, ir.AttrNoDivergenceSource,
	ir.AttrNoDuplicate, ir.AttrNoExt, ir.AttrNoFree, ir.AttrNoIPA, ir.AttrNoImplicitFloat, ir.AttrNoInline,
	ir.AttrNoMerge,
	ir.AttrNoOutline, ir.AttrNoProfile, ir.AttrNoRecurse, ir.AttrNoRedZone, ir.AttrNoReturn, ir.AttrNoSanitizeBounds,
	ir.AttrNoSanitizeCoverage, ir.AttrNoSync, ir.AttrNoUndef, ir.AttrNoUnwind, ir.AttrNonLazyBind, ir.AttrNonNull,
	ir.AttrNullPointerIsValid, ir.AttrOptForFuzzing, ir.AttrOptDebug, ir.AttrOptSize, ir.AttrOptNone,
	ir.AttrPresplitCoroutine, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrReturned, ir.AttrReturnsTwice, ir.AttrSignExt,
	ir.AttrSafeStack, ir.AttrSanitizeAddress, ir.AttrSanitizeAllocToken, ir.AttrSanitizeHWAddress,
	ir.AttrSanitizeMemtag,
	ir.AttrSanitizeMemory, ir.AttrSanitizeNumericalStability, ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking,
	ir.AttrSanitizeThread, ir.AttrSanitizeType, ir.AttrShadowCallStack, ir.AttrSkipProfile, ir.AttrSpeculatable,
	ir.AttrSpeculativeLoadHardening, ir.AttrSSP, ir.AttrSSPReq, ir.AttrSSPStrong, ir.AttrStrictFP, ir.AttrSwiftAsync,
	ir.AttrSwiftError, ir.AttrSwiftSelf, ir.AttrWillReturn, ir.AttrWritable, ir.AttrWriteOnly, ir.AttrZeroExt,
	ir.AttrByRef,
	ir.AttrByVal, ir.AttrElementType, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrSRet, ir.AttrAlign, ir.AttrAllocKind,
	ir.AttrAllocSize, ir.AttrCaptures, ir.AttrDenormalFPEnv, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull,
	ir.AttrMemory, ir.AttrNoFPClass, ir.AttrAlignStack, ir.AttrUWTable, ir.AttrVScaleRange, ir.AttrRange,
	ir.AttrInitializes,
}
