package report

import (
	"cmp"
	_ "embed" // for the page's template
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/roundtrip"
)

//go:embed page.html
var pageTemplate string

type page struct {
	Totals  *totals
	Modules []pageModule
	Failed  int
}

type pageModule struct {
	ID, Title string
	Outcome   string // the verdict, as the page words it
	Tone      string // the class of its colour
	Failed    bool
	Open      bool
	Messages  []*roundtrip.Error
	Totals    *totals
	Findings  []pageFinding
	Omitted   int // how many more findings there are
	Panes     []*pane

	rank int // the worse, the lower
}

type pageFinding struct {
	*roundtrip.Finding

	Place   string
	Notes   []string
	Hunk    []hunkLine
	Targets string // for each pane, the id of its lines or "-"
	Column  int    // where its lines first differ
}

// mostFindings is how many findings of one module the page shows.
const mostFindings = 200

// HTML returns one page that needs no other file. Beside each module's findings it lists the lines around them.
// A lone module that is short is listed whole, if its report was made with Options.Listings.
func HTML(run *Run) ([]byte, error) {
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	whole := page{Totals: run.totals()}
	for i, r := range run.Results {
		m := run.pageModule("m"+strconv.Itoa(i), r)
		whole.Modules = append(whole.Modules, m)
		if m.Failed {
			whole.Failed++
		}
	}
	slices.SortStableFunc(whole.Modules, func(x, y pageModule) int { return cmp.Compare(x.rank, y.rank) })
	if len(whole.Modules) == 1 || whole.Failed > 0 {
		whole.Modules[0].Open = true
	}

	var out strings.Builder
	err = layout.Execute(&out, whole)
	shown := make([]byte, 0, out.Len())
	for line := range strings.Lines(out.String()) { // a browser would hide control characters, or obey them
		shown = append(append(shown, printable(strings.TrimRight(line, "\r\n"))...), '\n')
	}
	return shown, err
}

func (run *Run) pageModule(id string, r Result) pageModule {
	m := pageModule{ID: id, Title: r.title(), Outcome: r.outcome(), Tone: r.outcome(), Failed: true}
	if r.Err != nil {
		m.Messages, m.Open = append(m.Messages, r.Err), true
		return m
	}
	m.Totals, m.Messages, m.Failed = totalsOf(r), r.Warnings, !run.passes(r.Verdict)
	m.rank = 1 + int(roundtrip.Different-r.Verdict)
	if m.Failed && r.Verdict == roundtrip.Equivalent {
		m.Outcome, m.Tone = "not identical", "different"
	}
	alone := len(run.Results) == 1
	if alone || len(r.Findings) > 0 {
		m.fill(r, alone)
	}
	return m
}

func (m *pageModule) fill(r Result, alone bool) {
	original, other := newPane(m.ID+"a", "Original", r.OriginalText), newPane(m.ID+"b", "Regenerated", r.OtherText)
	if r.Other != "" {
		other.Title = "Other"
	}
	listing, functionLines := listSPIRV(r.SPIRV)
	spirv := newPane(m.ID+"s", "SPIR-V", listing)

	// The worst come first.
	order := make([]int, len(r.Findings))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(r.Findings[j].Verdict, r.Findings[i].Verdict)
	})
	m.Omitted = max(len(order)-mostFindings, 0)
	notes := notesByFinding(r.Report)
	for _, i := range order[:len(order)-m.Omitted] {
		f := &r.Findings[i]
		targets := []string{original.mark(f.Original, f.Verdict), other.mark(f.Other, f.Verdict)}
		if listing != "" {
			targets = slices.Insert(targets, 1, spirv.markFunction(functionLines[f.Function], f.Verdict))
		}
		column := firstDifference(f.Original.Text, f.Other.Text)
		m.Findings = append(m.Findings, pageFinding{f, place(f), notes[i], hunk(f), strings.Join(targets, " "), column})
	}

	m.Panes = []*pane{original, spirv, other}
	if listing == "" {
		m.Panes = []*pane{original, other}
	}
	for _, p := range m.Panes {
		if alone {
			p.showIfShort()
		}
	}
	if !slices.ContainsFunc(m.Panes, func(p *pane) bool { return len(p.shown) > 0 }) && len(m.Findings) == 0 {
		m.Panes = nil
	}
}

// firstDifference returns the column at which two lines part, after the names of their results.
func firstDifference(a, b string) int {
	a, _, _ = strings.Cut(a, "\n")
	_, restA, namedA := strings.Cut(a, " = ")
	_, restB, namedB := strings.Cut(b, " = ")
	if !namedA || !namedB {
		restA, restB = a, b
	}
	same := 0
	for same < len(restA) && same < len(restB) && restA[same] == restB[same] {
		same++
	}
	return len(a) - len(restA) + same
}
