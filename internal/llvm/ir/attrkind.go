package ir

// AttrKind is the kind of an attribute, numbered as in bitcode.
type AttrKind uint8

// AttrForm says what an attribute holds.
type AttrForm uint8

// The forms.
const (
	FlagForm      AttrForm = iota // nothing
	IntForm                       // Int, encoded as in the bitcode of LLVM 22; an alignment is in bytes
	TypeForm                      // Type
	RangeForm                     // one of Ranges
	RangeListForm                 // Ranges
	StringForm                    // Key and Val
)

// The kinds. An upgraded module never holds nocapture or, on a function, the
// forerunners of the memory attribute.
const (
	AttrAlign AttrKind = iota + 1
	AttrAlwaysInline
	AttrByVal
	AttrInlineHint
	AttrInReg
	AttrMinSize
	AttrNaked
	AttrNest
	AttrNoAlias
	AttrNoBuiltin
	AttrNoCapture
	AttrNoDuplicate
	AttrNoImplicitFloat
	AttrNoInline
	AttrNonLazyBind
	AttrNoRedZone
	AttrNoReturn
	AttrNoUnwind
	AttrOptSize
	AttrReadNone
	AttrReadOnly
	AttrReturned
	AttrReturnsTwice
	AttrSignExt
	AttrAlignStack
	AttrSSP
	AttrSSPReq
	AttrSSPStrong
	AttrSRet
	AttrSanitizeAddress
	AttrSanitizeThread
	AttrSanitizeMemory
	AttrUWTable
	AttrZeroExt
	AttrBuiltin
	AttrCold
	AttrOptNone
	AttrInAlloca
	AttrNonNull
	AttrJumpTable
	AttrDereferenceable
	AttrDereferenceableOrNull
	AttrConvergent
	AttrSafeStack
	AttrArgMemOnly
	AttrSwiftSelf
	AttrSwiftError
	AttrNoRecurse
	AttrInaccessibleMemOnly
	AttrInaccessibleMemOrArgMemOnly
	AttrAllocSize
	AttrWriteOnly
	AttrSpeculatable
	AttrStrictFP
	AttrSanitizeHWAddress
	AttrNoCFCheck
	AttrOptForFuzzing
	AttrShadowCallStack
	AttrSpeculativeLoadHardening
	AttrImmArg
	AttrWillReturn
	AttrNoFree
	AttrNoSync
	AttrSanitizeMemtag
	AttrPreallocated
	AttrNoMerge
	AttrNullPointerIsValid
	AttrNoUndef
	AttrByRef
	AttrMustProgress
	AttrNoCallback
	AttrHot
	AttrNoProfile
	AttrVScaleRange
	AttrSwiftAsync
	AttrNoSanitizeCoverage
	AttrElementType
	AttrDisableSanitizerInstrumentation
	AttrNoSanitizeBounds
	AttrAllocAlign
	AttrAllocPtr
	AttrAllocKind
	AttrPresplitCoroutine
	AttrFnRetThunkExtern
	AttrSkipProfile
	AttrMemory
	AttrNoFPClass
	AttrOptDebug
	AttrWritable
	AttrCoroOnlyDestroyWhenComplete
	AttrDeadOnUnwind
	AttrRange
	AttrSanitizeNumericalStability
	AttrInitializes
	AttrHybridPatchable
	AttrSanitizeRealtime
	AttrSanitizeRealtimeBlocking
	AttrCoroElideSafe
	AttrNoExt
	AttrNoDivergenceSource
	AttrSanitizeType
	AttrCaptures
	AttrDeadOnReturn // Int is a count of bytes, or 0 for the whole object
	AttrSanitizeAllocToken
	AttrNoCreateUndefOrPoison
	AttrDenormalFPEnv // two bits each for output, input, float output, float input: ieee, preservesign, positivezero, dynamic
	AttrNoOutline
	AttrFlatten
	AttrNoIPA
	NumAttrKinds

	AttrString AttrKind = 255
)

var attrKinds = [NumAttrKinds]struct {
	name string
	form AttrForm
}{
	AttrAlign:                           {"align", IntForm},
	AttrAlwaysInline:                    {"alwaysinline", FlagForm},
	AttrByVal:                           {"byval", TypeForm},
	AttrInlineHint:                      {"inlinehint", FlagForm},
	AttrInReg:                           {"inreg", FlagForm},
	AttrMinSize:                         {"minsize", FlagForm},
	AttrNaked:                           {"naked", FlagForm},
	AttrNest:                            {"nest", FlagForm},
	AttrNoAlias:                         {"noalias", FlagForm},
	AttrNoBuiltin:                       {"nobuiltin", FlagForm},
	AttrNoCapture:                       {"nocapture", FlagForm},
	AttrNoDuplicate:                     {"noduplicate", FlagForm},
	AttrNoImplicitFloat:                 {"noimplicitfloat", FlagForm},
	AttrNoInline:                        {"noinline", FlagForm},
	AttrNonLazyBind:                     {"nonlazybind", FlagForm},
	AttrNoRedZone:                       {"noredzone", FlagForm},
	AttrNoReturn:                        {"noreturn", FlagForm},
	AttrNoUnwind:                        {"nounwind", FlagForm},
	AttrOptSize:                         {"optsize", FlagForm},
	AttrReadNone:                        {"readnone", FlagForm},
	AttrReadOnly:                        {"readonly", FlagForm},
	AttrReturned:                        {"returned", FlagForm},
	AttrReturnsTwice:                    {"returns_twice", FlagForm},
	AttrSignExt:                         {"signext", FlagForm},
	AttrAlignStack:                      {"alignstack", IntForm},
	AttrSSP:                             {"ssp", FlagForm},
	AttrSSPReq:                          {"sspreq", FlagForm},
	AttrSSPStrong:                       {"sspstrong", FlagForm},
	AttrSRet:                            {"sret", TypeForm},
	AttrSanitizeAddress:                 {"sanitize_address", FlagForm},
	AttrSanitizeThread:                  {"sanitize_thread", FlagForm},
	AttrSanitizeMemory:                  {"sanitize_memory", FlagForm},
	AttrUWTable:                         {"uwtable", IntForm},
	AttrZeroExt:                         {"zeroext", FlagForm},
	AttrBuiltin:                         {"builtin", FlagForm},
	AttrCold:                            {"cold", FlagForm},
	AttrOptNone:                         {"optnone", FlagForm},
	AttrInAlloca:                        {"inalloca", TypeForm},
	AttrNonNull:                         {"nonnull", FlagForm},
	AttrJumpTable:                       {"jumptable", FlagForm},
	AttrDereferenceable:                 {"dereferenceable", IntForm},
	AttrDereferenceableOrNull:           {"dereferenceable_or_null", IntForm},
	AttrConvergent:                      {"convergent", FlagForm},
	AttrSafeStack:                       {"safestack", FlagForm},
	AttrArgMemOnly:                      {"argmemonly", FlagForm},
	AttrSwiftSelf:                       {"swiftself", FlagForm},
	AttrSwiftError:                      {"swifterror", FlagForm},
	AttrNoRecurse:                       {"norecurse", FlagForm},
	AttrInaccessibleMemOnly:             {"inaccessiblememonly", FlagForm},
	AttrInaccessibleMemOrArgMemOnly:     {"inaccessiblemem_or_argmemonly", FlagForm},
	AttrAllocSize:                       {"allocsize", IntForm},
	AttrWriteOnly:                       {"writeonly", FlagForm},
	AttrSpeculatable:                    {"speculatable", FlagForm},
	AttrStrictFP:                        {"strictfp", FlagForm},
	AttrSanitizeHWAddress:               {"sanitize_hwaddress", FlagForm},
	AttrNoCFCheck:                       {"nocf_check", FlagForm},
	AttrOptForFuzzing:                   {"optforfuzzing", FlagForm},
	AttrShadowCallStack:                 {"shadowcallstack", FlagForm},
	AttrSpeculativeLoadHardening:        {"speculative_load_hardening", FlagForm},
	AttrImmArg:                          {"immarg", FlagForm},
	AttrWillReturn:                      {"willreturn", FlagForm},
	AttrNoFree:                          {"nofree", FlagForm},
	AttrNoSync:                          {"nosync", FlagForm},
	AttrSanitizeMemtag:                  {"sanitize_memtag", FlagForm},
	AttrPreallocated:                    {"preallocated", TypeForm},
	AttrNoMerge:                         {"nomerge", FlagForm},
	AttrNullPointerIsValid:              {"null_pointer_is_valid", FlagForm},
	AttrNoUndef:                         {"noundef", FlagForm},
	AttrByRef:                           {"byref", TypeForm},
	AttrMustProgress:                    {"mustprogress", FlagForm},
	AttrNoCallback:                      {"nocallback", FlagForm},
	AttrHot:                             {"hot", FlagForm},
	AttrNoProfile:                       {"noprofile", FlagForm},
	AttrVScaleRange:                     {"vscale_range", IntForm},
	AttrSwiftAsync:                      {"swiftasync", FlagForm},
	AttrNoSanitizeCoverage:              {"nosanitize_coverage", FlagForm},
	AttrElementType:                     {"elementtype", TypeForm},
	AttrDisableSanitizerInstrumentation: {"disable_sanitizer_instrumentation", FlagForm},
	AttrNoSanitizeBounds:                {"nosanitize_bounds", FlagForm},
	AttrAllocAlign:                      {"allocalign", FlagForm},
	AttrAllocPtr:                        {"allocptr", FlagForm},
	AttrAllocKind:                       {"allockind", IntForm},
	AttrPresplitCoroutine:               {"presplitcoroutine", FlagForm},
	AttrFnRetThunkExtern:                {"fn_ret_thunk_extern", FlagForm},
	AttrSkipProfile:                     {"skipprofile", FlagForm},
	AttrMemory:                          {"memory", IntForm},
	AttrNoFPClass:                       {"nofpclass", IntForm},
	AttrOptDebug:                        {"optdebug", FlagForm},
	AttrWritable:                        {"writable", FlagForm},
	AttrCoroOnlyDestroyWhenComplete:     {"coro_only_destroy_when_complete", FlagForm},
	AttrDeadOnUnwind:                    {"dead_on_unwind", FlagForm},
	AttrRange:                           {"range", RangeForm},
	AttrSanitizeNumericalStability:      {"sanitize_numerical_stability", FlagForm},
	AttrInitializes:                     {"initializes", RangeListForm},
	AttrHybridPatchable:                 {"hybrid_patchable", FlagForm},
	AttrSanitizeRealtime:                {"sanitize_realtime", FlagForm},
	AttrSanitizeRealtimeBlocking:        {"sanitize_realtime_blocking", FlagForm},
	AttrCoroElideSafe:                   {"coro_elide_safe", FlagForm},
	AttrNoExt:                           {"noext", FlagForm},
	AttrNoDivergenceSource:              {"nodivergencesource", FlagForm},
	AttrSanitizeType:                    {"sanitize_type", FlagForm},
	AttrCaptures:                        {"captures", IntForm},
	AttrDeadOnReturn:                    {"dead_on_return", IntForm},
	AttrSanitizeAllocToken:              {"sanitize_alloc_token", FlagForm},
	AttrNoCreateUndefOrPoison:           {"nocreateundeforpoison", FlagForm},
	AttrDenormalFPEnv:                   {"denormal_fpenv", IntForm},
	AttrNoOutline:                       {"nooutline", FlagForm},
	AttrFlatten:                         {"flatten", FlagForm},
	AttrNoIPA:                           {"noipa", FlagForm},
}

// String returns the attribute's keyword, or "" if it has none.
func (k AttrKind) String() string {
	if k >= NumAttrKinds {
		return ""
	}
	return attrKinds[k].name
}

// Form says what an attribute of this kind holds.
func (k AttrKind) Form() AttrForm {
	if k >= NumAttrKinds {
		return StringForm
	}
	return attrKinds[k].form
}
