package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// flatten gives a select of pointers one spot in each variable, once it may be many more. The offset is then chosen
// here, as for a phi, so that each access along a chain of selects does not branch for every link.
func (t *tracer) flatten(b builder, choice *ir.Value) {
	const mostSpots = 8
	delete(t.places, choice) // a phi may have asked before the operands were flattened
	p := t.placeOf(choice)
	spots := t.appendSpots(nil, p)
	if len(spots) <= mostSpots || slices.ContainsFunc(spots, needsOwnSpot) {
		return
	}
	m := merge{phi: choice}
	for _, spot := range spots {
		m.join(reach{roots: []anchor{{root: spot.root}}, bytes: spot.bytes, modulus: spot.modulus()})
	}
	if len(spots) <= 2*len(m.roots) {
		return
	}
	if len(m.roots) > 1 {
		m.tag = b.choose(p, func(spot *place) *ir.Value { return b.Int32(m.indexOf(spot)) })
	}
	if m.modulus != 0 {
		m.units = b.choose(p, func(spot *place) *ir.Value { return b.count(spot.shifted(-m.bytes), m.modulus) })
	}
	t.places[choice] = t.mergedPlace(m)
}

// needsOwnSpot reports whether a spot is more than an offset, or needs its offset's bounds.
func needsOwnSpot(spot *place) bool {
	return spot.path != nil || spot.coordinate != nil || spot.root.Op == ir.Param
}

func (t *tracer) appendSpots(spots []*place, p *place) []*place {
	t.Spend(1)
	if p.selector == nil {
		return append(spots, p)
	}
	return t.appendSpots(t.appendSpots(spots, p.match), p.other)
}
