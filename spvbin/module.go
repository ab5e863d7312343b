// Package spvbin reads and writes SPIR-V modules: as words in either byte order,
// as llvm-spirv's text form, and as spirv-dis syntax. It knows nothing of LLVM.
//
// Its constants and tables come from the Khronos grammar, in SPIRV-Headers
// 1.4.350, and from llvm-spirv for the Intel extensions that the grammar lacks.
// A constant keeps its value, and one that Khronos renames stays as an alias.
// What an [Info] says follows the grammar, and so may change with it.
package spvbin

import (
	"fmt"
	"iter"

	"github.com/llspv/llspv/diagnostic"
)

//go:generate go run ./internal/gen

// Error is an error or a warning. Packages forward, reverse, roundtrip and spvbin share it, and
// [diagnostic.Error] declares it. Its fields are:
//
//	Kind, Code                  the sort of problem, and which one it is
//	Warning                     whether there is a result all the same
//	File, Line, Column, Offset  the place in the input
//	Function                    the function that holds the place
//	Cause, Hint                 what is wrong, and the way out
//	Facts                       parts of the cause, as data
type Error = diagnostic.Error

// ID names a result.
type ID uint32

// Version is a version of SPIR-V, as the header's word holds it.
type Version uint32

// The versions.
const (
	Version10 Version = 0x10000 + iota<<8
	Version11
	Version12
	Version13
	Version14
	Version15
	Version16
)

// String returns the version as people write it, such as "1.4".
func (v Version) String() string { return fmt.Sprintf("%d.%d", v>>16&0xff, v>>8&0xff) }

const (
	// Magic is the first word of a module.
	Magic = 0x07230203
	// MaxInstWords is the length of the longest instruction, its first word included.
	MaxInstWords = 0xffff

	headerWords = 5
)

// Module is a SPIR-V module. Its methods take any words, and stop at an instruction that does not fit in them.
type Module struct {
	Version   Version
	Generator uint32
	Bound     ID       // every ID is below it
	Words     []uint32 // the instructions, without the header
}

// Inst is one instruction of a module.
type Inst struct {
	Op       Op
	Operands []uint32 // a view of the module's words: result type and result, if any, come first
	At       int      // where its first word is in Module.Words
}

// Offset returns where the instruction starts in the module's binary form, in bytes.
func (in Inst) Offset() int { return 4 * (headerWords + in.At) }

// InstAt returns the instruction that starts at Words[at]. It reports false at
// the end of the module, and for an instruction that does not fit in it.
func (m *Module) InstAt(at int) (Inst, bool) {
	if at < 0 || at >= len(m.Words) {
		return Inst{}, false
	}
	first := m.Words[at]
	end := at + int(first>>16)
	if end == at || end > len(m.Words) {
		return Inst{}, false
	}
	return Inst{Op: Op(first), Operands: m.Words[at+1 : end : end], At: at}, true
}

// Insts yields the instructions in order.
func (m *Module) Insts() iter.Seq[Inst] {
	return func(yield func(Inst) bool) {
		for at := 0; ; {
			in, ok := m.InstAt(at)
			if !ok || !yield(in) {
				return
			}
			at += 1 + len(in.Operands)
		}
	}
}

// AppendString appends s as a literal string: UTF-8, ended and padded with zero bytes.
func AppendString(words []uint32, s string) []uint32 {
	for ; len(s) >= 4; s = s[4:] {
		words = append(words, uint32(s[0])|uint32(s[1])<<8|uint32(s[2])<<16|uint32(s[3])<<24)
	}
	var last uint32
	for i := range len(s) {
		last |= uint32(s[i]) << (8 * i)
	}
	return append(words, last)
}

// stringWords returns how many words the string at the start of words takes, or 0 if it does not end.
func stringWords(words []uint32) int {
	for i, w := range words {
		if (w-0x01010101)&^w&0x80808080 != 0 { // some byte is zero
			return i + 1
		}
	}
	return 0
}

// String returns the literal string at the start of words, and how many words
// it takes. That count is 0 if the string does not end.
func String(words []uint32) (string, int) {
	var small [128]byte
	text := small[:0]
	for i, w := range words {
		for shift := 0; shift < 32; shift += 8 {
			if byte(w>>shift) == 0 {
				return string(text), i + 1
			}
			text = append(text, byte(w>>shift))
		}
	}
	return "", 0
}
