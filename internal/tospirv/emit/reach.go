package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// reachState is what finds the variables of each entry point.
type reachState struct {
	lastUser  []*ir.Func // by constant ID: the last function whose uses list it
	foundIn   []int      // by constant ID: the last walk that found it
	walks     int        // how often reach has run
	summaries map[*ir.Value]*summary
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
	if c.Op == ir.GlobalVar && (e.env.API == target.Vulkan || e.isInterface(c.Global())) {
		s.variables = []*ir.Global{c.Global()}
	}
	for _, next := range e.leadsTo(c) {
		if next == c || !mayReach(next) {
			continue
		}
		inner := e.summarize(next)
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

// isInterface reports whether an entry point that may touch g must list it. Before 1.4, only inputs and outputs count.
func (e *emitter) isInterface(g *ir.Global) bool {
	return e.version >= spvbin.Version14 || g.Type.Space == ir.InputSpace || g.Type.Space == ir.OutputSpace
}

// reach returns the variables that a function may touch, through calls and initializers. All functions must have
// been written. For a kernel it gives only those of the interface, so the module's version must be settled too.
func (e *emitter) reach(root *ir.Func) (variables []*ir.Global) {
	if e.summaries == nil {
		e.summaries = map[*ir.Value]*summary{}
	}
	e.walks++
	work := []*ir.Value{&root.Value}
	for len(work) > 0 {
		c := work[len(work)-1]
		work = work[:len(work)-1]
		if !mayReach(c) || *ir.ByID(&e.foundIn, c.ID) == e.walks {
			continue
		}
		e.foundIn[c.ID] = e.walks
		s := e.summarize(c)
		if variables = append(variables, s.variables...); !s.complete {
			work = append(work, e.leadsTo(c)...)
		}
	}
	slices.SortFunc(variables, func(a, b *ir.Global) int { return int(e.constants[a.ID]) - int(e.constants[b.ID]) })
	return slices.Compact(variables)
}
