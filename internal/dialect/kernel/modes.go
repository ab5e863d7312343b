package kernel

import (
	"slices"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// SizeModes lists the attachments of a kernel that hold an execution mode's literals as they are.
var SizeModes = [...]struct {
	Attachment string
	Mode       spvbin.ExecutionMode
}{
	{"reqd_work_group_size", spvbin.ExecutionModeLocalSize},
	{"work_group_size_hint", spvbin.ExecutionModeLocalSizeHint},
	{"intel_reqd_sub_group_size", spvbin.ExecutionModeSubgroupSize},
	{"max_work_group_size", spvbin.ExecutionModeMaxWorkgroupSizeINTEL},
	{"max_global_work_dim", spvbin.ExecutionModeMaxWorkDimINTEL},
	{"no_global_work_offset", spvbin.ExecutionModeNoGlobalOffsetINTEL},
	{"num_simd_work_items", spvbin.ExecutionModeNumSIMDWorkitemsINTEL},
	{"scheduler_target_fmax_mhz", spvbin.ExecutionModeSchedulerTargetFmaxMhzINTEL},
}

// AttachmentOf returns what [SizeModes] calls a mode, or its form that takes ids, or "".
func AttachmentOf(mode spvbin.ExecutionMode) string {
	switch mode {
	case spvbin.ExecutionModeLocalSizeId:
		mode = spvbin.ExecutionModeLocalSize
	case spvbin.ExecutionModeLocalSizeHintId:
		mode = spvbin.ExecutionModeLocalSizeHint
	}
	for _, row := range SizeModes {
		if row.Mode == mode {
			return row.Attachment
		}
	}
	return ""
}

// Structors lists the variables that name what runs when a module is loaded or unloaded.
var Structors = [...]struct {
	Variable string
	Mode     spvbin.ExecutionMode
}{
	{"llvm.global_ctors", spvbin.ExecutionModeInitializer},
	{"llvm.global_dtors", spvbin.ExecutionModeFinalizer},
}

// DefaultPriority is that of a constructor or destructor that asks for no place in the order.
const DefaultPriority = 65535

// hintedScalars are the types that VecTypeHint can name. Its operand has the lanes above a place in this list.
func hintedScalars(m *ir.Module) []*ir.Type {
	return []*ir.Type{m.I8, m.I16, m.I32, m.I64, m.Half, m.Float, m.Double}
}

// VectorHint returns the operand of VecTypeHint for a type, if it has one.
func VectorHint(m *ir.Module, t *ir.Type) (uint32, bool) {
	scalar := slices.Index(hintedScalars(m), t.Scalar())
	return uint32(t.Len<<16) | uint32(scalar), scalar >= 0
}

// HintedVector returns the type that the operand of VecTypeHint names, or nil.
func HintedVector(m *ir.Module, hint uint32) *ir.Type {
	scalars, scalar, lanes := hintedScalars(m), int(hint&0xffff), int(hint>>16)
	switch {
	case scalar >= len(scalars):
		return nil
	case lanes > 1:
		return m.Vector(scalars[scalar], lanes)
	}
	return scalars[scalar]
}
