package lossless

import (
	"context"
	"errors"
	"math"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Plain translates a module as if it had no notes. It adds to m, which has no globals, and
// gives each instruction and block the Pos of its source. It returns what each id became.
type Plain func(m *ir.Module) (valueOf func(spvbin.ID) *ir.Value, err error)

// decoder reads the notes of one module.
type decoder struct {
	*reading
	definitions

	notes map[int][]byte
	defs  []*noted // the globals, in order

	initializersChanged bool // some variable starts with another plain constant than it did
}

// noted is a global that the notes describe.
type noted struct {
	*ir.Global

	place   int  // 1 + that of its symbol, or 0 if it has none
	defined bool // a function with a body
	failed  bool // the symbol's own check
	body    *bodyReader

	readsInitializer bool // the symbol's check does not cover its initializer
	edited           bool // that initializer has changed
}

// Restore rebuilds the IR that a module's notes describe. Where the instructions have
// changed, it takes what plain makes of them. If it can use none of the notes, it returns no module, and a warning.
func Restore(ctx context.Context, spv *spvbin.Module, plain Plain, warnings *diag.Warnings) (*ir.Module, error) {
	var why *diag.Error
	for _, wholeFunctions := range [...]bool{false, true} {
		var found diag.Warnings
		m, stitched, err := restore(ctx, spv, plain, wholeFunctions, &found)
		if err == nil {
			*warnings = append(*warnings, found...)
			return m, nil
		}
		var ok bool
		why, ok = errors.AsType[*diag.Error](err)
		if !ok {
			return nil, err
		}
		if !stitched {
			break
		}
	}
	cause, hint := why.Cause, why.Remedy
	if why.Kind != diag.Lossy {
		cause, hint = "they no longer fit the instructions", staleHint
	}
	warnings.Add(diag.New(0, diagnostic.StaleNotes,
		"the lossless notes are ignored, because %s", cause).Hint("%s", hint))
	return nil, nil
}

func restore(ctx context.Context, spv *spvbin.Module, plain Plain, wholeFunctions bool,
	warnings *diag.Warnings) (m *ir.Module, stitched bool, err error) {
	defer diag.Catch(&err)
	d := &decoder{reading: newReading(newCode(ctx, spv), ir.NewModule()), notes: collect(spv)}
	d.fieldsOf = map[*ir.Metadata][]*ir.FieldSpec{}
	d.readModule()
	stitched = d.initializersChanged
	functions := 0
	for _, g := range d.defs {
		stitched = stitched || g.failed
		if g.defined {
			diag.Poll(ctx)
			functions++
			g.body = d.readBody(g, d.note(functions), wholeFunctions)
			stitched = stitched || !g.body.intact
		}
	}
	if len(d.notes) > 1+functions {
		unreadable()
	}
	var s *stitcher
	if stitched {
		s = d.newStitcher(plain, warnings)
	}
	for _, g := range d.defs {
		if g.failed {
			s.replaceHeader(g)
		}
	}
	for _, g := range d.defs {
		if g.body != nil {
			g.body.build(s)
		}
	}
	err = ir.Verify(d.m) // the flow from an edit relies on it
	if stitched && err == nil {
		s.dropClaims()
		err = ir.Verify(d.m)
	}
	return d.m, stitched, err
}

func (d *decoder) note(target int) *reader {
	note, ok := d.notes[target]
	if !ok {
		stale("one is missing")
	}
	return (*reader)(&note)
}

func (d *decoder) readModule() {
	r, m := d.note(moduleNote), d.m
	check := r.check(moduleCheck)
	get(r, &m.Release, math.MaxUint16)
	m.Typed, m.SourceName, m.Triple, m.DataLayout = r.flag(), r.text(), r.text(), r.text()
	d.kinds = list(r, func() ir.AttachKind { return m.AttachKind(r.text()) })
	d.scopes = list(r, func() ir.SyncScope {
		scope, ok := m.Scope(r.text())
		if !ok {
			unreadable()
		}
		return scope
	})
	m.Comdats = list(r, func() *ir.Comdat {
		return &ir.Comdat{Name: r.text(), Kind: ir.ComdatKind(max(r.below(uint64(ir.ComdatSameSize)+1), 1))}
	})
	d.readRecords(r)
	if d.digestModule() != check {
		changed()
	}
	d.linkNodes(r)
	for _, g := range d.defs {
		d.describeGlobal(r, g)
	}
	m.Named = list(r, func() *ir.NamedMetadata {
		return &ir.NamedMetadata{Name: r.text(), Ops: list(r, func() *ir.Metadata { return d.pickNode(r) })}
	})
	d.checkInitializers(r)
	r.end()
}

// checkInitializers reads the check of each initializer that the note does not hold. The first release wrote none.
func (d *decoder) checkInitializers(r *reader) {
	if len(*r) == 0 {
		return
	}
	for _, g := range d.defs {
		if g.readsInitializer {
			g.edited = d.digestHeader(d.symbols[g.place-1], true).cut(symbolCheck) != r.check(symbolCheck)
			d.initializersChanged = d.initializersChanged || g.edited
		}
	}
}

func (d *decoder) readGlobal(r *reader) *ir.Global {
	op, t, space, place := r.op(), pick(r, d.typeList), ir.AddrSpace(r.below(1<<24)), r.below(math.MaxInt32)
	if op < ir.GlobalVar || op > ir.IFunc || op == ir.Function && t.Kind != ir.FuncKind {
		unreadable()
	}
	if place > len(d.symbols) || place > 0 && (d.symbols[place-1].noted || !d.symbols[place-1].fits(op, t)) {
		changed()
	}
	var name string
	if !r.flag() {
		name = r.text()
	} else if place > 0 {
		name = d.symbolName(d.symbols[place-1])
		if name == "" {
			changed()
		}
	}
	g := &noted{place: place}
	if op == ir.Function {
		g.Global = &d.m.NewFunc(name, t, space).Global
	} else {
		g.Global = d.m.NewGlobal(op, name, t, space)
	}
	d.defs = append(d.defs, g)
	if place > 0 {
		d.symbols[place-1].noted, d.globals[place-1] = true, g.Global
	}
	return g.Global
}

func (d *decoder) describeGlobal(r *reader, g *noted) {
	get(r, &g.Linkage, ir.NumLinkages-1)
	get(r, &g.Visibility, ir.Protected)
	get(r, &g.DLL, ir.DLLExport)
	get(r, &g.TLS, ir.LocalExec)
	get(r, &g.UnnamedAddr, ir.LocallyUnnamed)
	get(r, &g.CodeModel, ir.LargeModel)
	get(r, &g.Sanitizer, 2*ir.SanitizeAddressDynInit-1)
	get(r, &g.Align, largestAlign)
	r.bits(&g.DSOLocal, &g.Constant, &g.ExternallyInitialized, &g.defined)
	g.Section, g.Partition, g.Comdat = r.text(), r.text(), pickOptional(r, d.m.Comdats)
	g.SetCallConv(upTo[ir.CallConv](r, largestConvention))
	g.Attrs = pickOptional(r, d.attributes)
	d.readAttachments(r, &g.Value)
	initializer := r.below(notedInitializer + 1)
	if initializer == notedInitializer {
		g.Init = d.pickConstant(r)
	}
	f := g.Func()
	if f != nil {
		f.GC = r.text()
		get(r, &f.PreferredAlign, largestAlign)
		all := d.definitions.constants
		f.Prefix, f.Prologue, f.Personality = pickOptional(r, all), pickOptional(r, all), pickOptional(r, all)
	} else if g.defined {
		unreadable()
	}
	if g.place == 0 {
		return
	}
	s := d.symbols[g.place-1]
	if initializer == readInitializer {
		g.Init, g.readsInitializer = d.initializerOf(s, g.Elem), true
	}
	if g.Op == ir.Function && g.defined != (s.body != nil) {
		changed()
	}
	g.failed = d.digestHeader(s, initializer != readInitializer).cut(symbolCheck) != r.check(symbolCheck) ||
		initializer == readInitializer && g.Init == nil
}

// The largest that LLVM has.
const (
	largestAlign      ir.Align    = 33
	largestConvention ir.CallConv = 1023
)

// isWellFormed reports whether an instruction or expression has the parts that its op calls for, which the verifier relies on.
func isWellFormed(v *ir.Value) bool {
	count := len(v.Args)
	switch op := v.Op; {
	case v.Type == nil, v.Elem == nil && (op == ir.Alloca || op == ir.GetElementPtr || op.IsCall()):
		return false
	case op.IsCall():
		for _, bundle := range v.Bundles() {
			count -= bundle.Len
		}
		return count > 0 && v.Elem.Kind == ir.FuncKind && v.Args[0].Op != ir.Label &&
			(op == ir.Call || v.Args[len(v.Args)-1].Op == ir.Label)
	case op.IsCast(), op == ir.FNeg, op == ir.Freeze, op == ir.Load, op == ir.Alloca, op == ir.Br, op == ir.Resume,
		op == ir.VAArg,
		op == ir.DSOLocalEquivalent, op == ir.NoCFI:
		return count == 1
	case op.IsBinary(), op == ir.ICmp, op == ir.FCmp, op == ir.Store, op == ir.AtomicRMW, op == ir.ExtractElement,
		op == ir.CatchRet:
		return count == 2
	case op == ir.CondBr, op == ir.Select, op == ir.CmpXchg, op == ir.InsertElement, op == ir.ShuffleVector:
		return count == 3
	case op == ir.Phi, op == ir.Switch:
		return count%2 == 0 && (op == ir.Phi || count > 0)
	case op == ir.Ret, op == ir.Unreachable, op == ir.Fence, op == ir.LandingPad:
		return true
	case op == ir.PtrAuth:
		return count >= 4
	case op == ir.InsertValue:
		return count >= 3
	}
	return count > 0 && v.Op >= ir.Ret
}
