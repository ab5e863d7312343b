package notes

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// TestStoredNumbersStay guards the numbers of the IR that notes hold as they are. The others are those of bitcode.
func TestStoredNumbersStay(t *testing.T) {
	for i, flag := range []ir.Flags{
		ir.NUW, ir.NSW, ir.Exact, ir.Disjoint, ir.NonNeg, ir.SameSign, ir.InBounds, ir.NUSW, ir.Volatile, ir.Weak, ir.InAlloca, ir.SwiftError,
		ir.Cleanup, ir.HasUnwind, ir.Tail, ir.MustTail, ir.NoTail, ir.Reassoc, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal,
		ir.AllowContract, ir.ApproxFunc, ir.Elementwise,
	} {
		if flag != 1<<i {
			t.Errorf("flag %d has moved", i)
		}
	}
	for i, linkage := range []ir.Linkage{
		ir.External, ir.AvailableExternally, ir.LinkOnce, ir.LinkOnceODR, ir.WeakAny, ir.WeakODR, ir.Appending, ir.Internal, ir.Private,
		ir.ExternWeak, ir.Common,
	} {
		if int(linkage) != i {
			t.Errorf("%s has moved", linkage)
		}
	}
	for op := ir.Ret; op < ir.NumOps; op++ {
		if !slices.Contains(storedOps[:], op) {
			t.Errorf("%s has no stored number", op)
		}
	}
}

func storedModules(t testing.TB) []*spvbin.Module {
	t.Helper()
	paths, err := filepath.Glob("../../testdata/lossless/*.spv")
	if err != nil {
		t.Fatal(err)
	}
	var modules []*spvbin.Module
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		spv, err := spvbin.Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		modules = append(modules, spv)
	}
	return modules
}

// open requires a module that can be written or refused, or else a warning.
func open(t *testing.T, spv *spvbin.Module, asText bool) {
	t.Helper()
	refuse := func(*ir.Module) (func(spvbin.ID) *ir.Value, error) {
		return nil, diag.Errorf(0, diag.Invalid, "not translated")
	}
	var warnings diag.Warnings
	m, err := Restore(t.Context(), spv, refuse, &warnings)
	if err != nil || m == nil && len(warnings) == 0 {
		t.Fatalf("got no module, no warning and %v", err)
	}
	if m != nil {
		_, err = llvm.Write(t.Context(), m, llvm.Output{Text: asText})
		if _, ok := errors.AsType[*diag.Error](err); err != nil && !ok {
			t.Fatal(err)
		}
	}
}

var damages = flag.Int("damages", 1500, "how many damaged notes to try for each stored module")

// TestDamagedNotes changes a few bytes of one note, and gives it a right checksum again.
func TestDamagedNotes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, spv := range storedModules(t) {
		notes := collect(spv)
		for i := range *damages {
			target := max(random.IntN(len(notes)+1)-1, 0)
			note := slices.Clone(notes[target])
			for range 1 + random.IntN(2) {
				note[random.IntN(len(note))] = byte(random.IntN(1 << (1 + random.IntN(8))))
			}
			open(t, withNote(spv, target, note), i%2 == 0)
		}
	}
}

func FuzzNotes(f *testing.F) {
	modules := storedModules(f)
	for i, spv := range modules {
		for target, note := range collect(spv) {
			f.Add(uint8(i), uint8(target), note)
		}
	}
	f.Fuzz(func(t *testing.T, module, target uint8, note []byte) {
		open(t, withNote(modules[int(module)%len(modules)], int(target), note), target >= 128)
	})
}

func withNote(original *spvbin.Module, target int, note []byte) *spvbin.Module {
	spv, notes := *original, collect(original)
	notes[target%len(notes)], spv.Words = note, nil
	for _, target := range slices.Sorted(maps.Keys(notes)) {
		spv.Words = appendNote(spv.Words, &spv.Bound, target, slices.Clone(notes[target]))
	}
	for in := range original.Insts() {
		if in.Op != spvbin.OpString {
			spv.Words = append(spv.Words, original.Words[in.At:][:1+len(in.Operands)]...)
		}
	}
	return &spv
}
