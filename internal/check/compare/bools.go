package compare

import (
	"math"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// boolForm returns the normal form of an operation on a truth value, or nil. A
// number that depends on nothing but a truth value is a select of two constants.
func (g *graph) boolForm(in *ir.Value, args []*node) *node {
	if len(args) == 0 || !args[0].shape.isSmallInt() || in.Type.IsVoid() {
		return nil
	}
	s, x := g.shapeOf(in.Type), args[0]
	flags := in.Flags &^ ir.ConstExpr
	n := g.foldChoice(in.Op, in.Pred, flags, s, args)
	if n != nil {
		g.rules[ruleBool]++
		return n
	}
	switch {
	case in.Op == ir.Trunc && s.isBool():
		g.rules[ruleBool]++
		low := g.add(node{op: ir.And, shape: x.shape}, x, g.number(x.shape, 1))
		return g.add(node{op: ir.ICmp, shape: s, key: uint64(ir.NE), flags: flags}, low, g.number(x.shape, 0))
	case !x.shape.isBool():
		return nil
	case in.Op == ir.Add, in.Op == ir.Sub, in.Op == ir.ICmp && in.Pred == ir.NE:
		g.rules[ruleBool]++
		return g.add(node{op: ir.Xor, shape: s, flags: flags}, args...)
	case in.Op == ir.Mul:
		g.rules[ruleBool]++
		return g.add(node{op: ir.And, shape: s, flags: flags}, args...)
	}
	return nil
}

// choice returns the truth value that n depends on, and what n is when that is true and false.
func (n *node) choice() (condition *node, set, unset uint64, ok bool) {
	if n.op == ir.Select && n.flags == 0 && n.args[1].isNumber() && n.args[2].isNumber() {
		return n.args[0], n.args[1].key, n.args[2].key, true
	}
	return n, 1, 0, n.shape.isBool()
}

// foldChoice applies a conversion, or an operation with a constant, to both values of a choice.
func (g *graph) foldChoice(op ir.Op, pred ir.Pred, flags ir.Flags, s *shape, args []*node) *node {
	x := args[0]
	condition, set, unset, ok := x.choice()
	converts := len(args) == 1
	if !ok || s.bits > 64 || !converts && (x.shape.isBool() || !args[1].isNumber()) || flags != 0 && !x.shape.isBool() {
		return nil
	}
	operand := args[len(args)-1].key
	set, ok = evaluate(op, pred, x.shape.bits, s.lane, set, operand)
	unset, both := evaluate(op, pred, x.shape.bits, s.lane, unset, operand)
	if !ok || !both {
		return nil
	}
	return g.choose(s, condition, set, unset, flags)
}

func (g *graph) choose(s *shape, condition *node, set, unset uint64, flags ir.Flags) *node {
	if s == condition.shape && set&1 != unset&1 && flags == 0 {
		if set&1 == 1 {
			return condition
		}
		return g.add(node{op: ir.Xor, shape: s}, condition, g.number(s, 1))
	}
	return g.add(node{op: ir.Select, shape: s, flags: flags}, condition, g.number(s, set), g.number(s, unset))
}

// evaluate computes the few operations through which translators pass truth values.
func evaluate(op ir.Op, pred ir.Pred, width int, result *shape, x, y uint64) (uint64, bool) {
	signed := signExtend(x, width)
	switch {
	case op == ir.Trunc, op == ir.ZExt:
		return x, true
	case op == ir.SExt:
		return uint64(signed), true
	case op == ir.And:
		return x & y, true
	case op == ir.ICmp && (pred == ir.EQ || pred == ir.NE):
		return bit(x == y == (pred == ir.EQ)), true
	case op == ir.ICmp && pred == ir.SLT:
		return bit(signed < signExtend(y, width)), true
	case op == ir.UIToFP && x <= 1:
		return unitAsFloat(result.kind, int64(x))
	case op == ir.SIToFP && signed >= -1 && signed <= 1:
		return unitAsFloat(result.kind, signed)
	}
	return 0, false
}

// unitAsFloat returns the bits of -1, 0 or 1.
func unitAsFloat(kind ir.TypeKind, n int64) (uint64, bool) {
	switch kind {
	case ir.HalfKind:
		return [...]uint64{0xbc00, 0, 0x3c00}[n+1], true
	case ir.FloatKind:
		return uint64(math.Float32bits(float32(n))), true
	case ir.DoubleKind:
		return math.Float64bits(float64(n)), true
	default:
		return 0, false
	}
}
