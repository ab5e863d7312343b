package main

import (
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
