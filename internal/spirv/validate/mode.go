package validate

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/spvbin"
)

// mostModes is the universal limit for one entry point.
const mostModes = 255

// commonModes are the modes for both kernels and shaders.
var commonModes = [...]spvbin.ExecutionMode{
	spvbin.ExecutionModeLocalSize, spvbin.ExecutionModeLocalSizeId, spvbin.ExecutionModeDenormPreserve,
	spvbin.ExecutionModeDenormFlushToZero, spvbin.ExecutionModeSignedZeroInfNanPreserve,
	spvbin.ExecutionModeRoundingModeRTE, spvbin.ExecutionModeRoundingModeRTZ, spvbin.ExecutionModeFPFastMathDefault,
	spvbin.ExecutionModeArithmeticPoisonKHR,
}

// suitsStage reports whether a mode is for the module's sort of entry point. A kernel's own are one run, and Intel's.
// The passes for shaders know the stages of each of the others.
func (c *checker) suitsStage(mode spvbin.ExecutionMode) bool {
	isCore := mode >= spvbin.ExecutionModeVecTypeHint && mode <= spvbin.ExecutionModeLocalSizeHintId
	forKernels := isCore || mode == spvbin.ExecutionModeLocalSizeHint || strings.HasSuffix(mode.String(), "INTEL")
	return slices.Contains(commonModes[:], mode) || forKernels != c.isShader()
}

func (c *checker) isSpecialized(id uint32) bool {
	op := c.Definition(id).Op
	return op == spvbin.OpSpecConstant || op == spvbin.OpSpecConstantOp
}

// subject returns the mode that stands for all that settle the same thing, and whether they do so for each width of float.
func subject(mode spvbin.ExecutionMode) (_ spvbin.ExecutionMode, byWidth bool) {
	switch mode {
	case spvbin.ExecutionModeDenormPreserve, spvbin.ExecutionModeDenormFlushToZero:
		return spvbin.ExecutionModeDenormPreserve, true
	case spvbin.ExecutionModeRoundingModeRTE, spvbin.ExecutionModeRoundingModeRTZ,
		spvbin.ExecutionModeRoundingModeRTPINTEL, spvbin.ExecutionModeRoundingModeRTNINTEL:
		return spvbin.ExecutionModeRoundingModeRTE, true
	case spvbin.ExecutionModeFloatingPointModeALTINTEL, spvbin.ExecutionModeFloatingPointModeIEEEINTEL:
		return spvbin.ExecutionModeFloatingPointModeIEEEINTEL, true
	case spvbin.ExecutionModeSignedZeroInfNanPreserve:
		return mode, true
	case spvbin.ExecutionModeLocalSizeId:
		return spvbin.ExecutionModeLocalSize, false
	case spvbin.ExecutionModeLocalSizeHintId:
		return spvbin.ExecutionModeLocalSizeHint, false
	case spvbin.ExecutionModeSubgroupsPerWorkgroupId:
		return spvbin.ExecutionModeSubgroupsPerWorkgroup, false
	case spvbin.ExecutionModeDerivativeGroupLinearKHR:
		return spvbin.ExecutionModeDerivativeGroupQuadsKHR, false
	default:
		return mode, false
	}
}

// mode returns what is wrong with an OpExecutionMode or OpExecutionModeId, or "".
func (c *checker) mode(in spvbin.Inst) string {
	entry, mode, operands := in.Operands[0], spvbin.ExecutionMode(in.Operands[1]), in.Operands[2:]
	c.modeCounts[entry]++
	switch {
	case c.modeCounts[entry] > mostModes:
		return "is past the 255 that SPIR-V promises an entry point"
	case !c.suitsStage(mode):
		return "is for another stage"
	}
	settled, byWidth := subject(mode)
	about := topic{op: spvbin.OpExecutionMode, target: entry, value: uint32(settled)}
	if byWidth && operands[0] != 16 && operands[0] != 32 && operands[0] != 64 {
		return "needs the width of a float"
	}
	if byWidth || mode == spvbin.ExecutionModeFPFastMathDefault {
		about.aspect = operands[0]
	}
	if !c.claim(about) {
		return "contradicts an earlier one"
	}
	if !c.agreesOnFastMath(entry, mode) {
		return "cannot join FPFastMathDefault with ContractionOff or SignedZeroInfNanPreserve"
	}
	size := c.groupSizes[entry]
	switch {
	case mode == spvbin.ExecutionModeLocalSize:
		c.groupSizes[entry] = operands
	case mode == spvbin.ExecutionModeDerivativeGroupQuadsKHR && size != nil:
		return unless(size[0]%2 == 0 && size[1]%2 == 0, "needs a group of even width and height")
	case mode == spvbin.ExecutionModeDerivativeGroupLinearKHR && size != nil:
		return unless(size[0]*size[1]*size[2]%4 == 0, "needs a group of a multiple of four threads")
	case mode == spvbin.ExecutionModeFPFastMathDefault:
		return c.fastMathDefault(operands[0], operands[1])
	case in.Op == spvbin.OpExecutionModeId:
		return c.counts(operands)
	}
	return ""
}

// agreesOnFastMath reports whether an entry point has only the newer or only the older modes for it.
func (c *checker) agreesOnFastMath(entry uint32, mode spvbin.ExecutionMode) bool {
	newer := mode == spvbin.ExecutionModeFPFastMathDefault
	if !newer && mode != spvbin.ExecutionModeContractionOff && mode != spvbin.ExecutionModeSignedZeroInfNanPreserve {
		return true
	}
	earlier, settled := c.newerFastMath[entry]
	c.newerFastMath[entry] = newer
	return !settled || earlier == newer
}

func (c *checker) fastMathDefault(typeID, modeID uint32) string {
	c.hasFastMathDefault = true
	n, ok := c.word(modeID)
	mode := spvbin.FPFastMathMode(n)
	for flag := range spvbin.KindFPFastMathMode.Enumerants(n) {
		ok = ok && flag != nil
	}
	switch {
	case c.Definition(typeID).Op != spvbin.OpTypeFloat:
		return "needs a type of float"
	case !ok || mode&spvbin.FPFastMathModeFast != 0:
		return "needs an i32 constant of fast-math flags, other than Fast"
	}
	return fastMathProblem(mode)
}

// counts checks operands that are sizes or numbers of things.
func (c *checker) counts(ids []uint32) string {
	for _, id := range ids {
		n, ok := c.word(id)
		if (!ok || n == 0) && !c.isSpecialized(id) {
			return "needs i32 constants above zero"
		}
	}
	return ""
}
