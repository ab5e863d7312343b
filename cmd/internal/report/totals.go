package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/roundtrip"
)

// verdicts counts modules or functions.
type verdicts struct {
	Identical  int `json:"identical"`
	Equivalent int `json:"equivalent"`
	Unproven   int `json:"unproven"`
	Different  int `json:"different"`
	Trouble    int `json:"trouble,omitempty"`
}

func (c *verdicts) add(v roundtrip.Verdict) {
	*[...]*int{&c.Identical, &c.Equivalent, &c.Unproven, &c.Different}[v]++
}

// Describe gives a line such as "3 functions: 1 identical, 2 equivalent".
func (c verdicts) Describe(noun string) string {
	var parts []string
	total := 0
	for i, n := range [...]int{c.Identical, c.Equivalent, c.Unproven, c.Different} {
		total += n
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", roundtrip.Verdict(i)))
		}
	}
	if c.Trouble > 0 {
		parts = append(parts, fmt.Sprint(c.Trouble, " in trouble"))
	}
	return strings.TrimSuffix(plural(total+c.Trouble, noun)+": "+strings.Join(parts, ", "), ": ")
}

// totals adds up results.
type totals struct {
	Modules   verdicts            `json:"modules"`
	Functions verdicts            `json:"functions"`
	Counts    roundtrip.Counts    `json:"counts"`
	Rules     []roundtrip.RuleUse `json:"rules"` // the most used first
}

func (run *Run) totals() *totals { return totalsOf(run.Results...) }

func totalsOf(results ...Result) *totals {
	t := &totals{Rules: []roundtrip.RuleUse{}}
	for _, r := range results {
		if r.Err != nil {
			t.Modules.Trouble++
			continue
		}
		t.Modules.add(r.Verdict)
		for _, f := range r.Functions {
			t.Functions.add(f.Verdict)
		}
		sums := t.Parts()
		for i, part := range partsOf(&r.Counts) {
			sums[i].Kept += part.Kept
			sums[i].Changed += part.Changed
			sums[i].Lost += part.Lost
		}
		for _, use := range r.Rules {
			at := slices.IndexFunc(t.Rules, func(old roundtrip.RuleUse) bool { return old.Name == use.Name })
			if at >= 0 {
				t.Rules[at].Count += use.Count
			} else {
				t.Rules = append(t.Rules, use)
			}
		}
	}
	slices.SortStableFunc(t.Rules, func(a, b roundtrip.RuleUse) int { return cmp.Compare(b.Count, a.Count) })
	return t
}

// part is a row of the table of what was kept, changed and lost.
type part struct {
	*roundtrip.Tally

	Name string
}

// Parts returns the rows of that table.
func (t *totals) Parts() []part { return partsOf(&t.Counts) }

func partsOf(c *roundtrip.Counts) []part {
	return []part{{&c.Phis, "phis"}, {&c.Bitcasts, "bitcasts"}, {&c.Linkages, "linkages"},
		{&c.Attributes, "attributes"}, {&c.Metadata, "metadata"}}
}
