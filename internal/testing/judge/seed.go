package judge

import (
	"flag"
	"os"
	"testing"
)

// RunSeeded is the TestMain of a package with rapid's property tests. It fixes
// their seed, so that a run fails only for a change; -rapid.seed=0 searches further.
func RunSeeded(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true",
		"rapid.shrinktime": "3s"} {
		err := flag.Set(name, value)
		if err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
