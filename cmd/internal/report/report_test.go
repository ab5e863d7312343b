package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/roundtrip"
)

// sampleRun has every member of the JSON format, with name wherever text from an input goes.
func sampleRun(name string) *Run {
	return &Run{Results: []Result{
		{Original: name + ".ll", Other: name + ".spv", Report: &roundtrip.Report{
			Verdict: roundtrip.Different,
			Counts:  roundtrip.Counts{Phis: roundtrip.Tally{Kept: 3, Changed: 2, Lost: 1}},
			Functions: []roundtrip.Function{
				{Name: name, Verdict: roundtrip.Different, Passes: []string{"bools"}, Culprit: "bools",
					Counterexample: &roundtrip.Counterexample{Input: []string{"%" + name + " = 1"},
						Original: "returns 1", Other: "returns 2"}},
				{Name: "helper", Verdict: roundtrip.Equivalent, Rules: []string{"renaming"}},
			},
			Findings: []roundtrip.Finding{{
				Verdict: roundtrip.Different, Subject: roundtrip.Phi, Function: name, Block: name,
				Message:  "the phi " + name + " changed",
				Original: roundtrip.Excerpt{Line: 2, Text: "  was " + name + "\n"},
				Other:    roundtrip.Excerpt{Line: 1, Text: "  is " + name + "\n"},
			}},
			Rules: []roundtrip.RuleUse{{Name: "renaming", Summary: "a value has another name", Count: 4}},
			Warnings: []*roundtrip.Error{{Kind: forward.Lossy, Warning: true, File: name + ".ll", Offset: -1,
				Cause: name + " is dropped"}},
			OriginalText: "first\n  was " + name + "\nlast\n", OtherText: "  is " + name + "\n",
		}},
		{Original: "bad.ll", Err: &roundtrip.Error{
			Kind: forward.Invalid, File: "bad.ll", Line: 1, Column: 1, Function: name, Cause: name + " is unknown",
			Hint: "mend it",
		}},
	}}
}

func render(t *testing.T, format func(*Run) ([]byte, error), run *Run) []byte {
	t.Helper()
	data, err := format(run)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// flatten gives each number, string and truth value of a JSON document by its path.
func flatten(t *testing.T, document []byte) map[string]any {
	t.Helper()
	var root any
	err := json.Unmarshal(document, &root)
	if err != nil {
		t.Fatal(err)
	}
	leaves := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				walk(path+"."+key, member)
			}
		case []any:
			for i, member := range value {
				walk(fmt.Sprint(path, ".", i), member)
			}
		default:
			leaves[path] = value
		}
	}
	walk("", root)
	return leaves
}

// The stored sample is never rewritten: programs that read it must read today's output too.
func TestJSONKeepsItsFormat(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join("..", "..", "..", "testdata", "reports", "format-1.json"))
	if err != nil {
		t.Fatal(err)
	}
	got := flatten(t, render(t, JSON, sampleRun("kernel")))
	for path, want := range flatten(t, stored) {
		if !reflect.DeepEqual(got[path], want) {
			t.Errorf("%s is %v, and was %v", path, got[path], want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "</pre><script>\"'&]]>%s{{.}}\x1b[2J\u009b\x00\xff核\u202e"
	run := sampleRun(name)

	got := flatten(t, render(t, JSON, run))[".results.0.findings.0.function"]
	if got != strings.ToValidUTF8(name, "\ufffd") {
		t.Errorf("JSON has the name %q", got)
	}

	var suites junitSuites
	err := xml.Unmarshal(render(t, JUnit, run), &suites)
	if err != nil {
		t.Fatal(err)
	}
	if got := suites.Suites[0].Cases[1]; !strings.HasPrefix(got.Name, "@</pre><script>\"'&]]>") ||
		!strings.Contains(got.Failure.Details, "-  was </pre>") {
		t.Errorf("JUnit has the case %q, with %q", got.Name, got.Failure.Details)
	}

	tags := func(page []byte) int { return bytes.Count(page, []byte("<")) }
	page := render(t, HTML, run)
	if tags(page) != tags(render(t, HTML, sampleRun("plain"))) || !utf8.Valid(page) ||
		bytes.ContainsAny(page, "\x1b\x00\u009b\u202e") {
		t.Errorf("the name changed the page's markup:\n%s", page)
	}

	text := string(new(Text).Module(run.Results[0], true)) + run.Results[1].Err.Error()
	if strings.ContainsAny(text, "\x1b\x00\u009b") || !strings.Contains(text, `%s{{.}}\1B[2J\C2\9B\00\FF核`) {
		t.Errorf("the text is %q", text)
	}
}

func TestStatusAndFailures(t *testing.T) {
	for _, c := range []struct {
		outcomes         string
		exact            bool
		status, failures int
	}{
		{"identical equivalent", false, 0, 0},
		{"identical", true, 0, 0},
		{"identical equivalent", true, 1, 1},
		{"unproven equivalent", false, 3, 1},
		{"unproven", true, 1, 1},
		{"unproven different", false, 1, 2},
		{"different trouble", false, 2, 1},
	} {
		run := &Run{Exact: c.exact}
		for outcome := range strings.FieldsSeq(c.outcomes) {
			result := Result{Report: &roundtrip.Report{}}
			if result.Verdict.UnmarshalText([]byte(outcome)) != nil {
				result = Result{Err: &roundtrip.Error{}}
			}
			run.Results = append(run.Results, result)
		}
		var suites junitSuites
		err := xml.Unmarshal(render(t, JUnit, run), &suites)
		if err != nil || run.Status() != c.status || suites.Failures != c.failures {
			t.Errorf("%+v: got status %d and %d failures (%v)", c, run.Status(), suites.Failures, err)
		}
	}
}

func TestHunk(t *testing.T) {
	for _, c := range []struct{ original, other, want string }{
		{"", "", ""},
		{"a", "", "-a"},
		{"", "a", "+a"},
		{"a", "a", " a"},
		{"1 2 3 a 4 5 6 7 8 9 b", "1 2 3 A 4 5 6 7 8 9 B", " 2| 3|-a|+A| 4| 5|...| 8| 9|-b|+B"},
		{strings.Repeat("a ", 100_000), strings.Repeat("b ", 100_000), "-a|-a|-a|-a|-a|-a|...|+b|+b|+b|+b|+b|+b|..."},
	} {
		excerpt := func(words string) roundtrip.Excerpt {
			return roundtrip.Excerpt{Text: strings.ReplaceAll(words, " ", "\n")}
		}
		var got []string
		for i, line := range hunk(&roundtrip.Finding{Original: excerpt(c.original), Other: excerpt(c.other)}) {
			if i > 0 {
				got = append(got, line.String())
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%.30q against %.30q: got %q, want %q", c.original, c.other, got, c.want)
		}
	}
}

func TestColour(t *testing.T) {
	got := string((&Text{Colour: true}).Module(sampleRun("k").Results[0], true))
	if !strings.Contains(got, "\x1b[31m-  was k\x1b[0m\n") || !strings.Contains(got, "\x1b[32m+  is k\x1b[0m\n") {
		t.Errorf("the hunk is not in red and green: %q", got)
	}
}

func TestPageMarksFindingsInEachListing(t *testing.T) {
	const module = "target triple = \"spir64\"\ndefine spir_func void @other() {\nret void\n}\ndefine spir_func void @kernel() {\nret void\n}"
	translated, err := forward.Translate(t.Context(), []byte(module), forward.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result := sampleRun("kernel").Results[0]
	result.SPIRV = translated.Module.Binary()
	var m pageModule
	m.fill(result, true)
	for i, want := range []string{"  was kernel\n", "%kernel = OpFunction ", "  is kernel\n"} {
		marked := slices.DeleteFunc(m.Panes[i].Stretches(), func(s stretch) bool { return s.Class != "different" })
		if len(marked) != 1 || !strings.Contains(marked[0].Text, want) ||
			strings.Fields(m.Findings[0].Targets)[i] != marked[0].ID {
			t.Errorf("%s has %+v marked, want %q as a target in %q", m.Panes[i].Title, marked, want,
				m.Findings[0].Targets)
		}
	}
}

func TestEachFormatHasTheCounterexample(t *testing.T) {
	run := sampleRun("k")
	for format, written := range map[string][]byte{
		"text": new(Text).Module(run.Results[0], true), "JSON": render(t, JSON, run),
		"JUnit": render(t, JUnit, run), "HTML": render(t, HTML, run),
	} {
		for _, want := range []string{"%k = 1", "returns 1", "returns 2", "bools"} {
			if !bytes.Contains(written, []byte(want)) {
				t.Errorf("the %s lacks %q:\n%s", format, want, written)
			}
		}
	}
}

func TestPageListsOnlyWhatFindingsNeed(t *testing.T) {
	run := sampleRun("k")
	run.Results[0].OriginalText += strings.Repeat("  a line that no finding is near\n", 300_000)
	page := render(t, HTML, run)
	if len(page) > 30_000 || !bytes.Contains(page, []byte("lines ...")) {
		t.Errorf("the page has %d bytes", len(page))
	}
}
