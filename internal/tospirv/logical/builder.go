package logical

import (
	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// builder is an [ir.Builder] with the short forms that the passes share.
type builder struct {
	*ir.Builder

	l *Legalizer
}

// before returns a builder for instructions that go before the terminator of block, and what puts that back.
func (l *Legalizer) before(f *ir.Func, block *ir.Block) (b builder, done func()) {
	last := block.Terminator()
	b = builder{ir.NewBuilder(f), l}
	b.Block, b.Pos, b.Loc = block, last.Pos, last.Loc
	block.Insts = block.Insts[:len(block.Insts)-1]
	return b, func() { b.Append(last) }
}

// newAlloca returns a variable of f that is in no block yet.
func newAlloca(f *ir.Func, t *ir.Type) *ir.Value {
	alloca := f.NewValue(ir.Alloca, f.Module.Pointer(vulkan.FunctionSpace), f.Module.Int32(1))
	alloca.Elem = t
	return alloca
}

func (b builder) op(op spvbin.Op, t *ir.Type, args ...*ir.Value) *ir.Value {
	return spvop.Emit(b.Builder, spvop.Core(op), t, args...)
}

func (b builder) glsl(op spvbin.GLSLOp, t *ir.Type, args ...*ir.Value) *ir.Value {
	if op >= spvbin.GLSLRadians && op <= spvbin.GLSLLog2 && t.Scalar().Bits > 32 {
		b.l.Refuse("compute it in float", "Vulkan has no %s of %s", spvop.GLSL450(op).Info().Name, t.Scalar())
	}
	return spvop.Emit(b.Builder, spvop.GLSL450(op), t, args...)
}

func (b builder) bitcast(x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case ir.Same(x.Type, t):
		return x
	case x.IsZero():
		return b.Zero(t)
	case x.Op == ir.BitCast && ir.Same(x.Args[0].Type, t):
		return x.Args[0]
	}
	return b.Inst(ir.BitCast, t, x)
}

// by adds an operator whose second operand is the constant n.
func (b builder) by(op ir.Op, x *ir.Value, n int64) *ir.Value {
	if n == 0 && op != ir.Mul && op != ir.And || n == 1 && (op == ir.Mul || op == ir.UDiv) {
		return x
	}
	return b.Binary(op, x, b.Int(x.Type, n))
}

// member returns member i of a vector or aggregate.
func (b builder) member(x *ir.Value, i int) *ir.Value {
	constant := b.Member(x, uint64(i))
	if constant != nil {
		return constant
	}
	return b.Extract(x, i)
}

// lane is member, and takes a scalar as one lane.
func (b builder) lane(x *ir.Value, i int) *ir.Value {
	if !x.Type.IsVector() {
		return x
	}
	return b.member(x, i)
}

// lanes returns the vector or scalar whose lane i is value(i).
func (b builder) lanes(t *ir.Type, value func(int) *ir.Value) *ir.Value {
	if !t.IsVector() {
		return value(0)
	}
	b.l.Spend(int(t.Len))
	result := b.Poison(t)
	for i := range t.Lanes() {
		result = b.Insert(result, value(i), i)
	}
	return result
}

// resized returns the first lanes of x, and zeros for those that it lacks.
func (b builder) resized(x *ir.Value, t *ir.Type) *ir.Value {
	if x.Type == t {
		return x
	}
	return b.lanes(t, func(i int) *ir.Value {
		if i >= x.Type.Lanes() {
			return b.Zero(t.Scalar())
		}
		return b.lane(x, i)
	})
}

// either branches to the code of one of two arms, and returns the value of the one that ran, or nil if they give none.
func (b builder) either(cond *ir.Value, arms ...func() *ir.Value) *ir.Value {
	b.l.Spend(4 * len(arms))
	starts, join := [...]*ir.Block{b.Func.NewBlock("access"), b.Func.NewBlock("access")}, b.Func.NewBlock("accessed")
	b.CondBr(cond, starts[0], starts[1])
	var incoming []*ir.Value
	for i, arm := range arms {
		b.Start(starts[i])
		v := arm()
		if v != nil && !v.Type.IsVoid() {
			incoming = append(incoming, v, &b.Block.Value)
		}
		b.Br(join)
	}
	b.Start(join)
	if incoming == nil {
		return nil
	}
	return b.Inst(ir.Phi, incoming[0].Type, incoming...)
}

// repeat runs body for each i32 from 0 to below count.
func (b builder) repeat(count *ir.Value, body func(i *ir.Value)) {
	head, inside, after := b.Func.NewBlock("repeat"), b.Func.NewBlock("repeat.body"), b.Func.NewBlock("repeat.end")
	from := b.Block
	b.Br(head)
	b.Start(head)
	i := b.Phi(b.I32)
	i.AddIncoming(b.Int32(0), from)
	b.CondBr(b.Compare(ir.ULT, i, count), inside, after)
	b.Start(inside)
	body(i)
	i.AddIncoming(b.by(ir.Add, i, 1), b.Block)
	b.Br(head)
	b.Start(after)
}

// float returns a constant of t, whose lanes are half, float or double.
func (b builder) float(t *ir.Type, x float64) *ir.Value {
	switch t.Scalar().Bits {
	case 16:
		return b.Number(t, ieee.Half.Round(x))
	case 32:
		return b.Number(t, ieee.Float.Round(x))
	}
	return b.Number(t, ieee.Double.Round(x))
}
