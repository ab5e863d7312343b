package release

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/llvm/ir"
)

// Before denormal_fpenv, two string attributes said how denormal numbers are treated, each as "output,input".
const (
	denormalKey      = "denormal-fp-math"
	floatDenormalKey = "denormal-fp-math-f32"
)

var denormalModes = [...]string{"ieee", "preserve-sign", "positive-zero", "dynamic"}

// denormalStrings spells the value of denormal_fpenv as the string attributes.
func denormalStrings(modes uint64) []ir.Attr {
	spell := func(key string, pair uint64) ir.Attr {
		return ir.Attr{Kind: ir.AttrString, Key: key, Val: denormalModes[pair&3] + "," + denormalModes[pair>>2&3]}
	}
	var attrs []ir.Attr
	general, float := modes&15, modes>>4&15
	if general != 0 {
		attrs = append(attrs, spell(denormalKey, general))
	}
	if float != general {
		attrs = append(attrs, spell(floatDenormalKey, float))
	}
	return attrs
}

// withDenormalFPEnv replaces the string attributes, which a release that has denormal_fpenv ignores in text.
func withDenormalFPEnv(set ir.AttrSet) ir.AttrSet {
	general, hasGeneral := denormalPair(set, denormalKey)
	float, hasFloat := denormalPair(set, floatDenormalKey)
	if !hasGeneral && !hasFloat || set.Has(ir.AttrDenormalFPEnv) {
		return set
	}
	if !hasFloat {
		float = general
	}
	set = slices.DeleteFunc(slices.Clone(set), func(a ir.Attr) bool {
		return a.Key == denormalKey || a.Key == floatDenormalKey
	})
	if general|float == 0 {
		return set
	}
	return set.With(ir.Attr{Kind: ir.AttrDenormalFPEnv, Int: float<<4 | general})
}

func denormalPair(set ir.AttrSet, key string) (pair uint64, ok bool) {
	value, _ := set.Lookup(key)
	first, second, both := strings.Cut(value, ",")
	if !both {
		second = first
	}
	output, input := slices.Index(denormalModes[:], first), slices.Index(denormalModes[:], second)
	if output < 0 || input < 0 {
		return 0, false
	}
	return uint64(input<<2 | output), true
}
