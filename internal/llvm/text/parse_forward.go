package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// globalScope tracks the module's symbols. A global that is used before its
// definition gets a stand-in, and one sweep at the end replaces them all.
type globalScope struct {
	counter    counter
	numbered   map[uint32]*ir.Global
	comdats    map[string]*ir.Comdat
	comdatUses []diag.Pos // where each of the module's comdats was first named
	asm        strings.Builder

	recordCallees [len(debugRecords)]struct {
		address   *ir.Value
		signature *ir.Type
	}

	standIns  map[globalUse]*ir.Value
	early     []*earlyUse
	addresses map[symbol][]*earlyUse // of blocks, by their function
}

// globalUse is one way in which a global is used.
type globalUse struct {
	name      symbol
	t         *ir.Type
	signature *ir.Type // of a call to an intrinsic, which needs no declaration
	label     symbol
	isAddress bool // the use is blockaddress(name, label)
}

type earlyUse struct {
	globalUse

	standIn, actual *ir.Value
	pos, labelPos   diag.Pos
}

func (p *parser) lookupGlobal(name symbol) *ir.Global {
	if name.name == "" {
		return p.globals.numbered[name.number]
	}
	return p.m.Lookup(name.name)
}

// global returns the address of a global as a t. If it is being called, signature is the call's type.
func (p *parser) global(name symbol, t, signature *ir.Type) *ir.Value {
	g := p.lookupGlobal(name)
	if g != nil {
		p.requireType(p.pos(), g.Type, t)
		return &g.Value
	}
	if !t.IsPointer() {
		p.badType(p.pos(), t, "the type of a global's address")
	}
	if !strings.HasPrefix(name.name, "llvm.") {
		signature = nil
	}
	return p.standIn(globalUse{name: name, t: t, signature: signature}, p.pos(), 0)
}

func (p *parser) standIn(use globalUse, pos, labelPos diag.Pos) *ir.Value {
	v := p.globals.standIns[use]
	if v != nil {
		return v
	}
	g := p.m.NewGlobal(ir.GlobalVar, "", p.m.I8, 0)
	p.m.Vars, g.Type = p.m.Vars[:len(p.m.Vars)-1], use.t
	put(&p.globals.standIns, use, &g.Value)
	early := &earlyUse{globalUse: use, standIn: &g.Value, pos: pos, labelPos: labelPos}
	p.globals.early = append(p.globals.early, early)
	if use.isAddress {
		put(&p.globals.addresses, use.name, append(p.globals.addresses[use.name], early))
	}
	return &g.Value
}

func (p *parser) blockAddress(t *ir.Type) *ir.Value {
	p.expect('(')
	use, pos := globalUse{name: p.symbol(), t: t, isAddress: true}, p.pos()
	if !p.accept(globalName) && !p.accept(globalNumber) {
		p.unexpected("a function")
	}
	p.expect(',')
	labelPos := p.pos()
	use.label = p.symbol()
	if !p.accept(localName) && !p.accept(localNumber) {
		p.unexpected("a label")
	}
	p.expect(')')
	return p.standIn(use, pos, labelPos)
}

// resolveAddresses finds the blocks of f, which is called name, whose address has been taken so far.
func (p *parser) resolveAddresses(name symbol, f *ir.Func, find func(symbol) *ir.Value) {
	for _, use := range p.globals.addresses[name] {
		label := find(use.label)
		if label == nil || label.Op != ir.Label {
			p.fail(p.errorAt(use.labelPos, "@%s has no block %s", f.Name(), p.spellingAt(use.labelPos)).
				Hint("after the function's end, only a block with a name can be found"))
		}
		p.requireType(use.pos, p.pointerTo(p.m.I8, f.Type.Space), use.t)
		use.actual = p.m.Expr(ir.Value{Op: ir.BlockAddress, Type: use.t, Args: []*ir.Value{&f.Value, label}})
	}
	delete(p.globals.addresses, name)
}

func (p *parser) finishGlobals() {
	for i, c := range p.m.Comdats {
		if c.Kind == 0 {
			p.fail(p.errorAt(p.globals.comdatUses[i], "comdat $%s is used but never defined", c.Name).
				Hint("define it, as in $name = comdat any"))
		}
	}
	if len(p.globals.early) == 0 {
		return
	}
	var undeclared []*earlyUse
	for _, use := range p.globals.early {
		g := p.lookupGlobal(use.name)
		switch {
		case use.actual != nil:
		case g == nil && use.signature != nil:
			undeclared = append(undeclared, use)
		case g == nil || use.isAddress && g.Func() == nil:
			p.undefined(use.pos, "the function or variable")
		case use.isAddress:
			p.resolveAddresses(use.name, g.Func(), blockFinder(g.Func()))
		default:
			p.requireType(use.pos, g.Type, use.t)
			use.actual = &g.Value
		}
	}
	slices.SortStableFunc(undeclared, func(a, b *earlyUse) int { return cmp.Compare(a.name.name, b.name.name) })
	for _, use := range undeclared {
		f := p.m.NewFunc(use.name.name, use.signature, use.t.Space)
		f.Pos, use.actual = use.pos, &f.Value
	}
	actual := make([]*ir.Value, p.m.NumConstants())
	for _, use := range p.globals.early {
		actual[use.standIn.ID] = use.actual
	}
	p.m.ReplaceConstants(func(c *ir.Value) *ir.Value {
		if c.Op == ir.GlobalVar {
			return cmp.Or(actual[c.ID], c)
		}
		return c
	})
}

func blockFinder(f *ir.Func) func(symbol) *ir.Value {
	labels := map[symbol]*ir.Value{}
	for _, b := range f.Blocks {
		if b.Name() != "" {
			labels[symbol{name: b.Name()}] = &b.Value
		}
	}
	return func(name symbol) *ir.Value { return labels[name] }
}
