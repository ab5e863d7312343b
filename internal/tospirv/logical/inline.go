package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// Inline inlines each call that passes a pointer or a handle, since those must be
// traced to their variables, and each call to an entry point. It refuses recursion.
func (l *Legalizer) Inline() {
	for _, f := range l.calleesFirst() {
		// Only the functions that stay get copies. Filling each link of a chain of calls would take quadratic time.
		vanishes := f.Linkage.IsLocal() && !vulkan.IsEntry(f) && l.passesReference(f.Elem)
		if !vanishes && f.HasInst(l.mustInline) {
			l.Within(f, l.inlineInto)
		}
	}
	l.dropUnusedFuncs()
}

// inlining is what the copies in one function leave to be done at the end.
type inlining struct {
	allocas  []*ir.Value     // for the entry block
	replaced ir.Replacements // the results of the calls within copies
}

func (l *Legalizer) inlineInto(f *ir.Func) {
	var rest inlining
	l.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if !l.mustInline(in) {
			return in
		}
		return b.inline(in, &rest)
	})
	f.Blocks[0].Insts = append(rest.allocas, f.Blocks[0].Insts...)
	f.Replace(&rest.replaced)
	ssa.RemoveUnreachable(f)
}

func (l *Legalizer) passesReference(signature *ir.Type) bool {
	return l.holdsReference(signature.Elem) || slices.ContainsFunc(signature.Fields, l.holdsReference)
}

func (l *Legalizer) mustInline(in *ir.Value) bool {
	callee := in.Callee()
	return in.Op == ir.Call && callee != nil && !callee.IsDeclaration() && ir.Same(callee.Elem, in.Elem) &&
		!in.Elem.Variadic &&
		(vulkan.IsEntry(callee) || l.passesReference(in.Elem))
}

// calleesFirst returns the definitions, each after those that it calls.
func (l *Legalizer) calleesFirst() (order []*ir.Func) {
	callers, waiting := map[*ir.Func][]*ir.Func{}, map[*ir.Func]int{}
	for _, f := range l.Funcs {
		for in := range f.Insts() {
			callee := in.Callee()
			if callee != nil && !callee.IsDeclaration() {
				callers[callee] = append(callers[callee], f)
				waiting[f]++
			}
		}
		if waiting[f] == 0 && !f.IsDeclaration() {
			order = append(order, f)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, caller := range callers[order[i]] {
			waiting[caller]--
			if waiting[caller] == 0 {
				order = append(order, caller)
			}
		}
	}
	for _, f := range l.Funcs {
		if waiting[f] > 0 {
			l.Within(f, func(*ir.Func) {
				l.Refuse("use a loop", "it leads to a recursive call, which a shader cannot make")
			})
		}
	}
	return order
}

// inline adds a copy of the callee's body, with the calls in it inlined too, and returns its result.
func (b builder) inline(call *ir.Value, rest *inlining) *ir.Value {
	callee, f := call.Callee(), b.Func
	b.l.Spend(callee.NumValues())
	copies := make([]*ir.Value, callee.NumValues())
	for i, arg := range call.CallArgs() {
		byval := callee.Attrs.OfParam(i).Get(ir.AttrByVal)
		if byval != nil && byval.Type != nil {
			own := newAlloca(f, byval.Type)
			rest.allocas = append(rest.allocas, own)
			b.Store(b.Load(byval.Type, arg, 0), own, 0)
			arg = own
		}
		copies[callee.Params[i].ID] = arg
	}
	for _, block := range callee.Blocks {
		copies[block.ID] = &f.NewBlock(block.Name()).Value
		for _, in := range block.Insts {
			copies[in.ID] = f.Clone(in)
			if in.Intrinsic() == "llvm.experimental.convergence.entry" && ssa.ControlToken(call) != nil {
				copies[in.ID] = ssa.ControlToken(call)
			}
		}
	}
	after := f.NewBlock(callee.Name() + ".exit")
	var results []*ir.Value
	ends := make([]*ir.Block, callee.NumValues()) // by the ID of a label: the last block of its copy
	b.Br(copies[callee.Blocks[0].ID].Block())
	for _, block := range callee.Blocks {
		b.Start(copies[block.ID].Block())
		for _, in := range block.Insts {
			own := copies[in.ID]
			if own == ssa.ControlToken(call) || in.Intrinsic().IsDebug() {
				continue
			}
			for i, arg := range in.Args {
				if arg.IsLocal() {
					own.Args[i] = copies[arg.ID]
				}
			}
			own.Loc = call.Loc
			switch {
			case in.Op == ir.Alloca && in.Args[0].Op == ir.ConstInt:
				rest.allocas = append(rest.allocas, own)
			case in.Op == ir.Ret:
				if len(own.Args) > 0 {
					results = append(results, own.Args[0], &b.Block.Value)
				}
				b.Br(after)
			case b.l.mustInline(own):
				result := b.inline(own, rest)
				if result != nil {
					rest.replaced.Set(own, result)
				}
			default:
				b.Append(own)
			}
		}
		ends[block.ID] = b.Block
	}
	for _, block := range callee.Blocks {
		for _, phi := range block.Phis() {
			for i := 1; i < len(phi.Args); i += 2 {
				copies[phi.ID].Args[i] = &ends[phi.Args[i].ID].Value
			}
		}
	}
	b.Start(after)
	switch {
	case call.Type.IsVoid():
		return nil
	case len(results) == 0:
		return b.Poison(call.Type)
	case len(results) == 2:
		return rest.replaced.Get(results[0])
	}
	return b.Inst(ir.Phi, call.Type, results...)
}
