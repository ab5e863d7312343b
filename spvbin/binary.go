package spvbin

import (
	"encoding/binary"
	"io"
	"math/bits"
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
)

// IsBinary reports whether data starts with SPIR-V's magic number, in either byte order.
func IsBinary(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == Magic || binary.BigEndian.Uint32(data) == Magic)
}

const damagedHint = "the file is cut short or damaged; make or copy it again"

// decodeBinary gets the words from wordsOf, as little-endian ones.
func decodeBinary(data []byte, wordsOf func([]byte) []uint32) (*Module, error) {
	if len(data) < 4*headerWords || len(data)%4 != 0 {
		return nil, diag.New(diag.At(len(data)), diagnostic.InvalidSPIRV,
			"the module's %d bytes are not a header and whole words", len(data)).Hint(damagedHint)
	}
	words := wordsOf(data)
	if words[0] != Magic {
		words = slices.Clone(words)
		for i, w := range words {
			words[i] = bits.ReverseBytes32(w)
		}
	}
	return fromWords(words, func(word int) diag.Pos { return diag.At(4 * word) })
}

// fromWords checks the header and the instructions' lengths. place locates a word in the input.
func fromWords(words []uint32, place func(word int) diag.Pos) (*Module, error) {
	m := &Module{Version: Version(words[1]), Generator: words[2], Bound: ID(words[3]), Words: words[headerWords:]}
	switch {
	case m.Version < Version10 || m.Version > Version16 || m.Version&0xff != 0:
		return nil, diag.New(place(1), diagnostic.UnknownVersion, "%#x is no known SPIR-V version", words[1]).
			With(diag.Facts{Found: uint64(words[1]), Most: uint64(Version16)}).
			Hint("have the producer write SPIR-V 1.6 or earlier")
	case m.Bound > limit.IDBound:
		return nil, limit.Exceeded(place(3), "the id bound", uint64(m.Bound), limit.IDBound)
	case words[4] != 0:
		return nil, diag.New(place(4), diagnostic.InvalidSPIRV,
			"the module has the unknown instruction schema %d", words[4]).Hint(damagedHint)
	}
	for at := headerWords; at < len(words); at += int(words[at] >> 16) {
		count := int(words[at] >> 16)
		if count == 0 || count > len(words)-at {
			return nil, diag.New(place(at), diagnostic.InvalidSPIRV,
				"%s claims %d words, and %d are left", Op(words[at]), count, len(words)-at).Hint(damagedHint)
		}
	}
	return m, nil
}

// Binary returns the module as little-endian words.
func (m *Module) Binary() []byte { return slices.Concat(bytesOf(m.header()), bytesOf(m.Words)) }

// WriteTo writes what [Module.Binary] returns, without making a copy of it.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	header, err := w.Write(bytesOf(m.header()))
	if err != nil {
		return int64(header), err
	}
	rest, err := w.Write(bytesOf(m.Words))
	return int64(header + rest), err
}

// Size returns the length of the module's binary form, in bytes.
func (m *Module) Size() int64 { return 4 * int64(headerWords+len(m.Words)) }

func (m *Module) header() []uint32 {
	return []uint32{Magic, uint32(m.Version), m.Generator, uint32(m.Bound), 0}
}
