//go:build linux && (amd64 || arm64)

package logical_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const numbersMain = "define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\n"

// finish ends the program, runs it, and returns its SPIR-V and the words that it wrote.
func (p *program) finish(t *testing.T) (module []byte, got []uint32) {
	t.Helper()
	p.WriteString("ret void\n}\n")
	module, got = toSPIRV(t, []byte(p.String()), "vulkan1.3"), make([]uint32, len(p.out))
	dispatch(t, module, 1, nil,
		[]resource{{binding: 0, kind: storageBuffer, words: got}, {binding: 1, kind: storageBuffer, words: p.in}})
	return module, got
}

// hiddenInteger returns an integer of some width that the translator cannot know.
func (p *program) hiddenInteger(n uint64, width int) string {
	if width < 32 {
		return p.emit("trunc i32 %s to i%d", p.hidden(uint32(n)|0x5a5a0000), width)
	}
	low := p.emit("zext i32 %s to i64", p.hidden(uint32(n)))
	high := p.emit("shl i64 %s, 32", p.emit("sext i32 %s to i64", p.hidden(uint32(n>>32))))
	return p.emit("or i64 %s, %s", low, high)
}

func (p *program) outputInteger(value string, n uint64, width int) {
	if width < 32 {
		p.output(p.emit("zext i%d %s to i32", width, value), uint32(n&(1<<width-1)))
		return
	}
	words := p.emit("bitcast i64 %s to <2 x i32>", value)
	p.output(p.emit("extractelement <2 x i32> %s, i64 0", words), uint32(n))
	p.output(p.emit("extractelement <2 x i32> %s, i64 1", words), uint32(n>>32))
}

// TestWidths checks that integers of 8, 16 and 64 bits are computed rightly with none of the capabilities for them.
func TestWidths(t *testing.T) {
	p := &program{Rand: rand.New(rand.NewPCG(1, 0))}
	p.WriteString(memoryHeader + numbersMain)
	for _, width := range []int{8, 16, 64} {
		spare := 64 - width
		signed := func(n uint64) int64 { return int64(n<<spare) >> spare }
		for round := range 6 {
			x, y, by := p.Uint64()>>spare, p.Uint64()>>spare|1, uint64([]int{0, 1, 7, 31, 32, 63}[round]%width)
			if round == 0 {
				y = x ^ 1<<(min(width, 32)-1) | 1 // the high halves tie
			}
			a, b, amount := p.hiddenInteger(x, width), p.hiddenInteger(y, width), p.hiddenInteger(by, width)
			binary := func(op, second string, want uint64) {
				p.outputInteger(p.emit("%s i%d %s, %s", op, width, a, second), want, width)
			}
			binary("add", b, x+y)
			binary("sub", b, x-y)
			binary("mul", b, x*y)
			binary("xor", b, x^y)
			binary("shl", amount, x<<by)
			binary("lshr", amount, x>>by)
			binary("ashr", amount, uint64(signed(x)>>by))
			if width < 32 {
				binary("udiv", b, x/y)
				binary("srem", b, uint64(signed(x)%signed(y)))
			}
			compare := func(predicate string, holds bool) {
				chosen := p.emit("select i1 %s, i%d %s, i%[2]d 3", p.emit("icmp %s i%d %s, %s", predicate, width, a, b),
					width, a)
				p.outputInteger(chosen, [...]uint64{3, x}[truth(holds)], width)
			}
			compare("slt", signed(x) < signed(y))
			compare("uge", x >= y)
			compare("ne", x != y)
		}
	}
	bytes := p.emit("add <4 x i8> %s, <i8 1, i8 2, i8 3, i8 -1>",
		p.emit("bitcast i32 %s to <4 x i8>", p.hidden(0x10ff20ff)))
	p.output(p.emit("bitcast <2 x i16> %s to i32", p.emit("bitcast <4 x i8> %s to <2 x i16>", bytes)), 0x0f022200)
	module, got := p.finish(t)
	if !slices.Equal(got, p.out) {
		t.Errorf("got %x, want %x", got, p.out)
	}
	_, names := demands(t, module)
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "Int") }) {
		t.Errorf("the module needs %v", names)
	}
}

// TestSpecialFloats compares LLVM's functions with Go's, where Vulkan leaves the result to the device.
func TestSpecialFloats(t *testing.T) {
	operands := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1, -1, -3, 0.5}
	unary := func(f func(float64) float64) func(x, _ float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	number := func(f func(x, y float64) float64) func(x, y float64) float64 {
		return func(x, y float64) float64 {
			if math.IsNaN(x) {
				return y
			} else if math.IsNaN(y) {
				return x
			}
			return f(x, y)
		}
	}
	for name, model := range map[string]func(x, y float64) float64{
		"pow": math.Pow, "atan2": math.Atan2, "minnum": number(math.Min), "maxnum": number(math.Max),
		"fabs": unary(math.Abs), "floor": unary(math.Floor), "sqrt": unary(math.Sqrt), "log": unary(math.Log),
		"exp": unary(math.Exp), "sin": unary(math.Sin), "acos": unary(math.Acos), "tanh": unary(math.Tanh),
	} {
		seconds := operands
		if !slices.Contains([]string{"pow", "atan2", "minnum", "maxnum"}, name) {
			seconds = operands[:1]
		}
		p := &program{}
		p.WriteString(memoryHeader + numbersMain)
		hidden := func(x float64) string {
			return "float " + p.emit("bitcast i32 %s to float", p.hidden(math.Float32bits(float32(x))))
		}
		for _, x := range operands {
			for _, y := range seconds {
				args := hidden(x)
				if len(seconds) > 1 {
					args += ", " + hidden(y)
				}
				result := p.emit("bitcast float %s to i32", p.emit("call float @llvm.%s.f32(%s)", name, args))
				p.output(result, math.Float32bits(float32(model(x, y))))
			}
		}
		_, words := p.finish(t)
		for i, word := range words {
			got, want := float64(math.Float32frombits(word)), float64(math.Float32frombits(p.out[i]))
			isSame := word == p.out[i] || math.IsNaN(got) && math.IsNaN(want) ||
				want != 0 && math.Abs(got/want-1) < 1e-3
			if !isSame && (!strings.HasSuffix(name, "num") || got != want) { // either zero may be the lesser
				t.Errorf("%s(%g, %g) is %g, want %g", name, operands[i/len(seconds)], seconds[i%len(seconds)], got,
					want)
			}
		}
	}
}
