package tollvm

import (
	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// entry is what is known of an id. Places are indexes of words, plus one.
type entry struct {
	value *ir.Value // once translated
	typ   *ir.Type  // likewise, if the id is a type

	def         uint32 // place of the definition
	name        uint32 // place of the string in its OpName
	decorations uint32 // the last link of a ring in moduleIndex.links, plus one

	// measure is a block's length, the nesting depth of a type or constant, or the spvbin.Set of an import.
	measure uint16
	busy    bool  // it is being translated
	calls   uint8 // how many calls name it, up to 2
}

// moduleIndex says where everything in the module is.
type moduleIndex struct {
	entries []entry              // by id
	sparse  map[spvbin.ID]*entry // the ids that are too large for a module of this size
	links   []link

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

func (t *translator) entry(id spvbin.ID) *entry {
	if uint(id) < uint(len(t.entries)) {
		return &t.entries[id]
	}
	return t.sparseEntry(id)
}

func (t *translator) sparseEntry(id spvbin.ID) *entry {
	if id >= t.spv.Bound {
		t.invalid("has the id %d, which is not below the bound, %d", id, t.spv.Bound)
	}
	if t.sparse[id] == nil {
		t.sparse[id] = &entry{}
	}
	return t.sparse[id]
}

// definition returns the instruction that defines an id; one with no operands if there is none.
func (t *translator) definition(e *entry) spvbin.Inst {
	in, _ := t.spv.InstAt(int(e.def) - 1)
	return in
}

// lookup returns the instruction that defines the id in an operand.
func (t *translator) lookup(id uint32) spvbin.Inst { return t.definition(t.defined(id)) }

func (t *translator) defined(id uint32) *entry {
	e := t.entry(spvbin.ID(id))
	if e.def == 0 {
		t.invalid("uses the id %d, which nothing defines", id)
	}
	return e
}

// expect is lookup for an id that only op may define.
func (t *translator) expect(id uint32, op spvbin.Op) spvbin.Inst {
	in := t.lookup(id)
	if in.Op != op {
		t.invalid("needs the result of %s, but %%%d is that of %s", op, id, in.Op)
	}
	return in
}

// next returns the instruction after in; one with no operands at the end of the module.
func (t *translator) next(in spvbin.Inst) spvbin.Inst {
	in, _ = t.spv.InstAt(in.At + 1 + len(in.Operands))
	return in
}

// split is InstAt for the loops that see every instruction, which copies of the struct slow down. Decode has checked the lengths.
func (t *translator) split(at int) (op spvbin.Op, operands []uint32, end int) {
	first := t.spv.Words[at]
	end = at + int(first>>16)
	return spvbin.Op(first), t.spv.Words[at+1 : end : end], end
}

// text returns the literal string at the start of words, and the words after it.
func (t *translator) text(words []uint32) (string, []uint32) {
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
func (t *translator) stringOf(id uint32) string {
	text, _ := t.text(t.expect(id, spvbin.OpString).Operands[1:])
	return text
}

// nameOf returns what OpName calls an id, or "".
func (t *translator) nameOf(e *entry) string {
	if e.name == 0 {
		return ""
	}
	name, _ := t.text(t.spv.Words[e.name-1:])
	return name
}

// shape is what the index needs of an opcode's grammar.
type shape struct {
	known  bool
	least  uint8 // operands
	result uint8 // its place among the operands, plus one
}

func (t *translator) shapeOf(op spvbin.Op) shape {
	info := op.Info()
	if info == nil {
		diag.Bail(t.place(diag.New(0, diagnostic.UnknownOpcode, "no known instruction has the opcode %d", op)).
			With(diag.Facts{Found: uint64(op)}).
			Hint("the module is damaged, or uses an extension that llspv does not know"))
	}
	s := shape{known: true}
	for i, operand := range info.Operands {
		if operand.Count == spvbin.One {
			s.least++
		}
		if operand.Kind == spvbin.KindIDResult {
			s.result = uint8(i + 1)
		}
	}
	return s
}

// indexModule finds every definition, and checks that each instruction has the operands that it must.
func (t *translator) indexModule() {
	t.entries = make([]entry, min(int(t.spv.Bound), len(t.spv.Words)))
	t.sparse, t.addressed = map[spvbin.ID]*entry{}, map[spvbin.ID]bool{}
	var (
		shapes    [512]shape // of the core opcodes
		inside    *function
		block     = &entry{}
		nameBytes int
	)
	for at := 0; at < len(t.spv.Words); {
		op, operands, end := t.split(at)
		t.at.Op, t.at.Operands, t.at.At, at = op, operands, at, end
		s := shapes[op%512]
		if op >= 512 {
			s = t.shapeOf(op)
		} else if !s.known {
			s = t.shapeOf(op)
			shapes[op] = s
		}
		t.need(operands, int(s.least))
		var e *entry
		if s.result != 0 {
			e = t.define(operands[s.result-1])
		}
		switch {
		case op == spvbin.OpName:
			nameBytes += 4 * t.indexName(t.at)
		case inside == nil:
			inside = t.indexGlobal(t.at, e)
		case op == spvbin.OpFunctionEnd:
			inside.end, inside = t.at.At, nil
		case op == spvbin.OpLabel:
			block, inside.blocks = e, inside.blocks+1
		default:
			if op == spvbin.OpFunctionCall {
				callee := t.entry(spvbin.ID(operands[2]))
				callee.calls = min(callee.calls+1, 2)
			}
			block.measure = min(block.measure, 0xfffe) + 1
		}
	}
	if inside != nil {
		t.at = inside.def
		t.invalid("has no OpFunctionEnd")
	}
	if t.at = (spvbin.Inst{}); t.memoryModel.Operands == nil {
		end := diag.At(spvbin.Inst{At: len(t.spv.Words)}.Offset())
		diag.Bail(diag.New(end, diagnostic.InvalidSPIRV, "the module has no OpMemoryModel").Hint(invalidHint))
	}
	t.names.Grow(nameBytes + 256)
}

func (t *translator) define(id uint32) *entry {
	e := t.entry(spvbin.ID(id))
	if id == 0 || e.def != 0 {
		t.invalid("defines the id %d, which is not free", id)
	}
	e.def = uint32(t.at.At + 1)
	return e
}

// indexName records an OpName, and returns how many words its string has.
func (t *translator) indexName(in spvbin.Inst) int {
	if in.Operands[len(in.Operands)-1]>>24 != 0 {
		t.invalid("has a string that does not end")
	}
	t.entry(spvbin.ID(in.Operands[0])).name = uint32(in.At + 3)
	return len(in.Operands) - 1
}

// indexGlobal records an instruction at module scope, and returns the function that it starts, if any.
func (t *translator) indexGlobal(in spvbin.Inst, e *entry) *function {
	switch words := in.Operands; in.Op {
	case spvbin.OpFunction:
		diag.Poll(t.ctx)
		t.functions = append(t.functions, &function{def: in})
		return t.functions[len(t.functions)-1]
	case spvbin.OpCapability:
		t.capabilities = append(t.capabilities, spvbin.Capability(words[0]))
	case spvbin.OpExtension, spvbin.OpSourceExtension:
		t.extensions = append(t.extensions, in)
	case spvbin.OpExtInstImport:
		e.measure = uint16(t.importedSet(words[1:]))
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
		t.measureDepth(e, words[1:])
	case spvbin.OpTypePointer:
		if t.definition(t.entry(spvbin.ID(words[2]))).Op != spvbin.OpTypeStruct {
			t.measureDepth(e, words[2:3])
		}
	case spvbin.OpConstantComposite, spvbin.OpSpecConstantComposite:
		t.measureDepth(e, words[2:])
	case spvbin.OpConstantFunctionPointerINTEL:
		t.addressed[spvbin.ID(words[2])] = true
	case spvbin.OpTypeInt, spvbin.OpTypeFloat:
		t.smallNumbers = t.smallNumbers || words[1] == 4 || words[1] == 8 && in.Op == spvbin.OpTypeFloat
	case spvbin.OpTypeCooperativeMatrixKHR:
		t.cooperative = true
	case spvbin.OpLabel, spvbin.OpFunctionParameter, spvbin.OpFunctionEnd:
		t.invalid("is outside any function")
	default:
		t.indexDecoration(in)
	}
	return nil
}

// measureDepth keeps nesting within the limit, so that whatever walks a type or constant may recurse.
func (t *translator) measureDepth(e *entry, parts []uint32) {
	for _, id := range parts {
		e.measure = max(e.measure, t.entry(spvbin.ID(id)).measure+1)
	}
	if e.measure > limit.Nesting {
		t.tooDeep(int(e.measure))
	}
}
