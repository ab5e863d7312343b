package options

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/reverse"
)

// SpecConstantsOf returns the specialization constants of a SPIR-V module.
func SpecConstantsOf(ctx context.Context, spirv []byte) ([]reverse.SpecConstant, error) {
	m, err := reverse.Decode(spirv)
	if err != nil {
		return nil, err
	}
	return reverse.SpecConstants(ctx, m)
}

// SpecSize returns the size of a specialization constant in bytes.
func SpecSize(t reverse.SpecType) int { return (t.Bits + 7) / 8 }

// SpecValues reads the value of --spec-const, for one module. Of two values for one id, the later wins.
func (s *Settings) SpecValues(ctx context.Context, spirv []byte) (map[uint32]uint64, error) {
	if s.SpecConstants == "" {
		return nil, nil
	}
	constants, err := SpecConstantsOf(ctx, spirv)
	if err != nil {
		return nil, err
	}
	values := map[uint32]uint64{}
	for item := range strings.FieldsSeq(s.SpecConstants) {
		id, bits, err := parseSpecValue(item, constants)
		if err != nil {
			return nil, BadFlag("--spec-const-info lists the ids and their types", "%v", err)
		}
		values[id] = bits
	}
	return values, nil
}

var specTypes = [...]reverse.SpecType{
	{Bits: 1}, {Bits: 8}, {Bits: 16}, {Bits: 32}, {Bits: 64},
	{Float: true, Bits: 16}, {Float: true, Bits: 32}, {Float: true, Bits: 64},
}

// parseSpecValue reads ID:TYPE:VALUE. The flag is llvm-spirv's, and so are the words of its errors.
func parseSpecValue(item string, constants []reverse.SpecConstant) (id uint32, bits uint64, err error) {
	fail := func(format string, args ...any) (uint32, uint64, error) { return 0, 0, fmt.Errorf(format, args...) }
	parts := strings.Split(item, ":")
	if len(parts) != 3 {
		return fail(`Invalid format of -spec-const option: %q. `+
			`Expected format: -spec-const "<id1:type1:value1 id2:type2:value2 ...>"`, item)
	}
	number, err := strconv.ParseUint(parts[0], 10, 32)
	if err != nil {
		return fail("Invalid id for '-spec-const' option! In %q: %q must be a 32-bit unsigned integer", item, parts[0])
	}
	id = uint32(number)
	at := slices.IndexFunc(constants, func(c reverse.SpecConstant) bool { return c.ID == id })
	if at < 0 {
		return fail("CL_INVALID_SPEC_ID. %q: "+
			"There is no specialization constant with id = %d in the SPIR-V module.", item, id)
	}
	known := slices.IndexFunc(specTypes[:], func(t reverse.SpecType) bool { return t.String() == parts[1] })
	if known < 0 {
		return fail("Invalid type for '-spec-const' option! In %q: %q - is not allowed type. "+
			"Allowed types are: i1, i8, i16, i32, i64, f16, f32, f64", item, parts[1])
	}
	t, family := specTypes[known], "integer"
	if t.Float {
		family = "floating point"
	}
	bits, ok := t.Parse(parts[2])
	if !ok {
		return fail("Invalid value for '-spec-const' option! In %q: can't convert %q to %d-bit %s number",
			item, parts[2], t.Bits, family)
	}
	size := SpecSize(constants[at].Type)
	if SpecSize(t) != size {
		return fail("CL_INVALID_VALUE. In %q: Size of type %s (%d bytes) does not match "+
			"the size of the specialization constant in the module (%d bytes)", item, t, SpecSize(t), size)
	}
	return id, bits, nil
}
