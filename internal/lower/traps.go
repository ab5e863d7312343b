package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var traps = Pass{Name: "traps", Doc: "make llvm.trap return, unless SPV_KHR_abort can stop the kernel", module: lowerTraps}

func isTrap(f *ir.Func) bool { return f.Intrinsic == "llvm.trap" || f.Intrinsic == "llvm.ubsantrap" }

// lowerTraps also makes unreachable return in every function that may go on after a trap, the callers included.
func lowerTraps(c *Context) {
	if c.Env.Allows(spvbin.ExtKHRAbort) && !c.Env.Shader {
		c.forEachNeeding(needsTrap, c.abortAtTraps)
		return
	}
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
			c.Within(f, c.returnAtTraps)
		}
	}
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && isTrap(g.Func()) })
}

// lastBeforeUnreachable marks, by ID, the instructions that an unreachable follows.
func lastBeforeUnreachable(f *ir.Func) []bool {
	ends := make([]bool, f.NumValues())
	for _, block := range f.Blocks {
		if n := len(block.Insts); n > 1 && block.Insts[n-1].Op == ir.Unreachable {
			ends[block.Insts[n-2].ID] = true
		}
	}
	return ends
}

// abortAtTraps leaves each trap as llvm.trap and unreachable, which are one terminator to the emitter.
func (c *Context) abortAtTraps(f *ir.Func) {
	ends, before := lastBeforeUnreachable(f), f.NumValues()
	c.expandNeeding(f, needsTrap, func(b builder, in *ir.Value) *ir.Value {
		if ends[in.ID] && in.Intrinsic() == "llvm.trap" {
			return in
		}
		if b.CallIntrinsic("llvm.trap", b.Void, nil); !ends[in.ID] {
			b.Inst(ir.Unreachable, b.Void)
			b.Start(f.NewBlock(""))
		}
		return nil
	})
	if f.NumValues() > before {
		c.rewrote(f)
	}
}

func (c *Context) returnAtTraps(f *ir.Func) {
	ends, changed := lastBeforeUnreachable(f), false
	f.Attrs = mayReturn(f.Attrs)
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch callee := in.Callee(); {
		case in.Op == ir.Unreachable:
			b.leave()
		case callee != nil && isTrap(callee):
			b.c.Warn("report the failure through memory, or pass --spirv-ext=+SPV_KHR_abort if the driver has it", "core SPIR-V has no %s, so the function returns there and its caller goes on", callee.Intrinsic)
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
