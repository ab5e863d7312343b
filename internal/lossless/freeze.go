package lossless

import "github.com/llspv/llspv/internal/llvm/ir"

// An argument that may now be undefined is frozen, which makes its noundef true again. To drop the attribute would
// also take it from the callee, and so from calls that no edit has reached.

// expectsDefined reports whether operand i is an argument of which the call or its callee says noundef.
func expectsDefined(in *ir.Value, i int) bool {
	if i == 0 || !in.Op.IsCall() {
		return false
	}
	callee := in.Callee()
	return in.Attrs.OfParam(i-1).Has(ir.AttrNoUndef) || callee != nil && callee.Attrs.OfParam(i-1).Has(ir.AttrNoUndef)
}

// newlyUndefinedArguments returns, for each call, the places of the operands that must be frozen.
func (w *flow) newlyUndefinedArguments() map[*ir.Value][]int {
	places := map[*ir.Value][]int{}
	for n := range w.insts() {
		for i, arg := range n.Args {
			if expectsDefined(n.Value, i) && w.mayNewlyBeUndefined(n, arg) {
				places[n.Value] = append(places[n.Value], i)
			}
		}
	}
	return places
}

func freezeArguments(f *ir.Func, places map[*ir.Value][]int) {
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		for _, i := range places[in] {
			in.Args[i] = b.Inst(ir.Freeze, in.Args[i].Type, in.Args[i])
		}
		return in
	})
}
