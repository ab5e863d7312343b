package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// conduct is what those instructions of a routine do that an edit has moved. The others do what the notes claim.
type conduct struct {
	memory ir.Memory
	params []pointerUse
	broken []ir.AttrKind // the function's attributes that they may not keep to

	hasHangingCall bool // a callee may now go on for ever
	usesPrivate    bool
}

// pointerUse is what is done with a pointer.
type pointerUse struct {
	access   ir.Access
	captured bool
}

var (
	// progressAttributes are those that an endless loop breaks.
	progressAttributes = []ir.AttrKind{ir.AttrMustProgress, ir.AttrWillReturn}

	// inheritedAttributes hold of a function only if they hold of its callees.
	inheritedAttributes = []ir.AttrKind{ir.AttrNoCallback, ir.AttrNoFree, ir.AttrNoRecurse, ir.AttrNoSync}

	// resultAttributes are those of a function that rest on all that it computes.
	resultAttributes = []ir.AttrKind{
		ir.AttrAllocKind, ir.AttrAllocSize, ir.AttrNoCreateUndefOrPoison, ir.AttrNoDivergenceSource, ir.AttrNoReturn,
		ir.AttrSpeculatable,
	}
)

func (c *conduct) breaks(kinds ...ir.AttrKind) {
	for _, kind := range kinds {
		if !slices.Contains(c.broken, kind) {
			c.broken = append(c.broken, kind)
		}
	}
}

// isMoved reports whether an instruction may run at other times or with other pointers, or runs code that may.
func (w *flow) isMoved(n *node) bool {
	if n.Op.IsCall() {
		callee := w.byFunc[n.Callee()]
		if w.isBuiltin(n.Value) {
			return n.fed || n.rerouted()
		}
		return n.changed || callee != nil && callee.holdsEdit
	}
	isOtherPointer := func(arg *ir.Value) bool { return arg.Type.Scalar().IsPointer() && w.node(arg).changed }
	return n.rerouted() || slices.ContainsFunc(n.Args, isOtherPointer)
}

func (w *flow) conductOf(r *routine) *conduct {
	c := &conduct{params: make([]pointerUse, len(r.params))}
	for _, n := range r.insts {
		if n.changed {
			c.breaks(resultAttributes...)
		}
		if !w.isMoved(n) {
			continue
		}
		w.addPointerUses(c, n)
		if n.Op.IsCall() {
			w.addCall(c, n)
		} else if w.mayAcquire(n.Value) {
			c.breaks(ir.AttrNoSync, ir.AttrWillReturn)
			c.memory = ir.Everywhere(ir.ReadWriteAccess)
		}
	}
	if w.hasReroutedCycle(r) || c.hasHangingCall {
		c.breaks(progressAttributes...)
	}
	return c
}

// hasReroutedCycle looks for a branch that does not lead forward, since each cycle has one.
func (w *flow) hasReroutedCycle(r *routine) bool {
	passed := map[*node]bool{}
	for _, n := range r.insts {
		passed[n] = true
		if n.rerouted() && slices.ContainsFunc(n.next, func(next *node) bool { return passed[next] }) {
			return true
		}
	}
	return false
}

func (w *flow) addCall(c *conduct, call *node) {
	var promised ir.AttrSet // what a definition promises may itself rest on the edit
	if !isIndirect(call.Value) && call.Callee().IsDeclaration() {
		promised = call.Callee().Attrs.OfFunc()
	}
	c.memory |= promised.Memory().With(ir.ArgMem, ir.NoAccess)
	for _, kind := range inheritedAttributes {
		if !promised.Has(kind) && (!w.isBuiltin(call.Value) || call.rerouted() && kind == ir.AttrNoSync) {
			c.breaks(kind)
		}
	}
	if promised == nil && !w.isBuiltin(call.Value) || !w.alwaysReturns(call.Value) {
		c.hasHangingCall = true
	}
}

func (w *flow) addPointerUses(c *conduct, n *node) {
	if sourcesOf(n.Value) != nil {
		return
	}
	for i, arg := range n.Args {
		if !arg.Type.Scalar().IsPointer() || i == 0 && n.Callee() != nil {
			continue
		}
		use := pointerUse{useOf(n.Value, i), w.captures(n.Value, i)}
		c.usesPrivate = c.usesPrivate || w.regionOf(arg)&private != 0
		for _, base := range basesOf(arg) {
			c.add(use, base)
		}
	}
}

// captures reports whether an instruction may keep its operand i, or look at the address.
func (w *flow) captures(in *ir.Value, i int) bool {
	if !in.Op.IsCall() {
		return useOf(in, i) == ir.NoAccess
	}
	if w.isBuiltin(in) {
		return in.Type.Scalar().IsPointer()
	}
	return in.Callee() == nil || !in.Callee().IsDeclaration() || !in.Callee().Attrs.OfParam(i-1).NoCapture()
}

func (c *conduct) add(use pointerUse, base *ir.Value) {
	params := c.params // a pointer of unknown origin may be any
	reached := ir.Memory(0).With(ir.ArgMem, use.access).With(ir.OtherMem, use.access)
	switch {
	case base.Op == ir.Alloca, base.Op == ir.GlobalVar && base.Global().Constant:
		return
	case base.Op == ir.Param:
		params, reached = params[base.Bits():][:1], reached.With(ir.OtherMem, ir.NoAccess)
	case base.IsConstant():
		params, reached = nil, reached.With(ir.ArgMem, ir.NoAccess)
	}
	c.memory |= reached
	for i := range params {
		params[i].access |= use.access
		params[i].captured = params[i].captured || use.captured
	}
}
