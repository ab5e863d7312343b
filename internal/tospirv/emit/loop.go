package emit

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// loopMerge is the instruction that goes before the terminator of a loop's header.
type loopMerge struct {
	op       spvbin.Op
	operands []word
}

func (e *functionWriter) putMerge(merge loopMerge) { e.Put(&e.Code, merge.op, merge.operands...) }

// loopFinder holds what the loops of one function share. It is filled on first need.
type loopFinder struct {
	*functionWriter
	graph  *ir.Graph
	taken  map[*ir.Block]bool           // a block merges at most one loop
	walked int                          // how many blocks the searches for exits have seen
	arrays map[*ir.Metadata][]*ir.Value // by index group
}

// findLoopMerges places the hints of each !llvm.loop, which is on the latch, in the loop's header.
func (e *functionWriter) findLoopMerges(f *ir.Func) {
	clear(e.merges)
	l := loopFinder{functionWriter: e}
	for _, latch := range f.Blocks {
		hints := latch.Terminator().Attached(ir.AttachLoop)
		if hints == nil {
			continue
		}
		settings := l.settings(hints)
		if settings.mask == 0 {
			continue
		}
		if l.graph == nil {
			l.graph, l.taken = ir.NewGraph(f), map[*ir.Block]bool{}
		}
		for header := range latch.Succs() {
			_, done := e.merges[header]
			if !done && l.graph.Reachable(latch) && l.graph.Dominates(header, latch) {
				l.addMerge(header, latch, settings.words())
			}
		}
	}
}

func (l *loopFinder) addMerge(header, latch *ir.Block, control []word) {
	op := header.Terminator().Op
	if op != ir.Br && op != ir.CondBr {
		return
	}
	merge := loopMerge{spvbin.OpLoopControlINTEL, control}
	unstructured := l.env.Allows(spvbin.ExtINTELUnstructuredLoopControls)
	var exit *ir.Block
	if !unstructured || header.Terminator().Op == ir.CondBr || latch.Terminator().Op == ir.CondBr {
		exit = l.exit(header, latch)
	}
	if exit != nil {
		l.taken[exit] = true
		merge = loopMerge{spvbin.OpLoopMerge, append([]word{l.id(&exit.Value), l.id(&latch.Value)}, control...)}
	} else if !unstructured {
		return
	}
	l.NeedEnum(spvbin.KindLoopControl, control[0])
	if l.merges == nil {
		l.merges = map[*ir.Block]loopMerge{}
	}
	l.merges[header] = merge
}

// deepestNest bounds the searches for exits. Loops in a deeper nest may lose their hints.
const deepestNest = 32

// exit returns a block that the loop leaves to, from its latch or header if it can, or nil.
func (l *loopFinder) exit(header, latch *ir.Block) *ir.Block {
	latches := kernel.Latches(l.graph, header)
	for exit := range latch.Succs() { // the usual case, which spares a walk of each loop in a deep nest
		if len(latches) == 1 && !l.graph.Dominates(exit, latch) && !l.taken[exit] {
			return exit
		}
	}
	if l.walked > deepestNest*len(l.f.Blocks) {
		return nil
	}
	body, inside := kernel.LoopBody(l.graph, header, slices.Insert(latches, 0, latch)...)
	l.walked += len(body)
	for _, b := range body {
		for exit := range b.Succs() {
			if !inside[exit] && !l.taken[exit] {
				return exit
			}
		}
	}
	return nil
}

// loopSettings is a mask of controls, with the parameters of each by its place in kernel.LoopHints.
type loopSettings struct {
	mask       spvbin.LoopControl
	parameters [len(kernel.LoopHints)][]word
}

func (s *loopSettings) words() []word {
	return append([]word{word(s.mask)}, slices.Concat(s.parameters[:]...)...)
}

// settings returns those of a loop's hints that can be kept.
func (l *loopFinder) settings(hints *ir.Metadata) (s loopSettings) {
	var arrays, trips []word
	for _, property := range hints.Operands() {
		name := property.At(0).Text()
		value, _ := property.At(1).Uint()
		trip := slices.Index(kernel.TripCounts[:], name)
		switch {
		case name == "":
		case name == kernel.UnrollFully:
			l.set(&s, spvbin.LoopControlUnroll)
			l.set(&s, spvbin.LoopControlPartialCount, 1)
		case name == kernel.CoalesceAll:
			l.set(&s, spvbin.LoopControlLoopCoalesceINTEL, 0)
		case name == kernel.IndependentArrays:
			arrays = l.appendArrays(arrays, property.Ops[1:])
		case trip >= 0:
			if trips == nil {
				trips = slices.Repeat([]word{math.MaxUint32}, 2*len(kernel.TripCounts))
			}
			trips[2*trip], trips[2*trip+1] = word(value), word(value>>32)
		default:
			l.setNamed(&s, name, word(min(value, math.MaxUint32)))
		}
	}
	if arrays != nil {
		l.set(&s, spvbin.LoopControlDependencyArrayINTEL, slices.Insert(arrays, 0, word(len(arrays)/2))...)
	}
	if trips != nil {
		l.set(&s, spvbin.LoopControlLoopCountINTEL, trips...)
	}
	return s
}

func (l *loopFinder) setNamed(s *loopSettings, property string, value word) {
	for _, hint := range kernel.LoopHints {
		switch {
		case hint.Property != property:
		case hint.Control == spvbin.LoopControlPartialCount && value == 1:
			l.set(s, spvbin.LoopControlDontUnroll)
		default:
			l.set(s, hint.Control, []word{value}[:hint.Parameters]...)
		}
	}
}

// set adds a control, if the options allow it and no earlier one contradicts it.
func (l *loopFinder) set(s *loopSettings, control spvbin.LoopControl, parameters ...word) {
	if s.mask&(control|conflicts(control)) == 0 && l.Allowed(spvbin.KindLoopControl, word(control)) {
		s.mask |= control
		s.parameters[slices.IndexFunc(kernel.LoopHints[:], func(hint kernel.LoopHint) bool { return hint.Control == control })] = parameters
	}
}

// conflicts returns the controls that may not stand beside this one.
func conflicts(control spvbin.LoopControl) spvbin.LoopControl {
	const unrolls = spvbin.LoopControlUnroll | spvbin.LoopControlPartialCount
	switch {
	case control == spvbin.LoopControlDontUnroll:
		return unrolls
	case control&unrolls != 0:
		return spvbin.LoopControlDontUnroll
	}
	return 0
}

// appendArrays appends each array that the index groups reach, with the safe distance that may follow them.
func (l *loopFinder) appendArrays(pairs []word, groups []*ir.Metadata) []word {
	if len(groups) == 0 || !l.Allowed(spvbin.KindLoopControl, word(spvbin.LoopControlDependencyArrayINTEL)) {
		return pairs
	}
	if l.arrays == nil {
		l.findArrays()
	}
	distance, _ := groups[len(groups)-1].Uint()
	for _, group := range groups {
		for _, array := range l.arrays[group] {
			pairs = append(pairs, l.id(array), word(min(distance, math.MaxUint32)))
		}
	}
	return pairs
}

func (l *loopFinder) findArrays() {
	type member struct {
		group *ir.Metadata
		array *ir.Value
	}
	l.arrays = map[*ir.Metadata][]*ir.Value{}
	seen := map[member]bool{}
	for in := range l.f.Insts() {
		node := l.m.AttachedNamed(in, kernel.IndexGroup)
		if node == nil || in.Op != ir.GetElementPtr {
			continue
		}
		groups := node.Operands()
		if len(groups) == 0 {
			groups = []*ir.Metadata{node}
		}
		for _, group := range groups {
			m := (member{group, kernel.IndexedArray(in)})
			if !seen[m] {
				seen[m], l.arrays[group] = true, append(l.arrays[group], m.array)
			}
		}
	}
}
