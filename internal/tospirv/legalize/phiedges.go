package legalize

import "github.com/llspv/llspv/internal/llvm/ir"

// phiEdges leaves IR that LLVM rejects, so it has no place in the lists.
var phiEdges = Pass{
	Name: "phi-edges", Doc: "name each predecessor of a phi once",
	when: needsPhiEdges, function: mergePhiEdges,
}

func mergePhiEdges(_ *Context, f *ir.Func) bool {
	dropRepeats(f, func(*ir.Block) bool { return true })
	return false // SPIR-V spells the same phi so, and no report should name that
}

// dropRepeats keeps only the first entry that a phi has for each block that is selected.
func dropRepeats(f *ir.Func, selected func(from *ir.Block) bool) {
	namedBy := make([]*ir.Value, f.NumValues())
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			kept := phi.Args[:0]
			for value, from := range phi.Incoming() {
				if namedBy[from.ID] != phi || !selected(from) {
					namedBy[from.ID], kept = phi, append(kept, value, &from.Value)
				}
			}
			phi.Args = kept
		}
	}
}
