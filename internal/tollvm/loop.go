package tollvm

import (
	"maps"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/dialect/kernel"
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
func (t *bodyReader) markLoops() {
	if len(t.loops) == 0 {
		return
	}
	graph := ir.NewGraph(t.fn.Func)
	for _, loop := range t.loops {
		t.at = loop.in
		t.expand(uint64(len(graph.Preds(loop.header))))
		latches := kernel.Latches(graph, loop.header)
		node := t.loopNode(loop.words, func() []*ir.Block {
			body, _ := kernel.LoopBody(graph, loop.header, latches...)
			return body
		})
		for _, latch := range latches {
			branch := latch.Terminator()
			if branch.Attached(ir.AttachLoop) == nil {
				t.m.Attach(branch, ir.AttachLoop, node)
			}
		}
	}
}

func (t *bodyReader) loopNode(words []uint32, body func() []*ir.Block) *ir.Metadata {
	node := t.m.Tuple()
	node.Distinct, node.Ops = true, []*ir.Metadata{node}
	mask, words := spvbin.LoopControl(words[0]), words[1:]
	for _, hint := range kernel.LoopHints {
		if mask&hint.Control == 0 {
			continue
		}
		count := hint.Parameters
		t.need(words, count)
		switch hint.Control {
		case spvbin.LoopControlDependencyArrayINTEL:
			count += 2 * int(min(words[0], spvbin.MaxInstWords))
			t.need(words, count)
			node.Ops = append(node.Ops, t.independentArrays(words[1:count], body())...)
		case spvbin.LoopControlLoopCountINTEL:
			node.Ops = append(node.Ops, t.tripCounts(words)...)
		default:
			node.Ops = append(node.Ops, t.loopHint(mask, hint, words[:count])...)
		}
		words = words[count:]
	}
	return node
}

func (t *bodyReader) loopHint(mask spvbin.LoopControl, hint kernel.LoopHint, parameters []uint32) []*ir.Metadata {
	name := hint.Property
	switch control := hint.Control; {
	case name == "":
		return nil
	case control == spvbin.LoopControlUnroll && mask&spvbin.LoopControlPartialCount != 0:
		return nil // the count says it
	case control == spvbin.LoopControlPartialCount && parameters[0] == 1 && mask&spvbin.LoopControlUnroll != 0:
		name, parameters = kernel.UnrollFully, nil
	case control == spvbin.LoopControlLoopCoalesceINTEL && parameters[0] == 0:
		name, parameters = kernel.CoalesceAll, nil
	}
	return []*ir.Metadata{t.m.Tuple(append([]*ir.Metadata{t.m.MDString(name)}, t.numbers(parameters...).Ops...)...)}
}

func (t *bodyReader) tripCounts(words []uint32) (hints []*ir.Metadata) {
	for i, name := range kernel.TripCounts {
		count := t.literal(t.m.I64, words[2*i:][:2])
		if count.Bits() != math.MaxUint64 {
			hints = append(hints, t.m.Tuple(t.m.MDString(name), t.m.MDValue(count)))
		}
	}
	return hints
}

// independentArrays takes pairs of an array and a safe distance. It gives each array that
// the loop reaches into an index group, and returns a property for each distance.
func (t *bodyReader) independentArrays(pairs []uint32, body []*ir.Block) (hints []*ir.Metadata) {
	accesses := map[*ir.Value][]*ir.Value{}
	for _, b := range body {
		t.expand(uint64(len(b.Insts)))
		for _, in := range b.Insts {
			if in.Op == ir.GetElementPtr {
				array := kernel.IndexedArray(in)
				accesses[array] = append(accesses[array], in)
			}
		}
	}
	groups := map[uint32][]*ir.Metadata{} // by distance
	for pair := range slices.Chunk(pairs, 2) {
		geps := accesses[t.defined(pair[0]).value]
		if geps != nil {
			groups[pair[1]] = append(groups[pair[1]], t.indexGroup(geps))
		}
	}
	for _, distance := range slices.Sorted(maps.Keys(groups)) {
		ops := slices.Insert(groups[distance], 0, t.m.MDString(kernel.IndependentArrays))
		if distance != 0 {
			ops = append(ops, t.m.MDInt32(int(distance)))
		}
		hints = append(hints, t.m.Tuple(ops...))
	}
	return hints
}

// indexGroup puts accesses in a new group, besides those of the loops around this one.
func (t *bodyReader) indexGroup(geps []*ir.Value) *ir.Metadata {
	group, kind := t.m.Tuple(), t.m.AttachKind(kernel.IndexGroup)
	group.Distinct = true
	for _, gep := range geps {
		all, outer := group, gep.Attached(kind)
		t.expand(uint64(1 + len(outer.Operands())))
		switch {
		case outer == nil:
		case outer.Distinct:
			all = t.m.Tuple(outer, group)
		default:
			all = t.m.Tuple(append(slices.Clip(outer.Ops), group)...)
		}
		t.m.Detach(gep, kind)
		t.m.Attach(gep, kind, all)
	}
	return group
}
