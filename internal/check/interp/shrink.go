package interp

import (
	"maps"

	"github.com/llspv/llspv/internal/check/term"
)

// shrink makes the best finding's input simpler, for as long as the two still differ on it.
func (p *Pair) shrink() {
	// Another work-item reads other memory, so the first one needs an input of its own.
	for trial := 0; trial < 2*len(mixes) && p.best.input.Item != [3]uint64{}; trial++ {
		p.simplify(func(in *Input) {
			*in = *p.newInput(trial)
			in.Item = [3]uint64{}
		})
	}

	// Write down the bytes that were read, so that all others can be zero.
	in := p.best.input.clone()
	maps.Copy(in.Bytes, p.best.a.given)
	maps.Copy(in.Bytes, p.best.b.given)
	in.filler, p.best.input = nil, in
	defer func() { p.best.input.dropZeroWords() }()

	p.simplify(func(in *Input) { in.Answers = 0 })
	p.simplify(func(in *Input) { in.Item = [3]uint64{} })
	p.simplify(func(in *Input) { in.Poison = 0 })
	for i, pointer := range in.Pointers {
		if pointer != (Pointer{Buffer: i}) {
			p.simplify(func(in *Input) { in.Pointers[i] = Pointer{Buffer: i} })
		}
	}
	p.clearBytes(sortedPlaces(in.Bytes))
	for i, lanes := range in.Args {
		for lane := range lanes {
			p.shrinkNumber(lanes[lane], func(in *Input, n term.Word) { in.Args[i][lane] = n })
		}
	}
	for _, place := range sortedPlaces(p.best.input.Bytes) {
		p.shrinkNumber(term.Uint(uint64(p.best.input.Bytes[place])), func(in *Input, n term.Word) {
			in.Bytes[place] = byte(n.Low())
		})
	}
}

// simplify keeps a change to the input if the two still differ as plainly.
func (p *Pair) simplify(change func(*Input)) bool {
	if p.steps <= 0 {
		return false
	}
	in := p.best.input.clone()
	change(in)
	p.steps -= len(in.Bytes)
	found, _ := p.compare(in, 2*max(p.best.a.steps, p.best.b.steps)+100)
	if found == nil || p.best.plain && !found.plain {
		return false
	}
	p.best = found
	return true
}

// clearBytes makes as many of some bytes zero as it can, by halves.
func (p *Pair) clearBytes(places []Place) {
	if len(places) == 0 || p.steps <= 0 {
		return
	}
	cleared := p.simplify(func(in *Input) {
		for _, place := range places {
			in.Bytes[place] = 0
		}
	})
	if !cleared && len(places) > 1 {
		p.clearBytes(places[:len(places)/2])
		p.clearBytes(places[len(places)/2:])
	}
}

// shrinkNumber tries 0, 1 and a single bit, and then clears what bits it can, from the top.
func (p *Pair) shrinkNumber(n term.Word, set func(*Input, term.Word)) {
	try := func(smaller term.Word) bool {
		if !smaller.Less(n) || !p.simplify(func(in *Input) { set(in, smaller) }) {
			return false
		}
		n = smaller
		return true
	}
	if n.Is(0) || try(term.Word{}) || try(term.Uint(1)) {
		return
	}
	try(term.Word{}.Above(n.Len()-1, term.Uint(1)))
	for keep := n.Len() / 2; keep > 0 && try(n.Slice(0, keep)); {
		keep /= 2
	}
	for bit := n.Len() - 1; bit >= 0; bit-- {
		if bit < n.Len() && n.Bit(bit) {
			try(n.Slice(0, bit).Above(bit+1, n.Slice(bit+1, n.Len())))
		}
	}
}

// dropZeroWords forgets the aligned groups of four bytes that are all zero.
func (in *Input) dropZeroWords() {
	maps.DeleteFunc(in.Bytes, func(p Place, _ byte) bool {
		for i := range int64(4) {
			if in.Bytes[Place{p.Object, p.Offset&^3 + i}] != 0 {
				return false
			}
		}
		return true
	})
}
