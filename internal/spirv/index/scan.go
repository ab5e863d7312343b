package index

import (
	"context"
	"math"
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/spvbin"
)

// builder fills an index in one walk over the module.
type builder struct {
	*Index

	at      int        // where the current instruction is
	shapes  [512]shape // of the core opcodes, each found on first use
	grouped uint64     // how many decorations groups have applied
}

// shape is what the index needs of an opcode's grammar.
type shape struct {
	known  bool
	least  uint8 // how many operands it must have
	result uint8 // the place of its result among them, plus one
}

func (b *builder) scan(ctx context.Context) {
	for b.at < len(b.Module.Words) {
		op, operands := b.visit()
		switch op {
		case spvbin.OpName:
			b.name(operands)
		case spvbin.OpFunction:
			diag.Poll(ctx)
			operands = b.function(operands)
		default:
			b.global(op, operands)
		}
		b.at += 1 + len(operands)
	}
}

// function goes from an OpFunction to its OpFunctionEnd, and returns the operands of that.
func (b *builder) function(operands []uint32) []uint32 {
	f := Function{At: uint32(b.at)}
	block, length := &Entry{}, 0
	for b.at += 1 + len(operands); b.at < len(b.Module.Words); b.at += 1 + len(operands) {
		var op spvbin.Op
		op, operands = b.visit()
		switch op {
		case spvbin.OpName:
			b.name(operands)
		case spvbin.OpLabel, spvbin.OpFunctionEnd:
			block.Length = uint16(min(length, math.MaxUint16))
			if op == spvbin.OpFunctionEnd {
				f.End = uint32(b.at)
				b.Functions = grow.Append(b.Functions, f)
				return operands
			}
			block, length = b.entry(operands[0]), 0
			f.Blocks++
		case spvbin.OpFunctionCall:
			callee := b.entry(operands[2])
			callee.Calls = min(callee.Calls+1, 2)
			length++
		case spvbin.OpLine:
		default:
			length++
		}
	}
	diag.Bail(Invalid(b.Start(f), "has no OpFunctionEnd"))
	return nil
}

// visit checks the length of the current instruction, and records the id that it defines.
func (b *builder) visit() (spvbin.Op, []uint32) {
	// This is InstAt without its copy of a struct, which would cost much here.
	words := b.Module.Words[b.at:]
	op, length := spvbin.Op(words[0]), int(words[0]>>16)
	if length == 0 || length > len(words) {
		diag.Bail(Invalid(spvbin.Inst{Op: op, At: b.at}, "has a length that does not fit"))
	}
	operands := words[1:length]
	s := b.shapes[op%512]
	if op >= 512 || !s.known {
		s = b.shapeOf(op)
	}
	b.need(operands, int(s.least))
	if s.result != 0 {
		id := operands[s.result-1]
		e := b.entry(id)
		if id == 0 || e.Def != 0 {
			b.invalid("defines the id %d, which is not free", id)
		}
		e.Def = uint32(b.at + 1)
	}
	return op, operands
}

func (b *builder) shapeOf(op spvbin.Op) shape {
	info := op.Info()
	if info == nil {
		pos := diag.At(b.current().Offset())
		diag.Bail(diag.New(pos, diagnostic.UnknownOpcode, "no known instruction has the opcode %d", op).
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
	if int(op) < len(b.shapes) {
		b.shapes[op] = s
	}
	return s
}

func (b *builder) current() spvbin.Inst {
	in, _ := b.Module.InstAt(b.at)
	return in
}

func (b *builder) invalid(format string, args ...any) {
	diag.Bail(Invalid(b.current(), format, args...))
}

func (b *builder) need(operands []uint32, count int) {
	if len(operands) < count {
		b.invalid("lacks an operand")
	}
}

// entry is [Index.Of] for an entry that is to be changed.
func (b *builder) entry(id uint32) *Entry {
	if uint(id) < uint(len(b.Entries)) {
		return &b.Entries[id]
	}
	return b.sparseEntry(id)
}

func (b *builder) sparseEntry(id uint32) *Entry {
	if spvbin.ID(id) >= b.Module.Bound {
		b.invalid("has the id %d, which is not below the bound, %d", id, b.Module.Bound)
	}
	if b.sparse == nil {
		b.sparse = map[uint32]*Entry{}
	}
	if b.sparse[id] == nil {
		b.sparse[id] = &Entry{}
	}
	return b.sparse[id]
}

func (b *builder) name(operands []uint32) {
	if operands[len(operands)-1]>>24 != 0 {
		b.invalid("has a string that does not end")
	}
	b.entry(operands[0]).Name = uint32(b.at + 3)
	b.NameBytes += 4 * (len(operands) - 1)
}

// global records an instruction at module scope.
func (b *builder) global(op spvbin.Op, operands []uint32) {
	switch op {
	case spvbin.OpLabel, spvbin.OpFunctionParameter, spvbin.OpFunctionEnd:
		b.invalid("is outside any function")
	case spvbin.OpDecorate, spvbin.OpDecorateId, spvbin.OpDecorateString:
		b.link(operands[0], uint32(b.at), Whole)
	case spvbin.OpMemberDecorate, spvbin.OpMemberDecorateString:
		b.link(operands[0], uint32(b.at), member(operands[1]))
	case spvbin.OpExecutionMode, spvbin.OpExecutionModeId:
		b.link(operands[0], uint32(b.at), Mode)
	case spvbin.OpGroupDecorate:
		for _, target := range operands[1:] {
			b.linkGroup(operands[0], target, Whole)
		}
	case spvbin.OpGroupMemberDecorate:
		for pair := range slices.Chunk(operands[1:], 2) {
			b.need(pair, 2)
			b.linkGroup(operands[0], pair[0], member(pair[1]))
		}
	}
}
