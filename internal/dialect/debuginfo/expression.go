package debuginfo

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// The DWARF operations that have a name here.
const (
	opDeref      = 0x06
	opConstu     = 0x10
	opSwap       = 0x16
	opXderef     = 0x18
	opLit0       = 0x30
	opStackValue = 0x9f
	opFragment   = 0x1000
	opConvert    = 0x1001
	opArg        = 0x1005
)

// operation is a run of DWARF operations, and their numbers in DebugOperation.
type operation struct {
	dwarf, spirv uint64
	more         uint64 // how many follow the first
	operands     int
	signed       bool       // its last operand is
	since        ir.Release // the first to accept it
}

// lastListed is the last operation that the sets list. The others are llvm-spirv's.
const lastListed = uint64(spvbin.DebugOperationFragment)

// operations are those that LLVM accepts in an expression.
var operations = [...]operation{
	{dwarf: opDeref, spirv: 0},
	{dwarf: 0x22, spirv: 1},              // plus
	{dwarf: 0x1c, spirv: 2},              // minus
	{dwarf: 0x23, spirv: 3, operands: 1}, // plus_uconst
	{dwarf: opSwap, spirv: 5},
	{dwarf: opXderef, spirv: 6},
	{dwarf: opStackValue, spirv: 7},
	{dwarf: opConstu, spirv: 8, operands: 1},
	{dwarf: opFragment, spirv: 9, operands: 2},
	{dwarf: opConvert, spirv: 10, operands: 2},
	{dwarf: 0x11, spirv: 20, operands: 1, signed: true}, // consts
	{dwarf: 0x12, spirv: 21},                            // dup
	{dwarf: 0x14, spirv: 23},                            // over
	{dwarf: 0x1a, spirv: 27, more: 1},                   // and, div
	{dwarf: 0x1d, spirv: 29, more: 1},                   // mod, mul
	{dwarf: 0x20, spirv: 32, more: 1},                   // not, or
	{dwarf: 0x24, spirv: 34, more: 3},                   // shl, shr, shra, xor
	{dwarf: 0x29, spirv: 39, more: 5, since: 17},        // eq, ge, gt, le, lt, ne
	{dwarf: opLit0, spirv: 46},
	{dwarf: 0x50, spirv: 78, more: 31}, // reg0 to reg31
	{dwarf: 0x70, spirv: 110, more: 31, operands: 1, signed: true},
	{dwarf: 0x90, spirv: 142, operands: 1},               // regx
	{dwarf: 0x92, spirv: 144, operands: 2, signed: true}, // bregx
	{dwarf: 0x94, spirv: 146, operands: 1},               // deref_size
	{dwarf: 0x97, spirv: 149},                            // push_object_address
	{dwarf: opArg, spirv: 165, operands: 1},
	{dwarf: 0x1002, spirv: 167, operands: 1}, // tag_offset
}

func findOperation(matches func(*operation) bool) *operation {
	for i := range operations {
		if matches(&operations[i]) {
			return &operations[i]
		}
	}
	return nil
}

// indexOfOperation returns where an operation first is in an expression, or -1. An operand may have the same number.
func indexOfOperation(words []uint64, op uint64) int {
	for at := 0; at < len(words); at += 1 + ir.ExpressionOperands(words[at]) {
		if words[at] == op {
			return at
		}
	}
	return -1
}

func isVariadic(words []uint64) bool { return indexOfOperation(words, opArg) >= 0 }

// splitFragment returns an expression's words before its fragment, and the fragment's.
func splitFragment(words []uint64) (body, fragment []uint64) {
	at := indexOfOperation(words, opFragment)
	if at >= 0 && at == len(words)-3 {
		return words[:at:at], words[at:]
	}
	return words, nil
}

// constantIn returns the number of an expression that only gives one.
func constantIn(words []uint64) (uint64, bool) {
	if len(words) == 3 && words[0] == opConstu && words[2] == opStackValue {
		return words[1], true
	}
	return 0, false
}

// isSpaceMark reports whether an expression only says which address space an address is in.
func isSpaceMark(words []uint64) bool {
	return len(words) == 4 && words[0] == opConstu && words[2] == opSwap && words[3] == opXderef
}

// expression returns the DebugExpression for words, or nil if the set cannot hold them.
func (w *Writer) expression(words []uint64) *inst {
	in := w.expressions[string(w.keyOf(words))]
	if in != nil {
		return in
	}
	var list []operand
	for rest := words; len(rest) > 0; {
		if rest[0] == opLit0 && !w.extraOperations { // LLVM's short form, as in the mark of the private address space
			list, rest = append(list,
				ref(newInst(spvbin.DebugOperation).setList(number(uint64(spvbin.DebugOperationConstu)), number(0)))),
				rest[1:]
			continue
		}
		row := findOperation(func(o *operation) bool { return rest[0]-o.dwarf <= o.more })
		if row == nil || len(rest) <= row.operands || row.spirv > lastListed && !w.extraOperations {
			w.lose(lostLocations)
			return nil
		}
		step := newInst(spvbin.DebugOperation).setList(number(row.spirv + rest[0] - row.dwarf))
		for i, n := range rest[1 : 1+row.operands] {
			signed := row.signed && i == row.operands-1
			if signed && int64(n) != int64(int32(n)) ||
				!signed && n > math.MaxUint32 {
				w.lose(lostLocations)
				return nil
			}
			step.list = append(step.list, number(uint64(uint32(n))))
		}
		list, rest = append(list, ref(step)), rest[1+row.operands:]
	}
	in = newInst(spvbin.DebugExpression).setList(list...)
	w.expressions[string(w.keyOf(words))] = in
	return in
}

// keyOf returns an expression as bytes, which last until the next call.
func (w *Writer) keyOf(words []uint64) []byte {
	w.key = w.key[:0]
	for _, n := range words {
		w.key = binary.AppendUvarint(w.key, n)
	}
	return w.key
}

const lostLocations = "locations with other DWARF operations"

// expression returns what a DebugExpression computes, or nil if LLVM would not accept it.
func (r *Reader) expression(in *inst) *ir.Metadata {
	if !in.is(spvbin.DebugExpression) {
		return nil
	}
	if !in.built {
		in.built = true
		words, ok := r.expressionWords(in)
		if ok {
			in.node = r.newExpression(words)
		} else {
			r.lose(lostLocations)
		}
	}
	return in.node
}

func (r *Reader) newExpression(words []uint64) *ir.Metadata {
	md := r.m.NewMetadata(ir.DIExpression)
	md.Ints = slices.Clip(words)
	return md
}

func (r *Reader) expressionWords(in *inst) (words []uint64, ok bool) {
	var previous uint64
	for _, step := range in.list {
		if !step.inst.is(spvbin.DebugOperation) || len(step.inst.list) == 0 {
			return nil, false
		}
		code, args := step.inst.list[0].n, step.inst.list[1:]
		row := findOperation(func(o *operation) bool { return code-o.spirv <= o.more })
		if row == nil || len(args) != row.operands || r.release < row.since ||
			previous == opFragment || previous == opStackValue && row.dwarf != opFragment {
			return nil, false
		}
		previous = row.dwarf
		words = append(words, row.dwarf+code-row.spirv)
		for _, arg := range args {
			words = append(words, arg.n)
		}
		const lastEncoding, mostArguments = 0x12, 64
		last := &words[len(words)-1]
		switch {
		case row.signed:
			*last = uint64(int32(*last))
		case row.dwarf == opConvert && (*last == 0 || *last > lastEncoding),
			row.dwarf == opArg && *last >= mostArguments:
			return nil, false
		case row.dwarf == opArg:
			in.arguments = max(in.arguments, int(*last)+1)
		}
	}
	return words, len(words) != 1 || words[0] != opSwap
}

// fitFragment returns an expression that LLVM accepts for a variable of so many bits, or nil. 0 is an unknown size.
func (r *Reader) fitFragment(expr *ir.Metadata, in *inst, bits uint64) *ir.Metadata {
	if len(in.list) == 0 || in.list[len(in.list)-1].inst.list[0].n != lastListed || bits == 0 {
		return expr
	}
	body, fragment := splitFragment(expr.Ints)
	switch offset, size := fragment[1], fragment[2]; {
	case offset > bits || size > bits-offset, size == bits && slices.Equal(body, []uint64{opSwap}):
		r.lose("pieces that lie outside their variable")
		return nil
	case size == bits:
		return r.newExpression(body)
	}
	return expr
}
