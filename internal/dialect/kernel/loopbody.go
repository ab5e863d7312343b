package kernel

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Latches returns the blocks that have a back edge to a header.
func Latches(graph *ir.Graph, header *ir.Block) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(graph.Preds(header)), func(b *ir.Block) bool {
		return !graph.Dominates(header, b)
	})
}

// LoopBody returns the blocks of the loop that these back edges close, the latches and the header first, and as a set.
func LoopBody(graph *ir.Graph, header *ir.Block, latches ...*ir.Block) ([]*ir.Block, map[*ir.Block]bool) {
	var body []*ir.Block
	inside := map[*ir.Block]bool{}
	add := func(blocks ...*ir.Block) {
		for _, b := range blocks {
			if !inside[b] {
				inside[b], body = true, append(body, b)
			}
		}
	}
	add(latches...)
	add(header)
	for i := 0; i < len(body); i++ {
		if body[i] != header {
			add(graph.Preds(body[i])...)
		}
	}
	return body, inside
}

// IndexedArray returns what stands for the array that a getelementptr reaches
// into: its base or, if that was loaded, the place that it was loaded from.
func IndexedArray(gep *ir.Value) *ir.Value {
	base := gep.Args[0]
	if base.Op == ir.Load {
		return base.Args[0]
	}
	return gep.Args[0]
}
