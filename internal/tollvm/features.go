package tollvm

import "github.com/llspv/llspv/spvbin"

// rareFeatures says which decorations, modes and types a module has, of those that cost time to look for.
type rareFeatures struct {
	statesRounding bool // some instruction says how it rounds or saturates
	directed       bool // some function rounds all its results another way than to nearest
	flushes        bool // some function takes denormal numbers as zero
	hasVolatile    bool // some variable, parameter or member is Volatile
	statesLayout   bool // some type has an Offset or an ArrayStride
	smallNumbers   bool // the module has floats of 8 bits, or numbers of 4
	cooperative    bool // the module has cooperative matrices
}

func (f *rareFeatures) noteDecoration(kind spvbin.Decoration, operands []uint32) {
	switch kind {
	case spvbin.DecorationFPRoundingMode, spvbin.DecorationSaturatedConversion:
		f.statesRounding = true
	case spvbin.DecorationFunctionRoundingModeINTEL:
		f.directed = f.directed || spvbin.FPRoundingMode(operands[1]) != spvbin.FPRoundingModeRTE
	case spvbin.DecorationFunctionDenormModeINTEL:
		f.flushes = f.flushes || spvbin.FPDenormMode(operands[1]) != spvbin.FPDenormModePreserve
	case spvbin.DecorationVolatile:
		f.hasVolatile = true
	case spvbin.DecorationOffset, spvbin.DecorationArrayStride:
		f.statesLayout = true
	}
}

func (f *rareFeatures) noteMode(mode spvbin.ExecutionMode) {
	switch mode {
	case spvbin.ExecutionModeRoundingModeRTZ, spvbin.ExecutionModeRoundingModeRTPINTEL,
		spvbin.ExecutionModeRoundingModeRTNINTEL:
		f.directed = true
	case spvbin.ExecutionModeDenormFlushToZero:
		f.flushes = true
	}
}

// hasFloatModes reports whether some arithmetic gives other results than LLVM's does by default.
func (f *rareFeatures) hasFloatModes() bool { return f.directed || f.flushes }
