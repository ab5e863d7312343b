package reverse_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

var copies = flag.Int("copies", 1000, "how many damaged copies of each module TestDamage tries")

// seeds returns the SPIR-V of testdata/kernels, with no extension and with all.
func seeds(t testing.TB) []*spvbin.Module {
	t.Helper()
	paths, _ := filepath.Glob("../testdata/kernels/*.ll")
	if len(paths) == 0 {
		t.Fatal("testdata/kernels has no modules")
	}
	var modules []*spvbin.Module
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, extensions := range [][]spvbin.Extension{nil, spvbin.Extensions()} {
			result, err := forward.Translate(t.Context(), source, forward.Options{Extensions: extensions})
			if err != nil {
				t.Fatal(err)
			}
			modules = append(modules, result.Module)
		}
	}
	return modules
}

// check demands of any input a refusal that is no internal error, or IR that can be read. Style chooses the options.
func check(t *testing.T, input []byte, style uint8) {
	t.Helper()
	opts := reverse.Options{LLVMVersion: 14 + int(style)%10, Env: reverse.Env(style / 10 % 3), Text: style/30%2 == 1}
	result, err := reverse.Translate(t.Context(), input, opts)
	if err == nil {
		_, err = irfile.Read(t.Context(), result.IR)
	} else if e, ok := errors.AsType[*reverse.Error](err); ok && e.Kind != diag.Internal {
		return
	}
	if err != nil {
		t.Fatalf("%+v: %v", opts, err)
	}
}

// damaged changes one instruction and keeps its length, so that the damage reaches the translation.
func damaged(m *spvbin.Module, dice *rand.Rand) []byte {
	c := *m
	c.Words = slices.Clone(m.Words)
	insts := slices.Collect(c.Insts())
	in, other := insts[dice.IntN(len(insts))], insts[dice.IntN(len(insts))]
	switch {
	case len(in.Operands) == 0 || dice.IntN(4) == 0:
		c.Words[in.At] = c.Words[in.At]&^0xffff | uint32(other.Op)
	case dice.IntN(4) == 0:
		in.Operands[dice.IntN(len(in.Operands))] ^= 1 << dice.IntN(32)
	default:
		in.Operands[dice.IntN(len(in.Operands))] = dice.Uint32N(uint32(c.Bound))
	}
	return c.Binary()
}

func TestDamage(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, m := range seeds(t) {
		for i := range *copies {
			check(t, damaged(m, dice), uint8(i))
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for i, m := range seeds(f) {
		f.Add(m.Binary(), uint8(17*i))
	}
	f.Fuzz(check)
}
