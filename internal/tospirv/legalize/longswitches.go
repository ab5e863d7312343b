package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

var LongSwitches = Pass{
	name:     "long-switches",
	doc:      "split a switch of more cases than a driver need take",
	when:     &longSwitch,
	function: splitSwitches,
}

var longSwitch = trigger{
	ops:   []ir.Op{ir.Switch},
	wants: func(_ *Context, in *ir.Value) bool { return isLongSwitch(in) },
}

// mostCases is SPIR-V's universal limit.
const mostCases = 16383

func isLongSwitch(in *ir.Value) bool { return len(in.Args) > 2+2*mostCases }

func splitSwitches(_ *Context, f *ir.Func) bool {
	b := ir.NewBuilder(f)
	blocks := f.Blocks
	f.Blocks = nil
	for _, block := range blocks {
		b.Start(block)
		last := block.Terminator()
		if last.Op == ir.Switch && isLongSwitch(last) {
			splitSwitch(b, last)
		}
	}
	return true
}

// splitSwitch makes a chain of switches, each the default of the one before.
func splitSwitch(b *ir.Builder, in *ir.Value) {
	first := b.Block
	first.Insts = first.Insts[:len(first.Insts)-1]
	b.Pos, b.Loc = in.Pos, in.Loc
	edges := map[*ir.Block][]*ir.Block{} // to each old target, from the new blocks
	var part *ir.Value
	for cases := range slices.Chunk(in.Args[2:], 2*mostCases) {
		if part != nil {
			b.Start(b.Func.NewBlock(""))
			part.Args[1] = &b.Block.Value
		}
		part = b.Inst(ir.Switch, b.Void, slices.Concat(in.Args[:2], cases)...)
		for i := 1; i < len(cases); i += 2 {
			edges[cases[i].Block()] = append(edges[cases[i].Block()], b.Block)
		}
	}
	otherwise := in.Args[1].Block()
	edges[otherwise] = append(edges[otherwise], b.Block)
	for target, sources := range edges {
		for _, phi := range target.Phis() {
			next := 0
			for i := 1; i < len(phi.Args); i += 2 {
				if phi.Args[i] == &first.Value {
					phi.Args[i] = &sources[next].Value
					next++
				}
			}
		}
	}
}
