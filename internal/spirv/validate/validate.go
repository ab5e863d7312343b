// Package validate checks what the grammar cannot say of a SPIR-V module: whether its version and extensions are
// allowed, the operands of vendors' instructions, and the targets, operands and company of its decorations and
// execution modes. It reads finished SPIR-V, so one check serves what the emitter chose and what the IR spelled out.
package validate

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// Fault is a decoration or an execution mode that makes its module invalid.
type Fault struct {
	spvbin.Inst

	Problem string // a sentence, which names the decoration or the mode
}

// checker holds what is known so far of a module's annotations.
type checker struct {
	*index.Index

	firstBody    int // where the first function is
	capabilities []spvbin.Capability
	entries      map[uint32]bool

	kinds      []uint64 // by the LinkKey of an id: the bits that kindBit gives the decorations seen so far
	seen       map[topic]bool
	modeCounts map[uint32]int      // by entry point
	groupSizes map[uint32][]uint32 // by entry point

	newerFastMath      map[uint32]bool // by entry point; see agreesOnFastMath
	hasFastMathDefault bool
}

// topic is what at most one decoration or mode may speak of.
type topic struct {
	op     spvbin.Op // OpDecorate or OpExecutionMode
	target uint32
	value  uint32 // the decoration or the mode
	aspect uint32 // such as the width of the floats, where there may be one for each
}

// Annotations returns the first fault in a module's execution modes and decorations, or nil.
func Annotations(x *index.Index) *Fault {
	c := &checker{
		Index: x, entries: map[uint32]bool{}, seen: map[topic]bool{},
		modeCounts: map[uint32]int{}, groupSizes: map[uint32][]uint32{}, newerFastMath: map[uint32]bool{},
	}
	c.survey()
	for in := range x.Globals {
		var kind spvbin.Kind
		var problem string
		switch in.Op {
		case spvbin.OpExecutionMode, spvbin.OpExecutionModeId:
			kind, problem = spvbin.KindExecutionMode, c.mode(in)
		case spvbin.OpDecorate, spvbin.OpDecorateId:
			kind, problem = spvbin.KindDecoration, c.decoration(in)
		case spvbin.OpFunction:
			return nil
		}
		if problem != "" {
			return &Fault{in, fmt.Sprintf("the %s %s %s", kind, kind.Format(in.Operands[1]), problem)}
		}
	}
	return nil
}

// survey finds the capabilities and the entry points.
func (c *checker) survey() {
	c.kinds = make([]uint64, c.NumLinks())
	c.firstBody = len(c.Module.Words)
	if len(c.Functions) > 0 {
		c.firstBody = int(c.Functions[0].At)
	}
	for in := range c.Globals {
		switch in.Op {
		case spvbin.OpCapability:
			c.capabilities = append(c.capabilities, spvbin.Capability(in.Operands[0]))
		case spvbin.OpEntryPoint:
			c.entries[in.Operands[1]] = true
		case spvbin.OpName, spvbin.OpDecorate, spvbin.OpFunction: // these come later in a module
			return
		}
	}
}

func (c *checker) declares(capability spvbin.Capability) bool {
	return slices.Contains(c.capabilities, capability)
}

func (c *checker) isShader() bool { return c.declares(spvbin.CapabilityShader) }

// integer returns the value of an id that is an integer constant, and fits a word.
func (c *checker) integer(id uint32) (uint32, bool) {
	in := c.Definition(id)
	if in.Op != spvbin.OpConstant || c.TypeOf(in).Op != spvbin.OpTypeInt {
		return 0, false
	}
	return in.Operands[2], len(in.Operands) == 3 || slices.Max(in.Operands[3:]) == 0
}

// word is integer for a constant of 32 bits.
func (c *checker) word(id uint32) (uint32, bool) {
	value, ok := c.integer(id)
	return value, ok && c.TypeOf(c.Definition(id)).Operands[1] == 32
}

// claim records a topic, and reports whether nothing spoke of it before.
func (c *checker) claim(t topic) bool {
	taken := c.seen[t]
	c.seen[t] = true
	return !taken
}

// unless returns the problem if what is needed does not hold.
func unless(holds bool, problem string) string {
	if holds {
		return ""
	}
	return problem
}
