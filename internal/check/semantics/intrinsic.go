package semantics

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// floatIntrinsics work lane by lane, and give the type of their first argument.
const floatIntrinsics = `acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma fmuladd ldexp log
	log10 log2 maximum maximumnum maxnum minimum minimumnum minnum nearbyint pow powi rint round roundeven sin sinh sqrt
	tan tanh trunc`

// pureIntrinsics have a definition here, and no twin in OpenCL C.
const pureIntrinsics = `bitreverse bswap fshr is.fpclass fptosi.sat fptoui.sat vector.reverse experimental.cttz.elts
	scmp ucmp sshl.sat ushl.sat smul.fix umul.fix smul.fix.sat umul.fix.sat maximum minimum maximumnum minimumnum
	sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow
	clmul vector.extract vector.insert vector.splice vector.splice.left vector.splice.right stepvector
	get.active.lane.mask experimental.vector.compress experimental.vector.extract.last.active matrix.transpose`

// IsPure reports whether an intrinsic is one of pureIntrinsics or a reduction, whose arguments give its result.
func IsPure(intrinsic ir.Intrinsic) bool {
	name := strings.TrimPrefix(string(intrinsic), "llvm.")
	return strings.HasPrefix(name, "vector.reduce.") || slices.Contains(strings.Fields(pureIntrinsics), name)
}

func (m *Machine) intrinsic(c *call) Value {
	reduction, ok := strings.CutPrefix(c.name, "vector.reduce.")
	if ok {
		return Value{m.reduce(c, reduction)}
	}
	switch c.name {
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		return m.blockIntrinsic(c)
	case "masked.load", "masked.gather", "masked.store", "masked.scatter":
		return m.maskedAccess(c)
	case "masked.expandload":
		return m.expandingLoad(c)
	case "masked.compressstore":
		m.compressingStore(c)
		return nil
	case "lifetime.start", "lifetime.end":
		m.World.SetAlive(c.args[len(c.args)-1][0], c.name == "lifetime.start")
		return nil
	case "assume":
		m.World.UndefinedIf(m.Not(m.Use(c.args[0][0], "assumes poison or undef")), "assumes what is false")
		return nil
	case "expect", "expect.with.probability", "annotation", "ptr.annotation", "ssa.copy", "arithmetic.fence":
		return c.args[0]
	case "donothing", "prefetch", "var.annotation", "fake.use", "experimental.noalias.scope.decl",
		"experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop":
		return nil
	case "sideeffect":
		return m.World.Perform(&Effect{Sort: Progress, Name: "llvm.sideeffect", Source: c.in})
	case "trap", "ubsantrap":
		return m.World.Perform(&Effect{Sort: Trap, Name: "llvm.trap", Source: c.in})
	case "stacksave", "stackrestore":
		Stuck("it calls llvm.%s", c.name)
	}
	result, known := m.shaderIntrinsic(c)
	if known {
		return result
	}
	result = m.vectorIntrinsic(c)
	if result != nil {
		return result
	}
	result = m.computeIntrinsic(c)
	if result != nil {
		return result
	}
	return m.undefinedFunction(c, c.in.Callee().Name())
}

// computeIntrinsic returns the result of a pure intrinsic, or nil if it is not known.
func (m *Machine) computeIntrinsic(c *call) Value {
	isEmpty := func(x Value) bool { return len(x) == 0 }
	if len(c.args) == 0 || c.in.Type.IsVoid() || slices.ContainsFunc(c.args, isEmpty) {
		return nil
	}
	switch c.name {
	case "abs", "ctlz", "cttz":
		c.need(2)
		return m.partialIntrinsic(c)
	case "ctpop", "bitreverse", "bswap", "fshl", "fshr", "clmul":
		return m.integerCall(c, c.name, false, len(c.args))
	case "is.fpclass":
		c.need(2)
		return m.lanewise(c, 1, func(x []Lane) Lane {
			classes := c.number(1) & nanClasses
			if classes != 0 && classes != nanClasses {
				x[0] = m.Observed(x[0])
			}
			return m.derived(m.isInClasses(formatOf(c.types[0]), x[0].Bits, c.number(1)), x...)
		})
	case "fptosi.sat", "fptoui.sat":
		return m.lanewise(c, 1, func(x []Lane) Lane {
			width := m.Width(c.in.Type.Scalar())
			return m.derived(m.saturatedInteger(formatOf(c.types[0]), c.name == "fptosi.sat", width, x[0].Bits), x...)
		})
	case "lround", "llround":
		return m.lanewise(c, 1, func(x []Lane) Lane { return m.roundedInteger(c, "round", x) })
	case "lrint", "llrint":
		return m.lanewise(c, 1, func(x []Lane) Lane { return m.roundedInteger(c, "rint", x) })
	case "ptrmask":
		c.need(2)
		return m.lanewise(c, 2, func(x []Lane) Lane {
			result := m.derived(m.And(x[0].Bits, m.Resize(x[1].Bits, x[0].Bits.Width)), x...)
			result.Object = x[0].Object
			return result
		})
	}
	if slices.Contains(strings.Fields(floatIntrinsics), c.name) {
		return m.lanewise(c, len(c.args), func(x []Lane) Lane { return m.floatFunction(c.in, c.name, x) })
	}
	if len(c.args) >= 2 && (c.name[0] == 's' || c.name[0] == 'u') && ir.Same(c.types[0], c.types[1]) {
		return m.signedIntrinsic(c, c.name[1:], c.name[0] == 's')
	}
	return nil
}

// roundedInteger gives some fixed number where the rounded one does not fit. The nearest stands for it.
func (m *Machine) roundedInteger(c *call, rounding string, x []Lane) Lane {
	format, width := formatOf(c.types[0]), m.Width(c.in.Type.Scalar())
	whole := m.namedFunction(format, rounding, "", x)
	_, fits := m.floatToInteger(format, true, width, whole.Bits)
	nearest := m.Defined(m.saturatedInteger(format, true, width, whole.Bits))
	fixed := m.freeze(m.poisonIf(nearest, m.Not(fits)))
	return m.derived(fixed.Bits, fixed, whole)
}

// partialIntrinsic is one whose second argument makes it poison for one operand.
func (m *Machine) partialIntrinsic(c *call) Value {
	return m.lanewise(c, 1, func(x []Lane) Lane {
		bits := x[0].Bits
		result, excepted := m.derived(m.unaryFunction(c.name, true, bits), x...), m.Zero(bits.Width)
		if c.name == "abs" {
			excepted = m.Power(bits.Width, bits.Width-1)
		}
		if c.number(1) == 1 {
			result = m.poisonIf(result, m.Eq(bits, excepted))
		}
		return result
	})
}

// signedIntrinsic is one whose name starts with s or u. It returns nil if it is not known.
func (m *Machine) signedIntrinsic(c *call, name string, signed bool) Value {
	switch name {
	case "min", "max", "add.sat", "sub.sat":
		return m.integerCall(c, name, signed, 2)
	case "cmp":
		return m.lanewise(c, 2, func(x []Lane) Lane {
			width := m.Width(c.in.Type.Scalar())
			above := m.Resize(m.Less(signed, x[1].Bits, x[0].Bits), width)
			return m.derived(m.Ite(m.Less(signed, x[0].Bits, x[1].Bits), m.Ones(width), above), x...)
		})
	case "shl.sat":
		return m.lanewise(c, 2, func(x []Lane) Lane {
			value, by := x[0].Bits, x[1].Bits
			shifted := m.Binary(term.Shl, value, by)
			bound := m.limit(signed, value.Width, m.And(m.Bool(signed), m.Sign(value)))
			result := m.derived(m.Ite(m.Eq(m.shiftRight(signed, shifted, by), value), shifted, bound), x...)
			return m.poisonIf(result, m.Not(m.isBelow(by, value.Width)))
		})
	case "mul.fix", "mul.fix.sat":
		c.need(3)
		return m.lanewise(c, 2, func(x []Lane) Lane { return m.fixedProduct(c, signed, x) })
	case "div.fix", "div.fix.sat":
		c.need(3)
		return m.lanewise(c, 2, func(x []Lane) Lane { return m.fixedQuotient(c, signed, x) })
	case "add.with.overflow", "sub.with.overflow", "mul.with.overflow":
		op := [...]term.Op{'a': term.Add, 's': term.Sub, 'm': term.Mul}[name[0]]
		lanes := len(c.args[0])
		return slices.Concat(
			m.eachLane(lanes, c.args, func(x []Lane) Lane {
				return m.derived(m.Binary(op, x[0].Bits, x[1].Bits), x...)
			}),
			m.eachLane(lanes, c.args, func(x []Lane) Lane {
				return m.derived(m.overflows(op, signed, x[0].Bits, x[1].Bits), x...)
			}))
	}
	return nil
}
