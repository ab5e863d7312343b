// Package debuginfo translates between LLVM's debug metadata and SPIR-V's debug
// instruction sets.
//
// Both directions pass through one graph of instructions, whose operands one
// table lays out for every set. A [Writer] describes metadata as such a graph,
// puts a stand-in wherever spirv-val or llvm-spirv would not take an
// instruction, and leaves a note of the original in the stand-in's OpName. A
// [Reader] decodes the graph, applies the notes and rebuilds metadata.
//
// Neither trusts its input. What is damaged or cannot be expressed is left out
// and listed, and the rest is valid SPIR-V, or IR that LLVM verifies.
package debuginfo

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// inst is a debug instruction, apart from the way that one set lays it out.
type inst struct {
	op   spvbin.DebugOp
	args []operand // one for each slot of the layout
	list []operand // those after them

	node     *ir.Metadata // what it is written from, or read as
	unit     *inst        // the compile unit that it belongs to
	template *inst        // the DebugTypeTemplate whose target it is
	follows  []*inst      // what belongs to it, but is not among its operands
	busy     bool         // it is being conformed or rebuilt

	writeState
	readState
}

type operandKind uint8

const (
	isAbsent operandKind = iota
	isNone               // DebugInfoNone
	isNumber
	isText
	isInst
	isValue
)

type operand struct {
	kind  operandKind
	n     uint64
	text  string
	inst  *inst
	value *ir.Value
}

func none() operand             { return operand{kind: isNone} }
func number(n uint64) operand   { return operand{kind: isNumber, n: n} }
func text(s string) operand     { return operand{kind: isText, text: s} }
func (o operand) present() bool { return o.kind > isNone }

func ref(in *inst) operand {
	if in == nil {
		return none()
	}
	return operand{kind: isInst, inst: in}
}

func value(v *ir.Value) operand {
	if v == nil {
		return none()
	}
	return operand{kind: isValue, value: v}
}

// integer returns a count, a bound or an enumerator's value. Producers write a negative one in 64 bits.
func (o operand) integer() (int64, bool) {
	if o.value != nil {
		n, ok := o.value.Uint()
		return int64(n), ok
	}
	return int64(o.n), o.kind == isNumber
}

// newInst returns an instruction whose first slots hold args.
func newInst(op spvbin.DebugOp, args ...operand) *inst {
	in := &inst{op: op, args: make([]operand, len(layoutOf(op).slots))}
	copy(in.args, args)
	return in
}

// is reports whether in, which may be nil, has one of these opcodes.
func (in *inst) is(ops ...spvbin.DebugOp) bool { return in != nil && slices.Contains(ops, in.op) }

func (in *inst) slot(field ir.Field) int {
	return slices.IndexFunc(layoutOf(in.op).slots, func(s slot) bool { return s.field == field })
}

// get returns an operand, which is absent if in is nil or has no such slot.
func (in *inst) get(field ir.Field) operand {
	if in != nil {
		at := in.slot(field)
		if at >= 0 {
			return in.args[at]
		}
	}
	return operand{}
}

func (in *inst) set(field ir.Field, o operand) *inst {
	at := in.slot(field)
	if at >= 0 {
		in.args[at] = o
	}
	return in
}

func (in *inst) setList(list ...operand) *inst {
	in.list = list
	return in
}

// as returns a new instruction with the operands that op has in common with in, and no list.
func (in *inst) as(op spvbin.DebugOp) *inst {
	out := newInst(op)
	for i, s := range layoutOf(op).slots {
		out.args[i] = in.get(s.field)
	}
	out.unit = in.unit
	return out
}

func (in *inst) clone() *inst { return in.as(in.op).setList(slices.Clone(in.list)...) }

// losses lists, once each, the sorts of thing that were left out.
type losses []string

func (l *losses) lose(what string) {
	if !slices.Contains(*l, what) {
		*l = append(*l, what)
	}
}
