package main

import (
	"os"
	"strings"
	"testing"
)

func TestPageIsCurrent(t *testing.T) {
	committed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(committed), "\r\n", "\n") != page() {
		t.Error("docs/reference/extensions.md is out of date; run go generate ./internal/tools/extensiondoc")
	}
}
