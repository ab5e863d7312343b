package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// reach is what is known of all the places that a pointer may be.
type reach struct {
	roots          []*ir.Value
	bytes, modulus int64 // each offset is bytes plus a multiple of modulus
	element        bool
	coordinate     *ir.Type
}

// join widens r to hold other, and reports whether that changed it.
func (r *reach) join(other reach) bool {
	old := *r
	if len(other.roots) == 0 {
		return false
	}
	if len(r.roots) == 0 {
		r.bytes = other.bytes
	}
	for _, root := range other.roots {
		if !slices.Contains(r.roots, root) {
			r.roots = append(slices.Clip(r.roots), root)
		}
	}
	r.modulus, r.element = gcd(gcd(r.modulus, other.modulus), r.bytes-other.bytes), r.element || other.element
	if r.coordinate == nil {
		r.coordinate = other.coordinate
	}
	return len(r.roots) != len(old.roots) || r.modulus != old.modulus || r.element != old.element || r.coordinate != old.coordinate
}

func isMergedReference(in *ir.Value) bool { return in.Op == ir.Phi && vulkan.IsReference(in.Type) }

// findReach follows every pointer through the phis, until nothing changes.
func (t *tracer) findReach(f *ir.Func) map[*ir.Value]reach {
	all := map[*ir.Value]reach{}
	var of func(v *ir.Value) reach
	through := func(m move) reach {
		r := of(m.from)
		r.bytes, r.modulus, r.element = clamp(r.bytes+m.bytes), gcd(r.modulus, m.modulus()), r.element || m.element != nil
		if m.coordinate != nil {
			r.coordinate = m.coordinate.Type
		}
		return r
	}
	of = func(v *ir.Value) reach {
		if v.IsInst() || isNowhere(v) {
			return all[v]
		}
		if m, ok := t.moveOf(v); ok {
			return through(m)
		}
		return reach{roots: []*ir.Value{v}}
	}
	for changed := true; changed; {
		changed = false
		for in := range f.Insts() {
			if !vulkan.IsReference(in.Type) {
				continue
			}
			r := all[in]
			if m, ok := t.moveOf(in); ok {
				changed = r.join(through(m)) || changed
			} else if in.Op != ir.Phi && in.Op != ir.Select {
				changed = r.join(reach{roots: []*ir.Value{in}}) || changed
			} else {
				for _, arg := range in.Args {
					changed = vulkan.IsReference(arg.Type) && r.join(of(arg)) || changed
				}
			}
			t.Spend(len(r.roots))
			all[in] = r
		}
	}
	return all
}

// merge is the numbers that stand for a phi of pointers or handles. Those that it does not need are nil.
type merge struct {
	reach
	phi                             *ir.Value
	tag, units, element, coordinate *ir.Value
}

// splitPhis gives each phi of pointers or handles a place, whose numbers are new phis.
func (t *tracer) splitPhis(f *ir.Func) {
	if !f.HasInst(isMergedReference) {
		return
	}
	all := t.findReach(f)
	var merges []merge
	for _, block := range f.Blocks {
		var added []*ir.Value
		for _, phi := range block.Phis() {
			if !isMergedReference(phi) {
				continue
			}
			part := func(needed bool, typ *ir.Type) *ir.Value {
				if !needed {
					return nil
				}
				added = append(added, f.NewValue(ir.Phi, typ))
				return added[len(added)-1]
			}
			r := all[phi]
			m := merge{r, phi, part(len(r.roots) > 1, t.I32), part(r.modulus != 0, t.I32), part(r.element, t.I32), part(r.coordinate != nil, r.coordinate)}
			merges, t.places[phi] = append(merges, m), t.mergedPlace(m)
			for _, root := range r.roots {
				if r.element && vulkan.IsDescriptorArray(root) { // threads may come by different edges
					vulkan.MarkNonUniform(t.Module, root)
				}
			}
		}
		block.Insts = append(added, block.Insts...)
	}
	for _, m := range merges {
		t.At(m.phi)
		t.feed(f, m)
	}
}

func (t *tracer) mergedPlace(m merge) *place {
	p := &place{root: t.Poison(m.phi.Type)}
	for i, root := range m.roots {
		spot := &place{root: root, element: m.element, offset: offset{bytes: m.bytes}}
		if m.units != nil {
			spot.terms = []term{{m.units, m.modulus, facts{low: -unbounded, high: unbounded}}}
		}
		if root.Type.Space == vulkan.HandleSpace {
			spot.coordinate = m.coordinate
		}
		if i > 0 {
			spot = &place{selector: m.tag, key: t.Int32(i), match: spot, other: p}
		}
		p = spot
	}
	return p
}

// feed computes, at the end of each predecessor, what the new phis take from it.
func (t *tracer) feed(f *ir.Func, m merge) {
	fed := map[*ir.Block]int{} // a block that comes twice must give one value
	edge := 0
	for value, from := range m.phi.Incoming() {
		b, done := t.before(f, from)
		earlier, again := fed[from]
		give := func(phi *ir.Value, of func(*place) *ir.Value) {
			switch {
			case phi == nil:
			case again:
				phi.AddIncoming(phi.Args[2*earlier], from)
			default:
				phi.AddIncoming(b.choose(t.placeOf(value), func(p *place) *ir.Value {
					if !isNowhere(p.root) {
						if v := of(p); v != nil && v.Type == phi.Type {
							return v
						} else if v != nil {
							t.Refuse("access each image by itself", "a choice between texels of images of different dimensions has no logical form")
						}
					}
					return b.Zero(phi.Type)
				}), from)
			}
		}
		give(m.tag, func(p *place) *ir.Value { return b.Int32(slices.Index(m.roots, p.root)) })
		give(m.units, func(p *place) *ir.Value { return b.count(p.shifted(-m.bytes), m.modulus) })
		give(m.coordinate, func(p *place) *ir.Value { return p.coordinate })
		give(m.element, func(p *place) *ir.Value {
			if p.element == nil {
				return nil
			}
			return b.word(p.element)
		})
		done()
		fed[from], edge = edge, edge+1
	}
}
