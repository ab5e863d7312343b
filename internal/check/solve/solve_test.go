package solve

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/llspv/llspv/internal/check/term"
)

// expression is a term, and a plain way to compute what it must be from two inputs.
type expression struct {
	*term.Term

	value func(x, y *big.Int) *big.Int
}

// generator makes random expressions of two inputs of one width.
type generator struct {
	*rand.Rand
	*term.Builder

	inputBits int
	widths    []int
}

func (g *generator) inputs() (x, y *term.Term) {
	return g.Input("x", g.inputBits), g.Input("y", g.inputBits)
}

func (g *generator) number(width int) *big.Int {
	n := new(big.Int)
	for range 1 + width/64 {
		n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(g.Uint64()))
	}
	edges := []*big.Int{n, n, new(big.Int), big.NewInt(1), big.NewInt(3), big.NewInt(-1), power(g.IntN(width)),
		term.Ones(g.IntN(width)).Big()}
	return term.FromBig(edges[g.IntN(len(edges))], width).Big()
}

// plainly applies an operator of two operands, with no help from package term.
func plainly(op term.Op, width int, x, y *big.Int) *big.Int {
	n, tooFar := new(big.Int), y.Cmp(big.NewInt(int64(width))) >= 0
	switch {
	case op == term.UDiv && y.Sign() == 0:
		return n.SetInt64(-1)
	case op == term.URem && y.Sign() == 0:
		return x
	case op == term.Shl && !tooFar:
		return n.Lsh(x, uint(y.Uint64()))
	case op == term.LShr && !tooFar:
		return n.Rsh(x, uint(y.Uint64()))
	case op == term.Eq && x.Cmp(y) == 0, op == term.Ult && x.Cmp(y) < 0:
		return n.SetInt64(1)
	case op >= term.Shl:
		return n
	}
	operations := [...]func(x, y *big.Int) *big.Int{n.And, n.Or, n.Xor, n.Add, n.Sub, n.Mul, n.Quo, n.Rem}
	return operations[op-term.And](x, y)
}

func (g *generator) expression(width, depth int) expression {
	e := g.unreduced(width, depth)
	return expression{e.Term, func(x, y *big.Int) *big.Int { return new(big.Int).Mod(e.value(x, y), power(width)) }}
}

func (g *generator) unreduced(width, depth int) expression {
	next := func(width int) expression { return g.expression(width, depth-1-g.IntN(2)) }
	other := g.widths[g.IntN(len(g.widths))]
	x, y := g.inputs()
	choice := g.IntN(10)
	switch {
	case depth <= 0 && choice < 3:
		n := g.number(width)
		return expression{g.Word(width, term.FromBig(n, width)), func(_, _ *big.Int) *big.Int { return n }}
	case depth <= 0 && choice < 7:
		return expression{g.Resize(x, width), func(x, _ *big.Int) *big.Int { return x }}
	case depth <= 0:
		return expression{g.SignResize(y, width), func(_, y *big.Int) *big.Int {
			return term.FromBig(y, g.inputBits).Signed(g.inputBits)
		}}
	case choice == 0:
		c, a, b := next(1), next(width), next(width)
		return expression{g.IteOfSums(c.Term, a.Term, b.Term), func(x, y *big.Int) *big.Int {
			return [...]expression{b, a}[c.value(x, y).Uint64()].value(x, y)
		}}
	case choice == 1:
		low := g.IntN(other)
		a := next(low + width + g.IntN(2))
		return expression{g.Extract(a.Term, low, width), func(x, y *big.Int) *big.Int {
			return new(big.Int).Rsh(a.value(x, y), uint(low))
		}}
	case choice == 2 && other < width:
		a, b := next(other), next(width-other)
		return expression{g.Concat(a.Term, b.Term), func(x, y *big.Int) *big.Int {
			return new(big.Int).Add(a.value(x, y), new(big.Int).Lsh(b.value(x, y), uint(other)))
		}}
	case choice == 3:
		a := next(width)
		return expression{g.Not(a.Term), func(x, y *big.Int) *big.Int { return new(big.Int).Not(a.value(x, y)) }}
	case choice == 4:
		a := next(other)
		return expression{g.Resize(a.Term, width), a.value}
	}
	ops := []term.Op{term.And, term.Or, term.Xor, term.Add, term.Add, term.Sub, term.Sub, term.Mul, term.UDiv,
		term.URem, term.Shl, term.LShr}
	op := ops[g.IntN(len(ops))]
	if width == 1 && g.IntN(3) > 0 {
		op, width = term.Eq+term.Op(g.IntN(2)), other
	}
	a, b := next(width), next(width)
	return expression{g.Binary(op, a.Term, b.Term), func(x, y *big.Int) *big.Int {
		return plainly(op, width, a.value(x, y), b.value(x, y))
	}}
}

// evaluate also checks the bound of each term on the way.
func evaluate(t *testing.T, e *term.Term, known map[*term.Term]term.Word) term.Word {
	value, found := known[e]
	if found {
		return value
	}
	var args []term.Word
	for _, arg := range e.Args {
		args = append(args, evaluate(t, arg, known))
	}
	value = e.Eval(args)
	if e.Max != term.Unbounded && term.Uint(e.Max).Less(value) || value.Len() > e.Significant() {
		t.Fatalf("%s is %#x, above its bound %#x", e, value.Big(), e.Max)
	}
	known[e] = value
	return value
}

func TestSimplifyingKeepsValues(t *testing.T) {
	for _, widths := range [][]int{{1, 2, 3, 4, 8}, {1, 8, 32, 63, 64, 65, 128}} {
		g := &generator{rand.New(rand.NewPCG(1, 2)), term.NewBuilder(), widths[3], widths}
		inputX, inputY := g.inputs()
		for range 10_000 {
			e := g.expression(widths[g.IntN(len(widths))], 1+g.IntN(4))
			for range 4 {
				x, y := g.number(g.inputBits), g.number(g.inputBits)
				got := evaluate(t, e.Term, map[*term.Term]term.Word{inputX: term.FromBig(x, 200),
					inputY: term.FromBig(y, 200)})
				want := e.value(x, y)
				if got.Big().Cmp(want) != 0 {
					t.Fatalf("%s is %#x for %#x and %#x, want %#x", e.Spell(9), got.Big(), x, y, want)
				}
			}
		}
	}
}

// TestProofsAgreeWithEveryInput compares expressions that agree on most inputs, so that samples seldom settle it.
// It also asks the algebra alone, which may miss an equality and must never make one up.
func TestProofsAgreeWithEveryInput(t *testing.T) {
	const bits = 4
	g := &generator{rand.New(rand.NewPCG(3, 4)), term.NewBuilder(), bits, []int{1, 2, 3, 4, 7}}
	inputX, inputY := g.inputs()
	type tabled struct {
		*term.Term
		values [1 << (2 * bits)]uint64
	}
	earlier := map[[9]uint64]tabled{}
	outcomes := map[bool]int{}
	for range 4000 {
		b := tabled{Term: g.expression(1+g.IntN(5), 2+g.IntN(3)).Term}
		key := [9]uint64{8: uint64(b.Width)}
		for i := range uint64(len(b.values)) {
			b.values[i] = evaluate(t, b.Term,
				map[*term.Term]term.Word{inputX: term.Uint(i >> bits), inputY: term.Uint(i % (1 << bits))}).Low()
			key[i%8] = b.values[i%8*37%(i+1)]
		}
		a, found := earlier[key]
		earlier[key] = b
		if !found || a.Term == b.Term {
			continue
		}
		equal := a.values == b.values
		outcomes[equal]++
		s := New(t.Context(), g.Builder, &Budget{Left: 10_000_000})
		if s.areEqualSums(s.coneOfPair(a.Term, b.Term, pairEfforts[2]), a.Term, b.Term) && !equal {
			t.Fatalf("the algebra equates %s and %s", a.Spell(9), b.Spell(9))
		}
		c := s.coneOfPair(a.Term, b.Term, effort{everything, 10_000, 0})
		apart, _ := s.searchApart(c, a.Term, b.Term, 100)
		if apart == undecided || (apart == impossible) != equal {
			t.Fatalf("the search gives %d for %s and %s", apart, a.Spell(9), b.Spell(9))
		}
		s.settle(a.Term)
		s.unindexed = append(s.unindexed, a.Term)
		if s.Prove(g.Eq(a.Term, b.Term), nil) != equal {
			t.Fatalf("%s and %s are equal: %t, and the proof says otherwise", a.Spell(9), b.Spell(9), equal)
		}
	}
	if outcomes[true] < 100 || outcomes[false] < 100 {
		t.Errorf("too few pairs of one sort: %v", outcomes)
	}
}

// TestBudgetIsCountedInWork gives the SAT solver a product that it cannot finish.
func TestBudgetIsCountedInWork(t *testing.T) {
	var left [2]int
	for i := range left {
		b, budget := term.NewBuilder(), &Budget{Left: 400_000}
		x, y := b.Input("x", 16), b.Input("y", 16)
		sum := b.Add(b.Mul(b.And(x, y), b.Or(x, y)), b.Mul(b.And(x, b.Not(y)), b.And(b.Not(x), y)))
		if New(t.Context(), b, budget).Prove(b.Eq(sum, b.Mul(x, y)), nil) {
			t.Fatal("it was proved")
		}
		left[i] = budget.Left
	}
	if left[0] != left[1] || left[0] > roundWork {
		t.Errorf("the budgets that are left are %d", left)
	}
}
