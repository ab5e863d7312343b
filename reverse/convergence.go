package reverse

import "github.com/llspv/llspv/internal/llvm/ir"

// markConvergent gives `convergent` to each function that may reach a barrier
// or a group operation. SPIR-V assumes that of every call; LLVM, left without
// the attribute, would feel free to move or duplicate one. An import may do
// anything, and so may an indirect call. It then gives calls their callees' attributes.
func (t *translator) markConvergent() {
	var (
		callers = make(map[*ir.Func][]*ir.Func)
		calls   []*ir.Value
		work    []*ir.Func
	)
	mark := func(f *ir.Func) {
		if !f.Attrs.OfFunc().Has(ir.AttrConvergent) {
			f.Attrs = convergent(f.Attrs)
			work = append(work, f)
		}
	}
	for _, fn := range t.functions {
		if fn.Func != nil && len(fn.Blocks) == 0 && fn.Intrinsic == "" {
			mark(fn.Func)
		}
	}
	for _, f := range t.m.Funcs {
		for in := range f.Insts() {
			if in.Op != ir.Call {
				continue
			}
			switch callee := in.Callee(); {
			case callee == nil && in.Args[0].Op != ir.InlineAsm:
				in.Attrs = convergent(in.Attrs)
				fallthrough
			case callee == nil, callee.Attrs.OfFunc().Has(ir.AttrConvergent):
				mark(f)
			case len(callee.Blocks) > 0:
				callers[callee] = append(callers[callee], f)
			}
			if callee := in.Callee(); callee != nil && callee.Intrinsic == "" && in.Attrs == nil {
				calls = append(calls, in)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		for _, caller := range callers[work[i]] {
			mark(caller)
		}
	}
	for _, call := range calls {
		call.Attrs = call.Callee().Attrs
	}
}

func convergent(list *ir.AttrList) *ir.AttrList {
	list = list.Clone(0)
	list.Fn = list.Fn.With(ir.Attr{Kind: ir.AttrConvergent})
	return list
}
