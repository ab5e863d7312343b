// Package diag holds located errors and warnings.
//
// Inside the translator a problem is an [Error] whose place is a byte offset.
// At the public API, [Source.Locate] turns it into a [Diagnostic], which names
// the file, the line and the column.
package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
)

// Pos is a place in the input. The zero Pos is no place.
type Pos uint32

// At returns the place of a byte offset.
func At(offset int) Pos { return Pos(offset + 1) }

// Offset returns the byte offset, or -1 for no place.
func (p Pos) Offset() int { return int(p) - 1 }

// Kind says what sort of problem a diagnostic reports.
type Kind = diagnostic.Kind

// The kinds.
const (
	Invalid        = diagnostic.Invalid
	Unsupported    = diagnostic.Unsupported
	NeedsExtension = diagnostic.NeedsExtension
	NeedsVersion   = diagnostic.NeedsVersion
	TooLarge       = diagnostic.TooLarge
	BadOption      = diagnostic.BadOption
	Lossy          = diagnostic.Lossy
	Internal       = diagnostic.Internal
)

// Facts are what a program may want of a problem without reading its cause.
type Facts = diagnostic.Facts

// Error is a problem whose place is still a byte offset.
type Error struct {
	Pos      Pos
	Kind     Kind
	Code     diagnostic.Code
	Facts    Facts
	Function string
	Cause    string
	Remedy   string
}

// New returns a problem at pos. Its kind follows from its code.
func New(pos Pos, code diagnostic.Code, format string, args ...any) *Error {
	return &Error{Pos: pos, Kind: kindOf(code), Code: code, Cause: fmt.Sprintf(format, args...)}
}

// Errorf is [New] for a problem that has only the general code of its kind.
func Errorf(pos Pos, kind Kind, format string, args ...any) *Error {
	return New(pos, generalCodes[kind], format, args...)
}

// With gives the problem its facts.
func (e *Error) With(facts Facts) *Error {
	e.Facts = facts
	return e
}

// In names the function that holds the problem, unless one is named already.
func (e *Error) In(function string) *Error {
	if e.Function == "" {
		e.Function = function
	}
	return e
}

// About names the global outside any function that the problem lies in, unless the cause names it already.
func (e *Error) About(symbol string) {
	if !strings.Contains(e.Cause, "@"+symbol) {
		e.Cause = "in @" + diagnostic.Printable(symbol) + ": " + e.Cause
	}
}

// Hint gives the way out.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Remedy = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return Source{}.locate(e).Error() }

// Warnings collects the warnings of one translation, in order.
type Warnings []*Error

// mostWarnings keeps the cost of comparing and locating warnings in proportion to the input.
const mostWarnings = 100

// Add records a warning, unless one with the same cause is recorded. Past mostWarnings, it records only that there were more.
func (w *Warnings) Add(e *Error) {
	switch {
	case len(*w) > mostWarnings || slices.ContainsFunc(*w, func(old *Error) bool { return old.Cause == e.Cause }):
	case len(*w) == mostWarnings:
		*w = append(*w, Errorf(e.Pos, Lossy, "there are more warnings than the first %d, which are shown",
			mostWarnings).Hint("mend those to see the rest"))
	default:
		*w = append(*w, e)
	}
}
