package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Addresses makes a number of each buffer address, also in variables and in the types of functions.
// Only the memory that the host or another stage sees keeps the pointer type. Each access gets an inttoptr of its own.
func (l *Legalizer) Addresses() {
	if !slices.ContainsFunc(l.Types(), vulkan.IsAddress) {
		return
	}
	a := &addresser{Legalizer: l, carrier: l.I64, types: map[*ir.Type]*ir.Type{}}
	pair := l.Vector(l.I32, 2)
	if l.lacks(l.I64) && l.Layout().Align(pair) == l.Layout().Align(l.I64) {
		a.carrier = pair
	}
	if l.Layout().PointerBits(vulkan.AddressSpace) != 64 {
		l.Refuse("add p5349:64:64 to the data layout", "a buffer's address must have 64 bits")
	}
	for _, g := range l.Vars {
		l.Pos = g.Pos
		if g.Type.Space == vulkan.AddressSpace {
			l.Refuse("pass the address in a buffer", "%s cannot be at a buffer's address", g.Describe())
		}
		if !vulkan.Is(g.Type.Space, vulkan.LaidOut|vulkan.Interface) {
			g.Elem = a.typeOf(g.Elem)
			if g.Init != nil {
				g.Init = a.constant(g.Init)
			}
		}
	}
	l.EachFunc(a.function)
}

type addresser struct {
	*Legalizer

	carrier *ir.Type // what an address becomes: an i64 or, if the device may lack that, two words
	types   map[*ir.Type]*ir.Type
}

func (a *addresser) typeOf(t *ir.Type) *ir.Type {
	made := a.types[t]
	switch {
	case made != nil:
		return made
	case vulkan.IsAddress(t):
		made = a.carrier
	case t.IsPointer():
		made = t
	case t.IsVector() && vulkan.IsAddress(t.Elem):
		a.Refuse("use one address at a time", "the type %s has no logical form", t)
	case t.Identified:
		made = t
		fields := make([]*ir.Type, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = a.typeOf(field)
		}
		if !slices.Equal(fields, t.Fields) {
			made = a.NewStruct(t.Name)
			made.SetBody(t.Packed, fields)
		}
	default:
		made = a.MapParts(t, a.typeOf)
	}
	a.types[t] = made
	return made
}

func (a *addresser) constant(c *ir.Value) *ir.Value {
	t := a.typeOf(c.Type)
	switch {
	case t == c.Type:
		return c
	case c.IsZero():
		return a.Zero(t)
	case c.IsUndefined():
		return a.Undef(t)
	case c.Op == ir.IntToPtr && c.Args[0].Op == ir.ConstInt && t == a.I64:
		return a.Number(t, c.Args[0].Bits())
	case c.Op == ir.IntToPtr && c.Args[0].Op == ir.ConstInt:
		return a.Aggregate(t, []*ir.Value{a.Number(a.I32, c.Args[0].Bits()), a.Number(a.I32, c.Args[0].Bits()>>32)})
	case c.Op != ir.ConstAggregate:
		a.Refuse("compute it in an instruction", "the constant address %s has no logical form", c.Describe())
	}
	members := make([]*ir.Value, len(c.Args))
	for i, member := range c.Args {
		members[i] = a.constant(member)
	}
	return a.Aggregate(t, members)
}

func (a *addresser) function(f *ir.Func) {
	users := map[*ir.Value]bool{} // the instructions that have an address as an operand or a result
	for in := range f.Insts() {
		isAddress := func(v *ir.Value) bool { return vulkan.IsAddress(v.Type) }
		if isAddress(in) || slices.ContainsFunc(in.Args, isAddress) {
			users[in] = true
		}
	}
	signature := a.typeOf(f.Elem)
	if signature != f.Elem {
		f.Attrs, f.Elem = a.withoutPointers(f.Attrs, f.Elem), signature
		a.Detach(&f.Value, a.AttachKind("spirv.ParameterDecorations")) // they are promises about pointers
	}
	for _, param := range f.Params {
		param.Type = a.typeOf(param.Type)
	}
	for in := range f.Insts() {
		if !callsDeclaration(in) {
			a.At(in)
			in.Type = a.typeOf(in.Type)
		}
	}
	a.expand(f, func(b builder, in *ir.Value) *ir.Value {
		a.retype(in)
		if !users[in] {
			return in
		}
		return a.rewrite(b, in)
	})
}

func callsDeclaration(in *ir.Value) bool { return in.Callee() != nil && in.Callee().IsDeclaration() }

// withoutPointers takes off the attributes of the parameters and the result that were addresses.
func (a *addresser) withoutPointers(attrs *ir.AttrList, signature *ir.Type) *ir.AttrList {
	attrs = attrs.Clone(len(signature.Fields))
	for i, t := range signature.Fields {
		if vulkan.IsAddress(t) {
			attrs.Params[i] = nil
		}
	}
	if vulkan.IsAddress(signature.Elem) {
		attrs.Ret = nil
	}
	return attrs
}

// retype changes the constants and the types that an instruction names.
func (a *addresser) retype(in *ir.Value) {
	for i, arg := range in.Args {
		if arg.IsConstant() {
			in.Args[i] = a.constant(arg)
		}
	}
	switch {
	case in.Op == ir.Alloca:
		in.Elem = a.typeOf(in.Elem)
	case in.Op == ir.Call && !callsDeclaration(in) && a.typeOf(in.Elem) != in.Elem:
		in.Attrs, in.Elem = a.withoutPointers(in.Attrs, in.Elem), a.typeOf(in.Elem)
	}
}

// rewrite takes an instruction whose addresses have become numbers, and makes it one for numbers.
func (a *addresser) rewrite(b builder, in *ir.Value) *ir.Value {
	number := func(i int) *ir.Value { return b.bitcast(in.Args[i], b.I64) }
	point := func(i int) {
		if !in.Args[i].Type.IsPointer() {
			in.Args[i] = b.Inst(ir.IntToPtr, b.Pointer(vulkan.AddressSpace), number(i))
		}
	}
	switch in.Op {
	case ir.IntToPtr:
		return b.bitcast(b.Resize(ir.ZExt, in.Args[0], b.I64), a.carrier)
	case ir.PtrToInt:
		return b.Resize(ir.ZExt, number(0), in.Type)
	case ir.BitCast:
		return in.Args[0]
	case ir.AddrSpaceCast:
		a.Refuse("keep addresses and variables apart",
			"a cast between a buffer's address and a pointer has no logical form")
	case ir.ICmp:
		in.Args[0], in.Args[1] = number(0), number(1)
	case ir.GetElementPtr:
		return b.bitcast(b.advance(number(0), in.Elem, in.Args[1:]), a.carrier)
	case ir.Load, ir.AtomicRMW, ir.CmpXchg:
		in.SetMeta(nil) // it may promise something of a pointer
		point(0)
	case ir.Store:
		point(1)
	case ir.Call:
		if callsDeclaration(in) {
			return a.call(b, in, point)
		}
	}
	return in
}

// call gives an intrinsic or an instruction the pointers that it is declared with.
func (a *addresser) call(b builder, in *ir.Value, point func(int)) *ir.Value {
	if opOf(in) == spvbin.OpBitcast && len(in.Args) == 2 {
		return b.bitcast(in.Args[1], a.typeOf(in.Type))
	}
	for i, t := range in.Elem.Fields {
		if vulkan.IsAddress(t) {
			point(1 + i)
		}
	}
	if !vulkan.IsAddress(in.Type) {
		return in
	}
	return b.bitcast(b.Inst(ir.PtrToInt, b.I64, b.Append(b.Func.Clone(in))), a.carrier)
}

// advance adds to an address what the indices of a getelementptr do.
func (b builder) advance(address *ir.Value, t *ir.Type, indices []*ir.Value) *ir.Value {
	var bytes int64
	for i, index := range indices {
		if i > 0 && t.Kind == ir.StructKind {
			bytes, t = bytes+b.l.offsetOf(t, int(index.Bits())), t.Fields[index.Bits()]
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		if index.Op == ir.ConstInt {
			bytes += index.Signed() * b.l.size(t)
		} else {
			address = b.Binary(ir.Add, address, b.by(ir.Mul, b.Resize(ir.SExt, index, b.I64), b.l.size(t)))
		}
	}
	return b.by(ir.Add, address, bytes)
}

// atAddress makes an access at some bytes from an address, which it knows to have an alignment.
// Vulkan wants each to be a number or a short vector, and aligned as its lanes.
func (a *access) atAddress(o offset, align int64, want *ir.Type, value *ir.Value) *ir.Value {
	l := a.l
	l.Spend(1)
	switch {
	case vulkan.IsVacant(want):
		return a.skip(want, value)
	case isPlain(want) && align >= l.size(want.Scalar()):
		return a.touchAddress(o, align, want, value)
	case a.exact != nil || vulkan.HoldsSizeless(want) || l.holdsReference(want):
		l.Refuse("access aligned numbers", "this access to %s at a buffer's address has no logical form", want)
	}
	return a.inParts(want, value, func(bytes int64, part *ir.Type, value *ir.Value) *ir.Value {
		return a.atAddress(o.shifted(bytes), gcd(align, bytes), part, value)
	})
}

func (a *access) touchAddress(o offset, align int64, t *ir.Type, value *ir.Value) *ir.Value {
	pointer := a.addressOf(a.spot.root, o, t)
	switch {
	case a.exact != nil:
		return a.exact(pointer)
	case value == nil:
		load := a.Load(t, pointer, ir.AlignOf(uint64(align)))
		load.Flags = a.flags
		return load
	}
	a.Store(value, pointer, ir.AlignOf(uint64(align))).Flags = a.flags
	return nil
}

// addressOf returns a pointer to the t that is at some bytes from root, an inttoptr.
func (b builder) addressOf(root *ir.Value, o offset, t *ir.Type) *ir.Value {
	address := root.Args[0]
	if len(o.terms) > 0 {
		address = b.Binary(ir.Add, address, b.Inst(ir.SExt, b.I64, b.count(offset{terms: o.terms}, 1)))
	}
	return b.Inst(ir.IntToPtr, b.PointerTo(t, vulkan.AddressSpace), b.by(ir.Add, address, o.bytes))
}

// matrixAddress returns where a cooperative matrix starts. The stride counts elements, and at an address
// only the callee's symbol gives their type.
func (r *rewriter) matrixAddress(b builder, in *ir.Value, spot *place) *ir.Value {
	element, operands := in.Elem.Fields[0].Elem, in.CallArgs()[1:]
	if opOf(in) == spvbin.OpCooperativeMatrixStoreKHR {
		operands = operands[1:]
	}
	const maskPlace = 2 // after the layout and the stride
	isAligned := len(operands) > maskPlace && operands[maskPlace].Bits()&uint64(spvbin.MemoryAccessAligned) != 0
	if element == nil || !isPlain(element) || !isAligned {
		r.Refuse("mangle the pointee into the function's name, and give the memory operand Aligned",
			"%s at a buffer's address needs the type and the alignment of the elements", opOf(in))
	}
	return b.addressOf(spot.root, spot.offset, element)
}
