package ssa

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// variable is an alloca on its way to becoming values.
type variable struct {
	alloca   *ir.Value
	escapes  bool
	crosses  bool        // a load may see what another block stored
	stores   []*ir.Block // the blocks that store to it
	declares []*ir.Value // its llvm.dbg.declare calls
	current  *ir.Value
}

type promoter struct {
	f     *ir.Func
	g     *ir.Graph
	vars  []*variable
	varOf []*variable // by ID: of an alloca, of a cast of it, and of a phi made for it
	with  ir.Replacements
	undo  []assignment
}

type assignment struct {
	to  *variable
	old *ir.Value
}

// Promote turns the allocas that accept selects, and that are only loaded and
// stored whole, into values and phis. It reports whether there were any; then it
// has also removed unreachable blocks. A variable's debug record follows its values.
func Promote(f *ir.Func, accept func(alloca *ir.Value) bool) bool {
	return promote(f, accept, math.MaxInt)
}

// promote leaves the remaining variables in memory once the new phis have budget operands.
func promote(f *ir.Func, accept func(alloca *ir.Value) bool, budget int) bool {
	p := &promoter{f: f}
	for _, in := range f.Blocks[0].Insts {
		if in.Op != ir.Alloca {
			continue
		}
		count, ok := in.Args[0].Uint()
		if ok && count == 1 && accept(in) {
			if p.varOf == nil {
				p.varOf = make([]*variable, f.NumValues())
			}
			p.varOf[in.ID] = &variable{alloca: in, current: f.Module.Undef(in.Elem)}
			p.vars = append(p.vars, p.varOf[in.ID])
		}
	}
	if p.vars == nil {
		return false
	}
	p.findUses()
	p.vars = slices.DeleteFunc(p.vars, func(v *variable) bool { return v.escapes })
	if len(p.vars) == 0 {
		return false
	}
	RemoveUnreachable(f)
	p.g = ir.NewGraph(f)
	firstNew := f.NumValues()
	p.placePhis(budget)
	p.rename()
	f.Replace(&p.with)
	PrunePhis(f, firstNew)
	return true
}

// variableAt returns the variable, still thought promotable, that v stands for.
func (p *promoter) variableAt(v *ir.Value) *variable {
	if v == nil || !v.IsInst() || int(v.ID) >= len(p.varOf) || p.varOf[v.ID] == nil || p.varOf[v.ID].escapes {
		return nil
	}
	return p.varOf[v.ID]
}

func (p *promoter) findUses() {
	for in := range p.f.Insts() { // typed pointers reach lifetime markers through casts
		if in.Op == ir.BitCast && in.Args[0].Op == ir.Alloca {
			p.varOf[in.ID] = p.variableAt(in.Args[0])
		}
	}
	for _, b := range p.f.Blocks {
		for _, in := range b.Insts {
			if in.Intrinsic() == ir.DbgDeclare && in.Args[1].Metadata() != nil {
				v := p.variableAt(in.Args[1].Metadata().Value())
				if v != nil {
					v.declares = append(v.declares, in)
				}
			}
			for i, arg := range in.Args {
				v := p.variableAt(arg)
				if v != nil {
					v.use(in, i, b)
				}
			}
		}
	}
}

func (v *variable) use(in *ir.Value, operand int, b *ir.Block) {
	direct := in.Args[operand] == v.alloca && !in.Flags.Has(ir.Volatile)
	storedHere := len(v.stores) > 0 && v.stores[len(v.stores)-1] == b
	switch {
	case in.Op == ir.Load && direct && ir.Same(in.Type, v.alloca.Elem):
		v.crosses = v.crosses || !storedHere
	case in.Op == ir.Store && direct && operand == 1 && ir.Same(in.Args[0].Type, v.alloca.Elem):
		if !storedHere {
			v.stores = append(v.stores, b)
		}
	case in.Op == ir.BitCast && direct, in.Intrinsic().IsLifetime():
	default:
		v.escapes = true
	}
}

// frontiers returns the dominance frontier of each block, by rank. Deep nests of loops make their
// size quadratic, so past a budget it gives the entry every join instead, which only costs spare phis.
func frontiers(g *ir.Graph, budget int) (all [][]*ir.Block, exact bool) {
	all = make([][]*ir.Block, len(g.Order))
	for _, join := range g.Order {
		for _, at := range g.Preds(join) {
			for ; at != g.Idom(join); at = g.Idom(at) {
				frontier := &all[g.Rank(at)]
				if len(*frontier) > 0 && (*frontier)[len(*frontier)-1] == join {
					break
				}
				*frontier, budget = append(*frontier, join), budget-1
				if budget < 0 {
					clear(all)
					all[0] = slices.DeleteFunc(slices.Clone(g.Order), func(b *ir.Block) bool {
						return len(g.Preds(b)) < 2
					})
					return all, false
				}
			}
		}
	}
	return all, true
}

func (p *promoter) placePhis(budget int) {
	const leastBudget = 1 << 16
	frontier, exact := frontiers(p.g, leastBudget+4*len(p.g.Order)*len(p.vars))
	placed, phis := make([]*variable, len(frontier)), make([][]*ir.Value, len(frontier))
	for _, v := range p.vars {
		v.escapes = budget < 0
		if v.escapes {
			continue
		}
		if !exact {
			v.stores = []*ir.Block{p.g.Order[0]}
		}
		for work := v.stores; v.crosses && len(work) > 0; {
			from := work[len(work)-1]
			work = work[:len(work)-1]
			if !p.survived(from) {
				continue
			}
			for _, join := range frontier[p.g.Rank(from)] {
				rank := p.g.Rank(join)
				if placed[rank] != v {
					phi := p.f.NewValue(ir.Phi, v.alloca.Elem)
					phi.SetName(v.alloca.Name())
					phi.Pos = v.alloca.Pos
					placed[rank], phis[rank], work = v, append(phis[rank], phi), append(work, join)
					p.varOf, budget = append(p.varOf, v), budget-len(p.g.Preds(join))
				}
			}
		}
	}
	for rank, b := range p.g.Order {
		if phis[rank] != nil {
			b.Insts = append(phis[rank], b.Insts...)
		}
	}
}

// survived reports whether b is still in the function.
func (p *promoter) survived(b *ir.Block) bool { return p.f.Blocks[p.g.Index(b)] == b }

// rename walks the dominator tree with the current value of each variable.
func (p *promoter) rename() {
	children := make([][]*ir.Block, len(p.g.Order))
	for _, b := range p.g.Order[1:] {
		up := p.g.Rank(p.g.Idom(b))
		children[up] = append(children[up], b)
	}
	type visit struct {
		block *ir.Block
		depth int // of the undo log, at the end of its dominator
	}
	for stack := []visit{{block: p.g.Order[0]}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, a := range slices.Backward(p.undo[top.depth:]) {
			a.to.current = a.old
		}
		p.undo = p.undo[:top.depth]
		p.renameBlock(top.block)
		for _, child := range children[p.g.Rank(top.block)] {
			stack = append(stack, visit{child, len(p.undo)})
		}
	}
}

func (p *promoter) renameBlock(block *ir.Block) {
	b, phis, insts := ir.NewBuilder(p.f), block.Phis(), block.Insts
	b.Block, block.Insts = block, append(make([]*ir.Value, 0, len(insts)), phis...)
	for _, phi := range phis {
		v := p.variableAt(phi)
		if v != nil {
			p.assign(b, v, phi)
		}
	}
	for _, in := range insts[len(phis):] {
		switch {
		case in.Op == ir.Load && p.addressed(in.Args[0]) != nil:
			p.with.Set(in, p.addressed(in.Args[0]).current)
		case in.Op == ir.Store && p.addressed(in.Args[1]) != nil:
			p.assign(b, p.addressed(in.Args[1]), in.Args[0])
		case p.addressed(in) != nil:
			p.with.Set(in, b.Poison(in.Type))
		case in.Intrinsic().IsLifetime() && p.addressed(in.CallArgs()[len(in.CallArgs())-1]) != nil:
		case in.Intrinsic() == ir.DbgDeclare && in.Args[1].Metadata() != nil &&
			p.addressed(in.Args[1].Metadata().Value()) != nil:
		default:
			b.Append(in)
		}
	}
	for next := range block.Succs() {
		for _, phi := range next.Insts {
			v := p.variableAt(phi)
			if v == nil || phi.Op != ir.Phi {
				break
			}
			phi.AddIncoming(v.current, block)
		}
	}
}

// addressed returns the variable whose address pointer is.
func (p *promoter) addressed(pointer *ir.Value) *variable {
	if pointer == nil || pointer.Op == ir.Phi {
		return nil
	}
	return p.variableAt(pointer)
}

func (p *promoter) assign(b *ir.Builder, v *variable, value *ir.Value) {
	p.undo, v.current = append(p.undo, assignment{v, v.current}), value
	for _, declare := range v.declares {
		b.Pos, b.Loc = declare.Pos, declare.Loc
		b.CallIntrinsic(ir.DbgValue, b.Void, nil, b.AsValue(b.MDValue(value)), declare.Args[2], declare.Args[3])
	}
}

// PrunePhis removes the phis with an ID from firstNew on that nothing needs, or that have one value.
func PrunePhis(f *ir.Func, firstNew int) {
	isNew := func(v *ir.Value) bool { return v.Op == ir.Phi && int(v.ID) >= firstNew }
	var with ir.Replacements
	for in := range f.Insts() {
		if isNew(in) {
			only := soleValue(in, &with)
			if only != nil {
				with.Set(in, only)
			}
		}
	}
	needed := make([]bool, f.NumValues())
	var work []*ir.Value
	for in := range f.Insts() {
		if !isNew(in) {
			work = append(work, in)
		}
		for len(work) > 0 {
			user := work[len(work)-1]
			work = work[:len(work)-1]
			for _, arg := range user.Args {
				arg = with.Get(arg)
				if isNew(arg) && !needed[arg.ID] {
					needed[arg.ID], work = true, append(work, arg)
				}
			}
		}
	}
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *ir.Value) bool {
			if isNew(in) && !needed[in.ID] && with.Get(in) == in {
				with.Set(in, f.Module.Poison(in.Type))
			}
			return isNew(in) && !needed[in.ID]
		})
	}
	f.Replace(&with)
}

// soleValue returns the one value, itself aside, that a phi takes, or nil.
func soleValue(phi *ir.Value, with *ir.Replacements) (only *ir.Value) {
	for value := range phi.Incoming() {
		value = with.Get(value)
		if value != phi && value != only {
			if only != nil {
				return nil
			}
			only = value
		}
	}
	return only
}
