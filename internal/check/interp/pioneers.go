package interp

import (
	"github.com/llspv/llspv/internal/check/semantics"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// pioneers has, for each block that a run has reached and returned from, the input that did so in the fewest steps.
type pioneers struct {
	places map[*ir.Block]int // in the lists
	inputs []*Input
	steps  []int
}

func (p *pioneers) note(r *run) {
	if r.ending != returned {
		return
	}
	for _, block := range r.trail {
		at, known := p.places[block]
		switch {
		case !known:
			p.places[block] = len(p.inputs)
			p.inputs, p.steps = append(p.inputs, r.input), append(p.steps, r.steps)
		case r.steps < p.steps[at]:
			p.inputs[at], p.steps[at] = r.input, r.steps
		}
	}
}

// variedInput returns a pioneer with other memory, and with about two arguments and a part of its id drawn again.
func (p *Pair) variedInput() *Input {
	s := (&source{seed: ^uint64(p.trials), mix: "ssnnec", constants: p.constants}).at(0)
	in := p.pioneers.inputs[s.below(len(p.pioneers.inputs))].clone()
	for i, param := range p.a.side.Func.Params {
		if s.below(len(in.Args)) >= 2 {
			continue
		}
		for lane, t := range semantics.LaneTypes(param.Type) {
			in.Args[i][lane] = p.draw(s, t)
		}
	}
	in.Item[s.below(len(in.Item))] = uint64(s.below(3))
	in.filler = &source{seed: s.seed, mix: mixes[s.below(len(mixes))], constants: p.constants}
	return in
}
