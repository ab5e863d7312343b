// Package smallfloat describes the numbers of 16 bits or fewer that extensions add, and the conversions among them.
package smallfloat

import (
	"strings"

	"github.com/llspv/llspv/spvbin"
)

// Format is one side of a [Conversion]. LLVM IR holds those of fewer than 16 bits in integers.
type Format uint8

// The formats.
const (
	FP16 Format = iota + 1
	BF16
	Int4
	E4M3
	E5M2
	E2M1
	E2M1INTEL
)

var formats = [...]struct {
	name     string
	bits     int
	encoding spvbin.FPEncoding
}{
	FP16:      {"FP16", 16, 0},
	BF16:      {"BF16", 16, spvbin.FPEncodingBFloat16KHR},
	Int4:      {"Int4", 4, 0},
	E4M3:      {"E4M3", 8, spvbin.FPEncodingFloat8E4M3EXT},
	E5M2:      {"E5M2", 8, spvbin.FPEncodingFloat8E5M2EXT},
	E2M1:      {"E2M1", 4, spvbin.FPEncodingFloat4E2M1EXT},
	E2M1INTEL: {"E2M1", 4, spvbin.FPEncodingFloat4E2M1INTEL},
}

// Bits returns the width of one number.
func (f Format) Bits() int { return formats[f].bits }

// Encoding returns the operand of OpTypeFloat, for a small float.
func (f Format) Encoding() spvbin.FPEncoding { return formats[f].encoding }

// IsSmallFloat reports whether f is a floating-point format that LLVM has no type for.
func (f Format) IsSmallFloat() bool { return f >= E4M3 }

// FormatOf returns the format of the type that an opcode and the operands after its result declare, or 0.
func FormatOf(op spvbin.Op, operands []uint32) Format {
	switch {
	case op == spvbin.OpTypeInt && len(operands) > 0 && operands[0] == 4:
		return Int4
	case op == spvbin.OpTypeFloat && len(operands) == 1 && operands[0] == 16:
		return FP16
	case op == spvbin.OpTypeFloat && len(operands) == 2:
		for f := BF16; f <= E2M1INTEL; f++ {
			if f != Int4 && operands[0] == uint32(f.Bits()) && operands[1] == uint32(f.Encoding()) {
				return f
			}
		}
	}
	return 0
}

// Conversion is what a function such as __builtin_spirv_ClampConvertFP16ToE4M3INTEL does.
type Conversion struct {
	From, To          Format
	Clamp, Stochastic bool
}

const conversionPrefix = "__builtin_spirv_"

// ConversionNamed returns the conversion that a function's name, without its mangling, stands for.
func ConversionNamed(name string) (Conversion, bool) {
	rest, ok := strings.CutPrefix(name, conversionPrefix)
	if !ok {
		return Conversion{}, false
	}
	c := Conversion{Clamp: strings.HasPrefix(rest, "Clamp"), Stochastic: strings.Contains(rest, "Stochastic")}
	for c.From = FP16; c.From <= E2M1INTEL; c.From++ {
		for c.To = FP16; c.To <= E2M1INTEL; c.To++ {
			if strings.Contains(rest, formats[c.From].name) && c.Op() != spvbin.OpNop && c.Name() == name {
				return c, true
			}
		}
	}
	return Conversion{}, false
}

// Name returns the function's name, without its mangling.
func (c Conversion) Name() string {
	name, verb, suffix := conversionPrefix, "Convert", "EXT"
	if c.Clamp {
		name += "Clamp"
	}
	if c.Stochastic {
		verb = "StochasticRound"
	}
	if c.Clamp || c.Stochastic || c.has(Int4) || c.has(E2M1INTEL) {
		suffix = "INTEL"
	}
	return name + verb + formats[c.From].name + "To" + formats[c.To].name + suffix
}

func (c Conversion) has(f Format) bool { return c.From == f || c.To == f }

// Saturates reports whether the result of Op is decorated with SaturatedToLargestFloat8NormalConversionEXT.
func (c Conversion) Saturates() bool { return c.Clamp && c.To.Bits() == 8 }

// Op returns the instruction, or OpNop if there is no such conversion.
func (c Conversion) Op() spvbin.Op {
	plain := !c.Clamp && !c.Stochastic
	switch {
	case c.From == 0 || c.To == 0 || c.From == c.To || c.From < Int4 && c.To < Int4:
	case plain && c.From == Int4:
		return spvbin.OpConvertSToF
	case plain && c.To == Int4:
		return spvbin.OpConvertFToS
	case c.From == Int4 || !plain && c.To < Int4:
	case c.To == Int4 && c.Clamp && c.Stochastic:
		return spvbin.OpClampStochasticRoundFToSINTEL
	case c.To == Int4 && c.Clamp:
		return spvbin.OpClampConvertFToSINTEL
	case c.To == Int4:
	case c.Clamp && !c.Saturates() && c.Stochastic:
		return spvbin.OpClampStochasticRoundFToFINTEL
	case c.Clamp && !c.Saturates():
		return spvbin.OpClampConvertFToFINTEL
	case c.Stochastic:
		return spvbin.OpStochasticRoundFToFINTEL
	default:
		return spvbin.OpFConvert
	}
	return spvbin.OpNop
}
