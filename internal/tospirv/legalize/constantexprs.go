package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var ConstantExpressions = Pass{
	name:     "constant-expressions",
	doc:      "turn the constant expressions in function bodies into instructions",
	when:     &expressionOperand,
	function: unfoldConstants,
}

var expressionOperand = trigger{
	traits: compoundOperand,
	wants: func(c *Context, in *ir.Value) bool {
		for i, arg := range in.Args {
			if arg.IsConstant() && c.mustUnfold(in, i) {
				return true
			}
		}
		return c.traitsOfRecord(in)&shownExpression != 0
	},
}

// mustUnfold reports whether operand i, an expression or an aggregate, has to become instructions.
func (c *Context) mustUnfold(in *ir.Value, i int) bool {
	arg := in.Args[i]
	switch {
	case !c.holdsExpression(arg) || in.Op == ir.LandingPad:
		return false
	case in.Op.IsCall() && i == 0:
		f := arg.StripCasts().Func()
		return f == nil || ir.Same(f.Elem, in.Elem)
	case i > 1 && strings.HasSuffix(string(in.Intrinsic()), ".annotation"):
		return false // the emitter reads these strings
	}
	// Tables of function addresses are constants under their extension.
	return arg.IsConstExpr() || c.isOdd(arg.Type) || !c.Env.Allows(spvbin.ExtINTELFunctionPointers)
}

func (c *Context) holdsExpression(v *ir.Value) bool {
	if v.Op != ir.ConstAggregate {
		return v.IsConstExpr()
	}
	if *ir.ByID(&c.exprs, v.ID) == unasked {
		holds := slices.ContainsFunc(v.Args, c.holdsExpression)
		c.exprs[v.ID] = pick(holds, yes, no)
	}
	return c.exprs[v.ID] == yes
}

// isShownExpression reports whether v is an expression that a debug record shows, and that is safe to compute
// for it alone: a short one on numbers, with no division. Any other could make the translation or the program fail.
func isShownExpression(record, v *ir.Value) bool {
	const depth = 4
	return v.IsConstExpr() && record.Intrinsic() == ir.DbgValue && isOnNumbers(v, depth)
}

func isOnNumbers(v *ir.Value, depth int) bool {
	return depth > 0 && !v.Type.Scalar().IsPointer() && (v.Op < ir.UDiv || v.Op > ir.FRem) &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isOnNumbers(arg, depth-1) })
}

// unfoldConstants computes each expression once, in the entry block, as llvm-spirv does.
func unfoldConstants(c *Context, f *ir.Func) bool {
	entry := f.Blocks[0]
	b := builder{ir.NewBuilder(f), c}
	b.Block = entry
	unfolded := map[*ir.Value]*ir.Value{}
	unfoldOperands := func(in *ir.Value) {
		b.Pos, b.Loc = in.Pos, in.Loc
		if in.Intrinsic() == ir.DbgValue {
			c.MapOperands(in, func(v *ir.Value) *ir.Value {
				if isShownExpression(in, v) {
					return b.unfold(v, unfolded)
				}
				return v
			})
		}
		for i, arg := range in.Args {
			if len(arg.Args) == 0 || !arg.IsConstant() || !c.mustUnfold(in, i) {
				continue
			}
			callee := arg.StripCasts()
			if i == 0 && in.Op.IsCall() && callee.Op == ir.Function {
				in.Args[0] = callee
			} else {
				in.Args[i] = b.unfold(arg, unfolded)
			}
		}
	}
	own := entry.Insts
	entry.Insts = nil
	for i, in := range own {
		unfoldOperands(in)
		if i < len(own)-1 {
			b.Append(in)
		}
	}
	for _, block := range f.Blocks[1:] {
		for _, in := range block.Insts {
			unfoldOperands(in)
		}
	}
	b.Append(own[len(own)-1])
	return true
}

func (b builder) unfold(v *ir.Value, unfolded map[*ir.Value]*ir.Value) *ir.Value {
	if !b.c.holdsExpression(v) {
		return v
	}
	done := unfolded[v]
	if done != nil {
		return done
	}
	args := mapped(v.Args, func(arg *ir.Value) *ir.Value { return b.unfold(arg, unfolded) })
	var result *ir.Value
	switch {
	case v.Op == ir.ConstAggregate:
		result = b.Aggregate(v.Type, mapped(args, func(arg *ir.Value) *ir.Value {
			return pick(arg.IsInst(), b.Undef(arg.Type), arg)
		}))
		for i, arg := range args {
			if arg.IsInst() {
				result = b.Insert(result, arg, i)
			}
		}
	case v.Op == ir.AddrSpaceCast && args[0].IsZero(): // null is null in every address space
		result = b.Zero(v.Type)
	default:
		result = b.Append(b.Func.Clone(v))
		result.Args, result.Pos, result.Loc = args, b.Pos, b.Loc
	}
	unfolded[v] = result
	return result
}
