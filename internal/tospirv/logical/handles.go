package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// Handles takes pointers and handles out of allocas, structs and internal globals, and gives them to their uses.
func (l *Legalizer) Handles() {
	l.EachFunc(l.promote)
	for l.forwardGlobals() || l.localizeGlobals() {
		l.EachFunc(l.promote)
	}
}

// promote splits and promotes until no more of a function's memory holds a reference.
func (l *Legalizer) promote(f *ir.Func) {
	holds := func(in *ir.Value) bool {
		return in.Op == ir.Alloca && (l.holdsReference(in.Elem) || in.Elem.Scalar().IsInt(1)) || l.isBundle(in.Type) ||
			isBinding(in)
	}
	if !f.HasInst(holds) && !f.HasInst(isCopy) {
		return
	}
	for changed := true; changed; {
		changed = f.HasInst(holds) && ssa.Promote(f, func(alloca *ir.Value) bool { return !alloca.Elem.IsAggregate() })
		changed = l.splitBundles(f) || changed
		changed = l.extractSlots(f) || changed
	}
}

// isBundle reports whether t is an aggregate that holds a reference.
func (l *Legalizer) isBundle(t *ir.Type) bool { return t.IsAggregate() && l.holdsReference(t) }

// fixedSpot returns the place of a pointer if it is in one alloca or global that holds references.
func (t *tracer) fixedSpot(pointer *ir.Value) *place {
	p := t.placeOf(pointer)
	if p.selector == nil && (p.root.Op == ir.Alloca || p.root.Op == ir.GlobalVar) &&
		p.root.Type.Space != vulkan.HandleSpace && t.holdsReference(p.root.Elem) {
		return p
	}
	return nil
}

// splitBundles makes each load, store and copy of an aggregate that holds references into those of its members.
func (l *Legalizer) splitBundles(f *ir.Func) (changed bool) {
	t := l.newTracer()
	l.expand(f, func(b builder, in *ir.Value) (result *ir.Value) {
		defer func() { changed = changed || result != in }()
		switch {
		case in.Op == ir.Load && l.isBundle(in.Type):
			return b.loadMembers(in.Args[0], in.Type)
		case in.Op == ir.Store && l.isBundle(in.Args[0].Type):
			b.storeMembers(in.Args[1], in.Args[0])
			return nil
		case in.Op == ir.ExtractValue && l.isBundle(in.Args[0].Type):
			member := b.inserted(in.Args[0], in.Args[1:])
			if member != nil {
				return member
			}
		case isCopy(in) && t.splitCopy(b, in):
			return nil
		}
		return in
	})
	if changed {
		l.sweep(f, nil)
	}
	return changed
}

func (b builder) shifted(pointer *ir.Value, bytes int64) *ir.Value {
	b.l.Spend(4)
	return b.GEP(0, b.I8, pointer, b.Int(b.I64, bytes))
}

func (b builder) loadMembers(pointer *ir.Value, t *ir.Type) *ir.Value {
	if !b.l.isBundle(t) {
		return b.Load(t, pointer, 0)
	}
	result := b.Poison(t)
	for i := range int(min(t.NumMembers(), vulkan.LargestSize/2)) {
		result = b.Insert(result, b.loadMembers(b.shifted(pointer, b.l.offsetOf(t, i)), t.Member(uint64(i))), i)
	}
	return result
}

func (b builder) storeMembers(pointer, value *ir.Value) {
	if !b.l.isBundle(value.Type) {
		b.Store(value, pointer, 0)
		return
	}
	for i := range int(min(value.Type.NumMembers(), vulkan.LargestSize/2)) {
		b.storeMembers(b.shifted(pointer, b.l.offsetOf(value.Type, i)), b.member(value, i))
	}
}

// inserted returns the member that indices select in an aggregate that was built here, or nil.
func (b builder) inserted(x *ir.Value, indices []*ir.Value) *ir.Value {
	for len(indices) > 0 {
		b.l.Spend(1)
		switch {
		case x.IsConstant() && !x.IsConstExpr():
			x, indices = b.Member(x, indices[0].Bits()), indices[1:]
		case x.Op != ir.InsertValue:
			return nil
		case len(x.Args[2:]) <= len(indices) && slices.Equal(x.Args[2:], indices[:len(x.Args[2:])]):
			x, indices = x.Args[1], indices[len(x.Args[2:]):]
		case len(x.Args[2:]) > len(indices) && slices.Equal(x.Args[2:][:len(indices)], indices):
			return nil
		default:
			x = x.Args[0]
		}
	}
	return x
}

// splitCopy replaces a copy or a clearing that moves references by loads and stores.
func (t *tracer) splitCopy(b builder, in *ir.Value) bool {
	args := in.CallArgs()
	length, known := args[2].Uint()
	spot, fills := t.fixedSpot(args[0]), !args[1].Type.IsPointer()
	if spot == nil && !fills {
		spot = t.fixedSpot(args[1])
	}
	if spot == nil || !known || length > vulkan.LargestSize || fills && !args[1].IsZero() {
		return false
	}
	pieces, ok := t.piecesAt(spot, int64(length))
	if !ok || !slices.ContainsFunc(pieces, func(p piece) bool { return t.holdsReference(p.t) }) {
		return false
	}
	values := make([]*ir.Value, len(pieces))
	for i, p := range pieces {
		values[i] = b.Zero(p.t)
		if !fills {
			values[i] = b.loadMembers(b.shifted(args[1], p.bytes), p.t)
		}
	}
	for i, p := range pieces {
		b.storeMembers(b.shifted(args[0], p.bytes), values[i])
	}
	return true
}

// movesReference returns the pointer through which in loads or stores a reference, and that reference's type.
func movesReference(in *ir.Value) (pointer *ir.Value, t *ir.Type) {
	switch {
	case in.Op == ir.Load && vulkan.IsReference(in.Type):
		return in.Args[0], in.Type
	case in.Op == ir.Store && vulkan.IsReference(in.Args[0].Type):
		return in.Args[1], in.Args[0].Type
	}
	return nil, nil
}

// escaping adds to escapes the variables that hold references and whose addresses f uses in ways that hide an access.
func (t *tracer) escaping(f *ir.Func, escapes map[*ir.Value]bool) {
	for in := range f.Insts() {
		_, moves := t.moveOf(in)
		if moves {
			continue
		}
		for i, arg := range in.Args {
			if !arg.Type.IsPointer() || in.Op == ir.Load || in.Op == ir.Store && i == 1 {
				continue
			}
			spot := t.fixedSpot(arg)
			if spot == nil {
				continue
			}
			length, known := in.Args[min(3, len(in.Args)-1)].Uint()
			if isCopy(in) && known && length <= vulkan.LargestSize {
				pieces, ok := t.piecesAt(spot, int64(length))
				if ok && !slices.ContainsFunc(pieces, func(p piece) bool { return t.holdsReference(p.t) }) {
					continue
				}
			}
			escapes[spot.root] = true
		}
	}
}

// slot is one reference in a variable.
type slot struct {
	root  *ir.Value
	bytes int64
}

// slotsOf returns the offsets in a t, within a span, that hold a reference of type want.
func (l *Legalizer) slotsOf(t, want *ir.Type, start, low, high int64) (found []int64) {
	switch {
	case start > high || start+l.size(t) <= low || !l.holdsReference(t):
	case ir.Same(t, want):
		return []int64{start}
	case t.IsAggregate():
		l.Spend(int(t.NumMembers()))
		for i := range int(t.NumMembers()) {
			found = append(found, l.slotsOf(t.Member(uint64(i)), want, start+l.offsetOf(t, i), low, high)...)
		}
	}
	return found
}

// extractSlots gives each reference in an aggregate alloca an alloca of its own. The rest of the aggregate stays.
func (l *Legalizer) extractSlots(f *ir.Func) (changed bool) {
	t, escapes := l.newTracer(), map[*ir.Value]bool{}
	t.escaping(f, escapes)
	slots := map[slot]*ir.Value{}
	var allocas []*ir.Value
	l.expand(f, func(b builder, in *ir.Value) *ir.Value {
		pointer, held := movesReference(in)
		if pointer == nil {
			return in
		}
		spot := t.fixedSpot(pointer)
		if spot == nil || spot.root.Op != ir.Alloca || !spot.root.Elem.IsAggregate() || escapes[spot.root] {
			return in
		}
		low, high := spot.span()
		offsets := l.slotsOf(spot.root.Elem, held, 0, low, high)
		if len(offsets) == 0 {
			return in
		}
		var result *ir.Value
		for _, bytes := range offsets {
			own := slots[slot{spot.root, bytes}]
			if own == nil {
				own = newAlloca(f, held)
				slots[slot{spot.root, bytes}], allocas = own, append(allocas, own)
			}
			value := b.Load(held, own, 0)
			if len(offsets) > 1 && (result != nil || in.Op == ir.Store) {
				here := b.Compare(ir.EQ, b.count(spot.offset, 1), b.Int(b.I32, bytes))
				if in.Op == ir.Store {
					b.Store(b.Select(here, in.Args[0], value), own, 0)
					continue
				}
				value = b.Select(here, value, result)
			}
			result = value
			if in.Op == ir.Store {
				b.Store(in.Args[0], own, 0)
				return nil
			}
		}
		return result
	})
	if allocas == nil {
		return false
	}
	f.Blocks[0].Insts = append(allocas, f.Blocks[0].Insts...)
	l.sweep(f, nil)
	return true
}
