//go:build linux && (amd64 || arm64)

package logical_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
)

// threads is how many threads every shader runs on.
const threads = 16

func sequence(n int, word func(i uint32) uint32) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = word(uint32(i))
	}
	return words
}

func floats(n int) []uint32 {
	return sequence(n, func(i uint32) uint32 { return math.Float32bits(float32(i%13 + 1)) })
}

func numbers(n int) []uint32 {
	return sequence(n, func(i uint32) uint32 { return (i*i*7+i*29+5)%97 + 1 })
}

// buffers returns the two that every shader has, the output and the input, and then others.
func buffers(others ...resource) []resource {
	return append([]resource{
		{binding: 0, kind: storageBuffer, words: make([]uint32, threads)},
		{binding: 1, kind: storageBuffer, words: numbers(threads)},
	}, others...)
}

func cloned(resources []resource) []resource {
	resources = slices.Clone(resources)
	for i := range resources {
		resources[i].words = slices.Clone(resources[i].words)
	}
	return resources
}

func compare(t *testing.T, what string, got, want []resource) {
	t.Helper()
	for i := range want {
		if !slices.Equal(got[i].words, want[i].words) {
			t.Errorf("%s: binding %d is\n%v, want\n%v", what, want[i].binding, got[i].words, want[i].words)
		}
	}
}

// hlslShader is a file in testdata. Its model does for thread i what the shader does to the resources' words.
type hlslShader struct {
	name   string
	since  string // the first clang that compiles it
	onlyO0 bool   // clang's optimiser breaks its convergence tokens
	groups uint32
	push   []uint32
	others []resource
	model  func(i uint32, out, in []uint32, others [][]uint32)
}

func hlslShaders() []hlslShader {
	storage := func(binding, element uint32, words []uint32) resource {
		return resource{binding: binding, element: element, kind: storageBuffer, words: words}
	}
	return []hlslShader{
		{name: "collatz", model: collatzModel},
		{name: "scan", model: func(i uint32, out, in []uint32, _ [][]uint32) { out[i] = sum(in[i&^7:i+1]) + i/8 }},
		{name: "flow", model: flowModel},
		{name: "records", others: []resource{storage(2, 0, numbers(8*threads))}, model: recordsModel},
		{name: "constants", push: []uint32{1000, 2, 3, 4},
			others: []resource{{binding: 2, kind: uniformBuffer, words: numbers(16)}}, model: constantsModel},
		{name: "choices", others: []resource{storage(2, 0, numbers(threads)), storage(3, 0, floats(threads)),
			storage(3, 1, floats(threads))}, model: choicesModel},
		{name: "math", model: mathModel},
		{name: "waves", groups: threads / 4, model: wavesModel},
		{name: "breaks", groups: threads / 4, onlyO0: true, model: breaksModel},
		{name: "fills", model: fillsModel},
		{name: "texels", model: texelsModel, others: []resource{
			{binding: 2, kind: storageTexels, format: rgba32Float, words: floats(4 * threads)},
			{binding: 3, kind: uniformTexels, format: rg32Sint, words: numbers(2 * threads)},
			{binding: 4, kind: storageTexels, format: r32Sint, words: numbers(threads)},
			storage(5, 0, make([]uint32, 8)), storage(6, 0, []uint32{1}),
		}},
		{name: "textures", since: "clang-23", model: texturesModel, others: []resource{
			{binding: 2, kind: sampledImage, format: rgba32Float, words: floats(4 * threads)},
			{binding: 3, kind: sampler},
			{binding: 4, kind: storageImage, format: rgba32Float, words: make([]uint32, 4*threads)},
			storage(5, 0, numbers(2*threads)),
		}},
		{name: "tables", others: []resource{{binding: 2, kind: uniformBuffer, words: numbers(12)}}, model: tablesModel},
		{name: "quads", since: "clang-23", groups: threads / 4,
			others: []resource{storage(2, 0, make([]uint32, 26*threads))}, model: quadsModel},
		{name: "matrices", since: "clang-23", model: matricesModel},
		{name: "gathers", since: "clang-23", model: gathersModel, others: []resource{
			{binding: 2, kind: sampledImage, format: rgba32Float, words: floats(4 * threads)},
			{binding: 3, kind: sampler},
			{binding: 4, kind: sampledImage, format: d32Float,
				words: sequence(4*threads, func(i uint32) uint32 { return math.Float32bits(float32(i%7) / 7) })},
			{binding: 5, kind: sampler, format: d32Float},
			storage(6, 0, make([]uint32, 20*threads)),
		}},
	}
}

// TestHLSL runs each shader as two clangs compile it, and again after it has gone back to IR and forward.
func TestHLSL(t *testing.T) {
	for _, s := range hlslShaders() {
		want := cloned(buffers(s.others...))
		var others [][]uint32
		for _, r := range want[2:] {
			others = append(others, r.words)
		}
		for i := range uint32(threads) {
			s.model(i, want[0].words, want[1].words, others)
		}
		for _, build := range [][2]string{{"clang-22", "-O0"}, {"clang-22", "-O2"}, {"clang-23", "-O0"},
			{"clang-23", "-O2"}} {
			if build[0] < s.since || s.onlyO0 && build[1] != "-O0" {
				continue
			}
			t.Run(s.name+"/"+build[0]+build[1], func(t *testing.T) {
				run := func(what string, module []byte) {
					got := cloned(buffers(s.others...))
					dispatch(t, module, max(s.groups, threads/8), s.push, got)
					compare(t, what, got, want)
				}
				// With lifetime markers, clang loses the value of an out parameter at -O2.
				module := toSPIRV(t, judge.Run(t, nil, build[0], "-cc1", "-triple", "spirv-unknown-vulkan1.3-compute",
					"-hlsl-entry", "main",
					"-x", "hlsl", "-w", "-disable-lifetime-markers", build[1], "-emit-llvm", "testdata/"+s.name+".hlsl",
					"-o", "-"), "vulkan1.3")
				run("forward", module)
				if build == [2]string{"clang-23", "-O2"} || s.onlyO0 {
					run("back and forward", toSPIRV(t, toIR(t, module, 22), "vulkan1.3"))
				}
			})
		}
	}
}

// TestLayout checks that the members of a spirv.Layout are read at its offsets. Word i of the buffer holds i.
func TestLayout(t *testing.T) {
	module, err := os.ReadFile("testdata/layout.ll")
	if err != nil {
		t.Fatal(err)
	}
	want := []resource{
		{binding: 0, kind: storageBuffer, words: []uint32{12, 13, 14, 15, 6, 7, 17, 23}},
		{binding: 2, kind: uniformBuffer, words: sequence(24, func(i uint32) uint32 { return i })},
	}
	got := cloned(want)
	clear(got[0].words)
	dispatch(t, toSPIRV(t, module, "vulkan1.3"), 1, nil, got)
	compare(t, "the shader", got, want)
}
