package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

// branch returns then() if cond holds and otherwise(), and runs only the one.
// Either may be nil, or return nil, if no value is wanted.
func (b builder) branch(cond *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	if cond.Op == ir.ConstInt {
		arm := pick(cond.IsZero(), otherwise, then)
		if arm != nil {
			return arm()
		}
		return nil
	}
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
			value := arm()
			if value != nil {
				incoming = append(incoming, value, &b.Block.Value)
			}
			b.Br(join)
		}
	}
	b.Start(join)
	if incoming == nil {
		return nil
	}
	return b.Inst(ir.Phi, incoming[0].Type, incoming...)
}

// loop runs body at least once. Body takes the state, and returns the next
// state and whether to go again. The result is the last state.
func (b builder) loop(initial []*ir.Value,
	body func(state []*ir.Value) (next []*ir.Value, again *ir.Value)) []*ir.Value {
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
