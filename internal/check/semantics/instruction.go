package semantics

import (
	"slices"

	"github.com/llspv/llspv/internal/check/term"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// Execute returns the result of an instruction or constant expression, given the values of its Args. The caller
// handles terminators, phis, allocas and calls of definitions; a callee that is named needs no value.
func (m *Machine) Execute(in *ir.Value, args []Value) Value {
	switch in.Op {
	case ir.Call:
		return m.call(in, args)
	case ir.Load:
		function := m.readsPlace(in)
		if function != "" {
			return m.place(in, function)
		}
		return m.load(in, args[0][0])
	case ir.Store:
		m.store(in, args[0], args[1][0])
		return nil
	case ir.Fence, ir.CmpXchg, ir.AtomicRMW:
		return m.atomicInstruction(in, args)
	case ir.BitCast:
		return m.bitcast(args[0], in.Args[0].Type, in.Type)
	case ir.Select:
		return m.eachLane(len(args[1]), args, func(x []Lane) Lane { return m.selectLane(in, x[0], x[1], x[2]) })
	case ir.Freeze:
		return m.eachLane(len(args[0]), args, func(x []Lane) Lane { return m.freeze(x[0]) })
	case ir.ExtractElement:
		return Value{m.extractElement(args[0], args[1][0])}
	case ir.InsertElement:
		return m.insertElement(args[0], args[1][0], args[2][0])
	case ir.ShuffleVector:
		return m.shuffle(slices.Concat(args[0], args[1]), args[2])
	case ir.ExtractValue:
		at := memberStart(in.Args[0].Type, in.Args[1:])
		return args[0][at : at+countLanes(in.Type)]
	case ir.InsertValue:
		result := slices.Clone(args[0])
		copy(result[memberStart(in.Type, in.Args[2:]):], args[1])
		return result
	}
	if len(args) == 0 {
		Stuck("it has a %s", in.Op)
	}
	return m.eachLane(countLanes(in.Type), args, func(x []Lane) Lane { return m.scalar(in, x) })
}

// eachLane applies an operation to each lane of the operands. A scalar among vectors serves every lane.
func (m *Machine) eachLane(lanes int, args []Value, operation func([]Lane) Lane) Value {
	result := make(Value, lanes, lanes+len(args))
	operands := result[lanes : lanes+len(args)]
	for i := range result {
		for j, arg := range args {
			operands[j] = arg[min(i, len(arg)-1)]
		}
		result[i] = operation(operands)
	}
	return result[:lanes:lanes]
}

func (m *Machine) scalar(in *ir.Value, x []Lane) Lane {
	switch in.Op {
	case ir.FNeg, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem:
		return m.floatFunction(in, in.Op.String(), x)
	case ir.FCmp:
		format := formatOf(in.Args[0].Type)
		return m.assumeFinite(in, m.derived(m.compareFloats(format, in.Pred, x[0].Bits, x[1].Bits), x...), format, x...)
	case ir.ICmp:
		return m.compareIntegers(in, x[0], x[1])
	case ir.GetElementPtr:
		return m.elementPointer(in, x[0], x[1:])
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		return m.divide(in, x[0], x[1])
	case ir.Shl, ir.LShr, ir.AShr:
		return m.shift(in, x[0], x[1])
	}
	switch {
	case in.Op.IsBinary():
		return m.arithmetic(in, x[0], x[1])
	case !in.Op.IsCast():
		Stuck("it has a %s", in.Op)
	}
	return m.cast(in, x[0])
}

func (m *Machine) arithmetic(in *ir.Value, x, y Lane) Lane {
	ops := [...]term.Op{
		ir.Add: term.Add, ir.Sub: term.Sub, ir.Mul: term.Mul, ir.And: term.And, ir.Or: term.Or, ir.Xor: term.Xor,
	}
	op := ops[in.Op]
	result := m.derived(m.Binary(op, x.Bits, y.Bits), x, y)
	if in.Flags.Has(ir.NUW) {
		result = m.poisonIf(result, m.overflows(op, false, x.Bits, y.Bits))
	}
	if in.Flags.Has(ir.NSW) {
		result = m.poisonIf(result, m.overflows(op, true, x.Bits, y.Bits))
	}
	if in.Flags.Has(ir.Disjoint) {
		result = m.poisonIf(result, m.Not(m.IsZero(m.And(x.Bits, y.Bits))))
	}
	if op == term.Add || op == term.Sub || op == term.Xor { // undef can make these anything
		result.Undef = m.Or(x.Undef, y.Undef)
	}
	return result
}

func (m *Machine) divide(in *ir.Value, x, y Lane) Lane {
	signed := in.Op == ir.SDiv || in.Op == ir.SRem
	divisor := m.Use(y, "divides by poison or undef")
	m.World.UndefinedIf(m.IsZero(divisor), "divides by zero")
	if signed {
		least := m.Or(m.IsUnusable(x), m.Eq(x.Bits, m.Power(divisor.Width, divisor.Width-1)))
		m.World.UndefinedIf(m.And(least, m.Eq(divisor, m.Ones(divisor.Width))), "divides the least integer by -1")
	}
	if in.Op == ir.URem || in.Op == ir.SRem {
		return m.derived(m.remainder(signed, x.Bits, divisor), x)
	}
	result := m.derived(m.quotient(signed, x.Bits, divisor), x)
	if in.Flags.Has(ir.Exact) {
		result = m.poisonIf(result, m.Not(m.IsZero(m.remainder(signed, x.Bits, divisor))))
	}
	return result
}

func (m *Machine) shift(in *ir.Value, x, by Lane) Lane {
	var bits *term.Term
	switch in.Op {
	case ir.Shl:
		bits = m.Binary(term.Shl, x.Bits, by.Bits)
	default:
		bits = m.shiftRight(in.Op == ir.AShr, x.Bits, by.Bits)
	}
	result := m.derived(bits, x, by)
	result.Poison = m.Any(result.Poison, by.Undef, m.Not(m.isBelow(by.Bits, bits.Width)))
	if in.Flags.Has(ir.NUW) {
		result = m.poisonIf(result, m.Not(m.Eq(m.shiftRight(false, bits, by.Bits), x.Bits)))
	}
	if in.Flags.Has(ir.NSW) {
		result = m.poisonIf(result, m.Not(m.Eq(m.shiftRight(true, bits, by.Bits), x.Bits)))
	}
	if in.Flags.Has(ir.Exact) {
		result = m.poisonIf(result, m.Not(m.Eq(m.Binary(term.Shl, bits, by.Bits), x.Bits)))
	}
	return result
}

func (m *Machine) compareIntegers(in *ir.Value, x, y Lane) Lane {
	var truth *term.Term
	signed := in.Pred.IsSigned()
	switch in.Pred {
	case ir.EQ:
		truth = m.Eq(x.Bits, y.Bits)
	case ir.NE:
		truth = m.Not(m.Eq(x.Bits, y.Bits))
	case ir.ULT, ir.SLT:
		truth = m.Less(signed, x.Bits, y.Bits)
	case ir.UGT, ir.SGT:
		truth = m.Less(signed, y.Bits, x.Bits)
	case ir.UGE, ir.SGE:
		truth = m.Not(m.Less(signed, x.Bits, y.Bits))
	default:
		truth = m.Not(m.Less(signed, y.Bits, x.Bits))
	}
	result := m.derived(truth, x, y)
	if in.Flags.Has(ir.SameSign) {
		result = m.poisonIf(result, m.Xor(m.Sign(x.Bits), m.Sign(y.Bits)))
	}
	return result
}

func (m *Machine) cast(in *ir.Value, x Lane) Lane {
	from, to := in.Args[0].Type.Scalar(), in.Type.Scalar()
	width := m.Width(to)
	result := m.derived(m.Resize(x.Bits, width), x)
	switch in.Op {
	case ir.Trunc:
		result.Undef = x.Undef
		if in.Flags.Has(ir.NUW) {
			result = m.poisonIf(result, m.Not(m.fits(false, x.Bits, width)))
		}
		if in.Flags.Has(ir.NSW) {
			result = m.poisonIf(result, m.Not(m.fits(true, x.Bits, width)))
		}
	case ir.SExt:
		result.Bits = m.SignResize(x.Bits, width)
	case ir.UIToFP, ir.SIToFP:
		result.Bits = m.integerToFloat(formatOf(to), in.Op == ir.SIToFP, "rte", x.Bits)
	case ir.FPToUI, ir.FPToSI:
		bits, fits := m.floatToInteger(formatOf(from), in.Op == ir.FPToSI, width, x.Bits)
		result = m.poisonIf(m.derived(bits, x), m.Not(fits))
	case ir.FPTrunc, ir.FPExt:
		result = m.convertFloat(formatOf(from), formatOf(to), x)
		result = m.assumeFinite(in, result, formatOf(to), result)
	case ir.PtrToInt, ir.PtrToAddr:
		m.World.Expose(x, from.Space)
	case ir.IntToPtr:
		result.Object = m.World.ObjectAt(result.Bits, to.Space)
	case ir.AddrSpaceCast:
		if width != x.Bits.Width && !m.Concrete {
			Stuck("it casts between pointers of two sizes")
		}
		result.Object, result.Undef = x.Object, x.Undef
	}
	if in.Flags.Has(ir.NonNeg) {
		result = m.poisonIf(result, m.Sign(x.Bits))
	}
	return result
}

// bitcast regroups bits. A new lane is poison if any of its bits is.
func (m *Machine) bitcast(x Value, from, to *ir.Type) Value {
	if to.Scalar().IsPointer() || ir.Same(from, to) {
		return x
	}
	m.needLittleEndian()
	old := x[0].Bits.Width
	return m.Make(to, func(i, width int) Lane {
		var parts []Lane
		for at, end := i*width, (i+1)*width; at < end; at += parts[len(parts)-1].Bits.Width {
			part := m.Observed(x[at/old])
			part.Bits = m.Extract(part.Bits, at%old, min(old-at%old, end-at))
			parts = append(parts, part)
		}
		return m.Join(parts)
	})
}

// Join makes one number of parts, the lowest first.
func (m *Machine) Join(parts []Lane) Lane {
	bits := make([]*term.Term, len(parts))
	allUndef := m.True
	for i, part := range parts {
		bits[i], allUndef = part.Bits, m.And(allUndef, part.Undef)
	}
	whole := m.derived(m.Concat(bits...), parts...)
	if !m.Generous {
		whole.Undef = allUndef
	}
	return whole
}

func (m *Machine) selectLane(in *ir.Value, condition, x, y Lane) Lane {
	result := m.Choose(condition.Bits, x, y)
	result.Poison = m.Or(result.Poison, condition.Poison)
	if m.Generous && condition.Undef != m.False {
		result.Poison = m.Or(result.Poison, m.And(condition.Undef, m.Or(x.Poison, y.Poison)))
		result.Undef = m.Or(result.Undef, condition.Undef)
	}
	return m.flagged(in, result)
}

// flagged applies the fast-math flags of a phi or a select to a lane of its result.
func (m *Machine) flagged(in *ir.Value, x Lane) Lane {
	if !in.Flags.Has(ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros) {
		return x
	}
	format := formatOf(in.Type)
	return m.signOfZero(in, m.assumeFinite(in, x, format, x), format)
}

func (m *Machine) freeze(x Lane) Lane {
	x = m.Observed(x)
	if m.IsUnusable(x) == m.False {
		return x
	}
	result := m.World.Frozen(x)
	result.Object = x.Object
	if result.Bits == x.Bits {
		return result
	}
	kept := x
	kept.Poison, kept.Undef = m.False, m.False
	return m.Choose(m.IsUnusable(x), result, kept)
}

func (m *Machine) extractElement(vector Value, index Lane) Lane {
	result := vector[0]
	for i := 1; i < len(vector); i++ {
		result = m.Choose(m.isNumber(index.Bits, i), vector[i], result)
	}
	result.Poison = m.Any(result.Poison, m.IsUnusable(index), m.Not(m.isBelow(index.Bits, len(vector))))
	return result
}

func (m *Machine) insertElement(vector Value, x, index Lane) Value {
	result := make(Value, len(vector))
	astray := m.Or(m.IsUnusable(index), m.Not(m.isBelow(index.Bits, len(vector))))
	for i := range result {
		result[i] = m.Choose(m.isNumber(index.Bits, i), x, vector[i])
		result[i].Poison = m.Or(result[i].Poison, astray)
	}
	return result
}

func (m *Machine) shuffle(lanes, mask Value) Value {
	result := make(Value, len(mask))
	for i, pick := range mask {
		result[i] = lanes[pick.Bits.Value.Low()]
		if m.IsUnusable(pick) == m.True {
			result[i].Bits, result[i].Poison = m.Zero(result[i].Bits.Width), m.True
		}
	}
	return result
}

// memberStart returns the first lane of the member that constant indices select.
func memberStart(t *ir.Type, indices []*ir.Value) int {
	at := 0
	for _, index := range indices {
		if t.Kind == ir.StructKind {
			for _, field := range t.Fields[:index.Bits()] {
				at += countLanes(field)
			}
		} else {
			at += int(index.Bits()) * countLanes(t.Elem)
		}
		t = t.Member(index.Bits())
	}
	return at
}
