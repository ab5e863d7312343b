package legalize

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// memoryExpansions leaves llvm.memcpy, which is one instruction, to the emitter.
var memoryExpansions = []expansion{
	{"memset memset.inline", setMemory},
	{"memmove", moveMemory},
	{"experimental.memset.pattern", setPattern},
	{"masked.load masked.gather masked.expandload masked.store masked.scatter", accessMasked},
	{"masked.compressstore", accessMasked},
	{"matrix.column.major.load matrix.column.major.store", accessMatrix},
}

// maxStagedBytes is the size of the largest block that goes through a private variable in place of a loop.
const maxStagedBytes = 256

func stagedSize(length *ir.Value) (uint64, bool) {
	size, ok := length.Uint()
	return size, ok && size <= maxStagedBytes
}

func (k call) alignOf(param int) ir.Align {
	return cmp.Or(k.in.Attrs.OfParam(param).Align(), ir.AlignOf(1))
}

// aligned is an address and what is known of it.
type aligned struct {
	pointer *ir.Value
	align   ir.Align
}

func (b builder) copyMemory(to, from aligned, length, volatile *ir.Value) *ir.Value {
	overloads := []*ir.Type{to.pointer.Type.Plain(), from.pointer.Type.Plain(), length.Type}
	copied := b.CallIntrinsic("llvm.memcpy", b.Void, overloads, to.pointer, from.pointer, length, volatile)
	copied.Attrs = &ir.AttrList{Params: []ir.AttrSet{{{Kind: ir.AttrAlign, Int: to.align.Bytes()}},
		{{Kind: ir.AttrAlign, Int: from.align.Bytes()}}}}
	return copied
}

func (b builder) staging(size uint64, align ir.Align) aligned {
	align = min(align, ir.AlignOf(16))
	return aligned{b.Alloca(b.Array(b.I8, size), align), align}
}

// asBytes casts a pointer to one to i8, the only kind that readers with typed pointers copy through.
func (b builder) asBytes(p *ir.Value) *ir.Value {
	return b.Cast(ir.BitCast, p, b.PointerTo(b.I8, p.Type.Space))
}

func volatileIf(flag, access *ir.Value) *ir.Value {
	if !flag.IsZero() {
		access.Flags |= ir.Volatile
	}
	return access
}

// byteCount returns a length as the type of offsets from p.
func (b builder) byteCount(length, p *ir.Value) *ir.Value {
	if widthOf(length) == 32 || widthOf(length) == 64 {
		return length
	}
	return b.zext(length, b.indexType(p))
}

func (b builder) byteAt(p, index *ir.Value) *ir.Value {
	return b.GEP(ir.InBounds, b.I8, p, b.zext(index, b.indexType(p)))
}

func setMemory(b builder, k call) *ir.Value {
	target, value, length, volatile := k.args[0], k.args[1], b.byteCount(k.args[2], k.args[0]), k.args[3]
	fill := func(b builder, args []*ir.Value) *ir.Value {
		b.repeat(args[2], func(i *ir.Value) {
			volatileIf(volatile, b.Store(args[1], b.byteAt(args[0], i), ir.AlignOf(1)))
		})
		return nil
	}
	size, small := stagedSize(length)
	switch {
	case length.IsZero():
		return nil
	case small && value.Op == ir.ConstInt:
		source := b.staging(size, k.alignOf(0))
		b.Store(b.Data(source.pointer.Elem, strings.Repeat(string([]byte{byte(value.Bits())}), int(size))),
			source.pointer, ir.AlignOf(1))
		target, source.pointer = b.asBytes(target), b.asBytes(source.pointer)
		return b.copyMemory(aligned{target, k.alignOf(0)}, source, length, volatile)
	case !volatile.IsZero():
		return fill(b, []*ir.Value{target, value, length})
	}
	name := fmt.Sprintf("llvm_memset_p%d_i%d", target.Type.Space, widthOf(length))
	return b.callHelper(helper{name, b.Void, fill}, target, value, length, volatile)
}

func moveMemory(b builder, k call) *ir.Value {
	to, from := aligned{k.args[0], k.alignOf(0)}, aligned{k.args[1], k.alignOf(1)}
	length, volatile := b.byteCount(k.args[2], to.pointer), k.args[3]
	size, small := stagedSize(length)
	switch {
	case length.IsZero():
		return nil
	case !mayOverlap(to.pointer.Type.Space, from.pointer.Type.Space):
		return b.copyMemory(to, from, length, volatile)
	case small:
		buffer := b.staging(size, min(to.align, from.align))
		b.copyMemory(buffer, from, length, volatile)
		return b.copyMemory(to, buffer, length, volatile)
	}
	target, source := to.pointer, from.pointer
	if target.Type.Space != source.Type.Space {
		target, source = b.generic(target), b.generic(source)
	}
	forward := b.Compare(ir.ULE, b.addressOf(target), b.addressOf(source))
	last := b.sub(length, b.like(length, 1))
	b.repeat(length, func(i *ir.Value) {
		i = b.Select(forward, i, b.sub(last, i))
		value := volatileIf(volatile, b.Load(b.I8, b.byteAt(from.pointer, i), ir.AlignOf(1)))
		volatileIf(volatile, b.Store(value, b.byteAt(to.pointer, i), ir.AlignOf(1)))
	})
	return nil
}

func mayOverlap(x, y ir.AddrSpace) bool {
	shared := func(space ir.AddrSpace) bool { return space >= ir.GenericSpace && space <= ir.HostSpace }
	return x == y || x != ir.ConstantSpace && y != ir.ConstantSpace && (shared(x) || shared(y))
}

func (b builder) generic(p *ir.Value) *ir.Value {
	if p.Type.Space == ir.GenericSpace {
		return p
	}
	return b.Cast(ir.AddrSpaceCast, p, b.Pointer(ir.GenericSpace))
}

func setPattern(b builder, k call) *ir.Value {
	target, pattern := k.args[0], k.args[1]
	if pattern.Type.Scalar().Bits == 0 && !pattern.Type.Scalar().IsPointer() {
		b.c.Refuse("fill with a number, a pointer or a vector",
			"llvm.experimental.memset.pattern cannot take a %s", pattern.Type)
	}
	align := alignAt(k.alignOf(0), b.Layout().Size(pattern.Type))
	b.repeat(b.zext(k.args[2], b.indexType(target)), func(i *ir.Value) {
		volatileIf(k.args[3], b.Store(pattern, b.GEP(ir.InBounds, pattern.Type, target, i), align))
	})
	return nil
}

func accessMatrix(b builder, k call) *ir.Value {
	at, t := 0, k.result
	if t.IsVoid() {
		at, t = 1, k.args[0].Type
	}
	pointer, volatile, rows := k.args[at], k.args[at+2], max(int(k.args[at+3].Bits()), 1)
	stride, align := b.zext(k.args[at+1], b.indexType(pointer)), b.Layout().Align(t.Elem)
	if k.in.Attrs.OfParam(at).Has(ir.AttrAlign) {
		align = alignAt(k.alignOf(at), b.Layout().Size(t.Elem))
	}
	lanes := b.each(t, func(i int) *ir.Value {
		address := b.GEP(0, t.Elem, pointer, b.add(b.mul(stride, b.like(stride, i/rows)), b.like(stride, i%rows)))
		if at == 0 {
			return volatileIf(volatile, b.Load(t.Elem, address, align))
		}
		return volatileIf(volatile, b.Store(b.member(k.args[0], i), address, align))
	})
	if at == 1 {
		return nil
	}
	return b.join(t, lanes...)
}

// accessMasked touches the lanes one by one, each under its own branch.
func accessMasked(b builder, k call) *ir.Value {
	loads := !k.result.IsVoid()
	at, last := pick(loads, 0, 1), len(k.args)-1
	pointer, align := k.args[at], k.alignOf(at)
	values, mask := k.args[pick(loads, last, 0)], k.args[pick(loads, last-1, last)]
	if len(k.args) == 4 { // before LLVM 22 the alignment is an argument
		align = max(ir.AlignOf(k.args[at+1].Bits()), ir.AlignOf(1))
	}
	switch elem := values.Type.Elem; {
	case pointer.Type.IsVector() && !b.c.isOdd(pointer.Type) && !b.c.isOdd(values.Type):
		return b.accessMaskedNatively(loads, values, pointer, b.Int32(int(align.Bytes())), mask)
	case !pointer.Type.IsVector() && b.Layout().Bits(elem) != 8*b.Layout().Size(elem):
		b.c.Refuse("use lanes of whole bytes", "llvm.%s of %s has no SPIR-V form", k.name, values.Type)
	case !pointer.Type.IsVector():
		align = alignAt(align, b.Layout().Size(elem))
	}
	packed, index := k.name == "masked.expandload" || k.name == "masked.compressstore", b.Zero(b.indexType(pointer))
	lanes := b.each(values.Type, func(i int) *ir.Value {
		value, active, address := b.member(values, i), b.member(mask, i), b.lane(pointer, i)
		if !pointer.Type.IsVector() {
			address = b.GEP(0, value.Type, pointer, index)
			index = b.add(index, b.zext(pick(packed, active, b.Bool(true)), index.Type))
		}
		if loads {
			return b.branch(active, func() *ir.Value { return b.Load(value.Type, address, align) },
				func() *ir.Value { return value })
		}
		return b.branch(active, func() *ir.Value { b.Store(value, address, align); return nil }, nil)
	})
	if !loads {
		return nil
	}
	return b.join(k.result, lanes...)
}

func (b builder) accessMaskedNatively(loads bool, values, pointers, align, mask *ir.Value) *ir.Value {
	if loads {
		return b.core(spvbin.OpMaskedGatherINTEL, values.Type, pointers, align, mask, values)
	}
	return b.core(spvbin.OpMaskedScatterINTEL, b.Void, values, pointers, align, mask)
}
