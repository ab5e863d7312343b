package text

import "github.com/llspv/llspv/internal/llvm/ir"

// terminator reads a terminator that is no call.
func (p *parser) terminator(in *ir.Value) *ir.Type {
	switch in.Op {
	case ir.Ret:
		p.ret()
	case ir.Br:
		if p.operand().Type != p.m.Label {
			in.Op = ir.CondBr
			p.expect(',')
			p.target()
			p.expect(',')
			p.target()
		}
	case ir.Switch:
		p.operand()
		p.expect(',')
		p.target()
		for p.expect('['); !p.accept(']'); p.target() {
			p.operand()
			p.expect(',')
		}
	case ir.IndirectBr:
		p.operand()
		p.expect(',')
		p.targetList()
	case ir.Resume:
		p.operand()
	case ir.CatchSwitch:
		p.padOperand("within")
		p.targetList()
		if p.unwindTarget() {
			in.Flags |= ir.HasUnwind
		}
		return p.m.Token
	case ir.CatchRet:
		p.padOperand("from")
		p.expectWord("to")
		p.target()
	case ir.CleanupRet:
		p.padOperand("from")
		p.unwindTarget()
	}
	return p.m.Void
}

func (p *parser) ret() {
	pos, t := p.pos(), p.typeOrVoid()
	if t != p.f.Result() {
		p.fail(p.errorAt(pos, "ret gives %v, but the function returns %v", t, p.f.Result()).
			Hint("make the two types agree"))
	}
	if !t.IsVoid() {
		p.push(p.value(t))
	}
}

func (p *parser) padOperand(word string) {
	p.expectWord(word)
	p.push(p.value(p.m.Token))
}

// unwindTarget reads where an exception goes, and reports whether that is a block.
func (p *parser) unwindTarget() bool {
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
		return false
	}
	p.target()
	return true
}

// pad reads a landingpad, a catchpad or a cleanuppad.
func (p *parser) pad(in *ir.Value) *ir.Type {
	if in.Op != ir.LandingPad {
		p.padOperand("within")
		p.expect('[')
		for first := true; p.more(first, ']'); first = false {
			p.operand()
		}
		return p.m.Token
	}
	t := p.valueType()
	if p.acceptWord("cleanup") {
		in.Flags |= ir.Cleanup
	}
	for p.isWord("catch") || p.isWord("filter") {
		word := p.textOf(wordToken)
		pos, clause := p.pos(), p.push(p.constant(p.valueType()))
		if (clause.Type.Kind == ir.ArrayKind) != (word == "filter") {
			p.badType(pos, clause.Type, "the type of a "+word+" clause")
		}
	}
	return t
}

// call reads a call, an invoke or a callbr.
func (p *parser) call(in *ir.Value) *ir.Type {
	p.flags(in)
	in.SetCallConv(p.callConv())
	resultAttrs, space := p.valueAttrs(nil), p.addrSpace(p.m.Layout().ProgramSpace)
	pos, t := p.pos(), p.typeOrVoid()

	// The callee's type may follow from the arguments, so it is read after them.
	callee, base := p.token, len(p.valueStack)
	p.skipCallee()
	p.push(nil)
	p.arguments()
	rest := p.token
	p.token = callee
	in.Elem = t
	if t.Kind != ir.FuncKind {
		p.checkResult(pos, t)
		in.Elem = p.impliedSignature(t, p.valueStack[base+1:])
	}
	p.checkArguments(in.Elem, p.valueStack[base+1:])
	function := p.callee(in.Elem, space)
	p.valueStack[base], p.token = function, rest

	in.Attrs = p.attrList(resultAttrs, p.functionAttrs(), p.attrs.params)
	if p.accept('[') {
		p.bundles(in)
	}
	if in.Op != ir.Call {
		p.expectWord("to")
		p.target()
		if in.Op == ir.CallBr {
			p.targetList()
		} else {
			p.expectWord("unwind")
			p.target()
		}
	}
	return in.Elem.Elem
}

func (p *parser) skipCallee() {
	switch {
	case p.kind >= localName && p.kind <= globalNumber:
		p.next()
	case p.kind != wordToken:
		p.unexpected("a function to call")
	case p.acceptWord("asm"):
		p.inlineAsm()
	case p.acceptWord("dso_local_equivalent") || p.acceptWord("no_cfi"):
		p.next()
	case p.op != 0 || p.isWord("ptrauth") || p.isWord("blockaddress"):
		for p.accept(wordToken) {
			if p.isWord("inrange") {
				p.next()
				p.skipBracketed('(', ')')
			}
		}
		p.skipBracketed('(', ')')
	default:
		p.next()
	}
}

func (p *parser) arguments() {
	p.expect('(')
	p.attrs.params = p.attrs.params[:0]
	for first := true; p.more(first, ')'); first = false {
		if p.accept(ellipsis) { // a musttail call passes on the caller's variadic arguments
			p.expect(')')
			return
		}
		t := p.valueType()
		p.attrs.params = append(p.attrs.params, p.valueAttrs(t))
		p.push(p.value(t))
	}
}

// impliedSignature returns the type of a call that gives only its result.
func (p *parser) impliedSignature(result *ir.Type, args []*ir.Value) *ir.Type {
	base := len(p.typeStack)
	for _, arg := range args {
		p.typeStack = append(p.typeStack, arg.Type)
	}
	return p.m.FuncType(result, p.popTypes(base), false)
}

func (p *parser) checkArguments(signature *ir.Type, args []*ir.Value) {
	const hint = "make the arguments agree with the function type before the callee"
	want := len(signature.Fields)
	if len(args) < want || len(args) > want && !signature.Variadic {
		p.fail(p.errorf("the call has %d arguments, but %v takes %d", len(args), signature, want).Hint(hint))
	}
	for i, param := range signature.Fields {
		if args[i].Type != param {
			p.fail(p.errorf("argument %d has type %v, but the parameter has %v", i+1, args[i].Type, param).Hint(hint))
		}
	}
}

func (p *parser) callee(signature *ir.Type, space ir.AddrSpace) *ir.Value {
	switch {
	case p.kind == globalName || p.kind == globalNumber:
		return p.global(p.symbol(), p.pointerTo(signature, space), signature)
	case p.acceptWord("asm"):
		return p.m.NewAsm(signature, p.inlineAsm())
	}
	return p.value(p.pointerTo(signature, space))
}

func (p *parser) inlineAsm() ir.Asm {
	asm := ir.Asm{
		SideEffect: p.acceptWord("sideeffect"), AlignStack: p.acceptWord("alignstack"),
		IntelSyntax: p.acceptWord("inteldialect"), Unwind: p.acceptWord("unwind"), Text: p.string(),
	}
	p.expect(',')
	asm.Constraints = p.string()
	return asm
}

func (p *parser) bundles(in *ir.Value) {
	var list []ir.Bundle
	for more := true; more; more = p.more(false, ']') {
		bundle := ir.Bundle{Tag: p.string()}
		for p.expect('('); p.more(bundle.Len == 0, ')'); bundle.Len++ {
			p.operand()
		}
		list = append(list, bundle)
	}
	in.SetBundles(list)
}
