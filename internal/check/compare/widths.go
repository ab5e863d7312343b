package compare

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// matchWidened matches two switches, or tests for equality, that compare the same bits of one value with
// the same numbers in integers of different widths. The nodes are alike.
func (m *matcher) matchWidened(a, b *node) bool {
	if a.op != ir.Switch && (a.op != ir.ICmp || !a.commutes() || b.flags != 0) {
		return false
	}
	was, is := a.args[0], b.args[0]
	if was.shape == is.shape || !was.shape.isSmallInt() || !is.shape.isSmallInt() ||
		!slices.EqualFunc(a.args[1:], b.args[1:], func(x, y *node) bool {
			return x.isNumber() && y.isNumber() && x.key == y.key
		}) {
		return false
	}
	was, wasMask := was.maskedValue(true)
	is, isMask := is.maskedValue(false)
	if wasMask != isMask || was.shape != is.shape {
		return false
	}
	m.use(ruleWidth)
	m.require(was, is, a.src, b.src)
	return true
}

// maskedValue returns the integer of which n is some bits, and a mask of those. It looks through a flag only if that
// may go.
func (n *node) maskedValue(dropFlags bool) (*node, uint64) {
	mask := ^uint64(0)
	for steps := 0; ; steps++ {
		mask &= ^uint64(0) >> (64 - n.shape.bits)
		switch {
		case steps == longestBuild, n.flags != 0 && !dropFlags, len(n.args) == 0 || !n.args[0].shape.isSmallInt():
			return n, mask
		case n.op == ir.And && n.args[1].isNumber():
			mask &= n.args[1].key
		case n.op != ir.Trunc && n.op != ir.ZExt:
			return n, mask
		}
		n = n.args[0]
	}
}
