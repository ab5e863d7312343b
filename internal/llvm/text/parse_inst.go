package text

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// instruction reads an instruction into in, and returns its type.
func (p *parser) instruction(in *ir.Value) *ir.Type {
	pos, base := p.pos(), len(p.valueStack)
	if p.op == 0 {
		in.Flags = p.tailMark()
	}
	in.Op = p.op
	p.next()
	var t *ir.Type
	switch op := in.Op; {
	case op.IsCall():
		t = p.call(in)
	case op.IsTerminator():
		t = p.terminator(in)
	case isMemoryAccess(op):
		t = p.memoryAccess(in)
	case op >= ir.LandingPad:
		t = p.pad(in)
	default:
		p.operatorWords(in)
		t = p.operator(in, pos)
	}
	in.Args = p.m.CopyOperands(p.popValues(base))
	if in.Align == 0 && isMemoryAccess(in.Op) {
		p.m.Unaligned = true
	}
	for count := uint64(1); p.accept(','); count++ {
		if count > ir.MaxAttachments {
			p.fail(limit.Exceeded(p.pos(), "the number of an instruction's attachments", count, ir.MaxAttachments))
		}
		p.instructionAttachment(in)
	}
	return t
}

func (p *parser) tailMark() ir.Flags {
	at, ok := p.acceptOneOf(tailWords[:])
	switch {
	case ok && p.op != ir.Call:
		p.unexpected("'call'")
	case !ok && (p.kind == '}' || p.kind == labelName || p.kind == labelNumber):
		p.fail(p.errorf("expected an instruction, but the block ends").
			Hint("end each block with a terminator, such as br or ret"))
	case !ok:
		p.unexpected("an instruction")
	}
	return ir.Tail << at
}

func (p *parser) instructionAttachment(in *ir.Value) {
	name := p.textOf(metaName)
	if name == "dbg" {
		in.Loc = p.node()
		return
	}
	kind := p.m.AttachKind(name)
	if in.Attached(kind) != nil {
		p.m.Detach(in, kind)
	}
	p.m.Attach(in, kind, p.node())
}

// anotherOperand takes a comma, unless an attachment follows it.
func (p *parser) anotherOperand() bool {
	if p.kind != ',' {
		return false
	}
	if p.at(p.end) == ' ' && isLetter(p.at(p.end+1)) {
		p.next()
		return true
	}
	comma := p.token
	p.next()
	if p.kind == metaName {
		p.token = comma
		return false
	}
	return true
}

func (p *parser) push(v *ir.Value) *ir.Value {
	p.valueStack = append(p.valueStack, v)
	return v
}

// popValues returns the top of the stack, which is good until the next push.
func (p *parser) popValues(base int) []*ir.Value {
	top := p.valueStack[base:]
	p.valueStack = p.valueStack[:base]
	return top
}

// operand reads and pushes a type and a value.
func (p *parser) operand() *ir.Value { return p.push(p.value(p.valueType())) }

func (p *parser) operands(n int) {
	for p.operand(); n > 1; n-- {
		p.expect(',')
		p.operand()
	}
}

// target reads and pushes label %name.
func (p *parser) target() {
	p.expectWord("label")
	p.push(p.value(p.m.Label))
}

func (p *parser) targetList() {
	p.expect('[')
	for first := true; p.more(first, ']'); first = false {
		p.target()
	}
}

func (p *parser) flags(in *ir.Value) {
	for p.flag&in.Op.Flags() != 0 {
		in.Flags |= p.flag
		p.next()
	}
	if in.Flags.Has(ir.InBounds) {
		in.Flags &^= ir.NUSW
	}
}

// operatorWords reads the flags and the predicate.
func (p *parser) operatorWords(in *ir.Value) {
	p.flags(in)
	if in.Op == ir.ICmp {
		in.Pred = expectEnum(p, ir.EQ, ir.SLE, "an integer predicate")
	} else if in.Op == ir.FCmp {
		in.Pred = expectEnum(p, ir.FFalse, ir.FTrue, "a floating-point predicate")
	}
}

// operator reads the operands of an instruction or a constant expression that
// only computes a value. It returns the result's type.
func (p *parser) operator(in *ir.Value, pos diag.Pos) *ir.Type {
	base := len(p.valueStack)
	switch op := in.Op; {
	case op.IsBinary() || op == ir.ICmp || op == ir.FCmp:
		t := p.operand().Type
		p.expect(',')
		if in.IsConstExpr() {
			at := p.pos()
			p.requireType(at, p.valueType(), t)
		}
		p.push(p.value(t))
		if op.IsBinary() {
			return t
		}
		return p.m.Like(t, p.m.I1)
	case op.IsCast():
		p.operand()
		p.expectWord("to")
		return p.valueType()
	case op == ir.GetElementPtr:
		t, _ := p.elementPointer(in, pos)
		return t
	case op == ir.Phi:
		return p.phi()
	case op == ir.Select:
		p.operands(3)
		return p.valueStack[base+1].Type
	case op == ir.VAArg:
		p.operand()
		p.expect(',')
		return p.valueType()
	case op >= ir.ExtractElement && op <= ir.ShuffleVector:
		return p.vectorOperator(op)
	case op == ir.ExtractValue || op == ir.InsertValue:
		return p.aggregateOperator(op)
	default:
		return p.operand().Type
	}
}

func (p *parser) phi() *ir.Type {
	t := p.valueType()
	for more := p.kind == '['; more; more = p.anotherOperand() {
		p.expect('[')
		p.push(p.value(t))
		p.expect(',')
		p.push(p.value(p.m.Label))
		p.expect(']')
	}
	return t
}

func (p *parser) vectorOperator(op ir.Op) *ir.Type {
	pos, vector := p.pos(), p.operand().Type
	if !vector.IsVector() {
		p.badType(pos, vector, "the first operand of "+op.String())
	}
	p.expect(',')
	p.operand()
	if op == ir.ExtractElement {
		return vector.Elem
	}
	p.expect(',')
	pos, last := p.pos(), p.operand().Type
	if op == ir.InsertElement {
		return vector
	}
	if !last.IsVector() {
		p.badType(pos, last, "the type of a shuffle's mask")
	}
	return p.m.Like(last, vector.Elem)
}

func (p *parser) aggregateOperator(op ir.Op) *ir.Type {
	whole := p.operand().Type
	p.expect(',')
	if op == ir.InsertValue {
		p.operand()
		p.expect(',')
	}
	member := whole
	for more := true; more; more = p.anotherOperand() {
		pos, index := p.pos(), p.uint(32)
		if !member.IsAggregate() || member.Member(index) == nil {
			p.fail(p.errorAt(pos, "%v has no member %d", member, index).
				Hint("%v selects members of structs and arrays, from 0", op))
		}
		member = member.Member(index)
		p.push(p.m.Number(p.m.I32, index))
	}
	if op == ir.InsertValue {
		return whole
	}
	return member
}

// elementPointer reads the operands of a getelementptr. It also returns which
// index is marked inrange, as before LLVM 19, or 0.
func (p *parser) elementPointer(in *ir.Value, pos diag.Pos) (t *ir.Type, marked int) {
	base := len(p.valueStack)
	in.Elem = p.typ()
	p.expect(',')
	p.pointerOperand(in.Elem, true)
	for p.anotherOperand() {
		if in.IsConstExpr() && p.acceptWord("inrange") {
			marked = len(p.valueStack) - base
		}
		p.operand()
	}
	t = p.m.GEPType(in.Elem, p.valueStack[base:])
	if t == nil {
		p.fail(p.errorAt(pos, "the indices of getelementptr do not fit %v", in.Elem).
			Hint("the first index steps over the pointer; each later one selects a member, by a constant in a struct"))
	}
	return t, marked
}

// pointerOperand reads and pushes an operand that points to a pointee, if that is not nil.
func (p *parser) pointerOperand(pointee *ir.Type, vectorAllowed bool) {
	pos, t := p.pos(), p.operand().Type
	if vectorAllowed {
		t = t.Scalar()
	}
	if !t.IsPointer() {
		p.badType(pos, t, "the type of an address")
	}
	p.requirePointee(t, pointee)
}

// requirePointee gives up on typed pointers if a pointer is used as one to another type.
func (p *parser) requirePointee(pointer, pointee *ir.Type) {
	if p.m.Typed && pointee != nil && pointer.Elem != pointee {
		diag.Bail(errOtherStyle)
	}
}
