package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/tospirv/pass"
)

var MemoryLayout = Pass{
	name:     "memory-layout",
	doc:      "give allocas and offsets over types that SPIR-V lacks the same layout in types that it has",
	when:     &oddMemory,
	function: lowerLayout,
}

var oddMemory = trigger{
	ops: []ir.Op{ir.Alloca, ir.GetElementPtr, ir.Call},
	wants: func(c *Context, in *ir.Value) bool {
		switch in.Op {
		case ir.Alloca:
			return c.isOdd(in.Elem)
		case ir.GetElementPtr:
			return c.storedAsBytes(in.Elem, in.Type.Scalar().Space)
		}
		return c.hasOddAttrType(in.Attrs) && in.Intrinsic() == ""
	},
	wantsSignature: func(c *Context, f *ir.Func) bool { return c.hasOddAttrType(f.Attrs) },
}

// hasOddAttrType looks at the types in byval, sret and the like.
func (c *Context) hasOddAttrType(list *ir.AttrList) bool {
	if list == nil {
		return false
	}
	for _, set := range list.Params {
		for i := range set {
			if set[i].Type != nil && c.isOdd(set[i].Type) {
				return true
			}
		}
	}
	return false
}

// storedAsBytes reports whether memory of type t needs another type. A SPIR-V
// bool has no layout, which matters where the host shares the memory.
func (c *Context) storedAsBytes(t *ir.Type, space ir.AddrSpace) bool {
	traits := c.traitsOf(t)
	if traits&holdsBool != 0 && (space == ir.GlobalSpace || space == ir.ConstantSpace || space == ir.DeviceSpace ||
		space == ir.HostSpace) {
		return true
	}
	return traits&oddType != 0
}

// accessedAsBytes is storedAsBytes for a load or store. A variable that is just a bool, or a vector of them, stays so.
func (c *Context) accessedAsBytes(t *ir.Type, pointer *ir.Value) bool {
	if pointer.Op == ir.GlobalVar && pointer.Elem == t && isBool(t) && !c.isOdd(t) {
		return false
	}
	return c.storedAsBytes(t, pointer.Type.Space)
}

func lowerLayout(c *Context, f *ir.Func) bool {
	f.Attrs = c.withStorageTypes(f.Attrs)
	c.expandWanted(f, &oddMemory, func(b builder, in *ir.Value) *ir.Value {
		switch in.Op {
		case ir.Alloca:
			in.Align, in.Elem = max(in.Align, c.Layout().Align(in.Elem)), c.variableType(in.Elem)
			in.Type = c.Pointer(in.Type.Space)
		case ir.GetElementPtr:
			return b.byteOffsetGEP(in)
		default:
			in.Attrs = c.withStorageTypes(in.Attrs)
		}
		return in
	})
	return true
}

func (c *Context) withStorageTypes(list *ir.AttrList) *ir.AttrList {
	if !c.hasOddAttrType(list) {
		return list
	}
	list = list.Clone(0)
	for i, set := range list.Params {
		for _, attr := range set {
			if attr.Type == nil || !c.isOdd(attr.Type) {
				continue
			}
			if attr.Kind == ir.AttrByVal && !set.Has(ir.AttrAlign) {
				list.Params[i] = list.Params[i].With(ir.Attr{Kind: ir.AttrAlign,
					Int: c.Layout().Align(attr.Type).Bytes()})
			}
			attr.Type = c.storageType(attr.Type)
			list.Params[i] = list.Params[i].With(attr)
		}
	}
	return list
}

func (b builder) byteOffsetGEP(in *ir.Value) *ir.Value {
	return b.GEP(in.Flags&ir.InBounds, b.I8, in.Args[0], b.byteOffset(in))
}

// byteOffset returns how far a getelementptr moves its pointer. For constant indices it adds no instruction.
func (b builder) byteOffset(in *ir.Value) *ir.Value {
	layout, t := b.Layout(), in.Elem
	offsets := b.Like(in.Type, b.indexType(in))
	total := b.Zero(offsets)
	for i, index := range in.Args[1:] {
		if i > 0 && t.Kind == ir.StructKind {
			field, _ := index.SplatUint()
			total, t = b.add(total, b.Number(offsets, layout.Offset(t, field))), t.Fields[field]
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		if !index.Type.IsVector() {
			index = b.splat(offsets, index)
		}
		total = b.add(total, b.mul(b.sext(index, offsets), b.Number(offsets, layout.Size(t))))
	}
	return total
}

// variableType is storageType for a whole variable, which cannot be empty.
func (c *Context) variableType(t *ir.Type) *ir.Type {
	if t.Kind == ir.ArrayKind && t.Len == 0 {
		return c.Array(c.storageType(t.Elem), 1)
	}
	return c.storageType(t)
}

// storageType returns a type that SPIR-V has, with the size of t and its members at the same offsets.
func (c *Context) storageType(t *ir.Type) *ir.Type {
	if c.traitsOf(t) == known {
		return t
	}
	done := *ir.ByID(&c.storage, t.ID)
	if done != nil {
		return done
	}
	var result *ir.Type
	switch {
	case t.Kind == ir.StructKind:
		result = c.storageStruct(t)
	case t.Kind == ir.ArrayKind && t.Len == 0:
		result = c.Struct(false)
	case t.Kind == ir.ArrayKind:
		result = c.Array(c.storageType(t.Elem), t.Len)
	default:
		c.refuseScalable(t)
		size := c.Layout().Size(t)
		result = c.IntType(8 * int(min(size&-size, 8)))
		if c.hasPlainLanes(t) {
			result = t.Elem
		}
		unit := c.Layout().Size(result)
		if unit < size {
			result = c.Array(result, size/unit)
		}
	}
	c.storage[t.ID] = result
	return result
}

func (c *Context) memberOffset(t *ir.Type, i int) uint64 {
	if t.Kind == ir.StructKind {
		return c.Layout().Offset(t, uint64(i))
	}
	return uint64(i) * c.Layout().Size(t.Elem)
}

// hasPlainLanes reports whether t is a vector that lies in memory like an array.
func (c *Context) hasPlainLanes(t *ir.Type) bool {
	plain := t.IsVector() && c.traitsOf(t.Elem) == known && c.Layout().Bits(t.Elem) == 8*c.Layout().Size(t.Elem)
	if t.IsVector() && t.Elem.IsPointer() && !plain {
		c.Refuse("use the data layout of a SPIR target",
			"pointers of %d bits cannot be packed in %s", c.Layout().Bits(t.Elem), t)
	}
	return plain
}

// storageStruct packs and pads the struct only if its new members would move.
func (c *Context) storageStruct(t *ir.Type) *ir.Type {
	layout, fields := c.Layout(), mapped(t.Fields, c.storageType)
	result := c.Struct(t.Packed, fields...)
	same := layout.Size(result) == layout.Size(t)
	for i := range uint64(len(fields)) {
		same = same && layout.Offset(result, i) == layout.Offset(t, i)
	}
	if !same {
		result = c.Struct(true, padded(c, t, fields, func(padding *ir.Type) *ir.Type { return padding })...)
	}
	if t.Identified {
		named := c.NewStruct(t.Name + ".stored")
		named.SetBody(result.Packed, result.Fields)
		return named
	}
	return result
}

// padded returns the members of struct t with a filler for each gap among them.
func padded[T any](c *Context, t *ir.Type, members []T, filler func(*ir.Type) T) []T {
	var result []T
	layout, end := c.Layout(), uint64(0)
	fillTo := func(offset uint64) {
		if offset > end {
			result = append(result, filler(c.Array(c.I8, offset-end)))
		}
	}
	for i, member := range members {
		offset := layout.Offset(t, uint64(i))
		fillTo(offset)
		result, end = append(result, member), offset+layout.Size(t.Fields[i])
	}
	fillTo(layout.Size(t))
	return result
}

// maxMembers bounds the vectors and aggregates that are taken apart.
const maxMembers = limit.Expansion / pass.GrowthFactor

// countMembers is checkMembers for a value that is about to be taken apart.
func (c *Context) countMembers(t *ir.Type) int {
	n := c.checkMembers(t)
	c.Spend(n)
	return n
}

// checkMembers returns how many members t has, if taking it apart is within the limits.
func (c *Context) checkMembers(t *ir.Type) int {
	c.refuseScalable(t)
	n := t.NumMembers()
	if n > maxMembers {
		diag.Bail(limit.Exceeded(c.Pos, "the number of members of a value that has to be taken apart", n, maxMembers))
	}
	return int(n)
}

func (c *Context) refuseScalable(t *ir.Type) {
	if t.Scalable {
		c.Refuse("use vectors of a fixed length", "SPIR-V has no scalable vectors such as %s", t)
	}
}
