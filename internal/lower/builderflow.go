package lower

import (
	"github.com/llspv/llspv/internal/llvm/ir"
)

// branch returns then() if cond holds and otherwise(), and runs only the one.
// Either may be nil, or return nil, if no value is wanted.
func (b builder) branch(cond *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	join := b.Func.NewBlock("")
	arms, targets := [...]func() *ir.Value{then, otherwise}, [...]*ir.Block{join, join}
	for i, arm := range arms {
		if arm != nil {
			targets[i] = b.Func.NewBlock("")
		}
	}
	b.CondBr(cond, targets[0], targets[1])
	var incoming []*ir.Value
	for i, arm := range arms {
		if arm != nil {
			b.Start(targets[i])
			if value := arm(); value != nil {
				incoming = append(incoming, value, &b.Block.Value)
			}
			b.Br(join)
		}
	}
	if b.Start(join); incoming == nil {
		return nil
	}
	return b.Inst(ir.Phi, incoming[0].Type, incoming...)
}

// loop runs body at least once. Body takes the state, and returns the next
// state and whether to go again. The result is the last state.
func (b builder) loop(initial []*ir.Value, body func(state []*ir.Value) (next []*ir.Value, again *ir.Value)) []*ir.Value {
	before, header, exit := b.Block, b.Func.NewBlock(""), b.Func.NewBlock("")
	b.Br(header)
	b.Start(header)
	state := make([]*ir.Value, len(initial))
	for i, value := range initial {
		state[i] = b.Inst(ir.Phi, value.Type, value, &before.Value)
	}
	next, again := body(state)
	for i, phi := range state {
		phi.AddIncoming(next[i], b.Block)
	}
	b.CondBr(again, header, exit)
	b.Start(exit)
	return next
}

// repeat runs body for each index below count, which may be zero.
func (b builder) repeat(count *ir.Value, body func(index *ir.Value)) {
	b.branch(b.Compare(ir.EQ, count, b.Zero(count.Type)), nil, func() *ir.Value {
		b.loop([]*ir.Value{b.Zero(count.Type)}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
			body(state[0])
			next := b.add(state[0], b.like(count, 1))
			return []*ir.Value{next}, b.cmp(ir.ULT, next, count)
		})
		return nil
	})
}

// helper is a function that a pass adds to hold a long expansion once.
type helper struct {
	name    string
	linkage ir.Linkage
	result  *ir.Type
	body    func(b builder, params []*ir.Value) *ir.Value
}

// callHelper calls the helper, which it defines on first use.
func (b builder) callHelper(h helper, args ...*ir.Value) *ir.Value {
	f := b.c.helpers[h.name]
	if f == nil {
		params := make([]*ir.Type, len(args))
		for i, arg := range args {
			params[i] = arg.Type.Plain()
		}
		f = b.NewFunc(h.name, b.FuncType(h.result, params, false), 0)
		f.Linkage, f.Pos = h.linkage, b.Pos
		added := ir.ByID(&b.c.helpersOf, b.Func.ID)
		*added = append(*added, f)
		if b.c.helpers == nil {
			b.c.helpers = map[string]*ir.Func{}
		}
		b.c.helpers[h.name] = f
		inner := builder{ir.NewBuilder(f), b.c}
		inner.Pos = b.Pos
		inner.Start(f.NewBlock("entry"))
		if result := h.body(inner, f.Params); h.result.IsVoid() {
			inner.Ret()
		} else {
			inner.Ret(result)
		}
	}
	return b.Call(f, args...)
}

// placeHelpers moves each helper to just after the function that first called it, where llvm-spirv has it.
func (c *Context) placeHelpers() {
	if c.helpersOf == nil {
		return
	}
	waiting, order := make([]bool, c.NumConstants()), make([]*ir.Func, 0, len(c.Funcs))
	for _, f := range c.Funcs {
		waiting[f.ID] = true
	}
	var place func(*ir.Func)
	place = func(f *ir.Func) {
		if waiting[f.ID] {
			waiting[f.ID], order = false, append(order, f)
			for _, added := range *ir.ByID(&c.helpersOf, f.ID) {
				place(added)
			}
		}
	}
	for _, f := range c.Funcs {
		place(f)
	}
	c.Funcs = order
}
