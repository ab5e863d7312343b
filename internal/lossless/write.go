package lossless

import (
	"context"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Trace says how a translation turned a module into SPIR-V.
type Trace struct {
	// SymbolOf returns the variable or function that a global became, or 0.
	SymbolOf func(*ir.Global) spvbin.ID
	// OriginOf returns the Pos of the instruction or label that the instruction at
	// a place in Words came from. It returns 0 for one that belongs with the one before it.
	OriginOf func(at int) diag.Pos
}

// encoder writes the notes of one module.
type encoder struct {
	*reading
	tables

	trace        Trace
	initializers writer // the checks of those that the note does not hold
}

// Add puts notes in spv from which [Restore] rebuilds m. Each instruction and label of m must have its own Pos.
func Add(ctx context.Context, spv *spvbin.Module, m *ir.Module, trace Trace) (err error) {
	defer diag.Catch(&err)
	e := &encoder{reading: newReading(newCode(ctx, spv), m), tables: newTables(m), trace: trace}
	places := e.findSymbols()
	check := e.digestModule()
	e.defineStructs()
	for g := range m.Globals() {
		e.defineGlobal(g, places[g])
	}
	var functions [][]byte
	var rest writer
	for g := range m.Globals() {
		diag.Poll(ctx)
		e.describeGlobal(&rest, g, places[g])
		f := g.Func()
		if f != nil && !f.IsDeclaration() {
			functions = append(functions, e.functionNote(f, places[g]))
		}
	}
	put(&rest, len(m.Named))
	for _, named := range m.Named {
		rest.texts(named.Name)
		e.putNodes(&rest, named.Ops)
	}
	rest = append(rest, e.initializers...)
	links := e.linkNodes()
	note := e.moduleHead(check)
	note = append(append(append(append(note, e.records...), byte(endRecord)), links...), rest...)

	words := appendNote(nil, &spv.Bound, moduleNote, note)
	for i, function := range functions {
		words = appendNote(words, &spv.Bound, 1+i, function)
	}
	for in := range spv.Insts() {
		if !beforeStrings(in.Op) {
			spv.Words = slices.Insert(spv.Words, in.At, words...)
			return nil
		}
	}
	spv.Words = append(spv.Words, words...)
	return nil
}

// findSymbols returns, for each global that became a symbol of its own sort, 1 + the place of that.
func (e *encoder) findSymbols() map[*ir.Global]int {
	places := map[*ir.Global]int{}
	for g := range e.m.Globals() {
		facts := e.facts(uint32(e.trace.SymbolOf(g)))
		if facts.owner == 0 || facts.local || g.Op != ir.GlobalVar && g.Op != ir.Function {
			continue
		}
		s := e.symbols[facts.owner-1]
		if !s.noted && s.fits(g.Op, g.Elem) &&
			(g.Op != ir.Function || g.IsDeclaration() == (s.body == nil)) {
			s.noted, places[g], e.globals[facts.owner-1] = true, int(facts.owner), g
		}
	}
	return places
}

// fits reports whether a symbol can stand for a global of this op and type.
func (s *symbol) fits(op ir.Op, t *ir.Type) bool {
	if s.def.Op == spvbin.OpFunction {
		return op == ir.Function && len(s.params) == len(t.Fields)
	}
	return op == ir.GlobalVar
}

func (e *encoder) moduleHead(check digest) writer {
	var w writer
	m := e.m
	w.check(check, moduleCheck)
	put(&w, m.Release)
	w.bits(m.Typed)
	w.texts(m.SourceName, m.Triple, m.DataLayout)
	for _, names := range [...][]string{m.AttachNames(), m.ScopeNames()} {
		put(&w, len(names))
		w.texts(names...)
	}
	put(&w, len(m.Comdats))
	for _, comdat := range m.Comdats {
		w.texts(comdat.Name)
		put(&w, comdat.Kind)
	}
	return w
}

func (e *encoder) defineGlobal(g *ir.Global, place int) {
	t, w := e.typeRef(g.Elem), &e.records
	put(w, globalRecord)
	w.op(g.Op)
	put(w, t, int(g.Type.Space), place)
	named := place > 0 && g.Name() != "" && e.symbolName(e.symbols[place-1]) == g.Name()
	w.bits(named)
	if !named {
		w.texts(g.Name())
	}
	e.constantRefs[&g.Value] = len(e.constantRefs)
}

// The sorts of initializer.
const (
	noInitializer = iota
	readInitializer
	notedInitializer
)

func (e *encoder) describeGlobal(w *writer, g *ir.Global, place int) {
	put(w, uint8(g.Linkage), uint8(g.Visibility), uint8(g.DLL), uint8(g.TLS), uint8(g.UnnamedAddr), uint8(g.CodeModel),
		uint8(g.Sanitizer), uint8(g.Align))
	w.bits(g.DSOLocal, g.Constant, g.ExternallyInitialized, g.Op == ir.Function && !g.IsDeclaration())
	w.texts(g.Section, g.Partition)
	put(w, e.comdatRefs[g.Comdat], int(g.CallConv()), e.attributesRef(g.Attrs))
	e.putAttachments(w, &g.Value)
	isRead := place > 0 && g.Init != nil && e.initializerOf(e.symbols[place-1], g.Elem) == g.Init
	switch {
	case g.Init == nil:
		put(w, noInitializer)
	case isRead:
		put(w, readInitializer)
		e.initializers.check(e.digestHeader(e.symbols[place-1], true), symbolCheck)
	default:
		put(w, notedInitializer, e.constantRef(g.Init))
	}
	f := g.Func()
	if f != nil {
		w.texts(f.GC)
		put(w, int(f.PreferredAlign), e.optionalRef(f.Prefix), e.optionalRef(f.Prologue), e.optionalRef(f.Personality))
	}
	if place > 0 {
		w.check(e.digestHeader(e.symbols[place-1], !isRead), symbolCheck)
	}
}

// initializerOf returns what a variable plainly starts as, or nil.
func (r *reading) initializerOf(s *symbol, t *ir.Type) *ir.Value {
	at := initializerAt(s.def)
	if at > 0 {
		return r.constantOf(s.def.Operands[at], t, 0)
	}
	return nil
}
