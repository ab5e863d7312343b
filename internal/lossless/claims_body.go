package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

func (c claims) dropOfBody(fn *bodyReader, does *conduct) {
	typed := c.taggedAccessesOf(c.byFunc[fn.f])
	unfounded := map[*ir.Value]bool{}
	for e := range fn.keptInsts() {
		n := c.node(e.Value)
		if n.changed {
			c.dropOfResult(e, c.plainOf(fn, e))
		}
		if c.isMoved(n) || n.changed && n.Op.IsCall() {
			c.dropOfAccess(e, typed)
		}
		if c.isMoved(n) || c.accessOf(e.Value).reads&c.written != 0 {
			c.detach(e, invariantAttachments...)
		}
		if n.rerouted() || does.hasHangingCall {
			dropProgress(e.Attached(ir.AttachLoop))
		}
		unfounded[e.Value] = c.isFalsePromise(n, does) && !fn.statesPromise(e)
	}
	fn.f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		switch {
		case !unfounded[in]:
			return in
		case in.Type.IsVoid():
			return nil
		}
		return b.Poison(in.Type)
	})
}

// isFalsePromise reports whether an instruction does nothing but make a claim, which may no longer hold.
func (w *flow) isFalsePromise(n *node, does *conduct) bool {
	switch n.Intrinsic() {
	case "llvm.assume":
		return n.changed
	case "llvm.invariant.start", "llvm.invariant.end": // these come in pairs, so all go or none
		return w.written != 0 || does.usesPrivate
	case ir.LifetimeStart, ir.LifetimeEnd:
		return does.usesPrivate || does.hasHangingCall
	}
	return false
}

// statesPromise reports whether the SPIR-V holds an entry's promise too.
func (fn *bodyReader) statesPromise(e *entry) bool {
	if e.run == none {
		return false
	}
	r := fn.b.runs[e.run]
	op := fn.b.instAt(r.start + r.length - 1).Op
	return op == spvbin.OpAssumeTrueKHR || op == spvbin.OpLifetimeStart || op == spvbin.OpLifetimeStop
}

// plainOf returns what the plain translation made of an entry's result, if that is the same operation; else a blank.
func (s *stitcher) plainOf(fn *bodyReader, e *entry) *ir.Value {
	if e.run != none && e.result != none {
		id := index.Result(fn.b.instAt(fn.b.runs[e.run].start + e.result))
		v := s.valueOf(spvbin.ID(id))
		if v != nil && v.Op == e.Op && ir.Same(v.Type, e.Type) {
			return v
		}
	}
	return &ir.Value{}
}

func (c claims) dropOfResult(e *entry, plain *ir.Value) {
	e.Flags &^= numberFlags &^ plain.Flags &^ evidentFlags(e.Value, plain)
	c.detach(e, valueAttachments...)
	if c.node(e.Value).spoiled {
		c.detach(e, "noundef")
	}
	if hasPoisonArgument(e.Value) {
		e.Args[2] = c.m.Bool(false)
	}
}

func (c claims) dropOfAccess(e *entry, typed *taggedAccesses) {
	c.detach(e, addressAttachments...)
	tag := c.m.AttachedNamed(e.Value, "tbaa")
	if tag != nil && !typed.admit(tag, c.accessOf(e.Value)) {
		c.detach(e, "tbaa")
	}
	if e.Op.IsCall() {
		c.dropOfCall(c.node(e.Value))
	}
	if e.has&hasAlign != 0 && (e.Op == ir.Load || e.Op == ir.Store) && e.Order() == ir.NotAtomic {
		accessed := e.Type
		if e.Op == ir.Store {
			accessed = e.Args[0].Type
		}
		e.Align = min(e.Align, c.m.Layout().Align(accessed.Scalar()))
	}
}

// dropOfCall leaves a call what its operands still show, and what its callee still says of itself.
func (c claims) dropOfCall(call *node) {
	if !c.isEvidentTail(call) {
		call.Flags &^= ir.Tail
	}
	if call.Attrs == nil {
		return
	}
	var callee *ir.AttrList
	if call.Callee() != nil {
		callee = call.Callee().Attrs
	}
	attrs := call.Attrs.Clone(len(call.CallArgs()))
	attrs.Fn = without(attrs.Fn, functionAttributes, callee.OfFunc())
	attrs.Ret = without(attrs.Ret, c.unfoundedOfResult(call, call.Value), callee.OfResult())
	for i, arg := range call.CallArgs() {
		kinds := append(c.unfounded(call, arg), useAttributes...)
		attrs.Params[i] = without(attrs.Params[i], kinds, callee.OfParam(i))
	}
	call.Attrs = attrs
}

func dropProgress(loop *ir.Metadata) {
	if loop == nil || !loop.Distinct {
		return
	}
	loop.Ops = slices.DeleteFunc(loop.Ops, func(property *ir.Metadata) bool {
		return property.At(0).Text() == "llvm.loop.mustprogress"
	})
}

func (s *stitcher) detach(e *entry, attachments ...string) {
	for _, name := range attachments {
		if s.m.AttachedNamed(e.Value, name) != nil {
			s.m.Detach(e.Value, s.m.AttachKind(name))
		}
	}
}
