package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

var traps = Pass{Name: "traps", Doc: "make llvm.trap return, since SPIR-V cannot stop a kernel", module: lowerTraps}

func isTrap(f *ir.Func) bool { return f.Intrinsic == "llvm.trap" || f.Intrinsic == "llvm.ubsantrap" }

// lowerTraps also makes unreachable return in every function that may go on after a trap, the callers included.
func lowerTraps(c *Context) {
	var work []*ir.Func
	c.forEachNeeding(needsTrap, func(f *ir.Func) { work = append(work, f) })
	if len(work) == 0 {
		return
	}
	callers, seen := make([][]*ir.Func, c.NumConstants()), make([]bool, c.NumConstants())
	for _, f := range c.Funcs {
		for in := range f.Insts() {
			if callee := in.Callee(); callee != nil {
				callers[callee.ID] = append(callers[callee.ID], f)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		if f := work[i]; !seen[f.ID] {
			seen[f.ID], work = true, append(work, callers[f.ID]...)
			c.returnAtTraps(f)
		}
	}
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && isTrap(g.Func()) })
}

func (c *Context) returnAtTraps(f *ir.Func) {
	ends := make([]bool, f.NumValues()) // by ID: the instruction comes just before an unreachable
	for _, block := range f.Blocks {
		if n := len(block.Insts); n > 1 && block.Insts[n-1].Op == ir.Unreachable {
			ends[block.Insts[n-2].ID] = true
		}
	}
	changed := false
	f.Attrs = mayReturn(f.Attrs)
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch callee := in.Callee(); {
		case in.Op == ir.Unreachable:
			b.leave()
		case callee != nil && isTrap(callee):
			b.warn("report the failure through memory, and return", "SPIR-V has no %s, so the function returns there and its caller goes on", callee.Intrinsic)
			if !ends[in.ID] {
				b.leave()
				b.Start(f.NewBlock(""))
			}
		default:
			in.Attrs = mayReturn(in.Attrs)
			return in
		}
		changed = true
		return nil
	})
	if changed {
		c.rewrote(f)
	}
}

func (b builder) leave() {
	if t := b.Func.Result(); t.IsVoid() {
		b.Ret()
	} else {
		b.Ret(b.c.defined(b.Undef(t)))
	}
}

func mayReturn(list *ir.AttrList) *ir.AttrList {
	if !list.OfFunc().Has(ir.AttrNoReturn) {
		return list
	}
	return &ir.AttrList{Fn: list.Fn.Without(ir.AttrNoReturn), Ret: list.Ret, Params: slices.Clone(list.Params)}
}
