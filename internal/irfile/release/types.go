package release

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
)

const lastWithMMX = 19

// usesPointers reports whether any pointer stands where text with typed pointers would spell its type. It follows fit.
func (c *converter) usesPointers() bool {
	isPointer := func(t *ir.Type) bool { return t != nil && t.IsPointer() }
	spells := func(v *ir.Value) bool { return v != nil && v.Type.IsPointer() }
	if c.has(anyExpression) || c.m.MayHaveNode(func(md *ir.Metadata) bool { return spells(md.Value()) }) {
		return true
	}
	for _, t := range c.m.Types() {
		if isPointer(t.Elem) || slices.ContainsFunc(t.Fields, isPointer) {
			return true
		}
	}
	for g := range c.m.Globals() {
		if g.Elem.IsPointer() || spells(g.Init) {
			return true
		}
	}
	return slices.ContainsFunc(c.m.Funcs, func(f *ir.Func) bool {
		return spells(f.Personality) || f.HasInst(func(in *ir.Value) bool {
			if in.Op.IsCall() {
				return in.Args[0].Elem != in.Elem || slices.ContainsFunc(in.Args[1:], spells)
			}
			return spells(in) || slices.ContainsFunc(in.Args, spells)
		})
	})
}

// retyper replaces the types that the target lacks, all through a module.
type retyper struct {
	*converter

	friendly bool       // images and the like are spelled %spirv.*, not %opencl.*
	done     []*ir.Type // by ID
}

func (c *converter) convertTypes() {
	isMMX := func(t *ir.Type) bool { return t != nil && t.Kind == ir.X86MMXKind }
	needed := c.has(mmxValue) && c.target > lastWithMMX
	for _, t := range c.m.Types() {
		needed = needed || c.lacks(t.Kind.Since()) ||
			c.target > lastWithMMX && (isMMX(t.Elem) || slices.ContainsFunc(t.Fields, isMMX))
	}
	if !needed {
		return
	}
	r := &retyper{converter: c, friendly: callsSPIRVBuiltins(c.m), done: make([]*ir.Type, len(c.m.Types()))}
	c.attrs = attrMapper{change: r.retypeAttrs}
	r.retypeModule()
}

// callsSPIRVBuiltins reports whether a mangled name spells a type as __spirv_Image and its like do.
func callsSPIRVBuiltins(m *ir.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool {
		return strings.Contains(f.Name(), "__spirv_Image__") || strings.Contains(f.Name(), "__spirv_Pipe__")
	})
}

func (r *retyper) retype(t *ir.Type) *ir.Type {
	if t == nil || int(t.ID) >= len(r.done) {
		return t
	}
	if r.done[t.ID] != nil {
		return r.done[t.ID]
	}
	var made *ir.Type
	lacking := r.lacks(t.Kind.Since())
	switch {
	case t.Kind == ir.X86MMXKind && r.target > lastWithMMX:
		made = r.m.Vector(r.m.I64, 1)
	case t.Kind == ir.ByteKind && lacking:
		made = r.m.IntType(t.Bits)
	case t.Kind == ir.TargetKind && lacking:
		opaque, ok := builtin.OpaqueOf(r.m, t)
		if !ok {
			r.require(t.Kind.Since(), "type %s", t)
		}
		made = opaque.Pointer(r.m, r.friendly)
	default:
		made = r.m.MapParts(t, r.retype)
	}
	r.done[t.ID] = made
	return made
}

func (r *retyper) retypeModule() {
	r.function, r.pos = "", 0
	for _, t := range r.m.Structs {
		if !t.Opaque {
			fields := slices.Clone(t.Fields)
			for i, field := range fields {
				fields[i] = r.retype(field)
			}
			t.SetBody(t.Packed, fields)
		}
	}
	for g := range r.m.Globals() {
		r.retypeValue(&g.Value)
	}
	for _, f := range r.m.Funcs {
		r.function = f.Name()
		for _, param := range f.Params {
			r.retypeValue(param)
		}
		for in := range f.Insts() {
			r.retypeValue(in)
		}
	}
	r.m.ReplaceConstants(r.retypeConstant)
	for _, f := range r.m.Funcs {
		for in := range f.Insts() {
			fixByteCast(in)
		}
	}
}

func (r *retyper) retypeValue(v *ir.Value) {
	r.pos = v.Pos
	v.Type, v.Elem, v.Attrs = r.retype(v.Type), r.retype(v.Elem), r.attrs.apply(v.Attrs)
}

func (r *retyper) retypeAttrs(set ir.AttrSet) ir.AttrSet {
	for _, a := range set {
		t := r.retype(a.Type)
		if t != a.Type {
			set = set.With(ir.Attr{Kind: a.Kind, Type: t})
		}
	}
	return set
}

func (r *retyper) retypeConstant(v *ir.Value) *ir.Value {
	t, elem := r.retype(v.Type), r.retype(v.Elem)
	if v.IsGlobal() || t == v.Type && elem == v.Elem && v.Op != ir.BitCast {
		return v
	}
	switch v.Op {
	case ir.ConstZero:
		return r.m.Zero(t)
	case ir.Undef:
		return r.m.Undef(t)
	case ir.Poison:
		return r.m.Poison(t)
	case ir.ConstInt:
		return r.m.BigNumber(t, v.Big())
	case ir.ConstData:
		return r.m.Data(t, v.Data())
	case ir.InlineAsm:
		return r.m.NewAsm(elem, *v.Asm())
	case ir.BitCast:
		shape := ir.Value{Op: v.Op, Type: t, Args: v.Args}
		fixByteCast(&shape)
		return r.m.Expr(shape)
	default:
		return r.m.WithParts(v, t, elem, v.Args)
	}
}

// fixByteCast corrects a bitcast between a pointer and what was a byte and is now an integer.
func fixByteCast(v *ir.Value) {
	if v.Op != ir.BitCast {
		return
	}
	from, to := v.Args[0].Type.Scalar().IsPointer(), v.Type.Scalar().IsPointer()
	if from && !to {
		v.Op = ir.PtrToInt
	} else if to && !from {
		v.Op = ir.IntToPtr
	}
}
