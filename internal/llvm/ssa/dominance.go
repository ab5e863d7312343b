package ssa

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// repairer mends uses that their definitions no longer dominate, though every
// path that can run still passes the definition. It stores such a value in an
// alloca, loads it at the uses, and promotes the alloca.
type repairer struct {
	g         *ir.Graph
	recompute func(*ir.Value) bool
	home      []*ir.Block // by ID
	spill     []*ir.Value // by ID
	allocas   []*ir.Value
	atEnd     [][]*ir.Value // by block index: what goes before the terminator
	lostToken bool
}

func RepairDominance(f *ir.Func, recompute func(*ir.Value) bool) {
	firstNew := f.NumValues()
	r := &repairer{
		g: ir.NewGraph(f), recompute: recompute,
		home: make([]*ir.Block, firstNew), spill: make([]*ir.Value, firstNew),
		atEnd: make([][]*ir.Value, len(f.Blocks)),
	}
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			r.home[in.ID] = b
		}
	}
	b := ir.NewBuilder(f)
	for _, block := range f.Blocks {
		insts := block.Insts
		b.Block, block.Insts = block, make([]*ir.Value, 0, len(insts))
		for _, in := range insts {
			b.Pos, b.Loc = in.Pos, in.Loc
			r.mend(b, in)
			b.Append(in)
		}
	}
	if r.lostToken {
		dropTokens(f)
	}
	if r.allocas == nil {
		return
	}
	for i, block := range f.Blocks {
		block.Insts = slices.Insert(block.Insts, len(block.Insts)-1, r.atEnd[i]...)
	}
	f.Blocks[0].Insts = append(r.allocas, f.Blocks[0].Insts...)
	unreachable := slices.DeleteFunc(slices.Clone(f.Blocks), r.g.Reachable)
	// Many values that live across many edges would need phis of a quadratic size.
	const leastBudget, perValue = 1 << 14, 8
	promote(f, func(alloca *ir.Value) bool { return int(alloca.ID) >= firstNew }, leastBudget+perValue*firstNew)
	f.Blocks = append(f.Blocks, unreachable...)
}

func (r *repairer) isBroken(v *ir.Value, at *ir.Block) bool {
	return v.IsInst() && int(v.ID) < len(r.home) && !r.g.Dominates(r.home[v.ID], at)
}

func (r *repairer) mend(b *ir.Builder, in *ir.Value) {
	if in.Op == ir.Phi {
		for i := 0; i < len(in.Args); i += 2 {
			from := in.Args[i+1].Block()
			if r.isBroken(in.Args[i], from) {
				in.Args[i] = r.load(b.Func, in.Args[i])
				r.atEnd[r.g.Index(from)] = append(r.atEnd[r.g.Index(from)], in.Args[i])
			}
		}
		return
	}
	b.MapOperands(in, func(v *ir.Value) *ir.Value {
		switch {
		case !r.isBroken(v, b.Block):
			return v
		case v.Type.Kind == ir.TokenKind:
			r.lostToken = true
			return v
		case in.Intrinsic().IsDebug():
			return b.Poison(v.Type)
		case r.recompute != nil && r.recompute(v):
			again := b.Func.Clone(v)
			r.mend(b, again)
			return b.Append(again)
		}
		return b.Append(r.load(b.Func, v))
	})
}

// load returns a load, in no block yet, of what v was when it was last defined.
func (r *repairer) load(f *ir.Func, v *ir.Value) *ir.Value {
	m := f.Module
	align := m.Layout().Align(v.Type)
	if r.spill[v.ID] == nil {
		alloca := f.NewValue(ir.Alloca, m.PointerTo(v.Type, m.Layout().AllocaSpace), m.Int32(1))
		alloca.Elem = v.Type
		alloca.SetName(v.Name())
		alloca.Align = align
		r.spill[v.ID], r.allocas = alloca, append(r.allocas, alloca)
		home, store := r.g.Index(r.home[v.ID]), f.NewValue(ir.Store, m.Void, v, alloca)
		store.Align, store.Loc, r.atEnd[home] = align, v.Loc, append(r.atEnd[home], store)
	}
	load := f.NewValue(ir.Load, v.Type, r.spill[v.ID])
	load.Align, load.Loc = align, v.Loc
	return load
}
