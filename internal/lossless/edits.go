package lossless

import (
	"iter"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// followEdits returns the flow from all that the notes no longer describe.
func (s *stitcher) followEdits() *flow {
	imports := map[*ir.Func]bool{}
	for _, g := range s.defs {
		if g.Op == ir.Function && g.place > 0 && !g.defined {
			imports[g.Func()] = true
		}
	}
	w := newFlow(s.m, imports)
	unknown := s.lostWithAnyCall(w)
	for _, g := range s.defs {
		if g.failed || g.edited {
			w.editSymbol(g.Global)
		}
		if g.body != nil && !g.body.intact {
			w.editBody(g.body, unknown)
		}
	}
	w.spread()
	w.findUndefined()
	return w
}

// editSymbol treats a global as if it had another address, so that all its uses change.
func (w *flow) editSymbol(g *ir.Global) {
	w.edit(w.node(&g.Value))
	r := w.byFunc[g.Func()]
	if r == nil {
		return
	}
	w.holdEdit(r)
	w.enter(r.insts[0], path)
	for _, param := range r.params {
		w.feed(param)
	}
}

// editBody starts the flow at the instructions that came, and at the place and the users of each that went.
func (w *flow) editBody(fn *bodyReader, unknown map[*ir.Type]state) {
	r := w.byFunc[fn.f]
	kept := map[*ir.Value]bool{}
	for e := range fn.keptInsts() {
		kept[e.Value] = true
	}
	for _, n := range r.insts {
		if !kept[n.Value] {
			w.edit(n)
			r.group.spoiled |= regionsIf(n.Op.IsTerminator(), memory)
			r.reshaped = r.reshaped || n.Op.IsTerminator() || hasPointer(n.Args)
		}
	}
	w.holdEdit(r)
	if fn.useless {
		w.enter(r.insts[0], path|memory)
		return
	}
	types := w.editUsersOfDropped(fn)
	var lost state
	for i := range fn.entries {
		e := &fn.entries[i]
		switch {
		case e.dropped:
			lost |= w.lostWith(e, types[e], unknown) & r.mayHaveLost()
		case e.has&isLabel == 0:
			w.enter(w.node(e.Value), lost)
			w.written |= lost & memory
			r.group.spoiled |= lost & memory
			r.reshaped = r.reshaped || lost != 0
			lost = 0
		default:
			lost = 0 // a terminator went, and the one in its place stands for all that
		}
	}
}

// mayHaveLost bounds what went with an instruction by what the notes say of the whole original.
func (r *routine) mayHaveLost() state {
	most, attrs := path|memory, r.Attrs.OfFunc()
	if attrs.Memory().Anywhere()&ir.WriteAccess == 0 {
		most &^= shared
	}
	if attrs.Has(ir.AttrWillReturn) {
		most &^= path
	}
	return most
}

// editUsersOfDropped marks the kept instructions that now use an unedited value in place of a dropped one.
// It returns the type of each dropped entry that is used.
func (w *flow) editUsersOfDropped(fn *bodyReader) map[*entry]*ir.Type {
	types := map[*entry]*ir.Type{}
	for user := range fn.keptInsts() {
		for i, o := range user.operands {
			at := o.local - 1 - len(fn.f.Params)
			if at >= 0 && fn.entries[at].dropped {
				types[&fn.entries[at]] = user.Args[i].Type
				if !w.node(user.Args[i]).edited {
					w.edit(w.node(user.Value))
				}
			}
		}
	}
	return types
}

// lostWith returns what may differ because a dropped entry no longer runs. A note holds only what its instructions did
// not say, so all that is known of most is the type of the result, and that only if one is still used.
func (w *flow) lostWith(e *entry, result *ir.Type, unknown map[*ir.Type]state) state {
	var callee *ir.Func
	if len(e.operands) > 0 && e.operands[0].value != nil {
		callee = e.operands[0].value.Func()
	}
	switch {
	case callee != nil:
		return w.lostWithCall(callee)
	case e.Op == ir.Store || e.Op == ir.AtomicRMW || e.Op == ir.CmpXchg || e.Op == ir.VAArg || e.Op == ir.Fence:
		return memory
	case e.has&hasOp != 0 && !e.Op.IsCall(), e.Flags&callless != 0:
		return 0
	case result == nil || e.Op.IsCall():
		return path | memory
	}
	return unknown[result.Plain()]
}

// callless is the flags that no call has.
const callless = ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NonNeg | ir.SameSign | ir.InBounds | ir.NUSW

func (w *flow) lostWithCall(callee *ir.Func) (lost state) {
	attrs, r := callee.Attrs.OfFunc(), w.byFunc[callee]
	switch {
	case r != nil && r.access.writes == 0:
	case r != nil || attrs.Memory().Anywhere()&ir.WriteAccess != 0:
		lost = memory
	}
	isBuiltin := r == nil && !w.imports[callee]
	if !attrs.Has(ir.AttrWillReturn) && (!isBuiltin || attrs.Has(ir.AttrNoReturn)) {
		lost |= path
	}
	return lost
}

// lostWithAnyCall returns, by the type of the result, what may differ if an OpFunctionCall went.
func (s *stitcher) lostWithAnyCall(w *flow) map[*ir.Type]state {
	lost := map[*ir.Type]state{}
	for _, g := range s.defs {
		f := g.Func()
		if f != nil && g.place > 0 {
			lost[f.Result().Plain()] |= w.lostWithCall(f)
		}
	}
	return lost
}

func hasPointer(values []*ir.Value) bool {
	for _, v := range values {
		if v.Type.Scalar().IsPointer() {
			return true
		}
	}
	return false
}

// keptInsts yields the instructions that still come from the note.
func (fn *bodyReader) keptInsts() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for i := range fn.entries {
			e := &fn.entries[i]
			if !fn.useless && !e.dropped && e.has&isLabel == 0 && !yield(e) {
				return
			}
		}
	}
}
