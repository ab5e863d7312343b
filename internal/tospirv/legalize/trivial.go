package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var trivialOperations = Pass{
	Name: "trivial-operations", Doc: "fold instructions that are too trivial for SPIR-V, such as fcmp true",
	when: needsTrivial, function: foldTrivial,
}

func isTrivial(in *ir.Value) bool {
	switch in.Op {
	case ir.FCmp:
		return in.Pred == ir.FFalse || in.Pred == ir.FTrue
	case ir.CondBr:
		return in.Args[1] == in.Args[2]
	default: // a lane past the end
		index := in.Args[len(in.Args)-1]
		lane, fits := index.Uint()
		return index.Op == ir.ConstInt && (!fits || lane >= in.Args[0].Type.Len)
	}
}

func foldTrivial(c *Context, f *ir.Func) bool {
	c.expandNeeding(f, needsTrivial, func(b builder, in *ir.Value) *ir.Value {
		switch in.Op {
		case ir.FCmp:
			return b.Int(in.Type, pick[int64](in.Pred == ir.FTrue, 1, 0))
		case ir.GetElementPtr:
			return in.Args[0]
		case ir.CondBr:
			in.Op, in.Args = ir.Br, in.Args[1:2]
			b.Detach(in, ir.AttachProf)
			return in
		default:
			return b.Poison(in.Type)
		}
	})
	dropRepeats(f, func(from *ir.Block) bool { return from.Terminator().Op == ir.Br })
	return true
}
