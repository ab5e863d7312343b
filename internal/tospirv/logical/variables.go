package logical

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// typeGlobal gives a global its storage class and a type that the class allows.
func (l *Legalizer) typeGlobal(g *ir.Global) {
	space, t := g.Type.Space, g.Elem
	isSet := g.Init != nil && !g.Init.IsUndefined()
	switch {
	case space == vulkan.HandleSpace && (vulkan.IsHandle(t) || vulkan.IsDescriptorArray(&g.Value)):
		l.checkBound(g)
	case vulkan.IsLaidOut(space):
		t = l.bufferType(g)
	case vulkan.Is(space, vulkan.Interface):
		l.checkInterfaceType(g)
		if isSet && (space != ir.OutputSpace || !g.Init.IsZero()) {
			l.Refuse("store the values at the start of the shader", "%s cannot have this initial value", g.Describe())
		}
	case space == ir.LocalSpace:
		t = l.memoryType(t, false)
		if isSet && !g.Init.IsZero() {
			l.Refuse("store the values at the start of the shader",
				"the shared variable %s cannot have an initial value other than zero", g.Describe())
		}
	case g.Init == nil:
		l.Refuse("define it, or put it in a buffer", "%s is not defined, and a shader cannot import it", g.Describe())
	case space == vulkan.PrivateSpace || space == vulkan.FunctionSpace || g.Constant:
		space, t = vulkan.PrivateSpace, l.privateType(t)
	default:
		l.Refuse("make it static or groupshared, or put it in a buffer",
			"%s is in address space %d, which a shader lacks", g.Describe(), space)
	}
	if g.Init != nil && t != g.Elem {
		g.Init = l.converted(g.Init, t)
	}
	g.Elem, g.Type = t, l.PointerTo(t, space)
}

func (l *Legalizer) bufferType(g *ir.Global) *ir.Type {
	if vulkan.Is(g.Type.Space, vulkan.Bound) {
		l.checkBound(g)
	}
	held, hasLength := g.Elem, l.AttachedNamed(&g.Value, vulkan.LengthName) != nil
	if vulkan.IsDescriptorArray(&g.Value) {
		held = held.Elem
	}
	block := l.blockType(held, g.Type.Space, hasLength)
	l.reshaped[&g.Value] = block != held && !slices.Equal(block.Fields, []*ir.Type{held})
	if vulkan.IsDescriptorArray(&g.Value) {
		return l.Array(block, g.Elem.Len)
	}
	return block
}

// checkInterfaceType refuses a type that SPIR-V lacks. No other can stand in for it, since another stage sees it.
func (l *Legalizer) checkInterfaceType(g *ir.Global) {
	isOdd := func(t *ir.Type) bool {
		isBool := t.Scalar().IsInt(1) && t.Lanes() <= 4
		return t.Opaque || !t.IsAggregate() && !isPlain(t) && !isBool && !vulkan.IsAddress(t) && !vulkan.IsOpenArray(t)
	}
	if vulkan.Holds(g.Elem, isOdd) {
		l.Refuse("use numbers, vectors of up to 4, arrays and structs", "%s cannot pass between stages", g.Elem)
	}
}

// privateType is memoryType for a variable that only one thread sees. An optimiser's table of small integers
// becomes words.
func (l *Legalizer) privateType(t *ir.Type) *ir.Type {
	if t.Kind == ir.ArrayKind && t.Len > 0 && (t.Elem == l.I8 || t.Elem == l.I16) && l.lacks(t.Elem) {
		return l.Array(l.I32, uint64(l.size(t)+3)/4)
	}
	if l.device.IsKnown() && (t == l.I8 || t == l.I16) && l.lacks(t) {
		return l.Array(l.I32, 1)
	}
	return l.memoryType(t, false)
}

// packed returns an integer, or an array of them, as an array of wider ones.
func (l *Legalizer) packed(c *ir.Value, t *ir.Type) *ir.Value {
	if c.Type.IsInteger() {
		c = l.Aggregate(l.Array(c.Type, 1), []*ir.Value{c})
	}
	l.Spend(int(c.Type.Len))
	words, width := make([]uint64, t.Len), uint64(c.Type.Elem.Bits)
	for i := range c.Type.Len {
		member := l.Member(c, i)
		if member.IsConstExpr() {
			l.Refuse(tracingHint, "an initial value of type %s has no logical form", c.Type)
		}
		words[i*width/32] |= member.Bits() << (i * width % 32)
	}
	members := make([]*ir.Value, len(words))
	for i, word := range words {
		members[i] = l.Number(l.I32, word)
	}
	return l.Aggregate(t, members)
}

func (l *Legalizer) checkBound(g *ir.Global) {
	_, hasSet := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationDescriptorSet)
	_, hasBinding := vulkan.Decoration(l.Module, &g.Value, spvbin.DecorationBinding)
	if !hasSet || !hasBinding {
		l.Refuse("give it DescriptorSet and Binding in !spirv.Decorations",
			"the resource %s has no binding", g.Describe())
	}
}

func (l *Legalizer) typeAlloca(in *ir.Value) {
	count, ok := in.Args[0].Uint()
	if !ok {
		l.Refuse("give the array a constant length", "alloca of a variable size has no logical form")
	}
	if count != 1 {
		in.Elem, in.Args[0] = l.Array(in.Elem, count), l.Int32(1)
	}
	// All that it may have are hints, and NonWritable needs SPIR-V 1.4.
	l.Detach(in, l.AttachKind(vulkan.DecorationsName))
	in.Elem = l.privateType(in.Elem)
	in.Type = l.PointerTo(in.Elem, vulkan.FunctionSpace)
}

// typeParameters takes the pointee of each pointer parameter from its attributes, or else from the
// largest type that it is used as. One that is accessed past that points to an array of words.
func (l *Legalizer) typeParameters(f *ir.Func) {
	if !slices.ContainsFunc(f.Elem.Fields, l.holdsReference) {
		return
	}
	pointees, reached := l.parameterUses(f)
	types := slices.Clone(f.Elem.Fields)
	for i, param := range f.Params {
		if !l.holdsReference(param.Type) {
			continue
		}
		space := param.Type.Space
		if !param.Type.IsPointer() ||
			space != vulkan.FunctionSpace && space != vulkan.PrivateSpace && space != ir.LocalSpace {
			l.Refuse("do not export the function", "a parameter of type %s has no logical form", param.Type)
		}
		pointee := l.larger(pointees[i], param.Type.Elem)
		for _, attr := range f.Attrs.OfParam(i) {
			pointee = l.larger(pointee, attr.Type)
		}
		if pointee == nil || l.size(pointee) == 0 {
			pointee = l.I32
		}
		if reached[i] > l.size(pointee) {
			pointee = l.Array(l.I32, uint64(reached[i]+3)/4)
		}
		param.Type = l.PointerTo(l.memoryType(pointee, false), param.Type.Space)
		types[i] = param.Type
	}
	f.Elem = l.FuncType(f.Result(), types, f.Elem.Variadic)
}

// larger returns the larger of two types, or the first if they are of one size. Either may be nil.
func (l *Legalizer) larger(x, y *ir.Type) *ir.Type {
	if y != nil && !y.Opaque && y.Kind != ir.FuncKind && (x == nil || l.size(y) > l.size(x)) {
		return y
	}
	return x
}

// parameterUses returns the largest type that each parameter is used as, and how far accesses with a known bound reach.
func (l *Legalizer) parameterUses(f *ir.Func) (pointees []*ir.Type, reached []int64) {
	pointees, reached = make([]*ir.Type, len(f.Params)), make([]int64, len(f.Params))
	tracer := l.newTracer()
	reach := func(pointer *ir.Value, size int64) {
		const farthest = 1 << 16 // a greater bound on an index is only that of its type
		p := tracer.placeOf(pointer)
		_, high := p.span()
		if p.selector == nil && p.root.Op == ir.Param && (len(p.terms) == 0 || high < farthest) {
			reached[p.root.Bits()] = max(reached[p.root.Bits()], min(high+size, vulkan.LargestSize))
		}
	}
	for in := range f.Insts() {
		var pointer *ir.Value
		var t *ir.Type
		l.At(in)
		switch {
		case in.Op == ir.Load:
			pointer, t = in.Args[0], in.Type
		case in.Op == ir.Store:
			pointer, t = in.Args[1], in.Args[0].Type
		case in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg:
			pointer, t = in.Args[0], in.Args[1].Type
		case in.Op == ir.GetElementPtr && len(in.Args) > 2 && in.Args[1].IsZero():
			pointer, t = in.Args[0], in.Elem
		case vulkan.ChainType(in) != nil:
			pointer, t = in.Args[1], vulkan.ChainType(in)
		case isCopy(in) && in.Args[3].Op == ir.ConstInt:
			reach(in.Args[1], clamp(in.Args[3].Signed()))
			reach(in.Args[2], clamp(in.Args[3].Signed()))
		}
		if t == nil {
			continue
		}
		reach(pointer, l.storeSize(t))
		if pointer.Op == ir.Param {
			pointees[pointer.Bits()] = l.larger(pointees[pointer.Bits()], t)
		}
	}
	return pointees, reached
}

// memoryType returns a type of t's size whose numbers, at the same offsets, are
// ones that a shader has. With scalars set, it holds no vector and no i1 either.
func (l *Legalizer) memoryType(t *ir.Type, scalars bool) *ir.Type {
	return l.retyped(t, map[*ir.Type]*ir.Type{}, func(t *ir.Type) *ir.Type {
		short := !t.IsVector() || t.Len >= 2 && t.Len <= 4
		switch {
		case t.Kind == ir.ArrayKind && t.Len == 0 && !scalars:
			return l.Struct(false)
		case t.IsAggregate():
			return nil
		case t == l.I64 && !scalars && l.device.IsKnown() && l.lacks(t):
			return l.Vector(l.I32, 2)
		case vulkan.IsSizeless(t), vulkan.IsAddress(t):
			return t
		case vulkan.IsPadding(t), isPlain(t) && !(scalars && t.IsVector()), t.Scalar().IsInt(1) && short && !scalars:
			return t
		case t.IsVector() && isPlain(t.Elem):
			return l.Array(t.Elem, uint64(l.size(t)/l.size(t.Elem)))
		case t.Name == vulkan.LayoutType:
			l.Refuse("copy its members one by one", "%s outside a buffer has no logical form", t)
		}
		unit := gcd(4, l.size(t))
		return l.Array(l.IntType(int(8*unit)), uint64(l.size(t)/unit))
	})
}

// retyped rebuilds t from what change gives for its parts, at the same offsets.
// Change returns nil to have an aggregate rebuilt. The result is nil if two parts come to overlap.
func (l *Legalizer) retyped(t *ir.Type, done map[*ir.Type]*ir.Type, change func(*ir.Type) *ir.Type) (made *ir.Type) {
	if made, ok := done[t]; ok {
		return made
	}
	defer func() { done[t] = made }()
	if vulkan.IsPadding(t) {
		return t
	}
	if t.Opaque {
		l.Refuse("define the type", "a variable cannot hold %s", t)
	}
	made = change(t)
	if made != nil {
		return made
	}
	if t.Kind == ir.ArrayKind {
		elem := l.retyped(t.Elem, done, change)
		if elem != nil && l.size(elem) == l.size(t.Elem) {
			return l.Array(elem, t.Len)
		}
		return nil
	}
	var members []vulkan.Member
	same := true
	for i, field := range t.Fields {
		part := l.retyped(field, done, change)
		if part == nil {
			return nil
		}
		same = same && part == field
		if !vulkan.IsPadding(part) {
			members = append(members, vulkan.Member{Type: part, Offset: uint64(l.offsetOf(t, i))})
		}
	}
	if same {
		return t
	}
	return l.paddedStruct(t.Name, members, uint64(l.size(t)))
}

// paddedStruct returns nil if the members overlap.
func (l *Legalizer) paddedStruct(name string, members []vulkan.Member, size uint64) *ir.Type {
	if len(members) > 0 && vulkan.IsEndless(members[len(members)-1].Type) {
		size = 0
	}
	fields, ok := vulkan.PaddedFields(l.Module, members, size)
	if !ok {
		return nil
	}
	if name == "" {
		return l.Struct(true, fields...)
	}
	t := l.NewStruct(name)
	t.SetBody(true, fields)
	return t
}

// converted returns a constant as one of the type that memoryType gave for its own.
func (l *Legalizer) converted(c *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case c.Type == t:
		return c
	case c.IsZero():
		return l.Zero(t)
	case c.IsUndefined() || vulkan.IsVacant(t):
		return l.Undef(t)
	case t.Elem == l.I32 && (vulkan.Innermost(c.Type) == l.I8 || vulkan.Innermost(c.Type) == l.I16):
		return l.packed(c, t)
	case c.Op != ir.ConstAggregate && c.Op != ir.ConstData && c.Op != ir.ConstInt ||
		c.Type.IsVector() && !isPlain(c.Type.Elem):
		l.Refuse(tracingHint, "an initial value of type %s has no logical form", c.Type)
	}
	l.Spend(int(t.NumMembers()))
	members, next := make([]*ir.Value, t.NumMembers()), uint64(0)
	for i := range members {
		member := t.Member(uint64(i))
		for c.Type.Kind == ir.StructKind && next < c.Type.NumMembers() && vulkan.IsPadding(c.Type.Fields[next]) {
			next++
		}
		switch {
		case c.Op == ir.ConstInt:
			members[i] = l.BigNumber(member, new(big.Int).Rsh(c.Big(), uint(i*member.Bits)))
		case vulkan.IsPadding(member) || next >= c.Type.NumMembers():
			members[i] = l.Zero(member)
		default:
			members[i], next = l.converted(l.Member(c, next), member), next+1
		}
	}
	return l.Aggregate(t, members)
}
