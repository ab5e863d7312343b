package target

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// peerReleases says how each release of llvm-spirv differs from the one before. A row describes the first
// version of its release, since a driver may embed any: later ones gain extensions by backports.
var peerReleases = [...]struct {
	release        ir.Release
	gained, lost   string // extensions, without "SPV_"
	handlePointers bool   // for OpenCL C's builtins, it gives handles as pointers and not as target types

	// The __spirv_* functions whose names it is the first to mangle with unsigned integers, and with const pointees.
	unsigned, constant string
}{
	{
		release: 14, handlePointers: true,
		gained: `EXT_shader_atomic_float_add EXT_shader_atomic_float_min_max INTEL_arbitrary_precision_fixed_point
			INTEL_arbitrary_precision_floating_point INTEL_arbitrary_precision_integers INTEL_arithmetic_fence
			INTEL_bfloat16_conversion INTEL_blocking_pipes INTEL_debug_module
			INTEL_device_side_avc_motion_estimation INTEL_fast_composite INTEL_float_controls2
			INTEL_fp_fast_math_mode INTEL_fpga_buffer_location INTEL_fpga_cluster_attributes
			INTEL_fpga_dsp_control INTEL_fpga_invocation_pipelining_attributes INTEL_fpga_loop_controls
			INTEL_fpga_memory_accesses INTEL_fpga_memory_attributes INTEL_fpga_reg INTEL_function_pointers
			INTEL_global_variable_decorations INTEL_hw_thread_queries INTEL_inline_assembly INTEL_io_pipes
			INTEL_joint_matrix INTEL_kernel_attributes INTEL_long_constant_composite INTEL_loop_fuse
			INTEL_media_block_io INTEL_memory_access_aliasing INTEL_optimization_hints INTEL_optnone
			INTEL_runtime_aligned INTEL_subgroups INTEL_token_type INTEL_unstructured_loop_controls
			INTEL_usm_storage_classes INTEL_variable_length_array INTEL_vector_compute KHR_bit_instructions
			KHR_expect_assume KHR_float_controls KHR_integer_dot_product KHR_linkonce_odr
			KHR_no_integer_wrap_decoration`,
	},
	{
		release: 15, handlePointers: true,
		gained: `INTEL_complex_float_mul_div INTEL_non_constant_addrspace_printf KHR_subgroup_rotate
			KHR_uniform_group_instructions`,
	},
	{
		release: 16, handlePointers: true,
		gained: `EXT_relaxed_printf_string_address_space INTEL_fpga_argument_interfaces INTEL_masked_gather_scatter
			INTEL_split_barrier INTEL_tensor_float32_conversion`,
		lost:     "INTEL_non_constant_addrspace_printf",
		unsigned: "BitFieldInsert BitFieldSExtract BitFieldUExtract",
	},
	{
		release: 17, handlePointers: true,
		gained: `INTEL_cache_controls INTEL_fpga_latency_control INTEL_tensor_float32_rounding KHR_cooperative_matrix
			KHR_non_semantic_info KHR_shader_clock`,
		unsigned: "SUDot SUDotAccSat UDot UDotAccSat",
	},
	{
		release: 18, handlePointers: true,
		gained: `EXT_image_raw10_raw12 EXT_shader_atomic_float16_add INTEL_fp_max_error
			INTEL_global_variable_fpga_decorations INTEL_global_variable_host_access INTEL_long_composites
			INTEL_maximum_registers`,
		unsigned: "ImageWrite",
	},
	{
		release: 19, handlePointers: true,
		gained: "INTEL_bindless_images INTEL_subgroup_requirements INTEL_task_sequence",
	},
	{
		release: 20, handlePointers: true,
		gained: `EXT_arithmetic_fence EXT_optnone INTEL_2d_block_io INTEL_subgroup_matrix_multiply_accumulate
			KHR_untyped_pointers`,
		lost: "INTEL_long_constant_composite",
	},
	{
		release: 21, handlePointers: true,
		gained:   "INTEL_function_variants INTEL_int4 INTEL_ternary_bitwise_function KHR_bfloat16",
		lost:     "INTEL_tensor_float32_rounding",
		unsigned: "GroupAsyncCopy GroupBroadcast ocl_nan ocl_prefetch ocl_shuffle ocl_shuffle2",
		constant: "ocl_prefetch",
	},
	{
		release: 22,
		gained: `EXT_float8 INTEL_16bit_atomics INTEL_bfloat16_arithmetic INTEL_device_barrier INTEL_float4
			INTEL_fp_conversions INTEL_predicated_io INTEL_sigmoid KHR_fma`,
		unsigned: `ocl_vload_half ocl_vload_halfn ocl_vloada_halfn ocl_vloadn ocl_vstore_half ocl_vstore_half_r
			ocl_vstore_halfn ocl_vstore_halfn_r ocl_vstorea_halfn ocl_vstorea_halfn_r ocl_vstoren`,
		constant: "GenericPtrMemSemantics GroupAsyncCopy ocl_vload_half ocl_vload_halfn ocl_vloada_halfn ocl_vloadn",
	},
	{
		release: 23,
		gained: `ALTERA_arbitrary_precision_integers AMD_weak_linkage EXT_long_vector EXT_ocp_microscaling_types
			EXT_shader_image_int64 INTEL_rounded_divide_sqrt INTEL_subgroup_buffer_prefetch
			INTEL_subgroup_matrix_multiply_accumulate_float4 INTEL_subgroup_matrix_multiply_accumulate_float8
			INTEL_subgroup_scaled_matrix_multiply_accumulate KHR_abort KHR_float_controls2 KHR_poison_freeze
			NV_shader_atomic_fp16_vector`,
		lost: "INTEL_fast_composite",
	},
}

// PeerExtensions returns, in order of name, the extensions that every llvm-spirv of a release reads.
func PeerExtensions(release ir.Release) []spvbin.Extension {
	known := map[string]bool{}
	for _, row := range peerReleases {
		if row.release > release {
			break
		}
		for name := range strings.FieldsSeq(row.gained) {
			known["SPV_"+name] = true
		}
		for name := range strings.FieldsSeq(row.lost) {
			delete(known, "SPV_"+name)
		}
	}
	return slices.DeleteFunc(spvbin.Extensions(), func(ext spvbin.Extension) bool { return !known[ext.String()] })
}

// PeerHasHandlePointers reports whether the llvm-spirv of a release gives images and other handles as pointers.
func PeerHasHandlePointers(release ir.Release) bool {
	for _, row := range peerReleases {
		if row.release == release {
			return row.handlePointers
		}
	}
	return false
}

// PeerQualifies reports whether the llvm-spirv of a release mangles a __spirv_* function, named without that prefix,
// with the unsigned integers and the const pointees of its builtin in OpenCL C. None does for printf or for pipes.
func PeerQualifies(release ir.Release, name string) (unsigned, constant bool) {
	if name == "ocl_printf" || strings.Contains(name, "Pipe") {
		return false, false
	}
	unsigned, constant = true, true
	for _, row := range peerReleases {
		if row.release > release {
			unsigned = unsigned && !slices.Contains(strings.Fields(row.unsigned), name)
			constant = constant && !slices.Contains(strings.Fields(row.constant), name)
		}
	}
	return unsigned, constant
}
