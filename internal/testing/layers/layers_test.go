// Package layers has the test of which package may import which.
package layers

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/llspv/llspv/"
	root   = "../../.."
)

// layer is some packages, and those of this module that they may import. A name also covers the packages below it.
type layer struct{ packages, imports string }

const (
	base    = " diagnostic internal/base"
	spirv   = base + " spvbin internal/spirv"
	llvm    = base + " internal/llvm"
	dialect = spirv + llvm + " internal/dialect"
	public  = " diagnostic spvbin forward reverse roundtrip"
)

// layers is searched in order, and the first row that covers a package holds for it.
var layers = []layer{
	{"diagnostic", ""},
	{"internal/base", base},
	{"spvbin", base + " spvbin"},
	{"internal/spirv", spirv},
	{"internal/llvm", llvm},
	{"internal/dialect", dialect},
	{"internal/irfile", dialect + " internal/irfile"},

	// What users have stored must not depend on today's translators.
	{"internal/lossless", spirv + llvm},

	{"internal/tospirv/pass", dialect},
	{"internal/tospirv/legalize internal/tospirv/logical", dialect + " internal/tospirv/pass"},
	{"internal/tospirv/emit", dialect + " internal/irfile internal/lossless"},
	{"internal/tospirv", dialect + " internal/irfile internal/tospirv"},
	{"internal/tollvm", dialect + " internal/irfile internal/lossless"},

	// A mistake that the checker shared with a translator would cancel out. So it has only the IR, its text and the grammar.
	{"internal/check", base + " spvbin internal/llvm/ir internal/llvm/text internal/check"},

	{"forward", dialect + " internal/irfile internal/tospirv"},
	{"reverse", dialect + " internal/irfile internal/tollvm"},
	{"roundtrip", llvm + public + " internal/irfile internal/check"},

	// A user of the library can do all that the command does.
	{"cmd examples", public + " cmd"},

	{"internal/testing internal/tools", public + " internal"},
}

func covers(names, path string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return path == name || strings.HasPrefix(path, name+"/")
	})
}

func TestPackagesKeepToTheirLayers(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" {
			return filepath.SkipDir
		}
		found, _ := build.ImportDir(dir, 0) // a folder without Go files has none to check
		if len(found.GoFiles) > 0 {
			path, _ := filepath.Rel(root, dir)
			checkImports(t, filepath.ToSlash(path), found.Imports)
			checked++
		}
		return nil
	})
	if err != nil || checked < len(layers) {
		t.Fatalf("checked %d packages: %v", checked, err)
	}
}

func checkImports(t *testing.T, path string, imports []string) {
	t.Helper()
	at := slices.IndexFunc(layers, func(l layer) bool { return covers(l.packages, path) })
	if at < 0 {
		t.Errorf("%s is in no layer", path)
		return
	}
	for _, imported := range imports {
		name, isOwn := strings.CutPrefix(imported, module)
		if isOwn && !covers(layers[at].imports, name) {
			t.Errorf("%s may not import %s", path, name)
		}
	}
}
