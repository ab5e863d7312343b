package lower

import (
	"slices"

	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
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

// checkLoopAllocas looks for an address that goes round a loop, since each turn
// has memory of its own and one variable cannot stand for all.
func (c *Context) checkLoopAllocas(f *ir.Func) {
	position := make([]int, f.NumValues()) // of a block, or of an alloca's block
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
	for in := range f.Insts() {
		for i, arg := range in.Args {
			switch {
			case !arg.IsInst() || source[arg.ID] == nil:
			case isArithmetic(in.Op) && in.Op != ir.ICmp:
				source[in.ID] = source[arg.ID]
			case escapesThrough(in, i):
				c.At(in)
				c.Warn("if a later turn uses that address, allocate an array before the loop",
					"the address of an alloca in a loop may outlive its turn, and all turns share its memory")
			}
		}
	}
	for i, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for value, from := range phi.Incoming() {
				if value.IsInst() && source[value.ID] != nil && position[from.ID] >= i && position[source[value.ID].ID] >= i {
					c.At(source[value.ID])
					c.Refuse("SPIR-V has one variable for all turns; allocate an array before the loop",
						"an alloca in a loop is still in use when the next turn makes another")
				}
			}
		}
	}
}

// escapesThrough reports whether the address in operand i may stay in memory.
func escapesThrough(in *ir.Value, i int) bool {
	switch in.Op {
	case ir.Store:
		return i == 0
	case ir.Call:
		op, isBuiltin := builtin.Resolve(in.Callee())
		if isBuiltin {
			return i > 1 && (op.Opcode == spvbin.OpAtomicStore || op.Opcode == spvbin.OpAtomicExchange || op.Opcode == spvbin.OpAtomicCompareExchange)
		}
		return in.Intrinsic() == "" && mayKeep(in, i)
	default:
		return false
	}
}
