package roundtrip

import (
	"context"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// comparison is the state of comparing an original, a, with another module, b.
type comparison struct {
	identity

	a, b     *side
	queue    []*symbol // of the original; each has a partner
	attempts int32
}

func compareModules(ctx context.Context, a, b *ir.Module, listings bool) *Report {
	words := newVocabulary()
	c := &comparison{identity: newIdentity(), a: newSide(a, words), b: newSide(b, words)}
	var module outcome
	c.compareTargets(module.at(nil, nil))
	c.pairNamesakes()
	c.drainQueue(ctx)
	c.compareNamedMetadata(module.at(nil, nil))
	c.pairLeftovers()
	c.drainQueue(ctx)
	for g := range b.Globals() {
		if s := c.b.symbols[g.ID]; s.partner == nil {
			c.gainedGlobal(module.at(nil, &g.Value), s)
		}
	}
	if !c.inSameOrder() {
		module.use(ruleOrdering)
	}
	return c.report(ctx, &module, listings)
}

func (c *comparison) drainQueue(ctx context.Context) {
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		diag.Poll(ctx)
		c.compareGlobals(c.queue[0])
	}
}

func (c *comparison) compareTargets(p place) {
	a, b := c.a.m, c.b.m
	was, is := c.a.layout, c.b.layout
	switch {
	case a.Triple == b.Triple && a.DataLayout == b.DataLayout:
	case was.BigEndian != is.BigEndian, was.PointerBits(0) != is.PointerBits(0) && a.DataLayout != "":
		p.differ(Target, "the data layout went from %q to %q", a.DataLayout, b.DataLayout)
	case c.retargeted():
		p.doubt(Target, "the triple went from %q to %q, and no rule covers that", a.Triple, b.Triple)
	default:
		p.use(ruleTarget)
	}
	if a.Asm != b.Asm {
		p.differ(Target, "the module-level assembly changed")
	}
}

// retargeted reports whether the modules are for targets that number address spaces, or lay out memory, in other ways.
func (c *comparison) retargeted() bool {
	isSPIR := func(triple string) bool { return triple == "" || strings.HasPrefix(triple, "spir") }
	isShader := func(triple string) bool { return strings.Contains(triple, "vulkan") }
	a, b := c.a.m.Triple, c.b.m.Triple
	return a != b && (!isSPIR(a) || !isSPIR(b) || isShader(a) != isShader(b))
}

// unwinds reports whether an exception could pass through the other module's code. None can on a SPIR target.
func (c *comparison) unwinds() bool { return !strings.HasPrefix(c.b.m.Triple, "spir") }

func (c *comparison) pairNamesakes() {
	for g := range c.a.m.Globals() {
		if other := c.b.m.Lookup(g.Name); other != nil {
			a, b := c.a.symbols[g.ID], c.b.symbols[other.ID]
			a.partner, b.partner = b, a
		}
	}
	for g := range c.a.m.Globals() {
		if a := c.a.symbols[g.ID]; a.partner != nil && (!a.IsDeclaration() || !a.partner.IsDeclaration()) {
			c.unwrap(a, a.partner)
			c.enqueue(a)
		}
	}
}

// unwrap finds the new function that holds the body of a kernel.
func (c *comparison) unwrap(a, b *symbol) {
	f := b.Func()
	if f == nil || f.CallConv != ir.SPIRKernel || len(f.Blocks) != 1 {
		return
	}
	insts := f.Blocks[0].Insts
	callee := insts[0].Callee()
	if len(insts) != 2 || insts[1].Op != ir.Ret || callee == nil || callee.IsDeclaration() || !slices.Equal(insts[0].CallArgs(), f.Params) {
		return
	}
	if inner := c.b.symbols[callee.ID]; inner.partner == nil && a.Func() != nil && !c.isWrapper(a.Func()) {
		b.body, inner.partner = callee, a
	}
}

// isWrapper reports whether a function of the original only calls one that has no namesake, and may have been renamed.
func (c *comparison) isWrapper(f *ir.Func) bool {
	if len(f.Blocks) != 1 || len(f.Blocks[0].Insts) != 2 {
		return false
	}
	callee := f.Blocks[0].Insts[0].Callee()
	return callee != nil && !callee.IsDeclaration() && c.a.symbols[callee.ID].partner == nil
}

// link reports whether b is the counterpart of a. Local symbols with no namesake are paired by their first use.
func (c *comparison) link(a, b *symbol) bool {
	if a.partner == nil && b.partner == nil && a.Op == b.Op && a.isAnonymous() && b.isAnonymous() {
		a.partner, b.partner = b, a
	}
	if b.partner != a {
		return false
	}
	c.enqueue(a)
	return true
}

// isAnonymous reports whether no other module can name the symbol.
func (s *symbol) isAnonymous() bool { return s.Linkage.IsLocal() || s.Name == "" || s.sealed }

func (c *comparison) enqueue(a *symbol) {
	if a.result == nil {
		a.result = &outcome{}
		c.queue = append(c.queue, a)
	}
}

// pairLeftovers finds what nothing used, and came through as it was.
func (c *comparison) pairLeftovers() {
	var unnamed []*symbol
	for g := range c.b.m.Globals() {
		if b := c.b.symbols[g.ID]; b.Name == "" && b.partner == nil {
			unnamed = append(unnamed, b)
		}
	}
	for g := range c.a.m.Globals() {
		a := c.a.symbols[g.ID]
		b := a.partner
		for len(unnamed) > 0 && unnamed[0].partner != nil { // an earlier leftover used it
			unnamed = unnamed[1:]
		}
		if b == nil && a.Name == "" && len(unnamed) > 0 {
			b, unnamed = unnamed[0], unnamed[1:]
		}
		if a.result == nil && b != nil && c.identicalGlobals(a.Global, b.Global) {
			c.link(a, b)
		}
	}
}

func (c *comparison) inSameOrder() bool {
	var last *ir.Global
	places := map[*ir.Global]int{}
	for g := range c.b.m.Globals() {
		places[g] = len(places)
	}
	for g := range c.a.m.Globals() {
		if b := c.a.symbols[g.ID].partner; b != nil && !ir.IntrinsicOf(g.Name).IsDebug() {
			if last != nil && places[b.Global] < places[last] {
				return false
			}
			last = b.Global
		}
	}
	return true
}
