package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// finding is a Finding whose places are still values: instructions or globals, either of which may be nil.
type finding struct {
	verdict  Verdict
	subject  Subject
	a, b     *ir.Value
	message  string
	vague    bool // it only says that an instruction came or went
	inferred bool // it is Different only if the rest of the function matches

	ofBody      bool // it is about a function's code, which runs and proofs can decide
	beyondProof bool // even so, they do not look at what it is about
	beyondRuns  bool // no run of one work-item would show it
	gainsClaim  bool // it is about an attribute that came or changed
}

// outcome is what the comparison of one pair of globals, or one attempt at it, found.
type outcome struct {
	findings []finding
	rules    ruleCounts
	counts   Counts
}

// place is the pair of instructions or globals that is being compared.
type place struct {
	*outcome
	a, b *ir.Value
}

func (o *outcome) at(a, b *ir.Value) place { return place{o, a, b} }

func (o *outcome) use(r rule) { o.rules[r]++ }

func (p place) find(verdict Verdict, subject Subject, format string, args ...any) {
	p.findings = append(p.findings,
		finding{verdict: verdict, subject: subject, a: p.a, b: p.b, message: fmt.Sprintf(format, args...)})
}

func (p place) differ(subject Subject, format string, args ...any) {
	p.find(Different, subject, format, args...)
}

func (p place) doubt(subject Subject, format string, args ...any) {
	p.find(Unproven, subject, format, args...)
}

// suspect records a change that could also be a part of a region that was rewritten.
func (p place) suspect(subject Subject, format string, args ...any) {
	p.differ(subject, format, args...)
	p.last().inferred = true
}

// last returns the latest finding.
func (o *outcome) last() *finding { return &o.findings[len(o.findings)-1] }

// settle decides the suspected changes of a function, and drops those that another finding says more of.
func (o *outcome) settle() {
	doubted := slices.ContainsFunc(o.findings, func(f finding) bool { return f.verdict == Unproven })
	explained := map[*ir.Value]Verdict{}
	for i := range o.findings {
		f := &o.findings[i]
		if f.inferred && doubted {
			f.verdict = Unproven
		}
		if !f.vague {
			explained[f.a], explained[f.b] = max(explained[f.a], f.verdict), max(explained[f.b], f.verdict)
		}
	}
	o.findings = slices.DeleteFunc(o.findings, func(f finding) bool {
		return f.vague && explained[cmp.Or(f.a, f.b)] >= f.verdict
	})
}

func (o *outcome) add(other *outcome) {
	o.findings = append(o.findings, other.findings...)
	o.rules.add(&other.rules)
	o.counts.add(other.counts)
}

func (o *outcome) verdict() Verdict {
	verdict := Identical
	if o.rules != (ruleCounts{}) {
		verdict = Equivalent
	}
	for _, f := range o.findings {
		verdict = max(verdict, f.verdict)
	}
	return verdict
}
