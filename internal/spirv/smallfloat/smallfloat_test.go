package smallfloat_test

import (
	"testing"

	"github.com/llspv/llspv/internal/spirv/smallfloat"
	"github.com/llspv/llspv/spvbin"
)

func TestConversionNames(t *testing.T) {
	for name, want := range map[string]spvbin.Op{
		"ConvertE4M3ToFP16EXT":                spvbin.OpFConvert,
		"ConvertBF16ToE2M1EXT":                spvbin.OpFConvert,
		"ConvertE2M1ToE5M2INTEL":              spvbin.OpFConvert,
		"ConvertInt4ToE4M3INTEL":              spvbin.OpConvertSToF,
		"ConvertFP16ToInt4INTEL":              spvbin.OpConvertFToS,
		"ClampConvertFP16ToE4M3INTEL":         spvbin.OpFConvert,
		"ClampConvertBF16ToInt4INTEL":         spvbin.OpClampConvertFToSINTEL,
		"StochasticRoundFP16ToE2M1INTEL":      spvbin.OpStochasticRoundFToFINTEL,
		"ClampStochasticRoundFP16ToE5M2INTEL": spvbin.OpStochasticRoundFToFINTEL,
		"ClampStochasticRoundFP16ToInt4INTEL": spvbin.OpClampStochasticRoundFToSINTEL,

		"ConvertFP16ToBF16EXT":           spvbin.OpNop,
		"ConvertE4M3ToE4M3EXT":           spvbin.OpNop,
		"ConvertE4M3ToFP16INTEL":         spvbin.OpNop,
		"ClampConvertE4M3ToFP16INTEL":    spvbin.OpNop,
		"StochasticRoundFP16ToInt4INTEL": spvbin.OpNop,
	} {
		c, ok := smallfloat.ConversionNamed("__builtin_spirv_" + name)
		if c.Op() != want || ok != (want != spvbin.OpNop) {
			t.Errorf("%s is %s (%t), want %s", name, c.Op(), ok, want)
		}
	}
}
