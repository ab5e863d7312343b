package compare

import (
	"slices"

	"github.com/llspv/llspv/internal/check/prove"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// compareGlobals fills the result of a symbol that has a partner.
func (c *comparison) compareGlobals(a *symbol) {
	b := a.partner
	if c.a.dataLayout == c.b.dataLayout && c.identicalGlobals(a.Global, b.Global) {
		a.result.counts = countKept(a.Global)
		return
	}
	p := a.result.at(&a.Value, &b.Value)
	switch {
	case isBookkeeping(a.Global) && isBookkeeping(b.Global):
		p.use(ruleHint)
	case a.Op != b.Op && (a.Op == ir.Alias || b.Op == ir.Alias):
		p.doubt(Global, "the %s @%s became a %s, and no rule covers that", a.Op, a.Name(), b.Op)
	case a.Op != b.Op:
		p.differ(Global, "the %s @%s became a %s", a.Op, a.Name(), b.Op)
	default:
		c.compareLinkage(p, a.Global, b.Global)
		c.compareAttachments(p, &a.Value, &b.Value)
		if a.Op == ir.Function {
			c.compareFunctions(p, a.Func(), b.Func(), b.body)
		} else {
			c.compareVariables(p, a.Global, b.Global)
		}
	}
	if a.Name() != b.Name() {
		p.use(ruleRenaming)
	}
	if a.result.verdict() == Identical { // only what the normal form does not hold can have changed
		p.use(ruleOrdering)
	}
}

func (c *comparison) compareLinkage(p place, a, b *ir.Global) {
	was, is, found := propertiesOf(a), propertiesOf(b), len(p.findings)
	switch {
	case c.a.symbols[a.ID].sealed && b.Linkage.IsLocal() &&
		(!a.IsDeclaration() || b.Init != nil && b.Init.IsUndefined()):
		p.use(ruleLocalLinkage)
	case a.IsDeclaration() && !b.IsDeclaration():
		p.differ(Linkage, "@%s gained a definition", a.Name())
	case !a.IsDeclaration() && b.IsDeclaration() && a.Linkage == ir.AvailableExternally:
		p.use(ruleHint)
	case !a.IsDeclaration() && b.IsDeclaration():
		p.differ(Linkage, "@%s lost its definition", a.Name())
	case a.Linkage == b.Linkage:
	case b.Linkage.IsLocal() && (a.Linkage.IsLocal() || c.isInterchangeable(a)):
		p.use(ruleLocalLinkage)
	default:
		p.differ(Linkage, "the linkage of @%s went from %s to %s", a.Name(), a.Linkage, b.Linkage)
	}
	if isShader(c.a.m.Triple) && a.Type.Space == pushConstantSpace && a.IsDeclaration() { // only the host writes it
		was.constant, was.externallyInitialized = is.constant, is.externallyInitialized
	}
	if c.a.isVarying(&a.Value) && a.IsDeclaration() { // its address space says as much
		was.fixed.tls, was.externallyInitialized = is.fixed.tls, is.externallyInitialized
	}
	if was.fixed != is.fixed {
		p.differ(Linkage, "@%s has another section, partition, DLL storage or thread-local model", a.Name())
	}
	for _, property := range [...]struct {
		changed, unsafe bool
		change          string
	}{
		{is.dsoLocal != was.dsoLocal, is.dsoLocal && !b.Linkage.IsLocal(), "gained dso_local"},
		{is.visibility != was.visibility, is.visibility != ir.DefaultVisibility, "gained a visibility"},
		{!samePointee(a.Comdat, b.Comdat), b.Comdat != nil, "gained a comdat"},
		{is.unnamedAddr != was.unnamedAddr,
			is.unnamedAddr != 0 && was.unnamedAddr != ir.GloballyUnnamed, "gained unnamed_addr"},
		{is.constant != was.constant, is.constant && a.Type.Space != ir.ConstantSpace, "became constant"},
		{is.externallyInitialized != was.externallyInitialized, was.externallyInitialized,
			"lost externally_initialized"},
	} {
		if property.changed && property.unsafe {
			p.differ(Linkage, "@%s %s", a.Name(), property.change)
		} else if property.changed {
			p.use(ruleHint)
		}
	}
	if len(p.findings) > found || a.Linkage != b.Linkage {
		p.counts.Linkages.Changed++
	} else {
		p.counts.Linkages.Kept++
	}
}

// isInterchangeable reports whether each module that uses a symbol has an equal copy, and nothing tells them apart.
func (c *comparison) isInterchangeable(g *ir.Global) bool {
	switch {
	case g.Linkage != ir.LinkOnceODR && g.Linkage != ir.AvailableExternally:
		return false
	case g.Op != ir.Function:
		return g.Constant && !g.ExternallyInitialized && g.UnnamedAddr != 0
	}
	c.findUsers()
	return !g.CallConv().IsKernel() && (g.UnnamedAddr != 0 || !c.a.symbols[g.ID].isTaken)
}

// compareTypes reports whether two types are the same. If not, it records a finding.
func (c *comparison) compareTypes(p place, subject Subject, a, b *ir.Type) bool {
	was, is := c.a.shapeOf(a), c.b.shapeOf(b)
	switch {
	case was == is:
		return true
	case was.foreign || is.foreign || c.retargeted() || slices.ContainsFunc(b.Fields, isHandle):
		p.doubt(subject, "the type of @%s went from %s to %s, and no rule covers that", p.a.Name(), a, b)
	case a.String() == b.String():
		p.differ(subject, "the type of @%s, %s, has other members or another layout", p.a.Name(), a)
	default:
		p.differ(subject, "the type of @%s went from %s to %s", p.a.Name(), a, b)
	}
	return false
}

// isHandle reports whether a type could be an image, a sampler or the like, as typed pointers spell those.
func isHandle(t *ir.Type) bool { return t.IsPointer() && t.Elem != nil && t.Elem.Opaque }

func (c *comparison) compareVariables(p place, a, b *ir.Global) {
	if a.Type.Space != b.Type.Space {
		p.doubt(Global, "@%s moved from address space %d to %d, and no rule covers that", a.Name(), a.Type.Space,
			b.Type.Space)
	}
	retyped := c.a.shapeOf(a.Elem) != c.b.shapeOf(b.Elem) && c.haveSameBytes(a, b)
	if !retyped && !c.compareTypes(p, Global, a.Elem, b.Elem) {
		return
	}
	if a.Op == ir.GlobalVar && !c.a.isVarying(&a.Value) {
		compareAlignment(p, c.a.alignmentOf(a), c.b.alignmentOf(b), !b.IsDeclaration())
	}
	c.compareAttributes(p, attributePair{a: a.Attrs, b: b.Attrs})
	if retyped {
		p.use(ruleProof)
	} else {
		c.compareConstants(p, a.Init, b.Init)
	}
}

// haveSameBytes reports whether two variables of other types are proved to start with the same bytes.
func (c *comparison) haveSameBytes(a, b *ir.Global) bool {
	task := prove.Task{Original: c.sideOf(c.a, nil), Other: c.sideOf(c.b, nil)}
	return a.Op == ir.GlobalVar && a.Init != nil && b.Init != nil &&
		prove.Initializer(c.ctx, task, a, b, c.budget(proofBudget))
}

func (s *side) alignmentOf(variable *ir.Global) ir.Align {
	if variable.Align == 0 && !variable.Elem.Opaque {
		return s.layout.Align(variable.Elem)
	}
	return variable.Align
}

func (c *comparison) compareConstants(p place, a, b *ir.Value) {
	if a != nil && b != nil {
		m := c.newMatcher(nil, nil, false)
		m.require(c.a.constant(a), c.b.constant(b), p.a, p.b)
		m.drain()
		m.settle()
		p.add(&m.outcome)
	}
}

// compareFunctions compares a with b, whose code is in body.
func (c *comparison) compareFunctions(p place, a, b, body *ir.Func) {
	c.compareConventions(p, a.CallConv(), b.CallConv())
	known := c.a.meaningOf(a).family
	pair := attributePair{
		a: a.Attrs, b: b.Attrs, params: min(len(a.Params), len(b.Params)),
		builtin: known != ordinary, pure: known != ordinary && (known != effect || a.Intrinsic != ""),
	}
	if a.Intrinsic == "" {
		c.compareAttributes(p, pair)
	}
	if body != b {
		p.use(ruleWrapper)
		pair.b, pair.uncounted = body.Attrs, true
		c.compareAttributes(p, pair)
		pair.b, pair.impliedB = b.Blocks[0].Insts[0].Attrs, body.Attrs
		c.compareAttributes(p, pair)
	}
	for _, parts := range [...][2]*ir.Value{{a.Prefix, body.Prefix}, {a.Prologue, body.Prologue},
		{a.Personality, body.Personality}} {
		c.compareConstants(p, parts[0], parts[1])
		if (parts[0] == nil) != (parts[1] == nil) || a.GC != body.GC {
			p.differ(Signature, "@%s has another prefix, prologue, personality or collector", a.Name())
			break
		}
	}
	if c.compareTypes(p, Signature, a.Elem, b.Elem) && !a.IsDeclaration() && !b.IsDeclaration() {
		p.add(c.compareBodies(a, body))
	}
	if c.a.symbols[a.ID].isAnonymous() && c.b.symbols[b.ID].isAnonymous() &&
		c.a.shapeOf(a.Elem) != c.b.shapeOf(b.Elem) {
		for i := range p.findings { // its callers may have changed with it
			p.findings[i].verdict = Unproven
		}
	}
}

// isBookkeeping reports whether a variable only lists symbols for the compiler.
func isBookkeeping(g *ir.Global) bool {
	return g.Section == "llvm.metadata" || g.Name() == "llvm.global.annotations" || g.Name() == "llvm.used" ||
		g.Name() == "llvm.compiler.used"
}

// judgeUnpaired judges a symbol of either module that has no counterpart. Each use of it has its own finding.
func judgeUnpaired(p place, s *symbol) {
	went := p.b == nil
	inlinable := s.Linkage == ir.LinkOnce || s.Linkage == ir.LinkOnceODR || s.Linkage == ir.AvailableExternally
	discardable := s.isAnonymous() || went && inlinable && !s.CallConv().IsKernel() ||
		s.Linkage == ir.Appending && s.Elem.NumMembers() == 0
	switch {
	case ir.IntrinsicOf(s.Name()).IsDebug():
	case s.IsDeclaration():
		p.use(ruleUnusedDeclaration)
	case isBookkeeping(s.Global):
		p.use(ruleHint)
	case !discardable && went:
		p.differ(Linkage, "the %s @%s went", s.Op, s.Name())
	case !discardable:
		p.differ(Linkage, "the %s @%s came", s.Op, s.Name())
	case went && s.used && s.Op == ir.Function:
		p.doubt(Global, "@%s has no counterpart", s.Name())
	default:
		p.use(ruleDeadCode)
	}
	if went && !s.IsDeclaration() && !isBookkeeping(s.Global) {
		p.counts.Linkages.Lost++
	}
}
