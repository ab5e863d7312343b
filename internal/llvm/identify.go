package llvm

import (
	"bytes"
	"regexp"

	"github.com/llspv/llspv/internal/llvm/bitcode"
)

// Identify says what a file that was given as SPIR-V is instead, and what to do with it. It returns "" if it cannot tell.
func Identify(data []byte) (what, hint string) {
	const forwardHint = "translate it to SPIR-V with llspv INPUT, without -r, or print it with llspv opt -S INPUT"
	if bitcode.Is(data) {
		return "LLVM bitcode", forwardHint
	}
	if kind := binaryKindOf(data); kind != nil {
		if kind.sign == "" { // such as SPIR-V with a damaged first word
			return "", ""
		}
		return kind.what, kind.hint
	}
	head := bytes.TrimPrefix(data[:min(len(data), sniffBytes)], []byte("\ufeff"))
	for _, kind := range append([]fileKind{{irLine, "LLVM IR", forwardHint}}, textKinds[:]...) {
		if regexp.MustCompile(`(?m)^[ \t]*(` + kind.sign + `)`).Match(head) {
			return kind.what, kind.hint
		}
	}
	return "", ""
}
