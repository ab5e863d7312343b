package main

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/cmd/llspv/internal/report"
)

// reportFormat is a report that a flag of the same name asks for.
type reportFormat uint8

const (
	jsonReport reportFormat = iota
	junitReport
	htmlReport
	reportFormats
)

// reportFlags serve diff and roundtrip.
func reportFlags() []option {
	format := func(f reportFormat, name, what string) option {
		return option{
			name: name, value: "FILE", optional: true, usage: "write " + what + " to FILE, or to standard output in place of the text",
			set: text(func(s *settings, value string) { s.reports[f] = cmp.Or(value, standardStream) }),
		}
	}
	return []option{
		{name: "exact", usage: "pass only what is identical", set: toggle(func(s *settings, on bool) { s.exact = on })},
		format(jsonReport, "json", "JSON"),
		format(junitReport, "junit", "JUnit XML"),
		format(htmlReport, "html", "a page with the listings side by side"),
	}
}

// checkReports refuses destinations that would spoil each other or an input, and says whether standard output is free for the text.
func (s *settings) checkReports(all []comparison) (showText bool, err error) {
	for i, path := range s.reports {
		isInput := func(c comparison) bool { return sameFile(path, c.original) || sameFile(path, c.other) }
		switch {
		case path == "":
		case slices.Contains(s.reports[:i], path):
			return false, badUsage("two reports would be written to the same place").Hint("give each a file, as in --json=report.json --html=report.html")
		case slices.ContainsFunc(all, isInput):
			return false, badUsage("a report would replace the input %s", path).Hint("name another file")
		}
	}
	return !slices.Contains(s.reports[:], standardStream), nil
}

func (s *settings) writeReports(run *report.Run) error {
	var failures []error
	for format, render := range [reportFormats]func(*report.Run) ([]byte, error){report.JSON, report.JUnit, report.HTML} {
		if path := s.reports[format]; path != "" {
			data, err := render(run)
			if err == nil {
				err = writeOutput(path, data)
			}
			failures = append(failures, err)
		}
	}
	return cmp.Or(failures...)
}
