package bitcode_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/testing/irtest"
)

func convert(t testing.TB, input []byte, out irfile.Output) ([]byte, error) {
	t.Helper()
	m, err := irfile.Read(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return irfile.Write(t.Context(), m, out)
}

// seeds returns our samples as bitcode: as old clangs wrote it, and with typed pointers and with opaque ones.
func seeds(t testing.TB) (all [][]byte) {
	for _, data := range irtest.Samples(t, "../../irfile/testdata/old/*.bc") {
		all = append(all, data)
	}
	for _, source := range irtest.Samples(t, "../../irfile/testdata/*/*.ll") {
		for _, out := range []irfile.Output{{Release: 14}, {Release: 23}} {
			data, err := convert(t, source, out)
			if err == nil {
				all = append(all, data)
			}
		}
	}
	return all
}

func FuzzBits(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(data)
	}
	f.Fuzz(irtest.ReadAndWrite)
}

func FuzzRecords(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(bitcode.List(data))
	}
	f.Fuzz(func(t *testing.T, listing []byte) { irtest.ReadAndWrite(t, bitcode.Assemble(listing)) })
}

func TestSameModuleInAnotherEncoding(t *testing.T) {
	for _, data := range seeds(t) {
		want, err := convert(t, data, irfile.Output{Text: true})
		if err != nil {
			t.Fatal(err)
		}
		wrapped := []byte("\xde\xc0\x17\x0b\x00\x00\x00\x00\x14\x00\x00\x00")
		wrapped = append(append(binary.LittleEndian.AppendUint64(wrapped, uint64(len(data))), data...), "padding"...)
		for _, other := range [][]byte{bitcode.Assemble(bitcode.List(data)), wrapped} {
			got, _ := convert(t, other, irfile.Output{Text: true})
			irtest.Same(t, want, got)
		}
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	data := seeds(t)[0]
	for end := 4; end < len(data); end += 7 {
		_, err := bitcode.Read(t.Context(), data[:end])
		if err == nil || !strings.Contains(err.Error(), "damaged bitcode") {
			t.Fatalf("the first %d bytes: got %v", end, err)
		}
	}
}

func TestNewerBitcode(t *testing.T) {
	data, err := convert(t, []byte("define void @f() { fence seq_cst\n ret void }"), irfile.Output{Release: 23})
	if err != nil {
		t.Fatal(err)
	}
	newer := strings.Replace(string(bitcode.List(data)), "LLVM23", "LLVM31", 1)
	m, err := bitcode.Read(t.Context(), bitcode.Assemble([]byte(newer)))
	if err != nil || m.Release != 31 {
		t.Errorf("with nothing unknown: got %v", err)
	}
	const fence, unknown = "\x27\x02\x06\x01", "\x7b\x02\x06\x01"
	_, err = bitcode.Read(t.Context(), bitcode.Assemble([]byte(strings.Replace(newer, fence, unknown, 1))))
	if err == nil || !strings.Contains(err.Error(), `"LLVM31.0.0 (llspv)" has an unknown instruction record 120`) {
		t.Errorf("with an unknown instruction: got %v", err)
	}
}
