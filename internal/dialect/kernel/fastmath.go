package kernel

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

var fastMath = [...]struct {
	flag ir.Flags
	mode spvbin.FPFastMathMode
}{
	{ir.NoNaNs, spvbin.FPFastMathModeNotNaN},
	{ir.NoInfs, spvbin.FPFastMathModeNotInf},
	{ir.NoSignedZeros, spvbin.FPFastMathModeNSZ},
	{ir.AllowReciprocal, spvbin.FPFastMathModeAllowRecip},
	{ir.AllowContract, spvbin.FPFastMathModeAllowContract},
	{ir.Reassoc, spvbin.FPFastMathModeAllowReassoc},
}

// FastMathMode returns the mode for an instruction's flags.
func FastMathMode(flags ir.Flags) (mode spvbin.FPFastMathMode) {
	if flags&ir.FastMath == ir.FastMath {
		return spvbin.FPFastMathModeFast
	}
	for _, row := range fastMath {
		if flags.Has(row.flag) {
			mode |= row.mode
		}
	}
	return mode
}

// FastMathFlags returns the flags for a mode.
func FastMathFlags(mode spvbin.FPFastMathMode) (flags ir.Flags) {
	if mode&spvbin.FPFastMathModeFast != 0 {
		return ir.FastMath
	}
	for _, row := range fastMath {
		if mode&row.mode != 0 {
			flags |= row.flag
		}
	}
	return flags
}
