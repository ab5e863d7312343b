package lossless

import (
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// stitcher takes, from the plain translation of a module, the parts whose notes no longer hold.
type stitcher struct {
	*decoder

	valueOf  func(spvbin.ID) *ir.Value
	names    map[*ir.Global]string // what the plain translation called its globals
	adopted  map[*ir.Value]*ir.Value
	warnings *diag.Warnings
}

// newStitcher has the plain translation made in the same module, so that both share types and constants.
func (d *decoder) newStitcher(plain Plain, warnings *diag.Warnings) *stitcher {
	s := &stitcher{decoder: d, adopted: map[*ir.Value]*ir.Value{}, warnings: warnings}
	m := d.m
	kept := hide(m)
	valueOf, err := plain(m)
	diag.Check(err)
	s.valueOf, s.names = valueOf, hide(m).names
	kept.show(m)
	for i, g := range d.globals {
		twin := valueOf(spvbin.ID(d.symbols[i].id()))
		if g != nil && twin != nil && twin.IsGlobal() {
			s.adopted[twin] = &g.Value
		}
	}
	return s
}

// hidden is the part of a module that a translation would add to or change.
type hidden struct {
	module ir.Module
	names  map[*ir.Global]string
}

// hide takes the globals and the named metadata out of m.
func hide(m *ir.Module) *hidden {
	h := &hidden{names: map[*ir.Global]string{}}
	h.copy(&h.module, m)
	for g := range m.Globals() {
		h.names[g] = g.Name()
		m.Rename(g, "")
	}
	h.copy(m, &ir.Module{})
	return h
}

func (h *hidden) show(m *ir.Module) {
	h.copy(m, &h.module)
	for g := range m.Globals() {
		m.Rename(g, h.names[g])
	}
}

func (*hidden) copy(to, from *ir.Module) {
	to.Vars, to.Funcs, to.Aliases, to.IFuncs, to.Comdats, to.Named = from.Vars, from.Funcs, from.Aliases, from.IFuncs,
		from.Comdats, from.Named
	to.Release, to.Typed, to.SourceName, to.Triple, to.DataLayout = from.Release, from.Typed, from.SourceName,
		from.Triple, from.DataLayout
}

// twin returns what the plain translation made of a global's symbol.
func (s *stitcher) twin(symbol *symbol, g *ir.Global) *ir.Global {
	twin := s.valueOf(spvbin.ID(symbol.id()))
	if twin == nil || twin.Op != g.Op || twin.Type.Space != g.Type.Space {
		changed()
	}
	return twin.Global()
}

// adopt returns a constant of the plain translation with each global in it replaced by its counterpart.
// A global that has none joins the module.
func (s *stitcher) adopt(c *ir.Value) *ir.Value {
	if c == nil || !c.IsConstant() || !c.IsGlobal() && len(c.Args) == 0 {
		return c
	}
	known := s.adopted[c]
	if known != nil {
		if c.IsGlobal() && (c.Op != known.Op || !ir.Same(c.Type, known.Type) ||
			c.Op == ir.Function && !ir.Same(c.Elem, known.Elem)) {
			changed()
		}
		return known
	}
	if c.IsGlobal() {
		return s.adoptGlobal(c.Global())
	}
	args := slices.Clone(c.Args)
	for i, arg := range args {
		args[i] = s.adopt(arg)
	}
	s.adopted[c] = s.m.WithParts(c, c.Type, c.Elem, args)
	return s.adopted[c]
}

func (s *stitcher) adoptGlobal(g *ir.Global) *ir.Value {
	m, name := s.m, s.names[g]
	namesake := m.Lookup(name)
	if namesake != nil && !g.Linkage.IsLocal() {
		if !g.IsDeclaration() || !namesake.IsDeclaration() {
			changed()
		}
		s.adopted[&g.Value] = &namesake.Value
		return s.adopt(&g.Value)
	}
	s.adopted[&g.Value] = &g.Value
	m.Rename(g, name)
	m.Detach(&g.Value, ir.AttachDbg)
	f := g.Func()
	switch g.Op {
	case ir.GlobalVar:
		m.Vars, g.Init = append(m.Vars, g), s.adopt(g.Init)
	case ir.Function:
		m.Funcs = append(m.Funcs, f)
		for _, block := range f.Blocks {
			block.Insts = slices.DeleteFunc(block.Insts, isDebugRecord)
			for _, in := range block.Insts {
				in.Loc = nil
				m.MapOperands(in, s.adopt)
			}
		}
	default:
		changed()
	}
	return &g.Value
}

// isDebugRecord reports whether an instruction of the plain translation speaks of its own debug information, which is not kept.
func isDebugRecord(in *ir.Value) bool {
	for _, arg := range in.Args {
		md := arg.Metadata()
		if md != nil && md.Kind >= ir.DIExpression {
			return true
		}
	}
	return false
}

// replaceHeader gives a global whose symbol has changed what the plain translation says of it.
func (s *stitcher) replaceHeader(g *noted) {
	twin := s.twin(s.symbols[g.place-1], g.Global)
	if !ir.Same(twin.Elem, g.Elem) && (g.Op == ir.Function || s.m.Typed) {
		changed()
	}
	debug := g.Attached(ir.AttachDbg)
	if g.Op == ir.GlobalVar {
		g.Elem, g.Init = twin.Elem, s.adopt(twin.Init)
	}
	g.Linkage, g.Align, g.Constant, g.Attrs = twin.Linkage, twin.Align, twin.Constant, twin.Attrs
	g.SetMeta(twin.Meta())
	g.Visibility, g.DSOLocal, g.UnnamedAddr, g.Comdat = twin.Visibility, twin.DSOLocal, twin.UnnamedAddr, nil
	s.m.Detach(&g.Value, ir.AttachDbg)
	if debug != nil {
		s.m.Attach(&g.Value, ir.AttachDbg, debug)
	}
	s.m.Rename(g.Global, s.names[twin])
	if g.Name() != s.names[twin] {
		changed()
	}
	s.warn(twin.Pos, "", "the note on @"+g.Name()+" is ignored, because its type or decorations have changed")
}

func (s *stitcher) warn(pos diag.Pos, function, cause string) {
	s.warnings.Add(diag.New(pos, diagnostic.StaleNotes, "%s", cause).In(function).Hint(staleHint))
}
