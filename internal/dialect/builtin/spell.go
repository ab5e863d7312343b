package builtin

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Spell turns the instruction calls of a lowered module into __spirv_* calls, so that it can be written as IR.
func Spell(m *ir.Module, api target.API) error {
	r := NewRaiser(m, Style{Env: SPVIR, Typed: m.Typed, Shader: api == target.Vulkan})
	r.spelling = true
	isInstruction := func(in *ir.Value) bool { _, ok := spvop.Resolve(in.Callee()); return ok }
	var err error
	for _, f := range slices.Clip(m.Funcs) {
		if !f.HasInst(isInstruction) {
			continue
		}
		f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
			op, ok := spvop.Resolve(in.Callee())
			if !ok || err != nil {
				return in
			}
			if op.Opcode != spvbin.OpSpecConstant && !spvop.Takes(op.Info(), len(in.CallArgs())) { // its call has the id too
				err = misuse(in, op).In(f.Name())
				return in
			}
			var v *ir.Value
			v, err = r.Call(b, op, in.Type, withHandles(b, in))
			return v
		})
	}
	if err != nil {
		return err
	}
	m.RemoveGlobals(func(g *ir.Global) bool { _, ok := spvop.Resolve(g.Func()); return ok })
	return r.Finish()
}

// withHandles returns a call's arguments, with each opaque pointer that stands for an
// image or the like cast to that type. The mangled name is then its only record.
func withHandles(b *ir.Builder, call *ir.Value) []*ir.Value {
	args, params := call.CallArgs(), call.Elem.Fields
	for i, t := range params[:min(len(params), len(args))] {
		switch {
		case !isUnhinted(args[i].Type) || !leadsToHandle(t):
		case args[i].IsZero():
			args[i] = b.Zero(t)
		default:
			args[i] = b.Inst(ir.BitCast, t, args[i])
		}
	}
	return args
}

func leadsToHandle(t *ir.Type) bool {
	return t.IsPointer() && t.Elem != nil && (t.Elem.Opaque || leadsToHandle(t.Elem))
}

func misuse(call *ir.Value, op spvop.Op) *diag.Error {
	return diag.New(call.Pos, diagnostic.InvalidOperands, "%s cannot have %d operands", op, len(call.CallArgs())).
		Hint("call it with the operands that the SPIR-V specification gives it")
}
