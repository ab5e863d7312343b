package kernel_test

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/dialect/kernel"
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
		if c, ok := kernel.ConversionNamed("__builtin_spirv_" + name); c.Op() != want || ok != (want != spvbin.OpNop) {
			t.Errorf("%s is %s (%t), want %s", name, c.Op(), ok, want)
		}
	}
}

// Parameters follow a mask in the order of its bits, and both directions take that order from the table.
func TestLoopHintsAreInTheOrderOfTheirBits(t *testing.T) {
	var earlier spvbin.LoopControl
	for _, hint := range kernel.LoopHints {
		if hint.Control <= earlier {
			t.Errorf("%s comes after %s", hint.Control, earlier)
		}
		earlier = hint.Control
	}
	for bit := range 32 {
		info := spvbin.KindLoopControl.Enumerant(1 << bit)
		listed := false
		for _, hint := range kernel.LoopHints {
			listed = listed || hint.Control == 1<<bit
		}
		if info != nil && len(info.Operands) > 0 && !listed && spvbin.LoopControl(info.Value) < earlier {
			t.Errorf("%s is not listed, so the parameters after its own would be misread", info.Name)
		}
	}
}

func TestCheckModule(t *testing.T) {
	const types = "119734787 65536 0 20 0\n3 TypeFloat 1 32\n4 TypeFloat 2 16 0\n4 TypeInt 3 16 0\n4 TypeVector 4 1 2\n3 TypeFloat 5 16\n" +
		"3 Undef 1 11\n3 Undef 2 12\n3 Undef 4 14\n"
	for inst, want := range map[string]string{
		"4 FSigmoidINTEL 1 19 11":       "",
		"4 FSigmoidINTEL 2 19 12":       "",
		"4 FSigmoidINTEL 5 19 12":       "of the result's type",
		"4 ConvertFToBF16INTEL 3 19 11": "",
		"4 ConvertFToBF16INTEL 2 19 11": "its result",
		"4 ConvertBF16ToFINTEL 1 19 12": "its input",
		"4 RoundFToTF32INTEL 1 19 14":   "of the result's length",
	} {
		m, err := spvbin.Decode([]byte(types + inst))
		if err != nil {
			t.Fatal(err)
		}
		if err := kernel.CheckModule(m); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", inst, err, want)
		}
	}
}
