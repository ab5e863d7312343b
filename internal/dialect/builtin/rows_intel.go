package builtin

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/spvbin"
)

// intelRows are the builtins of the cl_intel_* extensions.
func intelRows() []row {
	const prefix = "intel_sub_group_"
	rows := []row{
		{name: prefix + "shuffle", sig: "T(T,uint)", on: numbers, op: spvop.Core(spvbin.OpSubgroupShuffleINTEL)},
		{name: prefix + "shuffle_xor", sig: "T(T,uint)", on: numbers, op: spvop.Core(spvbin.OpSubgroupShuffleXorINTEL)},
		{name: prefix + "shuffle_down", sig: "T(T,T,uint)", on: numbers,
			op: spvop.Core(spvbin.OpSubgroupShuffleDownINTEL)},
		{name: prefix + "shuffle_up", sig: "T(T,T,uint)", on: numbers, op: spvop.Core(spvbin.OpSubgroupShuffleUpINTEL)},
	}
	group := literal(spvbin.ScopeWorkgroup)
	for _, half := range [...]struct {
		word   string
		opcode spvbin.Op
		order  spvbin.MemorySemantics
	}{{"arrive", spvbin.OpControlBarrierArriveINTEL, release}, {"wait", spvbin.OpControlBarrierWaitINTEL, acquire}} {
		name, semantics := "intel_work_group_barrier_"+half.word, fencing(withOrder(half.order))
		rows = append(rows,
			row{name: name, sig: "void(uint)", op: spvop.Core(half.opcode),
				operands: []operand{group, fixedScope(spvbin.ScopeWorkgroup), semantics}, traits: legacy},
			row{name: name, sig: "void(uint,scope)", op: spvop.Core(half.opcode),
				operands: []operand{group, arg(1), semantics}})
	}
	for _, n := range laneCounts {
		count := countWord(n)
		rows = append(rows,
			row{name: "intel_convert_bfloat16" + count + "_as_ushort" + count,
				sig: "ushort" + count + "(float" + count + ")", op: spvop.Core(spvbin.OpConvertFToBF16INTEL)},
			row{name: "intel_convert_as_bfloat16" + count + "_float" + count,
				sig: "float" + count + "(ushort" + count + ")", op: spvop.Core(spvbin.OpConvertBF16ToFINTEL)})
	}
	return avcRows(blockRows(rows))
}

// blockRows has the functions that move a block of memory or of an image for a whole sub-group.
func blockRows(rows []row) []row {
	for _, element := range [...]struct {
		word  string
		bytes int
		width class
	}{{"", 4, bits32}, {"_ui", 4, bits32}, {"_us", 2, bits16}, {"_uc", 1, bits8}, {"_ul", 8, bits64}} {
		for _, n := range [...]int{1, 2, 4, 8, 16} {
			add := func(name, sig string, opcode spvbin.Op, operands ...operand) {
				rows = append(rows, row{
					name: "intel_sub_group_" + name + element.word + countWord(n), sig: sig,
					on: unsigned | element.width | lanesClass(n),
					op: spvop.Core(opcode), operands: operands,
				})
			}
			add("block_read", "T(*const S)", spvbin.OpSubgroupBlockReadINTEL)
			add("block_write", "void(*S,T)", spvbin.OpSubgroupBlockWriteINTEL)
			add("block_read", "T(image,int2)", spvbin.OpSubgroupImageBlockReadINTEL)
			add("block_write", "void(image,int2,T)", spvbin.OpSubgroupImageBlockWriteINTEL)
			if element.word == "" {
				continue
			}
			add("media_block_read",
				"T(int2,int,int,image)", spvbin.OpSubgroupImageMediaBlockReadINTEL, arg(3), arg(0), arg(1), arg(2))
			add("media_block_write", "void(int2,int,int,T,image)", spvbin.OpSubgroupImageMediaBlockWriteINTEL, arg(4),
				arg(0), arg(1), arg(2), arg(3))
			if n == 16 && element.bytes > 2 {
				continue
			}
			scalar := findScalar(func(s *scalar) bool { return s.unsigned() && s.bits == 8*element.bytes })
			rows = append(rows, row{
				name:     "intel_sub_group_block_prefetch" + element.word + countWord(n),
				sig:      "void(*const " + scalar.name + ")",
				op:       spvop.Core(spvbin.OpSubgroupBlockPrefetchINTEL),
				operands: []operand{arg(0), literal(n * element.bytes)},
			})
		}
	}
	return rows
}
