package interp

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/judge"
)

// operations are instructions that make %r of the arguments %a, %b and %c, which have the type T. B is T with
// lanes of i1, and each word in braces is tried in turn.
var operations = []struct{ types, result, code string }{
	{integers, "T", "{add sub mul and or xor udiv urem sdiv srem shl lshr ashr} T %a, %b"},
	{integers, "B", "icmp {eq ne ult ule ugt uge slt sle sgt sge} T %a, %b"},
	{integers, "T", "call T @llvm.{smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat}(T %a, T %b)"},
	{integers, "T", "call T @llvm.{ctlz cttz abs}(T %a, i1 false)"},
	{integers, "T", "call T @llvm.{ctpop bitreverse}(T %a)"},
	{integers, "T", "call T @llvm.{fshl fshr}(T %a, T %b, T %c)"},
	{"i16|i96", "T", "call T @llvm.bswap(T %a)"},
	{"i7|i32|i64", "T", "call T @llvm.{smul.fix umul.fix smul.fix.sat umul.fix.sat}(T %a, T %b, i32 0)"},
	{"i7|i32", "T", "call T @llvm.{smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat}(T %a, T %b, i32 3)"},
	{"i7|i64", "T", "call T @llvm.clmul(T %a, T %b)"},
	{"float|double", "i64", "call i64 @llvm.{lround llround lrint llrint}(T %a)"},
	{"<4 x i16>", "T", "call T @llvm.vector.splice.{left right}(T %a, T %b, i32 1)"},
	{"<4 x i16>", "<2 x i16>", "call <2 x i16> @llvm.vector.extract(T %a, i64 {0 2})"},
	{"<2 x i16>", "<4 x i16>", "call <4 x i16> @llvm.vector.insert(<4 x i16> splat (i16 7), T %a, i64 {0 2})"},
	{"<4 x i16>", "<8 x i16>", "call <8 x i16> @llvm.vector.interleave2(T %a, T %b)"},
	{"<4 x i16>", "T", "call T @llvm.stepvector()"},
	{"<4 x i16>", "T", "call T @llvm.experimental.vector.compress(T %a, B <i1 {0 1}, i1 0, i1 1, i1 1>, T %c)"},
	{"i8|i32", "<4 x i1>", "call <4 x i1> @llvm.get.active.lane.mask(T %a, T %b)"},
	{"i7|i64|i96", "i8", "call i8 @llvm.{scmp ucmp}(T %a, T %b)"},
	{"i7|i64|i96", "{ T, B }", "call { T, B } @llvm.{sadd uadd ssub usub smul umul}.with.overflow(T %a, T %b)"},
	{"<5 x i8>", "i8", "call i8 @llvm.vector.reduce.{add mul and or xor smin smax umin umax}(T %a)"},
	{"i1|i24|i64|i128", "float", "{sitofp uitofp} T %a to float"},
	{"i24|i64|i128", "double", "{sitofp uitofp} T %a to double"},
	{"i8|i32", "half", "{sitofp uitofp} T %a to half"},
	{floats, "T", "{fadd fsub fmul fdiv frem} T %a, %b"},
	{floats, "B", "fcmp {false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true} T %a, %b"},
	{floats, "T", "call T @llvm.{fabs floor ceil trunc rint round roundeven sqrt}(T %a)"},
	{floats, "T", "call T @llvm.{copysign minimum maximum minimumnum maximumnum}(T %a, T %b)"},
	{"float|double", "T", "call T @llvm.fma(T %a, T %b, T %c)"},
	{floats, "B", "call B @llvm.is.fpclass(T %a, i32 {3 516 96 144 264 60 682})"},
	{"float|double", "i9", "{fptosi fptoui} T %a to i9"},
	{"float|double", "i65", "call i65 @llvm.{fptosi fptoui}.sat(T %a)"},
	{"float|double", "i5", "call i5 @llvm.{fptosi fptoui}.sat(T %a)"},
	{"double", "float", "fptrunc T %a to float"},
	{"float", "half", "fptrunc T %a to half"},
	{"half|float", "double", "fpext T %a to double"},
	{"i48|<6 x i8>|<48 x i1>", "<3 x i16>", "bitcast T %a to <3 x i16>"},
	{"<3 x i16>", "<4 x i16>", "shufflevector T %a, T %b, <4 x i32> <i32 5, i32 0, i32 3, i32 0>"},
}

const (
	integers = "i1|i7|i32|i64|i128|<3 x i16>"
	floats   = "half|float|double|<2 x float>"
)

// functions returns a function for each operation and type.
func functions() (module string) {
	count := 0
	for _, op := range operations {
		before, rest, _ := strings.Cut(strings.Replace(op.code, "{ T, B }", "R", 1), "{")
		words, after, _ := strings.Cut(rest, "}")
		for t := range strings.SplitSeq(op.types, "|") {
			truth := "i1"
			lanes, _, isVector := strings.Cut(t, " x ")
			if isVector {
				truth = lanes + " x i1>"
			}
			for word := range strings.SplitSeq(words, " ") {
				text := fmt.Sprintf("define R @f%d(T %%a, T %%b, T %%c) noinline {\n%%r = %s\nret R %%r\n}\n", count,
					before+word+after)
				module += strings.NewReplacer("T", t, "B", truth).Replace(strings.ReplaceAll(text, "R", op.result))
				count++
			}
		}
	}
	return module
}

// TestRunsAgreeWithLLI has lli check each lane that a run gives a definite value.
func TestRunsAgreeWithLLI(t *testing.T) {
	judge.Find(t, "lli-22")
	module := functions()
	m, err := irfile.Read(t.Context(), []byte(module))
	if err != nil {
		t.Fatal(err)
	}
	var main strings.Builder
	var checks []string
	for _, f := range m.Funcs {
		if f.IsDeclaration() {
			continue
		}
		side := semantics.Side{Module: m, Func: f}
		p := NewPair(t.Context(), side, side)
		for trial := 2; trial < 10; trial++ {
			in, s := p.newInput(trial), setting{places: p.places, mostSteps: 1000}
			s.peer = &p.run(p.b, in, s).device
			r := p.run(p.a, in, s)
			if r.ending == unfinished {
				t.Fatalf("@%s did not finish: %s", f.Name(), r.why)
			}
			if r.ending == returned && isDefinite(r.result...) {
				checks = append(checks, writeCheck(&main, len(checks), f, in, r.result))
			}
		}
	}
	module += "declare i32 @putchar(i32)\ndefine i32 @main() {\n" + main.String() + "ret i32 0\n}"
	answers := judge.Run(t, []byte(module), "lli-22", "-O0", "-jit-kind=mcjit")
	if len(answers) != len(checks) || len(checks) < 2000 {
		t.Fatalf("%d answers for %d checks", len(answers), len(checks))
	}
	wrong := bytes.IndexByte(answers, 'n')
	if wrong >= 0 {
		t.Errorf("lli differs %d times, first on\n%s", bytes.Count(answers, []byte("n")), checks[wrong])
	}
}

// writeCheck writes code that prints y if a call gives a result, and else n. It returns what it checks.
func writeCheck(main *strings.Builder, n int, f *ir.Func, in *Input, want semantics.Value) string {
	var args []string
	for i, p := range f.Params {
		arg, _ := spellConstant(p.Type, in.Args[i])
		args = append(args, p.Type.String()+" "+arg)
	}
	t := f.Result()
	fmt.Fprintf(main, "%%r%d = call %s @%s(%s)\n", n, t, f.Name(), strings.Join(args, ", "))
	right := "true"
	for i, scalar := range semantics.LaneTypes(t) {
		lane := fmt.Sprintf("%%l%d.%d", n, i)
		switch {
		case t.IsVector():
			fmt.Fprintf(main, "%s = extractelement %s %%r%d, i32 %d\n", lane, t, n, i)
		case t.IsAggregate():
			fmt.Fprintf(main, "%s = extractvalue %s %%r%d, %d\n", lane, t, n, i)
		default:
			lane = fmt.Sprint("%r", n)
		}
		if want[i].AnyNaN {
			fmt.Fprintf(main, "%s.is = fcmp uno %s %[1]s, %[1]s\n", lane, scalar)
		} else {
			fmt.Fprintf(main, "%s.bits = bitcast %s %[1]s to i%[3]d\n", lane, scalar, scalar.Bits)
			fmt.Fprintf(main, "%s.is = icmp eq i%d %[1]s.bits, %[3]s\n", lane, scalar.Bits,
				want[i].Bits.Value.Signed(scalar.Bits))
		}
		fmt.Fprintf(main, "%s.all = and i1 %[1]s.is, %s\n", lane, right)
		right = lane + ".all"
	}
	fmt.Fprintf(main, "%%c%d = select i1 %s, i32 121, i32 110\ncall i32 @putchar(i32 %%c%[1]d)\n", n, right)
	return fmt.Sprintf("%s of %s = %s", f.Blocks[0].Insts[0].Describe(), args, spellValue(t, want))
}
