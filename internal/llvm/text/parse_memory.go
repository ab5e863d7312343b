package text

import (
	"strings"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

func isMemoryAccess(op ir.Op) bool {
	return op >= ir.Alloca && op <= ir.AtomicRMW && op != ir.GetElementPtr
}

// memoryAccess reads an alloca, a load, a store, a fence or an atomic operation.
func (p *parser) memoryAccess(in *ir.Value) *ir.Type {
	atomic := in.Op != ir.Alloca && (in.Op > ir.Store || p.acceptWord("atomic"))
	p.flags(in)
	t, base := p.m.Void, len(p.valueStack)
	switch in.Op {
	case ir.Alloca:
		return p.alloca(in)
	case ir.Load:
		t = p.valueType()
		p.expect(',')
		p.pointerOperand(t, false)
	case ir.Store:
		stored := p.operand().Type
		p.expect(',')
		p.pointerOperand(stored, false)
	case ir.CmpXchg:
		p.operands(3)
		p.requirePointee(p.valueStack[base].Type, p.valueStack[base+1].Type)
		t = p.m.Struct(false, p.valueStack[base+1].Type, p.m.I1)
	case ir.AtomicRMW:
		in.SetRMW(expectEnum(p, ir.RMWXchg, ir.NumRMWOps-1, "an atomic operation"))
		p.operands(2)
		t = p.valueStack[base+1].Type
		p.requirePointee(p.valueStack[base].Type, t)
	}
	if atomic {
		in.SetScope(p.syncScope())
		in.SetOrder(p.ordering())
		if in.Op == ir.CmpXchg {
			in.SetFailOrder(p.ordering())
		}
	}
	if in.Op != ir.Fence && !p.usualAlign(in) && p.anotherOperand() {
		p.expectWord("align")
		in.Align = p.alignment()
	}
	return t
}

// usualAlign reads ", align N" if it is spaced as LLVM writes it, which saves lexing the commonest words.
func (p *parser) usualAlign(in *ir.Value) bool {
	const words = ", align "
	if !strings.HasPrefix(p.src[p.start:], words) || !isDigit(p.at(p.start+len(words))) {
		return false
	}
	p.start += len(words)
	p.keyword = keyword{}
	p.lexNumber(p.start)
	in.Align = p.alignment()
	return true
}

func (p *parser) ordering() ir.Ordering {
	return expectEnum(p, ir.OrderUnordered, ir.OrderSeqCst, "an atomic ordering")
}

func (p *parser) syncScope() ir.SyncScope {
	if !p.acceptWord("syncscope") {
		return ir.SystemScope
	}
	p.expect('(')
	pos := p.pos()
	scope, ok := p.m.Scope(p.string())
	if !ok {
		most := uint64(len(p.m.ScopeNames()))
		p.fail(limit.Exceeded(pos, "the number of sync scopes", most+1, most))
	}
	p.expect(')')
	return scope
}

func (p *parser) alloca(in *ir.Value) *ir.Type {
	in.Elem = p.memberType("allocated")
	var count *ir.Value
	var space ir.AddrSpace
	for first := !p.usualAlign(in); p.anotherOperand(); first = false {
		switch {
		case p.acceptWord("align"):
			in.Align = p.alignment()
		case p.isWord("addrspace"):
			space = p.addrSpace(0)
		case first:
			count = p.operand()
		default:
			p.unexpected("align or addrspace")
		}
	}
	if count == nil {
		p.push(p.m.Int32(1))
	}
	return p.pointerTo(in.Elem, space)
}
