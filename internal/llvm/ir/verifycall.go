package ir

import "math/bits"

func (v *verifier) checkCall(in *Value, at localFacts) {
	signature := in.Elem
	v.needPointer(in, in.Args[0])
	if signature == nil || signature.Kind != FuncKind {
		v.fail("%s has no function type", in.Describe())
	}
	v.checkBundles(in)
	args := in.CallArgs()
	if n := len(signature.Fields); len(args) < n || len(args) > n && !signature.Variadic {
		v.fail("%s passes %d arguments to a function of type %s", in.Describe(), len(args), signature)
	}
	v.needResult(in, signature.Elem)
	callee := in.Callee()
	intrinsic := callee != nil && callee.Intrinsic != ""
	for i, arg := range args {
		switch {
		case i < len(signature.Fields) && !Same(arg.Type, signature.Fields[i]):
			v.fail("argument %d of %s has type %s, not %s", i+1, in.Describe(), arg.Type, signature.Fields[i])
		case arg.Op == MetadataValue && !intrinsic:
			v.fail("%s passes metadata, which only an intrinsic can take", in.Describe())
		case arg.Op == InlineAsm || arg.Op == Function && arg.Func().Intrinsic != "":
			v.fail("%s can only be called: it has no address", spell(arg))
		}
	}
	if callee == nil || signature != callee.Elem || signature.Variadic {
		v.checkAttrList(in.Attrs, in.Type, args)
	} else if facts := &v.constants[callee.ID]; facts.attrs != in.Attrs {
		v.checkAttrList(in.Attrs, in.Type, args)
		facts.attrs = in.Attrs
	}
	if (intrinsic || in.Args[0].Op == InlineAsm) && !Same(in.Args[0].Elem, signature) {
		v.fail("%s has type %s, but the callee has type %s", in.Describe(), signature, in.Args[0].Elem)
	}
	if intrinsic {
		v.checkIntrinsicCall(callee, args)
	}
	if in.Flags.Has(MustTail) {
		rest := v.f.Blocks[at.block].Insts[at.place+1:]
		for rest[0].Op == BitCast || rest[0].Intrinsic().IsDebug() && rest[0].Op == Call {
			rest = rest[1:]
		}
		if rest[0].Op != Ret {
			v.fail("a musttail call must be followed by ret")
		}
	}
}

func (v *verifier) checkBundles(in *Value) {
	left := len(in.Args) - 1
	for in.Op != Call && in.Args[left].Op == Label {
		left--
	}
	for _, bundle := range in.Bundles() {
		if left -= bundle.Len; left < 0 || bundle.Len < 0 {
			v.fail("the bundle %q of %s lacks operands", bundle.Tag, in.Describe())
		}
	}
}

// attrPlaces says where an attribute may stand, and on what type.
type attrPlaces uint8

const (
	onFunction attrPlaces = 1 << iota
	onParam
	onResult
	forIntegers
	forPointers

	onValue = onParam | onResult
)

func placesOf(kind AttrKind) attrPlaces {
	switch kind {
	case AttrSignExt, AttrZeroExt, AttrRange:
		return onValue | forIntegers
	case AttrAllocAlign:
		return onParam | forIntegers
	case AttrNoAlias, AttrNonNull, AttrDereferenceable, AttrDereferenceableOrNull:
		return onValue | forPointers
	case AttrByVal, AttrByRef, AttrSRet, AttrInAlloca, AttrElementType, AttrNest, AttrNoCapture, AttrCaptures,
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
	case AttrAlign, AttrAlignStack, AttrString:
		return onFunction | onValue
	}
	if kind > AttrNoCreateUndefOrPoison { // later than LLVM 22
		return onFunction | onValue
	}
	return onFunction
}

// checkAttrList checks the attributes of a function with its parameters, or of a call with its arguments.
func (v *verifier) checkAttrList(list *AttrList, result *Type, params []*Value) {
	if list == nil {
		return
	}
	v.checkAttrs(list.Fn, onFunction, nil)
	v.checkAttrs(list.Ret, onResult, result)
	for i, set := range list.Params {
		if i < len(params) {
			v.checkAttrs(set, onParam, params[i].Type)
		} else if len(set) > 0 {
			v.fail("%s has attributes for parameter %d, but only %d parameters", v.at.Describe(), i+1, len(params))
		}
	}
}

func (v *verifier) checkAttrs(set AttrSet, place attrPlaces, t *Type) {
	for i := range set {
		a := &set[i]
		if a.Kind == AttrString {
			return // the rest are strings too
		}
		places := placesOf(a.Kind)
		if places&place == 0 {
			v.fail("%s has the attribute %s in a place where it does not apply", v.at.Describe(), a.Kind)
		}
		if a.Kind.Form() == TypeForm && a.Type == nil {
			v.fail("the attribute %s of %s has no type", a.Kind, v.at.Describe())
		}
		if t != nil {
			v.checkValueAttr(set, a, places, t)
		}
	}
}

func (v *verifier) checkValueAttr(set AttrSet, a *Attr, places attrPlaces, t *Type) {
	scalar := t.Scalar()
	fits := (places&forIntegers == 0 || scalar.IsInteger()) && (places&forPointers == 0 || scalar.IsPointer())
	switch a.Kind {
	case AttrAlign:
		if bits.OnesCount64(a.Int) != 1 || AlignOf(a.Int) > maxAlign {
			v.fail("the alignment %d in %s is not a power of two up to 2^32", a.Int, v.at.Describe())
		}
	case AttrByVal, AttrByRef:
		v.needSized(a.Type, a.Kind.String())
	case AttrRange:
		fits = fits && len(a.Ranges) == 1 && a.Ranges[0].Bits == scalar.Bits
	case AttrNoUndef:
		fits = !t.IsVoid()
	case AttrNoFPClass:
		fits = holdsOnlyFloats(t)
	case AttrSignExt:
		v.exclude(set, a.Kind, AttrZeroExt)
	case AttrSRet:
		v.exclude(set, a.Kind, AttrByVal)
	case AttrReadNone:
		v.exclude(set, a.Kind, AttrReadOnly)
		v.exclude(set, a.Kind, AttrWriteOnly)
	case AttrReadOnly:
		v.exclude(set, a.Kind, AttrWriteOnly)
	}
	if !fits {
		v.fail("%s has the attribute %s on type %s, to which it does not apply", v.at.Describe(), a.Kind, t)
	}
}

// exclude fails if the set, which has one attribute, also has the other.
func (v *verifier) exclude(set AttrSet, one, other AttrKind) {
	if set.Has(other) {
		v.fail("%s has both %s and %s", v.at.Describe(), one, other)
	}
}

func (v *verifier) checkInliningAttrs(f *Func) {
	set := f.Attrs.OfFunc()
	noInline := set.Has(AttrNoInline)
	if noInline {
		v.exclude(set, AttrNoInline, AttrAlwaysInline)
	}
	if !set.Has(AttrOptNone) {
		return
	}
	if !noInline {
		v.fail("@%s has optnone, which needs noinline", f.Name)
	}
	v.exclude(set, AttrOptNone, AttrOptSize)
	v.exclude(set, AttrOptNone, AttrMinSize)
}
