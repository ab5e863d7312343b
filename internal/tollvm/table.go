package tollvm

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// tableOf returns the cases of a function that only switches on its argument to return a constant, or nil.
// Producers translate a memory order or scope by such a function where it is not a constant.
func (t *translator) tableOf(f *ir.Func) map[uint32]uint32 {
	if t.tables == nil {
		t.tables = map[*ir.Func]map[uint32]uint32{}
		for _, fn := range t.functions {
			if fn.Func != nil && fn.Linkage.IsLocal() && len(fn.Params) == 1 && fn.Params[0].Type == t.m.I32 {
				t.tables[fn.Func] = t.readTable(fn)
			}
		}
	}
	return t.tables[f]
}

func (t *translator) readTable(fn *function) map[uint32]uint32 {
	const mostCases = 8
	params, in := t.parameters(fn)
	for in.Op == spvbin.OpLabel || in.Op == spvbin.OpVariable || in.Op == spvbin.OpUntypedVariableKHR ||
		t.isIdle(in) {
		in = t.next(in)
	}
	if in.Op != spvbin.OpSwitch || in.Operands[0] != params[0] || len(in.Operands) > 2+2*mostCases {
		return nil
	}
	table := map[uint32]uint32{}
	for pair := range slices.Chunk(in.Operands[2:], 2) {
		result := t.returnedFrom(pair[len(pair)-1])
		if result.Op != spvbin.OpConstant {
			return nil
		}
		table[pair[0]] = result.Operands[2]
	}
	return table
}

// isIdle reports whether an instruction in a block does nothing when it runs.
func (t *translator) isIdle(in spvbin.Inst) bool {
	return isDebugOnly(in.Op) && (in.Op != spvbin.OpExtInst || !t.isSemantic(in))
}

// returnedFrom follows the few instructions from a label to a return, which may pass the result
// through a variable. It returns the result's definition, or no instruction if they do anything else.
func (t *translator) returnedFrom(label uint32) spvbin.Inst {
	const mostSteps = 12
	var variable, stored, loaded uint32
	in := t.lookup(label)
	for range mostSteps {
		in = t.next(in)
		switch words := in.Operands; {
		case t.isIdle(in):
		case in.Op == spvbin.OpBranch:
			in = t.lookup(words[0])
		case in.Op == spvbin.OpStore && variable == 0:
			variable, stored = words[0], words[1]
		case in.Op == spvbin.OpLoad && variable != 0 && words[2] == variable:
			loaded = words[1]
		case in.Op == spvbin.OpReturnValue && words[0] == loaded:
			return t.lookup(stored)
		case in.Op == spvbin.OpReturnValue:
			return t.lookup(words[0])
		default:
			return spvbin.Inst{}
		}
	}
	return spvbin.Inst{}
}
