package vulkan

import (
	"slices"

	"github.com/llspv/llspv/spvbin"
)

// Mode is an execution mode with its operands, which are literals.
type Mode struct {
	Kind     spvbin.ExecutionMode
	Operands []uint32
}

type modes = []spvbin.ExecutionMode

// modeRows gives the stages that may have each mode.
var modeRows = [...]struct {
	stages Stages
	modes  modes
}{
	{AllStages, modes{
		spvbin.ExecutionModeDenormPreserve, spvbin.ExecutionModeDenormFlushToZero,
		spvbin.ExecutionModeSignedZeroInfNanPreserve, spvbin.ExecutionModeRoundingModeRTE,
		spvbin.ExecutionModeRoundingModeRTZ, spvbin.ExecutionModeFPFastMathDefault,
		spvbin.ExecutionModeArithmeticPoisonKHR, spvbin.ExecutionModeSubgroupUniformControlFlowKHR,
		spvbin.ExecutionModeMaximallyReconvergesKHR, spvbin.ExecutionModeShader64BitIndexingEXT,
	}},
	{Grouped, modes{
		spvbin.ExecutionModeLocalSize, spvbin.ExecutionModeLocalSizeId,
		spvbin.ExecutionModeDerivativeGroupQuadsKHR, spvbin.ExecutionModeDerivativeGroupLinearKHR,
	}},
	{Fragment | Compute, modes{spvbin.ExecutionModeQuadDerivativesKHR}},
	{Fragment, modes{
		spvbin.ExecutionModeOriginUpperLeft, spvbin.ExecutionModeEarlyFragmentTests,
		spvbin.ExecutionModeEarlyAndLateFragmentTestsAMD, spvbin.ExecutionModePostDepthCoverage,
		spvbin.ExecutionModeDepthReplacing, spvbin.ExecutionModeDepthGreater, spvbin.ExecutionModeDepthLess,
		spvbin.ExecutionModeDepthUnchanged, spvbin.ExecutionModeRequireFullQuadsKHR,
		spvbin.ExecutionModeStencilRefReplacingEXT, spvbin.ExecutionModeStencilRefUnchangedFrontAMD,
		spvbin.ExecutionModeStencilRefGreaterFrontAMD, spvbin.ExecutionModeStencilRefLessFrontAMD,
		spvbin.ExecutionModeStencilRefUnchangedBackAMD, spvbin.ExecutionModeStencilRefGreaterBackAMD,
		spvbin.ExecutionModeStencilRefLessBackAMD,
		spvbin.ExecutionModePixelInterlockOrderedEXT, spvbin.ExecutionModePixelInterlockUnorderedEXT,
		spvbin.ExecutionModeSampleInterlockOrderedEXT, spvbin.ExecutionModeSampleInterlockUnorderedEXT,
		spvbin.ExecutionModeShadingRateInterlockOrderedEXT, spvbin.ExecutionModeShadingRateInterlockUnorderedEXT,
		spvbin.ExecutionModeNonCoherentDepthAttachmentReadEXT, spvbin.ExecutionModeNonCoherentStencilAttachmentReadEXT,
	}},
	{Vertex | afterVertex, modes{spvbin.ExecutionModeXfb}},
	{tessellation, modes{
		spvbin.ExecutionModeSpacingEqual, spvbin.ExecutionModeSpacingFractionalEven,
		spvbin.ExecutionModeSpacingFractionalOdd, spvbin.ExecutionModeVertexOrderCw, spvbin.ExecutionModeVertexOrderCcw,
		spvbin.ExecutionModePointMode, spvbin.ExecutionModeQuads, spvbin.ExecutionModeIsolines,
	}},
	{afterVertex, modes{spvbin.ExecutionModeTriangles}},
	{afterVertex | Mesh, modes{spvbin.ExecutionModeOutputVertices}},
	{Geometry, modes{
		spvbin.ExecutionModeInvocations, spvbin.ExecutionModeInputPoints, spvbin.ExecutionModeInputLines,
		spvbin.ExecutionModeInputLinesAdjacency, spvbin.ExecutionModeInputTrianglesAdjacency,
		spvbin.ExecutionModeOutputLineStrip, spvbin.ExecutionModeOutputTriangleStrip,
	}},
	{Geometry | Mesh, modes{spvbin.ExecutionModeOutputPoints}},
	{Mesh, modes{
		spvbin.ExecutionModeOutputPrimitivesEXT, spvbin.ExecutionModeOutputLinesEXT,
		spvbin.ExecutionModeOutputTrianglesEXT,
	}},
}

// StagesWithMode returns the stages that may have a mode.
func StagesWithMode(mode spvbin.ExecutionMode) Stages {
	for _, row := range modeRows {
		if slices.Contains(row.modes, mode) {
			return row.stages
		}
	}
	return 0
}

// neededModes lists the choices that a stage must make: exactly one mode of each row.
var neededModes = [...]struct {
	stage Stages
	oneOf modes
}{
	{Geometry, modes{
		spvbin.ExecutionModeInputPoints, spvbin.ExecutionModeInputLines, spvbin.ExecutionModeInputLinesAdjacency,
		spvbin.ExecutionModeTriangles, spvbin.ExecutionModeInputTrianglesAdjacency,
	}},
	{Geometry, modes{
		spvbin.ExecutionModeOutputPoints, spvbin.ExecutionModeOutputLineStrip, spvbin.ExecutionModeOutputTriangleStrip,
	}},
	{Mesh, modes{
		spvbin.ExecutionModeOutputPoints, spvbin.ExecutionModeOutputLinesEXT, spvbin.ExecutionModeOutputTrianglesEXT,
	}},
	{Mesh, modes{spvbin.ExecutionModeOutputVertices}},
	{Mesh, modes{spvbin.ExecutionModeOutputPrimitivesEXT}},
}

// UnsettledModes returns modes of which the entry point must have exactly one and does not, or nil.
func (e *Entry) UnsettledModes() []spvbin.ExecutionMode {
	for _, row := range neededModes {
		count := 0
		for _, mode := range row.oneOf {
			if e.HasMode(mode) {
				count++
			}
		}
		if row.stage == e.Stage.Bit && count != 1 {
			return row.oneOf
		}
	}
	return nil
}
