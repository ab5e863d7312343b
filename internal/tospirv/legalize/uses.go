package legalize

import (
	"iter"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// use is one operand of an instruction.
type use struct {
	in      *ir.Value
	operand int
}

// useLists holds the uses of each local value of one function, by its ID. The IR keeps none of its own.
type useLists [][]use

func usesIn(f *ir.Func) useLists {
	lists := make(useLists, f.NumValues())
	for in := range f.Insts() {
		for i, arg := range in.Args {
			if arg.IsLocal() {
				lists[arg.ID] = append(lists[arg.ID], use{in, i})
			}
		}
	}
	return lists
}

// ofAddress yields the uses of a pointer, and those of every value that is computed from it.
func (lists useLists) ofAddress(pointer *ir.Value) iter.Seq[use] {
	return func(yield func(use) bool) {
		seen := map[*ir.Value]bool{pointer: true}
		for work := []*ir.Value{pointer}; len(work) > 0; work = work[1:] {
			for _, u := range lists[work[0].ID] {
				if !yield(u) {
					return
				}
				if u.passesOn() && !seen[u.in] {
					seen[u.in] = true
					work = append(work, u.in)
				}
			}
		}
	}
}

// passesOn reports whether the instruction's result may hold the address in the operand.
func (u use) passesOn() bool {
	if u.in.Op == ir.Call {
		return u.in.Type.IsPointer()
	}
	return u.in.Op == ir.Freeze || isArithmetic(u.in.Op) && u.in.Op != ir.ICmp
}

// keepsAddress reports whether the address in the operand may be in memory after the instruction.
func (u use) keepsAddress() bool {
	switch u.in.Op {
	case ir.Store:
		return u.operand == 0
	case ir.AtomicRMW, ir.CmpXchg:
		return u.operand > 0
	case ir.Call:
		op, isBuiltin := spvop.Resolve(u.in.Callee())
		if isBuiltin {
			return u.operand > 1 && storesOperand(op.Opcode)
		}
		return u.in.Intrinsic() == "" && mayKeep(u.in, u.operand)
	}
	return false
}

func storesOperand(op spvbin.Op) bool {
	return op == spvbin.OpAtomicStore || op == spvbin.OpAtomicExchange || op == spvbin.OpAtomicCompareExchange
}

// callSite is a direct call, with the function that holds it.
type callSite struct {
	caller *ir.Func
	call   *ir.Value
}

// references says how the program uses each global. Debug information and lists for the compiler do not count.
type references struct {
	calls   [][]callSite // by the callee's ID
	asValue []bool       // by ID: the constant or global is used other than as the callee of a call
}

func (c *Context) findReferences() *references {
	r := &references{calls: make([][]callSite, c.NumConstants()), asValue: make([]bool, c.NumConstants())}
	for _, g := range c.Vars {
		if g.Init != nil && !isCompilerData(g) {
			r.noteValue(g.Init)
		}
	}
	for _, f := range c.Funcs {
		for in := range f.Insts() {
			operands := in.Args
			callee := directCallee(in)
			if callee != nil {
				r.calls[callee.ID] = append(r.calls[callee.ID], callSite{f, in})
				operands = operands[1:]
			}
			for _, operand := range operands {
				r.noteValue(operand)
			}
		}
	}
	return r
}

func (r *references) noteValue(v *ir.Value) {
	if !v.IsConstant() || r.asValue[v.ID] {
		return
	}
	r.asValue[v.ID] = true
	for _, part := range v.Args {
		r.noteValue(part)
	}
}

// hasUnknownCallers reports whether f may be entered other than by a call that names it.
func (r *references) hasUnknownCallers(f *ir.Func) bool {
	return f.CallConv().IsKernel() || !f.Linkage.IsLocal() || r.asValue[f.ID]
}

// directCallee returns the function that a call names, through any casts, or nil.
func directCallee(in *ir.Value) *ir.Func {
	if in.Op != ir.Call || !in.Args[0].IsConstant() {
		return nil
	}
	return in.Args[0].StripCasts().Func()
}

// isInstruction reports whether calls to f become something other than a call.
func isInstruction(f *ir.Func) bool {
	_, isBuiltin := spvop.Resolve(f)
	return isBuiltin || f.Intrinsic != ""
}

// removeUnused deletes those of some internal globals that the program no longer uses.
func (c *Context) removeUnused(candidates map[*ir.Global]bool) {
	if len(candidates) == 0 {
		return
	}
	refs := c.findReferences()
	for _, g := range c.Vars {
		if g.Init != nil && isCompilerData(g) {
			refs.noteValue(g.Init)
		}
	}
	isUnused := func(g *ir.Global) bool {
		return candidates[g] && g.Linkage.IsLocal() && !refs.asValue[g.ID] && refs.calls[g.ID] == nil
	}
	c.replaceConstants(func(v *ir.Value) *ir.Value { // metadata may still name them
		if v.IsGlobal() && isUnused(v.Global()) {
			return c.Undef(v.Type)
		}
		return v
	})
	c.RemoveGlobals(isUnused)
}
