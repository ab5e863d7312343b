package report

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/roundtrip"
)

// notesByFinding says what runs and proofs showed of each function, in lines that go under its first worst finding.
func notesByFinding(r *roundtrip.Report) [][]string {
	functions := map[string]*roundtrip.Function{}
	for i, f := range r.Functions {
		functions[f.Name] = &r.Functions[i]
	}
	notes := make([][]string, len(r.Findings))
	for i, finding := range r.Findings {
		f := functions[finding.Function]
		if f != nil && f.Verdict == finding.Verdict {
			notes[i] = notesOf(f)
			delete(functions, f.Name)
		}
	}
	return notes
}

func notesOf(f *roundtrip.Function) []string {
	var lines []string
	c := f.Counterexample
	if c != nil {
		lines = append(lines, "on this input, with all other memory zero:")
		for _, part := range c.Input {
			lines = append(lines, "  "+part)
		}
		lines = append(lines, "the original "+c.Original, "the other "+c.Other)
	}
	if f.Reason != "" {
		lines = append(lines, "no proof: "+f.Reason, "the two agreed on "+plural(f.Agreed, "input"))
	}
	if f.CannotRun != "" {
		lines = append(lines, "some runs stopped: "+f.CannotRun)
	}
	switch {
	case f.Culprit == "translation":
		lines = append(lines, "it was still right after the last pass, so the fault is in writing or reading SPIR-V")
	case f.Culprit != "":
		lines = append(lines, fmt.Sprintf("the pass %s made it so", f.Culprit))
	case len(f.Passes) > 0:
		lines = append(lines, "the function was rewritten by "+strings.Join(f.Passes, ", "))
	}
	return lines
}
