package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

var TrivialOperations = Pass{
	name:     "trivial-operations",
	doc:      "fold instructions that are too trivial for SPIR-V, such as fcmp true",
	when:     &trivialOperation,
	function: foldTrivial,
}

var trivialOperation = trigger{
	ops:   []ir.Op{ir.GetElementPtr, ir.FCmp, ir.CondBr, ir.ExtractElement, ir.InsertElement},
	wants: func(_ *Context, in *ir.Value) bool { return isTrivial(in) },
}

func isTrivial(in *ir.Value) bool {
	switch in.Op {
	case ir.FCmp:
		return in.Pred == ir.FFalse || in.Pred == ir.FTrue
	case ir.GetElementPtr:
		return len(in.Args) == 1
	case ir.CondBr:
		return in.Args[1] == in.Args[2]
	default: // a lane past the end
		index := in.Args[len(in.Args)-1]
		lane, fits := index.Uint()
		return index.Op == ir.ConstInt && (!fits || lane >= in.Args[0].Type.Len)
	}
}

func foldTrivial(c *Context, f *ir.Func) bool {
	c.expandWanted(f, &trivialOperation, func(b builder, in *ir.Value) *ir.Value {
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
	dropLostEdges(f)
	return true
}

// dropLostEdges keeps only the first entry that a phi has for a block whose branch has one target.
func dropLostEdges(f *ir.Func) {
	namedBy := make([]*ir.Value, f.NumValues())
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			kept := phi.Args[:0]
			for value, from := range phi.Incoming() {
				if namedBy[from.ID] != phi || from.Terminator().Op != ir.Br {
					namedBy[from.ID] = phi
					kept = append(kept, value, &from.Value)
				}
			}
			phi.Args = kept
		}
	}
}
