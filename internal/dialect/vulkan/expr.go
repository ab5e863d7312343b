package vulkan

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/spvbin"
)

// LongestExpr bounds the text of an expression, which repeats the parts that SPIR-V shares.
const LongestExpr = 1 << 16

// Expr is an integer that is known once the host has specialized the module. It stands where
// LLVM needs a number before any code runs: in types and attributes. Its text is one of
//
//	8                  a number
//	id3=4              the specialization constant 3, whose default is 4
//	IMul(id3=4,8)      an operation that OpSpecConstantOp allows
//
// and then, unless it has 32 bits, a colon and its width. A bool has the width 1.
type Expr struct {
	Op    spvbin.Op // OpConstant, OpSpecConstant, or the operation
	Width int
	Bits  uint64 // a number's value, or a specialization constant's default
	ID    uint32
	Args  []*Expr
}

// Number returns a number of 32 bits.
func Number(n uint32) *Expr { return &Expr{Op: spvbin.OpConstant, Width: 32, Bits: uint64(n)} }

// IsOpen reports whether the host may still change x.
func (x *Expr) IsOpen() bool { return x.Op != spvbin.OpConstant }

// Arity returns how many operands an operation on scalars has in a shader's OpSpecConstantOp, or 0 if it may not.
func Arity(op spvbin.Op) int {
	switch op {
	case spvbin.OpSConvert, spvbin.OpUConvert, spvbin.OpSNegate, spvbin.OpNot, spvbin.OpLogicalNot:
		return 1
	case spvbin.OpSelect:
		return 3
	case spvbin.OpIAdd, spvbin.OpISub, spvbin.OpIMul, spvbin.OpUDiv, spvbin.OpSDiv, spvbin.OpUMod, spvbin.OpSRem,
		spvbin.OpSMod, spvbin.OpShiftRightLogical, spvbin.OpShiftRightArithmetic, spvbin.OpShiftLeftLogical,
		spvbin.OpBitwiseOr, spvbin.OpBitwiseXor, spvbin.OpBitwiseAnd:
		return 2
	default:
		if op >= spvbin.OpLogicalEqual && op <= spvbin.OpSLessThanEqual {
			return 2
		}
		return 0
	}
}

// isTyped reports whether the widths of an operation's result and operands are ones that it can have.
func (x *Expr) isTyped() bool {
	first, last := x.Args[0].Width, x.Args[len(x.Args)-1].Width
	switch {
	case x.Op == spvbin.OpSelect:
		return first == 1 && x.Args[1].Width == x.Width && last == x.Width
	case x.Op >= spvbin.OpLogicalEqual && x.Op <= spvbin.OpLogicalNot:
		return x.Width == 1 && first == 1 && last == 1
	case x.Op >= spvbin.OpIEqual && x.Op <= spvbin.OpSLessThanEqual:
		return x.Width == 1 && first == last && first > 1
	case x.Width == 1 || first == 1 || last == 1:
		return false
	case x.Op == spvbin.OpSConvert || x.Op == spvbin.OpUConvert:
		return first != x.Width
	case x.Op >= spvbin.OpShiftRightLogical && x.Op <= spvbin.OpShiftLeftLogical:
		return first == x.Width
	}
	return first == x.Width && last == x.Width
}

func (x *Expr) String() string { return FormatExprs([]*Expr{x}) }

// FormatExprs returns the text of a list. It stops once that is longer than [LongestExpr].
func FormatExprs(list []*Expr) string { return string(appendExprs(nil, list)) }

func appendExprs(text []byte, list []*Expr) []byte {
	for i, x := range list {
		if len(text) > LongestExpr {
			break
		}
		if i > 0 {
			text = append(text, ',')
		}
		switch x.Op {
		case spvbin.OpConstant:
			text = strconv.AppendUint(text, x.Bits, 10)
		case spvbin.OpSpecConstant:
			text = strconv.AppendUint(append(text, "id"...), uint64(x.ID), 10)
			text = strconv.AppendUint(append(text, '='), x.Bits, 10)
		default:
			text = append(append(text, x.Op.Info().Name...), '(')
			text = append(appendExprs(text, x.Args), ')')
		}
		if x.Width != 32 {
			text = strconv.AppendInt(append(text, ':'), int64(x.Width), 10)
		}
	}
	return text
}

// ParseExprs reads expressions with commas between them.
func ParseExprs(text string) ([]*Expr, bool) {
	p := exprParser{rest: text}
	list := p.list()
	return list, !p.failed && p.rest == ""
}

type exprParser struct {
	rest   string
	depth  int
	failed bool
}

func (p *exprParser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *exprParser) require(holds bool) { p.failed = p.failed || !holds }

func (p *exprParser) word() string {
	end := strings.IndexAny(p.rest, "(),=:")
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *exprParser) number(digits string, bits int) uint64 {
	n, err := strconv.ParseUint(digits, 10, bits)
	p.require(err == nil)
	return n
}

func (p *exprParser) list() (list []*Expr) {
	p.depth++
	p.require(p.depth <= limit.Nesting)
	for more := true; more && !p.failed; more = p.accept(",") {
		list = append(list, p.expr())
	}
	p.depth--
	return list
}

func (p *exprParser) expr() *Expr {
	x, word := Number(0), p.word()
	switch {
	case p.accept("("):
		x.Op, _ = spvbin.LookupOp(word)
		x.Args = p.list()
		p.require(p.accept(")") && len(x.Args) == Arity(x.Op))
	case p.accept("="):
		id, named := strings.CutPrefix(word, "id")
		p.require(named)
		x.Op, x.ID, x.Bits = spvbin.OpSpecConstant, uint32(p.number(id, 32)), p.number(p.word(), 64)
	default:
		x.Bits = p.number(word, 64)
	}
	if p.accept(":") {
		x.Width = int(p.number(p.word(), 8))
	}
	p.require(x.Width == 1 || x.Width == 8 || x.Width == 16 || x.Width == 32 || x.Width == 64)
	p.require(x.Bits>>x.Width == 0)
	p.require(p.failed || x.Args == nil || x.isTyped())
	return x
}
