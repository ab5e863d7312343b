package interp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/semantics"
)

// difference is something that the other function did, and the original may not.
type difference struct {
	original, other string // what each does, as the end of a sentence

	// plain says that both give a definite value, so that any implementation of LLVM shows the difference.
	plain bool
}

// judge compares a run of the original that returned with one of the other. It returns nil if a allows b.
func (p *Pair) judge(a, b *run) *difference {
	if b.ending != returned {
		return &difference{original: "returns", other: b.why + ", at " + b.at.Describe(), plain: b.ending == trapped}
	}
	d := cmp.Or(p.judgeResults(a, b), p.judgeEvents(a, b))
	if d != nil {
		return d
	}
	isVisible := func(o *object) bool { return o.visible }
	return cmp.Or(p.judgeMemory(a, b, a.written(isVisible), b.written(isVisible), ""), p.judgeBounds(a, b))
}

// allows reports whether a lane of the original's run allows one of the other's.
func allows(a *run, was, is semantics.Lane) bool {
	switch {
	case was.Poison.Is(1):
		return true
	case is.Poison.Is(1):
		return false
	case was.Undef.Is(1) || was.AnyNaN && is.Undef.Is(0) && isNaN(is.Bits):
		return true
	case is.Undef.Is(1):
		return false
	case was.Object != nil && !a.isNamed(was):
		return true // the address of a variable that only this side has means nothing
	}
	width := was.Bits.Width - int(was.Padding)
	return was.Bits.Value.Slice(0, width).Equal(is.Bits.Value.Slice(0, width))
}

// isNamed reports whether a pointer is null, or is to something that both sides have.
func (r *run) isNamed(p semantics.Lane) bool {
	o, _ := r.locate(p)
	return o == nil || o.key != "" && !strings.HasPrefix(o.key, ownKey)
}

func isDefinite(lanes ...semantics.Lane) bool {
	return !slices.ContainsFunc(lanes, func(x semantics.Lane) bool { return x.Poison.Is(1) || x.Undef.Is(1) })
}

// firstMisfit returns the first lane that a's does not allow, or -1.
func firstMisfit(a *run, was, is semantics.Value) int {
	for i := range min(len(was), len(is)) {
		if was[i].Bits.Width == is[i].Bits.Width && !allows(a, was[i], is[i]) {
			return i
		}
	}
	return -1
}

func (p *Pair) judgeResults(a, b *run) *difference {
	i := firstMisfit(a, a.result, b.result)
	if i < 0 {
		return nil
	}
	t := a.side.Func.Result()
	return &difference{
		original: "returns " + spellValue(t, a.result),
		other:    "returns " + spellValue(t, b.result),
		plain:    isDefinite(a.result[i], b.result[i]),
	}
}

// judgeEvents wants the same calls of other modules, and no fewer barriers, with the same memory at each.
func (p *Pair) judgeEvents(a, b *run) *difference {
	of := func(r *run, sort semantics.Sort) []event {
		return slices.DeleteFunc(slices.Clone(r.events), func(e event) bool { return e.effect.Sort != sort })
	}
	if len(a.events) == mostEvents || len(b.events) == mostEvents {
		return nil
	}
	was, is := neededCalls(a, b, of(a, semantics.External), of(b, semantics.External))
	for i := range max(len(was), len(is)) {
		if i >= len(was) || i >= len(is) || !sameCall(a, b, was[i].effect, is[i].effect) {
			return &difference{original: spellCall(was, i), other: spellCall(is, i), plain: true}
		}
	}
	was, is = of(a, semantics.Barrier), of(b, semantics.Barrier)
	if len(is) < len(was) {
		return &difference{original: fmt.Sprint("waits at barrier number ", len(is)+1), other: "does not"}
	}
	for i := range was {
		if len(is) > len(was) {
			break
		}
		maps.DeleteFunc(is[i].memory, func(c cell, _ semantics.Lane) bool {
			return !fences(was[i].effect, b.shared[c.number].space)
		})
		d := p.judgeMemory(a, b, was[i].memory, is[i].memory, fmt.Sprint(" at barrier number ", i+1))
		if d != nil {
			d.plain = false
			return d
		}
	}
	return nil
}

// neededCalls leaves out the calls that change nothing. Where the original says so of a call, it holds of the other's
// same call too, whatever that says.
func neededCalls(a, b *run, was, is []event) (neededWas, neededIs []event) {
	is = slices.DeleteFunc(is, func(e event) bool {
		return e.isOptional || slices.ContainsFunc(was, func(own event) bool {
			return own.isOptional && sameCall(a, b, own.effect, e.effect)
		})
	})
	return slices.DeleteFunc(was, func(e event) bool { return e.isOptional }), is
}

func sameCall(a, b *run, was, is *semantics.Effect) bool {
	return a.side.Key(&was.Callee.Global) == b.side.Key(&is.Callee.Global) &&
		(len(was.Args) != len(is.Args) || firstMisfit(a, was.Args, is.Args) < 0)
}

// judgeMemory compares the bytes that either side has written.
func (p *Pair) judgeMemory(a, b *run, was, is map[cell]semantics.Lane, when string) *difference {
	// held returns a byte as it is for one side, which may never have used the object.
	held := func(r *run, written map[cell]semantics.Lane, c cell) semantics.Lane {
		value, found := written[c]
		if found {
			return value
		}
		o := r.shared[c.number]
		if o != nil && c.offset < o.high {
			return r.firstByte(o, c.offset)
		}
		o = a.shared[c.number]
		if o != nil && c.offset < o.high {
			return a.firstByte(o, c.offset)
		}
		return b.firstByte(b.shared[c.number], c.offset)
	}
	for _, c := range sortedCells(was, is) {
		x, y := held(a, was, c), held(b, is, c)
		if allows(a, x, y) {
			continue
		}
		o, start := cmp.Or(a.shared[c.number], b.shared[c.number]), c.offset&^3
		spell := func(r *run, written map[cell]semantics.Lane) string {
			var bytes []string
			for offset := start; offset < min(start+4, o.high); offset++ {
				bytes = append(bytes, spellByte(held(r, written, cell{c.number, offset})))
			}
			return "leaves " + strings.Join(bytes, " ") + " at " + p.spellPlace(Place{o.key, start}) + when
		}
		return &difference{original: spell(a, was), other: spell(b, is), plain: isDefinite(x, y)}
	}
	return nil
}

// judgeBounds finds an access beyond all that the original needs of a buffer. A device has memory in whole words.
func (p *Pair) judgeBounds(a, b *run) *difference {
	for _, number := range slices.Sorted(maps.Keys(b.shared)) {
		was, is := a.shared[number], b.shared[number]
		if is.global != nil || was == nil {
			continue
		}
		from, to := was.reached.from-3, was.reached.to+3
		if is.touched.from < from || is.touched.to > to {
			spell := func(s span) string {
				return fmt.Sprintf("bytes %d to %d of %s", s.from, s.to-1, p.spellObject(is.key))
			}
			return &difference{original: "needs only " + spell(was.reached), other: "accesses " + spell(is.touched)}
		}
	}
	return nil
}
