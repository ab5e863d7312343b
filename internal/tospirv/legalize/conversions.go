package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var Conversions = Pass{
	name: "conversions",
	doc:  "give indices, addresses and conversions of floats the integers that SPIR-V has",
	when: &oddConversion,
	inst: lowerConversion,
}

var oddConversion = trigger{
	ops: []ir.Op{
		ir.GetElementPtr, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.Alloca, ir.ExtractElement, ir.InsertElement,
		ir.UIToFP, ir.SIToFP, ir.FPToUI, ir.FPToSI,
	},
	wants: func(c *Context, in *ir.Value) bool {
		switch in.Op {
		case ir.PtrToAddr:
			return true
		case ir.ExtractElement, ir.InsertElement:
			return c.isOddInt(in.Args[len(in.Args)-1].Type)
		case ir.UIToFP, ir.SIToFP, ir.FPToUI, ir.FPToSI:
			return c.traitsOfInst(in)&(narrowInt|holdsBool) != 0
		}
		return c.traitsOfInst(in)&(oddType&^oddVector|holdsBool) != 0
	},
}

func lowerConversion(b builder, in *ir.Value) *ir.Value {
	x, last := in.Args[0], len(in.Args)-1
	widen := func(at int, extend ir.Op, t *ir.Type) {
		arg := in.Args[at]
		if b.c.isOddInt(arg.Type) {
			in.Args[at] = b.resize(extend, arg, b.Like(arg.Type, t))
		}
	}
	switch in.Op {
	case ir.GetElementPtr:
		for at := range in.Args {
			widen(at, ir.SExt, b.indexType(in))
		}
	case ir.PtrToInt, ir.PtrToAddr:
		return b.zext(b.addressOf(x), in.Type)
	case ir.IntToPtr:
		widen(0, ir.ZExt, b.IntType(b.Layout().PointerBits(in.Type.Scalar().Space)))
	case ir.FPToUI, ir.FPToSI:
		return b.zext(b.Cast(in.Op, x, b.Like(in.Type, b.wordFor(in.Type))), in.Type)
	default: // an index, a count or the integer that becomes a float
		widen(last, pick(in.Op == ir.SIToFP, ir.SExt, ir.ZExt), b.wordFor(in.Args[last].Type))
	}
	return in
}

// wordFor returns the integer of 32 or 64 bits that holds a lane of t.
func (b builder) wordFor(t *ir.Type) *ir.Type { return pick(t.Scalar().Bits > 32, b.I64, b.I32) }
