package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var freezes = Pass{
	Name: "freeze", Doc: "remove freeze, and the sources of poison that it guards against",
	when: needsFreeze, function: removeFreezes,
}

const poisonFlags = ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NonNeg | ir.SameSign | ir.NoNaNs | ir.NoInfs

func removeFreezes(c *Context, f *ir.Func) bool {
	settled := make([]bool, f.NumValues())
	c.expandNeeding(f, needsFreeze, func(b builder, in *ir.Value) *ir.Value {
		if c.env.Allows(spvbin.ExtKHRPoisonFreeze) && !c.isOdd(in.Type) {
			return b.core(spvbin.OpFreezeKHR, in.Type, in.Args[0])
		}
		c.settle(in, settled)
		return in.Args[0]
	})
	return true
}

// settle takes undef and the flags that make poison out of the arithmetic that feeds a freeze.
func (c *Context) settle(freeze *ir.Value, settled []bool) {
	for work := []*ir.Value{freeze}; len(work) > 0; {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		in.Flags &^= poisonFlags
		for i, arg := range in.Args {
			switch {
			case arg.IsConstant() && !buildsOnUndef(in, i):
				in.Args[i] = c.defined(arg)
			case arg.IsInst() && int(arg.ID) < len(settled) && !settled[arg.ID] && isArithmetic(arg.Op):
				settled[arg.ID], work = true, append(work, arg)
			}
		}
	}
}

// buildsOnUndef reports whether undef in operand i is only the usual way to write the instruction.
func buildsOnUndef(in *ir.Value, i int) bool {
	return in.Op == ir.ShuffleVector && i > 0
}

// isArithmetic reports whether op computes its result from its operands alone.
func isArithmetic(op ir.Op) bool {
	switch op {
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.Phi, ir.Select, ir.GetElementPtr,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// defined returns a constant with zero in place of undef and poison.
func (c *Context) defined(v *ir.Value) *ir.Value {
	switch {
	case v.IsUndefined() && v.Type.Kind != ir.TargetKind:
		return c.Zero(v.Type)
	case v.Op == ir.ConstAggregate && slices.ContainsFunc(v.Args, (*ir.Value).IsUndefined):
		return c.Aggregate(v.Type, mapped(v.Args, c.defined))
	}
	return v
}
