package lossless

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// seam joins the entries of one function that still hold with the plain translation of the other runs.
type seam struct {
	*stitcher

	fn     *bodyReader
	twin   *ir.Func
	pieces [][]*ir.Value // by run: the labels and instructions of twin that came from it
	runOf  []int         // by the ID of a value of twin
	number []int         // likewise: 1 + the number of the parameter or entry that it stands for, or 0
	copies []*ir.Value   // likewise

	block *ir.Block   // being filled
	homes []*ir.Block // by entry: the block in which it ended
	ends  []*ir.Block // by the ID of a terminator of twin: the block in which its copy is
}

func (s *stitcher) stitch(fn *bodyReader) {
	twin := s.twin(fn.b.symbol, &fn.f.Global).Func()
	values := twin.NumValues()
	j := &seam{
		stitcher: s, fn: fn, twin: twin, runOf: make([]int, values), number: make([]int, values),
		copies: make([]*ir.Value, values),
		ends:   make([]*ir.Block, values), homes: make([]*ir.Block, len(fn.entries)),
	}
	if len(twin.Params) != len(fn.f.Params) || twin.IsDeclaration() {
		changed()
	}
	for i, param := range twin.Params {
		j.number[param.ID] = 1 + i
	}
	if fn.useless || !j.spreadFailures() {
		j.copyWhole()
		s.warn(twin.Pos, "", "the notes on @"+fn.f.Name()+" are ignored, because its instructions have changed")
	} else {
		j.interleave()
		s.warn(j.firstChange(), fn.f.Name(), "the notes on the instructions that have changed are ignored")
	}
	for _, v := range j.copies {
		if v != nil && v.IsInst() {
			j.linkCopy(v)
		}
	}
}

func (j *seam) firstChange() diag.Pos {
	b := j.fn.b
	failed := b.runs[slices.IndexFunc(b.runs, func(r run) bool { return r.failed })]
	return diag.At(b.instAt(min(failed.start, len(b.symbol.body)-1)).Offset())
}

func (j *seam) copyWhole() {
	j.m.Detach(&j.fn.f.Value, ir.AttachDbg)
	for _, block := range j.twin.Blocks {
		j.copy(&block.Value, nil)
		for _, in := range block.Insts {
			j.copy(in, nil)
		}
	}
}

// copy appends a label or an instruction of the plain translation. Its operands follow in linkCopy.
func (j *seam) copy(v *ir.Value, location *ir.Metadata) {
	f := j.fn.f
	switch {
	case v.Op == ir.Label:
		j.block = f.AddBlock(v.Name())
		j.copies[v.ID] = &j.block.Value
	case !isDebugRecord(v):
		in := f.Clone(v)
		in.Loc, j.copies[v.ID], j.ends[v.ID], j.block.Insts = location, in, j.block, append(j.block.Insts, in)
	}
}

// sortByRun finds the run that each part of the plain translation came from, and the entry that it stands for.
func (j *seam) sortByRun() {
	b, current := j.fn.b, 0
	j.pieces = make([][]*ir.Value, len(b.runs))
	add := func(v *ir.Value) {
		place, found := slices.BinarySearchFunc(b.symbol.body, v.Pos.Offset(), func(at int32, offset int) int {
			return spvbin.Inst{At: int(at)}.Offset() - offset
		})
		if found {
			current = int(b.runAt[place])
		}
		j.runOf[v.ID], j.pieces[current] = current, append(j.pieces[current], v)
	}
	for _, block := range j.twin.Blocks {
		add(&block.Value)
		for _, in := range block.Insts {
			add(in)
		}
	}
	for place, number := range b.bound {
		v := j.plainAt(place)
		if number != none && v != nil && v.IsLocal() && j.runOf[v.ID] == int(b.runAt[place]) && j.number[v.ID] == 0 {
			j.number[v.ID] = 1 + int(number)
		}
	}
}

// plainAt returns what the plain translation made of the result at a place, or nil.
func (j *seam) plainAt(place int) *ir.Value {
	id := index.Result(j.fn.b.instAt(place))
	if id != 0 {
		return j.valueOf(spvbin.ID(id))
	}
	return nil
}

// replacement returns the value of the plain translation that can take the place of a dropped entry, or nil.
func (j *seam) replacement(e *entry) *ir.Value {
	if e.run == none || e.result == none {
		return nil
	}
	v := j.plainAt(j.fn.b.runs[e.run].start + e.result)
	if v == nil || e.Type != nil && !ir.Same(e.Type, v.Type) {
		return nil
	}
	return v
}

// spreadFailures fails each run that cannot work beside one that has failed, because they pass
// a value that the original had in another form. It reports false if that reaches a label.
func (j *seam) spreadFailures() bool {
	j.sortByRun()
	fn, b := j.fn, j.fn.b
	// A unit is a run or, after those, an entry that has none.
	unitOf := func(entry int) int {
		at := fn.entries[entry].run
		if at != none {
			return at
		}
		return len(b.runs) + entry
	}
	follows := make([][]int, len(b.runs)+len(fn.entries))
	b.eachUse(func(user, place int) {
		from := int(b.runAt[place])
		if b.bound[place] == none && b.instAt(place).Op != spvbin.OpLabel {
			follows[from], follows[user] = append(follows[from], user), append(follows[user], from)
		}
	})
	for i := range fn.entries {
		eachLocal(fn.entries[i].operands, func(number int) {
			used := number - len(fn.f.Params)
			if used >= 0 && j.replacement(&fn.entries[used]) == nil {
				follows[unitOf(used)] = append(follows[unitOf(used)], unitOf(i))
			}
		})
	}
	for in := range j.twin.Insts() {
		for _, arg := range in.Args {
			if arg.IsInst() && !j.hasCounterpart(arg) {
				follows[j.runOf[in.ID]] = append(follows[j.runOf[in.ID]], j.runOf[arg.ID])
			}
		}
	}
	return j.fail(follows)
}

func eachLocal(operands []notedOperand, visit func(number int)) {
	for _, o := range operands {
		eachLocal(o.parts, visit)
		if o.local > 0 {
			visit(o.local - 1)
		}
	}
}

// hasCounterpart reports whether an entry can stand in for a value of the plain translation.
func (j *seam) hasCounterpart(v *ir.Value) bool {
	if j.number[v.ID] == 0 {
		return false
	}
	t := j.fn.valueOf(j.number[v.ID] - 1).Type
	return t != nil && ir.Same(t, v.Type)
}

func (j *seam) fail(follows [][]int) bool {
	fn, runs := j.fn, j.fn.b.runs
	seen := make([]bool, len(follows))
	var work []int
	for i, r := range runs {
		if r.failed {
			work = append(work, i)
		}
	}
	for len(work) > 0 {
		unit := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[unit] {
			continue
		}
		seen[unit], work = true, append(work, follows[unit]...)
		entry := unit - len(runs)
		if entry < 0 {
			runs[unit].failed, entry = true, runs[unit].entry
		}
		if entry != none {
			fn.entries[entry].dropped = true
			if fn.entries[entry].has&isLabel != 0 {
				return false
			}
		}
	}
	return true
}

// interleave lays the function out in the original's order.
func (j *seam) interleave() {
	fn, runs := j.fn, j.fn.b.runs
	for i := range fn.entries {
		e := &fn.entries[i]
		if e.has&isLabel != 0 {
			j.block = e.Block()
			fn.f.Blocks = append(fn.f.Blocks, j.block)
			continue
		}
		first := e.run // what no entry claims goes before the next run that one does
		for first > 0 && runs[first-1].entry == none {
			first--
		}
		for at := max(first, 0); at <= e.run; at++ {
			if runs[at].failed {
				for _, v := range j.pieces[at] {
					j.copy(v, e.Loc)
				}
			}
		}
		if !e.dropped {
			j.block.Insts = append(j.block.Insts, e.Value)
		}
		j.homes[i] = j.block
	}
	for at, r := range runs { // nothing that has changed may be left out
		if r.failed && slices.ContainsFunc(j.pieces[at],
			func(v *ir.Value) bool { return j.copies[v.ID] == nil && !isDebugRecord(v) }) {
			changed()
		}
	}
	j.linkEntries()
}

func (j *seam) linkEntries() {
	fn := j.fn
	tails := map[*ir.Value]*ir.Value{} // a block that a copied run has split ends in another
	var label *ir.Value
	for i, e := range fn.entries {
		if e.has&isLabel != 0 {
			label = e.Value
		} else {
			tails[label] = &j.homes[i].Value
		}
	}
	local := func(number int) *ir.Value {
		at := number - len(fn.f.Params)
		if at >= 0 && fn.entries[at].dropped {
			return j.counterpart(j.replacement(&fn.entries[at]))
		}
		return fn.valueOf(number)
	}
	for i := range fn.entries {
		e := &fn.entries[i]
		if e.dropped || e.has&isLabel != 0 {
			continue
		}
		fn.link(e, local)
		for at := 1; e.Op == ir.Phi && at < len(e.Args); at += 2 {
			e.Args[at] = tails[e.Args[at]]
			if e.Args[at] == nil {
				changed()
			}
		}
	}
}

// counterpart returns what a value of the plain translation is in the rebuilt function.
func (j *seam) counterpart(v *ir.Value) *ir.Value {
	switch {
	case v == nil:
	case !v.IsLocal():
		return j.adopt(v)
	case j.copies[v.ID] != nil:
		return j.copies[v.ID]
	case j.hasCounterpart(v):
		return j.fn.valueOf(j.number[v.ID] - 1)
	}
	changed()
	return nil
}

func (j *seam) linkCopy(in *ir.Value) {
	for i, arg := range in.Args {
		if in.Op == ir.Phi && i%2 == 1 {
			in.Args[i] = &j.endOf(arg.Block()).Value
		} else {
			in.Args[i] = j.counterpart(arg)
		}
	}
	callee := in.Callee()
	if callee != nil {
		in.Elem = callee.Elem
		in.SetCallConv(callee.CallConv())
	}
}

// endOf returns the block of the rebuilt function that ends as a block of the plain translation does.
func (j *seam) endOf(block *ir.Block) *ir.Block {
	last := block.Terminator()
	if j.ends[last.ID] != nil {
		return j.ends[last.ID]
	}
	entry := j.fn.b.runs[j.runOf[last.ID]].entry
	if entry == none || j.homes[entry] == nil {
		changed()
	}
	return j.homes[entry]
}
