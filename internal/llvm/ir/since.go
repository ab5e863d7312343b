package ir

import "slices"

// The Since methods return the first release that has a thing, or 14 if that or an older one did.
const baseline Release = 14

// The first releases with things that both the conversion and the file formats must know of.
const (
	OpaquePointersSince Release = 15
	DebugRecordsSince   Release = 19
	ErrnoMemSince       Release = 21
	TargetMemSince      Release = 22
	AsmPartsSince       Release = 23
)

// lastAttrOf gives the newest attribute of each release from 14 on. Kinds are numbered in order of arrival.
var lastAttrOf = [...]AttrKind{
	AttrDisableSanitizerInstrumentation, AttrFnRetThunkExtern, AttrMemory, AttrNoFPClass, AttrDeadOnUnwind,
	AttrHybridPatchable, AttrSanitizeType, AttrDeadOnReturn, AttrNoCreateUndefOrPoison,
}

// Since returns the first release with the attribute.
func (k AttrKind) Since() Release {
	if k == AttrString {
		return baseline
	}
	at, _ := slices.BinarySearch(lastAttrOf[:], k)
	return baseline + Release(at)
}

var rmwSince = [NumRMWOps]Release{
	RMWFMax: 15, RMWFMin: 15, RMWUIncWrap: 16, RMWUDecWrap: 16, RMWUSubCond: 20, RMWUSubSat: 20,
	RMWFMaximum: 21, RMWFMinimum: 21, RMWFMaximumNum: 23, RMWFMinimumNum: 23,
}

// Since returns the first release with the operation.
func (op RMWOp) Since() Release { return max(rmwSince[op], baseline) }

// Since returns the first release with types of this kind.
func (k TypeKind) Since() Release {
	return max([...]Release{TargetKind: 16, ByteKind: 23}[k], baseline)
}
