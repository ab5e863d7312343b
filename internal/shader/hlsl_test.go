//go:build linux && (amd64 || arm64)

package shader_test

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/judge"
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
		{binding: 0, kind: storageBuffer, words: make([]uint32, threads)}, {binding: 1, kind: storageBuffer, words: numbers(threads)},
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
		{name: "constants", push: []uint32{1000, 2, 3, 4}, others: []resource{{binding: 2, kind: uniformBuffer, words: numbers(16)}}, model: constantsModel},
		{name: "choices", others: []resource{storage(2, 0, numbers(threads)), storage(3, 0, floats(threads)), storage(3, 1, floats(threads))}, model: choicesModel},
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
		for _, build := range [][2]string{{"clang-22", "-O0"}, {"clang-22", "-O2"}, {"clang-23", "-O0"}, {"clang-23", "-O2"}} {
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
				module := toSPIRV(t, judge.Run(t, nil, build[0], "-cc1", "-triple", "spirv-unknown-vulkan1.3-compute", "-hlsl-entry", "main",
					"-x", "hlsl", "-w", "-disable-lifetime-markers", build[1], "-emit-llvm", "testdata/"+s.name+".hlsl", "-o", "-"), "vulkan1.3")
				run("forward", module)
				if build == [2]string{"clang-23", "-O2"} || s.onlyO0 {
					run("back and forward", toSPIRV(t, toIR(t, module, 22), "vulkan1.3"))
				}
			})
		}
	}
}

func sum(words []uint32) (total uint32) {
	for _, word := range words {
		total += word
	}
	return total
}

func collatzModel(i uint32, out, in []uint32, _ [][]uint32) {
	for _, n := range []uint32{in[i], in[i&^7|(i+1)%8]} {
		for ; n > 1; out[i]++ {
			n = []uint32{n / 2, 3*n + 1}[n%2]
		}
	}
}

func flowModel(i uint32, out, in []uint32, _ [][]uint32) {
	n := in[i]
	if n%6 == 3 && n&8 != 0 {
		out[i] = 77
		return
	}
	out[i] = []uint32{11, 10, 1100, 1100, 1000, 1100}[n%6]
	for a := uint32(1); a < 9; a++ {
		for b := uint32(0); b < a && (n+b)%7 != 0; b++ {
			if (n^(a*b))%11 == 3 {
				out[i] += a*16 + b
				return
			}
			n += 3 * (1 - b&1)
		}
	}
	out[i] += n
}

func recordsModel(i uint32, out, in []uint32, others [][]uint32) {
	const a, b, weight = 1, 4, 7
	n, record := in[i], others[0][8*i:][:8]
	pair := [2][]uint32{slices.Clone(record), record}
	pair[n&1][b+n%3] += 5
	record[a+n%3] += pair[0][b+n%3]
	out[i] = []uint32{record[a+2], record[0]}[n>>1&1]
	record[weight] = math.Float32bits(2)
	record[b+2-n%3]++
}

func constantsModel(i uint32, out, in []uint32, others [][]uint32) {
	n, settings := in[i], others[0]
	out[i] = settings[0] + settings[2]*3 + settings[4+4*(n%3)]*(2+i%3) + settings[13]*[]uint32{2, 3, 5, 7, 11}[n%5] + 1000 + 5
}

func choicesModel(i uint32, out, in []uint32, others [][]uint32) {
	old := others[2][i]
	others[1][i], others[2][i] = old, old+2*in[i]
	[][]uint32{others[0], out}[in[i]&1][i] = old + 2*in[i]
}

func mathModel(i uint32, out, in []uint32, _ [][]uint32) {
	n := in[i] % 32
	x := float64(n)
	r := x + 16 + x + x + 2 + math.Floor(x/4) + x + 1 + min(x, 1) + math.Abs(3-x) + math.Pow(-2, float64(n%4)) + x
	out[i] = uint32(r)*256 + uint32(bits.OnesCount32(n)+bits.Len32(n+1)-1) + max(n, 9) + bits.Reverse32(n)>>27
	out[i] += uint32((3-int32(n))%int32(i+2) + 32)
}

func wavesModel(i uint32, out, in []uint32, _ [][]uint32) {
	n, wave := in[i], in[i&^3:][:4]
	var largest uint32
	for _, other := range wave {
		if n&other&1 != 0 {
			largest = max(largest, other)
		}
		if other%3 == 0 {
			out[i] += 1000
		}
	}
	out[i] += sum(wave) + wave[2] + largest + i%4
}

func breaksModel(i uint32, out, in []uint32, _ [][]uint32) {
	for _, other := range in[i&^3:][:4] {
		if other%3 == in[i]%3 {
			out[i] += other
		}
	}
}

func fillsModel(i uint32, out, in []uint32, _ [][]uint32) {
	n, seeds := in[i], []uint32{3, 1, 4, 1}
	row := append(slices.Repeat([]uint32{0x01010101}, int(n%40)), make([]uint32, 40-n%40)...)
	if seeds[n%4] += n; n%6 == 1 {
		copy(row[8:], seeds)
	}
	for _, word := range row {
		out[i] = out[i]*3 + word
	}
}

func texelsModel(i uint32, out, in []uint32, others [][]uint32) {
	slices.Reverse(others[0][4*i:][:4])
	others[2][i] = []uint32{others[2][i] - others[1][2*i+1], -others[1][2*i]}[in[i]&1]
	if counter := others[4]; i%4 == 0 {
		others[3][counter[0]] = 9
		counter[0]++
	}
	out[i] = others[1][2*i+1]
}

func texturesModel(i uint32, out, in []uint32, others [][]uint32) {
	for lane := range uint32(4) {
		across, own := others[0][4*(i%4*4+i/4)+lane], others[0][4*i+lane]
		others[2][4*i+lane] = math.Float32bits(math.Float32frombits(across) + math.Float32frombits(own))
	}
	slices.Reverse(others[3][2*i:][:2])
	out[0] += in[i] + imageSide*imageSide + threads
}
