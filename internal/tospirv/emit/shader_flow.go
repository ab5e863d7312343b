package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// findMerges finds the merge instruction of each header.
func (e *shaderWriter) findMerges(f *ir.Func) {
	const deepest = 1023
	constructs := e.constructs[f]
	e.merges = make(map[*ir.Block]loopMerge, len(constructs))
	for _, c := range constructs {
		if c.Depth > deepest {
			diag.Bail(limit.Exceeded(c.Header.Terminator().Pos, "the nesting of a shader's control flow",
				uint64(c.Depth), deepest))
		}
		merge := loopMerge{spvbin.OpSelectionMerge, []word{e.id(&c.Merge.Value)}}
		if c.Continue == nil {
			merge.operands = append(merge.operands, word(e.selectionControl(c.Header.Terminator())))
		} else {
			merge.op, merge.operands = spvbin.OpLoopMerge,
				append(merge.operands, e.id(&c.Continue.Value), word(shaderLoopControl(c.Continue.Terminator())))
		}
		e.merges[c.Header] = merge
	}
	e.numberBlocks(f)
}

func (e *shaderWriter) selectionControl(branch *ir.Value) spvbin.SelectionControl {
	const hintBranch, hintFlatten = 1, 2
	hint, _ := e.m.AttachedNamed(branch, "hlsl.controlflow.hint").At(1).Uint()
	switch hint {
	case hintBranch:
		return spvbin.SelectionControlDontFlatten
	case hintFlatten:
		return spvbin.SelectionControlFlatten
	}
	return 0
}

func shaderLoopControl(latch *ir.Value) spvbin.LoopControl {
	for _, property := range latch.Attached(ir.AttachLoop).Operands() {
		switch property.At(0).Text() {
		case "llvm.loop.unroll.disable":
			return spvbin.LoopControlDontUnroll
		case "llvm.loop.unroll.enable", "llvm.loop.unroll.full":
			return spvbin.LoopControlUnroll
		}
	}
	return 0
}
