package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
)

// shaderFlow is what a function's SPIR-V says of which threads run together.
type shaderFlow struct {
	loops   []shaderLoop
	grouped []*ir.Block // those with a subgroup operation
}

// shaderLoop is a loop as OpLoopMerge declares it.
type shaderLoop struct {
	header, merge *ir.Block
	outer         *shaderLoop
	token         *ir.Value
}

// flow returns the flow of the function that is being translated.
func (t *shaderReader) flow() *shaderFlow {
	if t.flows[t.fn.Func] == nil {
		t.flows[t.fn.Func] = &shaderFlow{}
	}
	return t.flows[t.fn.Func]
}

// markShaderConvergence gives calls their callees' attributes and, if a loop may hold a subgroup operation,
// their tokens. Then every function has tokens, since LLVM cannot inline one without them into one with them.
// Other shaders get none: a barrier needs none, and tokens hinder LLVM's loop passes.
func (t *shaderReader) markShaderConvergence() {
	const firstWithTokens = 17
	for _, f := range t.m.Funcs {
		for in := range f.Insts() {
			callee := in.Callee()
			if callee != nil && callee.Intrinsic == "" && in.Attrs == nil {
				in.Attrs = callee.Attrs
			}
		}
	}
	if !t.hasGroupedLoop() {
		return
	}
	if t.release < firstWithTokens {
		const cause = "LLVM %d cannot say which iteration of a loop a subgroup operation belongs to"
		diag.Bail(t.problem(diag.NeedsVersion, cause, t.release).Hint("pass --llvm-version=%d", firstWithTokens))
	}
	for _, f := range slices.Clip(t.m.Funcs) {
		if f.HasInst(ssa.IsConvergent) {
			controlConvergence(f, t.flows[f])
		}
	}
}

// hasGroupedLoop reports whether a loop holds a subgroup operation, or a call that may lead to one.
func (t *shaderReader) hasGroupedLoop() bool {
	var grouped []*function
	for _, fn := range t.translated {
		flow := t.flows[fn.Func]
		if flow != nil && flow.grouped != nil {
			grouped = append(grouped, fn)
		}
	}
	inCallee := slices.ContainsFunc(grouped, func(fn *function) bool { return !fn.isEntry })
	mayLead := func(in *ir.Value) bool { return inCallee && in.Callee() != nil && !in.Callee().IsDeclaration() }
	return grouped != nil && slices.ContainsFunc(t.m.Funcs, func(f *ir.Func) bool {
		flow := t.flows[f]
		if flow == nil || flow.loops == nil {
			return false
		}
		graph := ir.NewGraph(f)
		inside := flow.nest(graph)
		inLoop := func(b *ir.Block) bool { return graph.Reachable(b) && inside[graph.Rank(b)].outer != nil }
		return slices.ContainsFunc(flow.grouped, inLoop) ||
			slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool {
				return inLoop(b) && slices.ContainsFunc(b.Insts, mayLead)
			})
	})
}

// nest returns the innermost loop of each block, by rank. The whole function counts as the outermost.
func (flow *shaderFlow) nest(graph *ir.Graph) []*shaderLoop {
	inside := make([]*shaderLoop, len(graph.Order))
	for i := 0; flow != nil && i < len(flow.loops); i++ {
		loop := &flow.loops[i]
		if graph.Reachable(loop.header) {
			inside[graph.Rank(loop.header)] = loop
		}
	}
	inside[0] = &shaderLoop{header: graph.Order[0]}
	for rank := 1; rank < len(inside); rank++ {
		around := inside[graph.Rank(graph.Idom(graph.Order[rank]))]
		if around.merge == graph.Order[rank] {
			around = around.outer
		}
		own := inside[rank]
		if own != nil {
			own.outer = around
		} else {
			inside[rank] = around
		}
	}
	return inside
}

// controlConvergence ties each convergent call to a token of its loop. The code before a break is
// in no cycle, so without one LLVM would let the threads of different iterations run it together.
func controlConvergence(f *ir.Func, flow *shaderFlow) {
	ssa.RemoveUnreachable(f)
	graph, b := ir.NewGraph(f), ir.NewBuilder(f)
	for rank, loop := range flow.nest(graph) {
		block := graph.Order[rank]
		if loop.header == block {
			b.Block, b.Loc = &ir.Block{}, block.Terminator().Loc
			if loop.outer == nil {
				loop.token = b.CallIntrinsic("llvm.experimental.convergence.entry", b.Token, nil)
			} else {
				loop.token = b.CallIntrinsic("llvm.experimental.convergence.loop", b.Token, nil)
				ssa.SetControlToken(loop.token, loop.outer.token)
			}
			loop.token.Callee().Attrs = convergent(loop.token.Callee().Attrs)
			block.Insts = slices.Insert(block.Insts, len(block.Phis()), loop.token)
		}
		for _, in := range block.Insts {
			if ssa.IsConvergent(in) {
				ssa.SetControlToken(in, loop.token)
			}
		}
	}
}
