package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// retyping replaces each value of some types by parts of one other type. Where a value has to be whole,
// as an argument or in an aggregate, it is its one part or an array of them.
type retyping struct {
	trait  traits
	remedy string // ends the hint for a builtin that is called with such a type

	split     func(*Context, *ir.Type) (part *ir.Type, n int) // of a type with the trait; n is 0 for one that only holds such types
	constant  func(*Context, *ir.Value) []*ir.Value           // the parts of a constant that splits
	operation func(*splitter, *ir.Value) []*ir.Value          // the parts of an instruction's result
	received  func(*splitter, *ir.Type, []*ir.Value)          // repairs parts that came from other code; may be nil
}

// splitter applies a retyping to a module.
type splitter struct {
	builder
	retyping

	types     []*ir.Type    // by type ID
	constants []*ir.Value   // by constant ID
	parts     [][]*ir.Value // by the ID of a value that was replaced
	uses      []uint8       // see countUses
	phis      []*ir.Value   // replaced, with parts that still name the old values
}

func (r retyping) run(c *Context) {
	s := &splitter{builder: builder{c: c}, retyping: r}
	c.forEachWanted(&trigger{traits: r.trait}, s.function)
}

func (s *splitter) changes(t *ir.Type) bool { return s.c.traitsOf(t)&s.trait != 0 }

// partsOfType returns the one part of a type that does not split.
func (s *splitter) partsOfType(t *ir.Type) (part *ir.Type, n int) {
	if s.changes(t) {
		part, n = s.split(s.c, t)
		if n > 0 {
			return part, n
		}
	}
	return s.wholeType(t), 1
}

func (s *splitter) wholeType(t *ir.Type) *ir.Type {
	if !s.changes(t) {
		return t
	}
	done := *ir.ByID(&s.types, t.ID)
	if done != nil {
		return done
	}
	result, n := s.split(s.c, t)
	switch {
	case n > 1:
		result = s.c.Array(result, uint64(n))
	case n == 1:
	case t.Kind == ir.ArrayKind:
		result = s.c.Array(s.wholeType(t.Elem), t.Len)
	case t.Kind == ir.StructKind:
		result = s.c.Struct(t.Packed, mapped(t.Fields, s.wholeType)...)
	default:
		result = s.c.FuncType(s.wholeType(t.Elem), mapped(t.Fields, s.wholeType), t.Variadic)
	}
	s.types[t.ID] = result
	return result
}

// partsOf returns a slice that only the one use of v may change.
func (s *splitter) partsOf(v *ir.Value) []*ir.Value {
	switch {
	case !s.changes(v.Type):
		return []*ir.Value{v}
	case v.IsLocal() && s.parts[v.ID] != nil:
		return s.parts[v.ID]
	case v.IsLocal() || v.IsConstExpr(): // only debug information still names an expression, or a value not yet defined
		v = s.Poison(v.Type)
	}
	_, n := s.split(s.c, v.Type)
	if n > 0 {
		return s.constant(s.c, v)
	}
	if *ir.ByID(&s.constants, v.ID) == nil {
		whole := s.Zero(s.wholeType(v.Type))
		if v.Op == ir.ConstAggregate || v.Op == ir.ConstData {
			whole = s.Aggregate(whole.Type, mapped(s.c.constantMembers(v), s.whole))
		}
		s.constants[v.ID] = whole
	}
	return []*ir.Value{s.constants[v.ID]}
}

func (s *splitter) whole(v *ir.Value) *ir.Value {
	if !s.changes(v.Type) {
		return v
	}
	parts := s.partsOf(v)
	if len(parts) == 1 {
		return parts[0]
	}
	return s.join(s.wholeType(v.Type), parts...)
}

// takeApart returns the parts of whole, which stands for a value of type t.
func (s *splitter) takeApart(t *ir.Type, whole *ir.Value) []*ir.Value {
	parts := []*ir.Value{whole}
	_, n := s.partsOfType(t)
	if n > 1 {
		parts = s.members(whole)
	}
	if s.received != nil && s.changes(t) && !t.IsAggregate() {
		s.received(s, t, parts)
	}
	return parts
}

func (s *splitter) function(f *ir.Func) {
	firstNew, signature, params := f.NumValues(), f.Elem, slices.Clone(f.Params)
	f.Elem, f.Attrs = s.wholeType(signature), s.withoutAttrs(f.Attrs, signature)
	for _, old := range params {
		if s.changes(old.Type) {
			replaceParam(f, old)
		}
	}
	s.parts, s.phis, s.uses = make([][]*ir.Value, firstNew), nil, countUses(f)
	s.c.expand(f, func(b builder, in *ir.Value) *ir.Value {
		s.builder = b
		for i, old := range params {
			if old != f.Params[i] {
				s.parts[old.ID] = s.takeApart(old.Type, f.Params[i])
			}
		}
		params = nil
		if s.c.traitsOfInst(in)&s.trait == 0 {
			return in
		}
		return s.rewrite(in, firstNew)
	})
	for _, phi := range s.phis {
		for i := 0; i < len(phi.Args); i += 2 {
			for at, part := range s.partsOf(phi.Args[i]) {
				s.parts[phi.ID][at].Args[i] = part
			}
		}
	}
	removeUnused(f, firstNew)
	s.c.Rewrote(f)
}

func (s *splitter) rewrite(in *ir.Value, firstNew int) *ir.Value {
	parts := s.instruction(in)
	if !s.changes(in.Type) {
		return parts[0]
	}
	s.parts[in.ID] = parts
	if len(parts) == 1 && parts[0].IsInst() && int(parts[0].ID) >= firstNew && parts[0].Name() == "" {
		parts[0].SetName(in.Name())
	}
	return nil
}

func (s *splitter) instruction(in *ir.Value) []*ir.Value {
	switch {
	case in.Intrinsic().IsDebug() || in.Op == ir.Ret:
		s.MapOperands(in, s.whole)
		return []*ir.Value{in}
	case in.Op == ir.Phi:
		part, n := s.partsOfType(in.Type)
		s.phis = append(s.phis, in)
		s.c.Spend(n * len(in.Args))
		return generate(n, func(int) *ir.Value { return s.Inst(ir.Phi, part, in.Args...) })
	case in.Op == ir.Select && !in.Args[0].Type.IsVector():
		x, y := s.partsOf(in.Args[1]), s.partsOf(in.Args[2])
		return generate(len(x), func(i int) *ir.Value { return s.choose(in.Args[0], x[i], y[i]) })
	case in.Op == ir.Call || in.Op == ir.ExtractValue || in.Op == ir.InsertValue:
		return s.takeApart(in.Type, s.onWholes(in))
	}
	return s.operation(s, in)
}

// onWholes adds a copy of an instruction that only passes values on.
func (s *splitter) onWholes(in *ir.Value) *ir.Value {
	if in.Op == ir.ExtractValue && len(in.Args) == 2 {
		return s.member(s.whole(in.Args[0]), int(in.Args[1].Bits()))
	}
	copied := s.Func.Clone(in)
	copied.Type, copied.Args = s.wholeType(in.Type), mapped(in.Args, s.whole)
	copied.SetName("")
	if in.Op == ir.Call {
		hint := "call it with types that SPIR-V has" + s.remedy
		op, ok := spvop.Resolve(in.Callee())
		if ok {
			s.c.Refuse(hint, "%s does not take the types in %s", op, in.Elem)
		} else if in.Intrinsic() != "" || in.Args[0].Op == ir.InlineAsm {
			s.c.Refuse(hint, "a %s of type %s has no SPIR-V form", in.Describe(), in.Elem)
		}
		copied.Elem, copied.Attrs = s.wholeType(in.Elem), s.withoutAttrs(in.Attrs, in.Elem)
		copied.Flags &^= ir.FastMath
		s.Detach(copied, ir.AttachRange)
		s.Detach(copied, ir.AttachFPMath)
	}
	return s.Append(copied)
}

// withoutAttrs drops the attributes of the result and the parameters that change their type.
func (s *splitter) withoutAttrs(list *ir.AttrList, signature *ir.Type) *ir.AttrList {
	if list == nil || !s.changes(signature) {
		return list
	}
	list = list.Clone(len(signature.Fields))
	if s.changes(signature.Elem) {
		list.Ret = nil
	}
	for i, t := range signature.Fields {
		if s.changes(t) {
			list.Params[i] = nil
		}
	}
	return list
}

// countUses tells, by ID, the instructions with no use, one or several.
func countUses(f *ir.Func) []uint8 {
	uses := make([]uint8, f.NumValues())
	count := func(v *ir.Value) *ir.Value {
		if v.IsInst() {
			uses[v.ID] = min(uses[v.ID]+1, 2)
		}
		return v
	}
	for in := range f.Insts() {
		f.Module.MapOperands(in, count)
	}
	return uses
}

// removeUnused drops the arithmetic with an ID from firstNew on that nothing needs.
func removeUnused(f *ir.Func, firstNew int) {
	optional := func(v *ir.Value) bool { return v.IsInst() && int(v.ID) >= firstNew && isArithmetic(v.Op) }
	used := make([]bool, f.NumValues()-firstNew)
	var work []*ir.Value
	mark := func(v *ir.Value) *ir.Value {
		if optional(v) && !used[int(v.ID)-firstNew] {
			used[int(v.ID)-firstNew], work = true, append(work, v)
		}
		return v
	}
	for in := range f.Insts() {
		if !optional(in) {
			f.Module.MapOperands(in, mark)
		}
	}
	for i := 0; i < len(work); i++ {
		f.Module.MapOperands(work[i], mark)
	}
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *ir.Value) bool {
			return optional(in) && !used[int(in.ID)-firstNew]
		})
	}
}
