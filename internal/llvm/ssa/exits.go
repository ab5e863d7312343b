package ssa

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// UnifyExits leaves f one exit, and reports whether it had more. If f returns at
// all, its unreachable exits join the return, after a call to the intrinsic
// marker unless that is empty. A return that must follow its call stays.
func UnifyExits(f *ir.Func, marker ir.Intrinsic) bool {
	var returns, dead []*ir.Block
	for _, b := range f.Blocks {
		op := b.Terminator().Op
		if op == ir.Unreachable {
			dead = append(dead, b)
		} else if op == ir.Ret && !slices.ContainsFunc(b.Insts, pinsReturn) {
			returns = append(returns, b)
		}
	}
	if len(returns)+len(dead) < 2 {
		return false
	}
	if len(dead) > 1 {
		b := joinBlocks(f, "UnifiedUnreachableBlock", dead)
		b.Inst(ir.Unreachable, b.Void)
		dead = []*ir.Block{b.Block}
	}
	if len(returns) == 0 {
		return true
	}
	for _, block := range dead {
		b := Reopen(f, block)
		if marker != "" {
			b.CallIntrinsic(marker, b.Void, nil)
		}
		b.Ret()
		if !f.Result().IsVoid() {
			block.Terminator().Args = []*ir.Value{b.Poison(f.Result())}
		}
	}
	returns = append(returns, dead...)
	var incoming []*ir.Value
	for _, block := range returns {
		args := block.Terminator().Args
		if len(args) > 0 {
			incoming = append(incoming, args[0], &block.Value)
		}
	}
	b := joinBlocks(f, "UnifiedReturnBlock", returns)
	if incoming == nil {
		b.Ret()
	} else {
		b.Ret(b.Inst(ir.Phi, f.Result(), incoming...)).Args[0].SetName("UnifiedRetVal")
	}
	return true
}

func pinsReturn(in *ir.Value) bool {
	return in.Flags.Has(ir.MustTail) || in.Intrinsic() == "llvm.experimental.deoptimize"
}

// joinBlocks ends each block with a branch to a new one, and returns a builder for that.
func joinBlocks(f *ir.Func, name string, blocks []*ir.Block) *ir.Builder {
	b := BuilderAt(f, blocks[0].Terminator())
	b.Start(f.NewBlock(name))
	for _, block := range blocks {
		Reopen(f, block).Br(b.Block)
	}
	return b
}

// RemoveUnreachable deletes the blocks that no path from the entry reaches, and reports whether there were any.
func RemoveUnreachable(f *ir.Func) bool {
	if len(f.Blocks) == 1 {
		return false
	}
	reached := make([]bool, f.NumValues())
	found := append(make([]*ir.Block, 0, len(f.Blocks)), f.Blocks[0])
	reached[found[0].ID] = true
	for i := 0; i < len(found); i++ {
		for next := range found[i].Succs() {
			if !reached[next.ID] {
				reached[next.ID], found = true, append(found, next)
			}
		}
	}
	if len(found) == len(f.Blocks) {
		return false
	}
	var gone ir.Replacements // only debug records can still name these
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool {
		for _, in := range b.Insts {
			if !reached[b.ID] && !in.Type.IsVoid() {
				gone.Set(in, f.Module.Poison(in.Type))
			}
		}
		return !reached[b.ID]
	})
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			kept := phi.Args[:0]
			for value, from := range phi.Incoming() {
				if reached[from.ID] {
					kept = append(kept, value, &from.Value)
				}
			}
			phi.Args = kept
		}
	}
	f.Replace(&gone)
	return true
}
