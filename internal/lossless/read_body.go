package lossless

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// entry is a label or an instruction of the original.
type entry struct {
	*ir.Value

	has      fields
	run      int // none if it became no instruction
	result   int // which instruction of its run gives its value, or none
	operands []notedOperand
	dropped  bool // the instructions no longer agree with it
}

// notedOperand is an operand that a note gives.
type notedOperand struct {
	operand

	drafted int  // 1 + a place among the draft's operands, or 0
	wrapped bool // it is metadata around the operands in parts
	isList  bool
	parts   []notedOperand
}

// bodyReader rebuilds one function.
type bodyReader struct {
	*decoder

	f       *ir.Func
	b       *body // nil if the function became no function
	entries []entry
	intact  bool // every run passes its check
	useless bool // the function is translated as if it had no note
}

// mostFailures is how many runs may fail, beside a quarter of all, before the rest is no longer trusted.
const mostFailures = 8

func (d *decoder) readBody(g *noted, r *reader, wholeFunction bool) *bodyReader {
	fn := &bodyReader{decoder: d, f: g.Func(), intact: true}
	var runs []run
	rigid := false
	if g.place > 0 {
		rigid = r.flag()
		runs = list(r, func() run {
			return run{length: max(r.below(math.MaxInt32), 1), check: r.check(runCheck), entry: none}
		})
		for i := range runs {
			runs[i].number = i
		}
		fn.b = d.newBody(g.place-1, nil)
	}
	for i, param := range fn.f.Params {
		if !r.flag() {
			param.SetName(r.text())
		} else if fn.b != nil {
			param.SetName(d.nameOf(fn.b.symbol.params[i].Operands[1]))
		}
	}
	fn.readEntries(r, runs)
	r.end()
	if fn.b != nil {
		fits := len(runs) > 0 && fn.b.fit(runs)
		failures := fn.b.checkRuns()
		fn.intact = fits && failures == 0
		fn.useless = !fn.intact && (!fits || rigid || wholeFunction || failures > mostFailures+len(runs)/4)
	}
	if !fn.useless {
		fn.bind()
		fn.complete()
	}
	return fn
}

func (fn *bodyReader) readEntries(r *reader, runs []run) {
	fn.entries = make([]entry, r.count())
	next := 0
	for i := range fn.entries {
		e := &fn.entries[i]
		get(r, &e.has, allFields)
		e.run, e.result = next, none
		if e.has&hasPlace != 0 {
			e.run = none
			if r.flag() {
				e.run, e.result = max(next+r.signed(), 0), r.below(math.MaxInt32)-1
			}
		}
		if e.run != none {
			if e.run >= len(runs) || runs[e.run].entry != none {
				unreadable()
			}
			runs[e.run].entry, next = i, e.run+1
		}
		if e.has&isLabel == 0 {
			e.Value = fn.f.NewValue(ir.Placeholder, nil)
		} else if e.has&^(isLabel|hasName|hasPlace) == 0 {
			e.Value = &fn.f.NewBlock("").Value
		} else {
			unreadable()
		}
		fn.readFields(r, e, len(fn.f.Params)+i)
	}
	if len(fn.entries) == 0 || fn.entries[0].has&isLabel == 0 {
		unreadable()
	}
}

func (fn *bodyReader) readFields(r *reader, e *entry, number int) {
	for field := fields(1); field <= e.has; field <<= 1 {
		switch e.has & field {
		case hasFlags:
			get(r, &e.Flags, ir.ConstExpr-1)
		case hasType:
			e.Type = pick(r, fn.typeList)
		case hasElem:
			e.Elem = pickOptional(r, fn.typeList)
		case hasOperands:
			e.operands = list(r, func() notedOperand { return fn.readOperand(r, number, true) })
		case hasAttributes:
			e.Attrs = pickOptional(r, fn.attributes)
		case hasAttachments:
			fn.readAttachments(r, e.Value)
		case hasOp:
			e.Op = r.op()
			get(r, &e.Pred, ir.SLE)
		case hasLocation:
			e.Loc = fn.pickNode(r)
			if e.Loc.Kind != ir.DILocation {
				unreadable()
			}
		case hasName:
			e.SetName(r.text())
		case hasAlign:
			get(r, &e.Align, largestAlign)
		case hasRest:
			e.SetRMW(upTo(r, ir.NumRMWOps-1))
			e.SetOrder(upTo(r, ir.OrderSeqCst))
			e.SetFailOrder(upTo(r, ir.OrderSeqCst))
			e.SetScope(pick(r, fn.scopes))
			e.SetCallConv(upTo[ir.CallConv](r, largestConvention))
			e.SetBundles(list(r, func() ir.Bundle { return ir.Bundle{Tag: r.text(), Len: r.below(math.MaxInt32)} }))
		}
	}
}

func (fn *bodyReader) readOperand(r *reader, user int, mayWrap bool) notedOperand {
	code := r.below(math.MaxInt64)
	n, constants := code/operandSorts, fn.definitions.constants
	part := func() notedOperand { return fn.readOperand(r, user, false) }
	switch sort := code % operandSorts; {
	case sort == draftOperand:
		return notedOperand{drafted: 1 + n}
	case sort == localOperand:
		local := user - (n>>1 ^ -(n & 1))
		if local >= 0 && local < len(fn.f.Params)+len(fn.entries) {
			return notedOperand{operand: operand{local: 1 + local}}
		}
	case sort == constantOperand && n < len(constants):
		return notedOperand{operand: operand{value: constants[n]}}
	case sort != metadataOperand || !mayWrap:
	case n == 0:
		return notedOperand{wrapped: true, parts: []notedOperand{part()}}
	case n == 1:
		return notedOperand{wrapped: true, isList: true, parts: list(r, part)}
	case n-2 < len(fn.nodes):
		return notedOperand{operand: operand{value: fn.m.AsValue(fn.nodes[n-2])}}
	}
	unreadable()
	return notedOperand{}
}

// bind links the entries to the runs as they lie now, and the results to the entries.
func (fn *bodyReader) bind() {
	if fn.b == nil {
		return
	}
	for i := range fn.b.runs {
		r := &fn.b.runs[i]
		if r.entry == none {
			continue
		}
		e := &fn.entries[r.entry]
		e.run, e.dropped = i, r.failed
		if e.has&hasPlace == 0 {
			e.result = lastResult(fn.b, r)
		}
		if e.result >= r.length {
			e.result = none
		}
		if e.result != none {
			fn.b.bound[r.start+e.result] = int32(len(fn.f.Params) + r.entry)
		}
	}
}

// complete fills in, from the instructions, what the entries do not hold.
func (fn *bodyReader) complete() {
	var d draft
	for i := range fn.entries {
		e := &fn.entries[i]
		if e.dropped {
			continue
		}
		var claimed *run
		if e.run != none {
			claimed = &fn.b.runs[e.run]
		}
		fn.draftOf(fn.b, claimed, &d)
		if e.has&hasName == 0 {
			e.SetName(d.name)
		}
		if e.has&isLabel != 0 {
			continue
		}
		if e.has&hasOp == 0 {
			e.Op, e.Pred = d.op, d.pred
		}
		if e.has&hasType == 0 {
			e.Type = d.typ
		}
		if e.has&hasAlign == 0 {
			e.Align = d.align
		}
		if e.has&hasOperands == 0 {
			e.operands = make([]notedOperand, len(d.operands))
			for j := range e.operands {
				e.operands[j].drafted = 1 + j
			}
		}
		fn.fill(e.operands, d.operands)
	}
}

func (fn *bodyReader) fill(operands []notedOperand, drafted []operand) {
	for i := range operands {
		o := &operands[i]
		fn.fill(o.parts, drafted)
		if o.drafted == 0 {
			continue
		}
		if o.drafted > len(drafted) || drafted[o.drafted-1] == (operand{}) {
			changed()
		}
		o.operand = drafted[o.drafted-1]
	}
}

// build gives the function its blocks. s is nil if nothing in the module has changed.
func (fn *bodyReader) build(s *stitcher) {
	if !fn.intact {
		s.stitch(fn)
		return
	}
	var block *ir.Block
	for i := range fn.entries {
		e := &fn.entries[i]
		if e.has&isLabel != 0 {
			block = e.Block()
			fn.f.Blocks = append(fn.f.Blocks, block)
		} else {
			block.Insts = append(block.Insts, e.Value)
			fn.link(e, fn.valueOf)
		}
	}
}

// valueOf returns a parameter or an entry by its number.
func (fn *bodyReader) valueOf(number int) *ir.Value {
	if number < len(fn.f.Params) {
		return fn.f.Params[number]
	}
	return fn.entries[number-len(fn.f.Params)].Value
}

// link gives an instruction its operands, and what follows from them.
func (fn *bodyReader) link(e *entry, local func(number int) *ir.Value) {
	e.Args = fn.resolve(e.operands, local)
	elem, convention := usualFor(e.Value)
	if e.has&hasElem == 0 {
		e.Elem = elem
	}
	if e.has&hasRest == 0 {
		e.SetCallConv(convention)
	}
	if !isWellFormed(e.Value) || e.Op < ir.Ret || slices.Contains(e.Args, nil) {
		changed()
	}
}

func (fn *bodyReader) resolve(operands []notedOperand, local func(number int) *ir.Value) []*ir.Value {
	args := fn.m.Operands(len(operands))
	for i, o := range operands {
		switch {
		case o.isList:
			args[i] = fn.m.AsValue(fn.m.ArgList(fn.resolve(o.parts, local)))
		case o.wrapped:
			args[i] = fn.m.AsValue(fn.m.MDValue(fn.resolve(o.parts, local)[0]))
		case o.local > 0:
			args[i] = local(o.local - 1)
		default:
			args[i] = o.value
		}
	}
	return args
}
