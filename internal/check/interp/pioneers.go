package interp

import (
	"math/bits"

	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Few fresh inputs get past a kernel's guards and through its loops, so the search varies those that did.

// milestone is a block that a run enters for the first, second, fourth or eighth time.
type milestone struct {
	block *ir.Block
	time  int
}

// pioneer is the input that passed a milestone, and returned, in the fewest steps.
type pioneer struct {
	input *Input
	steps int
}

type pioneers struct {
	places map[milestone]int // in the list
	list   []pioneer
}

func (p *pioneers) note(r *run) {
	const lastTime = 8
	if r.ending != returned {
		return
	}
	times := map[*ir.Block]int{}
	for _, block := range r.trail {
		times[block]++
		passed := milestone{block, times[block]}
		if passed.time > lastTime || bits.OnesCount(uint(passed.time)) != 1 {
			continue
		}
		at, known := p.places[passed]
		switch {
		case !known:
			p.places[passed] = len(p.list)
			p.list = append(p.list, pioneer{r.input, r.steps})
		case r.steps < p.list[at].steps:
			p.list[at] = pioneer{r.input, r.steps}
		}
	}
}

// draw favours those that went far.
func (p *pioneers) draw(s *source) pioneer {
	one, other := p.list[s.below(len(p.list))], p.list[s.below(len(p.list))]
	if other.steps > one.steps {
		return other
	}
	return one
}

// varyPioneer tries a pioneer with other memory, and with about two arguments and a part of its id drawn again.
func (p *Pair) varyPioneer() {
	const leastSteps, mostGrowth = 1000, 8 // a run that takes far longer than its pioneer's may never end
	s := (&source{seed: ^uint64(p.trials), mix: "ssnnec", constants: p.constants}).at(0)
	from := p.pioneers.draw(s)
	in := from.input.clone()
	for i, param := range p.a.side.Func.Params {
		if s.below(len(in.Args)) >= 2 {
			continue
		}
		for lane, t := range semantics.LaneTypes(param.Type) {
			in.Args[i][lane] = p.draw(s, t)
		}
	}
	in.Item[s.below(len(in.Item))] = uint64(s.below(3))
	memory := [...]string{"w", mixes[s.below(len(mixes))]}
	in.filler = &source{seed: s.seed, mix: memory[s.below(len(memory))], constants: p.constants}
	overruns := p.overruns
	p.consider(in, min(p.steps, leastSteps+mostGrowth*from.steps))
	p.overruns = overruns // a cut at this low limit is no reason to shorten the fresh runs
}
