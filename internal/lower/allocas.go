package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

var allocas = Pass{
	Name: "allocas", Doc: "move allocas of a fixed size to the start of the entry block",
	when: needsAllocas, function: hoistAllocas,
}

func isStaticAlloca(in *ir.Value) bool { return in.Op == ir.Alloca && in.Args[0].Op == ir.ConstInt }

func hoistAllocas(c *Context, f *ir.Func) bool {
	c.checkLoopAllocas(f)
	var hoisted []*ir.Value
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *ir.Value) bool {
			if isStaticAlloca(in) {
				hoisted = append(hoisted, in)
			}
			return isStaticAlloca(in)
		})
	}
	f.Blocks[0].Insts = append(hoisted, f.Blocks[0].Insts...)
	return true
}

// checkLoopAllocas refuses an alloca in a loop whose address goes round it,
// since each turn has memory of its own and one variable cannot stand for all.
func (c *Context) checkLoopAllocas(f *ir.Func) {
	position := make([]int, f.NumValues())
	for i, b := range f.Blocks {
		position[b.ID] = i
	}
	// A block on a cycle lies between the two ends of a backward edge.
	source := make([]*ir.Value, f.NumValues()) // by ID: the alloca in a loop that the value points into
	loopStart := len(f.Blocks)
	for i, b := range slices.Backward(f.Blocks) {
		for next := range b.Succs() {
			loopStart = min(loopStart, position[next.ID])
		}
		for _, in := range b.Insts {
			if loopStart <= i && isStaticAlloca(in) {
				source[in.ID], position[in.ID] = in, i
			}
		}
	}
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			for _, arg := range in.Args {
				if arg.IsInst() && source[arg.ID] != nil && isArithmetic(in.Op) && in.Op != ir.ICmp {
					source[in.ID] = source[arg.ID]
				}
			}
			if in.Op == ir.Store && in.Args[0].IsInst() && source[in.Args[0].ID] != nil {
				c.env.Warn(diag.Errorf(in.Pos, diag.Lossy, "the address of an alloca in a loop is stored, and all turns of the loop share its memory").
					In(f.Name).Hint("if a later turn reads through it, allocate an array before the loop"))
			}
		}
	}
	for i, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for value, from := range phi.Incoming() {
				if value.IsInst() && source[value.ID] != nil && position[from.ID] >= i && position[source[value.ID].ID] >= i {
					diag.Bail(diag.Errorf(source[value.ID].Pos, diag.Unsupported, "an alloca in a loop is still in use when the next turn makes another").
						Hint("SPIR-V has one variable for all turns; allocate an array before the loop"))
				}
			}
		}
	}
}
