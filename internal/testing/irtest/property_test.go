package irtest_test

import (
	"context"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/testing/irtest"
	"github.com/llspv/llspv/internal/testing/judge"
)

func TestMain(m *testing.M) {
	err := flag.Set("rapid.checks", "300")
	if err != nil {
		panic(err)
	}
	judge.RunSeeded(m)
}

// reporter is a test or a property.
type reporter interface {
	irtest.Reporter
	Context() context.Context
}

// module hides the drawn module from rapid's log, which would follow its every pointer.
func module(t *rapid.T) *ir.Module {
	type hidden struct{ get func() *ir.Module }
	return rapid.Map(irtest.Module(),
		func(m *ir.Module) hidden { return hidden{func() *ir.Module { return m }} }).Draw(t, "module").get()
}

func write(t reporter, m *ir.Module, out irfile.Output) []byte {
	t.Helper()
	data, err := irfile.Write(t.Context(), m, out)
	if err != nil {
		t.Fatalf("writing for %+v: %v", out, err)
	}
	return data
}

func read(t reporter, data []byte) *ir.Module {
	t.Helper()
	m, err := irfile.Read(t.Context(), data)
	if err != nil {
		t.Fatalf("reading: %v\n%.4000q", err, data)
	}
	return m
}

var text22, bitcode22 = irfile.Output{Release: 22, Text: true}, irfile.Output{Release: 22}

func TestGeneratedModulesVerify(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		err := ir.Verify(module(t))
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestTextSurvivesParsing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		printed := write(t, module(t), text22)
		irtest.Same(t, printed, write(t, read(t, printed), text22))
	})
}

func TestBitcodeSurvivesReading(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := module(t)
		back := read(t, write(t, m, bitcode22))
		irtest.Same(t, write(t, m, text22), write(t, back, text22))
	})
}

func TestEveryReleaseIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, target := module(t), ir.Release(rapid.IntRange(int(release.First), int(release.Last)).Draw(t, "release"))
		printed := write(t, m, irfile.Output{Release: target, Text: true})
		fromBitcode := read(t, write(t, read(t, printed), irfile.Output{Release: target}))
		irtest.Same(t, write(t, read(t, printed), text22), write(t, fromBitcode, text22))
	})
}

// A mistake that a writer and its reader share survives the tests above, so LLVM judges both pairs.
func TestLLVMReadsTheSameModule(t *testing.T) {
	for seed := range 25 {
		m := irtest.Module().Example(seed)
		printed := write(t, m, text22)
		theirBitcode := judge.Run(t, printed, "llvm-as-22")
		want := irtest.Disassemble(t, theirBitcode)
		irtest.Same(t, want, irtest.Disassemble(t, write(t, m, bitcode22)))
		irtest.Same(t, write(t, read(t, want), text22), write(t, read(t, theirBitcode), text22))
	}
}
