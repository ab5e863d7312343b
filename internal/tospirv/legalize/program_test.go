package legalize_test

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/testing/judge"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the differential tests")
	share = flag.Int("share", 2, "the differential tests run one case in this many")
)

const (
	rows      = 48  // how many sets of operands each case gets
	resultLen = 256 // how many bytes of each result are compared
	// hostLayout gives every type the size that it has on a 64-bit processor.
	hostLayout = "e-i64:64-i128:128"
)

// shape is a number type or a vector of them.
type shape struct {
	scalar string
	lanes  int // 0 for a scalar
}

func shapes(list string) []shape {
	var all []shape
	for _, word := range strings.Fields(list) {
		s := shape{scalar: word}
		lanes, scalar, ok := strings.Cut(word, "x")
		if ok {
			s.lanes, _ = strconv.Atoi(lanes)
			s.scalar = scalar
		}
		all = append(all, s)
	}
	return all
}

func (s shape) String() string {
	if s.lanes == 0 {
		return s.scalar
	}
	return fmt.Sprintf("<%d x %s>", s.lanes, s.scalar)
}

func (s shape) of(scalar string) shape { return shape{scalar, s.lanes} }
func (s shape) isInt() bool            { return s.scalar[0] == 'i' }

func (s shape) bits() int {
	if s.isInt() {
		bits, _ := strconv.Atoi(s.scalar[1:])
		return bits
	}
	return map[string]int{"half": 16, "float": 32, "double": 64}[s.scalar]
}

func (s shape) mangled() string {
	name := s.scalar
	if !s.isInt() {
		name = fmt.Sprint("f", s.bits())
	}
	if s.lanes > 0 {
		name = fmt.Sprint("v", s.lanes, name)
	}
	return name
}

func (s shape) constant(lane func() string) string {
	if s.lanes == 0 {
		return lane()
	}
	lanes := make([]string, s.lanes)
	for i := range lanes {
		lanes[i] = s.scalar + " " + lane()
	}
	return "<" + strings.Join(lanes, ", ") + ">"
}

func (s shape) splat(value any) string { return s.constant(func() string { return fmt.Sprint(value) }) }

// program is a module that runs each of its cases on rows of operands, and writes the results.
type program struct {
	random *rand.Rand
	text   strings.Builder
	tables map[shape]bool
	cases  []string

	share        int
	selfChecking bool // each case gives true, and only the lowered program is run
}

func newProgram() *program {
	return &program{random: rand.New(rand.NewPCG(*seed, 0)), tables: map[shape]bool{}, share: *share}
}

// integer favours the values at which carries and signs change.
func (p *program) integer(bits int) string {
	n := new(big.Int)
	switch p.random.IntN(8) {
	case 0, 1:
		n.SetInt64(p.random.Int64N(5) - 2)
	case 2:
		n.SetBit(n, bits-1, 1).Sub(n, big.NewInt(p.random.Int64N(2)))
	case 3, 4:
		n.SetBit(n, p.random.IntN(bits), 1).Add(n, big.NewInt(p.random.Int64N(3)-1))
	case 5:
		n.SetInt64(p.random.Int64N(int64(bits) + 2))
	default:
		for range 1 + p.random.IntN(bits/64+2) {
			n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(p.random.Uint64()))
		}
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(bits))).String()
}

func (p *program) float(bits int) string {
	exponentBits := map[int]int{16: 5, 32: 8, 64: 11}[bits]
	top, fractionBits := 1<<exponentBits-1, bits-1-exponentBits
	exponent := [...]int{0, top, top/2 + p.random.IntN(8) - 2, top/2 + p.random.IntN(140),
		p.random.IntN(top)}[p.random.IntN(5)]
	fraction := p.random.Uint64() >> (64 - fractionBits) * p.random.Uint64N(2)
	exponent = min(exponent, top)
	if exponent == top && fraction != 0 {
		fraction |= 1 << (fractionBits - 1) // releases differ on signalling NaNs
	}
	pattern := p.random.Uint64N(2)<<(bits-1) | uint64(exponent)<<fractionBits | fraction
	switch bits {
	case 16:
		return fmt.Sprintf("0xH%04X", pattern)
	case 32:
		pattern = math.Float64bits(float64(math.Float32frombits(uint32(pattern))))
	}
	return fmt.Sprintf("0x%016X", pattern)
}

func (p *program) table(s shape) string {
	if !p.tables[s] {
		p.tables[s] = true
		values := make([]string, 3*rows)
		for i := range values {
			values[i] = s.String() + " " + s.constant(func() string {
				if s.isInt() {
					return p.integer(s.bits())
				}
				return p.float(s.bits())
			})
		}
		fmt.Fprintf(&p.text, "@%s = addrspace(1) constant [%d x %s] [%s]\n", s.mangled(), len(values), s,
			strings.Join(values, ", "))
	}
	return "@" + s.mangled()
}

// add adds a share of the cases that it is given. The body computes %r, of type result, from %a, %b and %c, of type s.
// In it $T is s, $M its name in an intrinsic, $B its shape of i1, $L its scalar and $R the result; semicolons end lines.
func (p *program) add(s shape, result any, format string, args ...any) {
	if p.random.IntN(p.share) != 0 {
		return
	}
	body := fmt.Sprintf(format, args...)
	r, ok := result.(shape)
	if ok && !r.isInt() { // a NaN's payload is not defined
		body = strings.ReplaceAll(body, "%r ", "%raw ") +
			fmt.Sprintf("; %%nan = fcmp uno $R %%raw, %%raw; %%r = select %s %%nan, $R %s, $R %%raw", r.of("i1"),
				r.splat("12.0"))
	}
	body = strings.NewReplacer("$T", s.String(), "$M", s.mangled(), "$B", s.of("i1").String(), "$L", s.scalar, "$R",
		fmt.Sprint(result), "; ", "\n  ").Replace(body)
	table := p.table(s)
	fmt.Fprintf(&p.text, "define void @case%d(i64 %%row, ptr addrspace(1) %%out) {\nentry:\n", len(p.cases))
	for i, name := range "abc" {
		fmt.Fprintf(&p.text, "  %%%c.at = getelementptr [%d x %s], ptr addrspace(1) %s, i64 %d, i64 %%row\n", name,
			rows, s, table, i)
		fmt.Fprintf(&p.text, "  %%%c = load %s, ptr addrspace(1) %%%[1]c.at\n", name, s)
	}
	fmt.Fprintf(&p.text, "  %s\n  store %s %%r, ptr addrspace(1) %%out, align 16\n  ret void\n}\n", body, result)
	p.cases = append(p.cases, body)
}

func (p *program) source() []byte {
	var calls strings.Builder
	for i := range p.cases {
		fmt.Fprintf(&calls, "  call void @case%d(i64 %%row, ptr addrspace(1) @out)\n  call void @flush()\n", i)
	}
	return fmt.Appendf(nil, `%s
@out = addrspace(1) global [%d x i8] zeroinitializer, align 16
declare i64 @write(i32, ptr addrspace(1), i64)
define void @flush() {
  call i64 @write(i32 1, ptr addrspace(1) @out, i64 %[2]d)
  store [%[2]d x i8] zeroinitializer, ptr addrspace(1) @out
  ret void
}
define i32 @main() {
entry:
  br label %%loop
loop:
  %%row = phi i64 [0, %%entry], [%%next, %%loop]
%s
  %%next = add i64 %%row, 1
  %%more = icmp ult i64 %%next, %d
  br i1 %%more, label %%loop, label %%done
done:
  ret i32 0
}
`, &p.text, resultLen, &calls, rows)
}

var layoutLine = regexp.MustCompile(`(?m)^target .*$`)

// check runs the program under lli before and after lowering, and has spirv-val judge its translation.
func (p *program) check(t *testing.T, env target.Env) {
	t.Parallel()
	source := p.source()
	m, err := irfile.Read(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	m.DataLayout, env.PointerBits, env.Profile = hostLayout, 64, target.Kernels
	runPipeline(t, m, &env)
	playDevice(t, m)
	lowered, err := irfile.Write(t.Context(), m, irfile.Output{Release: 22, Text: true})
	if err != nil {
		t.Fatal(err)
	}
	run := func(text []byte) []byte {
		args := []string{"-O0", "--fast-isel=false", "--dlopen=libgcc_s.so.1"}
		if runtime.GOARCH == "amd64" {
			args = append(args, "-mattr=-avx512f") // with it, LLVM 22's code generator crashes on some vectors
		}
		return judge.Run(t, layoutLine.ReplaceAll(text, nil), "lli-22", args...)
	}
	want, got := bytes.Repeat(append([]byte{1}, make([]byte, resultLen-1)...), rows*len(p.cases)), run(lowered)
	if !p.selfChecking {
		want = run(source)
	}
	size := rows * len(p.cases) * resultLen
	if len(want) != size || len(got) != size || size == 0 {
		t.Fatalf("the programs wrote %d and %d bytes, want %d", len(want), len(got), size)
	}
	for i, body := range p.cases {
		for row := range rows {
			at := (row*len(p.cases) + i) * resultLen
			w, g := want[at:][:resultLen], got[at:][:resultLen]
			if !bytes.Equal(w, g) {
				t.Errorf("row %d gives %x, want %x, in\n  %s", row, bytes.TrimRight(g, "\x00"),
					bytes.TrimRight(w, "\x00"), body)
				break
			}
		}
	}
	result, err := forward.Translate(t.Context(), source,
		forward.Options{NoExtInsts: env.NoExtInsts, MaxVersion: env.MaxVersion})
	if err != nil {
		t.Fatal(err)
	}
	judge.Run(t, result.Module.Binary(), "spirv-val", "-")
}
