package diag

import (
	"bytes"
	"errors"
	"runtime/debug"
	"unicode/utf8"

	"github.com/llspv/llspv/diagnostic"
)

// Diagnostic is an error or a warning as the public API gives it.
type Diagnostic = diagnostic.Error

// Printable is [diagnostic.Printable].
func Printable(text string) string { return diagnostic.Printable(text) }

// Source is the input that positions refer to.
type Source struct {
	Name string
	Data []byte
	Text bool // positions become lines and columns
}

func (s Source) locate(e *Error) *Diagnostic {
	d := &Diagnostic{
		Kind: e.Kind, Code: e.Code, Facts: e.Facts, Cause: e.Cause, Hint: e.Remedy,
		File: s.Name, Offset: e.Pos.Offset(), Function: e.Function,
	}
	if s.Text && d.Offset >= 0 && d.Offset <= len(s.Data) {
		before := bytes.TrimPrefix(s.Data[:d.Offset], []byte("\ufeff"))
		d.Line = 1 + bytes.Count(before, []byte{'\n'})
		d.Column = 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	}
	return d
}

// Locate turns an [Error] into a [Diagnostic], and names the input in one that names none. Other errors, and nil, pass through.
func (s Source) Locate(err error) error {
	e, ok := errors.AsType[*Error](err)
	if ok {
		return s.locate(e)
	}
	d, ok := errors.AsType[*Diagnostic](err)
	if ok && d.File == "" {
		d.File = s.Name
	}
	return err
}

// LocateWarnings turns warnings into diagnostics.
func (s Source) LocateWarnings(warnings Warnings) []*Diagnostic {
	var located []*Diagnostic
	for _, w := range warnings {
		d := s.locate(w)
		d.Warning = true
		located = append(located, d)
	}
	return located
}

// Guard, when deferred by a public function, locates its error. It is also the
// last line of defence: any panic becomes an error, so a host process lives on.
func (s Source) Guard(err *error) {
	switch r := recover().(type) {
	case nil:
	case bailout:
		*err = r.err
	default:
		*err = Errorf(0, Internal, "internal error: %v", r).
			Hint("this is a bug in llspv; please report it with the input and this trace:\n%s", debug.Stack())
	}
	*err = s.Locate(*err)
}
