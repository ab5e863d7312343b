package logical

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// place is where a pointer or a handle leads: to a spot in one variable, or to one of two places.
type place struct {
	root       *ir.Value   // a global, an alloca, a parameter, or what cannot be traced further
	path       []*ir.Value // indices that come before the offset: of a resource in its array, or of a sealed chain
	coordinate *ir.Value   // which texel of an image
	sample     *ir.Value   // which of that texel's; nil for the first
	offset

	// If selector is set, the place is match when that equals key, and else other.
	selector, key *ir.Value
	match, other  *place
}

// move is what one instruction does to a place.
type move struct {
	from, coordinate, sample *ir.Value
	path                     []*ir.Value
	offset
}

func isAddressOp(op spvbin.Op) bool {
	return op == spvbin.OpAccessChain || op == spvbin.OpImageTexelPointer
}

// moveOf returns how v follows from another pointer or handle.
func (l *Legalizer) moveOf(v *ir.Value) (move, bool) {
	switch {
	case (v.Op == ir.BitCast || v.Op == ir.AddrSpaceCast || v.Op == ir.Freeze) && vulkan.IsReference(v.Args[0].Type):
		return move{from: v.Args[0]}, true
	case v.Op == ir.Load && vulkan.IsHandle(v.Type) && v.Args[0].Type.Space == vulkan.HandleSpace:
		return move{from: v.Args[0]}, true
	case v.Op == ir.GetElementPtr && v.Type.IsPointer():
		return l.indexed(v.Args[0], v.Flags, v.Elem, v.Args[1:min(2, len(v.Args))], v.Args[min(2, len(v.Args)):]), true
	case v.Op != ir.Call:
		return move{}, false
	}
	args := v.CallArgs()
	switch {
	case vulkan.ChainType(v) != nil:
		return l.indexed(args[0], 0, vulkan.ChainType(v), nil, args[1:]), true
	case len(args) < 2:
	case opOf(v) == spvbin.OpAccessChain:
		return move{from: args[0], path: args[1:]}, true
	case opOf(v) == spvbin.OpImageTexelPointer && len(args) == 3 && !args[2].IsZero():
		return move{from: args[0], coordinate: args[1], sample: args[2]}, true
	case opOf(v) == spvbin.OpImageTexelPointer, v.Intrinsic() == getPointer && vulkan.IsImage(args[0].Type):
		return move{from: args[0], coordinate: args[1]}, true
	}
	return move{}, false
}

// isBoundArray tells an array of resources from a cbuffer's array of structs, which is a global of the same
// type until it is bound.
func (l *Legalizer) isBoundArray(v *ir.Value) bool {
	if !vulkan.IsDescriptorArray(v) {
		return false
	}
	_, bound := vulkan.Decoration(l.Module, v, spvbin.DecorationBinding)
	return bound
}

// hasBoundedIndices reports whether each index of a getelementptr stays in its array. LLVM
// does not demand that, but SPIR-V does, and so does every language that clang compiles.
func hasBoundedIndices(m *ir.Module) bool {
	return slices.ContainsFunc(m.Named, func(named *ir.NamedMetadata) bool {
		isClang := named.Name == "llvm.ident" && len(named.Ops) > 0 &&
			strings.Contains(named.Ops[0].At(0).Text(), "clang version")
		return isClang || named.Name == vulkan.BoundedIndicesName
	})
}

// indexed follows indices into a t, after a step over whole ones if first has an index.
func (l *Legalizer) indexed(base *ir.Value, flags ir.Flags, t *ir.Type, first, indices []*ir.Value) move {
	m := move{from: base}
	if l.isBoundArray(base.StripCasts()) {
		if len(indices) == 0 || t.Kind != ir.ArrayKind || len(first) > 0 && !first[0].IsZero() {
			l.Refuse("index it as the array that it is",
				"arithmetic on the address of the array of resources %s has no logical form",
				base.StripCasts().Describe())
		}
		m.path, t, indices, first = indices[:1], t.Elem, indices[1:], nil
	}
	if len(first) > 0 {
		var low int64 = -unbounded
		if flags.Has(ir.NUW) && flags.Has(ir.InBounds|ir.NUSW) {
			low = 0
		}
		m.offset = scaled(first[0], l.size(t), low, unbounded)
	}
	root := base.Op == ir.GlobalVar || base.Op == ir.Alloca
	whole := root && m.isZero() && base.Elem == t // t is all of a variable, which no access may leave
	bounded := l.bounded || len(first) == 0       // only a structured chain has no first index
	for _, index := range indices {
		if t.Kind == ir.StructKind {
			m.offset, t = m.shifted(l.offsetOf(t, int(index.Bits()))), t.Fields[index.Bits()]
			continue
		}
		if t.IsVector() && t.Elem.Bits%8 != 0 {
			l.Refuse("load the whole vector", "a lane of %s has no address", t)
		}
		low, high := int64(-unbounded), int64(unbounded)
		if bounded || whole && len(indices) == 1 {
			low, high = 0, int64(min(t.Len-1, unbounded)) // length 0, which is the host's choice, wraps
		}
		m.offset, t = m.plus(scaled(index, l.size(t.Elem), low, high)), t.Elem
	}
	return m
}

func (l *Legalizer) moved(p *place, m move) *place {
	l.Spend(1 + len(p.terms))
	next := *p
	if p.selector != nil {
		next.match, next.other = l.moved(p.match, m), l.moved(p.other, m)
		return &next
	}
	if m.path != nil && !p.isZero() {
		l.Refuse(tracingHint, "a call to __spirv_AccessChain on the result of a getelementptr has no logical form")
	}
	next.offset, next.path = p.plus(m.offset), slices.Concat(p.path, m.path)
	if m.coordinate != nil {
		next.coordinate, next.sample = m.coordinate, m.sample
	}
	return &next
}

// tracer finds the places of one function's pointers and handles.
type tracer struct {
	*Legalizer

	places map[*ir.Value]*place
}

func (l *Legalizer) newTracer() *tracer { return &tracer{l, map[*ir.Value]*place{}} }

func (t *tracer) placeOf(v *ir.Value) *place {
	p := t.places[v]
	if p != nil {
		return p
	}
	m, ok := t.moveOf(v)
	if ok {
		p = t.moved(t.placeOf(m.from), m)
	} else if v.Op == ir.Select && !v.Type.IsVector() {
		p = &place{selector: v.Args[0], key: t.Bool(true), match: t.placeOf(v.Args[1]), other: t.placeOf(v.Args[2])}
	} else {
		p = &place{root: v}
	}
	t.places[v] = p
	return p
}

// isNowhere reports whether no access through a root is defined.
func isNowhere(root *ir.Value) bool { return root.IsUndefined() || root.IsZero() }

// matches returns whether a forked place takes its first way.
func (b builder) matches(p *place) *ir.Value {
	if p.selector.Type.IsInt(1) {
		return p.selector
	}
	return b.Compare(ir.EQ, p.selector, p.key)
}

// visit adds the code that use makes for each spot that p may be, with the branches that choose among them.
func (b builder) visit(p *place, use func(*place) *ir.Value) *ir.Value {
	switch {
	case p.selector == nil:
		return use(p)
	case p.match.selector == nil && isNowhere(p.match.root):
		return b.visit(p.other, use)
	case p.other.selector == nil && isNowhere(p.other.root):
		return b.visit(p.match, use)
	}
	return b.either(b.matches(p), func() *ir.Value { return b.visit(p.match, use) },
		func() *ir.Value { return b.visit(p.other, use) })
}

// choose is visit for a value that has no effect, which needs no branch.
func (b builder) choose(p *place, value func(*place) *ir.Value) *ir.Value {
	b.l.Spend(1)
	if p.selector == nil {
		return value(p)
	}
	x, y := b.choose(p.match, value), b.choose(p.other, value)
	if x == y {
		return x
	}
	return b.Select(b.matches(p), x, y)
}
