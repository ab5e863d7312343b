package reverse

import (
	"slices"

	"github.com/llspv/llspv/internal/cfg"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// shaderLoop is a loop as OpLoopMerge declares it.
type shaderLoop struct {
	header, merge *ir.Block
	outer         *shaderLoop
	token         *ir.Value
}

// markShaderConvergence gives calls their callees' attributes and, if threads may work together in a loop, their tokens.
// Then every function has tokens, since LLVM cannot inline one without them into one with them.
func (t *translator) markShaderConvergence() {
	const firstWithTokens = 17
	for _, f := range t.m.Funcs {
		for in := range f.Insts() {
			if callee := in.Callee(); callee != nil && callee.Intrinsic == "" && in.Attrs == nil {
				in.Attrs = callee.Attrs
			}
		}
	}
	joinsThreads := func(f *ir.Func) bool { return f.IsDeclaration() && f.Attrs.OfFunc().Has(ir.AttrConvergent) }
	if len(t.shader.loops) == 0 || !slices.ContainsFunc(t.m.Funcs, joinsThreads) {
		return
	}
	if t.release < firstWithTokens {
		if t.declares(spvbin.CapabilityGroupNonUniform) {
			t.warnings.Add(t.problem(diag.Lossy, "this release cannot say which iteration of a loop a subgroup operation belongs to").
				Hint("pass --llvm-version=%d", firstWithTokens))
		}
		return
	}
	for _, f := range slices.Clip(t.m.Funcs) {
		if slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Insts, cfg.IsConvergent) }) {
			controlConvergence(f, t.shader.loops[f])
		}
	}
}

// controlConvergence ties each convergent call to a token of its loop. The code before a break is
// in no cycle, so without one LLVM would let the threads of different iterations run it together.
func controlConvergence(f *ir.Func, loops []shaderLoop) {
	cfg.RemoveUnreachable(f)
	graph, b := ir.NewGraph(f), ir.NewBuilder(f)
	token := func(block *ir.Block, intrinsic ir.Intrinsic, outer *ir.Value) *ir.Value {
		b.Block, b.Loc = &ir.Block{}, block.Terminator().Loc
		call := b.CallIntrinsic(intrinsic, b.Token, nil)
		call.Callee().Attrs = convergent(call.Callee().Attrs)
		cfg.SetControlToken(call, outer)
		block.Insts = slices.Insert(block.Insts, len(block.Phis()), call)
		return call
	}
	headed, inside := make(map[*ir.Block]*shaderLoop, len(loops)), make([]*shaderLoop, len(graph.Order))
	for i := range loops {
		headed[loops[i].header] = &loops[i]
	}
	for rank, block := range graph.Order {
		var loop *shaderLoop
		if rank == 0 {
			loop = &shaderLoop{token: token(block, "llvm.experimental.convergence.entry", nil)}
		} else if loop = inside[graph.Rank(graph.Idom(block))]; loop.merge == block {
			loop = loop.outer
		}
		if own := headed[block]; own != nil && rank > 0 {
			own.outer, own.token, loop = loop, token(block, "llvm.experimental.convergence.loop", loop.token), own
		}
		inside[rank] = loop
		for _, in := range block.Insts {
			if cfg.IsConvergent(in) {
				cfg.SetControlToken(in, loop.token)
			}
		}
	}
}
