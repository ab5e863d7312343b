package lossless

import "github.com/llspv/llspv/internal/llvm/ir"

// affected returns the globals whose claims an edit may have made false. What an optimiser found of
// one may rest on a callee, a caller or a variable, so those are all that references join to an edited one.
func (s *stitcher) affected() map[*ir.Global]bool {
	var work []*ir.Value
	for _, g := range s.defs {
		// The edit may have removed a store, and with it the reference, so any variable that is written counts.
		written := g.Op == ir.GlobalVar && !g.Constant && g.Init != nil
		if g.failed || g.edited || g.body != nil && !g.body.intact || written {
			work = append(work, &g.Value)
		}
	}
	reached := make(map[*ir.Value]bool, len(work))
	for _, v := range work {
		reached[v] = true
	}
	neighbours, found := references(s.m), map[*ir.Global]bool{}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if v.IsGlobal() {
			found[v.Global()] = true
		}
		for _, next := range neighbours[v] {
			if !reached[next] && !isFixed(next) {
				reached[next], work = true, append(work, next)
			}
		}
	}
	return found
}

// isFixed reports whether nothing that is claimed of v rests on this module, so that it does not join its users.
func isFixed(v *ir.Value) bool {
	return v.IsGlobal() && v.Global().IsDeclaration() && (v.Op == ir.Function || v.Global().Constant)
}

// references links, both ways, each global to the globals that it names, through the constants that hold them.
func references(m *ir.Module) map[*ir.Value][]*ir.Value {
	neighbours := map[*ir.Value][]*ir.Value{}
	holdsGlobal := map[*ir.Value]bool{}
	var link func(user, c *ir.Value) bool
	link = func(user, c *ir.Value) bool {
		if c == nil || !c.IsConstant() || !c.IsGlobal() && len(c.Args) == 0 {
			return false
		}
		holds, known := holdsGlobal[c]
		for i := 0; !known && !c.IsGlobal() && i < len(c.Args); i++ {
			holds = link(c, c.Args[i]) || holds
		}
		holds = holds || c.IsGlobal()
		holdsGlobal[c] = holds
		if holds {
			neighbours[user], neighbours[c] = append(neighbours[user], c), append(neighbours[c], user)
		}
		return holds
	}
	for g := range m.Globals() {
		link(&g.Value, g.Init)
	}
	for _, f := range m.Funcs {
		for in := range f.Insts() {
			for _, arg := range in.Args {
				link(&f.Value, arg)
			}
		}
	}
	return neighbours
}
