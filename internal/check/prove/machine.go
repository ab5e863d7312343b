package prove

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// machine runs one side on unknowns. It is the world of its instructions.
type machine struct {
	*semantics.Machine
	trace

	round      *round
	side       semantics.Side
	isOriginal bool

	guard     *guard    // of the instruction that is being run
	depth     int       // of calls
	variables []*object // those of the calls that have not returned, that have not escaped

	globals  map[*ir.Global]*object
	exposed  map[*term.Term]exposure // by the number that a pointer was turned into
	spaces   []ir.AddrSpace          // of those pointers
	revealed []*object               // the variables among them
}

// trace is what a side has done since the start of a segment.
type trace struct {
	name    string // tells the segment's unknowns from those of others
	faults  []fault
	sound   []*term.Term // the opposite of each fault
	isFault map[*term.Term]bool
	events  []*event
	outside []write // to all memory that is not a variable of this side alone
	valid   []stretch
	frozen  int // how many values it has frozen
	shared  int // how many variables that escape it has made

	first      string // names the outside memory at the start
	firstClean bool   // that holds no poison
}

// fault is a condition under which the behaviour is undefined.
type fault struct {
	condition *term.Term
	why       string
	events    int // how many were recorded before it
}

func newMachine(r *round, side semantics.Side, isOriginal bool) *machine {
	m := &machine{
		round: r, side: side, isOriginal: isOriginal,
		globals: map[*ir.Global]*object{}, exposed: map[*term.Term]exposure{},
	}
	m.Machine = semantics.NewMachine(r.Builder, side, m)
	m.Generous = !isOriginal
	if isOriginal {
		m.Leeway, m.Inexact = r.leeway, r.inexact
	}
	m.isFault = map[*term.Term]bool{}
	m.guard = &guard{condition: m.True, whole: m.True}
	return m
}

func (m *machine) spend(work int) {
	if !m.round.Spend(work) {
		semantics.Stuck(OutOfBudget)
	}
}

// simplified states a term of the other side in those of the original, as far as that can be proved.
func (m *machine) simplified(t *term.Term) *term.Term {
	if m.isOriginal || m.round.isDraft || t == nil {
		return t
	}
	return m.round.Simplify(t)
}

func (m *machine) simplifiedLane(x semantics.Lane) semantics.Lane {
	x.Bits, x.Object, x.Undef = m.simplified(x.Bits), m.simplified(x.Object), m.simplified(x.Undef)
	return x
}

// unknown returns a value that may be anything. Both sides get the same one for a name.
func (m *machine) unknown(name string, t *ir.Type, mayBePoison bool) semantics.Value {
	return m.Make(t, func(i, width int) semantics.Lane {
		x := m.Defined(m.Input(fmt.Sprint(name, " lane ", i), width))
		if mayBePoison {
			x.Poison = m.Input(fmt.Sprint(name, " poison ", i), 1)
			m.round.givenPoison[x.Poison] = true
		}
		return x
	})
}

// supplied returns an argument, or the result of an effect. Two such pointers may be equal and yet in two objects, since
// the end of one object can be the start of the next.
func (m *machine) supplied(name string, t *ir.Type, mayBePoison bool) semantics.Value {
	value := m.unknown(name, t, mayBePoison)
	for i, x := range value {
		if x.Object != nil {
			value[i].Object = m.Concat(m.Input(fmt.Sprint(name, " object ", i), semantics.ObjectBits-1), m.True)
		}
	}
	return value
}

// termWork is what making a term costs.
const termWork = 4

func (m *machine) instruction(in *ir.Value, operands []semantics.Value) semantics.Value {
	before := len(m.Terms())
	var result semantics.Value
	switch in.Op {
	case ir.Alloca:
		count := m.Use(operands[0][0], "allocates poison or undef")
		if !count.IsConst() || count.Max|m.Layout.Size(in.Elem) > 1<<30 || in.Elem.Scalable {
			semantics.Stuck("it allocates memory of a size that is not fixed")
		}
		result = semantics.Value{m.allocate(in, count.Max*m.Layout.Size(in.Elem), in.Align)}
	case ir.Call:
		result = m.call(in, operands)
	case ir.Load, ir.Store:
		result = m.access(in, operands)
	default:
		result = m.Execute(in, operands)
	}
	if in.Op != ir.Call || in.Callee() == nil || in.Callee().IsDeclaration() {
		m.spend(2 + termWork*(len(m.Terms())-before))
	}
	if m.isOriginal {
		return result
	}
	result = slices.Clone(result)
	for i, x := range result {
		result[i] = m.simplifiedLane(x)
	}
	return result
}

// access is a load or a store. Where volatile ones pin values, they are no effects.
func (m *machine) access(in *ir.Value, operands []semantics.Value) semantics.Value {
	pins := m.round.Pins && !m.isOriginal && in.Flags.Has(ir.Volatile) && in.Order() == ir.NotAtomic
	if !pins || in.Op == ir.Store && in.Args[1].StripCasts().Op != ir.Alloca {
		return m.Execute(in, operands)
	}
	plain := *in
	plain.Flags &^= ir.Volatile
	value := slices.Clone(m.Execute(&plain, operands))
	for i, x := range value {
		value[i] = m.pinned(x)
	}
	return value
}

// pinned returns the bits that a device has for a lane. Those under the poison of an input are unknowns already.
// Of any other poison, and of undef, a lane knows nothing, so they may be any.
func (m *machine) pinned(x semantics.Lane) semantics.Lane {
	open := m.Or(x.Undef, m.And(x.Poison, m.Not(m.anyGivenPoison(x.Poison))))
	if open != m.False {
		x.Bits = m.Ite(open, m.Frozen(x).Bits, x.Bits)
	}
	x.Poison, x.Undef = m.False, m.False
	return x
}

// anyGivenPoison returns the truth of some input being poison, of those on which a truth value depends.
func (m *machine) anyGivenPoison(poison *term.Term) *term.Term {
	found, seen := m.False, map[*term.Term]bool{}
	for work := []*term.Term{poison}; len(work) > 0; {
		t := work[len(work)-1]
		work = work[:len(work)-1]
		switch {
		case seen[t] || t.Width != 1:
		case m.round.givenPoison[t]:
			found = m.Or(found, t)
		default:
			work = append(work, t.Args...)
		}
		seen[t] = true
	}
	m.spend(len(seen))
	return found
}

// checkAccuracy stops at a call of the other side that may err more than one of the original, since both have one name.
func (m *machine) checkAccuracy(call *ir.Value) {
	accuracy := semantics.AccuracyOf(m.Module, call)
	switch {
	case m.isOriginal && accuracy.IsTight:
		m.round.tight[accuracy.Function] = true
	case !m.isOriginal && !accuracy.IsTight && m.round.tight[accuracy.Function]:
		semantics.Stuck("the other's %s may be less accurate", call.Describe())
	}
}

func (m *machine) call(in *ir.Value, operands []semantics.Value) semantics.Value {
	m.checkAccuracy(in)
	callee := m.Enters(in)
	if !m.isOriginal && in.Flags.Has(ir.Tail|ir.MustTail) && in.Intrinsic() == "" {
		isOnStack := func(x semantics.Lane) bool {
			return x.Object != nil && slices.ContainsFunc(m.targets(x), func(t target) bool {
				return t.known != nil && t.known.source != nil
			})
		}
		if slices.ContainsFunc(slices.Concat(operands...), isOnStack) {
			semantics.Stuck("a tail call is given a variable of the stack")
		}
	}
	isUsers := in.Callee() == nil || !in.Callee().IsDeclaration() || !opencl.IsReserved(in.Callee().Name())
	if !m.isOriginal && in.Flags.Has(ir.FastMath) && (isUsers || !in.Type.Scalar().IsFloat()) {
		semantics.Stuck("a proof does not cover fast-math flags on %s", in.Describe())
	}
	if callee == nil || m.round.Settled(callee) {
		return m.Execute(in, operands)
	}
	if !m.isOriginal {
		refuseNewPromises(in, callee.Attrs)
	}
	return m.Returned(in, m.inline(callee, m.Arguments(in, operands)))
}

// UndefinedIf records a fault.
func (m *machine) UndefinedIf(condition *term.Term, why string) {
	if m.isOriginal && condition == m.True && why != reachesUnreachable && why != semantics.Returns {
		// Anything would be proved of this path, which is seldom what its author meant.
		semantics.Stuck("on some path the original always %s", why)
	}
	condition = m.And(m.guard.whole, condition)
	if condition != m.False && !m.isFault[condition] {
		m.isFault[condition] = true
		m.sound = append(m.sound, m.Not(condition))
		m.faults = append(m.faults, fault{condition, why, len(m.events)})
	}
}

// Frozen gives the other side any value. The original takes the same, or the bits that it has.
func (m *machine) Frozen(x semantics.Lane) semantics.Lane {
	if m.isOriginal && !m.round.freezes {
		return m.Defined(x.Bits)
	}
	m.frozen++
	return m.Defined(m.Input(fmt.Sprint(m.name, " frozen ", m.frozen), x.Bits.Width))
}

// Choice is the same unknown on both sides, unless the other side has made its choice.
func (m *machine) Choice(name string, args ...*term.Term) *term.Term {
	if name == semantics.Fuses && m.isOriginal && !m.round.mayFuse {
		return m.Bool(m.round.fuses)
	}
	if name == semantics.KeepsPayload && m.isOriginal && !m.round.hasMinimum {
		return m.False
	}
	return m.Input(name, 1, args...)
}

// Rounded is a function of its own for each leeway.
func (m *machine) Rounded(name, leeway string, exact *term.Term, args []*term.Term) semantics.Lane {
	if leeway == "" {
		return m.Defined(exact)
	}
	if exact.Commutes() {
		return m.Defined(m.ApplyCommuting(name+leeway, exact.Width, nil, args...))
	}
	return m.Defined(m.Input(name+leeway, exact.Width, args...))
}

// Unknown is the same function on both sides.
func (m *machine) Unknown(name string, width int, args ...*term.Term) *term.Term {
	return m.Input(name, width, args...)
}
