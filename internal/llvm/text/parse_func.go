package text

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// localScope holds the names in one function. A value that is used before its
// definition is made at once, and the definition fills it in.
type localScope struct {
	counter  counter
	named    map[string]*ir.Value
	numbered numbered[ir.Value]
	early    []*ir.Value // those that were used first; Pos is that use until they are defined
	params   []paramName
	insts    []*ir.Value // of the block being read
}

type paramName struct {
	symbol

	pos diag.Pos
}

func (s *localScope) get(name symbol) *ir.Value {
	if name.name == "" {
		return s.numbered.get(name.number)
	}
	return s.named[name.name]
}

func (s *localScope) set(name symbol, v *ir.Value) {
	v.SetName(name.name)
	if name.name == "" {
		s.numbered.set(name.number, v)
	} else {
		put(&s.named, name.name, v)
	}
}

func (p *parser) functionDeclaration() {
	var attached ir.Global
	for p.kind == metaName {
		p.globalAttachment(&attached)
	}
	f, _ := p.functionHeader()
	f.SetMeta(attached.Meta())
}

func (p *parser) functionDefinition() {
	f, name := p.functionHeader()
	for p.kind == metaName {
		p.globalAttachment(&f.Global)
	}
	p.f = f
	for i, param := range p.locals.params {
		if p.locals.get(param.symbol) != nil {
			p.redefined(param.pos)
		}
		p.locals.set(param.symbol, f.Params[i])
	}
	p.expect('{')
	for more := true; more; more = p.kind != '}' && !p.isWord("uselistorder") {
		p.block()
	}
	for p.isWord("uselistorder") {
		p.skipUseListOrder()
	}
	p.finishLocals()
	p.resolveAddresses(name, f, p.locals.get)
	p.f = nil
	p.expect('}')
	p.locals.numbered.clear()
	p.locals.named, p.locals.early = emptied(p.locals.named), p.locals.early[:0]
	diag.Poll(p.ctx)
}

func (p *parser) finishLocals() {
	for _, v := range p.locals.early {
		if v.Op == ir.Placeholder {
			p.undefined(v.Pos, "value")
		} else if v.Block() != nil && v.Block().Insts == nil {
			p.undefined(v.Pos, "label")
		}
	}
}

func (p *parser) functionHeader() (*ir.Func, symbol) {
	var properties ir.Global
	p.prefixes(&properties)
	conv, resultAttrs := p.callConv(), p.valueAttrs(nil)
	resultPos, result := p.pos(), p.typeOrVoid()
	p.checkResult(resultPos, result)
	pos, name := p.pos(), p.newSymbol()
	signature := p.parameters(result)
	properties.UnnamedAddr = p.unnamedAddr()
	f := p.m.NewFunc(name.name, signature, p.addrSpace(p.m.Layout().ProgramSpace))
	p.adopt(&f.Global, &properties, name, pos)
	for i, param := range p.locals.params {
		f.Params[i].SetName(param.name)
		f.Params[i].Pos = param.pos
	}
	f.SetCallConv(conv)
	f.Attrs = p.attrList(resultAttrs, p.functionAttrs(), p.attrs.params)
	for p.placement(&f.Global) || p.functionProperty(f) {
	}
	return f, name
}

// parameters reads a header's parameters, and leaves their names and attributes in the scopes.
func (p *parser) parameters(result *ir.Type) *ir.Type {
	p.expect('(')
	p.locals.counter, p.locals.params, p.attrs.params = 0, p.locals.params[:0], p.attrs.params[:0]
	base, variadic := len(p.typeStack), false
	for first := true; p.more(first, ')'); first = false {
		variadic = p.accept(ellipsis)
		if variadic {
			p.expect(')')
			break
		}
		param, t := paramName{pos: p.pos()}, p.valueType()
		p.typeStack = append(p.typeStack, t)
		p.attrs.params = append(p.attrs.params, p.valueAttrs(t))
		if p.kind == localName || p.kind == localNumber {
			param = paramName{p.claim(&p.locals.counter), p.pos()}
			p.next()
		} else {
			param.symbol = p.locals.counter.take()
		}
		p.locals.params = append(p.locals.params, param)
	}
	return p.m.FuncType(result, p.popTypes(base), variadic)
}

func (p *parser) functionProperty(f *ir.Func) bool {
	switch {
	case p.acceptWord("prefalign"):
		p.expect('(')
		f.PreferredAlign = p.alignment()
		p.expect(')')
	case p.acceptWord("gc"):
		f.GC = p.string()
	case p.acceptWord("prefix"):
		f.Prefix = p.constant(p.valueType())
	case p.acceptWord("prologue"):
		f.Prologue = p.constant(p.valueType())
	case p.acceptWord("personality"):
		f.Personality = p.constant(p.valueType())
	default:
		return false
	}
	return true
}

func (p *parser) callConv() ir.CallConv {
	const numberBits = 10
	switch conv := p.conv; {
	case p.kind != wordToken:
	case p.isConv:
		p.next()
		return ir.CallConv(conv)
	case p.acceptWord("cc"):
		return ir.CallConv(p.uint(numberBits))
	case strings.HasPrefix(p.text, "cc"):
		n, err := strconv.ParseUint(p.text[2:], 10, numberBits)
		if err == nil {
			p.next()
			return ir.CallConv(n)
		}
	case p.acceptWord("riscv_vls_cc"):
		pos, length := p.pos(), uint64(128)
		if p.kind == '(' {
			length = p.uintInParens(17)
		}
		if length < leastVectorLength || bits.OnesCount64(length) != 1 {
			p.fail(p.errorAt(pos, "%d is not a vector length", length).Hint("use a power of two from 32 to 65536"))
		}
		return ir.CallConv(firstVectorLengthConv + bits.TrailingZeros64(length/leastVectorLength))
	}
	return ir.CCall
}

// local returns the local value that the current token names, as a t.
func (p *parser) local(t *ir.Type) *ir.Value {
	if p.f == nil {
		p.unexpected("a constant")
	}
	name := p.symbol()
	v := p.locals.get(name)
	switch {
	case v == nil:
		if t.Kind == ir.LabelKind {
			v = &p.f.NewBlock("").Value
		} else {
			v = p.f.NewValue(ir.Placeholder, t)
		}
		v.Pos, p.locals.early = p.pos(), append(p.locals.early, v)
		p.locals.set(name, v)
	case v.Type == nil: // the instruction being read uses itself
		v.Type = t
	case v.Type != t:
		p.requireType(p.pos(), v.Type, t)
	}
	p.next()
	return v
}

func (p *parser) block() {
	pos := p.pos()
	var name symbol
	if p.kind == labelName || p.kind == labelNumber {
		name = p.claim(&p.locals.counter)
		p.next()
	} else {
		name = p.locals.counter.take()
	}
	label := p.locals.get(name)
	if label == nil {
		label = &p.f.NewBlock("").Value
		p.locals.set(name, label)
	} else if label.Op == ir.Placeholder {
		p.requireType(label.Pos, p.m.Label, label.Type)
	}
	b := label.Block()
	if b == nil || b.Insts != nil {
		p.redefined(pos)
	}
	insts := p.locals.insts[:0]
	for len(insts) == 0 || !insts[len(insts)-1].Op.IsTerminator() {
		insts = append(insts, p.statement())
		if p.f.NumValues()%pollEvery == 0 {
			diag.Poll(p.ctx)
		}
	}
	b.Pos, b.Insts = pos, p.m.CopyOperands(insts)
	p.f.Blocks, p.locals.insts = append(p.f.Blocks, b), insts
}

// statement reads an instruction with its name and attachments, or a debug record.
func (p *parser) statement() *ir.Value {
	pos := p.pos()
	switch p.kind {
	case recordName:
		return p.debugRecord()
	case localName, localNumber:
		name := p.claim(&p.locals.counter)
		p.next()
		p.expect('=')
		in := p.locals.get(name)
		if in == nil {
			in = p.f.NewValue(ir.Placeholder, nil)
			p.locals.set(name, in)
		} else if in.Op != ir.Placeholder {
			p.redefined(pos)
		}
		t := p.instruction(in)
		if t.IsVoid() {
			p.fail(p.errorAt(pos, "%v gives no value to name here", in.Op).Hint("remove the name and the ="))
		}
		return p.define(in, t, pos)
	default:
		in := p.f.NewValue(ir.Placeholder, nil)
		t := p.instruction(in)
		if t.IsVoid() {
			return p.define(in, t, pos)
		}
		name := p.locals.counter.take()
		early := p.locals.get(name)
		if early == nil {
			p.locals.set(name, in)
		} else {
			p.requireType(early.Pos, t, early.Type)
			in.ID = early.ID
			*early = *in
			in = early
		}
		return p.define(in, t, pos)
	}
}

// define gives an instruction its type, with which any earlier use must agree.
func (p *parser) define(in *ir.Value, t *ir.Type, pos diag.Pos) *ir.Value {
	if in.Type != nil && in.Type != t {
		p.requireType(cmp.Or(in.Pos, pos), t, in.Type)
	}
	in.Type, in.Pos = t, pos
	return in
}
