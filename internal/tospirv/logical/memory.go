package logical

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const tracingHint = "a shader's pointers and resources must lead back to their variables: " +
	"use indices, and keep resources in plain variables"

// Memory gives each variable a type that Vulkan allows, and turns each access into access chains of that type.
func (l *Legalizer) Memory() {
	l.dropUnusedGlobals()
	for _, g := range l.Vars {
		l.Pos = g.Pos
		l.typeGlobal(g)
	}
	l.EachFunc(func(f *ir.Func) {
		r := &rewriter{tracer: l.newTracer()}
		l.sweep(f, isUnrelatedToMemory)
		l.typeParameters(f)
		for in := range f.Insts() {
			if in.Op == ir.Alloca {
				l.At(in)
				l.typeAlloca(in)
			}
		}
		r.splitPhis(f)
		l.expand(f, r.rewrite)
		if r.changed {
			l.sweep(f, nil)
		}
		r.checkAll(f)
	})
	l.dropUnusedGlobals()
}

// isUnrelatedToMemory selects what stays in a function that needs no rewriting, even if it is dead.
func isUnrelatedToMemory(in *ir.Value) bool {
	return !vulkan.IsReference(in.Type) && in.Op != ir.PtrToInt || in.Op == ir.Alloca && !vulkan.IsReference(in.Elem)
}

// rewriter rewrites the accesses of one function.
type rewriter struct {
	*tracer

	exact   map[*ir.Value]bool
	changed bool
}

// isExact reports whether v is a variable, or a chain from one that states its types as they are. It gives
// such a chain its hint.
func (r *rewriter) isExact(v *ir.Value) bool {
	switch {
	case v.Op == ir.GlobalVar || v.Op == ir.Alloca || v.Op == ir.Param:
		return v.Type.IsPointer() && v.Type.Elem != nil
	case v.Op == ir.Load:
		return vulkan.IsHandle(v.Type) && r.isExact(v.Args[0]) && v.Args[0].Type.Elem == v.Type
	case v.Op == ir.IntToPtr:
		return vulkan.IsAddress(v.Type)
	case opOf(v) == spvbin.OpAccessChain:
		return r.isExactSeal(v)
	case vulkan.ChainType(v) == nil:
		return false
	}
	exact, known := r.exact[v]
	if !known {
		base := v.Args[1]
		exact = r.isExact(base) && ir.Same(base.Type.Elem, vulkan.ChainType(v)) && base.Type.Space == v.Type.Space
		if exact {
			v.Type = r.PointerTo(base.Type.Elem.Indexed(v.CallArgs()[1:]), v.Type.Space)
		}
		if r.exact == nil {
			r.exact = map[*ir.Value]bool{}
		}
		r.exact[v] = exact
	}
	return exact
}

// isExactSeal is isExact for a call to __spirv_AccessChain. That stays only where llvm.structured.gep cannot go.
func (r *rewriter) isExactSeal(v *ir.Value) bool {
	base, indices := v.Args[1], v.CallArgs()[1:]
	if base.Op != ir.GlobalVar && base.Op != ir.Alloca || !r.isExact(base) || base.Elem.Indexed(indices) != nil {
		return false
	}
	reached := vulkan.Select(base.Elem, indices...)
	if reached != nil {
		v.Type = r.PointerTo(reached, base.Type.Space)
	}
	return reached != nil
}

func (r *rewriter) fits(pointer *ir.Value, t *ir.Type) bool {
	return r.isExact(pointer) && pointer.Type.Elem != nil && ir.Same(pointer.Type.Elem, t) &&
		movesWhole(t, pointer.Type.Space)
}

func (r *rewriter) rewrite(b builder, in *ir.Value) (result *ir.Value) {
	defer func() { r.changed = r.changed || result != in }()
	switch {
	case in.Op == ir.Load && !vulkan.IsHandle(in.Type) && in.Order() == ir.NotAtomic && !r.fits(in.Args[0], in.Type):
		return r.transfer(b, r.placeOf(in.Args[0]), in.Align, access{flags: in.Flags & ir.Volatile}, in.Type, nil)
	case in.Op == ir.Store && in.Order() == ir.NotAtomic &&
		(!r.fits(in.Args[1], in.Args[0].Type) || vulkan.Is(in.Args[1].Type.Space, vulkan.ReadOnly)):
		return r.transfer(b, r.placeOf(in.Args[1]), in.Align, access{flags: in.Flags & ir.Volatile}, in.Args[0].Type,
			in.Args[0])
	case in.Op == ir.Load && in.Order() != ir.NotAtomic:
		return r.operate(b, in, 0, in.Type)
	case in.Op == ir.Store && in.Order() != ir.NotAtomic:
		return r.operate(b, in, 1, in.Args[0].Type)
	case in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg:
		return r.operate(b, in, 0, in.Args[1].Type)
	case in.Op == ir.ICmp && in.Args[0].Type.IsPointer():
		return r.compare(b, in)
	case in.Op == ir.GetElementPtr && vulkan.IsReference(in.Type) && in.Type.IsPointer():
		r.shorten(b, in)
	case in.Op == ir.Select && in.Type.IsPointer():
		r.flatten(b, in)
	case isCopy(in):
		r.copy(b, in)
		return nil
	case opOf(in) != spvbin.OpNop && !isAddressOp(opOf(in)):
		return r.rewriteOp(b, in)
	}
	return in
}

// shorten adds up a pointer's terms once they are many, so that each access along a chain of offsets does not.
func (r *rewriter) shorten(b builder, pointer *ir.Value) {
	const mostTerms = 8
	p := *r.placeOf(pointer)
	if len(p.terms) > mostTerms {
		step := p.modulus()
		p.terms = []term{{b.count(offset{terms: p.terms}, step), step, facts{low: -unbounded, high: unbounded}}}
		r.places[pointer] = &p
	}
}

// checkSpot refuses a spot that is not known to lie in a variable.
func (r *rewriter) checkSpot(spot *place, size int64) {
	root := spot.root
	if root.Op == ir.Load || !r.isExact(root) {
		r.Refuse(tracingHint, "a pointer or resource that comes from %s has no logical form", root.Describe())
	}
	low, high := spot.span()
	if root.Op == ir.Param && (low < 0 || high+size > r.size(root.Type.Elem)) {
		r.Refuse("pass an array or a struct, and index it by its type",
			"an access that may lie outside the %s that a parameter points to has no logical form", root.Type.Elem)
	}
}

// transfer loads a t from a place or, given a value, stores that.
func (r *rewriter) transfer(b builder, p *place, align ir.Align, how access, t *ir.Type, value *ir.Value) *ir.Value {
	return b.visit(p, func(spot *place) *ir.Value {
		a := how
		a.builder = b
		if isNowhere(spot.root) {
			return a.skip(t, value)
		}
		r.checkSpot(spot, r.storeSize(t))
		if vulkan.IsAddress(spot.root.Type) {
			a.spot = spot
			return a.atAddress(spot.offset, int64(cmp.Or(align, r.Layout().Align(t)).Bytes()), t, value)
		}
		own := *spot
		own.offset, a.spot = b.aligned(spot.offset, min(int64(align.Bytes()), r.grain(t))), &own
		if spot.root.Type.Space == vulkan.HandleSpace {
			return a.texel(t, value)
		}
		return a.run(t, value)
	})
}

// operate repeats an atomic operation, whose operand i points to a t, with a pointer that has that type.
func (r *rewriter) operate(b builder, in *ir.Value, i int, t *ir.Type) *ir.Value {
	if r.fits(in.Args[i], t) || r.isTexelPointer(in.Args[i]) {
		return in
	}
	again := func(pointer *ir.Value) *ir.Value {
		own := b.Func.Clone(in)
		own.Args[i] = pointer
		return b.Append(own)
	}
	result := r.transfer(b, r.placeOf(in.Args[i]), ir.AlignOf(uint64(r.storeSize(t))), access{exact: again}, t, nil)
	if result == nil || in.Type.IsVoid() {
		return nil
	}
	if result.Type != in.Type { // it was out of bounds
		return b.Undef(in.Type)
	}
	return result
}

func (r *rewriter) isTexelPointer(v *ir.Value) bool {
	return opOf(v) == spvbin.OpImageTexelPointer && v.Type.Elem != nil && len(v.Args) == 4 && r.isExact(v.Args[1]) &&
		vulkan.IsImage(v.Args[1].Type.Elem)
}

// rewriteOp gives a SPIR-V instruction's pointers and handles their exact forms.
func (r *rewriter) rewriteOp(b builder, in *ir.Value) *ir.Value {
	args := in.CallArgs()
	op := opOf(in)
	switch {
	case op == spvbin.OpArrayLength && len(args) == 2:
		return r.arrayLength(b, in)
	case op == spvbin.OpAtomicStore && len(args) == 4:
		return r.operate(b, in, 1, args[3].Type)
	case spvop.IsAtomic(op) && len(args) > 0 && args[0].Type.IsPointer(), interpolates(in) && len(args) > 0:
		return r.operate(b, in, 1, in.Type)
	}
	pointer := slices.IndexFunc(args, func(v *ir.Value) bool { return r.needsPointer(in, v) })
	if pointer >= 0 {
		return r.repeatWith(b, in, 1+pointer, r.exactOperand)
	}
	i := slices.IndexFunc(in.Args, func(v *ir.Value) bool {
		return vulkan.IsHandle(v.Type) && !r.isExact(v) && opOf(v) == spvbin.OpNop
	})
	if i < 0 {
		return in
	}
	if vulkan.IsHandle(in.Type) && r.placeOf(in.Args[i]).selector != nil {
		r.Refuse("sample in each branch",
			"a choice among the images or samplers that %s combines has no logical form", opOf(in))
	}
	return r.repeatWith(b, in, i, func(b builder, _ *ir.Value, spot *place) *ir.Value {
		return r.handleAt(b, spot, in.Args[i].Type)
	})
}

// repeatWith repeats an instruction for each spot that operand i may be, with what exact makes of the spot.
func (r *rewriter) repeatWith(b builder, in *ir.Value, i int,
	exact func(builder, *ir.Value, *place) *ir.Value) *ir.Value {
	return b.visit(r.placeOf(in.Args[i]), func(spot *place) *ir.Value {
		own := b.Func.Clone(in)
		own.Args[i] = exact(b, in, spot)
		result := r.rewriteOp(b, own)
		if result != own {
			return result
		}
		return b.Append(own)
	})
}

func movesMatrix(op spvbin.Op) bool {
	return op == spvbin.OpCooperativeMatrixLoadKHR || op == spvbin.OpCooperativeMatrixStoreKHR
}

// needsPointer reports whether an operand of an instruction is a pointer that is not yet the one that SPIR-V wants.
func (r *rewriter) needsPointer(in, v *ir.Value) bool {
	switch {
	case !v.Type.IsPointer() || opOf(in) == spvbin.OpBitcast:
		return false
	case !r.isExact(v) || vulkan.IsAddress(v.Type) && v.Type.Elem == nil:
		return true
	}
	return movesMatrix(opOf(in)) && !isPlain(v.Type.Elem)
}

// exactOperand is operandAt, but refuses a pointer that rewriteOp would ask for again, without end.
func (r *rewriter) exactOperand(b builder, in *ir.Value, spot *place) *ir.Value {
	pointer := r.operandAt(b, in, spot)
	if r.needsPointer(in, pointer) {
		r.Refuse("keep each index in its array", "%s cannot take a pointer to %s", opOf(in), pointer.Type.Elem)
	}
	return pointer
}

// operandAt returns a pointer to a payload, a ray query, or the element of an array at which a matrix starts.
func (r *rewriter) operandAt(b builder, in *ir.Value, spot *place) *ir.Value {
	r.checkSpot(spot, 0)
	if vulkan.IsAddress(spot.root.Type) && movesMatrix(opOf(in)) {
		return r.matrixAddress(b, in, spot)
	}
	if vulkan.IsAddress(spot.root.Type) || r.reshaped[spot.root] {
		r.Refuse("bind a buffer that has Vulkan's usual layout", "%s on this memory has no logical form", opOf(in))
	}
	path, t := b.start(spot)
	o := spot.offset
	for movesMatrix(opOf(in)) && (t.IsAggregate() || vulkan.IsOpenArray(t)) {
		index := b.Int32(0)
		switch {
		case t.Kind == ir.ArrayKind && r.size(t.Elem) > 0:
			index, o = b.divide(o, r.size(t.Elem))
		case t.Kind == ir.StructKind && len(t.Fields) > 0:
			field := r.fieldAt(t, o)
			index, o = b.Int32(field), o.shifted(-r.offsetOf(t, field))
		case t.IsAggregate():
			r.Refuse(tracingHint, "a matrix cannot be in %s", t)
		}
		path, t = append(path, index), vulkan.Select(t, index)
	}
	if !o.isZero() && !movesMatrix(opOf(in)) {
		r.Refuse(tracingHint, "%s needs all of a variable", opOf(in))
	}
	return b.pointer(spot.root, path) // a matrix starts where an element does
}

// fieldAt returns the one field of a struct in which a matrix at an offset can start.
func (r *rewriter) fieldAt(t *ir.Type, o offset) int {
	if len(o.terms) == 0 {
		return r.firstField(t, o.bytes)
	}
	isArray := func(field *ir.Type) bool { return field.IsAggregate() && !vulkan.IsVacant(field) }
	first := slices.IndexFunc(t.Fields, isArray)
	if first < 0 || slices.ContainsFunc(t.Fields[first+1:], isArray) {
		r.Refuse("give the array a buffer of its own", "it is not known which member of %s a matrix is in", t)
	}
	return first
}

func (r *rewriter) handleAt(b builder, spot *place, t *ir.Type) *ir.Value {
	r.checkSpot(spot, 0)
	path, held := b.start(spot)
	if held != t || !spot.isZero() {
		r.Refuse(tracingHint, "%s does not hold a %s", spot.root.Describe(), t)
	}
	return b.Load(t, b.pointer(spot.root, path), 0)
}

func (r *rewriter) arrayLength(b builder, in *ir.Value) *ir.Value {
	return b.visit(r.placeOf(in.Args[1]), func(spot *place) *ir.Value {
		r.checkSpot(spot, 0)
		path, block := b.start(spot)
		if !spot.isZero() || !vulkan.IsEndless(block) || spot.root.Type.Space != vulkan.StorageSpace {
			r.Refuse("ask it of a buffer",
				"%s does not end in an array whose length the host chooses", spot.root.Describe())
		}
		length := b.op(spvbin.OpArrayLength, b.I32, b.pointer(spot.root, path), b.Int32(len(block.Fields)-1))
		own, flat := r.tails[block]
		if flat {
			start := b.Int(b.I32, own.start)
			return b.by(ir.UDiv, b.Binary(ir.Sub, b.Select(b.Compare(ir.ULT, length, start), start, length), start),
				own.stride)
		}
		return length
	})
}

// compare compares offsets if two pointers are in one variable. Those in different ones are unequal.
func (r *rewriter) compare(b builder, in *ir.Value) *ir.Value {
	return b.choose(r.placeOf(in.Args[0]), func(x *place) *ir.Value {
		return b.choose(r.placeOf(in.Args[1]), func(y *place) *ir.Value {
			distinct := func(v *ir.Value) bool { return v.Op == ir.Alloca || v.Op == ir.GlobalVar || isNowhere(v) }
			switch {
			case x.root == y.root && slices.Equal(x.path, y.path) && x.coordinate == y.coordinate:
				return b.Compare(in.Pred, b.count(x.offset, 1), b.count(y.offset, 1))
			case x.root == y.root || in.Pred != ir.EQ && in.Pred != ir.NE || !distinct(x.root) || !distinct(y.root) ||
				(x.root.IsZero() || y.root.IsZero()) && b.Func.HasInst(isMergedReference):
				r.Refuse("compare indices", "this comparison of pointers has no logical form")
			}
			return b.Bool(in.Pred == ir.NE)
		})
	})
}

// checkAll checks first the instructions that give no pointer, since one of those is why any other is left.
func (r *rewriter) checkAll(f *ir.Func) {
	for _, givesReference := range [...]bool{false, true} {
		for in := range f.Insts() {
			if vulkan.IsReference(in.Type) == givesReference {
				r.At(in)
				r.check(in)
			}
		}
	}
}

// check refuses a use of a pointer or a handle that is left, and that logical addressing lacks.
func (r *rewriter) check(in *ir.Value) {
	op := opOf(in)
	takesPointer := in.Op == ir.Load || in.Op == ir.Store || in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg ||
		vulkan.ChainType(in) != nil ||

		op != spvbin.OpNop
	for i, arg := range in.Args {
		switch {
		case !r.holdsReference(arg.Type),
			i == 0 && in.Op == ir.Call && (arg.Op == ir.Function || arg.Op == ir.InlineAsm):
		case in.Op == ir.Store && i == 0:
			r.Refuse(tracingHint, "%s in memory has no logical form", arg.Type)
		case arg.Type.IsPointer() && takesPointer && (r.isExact(arg) || r.isTexelPointer(arg)):
		case vulkan.IsHandle(arg.Type) && op != spvbin.OpNop:
		default:
			r.Refuse(tracingHint, "%s on %s has no logical form", in.Describe(), arg.Type.Plain())
		}
	}
	if in.Op == ir.Alloca && r.holdsReference(in.Elem) ||
		r.holdsReference(in.Type) && !r.isExact(in) && op == spvbin.OpNop {
		r.Refuse(tracingHint, "%s that gives %s has no logical form", in.Describe(), in.Type.Plain())
	}
}
