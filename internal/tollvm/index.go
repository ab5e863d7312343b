package tollvm

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// entry is what the module says of an id, and what that has become.
type entry struct {
	*index.Entry
	*translation
}

// translation is what an id has become. There is one for each, so it is small.
type translation struct {
	value      *ir.Value // once translated
	typeNumber int32     // likewise, if the id is a type: the ID of that, plus one

	depth uint16     // how deep a type or a constant nests
	set   spvbin.Set // what an OpExtInstImport names
	busy  bool       // it is being translated
}

// moduleIndex says where everything in the module is.
type moduleIndex struct {
	index        *index.Index
	translations []translation       // by id, as many as the index has entries
	sparse       map[spvbin.ID]entry // the ids past those

	capabilities []spvbin.Capability
	memoryModel  spvbin.Inst
	source       spvbin.Inst
	extensions   []spvbin.Inst // OpExtension and OpSourceExtension
	entryPoints  []spvbin.Inst
	strings      []spvbin.ID
	variables    []spvbin.ID   // at module scope
	extInsts     []spvbin.Inst // at module scope
	functions    []*function
	addressed    map[spvbin.ID]bool // the functions that a pointer names
}

func (t *spirvReader) entry(id spvbin.ID) entry {
	if uint(id) < uint(len(t.translations)) {
		return entry{&t.index.Entries[id], &t.translations[id]}
	}
	return t.sparseEntry(id)
}

func (t *spirvReader) sparseEntry(id spvbin.ID) entry {
	if id >= t.spv.Bound {
		t.invalid("has the id %d, which is not below the bound, %d", id, t.spv.Bound)
	}
	if t.sparse[id].Entry == nil {
		t.sparse[id] = entry{t.index.Of(uint32(id)), &translation{}}
	}
	return t.sparse[id]
}

// definition returns the instruction that defines an id; one with no operands if there is none.
func (t *spirvReader) definition(e entry) spvbin.Inst {
	in, _ := t.spv.InstAt(int(e.Def) - 1)
	return in
}

// lookup returns the instruction that defines the id in an operand.
func (t *spirvReader) lookup(id uint32) spvbin.Inst { return t.definition(t.defined(id)) }

func (t *spirvReader) defined(id uint32) entry {
	e := t.entry(spvbin.ID(id))
	if e.Def == 0 {
		t.invalid("uses the id %d, which nothing defines", id)
	}
	return e
}

// expect is lookup for an id that only op may define.
func (t *spirvReader) expect(id uint32, op spvbin.Op) spvbin.Inst {
	in := t.lookup(id)
	if in.Op != op {
		t.invalid("needs the result of %s, but %%%d is that of %s", op, id, in.Op)
	}
	return in
}

// next returns the instruction after in; one with no operands at the end of the module.
func (t *spirvReader) next(in spvbin.Inst) spvbin.Inst {
	in, _ = t.spv.InstAt(in.At + 1 + len(in.Operands))
	return in
}

// split is InstAt for the loops that see every instruction, which copies of the struct slow down. Decode has checked the lengths.
func (t *spirvReader) split(at int) (op spvbin.Op, operands []uint32, end int) {
	first := t.spv.Words[at]
	end = at + int(first>>16)
	return spvbin.Op(first), t.spv.Words[at+1 : end : end], end
}

// text returns the literal string at the start of words, and the words after it.
func (t *spirvReader) text(words []uint32) (string, []uint32) {
	start := t.names.Len()
	for i, word := range words {
		for ; byte(word) != 0; word >>= 8 {
			t.names.WriteByte(byte(word))
		}
		if t.names.Len()-start < 4*(i+1) {
			return t.names.String()[start:], words[i+1:]
		}
	}
	t.invalid("has a string that does not end")
	return "", nil
}

// stringOf returns the text of an OpString.
func (t *spirvReader) stringOf(id uint32) string {
	text, _ := t.text(t.expect(id, spvbin.OpString).Operands[1:])
	return text
}

// nameOf returns what OpName calls an id, or "".
func (t *spirvReader) nameOf(e entry) string {
	if e.Name == 0 {
		return ""
	}
	name, _ := t.text(t.spv.Words[e.Name-1:])
	return name
}

// indexModule indexes the module, and sorts what it has outside functions.
func (t *spirvReader) indexModule() {
	x, err := index.New(t.ctx, t.spv)
	diag.Check(err)
	t.index = x
	t.translations = make([]translation, len(x.Entries))
	t.sparse, t.addressed = map[spvbin.ID]entry{}, map[spvbin.ID]bool{}
	functions := make([]function, len(x.Functions))
	t.functions = make([]*function, len(x.Functions))
	for i, fn := range x.Functions {
		functions[i] = function{def: x.Start(fn), end: int(fn.End), blocks: int(fn.Blocks)}
		t.functions[i] = &functions[i]
	}
	for in := range x.Globals {
		if in.Op != spvbin.OpName {
			t.at = in
			t.indexGlobal(in)
		}
	}
	t.at = spvbin.Inst{}
	if t.memoryModel.Operands == nil {
		end := diag.At(spvbin.Inst{At: len(t.spv.Words)}.Offset())
		diag.Bail(diag.New(end, diagnostic.InvalidSPIRV, "the module has no OpMemoryModel").Hint(index.InvalidHint))
	}
	t.names.Grow(x.NameBytes + 256)
}

// leastOperands returns how many operands an instruction must have.
func leastOperands(info *spvbin.Info) (count int) {
	for _, operand := range info.Operands {
		if operand.Count == spvbin.One {
			count++
		}
	}
	return count
}

// indexGlobal records an instruction at module scope.
func (t *spirvReader) indexGlobal(in spvbin.Inst) {
	words := in.Operands
	switch in.Op {
	case spvbin.OpCapability:
		t.capabilities = append(t.capabilities, spvbin.Capability(words[0]))
	case spvbin.OpExtension, spvbin.OpSourceExtension:
		t.extensions = append(t.extensions, in)
	case spvbin.OpExtInstImport:
		t.entry(spvbin.ID(words[0])).set = t.importedSet(words[1:])
	case spvbin.OpMemoryModel:
		t.memoryModel = in
	case spvbin.OpEntryPoint:
		t.entryPoints = append(t.entryPoints, in)
	case spvbin.OpSource:
		t.source = in
	case spvbin.OpString:
		t.strings = append(t.strings, spvbin.ID(words[0]))
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR:
		t.variables = append(t.variables, spvbin.ID(words[1]))
	case spvbin.OpExtInst, spvbin.OpExtInstWithForwardRefsKHR:
		t.extInsts = append(t.extInsts, in)
	case spvbin.OpTypeArray, spvbin.OpTypeRuntimeArray, spvbin.OpTypeStruct, spvbin.OpTypeFunction:
		t.measureDepth(words[0], words[1:])
	case spvbin.OpTypePointer:
		if t.definition(t.entry(spvbin.ID(words[2]))).Op != spvbin.OpTypeStruct {
			t.measureDepth(words[0], words[2:3])
		}
	case spvbin.OpConstantComposite, spvbin.OpSpecConstantComposite:
		t.measureDepth(words[1], words[2:])
	case spvbin.OpConstantFunctionPointerINTEL:
		t.addressed[spvbin.ID(words[2])] = true
	case spvbin.OpTypeInt, spvbin.OpTypeFloat:
		t.smallNumbers = t.smallNumbers || words[1] == 4 || words[1] == 8 && in.Op == spvbin.OpTypeFloat
	case spvbin.OpTypeCooperativeMatrixKHR:
		t.cooperative = true
	default:
		t.checkAnnotation(in)
	}
}

// measureDepth keeps nesting within the limit, so that whatever walks a type or constant may recurse.
func (t *spirvReader) measureDepth(whole uint32, parts []uint32) {
	e := t.entry(spvbin.ID(whole))
	for _, id := range parts {
		e.depth = max(e.depth, t.entry(spvbin.ID(id)).depth+1)
	}
	if e.depth > limit.Nesting {
		t.tooDeep(int(e.depth))
	}
}
