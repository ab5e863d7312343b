package text

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// debugNode reads a node such as !DILocation(line: 1, scope: !2) into md.
func (p *parser) debugNode(md *ir.Metadata) {
	pos, kind := p.pos(), ir.DIExpression
	for kind < ir.NumMDKinds && kind.String() != p.text {
		kind++
	}
	if kind == ir.NumMDKinds {
		p.unexpected("a metadata node, such as !{} or !DILocation")
	}
	p.next()
	p.expect('(')
	p.m.Reset(md, kind)
	if kind == ir.DIExpression {
		for first := true; p.more(first, ')'); first = false {
			md.Ints = append(md.Ints, p.expressionElement())
		}
		return
	}
	p.fields(md, pos)
}

func (p *parser) expressionElement() uint64 {
	if p.kind == wordToken && strings.HasPrefix(p.text, enumerations[ir.EncodingClass].prefix) {
		return p.enumerant(&enumerations[ir.EncodingClass], 64)
	}
	return p.enumerant(&operations, 64)
}

// fieldReader is what is known of a node part of the way through its fields.
type fieldReader struct {
	md      *ir.Metadata
	seen    uint64 // by index in the schema
	spFlags uint64 // as the fields of old releases give them
	wide    [2]struct {
		field ir.Field
		at    token
	}
	numWide int
}

func (p *parser) fields(md *ir.Metadata, pos diag.Pos) {
	schema, r := md.Kind.Schema(), fieldReader{md: md, spFlags: spDefinition}
	for first, next := true, 0; p.more(first, ')'); first = false {
		if p.kind != labelName {
			p.unexpected("a field, such as line:")
		}
		at := findField(schema, next, p.text)
		switch {
		case at < 0:
			p.retiredField(&r)
			continue
		case r.seen&(1<<at) != 0:
			p.redefined(p.pos())
		}
		r.seen, next = r.seen|1<<at, at+1
		p.next()
		p.field(&r, &schema[at])
	}
	for at := range schema {
		switch spec := &schema[at]; {
		case r.seen&(1<<at) != 0:
		case spec.Use == ir.Required:
			p.fail(p.errorAt(pos, "!%v lacks the field %v", md.Kind, spec.Field).
				Hint("add it; a node that is absent is null"))
		case spec.Class == ir.SPFlagsClass:
			md.Ints[spec.Int] = r.spFlags
		}
	}
	// A wide number is read last, once isUnsigned is known.
	if r.numWide > 0 {
		rest := p.token
		for _, wide := range r.wide[:r.numWide] {
			p.token = wide.at
			p.wideField(md, wide.field)
		}
		p.token = rest
	}
}

// findField returns the index of a field. Fields mostly come in order, so the search starts at next.
func findField(schema []ir.FieldSpec, next int, name string) int {
	for at := next; at < len(schema); at++ {
		if schema[at].Field.String() == name {
			return at
		}
	}
	return slices.IndexFunc(schema[:next], func(spec ir.FieldSpec) bool { return spec.Field.String() == name })
}

// retiredField reads a field that only old releases wrote.
func (p *parser) retiredField(r *fieldReader) {
	at := slices.Index([]string{"isLocal", "isDefinition", "isOptimized"}, p.text)
	switch {
	case r.md.Kind == ir.DISubprogram && at >= 0:
		p.next()
		r.spFlags = r.spFlags&^(spLocalToUnit<<at) | p.boolean()*spLocalToUnit<<at
	case r.md.Kind == ir.DISubprogram && p.acceptLabel("virtuality"):
		r.spFlags |= p.enumerant(&virtualities, 2)
	case r.md.Kind == ir.DIModule && (p.acceptLabel("isysroot") || p.acceptLabel("sysroot")):
		p.string() // LLVM 11 moved it to the compile unit, and drops it from old bitcode too
	default:
		p.fail(p.errorf("!%v has no field %s", r.md.Kind, p.spellingAt(p.pos())).Hint(syntaxHint))
	}
}

func (p *parser) boolean() uint64 { return uint64(p.expectOneOf([]string{"false", "true"})) }

func (p *parser) field(r *fieldReader, spec *ir.FieldSpec) {
	switch md, class := r.md, spec.Class; {
	case class == ir.StringClass || class == ir.SourceClass:
		p.m.SetText(md, spec.Field, p.string())
	case class == ir.ListClass:
		md.Ops = append(md.Ops, p.metadataList()...)
	case class == ir.BoundClass && p.kind == intToken:
		p.m.SetBound(md, spec.Field, p.int(64))
	case class == ir.WideClass:
		r.wide[r.numWide].field, r.wide[r.numWide].at = spec.Field, p.token
		r.numWide++
		p.next()
	case class.InOps() && (class != ir.SizeClass || p.kind != intToken):
		ref := p.metadataOrNull()
		n, ok := ref.Uint()
		if ok && class == ir.SizeClass {
			md.Ints[spec.Int] = n
		} else {
			md.Ops[spec.Op] = ref
		}
	default:
		md.Ints[spec.Int] = p.numberField(spec)
	}
}

func (p *parser) wideField(md *ir.Metadata, field ir.Field) {
	negative := p.kind == intToken && p.text[0] == '-'
	switch {
	case negative && md.Int(ir.FieldIsUnsigned) != 0:
		p.unexpected("a value that is not negative, as isUnsigned says")
	case p.kind == intToken && len(p.text) <= shortDigits:
		md.SetInt(field, uint64(p.int(64)))
	default:
		p.m.SetBig(md, field, p.bigInteger())
	}
}

func (p *parser) numberField(spec *ir.FieldSpec) uint64 {
	switch names := &enumerations[spec.Class]; spec.Class {
	case ir.UintClass, ir.SizeClass:
		return p.uint(int(spec.Bits))
	case ir.IntClass:
		return uint64(p.int(int(spec.Bits)))
	case ir.BoolClass:
		return p.boolean()
	case ir.FlagsClass, ir.SPFlagsClass:
		flags := p.enumerant(names, 32)
		for p.accept('|') {
			flags |= p.enumerant(names, 32)
		}
		return flags
	default:
		return p.enumerant(names, int(spec.Bits))
	}
}

// enumerant reads a name of the family, or a number.
func (p *parser) enumerant(family *enumeration, bits int) uint64 {
	if p.kind == intToken {
		return p.uint(bits)
	}
	value, ok := family.lookup(p.text)
	if !ok || p.kind != wordToken {
		p.unexpected("a number or a name such as " + family.prefix + family.names[1].name)
	}
	p.next()
	return value
}
