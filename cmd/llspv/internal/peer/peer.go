// Package peer says how llvm-spirv words a refusal, since scripts that were written for it match its phrases.
package peer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/spvbin"
)

type facts = diagnostic.Facts

// phrase is llvm-spirv's wording of the errors that have one code.
type phrase struct {
	code diagnostic.Code
	when facts  // the Subject, Part and Needs that the error must have; an empty one fits any
	text string // a name in braces stands for one of the error's facts
}

func (p *phrase) fits(e *diagnostic.Error) bool {
	agrees := func(want, got string) bool { return want == "" || want == got }
	return p.code == e.Code &&
		agrees(p.when.Subject, e.Facts.Subject) &&
		agrees(p.when.Part, e.Facts.Part) &&
		agrees(p.when.Needs, e.Facts.Needs)
}

// Phrase returns llvm-spirv's wording of an error, on one line or more, or "" if it has none.
func Phrase(e *diagnostic.Error) string {
	for i := range phrases {
		if phrases[i].fits(e) {
			return strings.TrimSpace(fill(phrases[i].text, e.Facts))
		}
	}
	return ""
}

func fill(text string, f facts) string {
	version := func(word uint64) string { return fmt.Sprintf("%s (%d)", spvbin.Version(word), word) }
	return strings.NewReplacer(
		"{subject}", diagnostic.Printable(f.Subject),
		"{part}", diagnostic.Printable(f.Part),
		"{needs}", diagnostic.Printable(f.Needs),
		"{found}", strconv.FormatUint(f.Found, 10),
		"{most}", strconv.FormatUint(f.Most, 10),
		"{found version}", version(f.Found),
		"{most version}", version(f.Most),
	).Replace(text)
}
