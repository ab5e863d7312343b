package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// One instruction lists all the elements of a constant, and has at most 65,535 words. So
// [70000 x i8] becomes { [2 x [32768 x i8]], [4464 x i8] }, which has the same bytes.
var LongArrays = Pass{
	name: "long-arrays",
	doc:  "nest the arrays in an initializer that are too long for one instruction",
	enabled: func(env *target.Env) bool {
		return emulatesForKernels(env) && !env.Allows(spvbin.ExtINTELLongComposites)
	},
	module: nestLongArrays,
}

const (
	mostElements = spvbin.MaxInstWords - 3
	rowLength    = 1 << 15
)

// arrayNester is the state of the pass.
type arrayNester struct {
	*Context

	types  map[*ir.Type]*ir.Type
	values map[*ir.Value]*ir.Value
}

func nestLongArrays(c *Context) {
	isLong := func(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Len > mostElements }
	if !slices.ContainsFunc(c.Types(), isLong) {
		return
	}
	n := arrayNester{c, map[*ir.Type]*ir.Type{}, map[*ir.Value]*ir.Value{}}
	for _, g := range c.Vars {
		c.At(&g.Value)
		if g.Init != nil && !isCompilerData(g) && n.listsLongArray(g.Init) {
			g.Init = n.nested(g.Init)
			g.Align = max(g.Align, c.Layout().Align(g.Elem))
			g.Elem, g.Type = g.Init.Type, c.Pointer(g.Type.Space)
			c.Typed = false
		}
	}
}

// listsLongArray reports whether a constant spells out a long array. One of zeros is a single instruction.
func (n arrayNester) listsLongArray(v *ir.Value) bool {
	if v.Op != ir.ConstData && v.Op != ir.ConstAggregate || n.nestedType(v.Type) == v.Type {
		return false
	}
	return v.Type.Len > mostElements || slices.ContainsFunc(v.Args, n.listsLongArray)
}

func (n arrayNester) nestedType(t *ir.Type) *ir.Type {
	if n.types[t] != nil {
		return n.types[t]
	}
	result := t
	switch {
	case t.Kind == ir.ArrayKind && t.Len > mostElements:
		elem := n.nestedType(t.Elem)
		result = n.Array(n.Array(elem, rowLength), t.Len/rowLength)
		if t.Len%rowLength != 0 {
			result = n.Struct(false, result, n.Array(elem, t.Len%rowLength))
		}
	case t.Kind == ir.ArrayKind:
		result = n.Array(n.nestedType(t.Elem), t.Len)
	case t.Kind == ir.StructKind:
		fields := mapped(t.Fields, n.nestedType)
		if !slices.Equal(fields, t.Fields) {
			result = n.Struct(t.Packed, fields...)
		}
	}
	n.types[t] = result
	return result
}

func (n arrayNester) nested(v *ir.Value) *ir.Value {
	t := n.nestedType(v.Type)
	switch {
	case t == v.Type:
		return v
	case v.IsZero():
		return n.Zero(t)
	case v.IsUndefined():
		return n.Undef(t)
	case n.values[v] != nil:
	case v.Type.Len > mostElements:
		n.values[v] = n.inRows(t, mapped(n.constantMembers(v), n.nested))
	default:
		n.values[v] = n.Aggregate(t, mapped(n.constantMembers(v), n.nested))
	}
	return n.values[v]
}

// inRows returns the constant of a nested type with these elements.
func (n arrayNester) inRows(t *ir.Type, elements []*ir.Value) *ir.Value {
	var rows []*ir.Value
	for row := range slices.Chunk(elements, rowLength) {
		rows = append(rows, n.Aggregate(n.Array(row[0].Type, uint64(len(row))), row))
	}
	if t.Kind == ir.ArrayKind {
		return n.Aggregate(t, rows)
	}
	full := len(rows) - 1
	return n.Aggregate(t, []*ir.Value{n.Aggregate(t.Fields[0], rows[:full]), rows[full]})
}
