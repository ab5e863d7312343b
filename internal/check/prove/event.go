package prove

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// event is an effect in a trace. Each of the original's must have one partner in the other's, which happens
// just when it does. So work-items that met at it still meet there.
type event struct {
	*semantics.Effect

	name    string // what it does
	guard   *guard
	writes  int // how long the outside history was
	number  int // its place among the original's events, or that of its partner
	partner *event
}

// Perform records an effect. It may give any result, and leave anything in the outside memory.
func (m *machine) Perform(effect *semantics.Effect) semantics.Value {
	if effect.Sort == semantics.Progress && !m.round.Progress {
		return nil
	}
	m.publish(effect.Args...)
	m.letEscape(m.revealed...)
	e := &event{Effect: effect, name: effect.Name, guard: m.guard, writes: len(m.outside), number: len(m.events)}
	if effect.Callee != nil {
		e.name = "@" + m.side.Key(&effect.Callee.Global)
		if e.name == "@" {
			semantics.Stuck("@%s has no counterpart", effect.Callee.Name())
		}
	}
	if !m.isOriginal {
		m.round.pairEvent(e)
	}
	m.events = append(m.events, e)
	name := fmt.Sprint(m.name, " event ", e.number)
	m.outside = append(m.outside, write{guard: m.guard, when: m.True,
		bytes: m.unknownMemory("memory after "+name, false)})
	if effect.Result == nil {
		return nil
	}
	return m.supplied(name, effect.Result, true)
}

// pairEvent finds the partner of an event of the other side.
func (r *round) pairEvent(is *event) {
	for _, was := range r.a.events {
		apart := r.Xor(was.guard.whole, is.guard.whole)
		if was.partner != nil || was.name != is.name || was.Sort != is.Sort ||
			r.Witnesses(apart, r.a.defined(was.number)) != 0 {
			continue
		}
		r.inStep = r.inStep && was.number == is.number
		was.partner, is.partner, is.number = is, was, was.number
		return
	}
	semantics.Stuck("the other's %s has no counterpart in the original", is.Source.Describe())
}

// defined returns what holds if the side is defined until an event.
func (t *trace) defined(event int) []*term.Term {
	end, _ := slices.BinarySearchFunc(t.faults, event+1, func(f fault, events int) int { return f.events - events })
	return t.sound[:end:end]
}

// requireEvents states what must hold of each pair of events.
func (r *round) requireEvents() {
	for i, was := range r.a.events {
		is, what := was.partner, was.Source.Describe()
		assumed := r.a.defined(i)
		switch {
		case is == nil:
			r.lacksEffect = r.lacksEffect || r.Witnesses(was.guard.whole, nil) != 0
			r.require(r.Not(was.guard.whole), assumed, "the original's "+what+" has no counterpart")
			continue
		case !is.Covers(was.Effect):
			semantics.Stuck("%s orders less than it did", what)
		case !sameWidths(was.Args, is.Args):
			semantics.Stuck("%s has arguments of other types", what)
		case is.Source.Op == ir.Call && is.Sort >= semantics.External:
			refuseCallPromises(was.Source, is.Source)
		}
		r.require(r.Eq(was.guard.whole, is.guard.whole), assumed,
			"it could not show that "+what+" happens just when it did")
		r.requireLanes(was.guard.whole, was.Args, is.Args, assumed,
			"it could not show that "+what+" has the same operands")
		r.requireMemory(view{was.guard, was.writes}, view{is.guard, is.writes}, assumed, false, " at "+what)
	}
	for i, later := range r.b.events {
		for _, earlier := range r.b.events[:i] {
			if !r.inStep && earlier.number > later.number {
				both := r.And(earlier.guard.whole, later.guard.whole)
				r.require(r.Not(both), r.a.defined(later.number), "two effects are in another order")
			}
		}
	}
}

// refuseCallPromises gives up on a call that promises more, or restrains the optimiser less, than its partner.
func refuseCallPromises(was, is *ir.Value) {
	lists := []*ir.AttrList{was.Attrs}
	callee := was.Callee()
	if callee != nil {
		lists = append(lists, callee.Attrs)
	}
	refuseNewPromises(is, lists...)
	for i := range min(len(was.CallArgs()), len(is.CallArgs())) {
		for _, kind := range [...]ir.AttrKind{ir.AttrByVal, ir.AttrSRet, ir.AttrZeroExt, ir.AttrSignExt} {
			old, now := was.Attrs.OfParam(i).Get(kind), is.Attrs.OfParam(i).Get(kind)
			if was.Intrinsic() == "" && (old == nil) != (now == nil) ||
				old != nil && now != nil && old.Type != nil && old.Type.String() != now.Type.String() {
				semantics.Stuck("%s passes an argument in another way", was.Describe())
			}
		}
	}
}

func sameWidths(was, is semantics.Value) bool {
	return slices.EqualFunc(was, is, func(x, y semantics.Lane) bool { return x.Bits.Width == y.Bits.Width })
}
