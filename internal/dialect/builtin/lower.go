package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// lowerer is the state of one run of Lower.
type lowerer struct {
	hinter

	env     *target.Env
	plans   []*plan // by the ID of a function
	rows    map[string][]*row
	helpers helpers
	used    uses

	samplerFuncs []*ir.Func // have an integer parameter that has become a sampler
}

// Lower turns calls to builtins into instruction calls. It removes the declarations
// that nothing else refers to. A shader has only __spirv_* builtins.
func Lower(m *ir.Module, env *target.Env) (err error) {
	defer diag.Catch(&err)
	l := &lowerer{hinter: newHinter(m), env: env, plans: make([]*plan, m.NumConstants()), rows: map[string][]*row{}}
	if env.API == target.OpenCL {
		l.hintKernels()
		lowerVariables(m)
		dropBlockPointers(m, env)
		lowerNullHandles(m)
		lowerPipeStorage(m)
	}
	found := false
	for _, f := range m.Funcs {
		if f.IsDeclaration() && f.Intrinsic == "" && f.Native == 0 {
			l.plans[f.ID] = l.planFor(f)
			if l.plans[f.ID] != nil {
				found = true
			} else {
				l.hintFromSymbol(f, onlyHandles)
			}
		}
	}
	if !found {
		return nil
	}
	callers := l.findCallers()
	for _, f := range slices.Clip(m.Funcs) {
		if callers[f.ID] {
			l.lowerFunc(f)
		}
	}
	l.passSamplers()
	l.removeUnused()
	return nil
}

func (l *lowerer) planOf(callee *ir.Value) *plan {
	if callee.Op != ir.Function || int(callee.ID) >= len(l.plans) {
		return nil
	}
	return l.plans[callee.ID]
}

func (l *lowerer) planOfCall(in *ir.Value) *plan {
	if in.Op != ir.Call || in.Args[0].Op != ir.Function || !ir.Same(in.Elem, in.Args[0].Elem) {
		return nil
	}
	return l.planOf(in.Args[0])
}

func (l *lowerer) lowerFunc(f *ir.Func) {
	var pos diag.Pos
	defer diag.Within(f.Name(), &pos)
	c := &lowering{lowerer: l}
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		c.plan = l.planOfCall(in)
		if c.plan == nil {
			return in
		}
		pos, c.Builder, c.call, c.args = in.Pos, b, in, in.CallArgs()
		if c.sret != nil {
			c.args = c.args[1:]
		}
		v := c.plan.lower(c)
		token := ssa.ControlToken(in)
		if token != nil && l.env.Structured && v != nil && v.Op == ir.Call {
			ssa.SetControlToken(v, token)
		}
		switch {
		case v == nil:
			l.used.note(in.Args[0])
			return in
		case c.sret != nil:
			return b.Store(v, in.Args[1], 0)
		}
		return v
	})
}

// findCallers tells, by its ID, whether each function has calls to lower. On the same walk it notes every other
// use of a constant that may be or hold a function.
func (l *lowerer) findCallers() []bool {
	callers := make([]bool, l.m.NumConstants())
	var found []*uses
	l.m.EachInParallel(func(*ir.Module) func(*ir.Func) {
		used := &uses{marked: make([]bool, len(callers))}
		found = append(found, used)
		return func(f *ir.Func) { callers[f.ID] = l.callsBuiltins(f, used) }
	})
	l.used = *found[0]
	for _, other := range found[1:] {
		l.used.note(other.members...)
	}
	return callers
}

func (l *lowerer) callsBuiltins(f *ir.Func, used *uses) (found bool) {
	used.note(f.Prefix, f.Prologue, f.Personality)
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			args := in.Args
			if in.Op == ir.Call && l.planOfCall(in) != nil {
				found, args = true, args[1:]
			}
			for _, arg := range args {
				if arg.Op == ir.Function || arg.Op >= ir.ConstAggregate && !arg.IsInst() {
					used.note(arg)
				}
			}
		}
	}
	return found
}

// uses is the set of constants that something refers to.
type uses struct {
	marked  []bool      // by ID
	members []*ir.Value // removeUnused adds their operands
}

func (u *uses) note(values ...*ir.Value) {
	for _, v := range values {
		if v != nil && v.IsConstant() && int(v.ID) < len(u.marked) && !u.marked[v.ID] {
			u.marked[v.ID] = true
			u.members = append(u.members, v)
		}
	}
}

func (l *lowerer) removeUnused() {
	for g := range l.m.Globals() {
		l.used.note(g.Init)
	}
	for i := 0; i < len(l.used.members); i++ {
		l.used.note(l.used.members[i].Args...)
	}
	l.m.RemoveGlobals(func(g *ir.Global) bool { return l.planOf(&g.Value) != nil && !l.used.marked[g.ID] })
}
