package prove

import (
	"context"
	"fmt"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/solve"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Region is an expression without effects.
type Region struct {
	Side semantics.Side
	Root *ir.Value
	// Leaves numbers the values at which it ends. Those of either side that have one number are taken to be equal.
	Leaves map[*ir.Value]uint64
	// Insts holds its other instructions, each after its operands.
	Insts []*ir.Value
}

// Expression reports whether the root of one region may stand in for that of an original, wherever they are computed.
// If one is narrower, it is taken with zeros above it. It fails by diag.Bail when the context ends.
func Expression(ctx context.Context, original, other Region, budget *solve.Budget) bool {
	s := &survey{Task: Task{Original: original.Side, Other: other.Side}}
	s.Settled = func(*ir.Func) bool { return true }
	return semantics.Try(func() {
		for _, in := range original.Insts {
			refuseClaims(original.Side.Module, in, false)
		}
		for _, in := range other.Insts {
			refuseClaims(other.Side.Module, in, true)
			s.note(other.Side.Module, in)
		}
		r := newRound(&plan{ctx: ctx, survey: s, budget: budget})
		was := r.a.evaluate(original)
		r.Adopt(0)
		is := r.b.evaluate(other)
		if len(r.a.events)+len(r.b.events)+len(r.b.outside) > 0 || len(was) != len(is) {
			semantics.Stuck("it is no expression")
		}
		for _, f := range r.b.faults { // the original's faults may be elsewhere, and excuse nothing
			r.require(r.Not(f.condition), nil, f.why)
		}
		for i, x := range was {
			y, width := is[i], max(x.Bits.Width, is[i].Bits.Width)
			x.Bits, y.Bits = r.Resize(x.Bits, width), r.Resize(y.Bits, width)
			r.require(r.refines(x, y), nil, "they may differ")
		}
		r.checkExposures()
		r.discharge()
	}) == ""
}

func (m *machine) evaluate(region Region) semantics.Value {
	values := map[*ir.Value]semantics.Value{}
	valueOf := func(v *ir.Value) semantics.Value {
		number, isLeaf := region.Leaves[v]
		switch {
		case isLeaf:
			return m.unknown(fmt.Sprint("leaf ", number), v.Type, true)
		case v.IsLocal():
			return values[v]
		}
		return m.Constant(v)
	}
	for _, in := range region.Insts {
		operands := make([]semantics.Value, len(in.Args))
		for i, arg := range in.Args {
			if i > 0 || in.Op != ir.Call {
				operands[i] = valueOf(arg)
			}
		}
		values[in] = m.instruction(in, operands)
	}
	return valueOf(region.Root)
}

// Initializer reports whether a variable of the other module has the size of the original's, and starts with
// bytes that its bytes allow. It fails by diag.Bail when the context ends.
func Initializer(ctx context.Context, task Task, original, other *ir.Global, budget int) bool {
	return semantics.Try(func() {
		r := newRound(&plan{ctx: ctx, survey: &survey{Task: task}, budget: &solve.Budget{Left: budget}})
		was, is := r.a.Initial(original), r.b.Initial(other)
		if len(was) != len(is) || len(r.b.faults) > 0 {
			semantics.Stuck("they have other sizes")
		}
		r.requireLanes(r.True, was, is, nil, "they may differ")
		r.discharge()
	}) == ""
}
