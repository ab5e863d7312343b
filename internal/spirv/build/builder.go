// Package build makes a SPIR-V module, instruction by instruction. It knows nothing of LLVM IR.
//
// It appends words to a buffer for each section. Writing an instruction or a decoration records the
// capabilities, extensions and version that the grammar asks for, and refuses what the policy does not allow.
package build

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// word is an id, a literal or an enumerant.
type word = uint32

// Section is the words of one part of the module.
type Section []word

// Sections are the parts of a module that grow side by side, in their final order. Types and constants
// take four, so that what an array's length needs comes before the array.
type Sections struct {
	imports, EntryPoints, Modes, strings, Source, names, Processed, Aliasing, Decorations Section
	ForwardPointers, IntTypes, IntConstants, Types, Globals, Assembly, DebugInfo, Code    Section
}

// Builder makes one module. It reports a problem with [diag.Bail].
type Builder struct {
	Sections
	Needs

	Pos    diag.Pos           // in the input, of what is being written; errors name it
	OnCode func(op spvbin.Op) // unless nil, it is told before each instruction of the code section

	policy           Policy
	bound            word            // the next id
	interned         map[string]word // types, constants and strings, by opcode and operands
	setIDs           [spvbin.SetAuxData + 1]word
	decoratedFrom    int // where the decorations since StartDecorations begin in their section
	decorationPlaces []decorationPlace
	decorationsAt    int    // where Assemble has put the decorations
	key              []byte // reused by Intern
	text             []word // reused by StringID
}

// New returns a builder with room for a module of about so many words.
func New(policy Policy, words int) *Builder {
	b := &Builder{policy: policy, bound: 1, interned: map[string]word{}}
	b.Version, b.UsualVersion = policy.MinVersion, policy.MaxVersion
	b.Code = make(Section, 0, words)
	return b
}

// NewID returns an id that nothing has yet.
func (b *Builder) NewID() word {
	b.bound++
	if b.bound > mostIDs {
		b.refusePast(Limit{"ids", mostIDs}, int(b.bound))
	}
	return b.bound - 1
}

// Put appends an instruction and records what its opcode needs.
func (b *Builder) Put(s *Section, op spvbin.Op, operands ...word) {
	fill(b.reserve(s, op, len(operands)), operands)
}

// reserve appends an instruction, and returns the room for its operands.
func (b *Builder) reserve(s *Section, op spvbin.Op, operands int) []word {
	if int(op) >= len(b.seenOps) || !b.seenOps[op] {
		b.NeedOp(op)
	}
	if b.OnCode != nil && s == &b.Code {
		b.OnCode(op)
	}
	start, count := len(*s), 1+operands
	if count > spvbin.MaxInstWords {
		diag.Bail(b.TooLong(op, count))
	}
	if start+count > cap(*s) {
		*s = slices.Grow(*s, max(count, start))
	}
	*s = (*s)[:start+count]
	(*s)[start] = word(count)<<16 | word(op)
	return (*s)[start+1:]
}

// fill is copy for a few words, where the call would cost more than the loop.
func fill(room, words []word) {
	for i := range room {
		room[i] = words[i]
	}
}

// PutText appends an instruction that has a string between its other operands.
func (b *Builder) PutText(s *Section, op spvbin.Op, before []word, text string, after ...word) {
	start := b.Open(s, op)
	*s = append(spvbin.AppendString(append(*s, before...), UntilNUL(text)), after...)
	b.Close(s, start)
}

// UntilNUL returns as much of a text as a SPIR-V string can hold.
func UntilNUL(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// Open starts an instruction of unknown length, which Close ends.
func (b *Builder) Open(s *Section, op spvbin.Op) int {
	b.reserve(s, op, 0)
	return len(*s) - 1
}

// Close ends the instruction that Open began at start.
func (b *Builder) Close(s *Section, start int) {
	count := len(*s) - start
	if count > spvbin.MaxInstWords {
		diag.Bail(b.TooLong(spvbin.Op((*s)[start]), count))
	}
	(*s)[start] += word(count-1) << 16
}

// TooLong returns the refusal of an instruction of so many words.
func (b *Builder) TooLong(op spvbin.Op, count int) *diag.Error {
	const cause = "%s would take %d words, and an instruction has at most %d"
	return diag.New(b.Pos, diagnostic.LongInstruction, cause, op, count, spvbin.MaxInstWords).
		With(diag.Facts{Subject: op.Info().Name, Found: uint64(count), Most: spvbin.MaxInstWords}).
		Hint("split it into smaller parts")
}

// Intern returns the id of a type or constant, which it writes on first use. typeID is 0 for a type.
func (b *Builder) Intern(s *Section, op spvbin.Op, typeID word, operands ...word) word {
	key := append(b.key[:0], byte(op), byte(op>>8), byte(typeID), byte(typeID>>8), byte(typeID>>16), byte(typeID>>24))
	for _, w := range operands {
		key = append(key, byte(w), byte(w>>8), byte(w>>16), byte(w>>24))
	}
	b.key = key
	id := b.interned[string(key)]
	if id == 0 {
		id = b.NewID()
		b.interned[string(key)] = id
		b.Define(s, op, typeID, id, operands)
	}
	return id
}

// Define appends an instruction that has a result. typeID is 0 if it has no type.
func (b *Builder) Define(s *Section, op spvbin.Op, typeID, id word, operands []word) {
	at := int(min(typeID, 1))
	room := b.reserve(s, op, at+1+len(operands))
	room[0] = typeID
	room[at] = id
	fill(room[at+1:], operands)
}

// StringID returns the id of an OpString.
func (b *Builder) StringID(text string) word {
	b.text = spvbin.AppendString(b.text[:0], UntilNUL(text))
	return b.Intern(&b.strings, spvbin.OpString, 0, b.text...)
}

// SetID returns the id of an extended instruction set, which it imports on first use.
func (b *Builder) SetID(set spvbin.Set) word {
	if b.setIDs[set] == 0 {
		b.setIDs[set] = b.NewID()
		b.PutText(&b.imports, spvbin.OpExtInstImport, b.setIDs[set:set+1], set.String())
	}
	return b.setIDs[set]
}

// Name leaves out a name that is too long, since it means nothing.
func (b *Builder) Name(id word, Name string) {
	if Name != "" && len(Name) <= MostCharacters.most {
		b.PutText(&b.names, spvbin.OpName, []word{id}, Name)
	}
}
