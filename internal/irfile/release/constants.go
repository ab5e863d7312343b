package release

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// constantState is what inspect found in a constant and its operands.
type constantState uint8

const (
	unseen constantState = iota
	held
	removed // it has an expression that the target no longer has
)

// lastAsConstant gives the last release in which an operation can be a constant expression; 0 if it still can.
var lastAsConstant = [ir.NumOps]ir.Release{
	ir.ExtractValue: 14, ir.InsertValue: 14, ir.UDiv: 14, ir.SDiv: 14, ir.URem: 14, ir.SRem: 14,
	ir.FAdd: 14, ir.FSub: 14, ir.FMul: 14, ir.FDiv: 14, ir.FRem: 14,
	ir.FNeg:   15,
	ir.Select: 16,
	ir.And:    17, ir.Or: 17, ir.LShr: 17, ir.AShr: 17, ir.ZExt: 17, ir.SExt: 17,
	ir.FPTrunc: 17, ir.FPExt: 17, ir.FPToUI: 17, ir.FPToSI: 17, ir.UIToFP: 17, ir.SIToFP: 17,
	ir.ICmp: 18, ir.FCmp: 18, ir.Shl: 18,
	ir.Mul: 20,
}

// inRangeOffsetsSince is the release in which inrange changed from marking an index to giving offsets.
const inRangeOffsetsSince = 19

func isCompound(v *ir.Value) bool {
	return v.Op == ir.ConstAggregate || v.Op == ir.PtrAuth || v.IsConstExpr()
}

func (c *converter) isRemoved(v *ir.Value) bool {
	return lastAsConstant[v.Op] != 0 && c.target > lastAsConstant[v.Op]
}

// inspect looks through a compound constant once.
func (c *converter) inspect(v *ir.Value) constantState {
	known := *ir.ByID(&c.constants, v.ID)
	if known != unseen {
		return known
	}
	state := held
	if c.isRemoved(v) {
		state = removed
	}
	for _, arg := range v.Args {
		if isCompound(arg) {
			state = max(state, c.inspect(arg))
		}
	}
	if v.Op == ir.PtrAuth {
		c.require(19, "ptrauth constants")
		if len(v.Args) > 4 && !v.Args[4].IsZero() {
			c.require(22, "ptrauth constants with a deactivation symbol")
		}
	}
	c.note(anyExpression, v.IsConstExpr())
	c.note(foreignMark, c.hasForeignMark(v))
	c.constants[v.ID] = state
	return state
}

// hasForeignMark reports whether a constant expression says something in a way that the target does not.
func (c *converter) hasForeignMark(v *ir.Value) bool {
	foreign := c.fitFlags(v) != v.Flags || v.Op == ir.PtrToAddr && c.lacks(ptrToAddrSince)
	return c.hasForeignRange(v) || foreign
}

func (c *converter) hasForeignRange(v *ir.Value) bool {
	mark := v.InRange()
	return mark != nil && (mark.Index == 0 && c.lacks(inRangeOffsetsSince) ||
		mark.Index != 0 && c.target >= inRangeOffsetsSince)
}

func (c *converter) dropForeignMarks(v *ir.Value) *ir.Value {
	if !v.IsConstExpr() || !c.hasForeignMark(v) {
		return v
	}
	shape := ir.Value{Op: v.Op, Pred: v.Pred, Flags: c.fitFlags(v), Type: v.Type, Elem: v.Elem, Args: v.Args}
	if v.Op == ir.PtrToAddr {
		shape.Op = ir.PtrToInt
	}
	if v.InRange() != nil && !c.hasForeignRange(v) {
		return c.m.WithInRange(c.m.Expr(shape), *v.InRange())
	}
	return c.m.Expr(shape)
}

// fitStatic checks a constant that stands where no instruction can compute it.
func (c *converter) fitStatic(v *ir.Value) {
	if v == nil || !isCompound(v) || c.inspect(v) != removed || c.surveying {
		return
	}
	for !c.isRemoved(v) {
		v = v.Args[slices.IndexFunc(v.Args, c.mustExpand)]
	}
	c.refuseRemoved(lastAsConstant[v.Op], v.Op.String()+" as a constant expression")
}

func (c *converter) mustExpand(v *ir.Value) bool { return isCompound(v) && c.inspect(v) == removed }

func (c *converter) convertConstants() {
	if c.has(foreignMark) {
		c.m.ReplaceConstants(c.dropForeignMarks)
	}
	if c.has(removedExpression) {
		c.expandFuncs()
	}
}

// ExpandRemoved turns into instructions the constant expressions in function
// bodies that any release has removed, so that later ones can read the text.
func ExpandRemoved(m *ir.Module) {
	c := newConverter(m, Last)
	c.surveying = true
	c.expandFuncs()
}

func (c *converter) expandFuncs() {
	for _, f := range c.m.Funcs {
		if f.HasInst(func(in *ir.Value) bool { return slices.ContainsFunc(in.Args, c.mustExpand) }) {
			c.expandConstants(f)
		}
	}
}

// expandConstants computes each removed expression just before its use, since a division may trap.
func (c *converter) expandConstants(f *ir.Func) {
	type use struct {
		phi *ir.Value
		at  int
	}
	onEdge := map[*ir.Block][]use{}
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			for at := 0; at < len(phi.Args); at += 2 {
				from := phi.Args[at+1].Block()
				if c.mustExpand(phi.Args[at]) {
					onEdge[from] = append(onEdge[from], use{phi, at})
				}
			}
		}
	}
	var block *ir.Block
	var made map[*ir.Value]*ir.Value
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		if b.Block != block {
			block, made = b.Block, map[*ir.Value]*ir.Value{}
		}
		if in.Op.IsTerminator() {
			for _, u := range onEdge[block] {
				u.phi.Args[u.at] = c.compute(b, u.phi.Args[u.at], made)
			}
		}
		for i := 0; in.Op != ir.Phi && i < len(in.Args); i++ {
			in.Args[i] = c.compute(b, in.Args[i], made)
		}
		return in
	})
}

// compute returns v, or instructions that give its value. Made holds those that the block has already.
func (c *converter) compute(b *ir.Builder, v *ir.Value, made map[*ir.Value]*ir.Value) *ir.Value {
	if !c.mustExpand(v) {
		return v
	}
	if made[v] != nil {
		return made[v]
	}
	args := slices.Clone(v.Args)
	for i, arg := range args {
		args[i] = c.compute(b, arg, made)
	}
	var result *ir.Value
	switch {
	case v.Op == ir.PtrAuth || v.Type.Scalable && v.Op == ir.ConstAggregate:
		c.fitStatic(v)
	case v.Op == ir.ConstAggregate:
		result = b.Poison(v.Type)
		for i, member := range args {
			result = b.Insert(result, member, i)
		}
	default:
		result = b.Append(b.Func.Clone(v))
		result.Args, result.Pos, result.Loc = args, b.Pos, b.Loc
	}
	made[v] = result
	return result
}
