package emit

import (
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// roundedDivision has the hook of SPV_INTEL_rounded_divide_sqrt.
func roundedDivision() extension {
	return extension{instruction: (*functionWriter).needRoundedDivision}
}

func (e *functionWriter) needRoundedDivision(id word, in *ir.Value) {
	if isDivideOrSqrt(in) && e.IsDecorated(id, spvbin.DecorationFPRoundingMode, nil) {
		e.NeedCapability(spvbin.CapabilityRoundedDivideSqrtINTEL)
	}
}
