package tollvm

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// roundedOperation translates an instruction that states its rounding and is no conversion. LLVM's
// instructions cannot be told how to round, so it becomes a call. It returns nil for any other instruction.
func (t *bodyReader) roundedOperation(typ *ir.Type, in spvbin.Inst) *ir.Value {
	if isConversion(in.Op) {
		return nil
	}
	e := t.entry(spvbin.ID(in.Operands[1]))
	if t.has(e, spvbin.DecorationSaturatedConversion) {
		t.unsupported("saturation of %s", in.Op)
	}
	rounding := t.roundingOf(e)
	mode, stated := rounding.Mode()
	isRoot := in.Op == spvbin.OpExtInst && t.setOf(in) == spvbin.SetOpenCL &&
		spvbin.CLOp(in.Operands[3]) == spvbin.CLSqrt
	switch {
	case !stated || mode == spvbin.FPRoundingModeRTE && !isRoot && !t.directed:
		return nil
	case t.folding():
		t.unsupported("the rounding mode %s of a constant %s", mode, in.Op)
	case in.Op == spvbin.OpFDiv:
		op := spvop.Op{Opcode: in.Op, Rounding: rounding}
		return t.callBuiltin(op, typ, t.builtinArguments(in.Op.Info(), in.Operands))
	case isRoot:
		op := spvop.CL(spvbin.CLSqrt)
		op.Rounding = rounding
		return t.callBuiltin(op, typ, t.builtinArguments(op.Info(), in.Operands[4:]))
	}
	t.unsupported("the rounding mode %s of %s", mode, in.Op)
	return nil
}

// roundingOf returns what the FPRoundingMode of a result says, or zero.
func (t *bodyReader) roundingOf(e entry) spvop.Rounding {
	words, ok := t.decorated(e, spvbin.DecorationFPRoundingMode)
	if !ok {
		return 0
	}
	if spvbin.KindFPRoundingMode.Enumerant(words[0]) == nil {
		t.invalid("has the unknown rounding mode %d", words[0])
	}
	return spvop.RoundingOf(spvbin.FPRoundingMode(words[0]))
}

// mayRound reports whether an instruction's result depends on the rounding mode.
func mayRound(op ir.Op) bool {
	switch op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FPTrunc, ir.SIToFP, ir.UIToFP:
		return true
	default:
		return false
	}
}

// constrainFloats keeps LLVM from computing anything to nearest, if an execution mode sets another rounding.
// The mode itself is in metadata, which no optimiser reads.
func (t *translator) constrainFloats() {
	if !t.directed {
		return
	}
	for _, fn := range t.translated {
		if fn.Func == nil || !fn.HasInst(isRounded) {
			continue
		}
		fn.Attrs = strict(fn.Attrs)
		fn.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
			in = constrained(b, in)
			if in.Op == ir.Call {
				in.Attrs = strict(in.Attrs)
			}
			return in
		})
	}
}

func isRounded(in *ir.Value) bool { return mayRound(in.Op) || in.Intrinsic() == "llvm.fma" }

func strict(list *ir.AttrList) *ir.AttrList {
	list = list.Clone(0)
	list.Fn = list.Fn.With(ir.Attr{Kind: ir.AttrStrictFP})
	return list
}

// constrained returns the intrinsic for a floating-point instruction, and any other instruction as it is.
// LangRef lets no function mix the two forms.
func constrained(b *ir.Builder, in *ir.Value) *ir.Value {
	text := func(s string) *ir.Value { return b.AsValue(b.MDString(s)) }
	name, args, overloads := in.Op.String(), in.Args, []*ir.Type{in.Type}
	switch {
	case in.Intrinsic() == "llvm.fma":
		name, args = "fma", in.CallArgs()
	case in.Op == ir.FCmp:
		args = []*ir.Value{args[0], args[1], text(in.Pred.String())}
		overloads[0] = args[0].Type
	case in.Op == ir.FPExt || in.Op == ir.FPToSI || in.Op == ir.FPToUI || mayRound(in.Op) && in.Op.IsCast():
		overloads = append(overloads, args[0].Type)
	case !mayRound(in.Op):
		return in
	}
	args = append([]*ir.Value(nil), args...)
	if isRounded(in) {
		args = append(args, text("round.dynamic"))
	}
	args = append(args, text("fpexcept.ignore"))
	call := b.CallIntrinsic(ir.Intrinsic("llvm.experimental.constrained."+name), in.Type, overloads, args...)
	if in.Type.Scalar().IsFloat() {
		call.Flags = in.Flags & ir.FastMath
	}
	return call
}
