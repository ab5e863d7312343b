package diag

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/diagnostic"
)

var update = flag.Bool("update", false, "rewrite docs/reference/errors.md")

const preface = `# Errors by code

Each error and warning has a code. The command prints it on the line that starts with "code:", JSON reports have it as
"code", and the library as Error.Code. A code keeps its name, though a later release may give a problem a more precise
one. Match the code in scripts: the words of a message may change.

This page is generated from internal/base/diag/codes.go.

| Code | Kind | Meaning | Way out |
|---|---|---|---|
`

func TestManualExplainsEveryCode(t *testing.T) {
	const path = "../../../docs/reference/errors.md"
	var want strings.Builder
	want.WriteString(preface)
	for _, row := range Codes {
		fmt.Fprintf(&want, "| `%s` | %s | %s | %s |\n", row.Code, row.Kind, row.Meaning, row.WayOut)
	}
	if *update {
		err := os.WriteFile(path, []byte(want.String()), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || strings.ReplaceAll(string(got), "\r", "") != want.String() {
		t.Errorf("%s is not current (%v); run go test ./internal/base/diag -update", path, err)
	}
}

func TestEachDeclaredCodeHasOneRow(t *testing.T) {
	source, err := os.ReadFile("../../../diagnostic/code.go")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[diagnostic.Code]int{}
	for _, row := range Codes {
		rows[row.Code]++
	}
	declared := regexp.MustCompile(`Code = "([a-z]+(?:-[a-z]+)*)"`).FindAllSubmatch(source, -1)
	for _, match := range declared {
		count := rows[diagnostic.Code(match[1])]
		if count != 1 {
			t.Errorf("%s has %d rows", match[1], count)
		}
	}
	if len(declared) != len(Codes) {
		t.Errorf("%d codes are declared in kebab case, and the table has %d", len(declared), len(Codes))
	}
}

func TestAGeneralCodeIsOfItsKind(t *testing.T) {
	for kind := Invalid; kind <= Internal; kind++ {
		e := Errorf(0, kind, "a problem")
		if e.Kind != kind || e.Code == "" {
			t.Errorf("a problem of the kind %s has the kind %s and the code %q", kind, e.Kind, e.Code)
		}
	}
}
