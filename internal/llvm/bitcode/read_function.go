package bitcode

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// body is the state of the function being read. Its lists are reused.
type body struct {
	f          *ir.Func
	bodyEnd    uint64 // the bit at which its block ends
	firstLocal int    // the id of the first parameter

	// early holds, by id less firstLocal, the values that were used before their
	// records. The record fills that very value in, so no use needs patching.
	early    []*ir.Value
	numEarly int

	insts   []*ir.Value // in the order of their records
	debug   []debugCall
	ends    []int // for each finished block, its end in insts
	args    []*ir.Value
	bundles []ir.Bundle // of the next call
	bundled []*ir.Value
	lastLoc *ir.Metadata
	locs    ir.LocationSet
}

// pollEvery is how many blocks go between looks at the context.
const pollEvery = 1024

// debugCall is a debug record, which goes before an instruction.
type debugCall struct {
	before int
	call   *ir.Value // with no callee until declareDebugFuncs
	record *debugRecord
}

func (r *reader) readBody(f *ir.Func, block *bodyBlock) {
	r.start, r.bit, r.scope = block.start, block.bit, block.scope
	numNodes, pos := len(r.nodes), r.pos()
	defer diag.Within(f.Name(), &pos)
	diag.Poll(r.ctx)
	r.f, r.firstLocal, r.lastLoc, r.bodyEnd = f, len(r.values), nil, r.end
	r.early, r.insts, r.debug, r.ends = r.early[:0], r.insts[:0], nil, r.ends[:0]
	likely := r.likelyInsts(block)
	r.insts = slices.Grow(r.insts, likely)
	r.values = append(slices.Grow(r.values, likely), f.Params...)
	for reached := r.advance(); reached != atEnd; reached = r.advance() {
		if reached == atBlock {
			r.readBodyBlock()
		} else {
			r.readBodyRecord()
			r.finish()
		}
	}
	r.fillBlocks()
	block.debug = r.debug
	r.f, r.values, r.nodes = nil, r.values[:r.firstLocal], r.nodes[:numNodes]
}

func (r *reader) readBodyBlock() {
	switch r.inner {
	case blockConstants:
		r.readConstants()
	case blockMetadata:
		r.readMetadata()
	case blockNames:
		r.records(r.readName)
	case blockAttached:
		r.records(r.readAttachment)
	case blockUseLists:
		r.skip()
	default:
		r.unknown("block %d in a function", r.inner)
	}
}

// fillBlocks deals the instructions out to their blocks.
func (r *reader) fillBlocks() {
	switch {
	case len(r.ends) == 0 || len(r.ends) != len(r.f.Blocks) || r.ends[len(r.ends)-1] != len(r.insts):
		r.fail("the instructions do not fill the function's %d blocks", len(r.f.Blocks))
	case r.numEarly > 0:
		r.fail("the function uses %d values that it does not define", r.numEarly)
	case len(r.bundles) > 0:
		r.fail("an operand bundle has no call")
	}
	list, debug, from := r.m.Operands(len(r.insts) + len(r.debug))[:0], r.debug, 0
	for i, end := range r.ends {
		block := r.f.Blocks[i]
		block.Pos = r.insts[from].Pos
		for ; len(debug) > 0 && debug[0].before < end; debug = debug[1:] {
			list, from = append(append(list, r.insts[from:debug[0].before]...), debug[0].call), debug[0].before
		}
		list = append(list, r.insts[from:end]...)
		block.Insts, list, from = slices.Clip(list), list[len(list):], end
	}
}

func (r *reader) readName() {
	id := r.next()
	switch r.code {
	case nameOfValue:
		v := pick(&r.cursor, r.values, id, "value")
		if !v.IsLocal() {
			r.fail("a function names value %d, which is not its own", id)
		}
		v.SetName(r.name(r.restText()))
	case nameOfBlock:
		pick(&r.cursor, r.f.Blocks, id, "block").SetName(r.name(r.restText()))
	default:
		r.unknown("symbol record %d", r.code)
	}
}

func (r *reader) readAttachment() {
	r.expect(mdAttachment)
	if len(r.ops)%2 == 0 {
		r.attach(&r.f.Value)
	} else {
		r.attach(pick(&r.cursor, r.insts, r.next(), "instruction"))
	}
}

// value returns the value with an absolute id, which should have type t.
func (r *reader) value(id uint64, t *ir.Type) *ir.Value {
	switch {
	case t.Kind == ir.MetadataKind:
		return r.m.AsValue(r.node(id))
	case id >= uint64(len(r.values)):
		return r.earlyValue(id, t)
	}
	v := r.values[id]
	if v.Type != t {
		r.fail("value %d has another type than its use", id)
	}
	return v
}

func (r *reader) earlyValue(id uint64, t *ir.Type) *ir.Value {
	if r.f == nil || id-uint64(len(r.values)) > (r.bodyEnd-min(r.bit, r.bodyEnd))/2 {
		r.undefined("value", id)
	}
	at := int(id) - r.firstLocal
	if at >= len(r.early) {
		r.early = append(r.early, make([]*ir.Value, at+1-len(r.early))...)
	}
	if r.early[at] == nil {
		r.early[at] = r.f.NewValue(ir.Placeholder, t)
		r.numEarly++
	} else if r.early[at].Type != t {
		r.fail("value %d is used with two types", id)
	}
	return r.early[at]
}

// relative takes an operand that counts back from the next value. Later values wrap around in 32 bits.
func (r *reader) relative() uint64 { return uint64(uint32(len(r.values)) - uint32(r.next())) }

// operand takes a value whose type is known.
func (r *reader) operand(t *ir.Type) *ir.Value { return r.value(r.relative(), t) }

// typedOperand takes a value, and its type too if it comes later.
func (r *reader) typedOperand() *ir.Value {
	id := r.relative()
	if id < uint64(len(r.values)) {
		return r.values[id]
	}
	return r.value(id, r.typ())
}

func (r *reader) label() *ir.Value { return &pick(&r.cursor, r.f.Blocks, r.next(), "block").Value }

// inst adds the instruction of the current record. It copies args.
func (r *reader) inst(op ir.Op, t *ir.Type, args ...*ir.Value) *ir.Value {
	var in *ir.Value
	if r.numEarly > 0 && !t.IsVoid() {
		in = r.claimEarly(op, t, args)
	}
	if in == nil {
		in = r.f.NewValue(op, t, args...)
	}
	in.Pos = r.pos()
	if !t.IsVoid() {
		r.values = grow.Append(r.values, in)
	}
	r.insts = grow.Append(r.insts, in)
	if op.IsTerminator() {
		r.ends = append(r.ends, len(r.insts))
		if len(r.ends)%pollEvery == 0 {
			diag.Poll(r.ctx)
		}
	}
	return in
}

// claimEarly returns the value that stood for the next one, if any did.
func (r *reader) claimEarly(op ir.Op, t *ir.Type, args []*ir.Value) *ir.Value {
	at := len(r.values) - r.firstLocal
	if at >= len(r.early) || r.early[at] == nil {
		return nil
	}
	in := r.early[at]
	if in.Type != t {
		r.fail("value %d has another type than its earlier use", len(r.values))
	}
	in.Op, in.Args = op, r.m.CopyOperands(args)
	r.numEarly--
	return in
}

func (r *reader) lastInst() *ir.Value {
	if len(r.insts) == 0 {
		r.fail("debug information comes before any instruction")
	}
	return r.insts[len(r.insts)-1]
}

// readDebugRecord adds the call that a debug record stands for, before the last instruction.
func (r *reader) readDebugRecord() {
	r.lastInst()
	record, loc := &debugRecords[r.code-debugValue], r.node(r.next())
	call := r.f.NewValue(ir.Call, r.m.Void)
	call.Args, call.Loc, call.Pos = r.m.Operands(1+len(record.args)), loc, r.pos()
	for _, arg := range record.args {
		if r.code == debugSimpleValue && arg == 0 {
			call.Args[1] = r.m.AsValue(r.m.MDValue(r.typedOperand()))
		} else {
			call.Args[1+arg] = r.m.AsValue(r.node(r.next()))
		}
	}
	r.debug = append(r.debug, debugCall{len(r.insts) - 1, call, record})
}
