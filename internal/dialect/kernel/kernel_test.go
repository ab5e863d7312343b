package kernel_test

import (
	"testing"

	"github.com/llspv/llspv/internal/dialect/kernel"
	"github.com/llspv/llspv/spvbin"
)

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
