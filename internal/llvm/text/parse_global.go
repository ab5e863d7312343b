package text

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// prefixes reads the words that come before a global's kind, as far as dllimport.
// It reports whether they gave a linkage.
func (p *parser) prefixes(g *ir.Global) (hasLinkage bool) {
	g.Linkage, hasLinkage = acceptEnum(p, ir.External, ir.NumLinkages-1)
	g.DSOLocal = p.acceptWord("dso_local")
	if !g.DSOLocal {
		p.acceptWord("dso_preemptable")
	}
	pos := p.pos()
	visibility, _ := p.acceptOneOf(visibilityWords[:])
	storage, _ := p.acceptOneOf(dllWords[:])
	g.Visibility, g.DLL = ir.Visibility(visibility), ir.DLLStorage(storage)
	if g.Linkage.IsLocal() && g.Visibility != ir.DefaultVisibility {
		p.fail(p.errorAt(pos, "a symbol with %v linkage cannot be %s", g.Linkage, visibilityWords[visibility]).
			Hint("remove the visibility"))
	}
	g.DSOLocal = g.DSOLocal || impliesDSOLocal(g)
	return hasLinkage
}

func impliesDSOLocal(g *ir.Global) bool {
	return g.Linkage.IsLocal() || g.Visibility != ir.DefaultVisibility && g.Linkage != ir.ExternWeak
}

func (p *parser) unnamedAddr() ir.UnnamedAddr {
	at, _ := p.acceptOneOf(unnamedAddrWords[:])
	return ir.UnnamedAddr(at)
}

// newSymbol reads the name of a global that is being defined.
func (p *parser) newSymbol() symbol {
	if p.kind != globalName && p.kind != globalNumber {
		p.unexpected("a name such as @f")
	}
	name := p.claim(&p.globals.counter)
	if p.m.Lookup(name.name) != nil {
		p.redefined(p.pos())
	}
	p.next()
	return name
}

// adopt gives the new global g its number and the properties that were read before it could be made.
func (p *parser) adopt(g, properties *ir.Global, name symbol, pos diag.Pos) {
	properties.Value = g.Value
	*g = *properties
	g.Pos = pos
	if name.name == "" {
		put(&p.globals.numbered, name.number, g)
	}
}

func (p *parser) globalDefinition() {
	pos, name := p.pos(), p.newSymbol()
	p.expect('=')
	var properties ir.Global
	hasLinkage := p.prefixes(&properties)
	if p.acceptWord("thread_local") {
		properties.TLS = ir.GeneralDynamic
		if p.accept('(') {
			properties.TLS = ir.TLSModel(p.expectOneOf(tlsWords[:]))
			p.expect(')')
		}
	}
	properties.UnnamedAddr = p.unnamedAddr()
	var g *ir.Global
	op, ok := acceptEnum(p, ir.Alias, ir.IFunc)
	if ok {
		t := p.typeOrVoid()
		p.expect(',')
		properties.Init = p.aliasee()
		g = p.m.NewGlobal(op, name.name, t, properties.Init.Type.Space)
		p.adopt(g, &properties, name, pos)
	} else {
		space := p.addrSpace(0)
		properties.ExternallyInitialized = p.acceptWord("externally_initialized")
		properties.Constant = p.expectOneOf([]string{"global", "constant"}) == 1
		g = p.m.NewGlobal(ir.GlobalVar, name.name, p.memberType("the type of a global variable"), space)
		p.adopt(g, &properties, name, pos)
		if !hasLinkage || g.Linkage != ir.External && g.Linkage != ir.ExternWeak {
			g.Init = p.constant(g.Elem)
		}
	}
	for p.accept(',') {
		p.variableProperty(g)
	}
	g.Attrs = p.attrList(0, p.functionAttrs(), nil)
}

// aliasee reads the target of an alias or an ifunc, which has no type before it if it is a cast or an offset.
func (p *parser) aliasee() *ir.Value {
	pos := p.pos()
	var target *ir.Value
	if p.op != 0 {
		target = p.expression()
	} else {
		target = p.constant(p.valueType())
	}
	if !target.Type.IsPointer() {
		p.badType(pos, target.Type, "the type of an alias's target")
	}
	return target
}

func (p *parser) variableProperty(g *ir.Global) {
	if p.kind == metaName {
		p.globalAttachment(g)
		return
	}
	bit, isSanitizer := p.acceptOneOf(sanitizerWords[:])
	if isSanitizer {
		g.Sanitizer |= 1 << bit
	} else if p.acceptWord("code_model") {
		model := slices.Index(codeModelWords[:], p.text)
		if model <= 0 {
			p.unexpected(`a code model, such as "small"`)
		}
		g.CodeModel = ir.CodeModel(model)
		p.expect(stringToken)
	} else if !p.placement(g) {
		p.unexpected("a property of a global, such as align or section")
	}
}

// placement reads one of the properties that variables and functions share, if one is there.
func (p *parser) placement(g *ir.Global) bool {
	pos := p.pos()
	switch {
	case p.acceptWord("align"):
		g.Align = p.alignment()
	case p.acceptWord("section"):
		g.Section = p.string()
	case p.acceptWord("partition"):
		g.Partition = p.string()
	case p.acceptWord("comdat"):
		name := g.Name()
		if p.accept('(') {
			name = p.textOf(comdatName)
			p.expect(')')
		}
		g.Comdat = p.comdat(name, pos)
	default:
		return false
	}
	return true
}

// alignment reads the number after align.
func (p *parser) alignment() ir.Align {
	const most = 1 << 32
	pos, bytes := p.pos(), p.uint(64)
	if bits.OnesCount64(bytes) != 1 || bytes > most {
		p.fail(p.errorAt(pos, "%d is not an alignment", bytes).Hint("use a power of two, up to %d", uint64(most)))
	}
	return ir.AlignOf(bytes)
}

func (p *parser) globalAttachment(g *ir.Global) {
	kind := p.m.AttachKind(p.textOf(metaName))
	p.m.Attach(&g.Value, kind, p.node())
}

// comdat returns the comdat of a name. Its kind is zero until it is defined.
func (p *parser) comdat(name string, use diag.Pos) *ir.Comdat {
	c := p.globals.comdats[name]
	if c == nil {
		c = &ir.Comdat{Name: name}
		put(&p.globals.comdats, name, c)
		p.m.Comdats, p.globals.comdatUses = append(p.m.Comdats, c), append(p.globals.comdatUses, use)
	}
	return c
}

func (p *parser) comdatDefinition() {
	c := p.comdat(p.text, p.pos())
	if c.Kind != 0 {
		p.redefined(p.pos())
	}
	p.next()
	p.expect('=')
	p.expectWord("comdat")
	c.Kind = ir.ComdatNoDeduplicate
	if !p.acceptWord("noduplicates") { // its name before LLVM 13
		c.Kind = ir.ComdatKind(p.expectOneOf(comdatWords[:]))
	}
}
