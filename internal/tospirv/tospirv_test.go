package tospirv_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/internal/tospirv"
	"github.com/llspv/llspv/internal/tospirv/emit"
	"github.com/llspv/llspv/internal/tospirv/pass"
	"github.com/llspv/llspv/spvbin"
)

// eachSample runs a test on each module, with the settings that its triple gives.
func eachSample(t *testing.T, test func(t *testing.T, source []byte, m *ir.Module, env *target.Env)) {
	t.Helper()
	for _, folder := range []string{"testdata", "../../testdata/kernels", "../../testdata/device"} {
		paths, _ := filepath.Glob(folder + "/*.ll")
		if len(paths) == 0 {
			t.Fatalf("%s has no modules", folder)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				source, err := os.ReadFile(path)
				check(t, err)
				m, err := irfile.Read(t.Context(), source)
				check(t, err)
				env := &target.Env{MaxVersion: spvbin.Version16, DebugSet: spvbin.SetOpenCLDebug}
				check(t, env.Configure(m))
				test(t, source, m, env)
			})
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func translate(t *testing.T, source []byte) *spvbin.Module {
	t.Helper()
	result, err := forward.Translate(t.Context(), source, forward.Options{VerifyEach: true})
	check(t, err)
	return result.Module
}

func TestIRAfterEachPassGivesTheSameSPIRV(t *testing.T) {
	eachSample(t, func(t *testing.T, source []byte, _ *ir.Module, env *target.Env) {
		want := translate(t, source)
		for _, p := range tospirv.Pipeline(env) {
			name, _ := p.Describe()
			opts := forward.RegularizeOptions{StopAfter: name, Text: true}
			printed, err := forward.Regularize(t.Context(), source, opts)
			check(t, err)
			got := translate(t, printed.IR)
			if !bytes.Equal(got.Binary(), want.Binary()) {
				t.Fatalf("after %s, this IR\n%s\ngives\n%s\nin place of\n%s", name, printed.IR, got.Disassemble(),
					want.Disassemble())
			}
		}
	})
}

func TestTheEmitterOnlyReads(t *testing.T) {
	eachSample(t, func(t *testing.T, _ []byte, m *ir.Module, env *target.Env) {
		d := pass.NewDriver(t.Context(), m, env, tospirv.Pipeline(env))
		d.Run()
		before, err := text.Print(t.Context(), m, 22)
		check(t, err)
		emit.Module(t.Context(), emit.Input{Module: m, Env: env, Constructs: d.Constructs})
		after, err := text.Print(t.Context(), m, 22)
		check(t, err)
		if !bytes.Equal(before, after) {
			t.Errorf("the IR was\n%s\nand is now\n%s", before, after)
		}
	})
}
