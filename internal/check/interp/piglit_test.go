package interp

import (
	"flag"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/judge"
)

var every = flag.Int("piglit-every", 11, "run only every Nth of piglit's files on builtins")

var (
	launchLines = regexp.MustCompile(`kernel_name: (\w+)\s+global_size: (\d+)`)
	bufferLine  = regexp.MustCompile(`arg_(in|out): (\d+) buffer u?([a-z]+)\[\d+\] ([^t\n]*)(?:tolerance (\d+))?`)
	scalarSizes = map[string]int{"char": 1, "short": 2, "int": 4, "long": 8, "float": 4}
)

// corrections give the result that C99 asks for, where piglit expects another.
var corrections = map[string]struct {
	item int
	want float64
}{
	"copysign": {5, 4},           // copysign(-4, NaN) has the magnitude 4
	"fmod":     {5, 3},           // fmod(3, inf)
	"pow":      {5, 0},           // pow(2147483647, -inf)
	"tgamma":   {3, math.Inf(1)}, // tgamma(+0)
}

// correct changes the lanes of one work-item, if piglit has them wrong.
func (b piglitBuffer) correct(kernel string, items int) {
	words := strings.Split(kernel, "_") // such as test_4_fmod_float
	right, isWrong := corrections[words[2]]
	lanes := len(b.scalars) / items
	for i := 0; isWrong && i < lanes; i++ {
		b.scalars[right.item*lanes+i] = uint64(math.Float32bits(float32(right.want)))
	}
}

// piglitBuffer is what an argument holds before a launch, or must hold after it.
type piglitBuffer struct {
	key       string
	size      int // of a scalar
	isFloat   bool
	scalars   []uint64
	tolerance int64 // in units of the last place
}

func parseBuffer(t *testing.T, line []string) piglitBuffer {
	param, _ := strconv.Atoi(line[2])
	b := piglitBuffer{key: BufferKey(param), size: scalarSizes[line[3]], isFloat: line[3] == "float"}
	b.tolerance, _ = strconv.ParseInt(line[5], 10, 64)
	for _, word := range strings.Fields(line[4]) {
		float, err := strconv.ParseFloat(word, 64)
		integer, isInteger := new(big.Int).SetString(word, 0)
		switch {
		case word == "-nan":
			b.scalars = append(b.scalars, 0xffc00000)
		case b.isFloat && err == nil:
			b.scalars = append(b.scalars, uint64(math.Float32bits(float32(float))))
		case isInteger:
			b.scalars = append(b.scalars,
				integer.Mod(integer, new(big.Int).Lsh(big.NewInt(1), uint(8*b.size))).Uint64())
		default:
			t.Fatalf("%q is no %s", word, line[3])
		}
	}
	return b
}

func (b piglitBuffer) accepts(got, want uint64) bool {
	if !b.isFloat {
		return got == want
	}
	x, y := math.Float32frombits(uint32(got)), math.Float32frombits(uint32(want))
	isNaN := math.IsNaN
	if isNaN(float64(x)) || isNaN(float64(y)) {
		return isNaN(float64(x)) && isNaN(float64(y))
	}
	distance := int64(got) - int64(want)
	return x == y || max(distance, -distance) <= b.tolerance
}

// TestRunsGivePiglitsValues runs piglit's kernels for OpenCL's builtins, one work-item at a time. A run may
// stop at a builtin that has no definition, but no scalar that it gives may be wrong.
func TestRunsGivePiglitsValues(t *testing.T) {
	root := judge.File(t, "data/piglit/usr/lib")
	files, _ := filepath.Glob(filepath.Join(root, "*/piglit/generated_tests/cl/builtin/*/*.generated.cl"))
	checked := 0
	for i := 0; i < len(files); i += *every {
		t.Run(filepath.Base(files[i]), func(t *testing.T) { checked += runPiglit(t, files[i]) })
	}
	t.Logf("%d scalars checked", checked)
	if checked < 1000 {
		t.Error("too few runs came to an end")
	}
}

// runPiglit returns how many scalars it checked.
func runPiglit(t *testing.T, file string) (checked int) {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	const flags = "-x cl -cl-std=CL1.2 -target spir64 -O1 -Wno-incompatible-pointer-types -emit-llvm -c -o- -"
	m, err := irfile.Read(t.Context(), judge.Run(t, source, "clang-22", strings.Fields(flags)...))
	if err != nil {
		t.Fatal(err)
	}
	sides := map[string]semantics.Side{}
	for _, f := range m.Funcs {
		sides[f.Name()] = semantics.Side{Module: m, Func: f, Key: func(g *ir.Global) string { return g.Name() }}
	}
	for _, test := range strings.Split(string(source), "[test]")[1:] {
		launch := launchLines.FindStringSubmatch(test)
		p := NewPair(t.Context(), sides[launch[1]], sides[launch[1]])
		in := p.newInput(0)
		var outputs []piglitBuffer
		for _, line := range bufferLine.FindAllStringSubmatch(test, -1) {
			b := parseBuffer(t, line)
			if line[1] == "out" {
				outputs = append(outputs, b)
				continue
			}
			for at := range len(b.scalars) * b.size {
				in.Bytes[Place{b.key, int64(at)}] = byte(b.scalars[at/b.size] >> (at % b.size * 8))
			}
		}
		items, _ := strconv.Atoi(launch[2])
		written := runItems(p, in, uint64(items))
		for _, b := range outputs {
			b.correct(launch[1], items)
			checked += b.check(t, launch[1], written)
		}
	}
	return checked
}

// runItems returns the definite bytes that the work-items of a launch wrote.
func runItems(p *Pair, in *Input, items uint64) map[Place]byte {
	written := map[Place]byte{}
	for in.Item[0] = 0; in.Item[0] < items; in.Item[0]++ {
		r := p.run(p.b, in, setting{places: p.places, mostSteps: 10_000})
		for at, lane := range r.written(func(o *object) bool { return o.visible }) {
			if r.ending == returned && isDefinite(lane) {
				written[Place{r.shared[at.number].key, at.offset}] = byte(lane.Bits.Value.Low())
			}
		}
	}
	return written
}

// check returns how many scalars of the buffer were written.
func (b piglitBuffer) check(t *testing.T, kernel string, written map[Place]byte) (checked int) {
	for i, want := range b.scalars {
		got, whole := uint64(0), true
		for at := range b.size {
			value, isThere := written[Place{b.key, int64(i*b.size + at)}]
			got, whole = got|uint64(value)<<(8*at), whole && isThere
		}
		if !whole {
			continue
		}
		checked++
		if !b.accepts(got, want) {
			t.Errorf("%s: scalar %d of %s is %#x, want %#x", kernel, i, b.key, got, want)
		}
	}
	return checked
}
