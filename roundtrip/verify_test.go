package roundtrip

import (
	"strings"
	"testing"
)

// TestCulpritIsTheFirstStepThatShowsIt stands in for a faulty step by changing the module on one side of it.
func TestCulpritIsTheFirstStepThatShowsIt(t *testing.T) {
	right, wrong := []byte(narrow), []byte(strings.Replace(narrow, "%low, 9", "%low, 8", 1))
	for want, translated := range map[string][]byte{"integers": wrong, lastStep: right} {
		report, err := Compare(t.Context(), right, wrong, Options{})
		if err != nil {
			t.Fatal(err)
		}
		Options{}.findCulprits(t.Context(), translated, read(t.Context(), right, ""), []string{"integers"}, report)
		for _, f := range report.Functions {
			if f.Name == "narrow" && f.Culprit != want || f.Name != "narrow" && f.Culprit != "" {
				t.Errorf("@%s blames %q, and @narrow should blame %q", f.Name, f.Culprit, want)
			}
		}
	}
}
