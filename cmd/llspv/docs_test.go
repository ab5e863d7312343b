package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
)

func TestManualHasEveryFlag(t *testing.T) {
	const page = "docs/reference/cli.md"
	manual := strings.ReplaceAll(readFile(t, repository(t, page)), `\|`, "|")
	for _, c := range commands() {
		if !strings.Contains(manual, c.invocation()+" "+c.inputs) {
			t.Errorf("%s lacks: %s %s", page, c.invocation(), c.inputs)
		}
		for o := range c.options() {
			if !strings.Contains(manual, "`"+o.spelling()+"`") || !strings.Contains(manual, o.env) {
				t.Errorf("%s lacks `%s` %s", page, o.spelling(), o.env)
			}
		}
	}
}

func TestManualHasEveryPass(t *testing.T) {
	var manual string
	for _, page := range []string{"legalization", "passes", "vulkan"} {
		manual += readFile(t, repository(t, "docs/reference/"+page+".md"))
	}
	for _, pass := range forward.Passes() {
		if !strings.Contains(manual, "`"+pass.Name+"`") && !strings.Contains(manual, "## "+pass.Name+"\n") {
			t.Errorf("no page describes the pass %s", pass.Name)
		}
	}
}

// pages returns the path of each page of the manual.
func pages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(repository(t, "*.md"))
	check(t, err)
	check(t, filepath.WalkDir(repository(t, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	code := regexp.MustCompile("(?s)```.*?```")
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, page), ""), -1) {
			file, anchor := page, match[2]
			if match[1] != "" {
				file = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(file)
			if err != nil || anchor != "" && !slices.Contains(anchors(readFile(t, file)), anchor) {
				t.Errorf("%s has the link %s, which leads nowhere", page, match[0])
			}
		}
	}
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestGuidesAreShort(t *testing.T) {
	const mostWords = 700
	guides, err := filepath.Glob(repository(t, "docs/guide/*.md"))
	check(t, err)
	for _, guide := range guides {
		words := len(strings.Fields(readFile(t, guide)))
		if words >= mostWords {
			t.Errorf("%s has %d words", guide, words)
		}
	}
}
