package text

import (
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

const syntaxHint = "llspv reads the syntax of LLVM 9 to 23; see https://llvm.org/docs/LangRef.html"

func (p *parser) errorAt(pos diag.Pos, format string, args ...any) *diag.Error {
	return diag.New(pos, diagnostic.IRSyntax, format, args...)
}

// errorf returns an error at the current token.
func (p *parser) errorf(format string, args ...any) *diag.Error {
	return p.errorAt(p.pos(), format, args...)
}

func (p *parser) fail(err *diag.Error) {
	if p.f != nil {
		err.In(p.f.Name())
	}
	diag.Bail(err)
}

func (p *parser) unexpected(wanted string) {
	if p.kind == endOfFile {
		p.fail(p.errorf("expected %s, but the file ends", wanted).Hint("the file may have been cut short"))
	}
	p.fail(p.errorf("expected %s, found %q", wanted, p.spelling()).Hint(syntaxHint))
}

// spelling returns the current token as it is written, cut short if long.
func (p *parser) spelling() string {
	const longest = 60
	if p.end-p.start > longest {
		return strings.ToValidUTF8(p.src[p.start:p.start+longest], "") + "..."
	}
	return p.src[p.start:p.end]
}

// spellingAt returns the token that starts at pos, and leaves the parser there. It serves errors only.
func (p *parser) spellingAt(pos diag.Pos) string {
	p.end = pos.Offset()
	p.next()
	return strings.TrimSuffix(p.spelling(), ":")
}

func (p *parser) undefined(pos diag.Pos, what string) {
	p.fail(p.errorAt(pos, "%s %s is used but never defined", what, p.spellingAt(pos)).
		Hint("define it, or correct the name"))
}

func (p *parser) redefined(pos diag.Pos) {
	p.fail(p.errorAt(pos, "%s is defined twice", p.spellingAt(pos)).Hint("give one of the two another name"))
}

// requireType fails unless the value that is written at pos has the type that its use gives it.
func (p *parser) requireType(pos diag.Pos, actual, wanted *ir.Type) {
	if actual != wanted {
		p.fail(p.errorAt(pos, "%s has type %v, but is used as %v", p.spellingAt(pos), actual, wanted).
			Hint("correct the type, or convert the value first"))
	}
}

// badType fails because t, written at pos, cannot be what it stands for there.
func (p *parser) badType(pos diag.Pos, t *ir.Type, role string) {
	p.fail(p.errorAt(pos, "%v cannot be %s", t, role).Hint("use a type that LLVM's language reference allows there"))
}

func (k tokenKind) describe() string {
	switch k {
	case stringToken:
		return "a quoted string"
	case labelName:
		return "a name and a colon"
	case comdatName:
		return "a comdat such as $name"
	case metaName:
		return "a metadata name such as !dbg"
	case groupNumber:
		return "an attribute group such as #0"
	default:
		return "'" + string(rune(k)) + "'"
	}
}
