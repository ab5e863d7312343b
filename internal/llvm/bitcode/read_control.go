package bitcode

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// readControl reads a terminator or an exception pad.
func (r *reader) readControl() {
	switch void := r.m.Void; r.code {
	case instRet:
		if r.more() {
			r.inst(ir.Ret, void, r.typedOperand())
		} else {
			r.inst(ir.Ret, void)
		}
	case instBr:
		target := r.label()
		if r.more() {
			otherwise := r.label()
			r.inst(ir.CondBr, void, r.operand(r.m.I1), target, otherwise)
		} else {
			r.inst(ir.Br, void, target)
		}
	case instSwitch:
		t := r.valueType()
		for r.args = append(r.args[:0], r.operand(t), r.label()); r.more(); {
			r.args = append(r.args, r.value(r.next(), t), r.label())
		}
		r.inst(ir.Switch, void, r.args...)
	case instIndirectBr:
		r.args = append(r.args[:0], r.operand(r.valueType()))
		r.inst(ir.IndirectBr, void, r.appendLabels(r.args, uint64(r.left()))...)
	case instUnreachable:
		r.inst(ir.Unreachable, void)
	case instInvoke:
		attrs, packed := r.attrs(r.next()), r.next()
		targets := []*ir.Value{r.label(), r.label()}
		r.readCallee(ir.Invoke, attrs, packed&invokeHasType != 0,
			targets).SetCallConv(ir.CallConv(packed & callConvMask))
	case instCallBr:
		attrs, packed := r.attrs(r.next()), r.next()
		targets := []*ir.Value{r.label()}
		targets = r.appendLabels(targets, r.next())
		r.readCallee(ir.CallBr, attrs, packed&callHasType != 0,
			targets).SetCallConv(ir.CallConv(packed >> 1 & callConvMask))
	default:
		r.readExceptionInst()
	}
}

func (r *reader) appendLabels(list []*ir.Value, n uint64) []*ir.Value {
	for _, id := range r.take(n) {
		list = append(list, &pick(&r.cursor, r.f.Blocks, id, "block").Value)
	}
	return list
}

func (r *reader) readExceptionInst() {
	switch void, token := r.m.Void, r.m.Token; r.code {
	case instResume:
		r.inst(ir.Resume, void, r.typedOperand())
	case instLandingPad:
		t, cleanup, n := r.valueType(), r.next(), r.next()
		for r.args = r.args[:0]; n > 0 && r.taken <= len(r.ops); n-- {
			r.next() // catch or filter, which the clause's type tells too
			r.args = append(r.args, r.typedOperand())
		}
		r.inst(ir.LandingPad, t, r.args...).Flags = flagIf(cleanup, ir.Cleanup)
	case instCatchRet:
		r.inst(ir.CatchRet, void, r.operand(token), r.label())
	case instCleanupRet:
		pad := []*ir.Value{r.operand(token)}
		r.inst(ir.CleanupRet, void, r.appendLabels(pad, min(uint64(r.left()), 1))...)
	case instCatchSwitch:
		args := []*ir.Value{r.operand(token)}
		args = r.appendLabels(args, r.next())
		unwinds := min(uint64(r.left()), 1)
		r.inst(ir.CatchSwitch, token, r.appendLabels(args, unwinds)...).Flags = flagIf(unwinds, ir.HasUnwind)
	case instCatchPad, instCleanupPad:
		r.args = append(r.args[:0], r.operand(token))
		for n := r.next(); n > 0 && r.taken <= len(r.ops); n-- {
			r.args = append(r.args, r.typedOperand())
		}
		if r.code == instCatchPad {
			r.inst(ir.CatchPad, token, r.args...)
		} else {
			r.inst(ir.CleanupPad, token, r.args...)
		}
	default:
		r.unknown("instruction record %d", r.code)
	}
}

func (r *reader) readCall() {
	attrs, packed := r.attrs(r.next()), r.upTo(r.next(), 2*callHasFlags-1, "flag of call")
	flags := flagIf(packed&callTail, ir.Tail)
	if packed&(callMustTail|callNoTail) != 0 {
		flags = flagIf(packed&callMustTail, ir.MustTail) | flagIf(packed&callNoTail, ir.NoTail)
	}
	if packed&callHasFlags != 0 {
		flags |= r.flags(ir.Call, r.next())
	}
	in := r.readCallee(ir.Call, attrs, packed&callHasType != 0, nil)
	in.Flags = flags
	in.SetCallConv(ir.CallConv(packed >> 1 & callConvMask))
}

// readCallee takes the type, the callee and the arguments, with which every sort of call ends.
func (r *reader) readCallee(op ir.Op, attrs *ir.AttrList, hasType bool, targets []*ir.Value) *ir.Value {
	if !hasType {
		r.unknown("form of %s, without a type", op)
	}
	signature := r.signature()
	r.args = append(r.args[:0], r.typedOperand())
	if len(signature.Fields) > r.left() {
		r.fail("a call has too few arguments")
	}
	for _, t := range signature.Fields {
		if t.Kind == ir.LabelKind {
			r.args = append(r.args, r.label())
		} else {
			r.args = append(r.args, r.operand(t))
		}
	}
	for signature.Variadic && r.more() {
		r.args = append(r.args, r.typedOperand())
	}
	attrs = r.fitAttrs(attrs, signature.Elem, r.args[1:])
	if len(r.bundled)+len(targets) > 0 {
		r.args = append(append(r.args, r.bundled...), targets...)
	}
	in := r.inst(op, signature.Elem, r.args...)
	in.Elem, in.Attrs = signature, attrs
	if len(r.bundles) > 0 {
		in.SetBundles(slices.Clone(r.bundles))
		r.bundles, r.bundled = r.bundles[:0], r.bundled[:0]
	}
	return in
}

func (r *reader) readBundle() {
	tag, before := pick(&r.cursor, r.bundleTags, r.next(), "bundle tag"), len(r.bundled)
	for r.more() {
		if r.ops[r.taken] == bundleMetadata {
			r.next()
			r.bundled = append(r.bundled, r.operand(r.m.Metadata))
		} else {
			r.bundled = append(r.bundled, r.typedOperand())
		}
	}
	r.bundles = append(r.bundles, ir.Bundle{Tag: tag, Len: len(r.bundled) - before})
}
