package legalize

import (
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

// Core SPIR-V cannot end a work-item from inside a function. So a function that may trap takes a pointer
// to a flag, a trap sets the flag and returns, and each caller returns too when it finds the flag set.
var Traps = Pass{
	name:   "traps",
	doc:    "end the work-item at llvm.trap, through all its callers",
	when:   &trapCall,
	module: lowerTraps,
}

var trapCall = trigger{
	ops:   []ir.Op{ir.Call},
	wants: func(_ *Context, in *ir.Value) bool { return in.Callee() != nil && isTrap(in.Callee()) },
}

func isTrap(f *ir.Func) bool { return f.Intrinsic == "llvm.trap" || f.Intrinsic == "llvm.ubsantrap" }

// trapUnwinder is the state of the pass.
type trapUnwinder struct {
	*Context

	flagged map[*ir.Func]*ir.Func // for a function that may trap and has calls, the one that takes the flag
}

func lowerTraps(c *Context) {
	if c.Env.Allows(spvbin.ExtKHRAbort) && c.Env.API == target.OpenCL {
		c.forEachWanted(&trapCall, c.abortAtTraps)
		return
	}
	var trapping []*ir.Func
	c.forEachWanted(&trapCall, func(f *ir.Func) { trapping = append(trapping, f) })
	if trapping == nil {
		return
	}
	refs := c.findReferences()
	u := trapUnwinder{Context: c, flagged: map[*ir.Func]*ir.Func{}}
	trapping = withCallers(trapping, refs)
	for _, f := range trapping {
		f.Attrs = mayUnwind(f.Attrs)
		if refs.calls[f.ID] != nil {
			u.addFlag(f, refs)
		}
	}
	for _, f := range trapping {
		flagged := u.flagged[f]
		if flagged != nil {
			c.Within(flagged, u.unwindToCaller)
		}
		if flagged != f {
			c.Within(f, u.stopHere)
		}
	}
	c.RemoveGlobals(func(g *ir.Global) bool { return g.Func() != nil && isTrap(g.Func()) })
}

// withCallers returns some functions, and all that lead to them through calls.
func withCallers(funcs []*ir.Func, refs *references) []*ir.Func {
	listed := map[*ir.Func]bool{}
	for _, f := range funcs {
		listed[f] = true
	}
	for i := 0; i < len(funcs); i++ {
		for _, site := range refs.calls[funcs[i].ID] {
			if !listed[site.caller] {
				listed[site.caller] = true
				funcs = append(funcs, site.caller)
			}
		}
	}
	return funcs
}

// mayUnwind takes back the promises that a function breaks once it may set the flag and return anything.
func mayUnwind(list *ir.AttrList) *ir.AttrList {
	list = withoutFuncAttrs(withAnyEffect(list), ir.AttrNoReturn).Clone(0)
	list.Ret = list.Ret.Without(ir.AttrNoUndef, ir.AttrNonNull, ir.AttrDereferenceable, ir.AttrRange, ir.AttrNoFPClass)
	for i, set := range list.Params {
		list.Params[i] = set.Without(ir.AttrReturned)
	}
	return list
}

// addFlag gives f the parameter. A function that others may enter keeps its type, and calls one that has its body.
func (u trapUnwinder) addFlag(f *ir.Func, refs *references) {
	flagged := f
	if refs.hasUnknownCallers(f) || u.isShaderEntry(f) {
		flagged = f.MoveBody(f.Name() + ".body")
		flagged.SetCallConv(ir.SPIRFunc)
		flagged.Attrs = &ir.AttrList{Fn: withoutStrings(f.Attrs.Fn), Ret: f.Attrs.Ret, Params: f.Attrs.Params}
		b := u.startBody(f)
		b.ret(b.callAsDeclared(f, f.Params)) // stopHere sends this call on, like every other to f
	}
	flagged.AddParam(u.Pointer(ir.PrivateSpace)).SetName("trapped")
	u.flagged[f] = flagged
}

// withoutStrings drops the attributes that may mark an entry point.
func withoutStrings(set ir.AttrSet) ir.AttrSet { return set.Without(ir.AttrString) }

func (c *Context) isShaderEntry(f *ir.Func) bool {
	return c.Env.API == target.Vulkan && vulkan.IsEntry(f)
}

func (u trapUnwinder) unwindToCaller(f *ir.Func) {
	flag := f.Params[len(f.Params)-1]
	u.leaveAtTraps(f, flag, func(b builder) {
		b.Store(b.Int32(1), flag, flagAlign)
		b.leave()
	})
}

// stopHere rewrites a function whose caller, if it has one, knows of no flag. An entry point returns.
// Any other must not, since its caller would go on, so it never does anything again.
func (u trapUnwinder) stopHere(f *ir.Func) {
	var flag *ir.Value
	isEntry := f.CallConv().IsKernel() || u.isShaderEntry(f)
	if !isEntry || f.HasInst(func(in *ir.Value) bool { return u.flagged[directCallee(in)] != nil }) {
		u.atStart(f, func(b builder) {
			flag = b.Alloca(b.I32, flagAlign)
			flag.SetName("trapped")
			b.Store(b.Int32(0), flag, flagAlign)
		})
	}
	u.leaveAtTraps(f, flag, func(b builder) {
		if isEntry {
			b.leave()
		} else {
			b.waitForEver(flag)
		}
	})
}

// flagAlign is that of an i32.
const flagAlign = ir.Align(3)

// waitForEver loops on a volatile read, since an optimiser may remove a loop that does nothing.
func (b builder) waitForEver(flag *ir.Value) {
	b.Load(b.I32, flag, flagAlign).Flags |= ir.Volatile
	b.Br(b.Block)
}

// leaveAtTraps sends each trap, and each call that set the flag, to a block that stop fills.
func (u trapUnwinder) leaveAtTraps(f *ir.Func, flag *ir.Value, stop func(builder)) {
	exit := f.NewBlock("trap")
	ends := lastBeforeUnreachable(f)
	afterTrap := false
	u.expand(f, func(b builder, in *ir.Value) *ir.Value {
		callee := directCallee(in)
		switch {
		case afterTrap: // the unreachable that followed it
			afterTrap = false
			return nil
		case callee != nil && isTrap(callee):
			b.Br(exit)
			afterTrap = ends[in.ID]
			if !afterTrap {
				b.Start(f.NewBlock(""))
			}
			return nil
		case u.flagged[callee] != nil:
			return u.callWithFlag(b, in, flag, exit)
		}
		return in
	})
	b := builder{ir.NewBuilder(f), u.Context}
	b.Pos = f.Pos
	b.Start(exit)
	stop(b)
	u.Rewrote(f)
}

func (u trapUnwinder) callWithFlag(b builder, in, flag *ir.Value, exit *ir.Block) *ir.Value {
	callee := directCallee(in)
	flagged := u.flagged[callee]
	args := append(in.CallArgs(), flag)
	if !ir.Same(b.FuncType(in.Type, mapped(args, typeOf), false), flagged.Elem) {
		u.Refuse("call it with its own type", "@%s may trap, and is called with another type", callee.Name())
	}
	call := b.Call(flagged, args...)
	call.Attrs = mayUnwind(in.Attrs)
	token := ssa.ControlToken(in)
	if token != nil {
		ssa.SetControlToken(call, token)
	}
	next := b.Func.NewBlock("")
	b.CondBr(b.isNonzero(b.Load(b.I32, flag, flagAlign)), exit, next)
	b.Start(next)
	return call
}

func typeOf(v *ir.Value) *ir.Type { return v.Type }

// leave returns, with zero as the result.
func (b builder) leave() {
	result := b.Func.Result()
	if result.IsVoid() {
		b.Ret()
	} else {
		b.Ret(b.c.defined(b.Undef(result)))
	}
}

// lastBeforeUnreachable marks, by ID, the instructions that an unreachable follows.
func lastBeforeUnreachable(f *ir.Func) []bool {
	ends := make([]bool, f.NumValues())
	for _, block := range f.Blocks {
		n := len(block.Insts)
		if n > 1 && block.Insts[n-1].Op == ir.Unreachable {
			ends[block.Insts[n-2].ID] = true
		}
	}
	return ends
}

// abortAtTraps leaves each trap as llvm.trap and unreachable, which are one terminator to the emitter.
func (c *Context) abortAtTraps(f *ir.Func) {
	ends, before := lastBeforeUnreachable(f), f.NumValues()
	c.expandWanted(f, &trapCall, func(b builder, in *ir.Value) *ir.Value {
		if ends[in.ID] && in.Intrinsic() == "llvm.trap" {
			return in
		}
		b.CallIntrinsic("llvm.trap", b.Void, nil)
		if !ends[in.ID] {
			b.Inst(ir.Unreachable, b.Void)
			b.Start(f.NewBlock(""))
		}
		return nil
	})
	if f.NumValues() > before {
		c.Rewrote(f)
	}
}
