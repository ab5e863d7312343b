package semantics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/opencl"
	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// builtin calls a function of OpenCL C.
func (m *Machine) builtin(c *call, b opencl.Builtin) Value {
	switch b.Family {
	case opencl.Arithmetic:
		return m.arithmeticBuiltin(c, b)
	case opencl.Relation:
		return m.lanewise(c, len(c.args), func(x []Lane) Lane { return m.relation(c, x) })
	case opencl.Reduction:
		return Value{m.reduction(c)}
	case opencl.Conversion:
		return m.lanewise(c, 1, func(x []Lane) Lane { return m.conversion(c, b, x[0]) })
	}
	switch {
	case c.name == "barrier", strings.HasSuffix(c.name, "_fence"):
		if m.synchronize(c) {
			return nil
		}
	case strings.HasPrefix(c.name, "atomic_"):
		return m.atomicBuiltin(c, b)
	case c.name == "prefetch":
		return nil
	case strings.HasPrefix(c.name, "vload") && !strings.Contains(c.name, "half") && len(c.args) == 2:
		return m.Load(c.in.Type, m.vectorAddress(c.in.Type, c.args[0][0], c.args[1][0]),
			m.Layout.Align(c.in.Type.Scalar()))
	case strings.HasPrefix(c.name, "vstore") && !strings.Contains(c.name, "half") && len(c.args) == 3:
		t := c.types[0]
		m.Store(t, c.args[0], m.vectorAddress(t, c.args[1][0], c.args[2][0]), m.Layout.Align(t.Scalar()))
		return nil
	}
	return m.opaque(c, overloadName(b))
}

// overloadName tells apart the overloads of a builtin that do other things.
func overloadName(b opencl.Builtin) string {
	name := b.Name
	for _, p := range b.Params {
		signMatters := b.SignMatters && p.IsUnsigned()
		if p.Elem != nil {
			p = *p.Elem
		}
		name += fmt.Sprint(" ", p.Kind, p.Name, p.Bits, p.Lanes, signMatters)
	}
	return name
}

func (m *Machine) vectorAddress(t *ir.Type, index, p Lane) Lane {
	width := p.Bits.Width
	address := m.derived(m.Add(p.Bits, m.Mul(m.Resize(index.Bits, width), m.Uint(width, m.Layout.StoreSize(t)))), p,
		index)
	address.Object = p.Object
	return address
}

// wholeVectorFunctions are the builtins of floats in which one lane of the result depends on several.
const wholeVectorFunctions = "cross distance dot fast_distance fast_length fast_normalize length normalize nan"

func (m *Machine) arithmeticBuiltin(c *call, b opencl.Builtin) Value {
	t := c.in.Type.Scalar()
	switch {
	case strings.HasPrefix(c.name, "get_") && (len(c.args) == 0 || b.Params[0].Kind == opencl.Integer):
		operands := slices.Concat(c.args...)
		return Value{m.derived(m.World.Unknown(c.name, m.Width(t), bitsOf(operands)...), operands...)}
	case c.name == "select":
		return m.lanewise(c, 3, func(x []Lane) Lane {
			picksSecond := m.Not(m.IsZero(x[2].Bits))
			if c.types[2].IsVector() {
				picksSecond = m.Sign(x[2].Bits)
			}
			return m.derived(m.Ite(picksSecond, x[1].Bits, x[0].Bits), m.Observed(x[0]), m.Observed(x[1]), x[2])
		})
	case c.name == "shuffle", c.name == "shuffle2":
		lanes := slices.Concat(c.args[:len(c.args)-1]...)
		return m.eachLane(c.in.Type.Lanes(), c.args[len(c.args)-1:], func(x []Lane) Lane {
			x[0].Bits = m.And(x[0].Bits, m.Uint(x[0].Bits.Width, uint64(len(lanes)-1)))
			return m.extractElement(lanes, x[0])
		})
	case c.name == "bitselect":
		return m.lanewise(c, 3, func(x []Lane) Lane {
			return m.derived(m.integerFunction(c.name, false, bitsOf(x)), m.Observed(x[0]), m.Observed(x[1]),
				m.Observed(x[2]))
		})
	case slices.Contains(strings.Fields(wholeVectorFunctions), c.name), b.Params[0].Kind == opencl.Named:
	case t.IsFloat():
		return m.lanewise(c, len(c.args), func(x []Lane) Lane { return m.floatBuiltin(c, x) })
	case b.Params[0].Kind == opencl.Integer:
		result := m.integerCall(c, c.name, !b.Params[0].Unsigned, len(c.args))
		if result != nil {
			return result
		}
	}
	return m.pure(c, overloadName(b))
}

func (m *Machine) floatBuiltin(c *call, x []Lane) Lane {
	if c.name != "min" && c.name != "max" && c.name != "clamp" {
		return m.floatFunction(c.in, c.name, x)
	}
	if c.name == "clamp" {
		return m.floatFunction(c.in, "fmin", []Lane{m.floatFunction(c.in, "fmax", x[:2]), x[2]})
	}
	// These are undefined where fmin and fmax take a NaN or an infinity.
	result, format := m.floatFunction(c.in, "f"+c.name, x), formatOf(c.in.Type)
	for _, operand := range x {
		result = m.unspecifiedIf(m.isInClasses(format, operand.Bits, nanClasses|infiniteClasses), result, c.name, x...)
	}
	return result
}

// relations gives the predicate, or else the classes, that each relation tests.
var relations = [...]struct {
	name    string
	pred    ir.Pred
	classes uint64
}{
	{name: "isequal", pred: ir.FOEQ}, {name: "isnotequal", pred: ir.FUNE},
	{name: "isgreater", pred: ir.FOGT}, {name: "isgreaterequal", pred: ir.FOGE},
	{name: "isless", pred: ir.FOLT}, {name: "islessequal", pred: ir.FOLE}, {name: "islessgreater", pred: ir.FONE},
	{name: "isordered", pred: ir.FORD}, {name: "isunordered", pred: ir.FUNO},
	{name: "isnan", classes: nanClasses}, {name: "isinf", classes: infiniteClasses},
	{name: "isnormal", classes: normalClasses}, {name: "isfinite", classes: finiteClasses},
}

func (m *Machine) relation(c *call, x []Lane) Lane {
	format, width := formatOf(c.types[0]), m.Width(c.in.Type.Scalar())
	var truth *term.Term
	for _, row := range relations {
		switch {
		case row.name != c.name:
		case row.classes != 0:
			truth = m.isInClasses(format, x[0].Bits, row.classes)
		default:
			truth = m.compareFloats(format, row.pred, x[0].Bits, x[1].Bits)
		}
	}
	if c.name == "signbit" {
		x[0] = m.Observed(x[0])
		truth = m.Sign(x[0].Bits)
	}
	return m.assumeFinite(c.in, m.derived(m.extend(c.in.Type.IsVector(), truth, width), x...), format, x...)
}

func (m *Machine) reduction(c *call) Lane {
	var signs []*term.Term
	for _, x := range c.args[0] {
		signs = append(signs, m.Sign(x.Bits))
	}
	truth := m.Any(signs...)
	if c.name == "all" {
		truth = m.All(signs...)
	}
	return m.derived(m.Resize(truth, m.Width(c.in.Type)), c.args[0]...)
}

func (m *Machine) conversion(c *call, b opencl.Builtin, x Lane) Lane {
	name, from := opencl.ParseConversion(c.name), b.Params[0]
	width, signed := name.To.Bits, !name.To.Unsigned
	switch {
	case from.Kind == opencl.Integer && name.To.Kind == opencl.Float:
		return m.derived(m.integerToFloat(formatOf(c.in.Type), !from.Unsigned, name.Rounding, x.Bits), x)
	case from.Kind == opencl.Integer && name.Saturates:
		return m.derived(m.saturate(x.Bits, !from.Unsigned, width, signed), x)
	case from.Kind == opencl.Integer:
		return m.derived(m.extend(!from.Unsigned, x.Bits, width), x)
	case name.To.Kind == opencl.Float && from.Bits == width:
		return x
	case name.To.Kind == opencl.Float && (from.Bits < width || name.IsCast()):
		return m.convertFloat(formatOf(c.types[0]), formatOf(c.in.Type), x)
	case name.To.Kind == opencl.Float:
		return m.derived(m.World.Unknown(fmt.Sprint("convert ", from.Bits, name.Rounding), width, x.Bits), x)
	}
	format := formatOf(c.types[0])
	for mode, function := range [...]string{'e': "rint", 'p': "ceil", 'n': "floor"} {
		if function != "" && name.Rounding[2] == byte(mode) {
			x = m.namedFunction(format, function, "", []Lane{x})
		}
	}
	if name.Saturates {
		return m.derived(m.saturatedInteger(format, signed, width, x.Bits), x)
	}
	bits, fits := m.floatToInteger(format, signed, width, x.Bits)
	return m.unspecifiedIf(m.Not(fits), m.derived(bits, x), fmt.Sprint("convert ", signed), x)
}

// unspecifiedIf leaves a result to the device if a condition holds.
func (m *Machine) unspecifiedIf(condition *term.Term, result Lane, name string, operands ...Lane) Lane {
	switch {
	case !m.Concrete:
		result.Bits = m.Ite(condition, m.World.Unknown(name, result.Bits.Width, bitsOf(operands)...), result.Bits)
	case m.Generous:
		result.Undef = m.Or(result.Undef, condition)
	}
	return result
}
