package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// structReturn is a call that gives its result through an sret parameter. It has
// no callee until Finish, when it is known where the result goes.
type structReturn struct {
	call, load *ir.Value
	symbol     string
	effect     effect
	convention ir.CallConv
}

// callReturning adds such a call, and returns the result.
func (x *raising) callReturning(symbol string, convention ir.CallConv, args []*ir.Value) *ir.Value {
	returned := x.temporary(x.result)
	call := x.Inst(ir.Call, x.Void, slices.Concat([]*ir.Value{x.Poison(x.Pointer(0)), returned}, args)...)
	call.Elem = x.FuncType(x.Void, spvop.AppendTypes(nil, call.Args[1:]), false)
	load := x.Load(x.result, returned, x.Layout().Align(x.result))
	a := x.additions()
	a.returns = append(a.returns, structReturn{call, load, symbol, x.raiser.effectOf(x.op, call.Elem), convention})
	return load
}

// carry raises OpIAddCarry or OpISubBorrow, which OpenCL C lacks and LLVM has.
func (x *raising) carry() *ir.Value {
	t, name := x.operands[0].Type, ir.Intrinsic("llvm.uadd.with.overflow")
	if x.op.Opcode == spvbin.OpISubBorrow {
		name = "llvm.usub.with.overflow"
	}
	if !t.Scalar().IsInteger() || x.operands[1].Type != t || x.result.Kind != ir.StructKind ||
		!slices.Equal(x.result.Fields, []*ir.Type{t, t}) {
		return nil
	}
	signature := x.FuncType(x.Struct(false, t, x.Like(t, x.I1)), x.result.Fields, false)
	pair := x.Call(x.DeclareIntrinsic(name, signature, t), x.operands...)
	low, carry := x.Extract(pair, 0), x.Cast(ir.ZExt, x.Extract(pair, 1), t)
	v := x.Insert(x.Insert(x.Poison(x.result), low, 0), carry, 1)
	a := x.additions()
	a.carries = append(a.carries, v)
	return v
}

// settleStructs declares the functions that return structs. A struct that is only
// stored, by the next instruction, is returned straight to that place.
func (r *Raiser) settleStructs(a *additions) {
	if len(a.returns)+len(a.carries) == 0 {
		return
	}
	stores, dropped := onlyStores(a.f), make([]bool, a.f.NumValues())
	for _, ret := range a.returns {
		call, t := ret.call, ret.load.Type
		store := stores[ret.load.ID]
		if store != nil && store.Align >= ret.load.Align &&
			canReturnTo(call, store.Args[1]) {
			dropped[call.Args[1].ID], dropped[ret.load.ID], dropped[store.ID] = true, true, true
			call.Args[1] = store.Args[1]
		}
		params := spvop.AppendTypes(nil, call.Args[1:])
		params[0] = r.m.PointerTo(t, params[0].Space)
		key := calleeKey{variant: ret.symbol, signature: r.m.FuncType(r.m.Void, params, false)}
		f := r.callees[key]
		if f == nil {
			f = r.declareAnyway(ret.symbol, key.signature, ret.effect)
			f.Attrs = f.Attrs.Clone(1)
			f.Attrs.Params[0] = f.Attrs.Params[0].With(ir.Attr{Kind: ir.AttrSRet, Type: t})
			f.SetCallConv(ret.convention)
			r.callees[key], a.declared = f, append(a.declared, f)
		}
		call.Args[0], call.Elem = &f.Value, f.Elem
		call.SetCallConv(f.CallConv())
		call.Attrs = f.Attrs
	}
	for _, v := range a.carries {
		if stores[v.ID] != nil && !r.style.Typed && !v.Type.Packed { // a store needs no name for its struct, and llvm-spirv gives none
			v.Type = r.m.Struct(false, v.Type.Fields...)
			v.Args[0].Type, v.Args[0].Args[0] = v.Type, r.m.Poison(v.Type)
		}
	}
	isDropped := func(in *ir.Value) bool { return dropped[in.ID] }
	for _, b := range a.f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, isDropped)
	}
	a.allocas = slices.DeleteFunc(a.allocas, isDropped)
}

// canReturnTo reports whether no other argument can point to the place.
func canReturnTo(call, place *ir.Value) bool {
	return !slices.ContainsFunc(call.Args[2:], func(v *ir.Value) bool {
		if v.Op == ir.GetElementPtr {
			v = v.Args[0]
		}
		return v.Type.IsPointer() && (v.Op != ir.Alloca || place.Op != ir.Alloca || v == place)
	})
}

// onlyStores gives, by ID, the plain store that directly follows an instruction and is its one use.
func onlyStores(f *ir.Func) []*ir.Value {
	stores := make([]*ir.Value, f.NumValues())
	for _, b := range f.Blocks {
		for i, in := range b.Insts {
			if in.Op == ir.Store && in.Flags == 0 && in.Meta() == nil && i > 0 && in.Args[0] == b.Insts[i-1] {
				stores[in.Args[0].ID] = in
			}
		}
	}
	for in := range f.Insts() {
		f.Module.MapOperands(in, func(v *ir.Value) *ir.Value {
			if v.IsInst() && stores[v.ID] != in {
				stores[v.ID] = nil
			}
			return v
		})
	}
	return stores
}
