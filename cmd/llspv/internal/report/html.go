package report

import (
	_ "embed" // for the page's template
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/llspv/llspv/roundtrip"
)

//go:embed page.html
var pageTemplate string

type page struct {
	Totals  *totals
	Modules []pageModule
}

type pageModule struct {
	ID, Title, Outcome string
	Open               bool
	Messages           []*roundtrip.Error
	Totals             *totals
	Findings           []pageFinding
	Panes              []*pane
}

type pageFinding struct {
	*roundtrip.Finding

	Place   string
	Passes  []string
	Hunk    []hunkLine
	Targets string // the ids of its lines in the panes
}

// HTML returns one page that needs no other file. It shows the listings side
// by side, so the reports must have been made with Options.Listings.
func HTML(run *Run) ([]byte, error) {
	layout, err := template.New("page").Funcs(template.FuncMap{"join": strings.Join}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	whole := page{Totals: run.totals()}
	for i, r := range run.Results {
		m := pageModule{ID: "m" + strconv.Itoa(i), Title: r.title(), Outcome: r.outcome(), Open: true}
		if r.Err != nil {
			m.Messages = append(m.Messages, r.Err)
		} else {
			m.Open = len(run.Results) == 1
			m.fill(r)
		}
		whole.Modules = append(whole.Modules, m)
	}
	var out strings.Builder
	err = layout.Execute(&out, whole)
	shown := make([]byte, 0, out.Len())
	for line := range strings.Lines(out.String()) { // a browser would hide control characters
		shown = append(append(shown, printable(strings.TrimRight(line, "\r\n"))...), '\n')
	}
	return shown, err
}

func (m *pageModule) fill(r Result) {
	m.Totals, m.Messages = totalsOf(r), r.Warnings
	original, other := newPane(m.ID+"a", "Original", r.OriginalText), newPane(m.ID+"b", "Regenerated", r.OtherText)
	if r.Other != "" {
		other.Title = "Other"
	}
	listing, functionLines := listSPIRV(r.SPIRV)
	spirv := newPane(m.ID+"s", "SPIR-V", listing)
	if m.Panes = []*pane{original, spirv, other}; listing == "" {
		m.Panes = []*pane{original, other}
	}
	passes := passesByFunction(r.Report)
	for i := range r.Findings {
		f := &r.Findings[i]
		targets := fmt.Sprint(
			original.mark(f.Original.Line, strings.Count(f.Original.Text, "\n"), f.Verdict), " ",
			spirv.mark(functionLines[f.Function], 1, f.Verdict), " ",
			other.mark(f.Other.Line, strings.Count(f.Other.Text, "\n"), f.Verdict))
		m.Findings = append(m.Findings, pageFinding{f, place(f), passes[f.Function], hunk(f), targets})
	}
}
