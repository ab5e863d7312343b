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
	isKept := func(in *ir.Value) bool { return c.Env.Allows(spvbin.ExtKHRPoisonFreeze) && !c.isOdd(in.Type) }
	settled := make([]bool, f.NumValues())
	for in := range f.Insts() {
		if in.Op == ir.Freeze && !isKept(in) {
			c.settle(in, settled)
		}
	}
	c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		switch {
		case in.Op == ir.Freeze && isKept(in):
			return b.core(spvbin.OpFreezeKHR, in.Type, in.Args[0])
		case in.Op == ir.Freeze:
			return in.Args[0]
		case settled[in.ID] && mayShiftTooFar(in):
			in.Args[1] = b.and(in.Args[1], b.like(in, ceilWidth(widthOf(in))-1))
		}
		return in
	})
	return true
}

// settle takes undef and the flags that make poison out of the arithmetic that feeds a freeze, and marks that by ID.
func (c *Context) settle(freeze *ir.Value, settled []bool) {
	for work := []*ir.Value{freeze}; len(work) > 0; {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		in.Flags &^= poisonFlags
		for i, arg := range in.Args {
			switch {
			case arg.IsConstant():
				in.Args[i] = c.defined(arg)
			case arg.IsInst() && !settled[arg.ID] && isArithmetic(arg.Op):
				settled[arg.ID], work = true, append(work, arg)
			}
		}
	}
}

func mayShiftTooFar(in *ir.Value) bool {
	if in.Op != ir.Shl && in.Op != ir.LShr && in.Op != ir.AShr {
		return false
	}
	bound := in.Args[1]
	if bound.Op == ir.And { // as every shift of OpenCL C has
		bound = bound.Args[1]
	}
	most, isConstant := bound.SplatUint()
	return !isConstant || most >= uint64(widthOf(in))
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
	case v.Op == ir.ConstAggregate && slices.ContainsFunc(v.Args, func(part *ir.Value) bool { return part.IsUndefined() || part.Op == ir.ConstAggregate }):
		c.Spend(len(v.Args)) // its parts may be shared, and so be far more than the input spells
		return c.Aggregate(v.Type, mapped(v.Args, c.defined))
	}
	return v
}
