package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/pkg/diff/ctxt"
	"github.com/pkg/diff/edit"
	"github.com/pkg/diff/myers"

	"github.com/llspv/llspv/roundtrip"
)

// These keep a hunk short. Myers's algorithm is quadratic, so it sees only the start of a long excerpt.
const (
	comparedLines = 200
	contextLines  = 2
	linesInARow   = 6
	linesInAHunk  = 24
	lineLength    = 400
)

// hunkLine is a line of a unified diff. Its sign is '-', '+', ' ', or '@' for a remark.
type hunkLine struct {
	sign byte
	text string
}

func (l hunkLine) String() string {
	if l.sign == '@' {
		return l.text
	}
	return string(l.sign) + l.text
}

// Class names the line's style in the HTML page.
func (l hunkLine) Class() string {
	return [...]string{"removed", "added", "remark", "same"}[strings.IndexByte("-+@ ", l.sign)]
}

type linePair struct{ a, b []string }

func (p linePair) LenA() int           { return min(len(p.a), comparedLines) }
func (p linePair) LenB() int           { return min(len(p.b), comparedLines) }
func (p linePair) Equal(a, b int) bool { return p.a[a] == p.b[b] }

// hunk returns the difference between a finding's excerpts.
func hunk(f *roundtrip.Finding) []hunkLine {
	pair := linePair{splitLines(f.Original.Text), splitLines(f.Other.Text)}
	if len(pair.a)+len(pair.b) == 0 {
		return nil
	}
	script := myers.Diff(context.Background(), pair)
	if !script.IsIdentity() {
		script = ctxt.Size(script, contextLines)
	}
	lines := []hunkLine{{'@', fmt.Sprintf("@@ -%d,%d +%d,%d @@", f.Original.Line, len(pair.a), f.Other.Line,
		len(pair.b))}}
	nextA := 0
	for i, r := range script.Ranges {
		if len(lines) > linesInAHunk {
			return append(lines, hunkLine{'@', "..."})
		}
		if i > 0 && r.LowA > nextA {
			lines = append(lines, hunkLine{'@', "..."})
		}
		nextA = r.HighA
		sign, row := byte(' '), pair.a[r.LowA:r.HighA]
		switch r.Op() {
		case edit.Del:
			sign = '-'
		case edit.Ins:
			sign, row = '+', pair.b[r.LowB:r.HighB]
		}
		for _, text := range row[:min(len(row), linesInARow)] {
			lines = append(lines, hunkLine{sign, shortened(text, lineLength)})
		}
		if len(row) > linesInARow {
			lines = append(lines, hunkLine{'@', "..."})
		}
	}
	return lines
}
