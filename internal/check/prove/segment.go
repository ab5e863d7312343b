package prove

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// exit is where the paths of a segment end: at a cut or, if that is nil, by returning.
type exit struct {
	path

	cut *ir.Block
}

// segment runs both sides from the start, or from a pair of cuts, to their next cuts, and states what must hold.
func (r *round) segment(from *joint) {
	r.inStep = true
	made := len(r.Terms())
	if from == nil {
		made = 0
	}
	exitsA := r.a.runSegment(from)
	statesA := r.a.statesAt(exitsA)
	r.Adopt(made)
	exitsB := r.b.runSegment(from)
	statesB := r.b.statesAt(exitsB)

	for _, f := range r.b.faults {
		events := f.events
		if !r.inStep {
			events = 0
		}
		assumed := r.a.defined(events)
		goal := r.Not(f.condition)
		if !slices.Contains(assumed, goal) {
			r.require(goal, assumed, "it could not show that the other never "+f.why)
		}
	}
	r.requireEvents()

	assumed := r.a.defined(len(r.a.events))
	for i, a := range exitsA {
		for j, b := range exitsB {
			both := r.And(a.guard.whole, b.guard.whole)
			switch {
			case (a.cut == nil) != (b.cut == nil):
				r.require(r.Not(both), assumed, "it could not show that the loops of both end at the same turn")
			case a.cut == nil:
				r.requireReturn(a, b, both, assumed)
			case r.Witnesses(both, assumed) != 0 || !r.holds(r.Not(both), assumed):
				r.requireMemory(view{a.guard, len(r.a.outside)}, view{b.guard, len(r.b.outside)}, assumed, false,
					" in a loop")
				r.arrive(from, [2]*ir.Block{a.cut, b.cut}, [2]*state{statesA[i], statesB[j]}, both, assumed)
			}
		}
	}
}

// runSegment runs one side.
func (m *machine) runSegment(from *joint) []exit {
	r, f := m.round, m.side.Func
	m.trace = trace{name: "start", first: firstMemory, firstClean: r.fromHost, isFault: map[*term.Term]bool{}}
	start, values := f.Blocks[0], []semantics.Value(nil)
	if from == nil {
		args := make([]semantics.Value, len(f.Params))
		for i, p := range f.Params {
			args[i] = m.Claimed(r.args[i], p.Type, f.Attrs.OfParam(i))
		}
		values = m.enter(f, args)
	} else {
		m.name = fmt.Sprint("cut ", slices.Index(r.joints, from))
		m.first, m.firstClean = "memory at "+m.name, !from.dirty
		start, values = from.cuts[m.index()], m.resume(from, m.name)
		for _, condition := range from.standing() {
			if m.isOriginal { // so that all that follows assumes it
				m.UndefinedIf(m.Not(condition), reachesUnreachable)
			}
		}
	}

	cuts := r.strategy.cutsOf(r.flowOf(f), !m.isOriginal)
	frame := m.runFrom(f, start, values, cuts)
	var exits []exit
	for _, cut := range cuts {
		paths := frame.stopped[cut]
		if len(paths) > 0 {
			exits = append(exits, exit{m.mergeAt(frame, cut, paths), cut})
			delete(frame.stopped, cut)
		}
	}
	if len(frame.returns) > 0 {
		p := m.merge(frame.returns, func(int) bool { return true })
		if len(exits) == 0 {
			p.guard = frame.entry
		}
		m.guard = p.guard
		p.values[0] = m.Claimed(p.values[0], f.Result(), f.Attrs.OfResult())
		m.UndefinedIf(m.Bool(f.Attrs.OfFunc().Has(ir.AttrNoReturn)), semantics.Returns)
		m.publish(p.values[0]...)
		m.guard, exits = frame.entry, append(exits, exit{path: p})
	}
	return exits
}

func (r *round) requireReturn(a, b exit, both *term.Term, assumed []*term.Term) {
	r.requireLanes(both, a.values[0], b.values[0], assumed, "it could not show that both return the same value")
	r.requireMemory(view{a.guard, len(r.a.outside)}, view{b.guard, len(r.b.outside)}, assumed, true, "")
}

// requireLanes states that under a condition each lane of the other's refines that of the original's.
func (r *round) requireLanes(when *term.Term, was, is semantics.Value, assumed []*term.Term, failure string) {
	for i := range was {
		r.require(r.Implies(when, r.refines(was[i], is[i])), assumed, failure)
	}
}

func (r *round) refines(was, is semantics.Lane) *term.Term {
	if was == is {
		return r.True
	}
	return r.a.Refines(was, is)
}

// view is the outside memory after some writes, for the runs under a guard.
type view struct {
	guard  *guard
	writes int
}

// requireMemory compares the outside memory at each address that either side has written since its last event.
// The other must also write nowhere else than the original does, since that could race with another work-item.
func (r *round) requireMemory(a, b view, assumed []*term.Term, returns bool, where string) {
	if r.isDraft {
		return
	}
	both := r.And(a.guard.whole, b.guard.whole)
	historyA, historyB := r.a.outside[:a.writes], r.b.outside[:b.writes]
	recentA, recentB := sinceEvent(historyA, a.guard), sinceEvent(historyB, b.guard)
	firstA, firstB := r.a.unknownMemory(r.a.first, r.a.firstClean), r.b.unknownMemory(r.b.first, r.b.firstClean)
	compared := map[*term.Term]bool{}
	for i, w := range slices.Concat(recentA, recentB) {
		if w.address == nil {
			continue
		}
		isStack := w.object.IsConst() && !w.object.Is(0) && r.numbered[w.object.Max-1].source != nil
		address, when := w.address, r.All(both, w.guard.whole, w.when)
		if w.size != nil {
			offset := r.Input(fmt.Sprint("offset ", len(r.obligations)), address.Width)
			address, when = r.Add(address, offset), r.And(when, r.Ult(offset, w.size))
		}
		if i >= len(recentA) && !isStack {
			r.require(r.Implies(when, r.isWritten(recentA, w, address)), assumed,
				"it could not show that the other writes no more bytes"+where)
		}
		if w.size == nil {
			when = both
		}
		if compared[address] || isStack && returns {
			continue
		}
		compared[address] = true
		was := r.a.lookUp(historyA, a.guard, w.object, address, firstA)
		is := r.b.lookUp(historyB, b.guard, w.object, address, firstB)
		r.require(r.Implies(when, r.refines(was, is)), assumed,
			"it could not show that both leave the same memory"+where)
	}
}

// sinceEvent returns the writes after the last event that is sure to have happened.
func sinceEvent(history []write, g *guard) []write {
	for i, w := range slices.Backward(history) {
		if w.address == nil && g.implies(w.guard) {
			return history[i+1:]
		}
	}
	return history
}

// isWritten returns the truth of the original writing an address that a write of the other's does.
func (r *round) isWritten(history []write, other write, address *term.Term) *term.Term {
	if slices.ContainsFunc(history, func(w write) bool {
		return w.address == address && w.size == nil && (w.when == r.True || w.when == other.when) &&
			other.guard.includes(w.guard.whole)
	}) {
		return r.True
	}
	written := r.False
	for _, w := range history {
		if w.address == nil || w.address.Width != address.Width || w.object != other.object && len(history) > 64 {
			continue
		}
		hits := r.Eq(address, w.address)
		if w.size != nil {
			hits = r.Ult(r.Sub(address, w.address), w.size)
		}
		written = r.Or(written, r.All(hits, w.guard.whole, w.when))
		r.a.spend(2)
	}
	return written
}
