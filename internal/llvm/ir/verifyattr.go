package ir

import "math/bits"

// attrPlaces says where an attribute may stand, and on what type.
type attrPlaces uint8

const (
	onFunction attrPlaces = 1 << iota
	onParam
	onResult
	forIntegers
	forPointers
	inLanes // of a vector too

	onValue = onParam | onResult
)

func placesOf(kind AttrKind) attrPlaces {
	switch kind {
	case AttrSignExt, AttrZeroExt:
		return onValue | forIntegers
	case AttrRange:
		return onValue | forIntegers | inLanes
	case AttrAlign:
		return onFunction | onValue | forPointers | inLanes
	case AttrAllocAlign:
		return onParam | forIntegers
	case AttrNoAlias, AttrNonNull, AttrDereferenceable, AttrDereferenceableOrNull, AttrElementType:
		return onValue | forPointers
	case AttrByVal, AttrByRef, AttrSRet, AttrInAlloca, AttrNest, AttrNoCapture, AttrCaptures,
		AttrSwiftError, AttrAllocPtr, AttrWritable, AttrDeadOnUnwind, AttrDeadOnReturn, AttrInitializes:
		return onParam | forPointers
	case AttrReadNone, AttrReadOnly, AttrPreallocated:
		return onFunction | onParam | forPointers
	case AttrInReg, AttrNoUndef, AttrNoFPClass, AttrNoExt:
		return onValue
	case AttrReturned, AttrImmArg, AttrSwiftSelf, AttrSwiftAsync:
		return onParam
	case AttrWriteOnly, AttrNoFree:
		return onFunction | onParam
	case AttrAlignStack, AttrString:
		return onFunction | onValue
	}
	if kind > AttrNoCreateUndefOrPoison { // later than LLVM 22
		return onFunction | onValue
	}
	return onFunction
}

// excluded lists, for some attributes, others that cannot stand beside them.
var excluded = [NumAttrKinds][]AttrKind{
	AttrSignExt:  {AttrZeroExt},
	AttrReadNone: {AttrReadOnly, AttrWriteOnly, AttrWritable},
	AttrReadOnly: {AttrWriteOnly, AttrWritable},
	AttrByVal:    {AttrByRef, AttrInAlloca, AttrNest, AttrSRet, AttrInReg},
	AttrByRef:    {AttrInAlloca, AttrNest, AttrSRet, AttrInReg},
	AttrSRet:     {AttrInAlloca, AttrNest, AttrReturned},
	AttrNoInline: {AttrAlwaysInline},
	AttrOptNone:  {AttrOptSize, AttrMinSize, AttrOptDebug},
	AttrOptDebug: {AttrOptSize, AttrMinSize},
}

// checkAttrList checks the attributes of a function with its parameters, or of a call with its arguments.
func (v *verifier) checkAttrList(list *AttrList, result *Type, params []*Value) {
	if list == nil {
		return
	}
	v.checkAttrs(list.Fn, onFunction, nil)
	if list.Fn.Has(AttrOptNone) && !list.Fn.Has(AttrNoInline) {
		v.fail("%s has optnone, which needs noinline", v.at.Describe())
	}
	v.checkAttrs(list.Ret, onResult, result)
	var roles paramRoles
	for i, set := range list.Params {
		if len(set) == 0 {
			continue
		}
		if i >= len(params) {
			v.fail("%s has attributes for parameter %d, but only %d parameters", v.at.Describe(), i+1, len(params))
		}
		v.checkAttrs(set, onParam, params[i].Type)
		v.checkRoles(set, i, params[i].Type, result, &roles)
	}
}

// paramRoles says which of the roles that only one parameter can have are taken.
type paramRoles struct{ sret, returned bool }

func (v *verifier) checkRoles(set AttrSet, param int, t, result *Type, taken *paramRoles) {
	sret, returned := set.Has(AttrSRet), set.Has(AttrReturned)
	if sret && (taken.sret || param > 1 || v.at.Op == Function && !result.IsVoid()) {
		v.fail("%s can have sret only on one of its first two parameters, and only if it returns void", v.at.Describe())
	}
	if returned && taken.returned {
		v.fail("%s has the attribute returned on two parameters", v.at.Describe())
	}
	if sret && v.at.Op == Function && (v.at.CallConv() == SPIRKernel || v.at.CallConv() == AMDGPUKernel) {
		v.fail("the kernel %s cannot have sret", v.at.Describe())
	}
	if returned && !Same(t, result) && (!t.IsVector() || !result.IsVector() || !canBitCast(t, result)) {
		v.fail("%s has the attribute returned on type %s, but returns %s", v.at.Describe(), t, result)
	}
	*taken = paramRoles{taken.sret || sret, taken.returned || returned}
}

func (v *verifier) checkAttrs(set AttrSet, place attrPlaces, t *Type) {
	v.checkAttrContents(set)
	for i := range set {
		a := &set[i]
		if a.Kind == AttrString {
			return // the rest are strings too
		}
		places := placesOf(a.Kind)
		if places&place == 0 {
			v.fail("%s has the attribute %s in a place where it does not apply", v.at.Describe(), a.Kind)
		}
		for _, other := range excluded[a.Kind] {
			if set.Has(other) {
				v.fail("%s has both %s and %s", v.at.Describe(), a.Kind, other)
			}
		}
		if t != nil {
			v.checkValueAttr(a, places, t)
		}
	}
}

// checkAttrContents checks what attributes hold, wherever they stand.
func (v *verifier) checkAttrContents(set AttrSet) {
	v.checkLimit("the number of attributes in one place", len(set), MaxAttrs)
	for i := 0; i < len(set) && set[i].Kind != AttrString; i++ {
		a := &set[i]
		if a.Kind.Form() == TypeForm && a.Type == nil {
			v.fail("the attribute %s of %s has no type", a.Kind, v.at.Describe())
		} else if (a.Kind == AttrAlign || a.Kind == AttrAlignStack) &&
			(bits.OnesCount64(a.Int) != 1 || AlignOf(a.Int) > maxAlign) {
			v.fail("the alignment %d in %s is not a power of two up to 2^32", a.Int, v.at.Describe())
		} else if !a.hasKnownValue() {
			v.fail("the attribute %s of %s has a value that it cannot have", a.Kind, v.at.Describe())
		}
	}
}

func (a *Attr) hasKnownValue() bool {
	// captures has two pairs of pairs of bits, and in each the higher bit implies the lower.
	const floatClasses, allocKinds, strongCaptures = 1<<10 - 1, 1<<6 - 1, 0xaa
	switch n := a.Int; a.Kind {
	case AttrUWTable:
		return n == SyncUnwindTable || n == AsyncUnwindTable
	case AttrNoFPClass:
		return n-1 < floatClasses
	case AttrAllocKind:
		return n-1 < allocKinds
	case AttrDereferenceable, AttrDereferenceableOrNull:
		return n != 0
	case AttrCaptures:
		return n < 1<<8 && n&strongCaptures>>1&^n == 0
	case AttrDenormalFPEnv:
		return n < 1<<8
	case AttrRange:
		return len(a.Ranges) == 1 && (a.Ranges[0].Low.Cmp(a.Ranges[0].High) != 0 || a.Ranges[0].Low.Sign() == 0)
	case AttrInitializes:
		return len(a.Ranges) > 0 && a.Ranges[0].Bits == 64 && areApart(a.Ranges)
	default:
		return a.Type == nil || isPointee(a.Type)
	}
}

// areApart reports whether signed ranges of 64 bits are in order, with a gap after each.
func areApart(ranges []Range) bool {
	for i, r := range ranges {
		low := int64(r.Low.Uint64())
		if low >= int64(r.High.Uint64()) || i > 0 && low <= int64(ranges[i-1].High.Uint64()) {
			return false
		}
	}
	return true
}

// checkUnusedAttrs checks a list whose attributes need not suit their places: a variable's, or an intrinsic's, which LLVM replaces.
func (v *verifier) checkUnusedAttrs(list *AttrList) {
	if list == nil {
		return
	}
	v.checkAttrContents(list.Fn)
	v.checkAttrContents(list.Ret)
	for _, set := range list.Params {
		v.checkAttrContents(set)
	}
}

func (v *verifier) checkValueAttr(a *Attr, places attrPlaces, t *Type) {
	lane := t
	if places&inLanes != 0 {
		lane = t.Scalar()
	}
	fits := (places&forIntegers == 0 || lane.IsInteger()) && (places&forPointers == 0 || lane.IsPointer())
	switch a.Kind {
	case AttrByVal, AttrByRef:
		v.needSized(a.Type, a.Kind.String())
	case AttrRange:
		fits = fits && a.Ranges[0].Bits == lane.Bits
	case AttrNoUndef:
		fits = !t.IsVoid()
	case AttrNoFPClass:
		fits = holdsOnlyFloats(t)
	case AttrImmArg, AttrElementType:
		if v.at.Op == Function || v.at.Intrinsic() == "" && v.at.Args[0].Op != InlineAsm {
			v.fail("%s has the attribute %s, which is only for intrinsics and assembly", v.at.Describe(), a.Kind)
		}
	}
	if !fits {
		v.fail("%s has the attribute %s on type %s, to which it does not apply", v.at.Describe(), a.Kind, t)
	}
}
