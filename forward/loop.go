package forward

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// loopMerge is the instruction that goes before the terminator of a loop's header.
type loopMerge struct {
	op       spvbin.Op
	operands []word
}

func (e *emitter) putMerge(merge loopMerge) { e.put(&e.code, merge.op, merge.operands...) }

// findLoopMerges places the hints of each !llvm.loop, which is on the latch, in the loop's header.
func (e *emitter) findLoopMerges(f *ir.Func) {
	clear(e.merges)
	var graph *ir.Graph
	taken := map[*ir.Block]bool{} // a block merges at most one loop
	for _, latch := range f.Blocks {
		hints := latch.Terminator().Attached(ir.AttachLoop)
		if hints == nil {
			continue
		}
		control := e.loopControl(hints)
		if control == nil {
			continue
		}
		if graph == nil {
			graph = ir.NewGraph(f)
		}
		for header := range latch.Succs() {
			if _, done := e.merges[header]; !done && graph.Reachable(latch) && graph.Dominates(header, latch) {
				e.addLoopMerge(graph, header, latch, control, taken)
			}
		}
	}
}

func (e *emitter) addLoopMerge(graph *ir.Graph, header, latch *ir.Block, control []word, taken map[*ir.Block]bool) {
	if op := header.Terminator().Op; op != ir.Br && op != ir.CondBr {
		return
	}
	merge := loopMerge{spvbin.OpLoopControlINTEL, control}
	if exit := loopExit(graph, header, latch, taken); exit != nil {
		taken[exit] = true
		merge = loopMerge{spvbin.OpLoopMerge, append([]word{e.id(&exit.Value), e.id(&latch.Value)}, control...)}
	} else if !e.available(merge.op.Info()) {
		return
	}
	e.needEnum(spvbin.KindLoopControl, control[0])
	if e.merges == nil {
		e.merges = map[*ir.Block]loopMerge{}
	}
	e.merges[header] = merge
}

// loopExit returns a block that the loop leaves to, from its latch or header if it can, or nil.
func loopExit(graph *ir.Graph, header, latch *ir.Block, taken map[*ir.Block]bool) *ir.Block {
	body, inside := []*ir.Block{latch, header}, map[*ir.Block]bool{latch: true, header: true}
	for i := 0; i < len(body); i++ {
		for _, pred := range graph.Preds(body[i]) {
			if body[i] != header && !inside[pred] {
				inside[pred], body = true, append(body, pred)
			}
		}
	}
	for _, b := range body {
		for exit := range b.Succs() {
			if !inside[exit] && !taken[exit] {
				return exit
			}
		}
	}
	return nil
}

// loopHints gives the control that each property sets. One whose enumerant has a parameter passes its operand.
var loopHints = [...]struct {
	property string
	control  spvbin.LoopControl
}{
	{"llvm.loop.unroll.enable", spvbin.LoopControlUnroll},
	{"llvm.loop.unroll.full", spvbin.LoopControlUnroll},
	{"llvm.loop.unroll.disable", spvbin.LoopControlDontUnroll},
	{"llvm.loop.unroll.count", spvbin.LoopControlPartialCount},
	{"llvm.loop.ivdep.enable", spvbin.LoopControlDependencyInfinite},
	{"llvm.loop.ivdep.safelen", spvbin.LoopControlDependencyLength},
	{"llvm.loop.ii.count", spvbin.LoopControlInitiationIntervalINTEL},
	{"llvm.loop.max_concurrency.count", spvbin.LoopControlMaxConcurrencyINTEL},
	{"llvm.loop.intel.pipelining.enable", spvbin.LoopControlPipelineEnableINTEL},
	{"llvm.loop.coalesce.enable", spvbin.LoopControlLoopCoalesceINTEL},
	{"llvm.loop.coalesce.count", spvbin.LoopControlLoopCoalesceINTEL},
	{"llvm.loop.max_interleaving.count", spvbin.LoopControlMaxInterleavingINTEL},
	{"llvm.loop.intel.speculated.iterations.count", spvbin.LoopControlSpeculatedIterationsINTEL},
	{"llvm.loop.fusion.disable", spvbin.LoopControlNoFusionINTEL},
	{"llvm.loop.intel.max_reinvocation_delay.count", spvbin.LoopControlMaxReinvocationDelayINTEL},
}

// loopControl returns the mask and parameters for a loop's hints, or nil if none can be kept.
func (e *emitter) loopControl(hints *ir.Metadata) []word {
	type setting struct {
		control spvbin.LoopControl
		value   word
	}
	var settings []setting
	var mask spvbin.LoopControl
	for _, property := range hints.Operands() {
		for _, row := range loopHints {
			if row.property != property.At(0).Text() {
				continue
			}
			value, _ := property.At(1).Uint()
			control := row.control
			if control == spvbin.LoopControlPartialCount && value == 1 {
				control = spvbin.LoopControlDontUnroll
			}
			if mask&(control|conflicts(control)) == 0 && e.allowed(spvbin.KindLoopControl, word(control)) {
				mask, settings = mask|control, append(settings, setting{control, word(value)})
			}
		}
	}
	if mask == 0 {
		return nil
	}
	slices.SortFunc(settings, func(a, b setting) int { return cmp.Compare(a.control, b.control) })
	words := []word{word(mask)}
	for _, s := range settings {
		if len(spvbin.KindLoopControl.Enumerant(word(s.control)).Operands) > 0 {
			words = append(words, s.value)
		}
	}
	return words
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
