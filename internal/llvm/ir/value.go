package ir

import (
	"iter"

	"github.com/llspv/llspv/internal/base/diag"
)

// Value is an instruction, a constant, a parameter, a block's label or a
// global's address. [Op] lists which fields each uses. Constants are interned
// and must not be changed.
type Value struct {
	Op            Op
	Pred          Pred
	Align         Align
	conventionLow uint8 // see CallConv
	Flags         Flags

	// ID is dense: below Func.NumValues for a local value, and below
	// Module.NumConstants for a constant or global. A MetadataValue has none.
	ID  int32
	Pos diag.Pos

	Type  *Type
	Args  []*Value
	Elem  *Type
	Attrs *AttrList
	Loc   *Metadata // an instruction's !dbg

	details *details // nil for most instructions; a copy of the struct shares it, so use Func.Clone
}

// IsLocal reports whether v belongs to a function: an instruction, a parameter or a label.
func (v *Value) IsLocal() bool { return v.Op <= Label || v.IsInst() }

// IsInst reports whether v is an instruction.
func (v *Value) IsInst() bool { return v.Op >= Ret && v.Flags&ConstExpr == 0 }

// IsGlobal reports whether v is the address of a variable, function, alias or ifunc.
func (v *Value) IsGlobal() bool { return v.Op >= GlobalVar && v.Op <= IFunc }

// IsConstant reports whether v is a constant of any sort, a global's address included.
func (v *Value) IsConstant() bool { return v.Op >= GlobalVar && v.Op <= InlineAsm || v.IsConstExpr() }

// IsConstExpr reports whether v is a constant expression.
func (v *Value) IsConstExpr() bool { return v.Flags&ConstExpr != 0 }

// IsUndefined reports whether v is undef or poison.
func (v *Value) IsUndefined() bool { return v.Op == Undef || v.Op == Poison }

// Block returns the block that v labels, or nil.
func (v *Value) Block() *Block { b, _ := v.rare().payload.(*Block); return b }

// Func returns the function whose address v is, or nil.
func (v *Value) Func() *Func { f, _ := v.rare().payload.(*Func); return f }

// Global returns the global, of any sort, whose address v is, or nil.
func (v *Value) Global() *Global {
	f := v.Func()
	if f != nil {
		return &f.Global
	}
	g, _ := v.rare().payload.(*Global)
	return g
}

// Metadata returns what a MetadataValue wraps, or nil.
func (v *Value) Metadata() *Metadata { md, _ := v.rare().payload.(*Metadata); return md }

// Asm returns the text and flags of an InlineAsm, or nil.
func (v *Value) Asm() *Asm { a, _ := v.rare().payload.(*Asm); return a }

// InRange returns the inrange mark of a getelementptr expression, or nil.
func (v *Value) InRange() *InRange { r, _ := v.rare().payload.(*InRange); return r }

// Rewrite makes an instruction another one in place, so that its ID, type,
// name, location and uses stay. Its modifiers and attachments go.
func (v *Value) Rewrite(op Op, args ...*Value) {
	name := v.Name()
	*v = Value{Op: op, ID: v.ID, Pos: v.Pos, Type: v.Type, Args: args, Loc: v.Loc}
	v.SetName(name)
}

// StripCasts returns v without the pointer bitcasts and address-space casts around it.
func (v *Value) StripCasts() *Value {
	// Unreachable code may hold a cycle of casts; slow trails v to notice one.
	for slow, step := v, 0; (v.Op == BitCast || v.Op == AddrSpaceCast) && v.Args[0].Type.IsPointer(); step++ {
		v = v.Args[0]
		if v == slow {
			break
		}
		if step&1 == 1 {
			slow = slow.Args[0]
		}
	}
	return v
}

// Incoming yields each value of a phi with the block that it comes from.
func (v *Value) Incoming() iter.Seq2[*Value, *Block] {
	return func(yield func(*Value, *Block) bool) {
		for i := 0; i+1 < len(v.Args); i += 2 {
			if !yield(v.Args[i], v.Args[i+1].Block()) {
				return
			}
		}
	}
}

// AddIncoming adds an edge to a phi.
func (v *Value) AddIncoming(value *Value, from *Block) { v.Args = append(v.Args, value, &from.Value) }

// Bundle is an operand bundle of a call. Its Len operands follow the arguments, or the bundle before it.
type Bundle struct {
	Tag string
	Len int
}

type bundles []Bundle

// Bundles returns a call's operand bundles.
func (v *Value) Bundles() []Bundle { b, _ := v.rare().payload.(bundles); return b }

// SetBundles describes the bundle operands that are in a call's Args.
func (v *Value) SetBundles(list []Bundle) {
	switch {
	case len(list) > 0:
		v.edit().payload = bundles(list)
	case v.details != nil:
		v.details.payload = nil
	}
}

// Callee returns the function that a call, invoke or callbr names directly, or else nil.
func (v *Value) Callee() *Func {
	if !v.Op.IsCall() {
		return nil
	}
	return v.Args[0].Func()
}

// CallArgs returns the arguments of a call, invoke or callbr, as a view of Args.
func (v *Value) CallArgs() []*Value {
	end := len(v.Args)
	for v.Op != Call && v.Args[end-1].Op == Label {
		end--
	}
	for _, bundle := range v.Bundles() {
		end -= bundle.Len
	}
	return v.Args[1:end:end]
}

// Describe names the operation for a message, such as "atomicrmw fadd" or "call to @f".
func (v *Value) Describe() string {
	switch {
	case v.Op == AtomicRMW:
		return "atomicrmw " + v.RMW().String()
	case v.Op == ICmp || v.Op == FCmp:
		return v.Op.String() + " " + v.Pred.String()
	case v.IsGlobal() && v.Name() == "":
		return "an unnamed " + v.Op.String()
	case v.IsGlobal():
		return "@" + v.Name()
	case v.Callee() != nil:
		return v.Op.String() + " to @" + v.Callee().Name()
	}
	return v.Op.String()
}

// ByID returns the element for an ID in a table of side facts, which it grows if need be.
func ByID[T any](table *[]T, id int32) *T {
	missing := int(id) + 1 - len(*table)
	if missing > 0 {
		*table = append(*table, make([]T, missing)...)
	}
	return &(*table)[id]
}
