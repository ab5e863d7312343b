package main

import (
	"os/exec"
	"strings"
	"testing"
)

// What the command can do, a user of the library can do.
func TestCommandImportsOnlyPublicPackages(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{join .Imports "\n"}}`, "./cmd/llspv/...")
	list.Dir = repository(t, ".")
	imports, err := list.Output()
	check(t, err)
	if !strings.Contains(string(imports), "github.com/llspv/llspv/forward") {
		t.Fatalf("these are not the command's imports:\n%s", imports)
	}
	for path := range strings.FieldsSeq(string(imports)) {
		if strings.HasPrefix(path, "github.com/llspv/llspv/internal/") {
			t.Errorf("the command imports %s", path)
		}
	}
}
