package text

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// nodeScope holds the numbered nodes. One that is used before its definition is
// made at once, with the kind undefinedNode, and the definition fills it in.
type nodeScope struct {
	numbered numbered[ir.Metadata]
	named    map[string]*ir.NamedMetadata
}

const undefinedNode = ir.NumMDKinds

func (p *parser) numberedNode() *ir.Metadata {
	md := p.nodes.numbered.get(uint32(p.number))
	if md == nil {
		md = p.m.NewMetadata(undefinedNode)
		md.Pos = p.pos()
		p.nodes.numbered.set(uint32(p.number), md)
	}
	p.next()
	return md
}

func (p *parser) finishMetadata() {
	var first diag.Pos
	note := func(md *ir.Metadata) {
		if md != nil && md.Kind == undefinedNode && (first == 0 || md.Pos < first) {
			first = md.Pos
		}
	}
	for _, md := range p.nodes.numbered.dense {
		note(md)
	}
	for _, md := range p.nodes.numbered.sparse {
		note(md)
	}
	if first != 0 {
		p.undefined(first, "metadata")
	}
}

func (p *parser) nodeDefinition() {
	pos, md := p.pos(), p.numberedNode()
	if md.Kind != undefinedNode {
		p.redefined(pos)
	}
	p.expect('=')
	md.Pos, md.Distinct = pos, p.acceptWord("distinct")
	p.nodeBody(md)
}

func (p *parser) namedMetadata() {
	name := p.textOf(metaName)
	named := p.nodes.named[name]
	if named == nil {
		named = &ir.NamedMetadata{Name: name}
		put(&p.nodes.named, name, named)
		p.m.Named = append(p.m.Named, named)
	}
	p.expect('=')
	p.expect('!')
	p.expect('{')
	for first := true; p.more(first, '}'); first = false {
		named.Ops = append(named.Ops, p.node())
	}
}

// node reads a node, by its number or written in place.
func (p *parser) node() *ir.Metadata {
	if p.kind == metaNumber {
		return p.numberedNode()
	}
	md := p.m.NewMetadata(ir.MDTuple)
	md.Pos = p.pos()
	p.nest()
	p.nodeBody(md)
	p.depth--
	return md
}

func (p *parser) nodeBody(md *ir.Metadata) {
	switch {
	case p.accept('!'):
		md.Kind, md.Ops = ir.MDTuple, p.metadataList()
	case p.kind == metaName:
		p.debugNode(md)
	default:
		p.unexpected("a metadata node, such as !0 or !{}")
	}
}

func (p *parser) metadataList() []*ir.Metadata {
	p.expect('{')
	base := len(p.nodeStack)
	for first := true; p.more(first, '}'); first = false {
		op := p.metadataOrNull()
		p.nodeStack = append(p.nodeStack, op)
	}
	list := p.m.NodeList(len(p.nodeStack) - base)
	copy(list, p.nodeStack[base:])
	p.nodeStack = p.nodeStack[:base]
	return list
}

// metadataOrNull reads an operand of a node.
func (p *parser) metadataOrNull() *ir.Metadata {
	switch p.kind {
	case metaString:
		return p.m.MDString(p.textOf(metaString))
	case metaNumber, metaName, '!':
		return p.node()
	}
	if p.acceptWord("null") {
		return nil
	}
	return p.m.MDValue(p.constant(p.valueType()))
}

// metadataOperand reads an operand of a call or a debug record, which may wrap local values.
func (p *parser) metadataOperand() *ir.Metadata {
	switch {
	case p.kind == metaName && p.text == "DIArgList":
		md := p.m.NewMetadata(ir.DIArgList)
		p.next()
		p.expect('(')
		for first := true; p.more(first, ')'); first = false {
			md.Ops = append(md.Ops, p.wrappedValue())
		}
		return md
	case p.kind == metaString || p.kind == metaNumber || p.kind == metaName || p.kind == '!':
		return p.metadataOrNull()
	}
	return p.wrappedValue()
}

func (p *parser) wrappedValue() *ir.Metadata {
	pos, t := p.pos(), p.valueType()
	if t.Kind == ir.MetadataKind {
		p.badType(pos, t, "the type of a value inside metadata")
	}
	return p.m.MDValue(p.value(t))
}

// debugRecords gives the intrinsic that stands for each record, and how many operands come before the location.
var debugRecords = [...]struct {
	word      string
	intrinsic ir.Intrinsic
	operands  int
}{
	{"dbg_value", ir.DbgValue, 3}, {"dbg_declare", ir.DbgDeclare, 3}, {"dbg_assign", ir.DbgAssign, 6},
	{"dbg_label", ir.DbgLabel, 1}, {"dbg_declare_value", ir.DbgDeclareValue, 3},
}

// debugRecord reads a record as a call to its intrinsic.
func (p *parser) debugRecord() *ir.Value {
	for kind, record := range debugRecords {
		if record.word != p.text {
			continue
		}
		callee := &p.globals.recordCallees[kind]
		if callee.address == nil {
			callee.signature = p.m.FuncType(p.m.Void, slices.Repeat([]*ir.Type{p.m.Metadata}, record.operands), false)
			t := p.pointerTo(callee.signature, p.m.Layout().ProgramSpace)
			callee.address = p.global(symbol{name: string(record.intrinsic)}, t, callee.signature)
		}
		in := p.f.NewValue(ir.Call, p.m.Void)
		in.Pos, in.Elem, in.Args = p.pos(), callee.signature, p.m.Operands(1+record.operands)
		in.Args[0] = callee.address
		p.next()
		p.expect('(')
		for i := range record.operands {
			in.Args[1+i] = p.value(p.m.Metadata)
			p.expect(',')
		}
		in.Loc = p.node()
		p.expect(')')
		return in
	}
	p.unexpected("a debug record, such as #dbg_value")
	return nil
}
