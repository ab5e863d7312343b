package builtin

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The conversions are too many for rows: convert_TYPE[LANES][_sat][_ROUNDING] takes every type.

const conversionPrefix = "convert_"

func (p *plan) planConversion(name string) bool {
	name, ok := strings.CutPrefix(name, conversionPrefix)
	if !ok || len(p.symbol) != 1 || p.sret != nil {
		return false
	}
	var op spvop.Op
	name = cutModifiers(name, &op)
	from, to, scalar := p.params[0], p.result, scalarNamed(strings.TrimRight(name, "0123456789"))
	if scalar == nil || !isNumeric(from) || !isNumeric(to) || from.Lanes() != to.Lanes() || !scalar.is(to.Scalar()) ||
		name != scalar.name+lanesWord(to) {
		return false
	}
	p.op, p.lower = conversionOp(op, from.Scalar(), to.Scalar(), p.symbol[0].IsUnsigned(), scalar.unsigned()),
		(*lowering).conversion
	return true
}

// conversionOp picks the opcode, and keeps only the modifiers that mean something to it. OpNop stands for no change.
func conversionOp(op spvop.Op, from, to *ir.Type, fromUnsigned, toUnsigned bool) spvop.Op {
	pick := func(unsigned bool, ifUnsigned, ifSigned spvbin.Op) spvbin.Op {
		if unsigned {
			return ifUnsigned
		}
		return ifSigned
	}
	switch {
	case from.IsFloat() && to.IsInteger():
		op.Opcode = pick(toUnsigned, spvbin.OpConvertFToU, spvbin.OpConvertFToS)
	case from.IsFloat() && from == to:
		return spvop.Op{}
	case from.IsFloat():
		op.Opcode, op.Saturated = spvbin.OpFConvert, false
	case to.IsFloat():
		op.Opcode, op.Saturated = pick(fromUnsigned, spvbin.OpConvertUToF, spvbin.OpConvertSToF), false
	case op.Saturated && fromUnsigned != toUnsigned:
		return spvop.Core(pick(fromUnsigned, spvbin.OpSatConvertUToS, spvbin.OpSatConvertSToU))
	case from == to:
		return spvop.Op{}
	default:
		op.Opcode, op.Rounding = pick(fromUnsigned, spvbin.OpUConvert, spvbin.OpSConvert), 0
	}
	return op
}

func (c *lowering) conversion() *ir.Value {
	if c.op.Opcode == spvbin.OpNop {
		return c.args[0]
	}
	return c.emitMain(c.op, c.result, c.args[0])
}

// conversion returns nil for an instruction that is no conversion of OpenCL C.
func (x *raising) conversion() *ir.Value {
	op := x.op
	var fromUnsigned, toUnsigned bool
	switch op.Opcode {
	case spvbin.OpConvertFToS, spvbin.OpConvertSToF, spvbin.OpSConvert, spvbin.OpFConvert:
	case spvbin.OpConvertFToU:
		toUnsigned = true
	case spvbin.OpConvertUToF:
		fromUnsigned = true
	case spvbin.OpUConvert:
		fromUnsigned, toUnsigned = true, op.Saturated // otherwise the bits are the same
	case spvbin.OpSatConvertSToU:
		toUnsigned, op.Saturated = true, true
	case spvbin.OpSatConvertUToS:
		fromUnsigned, op.Saturated = true, true
	default:
		return nil
	}
	from, to := x.operands[0].Type, x.result
	if !isNumeric(from) || !isNumeric(to) || from.Lanes() != to.Lanes() || from.Scalar().Kind == ir.BFloatKind ||
		to.Scalar().Kind == ir.BFloatKind ||
		op.Saturated && to.Scalar().IsFloat() ||
		conversionOp(op, from.Scalar(), to.Scalar(), fromUnsigned, toUnsigned).Opcode != op.Opcode {
		return nil
	}
	key := calleeKey{op: op, variant: conversionPrefix, signature: x.FuncType(to, []*ir.Type{from}, false)}
	f, known := x.raiser.callees[key]
	if !known {
		name := conversionPrefix + typeName(to, toUnsigned) + modifiers(op)
		f = x.raiser.declare(mangle.Name(name, []mangle.Type{mangledType(x.m, from, fromUnsigned)}),
			key.signature, pure)
		x.raiser.callees[key] = f
		if f != nil {
			extend(f, func(i int) bool { return i == none && toUnsigned || i != none && fromUnsigned })
		}
	}
	if f == nil {
		return nil
	}
	return x.call(f, to, x.operands)
}

// countWord is how a name gives a number of lanes: not at all for one.
func countWord(lanes int) string {
	if lanes == 1 {
		return ""
	}
	return strconv.Itoa(lanes)
}
