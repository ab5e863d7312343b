package logical

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// anchor is a variable, and what is constant of the path into it. The other indices are nil.
type anchor struct {
	root *ir.Value
	path []*ir.Value
}

func (a anchor) along(path []*ir.Value) anchor {
	a.path = slices.Clip(a.path)
	for _, index := range path {
		if index.Op != ir.ConstInt {
			index = nil
		}
		a.path = append(a.path, index)
	}
	return a
}

func (a anchor) equals(other anchor) bool {
	return a.root == other.root && slices.Equal(a.path, other.path)
}

// reach is what is known of all the places that a pointer may be.
type reach struct {
	roots          []anchor
	bytes, modulus int64 // each offset is bytes plus a multiple of modulus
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
		if !slices.ContainsFunc(r.roots, root.equals) {
			r.roots = append(slices.Clip(r.roots), root)
		}
	}
	r.modulus = gcd(gcd(r.modulus, other.modulus), r.bytes-other.bytes)
	if r.coordinate == nil {
		r.coordinate = other.coordinate
	}
	return len(r.roots) != len(old.roots) || r.modulus != old.modulus || r.coordinate != old.coordinate
}

// indexOf returns which of the roots a spot is at.
func (r *reach) indexOf(spot *place) int {
	return slices.IndexFunc(r.roots, anchor{root: spot.root}.along(spot.path).equals)
}

// varies reports whether index i of some path is not a constant.
func (r *reach) varies(i int) bool {
	return slices.ContainsFunc(r.roots, func(a anchor) bool { return i < len(a.path) && a.path[i] == nil })
}

func isMergedReference(in *ir.Value) bool { return in.Op == ir.Phi && vulkan.IsReference(in.Type) }

// findReach follows every pointer through the phis, until nothing changes.
func (t *tracer) findReach(f *ir.Func) map[*ir.Value]reach {
	all := map[*ir.Value]reach{}
	var of func(v *ir.Value) reach
	through := func(m move) reach {
		r := of(m.from)
		r.bytes, r.modulus = clamp(r.bytes+m.bytes), gcd(r.modulus, m.modulus())
		if m.path != nil {
			r.roots = slices.Clone(r.roots)
			for i, root := range r.roots {
				t.Spend(len(root.path))
				r.roots[i] = root.along(m.path)
			}
		}
		if m.coordinate != nil {
			r.coordinate = m.coordinate.Type
		}
		return r
	}
	of = func(v *ir.Value) reach {
		if v.IsInst() || isNowhere(v) {
			return all[v]
		}
		m, ok := t.moveOf(v)
		if ok {
			return through(m)
		}
		return reach{roots: []anchor{{root: v}}}
	}
	for changed := true; changed; {
		changed = false
		for in := range f.Insts() {
			if !vulkan.IsReference(in.Type) {
				continue
			}
			r := all[in]
			m, ok := t.moveOf(in)
			if ok {
				changed = r.join(through(m)) || changed
			} else if in.Op != ir.Phi && in.Op != ir.Select {
				changed = r.join(reach{roots: []anchor{{root: in}}}) || changed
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
	phi                    *ir.Value
	tag, units, coordinate *ir.Value
	indices                []*ir.Value // one for each place in the longest path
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
			m := merge{reach: r, phi: phi, tag: part(len(r.roots) > 1, t.I32), units: part(r.modulus != 0, t.I32)}
			m.coordinate = part(r.coordinate != nil, r.coordinate)
			for _, a := range r.roots {
				for len(m.indices) < len(a.path) {
					m.indices = append(m.indices, part(r.varies(len(m.indices)), t.I32))
				}
				// Threads may come by different edges.
				if vulkan.IsDescriptorArray(a.root) && slices.Contains(a.path, nil) {
					vulkan.MarkNonUniform(t.Module, a.root)
				}
			}
			merges, t.places[phi] = append(merges, m), t.mergedPlace(m)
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
	for i, a := range m.roots {
		spot := &place{root: a.root, offset: offset{bytes: m.bytes}}
		for at, index := range a.path {
			spot.path = append(spot.path, cmp.Or(index, m.indices[at]))
		}
		if m.units != nil {
			spot.terms = []term{{m.units, m.modulus, facts{low: -unbounded, high: unbounded}}}
		}
		if a.root.Type.Space == vulkan.HandleSpace {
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
						v := of(p)
						if v != nil && v.Type == phi.Type {
							return v
						} else if v != nil {
							t.Refuse("access each image by itself",
								"a choice between texels of images of different dimensions has no logical form")
						}
					}
					return b.Zero(phi.Type)
				}), from)
			}
		}
		give(m.tag, func(p *place) *ir.Value { return b.Int32(m.indexOf(p)) })
		give(m.units, func(p *place) *ir.Value { return b.count(p.shifted(-m.bytes), m.modulus) })
		give(m.coordinate, func(p *place) *ir.Value {
			if p.sample != nil {
				t.Refuse("access each sample by itself", "a choice between samples of an image has no logical form")
			}
			return p.coordinate
		})
		for i, index := range m.indices {
			give(index, func(p *place) *ir.Value {
				if i >= len(p.path) {
					return nil
				}
				return b.word(p.path[i])
			})
		}
		done()
		fed[from], edge = edge, edge+1
	}
}
