package spvop

import (
	"strings"

	"github.com/llspv/llspv/spvbin"
)

const (
	FriendlyPrefix = "__spirv_"
	VariablePrefix = "BuiltIn"
)

func SetPrefix(set spvbin.Set) string {
	if set == spvbin.SetGLSL {
		return "glsl_"
	}
	return "ocl_"
}

// FriendlyName returns what follows "__spirv_" in the name of op's function.
// An instruction that Khronos has renamed keeps the name that compilers know.
func FriendlyName(op Op) string {
	info := op.Info()
	switch {
	case info == nil:
		return ""
	case op.Set != 0:
		return SetPrefix(op.Set) + info.Name
	}
	for _, alias := range info.Aliases {
		if strings.HasSuffix(alias, "INTEL") || strings.HasSuffix(alias, "KHR") {
			return alias
		}
	}
	return info.Name
}

// Inputs returns the operands that follow the result.
func Inputs(info *spvbin.Info) []spvbin.Operand {
	switch {
	case info.HasType():
		return info.Operands[2:]
	case info.HasResult():
		return info.Operands[1:]
	}
	return info.Operands
}

// Takes reports whether the instruction can have n operands after its result.
func Takes(info *spvbin.Info, n int) bool {
	least, most := 0, 0
	for _, operand := range Inputs(info) {
		most++
		if operand.Count == spvbin.One {
			least++
		}
		if operand.Count == spvbin.Many || operand.Kind.Category() == spvbin.CategoryBitEnum {
			most += n // a mask's bits bring operands of their own
		}
	}
	return least <= n && n <= most
}

// TakesFunction reports whether the instruction names a function itself, and not a pointer to one.
func TakesFunction(op spvbin.Op) bool {
	switch op {
	case spvbin.OpEnqueueKernel, spvbin.OpGetKernelNDrangeSubGroupCount, spvbin.OpGetKernelNDrangeMaxSubGroupSize,
		spvbin.OpGetKernelWorkGroupSize, spvbin.OpGetKernelPreferredWorkGroupSizeMultiple,
		spvbin.OpGetKernelLocalSizeForSubgroupCount, spvbin.OpGetKernelMaxNumSubgroups,
		spvbin.OpTaskSequenceCreateINTEL:
		return true
	default:
		return false
	}
}

// IsConvergent reports whether an instruction's effect depends on which threads run it together.
func IsConvergent(op spvbin.Op) bool {
	info := op.Info()
	return op == spvbin.OpControlBarrier ||
		info != nil && (strings.HasPrefix(info.Name, "Group") || strings.HasPrefix(info.Name, "Subgroup"))
}
