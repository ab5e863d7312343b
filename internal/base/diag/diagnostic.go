package diag

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Diagnostic is an error or a warning, with its place, its cause and the way out.
type Diagnostic struct {
	Kind     Kind
	Warning  bool
	File     string // the input's name, if the caller gave one
	Line     int    // from 1, for text input; else 0
	Column   int    // from 1, in characters, for text input; else 0
	Offset   int    // in bytes from the start of the input, or -1
	Function string // without the @; empty outside a function
	Cause    string
	Hint     string
}

// Error formats the diagnostic as compilers do, with the hint on a second line.
func (d *Diagnostic) Error() string {
	var s strings.Builder
	place := d.File
	switch {
	case d.Line > 0:
		place = fmt.Sprintf("%s:%d:%d", place, d.Line, d.Column)
	case d.Offset >= 0:
		place = fmt.Sprintf("%s:offset %#x", place, d.Offset)
	}
	if place != "" {
		s.WriteString(strings.TrimPrefix(place, ":") + ": ")
	}
	if d.Warning {
		s.WriteString("warning: ")
	} else {
		s.WriteString("error: ")
	}
	if d.Function != "" {
		s.WriteString("in @" + Printable(d.Function) + ": ")
	}
	s.WriteString(d.Cause)
	if d.Hint != "" {
		s.WriteString("\n  hint: " + d.Hint)
	}
	return escapeControls(s.String(), "\n\t")
}

// Printable spells control characters as LLVM does in names, so that text from an input cannot steer a terminal.
func Printable(text string) string { return escapeControls(text, "\t") }

func escapeControls(text, kept string) string {
	var s strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && !strings.ContainsRune(kept, r) {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&s, `\%02X`, b)
			}
		} else {
			s.WriteString(text[:size])
		}
		text = text[size:]
	}
	return s.String()
}

// Source is the input that positions refer to.
type Source struct {
	Name string
	Data []byte
	Text bool // positions become lines and columns
}

func (s Source) locate(e *Error) *Diagnostic {
	d := &Diagnostic{Kind: e.Kind, File: s.Name, Offset: e.Pos.Offset(), Function: e.Function, Cause: e.Cause, Hint: e.Remedy}
	if s.Text && d.Offset >= 0 && d.Offset <= len(s.Data) {
		before := bytes.TrimPrefix(s.Data[:d.Offset], []byte("\ufeff"))
		d.Line = 1 + bytes.Count(before, []byte{'\n'})
		d.Column = 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	}
	return d
}

// Locate turns an [Error] into a [Diagnostic], and names the input in one that names none. Other errors, and nil, pass through.
func (s Source) Locate(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return s.locate(e)
	}
	if d, ok := errors.AsType[*Diagnostic](err); ok && d.File == "" {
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
