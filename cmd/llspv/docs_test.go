package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestManualHasEveryFlag(t *testing.T) {
	manual := strings.ReplaceAll(readFile(t, repository(t, "docs/cli.md")), `\|`, "|")
	for _, c := range commands() {
		if !strings.Contains(manual, c.invocation()+" "+c.inputs) {
			t.Errorf("docs/cli.md lacks: %s %s", c.invocation(), c.inputs)
		}
		for o := range c.options() {
			if !strings.Contains(manual, "`"+o.spelling()+"`") || !strings.Contains(manual, o.env) {
				t.Errorf("docs/cli.md lacks `%s` %s", o.spelling(), o.env)
			}
		}
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	pages, err := filepath.Glob(repository(t, "docs/*.md"))
	check(t, err)
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`)
	for _, page := range append(pages, repository(t, "README.md"), repository(t, "CONTRIBUTING.md")) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which is missing", filepath.Base(page), match[1])
			}
		}
	}
}
