package ir

// Reach is a set of constants, globals included, that holds all that its members lead to.
type Reach struct {
	usesOf  func(f *Func, note func(*Value))
	reached []bool   // by ID
	pending []*Value // members whose own uses are not noted yet
}

// NewReach returns an empty set. usesOf tells it what a function leads to; [Func.EachUse] is the whole answer.
func (m *Module) NewReach(usesOf func(f *Func, note func(*Value))) *Reach {
	return &Reach{usesOf: usesOf, reached: make([]bool, m.NumConstants())}
}

// Add adds root and all that it leads to. It ignores nil, and what is no constant.
func (r *Reach) Add(root *Value) {
	r.note(root)
	for len(r.pending) > 0 {
		last := len(r.pending) - 1
		v := r.pending[last]
		r.pending = r.pending[:last]
		for _, arg := range v.Args {
			r.note(arg)
		}
		if v.Op == Function {
			r.usesOf(v.Func(), r.note)
		} else if v.IsGlobal() {
			r.note(v.Global().Init)
		}
	}
}

// Has reports whether a constant is in the set. One that is newer than the set counts as a member.
func (r *Reach) Has(c *Value) bool { return int(c.ID) >= len(r.reached) || r.reached[c.ID] }

func (r *Reach) note(v *Value) {
	if v != nil && v.IsConstant() && !r.Has(v) {
		r.reached[v.ID] = true
		r.pending = append(r.pending, v)
	}
}

// EachUse calls note with each operand in f, and with its prefix, prologue and personality, which may be nil.
func (f *Func) EachUse(note func(*Value)) {
	note(f.Prefix)
	note(f.Prologue)
	note(f.Personality)
	for in := range f.Insts() {
		for _, arg := range in.Args {
			note(arg)
		}
	}
}
