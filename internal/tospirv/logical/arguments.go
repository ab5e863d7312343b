package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Arguments passes small variables by value, where functions took their addresses, and returns those that were
// written. glslang passes every argument so, and to inline all such calls can make a shader forty times as large.
//
// Nothing can tell the copy from the variable if each argument of a call is another variable, and each of those is
// reached only by its own name or as such an argument.
func (l *Legalizer) Arguments() {
	if l.Typed || slices.ContainsFunc(l.Vars, l.holdsHandles) { // Handles follows those only within one function
		return
	}
	uses := l.findVariableUses()
	plans := map[*ir.Func]*copyPlan{}
	for _, f := range l.Funcs {
		plan := l.planCopies(f, uses)
		if plan != nil {
			plans[f] = plan
		}
	}
	isPlanned := func(in *ir.Value) bool { return plans[in.Callee()] != nil }
	l.EachFunc(func(f *ir.Func) {
		if plans[f] != nil {
			l.takeCopies(f, plans[f])
		}
		if !f.HasInst(isPlanned) {
			return
		}
		l.expand(f, func(b builder, in *ir.Value) *ir.Value {
			if !isPlanned(in) {
				return in
			}
			return b.callWithCopies(in, plans[in.Callee()])
		})
	})
}

// copyPlan is how a function takes its pointers' variables.
type copyPlan struct {
	signature *ir.Type
	copied    []int // the places of the parameters that were pointers
	returned  []int // those of them that it writes. Their values follow its own result, if it has one, in a struct.
}

// planCopies returns nil if some pointer must stay one, or if to inline the function copies no code.
func (l *Legalizer) planCopies(f *ir.Func, uses *variableUses) *copyPlan {
	calls := uses.calls[f]
	isHidden := f.Linkage.IsLocal() && !vulkan.IsEntry(f) && !uses.addressed.Has(&f.Value)
	if len(calls) < 2 || !isHidden || f.Elem.Variadic || l.holdsReference(f.Result()) || !l.passesReference(f.Elem) {
		return nil
	}
	plan := &copyPlan{}
	params := slices.Clone(f.Elem.Fields)
	var results []*ir.Type
	if !f.Result().IsVoid() {
		results = append(results, f.Result())
	}
	for i, param := range f.Params {
		if !l.holdsReference(param.Type) {
			continue
		}
		params[i] = l.copiedType(f, i, uses)
		if params[i] == nil {
			return nil
		}
		plan.copied = append(plan.copied, i)
		if uses.of[param].isWritten {
			plan.returned, results = append(plan.returned, i), append(results, params[i])
		}
	}
	if slices.ContainsFunc(calls, plan.passesOneTwice) {
		return nil
	}
	result := f.Result()
	if plan.returned != nil {
		result = l.Struct(false, results...)
	}
	plan.signature = l.FuncType(result, params, false)
	return plan
}

// copiedType returns the type of the variable that each call passes as argument i, if that can be copied; or nil.
func (l *Legalizer) copiedType(f *ir.Func, i int, uses *variableUses) *ir.Type {
	const largestCopy = 256 // in bytes
	calls := uses.calls[f]
	t := calls[0].CallArgs()[i].Elem
	isOther := func(call *ir.Value) bool {
		arg := call.CallArgs()[i]
		return arg.Op != ir.Alloca || !ir.Same(arg.Elem, t) || !uses.isConfined(arg) ||
			call.Attrs.OfParam(i).Has(ir.AttrByVal)
	}
	if f.Attrs.OfParam(i).Has(ir.AttrByVal) || slices.ContainsFunc(calls, isOther) {
		return nil
	}
	if l.holdsReference(t) || vulkan.HoldsSizeless(t) || l.size(t) > largestCopy {
		return nil
	}
	return t
}

func (p *copyPlan) passesOneTwice(call *ir.Value) bool {
	passed := map[*ir.Value]bool{}
	for _, i := range p.copied {
		passed[call.CallArgs()[i]] = true
	}
	return len(passed) < len(p.copied)
}

// attributes returns those of a function or a call, less the ones of the parts whose types change.
func (p *copyPlan) attributes(old *ir.AttrList) *ir.AttrList {
	list := old.Clone(len(p.signature.Fields))
	for _, i := range p.copied {
		list.Params[i] = nil
	}
	if p.returned == nil {
		return list
	}
	list.Ret = nil
	for i, set := range list.Params {
		list.Params[i] = set.Without(ir.AttrReturned)
	}
	return list
}

// takeCopies gives f a variable of its own for each pointer.
func (l *Legalizer) takeCopies(f *ir.Func, plan *copyPlan) {
	var replaced ir.Replacements
	var start []*ir.Value
	own := make([]*ir.Value, len(f.Params))
	for _, i := range plan.copied {
		pointer, t := f.Params[i], plan.signature.Fields[i]
		f.Params[i] = f.NewValue(ir.Param, t)
		f.Params[i].SetBits(uint64(i))
		f.Params[i].SetName(pointer.Name())
		own[i] = newAlloca(f, t)
		fill := f.NewValue(ir.Store, l.Void, f.Params[i], own[i])
		fill.Align = l.Layout().Align(t)
		own[i].Align = fill.Align
		start = append(start, own[i], fill)
		replaced.Set(pointer, own[i])
	}
	f.Blocks[0].Insts = append(start, f.Blocks[0].Insts...)
	f.Replace(&replaced)
	f.Elem, f.Attrs = plan.signature, plan.attributes(f.Attrs)
	l.Detach(&f.Value, l.AttachKind("spirv.ParameterDecorations")) // they are hints, and promises about pointers
	if plan.returned != nil {
		l.Detach(&f.Value, l.AttachKind(vulkan.DecorationsName)) // its result's low precision is not the variables'
	}
	l.Rewrote(f)
	l.expand(f, func(b builder, in *ir.Value) *ir.Value {
		if in.Op != ir.Ret || plan.returned == nil {
			return in
		}
		members := slices.Clone(in.Args)
		for _, i := range plan.returned {
			members = append(members, b.Load(own[i].Elem, own[i], 0))
		}
		result := b.Poison(f.Result())
		for i, member := range members {
			result = b.Insert(result, member, i)
		}
		return b.Ret(result)
	})
}

func (b builder) callWithCopies(old *ir.Value, plan *copyPlan) *ir.Value {
	variables := old.CallArgs()
	call := b.Func.Clone(old)
	call.Elem, call.Type, call.Attrs = plan.signature, plan.signature.Elem, plan.attributes(old.Attrs)
	for _, i := range plan.copied {
		call.CallArgs()[i] = b.Load(variables[i].Elem, variables[i], variables[i].Align)
	}
	b.Append(call)
	if plan.returned == nil {
		return call
	}
	call.Flags &^= ir.FastMath
	call.SetMeta(nil) // what it said of the result is no longer about the call's
	first := len(call.Type.Fields) - len(plan.returned)
	for n, i := range plan.returned {
		b.Store(b.Extract(call, first+n), variables[i], variables[i].Align)
	}
	if old.Type.IsVoid() {
		return nil
	}
	result := b.Extract(call, 0)
	decorations := b.AttachedNamed(old, vulkan.DecorationsName)
	if decorations != nil {
		b.Attach(result, b.AttachKind(vulkan.DecorationsName), decorations)
	}
	return result
}
