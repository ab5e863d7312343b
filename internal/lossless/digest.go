package lossless

import (
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// digest is a hash of what some instructions mean. It does not depend on the numbers of ids, or on names.
type digest uint64

// How many bytes of a digest are stored.
const (
	runCheck    = 3
	symbolCheck = 4
	moduleCheck = 8
)

func (d digest) with(n uint64) digest {
	d = (d ^ digest(n) + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	return d ^ d>>32
}

func (d digest) cut(size int) digest { return d << (64 - 8*size) >> (64 - 8*size) }

// What a digest puts before an operand that is no literal.
const (
	symbolMark = 1<<32 + iota
	localMark
	cycleMark
)

// digests holds those of the ids at module scope.
type digests struct {
	known   []digest // by id
	state   []progress
	inCycle []uint32
	depth   int
}

type progress uint8

const (
	unvisited progress = iota
	visiting
	visited
)

// digestModule digests every id at module scope, once it is known which symbols
// have notes. It returns the digest of all that no other check covers.
func (c *code) digestModule() digest {
	c.known, c.state = make([]digest, len(c.ids)), make([]progress, len(c.ids))
	for _, id := range c.defined {
		c.digestOf(id)
	}
	d := digest(len(c.symbols))
	for _, in := range c.general {
		if in.Op == spvbin.OpEntryPoint {
			_, length := spvbin.String(in.Operands[min(2, len(in.Operands)):])
			in.Operands = in.Operands[:min(2+length, len(in.Operands))] // tools prune the interface
		}
		d += c.digestInst(in, c.digestOf)
	}
	for _, s := range c.symbols {
		if !s.noted && c.facts(s.id()).linked {
			d += c.digestHeader(s, false) // the checks of its users cover the rest
		}
	}
	for _, id := range c.inCycle { // what refers to them saw only a mark
		d += c.known[id]
	}
	return d
}

// digestOf returns the digest of an id at module scope. That of a symbol with a note is its place.
func (c *code) digestOf(id uint32) digest {
	facts := c.facts(id)
	switch {
	case c.state[id] == visited:
		return c.known[id]
	case c.state[id] == visiting:
		c.inCycle = append(c.inCycle, id)
		return cycleMark
	case facts.local || c.entry(id).Def == 0:
		return localMark
	}
	c.depth++
	if c.depth > limit.Nesting {
		stale("the module nests too deeply")
	}
	c.state[id] = visiting
	var d digest
	switch {
	case facts.owner == 0:
		d = c.digestInst(c.def(id), c.digestOf)
	case c.symbols[facts.owner-1].noted:
		d = digest(symbolMark).with(uint64(facts.owner))
	default:
		d = c.digestWhole(c.symbols[facts.owner-1])
	}
	c.known[id], c.state[id] = d, visited
	c.depth--
	return d
}

// digestInst returns the digest of an instruction and of the decorations on its result.
func (c *code) digestInst(in spvbin.Inst, operand func(id uint32) digest) digest {
	d := c.digestOperands(in, operand)
	id := index.Result(in)
	if id != 0 {
		self := func(other uint32) digest {
			if other == id {
				return 0
			}
			return operand(other)
		}
		for decoration := range c.decorations(id) {
			d += c.digestOperands(decoration, self) // their order means nothing
		}
	}
	return d
}

func (c *code) digestOperands(in spvbin.Inst, operand func(id uint32) digest) digest {
	d := digest(0).with(uint64(in.Op))
	c.walk(in, func(w uint32, isID bool) {
		if isID {
			d = d.with(uint64(operand(w)))
		} else {
			d = d.with(uint64(w))
		}
	})
	return d
}

// digestHeader covers a symbol's type and decorations, but neither a body nor, unless asked, an initializer.
func (c *code) digestHeader(s *symbol, withInitializer bool) digest {
	def := s.def
	at := initializerAt(def)
	if at > 0 && !withInitializer {
		def.Operands = def.Operands[:at]
	}
	d := c.digestInst(def, c.digestOf)
	for _, param := range s.params {
		d = d.with(uint64(c.digestInst(param, c.digestOf)))
	}
	return d
}

// initializerAt returns which operand of a variable is its initializer, or 0.
func initializerAt(def spvbin.Inst) int {
	switch {
	case def.Op == spvbin.OpVariable && len(def.Operands) > 3:
		return 3
	case def.Op == spvbin.OpUntypedVariableKHR && len(def.Operands) > 4:
		return 4
	}
	return 0
}

// digestWhole covers all of a symbol that has no note, such as a helper that legalization added.
func (c *code) digestWhole(s *symbol) digest {
	d := c.digestHeader(s, true)
	operand := func(id uint32) digest {
		facts := c.facts(id)
		if facts.local {
			return digest(localMark).with(uint64(facts.place))
		}
		return c.digestOf(id)
	}
	for _, at := range s.body {
		d = d.with(uint64(c.digestInst(c.inst(at), operand)))
	}
	return d
}
