//go:build linux && (amd64 || arm64)

package shader_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/judge"
)

// TestGLSL checks that glslang's SPIR-V computes the same after it has gone to IR and forward again,
// for several releases, and with LLVM's optimiser in between.
func TestGLSL(t *testing.T) {
	resources, push := buffers(
		resource{binding: 2, kind: uniformBuffer, words: floats(64)},
		resource{binding: 3, kind: storageBuffer, words: floats(4 + 8*threads)},
		resource{binding: 4, kind: storageBuffer, words: numbers(20)},
		resource{binding: 4, element: 1, kind: storageBuffer, words: numbers(6)},
		resource{binding: 5, kind: combinedImage, format: rgba32Float, words: floats(4 * threads)},
		resource{binding: 6, kind: storageImage, format: rgba32Float, words: floats(4 * threads)},
		resource{binding: 7, kind: storageTexels, format: r32Sint, words: numbers(threads)},
	), []uint32{1, 50}
	for _, s := range []struct {
		name, environment string
		oldest            int
	}{
		{"layouts", "vulkan1.0", 14}, {"layouts", "vulkan1.3", 17}, {"functions", "vulkan1.1", 14},
		{"shared", "vulkan1.0", 14}, {"subgroups", "vulkan1.1", 17}, {"images", "vulkan1.2", 16},
		{"copies", "vulkan1.1", 14}, {"views", "vulkan1.3", 14}, {"packed", "vulkan1.2", 14},
	} {
		t.Run(s.name+"/"+s.environment, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "shader.spv")
			judge.Run(t, nil, "glslangValidator", "-V", "--target-env", s.environment, "testdata/"+s.name+".comp", "-o", path)
			original, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := cloned(resources)
			if dispatch(t, original, threads/8, push, want); slices.Contains(want[0].words, 0) {
				t.Fatalf("the original left a result out: %v", want[0].words)
			}
			for _, way := range []struct {
				name   string
				module []byte
			}{
				{"the oldest release", toIR(t, original, s.oldest)},
				{"LLVM 23", toIR(t, original, 23)},
				{"opt -O2", judge.Run(t, toIR(t, original, 22), "opt-22", "-O2")},
			} {
				got := cloned(resources)
				dispatch(t, toSPIRV(t, way.module, "vulkan1.3"), threads/8, push, got)
				compare(t, way.name, got, want)
			}
		})
	}
}
