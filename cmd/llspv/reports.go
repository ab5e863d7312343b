package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/llspv/llspv/cmd/internal/report"
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/roundtrip"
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
			name: name, value: "FILE", optional: true,
			usage: "write " + what + " to FILE, or to standard output in place of the text",
			set:   text(func(s *settings, value string) { s.reports[f] = cmp.Or(value, standardStream) }),
		}
	}
	return []option{
		{name: "exact", usage: "pass only what is identical", set: toggle(func(s *settings, on bool) { s.exact = on })},
		format(jsonReport, "json", "JSON"),
		format(junitReport, "junit", "JUnit XML"),
		format(htmlReport, "html", "a page with the listings side by side"),
		{
			name: "counterexample", value: "DIR",
			usage: "for each difference, leave in DIR two modules that lli runs to other output",
			set:   text(func(s *settings, value string) { s.counterexamples = value }),
		},
	}
}

// checkReports refuses destinations that would spoil each other or an input, and says whether standard output is free for the text.
func (s *settings) checkReports(all []comparison) (showText bool, err error) {
	for i, path := range s.reports {
		isInput := func(c comparison) bool { return sameFile(path, c.original) || sameFile(path, c.other) }
		switch {
		case path == "":
		case slices.Contains(s.reports[:i], path):
			return false, badUsage("two reports would be written to the same place").
				Hint("give each a file, as in --json=report.json --html=report.html")
		case slices.ContainsFunc(all, isInput):
			return false, badUsage("a report would replace the input %s", path).Hint("name another file")
		}
	}
	return !slices.Contains(s.reports[:], standardStream), nil
}

func (s *settings) writeReports(run *report.Run) error {
	var failures []error
	for format, render := range [reportFormats]func(*report.Run) ([]byte, error){report.JSON, report.JUnit,
		report.HTML} {
		path := s.reports[format]
		if path != "" {
			data, err := render(run)
			if err == nil {
				err = writeOutput(path, data)
			}
			failures = append(failures, err)
		}
	}
	return cmp.Or(failures...)
}

// writeCounterexamples writes the two programs of each function that has them, and returns a note on each that has not.
func writeCounterexamples(stem string, r *roundtrip.Report) (notes []string, err error) {
	taken := map[string]bool{}
	for i, f := range r.Functions {
		c := f.Counterexample
		if c == nil {
			continue
		}
		if c.NoPrograms != "" {
			notes = append(notes, fmt.Sprintf("note: @%s has no modules to run: %s", diagnostic.Printable(f.Name),
				c.NoPrograms))
			continue
		}
		err := os.MkdirAll(filepath.Dir(stem), 0o777)
		if err != nil {
			return nil, fileError(filepath.Dir(stem), "cannot make the folder", err,
				"choose another with --counterexample")
		}
		name := fileNameFor(f.Name)
		if taken[strings.ToLower(name)] {
			name += "-" + strconv.Itoa(i)
		}
		taken[strings.ToLower(name)] = true
		path := stem + "." + name
		err = cmp.Or(writeOutput(path+".original.ll", c.OriginalProgram),
			writeOutput(path+".other.ll", c.OtherProgram))
		if err != nil {
			return nil, err
		}
	}
	return notes, nil
}

// fileNameFor returns the start of a symbol, with only the characters that any file name may have.
func fileNameFor(symbol string) string {
	const longest = 80
	name := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, symbol)
	return name[:min(len(name), longest)]
}
