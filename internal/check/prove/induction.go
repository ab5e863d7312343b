package prove

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// This file relates the two sides at a pair of cuts. Their values, and their private variables, are taken apart
// into cells of a byte each, so that it does not matter in which types either side holds them. The relation starts
// as strong as can be, and is weakened until every arrival bears it out.

// state is what one side holds at a cut.
type state struct {
	values    []*ir.Value
	variables []*object
	lanes     []semantics.Lane // those of the values, and then for each variable its bytes and whether it is alive
	counts    []int            // how many lanes each value has
}

// longestVariableInLoop is the size of the largest variable that is related byte by byte.
const longestVariableInLoop = 512

func (m *machine) statesAt(exits []exit) []*state {
	states := make([]*state, len(exits))
	for i, e := range exits {
		if e.cut == nil {
			continue
		}
		s := &state{values: m.round.flowOf(m.side.Func).liveAt(e.cut), variables: slices.Clone(m.variables)}
		for _, v := range s.values {
			s.lanes, s.counts = append(s.lanes, e.values[v.ID]...), append(s.counts, len(e.values[v.ID]))
		}
		for _, o := range s.variables {
			if o.size.Max > longestVariableInLoop {
				m.letEscape(o)
			}
			read := m.viewOf(target{m.True, o.number, o, o.start}, e.guard)
			for offset := range o.size.Max {
				s.lanes = append(s.lanes, m.simplifiedLane(read(m.Uint(o.size.Width, offset))))
			}
			s.lanes = append(s.lanes, m.Defined(o.alive))
		}
		states[i] = s
	}
	return states
}

// cellBits is the width in which cells are compared.
const cellBits = semantics.ObjectBits

// cell is a byte of a lane, or its object.
type cell struct {
	semantics.Lane

	width int // how many of its bits the lane has
	lane  int
	side  *machine
}

// cellsOf returns the cells of a state. Each lane ends with its object.
func (m *machine) cellsOf(s *state) []cell {
	var cells []cell
	for i, x := range s.lanes {
		for at := 0; at < x.Bits.Width; at += 8 {
			width := min(8, x.Bits.Width-at)
			part := semantics.Lane{Bits: m.Resize(m.Extract(x.Bits, at, width), cellBits), Poison: x.Poison,
				Undef: x.Undef}
			cells = append(cells, cell{part, width, i, m})
		}
		cells = append(cells, cell{m.Defined(cmp.Or(x.Object, m.NoObject())), cellBits, i, m})
	}
	m.spend(2 * len(cells))
	return cells
}

// relation is what is believed of the cells at a pair of cuts: first those of the original, then the other's.
type relation struct {
	// classes has 0 for a cell that stays as it first arrived. Cells of another class hold one value: the
	// original's allow it, and it allows the other's.
	classes []int

	broken map[int]bool // the conditions of the first arrival that another does not meet

	mayBePoison, mayBeUndef []bool // of the value of a cell's class
	dirty                   bool   // the outside memory may hold poison
}

// joint is a pair of cuts that the two sides reach together.
type joint struct {
	*relation

	cuts       [2]*ir.Block
	states     [2]*state    // at the first arrival
	cells      []cell       // likewise
	conditions []*term.Term // those under which the first arrival came all the way
}

// arrival is a way to reach a joint.
type arrival struct {
	*joint

	states  [2]*state
	cells   []cell
	when    *term.Term
	assumed []*term.Term
	written []write // by the other side, to the outside memory
	clean   bool    // that held no poison before
}

// standing returns the conditions that hold at each arrival. A nil joint is the start of the functions.
func (j *joint) standing() []*term.Term {
	var conditions []*term.Term
	for i := 0; j != nil && i < len(j.conditions); i++ {
		if !j.broken[i] {
			conditions = append(conditions, j.conditions[i])
		}
	}
	return conditions
}

func (r *round) arrive(from *joint, cuts [2]*ir.Block, states [2]*state, when *term.Term, assumed []*term.Term) {
	cells := append(r.a.cellsOf(states[0]), r.b.cellsOf(states[1])...)
	at := slices.IndexFunc(r.joints, func(j *joint) bool { return j.cuts == cuts })
	if at < 0 {
		known := r.relations[cuts]
		if known == nil || len(known.classes) != len(cells) { // a variable may have escaped since
			n := len(cells)
			known = &relation{classes: make([]int, n), mayBePoison: make([]bool, n), mayBeUndef: make([]bool, n)}
			known.broken, r.relations[cuts] = map[int]bool{}, known
		}
		at = len(r.joints)
		r.joints = append(r.joints, &joint{known, cuts, states, cells, append(from.standing(), when)})
	}
	j := r.joints[at]
	for side, s := range states {
		if !slices.Equal(s.variables, j.states[side].variables) || !slices.Equal(s.counts, j.states[side].counts) {
			semantics.Stuck("it allocates memory in a loop")
		}
	}
	r.arrivals = append(r.arrivals, arrival{j, states, cells, when, assumed, r.b.outside, r.b.firstClean})
}

// members returns the cells of each class but 0, in order.
func (rel *relation) members() [][]int {
	var members [][]int
	for i, class := range rel.classes {
		if class > 0 {
			list := ir.ByID(&members, int32(class-1))
			*list = append(*list, i)
		}
	}
	return members
}

// widthOf returns how many bits the value of a class has.
func (j *joint) widthOf(members []int) int {
	width := cellBits
	for _, i := range members {
		width = min(width, j.cells[i].width)
	}
	return width
}

// resume returns the values, and sets the variables, of any state that a joint's relation allows.
func (m *machine) resume(j *joint, name string) []semantics.Value {
	cells := slices.Clone(j.cells)
	for class, members := range j.members() {
		if len(members) == 0 {
			continue
		}
		witness, name := members[len(members)-1], fmt.Sprint(name, " class ", class)
		value := m.Defined(m.Resize(m.Input(name, j.widthOf(members)), cellBits))
		if j.mayBePoison[witness] {
			value.Poison = m.Input(name+" poison", 1)
		}
		if j.mayBeUndef[witness] {
			value.Undef = m.Input(name+" undef", 1)
		}
		for _, i := range members {
			cells[i].Lane = value
		}
	}

	s := j.states[m.index()]
	lanes, at := slices.Clone(s.lanes), slices.IndexFunc(cells, func(c cell) bool { return c.side == m })
	for i, x := range lanes {
		end := at + (x.Bits.Width+7)/8 // its object
		if slices.Max(j.classes[at:end]) > 0 {
			var parts []semantics.Lane
			for _, c := range cells[at:end] {
				c.Bits = m.Resize(c.Bits, c.width)
				parts = append(parts, c.Lane)
			}
			lanes[i] = m.Join(parts)
			lanes[i].Object = x.Object
		}
		if j.classes[end] > 0 {
			lanes[i].Object = m.Concat(m.Resize(cells[end].Bits, cellBits-1), m.True)
		}
		at = end + 1
	}

	values := make([]semantics.Value, m.side.Func.NumValues())
	for i, v := range s.values {
		values[v.ID], lanes = lanes[:s.counts[i]], lanes[s.counts[i]:]
	}
	m.variables = slices.Clone(s.variables)
	for _, o := range m.variables {
		o.writes = nil
		m.Write(m.True, m.pointerTo(o), lanes[:o.size.Max])
		o.alive, lanes = lanes[o.size.Max].Bits, lanes[o.size.Max+1:]
	}
	return values
}

// checkRelations starts the round again if it had to weaken a relation. Samples do most of that, and proofs the rest.
func (r *round) checkRelations() {
	for _, check := range [...]func(arrival) bool{r.releaseBySamples, r.splitBySamples, r.dropConditions,
		r.releaseByProof, r.splitByProof} {
		weakened := false
		for _, a := range r.arrivals {
			weakened = check(a) || weakened
		}
		if weakened {
			panic(again{})
		}
	}
}

func (r *round) dropConditions(a arrival) bool {
	weakened := false
	for i, condition := range a.conditions {
		if !a.broken[i] && !slices.Contains(a.assumed, condition) && !r.holds(r.Implies(a.when, condition), a.assumed) {
			a.broken[i], weakened = true, true
		}
	}
	return weakened
}

// release frees the cells that changed selects from staying as they were. Any of them may belong with any other.
func (r *round) release(a arrival, changed func(now, first semantics.Lane) bool) bool {
	released := false
	for i, c := range a.cells {
		first := a.joint.cells[i]
		if a.classes[i] == 0 && c.Lane != first.Lane && changed(c.Lane, first.Lane) {
			a.classes[i], released = 1, true
		}
	}
	if released {
		for i, class := range a.classes {
			a.classes[i] = min(class, 1)
		}
	}
	return released
}

func (r *round) areSame(x, y semantics.Lane) *term.Term {
	return r.All(r.Eq(x.Bits, y.Bits), r.Eq(x.Poison, y.Poison), r.Eq(x.Undef, y.Undef))
}

func (r *round) releaseBySamples(a arrival) bool {
	samples := r.Witnesses(a.when, a.assumed)
	return r.release(a, func(now, first semantics.Lane) bool {
		return r.Witnesses(r.Not(r.areSame(now, first)), nil)&samples != 0
	})
}

func (r *round) releaseByProof(a arrival) bool {
	return r.release(a, func(now, first semantics.Lane) bool {
		return !r.holds(r.Implies(a.when, r.areSame(now, first)), a.assumed)
	})
}

// regroup splits each class by a key.
func (rel *relation) regroup(key func(cell int) uint64) bool {
	next, split := len(rel.members())+1, false
	for _, members := range rel.members() {
		classes := map[uint64]int{}
		for _, i := range members {
			k := key(i)
			_, known := classes[k]
			if !known && len(classes) > 0 {
				classes[k], split = next, true
				next++
			} else if !known {
				classes[k] = rel.classes[i]
			}
			rel.classes[i] = classes[k]
		}
	}
	return split
}

func (r *round) splitBySamples(a arrival) bool {
	samples, weakened := r.Witnesses(a.when, a.assumed), false
	for i, c := range a.cells {
		if a.classes[i] == 0 {
			continue
		}
		// a pointer that moves cannot be told from its side's own base
		c.side.publish(a.states[c.side.index()].lanes[c.lane])
		poison, undef := r.Witnesses(c.Poison, nil)&samples != 0, r.Witnesses(c.Undef, nil)&samples != 0
		weakened = weakened || poison && !a.mayBePoison[i] || undef && !a.mayBeUndef[i]
		a.mayBePoison[i], a.mayBeUndef[i] = a.mayBePoison[i] || poison, a.mayBeUndef[i] || undef
	}
	return a.regroup(func(i int) uint64 {
		return r.Fingerprint(a.cells[i].Bits, samples) + uint64(a.cells[i].width/cellBits)
	}) || weakened
}

// splitByProof takes the last cell of each class for its value, since that is the other side's if any is.
func (r *round) splitByProof(a arrival) bool {
	holds := func(goal *term.Term) bool { return r.holds(r.Implies(a.when, goal), a.assumed) }
	weakened := false
	keys := make([]uint64, len(a.cells))
	for _, members := range a.members() {
		if len(members) == 0 {
			continue
		}
		witness := members[len(members)-1]
		value := a.cells[witness].Lane
		value.Bits = r.Resize(r.Resize(value.Bits, a.widthOf(members)), cellBits)
		if !a.mayBePoison[witness] && !holds(r.Not(value.Poison)) {
			a.mayBePoison[witness], weakened = true, true
		}
		if !a.mayBeUndef[witness] && !holds(r.Not(value.Undef)) {
			a.mayBeUndef[witness], weakened = true, true
		}
		failed := 0
		for _, i := range members {
			was, is := value, a.cells[i].Lane
			if a.cells[i].side.isOriginal {
				was, is = is, was
			}
			if !holds(r.refines(was, is)) {
				keys[i], failed = uint64(a.cells[i].width), failed+1
			}
		}
		standsApart := func(i int) bool { return keys[i] != keys[witness] }
		if failed == len(members) && !slices.ContainsFunc(members, standsApart) {
			semantics.Stuck("it found no relation between the values of two loops")
		}
	}
	isClean := func(w write) bool {
		return w.address != nil && w.size == nil && holds(r.Not(r.All(w.guard.whole, w.when, r.b.IsUnusable(w.value))))
	}
	if !a.dirty && (!a.clean || slices.ContainsFunc(a.written, func(w write) bool { return !isClean(w) })) {
		a.dirty, weakened = true, true
	}
	return a.regroup(func(i int) uint64 { return keys[i] }) || weakened
}
