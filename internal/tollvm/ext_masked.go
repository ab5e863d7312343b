package tollvm

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var maskedOperations = []operationRow{
	{spvbin.OpMaskedGatherINTEL, func(t *translator, typ *ir.Type, in spvbin.Inst) *ir.Value {
		return t.gather(typ, in.Operands[2:])
	}},
}

// gather takes the pointers, the alignment, the mask and the fill, which may be one scalar for all lanes.
func (t *translator) gather(typ *ir.Type, words []uint32) *ir.Value {
	pointers, mask, fill := t.value(words[0]), t.value(words[2]), t.value(words[3])
	if !fill.Type.IsVector() {
		fill = t.splat(fill, typ)
	}
	return t.intrinsic("llvm.masked.gather", typ, []*ir.Type{typ, pointers.Type}, pointers, t.laneAlign(words[1]),
		mask, fill)
}

// scatter takes the values, the pointers, the alignment and the mask.
func (t *translator) scatter(words []uint32) {
	values, pointers, mask := t.value(words[0]), t.value(words[1]), t.value(words[3])
	t.intrinsic("llvm.masked.scatter", t.m.Void, []*ir.Type{values.Type, pointers.Type}, values, pointers,
		t.laneAlign(words[2]), mask)
}

func (t *translator) laneAlign(bytes uint32) *ir.Value {
	return t.m.Number(t.m.I32, ir.AlignOf(uint64(max(bytes, 1))).Bytes())
}
