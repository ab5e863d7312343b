package compare

import (
	"slices"

	"github.com/llspv/llspv/internal/check/prove"
	"github.com/llspv/llspv/internal/check/solve"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// regions is the state of an attempt in which the prover takes the expressions that were rewritten. Each is cut
// off at values that look the same on both sides, and those must match in turn. So the proofs stay small.
type regions struct {
	budget solve.Budget
	values map[*node]*ir.Value // of either function: the first that has each node
	proved map[[2]*node]bool
}

// These bound the work on one function's regions, before the effort multiplies it, and the size of each.
const (
	regionBudget  = 2_000_000
	largestRegion = 400
)

// startRegions gives paired anchors one hash, so that a change shows only in the expression that holds it.
func (m *matcher) startRegions() {
	m.regions.budget.Left = m.comparison.budget(regionBudget)
	m.regions.values, m.regions.proved = map[*node]*ir.Value{}, map[[2]*node]bool{}
	for i, n := range m.ga.nodes {
		partner := m.partnerOf(n)
		if partner != nil && n.role == anchor {
			n.hash = mix(uint64(i), uint64(n.op))
			partner.hash = n.hash
		}
	}
	for _, g := range [...]*graph{m.ga, m.gb} {
		for _, n := range g.nodes {
			if n.role == pure || n.role == anchor && m.partnerOf(n) == nil {
				n.hash = n.digest()
			}
		}
		for _, v := range g.order {
			n := g.values[v.ID]
			if n != nil && m.regions.values[n] == nil {
				m.regions.values[n] = v
			}
		}
	}
	m.hashesA, m.hashesB = m.ga.hashes(), m.gb.hashes()
}

// looksRewritten reports whether two nodes, or their operands, do other things.
func looksRewritten(a, b *node) bool {
	differ := func(x, y *node) bool {
		return y.role == pure && (!x.alike(y) || y.flags&^x.flags != 0) || x.shape != y.shape
	}
	switch {
	case a.role != pure && b.role != pure, a.op == ir.Freeze, a.op == ir.Poison, a.shape != b.shape:
		return false
	case !a.alike(b) || b.flags&^a.flags != 0:
		return true
	}
	for i, arg := range a.args {
		if arg.op != ir.Freeze && arg.op != ir.Poison && differ(arg, b.args[i]) {
			return true
		}
	}
	return false
}

// matchByProof reports whether an obligation is one for the prover, and was proved.
func (m *matcher) matchByProof(o obligation) bool {
	pair := [2]*node{o.a, o.b}
	proved, known := m.regions.proved[pair]
	if !known && looksRewritten(o.a, o.b) {
		proved = m.proveRegion(o)
		m.regions.proved[pair] = proved
	}
	return proved
}

// proveRegion reports whether b is proved to stand in for a, as a number of any width.
func (m *matcher) proveRegion(o obligation) bool {
	if m.regions == nil || m.regions.budget.Left <= 0 {
		return false
	}
	for _, extent := range [...]extent{{levels: 1}, {levels: largestRegion}, {levels: largestRegion, shared: 2}} {
		a := m.cutRegion(m.ga, o.a, m.hashesB, extent, nil)
		if a == nil {
			return false
		}
		extent.levels = largestRegion
		b := m.cutRegion(m.gb, o.b, m.hashesA, extent, a)
		if b == nil || m.repeatsUndef(a, b) {
			continue
		}
		if !prove.Expression(m.ctx, a.Region, b.Region, &m.regions.budget) {
			continue
		}
		for _, was := range a.leaves {
			for _, is := range b.leaves {
				if was.number == is.number {
					m.require(was.node, is.node, o.userA, o.userB)
				}
			}
		}
		m.use(ruleProof)
		return true
	}
	return false
}

// extent says where a region ends: some levels below its root, or below the values that the other function has too.
type extent struct{ levels, shared int }

// region is an expression, with the nodes of its leaves.
type region struct {
	prove.Region

	leaves []leaf
}

type leaf struct {
	node   *node
	number uint64
	twin   *node // the node of the other region that looks like it, though its hash is another
}

// cutRegion returns the expression under a node. For the other function, it is given the original's region.
// It returns nil if there is none, or a large one.
func (m *matcher) cutRegion(g *graph, root *node, shared map[uint64]bool, within extent, original *region) *region {
	top := m.regions.values[root]
	if root.role == constant && root.src.IsConstant() {
		top = root.src
	}
	if top == nil {
		return nil
	}
	r := &region{Region: prove.Region{Side: m.sideOf(g.side, g.f), Root: top, Leaves: map[*ir.Value]uint64{}}}
	seen := map[*ir.Value]bool{}
	var visit func(v *ir.Value, left extent)
	visit = func(v *ir.Value, left extent) {
		if !v.IsLocal() || seen[v] || len(seen) > largestRegion {
			return
		}
		seen[v] = true
		n := g.values[v.ID]
		number, isLeaf := n.hash, n.role != pure && n.role != constant || v.Op == ir.Load
		if v != top {
			left.levels--
			left.shared -= int(bit(shared[n.hash]))
			isLeaf = isLeaf || left.levels <= 0 || left.shared < 0
		}
		var twin *leaf
		if original != nil {
			twin = original.twinOf(n, shared[n.hash], m.hashesB)
		}
		switch {
		case original == nil:
			// A proof might take such a value in one way, and another use of it in another.
			isLeaf = isLeaf || n.hasLeeway()
		case twin != nil && (v != top || twin.node.hash == n.hash):
			number, isLeaf, twin.twin = twin.number, true, n
		case v.Op == ir.ExtractElement && n.op != ir.ExtractElement: // the original may use the whole vector
			isLeaf = false
		}
		if isLeaf {
			r.Leaves[v], r.leaves = number, append(r.leaves, leaf{node: n, number: number})
			return
		}
		for _, arg := range v.Args {
			visit(arg, left)
		}
		r.Insts = append(r.Insts, v)
	}
	visit(top, within)
	m.regions.budget.Left -= 100 + 10*len(seen)
	_, isLeaf := r.Leaves[top]
	if len(seen) > largestRegion || isLeaf && original == nil && root.role == pure {
		return nil
	}
	return r
}

// twinOf returns the leaf of the original's region that a node of the other function seems to stand for, or nil.
// A change further up gives them other hashes, so one that has no equal takes the first that looks like it.
func (r *region) twinOf(n *node, isShared bool, others map[uint64]bool) *leaf {
	at := slices.IndexFunc(r.leaves, func(l leaf) bool { return l.node.hash == n.hash || l.twin == n })
	if at < 0 && !isShared {
		at = slices.IndexFunc(r.leaves, func(l leaf) bool {
			was := l.node
			if was.op == ir.Freeze {
				was = was.args[0]
			}
			return l.twin == nil && !others[was.hash] && was.op == n.op && was.shape == n.shape &&
				(was.key == n.key || was.op == ir.ShuffleVector)
		})
	}
	if at < 0 {
		return nil
	}
	return &r.leaves[at]
}

// proveSwitch matches two switches that have the same cases, on integers of two widths.
func (m *matcher) proveSwitch(o obligation) bool {
	a, b := o.a, o.b
	sameCase := func(x, y *node) bool { return x.isNumber() && y.isNumber() && x.key == y.key }
	return a.op == ir.Switch && a.args[0].shape != b.args[0].shape &&
		slices.EqualFunc(a.args[1:], b.args[1:], sameCase) &&
		m.proveRegion(obligation{a.args[0], b.args[0], a.src, b.src})
}
