package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A claim is an attribute, a flag or metadata that gives poison or undefined behaviour where it is false.
// The tables sort them by what they rest on.

const numberFlags = callless | ir.NoNaNs | ir.NoInfs

var (
	// valueAttributes say what an argument or a result is.
	valueAttributes = []ir.AttrKind{
		ir.AttrAlign, ir.AttrAllocAlign, ir.AttrAllocPtr, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull,
		ir.AttrNoAlias, ir.AttrNoFPClass, ir.AttrNonNull, ir.AttrRange, ir.AttrWritable, ir.AttrDeadOnReturn,
		ir.AttrDeadOnUnwind,
	}

	// impliedAttributes of a parameter may have been found from an access through it.
	impliedAttributes = []ir.AttrKind{ir.AttrAlign, ir.AttrDereferenceable, ir.AttrNonNull}

	// useAttributes say what a function does with a parameter.
	useAttributes = []ir.AttrKind{
		ir.AttrCaptures, ir.AttrInitializes, ir.AttrNoFree, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrReturned,
		ir.AttrWriteOnly,
	}

	functionAttributes = slices.Concat(progressAttributes, inheritedAttributes, resultAttributes,
		[]ir.AttrKind{ir.AttrMemory})

	// valueAttachments say what a result is.
	valueAttachments = []string{
		"align", "callees", "captures", "dereferenceable", "dereferenceable_or_null", "noalias.addrspace", "nofpclass",
		"nofree", "nonnull", "range",
	}

	// addressAttachments say which other accesses one cannot meet. It takes a mark on both, so the moved one loses its.
	addressAttachments = []string{
		"alias.scope", "llvm.access.group", "llvm.mem.parallel_loop_access", "noalias", "tbaa.struct",
	}

	// invariantAttachments say that nothing writes what is read.
	invariantAttachments = []string{"invariant.group", "invariant.load"}
)

// claims takes from a module those that an edit may have made false, unless the SPIR-V makes them too.
type claims struct {
	*stitcher
	*flow
}

func (s *stitcher) dropClaims() {
	c := claims{s, s.followEdits()}
	conducts := map[*noted]*conduct{}
	for _, g := range s.defs {
		if g.body != nil {
			conducts[g] = c.conductOf(c.byFunc[g.Func()])
		}
	}
	toFreeze := c.newlyUndefinedArguments()
	c.dropUnnamedAddresses()
	c.dropOfCallees()
	converges := c.addsConvergentCall()
	for _, g := range s.defs {
		if g.body != nil {
			c.dropOfHeader(g, conducts[g], converges)
		}
	}
	for _, g := range s.defs { // a call keeps what its callee has kept
		if g.body != nil {
			c.dropOfBody(g.body, conducts[g])
			freezeArguments(g.Func(), toFreeze)
		}
	}
}

// dropUnnamedAddresses deals with the globals whose address the code may now look at.
func (c claims) dropUnnamedAddresses() {
	spaces := map[ir.AddrSpace]bool{} // of the pointers of unknown origin
	for n := range c.insts() {
		if sourcesOf(n.Value) != nil || !c.isMoved(n) || c.byFunc[n.Callee()] != nil {
			continue // what follows it, or the callee, does the looking
		}
		for i, arg := range n.Args {
			if !arg.Type.Scalar().IsPointer() || i == 0 && n.Callee() != nil || !c.captures(n.Value, i) {
				continue
			}
			for _, base := range basesOf(arg) {
				if base.IsGlobal() {
					base.Global().UnnamedAddr = 0
				} else if base.Op != ir.Alloca && !base.IsZero() && !c.isFromHost(base) {
					spaces[base.Type.Scalar().Space] = true
				}
			}
		}
	}
	for _, g := range c.defs {
		if (spaces[g.Type.Space] || spaces[ir.GenericSpace]) && c.isAddressTaken(g.Global) {
			g.UnnamedAddr = 0
		}
	}
}

func (w *flow) isAddressTaken(g *ir.Global) bool {
	return slices.ContainsFunc(w.node(&g.Value).users, func(user *node) bool {
		return user.Callee() == nil || slices.Contains(user.Args[1:], &g.Value)
	})
}

func (w *flow) addsConvergentCall() bool {
	for n := range w.insts() {
		if n.edited && n.Callee() != nil && n.Callee().Attrs.OfFunc().Has(ir.AttrConvergent) {
			return true
		}
	}
	return false
}

// dropOfCallees takes from each function what it asks of an argument that may differ. Intrinsics ask what LLVM says.
func (c claims) dropOfCallees() {
	stated := map[*ir.Func]*ir.AttrList{}
	for _, g := range c.defs {
		if g.Op == ir.Function {
			stated[g.Func()] = c.twinOf(g).Attrs
		}
	}
	for n := range c.insts() {
		callee := n.Callee()
		list, isNoted := stated[callee]
		if !n.changed || !isNoted || callee.Intrinsic != "" {
			continue
		}
		callee.Attrs = callee.Attrs.Clone(len(n.CallArgs()))
		for i, arg := range n.CallArgs() {
			callee.Attrs.Params[i] = without(callee.Attrs.Params[i], c.unfounded(n, arg), list.OfParam(i))
		}
	}
}

// unfounded returns the attributes that may no longer hold of an operand.
func (w *flow) unfounded(user *node, operand *ir.Value) (kinds []ir.AttrKind) {
	if !user.rerouted() && !w.node(operand).changed {
		return nil
	}
	kinds = append(kinds, ir.AttrNoAlias)
	base := operand.StripCasts()
	if user.edited || base.Op != ir.Alloca || w.node(base).edited { // no number moves a variable
		kinds = append(kinds, valueAttributes...)
	}
	return kinds
}

// unfoundedOfResult is unfounded for what a function returns, or a call gives.
func (w *flow) unfoundedOfResult(user *node, result *ir.Value) []ir.AttrKind {
	kinds := w.unfounded(user, result)
	if w.mayNewlyBeUndefined(user, result) {
		kinds = append(kinds, ir.AttrNoUndef)
	}
	return kinds
}

func (c claims) dropOfHeader(g *noted, does *conduct, converges bool) {
	r, stated := c.byFunc[g.Func()], c.twinOf(g).Attrs
	attrs := g.Attrs.Clone(len(r.params))
	attrs.Fn = without(attrs.Fn, does.broken, stated.OfFunc())
	if does.memory&^attrs.Fn.Memory() != 0 {
		attrs.Fn = without(attrs.Fn, []ir.AttrKind{ir.AttrMemory}, stated.OfFunc())
	}
	if converges && r.holdsEdit {
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrConvergent})
	}
	endsDifferently := false
	for _, n := range r.insts {
		if n.Op == ir.Ret && len(n.Args) > 0 {
			attrs.Ret = without(attrs.Ret, c.unfoundedOfResult(n, n.Args[0]), stated.OfResult())
		}
		endsDifferently = endsDifferently || n.Op == ir.Ret && n.changed
	}
	for i, set := range attrs.Params {
		kinds := does.unfounded(i, set)
		if endsDifferently {
			kinds = append(kinds, ir.AttrReturned, ir.AttrInitializes)
		}
		if r.reshaped {
			kinds = append(append(kinds, ir.AttrInitializes), impliedAttributes...)
		}
		if c.everywhere&path != 0 { // an indirect call may bring any argument
			kinds = append(append(kinds, ir.AttrNoUndef), valueAttributes...)
		}
		attrs.Params[i] = without(set, kinds, stated.OfParam(i))
	}
	g.Attrs = attrs
}

// unfounded returns the attributes of parameter i that the moved instructions may not keep to.
func (c *conduct) unfounded(i int, claimed ir.AttrSet) (kinds []ir.AttrKind) {
	if c.memory != 0 {
		kinds = append(kinds, ir.AttrNoAlias) // any two accesses may now meet
	}
	if slices.Contains(c.broken, ir.AttrNoFree) {
		kinds = append(kinds, ir.AttrNoFree)
	}
	if i >= len(c.params) {
		return kinds
	}
	use := c.params[i]
	if use.captured {
		return append(kinds, useAttributes...)
	}
	if use.access != ir.NoAccess {
		kinds = append(kinds, ir.AttrInitializes)
	}
	if use.access&^permitted(claimed) != 0 {
		kinds = append(kinds, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly)
	}
	return kinds
}

// twinOf returns what the plain translation made of a global. One that became no symbol has nothing said of it.
func (s *stitcher) twinOf(g *noted) *ir.Global {
	if g.place > 0 {
		v := s.valueOf(spvbin.ID(s.symbols[g.place-1].id()))
		if v != nil && v.IsGlobal() {
			return v.Global()
		}
	}
	return &ir.Global{}
}

// without returns a set less the attributes of these kinds, but for those that stated has too.
func without(set ir.AttrSet, kinds []ir.AttrKind, stated ir.AttrSet) ir.AttrSet {
	return slices.DeleteFunc(slices.Clone(set), func(a ir.Attr) bool {
		if a.Kind == ir.AttrAlign && set.Has(ir.AttrByVal) { // it says how to make the copy
			return false
		}
		same := stated.Get(a.Kind)
		return slices.Contains(kinds, a.Kind) && (same == nil || same.Int != a.Int || a.Ranges != nil)
	})
}
