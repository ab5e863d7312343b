package reverse

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// loopControl is the hints in a loop's header.
type loopControl struct {
	header *ir.Block
	in     spvbin.Inst
	words  []uint32 // the mask, then its parameters
}

// markLoops puts each loop's hints on its back edges, where LLVM keeps them.
func (t *translator) markLoops() {
	if len(t.loops) == 0 {
		return
	}
	graph := ir.NewGraph(t.fn.Func)
	for _, loop := range t.loops {
		t.at = loop.in
		node := t.loopNode(loop.words)
		t.expand(uint64(len(graph.Preds(loop.header))))
		for _, latch := range graph.Preds(loop.header) {
			branch := latch.Terminator()
			if graph.Dominates(loop.header, latch) && branch.Attached(ir.AttachLoop) == nil {
				t.m.Attach(branch, ir.AttachLoop, node)
			}
		}
	}
}

// loopHints lists the controls in the order of their parameters. Those with no name have no metadata.
var loopHints = [...]struct {
	control    spvbin.LoopControl
	name       string
	parameters int
}{
	{spvbin.LoopControlUnroll, "llvm.loop.unroll.enable", 0},
	{spvbin.LoopControlDontUnroll, "llvm.loop.unroll.disable", 0},
	{spvbin.LoopControlDependencyInfinite, "llvm.loop.ivdep.enable", 0},
	{spvbin.LoopControlDependencyLength, "llvm.loop.ivdep.safelen", 1},
	{spvbin.LoopControlMinIterations, "", 1},
	{spvbin.LoopControlMaxIterations, "", 1},
	{spvbin.LoopControlIterationMultiple, "", 1},
	{spvbin.LoopControlPeelCount, "", 1},
	{spvbin.LoopControlPartialCount, "llvm.loop.unroll.count", 1},
	{spvbin.LoopControlInitiationIntervalINTEL, "llvm.loop.ii.count", 1},
	{spvbin.LoopControlMaxConcurrencyINTEL, "llvm.loop.max_concurrency.count", 1},
	{spvbin.LoopControlDependencyArrayINTEL, "", 1},
	{spvbin.LoopControlPipelineEnableINTEL, "llvm.loop.intel.pipelining.enable", 1},
	{spvbin.LoopControlLoopCoalesceINTEL, "llvm.loop.coalesce.count", 1},
	{spvbin.LoopControlMaxInterleavingINTEL, "llvm.loop.max_interleaving.count", 1},
	{spvbin.LoopControlSpeculatedIterationsINTEL, "llvm.loop.intel.speculated.iterations.count", 1},
	{spvbin.LoopControlNoFusionINTEL, "llvm.loop.fusion.disable", 0},
	{spvbin.LoopControlLoopCountINTEL, "llvm.loop.intel.loopcount_", 6},
	{spvbin.LoopControlMaxReinvocationDelayINTEL, "llvm.loop.intel.max_reinvocation_delay.count", 1},
}

func (t *translator) loopNode(words []uint32) *ir.Metadata {
	node := t.m.Tuple()
	node.Distinct, node.Ops = true, []*ir.Metadata{node}
	mask, words := spvbin.LoopControl(words[0]), words[1:]
	for _, hint := range loopHints {
		if mask&hint.control == 0 {
			continue
		}
		count := hint.parameters
		if t.need(words, count); hint.control == spvbin.LoopControlDependencyArrayINTEL {
			count += 2 * int(min(words[0], spvbin.MaxInstWords))
			t.need(words, count)
		}
		node.Ops = append(node.Ops, t.loopHint(mask, hint.control, hint.name, words[:count])...)
		words = words[count:]
	}
	return node
}

func (t *translator) loopHint(mask, control spvbin.LoopControl, name string, parameters []uint32) []*ir.Metadata {
	switch {
	case name == "":
		return nil
	case control == spvbin.LoopControlLoopCountINTEL:
		return t.tripCounts(name, parameters)
	case control == spvbin.LoopControlUnroll && mask&spvbin.LoopControlPartialCount != 0:
		return nil // the count says it
	case control == spvbin.LoopControlPartialCount && parameters[0] == 1 && mask&spvbin.LoopControlUnroll != 0:
		name, parameters = "llvm.loop.unroll.full", nil
	case control == spvbin.LoopControlLoopCoalesceINTEL && parameters[0] == 0:
		name, parameters = "llvm.loop.coalesce.enable", nil
	}
	return []*ir.Metadata{t.m.Tuple(append([]*ir.Metadata{t.m.MDString(name)}, t.numbers(parameters...).Ops...)...)}
}
