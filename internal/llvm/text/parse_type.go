package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// typeScope holds the named types, and the commonest others by their spelling.
type typeScope struct {
	named   map[symbol]*namedType
	inOrder []*namedType
	ints    [65]*ir.Type
	vectors [256]spelledType // by a hash of the spelling
}

type spelledType struct {
	spelling string
	t        *ir.Type
}

type namedType struct {
	t        *ir.Type
	firstUse diag.Pos // zero once it is defined
}

func (p *parser) namedType() *namedType {
	name := p.symbol()
	entry := p.types.named[name]
	if entry == nil {
		entry = &namedType{p.m.NewStruct(name.name), p.pos()}
		put(&p.types.named, name, entry)
		p.types.inOrder = append(p.types.inOrder, entry)
	}
	_, parts := entry.t.Extent() // an alias stands for all of its type's spelling
	p.spend(parts)
	p.next()
	return entry
}

func (p *parser) typeDefinition() {
	name := p.token
	p.next()
	p.expect('=')
	p.expectWord("type")
	body := p.token
	isStruct := p.isWord("opaque") || p.kind == '{' || p.accept('<') && p.kind == '{'
	p.token = name
	if !isStruct {
		p.typeAlias(body)
		return
	}
	entry := p.namedType()
	if entry.firstUse == 0 {
		p.redefined(diag.At(name.start))
	}
	entry.firstUse, p.token = 0, body
	if !p.acceptWord("opaque") {
		packed, base := p.accept('<'), len(p.typeStack)
		p.structMembers(packed)
		entry.t.SetBody(packed, slices.Clone(p.typeStack[base:]))
		p.typeStack = p.typeStack[:base]
	}
}

// typeAlias defines the current token as another name for the type at body.
func (p *parser) typeAlias(body token) {
	name, pos := p.symbol(), p.pos()
	p.token = body
	t := p.typ()
	old := p.types.named[name]
	if old != nil && old.firstUse == 0 {
		p.redefined(pos)
	} else if old != nil {
		p.fail(p.errorAt(pos, "%s is used before it is defined, but is no struct", p.spellingAt(pos)).
			Hint("move the definition above its first use"))
	}
	depth, _ := t.Extent()
	if depth > limit.Nesting {
		p.fail(limit.Exceeded(pos, "the nesting of a type", depth, limit.Nesting))
	}
	put(&p.types.named, name, &namedType{t: t})
}

func (p *parser) finishTypes() {
	for _, entry := range p.types.inOrder {
		if entry.firstUse != 0 {
			p.undefined(entry.firstUse, "type")
		}
	}
}

// typ reads any type but void.
func (p *parser) typ() *ir.Type {
	pos := p.pos()
	t := p.typeOrVoid()
	if t.IsVoid() {
		p.badType(pos, t, "anything but a function's result")
	}
	return t
}

func (p *parser) typeOrVoid() *ir.Type {
	pos, depth := p.pos(), p.depth
	t := p.baseType()
	for {
		switch {
		case p.kind == '(':
			p.nest()
			t = p.functionType(pos, t)
		case p.kind == '*' || p.isWord("addrspace"):
			p.nest()
			t = p.typedPointer(pos, t)
		default:
			p.depth = depth
			return t
		}
	}
}

func (p *parser) baseType() *ir.Type {
	switch p.kind {
	case intType:
		return p.intType()
	case wordToken:
		return p.wordType()
	case localName, localNumber:
		return p.namedType().t
	case '[':
		p.nest()
		p.next()
		n := p.uint(64)
		p.expectWord("x")
		elem := p.memberType("an array's element")
		p.expect(']')
		return p.m.Array(elem, n)
	case '<', '{':
		t := p.shortVector()
		if t != nil {
			return t
		}
		p.nest()
		packed, base := p.accept('<'), len(p.typeStack)
		if p.kind != '{' {
			return p.vectorType()
		}
		p.structMembers(packed)
		return p.m.Struct(packed, p.popTypes(base)...)
	default:
		p.unexpected("a type")
		return nil
	}
}

// popTypes returns the top of the stack, which is good until the next push.
func (p *parser) popTypes(base int) []*ir.Type {
	top := p.typeStack[base:]
	p.typeStack = p.typeStack[:base]
	return top
}

func (p *parser) intType() *ir.Type {
	bits := p.width(p.number)
	if bits >= len(p.types.ints) {
		return p.m.IntType(bits)
	}
	if p.types.ints[bits] == nil {
		p.types.ints[bits] = p.m.IntType(bits)
	}
	return p.types.ints[bits]
}

// width checks the width that the current token gives, and moves on.
func (p *parser) width(bits uint64) int {
	if bits == 0 || bits > ir.MaxIntBits {
		p.fail(p.errorf("%s is not a type", p.spelling()).Hint("a width is from 1 to %d bits", ir.MaxIntBits))
	}
	p.next()
	return int(bits)
}

func (p *parser) wordType() *ir.Type {
	switch {
	case p.isPrimitive:
		t := p.m.Primitive(p.primitive)
		p.next()
		return t
	case p.acceptWord("ptr"):
		if p.style == typedPointers {
			diag.Bail(errOtherStyle)
		}
		p.style = opaquePointers
		t := p.m.Pointer(p.addrSpace(0))
		if p.kind == '*' {
			p.fail(p.errorf("ptr* is not a type").Hint("write ptr"))
		}
		return t
	case p.acceptWord("target"):
		return p.targetType()
	}
	bits, err := strconv.ParseUint(p.text[1:], 10, 64)
	if p.text[0] != 'b' || err != nil {
		p.unexpected("a type")
	}
	return p.m.ByteType(p.width(bits))
}

func (p *parser) typedPointer(pos diag.Pos, pointee *ir.Type) *ir.Type {
	if p.style == undecided {
		diag.Bail(errOtherStyle)
	}
	if pointee.Kind <= ir.TokenKind {
		p.badType(pos, pointee, "what a pointer points to")
	}
	space := p.addrSpace(0)
	p.expect('*')
	return p.pointerTo(pointee, space)
}

// pointerTo returns the type of a pointer in the text's style.
func (p *parser) pointerTo(pointee *ir.Type, space ir.AddrSpace) *ir.Type {
	if !p.m.Typed {
		pointee = nil
	}
	return p.m.PointerTo(pointee, space)
}

// addrSpace reads addrspace(N) if it is there.
func (p *parser) addrSpace(absent ir.AddrSpace) ir.AddrSpace {
	if !p.isWord("addrspace") {
		return absent
	}
	digit := p.at(p.end + 1)
	if p.at(p.end) == '(' && isDigit(digit) && p.at(p.end+2) == ')' {
		p.end += len("(1)")
		p.next()
		return ir.AddrSpace(digit - '0')
	}
	p.next()
	p.expect('(')
	var space ir.AddrSpace
	if p.kind == stringToken {
		space = p.symbolicSpace()
		p.next()
	} else {
		space = ir.AddrSpace(p.uint(24))
	}
	p.expect(')')
	return space
}

// symbolicSpace returns the address space that the data layout gives a name to.
func (p *parser) symbolicSpace() ir.AddrSpace {
	layout := p.m.Layout()
	switch p.text {
	case "A":
		return layout.AllocaSpace
	case "G":
		return layout.GlobalsSpace
	case "P":
		return layout.ProgramSpace
	}
	before, _, found := strings.Cut(p.m.DataLayout, "("+p.text+")")
	if !found {
		p.fail(p.errorf("no address space is called %s", p.spelling()).Hint(`use a number, "A", "G" or "P"`))
	}
	space, _ := strconv.ParseUint(before[len(strings.TrimRight(before, "0123456789")):], 10, 24) // no digits mean 0
	return ir.AddrSpace(space)
}

func (p *parser) vectorType() *ir.Type {
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	if p.kind == intToken && p.number == 0 {
		p.fail(p.errorf("a vector has no lanes").Hint("use an array of length 0"))
	}
	lanes := p.uint(32)
	p.expectWord("x")
	pos, elem := p.pos(), p.typ()
	if (elem.Kind < ir.HalfKind || elem.Kind > ir.PointerKind) && elem.Kind != ir.TargetKind {
		p.badType(pos, elem, "a vector's element")
	}
	p.expect('>')
	if scalable {
		return p.m.ScalableVector(elem, int(lanes))
	}
	return p.m.Vector(elem, int(lanes))
}

// shortVector reads a type such as <4 x float>, all at once if it has come before. It returns nil for any other.
func (p *parser) shortVector() *ir.Type {
	const longest = len("<16 x double>")
	start, end, sum := p.start, p.end, uint(0)
	for ; end-start < longest && p.at(end) != '>'; end++ {
		sum = sum*31 + uint(p.at(end))
	}
	end++
	if p.kind != '<' || p.at(end-1) != '>' || !isDigit(p.at(start+1)) {
		return nil
	}
	known := &p.types.vectors[uint8(sum^sum>>8)]
	if known.spelling == p.src[start:end] {
		p.end = end
		p.next()
		return known.t
	}
	p.nest()
	p.next()
	t := p.vectorType()
	if p.before == end {
		*known = spelledType{p.src[start:end], t}
	}
	return t
}

// structMembers pushes the types between braces.
func (p *parser) structMembers(packed bool) {
	p.expect('{')
	for first := true; p.more(first, '}'); first = false {
		member := p.memberType("a struct's member")
		p.typeStack = append(p.typeStack, member)
	}
	if packed {
		p.expect('>')
	}
}

func (p *parser) memberType(role string) *ir.Type {
	pos, t := p.pos(), p.typ()
	if t.Kind <= ir.TokenKind || t.Kind == ir.FuncKind {
		p.badType(pos, t, role)
	}
	return t
}

// valueType reads the type of a parameter or an operand.
func (p *parser) valueType() *ir.Type {
	pos, t := p.pos(), p.typeOrVoid()
	if t.Kind == ir.VoidKind || t.Kind == ir.FuncKind {
		p.badType(pos, t, "the type of a value")
	}
	return t
}

func (p *parser) checkResult(pos diag.Pos, t *ir.Type) {
	if t.Kind == ir.FuncKind || t.Kind == ir.LabelKind || t.Kind == ir.MetadataKind {
		p.badType(pos, t, "a function's result")
	}
}

func (p *parser) functionType(pos diag.Pos, result *ir.Type) *ir.Type {
	p.checkResult(pos, result)
	p.next()
	base, variadic := len(p.typeStack), false
	for first := true; p.more(first, ')'); first = false {
		variadic = p.accept(ellipsis)
		if variadic {
			p.expect(')')
			break
		}
		param := p.valueType()
		p.typeStack = append(p.typeStack, param)
	}
	return p.m.FuncType(result, p.popTypes(base), variadic)
}

func (p *parser) targetType() *ir.Type {
	p.nest()
	p.expect('(')
	if p.kind == stringToken {
		p.checkName()
	}
	name, base := p.string(), len(p.typeStack)
	var ints []uint32
	for p.more(false, ')') {
		if p.kind == intToken || ints != nil {
			ints = append(ints, uint32(p.uint(32)))
		} else {
			param := p.typeOrVoid()
			p.typeStack = append(p.typeStack, param)
		}
	}
	return p.m.TargetType(name, p.popTypes(base), ints)
}
