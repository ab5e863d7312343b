package lossless

import (
	"context"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// code is an index of a SPIR-V module. It trusts nothing in it.
type code struct {
	ctx      context.Context
	reads    uint32 // of instructions
	spv      *spvbin.Module
	ids      []idFacts
	symbols  []*symbol     // the variables at module scope and the functions, in order
	general  []spvbin.Inst // at module scope, what has a meaning and no result
	defined  []uint32      // the ids at module scope
	attached []attachedInst
	shapes   map[spvbin.Op]shape
	digests
}

// idFacts is what is known of an id.
type idFacts struct {
	at          int32 // 1 + the place of its definition
	name        int32 // 1 + the place of its OpName
	linkName    int32 // 1 + the place of its LinkageAttributes or OpEntryPoint
	decorations int32 // 1 + the last of them in code.attached
	owner       int32 // 1 + the place in code.symbols of it or, for a local, of its function
	place       int32 // of a local: its place in the body or, for parameter i, ^i
	local       bool
	linked      bool // another module can name it
}

type attachedInst struct{ at, previous int32 }

// symbol is a variable or a function.
type symbol struct {
	def    spvbin.Inst
	params []spvbin.Inst
	body   []int32 // the places of its instructions, less those for debuggers
	noted  bool    // it stands for a global of the original
}

func (s *symbol) id() uint32 { return s.def.Operands[1] }

// shape says where an opcode has its result.
type shape struct {
	info            *spvbin.Info
	typed, resulted bool
}

func (c *code) shapeOf(op spvbin.Op) shape {
	s, ok := c.shapes[op]
	if !ok {
		if s.info = op.Info(); s.info == nil {
			stale("the module has an unknown instruction")
		}
		s.typed, s.resulted = s.info.HasType(), s.info.HasResult()
		c.shapes[op] = s
	}
	return s
}

// resultOf returns the id that an instruction defines, or 0.
func (c *code) resultOf(in spvbin.Inst) uint32 {
	switch s := c.shapeOf(in.Op); {
	case s.typed:
		return word(in, 1)
	case s.resulted:
		return word(in, 0)
	}
	return 0
}

// word returns an operand, or 0 if there is none.
func word(in spvbin.Inst, i int) uint32 {
	if i < len(in.Operands) {
		return in.Operands[i]
	}
	return 0
}

func changed() { stale("the module has changed since they were written") }

func (c *code) facts(id uint32) *idFacts {
	if id >= uint32(len(c.ids)) {
		changed()
	}
	return &c.ids[id]
}

// inst also heeds the context, since all long work on notes comes through here.
func (c *code) inst(at int32) spvbin.Inst {
	if c.reads++; c.reads%4096 == 0 {
		diag.Poll(c.ctx)
	}
	in, _ := c.spv.InstAt(int(at))
	return in
}

// def returns the instruction that defines an id; OpNop if none does.
func (c *code) def(id uint32) spvbin.Inst { return c.inst(c.facts(id).at - 1) }

// typeDef returns the type of a value.
func (c *code) typeDef(id uint32) spvbin.Inst { return c.def(word(c.def(id), 0)) }

func (c *code) nameOf(id uint32) string {
	if at := c.facts(id).name; at != 0 {
		name, _ := spvbin.String(c.inst(at - 1).Operands[1:])
		return name
	}
	return ""
}

// symbolName returns the name by which the linker or the host knows a symbol or, if it has none, its OpName.
func (c *code) symbolName(s *symbol) string {
	at := c.facts(s.id()).linkName
	if at == 0 {
		return c.nameOf(s.id())
	}
	name, _ := spvbin.String(c.inst(at - 1).Operands[2:])
	return name
}

func newCode(ctx context.Context, spv *spvbin.Module) *code {
	c := &code{ctx: ctx, spv: spv, ids: make([]idFacts, min(int(spv.Bound), 4*len(spv.Words))), shapes: map[spvbin.Op]shape{}}
	var inside *symbol
	for in := range spv.Insts() {
		id := c.resultOf(in)
		facts := &idFacts{}
		if c.shapeOf(in.Op).resulted {
			if facts = c.facts(id); id == 0 || facts.at != 0 {
				changed()
			}
			facts.at = int32(in.At + 1)
		}
		switch {
		case c.isForDebuggers(in):
		case in.Op == spvbin.OpFunctionEnd:
			inside = nil
		case inside == nil:
			inside = c.indexGlobal(in, id)
		case in.Op == spvbin.OpFunctionParameter:
			facts.local, facts.owner, facts.place = true, int32(len(c.symbols)), ^int32(len(inside.params))
			inside.params = append(inside.params, in)
		default:
			facts.local, facts.owner, facts.place = true, int32(len(c.symbols)), int32(len(inside.body))
			inside.body = append(inside.body, int32(in.At))
		}
	}
	return c
}

func (c *code) isForDebuggers(in spvbin.Inst) bool {
	switch in.Op {
	case spvbin.OpLine, spvbin.OpNoLine, spvbin.OpNop:
		return true
	case spvbin.OpExtInst, spvbin.OpExtInstWithForwardRefsKHR:
		return c.facts(word(in, 2)).place == debugSet
	default:
		return false
	}
}

// debugSet is the place of an imported set that only describes the program.
const debugSet = 1

// indexGlobal records an instruction at module scope, and returns the function that it starts, if any.
func (c *code) indexGlobal(in spvbin.Inst, id uint32) *symbol {
	switch in.Op {
	case spvbin.OpCapability, spvbin.OpExtension, spvbin.OpSource, spvbin.OpSourceContinued, spvbin.OpSourceExtension,
		spvbin.OpModuleProcessed, spvbin.OpMemberName, spvbin.OpTypeForwardPointer, spvbin.OpString:
		return nil
	case spvbin.OpName:
		if len(in.Operands) > 1 {
			c.facts(in.Operands[0]).name = int32(in.At + 1)
		}
		return nil
	case spvbin.OpDecorate, spvbin.OpDecorateId, spvbin.OpDecorateString, spvbin.OpMemberDecorate, spvbin.OpMemberDecorateString:
		target := c.facts(word(in, 0))
		c.attached = append(c.attached, attachedInst{int32(in.At), target.decorations})
		target.decorations = int32(len(c.attached))
		if in.Op == spvbin.OpDecorate && word(in, 1) == uint32(spvbin.DecorationLinkageAttributes) {
			target.linked, target.linkName = true, int32(in.At+1)
		}
		return nil
	case spvbin.OpEntryPoint:
		if len(in.Operands) > 1 {
			c.facts(in.Operands[1]).linkName = int32(in.At + 1)
		}
	case spvbin.OpExtInstImport:
		name, _ := spvbin.String(in.Operands[1:])
		if strings.Contains(name, "DebugInfo") || name == "SPIRV.debug" || name == "NonSemantic.AuxData" {
			c.facts(id).place = debugSet
		}
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR, spvbin.OpFunction:
		c.symbols = append(c.symbols, &symbol{def: in})
		c.facts(id).owner = int32(len(c.symbols))
	default:
	}
	if id == 0 {
		c.general = append(c.general, in)
	} else {
		c.defined = append(c.defined, id)
	}
	if in.Op == spvbin.OpFunction {
		return c.symbols[len(c.symbols)-1]
	}
	return nil
}

// walk gives visit each operand of an instruction but its result, and says which are ids.
func (c *code) walk(in spvbin.Inst, visit func(w uint32, isID bool)) {
	each := func(kind spvbin.Kind, words []uint32) {
		if kind != spvbin.KindIDResult {
			for _, w := range words {
				visit(w, kind.Category() == spvbin.CategoryID)
			}
		}
	}
	info, words, caseWords := c.shapeOf(in.Op).info, in.Operands, 1
	if in.Op == spvbin.OpSwitch {
		caseWords = c.caseWords(in)
	} else if inner := c.extended(in); inner != nil {
		info.Walk(words[:4], 1, each)
		info, words = inner, words[4:]
	}
	rest, _ := info.Walk(words, caseWords, each)
	for _, w := range rest {
		visit(w, false)
	}
}

func (c *code) caseWords(switchInst spvbin.Inst) int {
	return int(min(word(c.typeDef(word(switchInst, 0)), 1), 1<<20)+31) / 32
}

// extended returns the grammar of an OpenCL.std instruction, some of whose operands are no ids.
func (c *code) extended(in spvbin.Inst) *spvbin.Info {
	if in.Op != spvbin.OpExtInst || len(in.Operands) < 4 {
		return nil
	}
	if set := c.def(in.Operands[2]); set.Op == spvbin.OpExtInstImport {
		if name, _ := spvbin.String(set.Operands[1:]); name == "OpenCL.std" {
			return spvbin.SetOpenCL.Inst(in.Operands[3])
		}
	}
	return nil
}
