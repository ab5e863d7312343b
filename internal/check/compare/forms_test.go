package compare

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var expressions = flag.Int("expressions", 2000, "how many random expressions to sort by their normal form")

// expression is code that computes %name from an i1 %c and an i4 %x, with its value for each of their 32 values.
type expression struct {
	code, name string
	bits       int
	values     [32]int
}

const poison = -1

func signed(n, bits int) int { return int(signExtend(uint64(n), bits)) }

type generator struct {
	*rand.Rand

	names int
}

func (g *generator) pick(words string) string {
	all := strings.Split(words, "|")
	return all[g.IntN(len(all))]
}

// apply returns an instruction on operands. compute is not asked about a poison first operand.
func (g *generator) apply(bits int, text string, compute func(x, y, z int) (result int, defined bool),
	operands ...expression) expression {
	g.names++
	e := expression{name: fmt.Sprintf("%%v%d", g.names), bits: bits}
	var names []any
	for _, o := range operands {
		e.code, names = e.code+o.code, append(names, o.name)
	}
	e.code += e.name + " = " + fmt.Sprintf(text, names...) + "\n"
	for i := range e.values {
		var in [3]int
		for j, o := range operands {
			in[j] = o.values[i]
		}
		result, defined := compute(in[0], in[1], in[2])
		e.values[i] = result & (1<<bits - 1)
		if !defined || result == poison && len(operands) == 3 || in[0] == poison ||
			len(operands) == 2 && in[1] == poison {
			e.values[i] = poison
		}
	}
	return e
}

func (g *generator) leaf(bits int) expression {
	n := g.IntN(1 << bits)
	e, value := expression{name: fmt.Sprint(signed(n, bits)), bits: bits}, func(int) int { return n }
	variable := g.IntN(3) > 0
	switch {
	case variable && bits == 1:
		e.name, value = "%c", func(i int) int { return i & 1 }
	case variable && bits == 4:
		e.name, value = "%x", func(i int) int { return i >> 1 }
	}
	for i := range e.values {
		e.values[i] = value(i)
	}
	return e
}

func (g *generator) expression(bits, depth int) expression {
	other, wrap := 1<<g.IntN(3), g.pick("|||nuw|nsw")
	fits := func(unsigned, asSigned int) bool {
		return (wrap != "nuw" || unsigned>>bits == 0) && (wrap != "nsw" || signed(asSigned, bits) == asSigned)
	}
	next := func(bits int) expression { return g.expression(bits, g.IntN(depth)) }
	choice := g.IntN(4)
	switch {
	case depth == 0:
		return g.leaf(bits)
	case choice == 0 && other > bits:
		return g.apply(bits, fmt.Sprintf("trunc %s i%d %%s to i%d", wrap, other, bits),
			func(x, _, _ int) (int, bool) { return x, fits(x, signed(x, other)) }, next(other))
	case choice == 0 && other < bits:
		op := g.pick("zext|zext nneg|sext")
		return g.apply(bits, fmt.Sprintf("%s i%d %%s to i%d", op, other, bits), func(x, _, _ int) (int, bool) {
			return map[bool]int{true: signed(x, other), false: x}[op == "sext"],
				op != "zext nneg" || signed(x, other) >= 0
		}, next(other))
	case choice == 1:
		return g.apply(bits, fmt.Sprintf("select i1 %%s, i%d %%s, i%[1]d %%s", bits),
			func(c, x, y int) (int, bool) { return [...]int{y, x}[c&1], true }, next(1), next(bits), next(bits))
	case choice == 2 && bits == 1:
		pred := g.pick("eq|ne|slt|ugt")
		return g.apply(1, fmt.Sprintf("icmp %s i%d %%s, %%s", pred, other), func(x, y, _ int) (int, bool) {
			return int(bit(map[string]bool{"eq": x == y, "ne": x != y, "slt": signed(x, other) < signed(y, other),
				"ugt": x > y}[pred])), true
		}, next(other), next(other))
	}
	op := g.pick("add|sub|mul|and|xor")
	if op == "and" || op == "xor" {
		wrap = ""
	}
	compute := func(x, y int) int {
		return map[string]int{"add": x + y, "sub": x - y, "mul": x * y, "and": x & y, "xor": x ^ y}[op]
	}
	return g.apply(bits, fmt.Sprintf("%s %s i%d %%s, %%s", op, wrap, bits),
		func(x, y, _ int) (int, bool) {
			return compute(x, y), fits(compute(x, y), compute(signed(x, bits), signed(y, bits)))
		}, next(bits), next(bits))
}

func (e *expression) module() []byte {
	return fmt.Appendf(nil, "define i%d @f(i1 %%c, i4 %%x) {\n%sret i%[1]d %[3]s\n}", e.bits, e.code, e.name)
}

// TestNormalFormsKeepTruthTables compares random expressions that have one normal form, flags aside. What passes must compute the same.
func TestNormalFormsKeepTruthTables(t *testing.T) {
	g := &generator{Rand: rand.New(rand.NewPCG(5, 6))}
	earlier, passed := map[uint64][]expression{}, 0
	for range *expressions {
		b := g.expression(1<<g.IntN(3), 1+g.IntN(3))
		m := read(t, b.module())
		words := newVocabulary()
		for bits := range 5 { // so that each width has the same number every time
			words.integer(bits)
		}
		form := newGraph(newSide(m, words, false), m.Funcs[0])
		form.rehash(false)
		hash := form.blocks[0].anchors[0].args[0].hash
		alikes := earlier[hash]
		for _, a := range alikes[max(len(alikes)-2, 0):] {
			if compare(t, a.module(), b.module()).Verdict > Equivalent {
				continue
			}
			passed++
			if !slices.EqualFunc(a.values[:], b.values[:],
				func(was, is int) bool { return was == poison || was == is }) {
				t.Fatalf("%s\npassed for\n%s", b.module(), a.module())
			}
		}
		earlier[hash] = append(alikes, b)
	}
	if passed < *expressions/10 {
		t.Errorf("only %d pairs passed", passed)
	}
}
