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
	sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow`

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
	case "ctpop", "bitreverse", "bswap", "fshl", "fshr":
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
	case "ptrmask":
		c.need(2)
		return m.lanewise(c, 2, func(x []Lane) Lane {
			result := m.derived(m.And(x[0].Bits, m.Resize(x[1].Bits, x[0].Bits.Width)), x...)
			result.Object = x[0].Object
			return result
		})
	case "vector.reverse", "experimental.vector.reverse":
		result := slices.Clone(c.args[0])
		slices.Reverse(result)
		return result
	case "experimental.cttz.elts":
		c.need(2)
		return Value{m.firstSetLane(c)}
	}
	if slices.Contains(strings.Fields(floatIntrinsics), c.name) {
		return m.lanewise(c, len(c.args), func(x []Lane) Lane { return m.floatFunction(c.in, c.name, x) })
	}
	if len(c.args) >= 2 && (c.name[0] == 's' || c.name[0] == 'u') && ir.Same(c.types[0], c.types[1]) {
		return m.signedIntrinsic(c, c.name[1:], c.name[0] == 's')
	}
	return nil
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

// fixedProduct multiplies numbers with a binary point. The direction of rounding is open.
func (m *Machine) fixedProduct(c *call, signed bool, x []Lane) Lane {
	width, scale := x[0].Bits.Width, int(c.number(2))
	if scale == 0 && !strings.HasSuffix(c.name, ".sat") {
		return m.derived(m.Mul(x[0].Bits, x[1].Bits), x...)
	}
	product := m.product(signed, x[0].Bits, x[1].Bits)
	scaled := m.shiftRight(signed, product, m.Uint(2*width, uint64(scale)))
	if scale > 0 && m.Generous {
		inexact := m.Not(m.IsZero(m.Resize(product, min(scale, width))))
		scaled = m.Add(scaled, m.Resize(m.And(inexact, m.World.Choice("rounds up", product)), 2*width))
	}
	if strings.HasSuffix(c.name, ".sat") {
		return m.derived(m.saturate(scaled, signed, width, signed), x...)
	}
	return m.derived(m.Resize(scaled, width), x...)
}

func (m *Machine) firstSetLane(c *call) Lane {
	lanes, width := c.args[0], m.Width(c.in.Type)
	count := m.Uint(width, uint64(len(lanes)))
	for i, x := range slices.Backward(lanes) {
		count = m.Ite(m.IsZero(x.Bits), count, m.Uint(width, uint64(i)))
	}
	result := m.derived(count, lanes...)
	if c.number(1) == 1 {
		result = m.poisonIf(result, m.isNumber(count, len(lanes)))
	}
	return result
}

// reduce folds the lanes of the arguments, in order.
func (m *Machine) reduce(c *call, name string) Lane {
	lanes := slices.Concat(c.args...)
	signed := name[0] == 's'
	switch {
	case name == "smin", name == "smax", name == "umin", name == "umax", name == "fminimum", name == "fmaximum":
		name = name[1:]
	case len(lanes) == 0:
		Stuck("%s has the wrong arguments", c.in.Describe())
	}
	result := lanes[0]
	for _, x := range lanes[1:] {
		if c.in.Type.IsFloat() {
			result = m.floatFunction(c.in, name, []Lane{result, x})
			continue
		}
		bits := m.binaryFunction(name, signed, result.Bits, x.Bits)
		if bits == nil {
			Stuck("it calls llvm.%s", c.name)
		}
		result = m.derived(bits, result, x)
	}
	return result
}

// blockIntrinsic copies or sets memory.
func (m *Machine) blockIntrinsic(c *call) Value {
	c.need(4)
	to, source := c.args[0][0], c.args[1][0]
	size := m.Use(c.args[2][0], "gives poison or undef as a length")
	m.World.UndefinedIf(m.Not(m.fits(false, size, to.Bits.Width)), "accesses memory out of bounds")
	some := m.Not(m.IsZero(size))
	m.reach(some, to, m.Resize(size, to.Bits.Width), c.in.Attrs.OfParam(0).Align(), true)
	work := func() Value {
		m.World.Fill(to, source, m.Resize(size, to.Bits.Width))
		return nil
	}
	if !strings.HasPrefix(c.name, "memset") {
		m.reach(some, source, m.Resize(size, source.Bits.Width), c.in.Attrs.OfParam(1).Align(), false)
		if c.name != "memmove" {
			m.World.UndefinedIf(m.overlap(to, source, size), "copies between ranges that overlap")
		}
		work = func() Value {
			m.World.Copy(to, source, m.Resize(size, to.Bits.Width))
			return nil
		}
	}
	if c.number(3) == 0 {
		return work()
	}
	return m.World.Perform(&Effect{Sort: Volatile, Name: c.name, Args: slices.Concat(c.args...), Source: c.in,
		Alone: work})
}

// overlap returns the truth of two ranges of one object sharing some bytes but not all.
func (m *Machine) overlap(p, q Lane, size *term.Term) *term.Term {
	same := m.Eq(p.Object, q.Object)
	if p.Bits.Width != q.Bits.Width || same == m.False {
		return m.False
	}
	size = m.Resize(size, p.Bits.Width)
	near := m.Or(m.Ult(m.Sub(p.Bits, q.Bits), size), m.Ult(m.Sub(q.Bits, p.Bits), size))
	return m.All(same, near, m.Not(m.Eq(p.Bits, q.Bits)))
}

// maskedAccess reads or writes the lanes whose mask is set.
func (m *Machine) maskedAccess(c *call) Value {
	loads := !c.in.Type.IsVoid()
	at, last := 1, len(c.args)-1 // the places of the address and of the last argument
	if loads {
		at = 0
	}
	align := c.in.Attrs.OfParam(at).Align()
	if len(c.args) == 4 { // before LLVM 22 the alignment is an argument
		align = ir.AlignOf(c.number(at + 1))
	} else {
		c.need(3)
	}
	values, mask, t := c.args[0], c.args[last], c.types[0]
	if loads {
		values, mask, t = c.args[last], c.args[last-1], c.in.Type
	}
	if m.isPacked(t) {
		Stuck("it masks an access of %s", t)
	}
	result := make(Value, len(values))
	for i, x := range values {
		active := m.Use(mask[i], "masks an access with poison or undef")
		p, laneAlign := c.args[at][0], align
		if c.types[at].IsVector() {
			p = c.args[at][i]
		} else {
			m.World.UndefinedIf(m.And(active, m.Not(m.IsAligned(p.Bits, align.Bytes()))), "makes a misaligned access")
			p, laneAlign = m.Offset(p, m.memberOffset(t, uint64(i))), 0
		}
		result[i] = x
		if active == m.False {
			continue
		}
		m.reach(active, p, m.sizeOf(t.Elem, p), laneAlign, !loads)
		if loads {
			result[i] = m.Choose(active, m.read(t.Elem, p)[0], x)
		} else {
			m.write(active, t.Elem, Value{x}, p)
		}
	}
	if !loads {
		return nil
	}
	return result
}
