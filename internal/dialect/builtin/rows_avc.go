package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// avcFunctions are the builtins of cl_intel_device_side_avc_motion_estimation that are one instruction, without their prefix.
var avcFunctions = [...]struct {
	name, sig string
	opcode    spvbin.Op
}{
	{"mce_get_default_inter_base_multi_reference_penalty",
		"uchar(uchar,uchar)", spvbin.OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL},
	{"mce_get_default_inter_shape_penalty",
		"ulong(uchar,uchar)", spvbin.OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL},
	{"mce_get_default_inter_direction_penalty",
		"uchar(uchar,uchar)", spvbin.OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL},
	{"mce_get_default_intra_luma_shape_penalty",
		"uint(uchar,uchar)", spvbin.OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL},
	{"mce_get_default_inter_motion_vector_cost_table",
		"uint2(uchar,uchar)", spvbin.OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL},
	{"mce_get_default_intra_luma_mode_penalty",
		"uchar(uchar,uchar)", spvbin.OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL},
	{"mce_get_default_high_penalty_cost_table", "uint2()", spvbin.OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL},
	{"mce_get_default_medium_penalty_cost_table",
		"uint2()", spvbin.OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL},
	{"mce_get_default_low_penalty_cost_table", "uint2()", spvbin.OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL},
	{"mce_get_default_non_dc_luma_intra_penalty",
		"uint()", spvbin.OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL},
	{"mce_get_default_intra_chroma_mode_base_penalty",
		"uchar()", spvbin.OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL},
	{"mce_set_inter_base_multi_reference_penalty",
		"mce_payload(uchar,mce_payload)", spvbin.OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL},
	{"mce_set_inter_shape_penalty", "mce_payload(ulong,mce_payload)", spvbin.OpSubgroupAvcMceSetInterShapePenaltyINTEL},
	{"mce_set_inter_direction_penalty",
		"mce_payload(uchar,mce_payload)", spvbin.OpSubgroupAvcMceSetInterDirectionPenaltyINTEL},
	{"mce_set_motion_vector_cost_function",
		"mce_payload(ulong,uint2,uchar,mce_payload)", spvbin.OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL},
	{"mce_set_ac_only_haar", "mce_payload(mce_payload)", spvbin.OpSubgroupAvcMceSetAcOnlyHaarINTEL},
	{"mce_set_source_interlaced_field_polarity",
		"mce_payload(uchar,mce_payload)", spvbin.OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL},
	{"mce_set_single_reference_interlaced_field_polarity",
		"mce_payload(uchar,mce_payload)", spvbin.OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL},
	{"mce_set_dual_reference_interlaced_field_polarities",
		"mce_payload(uchar,uchar,mce_payload)", spvbin.OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL},
	{"mce_get_motion_vectors", "ulong(mce_result)", spvbin.OpSubgroupAvcMceGetMotionVectorsINTEL},
	{"mce_get_inter_distortions", "ushort(mce_result)", spvbin.OpSubgroupAvcMceGetInterDistortionsINTEL},
	{"mce_get_best_inter_distortion", "ushort(mce_result)", spvbin.OpSubgroupAvcMceGetBestInterDistortionsINTEL},
	{"mce_get_inter_major_shape", "uchar(mce_result)", spvbin.OpSubgroupAvcMceGetInterMajorShapeINTEL},
	{"mce_get_inter_minor_shapes", "uchar(mce_result)", spvbin.OpSubgroupAvcMceGetInterMinorShapeINTEL},
	{"mce_get_inter_directions", "uchar(mce_result)", spvbin.OpSubgroupAvcMceGetInterDirectionsINTEL},
	{"mce_get_inter_motion_vector_count", "uchar(mce_result)", spvbin.OpSubgroupAvcMceGetInterMotionVectorCountINTEL},
	{"mce_get_inter_reference_ids", "uint(mce_result)", spvbin.OpSubgroupAvcMceGetInterReferenceIdsINTEL},
	{"mce_get_inter_reference_interlaced_field_polarities",
		"uchar(uint,uint,mce_result)", spvbin.OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL},
	{"ime_initialize", "ime_payload(ushort2,uchar,uchar)", spvbin.OpSubgroupAvcImeInitializeINTEL},
	{"ime_set_single_reference", "ime_payload(short2,uchar,ime_payload)",
		spvbin.OpSubgroupAvcImeSetSingleReferenceINTEL},
	{"ime_set_dual_reference", "ime_payload(short2,short2,uchar,ime_payload)",
		spvbin.OpSubgroupAvcImeSetDualReferenceINTEL},
	{"ime_set_max_motion_vector_count",
		"ime_payload(uchar,ime_payload)", spvbin.OpSubgroupAvcImeSetMaxMotionVectorCountINTEL},
	{"ime_set_unidirectional_mix_disable",
		"ime_payload(ime_payload)", spvbin.OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL},
	{"ime_set_early_search_termination_threshold",
		"ime_payload(uchar,ime_payload)", spvbin.OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL},
	{"ime_set_weighted_sad", "ime_payload(uint,ime_payload)", spvbin.OpSubgroupAvcImeSetWeightedSadINTEL},
	{"ime_ref_window_size", "ushort2(uchar,char)", spvbin.OpSubgroupAvcImeRefWindowSizeINTEL},
	{"ime_adjust_ref_offset", "short2(short2,ushort2,ushort2,ushort2)", spvbin.OpSubgroupAvcImeAdjustRefOffsetINTEL},
	{"ime_evaluate_with_single_reference",
		"ime_result(image,image,sampler,ime_payload)", spvbin.OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL},
	{"ime_evaluate_with_dual_reference",
		"ime_result(image,image,image,sampler,ime_payload)", spvbin.OpSubgroupAvcImeEvaluateWithDualReferenceINTEL},
	{"ime_evaluate_with_single_reference_streamout",
		"ime_result_single_reference_streamout(image,image,sampler,ime_payload)",
		spvbin.OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL},
	{"ime_evaluate_with_dual_reference_streamout",
		"ime_result_dual_reference_streamout(image,image,image,sampler,ime_payload)",
		spvbin.OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL},
	{"ime_evaluate_with_single_reference_streamin",
		"ime_result(image,image,sampler,ime_payload,ime_single_reference_streamin)",
		spvbin.OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL},
	{"ime_evaluate_with_dual_reference_streamin",
		"ime_result(image,image,image,sampler,ime_payload,ime_dual_reference_streamin)",
		spvbin.OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL},
	{"ime_evaluate_with_single_reference_streaminout",
		"ime_result_single_reference_streamout(image,image,sampler,ime_payload,ime_single_reference_streamin)",
		spvbin.OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL},
	{"ime_evaluate_with_dual_reference_streaminout",
		"ime_result_dual_reference_streamout(image,image,image,sampler,ime_payload,ime_dual_reference_streamin)",
		spvbin.OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL},
	{"ime_get_single_reference_streamin", "ime_single_reference_streamin(ime_result_single_reference_streamout)",
		spvbin.OpSubgroupAvcImeGetSingleReferenceStreaminINTEL},
	{"ime_get_dual_reference_streamin", "ime_dual_reference_streamin(ime_result_dual_reference_streamout)",
		spvbin.OpSubgroupAvcImeGetDualReferenceStreaminINTEL},
	{"ime_strip_single_reference_streamout",
		"ime_result(ime_result_single_reference_streamout)", spvbin.OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL},
	{"ime_strip_dual_reference_streamout",
		"ime_result(ime_result_dual_reference_streamout)", spvbin.OpSubgroupAvcImeStripDualReferenceStreamoutINTEL},
	{"ime_get_streamout_major_shape_motion_vectors", "uint(ime_result_single_reference_streamout,uchar)",
		spvbin.OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL},
	{"ime_get_streamout_major_shape_distortions", "ushort(ime_result_single_reference_streamout,uchar)",
		spvbin.OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL},
	{"ime_get_streamout_major_shape_reference_ids", "uchar(ime_result_single_reference_streamout,uchar)",
		spvbin.OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL},
	{"ime_get_streamout_major_shape_motion_vectors", "uint(ime_result_dual_reference_streamout,uchar,uchar)",
		spvbin.OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL},
	{"ime_get_streamout_major_shape_distortions", "ushort(ime_result_dual_reference_streamout,uchar,uchar)",
		spvbin.OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL},
	{"ime_get_streamout_major_shape_reference_ids", "uchar(ime_result_dual_reference_streamout,uchar,uchar)",
		spvbin.OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL},
	{"ime_get_border_reached", "uchar(uchar,ime_result)", spvbin.OpSubgroupAvcImeGetBorderReachedINTEL},
	{"ime_get_truncated_search_indication",
		"uchar(ime_result)", spvbin.OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL},
	{"ime_get_unidirectional_early_search_termination",
		"uchar(ime_result)", spvbin.OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL},
	{"ime_get_weighting_pattern_minimum_motion_vector",
		"uint(ime_result)", spvbin.OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL},
	{"ime_get_weighting_pattern_minimum_distortion",
		"ushort(ime_result)", spvbin.OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL},
	{"fme_initialize", "ref_payload(ushort2,ulong,uchar,uchar,uchar,uchar,uchar)",
		spvbin.OpSubgroupAvcFmeInitializeINTEL},
	{"bme_initialize", "ref_payload(ushort2,ulong,uchar,uchar,uchar,uchar,uchar,uchar)",
		spvbin.OpSubgroupAvcBmeInitializeINTEL},
	{"ref_set_bidirectional_mix_disable",
		"ref_payload(ref_payload)", spvbin.OpSubgroupAvcRefSetBidirectionalMixDisableINTEL},
	{"ref_set_bilinear_filter_enable", "ref_payload(ref_payload)", spvbin.OpSubgroupAvcRefSetBilinearFilterEnableINTEL},
	{"ref_evaluate_with_single_reference",
		"ref_result(image,image,sampler,ref_payload)", spvbin.OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL},
	{"ref_evaluate_with_dual_reference",
		"ref_result(image,image,image,sampler,ref_payload)", spvbin.OpSubgroupAvcRefEvaluateWithDualReferenceINTEL},
	{"ref_evaluate_with_multi_reference",
		"ref_result(image,uint,sampler,ref_payload)", spvbin.OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL},
	{"ref_evaluate_with_multi_reference", "ref_result(image,uint,uchar,sampler,ref_payload)",
		spvbin.OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL},
	{"sic_initialize", "sic_payload(ushort2)", spvbin.OpSubgroupAvcSicInitializeINTEL},
	{"sic_configure_skc", "sic_payload(uint,uint,ulong,uchar,uchar,sic_payload)",
		spvbin.OpSubgroupAvcSicConfigureSkcINTEL},
	{"sic_configure_ipe", "sic_payload(uchar,uchar,uchar,uchar,uchar,uchar,uchar,sic_payload)",
		spvbin.OpSubgroupAvcSicConfigureIpeLumaINTEL},
	{"sic_configure_ipe", "sic_payload(uchar,uchar,uchar,uchar,uchar,uchar,ushort,ushort,ushort,uchar,sic_payload)",
		spvbin.OpSubgroupAvcSicConfigureIpeLumaChromaINTEL},
	{"sic_get_motion_vector_mask", "uint(uint,uchar)", spvbin.OpSubgroupAvcSicGetMotionVectorMaskINTEL},
	{"sic_set_intra_luma_shape_penalty",
		"sic_payload(uint,sic_payload)", spvbin.OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL},
	{"sic_set_intra_luma_mode_cost_function",
		"sic_payload(uchar,uint,uint,sic_payload)", spvbin.OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL},
	{"sic_set_intra_chroma_mode_cost_function",
		"sic_payload(uchar,sic_payload)", spvbin.OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL},
	{"sic_set_skc_bilinear_filter_enable",
		"sic_payload(sic_payload)", spvbin.OpSubgroupAvcSicSetBilinearFilterEnableINTEL},
	{"sic_set_skc_forward_transform_enable",
		"sic_payload(ulong,sic_payload)", spvbin.OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL},
	{"sic_set_block_based_raw_skip_sad",
		"sic_payload(uchar,sic_payload)", spvbin.OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL},
	{"sic_evaluate_ipe", "sic_result(image,sampler,sic_payload)", spvbin.OpSubgroupAvcSicEvaluateIpeINTEL},
	{"sic_evaluate_with_single_reference",
		"sic_result(image,image,sampler,sic_payload)", spvbin.OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL},
	{"sic_evaluate_with_dual_reference",
		"sic_result(image,image,image,sampler,sic_payload)", spvbin.OpSubgroupAvcSicEvaluateWithDualReferenceINTEL},
	{"sic_evaluate_with_multi_reference",
		"sic_result(image,uint,sampler,sic_payload)", spvbin.OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL},
	{"sic_evaluate_with_multi_reference", "sic_result(image,uint,uchar,sampler,sic_payload)",
		spvbin.OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL},
	{"sic_get_ipe_luma_shape", "uchar(sic_result)", spvbin.OpSubgroupAvcSicGetIpeLumaShapeINTEL},
	{"sic_get_best_ipe_luma_distortion", "ushort(sic_result)", spvbin.OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL},
	{"sic_get_best_ipe_chroma_distortion",
		"ushort(sic_result)", spvbin.OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL},
	{"sic_get_packed_ipe_luma_modes", "ulong(sic_result)", spvbin.OpSubgroupAvcSicGetPackedIpeLumaModesINTEL},
	{"sic_get_ipe_chroma_mode", "uchar(sic_result)", spvbin.OpSubgroupAvcSicGetIpeChromaModeINTEL},
	{"sic_get_packed_skc_luma_count_threshold",
		"uint(sic_result)", spvbin.OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL},
	{"sic_get_packed_skc_luma_sum_threshold",
		"ulong(sic_result)", spvbin.OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL},
	{"sic_get_inter_raw_sads", "ushort(sic_result)", spvbin.OpSubgroupAvcSicGetInterRawSadsINTEL},
	{"ime_convert_to_mce_payload", "mce_payload(ime_payload)", spvbin.OpSubgroupAvcImeConvertToMcePayloadINTEL},
	{"mce_convert_to_ime_payload", "ime_payload(mce_payload)", spvbin.OpSubgroupAvcMceConvertToImePayloadINTEL},
	{"ref_convert_to_mce_payload", "mce_payload(ref_payload)", spvbin.OpSubgroupAvcRefConvertToMcePayloadINTEL},
	{"mce_convert_to_ref_payload", "ref_payload(mce_payload)", spvbin.OpSubgroupAvcMceConvertToRefPayloadINTEL},
	{"sic_convert_to_mce_payload", "mce_payload(sic_payload)", spvbin.OpSubgroupAvcSicConvertToMcePayloadINTEL},
	{"mce_convert_to_sic_payload", "sic_payload(mce_payload)", spvbin.OpSubgroupAvcMceConvertToSicPayloadINTEL},
	{"ime_convert_to_mce_result", "mce_result(ime_result)", spvbin.OpSubgroupAvcImeConvertToMceResultINTEL},
	{"mce_convert_to_ime_result", "ime_result(mce_result)", spvbin.OpSubgroupAvcMceConvertToImeResultINTEL},
	{"ref_convert_to_mce_result", "mce_result(ref_result)", spvbin.OpSubgroupAvcRefConvertToMceResultINTEL},
	{"mce_convert_to_ref_result", "ref_result(mce_result)", spvbin.OpSubgroupAvcMceConvertToRefResultINTEL},
	{"sic_convert_to_mce_result", "mce_result(sic_result)", spvbin.OpSubgroupAvcSicConvertToMceResultINTEL},
	{"mce_convert_to_sic_result", "sic_result(mce_result)", spvbin.OpSubgroupAvcMceConvertToSicResultINTEL},
}

func avcRows(rows []row) []row {
	for _, f := range avcFunctions {
		r := row{name: avcPrefix + f.name, sig: f.sig, op: spvop.Core(f.opcode)}
		if strings.Contains(f.sig, "sampler") {
			r.lower, r.raise = (*lowering).evaluateMotion, (*raising).evaluateMotion
		}
		rows = append(rows, r)
		if f.opcode == spvbin.OpSubgroupAvcImeRefWindowSizeINTEL {
			r.name = "intel_sub_group_" + f.name // its first name
			rows = append(rows, r.with(alias))
		}
		if strings.HasPrefix(f.name, "mce_") && strings.Contains(f.sig, "mce_") &&
			!strings.Contains(f.name, "convert") {
			rows = stageRows(rows, r)
		}
	}
	return rows
}

// stageRows appends the forms of a general function that take the payload or result of one stage.
func stageRows(rows []row, general row) []row {
	for _, stage := range [...]string{"ime_", "ref_", "sic_"} {
		r := general.with(alias)
		r.name, r.sig = strings.Replace(r.name, "mce_", stage, 1), strings.ReplaceAll(r.sig, "mce_", stage)
		r.lower = (*lowering).throughGeneralStage
		rows = append(rows, r)
	}
	return rows
}

// throughGeneralStage converts the last argument to its general form, and a payload back afterwards.
func (c *lowering) throughGeneralStage() *ir.Value {
	last := len(c.args) - 1
	stage, kind, _ := strings.Cut(strings.TrimPrefix(c.sig.params[last].handle.name, avcPrefix), "_")
	converter := func(from, to string) spvop.Op {
		return rowsNamed(avcPrefix + from + "_convert_to_" + to + "_" + kind)[0].op
	}
	general, _ := openCLOpaque(c.Module, avcPrefix+"mce_"+kind)
	converted := c.emit(converter(stage, "mce"), general.Target(c.Module), c.args[last])
	operands := append(slices.Clone(c.args[:last]), converted)
	if c.sig.result.form != handleForm {
		return c.finish(c.op, operands...)
	}
	return c.finish(converter("mce", stage), c.emit(c.op, converted.Type, operands...))
}

func (s *signature) samplerAt() int {
	return slices.IndexFunc(s.params, func(p shape) bool {
		return p.form == handleForm && p.handle.opcode == spvbin.OpTypeSampler
	})
}

// evaluateMotion joins each image with the one sampler.
func (c *lowering) evaluateMotion() *ir.Value {
	at := c.sig.samplerAt()
	operands, sampler := slices.Delete(slices.Clone(c.args), at, at+1), c.argument(at)
	for i := range operands[:at] {
		if c.sig.params[i].form == imageForm {
			operands[i] = c.wrap(spvbin.OpVmeImageINTEL, spvbin.OpTypeVmeImageINTEL, i, sampler)
		}
	}
	return c.finish(c.op, operands...)
}

func (x *raising) evaluateMotion() *ir.Value {
	at, args := x.tried.samplerAt(), slices.Clone(x.operands)
	var sampler *ir.Value
	for i, v := range args[:at] {
		if x.tried.params[i].form != imageForm {
			continue
		}
		parts := x.operandsOf(v, spvbin.OpVmeImageINTEL)
		if parts == nil || sampler != nil && !isSameSampler(sampler, parts[1]) {
			return nil
		}
		args[i], sampler = parts[0], parts[1]
	}
	return x.callNamed(x.tried.name, x.result, slices.Insert(args, at, sampler)...)
}

// isSameSampler knows that each use of a constant sampler is a call of its own.
func isSameSampler(a, b *ir.Value) bool {
	return a == b || a.Callee() != nil && a.Callee().Name() == samplerInitializer && slices.Equal(a.Args, b.Args)
}
