package logical

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/ssa"
	"github.com/llspv/llspv/spvbin"
)

// LLVM declares its intrinsics for derivatives and implicit sampling as plain functions of their operands, so clang's
// optimiser sinks one into the only branch that uses it. There the threads beside it may not run. This undoes that.

// isLooseDerivative reports whether in is such an intrinsic, and nothing has kept it in its place.
func isLooseDerivative(in *ir.Value) bool {
	name := strings.TrimSuffix(intrinsicName(in), ".clamp")
	if name == "" || ssa.IsConvergent(in) {
		return false
	}
	for _, row := range vulkan.StagedIntrinsics {
		if string(row.Name) == "llvm.spv."+name {
			return vulkan.NeedsDerivatives(row.Op)
		}
	}
	for _, row := range samplings {
		if "resource."+row.name == name {
			return vulkan.NeedsDerivatives(row.op)
		}
	}
	return strings.HasPrefix(name, "resource.calculate.lod")
}

// canRunEarly reports whether an instruction is harmless, and gives the same, wherever its operands are known.
func canRunEarly(in *ir.Value) bool {
	switch in.Op {
	case ir.Load:
		space := in.Args[0].Type.Space
		return in.Args[0].IsConstant() && isPure(in) &&
			(space == vulkan.HandleSpace || vulkan.Is(space, vulkan.ReadOnly))
	case ir.Call:
		callee := in.Callee()
		computes := callee != nil && callee.Intrinsic != "" && callee.Attrs.OfFunc().Memory().Anywhere() == ir.NoAccess
		return isLooseDerivative(in) || opOf(in) == spvbin.OpSpecConstant || computes && !ssa.IsConvergent(in)
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Phi, ir.Alloca:
		return false
	default:
		return isPure(in)
	}
}

// raiser moves the derivatives of one function.
type raiser struct {
	*Legalizer

	graph   *ir.Graph
	homes   map[*ir.Value]*ir.Block // where each instruction is
	floors  map[*ir.Value]int       // the rank of the first block in which each could run
	uniform map[*ir.Value]bool
	raised  map[*ir.Block][]*ir.Value
}

// raiseDerivatives moves each above the branches at which the threads of a quad may part, as far as its operands allow.
func (l *Legalizer) raiseDerivatives(f *ir.Func) {
	if len(f.Blocks) == 1 || !f.HasInst(isLooseDerivative) {
		return
	}
	r := &raiser{
		Legalizer: l, graph: ir.NewGraph(f), homes: map[*ir.Value]*ir.Block{}, floors: map[*ir.Value]int{},
		uniform: map[*ir.Value]bool{}, raised: map[*ir.Block][]*ir.Value{},
	}
	for _, block := range r.graph.Order {
		for _, in := range block.Insts {
			r.visit(in, block)
		}
	}
	for _, block := range r.graph.Order {
		isElsewhere := func(in *ir.Value) bool { return r.homes[in] != block }
		all := slices.Insert(block.Insts, len(block.Insts)-1, r.raised[block]...)
		block.Insts = slices.DeleteFunc(all, isElsewhere)
	}
}

func (r *raiser) visit(in *ir.Value, block *ir.Block) {
	r.homes[in] = block
	floor, uniform := 0, in.Op != ir.Load || in.Args[0].Type.Space != ir.InputSpace
	for _, arg := range in.Args {
		floor, uniform = max(floor, r.floors[arg]), uniform && (arg.IsConstant() || r.uniform[arg])
	}
	if !canRunEarly(in) {
		floor, uniform = r.graph.Rank(block), false
	}
	r.floors[in], r.uniform[in] = floor, uniform && !isLooseDerivative(in)
	if !isLooseDerivative(in) {
		return
	}
	target := block
	for at := block; r.graph.Rank(at) > floor; at = r.graph.Idom(at) {
		r.Spend(1)
		branch := r.graph.Idom(at).Terminator()
		if len(r.graph.Preds(at)) == 1 && branch.Op != ir.Br && !r.uniform[branch.Args[0]] {
			target = r.graph.Idom(at)
		}
	}
	r.raise(in, target)
}

// raise moves an instruction to the end of a block that dominates it, after those that it needs.
func (r *raiser) raise(in *ir.Value, target *ir.Block) {
	if !in.IsInst() || r.graph.Rank(r.homes[in]) <= r.graph.Rank(target) {
		return
	}
	for _, arg := range in.Args {
		r.raise(arg, target)
	}
	r.homes[in], r.raised[target] = target, append(r.raised[target], in)
}
