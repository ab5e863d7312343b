package compare

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// matcher is one attempt to show that two functions, or two constants, compute the same.
//
// Paired blocks have paired effects in the same order, and each pair of operands is
// an obligation. A pair that comes up again, as in a loop, holds by induction. Hashes
// only choose pairs and word findings, so an attempt with no finding is a proof.
type matcher struct {
	*comparison
	outcome

	ga, gb  *graph // nil for constants
	attempt int32
	explain bool // stop at an operand that is another value of the function, and report its user

	work    []obligation
	repeats map[[2]*node]bool // the pairs of nodes that have several partners
	budget  int

	postponed []obligation // pairs of anchors, until all are known
	regions   *regions     // nil unless the prover takes part

	thaws  []thaw // in the order found
	thawed map[thaw]bool

	hashesA, hashesB       map[uint64]bool
	keptPhis, keptBitcasts int
}

// obligation says that b must be able to stand in for a, as an operand of two users.
type obligation struct {
	a, b         *node
	userA, userB *ir.Value
}

func (c *comparison) newMatcher(a, b *graph, explain bool) *matcher {
	c.attempts++
	return &matcher{comparison: c, ga: a, gb: b, attempt: c.attempts, explain: explain}
}

// compareBodies tries each pairing of blocks, and returns the outcome with the fewest findings.
func (c *comparison) compareBodies(fa, fb *ir.Func) *outcome {
	a, b := newGraph(c.a, fa), newGraph(c.b, fb)
	var best *matcher
	try := func(explain bool) bool {
		m := c.newMatcher(a, b, explain)
		m.matchBlocks()
		if len(m.findings) == 0 || explain && (best == nil || len(m.findings) < len(best.findings)) {
			best = m
		}
		return len(m.findings) == 0
	}
	stuck := pairByFlow(a, b)
	var stuckA, stuckB *ir.Value
	if stuck != nil {
		stuckA, stuckB = stuck.src.Terminator(), stuck.partner.src.Terminator()
	}
	inOrder := stuck == nil && slices.EqualFunc(a.blocks, b.blocks, func(x, y *block) bool { return x.partner == y })
	tryRegions := func() bool {
		m := c.newMatcher(a, b, false)
		m.regions = &regions{}
		m.matchBlocks()
		if len(m.findings) == 0 {
			best = m
		}
		return len(m.findings) == 0
	}
	proven := stuck == nil && (try(false) || try(true) || tryRegions())
	if !proven && !inOrder && pairByPlace(a, b) {
		try(true)
	}
	if best == nil {
		best = c.newMatcher(a, b, true)
		best.at(stuckA, stuckB).doubt(ControlFlow,
			"the control flow has another shape from here on: %d blocks became %d", len(a.blocks), len(b.blocks))
	}
	for i := range best.findings {
		best.findings[i].ofBody = true
	}
	for i := range best.findings { // a shader's accesses and calls come back in other forms, with Vulkan's own promises
		best.findings[i].inferred = best.findings[i].inferred || isShader(c.a.m.Triple)
	}
	best.settle()
	best.sumUp()
	return &best.outcome
}

// sumUp counts what the normal forms hid.
func (m *matcher) sumUp() {
	for r := range numRules {
		m.rules[r] += max(m.ga.rules[r]-m.gb.rules[r], m.gb.rules[r]-m.ga.rules[r])
	}
	tally := func(had, has, matched int, subject Subject) Tally {
		t := Tally{Lost: max(had-has, 0)}
		for _, f := range m.findings {
			if f.verdict == Unproven {
				t.Changed = had - matched
				break
			}
			t.Changed += int(bit(f.subject == subject))
		}
		t.Changed = max(min(t.Changed, had-t.Lost), 0)
		t.Kept = had - t.Lost - t.Changed
		return t
	}
	m.counts.Phis = tally(m.ga.phis, m.gb.phis, m.keptPhis, Phi)
	m.counts.Bitcasts = tally(m.ga.bitcasts, m.gb.bitcasts, m.keptBitcasts, Bitcast)
	lost := max(m.ga.records-m.gb.records, 0)
	m.counts.Metadata.add(Tally{Kept: m.ga.records - lost, Lost: lost})
	m.rules[ruleDebugInfo] += int32(lost)
}

func (m *matcher) matchBlocks() {
	m.ga.rehash(m.explain || m.regions != nil)
	m.gb.rehash(m.explain || m.regions != nil)
	m.budget = 8 * (len(m.ga.nodes) + len(m.gb.nodes))
	for _, a := range m.ga.blocks {
		b := a.partner
		if a.src.Name() != b.src.Name() {
			m.use(ruleRenaming)
		}
		lastA, lastB := len(a.anchors)-1, len(b.anchors)-1
		m.matchAnchors(a.anchors[:lastA], b.anchors[:lastB])
		m.matchTerminators(a.anchors[lastA], b.anchors[lastB])
		m.matchDemands(a, b)
	}
	if m.regions != nil {
		m.startRegions()
		for _, o := range m.postponed {
			m.descendFrom(o)
		}
	}
	slices.Reverse(m.work)
	m.drain()
	m.judgeThaws()
}

func (m *matcher) matchAnchors(a, b []*node) {
	if !slices.EqualFunc(a, b, (*node).alike) {
		align(a, b, []likeness{sameHash, (*node).alike}, m.pairAnchors, m.gap)
		return
	}
	for i := range a {
		m.pairAnchors(a[i], b[i])
	}
}

func (m *matcher) pairAnchors(a, b *node) {
	m.marry(a, b)
	if a.alike(b) {
		m.descend(a, b)
	} else {
		m.changed(a, b)
	}
}

func (m *matcher) matchTerminators(a, b *node) {
	switch {
	case a.op == ir.Unreachable && b.op == ir.Ret:
		m.use(ruleUndefined)
	case a.op == ir.Ret && b.op == ir.Unreachable && slices.ContainsFunc(a.block.anchors, callsTrap):
		m.use(ruleDeadCode)
	case (a.op == ir.CondBr || a.op == ir.Switch) && b.op == ir.Br && len(a.block.succs) == 1:
		m.use(ruleDeadCode)
	case a.op != b.op:
		m.at(a.src, b.src).suspect(ControlFlow, "%s became %s", describe(a), describe(b))
		return
	default:
		m.pairAnchors(a, b)
	}
	if !slices.EqualFunc(a.block.succs, b.block.succs, func(x, y *block) bool { return x.partner == y }) {
		m.at(a.src, b.src).suspect(ControlFlow, "%s leads to other blocks", describe(a))
	}
}

func callsTrap(n *node) bool { return isTrap(n.src.Callee()) }

func (m *matcher) marry(a, b *node) {
	a.partner, a.attempt, b.partner, b.attempt = b, m.attempt, a, m.attempt
}

func (m *matcher) partnerOf(n *node) *node {
	if n.attempt != m.attempt {
		return nil
	}
	return n.partner
}

func (m *matcher) require(a, b *node, userA, userB *ir.Value) {
	m.work = append(m.work, obligation{a, b, userA, userB})
}

func (m *matcher) drain() {
	for len(m.work) > 0 && (m.regions == nil || len(m.findings) == 0) {
		o := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		if m.partnerOf(o.a) != o.b {
			m.discharge(o)
		}
	}
}

func (m *matcher) discharge(o obligation) {
	a, b := o.a, o.b
	switch {
	case a.op == ir.Poison || a.op == ir.Undef:
		m.refine(o)
	case m.regions != nil && m.matchByProof(o):
	case !a.alike(b):
		m.mismatch(o)
	case a.role == param:
		m.marry(a, b)
	case a.role == constant && len(a.args) == 0:
	case a.role == address:
		if !m.link(m.a.symbols[a.src.ID], m.b.symbols[b.src.ID]) {
			m.otherSymbol(o)
		}
	case a.role == anchor, a.role == merge && a.block.partner != b.block,
		a.role == slot && (m.partnerOf(a) != nil || m.partnerOf(b) != nil),
		m.explain && a.hash != b.hash && m.rewired(a, b):
		m.mismatch(o)
	case m.firstMeeting(o):
		m.descendFrom(o)
	}
}

// firstMeeting records a pair, and reports whether it is still to be checked.
func (m *matcher) firstMeeting(o obligation) bool {
	if m.partnerOf(o.a) == nil {
		m.marry(o.a, o.b)
		return true
	}
	if m.repeats[[2]*node{o.a, o.b}] {
		return false
	}
	if m.repeats == nil {
		m.repeats = map[[2]*node]bool{}
	}
	m.repeats[[2]*node{o.a, o.b}] = true
	first := m.partnerOf(o.a)
	if o.a.hasLeeway() && (!first.alike(o.b) || first.flags != o.b.flags) {
		m.at(o.a.src, o.b.src).doubt(Instruction, "%s has one value, and is now computed in two ways", describe(o.a))
	}
	m.budget--
	if m.budget == -repeatAllowance {
		m.at(o.userA, o.userB).doubt(Instruction, "its values are shared in too many ways to follow")
	}
	return m.budget > -repeatAllowance
}

// hasLeeway reports whether the operands leave a choice among several results.
func (n *node) hasLeeway() bool {
	return n.flags.Has(ir.FastMath&^(ir.NoNaNs|ir.NoInfs)) || n.whole && n.src.Intrinsic() == "llvm.fmuladd"
}

// repeatAllowance, with the budget, keeps the time linear.
const repeatAllowance = 1 << 16

// descend is descendFrom for two anchors.
func (m *matcher) descend(a, b *node) {
	o := obligation{a, b, a.src, b.src}
	if m.regions != nil {
		m.postponed = append(m.postponed, o)
	} else {
		m.descendFrom(o)
	}
}

// descendFrom checks the modifiers of two nodes that are alike, and requires their operands to match.
func (m *matcher) descendFrom(o obligation) {
	a, b := o.a, o.b
	userA, userB := o.places()
	m.compareModifiers(m.at(userA, userB), a, b)
	switch {
	case a.role == merge:
		m.keptPhis++
		m.matchEdges(a, b)
	case m.proveSwitch(o), m.matchWidened(a, b):
	case m.fencesMore(a, b):
		m.use(ruleAtomicOrder)
	case a.commutes() && (b.src.Op != ir.Sub || b.flags == 0) && a.args[0].hash != b.args[0].hash &&
		a.args[0].hash == b.args[1].hash && a.args[1].hash == b.args[0].hash:
		m.use(ruleCommuted)
		m.require(a.args[0], b.args[1], userA, userB)
		m.require(a.args[1], b.args[0], userA, userB)
	default:
		m.keptBitcasts += int(bit(a.op == ir.BitCast))
		for i, arg := range a.args {
			m.require(arg, b.args[i], userA, userB)
		}
	}
}

// places returns the instructions that the two nodes came from; for one that came from none, its user.
func (o obligation) places() (a, b *ir.Value) {
	a, b = o.userA, o.userB
	if o.a.src.IsInst() {
		a = o.a.src
	}
	if o.b.src.IsInst() {
		b = o.b.src
	}
	return a, b
}

// matchEdges matches the values of two phis by the block that each comes from.
func (m *matcher) matchEdges(a, b *node) {
	for i, from := range b.from {
		from.incoming = b.args[i]
	}
	for i, from := range a.from {
		other := from.partner.incoming
		if other != nil {
			m.require(a.args[i], other, a.src, b.src)
		} else {
			m.at(a.src, b.src).suspect(Phi, "the phi lost an edge")
		}
	}
	for _, from := range b.from {
		from.incoming = nil
	}
}

// refine checks what stands in for undef or poison.
func (m *matcher) refine(o obligation) {
	switch a, b := o.a, o.b; {
	case a.alike(b):
	case a.shape != b.shape:
		m.mismatch(o)
	case a.op == ir.Poison, b.role == address, b.role == constant && !b.holdsPoison():
		m.use(ruleUndefined)
	case b.role == constant:
		m.at(o.userA, o.userB).differ(subjectOf(o.userA), "undef became poison")
	default:
		m.at(o.places()).doubt(subjectOf(o.userA), "undef became a value that could be poison")
	}
}

func (n *node) holdsPoison() bool {
	return n.op == ir.Poison || slices.ContainsFunc(n.args, (*node).holdsPoison)
}
