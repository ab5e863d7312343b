package kernel

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// StorageClasses gives the storage class of each address space of the SPIR targets.
var StorageClasses = [...]spvbin.StorageClass{
	ir.PrivateSpace:  spvbin.StorageClassFunction,
	ir.GlobalSpace:   spvbin.StorageClassCrossWorkgroup,
	ir.ConstantSpace: spvbin.StorageClassUniformConstant,
	ir.LocalSpace:    spvbin.StorageClassWorkgroup,
	ir.GenericSpace:  spvbin.StorageClassGeneric,
	ir.DeviceSpace:   spvbin.StorageClassDeviceOnlyINTEL,
	ir.HostSpace:     spvbin.StorageClassHostOnlyINTEL,
	ir.InputSpace:    spvbin.StorageClassInput,
	ir.OutputSpace:   spvbin.StorageClassOutput,
	ir.CodeSpace:     spvbin.StorageClassCodeSectionINTEL,
}
