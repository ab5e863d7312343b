package report

import (
	"encoding/xml"
	"strings"

	"github.com/llspv/llspv/roundtrip"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	if test.Failure != nil {
		c.Failures++
	}
	if test.Error != nil {
		c.Errors++
	}
}

// JUnit returns the run as JUnit XML: a suite for each module, with a case for the whole of it and one for each function.
func JUnit(run *Run) ([]byte, error) {
	whole := junitSuites{Name: "llspv"}
	for _, r := range run.Results {
		suite := junitSuite{Name: r.title(), Cases: run.junitCases(r)}
		for _, test := range suite.Cases {
			suite.add(test)
			whole.add(test)
		}
		whole.Suites = append(whole.Suites, suite)
	}
	body, err := xml.MarshalIndent(whole, "", "  ")
	return append(append([]byte(xml.Header), body...), '\n'), err
}

func (run *Run) junitCases(r Result) []junitCase {
	cases := []junitCase{{Class: r.Original, Name: "module"}}
	if r.Err != nil {
		cases[0].Error = &junitProblem{Type: r.Err.Kind.String(), Message: r.Err.Cause, Details: r.Err.Error()}
		return cases
	}
	owner := map[string]int{} // a finding outside the original's functions falls to case 0
	for i, f := range r.Functions {
		owner[f.Name] = i + 1
	}
	delete(owner, "")
	findings := make([][]*roundtrip.Finding, 1+len(r.Functions))
	for i, f := range r.Findings {
		findings[owner[f.Function]] = append(findings[owner[f.Function]], &r.Findings[i])
	}
	cases[0].Failure = run.junitFailure(roundtrip.Function{Verdict: r.Verdict}, findings[0],
		totalsOf(r).Functions.Describe("function"))
	for i, f := range r.Functions {
		failure := run.junitFailure(f, findings[i+1], "not identical: "+strings.Join(f.Rules, ", "))
		cases = append(cases, junitCase{Class: r.Original, Name: "@" + f.Name, Failure: failure})
	}
	return cases
}

// junitFailure returns nil for what passes. The message is that of the first finding, if there is one.
func (run *Run) junitFailure(f roundtrip.Function, findings []*roundtrip.Finding, message string) *junitProblem {
	if run.passes(f.Verdict) {
		return nil
	}
	var details Text
	for i, finding := range findings {
		if i == 0 {
			message = finding.Message
		}
		details.finding(finding, nil)
	}
	for _, note := range notesOf(&f) {
		details.line("  %s", details.paint(plain, note))
	}
	return &junitProblem{Type: f.Verdict.String(), Message: message, Details: details.out.String()}
}
