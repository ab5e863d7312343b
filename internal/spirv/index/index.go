// Package index finds the parts of a SPIR-V module: what defines each id, its name and decorations, and the functions.
//
// [New] trusts nothing in the module. Once it succeeds, every instruction is known and has the operands that the
// grammar demands, no id is defined twice, and each function ends. An id that is used need not be defined.
package index

import (
	"context"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/spvbin"
)

// InvalidHint is the way out for a module that breaks SPIR-V's rules.
const InvalidHint = "the module is not valid SPIR-V; spirv-val may say more"

// Entry is what the module says of one id. A place is an index in the module's words, plus one, so zero is none.
type Entry struct {
	Def   uint32 // the place of the instruction that defines it
	Name  uint32 // the place of the string in its last OpName
	links uint32 // the last of its ring in Index.links, plus one

	Length uint16 // of a label: how many instructions follow it in its block, lines aside, up to 65,535
	Calls  uint8  // of a function: how many calls name it, up to 2
}

// Function is the extent of a function.
type Function struct {
	At, End uint32 // where its OpFunction and its OpFunctionEnd are
	Blocks  uint32
}

// Index is an index of one module. Its users only read it.
type Index struct {
	Module    *spvbin.Module
	Entries   []Entry // by id, for as many ids as a module of this size can define; [Index.Of] serves all
	Functions []Function
	NameBytes int // at least the length of all names together

	sparse map[uint32]*Entry // the ids past Entries
	links  []Link
}

// New indexes a module.
func New(ctx context.Context, m *spvbin.Module) (_ *Index, err error) {
	defer diag.Catch(&err)
	x := &Index{Module: m, Entries: make([]Entry, min(int(m.Bound), len(m.Words)))}
	b := builder{Index: x}
	b.scan(ctx)
	return x, nil
}

// Of returns the entry of an id, which is empty if the module says nothing of it.
func (x *Index) Of(id uint32) *Entry {
	if uint(id) < uint(len(x.Entries)) {
		return &x.Entries[id]
	}
	e := x.sparse[id]
	if e != nil {
		return e
	}
	return &Entry{}
}

// Definition returns the instruction that defines an id; an OpNop with no operands if none does.
func (x *Index) Definition(id uint32) spvbin.Inst {
	in, _ := x.Module.InstAt(int(x.Of(id).Def) - 1)
	return in
}

// Start returns a function's OpFunction.
func (x *Index) Start(f Function) spvbin.Inst {
	in, _ := x.Module.InstAt(int(f.At))
	return in
}

// TypeOf returns the definition of the type of an instruction's result; an OpNop if it has none.
func (x *Index) TypeOf(in spvbin.Inst) spvbin.Inst {
	if !in.Op.Info().HasType() {
		return spvbin.Inst{}
	}
	return x.Definition(in.Operands[0])
}

// Name returns what OpName calls an id, or "".
func (x *Index) Name(id uint32) string {
	place := x.Of(id).Name
	if place == 0 {
		return ""
	}
	name, _ := spvbin.String(x.Module.Words[place-1:])
	return name
}

// Globals yields the instructions that are outside all functions, and each OpFunction, in order.
func (x *Index) Globals(yield func(spvbin.Inst) bool) {
	functions := x.Functions
	for at := 0; at < len(x.Module.Words); {
		in, _ := x.Module.InstAt(at)
		if !yield(in) {
			return
		}
		if in.Op == spvbin.OpFunction {
			at, functions = int(functions[0].End), functions[1:]
		}
		at += int(x.Module.Words[at] >> 16)
	}
}

// Result returns the id that an instruction of an indexed module defines, or 0.
func Result(in spvbin.Inst) uint32 {
	info := in.Op.Info()
	switch {
	case info.HasType():
		return in.Operands[1]
	case info.HasResult():
		return in.Operands[0]
	}
	return 0
}

// Invalid returns the refusal of an instruction that breaks SPIR-V's rules. The cause goes on from its name.
func Invalid(in spvbin.Inst, format string, args ...any) *diag.Error {
	return diag.New(diag.At(in.Offset()), diagnostic.InvalidSPIRV, in.Op.String()+" "+format, args...).Hint(InvalidHint)
}
