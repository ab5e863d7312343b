package ssa

import "github.com/llspv/llspv/internal/llvm/ir"

// BuilderAt returns a builder with no block that gives its instructions the place of in.
func BuilderAt(f *ir.Func, in *ir.Value) *ir.Builder {
	b := ir.NewBuilder(f)
	b.Pos, b.Loc = in.Pos, in.Loc
	return b
}

// Reopen removes a block's terminator and returns a builder to end it again.
func Reopen(f *ir.Func, block *ir.Block) *ir.Builder {
	last := len(block.Insts) - 1
	b := BuilderAt(f, block.Insts[last])
	b.Block, block.Insts = block, block.Insts[:last:last]
	return b
}
