package legalize_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/diag"
)

// TestAnySignature declares intrinsics with types at random. Each call is refused, or becomes valid IR.
func TestAnySignature(t *testing.T) {
	names := strings.Fields(`fabs fma powi ldexp frexp modf sincos sinpi lround minimum canonicalize is.fpclass fptosi.sat fptrunc.round
		convert.to.fp16 convert.from.fp16 abs scmp smul.with.overflow sshl.sat sdiv.fix.sat ptrmask ctpop fshl bswap bitreverse pdep masked.udiv
		masked.load masked.gather masked.scatter masked.expandload masked.compressstore memset memmove experimental.memset.pattern
		matrix.multiply matrix.transpose matrix.column.major.load matrix.column.major.store vector.reverse vector.reverse2 vector.splice
		vector.splice.right vector.extract vector.insert vector.interleave2 vector.deinterleave2 stepvector get.active.lane.mask
		experimental.cttz.elts experimental.vector.compress experimental.vector.extract.last.active vector.partial.reduce.add vector.reduce.fadd
		vector.reduce.fmaximumnum vector.reduce.add7 experimental.constrained.add experimental.constrained.pow experimental.constrained.zext
		experimental.constrained.ldexp objectsize ssa.copy get.rounding allow.ubsan.check instrprof.cover preserve.static.offset`)
	types := []string{"i1", "i8", "i32", "i64", "i70", "float", "bfloat", "ptr", "<2 x i1>", "<2 x i32>", "<4 x i32>",
		"<2 x float>", "<2 x ptr>",
		"<5 x float>", "<vscale x 2 x i32>", "{float, i32}", "{float, <2 x i32>}", "{<2 x float>, i32}",
		"{<2 x i32>, <2 x i32>}"}
	random, accepted := rand.New(rand.NewPCG(*seed, 1)), 0
	for range 16000 / *share {
		few := []string{types[random.IntN(len(types))], types[random.IntN(len(types))], "i32"}
		choose := func() string { return few[random.IntN(4)%3] }
		result, args := choose(), make([]string, random.IntN(4)+random.IntN(3)/2)
		for i := range args {
			args[i] = choose() + " zeroinitializer"
		}
		if random.IntN(8) == 0 {
			result = "void"
		}
		call := fmt.Sprintf("call %s @llvm.%s(%s)", result, names[random.IntN(len(names))], strings.Join(args, ", "))
		if result != "void" {
			call = "%r = " + call + "\nstore " + result + " %r, ptr null"
		}
		source := []byte("define void @f() {\n" + call + "\nret void\n}")
		_, err := forward.Translate(t.Context(), source, forward.Options{VerifyEach: true})
		refusal := (*forward.Error)(nil)
		if errors.As(err, &refusal) && refusal.Kind == diag.Internal {
			t.Fatalf("%s: %v", call, err)
		} else if err != nil {
			continue
		}
		accepted++
	}
	if accepted < 20 {
		t.Errorf("only %d calls were accepted", accepted)
	}
}
