package roundtrip

import "github.com/llspv/llspv/internal/check/compare"

// publish returns the checker's report in the public types.
func publish(r *compare.Report) *Report {
	c := r.Counts
	out := &Report{
		Verdict:      Verdict(r.Verdict),
		Counts:       Counts{Tally(c.Phis), Tally(c.Bitcasts), Tally(c.Linkages), Tally(c.Attributes), Tally(c.Metadata)},
		Functions:    []Function{},
		Findings:     []Finding{},
		Rules:        []RuleUse{},
		OriginalText: r.OriginalText,
		OtherText:    r.OtherText,
	}
	for _, f := range r.Functions {
		out.Functions = append(out.Functions, Function{
			Name: f.Name, Verdict: Verdict(f.Verdict), Rules: f.Rules,
			Reason: f.Reason, Agreed: f.Agreed, CannotRun: f.CannotRun, Counterexample: (*Counterexample)(f.Counterexample),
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
