package opencl

import (
	"slices"
	"strings"
)

// instructions gives the builtin that each of some SPIR-V instructions is, when IR spells it as a call.
const instructions = `BitCount:popcount IsNan:isnan IsInf:isinf IsFinite:isfinite IsNormal:isnormal SignBitSet:signbit
	Dot:dot ocl_fclamp:clamp ocl_fmax_common:max ocl_fmin_common:min`

// fromSPIRV returns OpenCL C's name for a function that is named for an instruction, such as __spirv_ocl_u_max.
// Such a name says whether the operands are signed, whatever the symbol does, so it changes params to match.
func fromSPIRV(name string, params []Type) (string, bool) {
	name, ok := strings.CutPrefix(name, "__spirv_")
	if !ok {
		return "", false
	}
	setSign := func(unsigned bool) {
		for i := range params {
			params[i].Unsigned = unsigned
		}
	}
	for _, row := range strings.Fields(instructions) {
		instruction, builtin, _ := strings.Cut(row, ":")
		if instruction == name {
			return builtin, name != "Dot" || len(params) > 0 && params[0].Kind == Float
		}
	}
	rest, ok := strings.CutPrefix(name, "ocl_")
	if ok {
		if strings.HasPrefix(rest, "s_") || strings.HasPrefix(rest, "u_") {
			setSign(rest[0] == 'u')
			rest = rest[2:]
		}
		return rest, !strings.HasPrefix(rest, "vload") && !strings.HasPrefix(rest, "vstore")
	}
	conversion, result, _ := strings.Cut(name, "_R")
	switch {
	case conversion == "ConvertFToU" && !strings.HasPrefix(result, "u"),
		conversion == "ConvertFToS" && strings.HasPrefix(result, "u"):
		return "", false
	case conversion == "ConvertSToF", conversion == "ConvertUToF":
		setSign(conversion == "ConvertUToF")
	case !slices.Contains([]string{"ConvertFToU", "ConvertFToS", "FConvert"}, conversion):
		return "", false
	}
	return "convert_" + result, true
}
