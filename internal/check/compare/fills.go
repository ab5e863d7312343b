package compare

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// fill returns the normal form of all that sets a fixed number of bytes to one value.
func (g *graph) fill(destination, value *node, size uint64) *node {
	n := g.direct(anchor, g.builtinKey("fill", nil), destination, value, g.number(g.integer(64), size))
	n.op = ir.Call
	return n
}

// storeAsFill returns a plain store of an array of one byte as a fill, and nil for any other.
func (g *graph) storeAsFill(in *ir.Value, args []*node) *node {
	t := in.Args[0].Type
	if t.Kind != ir.ArrayKind || !t.Elem.IsInt(8) || in.Flags != 0 {
		return nil
	}
	return g.fillWith(in.Args[0], args[1], t.Len)
}

// copyAsFill returns a copy from what holds one byte as a fill, and nil for any other.
func (g *graph) copyAsFill(destination, source *node, size uint64) *node {
	suits := func(holds uint64, aligned ir.Align) bool {
		return size <= holds && (!g.standsIn || argumentAlignment(g.in, 1) <= aligned)
	}
	switch anchors := g.current.anchors; {
	case source.role == address:
		v := source.src.Global()
		if v.Op == ir.GlobalVar && v.Constant && v.Init != nil && v.Linkage.IsLocal() && !v.ExternallyInitialized &&
			suits(g.layout.Size(v.Elem), g.alignmentOf(v)) {
			return g.fillWith(v.Init, destination, size)
		}
	case source.role == slot && len(anchors) > 0:
		last := anchors[len(anchors)-1]
		if g.fillsSlot(last) && last.args[0] == source &&
			suits(last.args[2].key, source.src.Align) {
			g.rules[ruleMemset]++
			last.copied, g.copiesFills = true, true
			return g.fill(destination, last.args[1], size)
		}
	}
	return nil
}

// fillsSlot reports whether n is a fill that stays within a fixed alloca, and so cannot trap.
func (g *graph) fillsSlot(n *node) bool {
	return n.op == ir.Call && n.key == g.builtinKey("fill", nil) && n.args[0].role == slot &&
		n.args[2].key <= n.args[0].key && fillAlignment(n.src) <= n.args[0].src.Align
}

// dropScratchFills removes the fills of variables that nothing reads, now that the copies from them are fills too.
func (g *graph) dropScratchFills() {
	read := map[*node]bool{}
	for _, n := range g.nodes {
		for _, arg := range n.args {
			if arg.role == slot && !g.fillsSlot(n) {
				read[arg] = true
			}
		}
	}
	for _, b := range g.blocks {
		b.anchors = slices.DeleteFunc(b.anchors, func(n *node) bool { return n.copied && !read[n.args[0]] })
	}
}

// fillWith returns a fill with the one byte that a constant repeats, or nil if it has several.
func (g *graph) fillWith(c *ir.Value, destination *node, size uint64) *node {
	var value uint64
	data := c.Data()
	if c.Op == ir.ConstData && strings.Count(data, data[:1]) == len(data) {
		value = uint64(data[0])
	} else if !c.IsZero() {
		return nil
	}
	g.rules[ruleMemset]++
	return g.fill(destination, g.number(g.integer(8), value), size)
}
