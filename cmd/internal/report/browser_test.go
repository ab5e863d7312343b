package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/roundtrip"
)

// browsedRun has a module that passes, one that only --exact fails, and one with findings that are far apart:
// a store that went, one that came, and a change far to the right.
func browsedRun(t *testing.T) *Run {
	t.Helper()
	module := func(first, second, last string) []byte {
		filler := strings.Repeat("store volatile i32 0, ptr %p\n", 150)
		return fmt.Appendf(nil, `declare void @g(i64, ...)
			define void @went(ptr %%p) { %[1]s %[2]s ret void }
			define void @came(ptr %%p) { %[1]s %[3]s ret void }
			define void @wide(ptr %%p) { %[1]s call void (i64, ...) @g(%[4]s i64 %[5]s)  ret void }`,
			filler, first, second, strings.Repeat("i64 1234567890, ", 12), last)
	}
	const store = "store i8 1, ptr %p\n"
	original := module(store, "", "1")
	run := &Run{Exact: true}
	for i, other := range [][]byte{original, []byte(strings.ReplaceAll(string(original), "%p", "%q")),
		module("", store, "2")} {
		r, err := roundtrip.Compare(t.Context(), original, other, roundtrip.Options{})
		if err != nil {
			t.Fatal(err)
		}
		run.Results = append(run.Results,
			Result{Report: r, Original: []string{"same.ll", "good.ll", "bad.ll"}[i], Other: "b.ll"})
	}
	return run
}

func TestPageInABrowser(t *testing.T) {
	judge.Find(t, "chromium")
	script, err := os.ReadFile(filepath.Join("testdata", "browse.js"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "page.html")
	page := fmt.Appendf(render(t, HTML, browsedRun(t)), "<script>%s</script>", script)
	err = os.WriteFile(path, page, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	for scheme, dark := range []bool{true, false} {
		// Chromium does not start its sandbox for root, which CI may be. It opens only this file.
		shown := judge.Run(t, nil, "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1280,800",
			"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
			"--user-data-dir="+t.TempDir(), fmt.Sprint("--blink-settings=preferredColorScheme=", scheme), "--dump-dom",
			"file://"+path)
		title := regexp.MustCompile(`<title>(.*)</title>`).FindSubmatch(shown)
		want := fmt.Sprintf("dark %t, problems: []", dark)
		if title == nil || string(title[1]) != want {
			t.Errorf("got %q, want %q", title, want)
		}
	}
}
