package pointee

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// isShapeless reports whether v is a null, undef or poison, which exist in every type.
func isShapeless(v *ir.Value) bool { return v.Op == ir.ConstZero || v.IsUndefined() }

// mayChange reports whether v is a constant that may hold a pointer and is not typed in place, as a global is.
func mayChange(v *ir.Value) bool {
	return v.Op >= ir.ConstZero && v.Op <= ir.PtrAuth && v.Op != ir.ConstData || v.IsConstExpr()
}

// constant returns the exactly typed form of a constant. Other values, and nil, pass through.
func (r *rewriter) constant(c *ir.Value) *ir.Value {
	if c == nil || !mayChange(c) || int(c.ID) >= len(r.typed) {
		return c
	}
	if r.typed[c.ID] == nil {
		terms := r.constants[c.ID]
		if terms.typ == noTerm {
			terms.typ = exact(r.fill(c.Type))
			if c.Op == ir.GetElementPtr {
				terms.elem = exact(r.fill(c.Elem))
			}
		}
		r.typed[c.ID] = r.rebuild(c, terms)
	}
	return r.typed[c.ID]
}

func (r *rewriter) rebuild(c *ir.Value, terms valueTerms) *ir.Value {
	if isShapeless(c) || c.Op == ir.ConstAggregate {
		return r.reshape(c, r.resolve(terms.typ))
	}
	draft := ir.Value{Op: c.Op, Flags: c.Flags, Type: c.Type, Elem: c.Elem, Args: slices.Clone(c.Args)}
	for i, arg := range draft.Args {
		draft.Args[i] = r.constant(arg)
	}
	r.settle(&draft, terms)
	if c.Op == ir.DSOLocalEquivalent || c.Op == ir.NoCFI {
		draft.Type = draft.Args[0].Type
	}
	r.rewrite(&draft)
	if draft.Type == c.Type && draft.Elem == c.Elem && slices.Equal(draft.Args, c.Args) {
		return c
	}
	return r.m.WithParts(c, draft.Type, draft.Elem, draft.Args)
}

// constantAs returns a constant with the type want, which differs from its own at most in hints.
func (r *rewriter) constantAs(c *ir.Value, want *ir.Type) *ir.Value {
	switch {
	case isShapeless(c):
		return r.reshape(c, want)
	case c.Op == ir.ConstAggregate && c.Type != want:
		key := castKey{value: c, to: want}
		if r.retyped[key] == nil {
			if r.retyped == nil {
				r.retyped = map[castKey]*ir.Value{}
			}
			r.retyped[key] = r.reshape(c, want)
		}
		return r.retyped[key]
	}
	c = r.constant(c)
	if c.Type == want {
		return c
	}
	if want.IsAggregate() {
		diag.Bail(diag.Errorf(c.Pos, diag.Unsupported,
			"a constant %s expression of type %s has pointers that cannot be typed", c.Op, want).
			Hint("fold the expression first, as opt -passes=instcombine does"))
	}
	return r.m.Expr(ir.Value{Op: ir.BitCast, Type: want, Args: []*ir.Value{c}})
}

// reshape rebuilds an aggregate, null, undef or poison in the type want.
func (r *rewriter) reshape(c *ir.Value, want *ir.Type) *ir.Value {
	switch {
	case c.Op == ir.ConstAggregate:
	case c.Type == want:
		return c
	case c.Op == ir.ConstZero:
		return r.m.Zero(want)
	case c.Op == ir.Undef:
		return r.m.Undef(want)
	default:
		return r.m.Poison(want)
	}
	members, copied := c.Args, false
	for i, member := range c.Args {
		typed := r.constantAs(member, want.Member(uint64(i)))
		if typed != member {
			if !copied {
				members, copied = slices.Clone(c.Args), true
			}
			members[i] = typed
		}
	}
	if !copied && want == c.Type {
		return c
	}
	return r.m.Aggregate(want, members)
}
