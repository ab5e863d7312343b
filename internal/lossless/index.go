package lossless

import (
	"context"
	"iter"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// code is a SPIR-V module as the notes see it: symbols, and the places of locals in them. It trusts nothing in it.
type code struct {
	ctx     context.Context
	reads   uint32 // of instructions
	spv     *spvbin.Module
	index   *index.Index
	ids     []idFacts
	symbols []*symbol     // the variables at module scope and the functions, in order
	general []spvbin.Inst // at module scope, what has a meaning and no result
	defined []uint32      // the ids at module scope
	digests
}

// idFacts is what is known of an id.
type idFacts struct {
	linkName int32 // 1 + the place of its LinkageAttributes or OpEntryPoint
	owner    int32 // 1 + the place in code.symbols of it or, for a local, of its function
	place    int32 // of a local: its place in the body or, for parameter i, ^i
	local    bool
	linked   bool // another module can name it
}

// symbol is a variable or a function.
type symbol struct {
	def    spvbin.Inst
	params []spvbin.Inst
	body   []int32 // the places of its instructions, less those for debuggers
	noted  bool    // it stands for a global of the original
}

func (s *symbol) id() uint32 { return s.def.Operands[1] }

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

// entry is facts for what the index knows.
func (c *code) entry(id uint32) *index.Entry {
	c.facts(id)
	return c.index.Of(id)
}

// decorations yields the instructions that decorate an id or its members. It leaves out those of groups.
func (c *code) decorations(id uint32) iter.Seq[spvbin.Inst] {
	return func(yield func(spvbin.Inst) bool) {
		for l := range c.index.Links(c.entry(id)) {
			in := c.inst(int32(l.At))
			if l.Member != index.Mode && in.Operands[0] == id && !yield(in) {
				return
			}
		}
	}
}

// inst also heeds the context, since all long work on notes comes through here.
func (c *code) inst(at int32) spvbin.Inst {
	c.reads++
	if c.reads%4096 == 0 {
		diag.Poll(c.ctx)
	}
	in, _ := c.spv.InstAt(int(at))
	return in
}

// def returns the instruction that defines an id; OpNop if none does.
func (c *code) def(id uint32) spvbin.Inst { return c.inst(int32(c.entry(id).Def) - 1) }

// typeDef returns the type of a value.
func (c *code) typeDef(id uint32) spvbin.Inst { return c.def(word(c.def(id), 0)) }

func (c *code) nameOf(id uint32) string {
	c.facts(id)
	return c.index.Name(id)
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
	x, err := index.New(ctx, spv)
	if err != nil {
		diag.Poll(ctx)
		changed()
	}
	c := &code{ctx: ctx, spv: spv, index: x, ids: make([]idFacts, min(int(spv.Bound), 4*len(spv.Words)))}
	var inside *symbol
	for in := range spv.Insts() {
		id := index.Result(in)
		facts := &idFacts{}
		if id != 0 {
			facts = c.facts(id)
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
		spvbin.OpModuleProcessed, spvbin.OpMemberName, spvbin.OpTypeForwardPointer, spvbin.OpString, spvbin.OpName:
		return nil
	case spvbin.OpDecorate, spvbin.OpDecorateId, spvbin.OpDecorateString, spvbin.OpMemberDecorate,
		spvbin.OpMemberDecorateString:
		target := c.facts(word(in, 0))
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
	info, words, caseWords := in.Op.Info(), in.Operands, 1
	if in.Op == spvbin.OpSwitch {
		caseWords = c.caseWords(in)
	}
	inner := c.extended(in)
	if inner != nil {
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
	set := c.def(in.Operands[2])
	if set.Op == spvbin.OpExtInstImport {
		name, _ := spvbin.String(set.Operands[1:])
		if name == "OpenCL.std" {
			return spvbin.SetOpenCL.Inst(in.Operands[3])
		}
	}
	return nil
}
