package ir

import "math/bits"

func (v *verifier) checkGEP(in *Value) {
	base := in.Args[0]
	v.need(base.Type.Scalar().IsPointer(), in, base, "a pointer")
	if in.Elem == nil || len(in.Args) > 1 || !isPointee(in.Elem) {
		v.needSized(in.Elem, "getelementptr")
	}
	shape, t := base.Type, in.Elem
	for i, index := range in.Args[1:] {
		v.need(index.Type.Scalar().IsInteger(), in, index, "integer indices")
		if index.Type.IsVector() {
			v.need(!shape.IsVector() || sameShape(shape, index.Type), in, index, "vectors of one length")
			shape = index.Type
		}
		if i == 0 {
			continue
		}
		inner := t.Indexed(in.Args[i+1 : i+2])
		if inner == nil || t.Kind == StructKind && !index.Type.Scalar().IsInt(32) {
			v.fail("getelementptr cannot index %s with %s of type %s", t, spell(index), index.Type)
		}
		t = inner
	}
	if !Same(in.Type.Scalar(), base.Type.Scalar()) || !sameShape(in.Type, shape) {
		v.fail("getelementptr on %s cannot give %s", base.Type, in.Type)
	}
}

func (v *verifier) checkMemory(in *Value) {
	v.checkAlign(in)
	switch args := in.Args; in.Op {
	case Alloca:
		v.needSized(in.Elem, "alloca")
		v.need(args[0].Type.IsInteger(), in, args[0], "an integer count")
		if !in.Type.IsPointer() {
			v.fail("alloca gives a pointer, not %s", in.Type)
		}
	case Load:
		v.checkAccess(in, args[0], in.Type, OrderRelease)
	case Store:
		v.checkAccess(in, args[1], args[0].Type, OrderAcquire)
	case Fence:
		v.checkOrdering(in, in.Order(), in.Order() >= OrderAcquire)
	case CmpXchg:
		v.checkCmpXchg(in)
	default:
		v.checkRMW(in)
	}
}

// checkAccess checks a load or a store, either of which has one ordering that makes no sense for it.
func (v *verifier) checkAccess(in, pointer *Value, t *Type, senseless Ordering) {
	v.needPointer(in, pointer)
	v.needSized(t, in.Op.String())
	if in.Order() == NotAtomic {
		if in.Scope() != SystemScope {
			v.fail("this %s is not atomic, so it cannot have a syncscope", in.Op)
		}
		return
	}
	v.checkOrdering(in, in.Order(), in.Order() != senseless && in.Order() != OrderAcqRel)
	v.checkAtomicType(in, t, isAtomicScalar(t.Scalar()))
}

func (v *verifier) checkCmpXchg(in *Value) {
	t := in.Args[1].Type
	v.needPointer(in, in.Args[0])
	v.needType(in, in.Args[2], t)
	v.checkOrdering(in, in.Order(), in.Order() >= OrderMonotonic)
	v.checkOrdering(in, in.FailOrder(),
		in.FailOrder() == OrderMonotonic || in.FailOrder() == OrderAcquire || in.FailOrder() == OrderSeqCst)
	v.checkAtomicType(in, t, t.IsInteger() || t.IsPointer())
	pair := in.Type.Fields
	if in.Type.Kind != StructKind || len(pair) != 2 || !Same(pair[0], t) || !pair[1].IsInt(1) {
		v.fail("cmpxchg of %s cannot give %s", t, in.Type)
	}
}

func (v *verifier) checkRMW(in *Value) {
	t := in.Args[1].Type
	v.needPointer(in, in.Args[0])
	v.needResult(in, t)
	v.checkOrdering(in, in.Order(), in.Order() >= OrderMonotonic)
	elementwise, allowed := in.Flags.Has(Elementwise), t.Scalar().IsInteger() && in.RMW() < NumRMWOps
	switch {
	case in.RMW() == RMWXchg:
		allowed = isAtomicScalar(t) || elementwise && isAtomicScalar(t.Scalar())
	case in.RMW().IsFloat():
		allowed = t.Scalar().IsFloat()
	}
	v.checkAtomicType(in, t, allowed && (t.IsVector() || !elementwise))
}

func isAtomicScalar(t *Type) bool { return t.Kind >= HalfKind && t.Kind <= PointerKind }

func (v *verifier) checkOrdering(in *Value, order Ordering, allowed bool) {
	if !allowed || order > OrderSeqCst {
		v.fail("%s cannot have the ordering %s", in.Op, order)
	}
	if int(in.Scope()) >= len(v.m.scopes) {
		v.fail("%s has an unknown syncscope", in.Op)
	}
}

func (v *verifier) checkAtomicType(in *Value, t *Type, allowed bool) {
	if !allowed || t.Scalable {
		v.fail("%s cannot access %s atomically", in.Describe(), t)
	}
	size := v.m.Layout().Bits(t)
	if size < 8 || bits.OnesCount64(size) != 1 {
		v.fail("%s cannot access %s atomically: its size is not a power of two bytes", in.Describe(), t)
	}
}
