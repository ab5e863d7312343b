package variants_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/internal/spirv/variants"
	"github.com/llspv/llspv/spvbin"
)

// module gives 40 from architecture 5 of family 2 on, and else 50. Only a device with Int64 has the second function.
const module = `119734787 65536 0 30 0
2 Capability FunctionVariantsINTEL
3 ConditionalCapabilityINTEL 6 Int64
8 Extension "SPV_INTEL_function_variants"
3 MemoryModel 2 2
4 Name 21 "inner"
4 Decorate 20 DecorationConditionalINTEL 6
4 TypeInt 1 32 0
2 TypeBool 2
3 TypeFunction 3 1
7 SpecConstantArchitectureINTEL 2 4 1 2 UGreaterThanEqual 5
5 SpecConstantOp 2 5 168 4
4 SpecConstantCapabilitiesINTEL 2 6 11
4 Constant 1 7 40
4 Constant 1 8 50
5 Function 1 10 0 3
2 Label 11
7 ConditionalCopyObjectINTEL 1 12 4 7 5 8
2 ReturnValue 12
1 FunctionEnd
5 Function 1 20 0 3
2 Label 21
2 ReturnValue 7
1 FunctionEnd
`

func decode(t *testing.T) *spvbin.Module {
	t.Helper()
	m, err := spvbin.Decode([]byte(module))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func specialize(t *testing.T, m *spvbin.Module, device variants.Device) (*spvbin.Module, error) {
	t.Helper()
	x, err := index.New(t.Context(), m)
	if err != nil {
		return nil, err
	}
	return variants.Specialize(x, device)
}

func TestSpecialize(t *testing.T) {
	one := func(n uint32) []uint32 { return []uint32{n} }
	for _, test := range []struct {
		device     variants.Device
		has, lacks []string
	}{
		{variants.Device{}, []string{"CopyObject 1 12 7", "Capability Int64", "inner"}, nil},
		{variants.Device{Category: one(1), Family: one(2), Architecture: one(5)},
			[]string{"CopyObject 1 12 7", "ConstantFalse 2 5"}, nil},
		{variants.Device{Category: one(1), Family: one(2), Architecture: one(4)},
			[]string{"CopyObject 1 12 8", "ConstantTrue 2 5"}, nil},
		{variants.Device{Category: one(1), Family: one(3)}, []string{"CopyObject 1 12 8"}, nil},
		{variants.Device{Capabilities: one(6)}, []string{"Function 1 10"},
			[]string{"Int64", "inner", "Function 1 20", "Label 21"}},
	} {
		m, err := specialize(t, decode(t), test.device)
		if err != nil {
			t.Fatal(err)
		}
		text := string(m.Text())
		has := func(part string) bool { return strings.Contains(text, part) }
		if slices.ContainsFunc(test.has, func(part string) bool { return !has(part) }) ||
			slices.ContainsFunc(test.lacks, has) || has("INTEL") {
			t.Errorf("for %v, want %q and not %q; got\n%s", test.device, test.has, test.lacks, text)
		}
	}
}

func TestDamageGivesAModuleOrAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole := decode(t)
	for range 5000 {
		m := *whole
		m.Words = slices.Clone(m.Words)
		for range 1 + random.IntN(3) {
			m.Words[random.IntN(len(m.Words))] = m.Words[random.IntN(len(m.Words))] ^ random.Uint32N(2)<<16
		}
		out, err := specialize(t, &m, variants.Device{Capabilities: []uint32{6}})
		if (out == nil) == (err == nil) {
			t.Fatalf("got %v and %v", out, err)
		}
	}
}
