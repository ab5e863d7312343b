package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var Bools = Pass{
	name:     "bools",
	doc:      "rewrite arithmetic, ordering and casts of i1, which has no bits in SPIR-V",
	when:     &boolAsNumber,
	function: lowerBools,
}

var boolAsNumber = trigger{
	ops: []ir.Op{
		ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr,
		ir.Trunc, ir.ZExt, ir.SExt, ir.Switch, ir.ICmp,
	},
	traits: holdsBool,
	wants: func(_ *Context, in *ir.Value) bool {
		return in.Op != ir.ICmp || in.Pred > ir.NE && isBool(in.Args[0].Type)
	},
}

func lowerBools(c *Context, f *ir.Func) bool {
	var asWord []*ir.Value // by ID: the i32 that a shift's result was made from
	c.expandWanted(f, &boolAsNumber, func(b builder, in *ir.Value) *ir.Value {
		switch x := in.Args[0]; {
		case in.Op == ir.Shl || in.Op == ir.LShr: // through i32, as llvm-spirv does; only a shift by zero is defined
			word := b.ints(in.Type, 32)
			shifted := b.Binary(ir.LShr, b.boolToInt(x, word, 1), b.boolToInt(in.Args[1], word, 1))
			result := b.Compare(ir.NE, shifted, b.Zero(word))
			*ir.ByID(&asWord, result.ID) = shifted
			return result
		case in.Op == ir.ZExt && x.IsInst() && *ir.ByID(&asWord, x.ID) != nil && asWord[x.ID].Type == in.Type:
			return asWord[x.ID]
		}
		return b.lowerBool(in)
	})
	return true
}

func (b builder) boolToInt(x *ir.Value, t *ir.Type, set int64) *ir.Value {
	return b.Select(x, b.Int(t, set), b.Zero(t))
}

func (b builder) lowerBool(in *ir.Value) *ir.Value {
	x := in.Args[0]
	switch in.Op {
	case ir.ZExt:
		return b.boolToInt(x, in.Type, 1)
	case ir.SExt:
		return b.boolToInt(x, in.Type, -1)
	case ir.Trunc:
		return b.Compare(ir.NE, b.Binary(ir.And, x, b.like(x, 1)), b.Zero(x.Type))
	case ir.Add, ir.Sub:
		return b.xor(x, in.Args[1])
	case ir.Mul:
		return b.and(x, in.Args[1])
	case ir.URem, ir.SRem:
		return b.Zero(in.Type)
	case ir.ICmp:
		return b.orderBools(in.Pred, x, in.Args[1])
	case ir.Switch:
		in.Args[0] = b.boolToInt(x, b.I32, 1)
		for i := 2; i < len(in.Args); i += 2 {
			in.Args[i] = b.zext(in.Args[i], b.I32)
		}
		return in
	default: // the only defined divisor is one, and the only defined shift is zero
		return x
	}
}

// orderBools compares with true as 1 or, if signed, as -1.
func (b builder) orderBools(pred ir.Pred, x, y *ir.Value) *ir.Value {
	if pred == ir.ULT || pred == ir.ULE || pred == ir.SGT || pred == ir.SGE {
		x, y = y, x
	}
	if pred == ir.ULT || pred == ir.UGT || pred == ir.SLT || pred == ir.SGT {
		return b.and(x, b.not(y))
	}
	return b.or(x, b.not(y))
}
