package forward

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// reachState is what finds the variables of each entry point.
type reachState struct {
	lastUser    []*ir.Func // by constant ID: the last function whose uses list it
	reachedFrom []*ir.Func // by constant ID: the last root from which reach found it
	summaries   map[*ir.Value]*summary
}

// noteUse records that the current function names a global, or a constant that may hold one.
func (e *emitter) noteUse(c *ir.Value) {
	if e.f == nil {
		return
	}
	if last := ir.ByID(&e.lastUser, c.ID); *last != e.f {
		*last = e.f
		e.symbols[e.f.ID].uses = append(e.symbols[e.f.ID].uses, c)
	}
}

// summary is all that a function or constant leads to, if that is little. It
// spares each kernel the walk through the functions that many of them share.
type summary struct {
	variables []*ir.Global
	strict    bool
	complete  bool // false for one with many variables, or in a cycle
}

const mostSummarized = 16

// leadsTo returns what a function names, or the parts of a constant.
func (e *emitter) leadsTo(c *ir.Value) []*ir.Value {
	switch {
	case c.Op == ir.Function:
		return e.symbols[c.ID].uses
	case c.Op == ir.GlobalVar && c.Global().Init != nil:
		return []*ir.Value{c.Global().Init}
	}
	return c.Args
}

func mayReach(c *ir.Value) bool { return c.IsGlobal() || c.IsConstant() && len(c.Args) > 0 }

func (e *emitter) summarize(c *ir.Value) *summary {
	if s := e.summaries[c]; s != nil {
		return s
	}
	s, complete := &summary{}, true
	e.summaries[c] = s
	if c.Op == ir.GlobalVar {
		s.variables = []*ir.Global{c.Global()}
	} else if c.Op == ir.Function {
		s.strict = e.symbols[c.ID].strict
	}
	for _, next := range e.leadsTo(c) {
		if next == c || !mayReach(next) {
			continue
		}
		inner := e.summarize(next)
		s.strict = s.strict || inner.strict
		for _, g := range inner.variables {
			if len(s.variables) <= mostSummarized && !slices.Contains(s.variables, g) {
				s.variables = append(s.variables, g)
			}
		}
		complete = complete && inner.complete
	}
	s.complete = complete && len(s.variables) <= mostSummarized
	return s
}

// reach returns the variables that a function may touch, through calls and
// initializers, and whether any that it may run is strict. All functions must have been written.
func (e *emitter) reach(root *ir.Func) (variables []*ir.Global, strict bool) {
	if e.summaries == nil {
		e.summaries = map[*ir.Value]*summary{}
	}
	work := []*ir.Value{&root.Value}
	for len(work) > 0 {
		c := work[len(work)-1]
		work = work[:len(work)-1]
		if !mayReach(c) || *ir.ByID(&e.reachedFrom, c.ID) == root {
			continue
		}
		e.reachedFrom[c.ID] = root
		s := e.summarize(c)
		strict = strict || s.strict
		if variables = append(variables, s.variables...); !s.complete {
			work = append(work, e.leadsTo(c)...)
		}
	}
	slices.SortFunc(variables, func(a, b *ir.Global) int { return int(e.constants[a.ID]) - int(e.constants[b.ID]) })
	return slices.Compact(variables), strict
}
