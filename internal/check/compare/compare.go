// Package compare decides whether one LLVM module may stand in for another.
//
// It pairs their globals, and matches the structure of each pair of functions by
// the rules in docs/reference/rules.md. What that leaves open it runs with package interp,
// and proves with package prove. It asks nothing of the translators, so a mistake
// that they make in both directions is still found.
package compare

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// comparison is the state of comparing an original, a, with another module, b.
type comparison struct {
	identity

	ctx      context.Context
	effort   float64         // multiplies each budget
	skip     map[string]bool // see Options
	progress func(done, total int)

	a, b     *side
	queue    []*symbol // of the original; each has a partner
	attempts int32

	knowsUsers bool        // findUsers has run
	callsAgree func() bool // in the other module, with their callees' conventions
}

// Options are the settings of a comparison.
type Options struct {
	Listings bool    // fill the report's texts even if nothing was found
	Programs bool    // write programs for each counterexample
	Effort   float64 // multiplies the budgets of runs and proofs; 0 is 1

	Skip map[string]bool // the names of functions that get no runs, and no proof of the whole

	// if not nil, is told how many of the functions that need runs or proofs have had them
	Progress func(done, total int)
}

// Modules compares an original, a, with a module that is to stand in for it. It fails by [diag.Bail].
func Modules(ctx context.Context, a, b *ir.Module, opts Options) *Report {
	words := newVocabulary()
	c := &comparison{identity: newIdentity(), a: newSide(a, words, false), b: newSide(b, words, true)}
	c.ctx, c.effort, c.progress = ctx, cmp.Or(opts.Effort, 1), opts.Progress
	c.skip = opts.Skip
	if c.progress == nil {
		c.progress = func(int, int) {}
	}
	c.callsAgree = sync.OnceValue(func() bool { return callsAgree(b) })
	var module outcome
	c.pairNamesakes()
	c.drainQueue()
	c.compareNamedMetadata(module.at(nil, nil))
	c.pairLeftovers()
	c.drainQueue()
	c.judgeWent()
	c.decideOpen()
	c.compareTargets(module.at(nil, nil))
	if c.renames {
		module.use(ruleRenaming)
	}
	for g := range b.Globals() {
		s := c.b.symbols[g.ID]
		if s.partner == nil {
			judgeUnpaired(module.at(nil, &g.Value), s)
		}
	}
	if !c.inSameOrder() {
		module.use(ruleOrdering)
	}
	return c.report(&module, opts)
}

// judgeWent judges the symbols of the original that have no counterpart.
func (c *comparison) judgeWent() {
	for _, s := range c.symbolsWhere(func(s *symbol) bool { return s.partner == nil }) {
		s.result = &outcome{}
		judgeUnpaired(s.result.at(&s.Value, nil), s)
	}
}

func (c *comparison) drainQueue() {
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		diag.Poll(c.ctx)
		c.compareGlobals(c.queue[0])
	}
}

func (c *comparison) pairNamesakes() {
	for g := range c.a.m.Globals() {
		other := c.b.m.Lookup(g.Name())
		if other != nil {
			a, b := c.a.symbols[g.ID], c.b.symbols[other.ID]
			a.partner, b.partner = b, a
		}
	}
	for g := range c.a.m.Globals() {
		a := c.a.symbols[g.ID]
		if a.partner != nil && (!a.IsDeclaration() || !a.partner.IsDeclaration()) {
			c.unwrap(a, a.partner)
			c.enqueue(a)
		}
	}
}

// unwrap finds the new function that holds the body of a kernel.
func (c *comparison) unwrap(a, b *symbol) {
	f := b.Func()
	if f == nil || f.CallConv() != ir.SPIRKernel || len(f.Blocks) != 1 {
		return
	}
	insts := f.Blocks[0].Insts
	call, callee := insts[0], insts[0].Callee()
	if len(insts) != 2 || insts[1].Op != ir.Ret || callee == nil || !slices.Equal(call.Args[1:], f.Params) ||
		call.CallConv() != callee.CallConv() || !ir.Same(callee.Elem, f.Elem) {
		return
	}
	inner := c.b.symbols[callee.ID]
	if inner.partner == nil && inner.isAnonymous() && !callee.IsDeclaration() &&
		a.Func() != nil && !c.isWrapper(a.Func()) {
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
	if a.partner == nil && a.result == nil && b.partner == nil && a.Op == b.Op && a.isAnonymous() && b.isAnonymous() {
		a.partner, b.partner = b, a
	}
	if b.partner != a {
		return false
	}
	c.enqueue(a)
	return true
}

// isAnonymous reports whether neither another module nor the host can name the symbol.
func (s *symbol) isAnonymous() bool {
	return s.Name() == "" || s.sealed || s.Linkage.IsLocal() && !s.CallConv().IsKernel()
}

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
		b := c.b.symbols[g.ID]
		if b.Name() == "" && b.partner == nil {
			unnamed = append(unnamed, b)
		}
	}
	for g := range c.a.m.Globals() {
		a := c.a.symbols[g.ID]
		b := a.partner
		for len(unnamed) > 0 && unnamed[0].partner != nil { // an earlier leftover used it
			unnamed = unnamed[1:]
		}
		if b == nil && a.Name() == "" && len(unnamed) > 0 {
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
		b := c.a.symbols[g.ID].partner
		if b != nil && !ir.IntrinsicOf(g.Name()).IsDebug() {
			if last != nil && places[b.Global] < places[last] {
				return false
			}
			last = b.Global
		}
	}
	return true
}
