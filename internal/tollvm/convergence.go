package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// markConvergent gives `convergent` to every function and indirect call, as
// clang does. SPIR-V lets any call hold a barrier; LLVM, left without the
// attribute, would feel free to move or duplicate one, and it takes the
// attribute off where it can. It then gives calls their callees' attributes.
func (t *translator) markConvergent() {
	exact := t.withRestoredAttributes()
	marked := map[*ir.AttrList]*ir.AttrList{} // functions share their lists
	for _, f := range t.m.Funcs {
		isHelper := f.Linkage == ir.Private // the raiser's, which only computes
		if f.Intrinsic != "" || isHelper || exact[&f.Value] || f.IsDeclaration() && touchesNoMemory(f) {
			continue
		}
		if marked[f.Attrs] == nil {
			marked[f.Attrs] = convergent(f.Attrs)
		}
		f.Attrs = marked[f.Attrs]
	}
	t.m.EachInParallel(func(*ir.Module) func(*ir.Func) {
		return func(f *ir.Func) { markCalls(f, marked) }
	})
}

// markCalls is given what the lists of functions have become.
func markCalls(f *ir.Func, marked map[*ir.AttrList]*ir.AttrList) {
	for in := range f.Insts() {
		if in.Op != ir.Call {
			continue
		}
		callee := in.Callee()
		switch {
		case callee == nil && in.Args[0].Op != ir.InlineAsm:
			in.Attrs = convergent(in.Attrs)
		case callee == nil || callee.Intrinsic != "":
		case in.Attrs == nil || marked[in.Attrs] == callee.Attrs:
			in.Attrs = callee.Attrs
		}
	}
}

func touchesNoMemory(f *ir.Func) bool {
	memory := f.Attrs.OfFunc().Get(ir.AttrMemory)
	return memory != nil && memory.Int == uint64(ir.Everywhere(ir.NoAccess))
}

// withRestoredAttributes returns the functions whose attributes NonSemantic.AuxData gives in full.
func (t *translator) withRestoredAttributes() map[*ir.Value]bool {
	restored := map[*ir.Value]bool{}
	for _, t.at = range t.extInsts {
		words := t.at.Operands[3:]
		if t.opts.AuxData && t.setOf(t.at) == spvbin.SetAuxData &&
			spvbin.AuxDataOp(words[0]) == spvbin.AuxDataFunctionAttribute {
			restored[t.defined(words[1]).value] = true
		}
	}
	return restored
}

func convergent(list *ir.AttrList) *ir.AttrList {
	if list.OfFunc().Has(ir.AttrConvergent) {
		return list
	}
	list = list.Clone(0)
	list.Fn = list.Fn.With(ir.Attr{Kind: ir.AttrConvergent})
	return list
}
