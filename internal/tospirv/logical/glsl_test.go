//go:build linux && (amd64 || arm64)

package logical_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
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
		{"arguments", "vulkan1.1", 14}, {"copies", "vulkan1.1", 14}, {"views", "vulkan1.3", 14},
		{"packed", "vulkan1.2", 14},
	} {
		t.Run(s.name+"/"+s.environment, func(t *testing.T) {
			original := fromGLSL(t, s.name, s.environment)
			want := cloned(resources)
			dispatch(t, original, threads/8, push, want)
			if slices.Contains(want[0].words, 0) {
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

// fromGLSL returns glslang's SPIR-V for a shader in testdata.
func fromGLSL(t *testing.T, name, environment string) []byte {
	t.Helper()
	return compileGLSL(t, "testdata/"+name+".comp", environment)
}

func compileGLSL(t *testing.T, source, environment string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shader.spv")
	judge.Run(t, nil, "glslangValidator", "-V", "--target-env", environment, source, "-o", path)
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// roundsModel returns what rounds.comp computes in subgroups of a width.
func roundsModel(width int) (result []uint32) {
	for group := range slices.Chunk(numbers(threads), width) {
		var evens, before uint32
		var order []uint32 // of the remainders, as they leave the loop
		var sharing [3]uint32
		for lane, n := range group {
			evens |= (1 - n%2) << lane
			sharing[n%3]++
			if sharing[n%3] == 1 {
				order = append(order, n%3)
			}
		}
		for lane, n := range group {
			round := uint32(1 + slices.Index(order, n%3))
			result = append(result, before+evens+sharing[n%3]*round*1000+uint32(lane))
			before += n
		}
	}
	return result
}

// TestRounds compares with a model, since a driver's result for glslang's SPIR-V cannot be trusted here.
func TestRounds(t *testing.T) {
	isRight := func(name string, module []byte) bool {
		got := buffers()
		dispatch(t, module, threads/8, nil, got)
		t.Logf("%s gives %v", name, got[0].words)
		return slices.Equal(got[0].words, roundsModel(8)) || slices.Equal(got[0].words, roundsModel(4))
	}
	original := fromGLSL(t, "rounds", "vulkan1.1")
	back := toIR(t, original, 22)
	if !isRight("opt -O2", toSPIRV(t, judge.Run(t, back, "opt-22", "-O2"), "vulkan1.3")) {
		t.Errorf("want %v", roundsModel(8))
	}
	if !isRight("glslang", original) {
		t.Skip("this lavapipe is wrong on a module that llspv has not touched")
	}
	if !isRight("the round trip", toSPIRV(t, back, "vulkan1.3")) {
		t.Errorf("want %v", roundsModel(8))
	}
}

// TestWavesInCases checks which threads run a subgroup operation together. Lavapipe's subgroups have 4 threads or more.
func TestWavesInCases(t *testing.T) {
	original := fromGLSL(t, "cases", "vulkan1.1")
	got := buffers()
	for i := range got[1].words {
		got[1].words[i] = [...]uint32{1, 2, 4, 3, 5, 6, 7, 8}[i%8]
	}
	dispatch(t, toSPIRV(t, toIR(t, original, 22), "vulkan1.3"), threads/8, nil, got)
	narrow := []uint32{3002, 3001, 3001, 5, 8, 8, 8, 1009}
	wide := []uint32{4010, 4001, 4001, 5, 8, 8, 8, 4010}
	first := got[0].words[:8]
	if !slices.Equal(first, narrow) && !slices.Equal(first, wide) {
		t.Errorf("got %v, want %v or %v", first, narrow, wide)
	}
}
