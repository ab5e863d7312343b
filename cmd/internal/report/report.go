// Package report shows the outcomes of comparisons: as text for a terminal, as
// JSON and JUnit XML for CI, and as one HTML page. What a module or a file name
// holds stays text in each, and the same results give the same bytes.
package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/llspv/llspv/roundtrip"
)

// Result is the outcome for one input. It has a report or an error.
type Result struct {
	*roundtrip.Report

	Original string // the file's name
	Other    string // the file that it was compared with; empty for a round trip
	Err      *roundtrip.Error
}

// Run is the results of one command, in the order of its inputs.
type Run struct {
	Results []Result
	Exact   bool // only identical passes
}

func (run *Run) passes(v roundtrip.Verdict) bool {
	return v == roundtrip.Identical || v == roundtrip.Equivalent && !run.Exact
}

// Status returns the exit status: 2 for any trouble, else 1 for any difference, else 3 for anything unproven, else 0.
func (run *Run) Status() int {
	m := run.totals().Modules
	switch {
	case m.Trouble > 0:
		return 2
	case m.Different > 0 || run.Exact && m.Equivalent+m.Unproven > 0:
		return 1
	case m.Unproven > 0:
		return 3
	}
	return 0
}

func (r Result) title() string {
	if r.Other == "" {
		return r.Original
	}
	return r.Original + " and " + r.Other
}

// outcome is the name of the verdict, or "trouble".
func (r Result) outcome() string {
	if r.Err != nil {
		return "trouble"
	}
	return r.Verdict.String()
}

// place says where a finding is.
func place(f *roundtrip.Finding) string {
	switch {
	case f.Function == "":
		return "the module"
	case f.Block == "":
		return "@" + f.Function
	}
	return "@" + f.Function + ", block %" + f.Block
}

// printable spells out, as LLVM does in names, the characters that would steer a terminal or reorder the text
// around them, and bytes that are no UTF-8.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		steers := unicode.IsControl(r) && r != '\t' || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if steers || r == utf8.RuneError && size == 1 {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\%02X`, b)
			}
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func shortened(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
