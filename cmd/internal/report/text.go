package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/llspv/llspv/roundtrip"
)

// Text writes the report for a person.
type Text struct {
	Colour bool

	out bytes.Buffer
}

// Module returns the part for one result. Alone, it holds the counts too; else [Text.Summary] gives them.
func (t *Text) Module(r Result, alone bool) []byte {
	t.out.Reset()
	if r.Err != nil {
		t.line("%s: %s", t.paint(bold, r.title()), t.paint(red, r.outcome()))
		return t.out.Bytes()
	}
	sums := totalsOf(r)
	t.line("%s: %s (%s)", t.paint(bold, r.title()), t.verdict(r.Verdict), sums.Functions.Describe("function"))
	if alone {
		t.counts(sums)
	}
	for i, notes := range notesByFinding(r.Report) {
		t.line("")
		t.finding(&r.Findings[i], notes)
	}
	if len(r.Findings) > 0 && !alone {
		t.line("")
	}
	return t.out.Bytes()
}

// Summary returns the closing part of a report on many modules.
func (t *Text) Summary(run *Run) []byte {
	t.out.Reset()
	sums := run.totals()
	t.counts(sums)
	t.line("\n%s\n%s", sums.Functions.Describe("function"), t.paint(bold, sums.Modules.Describe("module")))
	return t.out.Bytes()
}

func (t *Text) counts(sums *totals) {
	t.line("\n  %-12s %8s %8s %8s", "", "kept", "changed", "lost")
	for _, p := range sums.Parts() {
		t.line("  %-12s %8d %8d %8d", p.Name, p.Kept, p.Changed, p.Lost)
	}
	if len(sums.Rules) > 0 {
		t.line("\n  Safe changes")
	}
	for _, use := range sums.Rules {
		t.line("  %8d  %s: %s", use.Count, use.Name, use.Summary)
	}
}

func (t *Text) finding(f *roundtrip.Finding, notes []string) {
	t.line("  %s: in %s: %s", t.verdict(f.Verdict), t.paint(bold, place(f)), t.paint(plain, f.Message))
	for _, l := range hunk(f) {
		t.line("    %s", t.paint([...]style{red, green, cyan, plain}[strings.IndexByte("-+@ ", l.sign)], l.String()))
	}
	for _, note := range notes {
		t.line("    %s", t.paint(plain, note))
	}
}

func (t *Text) line(format string, args ...any) { fmt.Fprintf(&t.out, format+"\n", args...) }

// style is a parameter of the terminal's "select graphic rendition" sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (t *Text) verdict(v roundtrip.Verdict) string {
	return t.paint([...]style{green, green, yellow, red}[v], v.String())
}

// paint is the one way by which text from an input reaches the terminal.
func (t *Text) paint(s style, text string) string {
	text = printable(text)
	if !t.Colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
