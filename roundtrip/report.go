package roundtrip

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/check/compare"
)

// Error is an error or a warning. Packages forward, reverse, roundtrip and spvbin share it, and
// [diagnostic.Error] declares it. Its fields are:
//
//	Kind, Code                  the sort of problem, and which one it is
//	Warning                     whether there is a result all the same
//	File, Line, Column, Offset  the place in the input
//	Function                    the function that holds the place
//	Cause, Hint                 what is wrong, and the way out
//	Facts                       parts of the cause, as data
type Error = diagnostic.Error

// Verdict says how a function or module compares with its original. A greater verdict is a worse one.
type Verdict uint8

// The verdicts.
const (
	Identical  = Verdict(compare.Identical)  // the same in every name, flag, attribute and metadata node
	Equivalent = Verdict(compare.Equivalent) // proved to stand in for the original, by rules or by the prover
	Unproven   = Verdict(compare.Unproven)   // neither proved nor shown to differ
	Different  = Verdict(compare.Different)  // an input shows a difference, or something changed unsafely among matched code
)

// Subject is the sort of thing that a finding is about.
type Subject uint8

// The subjects. A later release may add more.
const (
	Instruction = Subject(compare.Instruction)
	Phi         = Subject(compare.Phi)
	Bitcast     = Subject(compare.Bitcast)
	Linkage     = Subject(compare.Linkage)
	Attribute   = Subject(compare.Attribute)
	Metadata    = Subject(compare.Metadata)
	ControlFlow = Subject(compare.ControlFlow)
	Signature   = Subject(compare.Signature)
	Global      = Subject(compare.Global)
	Target      = Subject(compare.Target)
	Behaviour   = Subject(compare.Behaviour) // a function does something else, though no one change shows it
)

func (v Verdict) String() string { return enumName(compare.VerdictNames[:], v) }
func (s Subject) String() string { return enumName(compare.SubjectNames[:], s) }

// MarshalText returns the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// MarshalText returns the subject's name.
func (s Subject) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a verdict's name.
func (v *Verdict) UnmarshalText(name []byte) error {
	return parseEnum(compare.VerdictNames[:], name, v)
}

// UnmarshalText reads a subject's name.
func (s *Subject) UnmarshalText(name []byte) error {
	return parseEnum(compare.SubjectNames[:], name, s)
}

func enumName[E ~uint8](names []string, e E) string {
	if int(e) < len(names) {
		return names[e]
	}
	return fmt.Sprintf("#%d", uint8(e))
}

func parseEnum[E ~uint8](names []string, name []byte, e *E) error {
	at := slices.Index(names, string(name))
	if at < 0 {
		return fmt.Errorf("%q is none of %q", name, names)
	}
	*e = E(at)
	return nil
}

// Report is the outcome of a comparison.
type Report struct {
	Verdict   Verdict    `json:"verdict"`
	Counts    Counts     `json:"counts"`
	Functions []Function `json:"functions"` // those that the original defines, in its order
	Findings  []Finding  `json:"findings"`  // what is different or unproven
	Rules     []RuleUse  `json:"rules"`     // what changed safely

	// SPIRV and Regenerated are the two translations that Check made. Its own IR is bitcode.
	SPIRV       []byte   `json:"-"`
	Regenerated []byte   `json:"-"`
	Warnings    []*Error `json:"-"` // of the translations, which Compare makes only of SPIR-V

	// OriginalText and OtherText are the modules as text, which findings' lines
	// refer to. They are empty unless there is a finding or Options.Listings is set.
	OriginalText string `json:"-"`
	OtherText    string `json:"-"`
}

// Function is the verdict on one function.
type Function struct {
	Name    string   `json:"name"` // without the @; the number of one that has no name
	Verdict Verdict  `json:"verdict"`
	Rules   []string `json:"rules,omitempty"` // the names of those that it needed
	// the legalization passes that rewrote it, if Check found it unproven or different
	Passes []string `json:"passes,omitempty"`

	// Culprit is the step of llspv's own round trip after which it first differed, if Check found it different:
	// the name of a pass, or "translation" for the way to SPIR-V and back from the IR that the passes left.
	Culprit string `json:"culprit,omitempty"`

	// These say how far the checker got with a function that it could neither prove nor refute.
	Reason    string `json:"reason,omitempty"`     // what stopped the proof
	Agreed    int    `json:"agreed,omitempty"`     // on how many inputs the two did the same
	CannotRun string `json:"cannot-run,omitempty"` // what stopped some runs

	Counterexample *Counterexample `json:"counterexample,omitempty"`
}

// Counterexample is the smallest input that was found on which a function does what its original may not.
type Counterexample struct {
	Input    []string `json:"input"`    // a line for each argument or stretch of memory; all other memory is zero
	Original string   `json:"original"` // what the original does on it, such as "returns 3"
	Other    string   `json:"other"`

	// With Options.Programs, these are two modules of textual IR that lli runs to different output.
	// If there can be none, NoPrograms says why.
	OriginalProgram []byte `json:"-"`
	OtherProgram    []byte `json:"-"`
	NoPrograms      string `json:"-"`
}

// Finding is one change that no rule excuses.
type Finding struct {
	Verdict  Verdict `json:"verdict"` // Different or Unproven
	Subject  Subject `json:"subject"`
	Function string  `json:"function,omitempty"` // without the @
	Block    string  `json:"block,omitempty"`    // its label in the original, without the %
	Message  string  `json:"message"`
	Original Excerpt `json:"original"`
	Other    Excerpt `json:"other"`
}

// Excerpt is the lines of a module's text that a finding is about. It is empty where something came or went.
type Excerpt struct {
	Line int    `json:"line"` // the first, from 1
	Text string `json:"text"` // each line ends in a newline
}

// RuleUse says how often a rule excused a change.
type RuleUse struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Count   int    `json:"count"`
}

// Counts says what became of the parts of the original.
type Counts struct {
	Phis       Tally `json:"phis"`
	Bitcasts   Tally `json:"bitcasts"`
	Linkages   Tally `json:"linkages"`
	Attributes Tally `json:"attributes"`
	Metadata   Tally `json:"metadata"` // attachments, debug locations and records, and named metadata
}

// Tally counts one sort of part.
type Tally struct {
	Kept    int `json:"kept"`
	Changed int `json:"changed"`
	Lost    int `json:"lost"`
}

// publish returns the checker's report in the public types.
func publish(r *compare.Report) *Report {
	c := r.Counts
	out := &Report{
		Verdict: Verdict(r.Verdict),
		Counts: Counts{Tally(c.Phis), Tally(c.Bitcasts), Tally(c.Linkages), Tally(c.Attributes),
			Tally(c.Metadata)},
		Functions:    []Function{},
		Findings:     []Finding{},
		Rules:        []RuleUse{},
		OriginalText: r.OriginalText,
		OtherText:    r.OtherText,
	}
	for _, f := range r.Functions {
		out.Functions = append(out.Functions, Function{
			Name: f.Name, Verdict: Verdict(f.Verdict), Rules: f.Rules,
			Reason: f.Reason, Agreed: f.Agreed, CannotRun: f.CannotRun,
			Counterexample: (*Counterexample)(f.Counterexample),
		})
	}
	for _, f := range r.Findings {
		out.Findings = append(out.Findings, Finding{
			Verdict: Verdict(f.Verdict), Subject: Subject(f.Subject), Function: f.Function, Block: f.Block,
			Message: f.Message, Original: Excerpt(f.Original), Other: Excerpt(f.Other),
		})
	}
	for _, use := range r.Rules {
		out.Rules = append(out.Rules, RuleUse(use))
	}
	return out
}
