package builtin

import (
	"github.com/llspv/llspv/internal/dialect/mangle"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// A driver's library of builtins has the names that its release of llvm-spirv calls. This file holds
// where those differ from the names that the declarations of OpenCL C and SYCL give.

// driverQualifiers is qualifiers, less those that the driver's release leaves out.
func (x *raising) driverQualifiers() (unsigneds, constants uint64) {
	unsigneds, constants = x.qualifiers()
	if x.raiser.style.Driver == 0 {
		return unsigneds, constants
	}
	hasUnsigned, hasConst := target.PeerQualifies(x.raiser.style.Driver, spvop.FriendlyName(x.op))
	if !hasUnsigned {
		unsigneds = 0
	}
	if !hasConst {
		constants = 0
	}
	return unsigneds, constants
}

// isVariadic reports whether the instruction's __spirv_* function is. llvm-spirv has a printf for each list of types.
func (x *raising) isVariadic() bool {
	return x.op == spvop.CL(spvbin.CLPrintf) && x.raiser.style.Driver == 0
}

// keepsOpenCLName reports whether SPIR-V-friendly IR calls OpenCL C's function for the instruction.
func (x *raising) keepsOpenCLName() bool {
	switch x.op.Opcode {
	case spvbin.OpConstantSampler: // no reader knows another form
		return !x.raiser.spelling
	case spvbin.OpGetKernelWorkGroupSize, spvbin.OpGetKernelPreferredWorkGroupSizeMultiple,
		spvbin.OpGetKernelNDrangeMaxSubGroupSize, spvbin.OpGetKernelNDrangeSubGroupCount:
		return x.raiser.style.Driver != 0
	default:
		return false
	}
}

// mangleBlockAndRange spells two operands of OpEnqueueKernel as OpenCL C's source has them, though both are addresses.
func (x *raising) mangleBlockAndRange(params []mangle.Type) {
	if x.op.Opcode != spvbin.OpEnqueueKernel || x.raiser.style.Driver == 0 {
		return
	}
	const ndRange, invoke = 2, 6
	params[ndRange] = mangle.Type{Kind: mangle.Named, Name: "ndrange_t"}
	params[invoke] = mangle.Type{Kind: mangle.Block}
}

// variableName is VariableName, but llvm-spirv knows the masks of a sub-group by their names in the extension.
func (r *Raiser) variableName(v spvbin.BuiltIn) string {
	if r.style.Driver != 0 && isSubgroupMask(v) {
		return VariableName(v) + "KHR"
	}
	return VariableName(v)
}

// renameMasks gives the built-in variables that stay globals the names of variableName.
func (r *Raiser) renameMasks() {
	for _, g := range r.m.Vars {
		v, isBuiltin := VariableOf(g)
		if isBuiltin && g.Name() == VariableName(v) && g.Name() != r.variableName(v) {
			r.m.Rename(g, r.variableName(v))
		}
	}
}

// standsForHandle reports whether a plain pointer can be a handle. llvm-spirv writes one where its input had one.
func (s *shape) standsForHandle(t *ir.Type) bool {
	return s.form == handleForm && t.IsPointer() && t.Space == s.handle.opaque().space()
}
