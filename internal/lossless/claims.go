package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// A claim is an attribute, a flag or metadata that gives poison or undefined behaviour where it is false.

const claimedFlags = ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NonNeg | ir.SameSign | ir.InBounds | ir.NUSW |
	ir.NoNaNs | ir.NoInfs | ir.Tail

var claimedAttributes = []ir.AttrKind{
	ir.AttrAlign, ir.AttrAllocAlign, ir.AttrAllocKind, ir.AttrAllocPtr, ir.AttrAllocSize, ir.AttrCaptures,
	ir.AttrDeadOnReturn, ir.AttrDeadOnUnwind, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull,
	ir.AttrInitializes, ir.AttrMemory, ir.AttrMustProgress, ir.AttrNoAlias, ir.AttrNoCallback,
	ir.AttrNoCreateUndefOrPoison, ir.AttrNoDivergenceSource, ir.AttrNoFPClass, ir.AttrNoFree, ir.AttrNonNull,
	ir.AttrNoRecurse, ir.AttrNoReturn, ir.AttrNoSync, ir.AttrNoUndef, ir.AttrRange, ir.AttrReadNone,
	ir.AttrReadOnly, ir.AttrReturned, ir.AttrSpeculatable, ir.AttrWillReturn, ir.AttrWritable, ir.AttrWriteOnly,
}

var claimedAttachments = []string{
	"alias.scope", "align", "callees", "captures", "dereferenceable", "dereferenceable_or_null", "invariant.group",
	"invariant.load", "llvm.access.group", "llvm.mem.parallel_loop_access", "noalias", "noalias.addrspace",
	"nofpclass", "nofree", "nonnull", "noundef", "range", "tbaa", "tbaa.struct",
}

// dropClaims takes from all that an edit affects the claims that only the notes make.
func (s *stitcher) dropClaims() {
	edited, onlyArithmetic := s.editedArithmetic()
	if onlyArithmetic {
		s.dropNumberClaims(edited)
		return
	}
	affected := s.affected()
	converges := slices.ContainsFunc(s.m.Funcs, func(f *ir.Func) bool {
		return affected[&f.Global] && f.HasInst(callsConvergent)
	})
	for _, g := range s.defs {
		if !affected[g.Global] || g.IsDeclaration() && !g.failed {
			continue
		}
		g.UnnamedAddr = 0
		if g.body == nil {
			continue
		}
		g.Attrs = without(claimedAttributes, g.Attrs, s.twinOf(g).Attrs)
		if converges { // the edit may have added the barrier
			g.Attrs.Fn = g.Attrs.Fn.With(ir.Attr{Kind: ir.AttrConvergent})
		}
		s.dropClaimsOfBody(g.body, func(e *entry) bool {
			s.dropClaimsOf(e, s.plainOf(g.body, e))
			return true
		})
	}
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

func callsConvergent(in *ir.Value) bool {
	return in.Callee() != nil && in.Callee().Attrs.OfFunc().Has(ir.AttrConvergent)
}

// without returns a copy of list with only those of the claims that stated has too.
func without(claims []ir.AttrKind, list, stated *ir.AttrList) *ir.AttrList {
	filter := func(set, stated ir.AttrSet) ir.AttrSet {
		return slices.DeleteFunc(slices.Clone(set), func(a ir.Attr) bool {
			if a.Kind == ir.AttrAlign && set.Has(ir.AttrByVal) { // it says how to make the copy
				return false
			}
			same := stated.Get(a.Kind)
			return slices.Contains(claims, a.Kind) && (same == nil || same.Int != a.Int || a.Ranges != nil)
		})
	}
	list = list.Clone(0)
	list.Fn, list.Ret = filter(list.Fn, stated.OfFunc()), filter(list.Ret, stated.OfResult())
	for i, set := range list.Params {
		list.Params[i] = filter(set, stated.OfParam(i))
	}
	return list
}

// dropClaimsOfBody gives each instruction to drop, which reports whether the edit may bear on it.
func (s *stitcher) dropClaimsOfBody(fn *bodyReader, drop func(*entry) bool) {
	if fn.useless {
		return
	}
	unfounded := map[*ir.Value]bool{}
	for i := range fn.entries {
		e := &fn.entries[i]
		if e.dropped || e.has&isLabel != 0 {
			continue
		}
		unfounded[e.Value] = drop(e) && isPromise(e.Value) && !fn.statesPromise(e)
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

// isPromise reports whether an instruction does nothing but make a claim.
func isPromise(in *ir.Value) bool {
	switch in.Intrinsic() {
	case "llvm.assume", "llvm.invariant.start", "llvm.invariant.end", ir.LifetimeStart, ir.LifetimeEnd:
		return true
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

func (s *stitcher) dropClaimsOf(e *entry, plain *ir.Value) {
	e.Flags &^= claimedFlags &^ plain.Flags
	if e.Attrs != nil {
		e.Attrs = without(claimedAttributes, e.Attrs, nil)
	}
	s.detach(e, claimedAttachments)
	loop := e.Attached(ir.AttachLoop)
	if loop != nil && loop.Distinct {
		loop.Ops = slices.DeleteFunc(loop.Ops, func(property *ir.Metadata) bool {
			return property.At(0).Text() == "llvm.loop.mustprogress"
		})
	}
	if e.has&hasAlign != 0 && (e.Op == ir.Load || e.Op == ir.Store) && e.Order() == ir.NotAtomic {
		accessed := e.Type
		if e.Op == ir.Store {
			accessed = e.Args[0].Type
		}
		e.Align = min(e.Align, s.m.Layout().Align(accessed.Scalar()))
	}
	s.dropPoisonArgument(e)
}

func (s *stitcher) detach(e *entry, attachments []string) {
	for _, name := range attachments {
		if s.m.AttachedNamed(e.Value, name) != nil {
			s.m.Detach(e.Value, s.m.AttachKind(name))
		}
	}
}

func (s *stitcher) dropPoisonArgument(e *entry) {
	switch e.Intrinsic() {
	case "llvm.abs", "llvm.ctlz", "llvm.cttz": // the second argument makes one input give poison
		if len(e.Args) > 2 {
			e.Args[2] = s.m.Bool(false)
		}
	}
}
