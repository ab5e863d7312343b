package legalize

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

var VariableLayout = Pass{
	name:   "variable-layout",
	doc:    "give global variables of types that SPIR-V lacks the same bytes in types that it has",
	module: lowerVariables,
}

func lowerVariables(c *Context) {
	if slices.ContainsFunc(c.Types(), c.isOdd) {
		c.dropOddHints()
		c.replaceConstants(c.byteOffsetExpression)
	}
	for _, g := range c.Vars {
		t := g.Elem
		if !isCompilerData(g) && c.accessedAsBytes(t, &g.Value) {
			c.Pos = g.Pos
			g.Align, g.Elem = max(g.Align, c.Layout().Align(t)), c.variableType(t)
			g.Type = c.Pointer(g.Type.Space)
			if g.Init != nil {
				g.Init = c.storageConstant(g.Init, g.Elem)
			}
		}
	}
}

func isCompilerData(g *ir.Global) bool {
	return ir.IntrinsicOf(g.Name()) != "" || g.Section == "llvm.metadata"
}

// dropOddHints keeps typed input from bringing an odd type back as a pointee.
func (c *Context) dropOddHints() {
	hasOddHint := func(t *ir.Type) bool { return t.IsPointer() && t.Elem != nil && c.isOdd(t.Elem) }
	if slices.ContainsFunc(c.Types(), hasOddHint) {
		c.mapPointers(func(t *ir.Type) *ir.Type { return pick(hasOddHint(t), t.Plain(), nil) })
	}
}

// byteOffsetExpression is byteOffsetGEP for an initializer, where a constant cannot become instructions.
func (c *Context) byteOffsetExpression(v *ir.Value) *ir.Value {
	if v.Op != ir.GetElementPtr || !c.isOdd(v.Elem) || v.Type.IsVector() ||
		slices.ContainsFunc(v.Args[1:], func(index *ir.Value) bool { return index.Op != ir.ConstInt }) {
		return v
	}
	folding := builder{&ir.Builder{Module: c.Module}, c}
	args := []*ir.Value{v.Args[0], folding.byteOffset(v)}
	return c.Expr(ir.Value{Op: v.Op, Flags: v.Flags & ir.InBounds, Type: c.Pointer(v.Type.Space), Elem: c.I8,
		Args: args})
}

// storageConstant returns the constant of a storage type that has the bytes of v.
func (c *Context) storageConstant(v *ir.Value, stored *ir.Type) *ir.Value {
	t := v.Type
	switch {
	case t == stored:
		return v
	case v.IsUndefined():
		return c.Undef(stored)
	case v.IsZero():
		return c.Zero(stored)
	case v.IsConstExpr():
		c.Refuse("compute it at run time", "a constant expression of type %s has no SPIR-V form", t)
	case t.Kind == ir.StructKind:
		members := mapped(v.Args, func(member *ir.Value) *ir.Value {
			return c.storageConstant(member, c.storageType(member.Type))
		})
		if len(members) < len(stored.Fields) {
			members = padded(c, t, members, c.Zero)
		}
		return c.Aggregate(stored, members)
	case t.Kind == ir.ArrayKind:
		return c.Aggregate(stored, mapped(c.constantMembers(v), func(member *ir.Value) *ir.Value {
			return c.storageConstant(member, stored.Elem)
		}))
	}
	unit, units := stored, v.Args
	if stored.Kind == ir.ArrayKind {
		unit = stored.Elem
	}
	if !c.hasPlainLanes(t) {
		units = nil
		for bits := c.constantBits(v); bits.Sign() != 0; bits.Rsh(bits, uint(unit.Bits)) {
			units = append(units, c.BigNumber(unit, bits))
		}
	}
	units = slices.Concat(units, slices.Repeat([]*ir.Value{c.Zero(unit)}, int(max(stored.Len, 1))-len(units)))
	if stored == unit {
		return units[0]
	}
	return c.Aggregate(stored, units)
}

// constantMembers takes a ConstAggregate or a ConstData, whose size is that of its text.
func (c *Context) constantMembers(v *ir.Value) []*ir.Value {
	return generate(int(v.Type.NumMembers()), func(i int) *ir.Value { return c.Member(v, uint64(i)) })
}

// constantBits returns an integer, or the lanes of a vector of them with the first lowest.
func (c *Context) constantBits(v *ir.Value) *big.Int {
	if v.IsConstExpr() {
		c.Refuse("compute it at run time", "a constant expression of type %s has no SPIR-V form", v.Type)
	}
	if !v.Type.IsVector() {
		c.checkWidth(v.Type)
		return v.Big()
	}
	c.checkWidth(c.IntType(int(min(c.Layout().Bits(v.Type), ir.MaxIntBits))))
	bits := new(big.Int)
	for _, lane := range slices.Backward(v.Args) {
		bits.Or(bits.Lsh(bits, uint(widthOf(v))), c.constantBits(lane))
	}
	return bits
}
