package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// Compilers for FPGAs call the instructions on numbers of any precision by names such
// as intel_arbitrary_float_add.i14.i13.i15, with the types of the result and of each number.

const arbitraryPrefix = "intel_arbitrary_"

// arbitraryName returns "" for any other instruction.
func arbitraryName(opcode spvbin.Op) string {
	if opcode < spvbin.OpArbitraryFloatSinCosPiINTEL || opcode > spvbin.OpFixedExpINTEL || opcode.Info() == nil {
		return ""
	}
	name := strings.ToLower(strings.TrimSuffix(spvop.FriendlyName(spvop.Core(opcode)), "INTEL"))
	if !strings.HasPrefix(name, "arbitraryfloat") && !strings.HasPrefix(name, "fixed") {
		return ""
	}
	return arbitraryPrefix + strings.NewReplacer("arbitraryfloat", "float_", "fixed", "fixed_", "fromint", "_from_int",
		"toint", "_to_int").Replace(name)
}

func (p *plan) planArbitrary(name string) bool {
	for opcode := spvbin.OpArbitraryFloatSinCosPiINTEL; opcode <= spvbin.OpFixedExpINTEL &&
		strings.HasPrefix(name, arbitraryPrefix); opcode++ {
		if arbitraryName(opcode) == name {
			p.op, p.lower = spvop.Core(opcode), (*lowering).friendly
			return true
		}
	}
	return false
}

// signOperand returns the place of the operand that says whether a number is signed, or none.
func signOperand(opcode spvbin.Op) int {
	switch {
	case opcode >= spvbin.OpFixedSqrtINTEL:
		return 1
	case opcode == spvbin.OpArbitraryFloatCastFromIntINTEL, opcode == spvbin.OpArbitraryFloatCastToIntINTEL:
		return 2
	case opcode == spvbin.OpArbitraryFloatPowNINTEL:
		return 3
	}
	return none
}

// arbitrary returns nil for any other instruction.
func (x *raising) arbitrary() *ir.Value {
	name := arbitraryName(x.op.Opcode)
	if name == "" || !x.result.IsInteger() {
		return nil
	}
	args := slices.Clone(x.operands)
	name += "." + x.result.String()
	for i, operand := range spvop.Inputs(x.op.Info()) {
		if operand.Kind.Category() == spvbin.CategoryID {
			name += "." + args[i].Type.String()
		}
	}
	at := signOperand(x.op.Opcode)
	if at != none {
		args[at] = x.Bool(!args[at].IsZero())
	}
	if x.result.Bits > 64 {
		return x.callReturning(name, 0, args)
	}
	f := x.raiser.declareAnyway(name, x.FuncType(x.result, spvop.AppendTypes(nil, args), false), ordinary)
	f.SetCallConv(0)
	return x.call(f, x.result, args)
}
