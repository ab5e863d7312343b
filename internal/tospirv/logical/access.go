package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const atomicHint = "give the variable the type of the operation, of 32 or 64 bits; " +
	"for a float, enable the SPV_EXT_shader_atomic_float extensions with --spirv-ext"

// access is one load, store or atomic operation on one variable, whose type may differ from its own.
type access struct {
	builder

	spot  *place
	flags ir.Flags
	// exact, if set, is an operation that cannot be split, and takes the pointer.
	exact func(pointer *ir.Value) *ir.Value
	// sweeps says that the access may fall in padding, as one step of a copy does.
	sweeps bool
	// guesses says that an offset may fall in several members, and that one of them has the type of the access.
	guesses bool
	built   map[*ir.Value][]*ir.Value // the members of aggregates that loads put together; may be nil
}

// start returns the indices that come before a spot's offset, and the type that they reach.
func (b builder) start(spot *place) (path []*ir.Value, t *ir.Type) {
	for _, index := range spot.path {
		path = append(path, b.word(index))
	}
	if path == nil && vulkan.IsDescriptorArray(spot.root) {
		path = []*ir.Value{b.Int32(0)}
	}
	return path, b.l.typeAt(spot)
}

// typeAt returns the type that a spot's offset is in.
func (l *Legalizer) typeAt(spot *place) *ir.Type {
	t := spot.root.Elem
	switch {
	case vulkan.IsAddress(spot.root.Type):
		return l.Array(l.I32, 0)
	case spot.root.Op == ir.Param:
		t = spot.root.Type.Elem
	case spot.path == nil && vulkan.IsDescriptorArray(spot.root):
		return t.Elem
	}
	if t != nil {
		t = vulkan.Select(t, spot.path...)
	}
	if t == nil || len(spot.path) > 1 && l.reshaped[spot.root] {
		l.Refuse(tracingHint, "the indices of this chain select no part of %s", spot.root.Describe())
	}
	return t
}

// pointer returns the address of what path selects in a variable.
func (b builder) pointer(root *ir.Value, path []*ir.Value) *ir.Value {
	if len(path) == 0 {
		return root
	}
	b.l.Spend(len(path))
	t := root.Type.Elem
	if t.Indexed(path) != nil {
		return vulkan.Chain(b.Builder, t, root, path...)
	}
	reached := b.PointerTo(vulkan.Select(t, path...), root.Type.Space)
	return b.op(spvbin.OpAccessChain, reached, append([]*ir.Value{root}, path...)...)
}

// movesWhole reports whether one load or store can move a t in a space. Where SPIR-V has
// other types for the memory than for values, each number or vector moves by itself.
func movesWhole(t *ir.Type, space ir.AddrSpace) bool {
	return !t.IsAggregate() && !vulkan.IsOpenArray(t) || !vulkan.Is(space, vulkan.LaidOut|vulkan.Interface)
}

// run loads a want from the spot or, given a value, stores that.
func (a *access) run(want *ir.Type, value *ir.Value) *ir.Value {
	path, t := a.start(a.spot)
	return a.walk(path, t, a.spot.offset, want, value)
}

// skip is an access to padding, or to what lies outside the variable.
func (a *access) skip(want *ir.Type, value *ir.Value) *ir.Value {
	if value != nil {
		return nil
	}
	return a.Undef(want)
}

// walk makes the access at offset o in the t that path selects. It goes down while one member holds all of
// it, and else splits it.
func (a *access) walk(path []*ir.Value, t *ir.Type, o offset, want *ir.Type, value *ir.Value) *ir.Value {
	l := a.l
	l.Spend(1)
	size := l.storeSize(want)
	low, high := o.span()
	if vulkan.IsAddress(t) { // touch converts
		t = a.I64
	}
	if a.exact == nil && (vulkan.IsVacant(want) || size == 0 || high+size <= 0 || low >= l.extent(t)) {
		return a.skip(want, value)
	}
	switch {
	case o.isZero() && ir.Same(t, want) && movesWhole(t, a.spot.root.Type.Space):
		return a.touch(path, t, value)
	case vulkan.IsSizeless(t) || vulkan.IsSizeless(want) && !t.IsAggregate():
		l.Refuse("select its parts with __spirv_AccessChain", "memory that holds %s cannot be accessed as %s", t, want)
	case t.Kind == ir.StructKind:
		return a.walkStruct(path, t, o, want, value)
	case a.exact != nil && !t.IsAggregate() && !t.IsVector():
		l.Refuse(atomicHint, "an atomic operation on %s in memory that holds %s has no logical form", want, t)
	case a.exact == nil && o.isZero() && isPlain(t) && isPlain(want) && l.storeSize(t) == size:
		return a.reinterpret(path, t, o, want, value)
	case t.IsVector() && t.Elem.IsInt(1):
		l.Refuse("access it as a whole", "a part of %s has no address", t)
	case t.Kind == ir.ArrayKind || t.IsVector():
		stride := l.size(t.Elem)
		if stride > 0 && size <= stride {
			index, rest := a.divide(o, stride)
			_, last := rest.span()
			if last+size <= stride {
				return a.enter(append(slices.Clip(path), index), t.Elem, rest, want, value)
			}
		}
	case isPlain(want) && !want.IsVector() && (size == 1 || low >= 0 && high+size <= l.storeSize(t)):
		return a.reinterpret(path, t, o, want, value)
	}
	return a.split(path, t, o, want, value)
}

// enter is walk for an element of an array, whose end may be padding.
func (a *access) enter(path []*ir.Value, t *ir.Type, o offset, want *ir.Type, value *ir.Value) *ir.Value {
	_, high := o.span()
	if !a.sweeps || len(o.terms) == 0 || high < a.l.extent(t) {
		return a.walk(path, t, o, want, value)
	}
	return a.either(a.Compare(ir.ULT, a.count(o, 1), a.Int(a.I32, a.l.extent(t))),
		func() *ir.Value { return a.walk(path, t, o, want, value) }, func() *ir.Value { return a.skip(want, value) })
}

// isPlain reports whether t is a number or a short vector of them that a shader can hold as it is.
func isPlain(t *ir.Type) bool {
	scalar := t.Scalar()
	return (scalar.IsInteger() || scalar.IsFloat()) && slices.Contains([]int{8, 16, 32, 64}, scalar.Bits) &&
		(!t.IsVector() || t.Len >= 2 && t.Len <= 4)
}

func (a *access) walkStruct(path []*ir.Value, t *ir.Type, o offset, want *ir.Type, value *ir.Value) *ir.Value {
	l, size, step := a.l, a.l.storeSize(want), o.modulus()
	low, high := o.span()
	if step != 0 { // the access lies in the struct
		low, high = max(low, remainder(o.bytes, step)), min(high, max(l.extent(t), l.size(t))-size)
		high -= remainder(high-o.bytes, step)
	}
	var candidates []int
	cut := false // the access may lie across the edge of a member
	for i := l.firstField(t, low); i < len(t.Fields) && l.offsetOf(t, i) < high+size; i++ {
		start, end := l.offsetOf(t, i), l.offsetOf(t, i)+l.extent(t.Fields[i])
		if vulkan.IsVacant(t.Fields[i]) || end == start || end <= low {
			continue
		}
		candidates = append(candidates, i)
		for _, edge := range [...]int64{start, end} {
			if edge > low && edge < high+size {
				cut = cut || step == 0 || remainder(edge-o.bytes-1, step)+1 < size
			}
		}
	}
	if cut {
		return a.split(path, t, o, want, value)
	}
	into := func(i int) *ir.Value {
		inner := a.narrowed(o.shifted(-l.offsetOf(t, i)), l.extent(t.Fields[i])-size)
		return a.walk(append(slices.Clip(path), a.Int32(i)), t.Fields[i], inner, want, value)
	}
	if a.exact != nil && len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(i int) bool { return !vulkan.HoldsType(t.Fields[i], want) })
	}
	a.guesses = a.guesses || len(candidates) > 1 &&
		slices.ContainsFunc(candidates, func(i int) bool { return vulkan.HoldsType(t.Fields[i], want.Scalar()) })
	if len(candidates) == 1 && low >= l.offsetOf(t, candidates[0]) &&
		high < l.offsetOf(t, candidates[0])+l.extent(t.Fields[candidates[0]]) {
		return into(candidates[0])
	}
	return a.dispatch(t, a.count(o, 1), candidates, into, func() *ir.Value { return a.skip(want, value) })
}

// firstField returns the last field of a struct that starts at or before an offset, or else the first.
func (l *Legalizer) firstField(t *ir.Type, bytes int64) int {
	first, past := 0, len(t.Fields)
	for past-first > 1 {
		middle := (first + past) / 2
		if l.offsetOf(t, middle) <= bytes {
			first = middle
		} else {
			past = middle
		}
	}
	return first
}

// dispatch branches to the candidate field that holds the byte at an offset known only at run time.
func (a *access) dispatch(t *ir.Type, at *ir.Value, candidates []int, into func(int) *ir.Value,
	none func() *ir.Value) *ir.Value {
	l := a.l
	half := len(candidates) / 2
	switch {
	case len(candidates) == 0:
		return none()
	case len(candidates) > 1:
		return a.either(a.Compare(ir.ULT, at, a.Int(a.I32, l.offsetOf(t, candidates[half]))),
			func() *ir.Value { return a.dispatch(t, at, candidates[:half], into, none) },
			func() *ir.Value { return a.dispatch(t, at, candidates[half:], into, none) })
	case a.sweeps:
		start, extent := l.offsetOf(t, candidates[0]), l.extent(t.Fields[candidates[0]])
		inside := a.Compare(ir.ULT, a.by(ir.Sub, at, start), a.Int(a.I32, min(extent, vulkan.LargestSize-start)))
		return a.either(inside, func() *ir.Value { return into(candidates[0]) }, none)
	}
	return into(candidates[0])
}

// touch makes an access of exactly the type that path selects.
func (a *access) touch(path []*ir.Value, t *ir.Type, value *ir.Value) *ir.Value {
	pointer := a.pointer(a.spot.root, path)
	if a.exact != nil {
		return a.exact(pointer)
	}
	held := pointer.Type.Elem
	if value == nil {
		load := a.Load(held, pointer, 0)
		load.Flags = a.flags
		if vulkan.IsAddress(held) {
			return a.Inst(ir.PtrToInt, t, load)
		}
		return load
	}
	if vulkan.IsAddress(held) {
		value = a.Inst(ir.IntToPtr, held, value)
	}
	if vulkan.Is(pointer.Type.Space, vulkan.ReadOnly) {
		a.l.Refuse("store to a copy", "%s cannot be written", a.spot.root.Describe())
	}
	a.Store(value, pointer, 0).Flags = a.flags
	return nil
}

// reinterpret accesses some or all of the bits of a number as another type.
func (a *access) reinterpret(path []*ir.Value, t *ir.Type, o offset, want *ir.Type, value *ir.Value) *ir.Value {
	whole := a.l.storeSize(t) == a.l.storeSize(want)
	switch {
	case t.IsInt(1) && value == nil:
		return a.Inst(ir.ZExt, want, a.touch(path, t, nil))
	case t.IsInt(1):
		return a.touch(path, t, a.Inst(ir.Trunc, t, value))
	case !isPlain(t):
		a.l.Refuse("access it as what it is", "%s cannot be accessed as %s", t, want)
	case whole && value == nil:
		return a.bitcast(a.touch(path, t, nil), want)
	case whole:
		return a.touch(path, t, a.bitcast(value, t))
	}
	wide, narrow := a.IntType(t.Bits), a.IntType(want.Bits)
	old, shift := a.bitcast(a.touch(path, t, nil), wide), a.Resize(ir.ZExt, a.by(ir.Mul, a.count(o, 1), 8), wide)
	if value == nil {
		return a.bitcast(a.Inst(ir.Trunc, narrow, a.Binary(ir.LShr, old, shift)), want)
	}
	mask := a.by(ir.Xor, a.Binary(ir.Shl, a.Int(wide, 1<<want.Bits-1), shift), -1)
	bits := a.Binary(ir.Shl, a.Inst(ir.ZExt, wide, a.bitcast(value, narrow)), shift)
	// A language whose indices stay in their arrays never stores to part of a number, so such a guess is never right.
	if !vulkan.Is(a.spot.root.Type.Space, vulkan.Shared) || a.guesses && a.l.bounded && !t.IsInt(32) {
		return a.touch(path, t, a.bitcast(a.Binary(ir.Or, a.Binary(ir.And, old, mask), bits), t))
	}
	if !t.IsInt(32) {
		a.l.Refuse("give the variable the type of the store",
			"a store of %s to a part of a %s that other threads see has no logical form", want, t)
	}
	// Another thread may write the rest of the word meanwhile.
	pointer, scope := a.pointer(a.spot.root, path), a.Int32(int(a.l.widestScope()))
	a.op(spvbin.OpAtomicAnd, t, pointer, scope, a.Int32(0), mask)
	a.op(spvbin.OpAtomicOr, t, pointer, scope, a.Int32(0), bits)
	return nil
}

// split makes the access in smaller ones.
func (a *access) split(path []*ir.Value, t *ir.Type, o offset, want *ir.Type, value *ir.Value) *ir.Value {
	if a.exact != nil {
		a.l.Refuse("align it, and give the variable the type of the operation",
			"an atomic operation on %s across members of %s has no logical form", want, t)
	}
	if vulkan.IsReference(want) || vulkan.IsSizeless(want) {
		a.l.Refuse(tracingHint, "%s in memory has no logical form", want)
	}
	return a.inParts(want, value, func(bytes int64, part *ir.Type, value *ir.Value) *ir.Value {
		return a.walk(path, t, o.shifted(bytes), part, value)
	})
}

// partMover loads a part that is at some bytes from the start of an access or, given a value, stores that.
type partMover func(bytes int64, part *ir.Type, value *ir.Value) *ir.Value

// inParts loads a want or, given a value, stores that, one member at a time.
func (a *access) inParts(want *ir.Type, value *ir.Value, move partMover) *ir.Value {
	l := a.l
	if !want.IsAggregate() &&
		(!want.IsVector() || want.Elem.Bits%8 != 0 || l.size(want.Elem)*8 != int64(want.Elem.Bits)) {
		return a.splitNumber(want, value, move)
	}
	l.Spend(int(want.NumMembers()))
	members, result := make([]*ir.Value, want.NumMembers()), a.Poison(want)
	for i := range members {
		member, at := want.Member(uint64(i)), l.offsetOf(want, i)
		switch {
		case value == nil:
			members[i] = move(at, member, nil)
			if !vulkan.IsVacant(member) {
				result = a.Insert(result, members[i], i)
			}
		case vulkan.IsVacant(member):
		case a.built[value] != nil:
			move(at, member, a.built[value][i])
		default:
			move(at, member, a.member(value, i))
		}
	}
	if value != nil {
		return nil
	}
	if a.built != nil && result.IsInst() {
		a.built[result] = members
	}
	return result
}

// splitNumber accesses a number as a vector of narrower integers or, if it is shorter than a byte, as one.
func (a *access) splitNumber(want *ir.Type, value *ir.Value, move partMover) *ir.Value {
	size := a.l.storeSize(want)
	own, padded, parts := a.IntType(int(a.Layout().Bits(want))), a.IntType(int(8*size)), a.I8
	if size > 1 {
		unit := min(gcd(size, 4), size/2)
		parts = a.Vector(a.IntType(int(8*unit)), int(size/unit))
	}
	if parts == want {
		a.l.Refuse("access it as what it is", "%s cannot be accessed as %s", want, parts)
	}
	if value != nil {
		if own != padded {
			value = a.Inst(ir.ZExt, padded, a.bitcast(value, own))
		}
		return move(0, parts, a.bitcast(value, parts))
	}
	value = move(0, parts, nil)
	if own != padded {
		value = a.Inst(ir.Trunc, own, a.bitcast(value, padded))
	}
	return a.bitcast(value, want)
}
