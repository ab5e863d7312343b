// Package lossless writes and reads what --lossless adds to a SPIR-V module: strings
// from which the original IR is rebuilt. docs/internals/formats.md specifies them.
//
// [Add] takes a translated module and its original, and adds only OpStrings. [Restore]
// returns a verified module, or a warning that says why the notes cannot be used.
//
// The instructions say what they can, and a note says the rest. Each run of
// instructions has a check, and a run that fails it is translated as if it had
// no note. Stored modules must open in every later release, so nothing here may
// depend on what the translators do today.
package lossless

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/spvbin"
)

const (
	family = "llspv."
	prefix = family + "1 "

	// moduleNote is the target of the note on the module. That of a function's is its place, from 1, among the original's definitions.
	moduleNote = 0

	// partBytes is how much of a note one OpString holds.
	partBytes = 48 << 10
)

const staleHint = "to get the original IR, use the module as --lossless wrote it; spirv-opt --strip-debug removes the notes"

// stale abandons the notes.
func stale(format string, args ...any) {
	diag.Bail(diag.New(0, diagnostic.StaleNotes, format, args...).Hint(staleHint))
}

// appendNote appends a note as OpStrings.
func appendNote(words []uint32, bound *spvbin.ID, target int, note []byte) []uint32 {
	note = binary.LittleEndian.AppendUint32(note, crc32.ChecksumIEEE(note))
	for part := range slices.Chunk(note, partBytes) {
		if *bound >= limit.IDBound {
			diag.Bail(limit.Exceeded(0, "the id bound", uint64(*bound)+1, limit.IDBound))
		}
		start := len(words)
		words = append(words, 0, uint32(*bound))
		words = spvbin.AppendString(words, prefix+strconv.Itoa(target)+" "+base64.RawStdEncoding.EncodeToString(part))
		words[start] = uint32(len(words)-start)<<16 | uint32(spvbin.OpString)
		*bound++
	}
	return words
}

// beforeStrings reports whether SPIR-V puts an instruction before the first OpString.
func beforeStrings(op spvbin.Op) bool {
	switch op {
	case spvbin.OpCapability, spvbin.OpExtension, spvbin.OpExtInstImport, spvbin.OpMemoryModel, spvbin.OpEntryPoint,
		spvbin.OpExecutionMode, spvbin.OpExecutionModeId:
		return true
	default:
		return false
	}
}

// texts returns the strings that are notes, of any version.
func texts(spv *spvbin.Module) []string {
	var found []string
	start := spvbin.AppendString(nil, family)[0]
	for in := range spv.Insts() {
		switch {
		case in.Op == spvbin.OpString && len(in.Operands) > 2 && in.Operands[1] == start:
			text, _ := spvbin.String(in.Operands[1:])
			version, _, _ := strings.Cut(strings.TrimPrefix(text, family), " ")
			_, err := strconv.ParseUint(version, 10, 16)
			if err == nil && len(text) > len(family)+len(version) {
				found = append(found, text)
			}
		case !beforeStrings(in.Op) && in.Op != spvbin.OpString && in.Op != spvbin.OpSource &&
			in.Op != spvbin.OpSourceExtension && in.Op != spvbin.OpSourceContinued:
			return found
		}
	}
	return found
}

// Present reports whether a module has notes.
func Present(spv *spvbin.Module) bool { return len(texts(spv)) > 0 }

// collect returns the notes by target.
func collect(spv *spvbin.Module) map[int][]byte {
	notes := map[int][]byte{}
	for _, text := range texts(spv) {
		rest, ok := strings.CutPrefix(text, prefix)
		if !ok {
			unreadable()
		}
		number, encoded, _ := strings.Cut(rest, " ")
		target, err := strconv.Atoi(number)
		if err == nil {
			notes[target], err = base64.RawStdEncoding.AppendDecode(notes[target], []byte(encoded))
		}
		if err != nil {
			stale("one is damaged")
		}
	}
	for target, note := range notes {
		end := len(note) - crc32.Size
		if end < 0 || crc32.ChecksumIEEE(note[:end]) != binary.LittleEndian.Uint32(note[end:]) {
			stale("one is damaged, or they are from several modules")
		}
		notes[target] = note[:end]
	}
	return notes
}
