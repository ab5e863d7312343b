package builtin

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// part is the place in a built-in variable that a pointer leads to.
type part struct {
	variable *ir.Global
	offset   uint64    // in bytes
	index    *ir.Value // if not nil, so many lanes further
}

// variables follows pointers into some built-in variables.
type variables struct {
	m       *ir.Module
	globals []*ir.Global
	clear   map[*ir.Value]bool // constants that hold none of them
}

// partOf follows a pointer through casts and offsets.
func (vs variables) partOf(pointer *ir.Value) (part, bool) {
	const longest = 32 // also ends a cycle in unreachable code
	root := pointer
	for n := 0; n < longest && (root.Op == ir.BitCast || root.Op == ir.AddrSpaceCast ||
		root.Op == ir.GetElementPtr); n++ {
		root = root.Args[0]
	}
	if root.Op != ir.GlobalVar || !slices.Contains(vs.globals, root.Global()) {
		return part{}, false
	}
	p := part{variable: root.Global()}
	for ; pointer != root; pointer = pointer.Args[0] {
		if pointer.Op == ir.GetElementPtr && !vs.step(&p, pointer) {
			return part{}, false
		}
	}
	return p, true
}

func (vs variables) step(p *part, gep *ir.Value) bool {
	layout, t := vs.m.Layout(), gep.Elem
	for i, index := range gep.Args[1:] {
		if i > 0 && t.Kind == ir.StructKind {
			p.offset, t = p.offset+layout.Offset(t, index.Bits()), t.Fields[index.Bits()]
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		switch {
		case index.Op == ir.ConstInt:
			p.offset += uint64(index.Signed()) * layout.Size(t)
		case p.index == nil && index.Type.IsInteger() && layout.Size(t) == layout.Size(laneOf(p.variable.Elem)):
			p.index = index
		default:
			return false
		}
	}
	return true
}

// laneOf returns the type of the numbers in a built-in variable.
func laneOf(t *ir.Type) *ir.Type {
	for t.NumMembers() > 0 {
		t = t.Member(0)
	}
	return t
}

// lanesOf returns how many such numbers there are.
func lanesOf(t *ir.Type) int {
	if t.NumMembers() == 0 {
		return 1
	}
	return int(min(t.NumMembers(), 1<<8)) * min(lanesOf(t.Member(0)), 1<<8)
}

// vectorOf returns the type of all a variable's lanes.
func vectorOf(m *ir.Module, t *ir.Type) *ir.Type {
	count := lanesOf(t)
	if count > 1 && laneOf(t).Bits > 0 {
		return m.Vector(laneOf(t), count)
	}
	return laneOf(t)
}

// reader gives lane index of a variable, or for a nil index all its lanes as a vector.
type reader func(b *ir.Builder, g *ir.Global, index *ir.Value) *ir.Value

// rewriteReads replaces the loads from the variables, and removes the variables that nothing then refers to.
func (vs variables) rewriteReads(read reader) {
	var kept []*ir.Global
	keep := func(g *ir.Global) bool {
		if !slices.Contains(kept, g) {
			kept = append(kept, g)
		}
		return false
	}
	for _, f := range vs.m.FuncsWith(vs.mayMention) {
		if vs.mentions(f, func(*ir.Global) bool { return true }) {
			vs.rewriteReadsIn(f, read)
			vs.mentions(f, keep)
		}
	}
	for _, g := range vs.m.Vars {
		if g.Init != nil {
			vs.within(g.Init, keep)
		}
	}
	isGone := func(g *ir.Global) bool { return slices.Contains(vs.globals, g) && !slices.Contains(kept, g) }
	holdsAddress := func(md *ir.Metadata) bool {
		return md.Value() != nil && md.Value().IsConstant() && vs.within(md.Value(), isGone)
	}
	if vs.m.MayHaveNode(holdsAddress) { // as a debug record may
		vs.m.ReplaceConstants(func(v *ir.Value) *ir.Value {
			if v.Op == ir.GlobalVar && isGone(v.Global()) {
				return vs.m.Undef(v.Type)
			}
			return v
		})
	}
	vs.m.RemoveGlobals(isGone)
}

// mayMention is a quick test of whether an instruction may use one of the variables. It changes nothing.
func (vs variables) mayMention(in *ir.Value) bool {
	for _, v := range in.Args {
		switch {
		case v.Op == ir.GlobalVar && slices.Contains(vs.globals, v.Global()), v.IsConstExpr():
			return true
		case v.Op == ir.ConstAggregate && !isFewNumbers(v):
			return true
		}
	}
	return false
}

// isFewNumbers reports whether a constant's parts are few and hold no address, as those of a shuffle's mask.
func isFewNumbers(c *ir.Value) bool {
	const mostLanes = 16
	mayHoldAddress := func(lane *ir.Value) bool { return lane.Op == ir.GlobalVar || len(lane.Args) > 0 }
	return len(c.Args) <= mostLanes && !slices.ContainsFunc(c.Args, mayHoldAddress)
}

// mentions offers each use of a variable in f to stop, until that returns true.
func (vs variables) mentions(f *ir.Func, stop func(*ir.Global) bool) bool {
	return f.HasInst(func(in *ir.Value) bool {
		for _, v := range in.Args {
			if (v.Op == ir.GlobalVar || v.Op == ir.ConstAggregate || v.IsConstExpr()) && vs.within(v, stop) {
				return true
			}
		}
		return false
	})
}

// within is mentions for a constant.
func (vs variables) within(c *ir.Value, stop func(*ir.Global) bool) bool {
	if c.Op == ir.GlobalVar {
		return slices.Contains(vs.globals, c.Global()) && stop(c.Global())
	}
	if len(c.Args) == 0 || isFewNumbers(c) || vs.clear[c] {
		return false
	}
	found := false
	stopped := slices.ContainsFunc(c.Args, func(v *ir.Value) bool {
		return vs.within(v, func(g *ir.Global) bool { found = true; return stop(g) })
	})
	vs.clear[c] = !found
	return stopped
}

func (vs variables) rewriteReadsIn(f *ir.Func, read reader) {
	isStep := func(in *ir.Value) bool {
		_, ok := vs.partOf(in)
		return ok
	}
	hasSteps := f.HasInst(func(in *ir.Value) bool { return in.Type.IsPointer() && isStep(in) })
	guarded := vs.guardedReads(f)
	f.Expand(func(b *ir.Builder, in *ir.Value) *ir.Value {
		switch g := guarded[in]; {
		case g != nil && in.Op == ir.Load:
			return nil
		case g != nil && in.Op == ir.ExtractElement:
			return read(b, g, in.Args[1])
		case g != nil && in.Args[0].IsZero():
			return in.Args[2]
		case g != nil:
			return in.Args[1]
		case in.Op == ir.Load:
			p, ok := vs.partOf(in.Args[0])
			if ok {
				return cmp.Or(readPart(b, p, in.Type, read), in)
			}
		}
		return in
	})
	if hasSteps {
		dropUnused(f, isStep)
	}
}

// guardedReads finds what a call such as get_global_id has become: a load of three lanes, of which
// only one is taken, and a select that guards it. It gives the variable for the load, for the lane,
// and for the select if its condition is a constant.
func (vs variables) guardedReads(f *ir.Func) map[*ir.Value]*ir.Global {
	uses := make([]uint8, f.NumValues()) // of each load, up to 2
	var guards []*ir.Value
	for in := range f.Insts() {
		vs.m.MapOperands(in, func(v *ir.Value) *ir.Value {
			if v.Op == ir.Load {
				uses[v.ID] = min(uses[v.ID]+1, 2)
			}
			return v
		})
		if in.Op == ir.Select && in.Args[1].Op == ir.ExtractElement && in.Args[1].Args[0].Op == ir.Load {
			guards = append(guards, in)
		}
	}
	found := map[*ir.Value]*ir.Global{}
	for _, guard := range guards {
		lane, load := guard.Args[1], guard.Args[1].Args[0]
		g := load.Args[0].Global()
		if slices.Contains(vs.globals, g) && uses[load.ID] == 1 && load.Type == g.Elem && g.Elem.Lanes() == dimensions {
			found[load], found[lane] = g, g
			if guard.Args[0].Op == ir.ConstInt {
				found[guard] = g
			}
		}
	}
	return found
}

// readPart returns the t at a place, or nil if that is not whole lanes.
func readPart(b *ir.Builder, p part, t *ir.Type, read reader) *ir.Value {
	held := p.variable.Elem
	lane, count := laneOf(held), lanesOf(held)
	size := b.Layout().Size(lane)
	if lane.Bits == 0 || p.offset%size != 0 || p.offset/size >= uint64(count) {
		return nil
	}
	next := int(p.offset / size)
	if next == 0 && p.index == nil && t.Scalar().Bits*t.Lanes() == lane.Bits*count {
		return b.Cast(ir.BitCast, read(b, p.variable, nil), t)
	}
	var assemble func(t *ir.Type) *ir.Value
	assemble = func(t *ir.Type) *ir.Value {
		if t.NumMembers() > 0 {
			v := b.Poison(t)
			for i := range t.NumMembers() {
				v = b.Insert(v, assemble(t.Member(i)), int(i))
			}
			return v
		}
		index := b.Int32(next)
		next++
		if p.index != nil && next == 1 {
			index = p.index
		} else if p.index != nil {
			index = b.Binary(ir.Add, p.index, b.Int(p.index.Type, int64(next-1)))
		}
		if next > count {
			return b.Undef(t) // the padding of a vector of three
		}
		return b.Cast(ir.Trunc, read(b, p.variable, index), t)
	}
	narrow := t.IsInteger() && lane.IsInteger() && t.Bits < lane.Bits
	if !narrow && (!isMadeOf(t, lane) || lanesOf(t) > count+1) {
		return nil
	}
	return assemble(t)
}

func isMadeOf(t, lane *ir.Type) bool {
	if t.Kind == ir.StructKind {
		return len(t.Fields) > 0 && !slices.ContainsFunc(t.Fields, func(field *ir.Type) bool {
			return !isMadeOf(field, lane)
		})
	}
	return t == lane || t.Len > 0 && isMadeOf(t.Elem, lane)
}
