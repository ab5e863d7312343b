// Package emit writes a legalized module as SPIR-V.
//
// It appends words to a buffer for each section. Writing an instruction records
// the capabilities, extensions and version that the grammar asks for.
package emit

import (
	"context"
	"slices"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/structurize"
	"github.com/llspv/llspv/spvbin"
)

// word is an id, a literal or an enumerant.
type word = uint32

// section is the words of one part of the module.
type section []word

// sections are the parts of a module that grow side by side. Types and constants
// take four, in the order in which llvm-spirv writes them and its users' tests expect them.
type sections struct {
	imports, modes, strings, source, names, processed, aliasing, decorations           section
	forwardPointers, intTypes, intConstants, types, globals, assembly, debugInfo, code section
}

// emitter writes one lowered module, whose pointer types all have pointees.
// It reports a problem with diag.Bail.
type emitter struct {
	sections
	needs
	typeState
	functionState
	vendorState
	reachState

	ctx context.Context
	m   *ir.Module
	env *target.Env

	tracer *Tracer // nil without lossless notes

	constructs map[*ir.Func][]structurize.Construct

	debug  *debugWriter // nil without debug information
	flavor flavor
	layout layoutState

	untypedPointers         bool
	bound                   word
	globalCount, localCount int             // of the variables written
	pos                     diag.Pos        // of what is being translated
	constants               []word          // by constant ID
	special                 []bool          // by constant ID: the aggregate is a specialization constant
	symbols                 []symbol        // by the constant ID of a global
	interned                map[string]word // by opcode and operands
	setIDs                  [spvbin.SetAuxData + 1]word
	entries                 []pendingEntry
	decorationPlaces        []decorationPlace
	scratch                 []word
	key                     []byte
}

func newEmitter(ctx context.Context, m *ir.Module, env *target.Env) *emitter {
	e := &emitter{ctx: ctx, m: m, env: env, bound: 1, interned: map[string]word{}}
	e.version, e.usualVersion = env.MinVersion, env.MaxVersion
	e.flavor = kernelWriter{e}
	if env.Logical {
		e.flavor = newShaderWriter(e)
	}
	e.untypedPointers = env.Allows(spvbin.ExtKHRUntypedPointers)
	e.constants = make([]word, m.NumConstants())
	lastGlobal, insts := int32(0), 0
	for g := range m.Globals() {
		lastGlobal = max(lastGlobal, g.ID)
	}
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			insts += len(b.Insts)
		}
		insts += 2 + len(f.Params)
	}
	e.symbols = make([]symbol, lastGlobal+1)
	const wordsPerInst = 10 // room for the other sections too; what stays untouched costs no memory
	e.code = make(section, 0, wordsPerInst*insts)
	return e
}

func (e *emitter) newID() word {
	e.bound++
	if e.bound > mostIDs {
		e.refusePast(universalLimit{"ids", mostIDs}, int(e.bound))
	}
	return e.bound - 1
}

// put appends an instruction and records what its opcode needs.
func (e *emitter) put(s *section, op spvbin.Op, operands ...word) {
	fill(e.reserve(s, op, len(operands)), operands)
}

// reserve appends an instruction, and returns the room for its operands.
func (e *emitter) reserve(s *section, op spvbin.Op, operands int) []word {
	if int(op) >= len(e.seenOps) || !e.seenOps[op] {
		e.needOp(op)
	}
	if e.tracer != nil && s == &e.code {
		e.traceOrigin(op)
	}
	start, count := len(*s), 1+operands
	if count > spvbin.MaxInstWords {
		diag.Bail(e.tooLong(op, count))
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

// putText appends an instruction that has a string between its other operands.
func (e *emitter) putText(s *section, op spvbin.Op, before []word, text string, after ...word) {
	start := e.open(s, op)
	*s = append(spvbin.AppendString(append(*s, before...), untilNUL(text)), after...)
	e.close(s, start)
}

func untilNUL(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// open starts an instruction of unknown length, which close ends.
func (e *emitter) open(s *section, op spvbin.Op) int {
	e.reserve(s, op, 0)
	return len(*s) - 1
}

func (e *emitter) close(s *section, start int) {
	count := len(*s) - start
	if count > spvbin.MaxInstWords {
		diag.Bail(e.tooLong(spvbin.Op((*s)[start]), count))
	}
	(*s)[start] += word(count-1) << 16
}

func (e *emitter) tooLong(op spvbin.Op, count int) *diag.Error {
	const cause = "%s would take %d words, and an instruction has at most %d"
	return diag.New(e.pos, diagnostic.LongInstruction, cause, op, count, spvbin.MaxInstWords).
		With(diag.Facts{Subject: op.Info().Name, Found: uint64(count), Most: spvbin.MaxInstWords}).
		Hint("split it into smaller parts")
}

// intern returns the id of a type or constant, which it writes on first use. typeID is 0 for a type.
func (e *emitter) intern(s *section, op spvbin.Op, typeID word, operands ...word) word {
	key := append(e.key[:0], byte(op), byte(op>>8), byte(typeID), byte(typeID>>8), byte(typeID>>16), byte(typeID>>24))
	for _, w := range operands {
		key = append(key, byte(w), byte(w>>8), byte(w>>16), byte(w>>24))
	}
	e.key = key
	id := e.interned[string(key)]
	if id == 0 {
		id = e.newID()
		e.interned[string(key)] = id
		e.define(s, op, typeID, id, operands)
	}
	return id
}

// define appends an instruction that has a result. typeID is 0 if it has no type.
func (e *emitter) define(s *section, op spvbin.Op, typeID, id word, operands []word) {
	at := int(min(typeID, 1))
	room := e.reserve(s, op, at+1+len(operands))
	room[0] = typeID
	room[at] = id
	fill(room[at+1:], operands)
}

// stringID returns the id of an OpString.
func (e *emitter) stringID(text string) word {
	e.scratch = spvbin.AppendString(e.scratch[:0], untilNUL(text))
	return e.intern(&e.strings, spvbin.OpString, 0, e.scratch...)
}

// setID returns the id of an extended instruction set, which it imports on first use.
func (e *emitter) setID(set spvbin.Set) word {
	if e.setIDs[set] == 0 {
		e.setIDs[set] = e.newID()
		e.putText(&e.imports, spvbin.OpExtInstImport, e.setIDs[set:set+1], set.String())
	}
	return e.setIDs[set]
}

// name leaves out a name that is too long, since it means nothing.
func (e *emitter) name(id word, name string) {
	if name != "" && len(name) <= mostCharacters.most {
		e.putText(&e.names, spvbin.OpName, []word{id}, name)
	}
}

// refuse abandons the translation of something that SPIR-V cannot hold.
func (e *emitter) refuse(hint, format string, args ...any) {
	diag.Bail(diag.New(e.pos, diagnostic.NoSPIRVForm, format, args...).Hint("%s", hint))
}

// malformed abandons the translation at metadata that is not what its name promises.
func (e *emitter) malformed(want string) {
	diag.Bail(diag.Errorf(e.pos, diag.Invalid, "metadata for SPIR-V has something else where %s belongs", want).
		Hint("correct or remove the metadata"))
}

func lossy(pos diag.Pos, format string, args ...any) *diag.Error {
	return diag.Errorf(pos, diag.Lossy, format, args...)
}
