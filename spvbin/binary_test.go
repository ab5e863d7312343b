package spvbin_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

func bigEndian(little []byte) []byte {
	swapped := slices.Clone(little)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	return swapped
}

func TestBothByteOrdersGiveOneModule(t *testing.T) {
	little := mustDecode(t, []byte(everyForm)).Binary()
	if !bytes.HasPrefix(little, []byte{3, 2, 0x23, 7}) {
		t.Fatalf("the module starts with % x", little[:4])
	}
	for _, data := range [][]byte{little, bigEndian(little)} {
		if !spvbin.IsBinary(data) || spvbin.IsText(data) {
			t.Errorf("% x is not taken for a binary", data[:4])
		}
		got := significant(mustDecode(t, data).Text())
		if got != everyForm {
			t.Errorf("% x gave\n%s", data[:4], got)
		}
	}
}

func TestBinaryIsThatOfSPIRVAs(t *testing.T) {
	m := mustDecode(t, []byte(library))
	theirs := mustDecode(t, judge.Run(t,
		[]byte("OpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Physical64 OpenCL\n"+
			"OpName %2 \"answer\"\n%1 = OpTypeInt 32 0\n%2 = OpConstant %1 42\n"), "spirv-as", "--preserve-numeric-ids",
		"-", "-o", "-"))
	if !slices.Equal(m.Words, theirs.Words) {
		t.Errorf("got %v, want %v", m.Words, theirs.Words)
	}
}

func TestDamagedBinariesAreLocated(t *testing.T) {
	whole := mustDecode(t, []byte(library)).Binary()
	with := func(word int, value uint32) []byte {
		data := slices.Clone(whole)
		binary.LittleEndian.PutUint32(data[4*word:], value)
		return data
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "magic number"},
		{whole[:12], "12 bytes are not a header and whole words"},
		{whole[:len(whole)-1], "are not a header and whole words"},
		{whole[:len(whole)-4], "offset 0x50: error: OpConstant claims 4 words, and 3 are left"},
		{with(1, 0x10700), "offset 0x4: error: 0x10700 is no known SPIR-V version"},
		{with(3, 1<<31), "offset 0xc: error: the id bound"},
		{with(4, 1), "offset 0x10: error: the module has the unknown instruction schema"},
		{with(5, uint32(spvbin.OpCapability)), "offset 0x14: error: OpCapability claims 0 words"},
	} {
		_, err := spvbin.Decode(c.data)
		located, ok := errors.AsType[*spvbin.Error](err)
		if !ok || !strings.Contains(located.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestStringsFillWholeWords(t *testing.T) {
	for _, text := range []string{"", "abc", "abcd", "é€", strings.Repeat("long", 100)} {
		words := spvbin.AppendString(nil, text)
		got, count := spvbin.String(append(words, 7))
		if got != text || count != len(text)/4+1 {
			t.Errorf("%q came back as %q in %d words", text, got, count)
		}
		_, count = spvbin.String(words[:len(words)-1])
		if count != 0 {
			t.Errorf("%q ends without its last word", text)
		}
	}
}

func FuzzBinary(f *testing.F) {
	little := mustDecode(f, []byte(everyForm)).Binary()
	f.Add(little)
	f.Add(bigEndian(little))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := spvbin.Decode(data)
		if err != nil {
			if strings.Contains(err.Error(), "error: internal error") {
				t.Fatal(err)
			}
			return
		}
		m.Disassemble()
		written := m.Binary()
		if spvbin.IsBinary(data) && !bytes.Equal(written, data) && !bytes.Equal(bigEndian(written), data) {
			t.Errorf("% x was written as % x", data, written)
		}
		back := mustDecode(t, m.Text())
		if len(back.Words) != len(m.Words) {
			t.Errorf("%d words became %d in\n%s", len(m.Words), len(back.Words), m.Text())
		}
	})
}

func BenchmarkBinary(b *testing.B) {
	data := judge.Bench(b, "libclc.spv")
	m := mustDecode(b, data)
	for _, stage := range []struct {
		name string
		run  func()
	}{{"read", func() { mustDecode(b, data) }}, {"write", func() { m.Binary() }}} {
		b.Run(stage.name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.ReportAllocs(); b.Loop(); {
				stage.run()
			}
		})
	}
}
