package compare

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// identity is the state of the strict comparison, which lets nothing differ.
type identity struct {
	types     map[[2]*ir.Type]bool
	assumed   [][2]*ir.Type // the pairs that are true in types, in order
	constants map[[2]*ir.Value]bool
	nodes     map[[2]*ir.Metadata]bool
	distinct  map[*ir.Metadata]*ir.Metadata // of either module: its one partner
	renames   bool                          // an alias scope or domain has another name
	locals    []*ir.Value                   // by the original's value ID
}

func newIdentity() identity {
	return identity{
		types: map[[2]*ir.Type]bool{}, constants: map[[2]*ir.Value]bool{},
		nodes: map[[2]*ir.Metadata]bool{}, distinct: map[*ir.Metadata]*ir.Metadata{},
	}
}

func (c *comparison) identicalGlobals(a, b *ir.Global) bool {
	sameComdat := samePointee(a.Comdat, b.Comdat)
	if propertiesOf(a) != propertiesOf(b) || !sameComdat || !c.identicalFields(&a.Value, &b.Value) ||
		!c.identicalOperands(a.Init, b.Init) {
		return false
	}
	fa, fb := a.Func(), b.Func()
	return fa == nil || fa.GC == fb.GC && fa.PreferredAlign == fb.PreferredAlign &&
		c.identicalOperands(fa.Prefix, fb.Prefix) &&
		c.identicalOperands(fa.Prologue, fb.Prologue) && c.identicalOperands(fa.Personality, fb.Personality) &&
		c.identicalBodies(fa, fb)
}

// properties are the plain fields of a global.
type properties struct {
	fixed                                     fixedProperties
	linkage                                   ir.Linkage
	visibility                                ir.Visibility
	unnamedAddr                               ir.UnnamedAddr
	codeModel                                 ir.CodeModel
	sanitizer                                 ir.Sanitizer
	dsoLocal, constant, externallyInitialized bool
}

// fixedProperties are those that no rule lets change.
type fixedProperties struct {
	dll                ir.DLLStorage
	tls                ir.TLSModel
	section, partition string
}

func propertiesOf(g *ir.Global) properties {
	return properties{
		fixedProperties{g.DLL, g.TLS, g.Section, g.Partition},
		g.Linkage, g.Visibility, g.UnnamedAddr, g.CodeModel, g.Sanitizer,
		g.DSOLocal || g.Linkage.IsLocal() || g.Visibility != ir.DefaultVisibility, g.Constant, g.ExternallyInitialized,
	}
}

func (c *comparison) identicalBodies(a, b *ir.Func) bool {
	sameLength := func(x, y *ir.Block) bool { return len(x.Insts) == len(y.Insts) && x.Name() == y.Name() }
	if !slices.EqualFunc(a.Blocks, b.Blocks, sameLength) {
		return false
	}
	c.locals = slices.Grow(c.locals[:0], a.NumValues())[:a.NumValues()]
	for i, p := range a.Params {
		c.locals[p.ID] = b.Params[i]
		if p.Name() != b.Params[i].Name() && !a.IsDeclaration() {
			return false
		}
	}
	for i, block := range a.Blocks {
		c.locals[block.ID] = &b.Blocks[i].Value
		for j, in := range block.Insts {
			c.locals[in.ID] = b.Blocks[i].Insts[j]
		}
	}
	for in := range a.Insts() {
		other := c.locals[in.ID]
		if !c.identicalFields(in, other) ||
			!slices.EqualFunc(in.Args, other.Args, c.identicalOperands) {
			return false
		}
	}
	return true
}

// identicalFields compares all of two values but their operands.
func (c *comparison) identicalFields(a, b *ir.Value) bool {
	// A global's address has a pointee only if the module is typed, which one without pointers does not say.
	sameType := a.IsGlobal() && a.Type.Space == b.Type.Space || c.identicalTypes(a.Type, b.Type)
	return sameType && a.Op == b.Op && a.Pred == b.Pred && a.RMW() == b.RMW() && a.Align == b.Align &&
		a.Order() == b.Order() &&
		a.FailOrder() == b.FailOrder() &&
		a.Flags == b.Flags && a.CallConv() == b.CallConv() && a.Bits() == b.Bits() && a.Name() == b.Name() &&
		c.a.m.ScopeNames()[a.Scope()] == c.b.m.ScopeNames()[b.Scope()] && slices.Equal(a.Bundles(), b.Bundles()) &&
		c.identicalTypes(a.Elem, b.Elem) && c.identicalAttributes(a.Attrs, b.Attrs) &&
		c.sameMetadata(a.Loc, b.Loc) && c.identicalAttachments(a, b)
}

func (c *comparison) identicalOperands(a, b *ir.Value) bool {
	switch {
	case a == nil || b == nil || a.Op != b.Op:
		return a == b
	case a.IsLocal():
		return int(a.ID) < len(c.locals) && c.locals[a.ID] == b
	case a.IsGlobal():
		return a.Name() == b.Name() && c.link(c.a.symbols[a.ID], c.b.symbols[b.ID])
	case a.Op == ir.MetadataValue:
		return c.sameMetadata(a.Metadata(), b.Metadata())
	case a.Op == ir.BlockAddress:
		return c.identicalOperands(a.Args[0], b.Args[0]) &&
			slices.Index(a.Args[0].Func().Blocks, a.Args[1].Block()) == slices.Index(b.Args[0].Func().Blocks,
				b.Args[1].Block())
	case len(a.Args) == 0 && a.Op != ir.ConstData:
		return c.identicalFields(a, b) && a.Data() == b.Data() && samePointee(a.Asm(), b.Asm())
	}
	same, known := c.constants[[2]*ir.Value{a, b}]
	if !known {
		same = c.identicalFields(a, b) && a.Data() == b.Data() && samePointee(a.InRange(), b.InRange()) &&
			slices.EqualFunc(a.Args, b.Args, c.identicalOperands)
		c.constants[[2]*ir.Value{a, b}] = same
	}
	return same
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

func (c *comparison) identicalTypes(a, b *ir.Type) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Kind != b.Kind || a.Bits != b.Bits || a.Space != b.Space || a.Len != b.Len:
		return false
	case a.Kind <= ir.PointerKind && a.Elem == nil:
		return b.Elem == nil
	}
	pair := [2]*ir.Type{a, b}
	same, known := c.types[pair]
	if !known {
		earlier := len(c.assumed)
		c.types[pair] = true
		if c.a.m.Typed { // a struct may point to itself
			c.assumed = append(c.assumed, pair)
		}
		same = a.Identified == b.Identified && a.Opaque == b.Opaque && a.Packed == b.Packed &&
			a.Variadic == b.Variadic &&
			a.Scalable == b.Scalable && a.Name == b.Name && slices.Equal(a.Ints, b.Ints) &&
			c.identicalTypes(a.Elem, b.Elem) && slices.EqualFunc(a.Fields, b.Fields, c.identicalTypes)
		if !same {
			for _, inner := range c.assumed[earlier:] { // they may have relied on this pair
				delete(c.types, inner)
			}
			c.types[pair], c.assumed = false, c.assumed[:earlier]
		}
	}
	return same
}

func (c *comparison) identicalAttributes(a, b *ir.AttrList) bool {
	params := 0
	for _, list := range [...]*ir.AttrList{a, b} {
		if list != nil {
			params = max(params, len(list.Params))
		}
	}
	for at := onFunction; at < params; at++ {
		if !slices.EqualFunc(attributesAt(a, at), attributesAt(b, at), func(x, y ir.Attr) bool {
			return sameAttributeValue(&x, &y) && c.identicalTypes(x.Type, y.Type)
		}) {
			return false
		}
	}
	return true
}

func (c *comparison) identicalAttachments(a, b *ir.Value) bool {
	if a.Meta() == nil || b.Meta() == nil {
		return a.Meta() == b.Meta()
	}
	for kind, md := range a.Attachments() {
		if !c.hasAttachment(b, c.a.m.AttachNames()[kind], md) {
			return false
		}
	}
	return countAttachments(a) == countAttachments(b)
}

func countAttachments(v *ir.Value) int {
	count := 0
	for range v.Attachments() {
		count++
	}
	return count
}

// sameMetadata compares two graphs of metadata, in which distinct nodes correspond one for one.
func (c *comparison) sameMetadata(a, b *ir.Metadata) bool {
	if a == nil || b == nil {
		return a == b
	}
	same, known := c.nodes[[2]*ir.Metadata{a, b}]
	if known {
		return same
	}
	type visit struct {
		pair   [2]*ir.Metadata
		parent int
	}
	visits := []visit{{[2]*ir.Metadata{a, b}, -1}}
	c.nodes[visits[0].pair] = true
	for i := 0; i < len(visits); i++ {
		x, y := visits[i].pair[0], visits[i].pair[1]
		same := c.sameNode(x, y)
		for j := 0; same && j < significantOps(x); j++ {
			pair := [2]*ir.Metadata{x.Ops[j], y.Ops[j]}
			var known bool
			same, known = c.nodes[pair]
			if pair[0] == nil || pair[1] == nil {
				same = pair[0] == pair[1]
			} else if !known {
				same, c.nodes[pair], visits = true, true, append(visits, visit{pair, i})
			}
		}
		if same {
			continue
		}
		for _, assumed := range visits {
			delete(c.nodes, assumed.pair)
			if c.distinct[assumed.pair[0]] == assumed.pair[1] {
				delete(c.distinct, assumed.pair[0])
				delete(c.distinct, assumed.pair[1])
			}
		}
		for ; i >= 0; i = visits[i].parent { // so that the next search ends early
			c.nodes[visits[i].pair] = false
		}
		return false
	}
	return true
}

// significantOps counts a node's operands, but for the string that may end an alias scope or domain as a comment.
func significantOps(md *ir.Metadata) int {
	last := len(md.Ops) - 1
	if last > 0 && md.Ops[0] == md && md.Ops[last].Text() != "" {
		return last
	}
	return len(md.Ops)
}

// sameNode compares all of two nodes but their operands.
func (c *comparison) sameNode(a, b *ir.Metadata) bool {
	if a.Kind != b.Kind || a.Distinct != b.Distinct || a.Text() != b.Text() || significantOps(a) != significantOps(b) ||
		!sameInts(a, b) || !c.identicalOperands(a.Value(), b.Value()) {
		return false
	}
	c.renames = c.renames || a.At(significantOps(a)).Text() != b.At(significantOps(b)).Text()
	if a.Distinct {
		if c.distinct[a] != nil || c.distinct[b] != nil {
			return c.distinct[a] == b
		}
		c.distinct[a], c.distinct[b] = b, a
	}
	return true
}

func sameInts(a, b *ir.Metadata) bool {
	if a.Kind != ir.DILocation {
		return slices.Equal(a.Ints, b.Ints)
	}
	was, is := a.Location(), b.Location()
	was.Scope, was.InlinedAt = is.Scope, is.InlinedAt
	return was == is
}

// countKept counts all the parts of a global that came through as it was.
func countKept(g *ir.Global) Counts {
	counts := Counts{Linkages: Tally{Kept: 1}}
	add := func(v *ir.Value) {
		counts.Phis.Kept += int(bit(v.Op == ir.Phi))
		counts.Bitcasts.Kept += int(bit(v.Op == ir.BitCast))
		counts.Metadata.Kept += countAttachments(v) + int(bit(v.Loc != nil))
		if v.Attrs != nil {
			counts.Attributes.Kept += len(v.Attrs.Fn) + len(v.Attrs.Ret)
			for _, set := range v.Attrs.Params {
				counts.Attributes.Kept += len(set)
			}
		}
	}
	add(&g.Value)
	if g.Func() != nil {
		for in := range g.Func().Insts() {
			add(in)
		}
	}
	return counts
}
