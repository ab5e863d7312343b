package report

import (
	"bytes"
	"encoding/json"

	"github.com/llspv/llspv/roundtrip"
)

// jsonFormat changes only if a member goes or changes its meaning. New members may come at any time.
const jsonFormat = 1

type jsonRun struct {
	Format  int          `json:"format"`
	Status  int          `json:"status"`
	Exact   bool         `json:"exact"`
	Totals  *totals      `json:"totals"`
	Results []jsonResult `json:"results"`
}

type jsonResult struct {
	Original string           `json:"original"`
	Other    string           `json:"other,omitempty"`
	Verdict  string           `json:"verdict"` // hides the report's, which cannot say "trouble"
	Error    *jsonDiagnostic  `json:"error,omitempty"`
	Warnings []jsonDiagnostic `json:"warnings,omitempty"`

	*roundtrip.Report
}

type jsonDiagnostic struct {
	Kind     string `json:"kind"`
	Code     string `json:"code,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Offset   *int   `json:"offset,omitempty"`
	Function string `json:"function,omitempty"`
	Cause    string `json:"cause"`
	Hint     string `json:"hint,omitempty"`
}

func diagnosticAsJSON(d *roundtrip.Error) jsonDiagnostic {
	out := jsonDiagnostic{
		Kind: d.Kind.String(), Code: string(d.Code), Cause: d.Cause, Hint: d.Hint,
		File: d.File, Line: d.Line, Column: d.Column, Function: d.Function,
	}
	if d.Offset >= 0 {
		out.Offset = &d.Offset
	}
	return out
}

// JSON returns the run in the format that docs/reference/reports.md specifies.
func JSON(run *Run) ([]byte, error) {
	whole := jsonRun{Format: jsonFormat, Status: run.Status(), Exact: run.Exact, Totals: run.totals()}
	for _, r := range run.Results {
		result := jsonResult{Original: r.Original, Other: r.Other, Verdict: r.outcome()}
		if r.Err != nil {
			result.Error = new(diagnosticAsJSON(r.Err))
		} else {
			result.Report = &roundtrip.Report{Counts: r.Counts, Functions: notNil(r.Functions),
				Findings: notNil(r.Findings), Rules: notNil(r.Rules)}
			for _, w := range r.Warnings {
				result.Warnings = append(result.Warnings, diagnosticAsJSON(w))
			}
		}
		whole.Results = append(whole.Results, result)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // IR is full of angle brackets
	err := encoder.Encode(whole)
	return out.Bytes(), err
}

// notNil makes an empty list [] and not null.
func notNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
