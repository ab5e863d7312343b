package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// reductions are the operators of the group functions, by the word in a function's name.
var reductions = [...]struct {
	word                string
	on                  class // zero for a logical operator
	uniform, nonUniform spvbin.Op
}{
	{"add", integers, spvbin.OpGroupIAdd, spvbin.OpGroupNonUniformIAdd},
	{"add", floats, spvbin.OpGroupFAdd, spvbin.OpGroupNonUniformFAdd},
	{"mul", integers, spvbin.OpGroupIMulKHR, spvbin.OpGroupNonUniformIMul},
	{"mul", floats, spvbin.OpGroupFMulKHR, spvbin.OpGroupNonUniformFMul},
	{"min", signed, spvbin.OpGroupSMin, spvbin.OpGroupNonUniformSMin},
	{"min", unsigned, spvbin.OpGroupUMin, spvbin.OpGroupNonUniformUMin},
	{"min", floats, spvbin.OpGroupFMin, spvbin.OpGroupNonUniformFMin},
	{"max", signed, spvbin.OpGroupSMax, spvbin.OpGroupNonUniformSMax},
	{"max", unsigned, spvbin.OpGroupUMax, spvbin.OpGroupNonUniformUMax},
	{"max", floats, spvbin.OpGroupFMax, spvbin.OpGroupNonUniformFMax},
	{"and", integers, spvbin.OpGroupBitwiseAndKHR, spvbin.OpGroupNonUniformBitwiseAnd},
	{"or", integers, spvbin.OpGroupBitwiseOrKHR, spvbin.OpGroupNonUniformBitwiseOr},
	{"xor", integers, spvbin.OpGroupBitwiseXorKHR, spvbin.OpGroupNonUniformBitwiseXor},
	{"logical_and", 0, spvbin.OpGroupLogicalAndKHR, spvbin.OpGroupNonUniformLogicalAnd},
	{"logical_or", 0, spvbin.OpGroupLogicalOrKHR, spvbin.OpGroupNonUniformLogicalOr},
	{"logical_xor", 0, spvbin.OpGroupLogicalXorKHR, spvbin.OpGroupNonUniformLogicalXor},
}

// groupOperations is indexed by spvbin.GroupOperation.
var groupOperations = [...]string{"reduce_", "scan_inclusive_", "scan_exclusive_"}

// scoped returns a row whose operands are a scope and then the arguments.
func scoped(scope spvbin.Scope, name, sig string, on class, opcode spvbin.Op) row {
	operands := append([]operand{literal(scope)}, arguments(len(parseSignature(sig).params))...)
	return row{name: name, sig: sig, on: on, op: spvop.Core(opcode), operands: operands}
}

func (r row) with(traits trait) row {
	r.traits |= traits
	return r
}

func groupRows() []row {
	const group, subgroup = spvbin.ScopeWorkgroup, spvbin.ScopeSubgroup
	broadcast := scoped(group, "work_group_broadcast",
		"T(T,size)", numbers, spvbin.OpGroupBroadcast).with(spelledUnsigned)
	rows := append(reductionRows(), broadcast)
	broadcast.lower, broadcast.raise = (*lowering).broadcast, (*raising).broadcast
	for _, broadcast.sig = range [...]string{"T(T,size,size)", "T(T,size,size,size)"} {
		rows = append(rows, broadcast)
	}
	for operation, name := range [...]string{"bit_count", "inclusive_scan", "exclusive_scan"} {
		rows = append(rows, row{
			name: "sub_group_ballot_" + name, sig: "uint(uint4)",
			op:       spvop.Core(spvbin.OpGroupNonUniformBallotBitCount),
			operands: []operand{literal(subgroup), literal(operation), arg(0)},
		})
	}
	return append(rows,
		scoped(group, "work_group_all", "truth(truth)", 0, spvbin.OpGroupAll),
		scoped(group, "work_group_any", "truth(truth)", 0, spvbin.OpGroupAny),
		scoped(subgroup, "sub_group_all", "truth(truth)", 0, spvbin.OpGroupAll),
		scoped(subgroup, "sub_group_any", "truth(truth)", 0, spvbin.OpGroupAny),
		scoped(subgroup, "sub_group_broadcast", "T(T,uint)", numbers, spvbin.OpGroupBroadcast).with(spelledUnsigned),
		scoped(subgroup, "intel_sub_group_broadcast", "T(T,uint)", numbers, spvbin.OpGroupBroadcast).with(alias),
		scoped(subgroup, "sub_group_elect", "truth()", 0, spvbin.OpGroupNonUniformElect),
		scoped(subgroup, "sub_group_non_uniform_all", "truth(truth)", 0, spvbin.OpGroupNonUniformAll),
		scoped(subgroup, "sub_group_non_uniform_any", "truth(truth)", 0, spvbin.OpGroupNonUniformAny),
		scoped(subgroup, "sub_group_non_uniform_all_equal", "truth(T)", numbers, spvbin.OpGroupNonUniformAllEqual),
		scoped(subgroup, "sub_group_non_uniform_broadcast",
			"T(T,uint)", numbers, spvbin.OpGroupNonUniformBroadcast).with(spelledUnsigned),
		scoped(subgroup, "sub_group_broadcast_first",
			"T(T)", numbers, spvbin.OpGroupNonUniformBroadcastFirst).with(spelledUnsigned),
		scoped(subgroup, "sub_group_ballot", "uint4(truth)", 0, spvbin.OpGroupNonUniformBallot),
		scoped(subgroup, "sub_group_inverse_ballot", "truth(uint4)", 0, spvbin.OpGroupNonUniformInverseBallot),
		scoped(subgroup, "sub_group_ballot_bit_extract",
			"truth(uint4,uint)", 0, spvbin.OpGroupNonUniformBallotBitExtract),
		scoped(subgroup, "sub_group_ballot_find_lsb", "uint(uint4)", 0, spvbin.OpGroupNonUniformBallotFindLSB),
		scoped(subgroup, "sub_group_ballot_find_msb", "uint(uint4)", 0, spvbin.OpGroupNonUniformBallotFindMSB),
		scoped(subgroup, "sub_group_shuffle", "T(T,uint)", numbers, spvbin.OpGroupNonUniformShuffle),
		scoped(subgroup, "sub_group_shuffle_xor", "T(T,uint)", numbers, spvbin.OpGroupNonUniformShuffleXor),
		scoped(subgroup, "sub_group_shuffle_up", "T(T,uint)", numbers, spvbin.OpGroupNonUniformShuffleUp),
		scoped(subgroup, "sub_group_shuffle_down", "T(T,uint)", numbers, spvbin.OpGroupNonUniformShuffleDown),
		scoped(subgroup, "sub_group_rotate", "T(T,int)", numbers, spvbin.OpGroupNonUniformRotateKHR),
		scoped(subgroup, "sub_group_clustered_rotate", "T(T,int,uint)", numbers, spvbin.OpGroupNonUniformRotateKHR),
	)
}

func reductionRows() []row {
	rows := make([]row, 0, 260)
	for _, r := range reductions {
		sig, clustered, uniformWord := "T(T)", "T(T,uint)", r.word
		if r.on == 0 {
			sig, clustered = "truth(truth)", "truth(truth,uint)"
		} else if r.uniform >= spvbin.OpGroupBitwiseAndKHR {
			uniformWord = "bitwise_" + r.word
		}
		for operation, word := range groupOperations {
			add := func(name string, scope spvbin.Scope, opcode spvbin.Op, traits trait) {
				operands := []operand{literal(scope), literal(operation), arg(0)}
				rows = append(rows,
					row{name: name, sig: sig, on: r.on, op: spvop.Core(opcode), operands: operands, traits: traits})
			}
			add("work_group_"+word+uniformWord, spvbin.ScopeWorkgroup, r.uniform, 0)
			add("sub_group_non_uniform_"+word+r.word, spvbin.ScopeSubgroup, r.nonUniform, 0)
			if r.uniform < spvbin.OpGroupIMulKHR {
				add("sub_group_"+word+r.word, spvbin.ScopeSubgroup, r.uniform, 0)
				add("intel_sub_group_"+word+r.word, spvbin.ScopeSubgroup, r.uniform, alias)
			}
		}
		rows = append(rows, row{
			name: "sub_group_clustered_reduce_" + r.word, sig: clustered, on: r.on, op: spvop.Core(r.nonUniform),
			operands: []operand{literal(spvbin.ScopeSubgroup), literal(spvbin.GroupOperationClusteredReduce), arg(0),
				arg(1)},
		})
	}
	return rows
}

// broadcast passes a local id of two or three dimensions as a vector.
func (c *lowering) broadcast() *ir.Value {
	ids := c.args[1:]
	id := c.Undef(c.Vector(ids[0].Type, len(ids)))
	for i, v := range ids {
		id = c.Insert(id, c.Resize(ir.ZExt, v, ids[0].Type), i)
	}
	return c.finish(c.op, c.Int32(int(spvbin.ScopeWorkgroup)), c.args[0], id)
}

func (x *raising) broadcast() *ir.Value {
	id, args := x.operands[2], []*ir.Value{x.operands[1]}
	if !spvop.IsInt(x.operands[0], uint64(spvbin.ScopeWorkgroup)) || id.Type.Lanes() != len(x.tried.params)-1 ||
		!id.Type.Scalar().IsInteger() {
		return nil
	}
	for i := range id.Type.Lanes() {
		args = append(args, resize(x.Builder, x.Extract(id, i), sizeType(x.m)))
	}
	return x.callNamed(x.tried.name, x.result, args...)
}

// exchangeOfWords raises a broadcast or a shuffle as SYCL has them and OpenCL C does not: of a bool,
// or with a sub-group's lane in another type than uint. It returns nil for any other instruction.
func (x *raising) exchangeOfWords() *ir.Value {
	switch opcode := x.op.Opcode; {
	case opcode == spvbin.OpGroupBroadcast, opcode == spvbin.OpGroupNonUniformBroadcast,
		opcode == spvbin.OpGroupNonUniformBroadcastFirst:
	case opcode < spvbin.OpGroupNonUniformShuffle || opcode > spvbin.OpGroupNonUniformShuffleDown:
		return nil
	}
	operands, last := slices.Clone(x.operands), len(x.operands)-1
	switch lane := operands[last].Type; {
	case x.result == x.I1 && operands[1].Type == x.I1:
		operands[1] = resize(x.Builder, operands[1], x.I32)
		return x.Inst(ir.Trunc, x.I1, x.as(x.op.Opcode, x.I32, operands...))
	case last > 1 && lane.IsInteger() && lane != x.I32 && spvop.IsInt(operands[0], uint64(spvbin.ScopeSubgroup)):
		operands[last] = resize(x.Builder, operands[last], x.I32)
		return x.as(x.op.Opcode, x.result, operands...)
	}
	return nil
}
