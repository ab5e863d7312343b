package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// usage records what each function names, and finds from that the variables of each entry point.
type usage struct {
	counts func(*ir.Global) bool // whether a variable is worth finding

	uses      [][]*ir.Value // by the constant ID of a function: the globals, and constants that may hold them, that it names
	lastUser  []*ir.Func    // by constant ID: the last function whose uses list it
	foundIn   []int         // by constant ID: the last walk that found it
	walks     int           // how often reach has run
	summaries map[*ir.Value]*summary
}

// note records that a function names a global, or a constant that may hold one. f is nil outside functions.
func (u *usage) note(f *ir.Func, c *ir.Value) {
	if f == nil {
		return
	}
	last := ir.ByID(&u.lastUser, c.ID)
	if *last != f {
		*last = f
		uses := ir.ByID(&u.uses, f.ID)
		*uses = append(*uses, c)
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
func (u *usage) leadsTo(c *ir.Value) []*ir.Value {
	switch {
	case c.Op == ir.Function:
		return *ir.ByID(&u.uses, c.ID)
	case c.Op == ir.GlobalVar && c.Global().Init != nil:
		return []*ir.Value{c.Global().Init}
	}
	return c.Args
}

func mayReach(c *ir.Value) bool { return c.IsGlobal() || c.IsConstant() && len(c.Args) > 0 }

func (u *usage) summarize(c *ir.Value) *summary {
	s := u.summaries[c]
	if s != nil {
		return s
	}
	s, complete := &summary{}, true
	u.summaries[c] = s
	if c.Op == ir.GlobalVar && u.counts(c.Global()) {
		s.variables = []*ir.Global{c.Global()}
	}
	for _, next := range u.leadsTo(c) {
		if next == c || !mayReach(next) {
			continue
		}
		inner := u.summarize(next)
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

// reach returns the variables that a function may touch, through calls and initializers, some more than once.
func (u *usage) reach(root *ir.Func) (variables []*ir.Global) {
	if u.summaries == nil {
		u.summaries = map[*ir.Value]*summary{}
	}
	u.walks++
	work := []*ir.Value{&root.Value}
	for len(work) > 0 {
		c := work[len(work)-1]
		work = work[:len(work)-1]
		if !mayReach(c) || *ir.ByID(&u.foundIn, c.ID) == u.walks {
			continue
		}
		u.foundIn[c.ID] = u.walks
		s := u.summarize(c)
		variables = append(variables, s.variables...)
		if !s.complete {
			work = append(work, u.leadsTo(c)...)
		}
	}
	return variables
}
