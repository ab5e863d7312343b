package interp

import (
	"cmp"
	"context"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Pair is an original function and another of the same type, and what running them has shown so far.
type Pair struct {
	Agreed int    // on how many inputs the original was defined, and allowed what the other did
	Stuck  string // the first thing that kept a run from ending, if any

	ctx       context.Context
	a, b      player
	places    *places
	constants []term.Word
	trials    int // how many inputs have been drawn
	steps     int // how many are left
	overruns  int // grows when a run is cut off, and shortens the later ones
	best      *finding
	pioneers  pioneers
}

// player is one side, and its machine.
type player struct {
	side    semantics.Side
	machine *semantics.Machine
}

// finding is an input on which the two differ.
type finding struct {
	*difference

	input *Input
	a, b  *run
	rival string // what another work-item must do, if anything
}

// Counterexample is an input on which the other function does what the original may not.
type Counterexample struct {
	Input           []string // a line for each part; all other memory is zero
	Original, Other string   // what each does, such as "returns 3"

	pair    *Pair
	finding *finding
}

// NewPair returns a pair that has not run yet. Its methods fail by [diag.Bail] when the context ends.
func NewPair(ctx context.Context, original, other semantics.Side) *Pair {
	calculator := term.NewCalculator()
	newPlayer := func(side semantics.Side, generous bool) player {
		m := semantics.NewMachine(calculator, side, nil)
		m.Concrete, m.Generous = true, generous
		return player{side, m}
	}
	return &Pair{
		ctx: ctx, a: newPlayer(original, true), b: newPlayer(other, false), places: newPlaces(original),
		constants: constantsOf([]*ir.Func{original.Func, other.Func}), pioneers: pioneers{places: map[milestone]int{}},
	}
}

// Search tries more inputs, until it has drawn a number of them or spent its steps. It reports whether the two
// are now known to differ. After a difference that not every implementation would show, it still seeks a plain one.
func (p *Pair) Search(trials, steps int) bool {
	p.steps, p.overruns = steps, 0
	stuck := semantics.Try(func() {
		for range trials {
			if p.steps <= 0 || p.best != nil && p.best.plain {
				return
			}
			p.trials++
			p.consider(p.newInput(p.trials-1), min(p.steps, steps/3>>p.overruns))
			if p.trials > len(mixes) && len(p.pioneers.list) > 0 && p.best == nil && p.steps > 0 {
				p.varyPioneer()
			}
		}
	})
	p.Stuck = cmp.Or(p.Stuck, stuck)
	return p.best != nil
}

// Try runs one input, whose arguments and memory a change sets, and reports whether the two are now known to differ.
func (p *Pair) Try(steps int, change func(*Input)) bool {
	p.steps = steps
	semantics.Try(func() {
		in := p.newInput(0)
		change(in)
		p.consider(in, steps)
	})
	return p.best != nil
}

func (p *Pair) consider(in *Input, mostSteps int) {
	found, agreed := p.compare(in, mostSteps)
	switch {
	case agreed:
		p.Agreed++
	case found != nil && (p.best == nil || found.plain):
		p.best = found
	}
}

func (p *Pair) run(who player, in *Input, s setting) *run {
	diag.Poll(p.ctx)
	r := execute(who.machine, who.side, in, s)
	p.steps -= r.steps + 1
	if r.steps > s.mostSteps/2 && r.ending != returned {
		p.overruns = min(p.overruns+3, 6)
	}
	if r.ending == unfinished {
		p.Stuck = cmp.Or(p.Stuck, r.why)
	}
	return r
}

// compare runs both on an input. It may find neither a difference nor that they agree.
func (p *Pair) compare(in *Input, mostSteps int) (found *finding, agreed bool) {
	s := setting{places: p.places, mostSteps: mostSteps}
	b := p.run(p.b, in, s)
	if b.ending == unfinished {
		return nil, false
	}
	if p.best == nil { // none is varied after a difference, as while that is made smaller
		p.pioneers.note(b)
	}
	found, agreed = p.explain(in, b, []setting{s})
	if !agreed || len(b.atomics) < 2 || len(b.atomics) > mostAtomics {
		return found, agreed
	}

	// Let another work-item in between two atomic accesses. The original may meet it at any of its own.
	s.rival = rival{at: b.atomics[0], before: 1}
	b = p.run(p.b, in, s)
	var settings []setting
	for s.rival.before = 0; s.rival.before <= mostAtomics+1 && b.ending != unfinished; s.rival.before++ {
		settings = append(settings, s)
	}
	found, _ = p.explain(in, b, settings)
	if found != nil {
		o, offset := b.locate(s.rival.at)
		found.plain = false
		found.rival = "another work-item atomically adds 1 to the byte at " + p.spellPlace(Place{o.key, offset})
	}
	return found, found == nil
}

// mostChoices is how many choices of the original are tried in all their combinations.
const mostChoices = 4

// explain seeks a run of the original, in one of some settings, that allows what the other did.
func (p *Pair) explain(in *Input, b *run, settings []setting) (found *finding, agreed bool) {
	for _, s := range settings {
		s.peer = &b.device
		for opened := 0; s.choices < 1<<opened; s.choices++ {
			a := p.run(p.a, in, s)
			if a.ending != returned {
				return nil, false
			}
			d := p.judge(a, b)
			if d == nil {
				return nil, true
			}
			opened = max(opened, a.opened)
			if opened > mostChoices || len(a.atomics) > mostAtomics && s.rival.at.Bits != nil ||
				p.dependsOnStack(in, a, s) {
				return nil, false
			}
			found = cmp.Or(found, &finding{difference: d, input: in, a: a, b: b})
		}
	}
	return found, false
}

// dependsOnStack reports whether the original does something else when its variables are at other addresses.
func (p *Pair) dependsOnStack(in *Input, a *run, s setting) bool {
	if len(a.stack) == 0 {
		return false
	}
	s.shift = 0x1235_79bd
	moved := p.run(p.a, in, s)
	if moved.ending != returned {
		return true
	}
	isVisible := func(o *object) bool { return o.visible }
	return p.judgeResults(a, moved) != nil || p.judgeEvents(a, moved) != nil ||
		p.judgeMemory(a, moved, a.written(isVisible), moved.written(isVisible), "") != nil
}

// Counterexample returns the smallest input that some steps find, once the two are known to differ.
func (p *Pair) Counterexample(steps int) *Counterexample {
	p.steps = steps
	semantics.Try(p.shrink)
	found := p.best
	lines := p.spellInput(found.input)
	if found.rival != "" {
		lines = append(lines, found.rival)
	}
	if found.input.Answers != 0 {
		lines = append(lines, "the functions of other modules return numbers other than zero")
	}
	return &Counterexample{Input: append([]string{}, lines...), Original: found.original, Other: found.other, pair: p,
		finding: found}
}
