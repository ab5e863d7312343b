package semantics

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/base/ieee"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// floatFunctions are computed in float64 and rounded again, which changes nothing for the exact ones. A proof
// knows them only by name. The rows are in OpenCL C's names, with the instructions first.
var floatFunctions = [...]struct {
	name  string
	exact bool // IEEE 754 gives its result
	one   func(x float64) float64
	two   func(x, y float64) float64
}{
	{name: "fadd", exact: true, two: func(x, y float64) float64 { return x + y }},
	{name: "fsub", exact: true, two: func(x, y float64) float64 { return x - y }},
	{name: "fmul", exact: true, two: func(x, y float64) float64 { return x * y }},
	{name: "fdiv", exact: true, two: func(x, y float64) float64 { return x / y }},
	{name: "fmod", exact: true, two: math.Mod},
	{name: "remainder", exact: true, two: math.Remainder},
	{name: "fdim", exact: true, two: positiveDifference},
	{name: "floor", exact: true, one: math.Floor},
	{name: "ceil", exact: true, one: math.Ceil},
	{name: "trunc", exact: true, one: math.Trunc},
	{name: "rint", exact: true, one: math.RoundToEven},
	{name: "round", exact: true, one: math.Round},
	{name: "sqrt", one: math.Sqrt},
	{name: "rsqrt", one: func(x float64) float64 { return 1 / math.Sqrt(x) }},
	{name: "cbrt", one: math.Cbrt},
	{name: "exp", one: math.Exp},
	{name: "exp2", one: math.Exp2},
	{name: "exp10", one: func(x float64) float64 { return math.Pow(10, x) }},
	{name: "expm1", one: math.Expm1},
	{name: "log", one: math.Log},
	{name: "log2", one: math.Log2},
	{name: "log10", one: math.Log10},
	{name: "log1p", one: math.Log1p},
	{name: "sin", one: math.Sin},
	{name: "cos", one: math.Cos},
	{name: "tan", one: math.Tan},
	{name: "asin", one: math.Asin},
	{name: "acos", one: math.Acos},
	{name: "atan", one: math.Atan},
	{name: "sinh", one: math.Sinh},
	{name: "cosh", one: math.Cosh},
	{name: "tanh", one: math.Tanh},
	{name: "asinh", one: math.Asinh},
	{name: "acosh", one: math.Acosh},
	{name: "atanh", one: math.Atanh},
	{name: "erf", one: math.Erf},
	{name: "erfc", one: math.Erfc},
	{name: "tgamma", one: math.Gamma},
	{name: "atan2", two: math.Atan2},
	{name: "hypot", two: math.Hypot},
	{name: "pow", two: math.Pow},
}

// canonicalName gives one name to the floating-point functions that have several.
func canonicalName(name string) string {
	switch name {
	case "frem":
		return "fmod"
	case "roundeven", "nearbyint":
		return "rint"
	case "fmin":
		return "minnum"
	case "fmax":
		return "maxnum"
	case "mad":
		return "fmuladd"
	case "powi":
		return "pown"
	}
	return name
}

// floatFunction applies an instruction, intrinsic or builtin whose result has the type of its first operand.
func (m *Machine) floatFunction(in *ir.Value, name string, x []Lane) Lane {
	f := formatOf(in.Type)
	result := m.plainFloatFunction(in, f, canonicalName(name), x)
	result = m.assumeFinite(in, result, f, result)
	for _, operand := range x {
		if operand.Bits.Width == result.Bits.Width && name != "ldexp" && canonicalName(name) != "pown" {
			result = m.assumeFinite(in, result, f, operand)
		}
	}
	return m.signOfZero(in, result, f)
}

func (m *Machine) plainFloatFunction(in *ir.Value, f ieee.Format, name string, x []Lane) Lane {
	withSign := func(sign *term.Term, operands ...Lane) Lane {
		result := m.derived(m.Concat(m.magnitude(x[0].Bits), sign), operands...)
		result.AnyNaN = x[0].AnyNaN
		return result
	}
	switch {
	case name == "fneg":
		return withSign(m.Not(m.Sign(x[0].Bits)), x[0])
	case name == "fabs":
		return withSign(m.False, x[0])
	case name == "copysign" && len(x) == 2:
		return withSign(m.Sign(x[1].Bits), x[0], m.Observed(x[1]))
	case isExtreme(name) && len(x) == 2:
		return m.computed(f, m.derived(m.extreme(f, name, x[0].Bits, x[1].Bits), x...))
	case name == "fmuladd" && len(x) == 3:
		return m.multiplyAdd(in, f, x)
	case name == "fma" && len(x) == 3:
		return m.rounded(f, name, m.leeway(in, 0), x, func(v []float64) float64 { return fused(f, v[0], v[1], v[2]) })
	}
	return m.namedFunction(f, name, m.leeway(in, 0), x)
}

func isExtreme(name string) bool {
	return slices.Contains([]string{"minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"}, name)
}

// namedFunction applies a row of floatFunctions, or else a function of which nothing is known.
func (m *Machine) namedFunction(f ieee.Format, name, leeway string, x []Lane) Lane {
	for i := range floatFunctions {
		row := &floatFunctions[i]
		if row.name != name {
			continue
		}
		if !row.exact {
			leeway += " inexact"
		}
		switch {
		case row.one != nil && len(x) == 1:
			return m.rounded(f, name, leeway, x, func(v []float64) float64 { return row.one(v[0]) })
		case row.two != nil && len(x) == 2:
			return m.rounded(f, name, leeway, x, func(v []float64) float64 { return row.two(v[0], v[1]) })
		}
	}
	return m.derived(m.World.Unknown(nameFor(name, f)+leeway, widthOf(f), bitsOf(x)...), x...)
}

func nameFor(name string, f ieee.Format) string { return name + "." + strconv.Itoa(f.Fraction) }

func bitsOf(lanes []Lane) []*term.Term {
	bits := make([]*term.Term, len(lanes))
	for i, x := range lanes {
		bits[i] = x.Bits
	}
	return bits
}

func (m *Machine) rounded(f ieee.Format, name, leeway string, x []Lane, compute func([]float64) float64) Lane {
	args := bitsOf(x)
	apply := m.Apply
	if name == "fadd" || name == "fmul" || name == "fma" {
		apply = m.ApplyCommuting
	}
	name = nameFor(name, f)
	exact := apply(name, widthOf(f), func(words []term.Word) term.Word {
		var values [3]float64
		for i, word := range words {
			values[i] = f.Value(word.Low())
		}
		return term.Uint(f.Round(compute(values[:])))
	}, args...)
	result := m.World.Rounded(name, leeway, exact, args)
	return m.computed(f, m.derived(result.Bits, append(x[:len(x):len(x)], result)...))
}

// computed marks a NaN that arithmetic gave, since LLVM leaves its sign and payload open.
func (m *Machine) computed(f ieee.Format, x Lane) Lane {
	x.AnyNaN = m.Concrete && m.Generous && m.isNaN(f, x.Bits) == m.True
	return x
}

// leeway spells the flags and the metadata that let an operation give another result than the exact one.
func (m *Machine) leeway(in *ir.Value, more ir.Flags) string {
	var spelled string
	if m.isShader && in.Flags.Has(ir.Reassoc) { // Vulkan has one decoration for both
		more |= ir.AllowContract
	}
	flags := (in.Flags | more) & m.Leeway & (ir.Reassoc | ir.AllowReciprocal | ir.AllowContract | ir.ApproxFunc)
	if flags != 0 {
		spelled = " flags " + strconv.Itoa(int(flags))
	}
	if in.Meta() == nil || !m.Inexact {
		return spelled
	}
	ulps := m.Module.AttachedNamed(in, "fpmath").At(0)
	if ulps != nil && ulps.Value() != nil {
		spelled += " ulps " + strconv.FormatUint(ulps.Value().Bits(), 16)
	}
	return spelled
}

// multiplyAdd leaves it to the device whether the product is rounded.
func (m *Machine) multiplyAdd(in *ir.Value, f ieee.Format, x []Lane) Lane {
	once := m.plainFloatFunction(in, f, "fma", x)
	var contract ir.Flags
	if !m.Concrete && !m.Generous { // both halves may say that they can be fused again
		contract = ir.AllowContract
	}
	product := m.namedFunction(f, "fmul", m.leeway(in, contract), x[:2])
	twice := m.namedFunction(f, "fadd", m.leeway(in, contract), []Lane{product, x[2]})
	if m.Eq(once.Bits, twice.Bits) == m.True {
		return once
	}
	return m.Choose(m.World.Choice(Fuses, bitsOf(x)...), once, twice)
}

// The names of some choices.
const (
	Fuses        = "fuses"           // llvm.fmuladd or mad rounds only once
	FlipsZero    = "flips zero"      // an operation with nsz gives a zero of the other sign
	KeepsPayload = "keeps a payload" // llvm.minimum or one of its kin gives another NaN than the plain one
)

// fused returns x*y + z, in a form that rounding to a narrower format than float64 does not round twice.
func fused(f ieee.Format, x, y, z float64) float64 {
	near := math.FMA(x, y, z)
	if f == ieee.Double || math.IsNaN(near) || math.IsInf(near, 0) || near == 0 {
		return near
	}
	const enough = 1024 // bits for any such sum
	exact := new(big.Float).SetPrec(enough).Add(big.NewFloat(x*y), big.NewFloat(z))
	side := exact.Cmp(big.NewFloat(near))
	if side != 0 && math.Float64bits(near)&1 == 0 {
		return math.Nextafter(near, math.Inf(side)) // an odd last bit stands for all that follow
	}
	return near
}

func (m *Machine) convertFloat(from, to ieee.Format, x Lane) Lane {
	convert := func(words []term.Word) term.Word { return term.Uint(to.Round(from.Value(words[0].Low()))) }
	return m.computed(to, m.derived(m.Apply(nameFor(nameFor("convert", from), to), widthOf(to), convert, x.Bits), x))
}

// assumeFinite makes a result poison if nnan or ninf does not hold of some values.
func (m *Machine) assumeFinite(in *ir.Value, result Lane, f ieee.Format, values ...Lane) Lane {
	for _, x := range values {
		if in.Flags.Has(ir.NoNaNs) {
			result = m.poisonIf(result, m.isNaN(f, x.Bits))
		}
		if in.Flags.Has(ir.NoInfs) {
			result = m.poisonIf(result, m.isInfinite(f, x.Bits))
		}
	}
	return result
}

// signOfZero leaves the sign of a zero open under nsz.
func (m *Machine) signOfZero(in *ir.Value, x Lane, f ieee.Format) Lane {
	isZero := m.False
	if in.Flags.Has(ir.NoSignedZeros & m.Leeway) {
		isZero = m.IsZero(m.magnitude(x.Bits))
	}
	if isZero != m.False {
		flips := m.And(isZero, m.World.Choice(FlipsZero, x.Bits))
		x.Bits = m.Ite(flips, m.Xor(x.Bits, m.Uint(x.Bits.Width, f.Sign())), x.Bits)
	}
	return x
}

// positiveDifference is zero for two equal infinities, whose difference is no number.
func positiveDifference(x, y float64) float64 {
	if x <= y {
		return 0
	}
	return x - y
}
