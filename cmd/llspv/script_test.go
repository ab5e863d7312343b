package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/llspv/llspv/internal/testing/judge"
)

var update = flag.Bool("update", false, "rewrite golden files and the record of the interface")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"llspv": main}) }

// repository returns the path of a file given from the repository's root.
func repository(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// TestScript runs testdata/script/AREA/*.txtar. In a script, $ROOT is the
// repository, and [judge:NAME] holds if that outside program is installed.
func TestScript(t *testing.T) {
	scripts := repository(t, "testdata/script")
	areas, err := os.ReadDir(scripts)
	if err != nil {
		t.Fatal(err)
	}
	root := repository(t, ".")
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join(scripts, area.Name()), UpdateScripts: *update, RequireExplicitExec: true,
				Condition: hasJudge,
				Setup: func(env *testscript.Env) error {
					// The folder that holds llspv comes first, and must stay ahead of the judges.
					own, rest, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
					env.Setenv("PATH",
						strings.Join([]string{own, filepath.Join(judge.Dir(), "bin"), rest},
							string(os.PathListSeparator)))
					env.Setenv("LLSPV_TOOLS", judge.Dir())
					env.Setenv("ROOT", root)
					return nil
				},
			})
		})
	}
}

func hasJudge(condition string) (bool, error) {
	name, ok := strings.CutPrefix(condition, "judge:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := judge.Lookup(name)
	if err != nil && judge.Required() {
		return false, fmt.Errorf("missing judge: %w", err)
	}
	return err == nil, nil
}
