// Package diag holds located errors and warnings.
//
// Inside the translator a problem is an [Error] whose place is a byte offset.
// At the public API, [Source.Locate] turns it into a [Diagnostic], which names
// the file, the line and the column.
package diag

import (
	"fmt"
	"slices"
)

// Pos is a place in the input. The zero Pos is no place.
type Pos uint32

// At returns the place of a byte offset.
func At(offset int) Pos { return Pos(offset + 1) }

// Offset returns the byte offset, or -1 for no place.
func (p Pos) Offset() int { return int(p) - 1 }

// Kind says what sort of problem a diagnostic reports.
type Kind uint8

// The values are public API: new kinds go at the end.
const (
	Invalid        Kind = iota + 1 // the input is damaged or breaks its format's rules
	Unsupported                    // the input is valid but has no translation
	NeedsExtension                 // a SPIR-V extension that is not enabled would translate it
	NeedsVersion                   // a later SPIR-V version or LLVM release would hold it
	TooLarge                       // the input is past a stated limit
	BadOption                      // an option is wrong, or does not fit the input
	Lossy                          // a warning: the output does not keep something
	Internal                       // a bug in llspv
)

// String returns the kind's name in reports.
func (k Kind) String() string {
	names := [...]string{"unknown", "invalid", "unsupported", "needs-extension", "needs-version", "too-large", "bad-option", "lossy", "internal"}
	if int(k) >= len(names) {
		k = 0
	}
	return names[k]
}

// Error is a problem whose place is still a byte offset.
type Error struct {
	Pos      Pos
	Kind     Kind
	Function string
	Cause    string
	Remedy   string
}

// Errorf returns a problem of the given kind at pos.
func Errorf(pos Pos, kind Kind, format string, args ...any) *Error {
	return &Error{Pos: pos, Kind: kind, Cause: fmt.Sprintf(format, args...)}
}

// In names the function that holds the problem, unless one is named already.
func (e *Error) In(function string) *Error {
	if e.Function == "" {
		e.Function = function
	}
	return e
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
		*w = append(*w, Errorf(e.Pos, Lossy, "there are more warnings than the first %d, which are shown", mostWarnings).Hint("mend those to see the rest"))
	default:
		*w = append(*w, e)
	}
}
