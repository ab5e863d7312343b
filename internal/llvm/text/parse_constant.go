package text

import (
	"encoding/binary"
	"math/big"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// value reads a value of type t.
func (p *parser) value(t *ir.Type) *ir.Value {
	switch {
	case t.Kind == ir.MetadataKind:
		return p.m.AsValue(p.metadataOperand())
	case p.kind == localName || p.kind == localNumber:
		return p.local(t)
	case t.Kind == ir.LabelKind:
		p.unexpected("a label")
	}
	return p.constant(t)
}

// constant reads a constant of type t.
func (p *parser) constant(t *ir.Type) *ir.Value {
	var c *ir.Value
	switch {
	case t.Kind == ir.LabelKind || t.Kind == ir.MetadataKind:
		p.badType(p.pos(), t, "the type of a constant")
	case p.kind == intToken:
		return p.integer(t)
	case p.kind == floatToken:
		return p.float(t)
	case p.kind == globalName || p.kind == globalNumber:
		c = p.global(p.symbol(), t, nil)
		p.next()
	case p.kind == wordToken:
		p.nest()
		c = p.wordConstant(t)
		p.depth--
	case p.kind == '[' || p.kind == '{' || p.kind == '<':
		p.nest()
		c = p.aggregate(t)
		p.depth--
	default:
		p.unexpected("a constant of type " + t.String())
	}
	return c
}

// requireFit fails unless the constant that starts here can have type t.
func (p *parser) requireFit(fits bool, t *ir.Type) {
	if !fits {
		p.fail(p.errorf("%q does not start a constant of type %v", p.spelling(), t).
			Hint("correct the type or the value; zeroinitializer is the zero of any type"))
	}
}

func isNumeral(t *ir.Type) bool { return t.Kind == ir.IntKind || t.Kind == ir.ByteKind }

func (p *parser) integer(t *ir.Type) *ir.Value {
	p.requireFit(isNumeral(t), t)
	if p.kind != intToken || len(p.text) > shortDigits || t.Bits > 64 {
		if strings.HasPrefix(p.text, "-") || strings.HasPrefix(p.text, "s") { // it has all of the type's bits
			p.spend(uint64(t.Bits) / 64)
		}
		return p.m.BigNumber(t, p.bigInteger())
	}
	n := p.number
	if p.text[0] == '-' {
		n = -n
	}
	p.next()
	return p.m.Number(t, n)
}

// bigInteger reads an integer of any size, in decimal or as u0x... or s0x....
func (p *parser) bigInteger() *big.Int {
	digits, base := p.text, 10
	if p.kind == wordToken && isHexInteger(digits) {
		digits, base = digits[3:], 16
	} else if p.kind != intToken {
		p.unexpected("an integer")
	}
	p.checkDigits()
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		p.unexpected("an integer")
	}
	if p.text[0] == 's' && n.Sign() > 0 { // the highest set bit is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	p.next()
	return n
}

func isHexInteger(word string) bool {
	return strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x")
}

// checkDigits bounds a literal, because reading one takes time that grows faster than its length.
func (p *parser) checkDigits() {
	if len(p.text) > limit.IntBits {
		p.fail(limit.Exceeded(p.pos(), "the length of a number", uint64(len(p.text)), limit.IntBits))
	}
}

// spend accounts for the words of memory that a short constant or name stands for.
func (p *parser) spend(words uint64) {
	most := limit.Expansion + 16*uint64(len(p.src))
	p.expanded += words
	if p.expanded > most {
		p.fail(limit.Exceeded(p.pos(), "the size of all splats, wide integers and type aliases", p.expanded, most))
	}
}

func (p *parser) wordConstant(t *ir.Type) *ir.Value {
	var c *ir.Value
	switch p.text {
	case "true", "false":
		p.requireFit(t.IsInt(1), t)
		c = p.m.Bool(p.text == "true")
	case "null":
		p.requireFit(t.IsPointer(), t)
		c = p.m.Zero(t)
	case "none":
		p.requireFit(t.Kind == ir.TokenKind, t)
		c = p.m.Zero(t)
	case "zeroinitializer":
		c = p.m.Zero(t)
	case "undef":
		c = p.m.Undef(t)
	case "poison":
		c = p.m.Poison(t)
	default:
		return p.compoundConstant(t)
	}
	p.next()
	return c
}

func (p *parser) compoundConstant(t *ir.Type) *ir.Value {
	pos := p.pos()
	switch {
	case p.op != 0:
		c := p.expression()
		p.requireType(pos, c.Type, t)
		return c
	case p.isWord("splat"):
		return p.splat(t)
	case p.isWord("c"):
		p.requireFit(t.Kind == ir.ArrayKind && isNumeral(t.Elem) && t.Elem.Bits == 8, t)
		p.next()
		data := p.string()
		p.requireCount(pos, len(data), t)
		return p.m.Data(t, data)
	case isHexInteger(p.text):
		return p.integer(t)
	case strings.HasPrefix(p.text, "f0x"):
		return p.float(t)
	}
	op, ok := acceptEnum(p, ir.BlockAddress, ir.PtrAuth)
	if !ok {
		p.unexpected("a constant of type " + t.String())
	}
	return p.addressConstant(op, t)
}

func (p *parser) addressConstant(op ir.Op, t *ir.Type) *ir.Value {
	if !t.IsPointer() {
		p.badType(p.pos(), t, "the type of "+op.String())
	}
	base := len(p.valueStack)
	switch op {
	case ir.BlockAddress:
		return p.blockAddress(t)
	case ir.PtrAuth:
		p.expect('(')
		p.push(p.member(t))
		p.expect(',')
		p.push(p.member(p.m.I32))
		for _, absent := range [...]*ir.Type{p.m.I64, p.pointerTo(p.m.I8, 0)} {
			if p.accept(',') {
				p.push(p.constant(p.valueType()))
			} else {
				p.push(p.m.Zero(absent))
			}
		}
		if p.accept(',') {
			p.push(p.constant(p.valueType()))
		}
		p.expect(')')
	default:
		if p.kind != globalName && p.kind != globalNumber {
			p.unexpected("a function")
		}
		p.push(p.constant(t))
	}
	return p.m.Expr(ir.Value{Op: op, Type: t, Args: p.popValues(base)})
}

func (p *parser) splat(t *ir.Type) *ir.Value {
	p.requireFit(t.IsVector(), t)
	if !t.Scalable {
		p.spend(t.Len)
	}
	p.next()
	p.expect('(')
	lane := p.member(t.Elem)
	p.expect(')')
	return p.m.Splat(t, lane)
}

// member reads a type, which must be t, and a constant.
func (p *parser) member(t *ir.Type) *ir.Value {
	p.memberTypeIs(t)
	return p.constant(t)
}

func (p *parser) memberTypeIs(t *ir.Type) {
	pos, written := p.pos(), p.valueType()
	if written != t {
		p.fail(p.errorAt(pos, "the member has type %v, but its place needs %v", written, t).
			Hint("make the two types agree"))
	}
}

func (p *parser) requireCount(pos diag.Pos, count int, t *ir.Type) {
	if uint64(count) != t.NumMembers() {
		p.fail(p.errorAt(pos, "the constant has %d members, but %v has %d", count, t, t.NumMembers()).
			Hint("give exactly one value for each member"))
	}
}

func (p *parser) aggregate(t *ir.Type) *ir.Value {
	pos, closing := p.pos(), tokenKind('}')
	switch {
	case p.kind == '[':
		p.requireFit(t.Kind == ir.ArrayKind, t)
		closing = ']'
	case p.kind == '<' && t.IsVector():
		p.requireFit(!t.Scalable, t)
		closing = '>'
	default:
		p.requireFit(t.Kind == ir.StructKind && !t.Opaque && t.Packed == (p.kind == '<'), t)
		if p.accept('<') && p.kind != '{' {
			p.expect('{')
		}
	}
	p.next()
	base, count := len(p.valueStack), 0
	if t.Kind == ir.ArrayKind && t.Elem.IsDataElement() {
		data := p.plainData(t)
		if data != nil {
			return p.m.Data(t, string(data))
		}
	}
	for ; p.more(count == 0, closing); count++ {
		want := t.Member(uint64(count))
		if want != nil {
			p.push(p.member(want))
		} else {
			p.constant(p.valueType())
		}
	}
	p.requireCount(pos, count, t)
	if t.Packed {
		p.expect('>')
	}
	if count == 0 && t.Kind == ir.ArrayKind { // as LLVM reads []
		return p.m.Poison(t)
	}
	return p.m.Aggregate(t, p.popValues(base))
}

// plainData reads an array of short literals as bytes, so that a large table
// makes no value for each element. For any other array it stays put and returns nil.
func (p *parser) plainData(t *ir.Type) []byte {
	start, size := p.token, t.Elem.Bits/8
	var data []byte
	for count := uint64(1); count <= t.Len; count++ {
		p.memberTypeIs(t.Elem)
		var bits uint64
		if p.kind == intToken && len(p.text) <= shortDigits && isNumeral(t.Elem) {
			bits = p.number
			if p.text[0] == '-' {
				bits = -bits
			}
			p.next()
		} else if p.kind == floatToken {
			bits = p.floatBits(t.Elem).low
		} else if p.kind == intToken || p.kind == wordToken && strings.HasPrefix(p.text, "f0x") {
			bits = p.constant(t.Elem).Bits()
		} else {
			break
		}
		data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+size]
		if count == t.Len && p.accept(']') {
			return data
		}
		if !p.accept(',') {
			break
		}
	}
	p.token = start
	return nil
}

// expression reads a constant expression, which gives its own type.
func (p *parser) expression() *ir.Value {
	pos, base := p.pos(), len(p.valueStack)
	shape := ir.Value{Op: p.op, Flags: ir.ConstExpr}
	if !p.op.HasConstantForm() {
		p.unexpected("a constant")
	}
	p.next()
	p.operatorWords(&shape)
	var mark ir.InRange
	hasRange := shape.Op == ir.GetElementPtr && p.acceptWord("inrange")
	if hasRange {
		p.expect('(')
		mark.Start = p.int(64)
		p.expect(',')
		mark.End = p.int(64)
		p.expect(')')
	}
	p.expect('(')
	if shape.Op == ir.GetElementPtr {
		shape.Type, mark.Index = p.elementPointer(&shape, pos)
	} else {
		shape.Type = p.operator(&shape, pos)
	}
	p.expect(')')
	shape.Args = p.popValues(base)
	for _, arg := range shape.Args {
		if !arg.IsConstant() {
			p.fail(p.errorAt(pos, "an operand of a constant %v is no constant", shape.Op).
				Hint("make it an instruction"))
		}
	}
	if shape.Op == ir.BitCast && shape.Args[0].Type == shape.Type { // between typed pointers that were read as opaque
		return shape.Args[0]
	}
	if hasRange || mark.Index != 0 {
		return p.m.WithInRange(p.m.Expr(shape), mark)
	}
	return p.m.Expr(shape)
}
