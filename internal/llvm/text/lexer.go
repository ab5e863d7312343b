package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/llspv/llspv/internal/base/diag"
)

// tokenKind is the sort of a token. Punctuation is its own character.
type tokenKind uint8

const (
	endOfFile    tokenKind = 0
	wordToken    tokenKind = iota + 128 // a keyword or other bare word
	labelName                           // name: or "name":
	labelNumber                         // 7:
	localName                           // %name
	localNumber                         // %7
	globalName                          // @name
	globalNumber                        // @7
	comdatName                          // $name
	metaName                            // !name
	metaNumber                          // !7
	metaString                          // !"text"
	groupNumber                         // #7
	recordName                          // #dbg_value
	stringToken                         // "text"
	intToken                            // 7 or -7, with the magnitude in number if it is short
	floatToken                          // any other literal that starts with a digit or a sign
	intType                             // i32
	ellipsis                            // ...
)

// token is the parser's view of the input. Assigning a saved token goes back to it.
type token struct {
	kind       tokenKind
	start, end int
	text       string // a name or a string, unescaped; else the spelling of a word or a number
	number     uint64
	keyword    // what the word means; zero for other tokens
}

// shortDigits is how many decimal digits always fit an int64.
const shortDigits = 18

// nameChars marks the bytes of an unquoted name.
const nameChars = "" +
	"................" + "................" + "....n........nn." + "nnnnnnnnnn......" +
	".nnnnnnnnnnnnnnn" + "nnnnnnnnnnn....n" + ".nnnnnnnnnnnnnnn" + "nnnnnnnnnnn....." +
	"................" + "................" + "................" + "................" +
	"................" + "................" + "................" + "................"

func isNameChar(c byte) bool { return nameChars[c] == 'n' }
func isDigit(c byte) bool    { return c-'0' < 10 }
func isLetter(c byte) bool   { return (c|0x20)-'a' < 26 }

// at returns the byte at an offset, or 0 past the end.
func (p *parser) at(i int) byte {
	if i < len(p.src) {
		return p.src[i]
	}
	return 0
}

func (p *parser) nameEnd(i int) int {
	src := p.src
	for i < len(src) && isNameChar(src[i]) {
		i++
	}
	return i
}

// next moves to the next token.
func (p *parser) next() {
	src, i := p.src, p.end
	p.before, p.keyword = i, keyword{}
	if i < len(src) {
		i += oneIf(src[i] == ' ') // with no branch, since a token follows a space about as often as not
	}
	for ; i < len(src); i++ {
		c := src[i]
		if c == ' ' {
			continue
		}
		p.start = i
		switch c {
		case '\n', '\r', '\t', 0:
			continue
		case ';', '/':
			i = p.commentEnd(i) - 1
			continue
		case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':', '^':
			p.kind, p.end = tokenKind(c), i+1
		case '%':
			p.lexName(i+1, localName, localNumber)
		case '@':
			p.lexName(i+1, globalName, globalNumber)
		case '!':
			p.lexMetadata(i + 1)
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+':
			p.lexNumber(i)
		case '"':
			p.lexString(i, stringToken)
			if p.at(p.end) == ':' {
				p.kind, p.end = labelName, p.end+1
				p.checkName()
			}
		case '#':
			p.lexName(i+1, recordName, groupNumber)
		default:
			p.lexWord(i)
		}
		return
	}
	p.kind, p.start, p.end = endOfFile, len(src), len(src)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (p *parser) commentEnd(i int) int {
	rest := p.src[i:]
	if rest[0] == ';' {
		n := strings.IndexByte(rest[:min(len(rest), 256)], '\n')
		if n >= 0 && strings.IndexByte(rest[:n], '\r') < 0 {
			return i + n
		}
		n = strings.IndexAny(rest, "\r\n")
		if n >= 0 {
			return i + n
		}
		return len(p.src)
	}
	if !strings.HasPrefix(rest, "/*") {
		p.badCharacter(i)
	}
	n := strings.Index(rest[2:], "*/")
	if n < 0 {
		p.fail(p.errorf("the comment has no end").Hint("close it with */"))
	}
	return i + n + 4
}

func (p *parser) badCharacter(i int) {
	c, _ := utf8.DecodeRuneInString(p.src[i:])
	p.fail(p.errorAt(diag.At(i), "unexpected character %q", c).
		Hint(`a name with other characters than letters, digits and -$._ needs quotes, as in %%"a b"`))
}

func (p *parser) lexWord(i int) {
	end := p.nameEnd(i)
	word := p.src[i:end]
	p.kind, p.text, p.end = wordToken, word, end
	switch c := p.src[i]; {
	case end == i:
		p.badCharacter(i)
	case p.at(end) == ':':
		p.kind, p.end = labelName, end+1
	case c == 'i' && len(word) > 1 && isDigit(word[1]):
		n, stop := p.digits(i + 1)
		if stop == end && len(word) < shortDigits {
			p.kind, p.number = intType, n
		}
	case c == '$':
		p.lexName(i+1, comdatName, comdatName)
	case word == "...":
		p.kind = ellipsis
	default:
		p.keyword = p.keywords.lookup(word)
	}
}

// digits reads decimal digits. The value is right if there are at most shortDigits.
func (p *parser) digits(i int) (n uint64, end int) {
	for src := p.src; i < len(src) && isDigit(src[i]); i++ {
		n = n*10 + uint64(src[i]-'0')
	}
	return n, i
}

// lexName reads what follows a sigil.
func (p *parser) lexName(i int, named, numbered tokenKind) {
	c := p.at(i)
	switch {
	case isDigit(c) && numbered != named:
		p.kind = numbered
		p.number, p.end = p.digits(i)
		if p.end-i > shortDigits || p.number >= 1<<32 {
			p.fail(p.errorf("%s is too large a number", p.spelling()).Hint("numbers that stand for names have 32 bits"))
		}
	case c == '"':
		p.lexString(i, named)
		p.checkName()
	case isNameChar(c):
		p.kind, p.end = named, p.nameEnd(i)
		p.text = p.src[i:p.end]
	default:
		p.fail(p.errorf("expected a name or a number after %q", p.src[i-1]).Hint(syntaxHint))
	}
}

func (p *parser) checkName() {
	if strings.IndexByte(p.text, 0) >= 0 {
		p.fail(p.errorf("a name holds a zero byte").Hint(`remove the \00`))
	}
}

func (p *parser) lexMetadata(i int) {
	c := p.at(i)
	switch {
	case isDigit(c):
		p.lexName(i, metaName, metaNumber)
	case c == '"':
		p.lexString(i, metaString)
	case isNameChar(c) || c == '\\':
		end := p.nameEnd(i)
		for p.at(end) == '\\' {
			end = p.nameEnd(end + 1)
		}
		p.kind, p.text, p.end = metaName, unescape(p.src[i:end]), end
	default:
		p.kind, p.end = '!', i
	}
}

func (p *parser) lexString(quote int, kind tokenKind) {
	rest := p.src[quote+1:]
	n := strings.IndexByte(rest, '"')
	if n < 0 {
		p.fail(p.errorf("the string has no closing quote").Hint(`a quote inside a string is written \22`))
	}
	p.kind, p.text, p.end = kind, unescape(rest[:n]), quote+n+2
}

func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	var plain strings.Builder
	plain.Grow(len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			code, err := strconv.ParseUint(s[i+1:i+3], 16, 8)
			if err == nil {
				c, i = byte(code), i+2
			}
		}
		plain.WriteByte(c)
	}
	return plain.String()
}

// lexNumber reads a number, or a label that starts as one does.
func (p *parser) lexNumber(i int) {
	first := i
	if !isDigit(p.src[i]) {
		first++
	}
	p.number, p.end = p.digits(first)
	next := p.at(p.end)
	if !isNameChar(next) && next != ':' && p.end > first && p.src[i] != '+' {
		p.kind, p.text = intToken, p.src[i:p.end]
		return
	}
	end := p.nameEnd(first)
	c := p.at(end)
	switch {
	case c == ':' && first == i && end == p.end:
		p.lexName(i, labelName, labelNumber)
		p.end++
		return
	case c == ':':
		p.kind, p.text, p.end = labelName, p.src[i:end], end+1
		return
	case p.src[p.end:end] == "x" && first == i: // the length in <4x i32>
		p.kind, p.text = intToken, p.src[i:p.end]
		return
	case c == '+' && strings.IndexByte("eEpP", p.src[end-1]) >= 0:
		end = p.nameEnd(end + 1)
	}
	p.kind, p.text, p.end = floatToken, p.src[i:end], end
}
