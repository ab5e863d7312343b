package prove

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// guard is the condition under which a place is reached. Guards form a tree, with a level for each branch.
type guard struct {
	parent    *guard
	condition *term.Term // what it adds to its parent
	whole     *term.Term
	depth     int
}

// and returns the guard of a branch, or nil if it is never taken.
func (m *machine) and(g *guard, condition *term.Term) *guard {
	condition = m.simplified(condition)
	whole := m.simplified(m.And(g.whole, condition))
	switch {
	case whole == m.False:
		return nil
	case condition == m.True:
		return g
	}
	return &guard{g, condition, whole, g.depth + 1}
}

// implies reports whether g is another guard, or is below it.
func (g *guard) implies(other *guard) bool {
	for g.depth > other.depth {
		g = g.parent
	}
	return g == other
}

// includes reports whether a condition is that of g, or of a guard above it.
func (g *guard) includes(whole *term.Term) bool {
	for ; g != nil; g = g.parent {
		if g.whole == whole {
			return true
		}
	}
	return false
}

// path is all the runs that have reached a place, with the values that they hold.
type path struct {
	guard  *guard
	values []semantics.Value // by ID; for a return, only its result
}

// merge joins the paths that have reached a place. Of the values that differ, it keeps those that wanted selects.
// The latest are joined first, since they parted last.
func (m *machine) merge(paths []path, wanted func(id int) bool) path {
	merged := paths[len(paths)-1]
	for _, other := range slices.Backward(paths[:len(paths)-1]) {
		common, rest := other.guard, merged.guard
		takesOther, takesMerged := m.True, m.True
		for common != rest {
			if common.depth >= rest.depth {
				takesOther, common = m.And(takesOther, common.condition), common.parent
			} else {
				takesMerged, rest = m.And(takesMerged, rest.condition), rest.parent
			}
		}
		m.spend(len(merged.values) / 32)
		for id, value := range merged.values {
			switch old := other.values[id]; {
			case len(value) == 0 || len(old) > 0 && &old[0] == &value[0]:
			case len(old) == 0 || !wanted(id):
				merged.values[id] = nil
			default:
				merged.values[id] = make(semantics.Value, len(value))
				for i := range value {
					merged.values[id][i] = m.simplifiedLane(m.Choose(takesOther, old[i], value[i]))
				}
			}
		}
		merged.guard = cmp.Or(m.and(common, m.Or(takesOther, takesMerged)), merged.guard)
	}
	return merged
}

// frame is a call that is being run.
type frame struct {
	*flow

	entry   *guard
	cuts    []*ir.Block
	pending map[*ir.Block][]path // the paths that wait at each block, with its phis set
	stopped map[*ir.Block][]path // those that have reached a cut
	returns []path
}

// These are how often a loop is unrolled at most: in all, and with some paths leaving it.
const (
	mostTurns     = 1100
	mostOpenTurns = 66
)

func (m *machine) runSteps(f *frame, steps []step) {
	for _, s := range steps {
		if s.loop == nil {
			m.runBlock(f, s.block)
			continue
		}
		isWaiting := func(b *ir.Block) bool { return len(f.pending[b]) > 0 }
		openTurns, last := 0, m.guard
		for turns := 0; slices.ContainsFunc(s.loop.blocks, isWaiting); turns++ {
			m.runSteps(f, s.loop.order)
			if m.guard != last {
				openTurns, last = openTurns+1, m.guard
			}
			if turns == mostTurns || openTurns > mostOpenTurns {
				m.round.isUnbounded = true
				semantics.Stuck("a loop in @%s has no counterpart, and no small bound", f.f.Name())
			}
		}
	}
}

// mergeAt joins the paths that have reached a block.
func (m *machine) mergeAt(f *frame, b *ir.Block, paths []path) path {
	return m.merge(paths, func(id int) bool { return f.defined[id] == nil || f.Dominates(f.defined[id], b) })
}

func (m *machine) runBlock(f *frame, b *ir.Block) {
	if len(f.pending[b]) == 0 {
		return
	}
	p := m.mergeAt(f, b, f.pending[b])
	delete(f.pending, b)
	if len(f.pending)+len(f.stopped)+len(f.returns) == 0 { // every run that is still defined is here
		p.guard = f.entry
	}
	var operands []semantics.Value
	for _, in := range b.Insts[len(b.Phis()):] {
		m.guard = p.guard
		operands = m.Operands(operands, in, p.values)
		if in.Op.IsTerminator() {
			m.branch(f, b, p, operands)
		} else {
			p.values[in.ID] = m.instruction(in, operands)
		}
	}
}

const reachesUnreachable = "reaches unreachable"

func (m *machine) branch(f *frame, b *ir.Block, p path, operands []semantics.Value) {
	const why = "branches on poison or undef"
	in := b.Terminator()
	follow := func(g *guard, to *ir.Value) {
		if g != nil {
			m.follow(f, path{g, slices.Clone(p.values)}, b, to.Block())
		}
	}
	switch in.Op {
	case ir.Ret:
		f.returns = append(f.returns, path{p.guard, append(operands, nil)[:1]})
	case ir.Unreachable:
		m.UndefinedIf(m.True, reachesUnreachable)
	case ir.Br:
		m.follow(f, p, b, in.Args[0].Block())
	case ir.CondBr:
		condition := m.Use(operands[0][0], why)
		follow(m.and(p.guard, condition), in.Args[1])
		follow(m.and(p.guard, m.Not(condition)), in.Args[2])
	case ir.Switch:
		value, rest := m.Use(operands[0][0], why), p.guard
		for i := 2; i < len(in.Args) && rest != nil; i += 2 {
			matches := m.Eq(value, operands[i][0].Bits)
			follow(m.and(rest, matches), in.Args[i+1])
			rest = m.and(rest, m.Not(matches))
		}
		follow(rest, in.Args[1])
	default:
		semantics.Stuck("it has a %s", in.Op)
	}
}

// follow takes an edge.
func (m *machine) follow(f *frame, p path, from, to *ir.Block) {
	m.spend(1 + len(p.values)/64)
	var incoming []semantics.Value
	for _, phi := range to.Phis() {
		incoming = append(incoming, m.Incoming(phi, from, p.values))
	}
	for i, phi := range to.Phis() {
		p.values[phi.ID] = incoming[i]
	}
	if slices.Contains(f.cuts, to) {
		f.stopped[to] = append(f.stopped[to], p)
	} else {
		f.pending[to] = append(f.pending[to], p)
	}
}

// runFrom runs a function from a block, until each path has returned or has reached a cut.
func (m *machine) runFrom(fn *ir.Func, start *ir.Block, values []semantics.Value, cuts []*ir.Block) *frame {
	f := &frame{
		flow: m.round.flowOf(fn), entry: m.guard, cuts: cuts,
		pending: map[*ir.Block][]path{start: {{m.guard, values}}}, stopped: map[*ir.Block][]path{},
	}
	m.runSteps(f, f.order)
	if len(f.pending) > 0 {
		panic("a path went back to a block that is in no loop")
	}
	m.guard = f.entry
	return f
}

// enter returns the values with which a function starts.
func (m *machine) enter(f *ir.Func, args []semantics.Value) []semantics.Value {
	values := make([]semantics.Value, f.NumValues())
	for i, p := range f.Params {
		values[p.ID] = args[i]
		t, align := m.Copied(f, i)
		if t != nil {
			source := args[i][0]
			m.Use(source, "copies an argument from poison or undef")
			copied, size := m.allocate(p, m.Layout.Size(t), align), m.Uint(source.Bits.Width, m.Layout.Size(t))
			m.Access(m.Not(m.IsZero(size)), source, size, false)
			m.Copy(copied, source, size)
			values[p.ID] = semantics.Value{copied}
		}
	}
	return values
}

// deepestCalls bounds recursion.
const deepestCalls = 32

// inline runs a definition to its end.
func (m *machine) inline(callee *ir.Func, args []semantics.Value) semantics.Value {
	m.depth++
	if m.depth > deepestCalls {
		semantics.Stuck("it calls @%s recursively", callee.Name())
	}
	live := len(m.variables)
	f := m.runFrom(callee, callee.Blocks[0], m.enter(callee, args), nil)
	for _, v := range m.variables[live:] {
		v.alive = m.False
	}
	m.variables = m.variables[:live]
	m.depth--
	if len(f.returns) == 0 {
		return m.Make(callee.Result(), func(_, width int) semantics.Lane { return m.Poisoned(width) })
	}
	return m.merge(f.returns, func(int) bool { return true }).values[0]
}
