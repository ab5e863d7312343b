package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/llspv/llspv/cmd/llspv/internal/peer"
	"github.com/llspv/llspv/diagnostic"
)

// describe formats an error or a warning, with its code and llvm-spirv's phrase for it, if there is one.
func describe(e *diagnostic.Error) string {
	text := e.Error() + "\n  code: " + string(e.Code)
	phrase := peer.Phrase(e)
	if phrase == "" {
		return text
	}
	return text + "\n  in llvm-spirv's words: " + strings.ReplaceAll(phrase, "\n", "\n    ")
}

// errorText formats an error. One that names no file is given the program's name.
func errorText(err error) string {
	e, ok := errors.AsType[*diagnostic.Error](err)
	switch {
	case !ok:
		return "llspv: error: " + err.Error()
	case e.File == "":
		return "llspv: " + describe(e)
	}
	return describe(e)
}

// refusal is an error of the command's own, until it is given its way out.
type refusal struct{ e *diagnostic.Error }

func refuse(kind diagnostic.Kind, code diagnostic.Code, format string, args ...any) refusal {
	return refusal{&diagnostic.Error{Kind: kind, Code: code, Offset: -1, Cause: fmt.Sprintf(format, args...)}}
}

func badUsage(format string, args ...any) refusal {
	return refuse(diagnostic.BadOption, diagnostic.WrongOption, format, args...)
}

// Hint gives the way out, and returns the error.
func (r refusal) Hint(format string, args ...any) error {
	r.e.Hint = fmt.Sprintf(format, args...)
	return r.e
}

// inFile names the file in an error that names none, and returns the error.
func inFile(name string, err error) error {
	e, ok := errors.AsType[*diagnostic.Error](err)
	if ok && e.File == "" {
		e.File = name
	}
	return err
}

// guard, when deferred, names the input in an error. It makes a panic one, so that the other inputs are still done.
func guard(name string, err *error) {
	r := recover()
	if r != nil {
		*err = refuse(diagnostic.Internal, diagnostic.Bug, "internal error: %v", r).
			Hint("this is a bug in llspv; please report it with the input and this trace:\n%s", debug.Stack())
	}
	*err = inFile(name, *err)
}
