package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestFilesAsPeopleSaveThem wants the same bytes from each way of saving and naming a text input.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	ir := readFile(t, repository(t, "examples/saxpy.ll"))
	spirv := mustRun(t, exec.Command("llspv", repository(t, "examples/saxpy.ll"), "-spirv-text", "-o", "-"))
	for _, sample := range []struct{ text, flag string }{{ir, "-r=false"}, {spirv, "-r"}, {spirv, "-to-binary"}} {
		translate := func(name, text string) string {
			path := filepath.Join(t.TempDir(), name)
			writeFile(t, path, text)
			return mustRun(t, exec.Command("llspv", sample.flag, path, "-o", "-"))
		}
		want := translate("plain", sample.text)
		for name, text := range map[string]string{
			"crlf.txt":             strings.ReplaceAll(sample.text, "\n", "\r\n"),
			"no last newline.bc":   strings.TrimSpace(sample.text),
			"byte-order mark.LL":   "\ufeff" + sample.text,
			"tabs.spv":             strings.ReplaceAll(sample.text, "\n", " \t\n\t"),
			"-blank lines":         "\n\n" + strings.ReplaceAll(sample.text, "\n", "\n\n"),
			"größe 核 $x %s 'q'.ll": sample.text,
		} {
			if translate(name, text) != want {
				t.Errorf("%s with %s gives other bytes", name, sample.flag)
			}
		}
	}
}
