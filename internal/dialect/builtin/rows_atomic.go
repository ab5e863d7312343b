package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// updates are the atomic operations that take one value.
var updates = [...]struct {
	word   string
	on     class
	opcode spvbin.Op
}{
	{"add", integers, spvbin.OpAtomicIAdd}, {"sub", integers, spvbin.OpAtomicISub},
	{"and", integers, spvbin.OpAtomicAnd}, {"or", integers, spvbin.OpAtomicOr}, {"xor", integers, spvbin.OpAtomicXor},
	{"min", signed, spvbin.OpAtomicSMin}, {"min", unsigned, spvbin.OpAtomicUMin},
	{"max", signed, spvbin.OpAtomicSMax}, {"max", unsigned, spvbin.OpAtomicUMax},
	{"add", floats, spvbin.OpAtomicFAddEXT}, {"min", floats, spvbin.OpAtomicFMinEXT},
	{"max", floats, spvbin.OpAtomicFMaxEXT},
}

func atomicRows() []row {
	rows := legacyAtomicRows(make([]row, 0, 140))
	for _, u := range updates {
		rows = orderedRows(rows, row{name: "atomic_fetch_" + u.word, sig: "T(*generic atomic T,T", on: u.on,
			op: spvop.Core(u.opcode)}, 1, arg(1))
	}
	rows = orderedRows(rows, row{
		name: "atomic_fetch_sub", sig: "T(*generic atomic T,T", on: floats, op: spvop.Core(spvbin.OpAtomicFAddEXT),
		traits: alias, lower: (*lowering).subtractFloat,
	}, 1, arg(1))
	rows = orderedRows(rows, row{name: "atomic_exchange", sig: "T(*generic atomic T,T", on: numbers,
		op: spvop.Core(spvbin.OpAtomicExchange)}, 1, arg(1))
	rows = orderedRows(rows, row{name: "atomic_load", sig: "T(*generic atomic T", on: numbers,
		op: spvop.Core(spvbin.OpAtomicLoad)}, 1)
	rows = orderedRows(rows, row{name: "atomic_store", sig: "void(*generic atomic T,T", on: numbers,
		op: spvop.Core(spvbin.OpAtomicStore)}, 1, arg(1))
	rows = orderedRows(rows, row{name: "atomic_flag_test_and_set", sig: "bool(*generic atomic int",
		op: spvop.Core(spvbin.OpAtomicFlagTestAndSet)}, 1)
	rows = orderedRows(rows, row{name: "atomic_flag_clear", sig: "void(*generic atomic int",
		op: spvop.Core(spvbin.OpAtomicFlagClear)}, 1)
	exchange := row{
		name: "atomic_compare_exchange_strong", sig: "bool(*generic atomic T,*generic T,T", on: numbers,
		op:    spvop.Core(spvbin.OpAtomicCompareExchange),
		lower: (*lowering).compareExchange, raise: (*raising).compareExchange,
	}
	rows = orderedRows(rows, exchange, 2, arg(2), arg(1))
	exchange.name, exchange.traits = "atomic_compare_exchange_weak", alias
	rows = orderedRows(rows, exchange, 2, arg(2), arg(1))
	for _, opcode := range [...]spvbin.Op{spvbin.OpAtomicIIncrement, spvbin.OpAtomicIDecrement} {
		rows = append(rows, row{sig: "void()", op: spvop.Core(opcode), raise: (*raising).asStep})
	}
	return append(rows, row{name: "atomic_init", sig: "void(*atomic T,T)", on: numbers | lanes1, traits: alias,
		lower: func(c *lowering) *ir.Value {
			return c.Store(c.args[1], c.args[0], c.Layout().Align(c.generic))
		}})
}

// orderedRows appends the three forms of an atomic function of OpenCL C 2.0: with orders and a
// scope, with orders, and with neither. The signature is open at its end, where those go.
func orderedRows(rows []row, r row, orders int, values ...operand) []row {
	if r.on != 0 {
		r.on |= lanes1
	}
	first := 1 + len(values)
	explicit, implicit, words := []operand{ordered(first), ordered(first + 1)},
		[]operand{withOrder(sequential), withOrder(sequential)}, ",order"
	if orders == 2 {
		words += words
	}
	add := func(suffix, rest string, scope operand, semantics []operand) {
		form := r
		form.name, form.sig, form.operands = r.name+suffix, r.sig+rest,
			slices.Concat([]operand{arg(0), scope}, semantics[:orders], values)
		rows = append(rows, form)
		r.traits |= alias
	}
	add("_explicit", words+",scope)", arg(first+orders), explicit)
	add("_explicit", words+")", literal(spvbin.ScopeDevice), explicit)
	add("", ")", literal(spvbin.ScopeDevice), implicit)
	return rows
}

// legacyHead returns the operands that each atomic function of OpenCL C 1.2 starts with. The OpenCL
// environment gives them the device's scope, and no order.
func legacyHead() []operand {
	return []operand{arg(0), fixedScope(spvbin.ScopeDevice), withOrder(relaxed)}
}

func legacyAtomicRows(rows []row) []row {
	head := legacyHead()
	add := func(word, sig string, on class, opcode spvbin.Op, rest ...operand) {
		r := row{name: "atomic_" + word, sig: sig, on: on | lanes1 | bits32, op: spvop.Core(opcode),
			operands: slices.Concat(head, rest), traits: legacy}
		if on == floats && opcode != spvbin.OpAtomicExchange {
			r.on, r.lower = r.on|anyWidth, (*lowering).vendorAtomic
		}
		rows = append(rows, r)
		if on != floats {
			r.name, r.on = "atom_"+word, r.on|bits64
			rows = append(rows, r)
		}
	}
	const update = "T(*volatile T,T)"
	for _, u := range updates {
		add(u.word, update, u.on, u.opcode, arg(1))
	}
	add("xchg", update, integers, spvbin.OpAtomicExchange, arg(1))
	add("xchg", update, floats, spvbin.OpAtomicExchange, arg(1))
	add("inc", "T(*volatile T)", integers, spvbin.OpAtomicIIncrement)
	add("dec", "T(*volatile T)", integers, spvbin.OpAtomicIDecrement)
	add("cmpxchg", "T(*volatile T,T,T)", integers, spvbin.OpAtomicCompareExchange, withOrder(relaxed), arg(2), arg(1))
	exchanges := [...]spvbin.Op{spvbin.OpAtomicStore, spvbin.OpAtomicFlagTestAndSet, spvbin.OpAtomicFlagClear}
	for _, opcode := range exchanges {
		rows = append(rows, row{sig: "void()", op: spvop.Core(opcode), traits: legacy, raise: (*raising).asExchange})
	}
	return rows
}

// vendorAtomic lowers atomic_add, atomic_min and atomic_max of floats. Only some
// vendors have them, so they stay calls unless SPIR-V's extension may be used.
func (c *lowering) vendorAtomic() *ir.Value {
	needed := spvbin.ExtEXTShaderAtomicFloatMinMax
	if c.op.Opcode == spvbin.OpAtomicFAddEXT {
		needed = spvbin.ExtEXTShaderAtomicFloatAdd
	}
	if c.generic == c.Half && needed == spvbin.ExtEXTShaderAtomicFloatAdd {
		needed = spvbin.ExtEXTShaderAtomicFloat16Add
	}
	if !c.lowerer.env.Allows(needed) {
		return nil
	}
	return c.byOperands()
}

func (c *lowering) subtractFloat() *ir.Value {
	operands := c.operands()
	value := operands[3]
	if value.Op == ir.ConstFloat {
		operands[3] = c.Number(c.generic, value.Bits()^1<<(c.generic.Bits-1))
	} else {
		operands[3] = c.Inst(ir.FNeg, c.generic, value)
	}
	return c.finish(c.op, operands...)
}

// compareExchange works on bits, since SPIR-V compares only integers. A strong exchange serves for a weak one.
func (c *lowering) compareExchange() *ir.Value {
	bits, align := c.IntType(c.generic.Bits), c.Layout().Align(c.generic)
	operands, expected := c.operands(), c.args[1]
	operands[2] = c.coveringFailure(operands[2], operands[3])
	operands[4], operands[5] = c.Cast(ir.BitCast, operands[4], bits), c.Load(bits, expected, align)
	original := c.emit(c.op, bits, operands...)
	c.Store(original, expected, align)
	return c.Compare(ir.EQ, original, operands[5])
}

// coveringFailure returns the semantics for success, made as strong as those for failure. C++ need not have them so, and SPIR-V must.
func (c *lowering) coveringFailure(success, failure *ir.Value) *ir.Value {
	if success.Op != ir.ConstInt || failure.Op != ir.ConstInt {
		return success
	}
	both := spvbin.MemorySemantics(success.Bits() | failure.Bits())
	storage := both &^ spvbin.MemorySemantics(orderBits)
	switch {
	case both&sequential != 0:
		both = storage | sequential
	case both&acquireRelease != 0 || both&acquire != 0 && both&release != 0:
		both = storage | acquireRelease
	}
	return c.Int32(int(both))
}

func (x *raising) compareExchange() *ir.Value {
	c, t := x.tried, x.result
	if !c.on.has(t, integers) || !x.operands[0].Type.IsPointer() || x.operands[4].Type != t ||
		x.operands[5].Type != t ||
		slices.ContainsFunc(x.operands[1:4], func(v *ir.Value) bool { return v.Type != x.I32 }) {
		return nil
	}
	operands, object, expected := x.operands, x.argument(&c.params[0], x.operands[0]), x.temporary(t)
	x.name(expected, nil, "expected")
	x.Store(operands[5], expected, expected.Align)
	x.operands, x.generic, x.unsigned = []*ir.Value{object, operands[1], operands[2], operands[3], operands[4],
		expected}, t, false
	args := x.arguments()
	x.operands = operands
	if x.callRow(c, x.I1, args) == nil {
		return nil
	}
	return x.Load(t, args[1], expected.Align)
}

// asUpdate raises another atomic instruction, with this one's pointer, scope and semantics.
func (x *raising) asUpdate(opcode spvbin.Op, value *ir.Value) *ir.Value {
	return x.as(opcode, value.Type, x.operands[0], x.operands[1], x.operands[2], value)
}

// asStep raises an increment or a decrement, which OpenCL C 2.0 has no function for.
func (x *raising) asStep() *ir.Value {
	switch {
	case !x.result.IsInteger():
		return nil
	case x.op.Opcode == spvbin.OpAtomicIIncrement:
		return x.asUpdate(spvbin.OpAtomicIAdd, x.Number(x.result, 1))
	}
	return x.asUpdate(spvbin.OpAtomicISub, x.Number(x.result, 1))
}

// asExchange raises a store or an operation on a flag, which OpenCL C 1.2 has no function for.
func (x *raising) asExchange() *ir.Value {
	head := legacyHead()
	if !x.covers(head[1], x.operands[1]) || !x.covers(head[2], x.operands[2]) {
		return nil
	}
	switch x.op.Opcode {
	case spvbin.OpAtomicFlagTestAndSet:
		return x.Inst(ir.Trunc, x.result, x.asUpdate(spvbin.OpAtomicExchange, x.Int32(1)))
	case spvbin.OpAtomicFlagClear:
		return x.asUpdate(spvbin.OpAtomicExchange, x.Int32(0))
	}
	const exchangeable = numbers | lanes1 | bits32 | bits64
	value := x.operands[3]
	if !exchangeable.has(value.Type, integers) {
		return nil
	}
	if value.Type == x.Double {
		value = x.Cast(ir.BitCast, value, x.I64)
	}
	return x.asUpdate(spvbin.OpAtomicExchange, value)
}
