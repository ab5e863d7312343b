package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/spvbin"
)

// scalarType is an integer or floating-point type. A bool is i1.
type scalarType struct {
	letter byte
	bits   int
}

func (t scalarType) String() string { return string(t.letter) + strconv.Itoa(t.bits) }
func (t scalarType) size() int      { return (t.bits + 7) / 8 }

type specConstant struct {
	id uint32 // its SpecId
	scalarType
}

// specConstantsOf returns the constants that can be set, in the module's order.
func specConstantsOf(m *spvbin.Module) []specConstant {
	var constants []specConstant
	specIDs, types := map[uint32]uint32{}, map[uint32]scalarType{}
	for in := range m.Insts() {
		switch ops := in.Operands; {
		case in.Op == spvbin.OpDecorate && len(ops) == 3 && spvbin.Decoration(ops[1]) == spvbin.DecorationSpecId:
			specIDs[ops[0]] = ops[2]
		case in.Op == spvbin.OpTypeBool && len(ops) == 1:
			types[ops[0]] = scalarType{'i', 1}
		case len(ops) < 2:
		case in.Op == spvbin.OpTypeInt:
			types[ops[0]] = scalarType{'i', int(ops[1])}
		case in.Op == spvbin.OpTypeFloat:
			types[ops[0]] = scalarType{'f', int(ops[1])}
		case in.Op == spvbin.OpSpecConstant || in.Op == spvbin.OpSpecConstantTrue || in.Op == spvbin.OpSpecConstantFalse:
			if id, ok := specIDs[ops[1]]; ok && types[ops[0]].bits > 0 {
				constants = append(constants, specConstant{id, types[ops[0]]})
			}
		}
	}
	return constants
}

func listSpecConstants(_ context.Context, j *job) ([]byte, error) {
	constants := specConstantsOf(j.decode())
	out := fmt.Appendf(nil, "Number of scalar specialization constants in the module = %d\n", len(constants))
	for _, c := range constants {
		out = fmt.Appendf(out, "Spec const id = %d, size in bytes = %d, type = %s\n", c.id, c.size(), c.scalarType)
	}
	return out, nil
}

// parseSpecValues reads the value of --spec-const, or bails out in llvm-spirv's words. Of two values for one id, the later wins.
func parseSpecValues(list string, constants []specConstant) map[uint32]uint64 {
	need := func(ok bool, format string, args ...any) {
		if !ok {
			diag.Bail(badUsage(format, args...).Hint("--spec-const-info lists the ids and their types"))
		}
	}
	allowed := []scalarType{{'i', 1}, {'i', 8}, {'i', 16}, {'i', 32}, {'i', 64}, {'f', 16}, {'f', 32}, {'f', 64}}
	values := map[uint32]uint64{}
	for item := range strings.FieldsSeq(list) {
		parts := strings.Split(item, ":")
		need(len(parts) == 3, `Invalid format of -spec-const option: %q. Expected format: -spec-const "<id1:type1:value1 id2:type2:value2 ...>"`, item)
		id, err := strconv.ParseUint(parts[0], 10, 32)
		need(err == nil, "Invalid id for '-spec-const' option! In %q: %q must be a 32-bit unsigned integer", item, parts[0])
		at := slices.IndexFunc(constants, func(c specConstant) bool { return c.id == uint32(id) })
		need(at >= 0, "CL_INVALID_SPEC_ID. %q: There is no specialization constant with id = %d in the SPIR-V module.", item, id)
		known := slices.IndexFunc(allowed, func(t scalarType) bool { return t.String() == parts[1] })
		need(known >= 0, "Invalid type for '-spec-const' option! In %q: %q - is not allowed type. "+
			"Allowed types are: i1, i8, i16, i32, i64, f16, f32, f64", item, parts[1])
		t, family := allowed[known], "integer"
		if t.letter == 'f' {
			family = "floating point"
		}
		bits, ok := t.parse(parts[2])
		need(ok, "Invalid value for '-spec-const' option! In %q: can't convert %q to %d-bit %s number", item, parts[2], t.bits, family)
		need(t.size() == constants[at].size(), "CL_INVALID_VALUE. In %q: Size of type %s (%d bytes) does not match "+
			"the size of the specialization constant in the module (%d bytes)", item, t, t.size(), constants[at].size())
		values[uint32(id)] = bits
	}
	return values
}

// parse returns the bits of a number. In hexadecimal, they are given as they are.
func (t scalarType) parse(text string) (uint64, bool) {
	if digits, hex := strings.CutPrefix(strings.ToLower(text), "0x"); hex {
		n, err := strconv.ParseUint(digits, 16, t.bits)
		return n, err == nil
	}
	switch {
	case t.letter == 'f':
		return parseFloat(text, t.bits)
	case strings.HasPrefix(text, "-") && t.bits > 1:
		n, err := strconv.ParseInt(text, 10, t.bits)
		return uint64(n) & (math.MaxUint64 >> (64 - t.bits)), err == nil
	}
	n, err := strconv.ParseUint(text, 10, t.bits)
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
	return half, math.IsInf(ieee.Half.Value(half), 0) == math.IsInf(x, 0)
}
