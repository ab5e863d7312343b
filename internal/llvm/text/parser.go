// Package text reads and writes LLVM IR as text.
//
// [Parse] takes the text of LLVM 9 to 23 and keeps what it says: it upgrades
// nothing and folds nothing. Every name is then defined, and every use has the
// type of its definition; the other rules of the language are for [ir.Verify].
//
// [Print] writes a module for one release, laid out as that release's llvm-dis would.
package text

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// pointerStyle says how pointer types are read.
type pointerStyle uint8

const (
	undecided pointerStyle = iota // no pointer type has come yet
	typedPointers
	opaquePointers
)

// errOtherStyle abandons a reading that assumed the wrong style of pointers.
var errOtherStyle = errors.New("the text has the other style of pointers")

// Parse reads a module. The module is Typed if the text never says ptr and its
// pointees agree everywhere; otherwise T* means ptr, as it does from LLVM 17 on.
// Its names are views of data, which must not change while it is in use.
func Parse(ctx context.Context, data []byte) (*ir.Module, error) {
	src := unsafe.String(unsafe.SliceData(data), len(data))
	m, err := parseAs(ctx, src, undecided)
	if errors.Is(err, errOtherStyle) {
		m, err = parseAs(ctx, src, typedPointers)
		if err != nil {
			return parseAs(ctx, src, opaquePointers)
		}
	}
	return m, err
}

type parser struct {
	token

	ctx      context.Context
	src      string
	before   int // where the last token ended
	keywords *keywordTable
	style    pointerStyle
	depth    int
	expanded uint64 // how many bytes and lanes short constants have stood for

	m       *ir.Module
	types   typeScope
	globals globalScope
	attrs   attrScope
	nodes   nodeScope
	locals  localScope
	f       *ir.Func // whose body is being read

	// Stacks for the lists being read, which may nest.
	valueStack []*ir.Value
	typeStack  []*ir.Type
	nodeStack  []*ir.Metadata
}

func parseAs(ctx context.Context, src string, style pointerStyle) (m *ir.Module, err error) {
	defer diag.Catch(&err)
	p := &parser{ctx: ctx, src: src, keywords: keywords(), style: style, m: ir.NewModule()}
	p.m.Typed = style == typedPointers
	p.nodes.numbered.bound, p.locals.numbered.bound = denseBound(src), denseBound(src)
	p.end = len(src) - len(strings.TrimPrefix(src, "\ufeff"))
	p.next()
	for count := 0; p.kind != endOfFile; count++ {
		if count%pollEvery == 0 {
			diag.Poll(ctx)
		}
		p.topLevel()
	}
	p.finishTypes()
	p.finishMetadata()
	p.finishAttrs()
	p.finishGlobals()
	return p.m, nil
}

// pollEvery is how many short steps go between looks at the context.
const pollEvery = 1024

func (p *parser) topLevel() {
	switch p.kind {
	case metaNumber:
		p.nodeDefinition()
	case metaName:
		p.namedMetadata()
	case globalName, globalNumber:
		p.globalDefinition()
	case localName, localNumber:
		p.typeDefinition()
	case comdatName:
		p.comdatDefinition()
	case '^':
		p.skipSummary()
	default:
		p.topLevelWord()
	}
}

func (p *parser) topLevelWord() {
	switch {
	case p.acceptWord("define"):
		p.functionDefinition()
	case p.acceptWord("declare"):
		p.functionDeclaration()
	case p.acceptWord("attributes"):
		p.attrGroup()
	case p.acceptWord("source_filename"):
		p.expect('=')
		p.m.SourceName = p.string()
	case p.acceptWord("target"):
		p.targetDefinition()
	case p.acceptWord("module"):
		p.moduleAsm()
	case p.acceptWord("deplibs"): // ignored since LLVM 3.2
		p.expect('=')
		p.skipBracketed('[', ']')
	case p.isWord("uselistorder") || p.isWord("uselistorder_bb"):
		p.skipUseListOrder()
	default:
		p.unexpected("a definition, such as define, declare, @name = or !0 =")
	}
}

func (p *parser) targetDefinition() {
	if p.acceptWord("triple") {
		p.expect('=')
		p.m.Triple = p.string()
		return
	}
	if !p.acceptWord("datalayout") {
		p.unexpected("triple or datalayout")
	}
	p.expect('=')
	pos := p.pos()
	p.m.DataLayout = p.string()
	_, err := ir.ParseLayout(p.m.DataLayout)
	if err != nil {
		p.fail(p.errorAt(pos, "%v", err).Hint("copy the layout from what clang writes for the target, or leave it out"))
	}
}

func (p *parser) moduleAsm() {
	p.expectWord("asm")
	var target ir.AsmTarget
	for first, listed := true, p.accept('('); listed && p.more(first, ')'); first = false {
		pos := p.pos()
		if !target.Set(p.textOf(labelName), p.string()) {
			p.fail(p.errorAt(pos, "module assembly has no property %s", p.spellingAt(pos)).Hint(syntaxHint))
		}
	}
	p.m.StartAsmPart(target)
	for more := true; more; more = p.kind == stringToken {
		line := p.string()
		p.globals.asm.WriteString(line)
		if !strings.HasSuffix(line, "\n") && p.globals.asm.Len() > 0 {
			p.globals.asm.WriteByte('\n')
		}
	}
	p.m.Asm = p.globals.asm.String()
}

// skipSummary passes over an entry of the ThinLTO index, which only restates the module.
func (p *parser) skipSummary() {
	p.next()
	p.uint(32)
	p.expect('=')
	p.expect(labelName)
	if !p.accept(intToken) {
		p.skipBracketed('(', ')')
	}
}

// skipUseListOrder passes over a directive that has no bearing on meaning.
func (p *parser) skipUseListOrder() {
	p.next()
	for open := 0; open > 0 || p.kind != ','; p.next() {
		switch p.kind {
		case '(', '[', '{', '<':
			open++
		case ')', ']', '}', '>':
			open--
		case endOfFile:
			p.unexpected("','")
		}
	}
	p.next()
	if p.accept(localName) || p.accept(localNumber) {
		p.expect(',')
	}
	p.skipBracketed('{', '}')
}

func (p *parser) skipBracketed(open, closing tokenKind) {
	p.expect(open)
	for depth := 1; depth > 0; p.next() {
		switch p.kind {
		case open:
			depth++
		case closing:
			depth--
		case endOfFile:
			p.expect(closing)
		}
	}
}

func (p *parser) pos() diag.Pos { return diag.At(p.start) }

func (p *parser) accept(kind tokenKind) bool {
	if p.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tokenKind) {
	if p.kind != kind {
		p.unexpected(kind.describe())
	}
	p.next()
}

func (p *parser) isWord(word string) bool { return p.kind == wordToken && p.text == word }

func (p *parser) acceptWord(word string) bool {
	if !p.isWord(word) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.unexpected("'" + word + "'")
	}
}

// acceptOneOf takes one of the words and returns its index.
func (p *parser) acceptOneOf(words []string) (int, bool) {
	if p.kind == wordToken {
		at := slices.Index(words, p.text)
		if at >= 0 {
			p.next()
			return at, true
		}
	}
	return 0, false
}

func (p *parser) expectOneOf(words []string) int {
	at, ok := p.acceptOneOf(words)
	if !ok {
		p.unexpected("one of " + strings.Join(strings.Fields(strings.Join(words, " ")), ", "))
	}
	return at
}

// namedEnum is an enumeration whose String is its keyword.
type namedEnum interface {
	~uint8
	String() string
}

// acceptEnum takes the keyword of a value from first to last.
func acceptEnum[E namedEnum](p *parser, first, last E) (E, bool) {
	for e := first; e <= last && p.kind == wordToken; e++ {
		if p.acceptWord(e.String()) {
			return e, true
		}
	}
	return 0, false
}

func expectEnum[E namedEnum](p *parser, first, last E, what string) E {
	e, ok := acceptEnum(p, first, last)
	if !ok {
		p.unexpected(what + ", such as " + last.String())
	}
	return e
}

// more steps through a list that commas divide and closing ends. It reports
// whether another item follows, and is called with first set before the first one.
func (p *parser) more(first bool, closing tokenKind) bool {
	switch {
	case p.accept(closing):
		return false
	case !first && !p.accept(','):
		p.unexpected("',' or " + closing.describe())
	}
	return true
}

// textOf returns the text of a token of this kind, and moves on.
func (p *parser) textOf(kind tokenKind) string {
	text := p.text
	p.expect(kind)
	return text
}

func (p *parser) string() string { return p.textOf(stringToken) }

// uint reads a number that fits so many bits.
func (p *parser) uint(bits int) uint64 {
	n, fits := p.number, p.kind == intToken && p.text[0] != '-'
	if fits && len(p.text) > shortDigits {
		var err error
		n, err = strconv.ParseUint(p.text, 10, 64)
		fits = err == nil
	} else if p.kind == wordToken && strings.HasPrefix(p.text, "u0x") {
		var err error
		n, err = strconv.ParseUint(p.text[3:], 16, 64)
		fits = err == nil
	}
	most := uint64(math.MaxUint64) >> (64 - bits)
	if !fits || n > most {
		p.unexpected("a number from 0 to " + strconv.FormatUint(most, 10))
	}
	p.next()
	return n
}

// int reads a signed number that fits so many bits.
func (p *parser) int(bits int) int64 {
	n, err := strconv.ParseInt(p.text, 10, bits)
	if p.kind != intToken || err != nil {
		p.unexpected("a signed number of " + strconv.Itoa(bits) + " bits")
	}
	p.next()
	return n
}

func (p *parser) uintInParens(bits int) uint64 {
	p.expect('(')
	n := p.uint(bits)
	p.expect(')')
	return n
}

// nest notes one more level of nesting, which the caller ends with p.depth--.
func (p *parser) nest() {
	p.depth++
	if p.depth > limit.Nesting {
		p.fail(limit.Exceeded(p.pos(), "the depth of nesting", uint64(p.depth), limit.Nesting))
	}
}
