package text

import (
	"encoding/binary"
	"math/big"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// setID stands for one spelling of a set of attributes; 0 is the empty set.
type setID uint32

// attrScope interns sets by their spelling and lists by their sets. Groups may
// be defined last, so the function attributes of each list are filled in at the end.
type attrScope struct {
	sets     []spelledSet
	spelled  map[spelling]setID
	lists    map[string]*ir.AttrList
	unfilled []unfilledList
	groups   map[uint32][]ir.Attr

	params []setID // of the function or call being read
	read   spelledSet
	key    []byte
}

type spelling struct {
	text    string
	ofFunc  bool
	pointee *ir.Type // if an attribute takes its type from the parameter
}

type spelledSet struct {
	attrs  ir.AttrSet
	groups []uint32
}

type unfilledList struct {
	list *ir.AttrList
	fn   setID
}

// valueAttrs reads the attributes of a result, or of a parameter of type t.
func (p *parser) valueAttrs(t *ir.Type) setID {
	if p.attr == 0 && p.kind != stringToken {
		return 0
	}
	return p.attrSet(t, false)
}

func (p *parser) functionAttrs() setID {
	if p.attr == 0 && p.kind != stringToken && p.kind != groupNumber {
		return 0
	}
	return p.attrSet(nil, true)
}

func (p *parser) attrSet(t *ir.Type, groupsAllowed bool) setID {
	s, start := &p.attrs, p.start
	s.read.attrs, s.read.groups = s.read.attrs[:0], s.read.groups[:0]
	var key spelling
	for {
		if p.kind == groupNumber && groupsAllowed {
			s.read.groups = append(s.read.groups, uint32(p.number))
			p.next()
			continue
		}
		if p.attr == 0 && p.kind != stringToken {
			break
		}
		pos, attr := p.pos(), p.attribute()
		if attr.Kind.Form() == ir.TypeForm && attr.Type == nil { // as before LLVM 12
			if t == nil || !t.IsPointer() || t.Elem == nil {
				p.fail(p.errorAt(pos, "%v needs a type", attr.Kind).
					Hint("give what the pointer points to, as in %v(i32)", attr.Kind))
			}
			attr.Type, key.pointee = t.Elem, t.Elem
		}
		s.read.attrs = append(s.read.attrs, attr)
	}
	key.text, key.ofFunc = p.src[start:p.before], groupsAllowed
	id := s.spelled[key]
	if id == 0 {
		s.sets = append(s.sets, spelledSet{ir.NewAttrSet(slices.Clone(s.read.attrs)...).Upgraded(groupsAllowed),
			slices.Clone(s.read.groups)})
		id = setID(len(s.sets))
		put(&s.spelled, key, id)
	}
	return id
}

func (s *attrScope) set(id setID) ir.AttrSet {
	if id == 0 {
		return nil
	}
	return s.sets[id-1].attrs
}

// attrList returns the one list that has these sets, or nil if they are all empty.
func (p *parser) attrList(result, fn setID, params []setID) *ir.AttrList {
	for len(params) > 0 && params[len(params)-1] == 0 {
		params = params[:len(params)-1]
	}
	if result == 0 && fn == 0 && len(params) == 0 {
		return nil
	}
	s := &p.attrs
	s.key = binary.AppendUvarint(binary.AppendUvarint(s.key[:0], uint64(result)), uint64(fn))
	for _, id := range params {
		s.key = binary.AppendUvarint(s.key, uint64(id))
	}
	list := s.lists[string(s.key)]
	if list == nil {
		list = &ir.AttrList{Ret: s.set(result), Params: make([]ir.AttrSet, len(params))}
		for i, id := range params {
			list.Params[i] = s.set(id)
		}
		put(&s.lists, string(s.key), list)
		s.unfilled = append(s.unfilled, unfilledList{list, fn})
	}
	return list
}

func (p *parser) attrGroup() {
	number := uint32(p.number)
	p.expect(groupNumber)
	p.expect('=')
	p.expect('{')
	attrs := p.attrs.groups[number]
	for !p.accept('}') {
		if p.attr == 0 && p.kind != stringToken || p.attr.Form() == ir.TypeForm && p.at(p.end) != '(' {
			p.unexpected("a function attribute or '}'")
		}
		attrs = append(attrs, p.attribute())
	}
	put(&p.attrs.groups, number, attrs)
}

// finishAttrs merges the groups into the sets that name them. As in LLVM, a
// group that is never defined is empty, and a function's align is no attribute.
func (p *parser) finishAttrs() {
	s := &p.attrs
	for i := range s.sets {
		set := &s.sets[i]
		if len(set.groups) > 0 {
			for _, number := range set.groups {
				p.spend(uint64(len(s.groups[number])))
				set.attrs = append(set.attrs, s.groups[number]...)
			}
			set.attrs = slices.Clip(ir.NewAttrSet(set.attrs...).Upgraded(true))
		}
	}
	for _, u := range s.unfilled {
		u.list.Fn = s.set(u.fn)
	}
	for _, f := range p.m.Funcs {
		align := f.Attrs.OfFunc().Get(ir.AttrAlign)
		if align != nil {
			f.Align = ir.AlignOf(align.Int)
		}
	}
	for _, u := range s.unfilled {
		if u.list.Fn.Has(ir.AttrAlign) {
			u.list.Fn = u.list.Fn.Without(ir.AttrAlign)
		}
	}
}

func (p *parser) attribute() ir.Attr {
	if p.kind == stringToken {
		attr := ir.Attr{Kind: ir.AttrString, Key: p.string()}
		if p.accept('=') {
			attr.Val = p.string()
		}
		return attr
	}
	attr := ir.Attr{Kind: p.attr}
	p.next()
	switch attr.Kind.Form() {
	case ir.IntForm:
		attr.Int = p.attrNumber(attr.Kind)
	case ir.TypeForm:
		if p.accept('(') {
			attr.Type = p.typ()
			p.expect(')')
		}
	case ir.RangeForm:
		p.expect('(')
		pos, t := p.pos(), p.typ()
		if !t.IsInteger() {
			p.badType(pos, t, "the type of a range")
		}
		attr.Ranges = []ir.Range{p.bounds(t)}
	case ir.RangeListForm:
		p.expect('(')
		for more := true; more; more = p.more(false, ')') {
			p.expect('(')
			attr.Ranges = append(attr.Ranges, p.bounds(p.m.I64))
		}
	}
	return attr
}

// bounds reads "low, high)".
func (p *parser) bounds(t *ir.Type) ir.Range {
	bound := func(after tokenKind) *big.Int {
		n := p.integer(t).Big()
		p.expect(after)
		return n
	}
	return ir.Range{Bits: t.Bits, Low: bound(','), High: bound(')')}
}

// attrNumber reads what follows the keyword of an attribute that is held as a number.
func (p *parser) attrNumber(kind ir.AttrKind) (n uint64) {
	switch {
	case p.kind == '(':
	case kind == ir.AttrAlign || kind == ir.AttrAlignStack:
		p.accept('=')
		return p.alignment().Bytes()
	case kind == ir.AttrUWTable:
		return ir.AsyncUnwindTable
	case kind == ir.AttrDeadOnReturn:
		return 0
	}
	p.expect('(')
	switch kind {
	case ir.AttrAlign, ir.AttrAlignStack:
		n = p.alignment().Bytes()
	case ir.AttrUWTable:
		n = uint64(p.expectOneOf(unwindTableWords[:]))
	case ir.AttrAllocSize, ir.AttrVScaleRange:
		first, second := p.uint(32), uint64(noCountArgument)
		if p.accept(',') {
			second = p.uint(32)
		} else if kind == ir.AttrVScaleRange {
			second = first
		}
		n = first<<32 | second
	case ir.AttrAllocKind:
		n = p.allocKind()
	case ir.AttrMemory:
		n = uint64(p.memoryEffects())
	case ir.AttrNoFPClass:
		n = p.floatClasses()
	case ir.AttrCaptures:
		n = p.captures()
	case ir.AttrDenormalFPEnv:
		n = p.denormalModes()
	default:
		if p.kind == intToken && p.number == 0 {
			p.unexpected("a count of bytes above 0")
		}
		n = p.uint(64)
	}
	p.expect(')')
	return n
}

func (p *parser) allocKind() (kinds uint64) {
	for word := range strings.SplitSeq(p.text, ",") {
		mask, ok := lookupMask(allocKindWords[:], word)
		kinds |= mask
		if !ok {
			p.unexpected(`kinds of allocation, such as "alloc,zeroed"`)
		}
	}
	p.expect(stringToken)
	return kinds
}

func (p *parser) mask(words []maskWord) uint64 {
	mask, ok := lookupMask(words, p.text)
	if !ok || p.kind != wordToken {
		p.unexpected("a word such as " + words[0].word + " or " + words[1].word)
	}
	p.next()
	return mask
}

func (p *parser) floatClasses() uint64 {
	if p.kind == intToken {
		return p.uint(10)
	}
	classes := p.mask(floatClassWords[:])
	for p.kind != ')' {
		classes |= p.mask(floatClassWords[:])
	}
	return classes
}

// acceptLabel takes "word:", with or without a space before the colon.
func (p *parser) acceptLabel(word string) bool {
	if p.text != word || p.kind != labelName && p.kind != wordToken {
		return false
	}
	if !p.accept(labelName) {
		p.next()
		p.expect(':')
	}
	return true
}

func (p *parser) memoryEffects() (effects ir.Memory) {
	access := func() ir.Access { return ir.Access(p.expectOneOf(accessWords[:])) }
	for first := true; first || p.accept(','); first = false {
		at := slices.Index(placeWords[:], p.text)
		switch {
		case at >= 0 && p.text != "" && p.acceptLabel(p.text):
			effects = effects.With(ir.MemoryPlace(at), access())
		case p.acceptLabel("target_mem"):
			both := access()
			effects = effects.With(ir.TargetMem0, both).With(ir.TargetMem1, both)
		case first:
			effects = ir.Everywhere(access())
		default:
			p.unexpected("a sort of memory, such as argmem:")
		}
	}
	return effects
}

// captures returns what escapes by other ways in the high four bits, and through the result in the low four.
func (p *parser) captures() uint64 {
	var other, returned uint64
	inResult := false
	for more := true; more; more = p.accept(',') {
		inResult = inResult || p.acceptLabel("ret")
		if inResult {
			returned |= p.mask(captureWords[:])
		} else {
			other |= p.mask(captureWords[:])
		}
	}
	if !inResult {
		returned = other
	}
	return other<<4 | returned
}

func (p *parser) denormalModes() uint64 {
	mode := func() uint64 {
		output := p.expectOneOf(denormalWords[:])
		input := output
		if p.accept('|') {
			input = p.expectOneOf(denormalWords[:])
		}
		return uint64(input<<2 | output)
	}
	var general uint64
	if p.text != "float" {
		general = mode()
		if !p.accept(',') {
			return general<<4 | general
		}
	}
	if !p.acceptLabel("float") {
		p.unexpected("'float:'")
	}
	return mode()<<4 | general
}
