//go:build linux && (amd64 || arm64)

package logical_test

import (
	"bytes"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

type pixel [4]float32

// pipeline is the files of one name in testdata/stages. One that has only a fragment shader gets draw.vert.
type pipeline struct {
	name       string
	extensions []string
	job        job
	pixel      func(x, y int) pixel  // what it draws
	word       func(i uint32) uint32 // or else what it writes to the first buffer
}

func floatBits(n int, value func(i uint32) float32) []uint32 {
	return sequence(n, func(i uint32) uint32 { return math.Float32bits(value(i)) })
}

func pipelines() []pipeline {
	in := numbers(threads)
	return []pipeline{
		{name: "draw", job: job{resources: buffers()}, pixel: drawn},
		{name: "patches", job: job{resources: buffers()},
			pixel: func(x, y int) pixel { return pixel{float32(x), float32(y), 12, -104} }},
		{
			name: "meshes", extensions: []string{"VK_EXT_mesh_shader"}, job: job{resources: buffers()},
			pixel: func(x, _ int) pixel { return pixel{float32(x), -10, float32(in[2]), 1} },
		},
		{name: "sampling", job: job{resources: textures()}, pixel: sampled},
		{
			name: "rays", extensions: []string{"VK_KHR_ray_tracing_pipeline"},
			job: job{resources: buffers(resource{binding: 2, kind: scene})},
			word: func(i uint32) uint32 {
				if i >= 8 || i%2 == 1 {
					return 1000 + i
				}
				return 2*(3*i+5) + 200
			},
		},
		{
			name: "query", extensions: []string{"VK_KHR_ray_query"},
			job:  job{groups: 1, resources: buffers(resource{binding: 2, kind: scene})},
			word: func(i uint32) uint32 { return 1 + 25*uint32(truth(i < 8)) },
		},
		{
			name: "specialized",
			job:  job{groups: 1, constants: []uint32{threads, 5, 1, math.Float32bits(3)}, resources: buffers()},
			word: func(i uint32) uint32 { return in[threads-1-i]*(0+1+2+3+4+5)*3 + 1000 + in[9] },
		},
		{
			name: "addresses",
			job: job{groups: 1, pushLast: true,
				resources: buffers(resource{binding: 2, kind: storageBuffer, words: numbers(4 * threads)})},
			word: func(i uint32) uint32 { return numbers(4 * threads)[4*(i^1)+2] + 7 + numbers(4 * threads)[4*i+3] },
		},
		{
			name: "tiles", extensions: []string{"VK_KHR_cooperative_matrix"},
			job: job{groups: 1, constants: []uint32{tileSide}, resources: tiles()}, word: tileProduct,
		},
		{
			name: "small", job: job{groups: 1, resources: buffers()},
			word: func(i uint32) uint32 {
				return (in[i]*5+200)&255/3 | uint32(uint16(int16(in[i])*-300/7))<<16 | in[i]/2<<8
			},
		},
	}
}

const tileSide = 8

func tileElement(row, column uint32) float64 { return float64((row*3 + column) % 5) }

func tiles() []resource {
	half := func(i uint32) uint32 { return uint32(ieee.Half.Round(tileElement(i/tileSide, i%tileSide))) }
	return []resource{
		{binding: 0, kind: storageBuffer, words: make([]uint32, tileSide*tileSide)},
		{binding: 1, kind: storageBuffer,
			words: sequence(tileSide*tileSide/2, func(i uint32) uint32 { return half(2*i) | half(2*i+1)<<16 })},
	}
}

func tileProduct(i uint32) uint32 {
	sum := 1.0
	for k := range uint32(tileSide) {
		sum += tileElement(i/tileSide, k) * tileElement(k, i%tileSide)
	}
	return math.Float32bits(float32(2 * sum))
}

func drawn(x, y int) pixel {
	if x == y && x%2 == 1 {
		return pixel{}
	}
	return pixel{float32(x + 4*y), -4, float32(2 + x/2*4), float32(x % 2 * 3)}
}

// textures returns what sampling.frag reads. In the plain ones, texel i holds 4*i and the next three numbers.
func textures() []resource {
	counting := floatBits(4*threads, func(i uint32) float32 { return float32(i) })
	image := func(binding uint32, view, levels, layers, samples int) resource {
		p := painted{view: view, levels: levels, layers: layers, samples: samples}
		return resource{binding: binding, kind: combinedImage, painted: &p}
	}
	return []resource{
		{binding: 0, kind: combinedImage, format: rgba32Float, words: counting},
		image(1, view2D, 3, 1, 1),
		image(2, view1D, 2, 1, 1),
		image(3, view3D, 2, 1, 1),
		image(4, view2DArray, 2, 3, 1),
		image(5, viewCube, 1, 6, 1),
		image(6, viewCubeArray, 1, 12, 1),
		image(7, view2D, 1, 1, 4),
		{binding: 8, kind: combinedImage, format: d32Float,
			words: floatBits(4*threads, func(i uint32) float32 { return float32(i%16) / 4 })},
		{binding: 9, kind: sampledImage, format: rgba32Float, words: counting},
		{binding: 9, element: 1, kind: sampledImage, painted: &painted{view: view2D, levels: 1, layers: 1, samples: 1}},
		{binding: 10, kind: sampler},
		{binding: 11, kind: inputAttachment, format: rgba32Float, words: counting},
		{binding: 12, kind: uniformTexels, format: r32Sint, words: sequence(4, func(i uint32) uint32 { return -i })},
		{binding: 13, kind: combinedImage,
			painted: &painted{view: view2D, levels: 1, layers: 1, samples: 1, sparse: true}},
	}
}

// sampled has the answers in the order of the questions in sampling.frag.
func sampled(x, y int) pixel {
	return [...]pixel{
		{0, 11, 21, 11}, {21, 11, 21, 1}, {24, 28, 20, 24}, {36, 40, 24, 20},
		{37, 41, 25, 21}, {0, 20, 40, 60}, {11, 11, 3, 13}, {1, 4, 11, 1},
		{0, 1, 1, 0}, {0, 1, 1, 0}, {40, -3, 4, 4}, {1, 3, 2, 3},
		{48, 49, 50, 51}, {1, 1, 1, 1}, {56, 57, 58, 59}, {1, 1, 11, 1},
	}[x+imageSide*y]
}

func (p pipeline) check(t *testing.T, stages map[string][]byte) {
	t.Helper()
	p.job.stages, p.job.resources = stages, cloned(p.job.resources)
	picture := p.job.run(t)
	if p.word != nil {
		got := p.job.resources[0].words
		want := sequence(len(got), p.word)
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		return
	}
	for i, word := range picture {
		x, y := i/4%imageSide, i/4/imageSide
		got, want := math.Float32frombits(word), p.pixel(x, y)[i%4]
		if !(math.Abs(float64(got-want)) < 0.01) {
			t.Errorf("channel %d of pixel %d,%d is %g, want %g", i%4, x, y, got, want)
		}
	}
}

func (p pipeline) compile(t *testing.T) map[string][]byte {
	t.Helper()
	stages := map[string][]byte{}
	paths, _ := filepath.Glob("testdata/stages/" + p.name + ".*")
	for _, path := range paths {
		extension := filepath.Ext(path)[1:]
		if extension != "spvasm" {
			stages[extension] = compileGLSL(t, path, "vulkan1.2")
		} else { // a compute shader that an older glslang cannot make
			stages["comp"] = judge.Run(t, nil, "spirv-as", "--target-env", "vulkan1.2", path, "-o", "-")
		}
	}
	if len(stages) == 1 && stages["frag"] != nil {
		stages["vert"] = compileGLSL(t, "testdata/stages/draw.vert", "vulkan1.2")
	}
	return stages
}

// demands returns what a module asks of a device: its capabilities with all that they imply, and its extensions.
func demands(t *testing.T, binary []byte) (version spvbin.Version, names []string) {
	t.Helper()
	module, err := spvbin.Decode(binary)
	if err != nil {
		t.Fatal(err)
	}
	var add func(spvbin.Capability)
	add = func(capability spvbin.Capability) {
		names = append(names, capability.String())
		for _, implied := range spvbin.KindCapability.Enumerant(uint32(capability)).Capabilities {
			add(implied)
		}
	}
	for in := range module.Insts() {
		switch in.Op {
		case spvbin.OpCapability:
			add(spvbin.Capability(in.Operands[0]))
		case spvbin.OpExtension:
			name, _ := spvbin.String(in.Operands)
			names = append(names, name)
		}
	}
	return module.Version, names
}

func checkDemands(t *testing.T, before, after []byte) {
	t.Helper()
	oldVersion, had := demands(t, before)
	version, has := demands(t, after)
	gained := slices.DeleteFunc(has, func(name string) bool { return slices.Contains(had, name) })
	if len(gained) > 0 || version > oldVersion {
		t.Errorf("SPIR-V %s became %s, and now needs %v", oldVersion, version, gained)
	}
}

// TestStages runs every stage against known values, after each way through IR. None may ask more of the device.
func TestStages(t *testing.T) {
	for _, p := range pipelines() {
		t.Run(p.name, func(t *testing.T) {
			needDevice(t, p.extensions...)
			originals := p.compile(t)
			for name, through := range map[string]func([]byte) []byte{
				"LLVM 23": func(module []byte) []byte { return toIR(t, module, 23) },
				"opt -O2": func(module []byte) []byte { return judge.Run(t, toIR(t, module, 22), "opt-22", "-O2") },
			} {
				t.Run(name, func(t *testing.T) {
					stages := map[string][]byte{}
					for stage, original := range originals {
						stages[stage] = toSPIRV(t, through(original), "vulkan1.2")
						checkDemands(t, original, stages[stage])
					}
					p.check(t, stages)
				})
			}
		})
	}
}

// TestLossless checks that notes bring back the IR of every stage.
func TestLossless(t *testing.T) {
	for _, p := range pipelines() {
		for stage, module := range p.compile(t) {
			want := toIR(t, module, 22)
			noted, err := forward.Translate(t.Context(), want, forward.Options{Lossless: true})
			if err != nil {
				t.Fatal(err)
			}
			got := toIR(t, noted.Module.Binary(), 22)
			if !bytes.Equal(got, want) {
				t.Errorf("%s.%s was\n%s\nand came back as\n%s", p.name, stage, want, got)
			}
		}
	}
}

// TestAfterEachPass checks that the IR after any of the passes for shaders, printed and read again, gives the
// same SPIR-V.
func TestAfterEachPass(t *testing.T) {
	for _, p := range pipelines() {
		for stage, module := range p.compile(t) {
			source := judge.Run(t, toIR(t, module, 22), "opt-22", "-O2")
			want := translate(t, source)
			for _, name := range []string{"shader-addresses", "shader-memory", "shader-instructions", "shader-widths",
				"shader-stages"} {
				printed, err := forward.Regularize(t.Context(), source,
					forward.RegularizeOptions{StopAfter: name, Text: true, LLVMVersion: 23})
				if err != nil {
					t.Fatalf("%s.%s after %s: %v", p.name, stage, name, err)
				}
				got := translate(t, printed.IR)
				if !bytes.Equal(got.Binary(), want.Binary()) {
					t.Errorf("%s.%s is another module after %s", p.name, stage, name)
				}
			}
		}
	}
}

// TestHLSLStages draws with clang's vertex and pixel shaders. Only clang 23 has textures.
func TestHLSLStages(t *testing.T) {
	for _, build := range [][2]string{{"clang-22", "-O0"}, {"clang-22", "-O2"}, {"clang-23", "-O0"},
		{"clang-23", "-O2"}} {
		t.Run(build[0]+build[1], func(t *testing.T) {
			compile := func(stage string) []byte {
				return toSPIRV(t, judge.Run(t, nil, build[0], "-cc1", "-triple", "spirv-unknown-vulkan1.3-"+stage,
					"-hlsl-entry", stage+"Main",
					"-x", "hlsl", "-w", build[1], "-emit-llvm", "testdata/picture.hlsl", "-o", "-"), "vulkan1.3")
			}
			corners := floatBits(12, func(i uint32) float32 {
				return [...]float32{-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1}[i]
			})
			all := textures()
			all[1].kind, all[4].kind, all[8].kind = sampledImage, sampledImage, sampledImage
			comparer := resource{binding: 11, kind: sampler, format: d32Float}
			p := pipeline{job: job{
				entry: map[string]string{"vert": "vertexMain", "frag": "pixelMain"}, corners: corners,
				resources: []resource{all[1], all[4], all[8], all[11], comparer},
			}}
			p.pixel = func(x, y int) pixel {
				switch {
				case x == 3 && y == 0:
					return pixel{}
				case build[0] == "clang-22":
					return pixel{float32(x + 4*y), -7, float32(x % 2 * (2 + x/2*4)), 0}
				}
				return pixel{float32(x + 4*y), -7, float32(x % 2 * (2 + x/2*4)), 11 + 21 + 1 + 13 + 21 + 1}
			}
			p.check(t, map[string][]byte{"vert": compile("vertex"), "frag": compile("pixel")})
		})
	}
}
