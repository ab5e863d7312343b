package prove

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/check/interp"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var (
	programs = flag.Int("programs", 250, "how many random functions to change, and to prove or refute")
	seed     = flag.Uint64("seed", 1, "of those functions")
)

// writer writes a function of two i3 and a pointer. Each choice that a change may flip is written as {a|b|c}.
type writer struct {
	*rand.Rand

	code   strings.Builder
	values []string // the i3 that may be used here
	names  int
	block  string
}

func (w *writer) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.code, format+"\n", args...) }

func (w *writer) define(format string, args ...any) string {
	name := w.name("%v")
	w.line(name[:1]+name+" = "+format, args...)
	return name
}

func (w *writer) operand() string {
	recent := func() string { return w.values[max(w.IntN(len(w.values)), w.IntN(len(w.values)))] }
	if w.IntN(5) == 0 {
		return "{0|1|2|3|-1|-4|1|2|undef|poison}"
	}
	return "{" + recent() + "|" + recent() + "}"
}

func (w *writer) condition() string {
	return w.define("icmp {eq|ne|ult|ule|slt|sge|samesign ult} i3 %s, %s", w.operand(), w.operand())
}

func (w *writer) address() string {
	index := w.define("zext i3 %s to i64", w.operand())
	return w.define("getelementptr {|inbounds} i8, ptr {%%p|%%own|%%own}, i64 {%s|0|1}", index)
}

func (w *writer) start(block string) {
	w.block = block
	w.line("%s:", block)
}

func (w *writer) step(depth int) {
	var made string
	choice := w.IntN(14)
	switch {
	case choice < 4:
		const ops = "{add|add nsw|add nuw|sub|sub nuw|mul|mul nsw|and|or|or disjoint|xor|xor|shl|lshr exact|ashr|urem|sdiv}"
		made = w.define(ops+" i3 %s, %s", w.operand(), w.operand())
	case choice == 4:
		made = w.define("select i1 %s, i3 %s, i3 %s", w.condition(), w.operand(), w.operand())
	case choice == 5:
		made = w.define("{freeze i3|add i3 0,} %s", w.operand())
	case choice == 6:
		made = w.define("call i3 @llvm.{umin|smax|uadd.sat|ssub.sat|ushl.sat}(i3 %s, i3 %s)", w.operand(), w.operand())
	case choice < 9:
		w.line("store i8 %s, ptr %s", w.define("{zext|sext} i3 %s to i8", w.operand()), w.address())
	case choice == 9:
		made = w.define("trunc i8 %s to i3", w.define("load i8, ptr %s", w.address()))
	case choice == 10:
		w.line("call void @llvm.memmove(ptr %s, ptr %s, i64 {1|2}, i1 false)", w.address(), w.address())
	case choice == 11:
		w.line("call void @other(i3 %s)", w.operand())
	case depth > 0:
		made = w.nest(depth, choice == 12)
	}
	if made != "" {
		w.values = append(w.values, made)
	}
}

// nest writes some steps under a branch or in a loop, and returns a value that they give.
func (w *writer) nest(depth int, loops bool) string {
	before, outer, first := w.block, len(w.values), w.operand()
	body, latch, end := w.name("b"), w.name("b"), w.name("b")
	counter, carried := w.name("%i"), w.name("%c")
	if loops {
		w.line("br label %%%s", body)
		w.start(body)
		w.line("%s = phi i3 [ {0|1}, %%%s ], [ %[1]s.next, %%%[3]s ]", counter, before, latch)
		w.line("%s = phi i3 [ %s, %%%s ], [ %[1]s.next, %%%[4]s ]", carried, first, before, latch)
		w.values = append(w.values, counter, carried)
	} else {
		w.line("br i1 %s, label %%%s, label %%%s", w.condition(), body, end)
		w.start(body)
	}
	for range 1 + w.IntN(3) {
		w.step(depth - 1)
	}
	w.line("%s.next = {add|xor} i3 %s, %s", carried, w.operand(), w.operand())
	w.line("br label %%%s", latch)
	w.start(latch)
	w.values = w.values[:outer]
	if !loops {
		w.line("br label %%%s", end)
		w.start(end)
		return w.define("phi i3 [ %s, %%%s ], [ %s.next, %%%s ]", first, before, carried, latch)
	}
	w.line("%s.next = add i3 %[1]s, 1", counter)
	w.line("br i1 %s, label %%%s, label %%%s", w.define("icmp {ne|ult} i3 %s.next, %s", counter, w.operand()), body,
		end)
	w.start(end)
	return carried + ".next"
}

// randomPair returns a function, and the same with a few other choices.
func randomPair(random *rand.Rand) (a, b string) {
	w := &writer{Rand: random, values: []string{"%x", "%y"}}
	w.line("declare void @other(i3)\ndefine i3 @f(i3 %%x, i3 %%y, ptr %%p) <")
	w.start("entry")
	w.line("%%own = alloca i64\nstore {i64|i64|i8} 33, ptr %%own")
	for range 2 + w.IntN(5) {
		w.step(2)
	}
	w.line("ret i3 %s >", w.operand())
	choices := regexp.MustCompile(`\{.*?\}`)
	count, chooser := len(choices.FindAllString(w.code.String(), -1)), random.Uint64()
	spell := func(changed ...int) string {
		picks, at := rand.New(rand.NewPCG(chooser, 0)), 0
		text := choices.ReplaceAllStringFunc(w.code.String(), func(choice string) string {
			options, pick := strings.Split(choice[1:len(choice)-1], "|"), picks.IntN(1000)
			for _, place := range changed {
				if place == at {
					pick++
				}
			}
			at++
			return options[pick%len(options)]
		})
		return strings.NewReplacer("<", "{", ">", "}").Replace(text)
	}
	return spell(), spell(random.IntN(count), random.IntN(2*count))
}

func sideOf(t *testing.T, text string) semantics.Side {
	m, err := irfile.Read(t.Context(), []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return semantics.Side{Module: m, Func: m.LookupFunc("f"), Key: func(g *ir.Global) string { return g.Name() }}
}

// differOnSomeInput runs both on every pair of arguments, poison too.
func differOnSomeInput(runs *interp.Pair) bool {
	for i := range uint64(3 * 64) {
		differ := runs.Try(10_000, func(in *interp.Input) {
			in.Args[0][0], in.Args[1][0], in.Poison = term.Uint(i%8), term.Uint(i/8%8), int(i/64)
			for offset := range int64(10) {
				in.Bytes[interp.Place{Object: interp.BufferKey(2), Offset: offset}] = byte(term.Mix(i, uint64(offset)))
			}
		})
		if differ {
			return true
		}
	}
	return false
}

func TestProofsAgreeWithRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	proved, refuted := 0, 0
	for range *programs {
		a, b := randomPair(random)
		task := Task{Original: sideOf(t, a), Other: sideOf(t, b)}
		task.Settled, task.Promises = func(*ir.Func) bool { return false }, func(*ir.Func) bool { return true }
		result, runs := Function(t.Context(), task, 200_000), interp.NewPair(t.Context(), task.Original, task.Other)
		differ := differOnSomeInput(runs)
		switch {
		case differ && result.Proved:
			t.Fatalf("%s\nwas proved to stand in for\n%s\nbut: %+v", b, a, runs.Counterexample(100_000))
		case differ:
			refuted++
		case result.Proved:
			proved++
		}
	}
	t.Logf("%d were proved and %d refuted", proved, refuted)
	if proved < *programs/4 || refuted < *programs/8 {
		t.Errorf("only %d were proved, and %d refuted", proved, refuted)
	}
}
