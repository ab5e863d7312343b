// Package diagnostic declares the errors and warnings of packages forward, reverse, roundtrip and spvbin.
//
// Each of those calls [Error] by its own name, so [errors.As] finds it under any of them.
package diagnostic

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is an error or a warning, with its place, its cause and the way out.
type Error struct {
	Kind     Kind   // the sort of problem
	Code     Code   // which problem it is; never empty
	Warning  bool   // there is a result all the same
	File     string // the input's name, if the caller gave one
	Line     int    // from 1, for text input; else 0
	Column   int    // from 1, in characters, for text input; else 0
	Offset   int    // in bytes from the start of the input, or -1
	Function string // without the @; empty outside a function
	Cause    string // for people; its words may change between releases
	Hint     string // the way out
	Facts    Facts  // for programs
}

// Facts are parts of a cause, as data. An error leaves zero those that it does not have.
type Facts struct {
	Subject string // what is refused: an instruction, an intrinsic, a type, an extension or a triple
	Part    string // which operand or aspect of it is at fault
	Needs   string // the extension that would allow it, or what the part must be
	Found   uint64 // the number at fault: a width, a length, an opcode or the word of a SPIR-V version
	Most    uint64 // the greatest that is allowed
}

// Error formats the diagnostic as compilers do, with the hint on a second line.
func (d *Error) Error() string {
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
