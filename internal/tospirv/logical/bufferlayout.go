package logical

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// rowBytes is the size of a vector of four words, to which a uniform buffer aligns its arrays and structs.
const rowBytes = 16

// blockType returns the struct that SPIR-V gives a buffer that holds a t. It keeps
// every offset, and obeys the layout rules of a device that has no optional feature,
// or else those of the device that the module was written for.
func (l *Legalizer) blockType(t *ir.Type, space ir.AddrSpace, hasLength bool) *ir.Type {
	if t.Kind != ir.StructKind {
		t = l.Struct(false, t)
	}
	if hasInnerEnd(t) {
		l.Refuse("put the array of no length last", "the layout of %s is not one that Vulkan allows", t)
	}
	rules := blockRules{
		Legalizer: l, uniform: space == vulkan.UniformSpace, relaxed: l.Env.MaxVersion >= spvbin.Version13,
		scalar: l.device.IsKnown(), hasLength: hasLength, known: map[*ir.Type]blockLayout{},
	}
	whole := l.retyped(t, map[*ir.Type]*ir.Type{}, l.joinedTail)
	switch {
	case whole != nil && !vulkan.IsVacant(whole) && rules.of(whole).valid:
		return whole
	case rules.uniform && vulkan.IsEndless(t):
		l.Refuse("give the array a length, or use a storage buffer", "a uniform buffer cannot hold %s", t)
	case rules.uniform:
		return l.Struct(false, l.Array(l.Vector(l.I32, 4), uint64(max(l.size(t)+rowBytes-1, rowBytes)/rowBytes)))
	}
	scalars := l.memoryType(t, true)
	if !vulkan.IsVacant(scalars) && rules.of(scalars).valid {
		return scalars
	}
	return l.flatBlock(t)
}

// tail is where the array that ends a buffer starts, and its stride, in the units of a flat block.
type tail struct{ start, stride int64 }

// flatBlock returns a block that is one array of integers, the widest of up to 32 bits that cut no number of t.
func (l *Legalizer) flatBlock(t *ir.Type) *ir.Type {
	unit, last, start := min(4, l.grain(t)), t, int64(0)
	for last.Kind == ir.StructKind && len(last.Fields) > 0 {
		last, start = last.Fields[len(last.Fields)-1], start+l.offsetOf(last, len(last.Fields)-1)
	}
	count := (l.size(t) + unit - 1) / unit
	if vulkan.IsVacant(t) || vulkan.IsEndless(t) && l.size(last.Elem) == 0 || !vulkan.IsEndless(t) && count == 0 {
		l.Refuse("give it a member that holds data", "a buffer cannot hold %s", t)
	}
	if vulkan.IsEndless(t) {
		count = 0
	}
	block := l.NewStruct(cmp.Or(t.Name, "block"))
	block.SetBody(false, []*ir.Type{l.Array(l.IntType(int(8*unit)), uint64(count))})
	if count == 0 {
		l.tails[block] = tail{start / unit, l.size(last.Elem) / unit}
	}
	return block
}

// hasInnerEnd reports whether an array of no length is anywhere in t but at its end.
func hasInnerEnd(t *ir.Type) bool {
	return vulkan.Holds(t, func(part *ir.Type) bool {
		return part.Kind == ir.ArrayKind && vulkan.IsEndless(part.Elem) ||
			part.Kind == ir.StructKind && len(part.Fields) > 0 &&
				slices.ContainsFunc(part.Fields[:len(part.Fields)-1], vulkan.IsEndless)
	})
}

// joinedTail is a change for retyped. In a uniform buffer clang leaves the padding
// off an array's last element, and makes that a member beside the array. This undoes it.
func (l *Legalizer) joinedTail(t *ir.Type) *ir.Type {
	if !t.IsAggregate() {
		return t
	}
	if t.Kind == ir.StructKind && !t.Identified && len(t.Fields) == 2 && t.Fields[0].Kind == ir.ArrayKind {
		row := t.Fields[0].Elem
		if row.Kind == ir.StructKind && len(row.Fields) == 2 && row.Fields[0] == t.Fields[1] &&
			vulkan.IsPadding(row.Fields[1]) {
			return l.retyped(l.Array(row, t.Fields[0].Len+1), map[*ir.Type]*ir.Type{}, l.joinedTail)
		}
	}
	return nil
}

// blockRules is Vulkan's rules on offsets and strides.
type blockRules struct {
	*Legalizer

	uniform   bool
	relaxed   bool // a vector need only be aligned as its lanes, if it stays within a row
	scalar    bool // all need only be aligned as its numbers: the layout is one that the device has taken before
	hasLength bool // an expression gives the length of the last array
	known     map[*ir.Type]blockLayout
}

type blockLayout struct {
	valid      bool
	align, end int64
}

func (r blockRules) of(t *ir.Type) blockLayout {
	layout, known := r.known[t]
	switch {
	case known:
		return layout
	case t.Kind == ir.StructKind:
		layout = r.ofStruct(t)
	case t.Kind == ir.ArrayKind:
		elem, stride := r.of(t.Elem), r.size(t.Elem)
		layout.align, layout.end = r.extended(elem.align), int64(max(t.Len, 1)-1)*stride+elem.end
		layout.valid = elem.valid && stride%layout.align == 0 && !vulkan.IsEndless(t.Elem) &&
			(t.Len > 0 || !r.uniform || r.hasLength)
	case r.scalar && isPlain(t), vulkan.IsAddress(t):
		layout = blockLayout{valid: true, align: r.storeSize(t.Scalar()), end: r.storeSize(t)}
	case isPlain(t):
		layout = (blockLayout{valid: true, align: r.storeSize(t), end: r.storeSize(t)})
		if t.Lanes() == 3 {
			layout.align = 4 * r.storeSize(t.Elem)
		}
	default:
		layout.align = 1
	}
	r.known[t] = layout
	return layout
}

func (r blockRules) extended(align int64) int64 {
	if r.uniform && !r.scalar {
		return max(align, rowBytes)
	}
	return align
}

func (r blockRules) ofStruct(t *ir.Type) blockLayout {
	layout := blockLayout{valid: true, align: r.extended(1)}
	for _, field := range t.Fields {
		if !vulkan.IsVacant(field) {
			layout.align = max(layout.align, r.of(field).align)
		}
	}
	var free int64 // where the next member may start
	for i, field := range t.Fields {
		if vulkan.IsVacant(field) {
			continue
		}
		member, at := r.of(field), r.offsetOf(t, i)
		inRow := r.relaxed && field.IsVector() && layout.align >= rowBytes && at%r.size(field.Elem) == 0 &&
			at%rowBytes+member.end <= rowBytes
		last := i == len(t.Fields)-1 && (field.Kind == ir.ArrayKind || r.hasLength)
		layout.valid = layout.valid && member.valid && at >= free && (at%member.align == 0 || inRow) &&
			(last || !vulkan.IsEndless(field))
		layout.end, free = at+member.end, at+member.end
		if field.IsAggregate() {
			free = (free + member.align - 1) / member.align * member.align
		}
	}
	return layout
}

// explicit returns t with each target("spirv.Layout", struct, size, offsets...) made a struct with padding.
func (l *Legalizer) explicit(t *ir.Type) *ir.Type {
	if t.Kind == ir.ArrayKind {
		return l.Array(l.explicit(t.Elem), t.Len)
	}
	if t.Kind != ir.TargetKind || t.Name != vulkan.LayoutType {
		return t
	}
	if len(t.Fields) == 1 && t.Fields[0].Kind == ir.StructKind && len(t.Ints) == len(t.Fields[0].Fields)+1 {
		members := make([]vulkan.Member, len(t.Ints)-1)
		for i, field := range t.Fields[0].Fields {
			members[i] = vulkan.Member{Type: l.explicit(field), Offset: uint64(t.Ints[1+i])}
			if field.Kind == ir.ArrayKind && l.size(members[i].Type.Elem)%rowBytes != 0 {
				l.Refuse("use elements of 16 bytes, or compile with clang 22 or later",
					"%s does not state the stride of its array", t)
			}
			if field.Name == vulkan.LayoutType && !l.isNatural(field) {
				l.Refuse("compile with clang 22 or later",
					"the code does not address the members of %s by its layout", field)
			}
		}
		made := l.paddedStruct(t.Fields[0].Name, members, uint64(t.Ints[0]))
		if made != nil {
			return made
		}
	}
	l.Refuse("give it a struct, its size and an ascending offset for each member", "%s is not a layout", t)
	return nil
}

// isNatural reports whether a valid spirv.Layout has the offsets that getelementptr gives its struct.
func (l *Legalizer) isNatural(t *ir.Type) bool {
	for i, at := range t.Ints[1:] {
		if l.offsetOf(t.Fields[0], i) != int64(at) {
			return false
		}
	}
	return true
}
