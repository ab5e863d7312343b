package forward_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

func translate(t testing.TB, source string, opts forward.Options) *forward.Result {
	t.Helper()
	result, err := forward.Translate(t.Context(), []byte(source), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func translateBack(t testing.TB, spirv []byte, opts reverse.Options) string {
	t.Helper()
	opts.Text = true
	result, err := reverse.Translate(t.Context(), spirv, opts)
	if err != nil {
		t.Fatal(err)
	}
	return string(result.IR)
}

// kernels returns the modules of testdata/kernels by name.
func kernels(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../testdata/kernels/*.ll")
	if len(paths) == 0 {
		t.Fatal("testdata/kernels has no modules")
	}
	sources := map[string]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Base(path)] = string(source)
	}
	return sources
}

func TestEachVersionIsValid(t *testing.T) {
	for name, source := range kernels(t) {
		for version := spvbin.Version10; version <= spvbin.Version16; version += 1 << 8 {
			t.Run(name+"/"+version.String(), func(t *testing.T) {
				module := translate(t, source, forward.Options{MaxVersion: version}).Module
				if module.Version > version {
					t.Errorf("the module has version %s", module.Version)
				}
				judge.Run(t, module.Binary(), "spirv-val", "--target-env", "spv"+module.Version.String(), "-")
			})
		}
	}
}

func TestUntypedPointersAreValid(t *testing.T) {
	for name, source := range kernels(t) {
		t.Run(name, func(t *testing.T) {
			spirv := translate(t, source,
				forward.Options{Extensions: []spvbin.Extension{spvbin.ExtKHRUntypedPointers}}).Module.Binary()
			back := translateBack(t, spirv, reverse.Options{LLVMVersion: 14})
			judge.Run(t, spirv, "spirv-val", "-")
			judge.Run(t, []byte(back), "llvm-as-14", "--disable-output")
		})
	}
}

func TestEachReleaseComesBackAndGoesForwardAgain(t *testing.T) {
	for name, source := range kernels(t) {
		for release, assembler := range map[int]string{14: "llvm-as-14", 15: "llvm-as-15", 19: "llvm-as-19",
			22: "llvm-as-22"} {
			t.Run(name+"/"+assembler, func(t *testing.T) {
				spirv := translate(t, source, forward.Options{}).Module.Binary()
				for _, env := range []reverse.Env{reverse.OpenCL12, reverse.OpenCL20, reverse.SPIRVFriendly} {
					back := translateBack(t, spirv, reverse.Options{LLVMVersion: release, Env: env})
					again := translate(t, back, forward.Options{}).Module.Binary()
					judge.Run(t, []byte(back), assembler, "--disable-output")
					judge.Run(t, again, "spirv-val", "-")
				}
			})
		}
	}
}

// peerReads returns the bitcode that llvm-spirv makes of a module, which it takes only from a file.
func peerReads(t *testing.T, spirv []byte) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.spv")
	err := os.WriteFile(path, spirv, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return judge.Run(t, nil, "llvm-spirv-19", "-r", path, "-o", "-")
}

func peerWrites(t *testing.T, source string) []byte {
	t.Helper()
	return judge.Run(t, judge.Run(t, []byte(source), "llvm-as-19"), "llvm-spirv-19", "-o", "-")
}

// Drivers embed the Khronos reader, and most SPIR-V comes from its writer.
func TestInteroperation(t *testing.T) {
	for name, source := range kernels(t) {
		t.Run(name, func(t *testing.T) {
			ours := translate(t, source, forward.Options{}).Module.Binary()
			judge.Run(t, peerReads(t, ours), "opt-19", "-passes=verify", "-disable-output")

			back := translateBack(t, peerWrites(t, source), reverse.Options{LLVMVersion: 19})
			judge.Run(t, []byte(back), "llvm-as-19", "--disable-output")
			judge.Run(t, translate(t, back, forward.Options{}).Module.Binary(), "spirv-val", "-")
		})
	}
}

func TestSameBytesFromManyGoroutines(t *testing.T) {
	for name, source := range kernels(t) {
		want := translate(t, source, forward.Options{}).Module.Binary()
		wantBack := translateBack(t, want, reverse.Options{})
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				got, err := forward.Translate(t.Context(), []byte(source), forward.Options{})
				if err != nil ||
					!bytes.Equal(got.Module.Binary(), want) {
					t.Errorf("%s: other SPIR-V, or an error: %v", name, err)
				}
				if got, err := reverse.Translate(t.Context(), want, reverse.Options{Text: true}); err != nil ||
					string(got.IR) != wantBack {
					t.Errorf("%s: other IR, or an error: %v", name, err)
				}
			})
		}
		group.Wait()
	}
}

func TestEndedContext(t *testing.T) {
	source := kernels(t)["flow.ll"]
	spirv := translate(t, source, forward.Options{}).Module.Binary()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := forward.Translate(ctx, []byte(source), forward.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("forward gives %v", err)
	}
	_, err = reverse.Translate(ctx, spirv, reverse.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("reverse gives %v", err)
	}
}

// FuzzTranslate demands of any input a located refusal, or SPIR-V that goes back.
func FuzzTranslate(f *testing.F) {
	for _, source := range kernels(f) {
		f.Add([]byte(source), false)
		f.Add([]byte(source), true)
	}
	f.Fuzz(func(t *testing.T, input []byte, extended bool) {
		var opts forward.Options
		if extended {
			opts.Extensions = spvbin.Extensions()
		}
		result, err := forward.Translate(t.Context(), input, opts)
		if err == nil {
			_, err = reverse.Translate(t.Context(), result.Module.Binary(), reverse.Options{})
		}
		e, ok := errors.AsType[*forward.Error](err)
		if err != nil && (!ok || e.Kind == diag.Internal || result != nil && e.Kind == diag.Invalid) {
			t.Fatal(err)
		}
	})
}
