package legalize

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const constrainedPrefix = "experimental.constrained."

// constrainedExpander computes an operation as its plain form does: a device has no floating-point exceptions.
func constrainedExpander(operation string) expander {
	if operation == "fcmp" || operation == "fcmps" {
		return compareConstrained
	}
	for _, op := range [...]ir.Op{ir.FPToSI, ir.FPToUI, ir.SIToFP, ir.UIToFP, ir.FPExt, ir.FPTrunc} {
		if op.String() == operation {
			return func(b builder, k call) *ir.Value { return b.convertRounding(op, k) }
		}
	}
	for _, op := range [...]ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem} {
		if op.String() == operation {
			return constrained(operation, func(b builder, k call) *ir.Value {
				return b.Binary(op, k.args[0], k.args[1])
			})
		}
	}
	if operation == "fmuladd" {
		return constrained(operation, func(b builder, k call) *ir.Value {
			return b.Binary(ir.FAdd, b.Binary(ir.FMul, k.args[0], k.args[1]), k.args[2])
		})
	}
	plain := floatExpander(operation)
	if plain != nil {
		return constrained(operation, plain)
	}
	return nil
}

func constrained(operation string, plain expander) expander {
	return func(b builder, k call) *ir.Value {
		rounding, mode := roundingOf(k)
		k.name, k.args = operation, slices.DeleteFunc(slices.Clone(k.args), func(arg *ir.Value) bool {
			return arg.Op == ir.MetadataValue
		})
		rounds := rounding != 0 && b.c.Env.Allows(spvbin.ExtINTELRoundedDivideSqrt)
		switch {
		case rounds && operation == "fdiv":
			return spvop.Emit(b.Builder, spvop.Op{Opcode: spvbin.OpFDiv, Rounding: rounding}, k.result, k.args...)
		case rounds && operation == "sqrt":
			op := spvop.CL(spvbin.CLSqrt)
			op.Rounding = rounding
			return b.extended(op, k.args...)
		case !isDirected(mode) || operation == "frem": // a remainder is exact
			return plain(b, k)
		}
		return b.roundToInteger(k, mode)
	}
}

// integerRoundings names the function that rounds to an integer in each mode.
var integerRoundings = [...]struct{ mode, function string }{
	{"round.towardzero", "trunc"}, {"round.upward", "ceil"}, {"round.downward", "floor"},
	{"round.tonearestaway", "round"},
}

// roundToInteger computes rint and its kin in a directed mode, and refuses all else: the device rounds arithmetic to nearest.
func (b builder) roundToInteger(k call, mode string) *ir.Value {
	if !slices.Contains([]string{"rint", "nearbyint", "lrint", "llrint"}, k.name) {
		b.c.RefuseAs(diagnostic.RoundingMode,
			"round to nearest; only conversions have a rounding mode in SPIR-V",
			"SPIR-V cannot compute %s with %s", k.name, mode)
	}
	at := slices.IndexFunc(integerRoundings[:],
		func(row struct{ mode, function string }) bool { return row.mode == mode })
	rounding := call{k.in, integerRoundings[at].function, k.args[0].Type, k.args}
	rounded := floatExpander(rounding.name)(b, rounding)
	if k.result.Scalar().IsFloat() {
		return rounded
	}
	return b.saturated(rounded, k.result, true)
}

// isDirected reports whether a rounding mode is another than the device's.
func isDirected(mode string) bool {
	return mode != "" && mode != "round.dynamic" && mode != "round.tonearest"
}

// roundingOf returns the mode among a call's metadata arguments, if SPIR-V has it, and its name, if there is one.
func roundingOf(k call) (spvop.Rounding, string) {
	for _, arg := range k.args {
		mode := arg.Metadata().Text()
		switch mode {
		case "round.tonearest":
			return spvop.RoundingOf(spvbin.FPRoundingModeRTE), mode
		case "round.towardzero":
			return spvop.RoundingOf(spvbin.FPRoundingModeRTZ), mode
		case "round.upward":
			return spvop.RoundingOf(spvbin.FPRoundingModeRTP), mode
		case "round.downward":
			return spvop.RoundingOf(spvbin.FPRoundingModeRTN), mode
		case "round.dynamic", "round.tonearestaway":
			return 0, mode
		}
	}
	return 0, ""
}

func (b builder) convertRounding(op ir.Op, k call) *ir.Value {
	x := k.args[0]
	rounding, mode := roundingOf(k)
	if rounding != 0 && b.c.isOddInt(x.Type) && widthOf(x) < 64 {
		x = b.resize(pick(op == ir.SIToFP, ir.SExt, ir.ZExt), x, b.Like(x.Type, b.wordFor(x.Type)))
	}
	if rounding != 0 && !b.c.isOddInt(x.Type) {
		opcode := pick(op == ir.FPTrunc, spvbin.OpFConvert,
			pick(op == ir.SIToFP, spvbin.OpConvertSToF, spvbin.OpConvertUToF))
		return spvop.Emit(b.Builder, spvop.Op{Opcode: opcode, Rounding: rounding}, k.result, x)
	}
	if isDirected(mode) {
		b.c.RefuseAs(diagnostic.RoundingMode,
			"round to nearest, towards zero, upward or downward, from a type that SPIR-V has",
			"SPIR-V cannot convert %s with %s", x.Type, mode)
	}
	return b.Cast(op, x, k.result)
}

func compareConstrained(b builder, k call) *ir.Value {
	name, pred := k.args[2].Metadata().Text(), ir.FOEQ
	for ; pred.String() != name; pred++ {
		if pred == ir.FTrue {
			b.c.Refuse("use a predicate of fcmp", "%q is not a predicate", name)
		}
	}
	return b.Compare(pred, k.args[0], k.args[1])
}
