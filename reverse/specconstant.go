package reverse

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/spvbin"
)

// SpecConstant is a specialization constant that Options.SpecValues can set.
type SpecConstant struct {
	ID   uint32 // its SpecId
	Type SpecType
}

// SpecType is the type of a specialization constant. A bool is an integer of one bit.
type SpecType struct {
	Float bool
	Bits  int
}

// SpecConstants returns the constants that can be set, in the module's order.
func SpecConstants(ctx context.Context, m *spvbin.Module) (constants []SpecConstant, err error) {
	defer diag.Source{}.Guard(&err)
	x, err := index.New(ctx, m)
	diag.Check(err)
	for in := range x.Globals {
		if in.Op != spvbin.OpSpecConstant && in.Op != spvbin.OpSpecConstantTrue && in.Op != spvbin.OpSpecConstantFalse {
			continue
		}
		id, hasID := specID(x, index.Result(in))
		t := specType(x.TypeOf(in))
		if hasID && t.Bits > 0 {
			constants = append(constants, SpecConstant{id, t})
		}
	}
	return constants, nil
}

func specID(x *index.Index, constant uint32) (uint32, bool) {
	for l := range x.Links(x.Of(constant)) {
		words := x.Inst(l).Operands
		if l.Member == index.Whole && len(words) == 3 && spvbin.Decoration(words[1]) == spvbin.DecorationSpecId {
			return words[2], true
		}
	}
	return 0, false
}

// specType gives no bits to a type that is no scalar.
func specType(def spvbin.Inst) SpecType {
	switch def.Op {
	case spvbin.OpTypeBool:
		return SpecType{Bits: 1}
	case spvbin.OpTypeInt, spvbin.OpTypeFloat:
		return SpecType{Float: def.Op == spvbin.OpTypeFloat, Bits: int(def.Operands[1])}
	}
	return SpecType{}
}

// String returns a name such as "i32" or "f16".
func (t SpecType) String() string {
	if t.Float {
		return "f" + strconv.Itoa(t.Bits)
	}
	return "i" + strconv.Itoa(t.Bits)
}

// Parse returns the bits of a decimal number, or those that follow "0x", and whether the type holds them.
// A decimal float is IEEE 754's of 16, 32 or 64 bits.
func (t SpecType) Parse(text string) (uint64, bool) {
	if t.Bits < 1 || t.Bits > 64 {
		return 0, false
	}
	digits, hex := strings.CutPrefix(strings.ToLower(text), "0x")
	if hex {
		n, err := strconv.ParseUint(digits, 16, t.Bits)
		return n, err == nil
	}
	switch {
	case t.Float:
		return parseFloat(text, t.Bits)
	case strings.HasPrefix(text, "-") && t.Bits > 1:
		n, err := strconv.ParseInt(text, 10, t.Bits)
		return uint64(n) & (math.MaxUint64 >> (64 - t.Bits)), err == nil
	}
	n, err := strconv.ParseUint(text, 10, t.Bits)
	return n, err == nil
}

func parseFloat(text string, bits int) (uint64, bool) {
	if bits == 32 {
		x, err := strconv.ParseFloat(text, 32)
		return uint64(math.Float32bits(float32(x))), err == nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if bits == 64 || err != nil {
		return math.Float64bits(x), err == nil
	}
	half := ieee.Half.Round(x)
	return half, bits == 16 && math.IsInf(ieee.Half.Value(half), 0) == math.IsInf(x, 0)
}
