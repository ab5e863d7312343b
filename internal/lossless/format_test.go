package lossless

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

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
		_, err = irfile.Write(t.Context(), m, irfile.Output{Text: asText})
		_, ok := errors.AsType[*diag.Error](err)
		if err != nil && !ok {
			t.Fatal(err)
		}
	}
}

var damages = flag.Int("damages", 500, "how many damaged notes to try for each stored module")

// TestDamagedNotes changes a few bytes of one note, and gives it a right checksum again.
func TestDamagedNotes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, spv := range storedModules(t, "*.spv", "alone/*.spv") {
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

// TestLaterFormsAreNamed adds what a later release might. Nothing of it may be dropped in silence.
func TestLaterFormsAreNamed(t *testing.T) {
	spv := storedModules(t, "typed.v1.spv")[0]
	notes := collect(spv)
	extra := withNote(spv, moduleNote, notes[moduleNote])
	extra.Words = append(appendNote(nil, &extra.Bound, 99, nil), extra.Words...)
	later := *spv
	later.Words = append(spvbin.AppendString([]uint32{5<<16 | uint32(spvbin.OpString), uint32(spv.Bound)}, "llspv.2 0"),
		spv.Words...)
	later.Bound++
	head := (&encoder{reading: &reading{m: restored(t, spv)}}).moduleHead(0)
	for name, spv := range map[string]*spvbin.Module{
		"version": &later,
		"target":  extra,
		"record": withNote(spv, moduleNote,
			slices.Insert(slices.Clone(notes[moduleNote]), len(head), byte(numRecords))),
		"end of module":   withNote(spv, moduleNote, append(slices.Clone(notes[moduleNote]), 1)),
		"end of function": withNote(spv, 1, append(slices.Clone(notes[1]), 1)),
	} {
		var warnings diag.Warnings
		m, err := Restore(t.Context(), spv, nil, &warnings)
		if m != nil || err != nil || !strings.Contains(warnings[0].Remedy, "or a later one") {
			t.Errorf("%s: got %v and %v", name, warnings, err)
		}
	}
}

func FuzzNotes(f *testing.F) {
	modules := storedModules(f, "*.spv")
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
