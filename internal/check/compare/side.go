package compare

import (
	"slices"
	"strings"
	"sync"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// side is one of the two modules, with what is known of it.
type side struct {
	*vocabulary

	m          *ir.Module
	dataLayout string // the module's or, if it gives none, its target's
	layout     *ir.Layout
	spaces     []ir.AddrSpace // of the pointers that were compared
	standsIn   bool           // it is the other module, so no normal form may hide what it claims

	shapes    []*shape   // by type ID
	constants []*node    // by constant ID
	symbols   []*symbol  // by the constant ID of a global
	builtins  []*meaning // by the constant ID of a function

	frozen           map[*ir.Value]bool // see feedsFreeze
	constantsAreBits func() bool        // only the host and initializers fill constant memory, and those hold no undef
	claimsProgress   func() bool        // somewhere in the module, a loop without effects must end
	mayBeUndef       func() map[*ir.Value]bool

	nodes   []node
	args    []*node
	scratch []*node
}

// symbol is a global and its counterpart.
type symbol struct {
	*ir.Global

	partner *symbol
	body    *ir.Func // the function that holds its code: itself, unless it is a wrapper
	sealed  bool     // it is in a shader that nothing is linked to, and the host does not see it
	used    bool     // by something that was compared
	result  *outcome // not nil once it is queued

	// These are known only of the original's, and only if something was found.
	users, uses []*symbol
	isTaken     bool // an initializer has its address, or a function does more than call it
	decision    *decision
}

func newSide(m *ir.Module, v *vocabulary, standsIn bool) *side {
	s := &side{vocabulary: v, m: m, dataLayout: dataLayoutOf(m), standsIn: standsIn}
	s.layout, _ = ir.ParseLayout(s.dataLayout) // the verifier has checked it
	s.claimsProgress = sync.OnceValue(func() bool { return claimsProgress(m) })
	s.mayBeUndef = sync.OnceValue(func() map[*ir.Value]bool {
		layout, _ := ir.ParseLayout(s.dataLayout) // its own, since a layout caches
		return findUndef(m, layout)
	})
	s.constantsAreBits = sync.OnceValue(func() bool {
		return strings.HasPrefix(m.Triple, "spir") && !isShader(m.Triple) &&
			!slices.ContainsFunc(m.Vars, func(g *ir.Global) bool {
				return g.Type.Space == ir.ConstantSpace && g.Init != nil && s.constant(g.Init).holdsUndefined()
			})
	})
	whole := isWholeShader(m.Triple)
	for g := range m.Globals() {
		_, isEntry := g.Attrs.OfFunc().Lookup("hlsl.shader")
		holdsHandle := g.Op == ir.GlobalVar && g.Elem.Kind == ir.TargetKind && !g.IsDeclaration()
		inner := g.Type.Space == ir.LocalSpace || holdsHandle || g.Op == ir.Function && !isEntry && !g.IsDeclaration()
		*ir.ByID(&s.symbols, g.ID) = &symbol{Global: g, body: g.Func(), sealed: whole && inner}
	}
	return s
}

func claimsProgress(m *ir.Module) bool {
	isClaim := func(property *ir.Metadata) bool { return property.At(0).Text() == "llvm.loop.mustprogress" }
	claims := func(v *ir.Value) bool {
		return v.Attrs.OfFunc().Has(ir.AttrMustProgress) ||
			v.Meta() != nil && slices.ContainsFunc(m.AttachedNamed(v, "llvm.loop").Operands(), isClaim)
	}
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool {
		return !f.IsDeclaration() && (claims(&f.Value) || f.HasInst(claims))
	})
}

const slabLength = 1024

func (s *side) newNode() *node {
	if len(s.nodes) == 0 {
		s.nodes = make([]node, slabLength)
	}
	n := &s.nodes[0]
	s.nodes = s.nodes[1:]
	return n
}

func (s *side) copyArgs(args []*node) []*node {
	if len(s.args) < len(args) {
		s.args = make([]*node, max(slabLength, len(args)))
	}
	copied := s.args[:len(args):len(args)]
	s.args = s.args[copy(copied, args):]
	return copied
}

// constant returns the normal form of a constant, a global's address or metadata.
func (s *side) constant(c *ir.Value) *node {
	if c.Op == ir.MetadataValue {
		return (&graph{side: s, in: c}).direct(pure, 0)
	}
	known := *ir.ByID(&s.constants, c.ID)
	if known != nil {
		return known
	}
	n := (&graph{side: s, in: c}).newConstant(c)
	s.constants[c.ID] = n
	return n
}

func (g *graph) newConstant(c *ir.Value) *node {
	args := make([]*node, 0, len(c.Args))
	plain := true
	for _, arg := range c.Args {
		if arg.Op != ir.Label {
			args = append(args, g.constant(arg))
			plain = plain && args[len(args)-1].role == constant
		}
	}
	s := g.shapeOf(c.Type)
	switch {
	case c.IsGlobal():
		return g.globalAddress(c, s)
	case c.IsConstExpr():
		return g.operation(c, args)
	case c.Op == ir.ConstInt || c.Op == ir.ConstFloat:
		if s.bits > 64 {
			return g.direct(constant, g.word(string(c.Big().Bytes())))
		}
		return g.number(s, c.Bits())
	case c.Op == ir.ConstZero && s.lanes > 0 && s.lane.kind != ir.PointerKind && s.bits <= 64:
		return g.number(s, 0)
	case c.Op == ir.ConstData:
		return g.direct(constant, g.word(c.Data()))
	case c.Op == ir.ConstAggregate && s.lanes > 0 && args[0].isNumber() && allAlike(args):
		return g.number(s, args[0].key)
	case c.Op == ir.InlineAsm:
		a := c.Asm()
		return g.direct(pure, g.sequence([]uint64{
			g.word(a.Text), g.word(a.Constraints), bit(a.SideEffect), bit(a.AlignStack), bit(a.IntelSyntax),
			bit(a.Unwind),
		}))
	case plain:
		return g.direct(constant, 0, args...)
	}
	return g.direct(pure, 0, args...)
}

func (g *graph) globalAddress(c *ir.Value, s *shape) *node {
	n := g.add(node{op: ir.GlobalVar, role: address, shape: s})
	// A symbol that has no namesake may have been renamed.
	sym := g.symbols[c.ID]
	if sym.partner != nil && sym.partner.Name() == sym.Name() {
		n.hash = mix(n.hash, g.word(sym.Name()))
	}
	g.symbols[c.ID].used = true
	return n
}

func allAlike(nodes []*node) bool {
	for _, n := range nodes[1:] {
		if !n.alike(nodes[0]) {
			return false
		}
	}
	return true
}

// number returns an integer or floating-point constant of at most 64 bits, in every lane.
func (g *graph) number(s *shape, bits uint64) *node {
	if s.bits < 64 {
		bits &= 1<<s.bits - 1
	}
	return g.add(node{op: ir.ConstInt, role: constant, shape: s, key: bits})
}

func (n *node) isNumber() bool { return n.op == ir.ConstInt && n.shape.bits <= 64 }

// is reports whether the node is this number in every lane.
func (n *node) is(bits uint64) bool { return n.isNumber() && n.key == bits }

func (n *node) signed() int64 { return signExtend(n.key, n.shape.bits) }

func signExtend(bits uint64, width int) int64 { return int64(bits) << (64 - width) >> (64 - width) }
