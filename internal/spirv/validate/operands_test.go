package validate_test

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/spvbin"
)

func TestOperands(t *testing.T) {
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
		err = validate.Operands(t.Context(), m)
		if (err == nil) != (want == "") ||
			err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", inst, err, want)
		}
	}
}
