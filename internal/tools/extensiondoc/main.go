// Extensiondoc writes docs/reference/extensions.md from its table of extensions and from spvbin's grammar.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/llspv/llspv/spvbin"
)

//go:generate go run .

const path = "../../../docs/reference/extensions.md"

// template holds the page's prose, with a line "TABLE name" where each table goes.
//
//go:embed template.md
var template string

func main() {
	err := os.WriteFile(path, []byte(page()), 0o644)
	if err != nil {
		log.Fatal(err)
	}
}

func page() string {
	isKhronos := func(r row) bool {
		return strings.HasPrefix(r.ext.String(), "SPV_KHR_") || strings.HasPrefix(r.ext.String(), "SPV_EXT_")
	}
	return strings.NewReplacer(
		"TABLE Khronos\n", table(isKhronos),
		"TABLE vendors\n", table(func(r row) bool { return !isKhronos(r) }),
		"TABLE names\n", otherNames(),
	).Replace(template)
}

func table(chosen func(row) bool) string {
	var text strings.Builder
	text.WriteString("| Extension | In LLVM IR | To SPIR-V | To LLVM IR | If it is not enabled |\n|---|---|---|---|---|\n")
	for _, r := range slices.SortedFunc(slices.Values(rows), func(a, b row) int { return int(a.ext) - int(b.ext) }) {
		if chosen(r) {
			fmt.Fprintf(&text, "| `%s` | %s | %s | %s | %s |\n", r.ext, r.form, r.state.forward, r.state.reverse,
				r.without)
		}
	}
	return text.String()
}

// otherNames lists the extensions that the grammar gives the same capability as one that has a row.
func otherNames() string {
	hasRow := func(ext spvbin.Extension) bool {
		return slices.ContainsFunc(rows, func(r row) bool { return r.ext == ext })
	}
	var lines []string
	for value := range uint32(math.MaxUint16) {
		info := spvbin.KindCapability.Enumerant(value)
		if info != nil && len(info.Extensions) > 1 && hasRow(info.Extensions[0]) {
			for _, ext := range info.Extensions[1:] {
				if !hasRow(ext) && !strings.HasPrefix(ext.String(), "SPV_ALTERA_") {
					lines = append(lines, fmt.Sprintf("| `%s` | `%s` |\n", ext, info.Extensions[0]))
				}
			}
		}
	}
	slices.Sort(lines)
	return "| Name | Acts as |\n|---|---|\n" + strings.Join(slices.Compact(lines), "")
}
